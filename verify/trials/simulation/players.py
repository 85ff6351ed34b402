"""Our learners as the players of regret claims. Nothing is compiled, or even imported, until one plays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bandit_algorithms.reference.names import REFERENCES
from verify.checker.curves import comparator_norm
from verify.checker.games import MAX_REGRET_IN_SPACE
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Game, Points, Space
from verify.support.effort import Effort
from verify.support.errors import located
from verify.trials.families.room import steepest_gradient

if TYPE_CHECKING:
    from bandit_algorithms.learners import Learner
    from verify.trials.simulation.reference_match import ReferenceMatch


@dataclass(frozen=True)
class Simulated:
    name: str
    times: Mapping[str, float]
    keywords: Mapping[str, Any]

    def __call__(self, game: Game, seeds: range, effort: Effort) -> list[float]:
        from verify.trials.simulation.lane_match import LaneMatch
        from verify.trials.simulation.phase_tables import tabulated_for
        from verify.trials.simulation.trials import play_trials

        if game.offset or game.noise or game.delay or game.dynamic or game.comparators:
            raise BadInput(f"{self.name} plays only linear gains, told at once and exactly, with no offset or switches")
        learner = self.learner_for(game)
        match = LaneMatch(learner, tabulated_for(game.adversary, learner), game.horizon, game.against)
        return play_trials(match, seeds, jobs=effort.jobs, scheduler=effort.scheduler)

    def learner_for(self, game: Game) -> "Learner":
        from bandit_algorithms import learners
        from verify.trials.simulation.game_tables import domain_of

        if not isinstance(kind := getattr(learners, self.name, None), type):
            raise BadInput(f"there is no learner {self.name!r:.60}. The references are {', '.join(REFERENCES)}")
        keywords = dict(self.keywords)
        match game.decisions:
            case Arms(count):
                decisions: Any = count
            case Points(decisions, copies):
                keywords |= {"copies": copies} if copies else {}
            case _:
                decisions = domain_of(game.decisions)
        learner: Learner = kind(decisions, game.horizon, **keywords)
        if self.times:
            changed = {name: value * self.times.get(name, 1) for name, value in learner.parameters.items()}
            learner = kind(decisions, game.horizon, **(keywords | changed))
        return learner


@dataclass(frozen=True)
class SimulatedReference:
    kind: str | type
    times: Mapping[str, float]
    keywords: Mapping[str, Any]

    def __call__(self, game: Game, seeds: range, effort: Effort) -> list[float]:
        from bandit_algorithms.decision_sets import Refused
        from verify.trials.simulation.trials import play_trials

        with located("", Refused):
            regrets = play_trials(self.match(game), seeds, jobs=effort.jobs, scheduler=effort.scheduler)
        if isinstance(game.decisions, Space):
            # For the least limit on gradients that allows this game.
            ceiling = float(MAX_REGRET_IN_SPACE * game.horizon * steepest_gradient(game) * (1 + comparator_norm(game)))
            return [0.0 if regret < 0 else min(regret, ceiling) for regret in regrets]
        return regrets

    def match(self, game: Game) -> "ReferenceMatch":
        from verify.trials.simulation.reference_match import ReferenceMatch

        keywords = dict(self.keywords)
        gain_range = keywords.pop("gain_range", None)
        kind = REFERENCES[self.kind].load() if isinstance(self.kind, str) else self.kind
        return ReferenceMatch(kind, game, keywords, self.times, gain_range)


def simulated(
    name: str | type, *, times: Mapping[str, float] | None = None, **keywords: Any
) -> Simulated | SimulatedReference:
    """A player for `regret_bound`, tuned to each game, and compiled.

    It is a reference such as "ucb1", a plain class like those, or a class in `bandit_algorithms.learners` by its name.
    `keywords` go to the class, and `gain_range` says what coins pay if that is not 0 or 1. `times` plants a fault: it
    multiplies some tuned parameters, and keeps the rest.
    """
    if isinstance(name, str) and name not in REFERENCES:
        return Simulated(name, times or {}, keywords)
    return SimulatedReference(name, times or {}, keywords)
