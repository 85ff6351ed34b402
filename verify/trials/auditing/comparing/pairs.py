"""Playing a learner and its reference alike, and the test on fresh seeds that tells them apart.

A reference that is fed a history may be wrong about it, as when its state is hidden or it assumes its own action. So
whatever is measured along the learner's play is measured along the reference's own too, and only the pairs are tested.
"""

import math
import time
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from verify.checker.discrepancies import MAX_PAIRED_TESTS, PAIRED_LEVEL, exceeds, paired_test
from verify.claims.games import Game
from verify.claims.trials import Difference
from verify.maths.reals import ball
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.references import Reference
from verify.trials.candidates import kind_of
from verify.trials.search import stored

Pair = tuple[Fraction, Fraction]
Actions = list[Any]

CONTROL = 5_000_000
"""Added to the seed of a learner's trial for the reference's."""
STORED_ROUNDS = 12
_TEST_SEEDS = 10_000_000
_MOST_PAIRS = 4000
_TOLD_APART = 3
"""Standard deviations, at which a test that ran out of time leaves a doubt."""


class OutOfTime(Exception):
    pass


class Players:
    """A learner and its reference, once the calls of both are known."""

    def __init__(self, learner: Harness, reference: Reference, first_seed: int) -> None:
        self.learner, self.reference, self.first_seed = learner, reference, first_seed
        self.rounds = 0
        """Those that were compared."""
        self.lengths: dict[Game, int] = {}
        """The most rounds that were compared in one trial of each game."""
        self.kinds_left = set[str]()
        """The kinds of adversary that are still to be played."""
        self.doubt = ""
        """A difference that showed, and that there was no time to confirm."""
        self.near_miss = ""
        """Where the learner's action was neither tied nor further from the best than rounding could explain."""
        self.tests_left = MAX_PAIRED_TESTS
        self.deadline = math.inf
        """For tests, in terms of `clock`."""
        self._next_seed = first_seed + 1

    def begin(self, games: Sequence[Game]) -> None:
        """A comparison that is to cover these games' kinds. What an earlier one found no longer counts."""
        self.rounds, self.lengths, self.doubt, self.kinds_left = 0, {}, "", set(map(kind_of, games))

    def count(self, game: Game, rounds: int, trials: int = 1) -> None:
        """Rounds in which the two were compared."""
        self.rounds += trials * rounds
        self.kinds_left.discard(kind_of(game))
        if rounds:
            self.lengths[game] = max(rounds, self.lengths.get(game, 0))

    def may_stop(self) -> bool:
        """No share of the time ends before each kind of adversary was played, unless all the time is up."""
        return not self.kinds_left or self.clock() > self.deadline

    def clock(self) -> float:
        return self.learner.seconds_used + self.reference.seconds_used + time.process_time()

    def seeds(self, count: int) -> range:
        """For the search."""
        self._next_seed += count
        return range(self._next_seed - count, self._next_seed)

    def play(self, game: Game, seeds: Sequence[int], rounds: int, adversary: int | None = None) -> list[Actions]:
        """The learner's actions. With the seed of an `adversary`, all trials meet the same gains."""
        return _actions(self.learner, game, seeds, rounds, adversary)

    def control(self, game: Game, seeds: Sequence[int], rounds: int, adversary: int | None = None) -> list[Actions]:
        with self.reference.refusing():
            return _actions(self.reference, game, [seed + CONTROL for seed in seeds], rounds, adversary)

    def fresh_seed(self) -> int:
        """The first of a test's, which this uses up."""
        self.tests_left -= 1
        assert self.tests_left >= 0
        return self.first_seed + _TEST_SEEDS * (MAX_PAIRED_TESTS - self.tests_left)

    def test(self, batches: Iterator[list[Pair]], suspicion: str) -> tuple[Pair, ...]:
        """The pairs, if they tell the two apart. The test may be stopped at any time, and is once it looks hopeless."""
        pairs: list[Pair] = []
        wins = losses = 0
        try:
            for batch in batches:
                pairs += batch
                wins += sum(exceeds(a, b) for a, b in batch)
                losses += sum(exceeds(b, a) for a, b in batch)
                unequal = wins + losses
                lead = abs(wins - losses) / math.sqrt(unequal or 1)
                if lead > 5 and paired_test(pairs) <= ball(PAIRED_LEVEL):
                    self.doubt = ""
                    return tuple(pairs)
                if (unequal >= 30 and lead < 0.1 * math.sqrt(unequal)) or len(pairs) > 50 * (1 + unequal):
                    return ()
                if len(pairs) >= _MOST_PAIRS or self.clock() > self.deadline:
                    break
        except OutOfTime:
            pass
        if abs(wins - losses) >= min(wins + losses, _TOLD_APART * math.sqrt(wins + losses)):
            self.doubt = suspicion
        return ()

    def difference(self, game: Game, seed: int, actions: Actions, **fields: Any) -> Difference:
        """At the last of these actions."""
        told = self.reference.answer(game, seed, "feedback_on", actions=actions[:-1], last=STORED_ROUNDS)["told"]
        history = tuple(zip(map(_row, actions[-1 - len(told) : -1]), map(_row, told), strict=True))
        fields = {"reference_call": self.reference.call_text()} | fields
        return Difference(game, seed, len(actions), history=history, played=_row(actions[-1]), **fields)


def _actions(player: Harness, game: Game, seeds: Sequence[int], rounds: int, adversary: int | None) -> list[Actions]:
    trials = player.trials(game, seeds, rounds=rounds, trace=True, adversary_seed=adversary)
    if len(trials) < len(seeds) or trials[-1]["cut"]:
        raise OutOfTime
    return [trial["actions"] for trial in trials]


def _row(values: Any) -> tuple[Fraction, ...]:
    return tuple(map(stored, values if isinstance(values, list) else [values]))


def in_batches(first: int, size: int) -> Iterator[range]:
    for start in range(first, first + CONTROL // 4 - size, size):
        yield range(start, start + size)
