"""What every learner offers: compiled steps for a simulator to call, and the same steps one round at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.compiled import compiled
from bandit_algorithms.decision_sets import Floats, Integers, Refused
from bandit_algorithms.learners.lanes import WIDTH, aligned

Seed = int | np.random.SeedSequence | None

ROUNDING = 1e-12
"""How far outside its range a gain may be, as a share of it: 0.3 − 0.1 − 0.2 is below 0 in floating point."""

step = compiled(forceinline=True, _nrt=False)
"""A part of a round: it allocates nothing, so it counts no references, and it is inlined into the game's loop."""

part = compiled(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""A `step` that only compiled code may call."""


class Round(NamedTuple):
    """One round of up to WIDTH games: the learner fills in `actions`, and the adversary the rest.

    A game that is played alone has its action and its gain in every lane.
    """

    actions: Floats
    gains: Floats
    """All that a bandit sees."""
    rows: Integers
    vectors: Floats
    """With full information, game g sees the gain vector `vectors[rows[g]]`."""

    @classmethod
    def over(cls, vectors: Floats) -> "Round":
        return cls(aligned(np.zeros(WIDTH)), aligned(np.zeros(WIDTH)), aligned(np.zeros(WIDTH, int)), vectors)


@part
def gain_of(action: int | np.uint64, points: Floats, gain_vector: Floats) -> float:
    """If there are no points, the actions are arms."""
    if not len(points):
        return float(gain_vector[action])
    gain = 0.0
    for i in range(len(gain_vector)):
        gain += points[action, i] * gain_vector[i]
    return gain


class Learner(ABC):
    """A simulator calls `start` for the state of `games` fresh games, and then `choose` and `learn` in each round."""

    choose: ClassVar[Callable[..., None]]
    """(state, draws, t, round): game g's random numbers are `draws[g, t]`."""
    learn: ClassVar[Callable[..., None]]
    """(state, round)"""

    games = 1
    """How many independent games one state holds."""
    draws_a_round = 1
    actions = 0
    """How many there are, or 0 on a convex set."""
    dimension: int
    """The length of a gain vector."""
    points: Floats | None = None
    """An action's gain is its point times the gain vector. None for arms, whose gain is one coordinate."""
    parameters: dict[str, float]
    tuned_bound: float | None = None
    """The published bound on the regret, for the default parameters and the horizon given, with gains in [0, 1]."""
    outside_theorem = ""
    """Why that bound does not cover this decision set, if it does not."""

    def __init__(self, seed: Seed, gain_range: tuple[float, float] = (0, 1)) -> None:
        self.gain_range = checked_range(gain_range)
        self._random = np.random.default_rng(seed)

    @abstractmethod
    def start(self, random: np.random.Generator, *, specialised: bool = False) -> Any:
        """`random` is the first game's generator, for a learner that takes no uniform `draws`.

        `specialised` asks for code that is compiled for this very size: the same numbers, sooner in a long game.
        """

    def points_in(self, state: Any) -> Floats:
        """The table for `gain_of`."""
        return np.empty((0, 0)) if self.points is None else self.points

    def best_gain(self, gain_vector: Floats) -> float:
        return float(self.gains_of_actions(gain_vector).max())

    def gains_of_actions(self, gain_vector: Floats) -> Floats:
        # Not a matrix product, whose rounding depends on the machine.
        return gain_vector if self.points is None else (self.points * gain_vector).sum(axis=1)

    @cached_property
    def _state(self) -> Any:
        return self.start(self._random)

    @cached_property
    def _round(self) -> Round:
        return Round.over(np.zeros((1, self.dimension)))

    @cached_property
    def _draws(self) -> Floats:
        return np.zeros((1, 1, self.draws_a_round))

    def _choose(self) -> int:
        self._random.random(out=self._draws[0])
        type(self).choose(self._state, self._draws, 0, self._round)
        return int(self._round.actions[0])

    def _learn_gain(self, gain: float) -> None:
        low, high = self.gain_range
        self._round.gains[:] = share = (gain - low) / (high - low)
        if not -ROUNDING <= share <= 1 + ROUNDING:
            raise Refused(f"the gain {gain} is not in [{low:g}, {high:g}]")
        type(self).learn(self._state, self._round)

    def _learn_vector(self, gains: ArrayLike) -> None:
        vector = np.asarray(gains, dtype=float)
        if vector.shape != (self.dimension,) or not np.isfinite(vector).all():
            raise Refused(f"expected a gain vector of {self.dimension} finite numbers, not {gains!r:.80}")
        self._round.vectors[0] = vector
        type(self).learn(self._state, self._round)


def checked_range(gain_range: tuple[float, float]) -> tuple[float, float]:
    low, high = map(float, gain_range)
    if not -1e100 <= low < high <= 1e100:
        raise Refused(f"a range of gains is two numbers within ±1e100, the smaller first, not {low:g} and {high:g}")
    return low, high
