"""Rational points and slopes at the edge of any region."""

from fractions import Fraction

from bandit_algorithms.convex.bodies import Polyhedral, Region, Sublevel, pull_inside
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine
from bandit_algorithms.rationals import Point, plus, root_bounds, squared_length
from verify.convex.optima.conic import TOLERANCES, propose
from verify.convex.optima.minimum import minimise


def farthest(body: Region, direction: Point) -> Point:
    """A point of the body that lies as far in this direction as any, or nearly so if the body is curved."""
    downhill = tuple(-entry for entry in direction)
    if isinstance(body, Polyhedral):
        return body.lowest_point(downhill)
    if isinstance(body, Sublevel):
        return near_minimiser(MaxAffine((Affine(downhill, Fraction(0)),)), body)
    return pull_inside(body, tuple(entry.limit_denominator(2**40) for entry in body.lowest_point(downhill)))


def near_minimiser(function: Function, body: Region) -> Point:
    """A point of the body where the function is least, to a solver's accuracy, and a simple one if that is as good."""
    found = _solve_directly(function, body) if isinstance(body, Sublevel) else minimise(function, body).point
    simpler = (tuple(entry.limit_denominator(10**digits) for entry in found) for digits in (1, 2, 3, 4, 6))
    value = function.bounds(found)[1]
    return next((x for x in simpler if body.contains(x) and function.bounds(x)[1] <= value), found)


def _solve_directly(function: Function, body: Sublevel) -> Point:
    import cvxpy

    # The box keeps the problem bounded while the body's size is still unchecked.
    offset = cvxpy.Variable(body.dimension)
    x = offset + [float(entry) for entry in body.centre]
    if not propose(function.to_cvxpy(x), [*body.to_cvxpy(x), cvxpy.abs(offset) <= 2], **TOLERANCES):
        raise ArithmeticError("Clarabel found no minimum of a convex function on a body")
    return pull_inside(body, plus(body.centre, tuple(Fraction(float(entry)) for entry in offset.value)))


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
