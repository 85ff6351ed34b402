"""The gradient methods of `reference.convex` as the simulator plays them on a table of gains, and with checks.

They climb gains: for a convex loss, pass minus its gradient or value.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.compiled import compiled
from bandit_algorithms.compiled_objects import compilable
from bandit_algorithms.decision_sets import Floats, Refused
from bandit_algorithms.learners.learner import Learner, Round, Seed
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference import convex
from bandit_algorithms.reference.domains import Domain, bounded

_step = compiled(forceinline=True, _nrt=True)
"""Unlike other steps these count references, which an object's arrays and a projection onto a hull need."""


@_step
def select(reference: Any, draws: Floats, t: int, round: Round) -> None:
    reference.select()


@_step
def gradient_step(reference: Any, round: Round) -> None:
    reference.update(round.vectors[round.rows[0]])


@_step
def one_point_step(reference: Any, round: Round) -> None:
    reference.update(reference.x, round.gains[0])


class ConvexLearner(Learner):
    """Its state is an object of the reference class. Its one action is that object's point `x`, which moves."""

    choose = staticmethod(select)
    draws_a_round = 0

    def __init__(self, domain: Domain, horizon: int, seed: Seed) -> None:
        super().__init__(seed)
        self.domain, self.dimension, self.horizon = bounded(domain), domain.dimension, count("the horizon", horizon)

    def select(self) -> Floats:
        self._choose()
        return np.array(self._state.x)

    def points_in(self, state: Any) -> Floats:
        return np.reshape(state.x, (1, -1))

    def best_gain(self, gain_vector: Floats) -> float:
        return self.domain.best_gain(gain_vector)


class GradientDescent(ConvexLearner):
    learn = staticmethod(gradient_step)

    def __init__(
        self, domain: Domain, horizon: int, seed: Seed = None, *, gradient: float = 1.0, eta: float | None = None
    ) -> None:
        super().__init__(domain, horizon, seed)
        tuned = convex.GradientDescent(domain, self.horizon, within("gradient", gradient, 0, ends=False), eta=eta)
        self.parameters, self.tuned_bound = {"eta": tuned.eta}, tuned.bound

    def start(self, random: np.random.Generator, *, specialised: bool = False) -> convex.GradientDescent:
        return compilable(convex.GradientDescent(self.domain, self.horizon, eta=self.parameters["eta"]))

    def update(self, gains: ArrayLike) -> None:
        """Learn from the gradient of the round's gain at the point played."""
        self._learn_vector(gains)


class BanditGradientDescent(ConvexLearner):
    """For gains of size at most C = `largest_gain`. The `parameters` are `nu`, `alpha` and `radius`."""

    learn = staticmethod(one_point_step)

    def __init__(
        self, domain: Domain, horizon: int, seed: Seed = None, *, largest_gain: float = 1.0, **parameters: float | None
    ) -> None:
        super().__init__(domain, horizon, seed)
        self.largest_gain = C = within("largest_gain", largest_gain, 0, ends=False)
        tuned = convex.BanditGradientDescent(domain, self.horizon, None, C, **parameters)
        self.parameters = {"nu": tuned.nu, "alpha": tuned.alpha, "radius": tuned.radius}
        d, R, r = len(domain.directions), domain.radius, domain.inner_radius
        self.tuned_bound = 3 * C * horizon ** (5 / 6) * math.cbrt(12 * d * R / r)

    def start(self, random: Any, *, specialised: bool = False) -> convex.BanditGradientDescent:
        return compilable(convex.BanditGradientDescent(self.domain, self.horizon, random, **self.parameters))

    def update(self, point: ArrayLike, gain: float) -> None:
        """Learn from the gain of the point that `select` last gave."""
        if not np.array_equal(point, self._state.x):
            raise Refused("the one-point method learns only from the point that it has just selected")
        self._round.gains[0] = within("the gain", gain, -self.largest_gain, self.largest_gain)
        type(self).learn(self._state, self._round)
