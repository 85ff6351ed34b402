"""A near-minimiser of any convex function, and an affine function below it, from Clarabel's primal and dual."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from bandit_algorithms.convex.bodies import Body, Ellipsoid
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Norm, Quadratic, Sum
from bandit_algorithms.rationals import Point, dot, root_bounds, scale
from verify.convex.optima.frame import Frame
from verify.convex.optima.minorants import Support

TOLERANCES = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-12}

Reader = Callable[[], Support]
"""Reads a support off the dual values, once the problem is solved."""


def propose(objective: Any, constraints: list[Any], **settings: float) -> bool:
    """Minimise, and say whether the variables now hold values. The answer is only a proposal, so it may fail."""
    import cvxpy

    problem = cvxpy.Problem(cvxpy.Minimize(objective), constraints)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            problem.solve(solver="CLARABEL", **settings)
        except (cvxpy.SolverError, ValueError):
            return False
    return problem.status in cvxpy.settings.SOLUTION_PRESENT


def conic_minimum(function: Function, body: Body) -> tuple[Point, Support]:
    frame = Frame(body)
    model = _Model(frame, _spread(function, frame) or Fraction(1))
    height, read = model.epigraph(function, function.bounds(frame.centre)[0])
    if not propose(height, model.constraints, **TOLERANCES):
        raise ArithmeticError("Clarabel found no minimum of a convex function on a body")
    return frame.point(model.y.value), read()


def _spread(function: Function, frame: Frame) -> Fraction:
    """Roughly how much the function varies on the body."""
    if isinstance(function, MaxAffine):
        return frame.spread(function.pieces)
    if not isinstance(function, Quadratic | Norm):
        return max(_spread(term, frame) for term in function.terms)
    roots = frame.spread(_roots(function))
    return frame.spread([function.linear]) + (roots if isinstance(function, Norm) else roots * _size(function, frame))


def _roots(function: Quadratic | Norm) -> list[Affine]:
    return [square.root() for square in function.squares]


def _size(function: Quadratic | Norm, frame: Frame) -> Fraction:
    return max((abs(root(frame.centre)) + frame.spread([root]) for root in _roots(function)), default=Fraction(0))


class _Model:
    def __init__(self, frame: Frame, unit: Fraction) -> None:
        import cvxpy

        self.frame, self.unit, self.y = frame, unit, cvxpy.Variable(frame.body.dimension)
        if isinstance(frame.body, Ellipsoid):
            self.constraints = [cvxpy.norm(self.values(_roots(frame.body.gauge)), 2) <= 1]
        else:
            self.constraints = [self.values(frame.facets(frame.body)) <= 0]

    def values(self, functions: Iterable[Affine], unit: Fraction = Fraction(1)) -> Any:
        slopes, offsets = self.frame.floats(functions, unit)
        return slopes @ self.y + offsets

    def epigraph(self, function: Function, level: Fraction) -> tuple[Any, Reader]:
        """An expression whose least feasible value is (function − level)/unit."""
        import cvxpy

        if isinstance(function, Quadratic | Norm):
            return self._squares(function, level)
        if isinstance(function, Sum):
            levels = [term.bounds(self.frame.centre)[0] for term in function.terms]
            heights, readers = zip(*map(self.epigraph, function.terms, levels), strict=True)
            total = cvxpy.sum(cvxpy.hstack(heights)) + float((sum(levels) - level) / self.unit)
            return total, lambda: Support(parts=tuple(read() for read in readers))

        if isinstance(function, MaxAffine):
            values, readers = self.values(function.transformed(1, -level).pieces, self.unit), ()
        else:
            heights, readers = zip(*(self.epigraph(term, level) for term in function.terms), strict=True)
            values = cvxpy.hstack(heights)
        height = cvxpy.Variable()
        self.constraints.append(above := values <= height)
        return height, lambda: Support(_average(_exact(above.dual_value)), tuple(read() for read in readers))

    def _squares(self, function: Quadratic | Norm, level: Fraction) -> tuple[Any, Reader]:
        import cvxpy

        linear = self.values([function.linear.transformed(1, -level)], self.unit)[0]
        size = _size(function, self.frame)
        if not size:
            return linear, lambda: Support((Fraction(0),) * len(function.squares))
        roots = self.values(_roots(function), size)
        if isinstance(function, Quadratic):
            return linear + float(size**2 / self.unit) * cvxpy.sum_squares(roots), lambda: self._tangent(function)
        length = cvxpy.Variable()
        self.constraints.append(cone := cvxpy.SOC(length, roots))
        return linear + float(size / self.unit) * length, lambda: _direction(function, *map(_exact, cone.dual_value))

    def _tangent(self, function: Quadratic) -> Support:
        point = self.frame.point(self.y.value)
        return Support(tuple(square.inside(point) for square in function.squares))


def _exact(values: Any) -> Point:
    import numpy as np

    return tuple(Fraction(float(value)) for value in np.ravel(values))


def _average(duals: Sequence[Fraction]) -> Point:
    weights = tuple(max(dual, Fraction(0)) for dual in duals) if max(duals) > 0 else (Fraction(1),) * len(duals)
    return scale(1 / sum(weights, Fraction(0)), weights)


def _direction(norm: Norm, price: Point, pull: Point) -> Support:
    """The cone's dual vector, in the norm's own coordinates and no longer than a unit vector."""
    weights = [square.weight for square in norm.squares]
    u = tuple(-p / Fraction(root_bounds(w, 64)[1] or 1) for p, w in zip(pull, weights, strict=True))
    length = root_bounds(dot(weights, (entry**2 for entry in u)), 64)[1]
    return Support(scale(1 / Fraction(max(length, price[0]) or 1), u))
