"""Our learners as the players of regret claims. Nothing is compiled, or even imported, until one plays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.claims.errors import BadInput
from verify.claims.games import Arms, Ball, DecisionSet, Game, Points, Simplex
from verify.support.effort import Effort

if TYPE_CHECKING:
    from bandit_algorithms.learners import Learner


@dataclass(frozen=True)
class Simulated:
    name: str
    times: Mapping[str, float]
    keywords: Mapping[str, Any]

    def __call__(self, game: Game, seeds: range, effort: Effort) -> list[float]:
        from verify.trials.simulation.game import Match
        from verify.trials.simulation.script import script_for
        from verify.trials.simulation.trials import play_trials

        if game.offset:
            raise BadInput("the compiled game adds no offset to gains")
        learner = self.learner_for(game)
        match = Match(learner, script_for(game.adversary, learner), game.horizon, game.against)
        return play_trials(match, seeds, jobs=effort.jobs, scheduler=effort.scheduler)

    def learner_for(self, game: Game) -> "Learner":
        from bandit_algorithms import learners

        keywords = dict(self.keywords)
        if isinstance(game.decisions, Points) and game.decisions.copies:
            keywords["copies"] = game.decisions.copies
        kind, decisions = getattr(learners, self.name), _in_floats(game.decisions)
        learner: Learner = kind(decisions, game.horizon, **keywords)
        if self.times:
            changed = {name: value * self.times.get(name, 1) for name, value in learner.parameters.items()}
            learner = kind(decisions, game.horizon, **(keywords | changed))
        return learner


def simulated(name: str, *, times: Mapping[str, float] | None = None, **keywords: Any) -> Simulated:
    """A player for `regret_bound`: the class of this name in `bandit_algorithms.learners`, tuned to each game.

    `keywords` go to the class. `times` plants a fault: it multiplies some tuned parameters, and keeps the rest.
    """
    return Simulated(name, times or {}, keywords)


def _in_floats(decisions: DecisionSet) -> Any:
    from bandit_algorithms.learners import ball, simplex

    match decisions:
        case Arms(count):
            return count
        case Points(points):
            return points
        case Ball(dimension, radius):
            return ball(dimension, float(radius))
        case Simplex(dimension):
            return simplex(dimension)
    raise BadInput("our learners do not play on a box")
