"""Playing a game by its rules: legal actions, the adversary's moves, noise, feedback and regret.

Workers import this file and reproduction scripts embed it, so it needs only the standard library of Python 3.6.
"""

# ruff: noqa: B905, UP006, UP035, UP045
import math
import operator
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import chain, cycle, islice, repeat
from random import Random
from typing import TYPE_CHECKING, Any, Iterator, List, Optional, Sequence, Tuple

if TYPE_CHECKING:
    from verify.claims.adversary import Phase
if __name__ == "verify.trials.environment":  # A script has these above.
    from verify.checker.rules import ArmSet, BallSet, BoxSet, PointSet, Row, SimplexSet, dot, schedule, scored_rows

SLACK = 1e-6
"""For single precision: how far outside a convex set a point may be."""
DECISION_SETS = {"arms": ArmSet, "points": PointSet, "ball": BallSet, "box": BoxSet, "simplex": SimplexSet}


class IllegalAction(Exception):
    """The message says what a legal action is."""


def nearest(body: Any, point: Row) -> Row:
    """A point of the convex set near this one, which is itself if it is inside."""
    if isinstance(body, BoxSet):
        return [min(max(x, body.low), body.high) for x in point]
    if isinstance(body, BallSet):
        scale = max(1, dot(point, point) ** 0.5 / body.radius)
    else:
        point = [max(x, 1e-300) for x in point]
        scale = sum(point)
    return [x / scale for x in point]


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


