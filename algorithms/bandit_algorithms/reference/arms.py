"""Hedge, and Exp3 and Exp3.P as in Auer, Cesa-Bianchi, Freund and Schapire (SIAM J. Comput. 2002).

Each class is a factory `(arms, horizon, seed)`. K is the number of arms and T the horizon.
"""

from math import e, log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.reference.sampling import draw, normalised


class Hedge:
    """Exponential weights with full information."""

    def __init__(self, arms: int, horizon: int, seed: int | None = None, *, eta: float | None = None) -> None:
        self.eta = sqrt(8 * log(arms) / horizon) if eta is None else eta
        self.log_weights = np.zeros(arms)
        self.random = np.random.default_rng(seed)

    @property
    def probabilities(self) -> Floats:
        return normalised(self.log_weights)

    def select(self) -> int:
        return draw(self.probabilities, self.random)

    def update(self, gains: ArrayLike) -> None:
        self.log_weights += self.eta * np.asarray(gains)


class Exp3:
    """Exponential weights on importance-weighted gains, tuned as in Corollary 3.2 with g = T."""

    def __init__(
        self, arms: int, horizon: int, seed: int | None = None, *, gamma: float | None = None, eta: float | None = None
    ) -> None:
        self.K = K = arms
        self.gamma = min(1, sqrt(K * log(K) / ((e - 1) * horizon))) if gamma is None else gamma
        self.eta = self.gamma / K if eta is None else eta
        self.log_weights = np.zeros(K)
        self.random = np.random.default_rng(seed)

    @property
    def probabilities(self) -> Floats:
        return (1 - self.gamma) * normalised(self.log_weights) + self.gamma / self.K

    def select(self) -> int:
        return draw(self.probabilities, self.random)

    def update(self, arm: int, gain: float) -> None:
        estimate = gain / self.probabilities[arm]  # The other arms' estimates are 0.
        self.log_weights[arm] += self.eta * estimate


class Exp3P(Exp3):
    """Exp3 with a bonus on each estimate, tuned as in Theorem 6.3."""

    def __init__(
        self,
        arms: int,
        horizon: int,
        seed: int | None = None,
        *,
        delta: float = 0.05,
        gamma: float | None = None,
        eta: float | None = None,
        alpha: float | None = None,
    ) -> None:
        K, self.T = arms, horizon
        gamma = min(3 / 5, 2 * sqrt(3 / 5 * K * log(K) / self.T)) if gamma is None else gamma
        super().__init__(arms, horizon, seed, gamma=gamma, eta=gamma / (3 * K) if eta is None else eta)
        self.alpha = 2 * sqrt(log(K * self.T / delta)) if alpha is None else alpha
        self.log_weights += self.eta * self.alpha * sqrt(K * self.T)

    def update(self, arm: int, gain: float) -> None:
        p = self.probabilities
        estimates = np.where(np.arange(self.K) == arm, gain / p, 0)
        self.log_weights += self.eta * (estimates + self.alpha / (p * sqrt(self.K * self.T)))
