"""An algorithm fitted to a game."""

import inspect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandit_algorithms.decision_sets import Refused
from bandit_algorithms.reference.names import REFERENCES
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Game
from verify.claims.trials import TrialStatement
from verify.support.errors import located
from verify.support.progress import say
from verify.trials.families.room import steepest_gradient
from verify.trials.options import tied_constants
from verify.trials.simulation.algorithms import ALGORITHMS
from verify.trials.simulation.chosen_game import ChosenGame
from verify.trials.simulation.game_tables import parameter_names
from verify.trials.simulation.lane_match import LaneMatch
from verify.trials.simulation.outcomes import Outcome, size_text
from verify.trials.simulation.phase_tables import repeating, tabulated_for
from verify.trials.simulation.promises import (
    NOT_TUNED,
    SIGMA_IN_RANGE,
    Theorems,
    bound_and_promise,
    for_this_game,
    promise_of,
)
from verify.trials.simulation.reference_match import ReferenceMatch
from verify.trials.simulation.scaled_gains import ScaledGains
from verify.trials.simulation.trials import play_trials


@dataclass(frozen=True)
class FittedAlgorithm:
    match: LaneMatch | ReferenceMatch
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
    return "seed" in parameter_names(REFERENCES[name].load())


def fit(name: str, chosen: ChosenGame, delta: float, given: Mapping[str, float], theorems: Theorems) -> FittedAlgorithm:
    """A class of `bandit_algorithms.learners` plays wherever it can. Its reference plays every other game."""
    own = {key: value for key, value in given.items() if key in tunable_parameters(name)}
    with located(name), located("", Refused):
        if name in ALGORITHMS and (chosen.is_cycle or (REFERENCES[name].plays == "arms" and _is_direct(chosen.game))):
            return _in_lanes(name, chosen, delta, own)
        return _as_reference(name, chosen, delta, own, theorems(REFERENCES[name].claim))


def _is_direct(game: Game) -> bool:
    return isinstance(game.decisions, Arms) and not (game.noise or game.delay or game.dynamic)


def _in_lanes(name: str, chosen: ChosenGame, delta: float, own: Mapping[str, float]) -> FittedAlgorithm:
    algorithm, horizon = ALGORITHMS[name], chosen.horizon
    table = chosen.table or ScaledGains(None, np.array(chosen.game.adversary.phases[0].gains, float), 0)
    learner, vectors = algorithm.fit(table, horizon, **own, **({"delta": delta} if algorithm.failure else {}))
    bound = learner.tuned_bound or 0.0
    if own:
        promise = NOT_TUNED
    elif learner.outside_theorem:
        promise = f"The bound does not cover this game: {learner.outside_theorem}."
    else:
        promise = promise_of(bound >= horizon, algorithm.failure * delta, is_random=_is_random(name))
    if chosen.is_cycle:
        match = LaneMatch(learner, repeating(vectors[:horizon]), horizon)
    else:
        match = LaneMatch(learner, tabulated_for(chosen.game.adversary, learner), horizon, chosen.game.against)
    return FittedAlgorithm(match, chosen.unit, Outcome(name, [], learner.parameters, chosen.unit * bound, promise))


def _as_reference(
    name: str, chosen: ChosenGame, delta: float, own: Mapping[str, float], theorem: TrialStatement | None
) -> FittedAlgorithm:
    game, kind = chosen.game, REFERENCES[name].load()
    facts: dict[str, Any] = {"delta": delta, "sigma": float(game.noise or SIGMA_IN_RANGE)}
    facts["switches"] = chosen.statement.switches
    facts["gradient"] = float(steepest_gradient(game) or 1) if "gradient" in parameter_names(kind) else None
    keywords = {key: value for key, value in facts.items() if key in parameter_names(kind) and value is not None}
    match = ReferenceMatch(kind, game, keywords | dict(own))
    learner = match.start(0).learner
    tuned = {key: value for key in tunable_parameters(name) if (value := getattr(learner, key, None))}
    if theorem:
        stated = for_this_game(theorem, chosen, tuned | dict(own) | {"delta": delta})
        rank = getattr(learner, "rank", 0)
        bound, promise = bound_and_promise(stated, chosen, rank, is_random=_is_random(name))
    elif hasattr(learner, "bound") and not (game.noise or game.delay or game.dynamic):
        bound, promise = learner.bound, promise_of(learner.bound >= game.horizon, 0, is_random=False)
    else:
        bound, promise = None, "It has no bound for this game."
    allowed = theorem.parameters.keys() - tied_constants(theorem) if theorem else set()
    promise = NOT_TUNED if own.keys() - allowed and bound is not None else promise
    return FittedAlgorithm(
        match, chosen.unit, Outcome(name, [], tuned | dict(own), bound and chosen.unit * bound, promise)
    )
