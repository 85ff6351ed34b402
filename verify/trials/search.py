"""Looking for the game that breaks a regret bound: search on one sample, then confirm on fresh seeds."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from verify.certificates.figures import statistic_of
from verify.checker.bounds import terms_of
from verify.checker.games import check_game
from verify.checker.statistics import MAX_EXPERIMENTS
from verify.checker.trials import MAX_TRIALS, SUSPICIOUS_ERRORS, looks_broken, refutes
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import DecisionSet, Game
from verify.claims.trials import Crash, Experiment, Sample, Search, TrialEvidence, TrialStatement
from verify.trials.candidates import PLAIN_TRIALS, Candidate, Rank

SEED_BLOCK = 100_000
"""The search takes its seeds from the first block, and each test from a later one."""

_ENOUGH_TRIALS = 200
_GROSS_TRIALS = 15
_PROJECTED_TRIALS = 24
_FOR_AN_ERROR_BAR = 8
_HOPELESS = 3
"""A test is not planned to refute if that is likely to cost this many times what is left."""


class Failure(Exception):
    """Raised by a player: the learner has failed in a way that needs no test of the bound."""

    def __init__(self, evidence: TrialEvidence) -> None:
        super().__init__(evidence)
        self.evidence = evidence


class Crashed(Failure):
    evidence: Crash


def stored(value: float) -> Fraction:
    """Short enough to read. The checker's allowance for rounding covers the digits that are dropped."""
    return Fraction(f"{value:.10g}")


