"""Declaring a regret bound for any player that can turn a game and seeds into regrets."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Unpack

import msgspec

from verify.certificates.exhibits import Exhibit
from verify.certificates.writing import to_plain
from verify.checker.bounds import read_formulas
from verify.claims.adversary import Adversary, AdversaryClass
from verify.claims.codec import from_plain
from verify.claims.errors import BadInput
from verify.claims.games import DecisionSet, Game
from verify.claims.trials import Crash, Experiment, RegretKind, SetFamily, Trials, TrialStatement
from verify.support.claim import AboutOptions, Claim, Finding
from verify.support.effort import Effort
from verify.support.errors import located
from verify.trials.adversaries import game_against, in_turns
from verify.trials.coverage import cover_each_kind
from verify.trials.findings import finding_of
from verify.trials.formulas import with_strict_text
from verify.trials.hypotheses import games_within
from verify.trials.options import GameOptions, with_game
from verify.trials.refining import refine
from verify.trials.search import Crashed, Failure, RegretSearch

_TRIALS_OF_GROWTH = 8

Player = Callable[[Game, range, Effort], Iterable[float]]
"""Plays the game once with each seed, and returns the trials' values (see `Game`) in the order of the seeds.

A trial depends on its seed alone. The effort says how many `jobs` and which `scheduler` it may use.
"""


@dataclass(frozen=True)
class Setting:
    """A decision set and a horizon to search."""

    decisions: DecisionSet
    horizon: int
    name: str = ""
    adversaries: Sequence[Adversary] = ()
    """Played before the stock adversaries."""
    stock: int | None = None
    """How many of the stock adversaries to play, the most telling first. None for all that the allowance reaches."""
    cost: float = 1.0
    """What one round counts as against the allowance."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    settings: Callable[[Effort], Iterable[Setting]]
    rounds: tuple[float, float, float]
    batch: int
    growth: bool
    faults: Mapping[str, Player]
    exhibits: Callable[[Effort], Sequence[Exhibit]] | None


class RegretClaim(Claim):
    statement: TrialStatement

    def __init__(self, id: str, statement: TrialStatement, about: AboutOptions, player: Player, plan: Plan) -> None:
        super().__init__(id, statement, about)
        self.player = player
        self.plan = plan

    def search(self, effort: Effort) -> Finding:
        settings = list(self.plan.settings(effort))
        games = in_turns(map(self._games, settings))
        costs = {(setting.decisions, setting.horizon): setting.cost for setting in settings}

        def searched(player: Player) -> RegretSearch:
            rounds = effort.pick(*self.plan.rounds)
            search = RegretSearch(
                self.statement,
                lambda game, seeds: player(game, seeds, effort),
                seed=effort.seed,
                allowance=rounds,
                out_of_time=lambda: effort.seconds_left() <= 0,
                batch=self.plan.batch,
                cost=lambda game: game.horizon * costs[game.decisions, game.horizon],
            )
            search.sweep(games, 0.55 * rounds)
            cover_each_kind(search, games)
            refine(search, 0.25 * rounds, search.leaders(), search.promise)
            search.conclude(0.2 * rounds, patience=2 * rounds)
            return search

        try:
            search = searched(self.player)
            if self.plan.growth and not (search.refuted or read_formulas(self.statement).order):
                for candidate in search.hardest_by_horizon():
                    search.measure(candidate, _TRIALS_OF_GROWTH)
        except Failure as failure:
            return Finding(failure.evidence)
        caught: dict[str, Experiment | Crash] = {}
        for name, player in {} if search.refuted else self.plan.faults.items():
            try:
                if effort.seconds_left() > 0 and (faulty := searched(player)).refuted:
                    caught[name] = faulty.experiments[-1]
            except Crashed as failure:
                caught[name] = failure.evidence
        finding = finding_of(search)
        evidence = finding.evidence
        if isinstance(evidence, Trials):
            evidence = msgspec.structs.replace(evidence, caught=caught)
        return Finding(evidence, [*finding.exhibits, *(self.plan.exhibits(effort) if self.plan.exhibits else ())])

    def _games(self, setting: Setting) -> Iterator[Game]:
        for adversary in setting.adversaries:
            yield game_against(self.statement, setting.decisions, setting.horizon, adversary, setting.name)
        if setting.stock != 0:
            yield from games_within(self.statement, setting.decisions, setting.horizon, setting.name, setting.stock)


