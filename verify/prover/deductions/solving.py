"""Solves an equation for an atom or a variable. As in algebra.py, domains are ignored."""

from collections.abc import Callable
from fractions import Fraction

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import ONE, Apply, Expression
from verify.prover.deductions.algebra import (
    E,
    add,
    addends,
    call,
    div,
    factors,
    is_sum,
    mul,
    power,
    rational,
    simplify,
    sub,
)
from verify.prover.deductions.atoms import UNKNOWN, having, put
from verify.prover.deductions.collecting import linear_parts, separate


def undone(
    term: Expression, value: Expression, varies: Callable[[Expression], bool]
) -> list[tuple[Expression, Expression]]:
    """Equations that `term == value` gives when a logarithm, an exponential or a power is undone."""
    if isinstance(term, Apply) and term.operator == "log":
        return [(term.arguments[0], mul(*map(_exponential, addends(value))))]
    found = []
    for base, exponent in factors(term)[1].values():
        rest = div(mul(value, power(base, exponent)), term)
        if varies(exponent):
            found.append(
                (exponent, simplify(call("log", rest)) if base == E else div(call("log", rest), call("log", base)))
            )
        elif exponent != ONE and varies(base):
            found.append((base, power(rest, div(1, exponent))))
    return found


def isolated(term: Expression, atom: Expression) -> Expression | None:
    """A value of the atom at which the term vanishes."""
    if is_scalar_operation(atom):
        term, atom = put(term, atom, UNKNOWN), UNKNOWN
    varies = having(atom)
    own = [each for each in addends(term) if varies(each)]
    if len(own) == 1:
        (times, part), rest = separate(own[0], varies), sub(term, own[0])
    else:
        found = linear_parts(term, varies)
        if len(moving := [each for each in found if each[1] != ONE]) != 1:
            return None
        (times, part), rest = moving[0], add(*(fixed for fixed, each in found if each == ONE))
    value = div(mul(-1, rest), times)
    if key(part) == key(atom):
        return value
    if is_sum(part):
        return isolated(add(*addends(part), mul(-1, value)), atom)
    equations = undone(part, value, varies)
    return isolated(sub(*equations[0]), atom) if len(equations) == 1 and not varies(equations[0][1]) else None


def _exponential(term: Expression) -> Expression:
    logarithms = [
        x for x, times in factors(term)[1].values() if isinstance(x, Apply) and (x.operator, times) == ("log", ONE)
    ]
    return power(logarithms[0].arguments[0], div(term, logarithms[0])) if logarithms else call("exp", term)


def root_of(square: Expression) -> Expression | None:
    """What it is the square of, by its form."""
    scale, powers = factors(square)
    halves = [(base, rational(exponent)) for base, exponent in powers.values()]
    if scale != 1 or any(times is None or times % 2 for _, times in halves):
        return None
    return mul(*(power(base, Fraction(times or 0, 2)) for base, times in halves))
