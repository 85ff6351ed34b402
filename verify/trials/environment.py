"""Playing a game by its rules: legal actions, the adversary's moves, noise, feedback and regret.

Workers import this file and reproduction scripts embed it, so it needs only the standard library of Python 3.6.
"""

# ruff: noqa: B905, UP006, UP035, UP045
import math
import operator
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import chain, cycle, islice, repeat
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Iterator, List, Optional, Sequence, Tuple

if TYPE_CHECKING:
    from verify.claims.adversary import Phase
if __name__ == "verify.trials.environment":  # A script has these above.
    from verify.checker.rules import (
        ArmSet,
        BallSet,
        BoxSet,
        PointSet,
        Row,
        SimplexSet,
        curved_gain,
        dot,
        moves,
        schedule,
        scored_rows,
        top_piece,
        with_comparators,
    )
    from verify.trials.chance import Bernoulli, draw_contexts, normals

SLACK = 1e-6
"""For single precision: how far outside a convex set a point may be."""
CANCELLATION = 1e-9
"""In space, this share of the size of all gains is taken off the regret, since huge ones may have cancelled."""
DECISIVE_LEAD = 1e100
"""In space, a learner that is ahead by this much has won. Gains are 0 from then on, lest its numbers overflow."""


class SpaceSet:
    count, gain = 0, staticmethod(dot)


DECISION_SETS = {
    "arms": ArmSet,
    "contexts": ArmSet,
    "points": PointSet,
    "ball": BallSet,
    "box": BoxSet,
    "simplex": SimplexSet,
    "space": SpaceSet,
}


class IllegalAction(Exception):
    """The message says what a legal action is."""


def nearest(body: Any, point: Row) -> Row:
    """A point near this one in `game.decisions`, which is itself if it is inside. But for a simplex, the nearest."""
    if body.kind == "space":
        return point
    if body.kind == "box":
        is_inside = body.low <= min(point) and max(point) <= body.high
        return point if is_inside else [min(max(x, body.low), body.high) for x in point]
    if body.kind == "ball":
        scale = max(1, dot(point, point) ** 0.5 / body.radius)
    else:
        point = [max(x, 1e-300) for x in point]
        scale = sum(point)
    return point if scale == 1 else [x / scale for x in point]


def _by_last_action(phase: "Phase", rows: Sequence[Any], past: "Environment") -> Iterator[Any]:
    while True:
        yield rows[past.last_action % len(rows)]


def _by_frequency(phase: "Phase", rows: Sequence[Any], past: "Environment") -> Iterator[Any]:
    (below, otherwise), share, watch, plays = rows, Fraction(phase.level), phase.watch, past.plays
    numerator, denominator = share.numerator, share.denominator
    while True:
        yield below if denominator * plays[watch] < numerator * sum(plays) else otherwise


def _by_probability(phase: "Phase", rows: Sequence[Any], past: "Environment") -> Iterator[Any]:
    (below, otherwise), level, watch = rows, float(Fraction(phase.level)), phase.watch
    while True:
        p = past.probabilities
        yield below if (p[watch] if p else 1 / len(past.plays)) < level else otherwise


ADAPTIVE_PICKS = {"last action": _by_last_action, "frequency": _by_frequency, "probability": _by_probability}
"""The rules that watch the learner. Each yields one of the rows, round after round."""


