"""How an audit spends its time on a bound. Trials beyond the plan go only to a learner that gives cause."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from verify.checker.bounds import read_formulas
from verify.claims.games import DecisionSet, Game
from verify.support.progress import say
from verify.trials.adversaries import in_turns, pattern_of
from verify.trials.auditing import planning
from verify.trials.auditing.long_games import LongGames
from verify.trials.auditing.probes import Speed
from verify.trials.auditing.rare_failures import cheapest_to_refute, projected
from verify.trials.candidates import Candidate, is_random, kind_of
from verify.trials.coverage import cover_each_kind, sample_each_kind
from verify.trials.neighbours import at_horizon
from verify.trials.refining import refine
from verify.trials.search import RegretSearch

Horizons = Mapping[DecisionSet, int]

_PAST_16_BITS = 40_000
"""Even a slow learner plays this many rounds once, if twice the allowance pays for that."""
_RARE_TRIALS = 48
_STUCK_GAMES = 4
_SHORT_TRIAL = 0.002
"""In seconds."""
_TUNING_SECONDS = 11
"""A better game for a rare failure saves more than this in the test, under any profile."""

# Shares of the allowance. The long games come on top of it.
_LONG_GAMES = (0.75, 0.3, 0.25)
_EARLY_CRASH = 0.05
_EACH_HORIZON = 0.11
_GIVEN_HORIZON = 0.5
_SAMPLES = 0.12
_RARE_FAILURES = 0.08
_REFINING = 0.1
_TESTING = 0.1
_PATIENCE = 15


@dataclass
class BoundSearch:
    search: RegretSearch
    speeds: Mapping[DecisionSet, Speed]
    games: Callable[[DecisionSet, int], list[Game]]
    allow: Callable[[float], None]
    """Cuts the learner short once it has used so many more seconds."""
    long_games: LongGames
    allowance: float

    def run(self, starts: Horizons, seconds_left: Callable[[], float]) -> None:
        search, allowance, pinned = self.search, self.allowance, self.search.statement.horizon
        search.allowance, has_order = 3 * allowance, bool(read_formulas(search.statement).order)
        if pinned:
            self._sweep(starts, _GIVEN_HORIZON * allowance, most_trials=16)
        long = [] if pinned else self._vary_the_horizon(starts)
        self.allow(0.7 * seconds_left())
        cover_each_kind(search, self._for_each_kind(starts), thoroughly=True)
        sample_each_kind(search, _SAMPLES * allowance)
        self.allow(_PATIENCE * allowance)
        if (stuck := self._lasting_failure(starts)) and not has_order:
            self._follow_up(stuck, starts, seconds_left)
        for leader in [] if pinned or has_order else planning.rising(search.leaders())[:3]:
            self._lengthen(leader)
        self.allow(4 * allowance)
        refine(search, _REFINING * allowance, search.leaders(), search.promise)
        for candidate, seeds in long:
            self.allow(self._limit(candidate))
            if not search.over:
                say(f"T = {candidate.game.horizon:,}: {candidate.game.adversary.name}")
                search.play(candidate, seeds)
        self.allow(seconds_left())
        # With the horizon given, costs are those of a class of speeds, and may be several times too high.
        patience = min(_PATIENCE * allowance, (3 if pinned else 1) * seconds_left())
        search.settle(patience / 4)
        if not search.refuted:
            say("testing the hardest game on fresh seeds")
        search.conclude((3 if has_order else 1) * _TESTING * allowance, patience)
        search.settle(patience / 4)
        for doubt in [leader for leader in search.leaders() if leader.is_in_doubt() and not search.refuted][:1]:
            where = f"T = {doubt.game.horizon:,}; {doubt.game.adversary.name}"
            search.skipped.append(f"more trials of a game in which the regret was above the bound ({where})")

    def _vary_the_horizon(self, starts: Horizons) -> list[tuple[Candidate, range]]:
        """Returns the long games that it has started, with their seeds."""
        search, share = self.search, self.allowance / len(starts)
        # A crash is the plainest fault to report, so a game that is long enough for most overflows comes first.
        for decisions, speed in self.speeds.items():
            horizon = planning.round_number(min(speed.horizon_within(_EARLY_CRASH * share), 2 * _PAST_16_BITS))
            if first := search.admit(self.games(decisions, horizon)[0]):
                self.allow(self._limit(first))
                search.sample(first, 1)
        long = [(each, search.reserve(1)) for each in map(search.admit, self._long_games()) if each]
        for candidate, seeds in long:
            self.long_games.start(candidate.game, seeds, self._limit(candidate))
        for step in range(planning.HORIZONS):
            horizons = {
                each: planning.nth_horizon(
                    step, starts[each], speed, _EACH_HORIZON * share, speed.horizon_within(share)
                )
                for each, speed in self.speeds.items()
            }
            self._sweep(horizons, _EACH_HORIZON * self.allowance, most_trials=6)
        return long

    def _long_games(self) -> Iterator[Game]:
        """Weights overflow under steady high gains, and underflow under low ones.

        If that is silent, a learner sticks to its first action or its last, so each gets a long game as the best.
        """
        for decisions, speed in self.speeds.items():
            seconds = self.allowance / len(self.speeds)
            longest, second, third = (speed.horizon_within(share * seconds) for share in _LONG_GAMES)
            if speed.cost(_PAST_16_BITS) < 2 * self.allowance:
                longest = max(longest, min(_PAST_16_BITS, speed.longest))
            yield self.games(decisions, planning.round_number(longest))[0]
            yield self.games(decisions, planning.round_number(second))[:2][-1]
            games = self.games(decisions, planning.round_number(third))
            yield ([game for game in games if pattern_of(game) == "quarter gap, low gains"] or games[:3])[-1]

    def _limit(self, candidate: Candidate) -> float:
        return 2 * candidate.cost + 1

    def _sweep(self, horizons: Horizons, allowance: float, most_trials: int) -> None:
        search = self.search
        self.allow(2 * allowance + search.allowance)
        if search.over:
            return
        games = in_turns(planning.by_promise(self.games(*setting), search.leaders()) for setting in horizons.items())
        say(f"T = {', '.join(f'{horizon:,}' for horizon in dict.fromkeys(horizons.values()))}: searching adversaries")
        search.sweep(games, allowance, min(most_trials, int(allowance / sum(map(search.cost, games)))), harmless=True)

    def _for_each_kind(self, starts: Horizons) -> Iterator[Game]:
        """The games at the first horizon; and for a kind that cannot break the bound there, at later ones."""
        waiting: set[str] | None = None
        for factor in (1,) if self.search.statement.horizon else (1, 3, 10, 30):
            horizons = {each: min(factor * start, self.speeds[each].longest) for each, start in starts.items()}
            games = [game for setting in horizons.items() for game in self.games(*setting)]
            games = [game for game in games if waiting is None or kind_of(game) in waiting]
            yield from games
            waiting = {kind_of(game) for game in games} - {leader.kind for leader in self.search.leaders()}
            waiting -= {kind_of(game) for game in games if kind_of(game) in waiting and self._can_break(game)}
            if not waiting:
                return

    def _can_break(self, game: Game) -> bool:
        candidate = self.search.admit(game)
        return bool(candidate and candidate.terms.breakable)

    def _lasting_failure(self, starts: Horizons) -> Candidate | None:
        """A learner that fails on one seed in ten looks right in a few trials, and still has linear regret."""
        search, seconds = self.search, _RARE_FAILURES * self.allowance
        horizons = {each: self._horizon_for(each, seconds / 2 / _RARE_TRIALS / len(starts), starts) for each in starts}
        # The first two games are those in which a failure costs most.
        steady = [game for setting in horizons.items() for game in self.games(*setting)[:2]]
        self._sweep_evenly(steady, seconds, _RARE_TRIALS)
        if search.over or not (suspects := planning.stuck_in(search.leaders())[:_STUCK_GAMES]):
            return None
        # What is only a slow start is gone in a longer game.
        longer = [
            at_horizon(search.statement, stuck.game, self._horizon_for(stuck.game.decisions, seconds / 32, starts))
            for stuck in suspects
        ]
        self._sweep_evenly(longer, 2 * seconds, 16)
        played = [leader for leader in search.leaders() if leader.game in (*longer, *steady)]
        return None if search.over else next(iter(planning.stuck_in(played)), None)

    def _follow_up(self, stuck: Candidate, starts: Horizons, seconds_left: Callable[[], float]) -> None:
        """A learner gets stuck early, so short games show which is best. That one is then played for longer."""
        say("following up trials in which it never recovered")
        search, decisions = self.search, stuck.game.decisions
        short = self._horizon_for(decisions, _SHORT_TRIAL, starts)
        longest = self._horizon_for(decisions, self.allowance / 10, starts)
        stock = self.games(decisions, short)
        games = [at_horizon(search.statement, stuck.game, short), *stock[:2], *filter(is_random, stock)]
        rivals = [each for each in dict.fromkeys(map(search.admit, games)) if each and not each.is_two_sided]
        if not rivals:
            return
        self.allow(0.9 * seconds_left())
        seconds = min(max(2 * self.allowance, _TUNING_SECONDS), seconds_left() / 4)
        best = cheapest_to_refute(search, rivals, longest, seconds)
        horizons = [each for step in range(16) if short <= (each := planning.round_number(longest / 1.5**step))]
        outlooks = (projected(search, best, each) for each in ([short] if search.statement.horizon else horizons))
        outlook = min(filter(None, outlooks), key=Candidate.effort_to_convince, default=None)
        if outlook and not search.over:
            search.test_projection(search.candidates[outlook.game], outlook.price(), 0.9 * seconds_left())

    def _horizon_for(self, decisions: DecisionSet, seconds: float, starts: Horizons) -> int:
        """At which a trial takes so long."""
        affordable = planning.round_number(self.speeds[decisions].horizon_within(seconds))
        return self.search.statement.horizon or max(affordable, starts[decisions])

    def _sweep_evenly(self, games: list[Game], allowance: float, most_trials: int) -> None:
        if trials := min(most_trials, int(allowance / sum(map(self.search.cost, games)))):
            self.search.sweep(games, 2 * allowance, trials)

    def _lengthen(self, leader: Candidate) -> None:
        """The same adversary in ever longer games, while its regret gains on the bound."""
        search, game, most_cost = self.search, leader.game, self.allowance / 12
        while not search.over and leader.trials_to_refute() > 10:
            longest = self.speeds[game.decisions].horizon_within(most_cost)
            horizon = planning.round_number(min(4 * leader.game.horizon, longest))
            same = [each for each in self.games(game.decisions, horizon) if each.adversary.name == game.adversary.name]
            longer = search.admit(same[0] if same else at_horizon(search.statement, game, horizon))
            if horizon < 1.5 * leader.game.horizon or not longer:
                return
            search.sweep([longer.game], most_cost, max(1, min(4, int(self.allowance / 40 / longer.cost))))
            if not (longer.regrets and planning.is_gaining(leader, longer)):
                return
            leader, most_cost = longer, min(4 * most_cost, 0.6 * self.allowance)
