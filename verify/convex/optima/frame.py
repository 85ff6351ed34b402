"""Coordinates in which a solver sees numbers near 1, whatever the units of the problem."""

from collections.abc import Iterable
from fractions import Fraction

from bandit_algorithms.convex.bodies import Polyhedral, Region, Sublevel, pull_inside
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Norm, Quadratic, Square
from bandit_algorithms.rationals import Point, identity, plus, scale


class Frame:
    """x = centre + radii·y, where the body's y lie in [−1, 1]ⁿ. Of a sublevel set, only those within 2 are kept."""

    def __init__(self, body: Region) -> None:
        self.body, self.centre = body, body.centre
        self.radii = [
            Fraction(2)
            if isinstance(body, Sublevel)
            else Fraction(max(-body.minimum(Affine.through(self.centre, 0, scale(sign, axis))) for sign in (1, -1)))
            for axis in identity(body.dimension)
        ]

    def affine(self, function: Affine) -> Affine:
        return Affine(tuple(a * b for a, b in zip(function.slope, self.radii, strict=True)), function(self.centre))

    def function(self, function: Function) -> Function:
        """As a function of y."""
        if isinstance(function, MaxAffine):
            return MaxAffine(tuple(map(self.affine, function.pieces)))
        if not isinstance(function, Quadratic | Norm):
            return type(function)(tuple(map(self.function, function.terms)))
        function = function.around(self.centre) if isinstance(function, Quadratic) else function
        squares = tuple(Square(square.weight, self.affine(square.inside)) for square in function.squares)
        return type(function)(squares, self.affine(function.linear))

    def facets(self, body: Polyhedral) -> list[Affine]:
        return [row.transformed(1 / spread([row])) for row in map(self.affine, body.facets)]

    def point(self, y: Iterable[float]) -> Point:
        """The solver's answer, drawn towards the centre until it is in the body."""
        step = tuple(Fraction(float(share)) * radius for share, radius in zip(y, self.radii, strict=True))
        return pull_inside(self.body, plus(self.centre, step))


def spread(functions: Iterable[Affine]) -> Fraction:
    """How far any of them moves on [−1, 1]ⁿ from its value at 0."""
    return max(sum(map(abs, function.slope), Fraction(0)) for function in functions)
