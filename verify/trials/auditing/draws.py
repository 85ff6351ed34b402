"""Does a learner draw its actions from the probabilities that it shows?"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from verify.checker.statistics import LEVEL, count_test
from verify.checker.trials import MAX_TRIALS
from verify.claims.games import DecisionSet, Game
from verify.claims.trials import SkewedDraws
from verify.maths.reals import ball
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.process import Message
from verify.trials.search import SEED_BLOCK, Failure, RegretSearch, stored

Tally = NDArray[np.float64]
"""For each event: how often it happened, and below that the sum of its probabilities."""

_SUSPICION = 1e-5
_PLAUSIBLE = 1e-2
_FRESH_BLOCK = 5
"""After those of the search and of the bound's tests."""


class DrawWatch:
    """Adds up the draws of each game, and of all. The first event that looks skewed gets the one test of draws."""

    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._tallies: dict[Game | DecisionSet, Tally] = {}
        self._tested = False
        self.shown_out_of_step = False
        """The probabilities fit the draws if they are taken a round late or early."""

    def watch(self, game: Game, trials: Sequence[Message], search: RegretSearch) -> None:
        if self._tested or not trials or not self._harness.subject.probabilities:
            return
        fresh = np.sum([[trial["happened"], trial["expected"]] for trial in trials], axis=0)
        for scope in (game, game.decisions):
            tally = self._tallies[scope] = fresh + self._tallies.get(scope, 0)
            surprises = _surprises(tally)
            event, events = int(abs(surprises).argmax()), len(surprises)
            happened, expected = tally[:, event]
            if abs(surprises[event]) > 3 and count_test(int(happened), stored(expected)) < _SUSPICION / events:
                self._tested = True
                clearest = self._clearest(game.decisions, event, np.sign(surprises[event]))
                self._test(clearest, event if event < events - 1 else None, search)
                return

    def _clearest(self, decisions: DecisionSet, event: int, sign: float) -> Game:
        games = (scope for scope in self._tallies if isinstance(scope, Game) and scope.decisions == decisions)
        return max(games, key=lambda game: sign * _surprises(self._tallies[game])[event])

    def _test(self, game: Game, action: int | None, search: RegretSearch) -> None:
        first, limit = search.first_seed + _FRESH_BLOCK * SEED_BLOCK, self._harness.seconds_used + search.allowance
        happened: list[int] = []
        expected: list[Fraction] = []
        total = Fraction(0)
        for seed in range(first, first + MAX_TRIALS):
            trials = self._harness.trials(game, [seed])
            if not trials or trials[0]["cut"] or self._harness.seconds_used > limit:
                return
            times, chance = tally_of(trials[0], action)
            happened.append(times)
            expected.append(chance)
            total += chance
            if count_test(sum(happened), total) < ball(LEVEL / 2):
                if any(self._fits(game, range(first, seed + 1), action, lag) for lag in (1, -1)):
                    self.shown_out_of_step = True
                    return
                raise Failure(SkewedDraws(game, search.record(), first, action, tuple(happened), tuple(expected)))

    def _fits(self, game: Game, seeds: range, action: int | None, lag: int) -> bool:
        """Do the draws fit the probabilities that were shown so many rounds later?"""
        tallies = [tally_of(trial, action) for trial in self._harness.trials(game, seeds, lag=lag)]
        expected = sum((chance for _, chance in tallies), Fraction(0))
        return bool(count_test(sum(times for times, _ in tallies), expected) > _PLAUSIBLE)


def _surprises(tally: Tally) -> NDArray[np.float64]:
    """In standard deviations, roughly."""
    return np.asarray((tally[0] - tally[1]) / np.sqrt(abs(tally[1]) + 1))


def tally_of(trial: Message, action: int | None) -> tuple[int, Fraction]:
    event = -1 if action is None else action
    return trial["happened"][event], stored(max(trial["expected"][event], 0))
