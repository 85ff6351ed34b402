"""Candidates for a potential: a term P(t) whose rise from t - 1 to t is at least the summand at t."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Expression, Relation, Variable
from verify.maths.walking import parts, variables_of
from verify.prover.deductions.algebra import add, addends, at, call, div, factors, mul, offset, power, simplify, sub
from verify.prover.deductions.atoms import mentions, moving_atoms, on, replaced
from verify.prover.deductions.calculus import antiderivative, antidifference, partial_fractions, smooth_pieces
from verify.prover.deductions.collecting import linear_parts, separate
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.formula_potentials import formulas, is_formula, straightened
from verify.prover.deductions.frames import Frame
from verify.prover.deductions.induction import generalised
from verify.prover.deductions.majorants import (
    at_an_end,
    fixed_limits,
    looks_above,
    summed_inside,
    usual_bounds,
    with_limits,
)
from verify.prover.deductions.recursions import recursions
from verify.prover.deductions.states import Integral, dampings, earlier, integrals
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import Total, count_of, totals, with_body

MAX_LIMITS = 8
MULTIPLES = Fraction(11, 10), Fraction(3, 2), 2, 3, 4, Fraction(1, 2)


class Potential(NamedTuple):
    term: Expression
    pieces: tuple[Relation, ...] = ()
    """Simpler claims about one step, from which it follows that the potential rises enough."""


def potentials(task: Task, total: Total, inside: Frame, t: str) -> Iterator[Potential]:
    """Those that the samples leave a chance. In the frame `inside`, t runs over the terms that are to be bounded."""
    search = _Search(task, total, inside, t)
    # The sum itself would lead nowhere.
    seen = {key(total.over(total.binder.ends[0], Variable(t)).term)}
    plain = chain(search.varied(), search.long_shots() if task.effort.thorough else ())
    for potential in chain(
        map(Potential, search.bounds),
        search.explicit(search.summand),
        search.of_states(),
        search.damped(),
        map(Potential, plain),
    ):
        if key(term := potential.term) not in seen and mentions(term, t):
            seen.add(key(term))
            if set(variables_of(term)) <= inside.symbols.keys() and search.suffices(term, search.summand):
                yield potential


class _Search:
    def __init__(self, task: Task, total: Total, inside: Frame, t: str) -> None:
        self.goal, self.total, self.inside, self.t = task.goal, total, inside, t
        self.summand, self.bounds = total.summand(Variable(t)), list(_bound_so_far(total, t))

    @cached_property
    def integrals(self) -> list[Integral]:
        """Also of each coordinate, if the summand is a sum over them."""
        found = list(integrals(self.inside, self.summand, self.t, self.goal))
        for inner in totals(Relation(self.summand, "<=", ZERO)):
            if not any(mentions(end, self.t) for end in inner.binder.ends):
                index = self.inside.fresh("i", self.summand)
                each = integrals(self.inside, inner.summand(Variable(index)), self.t, self.goal)
                found += [Integral(with_body(inner.binder, index, x.potential)) for x in each]
        return list(dict.fromkeys(found))

    def rise(self, potential: Expression) -> Expression:
        return call("sub", potential, earlier(potential, self.t))

    def suffices(self, potential: Expression, term: Expression) -> bool:
        return looks_above(self.inside, self.rise(potential), term)

    def in_pieces(self, *pieces: tuple[Expression, Expression]) -> Potential:
        claims = tuple(Relation(term, "<=", self.rise(each)) for term, each in pieces)
        return Potential(add(*(each for _, each in pieces)), claims)

    def explicit(self, summand: Expression) -> Iterator[Potential]:
        """With the simplest and the closest choice for each of its parts, then for the whole, then for a larger one."""
        t = self.t
        if not is_formula(summand, t):
            for larger in islice(summed_inside(summand, t), 1):
                for term, pieces in self.explicit(larger) if looks_above(self.inside, larger, summand) else ():
                    yield Potential(term, (Relation(summand, "<=", larger), *pieces))
            return

        def choices(term: Expression) -> list[Expression]:
            return [each for each in formulas(term, t) if self.suffices(each, term)]

        def total_rise(potential: Expression) -> float:
            return float(np.nansum(self.inside.samples.values(self.rise(potential))))

        whole = [self.in_pieces((summand, each)) for each in choices(summand)]
        terms = [mul(*each) for each in linear_parts(partial_fractions(summand, t) or summand, on(t))]
        yield from whole[:1] if antidifference(summand, t) else ()
        if len(terms) > 1 and all(each := list(map(choices, terms))):
            yield self.in_pieces(*zip(terms, (x[0] for x in each), strict=True))
            yield self.in_pieces(*zip(terms, (min(x, key=total_rise) for x in each), strict=True))
        yield from whole
        ends = self.total.binder.ends
        simpler = chain(
            at_an_end(summand, t, ends), map(simplify, usual_bounds(summand, t)), straightened(summand, t, ends)
        )
        for larger in simpler if not antiderivative(summand, t) else ():
            for found in choices(larger) if looks_above(self.inside, larger, summand) else ():
                yield Potential(found, (Relation(summand, "<=", larger), *self.in_pieces((larger, found)).pieces))

    def of_states(self) -> Iterator[Potential]:
        relations = (each.relation for each in recursions(self.inside))
        is_clipped = any(len(list(islice(smooth_pieces(each), 2))) > 1 for each in relations)
        for integral in self.integrals:
            yield from [] if is_clipped else [Potential(integral.potential)]
            yield from self._with_remainder(integral)
            yield Potential(integral.potential)

    def _with_remainder(self, integral: Integral) -> Iterator[Potential]:
        """What the state's potential leaves, from a step that is not small and a weight that drifts, is summed too."""
        potential, _, change, new = integral
        if change == ZERO or key(new) not in moving_atoms(potential, self.t):
            return
        old = earlier(new, self.t)
        aimed, stayed = (replaced(potential, new, each) for each in (add(old, change), old))
        rests = sub(self.summand, sub(aimed, stayed)), sub(earlier(potential, self.t), stayed)
        if not looks_above(self.inside, potential, aimed):
            return
        for limits in product(*(self._limits(factored(rest)) for rest in rests)):
            pieces = (
                Relation(aimed, "<=", potential),
                *(Relation(rest, "<=", limit) for rest, limit in zip(rests, limits, strict=True)),
            )
            yield from self._completed(Potential(potential, pieces), add(*limits))

    def _completed(self, start: Potential, remainder: Expression) -> Iterator[Potential]:
        if remainder == ZERO:
            yield start
        bounds = (self.in_pieces((remainder, each)) for each in self.bounds if self.suffices(each, remainder))
        for more in chain(bounds, islice(self.explicit(remainder), 2)):
            yield Potential(add(start.term, more.term), (*start.pieces, *more.pieces))

    def damped(self) -> Iterator[Potential]:
        """An addend that is at most r times its last value plus an input sums to at most the inputs over 1 - r."""
        for addend in addends(self.summand):
            for rate, gain in dampings(self.inside, addend, self.t):
                step = add(mul(rate, earlier(addend, self.t)), gain)
                if not self.inside.refutes(Relation(rate, "<", ONE)) and looks_above(self.inside, step, addend):
                    start = Potential(div(mul(rate, addend), sub(rate, 1)), (Relation(addend, "<=", step),))
                    yield from self._completed(start, add(sub(self.summand, addend), div(gain, sub(1, rate))))

    def _limits(self, term: Expression) -> list[Expression]:
        found = dict.fromkeys([*with_limits(self.inside, term, self.t, self.goal), ZERO])
        above = [each for each in found if looks_above(self.inside, each, term)]
        return sorted(above, key=lambda each: (each != ZERO, len(moving_atoms(each, self.t))))[:2]

    def varied(self) -> Iterator[Expression]:
        """The potentials of states, fitted to the goal's bound."""
        t, total = self.t, self.total
        for potential, *_ in self.integrals:
            yield from (add(potential, bound) for bound in self.bounds)
            yield from islice(with_limits(self.inside, potential, t, self.goal), MAX_LIMITS)
            yield from (mul(times, potential) for bound in self.bounds for times in _ratios(bound, potential, t))
            if total.bound and len(total.binder.ends) == 2:
                low, high = total.binder.ends
                left = add(sub(total.bound, at(potential, t, high)), at(potential, t, sub(low, 1)))
                yield add(potential, mul(Variable(t), factored(div(left, count_of(total.binder)))))
        for potential, rate, change, new in self.integrals:
            yield mul(2, potential)
            # The old rate exceeds the new one by no more than what telescopes, times the largest change.
            for largest in fixed_limits(self.inside, change, t, self.goal) if rate != ZERO else ():
                yield from (sub(each, mul(largest, rate)) for each in (potential, *self.bounds))
            # Summation by parts: a weight that drifts costs nothing if the state is counted from its bound.
            for limit in with_limits(self.inside, new, t, self.goal) if new != ZERO else ():
                yield sub(potential, replaced(potential, new, limit))
        if len(self.integrals) > 1:
            yield add(*(each.potential for each in self.integrals))

    def long_shots(self) -> Iterator[Expression]:
        t, index = self.t, Variable(self.t)
        integral = antiderivative(self.summand, t) if is_formula(self.summand, t) else None
        yield from _bound_in_part(self.total, t)
        yield from self._decaying(integral)
        for times in MULTIPLES:
            yield from (mul(times, each) for each in filter(None, (integral, *(x.potential for x in self.integrals))))
        for addend in addends(self.summand):
            if moving_atoms(addend, t):
                yield from (mul(times, weight, addend) for times in (-1, -2, 1, 2) for weight in (1, index))

    def _decaying(self, integral: Expression | None) -> Iterator[Expression]:
        """The bound, less its constant part times a term that decays from 1."""
        t, ends = self.t, self.total.binder.ends
        so_far = self.bounds[0] if self.bounds else self.total.bound or ZERO
        constant = add(*(each for each in addends(so_far) if not mentions(each, t)))
        decaying = [separate(integral, on(t))[1]] if integral else []
        decaying += [
            x for x in map(simplify, parts(self.summand)) if any(mentions(n, t) for _, n in factors(x)[1].values())
        ]
        decaying += [power(add(sub(Variable(t), ends[0]), 2), exponent) for exponent in (-1, Fraction(-1, 2))]
        for each in decaying if constant != ZERO else ():
            yield sub(so_far, mul(constant, div(each, at(each, t, sub(ends[0], 1)))))


