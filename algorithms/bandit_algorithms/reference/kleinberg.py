"""The two methods of Kleinberg, "Nearly tight bounds for the continuum-armed bandit problem" (NIPS 2004).

CAB1 is restated from others' notes, and the method for convex costs is recalled: the paper was not opened.
"""

from math import ceil, e, exp, log, sqrt

import numpy as np

from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference.domains import DomainLike, bounded
from bandit_algorithms.reference.line import Line
from bandit_algorithms.reference.sampling import shuffle


class CAB1:
    """In phases of m = 1, 2, 4, … rounds, run Exp3 afresh on the points 1/K, …, 1, for K = ⌈(m/ln m)^(1/(2a+1))⌉.

    The gains are in [0, 1], and Hölder with the exponent a = `holder`. Only one weight changes in a round, so this Exp3
    keeps the weights and their sum, and takes one exponential a round.
    """

    def __init__(
        self, domain: DomainLike, horizon: int, seed: int | None = None, *, holder: float = 1.0, eta: float = 1.0
    ) -> None:
        self.line, self.random = Line(domain), np.random.default_rng(seed)
        self.holder, self.eta = within("holder", holder, 1e-3, 1), within("eta", eta, -1e3, 1e3)
        """`eta` multiplies Exp3's learning rate."""
        self.w = np.ones(self.arms_for(2 * count("the horizon", horizon) + 2) + 1)
        self.begin_phase(1)

    def arms_for(self, m: int) -> int:
        return ceil((m / log(m)) ** (1 / (2 * self.holder + 1))) if m > 1 else 1

    def begin_phase(self, m: int) -> None:
        self.m, self.t, self.K = m, 0, min(self.arms_for(m), len(self.w))
        self.gamma = min(1.0, sqrt(self.K * log(self.K) / ((e - 1) * m)))
        for i in range(self.K):
            self.w[i] = 1.0
        self.total = float(self.K)

    def select(self) -> Floats:
        uniform, arm = self.random.random(), 0
        if uniform < self.gamma:
            arm = int(uniform / self.gamma * self.K)
        else:
            rest = (uniform - self.gamma) / (1 - self.gamma) * self.total
            while arm < self.K - 1 and rest >= self.w[arm]:
                rest, arm = rest - self.w[arm], arm + 1
        return self.line.point((arm + 1) / self.K)

    def update(self, point: Floats, gain: float) -> None:
        K = self.K
        arm = min(max(round(self.line.place(point) * K) - 1, 0), K - 1)
        p = (1 - self.gamma) * self.w[arm] / self.total + self.gamma / K
        rise = self.w[arm] * (exp(self.eta * self.gamma / K * gain / p) - 1)
        self.w[arm] += rise
        self.total += rise
        if not K / 2 < self.total < 1e6:
            self.rescale()
        self.t += 1
        if self.t == self.m:
            self.begin_phase(2 * self.m)

    def rescale(self) -> None:
        """Against overflow, and drift in the sum. No weight falls to 0, from where it could never return."""
        total = self.w[: self.K].sum()
        for i in range(self.K):
            self.w[i] = max(self.w[i] * self.K / total, 1e-300)
        self.total = float(self.K)


class SimulatedGradient:
    """In phase k, play (1 − ν)u + νbᵢ for each of d + 1 points bᵢ, in random order, and fit an affine function.

    Then step u along its gradient, and project. Here ν = `nu`·k^(−1/4), and the step is `eta`·k^(−3/4). The bᵢ are a
    regular simplex in the set's inner ball, which on a ball is a barycentric spanner.
    """

    def __init__(self, domain: DomainLike, seed: int | None = None, *, nu: float = 1.0, eta: float = 1.0) -> None:
        from scipy.linalg import helmert

        self.domain = domain = bounded(domain)
        self.nu, self.eta = within("nu", nu, 1e-100, 1), within("eta", eta)
        d, r = len(domain.directions), domain.inner_radius
        corners = sqrt((d + 1) / d) * helmert(d + 1).T @ domain.directions
        self.b, self.slopes = domain.centre + r * corners, corners * d / ((d + 1) * r)
        """The affine function with the values yᵢ at the bᵢ has the gradient Σ yᵢ·slopes[i]."""
        self.u, self.x, self.gains = domain.centre.copy(), domain.centre.copy(), np.zeros(d + 1)
        self.order, self.random, self.k = np.arange(d + 1), np.random.default_rng(seed), 0
        self.begin_phase()

    def begin_phase(self) -> None:
        self.k, self.t = self.k + 1, 0
        self.share = self.nu / sqrt(sqrt(self.k))
        shuffle(self.order, self.random)

    def select(self) -> Floats:
        for j in range(len(self.x)):
            self.x[j] = (1 - self.share) * self.u[j] + self.share * self.b[self.order[self.t], j]
        return self.x

    def update(self, point: Floats, gain: float) -> None:
        self.gains[self.order[self.t]] = gain
        self.t += 1
        if self.t == len(self.order):
            step = self.eta / sqrt(self.k * sqrt(self.k))
            for i in range(len(self.gains)):
                for j in range(len(self.u)):
                    self.u[j] += step * self.gains[i] * self.slopes[i, j] / self.share
            self.domain.project(self.u)
            self.begin_phase()
