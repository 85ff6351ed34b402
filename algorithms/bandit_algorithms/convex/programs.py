"""Convex functions in floating point, flattened for compiled code. Importing this imports numba."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_algorithms.compiled import compiled
from bandit_algorithms.convex.bodies import Region
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Maximum, Norm, Quadratic, Sum
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.rationals import Point

Integers = NDArray[np.int64]

LARGEST_ROW, SQUARES, ROOT, SUM, MAXIMUM = range(5)
MOST_TRIES = 200
"""Of any search along a line."""


class Program(NamedTuple):
    """Affine rows, and steps in postfix order that combine them. Its argument is x − origin, for accuracy there."""

    slopes: Floats
    offsets: Floats
    steps: Integers
    """An operation, then a range of rows or, for a sum or maximum, 0 and its number of terms."""

    def rows(self, points: Floats) -> Floats:
        return points @ self.slopes.T + self.offsets

    def __call__(self, points: Floats) -> Floats:
        return self.along(points, np.zeros(points.shape[1]))[0]

    def along(self, points: Floats, directions: Floats) -> tuple[Floats, Floats]:
        """The values, and the derivatives in these directions."""
        directions = np.array(np.broadcast_to(directions, points.shape))
        found = _along_many(self.slopes, self.offsets, self.steps, np.ascontiguousarray(points), directions)
        return found[0], found[1]

    def gradients(self, points: Floats) -> Floats:
        return np.column_stack([self.along(points, axis)[1] for axis in np.eye(points.shape[1])])


def flatten(function: Function, origin: Point) -> Program:
    rows: list[tuple[float, Affine]] = []
    steps: list[tuple[int, int, int]] = []

    def add(part: Function) -> None:
        start = len(rows)
        if isinstance(part, MaxAffine):
            rows.extend((1.0, piece) for piece in part.pieces)
            steps.append((LARGEST_ROW, start, len(rows)))
        elif isinstance(part, Quadratic | Norm):
            part = part.around(origin) if isinstance(part, Quadratic) else part
            rows.extend([(1.0, part.linear), *((float(s.weight) ** 0.5, s.inside) for s in part.squares)])
            steps.append((ROOT if isinstance(part, Norm) else SQUARES, start, len(rows)))
        else:
            for term in part.terms:
                add(term)
            steps.append((SUM if isinstance(part, Sum) else MAXIMUM, 0, len(part.terms)))

    add(function)
    factors = np.array([factor for factor, _ in rows])
    slopes = np.array([row.slope for _, row in rows], float) * factors[:, None]
    return Program(slopes, np.array([row(origin) for _, row in rows], float) * factors, np.array(steps, np.int64))


def flatten_sublevel(body: Region, height: Function, origin: Point) -> Program:
    """Not positive where x is in the body and c + height(x) ≤ 0. The first row is the constant c, at first 0."""
    return flatten(Maximum((Sum((MaxAffine.constant(0, body.dimension), height)), body.gauge)), origin)


def offset_from(origin: Point, x: Point) -> Floats:
    return np.array([a - b for a, b in zip(x, origin, strict=True)], float)


def point_at(origin: Point, offset: Floats) -> Point:
    return tuple(a + Fraction(float(b)) for a, b in zip(origin, offset, strict=True))


@compiled(forceinline=True, _nrt=False)
def on_line(
    steps: Integers, base: Floats, rate: Floats, s: float, stack: Floats, divisor: float, divisor_rate: float
) -> tuple[float, float]:
    """The value and its derivative in s, where the rows have the values base + s·rate.

    A quadratic's squares are divided by `divisor`. That is 1, or else the last coordinate of a function's perspective.
    """
    top = 0
    for step in range(len(steps)):
        operation, start, stop = steps[step, 0], steps[step, 1], steps[step, 2]
        if operation >= SUM:
            top -= stop
            value, slope = stack[top, 0], stack[top, 1]
            for term in range(top + 1, top + stop):
                if operation == SUM:
                    value, slope = value + stack[term, 0], slope + stack[term, 1]
                elif stack[term, 0] > value:
                    value, slope = stack[term, 0], stack[term, 1]
        else:
            value, slope = base[start] + s * rate[start], rate[start]
            square = half_slope = 0.0
            for row in range(start + 1, stop):
                entry = base[row] + s * rate[row]
                if operation != LARGEST_ROW:
                    square, half_slope = square + entry * entry, half_slope + entry * rate[row]
                elif entry > value:
                    value, slope = entry, rate[row]
            if operation == SQUARES:
                square /= divisor
                value, slope = value + square, slope + (2 * half_slope - square * divisor_rate) / divisor
            elif square > 0:
                value, slope = value + np.sqrt(square), slope + half_slope / np.sqrt(square)
        stack[top, 0], stack[top, 1] = value, slope
        top += 1
    return stack[0, 0], stack[0, 1]


@compiled
def _along_many(slopes: Floats, offsets: Floats, steps: Integers, points: Floats, directions: Floats) -> Floats:
    found, stack = np.empty((2, len(points))), np.empty((len(steps), 2))
    base, rate = np.empty(len(offsets)), np.empty(len(offsets))
    for i in range(len(points)):
        for row in range(len(offsets)):
            value, slope = offsets[row], 0.0
            for axis in range(points.shape[1]):
                value += slopes[row, axis] * points[i, axis]
                slope += slopes[row, axis] * directions[i, axis]
            base[row], rate[row] = value, slope
        found[0, i], found[1, i] = on_line(steps, base, rate, 0.0, stack, 1.0, 0.0)
    return found


@compiled(forceinline=True, _nrt=False)
def move_along_chord(
    steps: Integers, base: Floats, rate: Floats, low: float, high: float, stack: Floats, divisor: float, rise: float
) -> float:
    """A uniform s from low to high at which `on_line` is not positive, as at 0. The rows in `base` are moved there.

    It draws until it hits. A tangent at a miss shortens the interval, and cuts none of the chord off.
    """
    for _ in range(MOST_TRIES):
        s = low + (high - low) * np.random.random()
        if divisor + s * rise <= 0:
            continue
        value, slope = on_line(steps, base, rate, s, stack, divisor + s * rise, rise)
        if value <= 0:
            for row in range(len(base)):
                base[row] += s * rate[row]
            return s
        if s > 0:
            high = max(0.0, min(s, s - value / slope))
        else:
            low = min(0.0, max(s, s - value / slope))
    return 0.0
