"""Exact solutions of linear programs."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from msgspec import Struct

from bandit_algorithms.rationals import Matrix, Point, dot, minus, scale
from verify.claims.errors import BadInput
from verify.convex.optima.pivoting import pivot_to_optimum
from verify.maths.comparison import require


class LinearProgram(Struct, frozen=True):
    """Minimise cost·x where rows·x ≤ limits and equal_rows·x = equal_values. Variables may be negative."""

    cost: Point
    rows: Matrix
    limits: Point
    equal_rows: Matrix = ()
    equal_values: Point = ()

    def __post_init__(self) -> None:
        if not self.cost or any(len(row) != len(self.cost) for row in (*self.rows, *self.equal_rows)):
            raise BadInput("a linear program needs a variable, and every row needs as many entries as the cost has")
        if len(self.rows) != len(self.limits) or len(self.equal_rows) != len(self.equal_values):
            raise BadInput("a linear program needs one right-hand side for each row")


class Solution(Struct, frozen=True):
    """A primal and a dual optimum: cost + rowsᵀ·multipliers + equal_rowsᵀ·equal_multipliers = 0."""

    value: Fraction
    point: Point
    multipliers: Point
    equal_multipliers: Point = ()


def confirm_solution(program: LinearProgram, solution: Solution) -> Fraction:
    """The optimal value, by weak duality."""
    x, multipliers = solution.point, (*solution.multipliers, *solution.equal_multipliers)
    rows, sides = (*program.rows, *program.equal_rows), (*program.limits, *program.equal_values)
    sizes = len(x), len(solution.multipliers), len(multipliers)
    require(sizes == (len(program.cost), len(program.rows), len(rows)), "the solution has the program's shape")

    slacks = [side - dot(row, x) for row, side in zip(rows, sides, strict=True)]
    inequalities = len(program.rows)
    require(min(slacks[:inequalities], default=0) >= 0 and not any(slacks[inequalities:]), "the point is feasible")
    require(min(solution.multipliers, default=0) >= 0, "no multiplier of an inequality is negative")
    used = [(y, row) for y, row in zip(multipliers, rows, strict=True) if y]
    cancelled = all(price + sum(y * row[j] for y, row in used if row[j]) == 0 for j, price in enumerate(program.cost))
    require(cancelled, "the multipliers cancel the cost")
    require(-dot(multipliers, sides) == dot(program.cost, x) == solution.value, "primal and dual have the stated value")
    return solution.value


def solve(program: LinearProgram) -> Solution:
    """A primal and a dual optimum, confirmed. Raises `NoOptimum` if the program is infeasible or unbounded."""
    rows = (*program.rows, *program.equal_rows, *(scale(-1, row) for row in program.equal_rows))
    limits = (*program.limits, *program.equal_values, *scale(-1, program.equal_values))
    point, multipliers = pivot_to_optimum(program.cost, rows, limits, _likeliest_tight(program.cost, rows, limits))

    upper, lower = len(program.rows), len(program.rows) + len(program.equal_rows)
    equal_multipliers = minus(multipliers[upper:lower], multipliers[lower:])
    solution = Solution(dot(program.cost, point), point, multipliers[:upper], equal_multipliers)
    confirm_solution(program, solution)
    return solution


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
