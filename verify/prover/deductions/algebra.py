"""Builds and rearranges terms, to propose steps. It ignores domains, since every proposal is proved afterwards."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import ONE, ZERO, Apply, Binder, Constant, Entry, Expression, Number, Operator, Relation
from verify.maths.walking import children, joined, map_children, substitute
from verify.support.terms import signed_addends

Operand = Expression | int | Fraction
E, HALF = Constant("e"), Number(Fraction(1, 2))

Powers = dict[str, tuple[Expression, Expression]]
"""A base and its exponent, by the key of the base."""


def as_term(value: Operand) -> Expression:
    return Number(Fraction(value)) if isinstance(value, int | Fraction) else value


def call(operator: Operator, *arguments: Operand) -> Expression:
    return Apply(operator, tuple(map(as_term, arguments)))


def add(*terms: Operand) -> Expression:
    return simplify(call("add", 0, 0, *terms))


def sub(left: Operand, right: Operand) -> Expression:
    return simplify(call("sub", left, right))


def mul(*factors: Operand) -> Expression:
    return simplify(call("mul", 1, 1, *factors))


def div(top: Operand, bottom: Operand) -> Expression:
    return simplify(call("div", top, bottom))


def power(base: Operand, exponent: Operand) -> Expression:
    return simplify(call("pow", base, exponent))


def at(term: Expression, name: str, value: Operand) -> Expression:
    """With the value for the variable, simplified."""
    return simplify(substitute(term, {name: as_term(value)}))


def rational(term: Expression) -> Fraction | None:
    return term.value if isinstance(term, Number) else None


def offset(term: Expression, origin: Expression) -> int | None:
    """The difference, if it is a fixed integer."""
    gap = rational(sub(term, origin))
    return int(gap) if gap is not None and gap.denominator == 1 else None


@lru_cache(maxsize=50_000)
def simplify(term: Expression) -> Expression:
    """Collects like terms and powers, and multiplies nothing out. Sums and the like keep their keys."""
    match term:
        case Apply("add" | "sub" | "neg", _):
            return _sum(_weighted(term, Fraction(1)))
        case Apply("mul" | "div" | "pow" | "sqrt" | "exp", _):
            return from_factors(*factors(term))
        case Apply("log2", (inner,)):
            return div(call("log", inner), call("log", 2))
        case Apply("log", (inner,)):
            inner = simplify(inner)
            scale, powers = factors(inner)
            if scale == 1 and powers.keys() <= {key(E)}:
                return powers[key(E)][1] if powers else ZERO
            return call("log", inner)
        case Apply(operator, arguments) if is_scalar_operation(term):
            arguments = tuple(sorted(map(simplify, arguments), key=key))
            values = [each.value for each in arguments if isinstance(each, Number)]
            return as_term(_FOLDS[operator](*values)) if len(values) == len(arguments) else Apply(operator, arguments)
        case Relation(left, sign, right):
            return Relation(simplify(left), sign, simplify(right))
    return tidy(term)


_FOLDS: dict[str, Callable[..., Operand]] = {"min": min, "max": max, "abs": abs, "floor": math.floor, "ceil": math.ceil}


def tidy(term: Expression) -> Expression:
    """With indices and ends such as `t + 1 - 1` worked out. It keeps the term's key and domain."""
    if isinstance(term, Apply) and term.operator in ("add", "sub") and is_plain_sum(term):
        return _sum(_weighted(term, Fraction(1)))
    return map_children(tidy, term)


def is_plain_sum(term: Expression) -> bool:
    if isinstance(term, Apply | Relation):
        return (isinstance(term, Relation) or term.operator in ("add", "sub", "neg")) and all(
            map(is_plain_sum, children(term))
        )
    return not isinstance(term, Entry | Binder)


def addends(term: Expression) -> list[Expression]:
    """Of the simplified term, each with its sign."""
    return [mul(weight, part) for weight, part in _weighted(simplify(term), Fraction(1)) if weight]


def _weighted(term: Expression, weight: Fraction) -> Iterator[tuple[Fraction, Expression]]:
    for sign, addend in signed_addends(term):
        scale, powers = factors(addend)
        part, scale = from_factors(Fraction(1), powers), scale * weight if sign > 0 else -scale * weight
        yield from _weighted(part, scale) if is_sum(part) else [(scale, part)]


def is_sum(term: Expression) -> bool:
    return isinstance(term, Apply) and term.operator in ("add", "sub")


