"""The sublevel measure (`--measure ladder`): it explores in any dimension, but unlike `cone` it has no proof.

It is a mixture over sublevel sets of f, from the whole body down to ε/(16n) above the minimum, n of them
to each halving of the level. So no set has less than 1/e of the volume of the one before. To draw from it, pick a set
or the minimiser, all equally likely. In a set take a uniform point or, half of the time, the point where the ray from
one uniform point through another leaves it: that is the cone measure of its boundary, seen from its centroid.

Its threshold must fall with n: at a fixed one such as 1/8, its mass is exponentially small, like any measure's.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np

from bandit_algorithms.convex.bodies import Region
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.exploration.sampled import Run, SampledMeasure
from bandit_algorithms.rationals import Point


class SublevelMeasure(SampledMeasure, frozen=True):
    """An even mixture of atoms and of sets {x in body : height(x) ≤ level}. The body has diameter at most 1."""

    height: Function
    minimiser: Point
    """A point of the body where the height is 0, its least value."""
    levels: tuple[Fraction, ...]
    """Positive and falling."""
    atoms: tuple[Point, ...]
    boundary: Fraction = Fraction(0)
    """The share of each set's mass that lies on its boundary."""

    @property
    def origin(self) -> Point:
        return self.minimiser

    @property
    def weight(self) -> Fraction:
        """Of each set and each atom."""
        return Fraction(1, len(self.levels) + len(self.atoms))

    def weighted_samples(self, rng: np.random.Generator) -> Iterator[Run]:
        from bandit_algorithms.convex.programs import offset_from
        from bandit_algorithms.exploration.walk import sample_levels

        n, levels = self.body.dimension, list(map(float, self.levels))
        atoms, size = np.array([offset_from(self.minimiser, x) for x in self.atoms]).reshape(-1, n), max(64, 12 * n)
        shares = np.repeat([float(1 - self.boundary), float(self.boundary)], size) / size
        weights = np.concatenate([np.ones(len(atoms)), np.tile(shares, len(levels))]) * float(self.weight)
        for points in sample_levels(self.body, self.height, self.minimiser, levels, size, rng):
            yield np.concatenate([atoms, *points]), weights


def explore(body: Region, f: Function, eps: Fraction, x0: Point) -> SublevelMeasure:
    """The measure for a 1-Lipschitz f with the minimiser x0."""
    height = f.transformed(1, -f.bounds(x0)[1])
    return SublevelMeasure(body, height, x0, levels_for(eps, body.dimension), (x0,), Fraction(1, 2))


@lru_cache(maxsize=16)
def levels_for(eps: Fraction, n: int) -> tuple[Fraction, ...]:
    """From 1 down to the first that is at most ε/(16n), in n even steps to each halving."""
    if eps <= 0:
        raise ValueError(f"ε must be positive, not {eps}")
    levels = [Fraction(1)]
    while levels[-1] > eps / (16 * n):
        halvings, step = divmod(len(levels), n)
        levels.append(Fraction(2 * n - step, 2 * n << halvings))
    return tuple(levels)
