"""Comparing with a randomised reference: how often the learner does what, after the same histories."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from verify.checker.ruling import insist
from verify.claims.games import Arms, ConvexSet, Game, action_count
from verify.claims.trials import Difference
from verify.trials.auditing.comparing.pairs import CONTROL, STORED_ROUNDS, Actions, Pair, Players, in_batches
from verify.trials.auditing.worker.following import EVENTS, STAGES, SUMS
from verify.trials.search import stored

Totals = NDArray[np.float64]
"""For each stage and event, a total and its variance."""

# In standard deviations.
_PROMISING, _NEEDS_CONTROL, _WORTH_A_TEST = 3.2, 4.0, 4.5
_FEWEST_TRIALS = 6
_BATCH_ROUNDS = 400
_KEPT_TESTS = 2
"""For finding a short history."""
_SHORT_BATCH, _SHORT_GAMES = 200, 3


@dataclass
class _Observations:
    game: Game
    rounds: int
    own: list[Totals] = field(default_factory=list)
    control: list[Totals] = field(default_factory=list)
    tested: bool = False

    @property
    def suspicion(self) -> str:
        return f"in the game “{self.game.adversary.name}” its frequencies look wrong"

    def surprises(self) -> NDArray[np.float64]:
        """Without a control, the reference's own totals are taken to have the mean 0, as they mostly do."""
        means, variances = zip(*(_moments(side) for side in (self.own, self.control) if side), strict=True)
        size = np.maximum(1, abs(means[0]))
        return np.asarray(abs(means[0] - sum(means[1:])) / np.sqrt(sum(variances) + (1e-4 * size) ** 2))

    def surprise(self) -> float:
        return 0.0 if self.tested else float(self.surprises().max())


def events_in(game: Game) -> tuple[str, ...]:
    return SUMS if isinstance(game.decisions, ConvexSet) else EVENTS


def _moments(trials: Sequence[Totals]) -> tuple[Totals, Totals]:
    """The mean and its variance."""
    totals, variances = np.moveaxis(np.array(trials), -1, 0)
    seen = totals.var(axis=0, ddof=1) if len(trials) > 1 else 0
    return totals.mean(axis=0), np.maximum(seen, variances.mean(axis=0) + variances.any() / len(trials)) / len(trials)


