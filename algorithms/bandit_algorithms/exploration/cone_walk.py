"""Samples the lifted body of the cone measure by hit-and-run, with rounding. Importing this imports numba.

Walkers move along the axes of a frame, which is fitted to their covariance between epochs. Given the frame they are
independent chains, each of which keeps the uniform distribution. They count as mixed after an epoch in which no
direction of the cloud still grew or shrank, and at the end of which they had forgotten where they began it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from bandit_algorithms.compiled import compiled
from bandit_algorithms.convex.bodies import Region
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.convex.programs import (
    MOST_TRIES,
    Integers,
    flatten,
    flatten_sublevel,
    move_along_chord,
    offset_from,
    on_line,
)
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.exploration.sampled import NotMixed
from bandit_algorithms.rationals import Point

RUNS = 8
SNAPSHOTS = 4
"""Of the walkers, in an epoch."""
MOST_GROWTH = 1.6
"""Sampling noise alone gives up to 1.4. A direction that the cloud has yet to fill gives more than 2."""
MOST_MEMORY = 0.1
MOST_EPOCHS = 80
MOST_MOVES = 32
"""Of a walker in an epoch, times the square of the dimension."""
WIDTH = 64.0
"""Of the interval in which a move is sought, in the frame's units."""


@dataclass(frozen=True)
class Mixing:
    """What one epoch showed."""

    moves: int
    """Of each walker."""
    growth: float
    """The largest factor by which the cloud's standard deviation changed in any direction."""
    memory: float
    """The correlation between where a walker began and ended: its mean over the axes, or that of f if it is larger."""

    @property
    def passed(self) -> bool:
        return self.growth <= MOST_GROWTH and self.memory <= MOST_MEMORY


