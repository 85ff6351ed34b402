"""An algorithm fitted to a game, with what its theorem promises there."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace as replace_fields

from bandit_algorithms.decision_sets import Refused
from bandit_algorithms.rationals import identity
from bandit_algorithms.reference.names import REFERENCES
from verify.checker.bounds import terms_of
from verify.checker.games import check_game, is_fixed
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Arms, ConvexSet, Game, Points, action_count
from verify.claims.trials import TrialStatement
from verify.support.errors import located
from verify.support.progress import say
from verify.trials.families.geometry import steepest_gradient
from verify.trials.options import game_constants, tied_constants
from verify.trials.simulation.algorithms import ALGORITHMS
from verify.trials.simulation.chosen_game import ChosenGame
from verify.trials.simulation.game import Match
from verify.trials.simulation.game_tables import parameters_of
from verify.trials.simulation.outcomes import Outcome, size_text
from verify.trials.simulation.reference_match import ReferenceMatch
from verify.trials.simulation.scaled_gains import ScaledGains
from verify.trials.simulation.script import repeating, script_for
from verify.trials.simulation.trials import play_trials

Theorems = Callable[[str], TrialStatement | None]
"""The catalogue's regret bound of this id."""

_NOT_TUNED = "The bound is for the theorem's parameters, and does not cover these."
_SIGMA_IN_RANGE = Fraction(1, 2)
"""Any gain in [0, 1] is subgaussian with this σ."""


@dataclass(frozen=True)
class Entry:
    """An algorithm that is ready to play."""

    match: Match | ReferenceMatch
    unit: float
    outcome: Outcome

    def play(self, seeds: Sequence[int], jobs: int, scheduler: str | None) -> Outcome:
        name = self.outcome.algorithm
        say(f"{name}: {size_text(len(seeds), self.match.horizon)}")
        regrets = [self.unit * regret for regret in play_trials(self.match, seeds, jobs=jobs, scheduler=scheduler)]
        for trial, regret in enumerate(regrets, 1):
            if not math.isfinite(regret):
                raise BadInput(f"{name}: with these parameters, trial {trial} left the range of floating point")
        return replace(self.outcome, regrets=regrets)


def tunable_parameters(name: str) -> list[str]:
    parameters = inspect.signature(REFERENCES[name].load()).parameters.values()
    return [each.name for each in parameters if each.kind == each.KEYWORD_ONLY and each.name != "delta"]


def _is_random(name: str) -> bool:
    return "seed" in parameters_of(REFERENCES[name].load())


def enter(name: str, chosen: ChosenGame, delta: float, given: Mapping[str, float], theorems: Theorems) -> Entry:
    """A learner that plays eight trials at once does so wherever it can. Its reference plays every other game."""
    own = {key: value for key, value in given.items() if key in tunable_parameters(name)}
    with located(name), located("", Refused):
        if name in ALGORITHMS and (chosen.is_cycle or (REFERENCES[name].plays == "arms" and _is_direct(chosen.game))):
            return _in_lanes(name, chosen, delta, own)
        return _as_reference(name, chosen, delta, own, theorems(REFERENCES[name].claim))


def _is_direct(game: Game) -> bool:
    return isinstance(game.decisions, Arms) and not (game.noise or game.delay or game.dynamic)


def _in_lanes(name: str, chosen: ChosenGame, delta: float, own: Mapping[str, float]) -> Entry:
    algorithm, horizon = ALGORITHMS[name], chosen.horizon
    table = chosen.table or ScaledGains(None, np.array(chosen.game.adversary.phases[0].gains, float), 0)
    learner, vectors = algorithm.fit(table, horizon, **own, **({"delta": delta} if algorithm.failure else {}))
    bound = learner.tuned_bound or 0.0
    if own:
        promise = _NOT_TUNED
    elif learner.outside_theorem:
        promise = f"The bound does not cover this game: {learner.outside_theorem}."
    else:
        promise = _promise(bound >= horizon, algorithm.failure * delta, is_random=_is_random(name))
    if chosen.is_cycle:
        match = Match(learner, repeating(vectors[:horizon]), horizon)
    else:
        match = Match(learner, script_for(chosen.game.adversary, learner), horizon, chosen.game.against)
    return Entry(match, chosen.unit, Outcome(name, [], learner.parameters, chosen.unit * bound, promise))