def _sum(weighted: Iterable[tuple[Fraction, Expression]]) -> Expression:
    like: dict[str, tuple[Fraction, Expression]] = {}
    for weight, part in weighted:
        like[key(part)] = like.get(key(part), (Fraction(0),))[0] + weight, part
    kept = sorted((each for each in like.values() if each[0]), key=lambda each: (each[0] < 0, each[1] == ONE))
    if not kept:
        return ZERO
    first = 1 if kept[0][0] < 0 else sum(weight > 0 for weight, _ in kept)
    total = joined("add", [from_factors(weight, factors(part)[1]) for weight, part in kept[:first]])
    for weight, part in kept[first:]:
        total = Apply("sub", (total, from_factors(-weight, factors(part)[1])))
    return total


@lru_cache(maxsize=50_000)
def factors(term: Expression) -> tuple[Fraction, Powers]:
    """A rational, and the powers that it multiplies. The result is shared, so it must not be changed."""
    match term:
        case Number(value):
            return value, {}
        case Apply("neg", (operand,)):
            return _product([(Fraction(-1), {}), factors(operand)])
        case Apply("mul", operands):
            return _product(map(factors, operands))
        case Apply("div", (top, bottom)):
            return _product([factors(top), _raised(bottom, as_term(-1))])
        case Apply("pow", (base, exponent)):
            return _raised(base, simplify(exponent))
        case Apply("sqrt", (base,)):
            return _raised(base, HALF)
        case Apply("exp", (exponent,)):
            return _raised(E, simplify(exponent))
    base = simplify(term)
    return factors(base) if base != term and not is_sum(base) else (Fraction(1), {key(base): (base, ONE)})


def exponent_of(term: Expression, base: Expression) -> Expression:
    """That of its factor with this base, or 0."""
    return factors(term)[1].get(key(base), (base, ZERO))[1]


def _raised(base: Expression, exponent: Expression) -> tuple[Fraction, Powers]:
    scale, powers = factors(base)
    value = rational(exponent)
    whole = value is not None and value.denominator == 1 and abs(value) <= 64
    if value == 0:
        return Fraction(1), {}
    if not scale and value is not None and value > 0:
        return scale, {}
    if not scale or (scale < 0 and not whole):
        return Fraction(1), {key(base): (simplify(base), exponent)}
    raised: Powers = {}
    for inner, times in powers.values():
        if not whole and (even := rational(times)) is not None and even % 2 == 0 and inner != E:
            inner = call("abs", inner)
        raised[key(inner)] = inner, _times(times, exponent)
    if value is not None and whole:
        return _product([(scale ** int(value), raised)])
    root = Fraction(math.isqrt(scale.numerator), math.isqrt(scale.denominator))
    if value is not None and value.denominator == 2 and root**2 == scale and abs(value) <= 64:
        return _product([(root**value.numerator, raised)])
    number: Powers = {key(Number(scale)): (Number(scale), exponent)} if scale != 1 else {}
    return _product([(Fraction(1), raised), (Fraction(1), number)])


def _times(a: Expression, b: Expression) -> Expression:
    return Number(a.value * b.value) if isinstance(a, Number) and isinstance(b, Number) else mul(a, b)


def _product(parts: Iterable[tuple[Fraction, Powers]]) -> tuple[Fraction, Powers]:
    scale, merged = Fraction(1), Powers()
    for number, powers in parts:
        scale *= number
        for name, (base, exponent) in powers.items():
            merged[name] = base, add(merged[name][1], exponent) if name in merged else exponent
    for name, (base, exponent) in list(merged.items()):
        value = rational(exponent)
        if value == 0 or (value and isinstance(base, Number) and base.value and value in range(-64, 65)):
            scale *= base.value ** int(value) if isinstance(base, Number) else 1
            del merged[name]
    return scale, merged if scale else {}


def from_factors(scale: Fraction, powers: Powers) -> Expression:
    above, below = list[Expression](), list[Expression]()
    for base, exponent in (powers[name] for name in sorted(powers)):
        value = rational(exponent)
        if base == E and value != 1:
            above.append(Apply("exp", (exponent,)))
        elif value is None:
            above.append(Apply("pow", (base, exponent)))
        else:
            size = Number(abs(value))
            written = base if size == ONE else Apply("sqrt", (base,)) if size == HALF else Apply("pow", (base, size))
            (above if value > 0 else below).append(written)
    if not above and not below:
        return Number(scale)
    top = joined("mul", [as_term(abs(scale.numerator))] * (abs(scale.numerator) != 1 or not above) + above)
    below = [as_term(scale.denominator)] * (scale.denominator != 1) + below
    whole = Apply("div", (top, joined("mul", below))) if below else top
    return Apply("neg", (whole,)) if scale < 0 else whole
