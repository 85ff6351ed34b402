"""The functions that stand for unknown ones in a model."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from flint import fmpq

from verify.claims.models import Curve
from verify.maths.reals import rational
from verify.maths.values import Unknown, Value, compare, larger, smaller


def value_at(curve: Curve, x: Value) -> Value:
    constant, slope, bend = map(rational, curve.coefficients)
    hinges = [(larger(x - rational(at), fmpq(0)), rational(jump), rational(bend)) for at, jump, bend in curve.knots]
    return sum((past * (jump + bend * past / 2) for past, jump, bend in [(x, slope, bend), *hinges]), constant)


def has_kink(curves: Sequence[Curve]) -> bool:
    return any(jump for curve in curves for _, jump, _ in curve.knots)


def slope_at(curve: Curve, x: Value) -> Value:
    if has_kink([curve]):
        raise Unknown("the function has a kink")
    hinges = (larger(x - rational(at), fmpq(0)) * rational(bend) for at, _, bend in curve.knots)
    return sum(hinges, rational(curve.coefficients[1]) + rational(curve.coefficients[2]) * x)


def nearest(ends: tuple[Fraction, Fraction], x: Value) -> Value:
    return smaller(larger(x, rational(ends[0])), rational(ends[1]))


def has_property(curves: Sequence[Curve], name: str, constant: Value) -> bool:
    """Only a strictly monotone function counts as monotone here, so that a witness serves either reading."""
    if any(a[0] >= b[0] for curve in curves for a, b in pairwise(curve.knots)):
        return False
    bends = [list(accumulate((bend for _, _, bend in x.knots), initial=x.coefficients[2])) for x in curves]
    jumps = [jump for curve in curves for _, jump, _ in curve.knots]
    sign = -1 if name in ("concave", "decreasing") else 1
    if name == "smooth":
        return not any(jumps) and compare(rational(max(abs(x) for each in bends for x in each)), "<=", constant)
    if name in ("convex", "concave", "strongly_convex"):
        least = min(sign * bend for each in bends for bend in each)
        return all(sign * jump >= 0 for jump in jumps) and compare(rational(least), ">=", constant)
    slopes = list(map(_slopes, curves))
    if name == "lipschitz":
        steepest = rational(sum(max(map(abs, each)) ** 2 for each in slopes))
        straight = not any(each[0] or each[-1] for each in bends)
        return straight and compare(constant, ">=", fmpq(0)) and compare(steepest, "<=", constant * constant)
    return len(curves) == 1 and all(sign * x > 0 for x in slopes[0]) and sign * bends[0][0] <= 0 <= sign * bends[0][-1]


def _slopes(curve: Curve) -> list[Fraction]:
    """On both sides of each knot. Between them the slope is linear."""
    _, slope, bend = curve.coefficients
    slopes, place = [], Fraction(0)
    for at, jump, more in curve.knots:
        slope += bend * (at - place)
        slopes += [slope, slope + jump]
        slope, bend, place = slope + jump, bend + more, at
    return slopes or [slope]
