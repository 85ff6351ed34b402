"""What the exponential-weights family shares: weights that cannot overflow, the mixture p, and the draw from it.

A quantity with one number for each action is an array of lanes. With few actions, each lane is a game of its own.
With many, the state is `wide`: it holds one game, whose actions fill the first lane, then the second, and so on.
Only the number of actions decides which, so a trial never depends on how many others run beside it.
"""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Refused
from bandit_algorithms.learners import lanes
from bandit_algorithms.learners.lanes import WIDTH, Lanes, aligned, as_lanes, every_lane, fma
from bandit_algorithms.learners.learner import Learner, Round, Seed, part, step

MOST_ACTIONS_IN_A_LANE = 32
LEAST_TOTAL, GREATEST_TOTAL = 2.0**-8, 2.0**32
"""The range in which Σw is kept."""


class Weights(NamedTuple):
    log_weights: Floats
    """Less `shift`, which keeps Σw in range."""
    shift: Floats
    w: Floats
    p: Floats
    exploration: Floats
    """γ times the exploration distribution."""
    action: Floats
    """Which action stands in each place. Places past the last action have weight 0."""
    last_action: int
    wide: bool
    gamma: float
    eta: float
    bonus: float


@part
def over_actions(weights: Weights, partial_sum: Lanes) -> Lanes:
    """Completes a sum over all actions."""
    return lanes.sum_of_lanes(partial_sum) if weights.wide else partial_sum


@part
def _exponentiate(weights: Weights) -> Lanes:
    """Works out w from its logarithms, and returns Σw."""
    log_w, w, total = as_lanes(weights.log_weights), as_lanes(weights.w), every_lane(0.0)
    for k in range(len(w)):
        w[k] = weight = lanes.exp(log_w[k])
        total += weight
    return over_actions(weights, total)


@part
def _rescale(weights: Weights, in_range: Lanes) -> Lanes:
    """Makes the largest weight 1 in the games that are not in range, and leaves every bit of the others."""
    log_w = as_lanes(weights.log_weights)
    top = log_w[0]
    for k in range(1, len(log_w)):
        top = lanes.maximum(top, log_w[k])
    top = lanes.if_equal(in_range, 0.0, lanes.largest_lane(top) if weights.wide else top)
    as_lanes(weights.shift)[0] += top
    for k in range(len(log_w)):
        log_w[k] -= top
    return _exponentiate(weights)


@part
def normalise(weights: Weights, total: Lanes) -> None:
    """p = (1 − γ) w / Σw + γ · exploration."""
    w, p, exploration = as_lanes(weights.w), as_lanes(weights.p), as_lanes(weights.exploration)
    in_range = lanes.if_at_most(LEAST_TOTAL, total, lanes.if_at_most(total, GREATEST_TOTAL, 1.0))
    if lanes.any_zero(in_range):
        total = lanes.where_equal(in_range, 0.0, _rescale(weights, in_range), total)
    scale = (1 - weights.gamma) / total
    for k in range(len(p)):
        lanes.do_not_unroll()
        p[k] = fma(scale, w[k], exploration[k])


@step
def mix(weights: Weights) -> None:
    """The next round's p, once the log-weights have changed."""
    normalise(weights, _exponentiate(weights))


@step
def sample(weights: Weights, draws: Floats, t: int, round: Round) -> None:
    """Play the first action at which the running sum of p exceeds a uniform draw."""
    if len(draws) == 1 and not weights.wide:
        # The processor guesses where this loop ends, so a lone game need not wait for its draw.
        action, below = 0, weights.p[0, 0]
        while action < weights.last_action and below <= draws[0, t, 0]:
            action += 1
            below += weights.p[action, 0]
        as_lanes(round.actions)[0] = every_lane(action)
        return
    p, uniform = as_lanes(weights.p), every_lane(draws[0, t, 0])
    running = passed = every_lane(0.0)
    if weights.wide:
        for k in range(len(p)):
            running += p[k]
        running = lanes.sum_of_earlier_lanes(running)
    else:
        for game in range(1, len(draws)):
            lanes.do_not_unroll()
            uniform = lanes.with_lane(uniform, game, draws[game, t, 0])
    for k in range(len(p)):
        running += p[k]
        passed += lanes.if_at_most(running, uniform, 1.0)
    as_lanes(round.actions)[0] = lanes.minimum(over_actions(weights, passed), weights.last_action)


