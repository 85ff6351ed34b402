"""Linear bandits before GeometricHedge: estimate the gains of a barycentric spanner, and follow the perturbed leader.

The steps are recalled, and the tunings are derived: the papers were not opened. Both work in the spanner's
coordinates, where its d = `rank` members are the standard basis and every point is in [−1, 1]ᵈ.
"""

from math import cbrt, ceil, sqrt

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import barycentric_spanner
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference.convex import PerturbedLeader
from bandit_algorithms.reference.sampling import shuffle


class SpannerMethod:
    def take_spanner(self, points: ArrayLike) -> int:
        spanner = barycentric_spanner(points)
        self.members, self.coordinates, self.rank = np.array(spanner.members), spanner.coordinates, spanner.rank
        return self.rank

    def follow_leader(self, horizon: int, seed: int | None, epsilon: float | None, rate: float) -> None:
        """By default ε = √(rate/dT)."""
        self.epsilon = sqrt(rate / (self.rank * horizon)) if epsilon is None else epsilon
        self.leader = PerturbedLeader(self.coordinates, horizon, seed, epsilon=self.epsilon)


class AwerbuchKleinberg(SpannerMethod):
    """In each phase, play each member of the spanner once, at random times, and otherwise the leader's point.

    By default a phase has τ = ⌈∛(dT)⌉ rounds, and ε = √(τ/dT).
    """

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: int | None = None,
        *,
        tau: int | None = None,
        epsilon: float | None = None,
    ) -> None:
        d = self.take_spanner(points)
        self.tau = max(d, ceil(cbrt(d * horizon) - 1e-9)) if tau is None else count("tau", tau)
        self.follow_leader(horizon, seed, epsilon, within("tau", self.tau, d, max(horizon, d)))
        self.schedule, self.estimate = np.arange(self.tau), np.zeros(d)
        """A round whose entry is j < d plays the j-th member."""
        self.begin_phase()

    def begin_phase(self) -> None:
        shuffle(self.schedule, self.leader.random)
        self.t, self.point = 0, self.leader.select()

    def select(self) -> int:
        j = self.schedule[self.t]
        return int(self.members[j]) if j < self.rank else self.point

    def update(self, action: int, gain: float) -> None:
        if self.schedule[self.t] < self.rank:
            self.estimate[self.schedule[self.t]] = gain
        self.t += 1
        if self.t == len(self.schedule):
            self.leader.update(self.estimate)
            self.begin_phase()


class DaniHayes(SpannerMethod):
    """With probability γ, play a random member of the spanner, and estimate its gain as d·gain/γ and the others' as 0.

    Otherwise play the leader's point, and learn nothing. By default γ = d·∛(4/T) and ε = √(γ/dT).
    """

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: int | None = None,
        *,
        gamma: float | None = None,
        epsilon: float | None = None,
    ) -> None:
        d = self.take_spanner(points)
        self.gamma = within("gamma", min(1, d * cbrt(4 / horizon)) if gamma is None else gamma, 0, 1)
        self.follow_leader(horizon, seed, epsilon, self.gamma)
        self.exploring, self.j = False, 0

    def select(self) -> int:
        self.exploring = self.leader.random.random() < self.gamma
        if not self.exploring:
            return self.leader.select()
        self.j = int(self.leader.random.random() * self.rank)
        return int(self.members[self.j])

    def update(self, action: int, gain: float) -> None:
        if self.exploring:
            self.leader.total[self.j] += self.rank * gain / self.gamma


class McMahanBlum(DaniHayes):
    """The same method, with the rate of exploration of those who proposed it: γ = T^(−1/4)."""

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: int | None = None,
        *,
        gamma: float | None = None,
        epsilon: float | None = None,
    ) -> None:
        gamma = horizon ** (-1 / 4) if gamma is None else gamma
        super().__init__(points, horizon, seed, gamma=gamma, epsilon=epsilon)