def regret_bound(
    id: str,
    player: Player,
    *,
    text: str,
    bound: str,
    regret: RegretKind | Literal["dynamic"],
    adversary: AdversaryClass,
    decisions: SetFamily | DecisionSet,
    settings: Callable[[Effort], Iterable[Setting]],
    rounds: tuple[float, float, float] = (2e5, 2e6, 1e8),
    batch: int = 1,
    growth: bool = False,
    failure: str = "delta",
    parameters: Mapping[str, Fraction | int] | None = None,
    given: Sequence[str] = (),
    gains: tuple[Fraction | int, Fraction | int] = (0, 1),
    gradient: Fraction | int | None = None,
    rewards: str | None = None,
    switches: int | None = None,
    functions: str | None = None,
    delay: int | None = None,
    faults: Mapping[str, Player] | None = None,
    exhibits: Callable[[Effort], Sequence[Exhibit]] | None = None,
    **about: Unpack[AboutOptions],
) -> RegretClaim:
    """Declare that the player's regret is at most `bound`, against every adversary of a class.

        EXP3 = regret_bound(
            "exp3/regret", play_exp3, text="Exp3, tuned to the horizon.",
            bound="2*sqrt((e-1)*T*K*log(K))", regret="expected", adversary="oblivious", decisions="arms",
            settings=lambda effort: [Setting(Arms(2), 10_000), Setting(Arms(10), 30_000)],
            rounds=(1e7, 1e8, 1e10), batch=8, faults={"uniform play": play_uniformly},
        )

    `text` says who plays; the rest of the wording is made from the other arguments. `bound` is typed maths in `T`,
    `K`, `n`, `D`, `Delta_i`, `mu_i` and the like (docs/auditing-a-learner.md), the `parameters`, and definitions in
    `given`, whose conditions limit the games.
    A `high probability` bound may fail with probability `failure`, such as "4*delta". Every
    action's gain lies in `gains`, and gain vectors are no longer than `gradient`. `rewards`, `switches`,
    `functions` and `delay` name the game as they do for an audit.

    The search plays each setting's first adversary, then each one's second, and so on, passing over games in which
    the bound cannot break. It spends the rest of its `rounds` (for the quick, standard and deep profile) on the most
    promising and their neighbours, and tests the leader on fresh seeds; a violation is tested as soon as it shows.
    The player is asked for trials in multiples of `batch`. Each of `faults` is a broken player that gets the same
    search, which ends as soon as it is caught: so list first the settings and adversaries that catch them.

    With `growth`, the hardest game at each horizon is played on fresh seeds, and the report gives the measured exponent
    of T. A bound in O(·) always gets that, and is never refuted: it needs horizons that are ten times apart.
    """
    fields = {
        "kind": "trials",
        "text": text,
        "bound": bound,
        "regret": "pseudo" if regret == "dynamic" else regret,
        "adversary": adversary,
        "decisions": decisions,
        "failure": failure,
        "parameters": dict(parameters or {}),
        "given": [given] if isinstance(given, str) else given,
        "gains": gains,
        "gradient": gradient,
        "faults": list(faults or {}),
    }
    try:
        statement = from_plain(to_plain(fields), TrialStatement)
    except (msgspec.ValidationError, TypeError) as error:
        raise BadInput(f"claim {id}: {error}") from None
    if not bound.strip() or batch < 1:
        raise BadInput(f"claim {id}: give a bound, and a batch of at least 1")
    plan = Plan(settings=settings, rounds=rounds, batch=batch, growth=growth, faults=faults or {}, exhibits=exhibits)
    with located(f"claim {id}"):
        game = GameOptions(rewards=rewards, switches=switches, functions=functions, delay=delay)
        claim = RegretClaim(id, with_strict_text(with_game(statement, game, regret)), about, player, plan)
    claim.typed = (bound, *statement.given)
    return claim
