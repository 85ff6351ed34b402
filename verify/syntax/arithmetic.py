"""Terms from their parts, in the form that the strict grammar reads, and ends of ranges as sums of multiples."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import cast

from verify.maths.printing import MAX_WRITTEN_EXPONENT
from verify.maths.terms import ONE, Apply, Constant, Expression, Number, Operator, Variable
from verify.maths.walking import joined
from verify.support.terms import signed_addends

Affine = dict[Expression, Fraction]
"""The coefficient of each part. That of `ONE` is the constant."""


def whole(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def apply(operator: str, *arguments: Expression) -> Apply:
    """Also of the operators that only the reader knows, such as `Theta` and `natural`. No statement has those."""
    return Apply(cast(Operator, operator), arguments)


def operands(term: Expression, *operators: str) -> tuple[Expression, ...]:
    """Its arguments if it is one of these operations, and otherwise none."""
    return term.arguments if isinstance(term, Apply) and term.operator in operators else ()


def product(factors: Sequence[Expression]) -> Expression:
    return joined("mul", factors)


def negative(value: Expression) -> Expression:
    return Number(-value.value) if isinstance(value, Number) else apply("neg", value)


def signed_sum(terms: Sequence[tuple[int, Expression]]) -> Expression:
    """As in a + b - c. A term that is itself a sum keeps its brackets."""
    (sign, total), *rest = terms or [(1, whole(0))]
    total = total if sign > 0 else negative(total)
    for place, (sign, term) in enumerate(rest):
        added = operands(total, "add") if sign > 0 and place else ()
        total = apply("add" if sign > 0 else "sub", *(added or [total]), term)
    return total


def quotient(top: Expression, bottom: Expression) -> Expression:
    """A fraction of two integers is one number."""
    integers = [side.value for side in (top, bottom) if isinstance(side, Number) and side.value.denominator == 1]
    if len(integers) == 2 and integers[1]:
        return Number(integers[0] / integers[1])
    return apply("div", top, bottom)


def raised(base: Expression, exponent: Expression | None) -> Expression:
    if exponent is None:
        return base
    return apply("exp", exponent) if base == Constant("e") else apply("pow", base, exponent)


def logarithm(argument: Expression, base: Expression) -> Expression:
    if base == whole(2):
        return apply("log2", argument)
    natural = apply("log", argument)
    return natural if base == Constant("e") else apply("div", natural, apply("log", base))


def number(digits: str) -> Expression:
    mantissa, _, exponent = digits.lower().partition("e")
    value, shift = Fraction(Decimal(mantissa)), Fraction(Decimal(exponent or 0))
    if abs(shift) <= MAX_WRITTEN_EXPONENT:
        return Number(value * 10**shift.numerator if shift >= 0 else value / 10**-shift.numerator)
    return apply("mul", Number(value), apply("pow", whole(10), Number(shift)))


def affine(term: Expression) -> Affine:
    total: Affine = {}
    for sign, addend in signed_addends(term):
        match addend:
            case Number(value):
                own: Affine = {ONE: value}
            case Apply("mul", (Number(value), operand)):
                own = {part: value * coefficient for part, coefficient in affine(operand).items()}
            case _:
                own = {addend: Fraction(1)}
        total |= {part: total.get(part, 0) + sign * coefficient for part, coefficient in own.items()}
    return {part: coefficient for part, coefficient in total.items() if coefficient}


@lru_cache(maxsize=4096)
def shifted(term: Expression, by: int | Fraction) -> Expression:
    """With like parts collected, as in T + 1."""
    parts = affine(apply("add", term, whole(by)))
    terms = []
    for part, coefficient in sorted(parts.items(), key=lambda each: (each[0] == ONE, each[1] < 0)):
        size = abs(coefficient)
        piece = Number(size) if part == ONE else part if size == 1 else apply("mul", Number(size), part)
        terms.append((1 if coefficient > 0 else -1, piece))
    return signed_sum(terms)


@lru_cache(maxsize=4096)
def difference(left: Expression, right: Expression) -> Fraction | None:
    """If it is a number."""
    parts = affine(apply("sub", left, right))
    return parts.get(ONE, Fraction(0)) if parts.keys() <= {ONE} else None


def summed_names(term: Expression) -> list[str]:
    """The variables of which it is a sum of whole multiples, apart from its other parts."""
    return [
        part.name for part, factor in affine(term).items() if isinstance(part, Variable) and factor.denominator == 1
    ]
