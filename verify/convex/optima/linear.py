"""Exact solutions of linear programs."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bandit_algorithms.rationals import Point, dot
from verify.convex.optima.pivoting import pivot_to_optimum


def solve(cost: Point, rows: Sequence[Point], limits: Point, order: Sequence[int] | None = None) -> Point:
    """The x that minimises cost·x where rows·x ≤ limits. Raises `NoOptimum` if there is none.

    `order` ranks the rows, likeliest to be tight first. By default HiGHS does.
    """
    x, multipliers = pivot_to_optimum(cost, rows, limits, order or _likeliest_tight(cost, rows, limits))
    if not is_optimal(cost, rows, limits, x, multipliers):
        raise ArithmeticError("the simplex method ended at a point that is not optimal")
    return x


def is_optimal(cost: Point, rows: Sequence[Point], limits: Point, x: Point, multipliers: Point) -> bool:
    """Whether weak duality shows it."""
    feasible = all(dot(row, x) <= limit for row, limit in zip(rows, limits, strict=True))
    used = [(y, row) for y, row in zip(multipliers, rows, strict=True) if y]
    cancelled = all(price + sum(y * row[j] for y, row in used if row[j]) == 0 for j, price in enumerate(cost))
    return feasible and cancelled and min(multipliers, default=0) >= 0 and dot(cost, x) == -dot(multipliers, limits)


def _likeliest_tight(cost: Point, rows: Sequence[Point], limits: Point) -> list[int]:
    """The rows by falling multiplier and then rising slack, as HiGHS finds them once the units are taken out."""
    from bandit_algorithms.convex.linear_programs import FloatProgram

    if not rows:
        return []
    lengths = [_size(row) for row in rows]
    matrix = np.array([[entry / length for entry in row] for row, length in zip(rows, lengths, strict=True)], float)
    sides = _unit_floats([Fraction(limit) / length for limit, length in zip(limits, lengths, strict=True)])
    units = np.abs(matrix).max(axis=0).clip(min=1e-100)
    prices = _unit_floats([price / Fraction(unit) for price, unit in zip(cost, units, strict=True)])

    program = FloatProgram(matrix / units, sides)
    if (x := program.minimise(prices)) is None:
        return list(range(len(rows)))
    slacks = np.abs(sides - (matrix / units) @ x)
    return [int(i) for i in np.lexsort((slacks, -program.multipliers()))]


def _size(values: Sequence[Fraction]) -> Fraction:
    return Fraction(max(map(abs, values)) or 1)


def _unit_floats(values: Sequence[Fraction]) -> list[float]:
    size = _size(values)
    return [float(value / size) for value in values]
