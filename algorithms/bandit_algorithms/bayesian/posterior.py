"""What the player knows before a round, and the quantities of §2.1."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bandit_algorithms.arrays import Array, Number
from bandit_algorithms.bayesian.game import Game


@dataclass(frozen=True)
class Play:
    """The distribution of the next point: a row of `points` for each probability."""

    points: Array
    probabilities: Array


class Posterior:
    """The members' probabilities after some rounds. Methods take points as the rows of an array.

    The index i runs over the points of the net with α_i > 0; at the others, f_i is not defined.
    """

    def __init__(self, game: Game, played: int = 0, weights: Array | None = None) -> None:
        self.game, self.played = game, played
        self.weights = game.weights if weights is None else weights
        self.stage = game.stage(played)

    @cached_property
    def _by_optimum(self) -> tuple[Array, Array]:
        """The indices i, and the joint probabilities of i* = i and each member."""
        indices = np.unique(self.game.optimum_of[self.weights > 0])
        return indices, np.where(indices[:, None] == self.game.optimum_of, self.weights, 0)

    @cached_property
    def optima(self) -> Array:
        """x̄_i."""
        return self.game.optima[self._by_optimum[0]]

    @cached_property
    def alpha(self) -> Array:
        """α_{i,t}, the probability that x̄* = x̄_i."""
        return np.asarray(self._by_optimum[1].sum(axis=1))

    @cached_property
    def _given_optimum(self) -> Array:
        return np.asarray(self._by_optimum[1] / self.alpha[:, None])

    @cached_property
    def best_losses(self) -> Array:
        """f_{i,t}(x̄_i)."""
        return np.asarray(self._given_optimum @ self.stage.best_losses)

    @cached_property
    def minimiser(self) -> Array:
        """x*, where f_t is least on the whole body."""
        return self.stage.minimiser(self.weights)

    def conditional_losses(self, points: Array) -> Array:
        """f_{i,t}, a row for each i."""
        return np.asarray(self._given_optimum @ self.stage.mean_losses(points))

    def mean_loss(self, points: Array) -> Array:
        """f_t."""
        return np.asarray(self.weights @ self.stage.mean_losses(points))

    def regret_and_information(self, points: Array) -> tuple[Array, Array]:
        """r_t and v_t, in the form (3)."""
        conditional = self.conditional_losses(points)
        mean = self.alpha @ conditional
        return mean - self.alpha @ self.best_losses, self.alpha @ (conditional - mean) ** 2

    def appraise(self, play: Play) -> tuple[Number, Number]:
        """E r_t(X) and E v_t(X)."""
        regret, information = self.regret_and_information(play.points)
        return play.probabilities @ regret, play.probabilities @ information

    def surely(self, x: Array) -> Play:
        return Play(x[None], self.game.array([1]))

    def after(self, x: Array, loss: Any) -> "Posterior":
        """Bayes' rule. If the loss teaches nothing, the weights stay the very same array."""
        likelihoods = self.stage.likelihoods(self.stage.observable(x), loss)
        possible = likelihoods[self.weights > 0]
        if not (most := possible.max()):
            raise ValueError(f"in round {self.played + 1}, no member of the prior can show the loss {loss} there")
        if possible.min() == most:
            return Posterior(self.game, self.played + 1, self.weights)
        joint = self.weights * (likelihoods / most)
        return Posterior(self.game, self.played + 1, joint / joint.sum())

    def outcomes(self, x: Array) -> list[tuple[Number, Number, "Posterior"]]:
        """Each loss that x may show, with its probability and the next posterior. For exact games without noise."""
        if self.game.prior.noise or not self.game.exact:
            raise ValueError("only an exact game without noise has outcomes that can be listed")
        observable, chances = self.stage.observable(x), self.weights[:, None] * self.stage.shock_probabilities
        found: list[tuple[Number, Number, Posterior]] = []
        for loss in sorted(observable[chances > 0]):
            if not found or found[-1][0] != loss:
                joint = (chances * np.where(observable == loss, 1, 0)).sum(axis=1)
                found.append((loss, total := joint.sum(), Posterior(self.game, self.played + 1, joint / total)))
        return found


Strategy = Callable[[Posterior], Play]
"""It may depend on the round only through that round's losses."""
