"""Minimisers of convex functions over a body."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from bandit_algorithms.convex.bodies import Polyhedral, Region
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Maximum, Quadratic, Sum
from bandit_algorithms.rationals import Point, solve
from verify.convex.optima.conic import conic_minimiser
from verify.convex.optima.polyhedral import polyhedral_minimiser


def minimiser(function: Function, body: Region) -> Point:
    """A point of the body. It is proved to be least for a sum of max-affine functions on a polytope.

    Otherwise it is least to a solver's accuracy, and a simple point if that is as good.
    """
    terms = list(_terms_of(function))
    faceted = [term for term in terms if isinstance(term, MaxAffine)]
    if len(faceted) == len(terms) and isinstance(body, Polyhedral):
        return polyhedral_minimiser(faceted, body)
    found = _stationary(terms, body) or conic_minimiser(function, body)
    simpler = (tuple(entry.limit_denominator(10**digits) for entry in found) for digits in (1, 2, 3, 4, 6))
    value = function.bounds(found)[1]
    return next((x for x in simpler if body.contains(x) and function.bounds(x)[1] <= value), found)


def mixture(functions: Sequence[Function], weights: Sequence[Fraction | int]) -> Sum:
    """Σ weight·function. Equal functions share a term."""
    if not any(weights) or min(weights) < 0:
        raise ValueError("a mixture needs one weight for each function, none negative and not all zero")
    totals: dict[Function, Fraction | int] = {}
    for function, weight in zip(functions, weights, strict=True):
        if weight:
            totals[function] = totals.get(function, 0) + weight
    return Sum(tuple(term.transformed(weight) for term, weight in totals.items()))


def _terms_of(function: Function) -> Iterator[Function]:
    """Functions that add up to this one: no sums, and no maxima of max-affine functions."""
    if isinstance(function, Sum):
        for term in function.terms:
            yield from _terms_of(term)
    elif isinstance(function, Maximum) and all(isinstance(term, MaxAffine) for term in function.terms):
        yield MaxAffine(tuple(p for term in function.terms if isinstance(term, MaxAffine) for p in term.pieces))
    else:
        yield function


def _stationary(terms: Sequence[Function], body: Region) -> Point | None:
    """The exact answer for a sum of quadratics whose gradient vanishes at a single point of the body."""
    gradients = [term.gradient() for term in terms if isinstance(term, Quadratic)]
    if len(gradients) < len(terms):
        return None
    gradient = [sum(partials, Affine.constant(0, body.dimension)) for partials in zip(*gradients, strict=True)]
    try:
        point = solve(tuple(partial.slope for partial in gradient), tuple(-partial.offset for partial in gradient))
    except ZeroDivisionError:
        return None
    return point if body.contains(point) else None
