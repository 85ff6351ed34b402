"""Convex losses of any size with their minimum 0 at the origin, for a set of diameter about 1."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from bandit_algorithms.rationals import dot, plus, scale
from verify.claims.adversary import Curve
from verify.claims.games import Vector
from verify.trials.families.geometry import axis, short, unit, zeros

if TYPE_CHECKING:
    from bandit_algorithms.convex.functions import Function

DRAWS = 3
"""From each strategy."""
_KINKED_AXES = 4


def _floor(size: int, pieces: Iterable[tuple[Vector, Fraction | int]]) -> Curve:
    """The piece 0 comes first, so that the checker can read off the least value."""
    return Curve(tuple(dict.fromkeys([zeros(size + 1), *((*slope, Fraction(height)) for slope, height in pieces)])))


def slope(direction: Vector) -> Curve:
    """Linear, and so without a minimum of its own."""
    return Curve(((*scale(-1, direction), Fraction(0)),))


def bowl(size: int, weights: Sequence[Fraction | int] = (1,)) -> Curve:
    return Curve((zeros(size + 1),), tuple(Fraction(weights[i % len(weights)]) for i in range(size)), zeros(size))


def cone(direction: Vector, flat: Fraction = Fraction(0)) -> Curve:
    """A norm, or what it exceeds `flat` by."""
    size = len(direction)
    axes = [axis(size, i) for i in (range(size) if size <= _KINKED_AXES else (0, -1))]
    return _floor(size, ((scale(sign, each), -flat) for each in (unit(direction), *axes) for sign in (1, -1)))


def wall(direction: Vector) -> Curve:
    """Steep beyond the minimum, and gentle before it."""
    return _floor(len(direction), [(unit(direction), 0), (scale(Fraction(-1, 8), unit(direction)), 0)])


def valley(direction: Vector) -> Curve:
    """Steep sides, and a floor that falls gently along the direction."""
    size, along = len(direction), unit(direction)
    turned = (-along[-1], *zeros(size - 2), along[0]) if size > 1 else zeros(1)
    sides = product(scale(Fraction(1, 10), (Fraction(1), Fraction(-1))), (1, -1))
    return _floor(size, ((plus(scale(a, along), turned, b), 0) for a, b in sides))


def basin(direction: Vector) -> Curve:
    """Tangents of a fourth power: the gradient vanishes long before the minimum."""
    along, places = unit(direction), [Fraction(sign, 2**k) for k in range(1, 5) for sign in (1, -1)]
    return _floor(len(direction), ((scale(4 * y**3, along), -3 * y**4) for y in places))


@cache
def drawn(size: int) -> dict[str, list[Curve]]:
    """Functions from `verify.convex.strategies`, of up to three of the coordinates. The same in every run."""
    used = sorted({0, size // 2, size - 1})
    return {name: [_as_curve(each, used, size) for each in some] for name, some in _functions(len(used)).items()}


@cache
def _functions(dimension: int) -> dict[str, list["Function"]]:
    from bandit_algorithms.convex.bodies import Box
    from verify.cases.generation import examples_of
    from verify.convex import strategies

    body = Box((Fraction(-1, 4),) * dimension, (Fraction(1, 4),) * dimension)
    kinds = {
        "facets": strategies.max_affine_functions,
        "flat bottom": strategies.flat_bottoms,
        "wall": strategies.steep_walls,
        "norm": strategies.norms,
        "quadratic": strategies.quadratics,
        "mixture": strategies.convex_functions,
    }
    # Hypothesis begins with its simplest examples.
    return {name: examples_of(kind(body, zeros(dimension)), 4 * DRAWS)[-DRAWS:] for name, kind in kinds.items()}


def _as_curve(function: "Function", used: Sequence[int], size: int) -> Curve:
    """What a curve cannot hold as it is gives way to its tangents."""
    from bandit_algorithms.convex.functions import MaxAffine, Quadratic

    def spread(entries: Iterable[Fraction]) -> Vector:
        placed = dict(zip(used, entries, strict=True))
        return tuple(short(placed.get(i, 0)) for i in range(size))

    if isinstance(function, MaxAffine):
        return _floor(size, ((spread(piece.slope), short(2 * piece.offset)) for piece in function.pieces))
    if isinstance(function, Quadratic) and len(function.squares) == len(used):
        return bowl(size, spread(square.weight for square in function.squares))
    axes, step = [axis(len(used), i) for i in range(len(used))], Fraction(1, 2**20)
    pieces = []
    for ray, reach in product(dict.fromkeys([*axes, (Fraction(1),) * len(used)]), (4, -4, 24, -24)):
        point = scale(Fraction(1, reach), ray)
        nearby = (plus(point, each, step) for each in axes)
        value = function.bounds(point)[0]
        gradient = [(function.bounds(other)[0] - value) / step for other in nearby]
        pieces.append((spread(gradient), min(Fraction(0), short(2 * (value - dot(gradient, point))))))
    return _floor(size, pieces)