class ExponentialWeights(Learner):
    """Plays from (1 − γ) w / Σw + γ · exploration. Members of the family differ in how they raise the weights."""

    choose: ClassVar[Callable[..., None]] = staticmethod(sample)

    def __init__(
        self,
        exploration: Floats,
        seed: Seed,
        gain_range: tuple[float, float],
        *,
        gamma: float,
        eta: float,
        bonus: float = 0.0,
        log_weights: ArrayLike | None = None,
    ) -> None:
        super().__init__(seed, gain_range)
        self.actions = len(exploration)
        self.games = WIDTH if self.actions <= MOST_ACTIONS_IN_A_LANE else 1
        self.gamma, self.eta, self._bonus, self._exploration = gamma, eta, bonus, exploration
        self._first_log_weights = np.zeros(self.actions) if log_weights is None else np.array(log_weights, dtype=float)
        if self._first_log_weights.shape != (self.actions,) or not np.isfinite(self._first_log_weights).all():
            raise Refused(f"log_weights must be {self.actions} finite numbers")

    def start(self, random: np.random.Generator, *, specialised: bool = False) -> Any:
        weights = Weights(
            log_weights=self._in_lanes(self._first_log_weights, padding=-np.inf),
            shift=aligned(np.zeros(WIDTH)),
            w=self._in_lanes(np.zeros(self.actions)),
            p=self._in_lanes(np.zeros(self.actions)),
            exploration=self._in_lanes(self.gamma * self._exploration),
            action=self._in_lanes(np.arange(self.actions, dtype=float), padding=self.actions),
            last_action=self.actions - 1,
            wide=self.games == 1,
            gamma=self.gamma,
            eta=self.eta,
            bonus=self._bonus,
        )
        mix(weights)
        return weights

    def weights_in(self, state: Any) -> Weights:
        weights: Weights = state
        return weights

    def place_of(self, action: int) -> int:
        """Where the flattened `p` holds this action for the first game. Further games follow it."""
        if self.games > 1:
            return action * WIDTH
        lane, row = divmod(action, -(-self.actions // WIDTH))
        return row * WIDTH + lane

    def select(self) -> int:
        return self._choose()

    @property
    def probabilities(self) -> Floats:
        """The distribution from which `select` draws."""
        return self._from_lanes(self.weights_in(self._state).p)

    @property
    def log_weights(self) -> Floats:
        weights = self.weights_in(self._state)
        return self._from_lanes(weights.log_weights) + float(weights.shift[0])

    def _in_lanes(self, values: Floats, padding: float = 0.0) -> Floats:
        if self.games > 1:
            return aligned(np.repeat(values[..., None], WIDTH, axis=-1))
        spare = np.full((-self.actions % WIDTH, *values.shape[1:]), padding)
        return aligned(np.moveaxis(np.concatenate([values, spare]).reshape(WIDTH, -1, *values.shape[1:]), 0, -1))

    def _from_lanes(self, values: Floats) -> Floats:
        return values[:, 0].copy() if self.games > 1 else values.T.flatten()[: self.actions]


class Bandit(ExponentialWeights):
    def update(self, arm: int, gain: float) -> None:
        """Learn from the gain of the action played, which need not be the one that `select` gave."""
        if arm not in range(self.actions):
            raise Refused(f"the action must be a whole number from 0 to {self.actions - 1}, not {arm!r}")
        self._round.actions[:] = arm
        self._learn_gain(gain)
