"""How a comparison spends its time: many short games, since most differences show at once, and then longer ones."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from itertools import islice

from msgspec.structs import replace

from verify.checker.ruling import insist
from verify.claims.games import DecisionSet, Game, action_count, dimension_of
from verify.claims.trials import Comparison, Difference, Discrepancy, Trials
from verify.support.progress import say
from verify.trials.adversaries import in_turns
from verify.trials.auditing.comparing.frequencies import Frequencies
from verify.trials.auditing.comparing.games import games_for
from verify.trials.auditing.comparing.pairs import OutOfTime, Pair, Players
from verify.trials.auditing.comparing.retuning import fitting_value
from verify.trials.auditing.comparing.round_by_round import IsRandom, RoundByRound
from verify.trials.auditing.planning import round_number
from verify.trials.candidates import kind_of
from verify.trials.search import Failure

_LENGTHS = (40, 400, 3000, 20_000, 100_000)
_MOST_NUMBERS = 1_000_000
"""In the record of one game."""
_GAMES = (48, 24, 10, 4, 2)
"""Of each length, for each `_USUAL_SECONDS` that there are."""
_USUAL_SECONDS = 20
_DEARER = 1.6
"""Frequencies get so many times the time."""
_CONFIRMED = ("actions", "iterates")
_PATIENCE = 8
_FOR_A_SHORT_HISTORY = 3.0
"""Seconds, at least, once frequencies are known to differ."""
_SHORTENING = 0.25
"""Of the time."""


class Comparer:
    """`starts` has the least horizon for each decision set."""

    def __init__(self, players: Players, starts: Mapping[DecisionSet, int]) -> None:
        self.players, self.starts, self.statement = players, starts, players.learner.statement
        self._games = cache(lambda decisions, horizon: games_for(self.statement, decisions, horizon))
        self._openings = [game for game, _ in self._plays(_LENGTHS[0])[: _GAMES[0]]]
        self.each_round, self.frequencies = RoundByRound(players, self._openings[0]), Frequencies(players)
        self.compared: Comparison = self.each_round.compared

    def noted_in(self, trials: Trials) -> Trials:
        call = self.players.reference.call_text(self.each_round.readings[0])
        if not self.statement.bound:
            lengths = self.players.lengths
            kinds = dict[str, tuple[int, ...]]()
            for game, length in lengths.items():
                kinds[kind_of(game)] = max((length,), kinds.get(kind_of(game), ()))
            trials = replace(trials, search=replace(trials.search, games=len(lengths), kinds=kinds))
        return replace(trials, compared_rounds=self.players.rounds, compared=self.compared, reference_call=call)

    def doubt(self) -> str:
        """Why it cannot be said that the two agree, if it cannot."""
        if self.players.doubt:
            return (
                f"it may differ from its reference: {self.players.doubt}, but fresh trials did not confirm that in time"
            )
        if self.players.near_miss:
            return (
                f"it did not play as its reference {self.players.near_miss}, but rounding could explain that: "
                "compare them with a larger ridge, or a range of gains that is nearer to 0"
            )
        if not self.players.rounds:
            return "in no round could the learner be compared with its reference"
        left = " or ".join(sorted(self.players.kinds_left))
        return left and f"the budget did not pay for a comparison against {left} adversaries: raise --budget"

    def run(self, seconds: float, most: float) -> None:
        """Raises `Failure` at a difference. To confirm one, it may take the `most` seconds in all."""
        say(f"comparing it with {self.players.reference.subject.name}")
        self.players.deadline = self.players.clock() + min(most, _PATIENCE * seconds)
        with suppress(OutOfTime):
            try:
                self.players.begin(self._openings)
                self.each_round.study_reference(self._openings)
                self._round_by_round(seconds)
            except IsRandom:
                self.compared = "frequencies"
                self.players.begin(self._openings)
                self._by_frequencies(_DEARER * seconds)

    def repeat(self, found: Difference | Discrepancy) -> Difference | Discrepancy | None:
        """The same evidence, if it still comes out."""
        again: Difference | Discrepancy | None = found
        if isinstance(found, Difference) and found.pairs:
            is_own = found.compared in ("frequencies", "totals")
            rounds = range(found.round, 1 + (found.round if is_own else found.game.horizon))
            insist(found.paired_rounds in rounds and found.first_seed >= 0, "the pairs' rounds or seeds make no sense")
            insist(found.reference_call == self.players.reference.call_text(), "the reference is built otherwise")
        if isinstance(found, Difference) and found.compared in ("frequencies", "totals"):
            batches = self.frequencies.pairs(found)
        else:
            with suppress(IsRandom):
                self.each_round.study_reference(self._openings)
            again = self.each_round.first_in(found.game, found.seed, found.round)
            if not (isinstance(found, Difference) and found.pairs and again):
                return again
            batches = self.each_round.pairs(found)
        pairs: list[Pair] = []
        with suppress(IsRandom):
            for batch in islice(batches, 10 * len(found.pairs)):
                if len(pairs := [*pairs, *batch]) >= len(found.pairs):
                    break
        same = len(pairs) >= len(found.pairs) and all(
            abs(old - new) <= (1 + abs(old)) / 10**6
            for both in zip(found.pairs, pairs, strict=False)
            for old, new in zip(*both, strict=True)
        )
        insist(same, "played again, the learner and its reference give other pairs")
        return again

    def _plays(self, length: int) -> list[tuple[Game, int]]:
        """Games on each set in turn, with the rounds of each that are to be played."""
        lists = []
        for decisions, start in self.starts.items():
            size = max(action_count(decisions), dimension_of(decisions))
            rounds = max(4 * size, min(length + 3 * size * (length == _LENGTHS[0]), _MOST_NUMBERS // size))
            horizon = self.statement.horizon or max(start, round_number(rounds))
            lists.append([(game, min(rounds, horizon)) for game in self._games(decisions, horizon)])
        return in_turns(lists)

    def _lengths(self) -> list[int]:
        horizon = self.statement.horizon or _LENGTHS[-1]
        return [length for shorter, length in zip((0, *_LENGTHS), _LENGTHS, strict=False) if shorter < horizon]

    def _round_by_round(self, seconds: float) -> None:
        players, lengths = self.players, self._lengths()
        end, rate = players.clock() + seconds, 0.0
        for left, length in zip(range(len(lengths), 0, -1), lengths, strict=True):
            start, played = players.clock(), 0
            count = _GAMES[_LENGTHS.index(length)] * max(1, int(seconds / _USUAL_SECONDS))
            # Where a difference must be confirmed, that takes dozens of games as long.
            confirmable = (players.deadline - start) / 30 if self.compared in _CONFIRMED else math.inf
            affordable = min(end - start, confirmable) / rate if rate else math.inf
            if length > affordable:
                length, left = round_number(affordable / 1.5), 1
                if length < 2 * _LENGTHS[0]:
                    return
            # The short games are cheap, and a few of them are played however slow the learner is.
            for index, (game, rounds) in enumerate(self._plays(length)[:count]):
                if found := self.each_round.first_in(game, players.seeds(1)[0], rounds):
                    self._report(found, rounds, _SHORTENING * seconds)
                    return
                played += rounds
                if players.clock() > start + (end - start) / left and (rate or index >= 3) and players.may_stop():
                    break
            rate = (players.clock() - start) / played
            if left == 1:
                return

    def _report(self, first: Difference | Discrepancy, rounds: int, seconds: float) -> None:
        players, shortest = self.players, first
        end = players.clock() + seconds
        with suppress(OutOfTime):
            for game in [*self._openings, *self._openings]:
                if shortest.round == 1 or players.clock() > end:
                    break
                most = min(shortest.round - 1, game.horizon)
                shortest = self.each_round.first_in(game, players.seeds(1)[0], most) or shortest
            if isinstance(shortest, Difference) and players.reference.entry:
                plays = [(each.game, each.seed, each.round) for each in (shortest, first)]
                plays += [(game, players.seeds(1)[0], min(game.horizon, _LENGTHS[1])) for game in self._openings[:3]]
                shortest = replace(shortest, fits=fitting_value(self.each_round, plays))
        if isinstance(shortest, Discrepancy) or shortest.compared == "scores":
            raise Failure(shortest)
        assert isinstance(first, Difference)
        # A randomised learner may seldom differ so early.
        for found, length in ((shortest, shortest.round), (first, min(first.game.horizon, 4 * rounds))):
            if confirmed := self.each_round.confirmed(found, length):
                raise Failure(confirmed)
        players.doubt = f"in round {first.round:,} of the game “{first.game.adversary.name}” it played otherwise"

    def _by_frequencies(self, seconds: float) -> None:
        players, lengths = self.players, self._lengths()
        end, rate = players.clock() + seconds, 0.0
        for left, length in zip(range(len(lengths), 0, -1), lengths, strict=True):
            start, before = players.clock(), players.rounds
            # A test takes dozens of pairs of games, so there is no use in looking at longer ones than that allows.
            if rate * length * 30 > players.deadline - start or start > end:
                break
            is_last = rate * length * 200 > players.deadline - start
            if found := self.frequencies.search(self._plays(length), (end - start) / (1 if is_last else min(left, 3))):
                with suppress(OutOfTime):
                    found = self.frequencies.shortened(found, self._openings, max(_FOR_A_SHORT_HISTORY, seconds / 2))
                raise Failure(found)
            rate = (players.clock() - start) / max(1, players.rounds - before)
