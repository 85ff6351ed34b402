"""Playing a game out in floats."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from bandit_algorithms.arrays import Array, as_array
from bandit_algorithms.bayesian.game import SAME_LOSS, Game
from bandit_algorithms.bayesian.learner import BayesianLearner, draw
from bandit_algorithms.bayesian.net import Net
from bandit_algorithms.bayesian.posterior import Play, Strategy
from bandit_algorithms.bayesian.priors import Prior
from verify.convex.bayesian.certified import comparator


@dataclass(frozen=True)
class Trace:
    """One trial. Each array has a sum for each stretch of rounds, so memory does not grow with T."""

    regret: Array
    """ℓ_t(x_t), less the loss of the best point in hindsight."""
    expected_regret: Array
    """E_t r_t(x_t)."""
    information: Array
    """E_t v_t(x_t)."""
    costly_rounds: Array
    """Those with E_t r_t(x_t) > 1/√T. Of the others, (6) asks nothing."""
    ratio: Array
    """E_t r_t(x_t) / √(E_t v_t(x_t)), in the costly rounds."""
    hardest: tuple[float, float]
    """Regret and information in the round that needs the largest C in (6)."""
    constant: float
    """That C."""


class Simulator:
    """A game in floats, with each member's comparator."""

    def __init__(self, prior: Prior, horizon: int, net: type[Net] = Net) -> None:
        self.game = Game(prior, horizon, net=net)
        self._comparators: dict[int, Array] = {}

    def play(self, strategy: Strategy, seed: int, ends: Sequence[int]) -> Trace:
        """`ends` are the last rounds of the stretches. A seed fixes the member and its losses for every strategy."""
        game, nature = self.game.afresh(), Random(f"nature {seed}")
        member = draw(game.weights, nature)
        if member not in self._comparators:
            self._comparators[member] = as_array(comparator(game, member).point, False)
        learner, one_phase = BayesianLearner(game, strategy, seed), len(game.prior.members[member].phases) == 1
        noise, is_steady, allowance = float(game.prior.noise), game.prior.is_steady, game.horizon**-0.5

        sums, played, hardest, largest_constant = np.zeros((len(ends), 5)), 0, (0.0, 0.0), 0.0
        appraised: Play | None = None
        for stretch, end in enumerate(ends):
            while played < end:
                posterior, x = learner.posterior, learner.select()
                if learner.play is not appraised:
                    appraised = learner.play
                    regret, information = posterior.appraise(appraised)
                    costly = regret > allowance
                    ratio = 0 if not costly else regret / math.sqrt(information) if information else math.inf
                    if costly and (constant := ratio * (1 - allowance / regret)) > largest_constant:
                        hardest, largest_constant = (regret, information), constant
                    known = np.count_nonzero(posterior.weights) == 1
                    stuck = is_steady and np.ptp(posterior.stage.observable(x)[posterior.weights > 0]) <= SAME_LOSS
                    settled = ((one_phase and known) or stuck) and np.count_nonzero(appraised.probabilities) == 1
                loss, least = posterior.stage.losses(np.array([x, self._comparators[member]]))[member]
                # With nothing left to learn or to draw, all further rounds are alike.
                rounds = end - played if settled else 1
                sums[stretch] += rounds * np.array([loss - least, regret, information, costly, ratio])
                played += rounds
                if not settled and played < game.horizon:
                    stage = posterior.stage
                    shock = stage.shock_sizes[member, draw(stage.shock_probabilities[member].tolist(), nature)]
                    learner.update(x, loss + shock + noise * (nature.random() - nature.random()))
        return Trace(sums[:, 0], sums[:, 1], sums[:, 2], sums[:, 3], sums[:, 4], hardest, largest_constant)
