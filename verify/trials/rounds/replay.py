"""Algorithm 1 in rational and ball arithmetic, written from the paper and sharing no code with the compiled learner.

The first round is rational. The formulas also take floats, which is how the compiled learner's rounds are watched,
and many games along a leading axis, which is how long games are sampled.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from bandit_algorithms.arrays import Array, Number, as_array, exp, invert, is_float, log, sqrt
from verify.maths.comparison import HypothesisUnresolved
from verify.trials.rounds.cells import Cells, split
from verify.trials.rounds.games import History, TunedGame

CELL_WIDTH = Fraction(1, 32)
FEW_POINTS = 16
"""A history on no more than these is replayed point by point."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Algorithm 1 as printed. Any other values plant a fault."""

    explores: bool = True
    """Line 4 mixes in the spanner."""
    inverts: bool = True
    """Lines 8 and 9 use C⁻¹, and not the identity."""
    estimate: int = 1
    """A factor on line 8's estimate."""


AS_PRINTED = Rules()


@dataclass(frozen=True)
class GameConstants:
    """A game in the numbers that it is played with."""

    cells: Cells
    n: int
    size: int
    horizon: int
    gamma: Number
    alpha: Number
    eta: Number
    root_horizon: Number
    rules: Rules

    @classmethod
    def of(cls, game: TunedGame, rules: Rules = AS_PRINTED, width: Fraction = CELL_WIDTH) -> "GameConstants":
        decisions, horizon = game.decisions, game.horizon
        gamma, alpha, eta = as_array((game.gamma, game.alpha, game.eta))
        cells = split(decisions, width)
        return cls(cells, decisions.dimension, decisions.size, horizon, gamma, alpha, eta, sqrt(fmpq(horizon)), rules)

    def in_floats(self) -> "GameConstants":
        gamma, alpha, eta, root = map(float, (self.gamma, self.alpha, self.eta, self.root_horizon))
        return replace(self, cells=self.cells.in_floats(), gamma=gamma, alpha=alpha, eta=eta, root_horizon=root)

    @cached_property
    def bonus(self) -> Number:
        """α/√T, the factor of xᵀC⁻¹x in line 9."""
        return self.alpha / self.root_horizon

    def sigma(self, variances: Number) -> Number:
        """σₓ(t+1), from the sum of xᵀC⁻¹x up to round t."""
        return self.root_horizon + variances / self.root_horizon

    def number(self, value: Number) -> Number:
        """A ball, as a float if this game is played in floats."""
        return float(value) if is_float(self.gamma) else value

    def exponents(self, estimates: Array, variances: Array) -> Array:
        """Line 9's exponent; or, given sums over rounds, ln(w/w₁)."""
        return np.asarray(self.eta * (estimates + self.bonus * variances))


def mix(weights: Array, gamma: Number, n: int) -> Array:
    """Line 4, from the total weight of each cell."""
    p = (1 - gamma) / weights.sum(axis=-1, keepdims=True) * weights
    p[..., :n] += gamma / n
    return np.asarray(p)


@dataclass(frozen=True)
class Totals:
    """Sums over the rounds so far. The first three have an entry for each cell."""

    gains: Array
    """Σ G·x"""
    estimates: Array
    """Σ Ĝ·x"""
    variances: Array
    """Σ xᵀC⁻¹x"""
    paid: Number
    """Σ G·xₜ, the algorithm's gain"""
    drawn_variances: Number
    """Σ xₜᵀC⁻¹xₜ"""
    terms: Array
    """The four terms of (7), without their factors."""
    rounds: int

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    def weights(self, constants: GameConstants) -> tuple[Array, Number]:
        """Each cell's sum of w/w₁ after these rounds, but for a factor too large for floats; and its logarithm."""
        exponents = constants.exponents(self.estimates, self.variances)
        if not is_float(exponents):
            return constants.cells.counts * exp(exponents), 0
        shift = exponents.max(axis=-1)
        return constants.cells.counts * exp(exponents - shift[..., None]), shift

    def log_growth(self, constants: GameConstants) -> Number:
        """ln(W/W₁) after these rounds."""
        weights, shift = self.weights(constants)
        return shift + log(weights.sum(axis=-1) / constants.size)


