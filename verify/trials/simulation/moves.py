"""The adversary's side of a game, in classes that `bandit_algorithms.compiled_objects` compiles.

They follow `verify.trials.environment`, and draw their random numbers in its order. In each round, `begin` makes the
adversary's move; then `pay` gives an action's gain, or `reveal` the whole vector.
"""

from math import nan
from typing import Any

import numpy as np

from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.reference.sampling import dot
from verify.trials.simulation.game_tables import GameTables
from verify.trials.simulation.phase_tables import CYCLE, PROBABILITY, RANDOM, adaptive_choice, kahan_sum


class ShownProbabilities:
    def of(self, learner: Any, action: int, actions: int) -> float:
        return float(learner.probabilities[action])


class EqualProbabilities:
    """What is assumed of a learner that shows none."""

    def of(self, learner: Any, action: int, actions: int) -> float:
        return 1 / actions


class Moves:
    """Picks each round's row of gains, and keeps the score."""

    def __init__(self, tables: GameTables, learner: Any, random: np.random.Generator) -> None:
        self.phases, self.vectors, self.random = tables.phase_table.phases, tables.phase_table.vectors, random
        self.low, self.high = map(float, tables.gain_range)
        self.noise, self.in_means, self.K = float(tables.game.noise or 0), tables.in_means, tables.actions
        shows = self.K and hasattr(learner, "probabilities")
        self.probabilities = ShownProbabilities() if shows else EqualProbabilities()
        self.stage, self.rounds_left, self.turn, self.bernoulli = -1, 0, 0, False
        self.row = self.scored = 0
        """The row that is paid, and the one in which regret is measured."""
        self.t, self.last_action, self.plays = 0, 0, np.zeros(self.K, np.int64)
        self.uses, self.coins = np.zeros(len(self.vectors), np.int64), np.zeros(self.vectors.shape[1])
        """How often each row was scored; and where coins count instead, what each arm's have paid."""
        self.lost_to_rounding = self.earned = 0.0
        """NaN after an illegal action."""

    def begin(self, learner: Any) -> None:
        self.pick_row(learner)

    def pick_row(self, learner: Any) -> None:
        if not self.rounds_left:
            self.stage = self.stage + 1 if self.stage + 1 < len(self.phases) else 0
            self.rounds_left, self.turn = self.phases[self.stage]["rounds"], 0
            self.bernoulli = self.phases[self.stage]["bernoulli"] != 0
        phase = self.phases[self.stage]
        pick, rows, first = phase["pick"], phase["rows"], phase["first_row"]
        if pick == CYCLE or rows == 1:
            choice, self.turn = self.turn, self.turn + 1 if self.turn + 1 < rows else 0
        elif pick == RANDOM:
            choice = int(self.random.random() * rows)
        else:
            shown = self.probabilities.of(learner, phase["watch"], self.K) if pick == PROBABILITY else 0.0
            choice = adaptive_choice(phase, self.last_action, self.plays, self.t, shown)
        self.row, self.scored = first + choice, first + (rows if self.in_means and pick == RANDOM else choice)
        self.t, self.rounds_left = self.t + 1, self.rounds_left - 1

    def earn(self, gain: float) -> None:
        self.earned, self.lost_to_rounding = kahan_sum(self.earned, self.lost_to_rounding, gain)

    def toss(self, mean: float) -> float:
        return self.high if self.low + (self.high - self.low) * self.random.random() < mean else self.low

    def observed(self, mean: float) -> float:
        if self.bernoulli:
            return self.toss(mean)
        return mean + self.noise * self.random.standard_normal() if self.noise else mean


