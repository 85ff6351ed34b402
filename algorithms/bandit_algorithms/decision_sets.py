"""Finite decision sets for linear bandits: their spanners, and two ways to make one."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MAX_POINTS = 2**22
NEGLIGIBLE = 1e-12
"""A share of a coordinate's range that is put down to rounding."""


class Refused(ValueError):
    """A learner cannot be run on this input. The message says why."""


@dataclass(frozen=True)
class Spanner:
    members: list[int]
    """Which points form the spanner."""
    coordinates: Floats
    """Each point as a combination of the members, with coefficients in [−1, 1] up to rounding."""

    @property
    def rank(self) -> int:
        return len(self.members)


def as_points(points: ArrayLike) -> Floats:
    try:
        table = np.array(points, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        table = np.empty(0)
    if table.ndim != 2 or not table.size:
        raise Refused("a decision set is a table of numbers with one point in each row, all of the same length")
    if not (finite := np.isfinite(table).all(axis=1)).all():
        raise Refused(f"point {finite.argmin() + 1} of the decision set is not finite")
    return table


def barycentric_spanner(points: ArrayLike) -> Spanner:
    """Points of the set of which every other is a combination with coefficients in [−1, 1].

    The standard basis, if the set holds it and it will do. Otherwise Awerbuch and Kleinberg's method, in the span of
    the points: while a coefficient is above 1, exchange that member for that point, which enlarges their volume.
    """
    table = as_points(points)
    if np.abs(table).max() <= 1:
        units = np.flatnonzero((np.count_nonzero(table, axis=1) == 1) & (table.max(axis=1) == 1))
        axes, first = np.unique(table[units].argmax(axis=1), return_index=True)
        if len(axes) == table.shape[1]:
            return Spanner(units[first].tolist(), table)

    scales = np.abs(table).max(axis=0)
    if not scales.any():
        raise Refused("every point of the decision set is 0, so there is nothing to learn")
    coordinates = table[:, scales > 0] / scales[scales > 0]
    members: list[int] = []
    while (rest := coordinates[:, len(members) :]).size and np.abs(rest).max() > NEGLIGIBLE:
        point, offset = _largest_entry(rest)
        axis = len(members)
        coordinates[:, [axis, axis + offset]] = coordinates[:, [axis + offset, axis]]
        _exchange(coordinates, point, axis)
        members.append(point)
    coordinates = np.ascontiguousarray(coordinates[:, : len(members)])
    while np.abs(coordinates).max() > 1 + NEGLIGIBLE:
        point, axis = _largest_entry(coordinates)
        _exchange(coordinates, point, axis)
        members[axis] = point
    return Spanner(members, coordinates)


def _largest_entry(table: Floats) -> tuple[int, int]:
    row, column = np.unravel_index(np.abs(table).argmax(), table.shape)
    return int(row), int(column)


def _exchange(coordinates: Floats, point: int, axis: int) -> None:
    """Change coordinates so that the point becomes the unit vector of this axis."""
    along = coordinates[:, axis] / coordinates[point, axis]
    coordinates -= np.outer(along, coordinates[point])
    coordinates[:, axis] = along


def discretise(nearest: Callable[[Floats], ArrayLike], dimension: int, horizon: int) -> Floats:
    """At most (4nT)^(n/2) points of a set D, the best of which gains within √(nT) of the best of D.

    D lies in [−1, 1]ⁿ and holds the basis, which comes first in the result. `nearest` takes points, one in each row,
    and returns the closest point of D to each. Each cell of a grid with mesh about 1/√(nT) that is near D gives one.
    For a set that is not convex, the loss may be twice as large.
    """
    if dimension < 1 or horizon < 1:
        raise Refused("the dimension and the horizon must be at least 1")
    cells = math.isqrt(4 * dimension * horizon) - 1
    if dimension * math.log(cells) > math.log(MAX_POINTS):
        raise Refused(f"the grid would have {cells}^{dimension} cells, and the limit is {MAX_POINTS:,}")
    centres = (2 * np.indices((cells,) * dimension).reshape(dimension, -1).T + 1) / cells - 1
    chosen = as_points(nearest(centres.copy()))
    if chosen.shape != centres.shape or np.abs(chosen).max() > 1 + NEGLIGIBLE:
        raise Refused("`nearest` must return one point of [−1, 1]ⁿ for each point that it is given")
    near = np.linalg.norm(chosen - centres, axis=1) <= math.sqrt(dimension) / cells + NEGLIGIBLE
    points = np.vstack([np.eye(dimension), chosen[near].clip(-1, 1)])
    return points[np.sort(np.unique(points, axis=0, return_index=True)[1])]


def paths(edges: Sequence[tuple[Hashable, Hashable]], source: Hashable, sink: Hashable) -> Floats:
    """The paths from source to sink in a directed acyclic graph, each as a row with a 1 for each of its edges."""
    entering = defaultdict(list)
    for index, (_, head) in enumerate(edges):
        entering[head].append(index)
    try:
        tails = {head: [edges[index][0] for index in indices] for head, indices in entering.items()}
        order = list(TopologicalSorter(tails).static_order())
    except CycleError as error:
        raise Refused(f"the graph has a cycle: {' → '.join(map(str, error.args[1]))}") from None

    ways: dict[Hashable, int] = {}
    for node in order:
        ways[node] = 1 if node == source else sum(ways[edges[index][0]] for index in entering[node])
    if source == sink or not ways.get(sink):
        raise Refused(f"no path leads from {source!r} to {sink!r}")
    if ways[sink] > MAX_POINTS:
        raise Refused(f"there are {ways[sink]:,} paths, and the limit is {MAX_POINTS:,}")

    table = np.zeros((ways[sink], len(edges)))
    unfinished = [(sink, 0)]  # A node, and the first of the rows that are traced back as far as it.
    while unfinished:
        node, row = unfinished.pop()
        for index in entering[node] if node != source else ():
            tail = edges[index][0]
            if ways[tail]:
                table[row : row + ways[tail], index] = 1
                unfinished.append((tail, row))
                row += ways[tail]
    return table