class Frequencies:
    def __init__(self, players: Players) -> None:
        self.players = players

    def search(self, plays: Sequence[tuple[Game, int]], seconds: float) -> Difference | None:
        """A look at each game for half of the time, and then ever more trials of those that look odd."""
        clock, observed = self.players.clock, []
        start = clock()
        for game, rounds in plays:
            observed.append(seen := _Observations(game, rounds))
            self._double(seen)
            if found := self._pursue(seen):
                return found
            if clock() > start + seconds / 2 and self.players.may_stop():
                break
        while observed and clock() < start + seconds:
            # Chance leaves a surprise as it is, however many trials there are.
            seen = max(observed, key=lambda each: (each.surprise() - np.log2(len(each.own)) / 3, not each.tested))
            self._double(seen, most=max(2, 16 * _BATCH_ROUNDS // seen.rounds))
            if found := self._pursue(seen):
                return found
        return None

    def _pursue(self, seen: _Observations) -> Difference | None:
        players = self.players
        while seen.surprise() > _PROMISING and players.tests_left > _KEPT_TESTS:
            if seen.control and len(seen.own) >= _FEWEST_TRIALS and seen.surprise() > _WORTH_A_TEST:
                return self._test(seen)
            if players.clock() > players.deadline:
                if seen.surprise() > _WORTH_A_TEST + 1:
                    players.doubt = seen.suspicion
                break
            if seen.control or seen.surprise() < _NEEDS_CONTROL:
                self._double(seen)
            else:
                seen.control = self._totals(seen.game, players.seeds(len(seen.own)), seen.rounds, control=True)
        return None

    def _double(self, seen: _Observations, most: int = 2000) -> None:
        on_convex = isinstance(seen.game.decisions, ConvexSet)
        first = max(_FEWEST_TRIALS if on_convex else 1, _BATCH_ROUNDS // seen.rounds)
        seeds = self.players.seeds(min(most, len(seen.own)) or first)
        seen.own += self._totals(seen.game, seeds, seen.rounds)
        if seen.control or on_convex:
            seen.control += self._totals(seen.game, seeds, seen.rounds, control=True)
        self.players.count(seen.game, seen.rounds, len(seeds))

    def _totals(self, game: Game, seeds: range, rounds: int, *, control: bool = False) -> list[Totals]:
        plays = (self.players.control if control else self.players.play)(game, seeds, rounds)
        trials = [(seed + CONTROL * control, actions) for seed, actions in zip(seeds, plays, strict=True)]
        return list(np.array(self.players.reference.answer(game, seeds[0], "add_up", trials=trials)["totals"]))

    def _test(self, seen: _Observations) -> Difference | None:
        surprises, seen.tested = seen.surprises(), True
        # The earliest stage that shows it nearly as well is the cheapest.
        stage = int(np.argmax(surprises.max(axis=1) >= 0.75 * surprises.max()))
        event = events_in(seen.game)[int(surprises[stage].argmax())]
        first, rounds = self.players.fresh_seed(), max(1, seen.rounds // STAGES[stage])
        found = Difference(seen.game, first, rounds, "totals", self.players.reference.call_text(), event=event)
        found = replace(found, first_seed=first, paired_rounds=rounds)
        pairs = self.players.test(self.pairs(found), seen.suspicion)
        return replace(found, pairs=pairs) if pairs else None

    def pairs(self, found: Difference) -> Iterator[list[Pair]]:
        game, rounds, players = found.game, found.paired_rounds, self.players
        if found.compared == "totals":
            insist(found.event in events_in(game), "what was counted is unknown")
            event = events_in(game).index(found.event)
            for seeds in in_batches(found.first_seed, max(2, min(20, 4 * _BATCH_ROUNDS // rounds))):
                sides = (self._totals(game, seeds, rounds, control=control) for control in (False, True))
                yield [(stored(a[-1, event, 0]), stored(b[-1, event, 0])) for a, b in zip(*sides, strict=True)]
            return
        turns = (*(played for played, _ in found.history), found.played)
        insist(len(turns) == rounds and all(len(turn) == 1 for turn in turns), "the history is not whole")
        # Fresh learners are not forced through the history, which not all could bear. Those that play it count.
        *history, action = (int(turn[0]) for turn in turns)
        waiting: tuple[list[Fraction], list[Fraction]] = ([], [])
        for seeds in in_batches(found.first_seed, _SHORT_BATCH):
            for side, play in zip(waiting, (players.play, players.control), strict=True):
                side += [
                    Fraction(run[-1] == action) for run in play(game, seeds, rounds, found.seed) if run[:-1] == history
                ]
            yield (batch := list(zip(*waiting, strict=False)))
            for side in waiting:
                del side[: len(batch)]

    def shortened(self, found: Difference, games: Sequence[Game], seconds: float) -> Difference:
        """One short history after which an action's frequency differs, if one shows in the time."""
        players, games = self.players, [found.game, *games]
        fewest = min(action_count(game.decisions) for game in games)
        games = [game for game in dict.fromkeys(games) if game.decisions == Arms(fewest)][:_SHORT_GAMES]
        end = min(players.clock() + seconds, players.deadline)
        players.deadline = end + seconds
        openings = [_Openings(game, players.seeds(1)[0]) for game in games]
        while openings and players.tests_left and players.clock() < end:
            for each in openings:
                each.grow(players)
            odd = [
                (len(run), -surprise, index, run)
                for index, each in enumerate(openings)
                for surprise, run in each.oddities()
            ]
            if odd:
                _, _, index, run = min(odd)
                game, first = openings[index].game, players.fresh_seed()
                fields = {"compared": "frequencies", "first_seed": first, "paired_rounds": len(run)}
                short = players.difference(game, openings[index].seed, list(run), **fields)
                if pairs := players.test(self.pairs(short), ""):
                    return replace(short, pairs=pairs)
        return found


class _Openings:
    """How often each of the two opens a game in each way, against the very same gains."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.seed = game, seed
        self.counts: tuple[Counter[tuple[int, ...]], ...] = (Counter(), Counter())

    def grow(self, players: Players) -> None:
        seeds, rounds = players.seeds(_SHORT_BATCH), min(STORED_ROUNDS, self.game.horizon)
        for counts, play in zip(self.counts, (players.play, players.control), strict=True):
            runs: list[Actions] = play(self.game, seeds, rounds, self.seed)
            counts.update(tuple(run[:end]) for run in runs for end in range(rounds + 1))

    def oddities(self) -> Iterator[tuple[float, tuple[int, ...]]]:
        """None if the two open differently: that is a matter of ties, which would then be taken for the fault."""
        arms = action_count(self.game.decisions)
        if any(self._surprise((arm,)) > _PROMISING for arm in range(arms)):
            return
        for run in self.counts[0] | self.counts[1]:
            if run and (surprise := self._surprise(run)) > _PROMISING + 0.2 * len(run):
                yield surprise, run

    def _surprise(self, run: tuple[int, ...]) -> float:
        (a, m), (b, n) = ((counts[run], counts[run[:-1]]) for counts in self.counts)
        if min(m, n) < 20 or a + b in (0, m + n):
            return 0.0
        pooled = (a + b) / (m + n)
        return abs(a / m - b / n) / sqrt(pooled * (1 - pooled) * (1 / m + 1 / n))