class ArmMoves(Moves):
    """On arms, or on points as arms. A learner that asks for contexts is shown the points."""

    def __init__(self, tables: GameTables, learner: Any, random: np.random.Generator) -> None:
        super().__init__(tables, learner, random)
        self.means, self.contexts, self.paid = tables.means, tables.features(learner), np.zeros(self.K)
        self.coins_count = tables.coins_count
        self.shows_rows = tables.shows_rows(learner)

    def pay(self, action: int) -> float:
        if self.bernoulli and self.coins_count:
            self.toss_all(action)
            return float(self.paid[action])
        self.score(action)
        return self.observed(self.means[self.row, action])

    def reveal(self, action: int, vector: Floats) -> None:
        if self.bernoulli and self.coins_count:
            self.toss_all(action)
            for i in range(self.K):
                vector[i] = self.paid[i]
            return
        self.score(action)
        for i in range(len(vector)):
            vector[i] = self.observed(self.vectors[self.row, i] if self.shows_rows else self.means[self.row, i])

    def admit(self, action: int) -> int:
        """Compiled code checks no index."""
        if not 0 <= action < self.K:
            action, self.earned = 0, nan
        self.plays[action] += 1
        self.last_action = action
        return action

    def score(self, action: int) -> None:
        self.uses[self.scored] += 1
        self.earn(self.means[self.scored, action])

    def toss_all(self, action: int) -> None:
        for i in range(self.K):
            self.paid[i] = self.toss(self.means[self.row, i])
            self.coins[i] += self.paid[i]
        self.earn(self.paid[action])


class ContextMoves(ArmMoves):
    """The mean gains are new in each round, and `earned` is counted from the best of them."""

    def __init__(self, tables: GameTables, learner: Any, random: np.random.Generator) -> None:
        super().__init__(tables, learner, random)
        self.pools, self.segments = tables.segments
        self.means, self.best = np.zeros((len(self.vectors), self.K)), 0.0

    def begin(self, learner: Any) -> None:
        self.pick_row(learner)
        self.best = self.low
        for arm in range(self.K):
            place = self.random.random() * self.pools[self.stage, arm, 1]
            segment, share = self.segments[self.pools[self.stage, arm, 0] + int(place)], place - int(place)
            for i in range(self.contexts.shape[1]):
                self.contexts[arm, i] = segment[0, i] + share * (segment[1, i] - segment[0, i])
            mean = min(max(dot(self.contexts[arm], self.vectors[self.row]), self.low), self.high)
            self.means[self.row, arm], self.best = mean, max(self.best, mean)

    def score(self, action: int) -> None:
        self.earn(self.means[self.row, action] - self.best)


class ConvexMoves(Moves):
    def __init__(self, tables: GameTables, learner: Any, random: np.random.Generator) -> None:
        super().__init__(tables, learner, random)
        self.domain, self.offset = tables.domain, float(tables.game.offset)
        self.first_piece, self.pieces, self.weights, self.centres = tables.curves
        self.is_curved, self.highest = len(self.pieces) > 0, 0

    def pay(self, x: Floats) -> float:
        return self.observed(min(max(self.offset + self.score(x), self.low), self.high))

    def reveal(self, x: Floats, gradient: Floats) -> None:
        self.score(x)
        row = self.row
        for i in range(len(x)):
            gradient[i] = self.vectors[row, i]
        for i in range(len(x) if self.is_curved else 0):
            gradient[i] -= self.pieces[self.highest, i] + 2 * self.weights[row, i] * (x[i] - self.centres[row, i])
        for i in range(len(x) if self.bernoulli or self.noise else 0):
            gradient[i] = self.observed(gradient[i])

    def score(self, x: Floats) -> float:
        gain = dot(x, self.vectors[self.row]) - (self.curve(x) if self.is_curved else 0.0)
        self.uses[self.scored] += 1
        self.earn(gain if self.scored == self.row else dot(x, self.vectors[self.scored]))
        if not self.domain.contains(x):
            self.earned = nan
        return gain

    def curve(self, x: Floats) -> float:
        row, top = self.row, -np.inf
        for piece in range(self.first_piece[row], self.first_piece[row + 1]):
            height = dot(x, self.pieces[piece]) + self.pieces[piece, len(x)]
            if height > top:
                top, self.highest = height, piece
        for i in range(len(x)):
            top += self.weights[row, i] * (x[i] - self.centres[row, i]) ** 2
        return top
