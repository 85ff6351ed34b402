"""The minimum of a mixture of losses, in floats, for weights that change every round."""

from collections.abc import Callable, Sequence

import numpy as np

from bandit_algorithms.arrays import Array
from bandit_algorithms.convex.bodies import Body, Ellipsoid, Polyhedral
from bandit_algorithms.convex.functions import Function, MaxAffine
from bandit_algorithms.convex.linear_programs import FloatProgram

Minimiser = Callable[[Array], Array]
"""From the weights of the losses to a point where their mixture is least."""


def float_minimiser(body: Body, losses: Sequence[Function]) -> Minimiser:
    polyhedral = [loss for loss in losses if isinstance(loss, MaxAffine)]
    if len(polyhedral) == len(losses) and not isinstance(body, Ellipsoid):
        return _by_simplex(body, polyhedral)
    return by_cones(body, losses)


def _by_simplex(body: Polyhedral, losses: Sequence[MaxAffine]) -> Minimiser:
    rows = [*(piece for loss in losses for piece in loss.pieces), *body.facets]
    slopes, limits = [row.slope for row in rows], [-row.offset for row in rows]
    program = FloatProgram(np.array(slopes), np.array(limits), [len(loss.pieces) for loss in losses], presolve="off")
    cost = np.zeros(body.dimension + len(losses))

    def minimise(weights: Array) -> Array:
        cost[: len(losses)] = weights
        if (x := program.minimise(cost)) is None:
            raise ArithmeticError("HiGHS found no minimum of the mean loss")
        return x

    return minimise


def by_cones(body: Body, losses: Sequence[Function]) -> Minimiser:
    import cvxpy
    from cvxpy.atoms.affine.hstack import hstack

    x, mixture = cvxpy.Variable(body.dimension), cvxpy.Parameter(len(losses), nonneg=True)
    mean_loss = mixture @ hstack([loss.to_cvxpy(x) for loss in losses])
    problem = cvxpy.Problem(cvxpy.Minimize(mean_loss), body.to_cvxpy(x))

    def minimise(weights: Array) -> Array:
        mixture.value = weights
        problem.solve(solver=cvxpy.CLARABEL)
        if x.value is None:
            raise ArithmeticError(f"Clarabel found no minimum of the mean loss: {problem.status}")
        return np.array(x.value)

    return minimise