@dataclass(frozen=True)
class State:
    """The start of a round: lines 4 and 7."""

    constants: GameConstants
    past: Totals
    p: Array
    """The probability of each cell."""

    @classmethod
    def first(cls, constants: GameConstants) -> "State":
        zeros = 0 * constants.cells.counts
        return cls.after(constants, Totals(zeros, zeros, zeros, zeros[0], zeros[0], zeros[[0] * 4], 0))

    @classmethod
    def after(cls, constants: GameConstants, past: Totals) -> "State":
        weights, _ = past.weights(constants)
        return cls(constants, past, mix(weights, constants.gamma * int(constants.rules.explores), constants.n))

    def mean(self, values: Array) -> Number:
        """Σ p(x)·value(x)."""
        return (self.p * values).sum(axis=-1)

    @cached_property
    def covariance(self) -> Array:
        n = self.constants.n
        return np.asarray(self.p @ self.constants.cells.moments).reshape(*self.p.shape[:-1], n, n)

    @cached_property
    def inverse(self) -> Array:
        if not self.constants.rules.inverts:
            return self.constants.cells.points[: self.constants.n]
        try:
            return invert(self.covariance)
        except ZeroDivisionError:
            raise HypothesisUnresolved("the replay's balls stay narrow enough to invert C") from None

    @cached_property
    def variances(self) -> Array:
        """xᵀC⁻¹x for each cell."""
        points = self.constants.cells.points
        return np.asarray((points @ self.inverse * points).sum(axis=-1))


@dataclass(frozen=True)
class Round:
    """Lines 5 to 9."""

    state: State
    gain: Array
    draw: Array

    @cached_property
    def redrawn(self) -> "Round":
        """The same round with every possible draw, along a leading axis."""
        return Round(self.state, self.gain, self.state.constants.cells.points)

    @cached_property
    def paid(self) -> Number:
        return (self.gain * self.draw).sum(axis=-1)

    @cached_property
    def direction(self) -> Array:
        """C⁻¹xₜ."""
        return np.asarray((self.state.inverse @ self.draw[..., None])[..., 0])

    @cached_property
    def estimate(self) -> Array:
        """Ĝ."""
        return np.asarray(np.asarray(self.state.constants.rules.estimate * self.paid)[..., None] * self.direction)

    @cached_property
    def gains(self) -> Array:
        """G·x for each cell."""
        return np.asarray(self.gain @ self.state.constants.cells.points.T)

    @cached_property
    def estimates(self) -> Array:
        """Ĝ·x for each cell."""
        return np.asarray(self.estimate @ self.state.constants.cells.points.T)

    @cached_property
    def summands(self) -> Totals:
        """What this round adds to the totals."""
        estimates, variances = self.estimates, self.state.variances
        terms = [self.state.mean(term) for term in (estimates, variances, estimates * estimates, variances * variances)]
        drawn_variance = (self.draw * self.direction).sum(axis=-1)
        return Totals(
            self.gains, estimates, variances, self.paid, drawn_variance, np.stack(np.broadcast_arrays(*terms), -1), 1
        )

    @cached_property
    def totals(self) -> Totals:
        """Up to and including this round."""
        return self.state.past + self.summands

    def next_state(self) -> State:
        return State.after(self.state.constants, self.totals)


def rounds_of(history: History, rules: Rules = AS_PRINTED) -> Iterator[Round]:
    """Replay a history, which must meet the standing hypotheses."""
    history.require_valid()
    game, played = history.game.spelt_out() if history.game.decisions.size <= FEW_POINTS else history.game, None
    for turn in history.turns:
        state = played.next_state() if played else State.first(GameConstants.of(game, rules))
        played = Round(state, as_array(turn.gain), as_array(turn.draw))
        yield played


def last_round(history: History, rules: Rules = AS_PRINTED) -> Round:
    *_, last = rounds_of(history, rules)
    return last