def _bound_so_far(total: Total, t: str) -> Iterator[Expression]:
    """The goal's bound, as it would be if the range ended at t."""
    high = total.binder.ends[-1]
    for horizon in variables_of(high) if len(total.binder.ends) == 2 else ():
        if total.bound and (gap := offset(high, Variable(horizon))) is not None:
            for bound in generalised(total.bound, horizon, sub(Variable(t), gap)):
                if mentions(bound, t):
                    yield simplify(bound)


def _bound_in_part(total: Total, t: str) -> Iterator[Expression]:
    """The same for one factor of it, while the others keep the horizon."""
    for horizon in variables_of(total.binder.ends[-1]) if len(total.binder.ends) == 2 and total.bound else ():
        assert total.bound
        for base, exponent in factors(factored(total.bound))[1].values():
            factor = power(base, exponent)
            yield mul(div(factored(total.bound), factor), at(factor, horizon, Variable(t)))


def _ratios(bound: Expression, potential: Expression, t: str) -> Iterator[Expression]:
    """The multiples of the potential that agree with the bound in some part."""
    own = {key(part): times for times, part in linear_parts(potential, on(t), most=1) if part != ONE}
    for times, part in linear_parts(bound, on(t), most=1):
        if key(part) in own:
            yield factored(div(times, own[key(part)]))
