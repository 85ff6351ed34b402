"""Certified minima of convex functions over a body."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bandit_algorithms.convex.bodies import Body, Ellipsoid
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Maximum, Quadratic, Sum
from bandit_algorithms.rationals import Point, solve
from verify.claims.errors import BadInput
from verify.convex.optima.conic import conic_minimum
from verify.convex.optima.minorants import Support, minorant
from verify.convex.optima.polyhedral import polyhedral_minimum


@dataclass(frozen=True)
class Optimum:
    """The minimum is at least `low`, and the value at `point` is at most `high`."""

    point: Point
    low: Fraction
    high: Fraction


def minimise(function: Function, body: Body) -> Optimum:
    """Exact for sums of max-affine functions on a polytope; otherwise a rigorous bracket."""
    total = Sum(tuple(_terms_of(function)))
    faceted = [term for term in total.terms if isinstance(term, MaxAffine)]
    if len(faceted) == len(total.terms) and not isinstance(body, Ellipsoid):
        point, support = polyhedral_minimum(faceted, body)
    else:
        point, support = _stationary(total, body) or conic_minimum(total, body)
    floor = minorant(total, support, body.dimension)
    low, high = body.minimum(floor), function.bounds(point)[1]
    # On the boundary, the floor's own minimiser is often the exact answer that the solver only approaches.
    if low < high and (value := function.bounds(corner := body.lowest_point(floor.slope))[1]) < high:
        point, high = corner, value
    return Optimum(point, low, high)


def minimise_mixture(functions: Sequence[Function], weights: Sequence[Fraction | int], body: Body) -> Optimum:
    """The minimum of Σ weight·function, as of a posterior. Equal functions share a term."""
    if not any(weights) or min(weights) < 0:
        raise BadInput("a mixture needs one weight for each function, none negative and not all zero")
    totals: dict[Function, Fraction | int] = {}
    for function, weight in zip(functions, weights, strict=True):
        totals[function] = totals.get(function, 0) + weight
    return minimise(Sum(tuple(term.transformed(weight) for term, weight in totals.items() if weight)), body)


def _terms_of(function: Function) -> Iterator[Function]:
    """Functions that add up to this one: no sums, and no maxima of max-affine functions."""
    if isinstance(function, Sum):
        for term in function.terms:
            yield from _terms_of(term)
    elif isinstance(function, Maximum) and all(isinstance(term, MaxAffine) for term in function.terms):
        yield MaxAffine(tuple(p for term in function.terms if isinstance(term, MaxAffine) for p in term.pieces))
    else:
        yield function


def _stationary(total: Sum, body: Body) -> tuple[Point, Support] | None:
    """The exact answer for a sum of quadratics whose gradient vanishes at a single point of the body."""
    quadratics = [term for term in total.terms if isinstance(term, Quadratic)]
    if len(quadratics) < len(total.terms):
        return None
    zero = Affine.constant(0, body.dimension)
    gradient = [sum(partials, zero) for partials in zip(*(term.gradient() for term in quadratics), strict=True)]
    try:
        point = solve(tuple(partial.slope for partial in gradient), tuple(-partial.offset for partial in gradient))
    except ZeroDivisionError:
        return None
    tangents = tuple(Support(tuple(square.inside(point) for square in term.squares)) for term in quadratics)
    return (point, Support(parts=tangents)) if body.contains(point) else None
