"""The hardest g: the convex envelope of f + θ·max(ε, f), pulled just below −ε at α and kept 1-Lipschitz."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf

import numpy as np

from bandit_algorithms.convex.bodies import Polyhedral, Region
from bandit_algorithms.convex.cells import ALWAYS_EXACT, vertex_at, vertex_values
from bandit_algorithms.convex.cones import TooComplex, generators
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Maximum
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.rationals import Point, dot, integer_row, root_bounds, squared_length
from verify.convex.masses.measures import MeasureName, build

MARGIN = Fraction(1, 1024)
"""The share by which g keeps clear of the threshold and of −ε."""
MOST_KINKS = 80
"""Above three dimensions, an envelope of more points than this is approximated by some of its tangent planes."""
PLANES_PER_DIMENSION = 30
TARGETS = 500


@dataclass(frozen=True)
class Envelope:
    """The functions g that stay close to f. With `rise`, g may also rise above f as far as that affine function."""

    body: Region
    f: Function
    eps: Fraction
    x0: Point
    threshold: Fraction
    rise: Affine | None = None
    measure: MeasureName = "ladder"
    """Where the envelope must be approximated, it is followed best where this measure has its mass."""

    @cached_property
    def ceiling(self) -> Function:
        share = self.threshold * (1 - MARGIN)
        parts = [self.f.transformed(1, share * self.eps), self.f.transformed(1 + share)]
        parts += [MaxAffine((self.rise,))] if self.rise else []
        flat = [part for part in parts if isinstance(part, MaxAffine)]
        if len(flat) < len(parts):
            return Maximum(tuple(parts))
        return MaxAffine(tuple(piece for part in flat for piece in part.pieces))

    @property
    def depth(self) -> Fraction:
        return self.eps * (1 + MARGIN)

    def dip(self, alpha: Point) -> MaxAffine:
        """A convex, 1-Lipschitz g with g(α) < −ε, which keeps as close under the ceiling as it can."""
        planes = self._facets(alpha) if self._kinks else self._tangents(alpha)
        pieces = dict.fromkeys(self._valid(plane, alpha) for plane in planes)
        return MaxAffine(tuple(pieces) or (Affine.constant(-self.depth, len(alpha)),))

    @cached_property
    def _kinks(self) -> dict[Point, Fraction]:
        """The vertices of the ceiling's graph; none if it is curved or they are too many."""
        if not (isinstance(self.ceiling, MaxAffine) and isinstance(self.body, Polyhedral)):
            return {}
        try:
            return vertex_values(self.ceiling, self.body, inf if self.body.dimension <= ALWAYS_EXACT else MOST_KINKS)
        except TooComplex:
            return {}

    def _facets(self, alpha: Point) -> Iterable[Affine]:
        """The lower hull of the kinks and (α, −depth)."""
        graph = [(alpha, -self.depth), *self._kinks.items()]
        try:
            rays, _ = generators([integer_row((*x, Fraction(1), -height)) for x, height in graph])
        except TooComplex:
            return self._tangents(alpha)
        rows = (vertex_at(ray) for ray, _ in rays if ray[-1] > 0)
        return (Affine(row[:-1], row[-1]) for row in rows)

    def _valid(self, plane: Affine, alpha: Point) -> Affine:
        """The plane, flattened and lowered as far as the hypotheses demand."""
        if (square := squared_length(plane.slope)) > 1:
            plane = plane.transformed(1, self.depth).transformed(1 / _short_root(square), -self.depth)
            if self._kinks:
                plane = Affine(plane.slope, min(height - dot(plane.slope, x) for x, height in self._kinks.items()))
        return plane.transformed(1, min(Fraction(0), -self.depth - plane(alpha)))

    def _tangents(self, alpha: Point) -> list[Affine]:
        """The ceiling's own pieces that pass under the dip, and the tangent planes that keep most out of A."""
        from bandit_algorithms.convex.programs import flatten, offset_from
        from verify.convex.worst_case_g.tangents import cover_greedily, envelope_planes

        pieces = self.ceiling.pieces if isinstance(self.ceiling, MaxAffine) else ()
        own = [piece for piece in pieces if piece(alpha) <= -self.depth]
        targets, floor = self._targets
        if own:
            bare = flatten(MaxAffine(tuple(own)), self.x0)(targets) < floor
            targets, floor = targets[bare], floor[bare]
        ceiling, gauge = flatten(self.ceiling, self.x0), flatten(self.body.gauge, self.x0)
        planes = envelope_planes(ceiling, gauge, offset_from(self.x0, alpha), float(self.depth), targets[:TARGETS])
        chosen = cover_greedily(planes, targets, floor, PLANES_PER_DIMENSION * len(alpha))
        rows = ([Fraction(f"{entry:.15g}") for entry in plane] for plane in chosen)
        return own + [Affine.through(self.x0, row[-1], tuple(row[:-1])) for row in rows]

    @cached_property
    def _targets(self) -> tuple[Floats, Floats]:
        """Points drawn from the measure, and the least value that g must have to keep each out of A."""
        from bandit_algorithms.convex.programs import flatten

        rng = np.random.default_rng(1)
        offsets, weights = next(build(self.measure, self.body, self.f, self.eps, self.x0).weighted_samples(rng))
        targets = rng.choice(offsets, 4 * TARGETS, p=weights)
        values = flatten(self.f, self.x0)(targets)
        return targets, values - float(self.threshold) * np.maximum(float(self.eps), values)


def _short_root(square: Fraction) -> Fraction:
    low, high = root_bounds(square)
    return high if low == high else Fraction(int(high * 2**50) + 1, 2**50)