class Environment:
    """One play of a game. Call `step` in each round, and `settle` now and then so that memory stays small.

    `game` has the attributes of `verify.claims.games.Game` in floats, with the adversary's `phases`; the range `low`
    and `high`; `ceiling`, the most that a regret in space counts as; `first_arm`; `full` if the feedback is a vector;
    and `losses` if its rows, range and offset are losses. Whoever passes the feedback on must delay it.
    """

    def __init__(self, game: Any, rng: Random) -> None:
        self.game, self._rng = game, rng
        sizes = dict(vars(game.decisions))
        sizes.pop("dimension")
        self.decisions: Any = DECISION_SETS[sizes.pop("kind")](**sizes)
        self._indices = {tuple(point): index for index, point in enumerate(sizes.get("points", ()))}
        self.last_action, self.plays = 0, [0] * self.decisions.count
        """Kept only for an adversary that watches the learner."""
        self.probabilities: Optional[Row] = None
        """The latest that the learner has shown."""
        self.played: List[Any] = []
        """Since the last `settle`: indices from 0, or points."""
        self.contexts: List[Row] = []
        """Those of the round that is about to be played."""
        self.value = 0.0
        """On a convex set with full feedback: what bandit feedback would have been in the last round, without noise."""
        self._scored: List[Any] = []
        self._totals, self._earned, self._benchmark = [0.0] * len(game.phases[0].gains[0]), 0.0, 0.0
        self._count, self._first, self._full = self.decisions.count, game.first_arm, game.full
        self._sign, self._on_arms = -1 if game.losses else 1, type(self.decisions) is ArmSet
        self._is_plain, self._low, self._high = self._on_arms and not game.full, game.low, game.high
        self._noises = normals(game.noise, rng) if game.noise else None
        self._is_watched = any(phase.pick in ADAPTIVE_PICKS for phase in game.phases)
        self._gain: Any = self.decisions.gain if self._on_arms else self._gain_in_range
        self._rounds: Iterator[Any] = chain.from_iterable(self._stretches())
        if game.phases[0].contexts:
            self._coming = next(self._rounds)
            self._rounds = self._one_ahead(self._rounds)

    def step(self, action: Any) -> Any:
        """What the learner is told. The adversary moves before the action is written down, and so cannot see it."""
        paid, scored, chance = next(self._rounds)
        played: Any = action - self._first if type(action) is int else -1
        if not 0 <= played < self._count:
            played = self._read_index(action) if self._count else self._read_point(action)
        if self._is_watched:
            self.plays[played] += 1
            self.last_action = played
        self.played.append(played)
        self._scored.append(scored)
        told = paid[played] + 0.0 if self._is_plain else self._told(paid, played)
        if chance is None:
            return told
        if self._noises:
            return told + chance
        return self._high if self._low + (self._high - self._low) * chance < told else self._low

    def settle(self) -> None:
        """Adds up the latest rounds, which is far cheaper than doing so one by one."""
        if self.played and not self.game.comparators:
            self._earned += sum(map(self._gain, self._scored, self.played))
            if self.game.dynamic:
                extreme, gains = min if self.game.losses else max, self.decisions.gains
                self._benchmark += sum(times * extreme(gains(row)) for row, times in repeats(self._scored))
            else:
                self._totals = list(map(operator.add, self._totals, column_sums(self._scored)))
        del self.played[:], self._scored[:]

    def regret(self) -> float:
        """At the end of the game."""
        self.settle()
        game, sign = self.game, self._sign
        if game.dynamic or game.comparators:
            regret = sign * (self._benchmark - self._earned)
            return regret if game.ceiling is None else min(regret, game.ceiling) if regret > 0 else 0.0
        totals = [sign * total for total in self._totals]
        best = self.decisions.best(totals) if game.against is None else self.decisions.gain(totals, game.against)
        return float(best + sign * (game.offset * game.horizon - self._earned))

    def _told(self, paid: Any, played: Any) -> Any:
        """Before any coin or noise on a single number."""
        if self.game.comparators:
            told = self._against_comparator(paid, played)
        elif self._full:
            told = list(paid)
            self.value = 0.0 if self._count else self._gain(paid, played)
        else:
            told = self._gain(paid, played)
        return list(map(operator.add, told, self._noises)) if self._full and self._noises else told

    def _against_comparator(self, move: Any, point: Row) -> Any:
        """Scores the round at once, since a curved gain is too dear to work out twice."""
        (row, curve, benchmark), game, sign = move, self.game, self._sign
        piece, height = top_piece(curve, point)
        value = game.offset + sign * curved_gain(row, curve, point, height)
        if game.ceiling is None:
            value = min(max(value, game.low), game.high)
        elif sign * self._earned > DECISIVE_LEAD:
            self.value = 0.0
            return [0.0] * len(point) if self._full else 0.0
        else:
            self._earned += sign * CANCELLATION * game.gradient * sum(map(abs, point))
        self.value = value
        self._earned += value - benchmark
        if not self._full:
            return value
        if curve.weights:
            piece = [slope + 2 * w * (x - c) for slope, w, x, c in zip(piece, curve.weights, point, curve.centre)]
        return list(map(operator.sub, piece, row) if game.losses else map(operator.sub, row, piece))

    def _one_ahead(self, rounds: Iterator[Any]) -> Iterator[Any]:
        """Since a round's contexts are shown before it is played."""
        while True:
            current, self._coming = self._coming, next(rounds, self._coming)
            yield current

    def _read_index(self, action: Any) -> int:
        with suppress(TypeError):
            number = action[0] if getattr(action, "shape", None) == (1,) and not self._indices else action
            if "bool" not in type(number).__name__ and 0 <= operator.index(number) - self._first < self._count:
                return int(operator.index(number) - self._first)
        with suppress(TypeError, ValueError, KeyError):
            return self._indices[tuple(map(float, action))]
        raise IllegalAction(f"an integer from {self._first} to {self._first + self._count - 1}")

    def _read_point(self, action: Any) -> Row:
        try:
            point = list(map(float, action)) if hasattr(action, "__len__") else [float(action)]
        except (TypeError, ValueError):
            point = []
        if len(point) == len(self._totals) and all(map(math.isfinite, point)):
            inside = nearest(self.game.decisions, point)
            if inside is point or max(map(abs, map(operator.sub, point, inside))) <= SLACK * max(1, *map(abs, inside)):
                return inside
        raise IllegalAction("a point of the set")

    def _gain_in_range(self, row: Row, played: Any) -> Any:
        """Which rounding might otherwise leave."""
        return min(max(self.game.offset + self.decisions.gain(row, played), self.game.low), self.game.high)

    def _stretches(self) -> Iterator[Iterator[Any]]:
        """Runs of rounds. Each has the row that is paid, the row that is scored, and a coin's toss, noise or None."""
        game, rng, in_means = self.game, self._rng, self.game.against is not None or self.game.dynamic
        coins, first = Bernoulli(game.low, game.high), game.phases[0]
        steady = len(game.phases) == len(first.gains) == 1 and self._on_arms
        if steady and first.bernoulli and not (in_means or game.full) and (game.low, game.high) == (0, 1):
            yield from coins.draw_in_bulk(first.gains[0], rng)
        pairs: Any = {id(phase): list(zip(phase.gains, scored_rows(phase, in_means))) for phase in game.phases}
        for phase, point in with_comparators(game.phases, game.comparators):
            pairs[id(phase)] = [(self._move(row, curve, point), None) for row, curve in moves(phase)]
        for passes, phases in schedule(game.phases, game.horizon):
            for phase, rounds in chain.from_iterable(repeat(phases, passes)):
                rows = islice(self._shown(phase) if phase.contexts else self._picked(phase, pairs[id(phase)]), rounds)
                if phase.bernoulli and self._on_arms and (game.full or not in_means):
                    yield coins.draw(rows, rng, in_means)
                    continue
                # Only the played action's coin is ever seen, so one does for all.
                chances: Any = iter(rng.random, None) if phase.bernoulli else None if game.full else self._noises
                yield map(operator.add, rows, zip(chances or repeat(None)))

    def _move(self, row: Row, curve: Any, comparator: Row) -> Any:
        """The row as gains, its curve, and what the comparator would be told."""
        row = [self._sign * entry for entry in row]
        curve = curve or SimpleNamespace(pieces=[[0.0] * (len(row) + 1)], weights=(), centre=())
        return row, curve, self.game.offset + self._sign * curved_gain(row, curve, comparator)

    def _shown(self, phase: "Phase") -> Iterator[Tuple[Row, Row]]:
        low, high = self.game.low, self.game.high
        for contexts, means in draw_contexts(phase, self._count, self._rng):
            self.contexts = contexts
            if not low <= min(means) <= max(means) <= high:  # By rounding.
                means = [min(max(mean, low), high) for mean in means]
            yield means, means

    def _picked(self, phase: "Phase", rows: List[Any]) -> Iterator[Any]:
        if phase.pick == "cycle" or len(rows) == 1:
            return cycle(rows)
        if phase.pick == "random":
            return (rows[int(uniform * len(rows))] for uniform in iter(self._rng.random, None))
        return ADAPTIVE_PICKS[phase.pick](phase, rows, self)


def repeats(rows: List[Any]) -> List[Tuple[Any, int]]:
    """Most adversaries repeat a few rows, which are then added up once each."""
    if rows[0] == rows[-1] and rows.count(rows[0]) == len(rows):
        return [(rows[0], len(rows))]
    counts = Counter(map(id, rows))
    return [(row, counts[key]) for key, row in dict(zip(map(id, rows), rows)).items()]


def column_sums(rows: List[Any]) -> List[float]:
    if type(rows[0]) is bytearray:
        tosses, arms = b"".join(rows), len(rows[0])
        return [tosses[arm::arms].count(1) for arm in range(arms)]
    if len(rows) > 16 and len(set(map(id, rows[:16]))) < 16:
        rows = [[times * entry for entry in row] for row, times in repeats(rows)]
    return list(map(sum, zip(*rows)))
