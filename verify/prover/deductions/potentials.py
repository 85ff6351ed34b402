"""Candidates for a potential: a term P(t) whose rise from t - 1 to t is at least the summand at t."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Expression, Relation, Variable
from verify.maths.walking import variables_of
from verify.prover.deductions.algebra import (
    add,
    at,
    call,
    div,
    factors,
    linear_parts,
    mentions,
    mul,
    offset,
    on,
    simplify,
    sub,
)
from verify.prover.deductions.calculus import antiderivative, antidifference, partial_fractions, step_ratio
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.induction import generalised
from verify.prover.deductions.majorants import fixed_limits, looks_above, usual_bounds
from verify.prover.deductions.states import Integral, earlier, integrals, moving_atoms
from verify.prover.deductions.tasks import Frame, Task
from verify.prover.deductions.totals import Total, totals


class Potential(NamedTuple):
    term: Expression
    pieces: tuple[Relation, ...] = ()
    """Simpler claims about one step, from which it follows that the potential rises enough."""


def _in_pieces(t: str, *pieces: tuple[Expression, Expression]) -> Potential:
    claims = (Relation(term, "<=", call("sub", each, earlier(each, t))) for term, each in pieces)
    return Potential(add(*(each for _, each in pieces)), tuple(claims))


def rises_enough(inside: Frame, summand: Expression, potential: Expression, t: str) -> bool:
    """Whether the samples leave it a chance."""
    return looks_above(inside, sub(potential, earlier(potential, t)), summand)


def potentials(task: Task, total: Total, inside: Frame, t: str) -> Iterator[Potential]:
    """`inside` is the frame in which t runs over the terms that are to be bounded."""
    summand, seen = total.summand(Variable(t)), set()
    bounds = list(_bound_so_far(total, t))
    of_states = map(Potential, _of_states(task, total, inside, t, bounds))
    for potential in chain(map(Potential, bounds), _explicit(summand, inside, t), of_states):
        task.frame.search.seconds_left()
        if key(term := potential.term) not in seen and mentions(term, t):
            seen.add(key(term))
            if set(variables_of(term)) <= inside.symbols.keys() and rises_enough(inside, summand, term, t):
                yield potential


def _of_states(task: Task, total: Total, inside: Frame, t: str, bounds: list[Expression]) -> Iterator[Expression]:
    summand = total.summand(Variable(t))
    found = list(dict.fromkeys(x for x in _integrals(inside, summand, t) if x.potential != ZERO))
    for potential, *_ in found:
        yield potential
        yield from (add(potential, bound) for bound in bounds)
        yield from (mul(times, potential) for bound in bounds for times in _ratios(bound, potential, t))
        if total.bound and len(total.binder.ends) == 2:
            low, high = total.binder.ends
            left = add(sub(total.bound, at(potential, t, high)), at(potential, t, sub(low, 1)))
            yield add(potential, mul(Variable(t), div(left, total.count)))
    for potential, rate, change in found:
        yield mul(2, potential)
        # The old rate exceeds the new one by no more than what telescopes, times the largest change.
        for largest in fixed_limits(inside, change, t, task.goal) if rate != ZERO else ():
            yield from (sub(each, mul(largest, rate)) for each in (potential, *bounds))


def _integrals(inside: Frame, summand: Expression, t: str) -> Iterator[Integral]:
    """Also of each coordinate, if the summand is a sum over them."""
    if moving_atoms(summand, t):
        yield from integrals(inside, summand, t)
    for inner in totals(Relation(summand, "<=", ZERO)):
        if not any(mentions(end, t) for end in inner.binder.ends):
            index = inside.fresh("i", summand)
            for each in integrals(inside, inner.summand(Variable(index)), t):
                yield Integral(ZERO if each.potential == ZERO else inner.like(index, each.potential))


def _bound_so_far(total: Total, t: str) -> Iterator[Expression]:
    """The goal's bound, as it would be if the range ended at t."""
    high = total.binder.ends[-1]
    for horizon in variables_of(high) if total.bound and len(total.binder.ends) == 2 else ():
        if total.bound and (gap := offset(high, Variable(horizon))) is not None:
            for bound in generalised(total.bound, horizon, sub(Variable(t), gap)):
                if mentions(bound, t):
                    yield simplify(bound)


def _ratios(bound: Expression, potential: Expression, t: str) -> Iterator[Expression]:
    """The multiples of the potential that agree with the bound in some part."""
    own = {key(part): times for times, part in linear_parts(potential, on(t), most=1) if part != ONE}
    return (
        factored(div(times, own[key(part)])) for times, part in linear_parts(bound, on(t), most=1) if key(part) in own
    )


def _explicit(summand: Expression, inside: Frame, t: str) -> Iterator[Potential]:
    """With the simplest and the closest choice for each of its parts, then for the whole, then for a larger one."""
    if any(not _is_formula(atom) for atom in moving_atoms(summand, t).values()):
        return

    def total_rise(potential: Expression) -> float:
        return float(np.nansum(inside.samples.values(sub(potential, earlier(potential, t)))))

    if exact := antidifference(summand, t):
        yield Potential(exact)
    terms = [mul(*each) for each in linear_parts(partial_fractions(summand, t) or summand, on(t))]
    choices = [[x for x in _of_formula(term, t) if rises_enough(inside, term, x, t)] for term in terms]
    if len(terms) > 1 and all(choices):
        yield _in_pieces(t, *zip(terms, (each[0] for each in choices), strict=True))
        yield _in_pieces(t, *zip(terms, (min(each, key=total_rise) for each in choices), strict=True))
    yield from map(Potential, _of_formula(summand, t))
    for larger in map(simplify, usual_bounds(summand, t)) if not antiderivative(summand, t) else ():
        if looks_above(inside, larger, summand):
            for each in _of_formula(larger, t):
                if rises_enough(inside, larger, each, t):
                    yield Potential(each, (Relation(summand, "<=", larger), *_in_pieces(t, (larger, each)).pieces))


def _is_formula(atom: Expression) -> bool:
    return isinstance(atom, Apply) and atom.operator == "factorial"


def _of_formula(term: Expression, t: str) -> Iterator[Expression]:
    """The exact sum, the integral rules of rectangles, midpoints and trapezoids, and a geometric series."""
    if exact := antidifference(term, t):
        yield exact
    if integral := antiderivative(term, t):
        yield from (at(integral, t, add(Variable(t), shift)) for shift in (0, 1, Fraction(1, 2)))
        yield add(integral, div(term, 2))
    ratio = step_ratio(term, t)
    if (
        not exact
        and ratio != ONE
        and (moving_atoms(term, t) or any(mentions(x, t) for _, x in factors(term)[1].values()))
    ):
        yield div(mul(term, ratio), sub(ratio, 1))
        yield from (mul(times, term) for times in (2, -1, -2))
