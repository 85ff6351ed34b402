"""An audit from start to end: probes, the baseline, the reference, and the search for a game that breaks the bound."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from verify.checker.bounds import terms_of
from verify.checker.games import is_fixed
from verify.claims.certificate import Inconclusive
from verify.claims.games import DecisionSet, Game, dimension_of
from verify.claims.trials import Crash, Sample, Seeding, Trials
from verify.support.claim import Finding
from verify.support.effort import PROFILES, Effort
from verify.support.growth import informative_from
from verify.trials.adversaries import without_watchers
from verify.trials.auditing import planning, probes
from verify.trials.auditing.baselines import is_worse
from verify.trials.auditing.bound_search import BoundSearch
from verify.trials.auditing.comparing.pairs import Players
from verify.trials.auditing.comparing.plan import Comparer
from verify.trials.auditing.draws import DrawWatch
from verify.trials.auditing.finding_calls import find_calls
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.long_games import LongGames
from verify.trials.auditing.miscalls import refuse_if_miscalled
from verify.trials.auditing.references import Reference
from verify.trials.auditing.statements import sets_of
from verify.trials.findings import exhibits_of, finding_of
from verify.trials.hypotheses import games_within, is_within, nearest_horizon
from verify.trials.search import Failure, RegretSearch

_SHORTEST = 200
_WITHOUT_A_BOUND = 2000
_LONGEST_PROBE = 2_000_000
_SLOW_ROUND = 5e-5
"""In seconds. A learner that is slower gets more time, up to `_MOST_FOR_THE_SLOW` times as much."""
_MOST_FOR_THE_SLOW = 2.2


def allowance_of(effort: Effort, *, pinned: bool, seconds_a_round: float) -> float:
    """CPU seconds for the search, without the long games. The rest of the budget is kept for confirming a violation."""
    if effort.budget != PROFILES[effort.profile].budget:
        return (0.4 if pinned else 0.25) * effort.budget
    slowness = min(max(seconds_a_round / _SLOW_ROUND, 1), _MOST_FOR_THE_SLOW)
    return effort.pick(4.0 if pinned else 2.5, 5.0 * slowness, 600.0)


class Auditor:
    def __init__(self, harness: Harness, reference: Reference | None, effort: Effort, baseline: Sequence[Sample]):
        self.harness, self.reference, self.effort = harness, reference, effort
        self.statement, self.baseline = harness.statement, baseline
        self.long_games = LongGames(harness)
        self.speeds: dict[DecisionSet, probes.Speed] = {}
        self.seeding: Seeding | None = None
        self.comparer: Comparer | None = None
        self.draws = DrawWatch(harness)
        self._stock = cache(lambda *game: games_within(self.statement, *game))
        self.search = RegretSearch(
            self.statement,
            self._regrets,
            seed=effort.seed,
            allowance=effort.budget,
            out_of_time=lambda: harness.seconds_used >= min(harness.deadline, self._final_deadline()),
            cost=self._cost,
        )

    def run(self) -> Finding:
        try:
            with self.long_games:
                finding = self._audit()
        except Failure as failure:
            if isinstance(failure.evidence, Crash):
                refuse_if_miscalled(self.harness, failure.evidence)
            finding = Finding(failure.evidence, list(exhibits_of(self.search)))
        refutes = not isinstance(finding.evidence, Trials) or self.search.refuted
        if self.comparer and not refutes and (doubt := self.comparer.doubt()):
            return Finding(Inconclusive(doubt), finding.exhibits)
        if isinstance(finding.evidence, Inconclusive):
            return finding
        # A learner may use its seed only after the rounds that were probed.
        fixed = [c for game, c in self.search.candidates.items() if is_fixed(game.adversary) and not game.noise]
        varies = any(len(set(candidate.regrets)) > 1 for candidate in fixed)
        seeding = "own" if self.seeding in ("ignored", "deterministic") and varies else self.seeding
        evidence = replace(finding.evidence, seeding=seeding, calls=self.harness.call_texts())
        if isinstance(evidence, Trials) and self.comparer:
            evidence = self.comparer.noted_in(evidence)
        return Finding(evidence, finding.exhibits)

    def _audit(self) -> Finding:
        search, pinned = self.search, self.statement.horizon
        starts = self._first_horizons()
        for decisions, start in starts.items():
            self._probe(decisions, pinned or min(start, _LONGEST_PROBE))
        slowest = max(speed.round for speed in self.speeds.values())
        whole = allowance_of(self.effort, pinned=bool(pinned), seconds_a_round=slowest)
        if pinned:
            dearest = max(speed.cost(pinned) for speed in self.speeds.values())
            whole = max(whole, min(8 * dearest, self.effort.budget / 2))
        if self.baseline and is_worse(self.harness, search, self.baseline):
            return Finding(Trials(search.record(), (), samples=tuple(search.samples)))
        if self.reference:
            self._compare(self.reference, starts, (0.6 if self.statement.bound else 1.6) * whole)
        if not self.statement.bound:
            return Finding(Trials(search.record(), ()))
        plan = BoundSearch(search, self.speeds, self._games, self._allow, self.long_games, whole)
        plan.run(starts, lambda: self._final_deadline() - self.harness.seconds_used)
        return finding_of(search)

    def _first_horizons(self) -> dict[DecisionSet, int]:
        """For the decision sets that the hypotheses allow; or all if they allow none, so that the reason is heard."""
        starts = {each: self.statement.horizon or self._first_horizon(each) for each in sets_of(self.statement)}
        allowed = {
            each: start for each, start in starts.items() if is_within(self.statement, self._games(each, start)[0])
        }
        return allowed or starts

    def _first_horizon(self, decisions: DecisionSet) -> int:
        """Where the bound is down to half of the trivial one, so that a bad learner shows."""
        shortest = max(_SHORTEST, 10 * dimension_of(decisions))
        if self.statement.given:
            shortest = nearest_horizon(self.statement, self._games(decisions, shortest)[0], shortest)
        if not self.statement.bound:
            return max(shortest, _WITHOUT_A_BOUND)
        game = self._games(decisions, shortest)[0]
        start = informative_from(self.statement, game, 0.5) or informative_from(self.statement, game) or shortest
        return nearest_horizon(self.statement, game, planning.round_number(max(start, shortest), up=True))

    def _probe(self, decisions: DecisionSet, horizon: int) -> None:
        seed, games = self.search.first_seed, self._games(decisions, horizon)
        if self.statement.bound and (self.statement.horizon or horizon < _LONGEST_PROBE):
            terms_of(self.statement, games[0])  # A bound without a value is bad input, whatever the learner does.
        self._allow(self.effort.budget)
        if not self.speeds:
            (self.reference.find_calls_of_both if self.reference else find_calls)(self.harness, games[0], seed)
        self.speeds[decisions] = speed = probes.measure(self.harness, games[0], seed)
        if self.statement.given and not self.statement.horizon:
            speed.longest = nearest_horizon(self.statement, games[0], speed.longest)
        if self.seeding is None:
            noisy = next((game for game in games if game.noise or not is_fixed(game.adversary)), games[0])
            self.seeding = probes.seeding_of(self.harness, noisy, seed, speed)

    def _compare(self, reference: Reference, starts: dict[DecisionSet, int], allowance: float) -> None:
        self._allow(self.effort.budget)
        horizons = {
            decisions: self.statement.horizon or min(start, _LONGEST_PROBE) for decisions, start in starts.items()
        }
        self.comparer = Comparer(Players(self.harness, reference, self.search.first_seed), horizons)
        left = self.harness.deadline - self.harness.seconds_used
        self.comparer.run(min(allowance, 0.4 * left), (0.6 if self.statement.bound else 0.9) * left)

    def _games(self, decisions: DecisionSet, horizon: int) -> list[Game]:
        games = self._stock(decisions, horizon)
        return games if self.harness.calls.shown_by else without_watchers(games)

    def _regrets(self, game: Game, seeds: range) -> Iterator[float]:
        speed = self.speeds[game.decisions]
        if (trials := self.long_games.outcome(game, seeds)) is None:
            trials = self.harness.trials(game, seeds, cost=speed.cost(game.horizon))
            if len(trials) == len(seeds) == 1:
                speed.revise(trials[0]["rounds"], self.harness.playing_seconds, cut=trials[0]["cut"])
        whole = [trial for trial in trials if not trial["cut"]]
        self.draws.watch(game, whole, self.search)
        return (trial["regret"] for trial in whole)

    def _cost(self, game: Game) -> float:
        return self.speeds[game.decisions].cost(game.horizon)

    def _final_deadline(self) -> float:
        """The budget is shared with this process, the reference's and that of the long games."""
        elsewhere = self.long_games.seconds_apart + (self.reference.seconds_used if self.reference else 0)
        return self.effort.seconds_left() - elsewhere

    def _allow(self, seconds: float) -> None:
        self.harness.deadline = min(self.harness.seconds_used + seconds, self._final_deadline())
