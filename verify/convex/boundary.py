"""Rational points and slopes at the edge of any region."""

from fractions import Fraction
from random import Random

from bandit_algorithms.convex.bodies import Polyhedral, Region, Sublevel, pull_inside
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import Point, identity, root_bounds, squared_length
from verify.convex.optima.minimum import minimiser


def farthest(body: Region, direction: Point) -> Point:
    """A point of the body that lies as far in this direction as any, or nearly so if the body is curved."""
    downhill = tuple(-entry for entry in direction)
    if isinstance(body, Polyhedral):
        return body.lowest_point(downhill)
    if isinstance(body, Sublevel):
        return minimiser(MaxAffine((Affine(downhill, Fraction(0)),)), body)
    return pull_inside(body, tuple(entry.limit_denominator(2**40) for entry in body.lowest_point(downhill)))


def extreme_points(body: Region, most: int, rng: Random) -> list[Point]:
    """The vertices; or the extreme points along the axes, and then in random directions."""
    if isinstance(body, Polyhedral):
        return rng.sample(body.vertices, min(most, len(body.vertices)))
    axes = [axis for pair in zip(*(identity(body.dimension, sign) for sign in (1, -1)), strict=True) for axis in pair]
    directions = [*axes, *(random_direction(body, rng) for _ in range(most))][:most]
    return list(dict.fromkeys(farthest(body, direction) for direction in directions))


def random_direction(body: Region, rng: Random) -> Point:
    return tuple(Fraction(round(8 * rng.gauss())) for _ in range(body.dimension))


def ramp(body: Region, direction: Point, share: Fraction) -> Affine:
    """A slope of nearly 1, positive on a cap of the body: this share of the way from its edge to its centre."""
    rising = unit(Affine.through(farthest(body, direction), 0, direction))
    return rising.transformed(1, -rising(body.centre) * share)


def unit(function: Affine) -> Affine:
    """Scaled to a slope of 1 or a little less, unless it is constant."""
    return function.transformed(1 / (short_length(function.slope) or Fraction(1)))


def short_length(vector: Point) -> Fraction:
    """Its length if that is rational, and otherwise rounded up to about five significant bits."""
    low, high = root_bounds(squared_length(vector))
    step = Fraction(2) ** (high.numerator.bit_length() - high.denominator.bit_length() - 5)
    return high if low == high else -(-high // step) * step
