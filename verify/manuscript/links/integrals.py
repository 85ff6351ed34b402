"""Integrals between two ends, and the values of those that have a formula."""

from contextlib import suppress
from typing import NamedTuple

from verify.manuscript.links.terms import ENDS, INFINITY, is_unknown, occurrences, opaque, text_of
from verify.maths.terms import ZERO, Binder, Constant, Expression, Relation, Variable
from verify.maths.walking import children, map_children, substitute, variables_of
from verify.prover.deductions.algebra import factors
from verify.prover.deductions.atoms import on
from verify.prover.deductions.calculus import NoFormula, antiderivative, derivative
from verify.prover.deductions.collecting import line, linear_parts
from verify.syntax.arithmetic import apply, difference


def ends_of(term: Expression) -> tuple[Expression, Expression] | None:
    tests = term.where if isinstance(term, Binder) and term.operator == "integral" else ()
    ends = children(children(tests[0])[0])[1:] if len(tests) == 1 and text_of(children(tests[0])[0]) == ENDS else ()
    return (ends[0], ends[1]) if ends else None


def over(integral: Binder, low: Expression, high: Expression) -> Binder:
    return Binder("integral", integral.index, (), integral.body, (Relation(opaque(ENDS, low, high), ">", ZERO),))


def between_ends(integral: Binder) -> Binder:
    """The points that it passes, if it runs upwards."""
    if not (ends := ends_of(integral)):
        return integral
    point, (low, high) = Variable(integral.index), ends
    where = (Relation(point, ">", low), Relation(point, "<", high))
    return Binder("integral", integral.index, (), ZERO, tuple(x for x in where if not is_infinite(x.right)))


def upwards(integral: Binder) -> list[Relation]:
    """What has to be shown of its ends."""
    low, high = ends_of(integral) or (ZERO, ZERO)
    is_plain = high == INFINITY or low == apply("neg", INFINITY) or (difference(high, low) or 0) > 0
    return [] if is_plain or low == high else [Relation(high, ">=", low)]


def is_infinite(end: Expression) -> bool:
    return end in (INFINITY, apply("neg", INFINITY))


class Evaluation(NamedTuple):
    integral: Binder
    value: Expression
    slope: Relation
    """That the formula has the integrand for its derivative."""
    signs: list[Relation]


def evaluations(link: Relation) -> list[Evaluation]:
    integrals = (x for x, around in occurrences(link) if ends_of(x) and not around and isinstance(x, Binder))
    return [found for x in dict.fromkeys(integrals) if (found := _evaluated(x))]


def _evaluated(integral: Binder) -> Evaluation | None:
    (low, high), name = ends_of(integral) or (ZERO, ZERO), integral.index
    constants: dict[Expression, Expression] = {}

    def named(term: Expression) -> Expression:
        if isinstance(term, Variable) or not (is_unknown(term) or isinstance(term, Binder)):
            return map_children(named, term)
        if name in variables_of(term):
            raise NoFormula
        return constants.setdefault(term, Variable(f"constant_{len(constants)}"))

    with suppress(NoFormula):
        if not is_infinite(low) and (formula := antiderivative(named(integral.body), name)):
            values = {variables_of(x)[0]: term for term, x in constants.items()}
            negative = _vanishing(formula, name) if high == INFINITY else []
            last = ZERO if high == INFINITY else substitute(formula, {**values, name: high})
            slope = Relation(substitute(derivative(formula, name), values), "==", integral.body)
            signs = [Relation(substitute(x, values), "<", ZERO) for x in negative if variables_of(x)]
            value = apply("sub", last, substitute(formula, {**values, name: low}))
            return Evaluation(integral, value, slope, [*signs, *upwards(integral)])
    return None


def _vanishing(formula: Expression, name: str) -> list[Expression]:
    """The rates that must be negative if it is to tend to 0. Its terms are powers of linear functions, or e^(c x)."""
    rates = []
    for _, part in linear_parts(formula, on(name)):
        powers = factors(part)[1].values()
        growth = [y[0] for base, exponent in powers if base == Constant("e") and (y := line(exponent, name))]
        degrees = [exponent for base, exponent in powers if line(base, name) and name not in variables_of(exponent)]
        if len(growth) + len(degrees) != len(powers) or len(growth) > 1 or not powers:
            raise NoFormula
        rates.append(rate := growth[0] if growth else apply("add", ZERO, *degrees))
        if not variables_of(rate) and not (difference(rate, ZERO) or 0) < 0:
            raise NoFormula
    return rates