class RegretSearch:
    """Sweep and sample as often as you like, then `conclude`. Each does nothing once the bound is refuted.

    Allowances are in rounds, weighted by `cost`, so that a seed repeats a search. `allowance` is their intended sum:
    a violation that is cheap beside it is confirmed at once.
    """

    def __init__(
        self,
        statement: TrialStatement,
        play: Callable[[Game, range], Iterable[float]],
        *,
        seed: int,
        allowance: float,
        out_of_time: Callable[[], bool],
        batch: int = 1,
        cost: Callable[[Game], float] = lambda game: game.horizon,
    ) -> None:
        self.statement, self.allowance = statement, allowance
        self._play, self._out_of_time, self.batch, self.cost = play, out_of_time, batch, cost
        # Seeds stay below 2^31, as NumPy's global generator and many libraries need.
        self.first_seed = self._next_seed = seed % 2039 * 10 * SEED_BLOCK + seed // 2039 * 7919 % SEED_BLOCK
        self.chance = random.Random(seed)
        self.candidates: dict[Game, Candidate] = {}
        self.experiments: list[Experiment] = []
        self.samples: list[Sample] = []
        self.skipped: list[str] = []
        self.refuted = False
        self._most_tests = MAX_EXPERIMENTS - bool(statement.subject and statement.subject.baseline)
        self.spent = 0.0
        self.objection = ""
        """Why the last game that was passed over is outside the statement."""
        self._trials = self._rounds = 0

    @property
    def over(self) -> bool:
        return self.refuted or self._out_of_time() or self._next_seed - self.first_seed > SEED_BLOCK - MAX_TRIALS

    def admit(self, game: Game) -> Candidate | None:
        """None if the statement does not speak of the game."""
        if game not in self.candidates:
            try:
                check_game(self.statement, game)
                self.candidates[game] = Candidate(terms_of(self.statement, game), self.cost(game))
            except (Rejected, BadInput) as objection:
                self.objection = str(objection)
                return None
        return self.candidates[game]

    def leaders(self) -> list[Candidate]:
        """The games played in which the bound could break: the cheapest to refute first, then the tightest."""
        played = [c for c in self.candidates.values() if c.regrets and c.terms.breakable]
        return sorted(played, key=self.promise)

    def promise(self, candidate: Candidate) -> Rank:
        return min(candidate.effort_to_convince(), 100 * self.allowance), -candidate.share_of_bound()

    def sweep(self, games: Iterable[Game], allowance: float, trials: int = 1, *, harmless: bool = False) -> None:
        """Play the games in order while the allowance lasts; with `harmless`, also where the bound cannot break."""
        start = self.spent
        for game in games:
            if self.over or self.spent - start >= allowance:
                return
            candidate = self.admit(game)
            if candidate and (harmless or candidate.terms.breakable):
                self.sample(candidate, trials if candidate.terms.breakable else 1)
                self.test_if_cheap(candidate)

    def settle(self, allowance: float) -> None:
        """Play on where a trial was above the bound, until it is plain what the bound's own measure does."""
        limit = self.spent + allowance
        while not self.over and (doubt := next((c for c in self.leaders() if c.is_in_doubt()), None)):
            before, trials = len(doubt.regrets), min(len(doubt.regrets) // 2 + 1, (limit - self.spent) / doubt.cost)
            leader = self.leaders()[0]
            if trials < 1 or (len(leader.regrets) >= _FOR_AN_ERROR_BAR and leader.price() < _HOPELESS * allowance):
                return  # The test is the better use of the time.
            self.sample(doubt, int(trials))
            self.test_if_cheap(doubt)
            if len(doubt.regrets) == before:
                return

    def measure(self, candidate: Candidate, trials: int) -> None:
        """Keep a number of trials that is fixed beforehand, so that their mean is free of selection."""
        seeds = self.reserve(trials)
        if len(regrets := self.play(candidate, seeds)) == len(seeds):
            self.samples.append(Sample(candidate.game, seeds.start, tuple(map(stored, regrets))))

    def hardest_by_horizon(self, most_cost: float = math.inf) -> list[Candidate]:
        """From the shortest to the longest, on the decision set whose horizons span most."""
        hardest: dict[DecisionSet, dict[int, Candidate]] = {}
        for leader in sorted(self.leaders(), key=lambda leader: -leader.share_of_bound()):
            if leader.cost <= most_cost:
                hardest.setdefault(leader.game.decisions, {}).setdefault(leader.game.horizon, leader)
        widest = max(hardest.values(), key=lambda each: min(max(each) / min(each), 100), default={})
        return [widest[horizon] for horizon in sorted(widest)]

    def _test_growth(self, allowance: float) -> None:
        """For a bound in O: the longest horizon, the nearest that is a tenth of it, and the shortest."""
        games = self.hardest_by_horizon(allowance / _FOR_AN_ERROR_BAR if self.batch == 1 else math.inf)
        games = games or self.hardest_by_horizon()[:1]
        tenth = [each for each in games if 10 * each.game.horizon <= games[-1].game.horizon][-1:]
        wanted = list(dict.fromkeys([*games[-1:], *tenth, *games[:1], *games[::-1]]))[: self._most_tests]
        for candidate in (each for each in games if each in wanted):
            trials = min(_ENOUGH_TRIALS // 4, max(_FOR_AN_ERROR_BAR, int(allowance / len(wanted) / candidate.cost)))
            self._test(candidate, trials, trials)

    def _to_test(self, allowance: float) -> Candidate | None:
        """The leader; but if it is within the bound, the best of those whose test would give an error bar."""
        leaders = self.leaders()
        if leaders and leaders[0].share_of_bound() < 1 and self.batch == 1:
            leaders = [each for each in leaders if _FOR_AN_ERROR_BAR * each.cost <= allowance] or leaders
        return next(iter(leaders or self.candidates.values()), None)

    def conclude(self, allowance: float, patience: float) -> None:
        """Test the leader on fresh seeds. While a game looks broken, up to `patience` more may be spent on it."""
        if any(candidate.terms.order for candidate in self.leaders()):
            self._test_growth(allowance)
            return
        limit, usual_allowance = self.spent + allowance + patience, allowance
        while not self.refuted and len(self.experiments) < self._most_tests:
            leader = self._unsettled() or self._to_test(usual_allowance)
            if leader is None and not self.objection and self._out_of_time():
                return
            if leader is None:
                raise BadInput(f"no game meets the claim's conditions: {self.objection}")
            if leader.terms.breakable and leader.regrets and not self._unsettled():
                self._corroborate(leader, limit - self.spent)
                if leader is not self._to_test(usual_allowance):
                    continue
            usual = min(_ENOUGH_TRIALS, allowance / leader.cost) if leader.terms.breakable else 1
            self._test(leader, int(usual), int((limit - self.spent) / leader.cost))
            if self._out_of_time() or self.spent + leader.cost > limit or not self.leaders():
                return
            # A leader that was only lucky has now fallen back, and the next one deserves a look.
            overtaken = len(self.experiments) == 1 and self._to_test(usual_allowance) is not leader
            if not (overtaken or self._unsettled() or self.leaders()[0].price() < _HOPELESS * (limit - self.spent)):
                return
            allowance /= 2

    def _unsettled(self) -> Candidate | None:
        """A game whose fresh trials, all together, are clearly on the wrong side of the bound."""
        for candidate in (self.candidates[test.game] for test in self.experiments):
            fresh = [regret for test in self.experiments if test.game == candidate.game for regret in test.regrets]
            if looks_broken(candidate.terms, fresh):
                return candidate
        return None

    def record(self) -> Search:
        played = [candidate for candidate in self.candidates.values() if candidate.regrets]
        horizons = tuple(sorted({candidate.game.horizon for candidate in played}))
        kinds: dict[str, set[int]] = {}
        for candidate in (each for each in played if each.terms.breakable):
            kinds.setdefault(candidate.kind, set()).add(candidate.game.horizon)
        covered = {kind: tuple(sorted(each)) for kind, each in kinds.items()}
        seeds = (self.first_seed, self._next_seed)
        skipped = tuple(dict.fromkeys(self.skipped))
        return Search(len(played), self._trials, self._rounds, seeds, horizons, covered, skipped)

    def sample(self, candidate: Candidate, trials: int) -> None:
        self.play(candidate, self.reserve(trials))

    def reserve(self, trials: int) -> range:
        """Seeds of the search that nothing else will use."""
        seeds = range(self._next_seed, self._next_seed + self._whole_batches(trials))
        self._next_seed = seeds.stop
        return seeds

    def play(self, candidate: Candidate, seeds: range) -> Sequence[float]:
        regrets = self._run(candidate, seeds)
        self._trials += len(regrets)
        self._rounds += len(regrets) * candidate.game.horizon
        return regrets

    def _whole_batches(self, trials: int) -> int:
        return max(1, trials // self.batch) * self.batch

    def _run(self, candidate: Candidate, seeds: range) -> Sequence[float]:
        """Fewer values than seeds if time runs out."""
        game = candidate.game
        regrets = [float(regret) for regret in self._play(game, seeds)]
        for seed, regret in zip(seeds, regrets, strict=False):
            if not math.isfinite(regret):
                raise Crashed(Crash(game, seed, game.horizon, "exception", f"its regret is {regret}"))
        candidate.regrets += regrets
        self.spent += len(seeds) * candidate.cost
        return regrets

    def _corroborate(self, suspect: Candidate, allowance: float) -> None:
        """Tests are few, so a suspect is first sampled until it is unlikely to be a fluke."""
        limit = self.spent + allowance / 3
        while not self.over and self.spent + suspect.cost <= limit and suspect.price() < _HOPELESS * allowance:
            needed = suspect.trials_to_refute()
            above = sum(regret > float(suspect.terms.bound) for regret in suspect.regrets)
            steady = above == len(suspect.regrets) >= 3 and max(suspect.regrets) < 1.2 * min(suspect.regrets)
            if steady or (above >= 4 and len(suspect.regrets) >= min(needed / 5, _ENOUGH_TRIALS)):
                break
            affordable = int((limit - self.spent) / suspect.cost)
            self.sample(suspect, min(affordable, max(2, len(suspect.regrets) // 2), MAX_TRIALS // 4))

    def test_if_cheap(self, candidate: Candidate) -> None:
        def cheap() -> bool:
            # A gross violation will hardly get cheaper elsewhere.
            needed = candidate.trials_to_refute() if candidate.regrets and candidate.terms.breakable else math.inf
            share = 1 if needed <= _GROSS_TRIALS else 1 / 4 if needed <= PLAIN_TRIALS else 0
            return needed <= self.batch or needed * candidate.cost <= share * self.allowance

        if len(self.experiments) < MAX_EXPERIMENTS // 2 and cheap():
            self._corroborate(candidate, self.allowance / 2)
            if cheap():
                self._test(candidate, 0, int(self.allowance / candidate.cost))

    def test_projection(self, candidate: Candidate, price: float, allowance: float) -> None:
        """Where the price is only projected. A test of a mean may stop at any time, so it runs while time lasts."""
        if price < allowance and candidate.terms.failure is None and len(self.experiments) < self._most_tests - 1:
            self._test(candidate, _PROJECTED_TRIALS, MAX_TRIALS, hinted=True)
        else:
            self.sample(candidate, max(2, min(_PROJECTED_TRIALS, int(allowance / 10 / candidate.cost))))

    def _test(self, candidate: Candidate, usual: int, affordable: int, *, hinted: bool = False) -> None:
        """Play `usual` fresh trials, and go on while they look broken."""
        terms = candidate.terms
        needed = candidate.trials_to_refute() if candidate.regrets else math.inf
        if needed > _HOPELESS * max(affordable, 1):
            needed = math.inf
        else:
            usual = max(min(usual, 30), math.ceil(1.5 * needed) + 4)
        # A binomial test loses power by planning more trials than it needs. A betting test does not.
        planned = usual if terms.failure is not None else affordable
        planned = self._whole_batches(min(planned + self.batch - 1, affordable, MAX_TRIALS))
        first = self.first_seed + (len(self.experiments) + 1) * SEED_BLOCK
        regrets: list[Fraction] = []
        while len(regrets) < planned and not self.refuted:
            in_steps = hinted or needed < math.inf or len(regrets) >= usual
            step = len(regrets) // 4 if in_steps else usual - len(regrets)
            seeds = range(first + len(regrets), first + min(planned, len(regrets) + self._whole_batches(step)))
            regrets += map(stored, self._run(candidate, seeds))
            self.refuted = bool(regrets) and refutes(terms, regrets, planned)
            if first + len(regrets) < seeds.stop or self._out_of_time():
                break
            # What the search promised is followed up on a hint; anything else only on a clear sign.
            errors = 0 if hinted or needed < math.inf else SUSPICIOUS_ERRORS
            if len(regrets) + self.batch > usual and not looks_broken(terms, regrets, errors):
                break
        if regrets:
            statistic = statistic_of(terms, regrets, planned)
            self.experiments.append(Experiment(candidate.game, first, planned, tuple(regrets), statistic))
