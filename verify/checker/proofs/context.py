"""What is known at a place in a proof, and which signs are evident there."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import starmap
from typing import NamedTuple

from flint import fmpq

from verify.checker.proofs import intervals
from verify.checker.proofs.factors import factorise, multiply_out, primitive
from verify.checker.proofs.forms import (
    ONE,
    UNIT,
    Atom,
    Exponent,
    Form,
    Monomial,
    exponential_part,
    number,
    single,
    varying,
)
from verify.checker.proofs.intervals import EVERYTHING, FRACTIONAL_PART, NONNEGATIVE, ORIGIN, POSITIVE, Interval, point
from verify.checker.proofs.limits import MAX_BITS, spend, within

MAX_PROPAGATED_TERMS = 6


class Inequality(NamedTuple):
    """form >= 0, or form > 0 if strict."""

    form: Form
    strict: bool = False

    def __str__(self) -> str:
        return f"{self.form} {'>' if self.strict else '>='} 0"


class Context:
    """A set of points, known through bounds on forms. Every form that it is asked about is defined on all of it."""

    def __init__(self, names: frozenset[str], integers: frozenset[str], bounds: dict[Form, Interval]) -> None:
        self.names, self.integers, self.bounds = names, integers, dict(bounds)
        self.absurd = any(bound.empty for bound in bounds.values())
        self._forget_ranges()

    def _forget_ranges(self) -> None:
        self._ranges: dict[Form, Interval] = {}
        self._powers: dict[tuple[Atom, Exponent], Interval] = {}
        self._monomials: dict[Monomial, Interval] = {}
        self._signs: dict[Form, Interval] = {}

    def knowing(self, *facts: Inequality) -> "Context":
        context = self.bounding([])
        for form, strict in facts:
            context._learn_domain(form)
            context._learn_sign(form, strict)
        return context

    def defining(self, form: Form) -> "Context":
        """The same points, now knowing what follows from the form's being defined on them."""
        if not any(self._unknown_domain(form)):
            return self
        context = self.bounding([])
        context._learn_domain(form)
        return context

    def bounding(self, bounds: list[tuple[Form, Interval]]) -> "Context":
        context = Context(self.names, self.integers, self.bounds)
        for form, bound in bounds:
            context._learn_domain(form)
            context._learn(form, bound)
        return context

    def naming(self, name: str) -> "Context":
        """With a new real variable."""
        return Context(self.names | {name}, self.integers - {name}, self.bounds)

    def shows(self, goal: Inequality) -> bool:
        """Whether the goal is evident."""
        return self.absurd or self.signs(goal.form).above_zero(goal.strict)

    def nonzero(self, form: Form) -> bool:
        return bool(self.signs(form).sign(strict=True)) or self.shows(Inequality(form * form, strict=True))

    def signs(self, form: Form) -> Interval:
        """An interval with every sign that the form takes, though not every value."""
        if form not in self._signs:
            found = _signs(self.range(form))
            if not found.sign(strict=True):
                coefficient, factors = factorise(form)
                by_factors = point(coefficient)
                for factor, exponent in factors:
                    by_factors = by_factors.times(_signs(self.range(factor)).power(exponent))
                found = found.meet(_signs(by_factors))
                if len(factors) > 1:
                    found = found.meet(_signs(self.range(self.sign_equivalent(form))))
            self._signs[form] = found
        return self._signs[form]

    def sign_equivalent(self, form: Form) -> Form:
        """A form with the same sign everywhere, without denominators or factors that are evidently never zero."""
        coefficient, factors = factorise(form)
        sign, kept = (coefficient > 0) - (coefficient < 0), []
        for factor, exponent in factors:
            odd = exponent.denominator > 1 or exponent % 2 == 1
            if known := self.range(factor).sign(strict=exponent > 0):
                sign *= known if exponent.denominator == 1 and odd else 1
            elif exponent > 0 or (odd and exponent.denominator == 1):
                kept.append((factor, 1 if odd else 2))
        return number(sign) * multiply_out(kept)

    def range(self, form: Form) -> Interval:
        """An interval with every value of the form."""
        if form not in self._ranges:
            spend(len(form))
            result = reduce(Interval.plus, starmap(self._group, _by_varying_part(form))) if form else point(fmpq(0))
            if form.rational is None:
                scale, core, offset = affine(form)
                if core in self.bounds:
                    result = result.meet(self.bounds[core].scaled(scale).plus(point(offset)))
            self._ranges[form] = result
        return self._ranges[form]

    def integral(self, form: Form) -> bool:
        return all(coefficient.q == 1 for _, coefficient in form) and all(
            (atom in self.integers or atom.kind in ("floor", "ceil")) and exponent > 0 and exponent.denominator == 1
            for atom, exponent in form.powers
        )

    def _group(self, part: Monomial, constants: list[tuple[Monomial, fmpq]]) -> Interval:
        if len(constants) == 1 and not constants[0][0]:
            return self._monomial(part).scaled(constants[0][1])
        return reduce(Interval.plus, (self._monomial(m).scaled(c) for m, c in constants)).times(self._monomial(part))

    def _monomial(self, monomial: Monomial) -> Interval:
        if monomial not in self._monomials:
            exponentials, logarithm = exponential_part(monomial)
            factors = [self._power(*power) for power in monomial]
            result = reduce(Interval.times, factors or [point(fmpq(1))])
            if len(exponentials) > 1:
                # 0.99^x is 99^x/100^x, whose factors say little one by one.
                others = self._monomial(monomial - exponentials)
                result = result.meet(others.times(self.range(logarithm).exp()))
            self._monomials[monomial] = result.meet(self.bounds.get(single(monomial), EVERYTHING))
        return self._monomials[monomial]

    def _power(self, atom: Atom, exponent: Exponent) -> Interval:
        if (atom, exponent) not in self._powers:
            spend(10)
            if exponent == 1:
                result = self._atom(atom).meet(self.bounds.get(single([(atom, 1)]), EVERYTHING))
            elif atom.kind == "exp" and not atom.constant:
                result = self.range(number(exponent) * atom.arguments[0]).exp()
            else:
                result = self._power(atom, 1).power(exponent)
            self._powers[atom, exponent] = result
        return self._powers[atom, exponent]

    def _atom(self, atom: Atom) -> Interval:
        ranges = [self.range(argument) for argument in atom.arguments]
        match atom.kind:
            case "variable":
                return EVERYTHING
            case "pi":
                return intervals.pi()
            case "base":
                return ranges[0]
            case "log":
                return ranges[0].log()
            case "exp":
                return ranges[0].exp()
            case "max" | "min":
                pick = max if atom.kind == "max" else min
                result = Interval(pick(each.low for each in ranges), pick(each.high for each in ranges))
                is_abs = atom.kind == "max" and atom.arguments[0] == -atom.arguments[1]
                return result.meet(NONNEGATIVE) if is_abs else result
            case "floor":
                return ranges[0].plus(FRACTIONAL_PART.negated()).integers()
            case "ceil":
                return ranges[0].plus(FRACTIONAL_PART).integers()
            case "pow":
                return NONNEGATIVE if ranges[0].above_zero(strict=False) else EVERYTHING

    def _learn_domain(self, form: Form) -> None:
        for need in self._unknown_domain(form):
            self._learn_sign(*need)

    def _unknown_domain(self, form: Form) -> Iterator[Inequality]:
        """What holds wherever the form is defined, but is not evident."""
        for atom, exponent in form.powers:
            for argument in atom.arguments:
                yield from self._unknown_domain(argument)
            if atom.kind == "log" and not self.shows(need := Inequality(atom.arguments[0], strict=True)):
                yield need
            if exponent.denominator > 1:
                if not self.shows(need := Inequality(atom.value, strict=exponent < 0)):
                    yield need
            elif exponent < 0 and not self.nonzero(atom.value):
                yield Inequality(atom.value * atom.value, strict=True)

    def _learn_sign(self, form: Form, strict: bool) -> None:
        self._learn(self.sign_equivalent(form), POSITIVE if strict else NONNEGATIVE)
        if len(form.terms.keys() - {UNIT}) == 1 or not self.shows(Inequality(form, strict)):
            self._learn(form, POSITIVE if strict else NONNEGATIVE)

    def _learn(self, form: Form, bound: Interval) -> None:
        """Record a bound, and pass it on to the form's terms and to what is inside them."""
        known = self.range(form)
        if self.absurd or (bound.meet(known) == known and not known.empty):
            return
        if bound.meet(known).empty:
            self.absurd, self.bounds[ONE] = True, intervals.EMPTY
            return
        within(max(end.value.height_bits() for end in bound), MAX_BITS, "bits in a number")
        scale, core, offset = affine(form)
        bound = bound.plus(point(-offset)).scaled(1 / scale).meet(self.bounds.get(core, EVERYTHING))
        self.bounds[core] = bound = bound.integers() if self.integral(core) else bound
        self.absurd = bound.empty
        self._forget_ranges()
        if 1 < len(core) <= MAX_PROPAGATED_TERMS:
            for term in core.ordered:
                self._learn(Form([term]), bound.plus(self.range(Form([term]) - core)))
        elif len(core) == 1:
            (monomial,) = core.terms
            if len(monomial) == 1:
                self._learn_inside(*next(iter(monomial)), bound)
                return
            for power in sorted(varying(monomial)):
                if (others := self._monomial(monomial - {power})).sign(strict=True):
                    self._learn(single([power]), bound.times(others.power(-1)))

    def _learn_inside(self, atom: Atom, exponent: Exponent, bound: Interval) -> None:
        if atom.kind == "exp":
            self._learn(number(exponent) * atom.arguments[0], bound.log())
        elif exponent != 1:
            if self._power(atom, 1).above_zero(strict=False):
                self._learn(atom.value, bound.meet(NONNEGATIVE).power(Fraction(1) / exponent))
        elif atom.kind == "log":
            self._learn(atom.arguments[0], bound.exp())
        elif atom.kind in ("floor", "ceil"):
            slack = FRACTIONAL_PART if atom.kind == "floor" else FRACTIONAL_PART.negated()
            self._learn(atom.arguments[0], bound.plus(slack))


@lru_cache(maxsize=4_000)
def _by_varying_part(form: Form) -> list[tuple[Monomial, list[tuple[Monomial, fmpq]]]]:
    """Terms such as e*x and -2*x belong together."""
    groups: dict[Monomial, list[tuple[Monomial, fmpq]]] = {}
    for monomial, coefficient in form:
        groups.setdefault(varying(monomial), []).append((monomial - varying(monomial), coefficient))
    return list(groups.items())


@lru_cache(maxsize=4_000)
def affine(form: Form) -> tuple[fmpq, Form, fmpq]:
    """The form as scale * core + offset, where forms that differ only in scale and offset share their core."""
    offset = form.terms.get(UNIT, fmpq(0))
    return *primitive(Form(term for term in form if term[0]) if offset else form), offset


def _signs(values: Interval) -> Interval:
    """The interval of all numbers that have the sign of one of these."""
    low = min(values.low, POSITIVE.low) if values.low >= ORIGIN else EVERYTHING.low
    high = max(values.high, POSITIVE.low.negated()) if values.high <= ORIGIN else EVERYTHING.high
    return Interval(low, high)