class ConeWalk:
    """Walkers in {(s·(x − origin), s) : x in the body, s·height(x) ≤ 1}, for a positive height."""

    def __init__(self, body: Region, height: Function, origin: Point, rng: np.random.Generator) -> None:
        n, self._rng = body.dimension, rng
        self._height = flatten(height, origin)
        program = flatten_sublevel(body, height, origin)
        # In the perspective, a row's offset is its slope along s. The first row is the constant −1.
        self._steps, self._slopes = program.steps, np.column_stack([program.slopes, program.offsets])
        self._offsets = -np.eye(1, len(program.offsets))[0]

        # Start inside the body, where the height is at most twice that at the origin.
        offsets = offset_from(origin, body.centre) * 0.5 ** np.arange(45)[:, None]
        heights = self._positive_heights(offsets)
        first = int((heights <= 2 * heights[-1]).argmax())
        start = np.append(offsets[first], 1.0) / (2 * heights[first])
        self.walkers = np.tile(start, (RUNS * max(64, n + 1), 1))
        self._frame, self._moves = np.eye(n + 1) * start[-1], 4 * (n + 1)

    def mix(self) -> Mixing:
        """Run epochs until one passes the check. They get longer once the cloud's shape no longer changes fast."""
        d = self.walkers.shape[1]
        for _ in range(MOST_EPOCHS):
            mixing = self._epoch()
            if mixing.passed:
                return mixing
            if mixing.growth <= 2 * MOST_GROWTH and mixing.memory > MOST_MEMORY:
                self._moves = min(2 * self._moves, MOST_MOVES * d * d)
        raise NotMixed(
            f"the chain has not mixed after {MOST_EPOCHS} epochs: in the last, its spread changed by a factor of "
            f"{mixing.growth:.3g}, and a correlation of {mixing.memory:.2g} was left"
        )

    def runs(self) -> Iterator[tuple[Floats, Floats]]:
        """For one group of walkers after another: uniform points, and where the rays between them leave the set."""
        for group in cycle(np.split(self.walkers, RUNS)):
            inner = self._snapshots(group, 2 * SNAPSHOTS)
            starts = np.concatenate([inner, inner]).reshape(-1, group.shape[1])
            rays = np.concatenate([np.roll(inner, by, axis=1) for by in (1, 7)]).reshape(starts.shape) - starts
            reach = _exits(self._steps, self._rows(starts), rays @ self._slopes.T, starts[:, -1], rays[:, -1])
            yield starts[: len(starts) // 2], starts + reach[:, None] * rays

    def _epoch(self) -> Mixing:
        before = self.walkers.copy()
        cloud = np.concatenate(self._snapshots(self.walkers, SNAPSHOTS))
        _, spreads, axes = np.linalg.svd(self._in_frame(cloud) / np.sqrt(len(cloud)), full_matrices=False)
        # Rounding errors hide a spread that is much smaller than the largest.
        spreads = np.maximum(spreads, 1e-8 * spreads[0] or 1e-8)
        self._frame = self._frame @ axes.T * spreads
        ends = (before, self.walkers)
        levels = [self._positive_heights(lifted[:, :-1] / lifted[:, -1:]) for lifted in ends]
        # One correlation is far noisier than a mean over the axes, so two standard errors are allowed for.
        of_height = _correlation(*(np.log(level) for level in levels)) - 2 / np.sqrt(len(before))
        memory = max(_correlation(*map(self._in_frame, ends)), of_height)
        return Mixing(self._moves, float(max(spreads[0], 1 / spreads[-1])), memory)

    def _snapshots(self, walkers: Floats, count: int) -> Floats:
        """Moves the walkers in place."""
        axes = np.ascontiguousarray(self._frame.T)
        rates, taken = axes @ self._slopes.T, np.empty((count, *walkers.shape))
        for snapshot in taken:
            seed = int(self._rng.integers(2**32))
            _walk(self._steps, self._rows(walkers), rates, walkers, axes, self._moves // SNAPSHOTS, seed)
            snapshot[:] = walkers
        return taken

    def _in_frame(self, points: Floats) -> Floats:
        return np.asarray(np.linalg.solve(self._frame, (points - points.mean(axis=0)).T).T, float)

    def _rows(self, points: Floats) -> Floats:
        return np.asarray(points @ self._slopes.T + self._offsets)

    def _positive_heights(self, offsets: Floats) -> Floats:
        heights = self._height(offsets)
        if not (heights > 0).all():
            raise ValueError("f must not be negative on the body, and floats must tell f + ε from 0")
        return heights


def _correlation(first: Floats, second: Floats) -> float:
    """0 if either is constant but for rounding."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    sizes = np.linalg.norm(first), np.linalg.norm(second)
    return float((first * second).sum() / (sizes[0] * sizes[1])) if min(sizes) > 1e-9 else 0.0


@compiled
def _walk(steps: Integers, rows: Floats, rates: Floats, walkers: Floats, axes: Floats, moves: int, seed: int) -> None:
    """Slice sampling along each axis in turn."""
    np.random.seed(seed)
    d, stack = walkers.shape[1], np.empty((len(steps), 2))
    for walker in range(len(walkers)):
        base, point, first = rows[walker], walkers[walker], np.random.randint(d)
        for move in range(moves):
            rate, axis = rates[(first + move) % d], axes[(first + move) % d]
            low = -WIDTH * np.random.random()
            high, s, rise = low + WIDTH, point[d - 1], axis[d - 1]
            if rise > 0:
                low = max(low, -s / rise)
            elif rise < 0:
                high = min(high, -s / rise)
            t = move_along_chord(steps, base, rate, low, high, stack, s, rise)
            for coordinate in range(d):
                point[coordinate] += t * axis[coordinate]


@compiled
def _exits(steps: Integers, bases: Floats, rates: Floats, heights: Floats, rises: Floats) -> Floats:
    """How many times each ray fits into the set, given that it does once: by doubling, and then bisection."""
    exits, stack = np.empty(len(bases)), np.empty((len(steps), 2))
    for ray in range(len(bases)):
        inside, outside = 1.0, np.inf
        for _ in range(MOST_TRIES):
            t = min(2 * inside, (inside + outside) / 2)
            if not inside < t < outside:
                break
            s = heights[ray] + t * rises[ray]
            if s > 0 and on_line(steps, bases[ray], rates[ray], t, stack, s, rises[ray])[0] <= 0:
                inside = t
            else:
                outside = t
        exits[ray] = inside
    return exits
