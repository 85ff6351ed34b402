"""Multiplies terms out, and collects them by what varies."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import product

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Expression, Variable
from verify.maths.walking import joined
from verify.prover.deductions.algebra import (
    add,
    addends,
    call,
    div,
    factors,
    from_factors,
    is_sum,
    mul,
    rational,
    simplify,
)
from verify.prover.deductions.atoms import UNKNOWN, on, replaced

MAX_EXPANDED_TERMS = 200


def expand(term: Expression, varies: Callable[[Expression], bool] = lambda _: True, most: int = 4) -> list[Expression]:
    """Its addends, with the sums that vary multiplied out, up to the power `most`."""
    found = []
    for addend in addends(term):
        scale, powers = factors(addend)
        choices = []
        for base, exponent in powers.values():
            if is_sum(base) and rational(exponent) in range(1, most + 1) and varies(base):
                choices += [expand(base, varies, most)] * int(rational(exponent) or 0)
            else:
                choices.append([call("pow", base, exponent)])
        if math.prod(map(len, choices)) > MAX_EXPANDED_TERMS:
            choices = [[div(addend, scale)]]
        found += [mul(scale, *each) for each in product(*choices)]
    return addends(add(*found))


def separate(term: Expression, varies: Callable[[Expression], bool]) -> tuple[Expression, Expression]:
    """The product of its factors that do not vary, and that of the others."""
    scale, powers = factors(term)
    moving = {name: each for name, each in powers.items() if any(map(varies, each))}
    fixed = {name: each for name, each in powers.items() if name not in moving}
    return from_factors(scale, fixed), from_factors(Fraction(1), moving)


def linear_parts(
    term: Expression, varies: Callable[[Expression], bool], most: int = 4
) -> list[tuple[Expression, Expression]]:
    """As a sum of fixed coefficients times different parts that vary. The part of what is fixed is 1."""
    found: dict[str, tuple[Expression, Expression]] = {}
    for addend in expand(term, varies, most):
        coefficient, part = separate(addend, varies)
        found[key(part)] = add(found.get(key(part), (ZERO,))[0], coefficient), part
    return [each for each in found.values() if each[0] != ZERO]


def line(term: Expression, name: str) -> tuple[Expression, Expression] | None:
    """Its slope and its intercept, if it is linear in the variable."""
    found = {part: coefficient for coefficient, part in linear_parts(term, on(name))}
    slope, intercept = found.pop(Variable(name), None), found.pop(ONE, ZERO)
    return None if found or slope is None else (slope, intercept)


def line_in(term: Expression, atom: Expression) -> tuple[Expression, Expression] | None:
    """The same, in an atom."""
    return line(replaced(term, atom, UNKNOWN), UNKNOWN.name)


def distinct(terms: Iterable[Expression]) -> list[Expression]:
    return list({key(simplify(term)): term for term in terms}.values())


def combined(terms: Iterable[tuple[Expression, Expression]]) -> Expression:
    """Each term after its coefficient, unsimplified, as the termwise rule takes them."""
    return joined("add", [call("mul", *each) for each in terms])
