"""Coordinates in which a solver sees numbers near 1, whatever the units of the problem."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from bandit_algorithms.convex.bodies import Body, Polyhedral, pull_inside
from bandit_algorithms.convex.functions import Affine
from bandit_algorithms.rationals import Point, identity, plus, scale


class Frame:
    """x = centre + radii·y, where the body's y lie in [−1, 1]ⁿ."""

    def __init__(self, body: Body) -> None:
        self.body, self.centre = body, body.centre
        self.radii = [
            Fraction(max(-body.minimum(Affine.through(self.centre, 0, scale(sign, axis))) for sign in (1, -1)))
            for axis in identity(body.dimension)
        ]

    def spread(self, functions: Iterable[Affine]) -> Fraction:
        """A bound on how far any of them moves from its value at the centre."""
        return max((sum(map(abs, self._slope(function)), Fraction(0)) for function in functions), default=Fraction(0))

    def floats(self, functions: Iterable[Affine], unit: Fraction = Fraction(1)) -> tuple[Any, Any]:
        """The slopes in y and the values at the centre, in this unit."""
        import numpy as np

        rows = np.array([[entry / unit for entry in (*self._slope(f), f(self.centre))] for f in functions], float)
        return rows[:, :-1], rows[:, -1]

    def facets(self, body: Polyhedral) -> list[Affine]:
        return [facet.transformed(1 / self.spread([facet])) for facet in body.facets]

    def point(self, y: Iterable[float]) -> Point:
        """The solver's answer, drawn towards the centre until it is in the body."""
        step = tuple(Fraction(float(share)) * radius for share, radius in zip(y, self.radii, strict=True))
        return pull_inside(self.body, plus(self.centre, step))

    def _slope(self, function: Affine) -> Point:
        return tuple(slope * radius for slope, radius in zip(function.slope, self.radii, strict=True))
