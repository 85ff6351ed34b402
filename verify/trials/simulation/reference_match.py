"""The compiled game for learners that are plain classes, such as those in `bandit_algorithms.reference`."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numba
import numpy as np

from bandit_algorithms.compiled import compiled
from bandit_algorithms.compiled_objects import compilable, in_registers, put_back
from bandit_algorithms.decision_sets import Refused
from verify.checker.games import switches_of
from verify.claims.games import Contexts, Game, action_count
from verify.trials.simulation.game_tables import GameTables, parameter_names
from verify.trials.simulation.moves import ArmMoves, ContextMoves, ConvexMoves

FIRST_ROUNDS = 4096
SECONDS_A_CALL = 0.05
"""Between calls Python reports progress and notices an interrupt."""
MOST_WAITING = 2**25
"""Numbers that a delay may hold back."""


class Rounds:
    """Feedback is written to one slot of a ring, and the learner is told that of `delay` rounds before."""

    def __init__(self, learner: Any, moves: Any, delay: int, width: int) -> None:
        if delay * (width + 2) > MOST_WAITING:
            raise Refused(f"the delay would hold back more than the limit of {MOST_WAITING:,} numbers")
        self.learner, self.moves, self.delay, self.slot = learner, moves, delay, 0
        self.arms, self.gains = np.zeros(delay + 1, np.int64), np.zeros(delay + 1)
        self.vectors = np.zeros((delay + 1, width))

    def play(self, count: int) -> None:
        """Uncompiled."""
        _loop(self, count, type(self).act, type(self).learn)

    def act(self, slot: int) -> None:
        self.arms[slot] = arm = self.moves.admit(self.learner.select())
        self.gains[slot] = self.moves.pay(arm)

    def learn(self, slot: int) -> None:
        self.learner.update(self.arms[slot], self.gains[slot])


class ContextualRounds(Rounds):
    def act(self, slot: int) -> None:
        self.arms[slot] = arm = self.moves.admit(self.learner.select(self.moves.contexts))
        self.gains[slot] = self.moves.pay(arm)
        for i in range(self.vectors.shape[1]):
            self.vectors[slot, i] = self.moves.contexts[arm, i]

    def learn(self, slot: int) -> None:
        self.learner.update(self.arms[slot], self.gains[slot], self.vectors[slot])


class FullRounds(Rounds):
    def act(self, slot: int) -> None:
        self.moves.reveal(self.moves.admit(self.learner.select()), self.vectors[slot])

    def learn(self, slot: int) -> None:
        self.learner.update(self.vectors[slot])


class GradientRounds(FullRounds):
    def act(self, slot: int) -> None:
        self.moves.reveal(self.learner.select(), self.vectors[slot])


class ValueRounds(Rounds):
    def act(self, slot: int) -> None:
        point = self.learner.select()
        for i in range(self.vectors.shape[1]):
            self.vectors[slot, i] = point[i]
        self.gains[slot] = self.moves.pay(self.vectors[slot])

    def learn(self, slot: int) -> None:
        self.learner.update(self.vectors[slot], self.gains[slot])


def _loop(rounds: Rounds, count: int, act: Any, learn: Any) -> None:
    slot = rounds.slot
    for _ in range(count):
        rounds.moves.begin(rounds.learner)
        act(rounds, slot)
        slot = slot + 1 if slot < rounds.delay else 0
        if rounds.moves.t > rounds.delay:
            learn(rounds, slot)
    rounds.slot = slot


@cache
def _compiled_loop(*methods: Any) -> Any:
    """numba inlines these three itself. If LLVM did, it would optimise the whole game once more for each level."""
    inlined: Any = numba.njit(inline="always")
    loop, act, learn = map(inlined, (_loop, *methods))

    @compiled
    def play(rounds: Rounds, count: int) -> None:
        local = in_registers(rounds)
        loop(local, count, act, learn)
        put_back(local, rounds)

    return play


@dataclass(frozen=True)
class ReferenceMatch:
    """A class and a game. The learner gets the trial's seed, and the adversary a generator that is spawned from it."""

    kind: type
    game: Game
    keywords: Mapping[str, Any] = field(default_factory=dict)
    times: Mapping[str, float] = field(default_factory=dict)
    """Factors for some of a fresh learner's attributes."""
    gain_range: tuple[float, float] | None = None
    """What coins pay, if not 0 and 1."""
    games = 1

    @property
    def horizon(self) -> int:
        return self.game.horizon

    @cached_property
    def tables(self) -> GameTables:
        if not action_count(self.game.decisions) and "domain" not in self._wanted:
            raise Refused("it plays arms or points, and not on a convex set")
        return GameTables(self.game, "domain" in self._wanted, self.gain_range)

    @cached_property
    def _wanted(self) -> list[str]:
        return parameter_names(self.kind)

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        tables, game = self.tables, self.game
        facts = {"arms": tables.actions, "dimension": tables.dimension, "horizon": game.horizon, "delay": game.delay}
        arguments: dict[str, Any] = {name: value for name, value in facts.items() if name in self._wanted}
        arguments |= {name: getattr(tables, name) for name in ("points", "domain") if name in self._wanted}
        if "switches" in self._wanted and (switches := switches_of(game)) < math.inf:
            arguments["switches"] = int(switches)
        if "sigma" in self._wanted and game.noise is not None:
            arguments["sigma"] = float(game.noise)
        return arguments | dict(self.keywords)

    def learner(self, seed: int) -> Any:
        learner = self.kind(**self._arguments, **({"seed": seed} if "seed" in self._wanted else {}))
        for name, factor in self.times.items():
            value = getattr(learner, name)
            setattr(learner, name, round(value * factor) if isinstance(value, int) else value * factor)
        return learner

    def start(self, seed: int) -> Rounds:
        """A trial before its first round. It plays the same uncompiled."""
        tables, learner = self.tables, self.learner(seed)
        random, sees_vector = np.random.default_rng(seed).spawn(1)[0], len(parameter_names(learner.update)) == 1
        delay = min(self.game.delay, self.horizon)
        if tables.in_hull:
            rounds = GradientRounds if sees_vector else ValueRounds
            return rounds(learner, ConvexMoves(tables, learner, random), delay, tables.dimension)
        moves = (ContextMoves if isinstance(self.game.decisions, Contexts) else ArmMoves)(tables, learner, random)
        if sees_vector:
            return FullRounds(learner, moves, delay, tables.dimension if moves.shows_rows else tables.actions)
        if parameter_names(learner.select):
            return ContextualRounds(learner, moves, delay, tables.dimension)
        return Rounds(learner, moves, delay, 0)

    def regret(self, trial: Rounds) -> float:
        return self.tables.benchmark(trial.moves.uses, trial.moves.coins) - float(trial.moves.earned)

    def regrets(self, seeds: Sequence[int], played: Callable[[int], None] = lambda rounds: None) -> list[float]:
        """NaN for a trial with an illegal action."""
        regrets, play, stride = [], None, FIRST_ROUNDS
        for seed in seeds:
            trial, done = compilable(self.start(seed)), 0
            play = play or _compiled_loop(type(trial).act, type(trial).learn).compile(
                (numba.typeof(trial), numba.int64)
            )
            while done < self.horizon:
                rounds, began = min(stride, self.horizon - done), time.perf_counter()
                play(trial, rounds)
                stride *= 4 if rounds == stride and time.perf_counter() - began < SECONDS_A_CALL else 1
                done += rounds
                played(rounds)
            regrets.append(self.regret(trial))
        return regrets
