"""The cone measure: an exploration measure in every dimension, with a proof in docs/cone-measure.md.

Lift the body K to B = {(sx, s) : x in K, s ≥ 0, s·(f(x) + ε) ≤ 1}. Draw X and Y uniformly from B, and let Z be where
the ray from X through Y leaves B. The measure is that of X with probability 1/(n + 2) and otherwise of Z, each
projected back to K from the origin. It needs no Lipschitz constant and no bound on the diameter.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from bandit_algorithms.convex.functions import Function
from bandit_algorithms.exploration.sampled import Run, SampledMeasure
from bandit_algorithms.rationals import Point


class ConeMeasure(SampledMeasure, frozen=True):
    """For a convex f that is not negative on the body. Sampling raises `NotMixed` if its chain fails the check."""

    f: Function
    eps: Fraction
    minimiser: Point | None = None
    """The measure does not depend on it. If it is given, the chain mixes sooner, and floats are most accurate there."""

    def __post_init__(self) -> None:
        if self.eps <= 0:
            raise ValueError(f"ε must be positive, not {self.eps}")
        if not self.body.contains(self.origin):
            raise ValueError("the minimiser must lie in the body")
        if self.f.bounds(self.origin)[1] < 0:
            raise ValueError("f must not be negative on the body")

    @property
    def origin(self) -> Point:
        return self.body.centre if self.minimiser is None else self.minimiser

    @property
    def inner_share(self) -> Fraction:
        """The probability of X."""
        return Fraction(1, self.body.dimension + 2)

    def weighted_samples(self, rng: np.random.Generator) -> Iterator[Run]:
        from bandit_algorithms.exploration.cone_walk import ConeWalk

        walk, share = ConeWalk(self.body, self.f.transformed(1, self.eps), self.origin, rng), float(self.inner_share)
        walk.mix()
        for inner, outer in walk.runs():
            lifted, counts = np.concatenate([inner, outer]), np.array([len(inner), len(outer)])
            yield lifted[:, :-1] / lifted[:, -1:], np.repeat(np.array([share, 1 - share]) / counts, counts)


def cone_threshold(n: int) -> Fraction:
    return Fraction(1, 4 * (n + 1))


def cone_bound(n: int) -> Fraction:
    """If a convex g reaches −ε, more than this mass lies where |f − g| > cone_threshold(n)·max(ε, f)."""
    return Fraction(1, 6 * (n + 2))


def cone_bound_at(n: int, threshold: Fraction) -> Fraction:
    """For any threshold below 1, at least this mass lies where |f − g| > threshold·(f + ε)."""
    return ((1 - threshold) / (1 + threshold)) ** (2 * (n + 1)) / (2 * (n + 2))
