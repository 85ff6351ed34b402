"""How an audit spends its time: probes, the reference, long games, a range of horizons, and a test."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

from msgspec.structs import replace

from verify.checker.bounds import terms_of
from verify.checker.games import is_fixed
from verify.claims.certificate import Inconclusive
from verify.claims.games import DecisionSet, Game, dimension_of
from verify.claims.trials import Crash, Seeding, Trials
from verify.support.claim import Finding
from verify.support.effort import PROFILES, Effort
from verify.support.progress import say
from verify.trials.adversaries import meeting_conditions, stock_games
from verify.trials.auditing import planning, probes
from verify.trials.auditing.draws import DrawWatch
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.introduction import introduce, refuse_if_miscalled
from verify.trials.auditing.references import Reference
from verify.trials.findings import exhibits_of, finding_of, informative_from
from verify.trials.search import Failure, RegretSearch

_SHORTEST = 200
_WITHOUT_A_BOUND = 2000
_LONGEST_PROBE = 2_000_000
_LONG_ENOUGH = 100_000
"""Even a slow learner plays this many rounds once, if the allowance for all long games pays for that."""
_PAST_16_BITS = 40_000
"""And this many, if the whole allowance does."""
_MOST_COMPARED = 1_000_000
"""Probabilities in one game."""

# Shares of the allowance.
_LONG_GAMES = 0.42
_EACH_HORIZON = 0.09
_GIVEN_HORIZON = 0.65
_REFINING = 0.12
_TESTING = 0.12
_PATIENCE = 3


def allowance_of(effort: Effort) -> float:
    """CPU seconds for the search. The rest of the budget is kept for confirming a violation."""
    usual = effort.budget == PROFILES[effort.profile].budget
    return effort.pick(5.0, 26.0, 1200.0) if usual else 0.5 * effort.budget


class Auditor:
    def __init__(
        self, harness: Harness, reference: Reference | None, sets: Sequence[DecisionSet], effort: Effort
    ) -> None:
        self.harness, self.reference, self.sets, self.effort = harness, reference, sets, effort
        self.statement = harness.statement
        self.speeds: dict[DecisionSet, probes.Speed] = {}
        self.seeding: Seeding | None = None
        self.compared = 0
        self.draws = DrawWatch(harness)
        self._stock = cache(lambda *game: meeting_conditions(self.statement, stock_games(self.statement, *game)))
        self.search = RegretSearch(
            self.statement,
            self._regrets,
            seed=effort.seed,
            allowance=allowance_of(effort),
            out_of_time=lambda: harness.seconds_used >= min(harness.deadline, self._final_deadline()),
            cost=self._cost,
        )

    def run(self) -> Finding:
        try:
            finding = self._audit()
        except Failure as failure:
            if isinstance(failure.evidence, Crash):
                refuse_if_miscalled(self.harness, failure.evidence)
            finding = Finding(failure.evidence, list(exhibits_of(self.search)))
        if isinstance(finding.evidence, Inconclusive):
            return finding
        # A learner may use its seed only after the rounds that were probed.
        varies = any(len(set(c.regrets)) > 1 and is_fixed(game.adversary) for game, c in self.search.candidates.items())
        evidence = replace(finding.evidence, seeding="own" if self.seeding == "ignored" and varies else self.seeding)
        evidence = replace(evidence, calls=self.harness.call_texts())
        if isinstance(evidence, Trials):
            evidence = replace(evidence, compared_rounds=self.compared)
        return Finding(evidence, finding.exhibits)

    def _audit(self) -> Finding:
        search, pinned = self.search, self.statement.horizon
        starts = {decisions: pinned or self._first_horizon(decisions) for decisions in self.sets}
        for decisions, start in starts.items():
            self._probe(decisions, pinned or min(start, _LONGEST_PROBE))
        if pinned:
            dearest = max(speed.cost(pinned) for speed in self.speeds.values())
            search.allowance = max(search.allowance, min(8 * dearest, 0.5 * self.effort.budget))
        whole = search.allowance
        if self.reference:
            self._compare(self.reference, starts, (0.15 if self.statement.bound else 0.5) * whole)
        if not self.statement.bound:
            if not self.compared:
                return Finding(Inconclusive("in no round did both the learner and its reference show probabilities"))
            return Finding(Trials(search.record(), ()))
        if pinned:
            self._sweep(starts, _GIVEN_HORIZON * whole, most_trials=16)
        else:
            self._vary_the_horizon(starts, whole)
        self._allow(2 * whole)
        search.refine(_REFINING * whole)
        self._allow(self.effort.budget)
        if not search.refuted:
            say("testing the hardest game on fresh seeds")
        search.conclude(_TESTING * whole, min(_PATIENCE * whole, self.harness.deadline - self.harness.seconds_used))
        return finding_of(search)

    def _first_horizon(self, decisions: DecisionSet) -> int:
        """Where the bound is down to half of the trivial one, so that a bad learner shows."""
        shortest = max(_SHORTEST, 10 * dimension_of(decisions))
        if not self.statement.bound:
            return max(shortest, _WITHOUT_A_BOUND)
        game = self._games(decisions, shortest)[0]
        start = informative_from(self.statement, game, 0.5) or informative_from(self.statement, game) or shortest
        return planning.round_number(max(start, shortest), up=True)

    def _probe(self, decisions: DecisionSet, horizon: int) -> None:
        seed, games = self.search.first_seed, self._games(decisions, horizon)
        if self.statement.bound and (self.statement.horizon or horizon < _LONGEST_PROBE):
            terms_of(self.statement, games[0])  # A bound without a value is bad input, whatever the learner does.
        self._allow(self.effort.budget)
        if not self.speeds:
            introduce(self.harness, games[0], seed)
        self.speeds[decisions] = speed = probes.measure(self.harness, games[0], seed)
        if self.seeding is None:
            noisy = next((game for game in games if not is_fixed(game.adversary)), games[0])
            self.seeding = probes.seeding_of(self.harness, noisy, seed, speed)

    def _compare(self, reference: Reference, starts: dict[DecisionSet, int], allowance: float) -> None:
        """Many short games, since most differences show at once, and then a few long ones."""
        say(f"comparing its probabilities with those of {reference.subject.name}")
        for count, share in ((24, 0.4), (2, 0.6)):
            for decisions, speed in self.speeds.items():
                # The reference plays each game twice more, and every round is written down.
                seconds, size = share * allowance / count / len(self.sets), dimension_of(decisions)
                rounds = max(4 * size, 20, min(_MOST_COMPARED // size, int(seconds / (4 * speed.round + 3e-5))))
                horizon = max(min(starts[decisions], _LONGEST_PROBE), planning.round_number(rounds))
                games = self._games(decisions, self.statement.horizon or horizon)[:count]
                for seed, game in enumerate(games, self.search.first_seed):
                    if self.harness.seconds_used < self._final_deadline() or not self.compared:
                        self.compared += reference.compare(self.harness, game, seed, min(rounds, game.horizon))

    def _vary_the_horizon(self, starts: dict[DecisionSet, int], whole: float) -> None:
        """Weights overflow under steady high gains, and underflow under low ones.

        If that is silent, a learner sticks to its first action or its last, so each gets a long game as the best.
        """
        shown = bool(self.harness.calls.shown_by)
        later = [*([] if shown else [("constant gap", 1)]), ("quarter gap, low gains", -1)]
        seconds = _LONG_GAMES * whole / len(self.sets)
        # A crash is the plainest fault to report, so one long game comes first.
        for decisions, speed in self.speeds.items():
            horizon = speed.horizon_within(seconds / (1 + len(later)))
            horizon = max(horizon, min(_LONG_ENOUGH, speed.horizon_within(seconds)))
            if speed.cost(_PAST_16_BITS) < whole:
                horizon = max(horizon, _PAST_16_BITS)
            self._play_long(decisions, horizon, "constant gap", 0)
        for step in range(planning.HORIZONS):
            share = _EACH_HORIZON * whole / len(self.sets)
            horizons = {
                decisions: planning.nth_horizon(step, starts[decisions], speed, share, speed.horizon_within(whole / 4))
                for decisions, speed in self.speeds.items()
            }
            self._sweep(horizons, _EACH_HORIZON * whole, most_trials=4)
        for leader in planning.rising(self.search.leaders())[:2]:
            self._lengthen(leader.game, whole / 10, trials=1)
        for leader in planning.traps(self.search.leaders())[:2]:
            self._lengthen(leader.game, whole / 50, trials=8)
        for decisions, speed in self.speeds.items():
            for pattern, which in later:
                self._play_long(decisions, speed.horizon_within(seconds / (1 + len(later))), pattern, which)

    def _lengthen(self, game: Game, seconds: float, trials: int) -> None:
        """The same adversary for as long as the seconds of one trial allow."""
        horizon = planning.round_number(self.speeds[game.decisions].horizon_within(seconds))
        self._allow(2 * self.search.allowance)
        longer = (
            other for other in self._games(game.decisions, horizon) if other.adversary.name == game.adversary.name
        )
        self.search.sweep(longer, seconds, trials)

    def _play_long(self, decisions: DecisionSet, horizon: int, pattern: str, which: int) -> None:
        games = [
            game
            for game in self._games(decisions, planning.round_number(horizon))
            if planning.pattern_of(game) == pattern
        ]
        game = games[min(which, len(games) - 1)]
        self._allow(2 * self._cost(game) + 1)
        if not self.search.over and (candidate := self.search.admit(game)):
            say(f"T = {game.horizon:,}: {game.adversary.name}")
            self.search.sample(candidate, 1)

    def _sweep(self, horizons: dict[DecisionSet, int], allowance: float, most_trials: int) -> None:
        self._allow(2 * allowance + self.search.allowance)
        if self.search.over:
            return
        lists = [planning.by_promise(self._games(*setting), self.search.leaders()) for setting in horizons.items()]
        games = [game for turn in zip_longest(*lists) for game in turn if game]
        say(f"T = {', '.join(f'{horizon:,}' for horizon in dict.fromkeys(horizons.values()))}: searching adversaries")
        trials = min(most_trials, int(allowance / sum(map(self._cost, games))))
        self.search.sweep(games, allowance, trials, harmless=True)

    def _games(self, decisions: DecisionSet, horizon: int) -> list[Game]:
        shown = bool(self.harness.calls.shown_by)
        games = self._stock(decisions, horizon)
        return [game for game in games if shown or all(phase.pick != "probability" for phase in game.adversary.phases)]

    def _regrets(self, game: Game, seeds: range) -> Iterator[float]:
        speed = self.speeds[game.decisions]
        trials = self.harness.trials(game, seeds, cost=speed.cost(game.horizon))
        if len(trials) == len(seeds) == 1:
            speed.revise(trials[0]["rounds"], self.harness.playing_seconds, cut=trials[0]["cut"])
        whole = [trial for trial in trials if not trial["cut"]]
        self.draws.watch(game, whole, self.search)
        return (trial["regret"] for trial in whole)

    def _cost(self, game: Game) -> float:
        return self.speeds[game.decisions].cost(game.horizon)

    def _final_deadline(self) -> float:
        """The budget is shared with this process and the reference's."""
        return self.effort.seconds_left() - (self.reference.seconds_used if self.reference else 0)

    def _allow(self, seconds: float) -> None:
        self.harness.deadline = min(self.harness.seconds_used + seconds, self._final_deadline())
