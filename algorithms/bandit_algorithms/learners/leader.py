"""Follow the perturbed leader."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, as_points
from bandit_algorithms.learners.learner import Learner, Round, Seed, gain_of, step
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference.hulls import largest_distance


class Totals(NamedTuple):
    points: Floats
    total: Floats
    perturbed: Floats
    width: float


@step
def perturbed_leader(state: Totals, draws: Floats, t: int, round: Round) -> None:
    """Play the best point for the total of the past gain vectors plus a uniform draw from the cube [0, 1/ε]ⁿ."""
    for i in range(len(state.total)):
        state.perturbed[i] = state.total[i] + state.width * draws[0, t, i]
    best = -np.inf
    for action in range(len(state.points) or len(state.total)):
        gain = gain_of(action, state.points, state.perturbed)
        if gain > best:
            best, round.actions[0] = gain, action


@step
def add_up(state: Totals, round: Round) -> None:
    for i in range(len(state.total)):
        state.total[i] += round.vectors[round.rows[0], i]


class PerturbedLeader(Learner):
    """Kalai and Vempala's additive version, with full information, on a number of arms or a table of points.

    Gains are in [0, 1], gain vectors have 1-norm at most A = `gradient` (by default n), and D is the largest
    1-distance between two points. By default ε = √(D/(AT)); `epsilon=math.inf` follows the leader itself.
    """

    choose = staticmethod(perturbed_leader)
    learn = staticmethod(add_up)

    def __init__(
        self,
        decisions: int | ArrayLike,
        horizon: int,
        seed: Seed = None,
        *,
        gradient: float | None = None,
        epsilon: float | None = None,
    ) -> None:
        super().__init__(seed)
        if np.ndim(decisions) == 0:
            self.dimension, diameter = count("arms", decisions), 2.0
        else:
            self.points = as_points(decisions)
            self.dimension, diameter = self.points.shape[1], largest_distance(self.points, "cityblock")
        self.actions = self.dimension if self.points is None else len(self.points)
        self.draws_a_round, horizon = self.dimension, count("the horizon", horizon)
        gradient = within("gradient", self.dimension if gradient is None else gradient, 0, ends=False)
        if epsilon is None:
            epsilon = math.sqrt(diameter / (gradient * horizon)) or 1.0  # With one point, any will do.
        self.epsilon = epsilon if epsilon == math.inf else within("epsilon", epsilon, 0, ends=False)
        self.parameters = {"epsilon": self.epsilon}
        self.tuned_bound = 2 * math.sqrt(diameter * gradient * horizon)

    def start(self, random: np.random.Generator, *, specialised: bool = False) -> Totals:
        return Totals(self.points_in(None), np.zeros(self.dimension), np.zeros(self.dimension), 1 / self.epsilon)

    def select(self) -> int:
        return self._choose()

    def update(self, gains: ArrayLike) -> None:
        """Learn from the round's gain vector."""
        self._learn_vector(gains)
