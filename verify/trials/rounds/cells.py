"""A decision set as a few cells, so that a cluster of any size costs the replay no more than a few points."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import fmpq

from bandit_algorithms.arrays import Array, as_array
from verify.maths.reals import ball
from verify.trials.rounds.games import Cluster, DecisionSet


@dataclass(frozen=True)
class Cells:
    """Each cell is one point, or a stretch of the cluster. The basis comes first."""

    points: Array
    """A row a cell. For a stretch it holds balls that enclose all of its points."""
    counts: Array
    moments: Array
    """The mean of xxᵀ over each cell, flattened. It is exact, and no entry of xxᵀ changes sign within a cell, so a
    ball that encloses the weight of each of its points can be multiplied in."""
    names: tuple[str, ...]
    singles: int
    """The cells before this one are the listed points."""

    def in_floats(self) -> "Cells":
        points, counts, moments = (values.astype(float) for values in (self.points, self.counts, self.moments))
        return Cells(points, counts, moments, self.names, self.singles)


def split(decisions: DecisionSet, width: Fraction) -> Cells:
    """Cut the cluster into stretches that are about `width` long, or shorter."""
    cells = [_single(as_array(point)) for point in decisions.listed]
    if cluster := decisions.cluster:
        pieces = min(cluster.count, math.ceil(cluster.count * max(map(abs, cluster.step)) / width))
        cuts = [cluster.count * piece // pieces for piece in range(pieces + 1)]
        cells += [_stretch(cluster, before + 1, last) for before, last in pairwise(cuts)]
    points, counts, moments, names = zip(*cells, strict=True)
    return Cells(np.array(points), as_array(counts), np.array(moments), names, len(decisions.listed))


def _name(point: Array) -> str:
    return f"({', '.join(map(str, point))})"


def _single(point: Array) -> tuple[Array, int, Array, str]:
    return point, 1, np.outer(point, point).ravel(), _name(point)


def _stretch(cluster: Cluster, first: int, last: int) -> tuple[Array, int, Array, str]:
    start, end, step = as_array(cluster.point(first)), as_array(cluster.point(last)), as_array(cluster.step)
    count, middle = last - first + 1, (start + end) / 2
    hull = np.array([a if a == b else ball(a).union(ball(b)) for a, b in zip(start, end, strict=True)], dtype=object)
    # The variance of `count` consecutive integers is (count² − 1)/12.
    moments = np.outer(middle, middle) + fmpq(count**2 - 1, 12) * np.outer(step, step)
    return hull, count, moments.ravel(), f"{_name(start)} to {_name(end)}"
