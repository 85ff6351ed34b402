"""Exponential weights over a finite set of points with linear gains: GeometricHedge and GeometricHedge.P.

Both are unchanged by a linear map of the points, so they work in the coordinates of a barycentric spanner. There the
points span, lie in [−1, 1]ⁿ and include the basis, and C is as well conditioned as γ allows.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Refused, Spanner, as_points, barycentric_spanner
from bandit_algorithms.learners.lanes import WIDTH, aligned, as_lanes, every_lane, fma, scratch, with_lane
from bandit_algorithms.learners.learner import Round, Seed, part, step
from bandit_algorithms.learners.weights import Bandit, Weights, mix, over_actions, sample
from bandit_algorithms.parameters import count, within

LARGEST_SPECIALISED_DIMENSION = 12


class Geometry(NamedTuple):
    weights: Weights
    coordinates: Floats
    """[action, axis]"""
    coordinate_lanes: Floats
    axes: Any
    """n items. As a tuple, it tells the compiler n."""
    spare: Floats
    identity_for_inverse: bool


@part
def _second_moments(state: Geometry, c: Any) -> None:
    """C = Σ p(x) x xᵀ."""
    n, p, x = len(state.axes), as_lanes(state.weights.p), as_lanes(state.coordinate_lanes)
    for i in range(n):
        for j in range(i + 1):
            c[i, j] = every_lane(0.0)
    for k in range(len(p)):
        for i in range(n):
            weighted = p[k] * x[k, i]
            for j in range(i + 1):
                c[i, j] = fma(weighted, x[k, j], c[i, j])
    for i in range(n):
        for j in range(i + 1):
            c[i, j] = c[j, i] = over_actions(state.weights, c[i, j])


@part
def _invert(state: Geometry, c: Any) -> None:
    """Gauss–Jordan in place. C is positive definite, so it needs no pivoting."""
    n = len(state.axes)
    if state.identity_for_inverse:
        for i in range(n):
            for j in range(n):
                c[i, j] = every_lane(i == j)
        return
    for i in range(n):
        reciprocal = 1.0 / c[i, i]
        c[i, i] = every_lane(1.0)
        for j in range(n):
            c[i, j] *= reciprocal
        for row in range(n):
            if row != i:
                factor = -1.0 * c[row, i]
                c[row, i] = every_lane(0.0)
                for j in range(n):
                    c[row, j] = fma(factor, c[i, j], c[row, j])


@part
def _estimate(state: Geometry, round: Round, inverse: Any, estimate: Any) -> None:
    """Ĝ = g C⁻¹ x, for the point x that was played."""
    n, gain = len(state.axes), as_lanes(round.gains)[0]
    for i in range(n):
        estimate[i] = every_lane(0.0)
    for j in range(n):
        played = every_lane(state.coordinates[int(round.actions[0]), j])
        if not state.weights.wide:
            for game in range(1, WIDTH):
                played = with_lane(played, game, state.coordinates[int(round.actions[game]), j])
        for i in range(n):
            estimate[i] = fma(inverse[i, j], gain * played, estimate[i])


@part
def _raise_weights(state: Geometry, estimate: Any, inverse: Any) -> None:
    """w(x) ← w(x) exp(η (Ĝᵀx + bonus · xᵀC⁻¹x))."""
    n, log_w, x = len(state.axes), as_lanes(state.weights.log_weights), as_lanes(state.coordinate_lanes)
    for i in range(n):  # The quadratic form, from its lower triangle.
        for j in range(i + 1):
            inverse[i, j] *= state.weights.bonus * (1 if i == j else 2)
    for k in range(len(log_w)):
        optimistic = every_lane(0.0)
        for i in range(n):
            slope = estimate[i]
            for j in range(i + 1):
                slope = fma(inverse[i, j], x[k, j], slope)
            optimistic = fma(slope, x[k, i], optimistic)
        log_w[k] = fma(state.weights.eta, optimistic, log_w[k])


@step
def geometric_hedge(state: Geometry, round: Round) -> None:
    """Lines 7 to 9 of Algorithm 1, and line 4 of the next round."""
    matrix = scratch(state.axes, state.spare)
    estimate = matrix[len(state.axes)]
    _second_moments(state, matrix)
    _invert(state, matrix)
    _estimate(state, round, matrix, estimate)
    _raise_weights(state, estimate, matrix)
    mix(state.weights)


@step
def sample_point(state: Geometry, draws: Floats, t: int, round: Round) -> None:
    sample(state.weights, draws, t, round)


class LinearBandit(Bandit):
    choose = staticmethod(sample_point)
    learn = staticmethod(geometric_hedge)

    points: Floats
    spanner: Spanner
    identity_for_inverse = False

    def _take_points(self, points: ArrayLike) -> Floats:
        """Returns the exploration distribution: uniform on the spanner."""
        self.points = as_points(points)
        self.dimension = self.points.shape[1]
        self.spanner = barycentric_spanner(self.points)
        exploration = np.zeros(len(self.points))
        exploration[self.spanner.members] = 1 / self.spanner.rank
        return exploration

    def start(self, random: np.random.Generator, *, specialised: bool = False) -> Geometry:
        n = self.spanner.rank
        return Geometry(
            weights=super().start(random),
            coordinates=self.spanner.coordinates,
            coordinate_lanes=self._in_lanes(self.spanner.coordinates),
            axes=tuple(range(n)) if specialised and n <= LARGEST_SPECIALISED_DIMENSION else np.arange(n),
            spare=aligned(np.zeros((n + 1, n, WIDTH))),
            identity_for_inverse=self.identity_for_inverse,
        )

    def weights_in(self, state: Geometry) -> Weights:
        return state.weights


def least_horizon(gamma: Callable[[int], float]) -> int:
    """The least T with γ(T) ≤ 1, for a γ that decreases."""
    return 1 + bisect_left(range(1, 2**62), True, key=lambda horizon: gamma(horizon) <= 1)


def _exploration_rate(given: float | None, tuned: Callable[[int], float], n: int, horizon: int) -> float:
    if given is None and tuned(horizon) <= 1:
        return tuned(horizon)
    if given is not None and not given > 1:
        return within("gamma", given, 0, 1)
    gamma = tuned(horizon) if given is None else given
    raise Refused(
        f"γ = {gamma:.6g} is above 1, so p would not be a distribution. In dimension {n}, the least horizon at which "
        f"the theorem's γ is at most 1 is T = {least_horizon(tuned)}; or give a γ of at most 1"
    )


class GeometricHedge(LinearBandit):
    """Dani, Hayes and Kakade's algorithm, for gains. By default γ = n^(3/2)/√T and η = 1/√(nT)."""

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: Seed = None,
        *,
        gamma: float | None = None,
        eta: float | None = None,
    ) -> None:
        exploration, horizon = self._take_points(points), count("the horizon", horizon)
        n = self.spanner.rank
        gamma = _exploration_rate(gamma, lambda rounds: math.sqrt(n**3 / rounds), n, horizon)
        eta = within("eta", gamma / n**2 if eta is None else eta)
        super().__init__(exploration, seed, (0, 1), gamma=gamma, eta=eta)
        self.parameters = {"gamma": gamma, "eta": eta}
        self.tuned_bound = (math.log(self.actions) + 2 * n) * math.sqrt(n * horizon)


