"""Algorithm 1 of Rakhlin, Tewari and Bartlett, "Closing the gap between bandit and full-information online
optimization", the algorithm of Dani, Hayes and Kakade that it changes, and its successor of 2008.

Each class is a factory `(points, horizon, seed)`, and an action is the index of a point.
"""

from math import exp, log, log2, sqrt

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Refused, Spanner, as_points, barycentric_spanner
from bandit_algorithms.parameters import within
from bandit_algorithms.reference.sampling import dot, draw, first_largest


class GHP:
    """GeometricHedge.P, tuned as in Theorem 2.1. The comments give the line numbers of Algorithm 1."""

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: int | None = None,
        *,
        delta: float = 0.05,
        gamma: float | None = None,
        eta: float | None = None,
        alpha: float | None = None,
    ) -> None:
        spanner = barycentric_spanner(points)
        n, T = spanner.rank, horizon
        alpha = 2 * sqrt(log(T / delta) + n / 2 * log(4 * n * T)) if alpha is None else alpha
        gamma = 3 * n**1.5 * sqrt(log(4 * n * T)) / (2 * sqrt(T)) if gamma is None else gamma
        self.begin(spanner, T, seed, gamma, gamma / (3 * n**2) if eta is None else eta, alpha)

    def begin(self, spanner: Spanner, T: int, seed: int | None, gamma: float, eta: float, alpha: float) -> None:
        # The paper takes the spanner to be the standard basis, as it is in these coordinates.
        self.D, self.in_spanner = spanner.coordinates, np.isin(range(len(spanner.coordinates)), spanner.members)
        self.n = n = spanner.rank
        self.T, self.gamma, self.eta, self.alpha, self.random = T, gamma, eta, alpha, np.random.default_rng(seed)
        if self.gamma > 1:
            raise Refused(f"γ = {self.gamma:.6g} is above 1, so p would not be a distribution: take a longer horizon")
        self.log_weights = np.full(len(self.D), self.eta * self.alpha * sqrt(T))  # 2
        self.p, self.C, self.G_hat = np.zeros(len(self.D)), np.zeros((n, n)), np.zeros(n)
        self.origin = 0.0
        """The gain that counts as 0."""
        self.mix()

    @property
    def probabilities(self) -> Floats:
        return self.p

    def mix(self) -> None:
        """Line 4: p = (1 − γ)·w/Σw + γ·(uniform on the spanner)."""
        largest, total = self.log_weights[first_largest(self.log_weights)], 0.0
        for x in range(len(self.D)):
            self.p[x] = exp(self.log_weights[x] - largest)
            total += self.p[x]
        for x in range(len(self.D)):
            self.p[x] = (1 - self.gamma) * self.p[x] / total + self.gamma / self.n * self.in_spanner[x]

    def select(self) -> int:
        return draw(self.p, self.random)  # 5

    def update(self, action: int, gain: float) -> None:
        D, C, n = self.D, self.C, self.n
        for i in range(n):  # 7: C = Σ p(x) x xᵀ
            for j in range(n):
                C[i, j] = 0.0
                for x in range(len(D)):
                    C[i, j] += self.p[x] * D[x, i] * D[x, j]
        invert(C)
        for i in range(n):  # 8: Ĝ = gain·C⁻¹x
            self.G_hat[i] = (gain - self.origin) * dot(C[i], D[action])
        for x in range(len(D)):  # 9
            variance = 0.0
            for i in range(n):
                variance += D[x, i] * dot(C[i], D[x])
            self.log_weights[x] += self.eta * (dot(D[x], self.G_hat) + self.alpha / sqrt(self.T) * variance)
        self.mix()


def invert(C: Floats) -> None:
    """Gauss–Jordan, in place. A positive definite matrix needs no pivoting."""
    for i in range(len(C)):
        reciprocal, C[i, i] = 1 / C[i, i], 1.0
        for j in range(len(C)):
            C[i, j] *= reciprocal
        for row in range(len(C)):
            if row != i:
                factor, C[row, i] = C[row, i], 0.0
                for j in range(len(C)):
                    C[row, j] -= factor * C[i, j]


class GeometricHedge(GHP):
    """The same steps without the bonus. By default γ = n^(3/2)/√T and η = γ/n², which is 1/√(nT)."""

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: int | None = None,
        *,
        gamma: float | None = None,
        eta: float | None = None,
    ) -> None:
        spanner = barycentric_spanner(points)
        gamma = sqrt(spanner.rank**3 / horizon) if gamma is None else gamma
        self.begin(spanner, horizon, seed, gamma, gamma / spanner.rank**2 if eta is None else eta, alpha=0)


class GHP2008(GHP):
    """The version of Bartlett, Dani, Hayes, Kakade, Rakhlin and Tewari (COLT 2008), for the losses `origin` − gain.

    With Λ = ln(|D|·log₂T/δ), it has γ = n^(3/2)/√T, η = 1/(√(nT) + 2√Λ) and the bonus 2√(Λ/nT)·xᵀC⁻¹x.
    Unless `origin` is 0, the losses are linear only with a constant coordinate, which may add 1 to n.
    """

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: int | None = None,
        origin: float = 1.0,
        *,
        delta: float = 0.05,
        gamma: float | None = None,
        eta: float | None = None,
        alpha: float | None = None,
    ) -> None:
        D, T, self.delta = as_points(points), horizon, within("delta", delta, 0, 1, ends=False)
        spanner = barycentric_spanner(np.column_stack([D, np.ones(len(D))]) if origin else D)
        n, confidence = spanner.rank, log(len(D) * log2(max(T, 2)) / delta)
        if gamma is None and n**3 > T:
            raise Refused(f"γ is above 1. The least horizon that works is T = {n**3}")
        gamma = within("gamma", sqrt(n**3 / T) if gamma is None else gamma, 0, 1)
        eta = within("eta", 1 / (sqrt(n * T) + 2 * sqrt(confidence)) if eta is None else eta)
        alpha = within("alpha", 2 * sqrt(confidence / n) if alpha is None else alpha)
        self.begin(spanner, T, seed, gamma, eta, alpha)
        self.origin, self.rank = float(origin), n