class Bernoulli:
    """A family of rewards: each arm pays an end of the range, with its entry of the row as the mean."""

    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = low, high

    def draw(self, rows: Iterator[Tuple[Row, Row]], rng: Random, in_means: bool, full: bool) -> Iterator[Any]:
        low, high, width, uniform = self.low, self.high, self.high - self.low, rng.random
        for means, scored in rows:
            if in_means and not full:
                toss = low + width * uniform()  # Only the played arm's coin is ever seen, so one does for all.
                paid = [high if toss < mean else low for mean in means]
            else:
                paid = [high if low + width * uniform() < mean else low for mean in means]
            yield paid, scored if in_means else paid

    def draw_in_bulk(self, means: Row, rng: Random) -> Iterator[Any]:
        """Blocks of rounds on [0, 1]. A random byte decides each toss, but for one value in 256, which needs more."""
        tables = [(b"\1" * int(256 * mean) + b"\2" + bytes(255))[:256] for mean in means]
        while True:
            tosses = bytearray().join(rng.getrandbits(4096).to_bytes(512, "big").translate(each) for each in tables)
            for tie in re.finditer(b"\2", bytes(tosses)):
                tosses[tie.start()] = rng.random() < 256 * means[tie.start() // 512] % 1
            rows = [tosses[t::512] for t in range(512)]
            yield zip(rows, rows)


class Environment:
    """One play of a game. Call `step` in each round, and `settle` now and then so that memory stays small.

    `game` has the attributes of `verify.claims.games.Game` in floats, with the adversary's `phases`; the range `low`
    and `high`; `first_arm`; `full` for full feedback; and `losses` if all its numbers are losses.
    """

    def __init__(self, game: Any, rng: Random) -> None:
        self.game, self._rng = game, rng
        sizes = dict(vars(game.decisions))
        self.decisions: Any = DECISION_SETS[sizes.pop("kind")](**sizes)
        self._indices = {tuple(point): index for index, point in enumerate(sizes.get("points", ()))}
        self.last_action, self.plays = 0, [0] * self.decisions.count
        """Kept only for an adversary that watches the learner."""
        self.probabilities: Optional[Row] = None
        """The latest that the learner has shown."""
        self.played: List[Any] = []
        """Since the last `settle`: indices from 0, or points."""
        self._scored: List[Row] = []
        self._totals, self._earned = [0.0] * len(game.phases[0].gains[0]), 0.0
        self._count, self._first, self._full = self.decisions.count, game.first_arm, game.full
        self._on_arms = type(self.decisions) is ArmSet
        self._is_watched = any(phase.pick in ADAPTIVE_PICKS for phase in game.phases)
        self._gain: Any = self.decisions.gain if self._on_arms else self._gain_in_range
        self._rounds = chain.from_iterable(self._stretches())

    def step(self, action: Any) -> Any:
        """What the learner is told. The adversary moves before the action is written down, and so cannot see it."""
        paid, scored = next(self._rounds)
        played: Any = action - self._first if type(action) is int else -1
        if not 0 <= played < self._count:
            played = self._read_index(action) if self._count else self._read_point(action)
        if self._is_watched:
            self.plays[played] += 1
            self.last_action = played
        self.played.append(played)
        self._scored.append(scored)
        if self._full:
            return list(paid)
        return paid[played] + 0.0 if self._on_arms else self._gain(paid, played)

    def settle(self) -> None:
        """Adds up the latest rounds, which is far cheaper than doing so one by one."""
        if self.played:
            self._totals = list(map(operator.add, self._totals, column_sums(self._scored)))
            self._earned += sum(map(self._gain, self._scored, self.played))
        del self.played[:], self._scored[:]

    def regret(self) -> float:
        """At the end of the game."""
        self.settle()
        game, sign = self.game, -1 if self.game.losses else 1
        totals = [sign * total for total in self._totals]
        best = self.decisions.best(totals) if game.against is None else self.decisions.gain(totals, game.against)
        return float(best + sign * (game.offset * game.horizon - self._earned))

    def _read_index(self, action: Any) -> int:
        with suppress(TypeError):
            number = action[0] if getattr(action, "shape", None) == (1,) and not self._indices else action
            if "bool" not in type(number).__name__ and 0 <= operator.index(number) - self._first < self._count:
                return int(operator.index(number) - self._first)
        with suppress(TypeError, ValueError, KeyError):
            return self._indices[tuple(map(float, action))]
        raise IllegalAction(f"an integer from {self._first} to {self._first + self._count - 1}")

    def _read_point(self, action: Any) -> Row:
        with suppress(TypeError, ValueError):
            point = [float(x) for x in action] if hasattr(action, "__len__") else [float(action)]
            if len(point) == len(self._totals) and all(map(math.isfinite, point)):
                inside = nearest(self.decisions, point)
                if max(map(abs, map(operator.sub, point, inside))) <= SLACK * max(1, *map(abs, inside)):
                    return inside
        raise IllegalAction("a point of the set")

    def _gain_in_range(self, row: Row, played: Any) -> Any:
        """Which rounding might otherwise leave."""
        return min(max(self.game.offset + self.decisions.gain(row, played), self.game.low), self.game.high)

    def _stretches(self) -> Iterator[Iterator[Tuple[Row, Row]]]:
        """Runs of rounds, each of which is the row that is paid and the row that is scored."""
        game, rng, in_means = self.game, self._rng, self.game.against is not None
        coins, first = Bernoulli(game.low, game.high), game.phases[0]
        steady = len(game.phases) == len(first.gains) == 1
        if steady and first.bernoulli and not (in_means or game.full) and (game.low, game.high) == (0, 1):
            yield from coins.draw_in_bulk(first.gains[0], rng)
        for passes, phases in schedule(game.phases, game.horizon):
            paired = [(phase, rounds, list(zip(phase.gains, scored_rows(phase, in_means)))) for phase, rounds in phases]
            for phase, rounds, pairs in chain.from_iterable(repeat(paired, passes)):
                rows = islice(self._picked(phase, pairs), rounds)
                yield coins.draw(rows, rng, in_means, game.full) if phase.bernoulli else rows

    def _picked(self, phase: "Phase", rows: List[Any]) -> Iterator[Any]:
        if phase.pick == "cycle" or len(rows) == 1:
            return cycle(rows)
        if phase.pick == "random":
            return (rows[int(uniform * len(rows))] for uniform in iter(self._rng.random, None))
        return ADAPTIVE_PICKS[phase.pick](phase, rows, self)


def column_sums(rows: List[Any]) -> List[float]:
    """Most adversaries repeat a few rows, which are then added up once each."""
    if type(rows[0]) is bytearray:
        tosses, arms = b"".join(rows), len(rows[0])
        return [tosses[arm::arms].count(1) for arm in range(arms)]
    repeats = Counter(map(id, rows))
    if 4 * len(repeats) > len(rows):
        return list(map(sum, zip(*rows)))
    distinct = dict(zip(map(id, rows), rows)) if len(repeats) > 1 else {id(rows[0]): rows[0]}
    return column_sums([[repeats[key] * entry for entry in row] for key, row in distinct.items()])
