"""A near-minimiser of any convex function, from Clarabel."""

import warnings
from fractions import Fraction
from typing import Any

from bandit_algorithms.convex.bodies import Ellipsoid, Polyhedral, Region, Sublevel
from bandit_algorithms.convex.functions import Function, MaxAffine
from bandit_algorithms.rationals import Point
from verify.convex.optima.frame import Frame

_TOLERANCES = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-12}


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


def conic_minimiser(function: Function, body: Region) -> Point:
    import cvxpy

    frame, y, origin = Frame(body), cvxpy.Variable(body.dimension), (Fraction(0),) * body.dimension
    framed = frame.function(function)
    unit = framed.lipschitz_bound(Ellipsoid.ball(origin, Fraction(1))) or Fraction(1)
    objective = framed.transformed(1, -framed.bounds(origin)[0]).transformed(1 / unit)
    gauge = MaxAffine(tuple(frame.facets(body))) if isinstance(body, Polyhedral) else frame.function(body.gauge)
    # The box keeps the problem bounded while a sublevel set's size is still unchecked.
    box = [cvxpy.abs(y) <= 1] if isinstance(body, Sublevel) else []
    if not propose(objective.to_cvxpy(y), [gauge.to_cvxpy(y) <= 0, *box], **_TOLERANCES):
        raise ArithmeticError("Clarabel found no minimum of a convex function on a body")
    return frame.point(y.value)
