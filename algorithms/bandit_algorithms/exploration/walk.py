"""Samples nested sublevel sets with a population of hit-and-run walkers. Importing this imports numba.

The population goes down the levels, and those who fall outside the next sublevel set restart from those inside it.
Walkers move parallel to the line through two others, so a thin or skewed set is no harder than a round one.
"""

from collections.abc import Iterator

import numpy as np

from bandit_algorithms.compiled import compiled
from bandit_algorithms.convex.bodies import Region
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.convex.programs import (
    MOST_TRIES,
    Integers,
    Program,
    flatten_sublevel,
    move_along_chord,
    offset_from,
    on_line,
)
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.rationals import Point

REACH = 2.0
"""No chord of the body is this long."""


def sample_levels(
    body: Region, height: Function, minimiser: Point, levels: list[float], size: int, rng: np.random.Generator
) -> Iterator[list[Floats]]:
    """Independent runs down the levels. Points are offsets from the minimiser."""
    program, centre = flatten_sublevel(body, height, minimiser), offset_from(minimiser, body.centre)
    while True:
        yield list(_descend(program, levels, np.tile(centre, (size, 1)), rng))


def _descend(program: Program, levels: list[float], walkers: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """For each level, points inside its sublevel set and then as many on the boundary."""
    size, n = walkers.shape
    settled = False
    for level in levels:
        program.offsets[0] = -level
        inside = program(walkers) <= 0
        if settled and inside.sum() > 2 * n:
            lost = size - int(inside.sum())
            walkers[~inside] = walkers[inside][rng.integers(size - lost, size=lost)]
            # With only about n sweeps, the population lags behind a set that is changing its shape.
            walkers = _move(program, walkers, 1 + n * (n + 2) * lost // size, rng)
        else:
            walkers, settled = _settle(program, walkers, rng), True
        yield walkers.copy()
        directions = walkers - np.roll(walkers, size // 2, axis=0)
        directions[~directions.any(axis=1)] = 1.0
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        yield (walkers + exits(program, walkers, directions)[:, None] * directions)


def _settle(program: Program, walkers: Floats, rng: np.random.Generator) -> Floats:
    """Spread a population that knows nothing yet of the set's shape."""
    size, n = walkers.shape
    for _ in range(MOST_TRIES):
        outside = program(walkers) > 0
        if not outside.any():
            break
        walkers[outside] /= 2
    directions = rng.standard_normal((size, n))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    reach = exits(program, walkers, directions)
    return _move(program, walkers + (reach * rng.random(size))[:, None] * directions, 30 * n, rng)


def exits(program: Program, starts: Floats, directions: Floats) -> Floats:
    """How far each ray with a unit direction runs before the program turns positive."""
    return _exits(program.steps, program.rows(starts), directions @ program.slopes.T)


def _move(program: Program, walkers: Floats, sweeps: int, rng: np.random.Generator) -> Floats:
    columns = np.ascontiguousarray(program.slopes.T)
    _sweep(program.steps, columns, program.rows(walkers), walkers, sweeps, int(rng.integers(2**32)))
    return walkers


@compiled
def _sweep(steps: Integers, columns: Floats, rows: Floats, walkers: Floats, sweeps: int, seed: int) -> None:
    """Move each walker, in place, to a uniform point of a chord through it. `rows` keeps their rows' values."""
    np.random.seed(seed)
    (size, n), width = walkers.shape, rows.shape[1]
    direction, rate, stack = np.empty(n), np.empty(width), np.empty((len(steps), 2))
    for move in range(sweeps * size):
        walker = move % size
        first = (walker + 1 + int(np.random.random() * (size - 1))) % size
        second = (walker + 1 + int(np.random.random() * (size - 1))) % size
        length = 0.0
        rate[:] = 0.0
        for axis in range(n):
            direction[axis] = step = walkers[first, axis] - walkers[second, axis]
            length += step * step
            for row in range(width):
                rate[row] += step * columns[axis, row]
        if length == 0:
            continue
        reach = REACH / np.sqrt(length)
        s = move_along_chord(steps, rows[walker], rate, -reach, reach, stack, 1.0, 0.0)
        for axis in range(n):
            walkers[walker, axis] += s * direction[axis]


@compiled
def _exits(steps: Integers, bases: Floats, rates: Floats) -> Floats:
    """From outside, Newton's method never overshoots on a convex function."""
    exits, stack = np.empty(len(bases)), np.empty((len(steps), 2))
    for ray in range(len(bases)):
        s = REACH
        for _ in range(MOST_TRIES):
            value, slope = on_line(steps, bases[ray], rates[ray], s, stack, 1.0, 0.0)
            if value <= 1e-15 * s * slope or slope <= 0:
                break
            s = max(0.0, s - value / slope)
        exits[ray] = s
    return exits
