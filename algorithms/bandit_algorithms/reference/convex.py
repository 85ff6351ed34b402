"""Gradient methods on a convex set, and the perturbed leader. They climb gains, where their papers descend costs."""

from collections.abc import Callable
from math import cbrt, sqrt

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats

Projection = Callable[[Floats], Floats]
"""Gives the nearest point of the set."""


class GradientDescent:
    """Zinkevich's online gradient descent with the fixed step D/(G√T), for gradients of norm at most G."""

    def __init__(
        self, project: Projection, start: ArrayLike, horizon: int, *, diameter: float, gradient: float
    ) -> None:
        self.project, self.x = project, np.array(start, dtype=float)
        self.eta = diameter / (gradient * sqrt(horizon))

    def select(self) -> Floats:
        return self.x

    def update(self, gradient: ArrayLike) -> None:
        self.x = self.project(self.x + self.eta * np.asarray(gradient))


class BanditGradientDescent:
    """Flaxman, Kalai and McMahan's one-point method, tuned as in their Theorem 1.

    The set lies between the balls of radii r and R around 0, and gains are in [−C, C].
    """

    def __init__(
        self, project: Projection, d: int, horizon: int, seed: int | None = None, *, r: float, R: float, C: float = 1.0
    ) -> None:
        self.nu = R / (C * sqrt(horizon))
        self.delta = cbrt(r * R**2 * d**2 / (12 * horizon))
        self.alpha = cbrt(3 * R * d / (2 * r * sqrt(horizon)))
        self.project, self.y, self.u = project, np.zeros(d), np.zeros(d)
        self.random = np.random.default_rng(seed)

    def select(self) -> Floats:
        normal = self.random.standard_normal(len(self.y))
        self.u = normal / np.linalg.norm(normal)
        return self.y + self.delta * self.u

    def update(self, point: ArrayLike, gain: float) -> None:
        shrink = 1 - self.alpha  # y stays in the shrunken set, so that y + δu is in the set.
        self.y = shrink * self.project((self.y + self.nu * gain * self.u) / shrink)


class PerturbedLeader:
    """Kalai and Vempala's additive version: the best point for the total so far plus a draw from the cube [0, 1/ε]ⁿ."""

    def __init__(self, points: ArrayLike, seed: int | None = None, *, epsilon: float) -> None:
        self.points, self.epsilon = np.array(points, dtype=float), epsilon
        self.total = np.zeros(self.points.shape[1])
        self.random = np.random.default_rng(seed)

    def select(self) -> int:
        perturbation = self.random.random(len(self.total)) / self.epsilon
        return int(np.argmax(self.points @ (self.total + perturbation)))

    def update(self, gains: ArrayLike) -> None:
        self.total += np.asarray(gains)
