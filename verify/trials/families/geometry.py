"""Short exact vectors, and places in a convex set."""

from collections.abc import Iterable
from decimal import ROUND_DOWN, Context
from fractions import Fraction

from bandit_algorithms.rationals import minus, plus, squared_length
from verify.checker.curves import root_above
from verify.claims.games import Ball, Box, ConvexSet, Simplex, Vector

_SHORT = Context(prec=4, rounding=ROUND_DOWN)


def short(value: float | Fraction) -> Fraction:
    """Rounded towards 0 to four digits, so that what was within a limit still is."""
    exact = Fraction(value)
    return Fraction(_SHORT.divide(exact.numerator, exact.denominator))


def zeros(size: int) -> Vector:
    return (Fraction(0),) * size


def axis(size: int, index: int, length: Fraction | int = 1) -> Vector:
    return tuple(Fraction(length if i == index % size else 0) for i in range(size))


def unit(vector: Iterable[float | Fraction]) -> Vector:
    """Of length 1 or a little less; or 0."""
    exact = tuple(Fraction(entry) for entry in vector)
    length = root_above(squared_length(exact)) or 1
    return tuple(short(entry / length) for entry in exact)


def between(start: Vector, end: Vector, share: Fraction) -> Vector:
    return plus(start, minus(end, start), share)


def centre_of(body: ConvexSet) -> Vector:
    if isinstance(body, Box):
        return ((body.low + body.high) / 2,) * body.dimension
    return (Fraction(isinstance(body, Simplex), body.dimension),) * body.dimension


def farthest_along(body: ConvexSet, direction: Vector) -> Vector:
    """The best point for a linear gain; on a ball, to eight digits. Space is taken for its unit ball."""
    if isinstance(body, Box):
        return tuple(body.high if g > 0 else body.low if g < 0 else (body.low + body.high) / 2 for g in direction)
    if isinstance(body, Simplex):
        return axis(body.dimension, direction.index(max(direction)))
    length, radius = root_above(squared_length(direction)) or 1, body.radius if isinstance(body, Ball) else 1
    return tuple(radius * Fraction(int(10**8 * g / length), 10**8) for g in direction)
