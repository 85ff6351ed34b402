"""The cases that statements about the Bayesian bandit are put to. Each requires the standing hypotheses."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import fmpq

from bandit_algorithms.arrays import as_array
from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.rationals import Point
from verify.claims.codec import Data
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.limits import require_prior, require_small
from verify.convex.bayesian.playing import Simulator
from verify.convex.bayesian.tree import TooLarge, Tree
from verify.maths.comparison import Estimate, OutsideHypotheses, require
from verify.papers.bubeck_eldan.bayesian.players import PLAYERS

MAX_HISTORY = 200
MAX_SIMULATED_ROUNDS = 300_000
FEWEST_TRIALS = 8
STANDARD_ERRORS = 5


class Position(Data, frozen=True):
    """A game, after these points have shown these losses."""

    prior: Prior
    horizon: int
    history: tuple[tuple[Point, Fraction], ...] = ()

    def in_words(self) -> str:
        seen = ". So far the points played, each with the loss seen there, are {*history}" * bool(self.history)
        return "T = {horizon}, {prior}" + seen

    def posterior(self) -> Posterior:
        require_small(self)
        require_prior(self.prior, self.horizon)
        require(len(self.history) < min(self.horizon, MAX_HISTORY), "the history is short, and leaves a round")
        game = exact_game(self.prior, self.horizon)
        posterior = Posterior(game)
        for x, loss in self.history:
            require(len(x) == game.body.dimension and game.body.contains(x), "the points played are in the body")
            try:
                posterior = posterior.after(game.array(x), game.array([loss])[0])
            except ValueError:
                raise OutsideHypotheses("the prior can give this history") from None
        return posterior


class BayesianMatch(Data, frozen=True):
    """A whole game of one player. Expectations are exact, or else estimated from this many trials."""

    prior: Prior
    horizon: int
    player: str
    trials: int = 0
    seed: int = 0

    def in_words(self) -> str:
        sampled = ", in {trials} sampled games with the seed {seed}" * bool(self.trials)
        return "T = {horizon}, {prior}. The strategy “{player}” plays" + sampled

    def expectations(self) -> "Tree | Sample":
        require_small(self)
        require_prior(self.prior, self.horizon)
        require(self.player in PLAYERS, f"the player is one of {', '.join(PLAYERS)}")
        if self.trials:
            affordable = FEWEST_TRIALS <= self.trials <= MAX_SIMULATED_ROUNDS // self.horizon
            require(affordable, "the trials are enough for an error bar, and few enough to play")
            return _sample(self)
        require(not self.prior.noise, "a game with noise is simulated")
        try:
            return Tree(exact_game(self.prior, self.horizon), PLAYERS[self.player])
        except TooLarge as error:
            raise OutsideHypotheses(str(error)) from None


@dataclass(frozen=True)
class Visit:
    regret: fmpq
    information: fmpq


class Sample:
    """What a `Tree` offers, estimated by simulation."""

    def __init__(self, match: BayesianMatch) -> None:
        simulator, ends = Simulator(match.prior, match.horizon), range(1, match.horizon + 1)
        self.game = simulator.game
        self._traces = [simulator.play(PLAYERS[match.player], match.seed + i, ends) for i in range(match.trials)]
        self.regrets = list(as_array(np.mean([trace.expected_regret for trace in self._traces], axis=0), True))
        self.informations = list(as_array(np.mean([trace.information for trace in self._traces], axis=0), True))
        self.nodes = [Visit(*as_array(trace.hardest, True)) for trace in self._traces]

    def total_information(self) -> Estimate:
        return _estimate([trace.information.sum() for trace in self._traces])

    def bayesian_regret(self) -> Estimate:
        return _estimate([trace.regret.sum() for trace in self._traces])


_sample = lru_cache(maxsize=16)(Sample)


def _estimate(values: list[float]) -> Estimate:
    error = STANDARD_ERRORS * np.std(values, ddof=1) / len(values) ** 0.5
    # The floor allows for rounding, when all trials agree.
    return Estimate(float(np.mean(values)), float(error) + 1e-9)
