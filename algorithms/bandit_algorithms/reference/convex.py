"""Gradient methods on a convex set, and the perturbed leader. They climb gains, where their papers descend costs."""

from math import cbrt, floor, inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Refused, as_points
from bandit_algorithms.parameters import within
from bandit_algorithms.reference.domains import DomainLike, as_domain, bounded
from bandit_algorithms.reference.hulls import largest_distance
from bandit_algorithms.reference.sampling import dot, first_largest


class GradientDescent:
    """Zinkevich's online gradient descent with the fixed step D/(G√T), for gradients of norm at most G.

    It starts at the centre. On an unbounded set, D is taken to be 1.
    """

    def __init__(self, domain: DomainLike, horizon: int, gradient: float = 1.0, *, eta: float | None = None) -> None:
        self.domain = as_domain(domain)
        self.x, D = self.domain.centre.copy(), self.domain.diameter if self.domain.diameter < inf else 1.0
        self.eta = within("eta", D / (gradient * sqrt(horizon)) if eta is None else eta)
        if self.domain.diameter < inf:
            self.bound = D * gradient * sqrt(horizon)

    def select(self) -> Floats:
        return self.x

    def update(self, gradient: Floats) -> None:
        for i in range(len(self.x)):
            self.x[i] += self.eta * gradient[i]
        self.domain.project(self.x)


class GreedyProjection(GradientDescent):
    """Zinkevich's method as in his Theorem 1: the step of round t is η/√t, with η = 1."""

    def __init__(self, domain: DomainLike, *, eta: float = 1.0) -> None:
        super().__init__(domain, 1, eta=eta)
        self.t = 0

    def update(self, gradient: Floats) -> None:
        self.t += 1
        for i in range(len(self.x)):
            self.x[i] += self.eta / sqrt(self.t) * gradient[i]
        self.domain.project(self.x)


def _check_horizon(horizon: int, least_root: float) -> None:
    if horizon < (least := floor(least_root**2) + 1):
        raise Refused(f"α is not below 1, so no set is left to play in. The least horizon that works is T = {least}")


class BanditGradientDescent:
    """Flaxman, Kalai and McMahan's one-point method, tuned as in their Theorem 1. `radius` is their δ.

    The set has d dimensions and lies between the balls of radii r and R around its centre. Gains are in [−C, C].
    """

    def __init__(
        self,
        domain: DomainLike,
        horizon: int,
        seed: int | None = None,
        C: float = 1.0,
        *,
        nu: float | None = None,
        alpha: float | None = None,
        radius: float | None = None,
    ) -> None:
        self.domain = domain = bounded(domain)
        self.directions, r, R, T = domain.directions, domain.inner_radius, domain.radius, horizon
        d = len(self.directions)
        if alpha is None:
            _check_horizon(T, 1.5 * R * d / r)
        self.nu = within("nu", R / (C * sqrt(T)) if nu is None else nu)
        self.alpha = within("alpha", cbrt(3 * R * d / (2 * r * sqrt(T))) if alpha is None else alpha, 0, 1, ends=False)
        radius = min(self.alpha * r, cbrt(r * R**2 * d**2 / (12 * T))) if radius is None else radius
        self.radius = within("radius, so that every point played is in the set,", radius, 1e-300, self.alpha * r)
        self.z, self.x, self.normal = domain.centre.copy(), domain.centre.copy(), np.zeros(d)
        """The paper's y is z, shrunk towards the centre by 1 − α."""
        self.random = np.random.default_rng(seed)

    def y(self, i: int) -> float:
        return float(self.domain.centre[i] + (1 - self.alpha) * (self.z[i] - self.domain.centre[i]))

    def select(self) -> Floats:
        """y + δu, for a uniformly random unit vector u."""
        for j in range(len(self.normal)):
            self.normal[j] = self.random.standard_normal()
        length = sqrt(dot(self.normal, self.normal))
        for i in range(len(self.x)):
            self.x[i] = self.y(i) + self.radius * dot(self.normal, self.directions[:, i]) / length
        return self.x

    def update(self, point: Floats, gain: float) -> None:
        """y ← the nearest point to y + ν·gain·u in the shrunken set, where u = (point − y)/δ."""
        rate = self.nu / (self.radius * (1 - self.alpha))
        for i in range(len(self.z)):
            self.z[i] += rate * gain * (point[i] - self.y(i))
        self.domain.project(self.z)


class LipschitzBanditGradientDescent(BanditGradientDescent):
    """The same method, tuned as in their Theorem 2 for gains that are L-Lipschitz, where L is `gradient`."""

    def __init__(
        self,
        domain: DomainLike,
        horizon: int,
        seed: int | None = None,
        C: float = 1.0,
        gradient: float = 1.0,
        *,
        nu: float | None = None,
        radius: float | None = None,
    ) -> None:
        domain = bounded(domain)
        d, r, R, L = len(domain.directions), domain.inner_radius, domain.radius, within("gradient", gradient, 0)
        square = R * d * C * r / (3 * (L * r + C))
        if radius is None:
            _check_horizon(horizon, square / r**2)
        radius = horizon ** (-1 / 4) * sqrt(square) if radius is None else within("radius", radius, 0, r, ends=False)
        alpha = radius / r
        super().__init__(domain, horizon, seed, C, nu=nu, alpha=alpha, radius=alpha * r)


class PerturbedLeader:
    """Kalai and Vempala's additive version: the best point for the total so far plus a draw from the cube [0, 1/ε]ⁿ.

    By default ε = √(D/(nT)), where D is the largest 1-distance between two points.
    """

    def __init__(
        self, points: ArrayLike, horizon: int, seed: int | None = None, *, epsilon: float | None = None
    ) -> None:
        self.points = as_points(points)
        K, n = self.points.shape
        if epsilon is None:
            epsilon = sqrt(largest_distance(self.points, "cityblock") / (n * horizon)) or 1.0
        self.epsilon = within("epsilon", epsilon, 0, ends=False)
        self.total, self.perturbed, self.values = np.zeros(n), np.zeros(n), np.zeros(K)
        self.random = np.random.default_rng(seed)

    def select(self) -> int:
        for i in range(len(self.total)):
            self.perturbed[i] = self.total[i] + self.random.random() / self.epsilon
        for k in range(len(self.points)):
            self.values[k] = dot(self.points[k], self.perturbed)
        return first_largest(self.values)

    def update(self, gains: Floats) -> None:
        self.total += gains