class GHP(LinearBandit):
    """GeometricHedge.P: Algorithm 1 of Rakhlin, Tewari and Bartlett, by default with Theorem 2.1's parameters.

    n is the dimension of the points' span. `copies[i]` makes point i stand for a cluster of that many.

    Parameters can plant faults: `alpha=0` drops the bonus, a negative `alpha` flips it, `gamma=0` stops exploration
    (and learning, unless `eta` is given), `gamma=0, eta=0` plays uniformly, and `identity_for_inverse` puts I for C⁻¹.
    """

    def __init__(
        self,
        points: ArrayLike,
        horizon: int,
        seed: Seed = None,
        *,
        delta: float = 0.05,
        gamma: float | None = None,
        eta: float | None = None,
        alpha: float | None = None,
        copies: ArrayLike | None = None,
        identity_for_inverse: bool = False,
    ) -> None:
        exploration, horizon = self._take_points(points), count("the horizon", horizon)
        n, delta = self.spanner.rank, within("delta", delta, 0, 1, ends=False)
        gamma = _exploration_rate(gamma, lambda t: 1.5 * n**1.5 * math.sqrt(math.log(4 * n * t) / t), n, horizon)
        eta = within("eta", gamma / (3 * n**2) if eta is None else eta)
        if alpha is None:
            alpha = 2 * math.sqrt(math.log(horizon) - math.log(delta) + n / 2 * math.log(4 * n * horizon))
        self.alpha, self.identity_for_inverse = within("alpha", alpha), bool(identity_for_inverse)
        copies = np.ones(len(exploration)) if copies is None else np.asarray(copies, dtype=float)
        if copies.shape != exploration.shape or not (copies >= 1).all():
            raise Refused(f"copies must be {len(exploration)} numbers, each at least 1")
        super().__init__(
            exploration,
            seed,
            (0, 1),
            gamma=gamma,
            eta=eta,
            bonus=alpha / math.sqrt(horizon),
            log_weights=eta * alpha * math.sqrt(horizon) + np.log(copies),
        )
        self.parameters = {"gamma": gamma, "eta": eta, "alpha": self.alpha}
        self.tuned_bound = _theorem_bound(n, horizon, delta)
        if math.log(copies.sum()) > n / 2 * math.log(4 * n * horizon):
            self.outside_theorem = "there are more than (4nT)^(n/2) points"


def _theorem_bound(n: int, horizon: int, delta: float) -> float:
    confidence, size = -math.log(delta), math.log(4 * n * horizon)
    leading = 9 * n * math.sqrt(confidence * horizon) + 12 * math.sqrt(n**3 * size * horizon)
    remainder = (
        4 * math.sqrt(n**3 * math.sqrt(horizon / size)) * confidence + 3 * n * math.log(horizon) + 2 * n**2 * size
    )
    return leading + remainder
