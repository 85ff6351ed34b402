"""The compiled GH.P under watch: its rounds are checked in floating point, and suspects go to the ball replay."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from verify.cases.definition import Score
from verify.maths.comparison import Comparison, OutsideHypotheses
from verify.support.effort import Effort
from verify.trials.rounds.games import History, Match, TunedGame, Turn
from verify.trials.rounds.long_games import float_sides, long_matches, picked
from verify.trials.rounds.replay import GameConstants, Round, State

if TYPE_CHECKING:
    from bandit_algorithms.learners import GHP, Trace

ROUNDING = 1e-9
"""A relation that fails by a smaller share of its sides than this is no suspect."""
SHORT = 40
"""Rounds that are quick to replay, and to print."""


@dataclass(frozen=True, kw_only=True)
class LearnerFault:
    """Factors on the compiled learner's parameters. Anything but the defaults plants a fault."""

    alpha: float = 1
    eta: float = 1
    gamma: float = 1
    identity_for_inverse: bool = False


NO_FAULT = LearnerFault()


def _learner(game: TunedGame, seed: int, fault: LearnerFault) -> "GHP":
    from bandit_algorithms.learners import GHP

    return GHP(
        np.array(game.decisions.listed, dtype=float),
        game.horizon,
        seed,
        gamma=float(game.gamma) * fault.gamma,
        eta=float(game.eta) * fault.eta,
        alpha=float(game.alpha) * fault.alpha,
        identity_for_inverse=fault.identity_for_inverse,
    )


def trace_of(history: History, fault: LearnerFault = NO_FAULT) -> "Trace":
    """The compiled learner's states when it is led through a history."""
    from bandit_algorithms.learners import record

    history.require_valid()
    game = history.game.spelt_out()
    index = {point: i for i, point in enumerate(game.decisions.listed)}
    gains = np.array([turn.gain for turn in history.turns], dtype=float)
    return record(_learner(game, 0, fault), gains, len(gains), actions=[index[turn.draw] for turn in history.turns])


def play(match: Match) -> History:
    """One game of the compiled learner, with its own draws."""
    game, sample = match.game.spelt_out(), match.sample
    if sample is None:
        raise ValueError("a match needs a `sample` to be played at random")
    learner, points = _learner(game, sample.seed, NO_FAULT), game.decisions.listed
    payments = np.array(match.gains, dtype=float) @ learner.points.T
    chance, draw, turns = np.random.default_rng([sample.seed, 1]), 0, []
    for t in range(game.horizon):
        [row] = picked(sample.pick, payments, t, learner.probabilities[None], np.array([draw]), chance)
        draw = learner.select()
        learner.update(draw, payments[row, draw])
        turns.append(Turn(match.gains[row], points[draw]))
    return History(game, tuple(turns))


def watched_rounds(history: History) -> Iterator[Round]:
    """In floating point, each with the p that the compiled learner had."""
    constants = GameConstants.of(history.game.spelt_out()).in_floats()
    past = State.first(constants).past
    for turn, p in zip(history.turns, trace_of(history).probabilities, strict=False):
        played = Round(State(constants, past, p), np.array(turn.gain, dtype=float), np.array(turn.draw, dtype=float))
        past = played.totals
        yield played


def _room(relation: Comparison) -> float:
    small, large = map(float, float_sides(relation))
    room = (large - small) / max(abs(small), abs(large), 1e-3)
    if math.isnan(room):
        return -np.inf
    if relation.sign == "==":
        return np.inf if abs(room) < ROUNDING else -abs(room)
    return room


def watch(
    relations: Callable[[Round], list[Comparison]], score: Score, effort: Effort, *, complete: bool = False
) -> None:
    """Check `relations` in every round of some long runs, or with `complete` in the last round of each.

    Of each run, `score` gets the history up to the first suspect, or else up to the tightest of the early rounds.
    """
    runs, horizon = effort.pick((2, 250), (5, 1_000), (100, 2_000))
    for match in long_matches(runs, horizon, 1, effort.seed_for("watch")):
        history, rounds = _run_of(match)
        first = horizon - 1 if complete else 0
        rooms = np.array([_least_room(relations, played) for played in rounds[first:]])
        if (suspects := np.flatnonzero(rooms < -ROUNDING)).size:
            score(replace(history, turns=history.turns[: first + suspects[0] + 1]))
        elif not complete:
            score(replace(history, turns=history.turns[: rooms[:SHORT].round(9).argmin() + 1]))


@lru_cache(maxsize=5)
def _run_of(match: Match) -> tuple[History, list[Round]]:
    """With one seed, every claim watches the same runs."""
    history = play(match)
    return history, list(watched_rounds(history))


def _least_room(relations: Callable[[Round], list[Comparison]], played: Round) -> float:
    try:
        return min(map(_room, relations(played)))
    except OutsideHypotheses:
        return np.inf
