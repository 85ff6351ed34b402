"""Exponential weights over K arms: Hedge, Exp3 and Exp3.P. Each class is a factory `(arms, horizon, seed)`."""

import math

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Refused
from bandit_algorithms.learners.lanes import (
    WIDTH,
    as_lanes,
    do_not_unroll,
    every_lane,
    exp,
    fma,
    if_at_most,
    if_equal,
    where_equal,
    with_lane,
)
from bandit_algorithms.learners.learner import Round, Seed, step
from bandit_algorithms.learners.weights import Bandit, ExponentialWeights, Weights, mix, normalise, over_actions
from bandit_algorithms.parameters import count, within


@step
def hedge(weights: Weights, round: Round) -> None:
    """w(i) ← w(i) exp(η g(i))."""
    log_w = as_lanes(weights.log_weights)
    for k in range(len(log_w)):
        gain = every_lane(0.0)
        for lane in range(WIDTH):
            arm = min(int(weights.action[k, lane]), weights.last_action)
            gain = with_lane(gain, lane, round.vectors[round.rows[0 if weights.wide else lane], arm])
        log_w[k] = fma(weights.eta, gain, log_w[k])
    mix(weights)


@step
def exp3(weights: Weights, round: Round) -> None:
    """w(i) ← w(i) exp(η ĝ(i)), where ĝ is g/p for the arm played and 0 for the others: one weight changes."""
    log_w, w, arm = as_lanes(weights.log_weights), as_lanes(weights.w), as_lanes(weights.action)
    played, gain = as_lanes(round.actions)[0], as_lanes(round.gains)[0]
    weight = log_weight = others = every_lane(0.0)
    for k in range(len(w)):
        do_not_unroll()
        weight = where_equal(arm[k], played, w[k], weight)
        log_weight = where_equal(arm[k], played, log_w[k], log_weight)
        others += where_equal(arm[k], played, 0.0, w[k])
    weight, others = over_actions(weights, weight), over_actions(weights, others)

    # g/p with p = (1 − γ) w / Σw + γ/K, in one division that need not wait for the one in p.
    floor = weights.exploration[0, 0]
    estimate = gain * (weight + others) / fma(1 - weights.gamma + floor, weight, floor * others)
    log_weight = fma(weights.eta, estimate, over_actions(weights, log_weight))
    weight = exp(log_weight)

    for k in range(len(w)):
        do_not_unroll()
        log_w[k] = where_equal(arm[k], played, log_weight, log_w[k])
        w[k] = where_equal(arm[k], played, weight, w[k])
    normalise(weights, others + weight)


@step
def exp3p(weights: Weights, round: Round) -> None:
    """w(i) ← w(i) exp(η (ĝ(i) + α / (p(i) √(KT))))."""
    log_w, p, arm = as_lanes(weights.log_weights), as_lanes(weights.p), as_lanes(weights.action)
    played, gain = as_lanes(round.actions)[0], as_lanes(round.gains)[0]
    for k in range(len(p)):
        optimistic = (if_equal(arm[k], played, gain) + weights.bonus) / p[k]
        log_w[k] = fma(weights.eta, if_at_most(arm[k], weights.last_action, optimistic), log_w[k])
    mix(weights)


def _uniform(arms: int) -> Floats:
    return np.full(arms, 1 / arms)


class Hedge(ExponentialWeights):
    """Freund and Schapire's algorithm for full information. By default η = √(8 ln K / T)."""

    learn = staticmethod(hedge)

    def __init__(
        self,
        arms: int,
        horizon: int | None = None,
        seed: Seed = None,
        *,
        eta: float | None = None,
        gain_range: tuple[float, float] = (0, 1),
    ) -> None:
        self.dimension = arms = count("arms", arms)
        if eta is None:
            eta = math.sqrt(8 * math.log(arms) / count("the horizon", horizon))
        super().__init__(_uniform(arms), seed, gain_range, gamma=0.0, eta=within("eta", eta))
        self.parameters = {"eta": self.eta}
        if horizon is not None:
            self.tuned_bound = math.sqrt(count("the horizon", horizon) * math.log(arms) / 2)

    def update(self, gains: ArrayLike) -> None:
        """Learn from the gains of all arms."""
        (low, high), vector = self.gain_range, np.asarray(gains, dtype=float)
        if not ((low <= vector) & (vector <= high)).all():
            raise Refused(f"the gains {gains!r:.80} are not all in [{low:g}, {high:g}]")
        self._learn_vector((vector - low) / (high - low))


class Exp3(Bandit):
    """Auer, Cesa-Bianchi, Freund and Schapire's bandit. By default γ = min(1, √(K ln K / ((e − 1) T))), η = γ/K."""

    learn = staticmethod(exp3)

    def __init__(
        self,
        arms: int,
        horizon: int | None = None,
        seed: Seed = None,
        *,
        gamma: float | None = None,
        eta: float | None = None,
        gain_range: tuple[float, float] = (0, 1),
        log_weights: ArrayLike | None = None,
    ) -> None:
        self.dimension = arms = count("arms", arms)
        if gamma is None:
            gamma = min(1, math.sqrt(arms * math.log(arms) / ((math.e - 1) * count("the horizon", horizon))))
        gamma = within("gamma", gamma, 0, 1)
        eta = within("eta", gamma / arms if eta is None else eta)
        super().__init__(_uniform(arms), seed, gain_range, gamma=gamma, eta=eta, log_weights=log_weights)
        self.parameters = {"gamma": gamma, "eta": eta}
        if horizon is not None:
            self.tuned_bound = 2 * math.sqrt((math.e - 1) * count("the horizon", horizon) * arms * math.log(arms))


class Exp3P(Bandit):
    """Exp3 with optimistic estimates, for a bound that holds with probability 1 − δ.

    By default γ = min(3/5, 2√(3K ln K / 5T)), η = γ/3K and α = 2√ln(KT/δ).
    """

    learn = staticmethod(exp3p)

    def __init__(
        self,
        arms: int,
        horizon: int,
        seed: Seed = None,
        *,
        delta: float = 0.05,
        gamma: float | None = None,
        eta: float | None = None,
        alpha: float | None = None,
        gain_range: tuple[float, float] = (0, 1),
    ) -> None:
        self.dimension = arms = count("arms", arms)
        horizon, delta = count("the horizon", horizon), within("delta", delta, 0, 1, ends=False)
        if gamma is None:
            gamma = min(3 / 5, 2 * math.sqrt(3 * arms * math.log(arms) / (5 * horizon)))
        confidence = math.log(arms * horizon) - math.log(delta)
        if alpha is None:
            alpha = 2 * math.sqrt(confidence)
        gamma, self.alpha = within("gamma", gamma, 0, 1), within("alpha", alpha)
        eta = within("eta", gamma / (3 * arms) if eta is None else eta)
        super().__init__(
            _uniform(arms),
            seed,
            gain_range,
            gamma=gamma,
            eta=eta,
            bonus=alpha / math.sqrt(arms * horizon),
            log_weights=np.full(arms, eta * alpha * math.sqrt(arms * horizon)),
        )
        self.parameters = {"gamma": gamma, "eta": eta, "alpha": self.alpha}
        self.tuned_bound = (
            4 * math.sqrt(arms * horizon) * (math.sqrt(confidence) + math.sqrt(5 / 3 * math.log(arms))) + 8 * confidence
        )
