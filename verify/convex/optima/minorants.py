"""Affine functions below a convex one, which bound its minimum from below whatever a solver proposed."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Norm, Quadratic, Sum
from bandit_algorithms.rationals import Point, dot
from verify.maths.comparison import require


class Support(Struct, frozen=True, omit_defaults=True):
    """Picks an affine function below a convex one: see `minorant`."""

    coefficients: Point = ()
    parts: "tuple[Support, ...]" = ()


def minorant(function: Function, support: Support, dimension: int) -> Affine:
    """An affine function that is nowhere above this one."""
    coefficients = support.coefficients
    if isinstance(function, Quadratic | Norm):
        require(len(coefficients) == len(function.squares), "the support has a coefficient for each square")
        weighted = [square.weight * u for square, u in zip(function.squares, coefficients, strict=True)]
        product = _combination([square.inside for square in function.squares], weighted, dimension)
        if isinstance(function, Quadratic):  # r² ≥ 2ur − u²
            return function.linear + product.transformed(2, -dot(weighted, coefficients))
        require(dot(weighted, coefficients) <= 1, "the support of a norm is at most a unit vector")
        return function.linear + product  # Cauchy–Schwarz

    if isinstance(function, MaxAffine):
        floors = list(function.pieces)
    else:
        require(len(support.parts) == len(function.terms), "the support has a part for each term")
        floors = [minorant(term, part, dimension) for term, part in zip(function.terms, support.parts, strict=True)]
    if isinstance(function, Sum):
        return sum(floors, Affine.constant(0, dimension))
    is_average = len(coefficients) == len(floors) and sum(coefficients) == 1 and min(coefficients) >= 0
    require(is_average, "the support of a maximum is an average of its terms")
    return _combination(floors, coefficients, dimension)


def _combination(functions: Iterable[Affine], weights: Iterable[Fraction], dimension: int) -> Affine:
    used = (function.transformed(weight) for function, weight in zip(functions, weights, strict=True) if weight)
    return sum(used, Affine.constant(0, dimension))