def _as_reference(
    name: str, chosen: ChosenGame, delta: float, own: Mapping[str, float], theorem: TrialStatement | None
) -> Entry:
    game, kind = chosen.game, REFERENCES[name].load()
    facts: dict[str, Any] = {"delta": delta, "sigma": float(game.noise or _SIGMA_IN_RANGE)}
    facts["switches"] = chosen.statement.switches
    facts["gradient"] = float(steepest_gradient(game) or 1) if "gradient" in parameters_of(kind) else None
    keywords = {key: value for key, value in facts.items() if key in parameters_of(kind) and value is not None}
    match = ReferenceMatch(kind, game, keywords | dict(own))
    learner = match.start(0).learner
    tuned = {key: value for key in tunable_parameters(name) if (value := getattr(learner, key, None))}
    if theorem:
        stated = _for_this_game(theorem, chosen, tuned | dict(own) | {"delta": delta})
        rank = getattr(learner, "rank", 0)
        bound, promise = _from_theorem(stated, chosen, rank, is_random=_is_random(name))
    elif hasattr(learner, "bound") and not (game.noise or game.delay or game.dynamic):
        bound, promise = learner.bound, _promise(learner.bound >= game.horizon, 0, is_random=False)
    else:
        bound, promise = None, "It has no bound for this game."
    allowed = theorem.parameters.keys() - tied_constants(theorem) if theorem else set()
    promise = _NOT_TUNED if own.keys() - allowed and bound is not None else promise
    return Entry(match, chosen.unit, Outcome(name, [], tuned | dict(own), bound and chosen.unit * bound, promise))


def _from_theorem(
    theorem: TrialStatement, chosen: ChosenGame, rank: int, *, is_random: bool
) -> tuple[float | None, str]:
    """A learner with a `rank` plays any finite set in the coordinates of a spanner, and its theorem speaks of those."""
    game = chosen.game
    if rank:
        theorem = replace_fields(theorem, decisions=game.decisions, gains=chosen.statement.gains)
        theorem = replace_fields(theorem, bernoulli=chosen.statement.bernoulli)
    try:
        _check_kind(theorem, game)
        # A bound on the whole regret covers the regret against one action, which is what is played.
        check_game(theorem, replace_fields(game, against=None) if theorem.regret == "high probability" else game)
        terms = (
            terms_of(replace_fields(theorem, decisions="points"), _spanned(game, rank))
            if rank
            else terms_of(theorem, game)
        )
    except (Rejected, BadInput) as objection:
        return None, f"The bound does not cover this game: {objection}."
    if terms.order:
        return None, "Its bound gives only an order of growth."
    is_random = is_random or bool(game.noise) or not is_fixed(game.adversary)
    return float(terms.bound), _promise(terms.vacuous, float(terms.failure or 0), is_random=is_random)


def _spanned(game: Game, rank: int) -> Game:
    """With the sizes that a bound may name: as many points, in this many dimensions."""
    basis, copies = identity(rank), (action_count(game.decisions) - rank + 1, *[1] * (rank - 1))
    return Game(Points(basis, copies), game.horizon, Adversary((Phase(basis[:1]),)))


def _for_this_game(theorem: TrialStatement, chosen: ChosenGame, values: Mapping[str, Any]) -> TrialStatement:
    """Where a theorem holds for any noise, switches, gradients or parameters, the catalogue tests one value of each."""
    game, played = chosen.game, chosen.statement
    changes: dict[str, Any] = {"noise": theorem.noise and played.noise}
    if theorem.switches is not None:
        changes["switches"] = played.switches or theorem.switches
    if isinstance(game.decisions, ConvexSet) and "G" in theorem.parameters:
        changes["gradient"] = steepest_gradient(game) or Fraction(1)
    if not isinstance(game.decisions, Arms):
        changes["bernoulli"] = played.bernoulli
        changes["gains"] = min(theorem.gains[0], played.gains[0]), max(theorem.gains[1], played.gains[1])
    statement = replace_fields(theorem, **changes)
    numbers = {key: Fraction(repr(float(value))) for key, value in values.items()}
    numbers |= {key: ({"sigma": _SIGMA_IN_RANGE} | game_constants(statement))[key] for key in tied_constants(theorem)}
    return replace_fields(statement, parameters={key: numbers.get(key, x) for key, x in theorem.parameters.items()})


def _check_kind(theorem: TrialStatement, game: Game) -> None:
    for differs, reason in (
        (theorem.noise != game.noise, "it is not for Gaussian rewards"),
        (theorem.delay != game.delay, "it allows no delay"),
        (theorem.dynamic != game.dynamic, f"it is {'for' if theorem.dynamic else 'not for'} dynamic regret"),
    ):
        if differs:
            raise Rejected(reason)


def _promise(is_vacuous: bool, failure: float, *, is_random: bool) -> str:
    if is_vacuous or failure >= 1:
        return f"The bound says nothing {'at this horizon' if failure < 1 else 'for this delta'}."
    if failure:
        return f"The bound holds in each trial with probability at least {1 - failure:.12g}."
    if not is_random:
        return "It draws no random numbers, and the bound always holds."
    return "The bound is on the expected regret, so single trials may exceed it."
