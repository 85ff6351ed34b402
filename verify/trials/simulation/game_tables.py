"""A game as arrays of floats, for compiled code."""

import inspect
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf
from typing import Any

import numpy as np

from bandit_algorithms.decision_sets import Floats, Integers, Refused
from bandit_algorithms.reference import domains
from bandit_algorithms.reference.hulls import Hull
from verify.checker.rules import curved_gain, moves, with_comparators
from verify.claims.adversary import Curve
from verify.claims.games import (
    Arms,
    Ball,
    Box,
    Contexts,
    DecisionSet,
    Game,
    Points,
    Simplex,
    Space,
    action_count,
    dimension_of,
)
from verify.trials.simulation.phase_tables import PhaseTable, tabulated
from verify.trials.simulation.scaled_gains import MAX_DIMENSION, MAX_GAINS


def parameter_names(function: Any) -> list[str]:
    """Each trial asks again, of the methods of its own learner."""
    return _parameters(function.__func__)[1:] if inspect.ismethod(function) else _parameters(function)


@cache
def _parameters(function: Any) -> list[str]:
    return list(inspect.signature(function).parameters)


def domain_of(decisions: DecisionSet) -> domains.Domain:
    match decisions:
        case Ball(dimension, radius):
            return domains.ball(dimension, float(radius))
        case Box(dimension, low, high):
            return domains.box(dimension, float(low), float(high))
        case Simplex(dimension) | Arms(dimension):
            return domains.simplex(dimension)
        case Space(dimension):
            return domains.space(dimension)
        case Points(points):
            return Hull(np.array(points, dtype=float))
    raise Refused("it plays on a fixed convex set, and cannot use contexts")


@dataclass(frozen=True)
class GameTables:
    game: Game
    in_hull: bool = False
    """Whether the learner plays mixtures of the arms or points."""
    given_range: tuple[float, float] | None = None

    @property
    def gain_range(self) -> tuple[float, float]:
        """Coins pay its ends, and rounding must not leave it."""
        has_coins = any(phase.bernoulli for phase in self.game.adversary.phases)
        return self.given_range or ((0, 1) if has_coins else (-inf, inf))

    @property
    def actions(self) -> int:
        return 0 if self.in_hull else action_count(self.game.decisions)

    @property
    def dimension(self) -> int:
        return dimension_of(self.game.decisions)

    @property
    def in_means(self) -> bool:
        return (self.game.against is not None or self.game.dynamic) and not self.game.comparators

    @property
    def coins_count(self) -> bool:
        return isinstance(self.game.decisions, Arms) and not self.in_means

    @cached_property
    def phase_table(self) -> PhaseTable:
        return tabulated(self.game.adversary, self.dimension, self.actions)

    @cached_property
    def points(self) -> Floats:
        decisions = self.game.decisions
        if isinstance(decisions, Points):
            return np.array(decisions.points, dtype=float)
        if not isinstance(decisions, Arms):
            raise Refused("it plays on a fixed finite set of points")
        if decisions.count > MAX_DIMENSION:
            raise Refused(f"it takes each arm for a coordinate, and the limit is {MAX_DIMENSION}")
        return np.eye(decisions.count)

    @cached_property
    def domain(self) -> domains.Domain:
        return domain_of(self.game.decisions)

    @cached_property
    def means(self) -> Floats:
        """Of each action, in each row."""
        if not isinstance(self.game.decisions, Points):
            return self.phase_table.vectors
        if len(self.phase_table.vectors) * len(self.points) > MAX_GAINS:
            raise Refused(f"treating each point as an arm would take more than the limit of {MAX_GAINS:,} gains")
        return np.clip(self.action_gains(self.phase_table.vectors), *self.gain_range)

    def action_gains(self, vectors: Floats) -> Floats:
        if not isinstance(self.game.decisions, Points):
            return vectors
        return np.ascontiguousarray(np.einsum("ri,ai->ra", vectors, self.points))  # BLAS rounds by the machine.

    def features(self, learner: Any) -> Floats:
        """The contexts of the first round, or room for them."""
        if isinstance(self.game.decisions, Contexts):
            return np.zeros((self.actions, self.dimension))
        return self.points if parameter_names(learner.select) else np.zeros((0, 0))

    def shows_rows(self, learner: Any) -> bool:
        """Is full feedback the gain vector, rather than each action's gain?"""
        return "arms" not in parameter_names(type(learner))

    @cached_property
    def segments(self) -> tuple[Integers, Floats]:
        """For each phase and arm, the first segment of its pool and their number; and the ends of each segment."""
        pools, segments = [], list[Any]()
        for phase in self.game.adversary.phases:
            if not phase.contexts or not all(phase.contexts):
                raise Refused("a phase has no contexts")
            firsts = len(segments) + np.cumsum([0, *map(len, phase.contexts)])
            own = np.arange(self.actions) % len(phase.contexts)
            pools.append(np.column_stack([firsts[own], np.diff(firsts)[own]]))
            segments += [segment for pool in phase.contexts for segment in pool]
        return np.array(pools, np.int64), np.array(segments, float).reshape(len(segments), 2, self.dimension)

    @cached_property
    def curves(self) -> tuple[Integers, Floats, Floats, Floats]:
        """Where each row's pieces start, the pieces, and each row's weights and centre. Empty if all is linear."""
        n, phases = self.dimension, self.game.adversary.phases
        flat, curves = self._flat, []
        for phase in phases if any(phase.curves for phase in phases) else ():
            curves += [curve for _, curve in moves(phase, flat)] + [flat] * (phase.pick == "random")
        pieces = [piece for curve in curves for piece in curve.pieces]
        return (
            np.cumsum([0, *(len(curve.pieces) for curve in curves)], dtype=np.int64),
            np.array(pieces, float).reshape(len(pieces), n + 1),
            np.array([curve.weights or (0,) * n for curve in curves], float).reshape(len(curves), n),
            np.array([curve.centre or (0,) * n for curve in curves], float).reshape(len(curves), n),
        )

    @property
    def _flat(self) -> Curve:
        return Curve(((self.game.offset * 0,) * (self.dimension + 1),))

    @cached_property
    def _benchmarks(self) -> Floats:
        """For each row, the gain of its comparator or of its best action."""
        if not self.game.comparators:
            return np.asarray(self.action_gains(self.phase_table.vectors).max(axis=1))
        gains = []
        for phase, point in with_comparators(self.game.adversary.phases, self.game.comparators):
            gains += [curved_gain(*move, point) for move in moves(phase, self._flat)] + [0] * (phase.pick == "random")
        return np.array(gains, float)

    def benchmark(self, uses: Integers, coins: Floats) -> float:
        """What the comparator gains, if each row was scored so many times."""
        game = self.game
        if game.comparators or game.dynamic:
            return float((uses * self._benchmarks).sum())
        total = np.ascontiguousarray(self.phase_table.vectors.T * uses).sum(axis=1) + coins
        if not action_count(game.decisions):
            return self.domain.best_gain(total)
        [gains] = self.action_gains(total[None])
        return float(gains.max() if game.against is None else gains[game.against])
