"""Bounds on the expected regret in games far too long to play, if each member keeps one loss and there is no noise.

Every observation then leaves the posterior as it is or rules members out. So the game passes through a few posteriors,
and stays at each for a geometric time.
"""

from fractions import Fraction

from flint import fmpq

from bandit_algorithms.arrays import as_array, as_fraction
from bandit_algorithms.bayesian.game import Game
from bandit_algorithms.bayesian.posterior import Posterior, Strategy
from verify.convex.bayesian.certified import comparator
from verify.maths.reals import Bracket


def long_game_regret(game: Game, strategy: Strategy) -> Bracket:
    """E R_T, against the best point of the whole body."""
    horizon = fmpq(game.horizon)
    least = as_array([comparator(game, j).loss / game.horizon for j in range(len(game.weights))])

    def onwards(posterior: Posterior, waited: fmpq) -> tuple[fmpq, fmpq]:
        """`waited` is the expected number of rounds on the way here."""
        play = strategy(posterior)
        regret = posterior.weights @ (posterior.stage.losses(play.points) @ play.probabilities - least)
        moves = [
            (probability * chance, following)
            for x, probability in zip(play.points, play.probabilities, strict=True)
            for _, chance, following in posterior.outcomes(x)
            if probability and chance < 1
        ]
        if not moves:
            return regret * max(horizon - waited, fmpq(0)), regret * horizon
        stay = 1 / sum((chance for chance, _ in moves), fmpq(0))
        low, high = fmpq(0), regret * min(stay, horizon)
        for chance, following in moves:
            later_low, later_high = onwards(following, waited + stay)
            low, high = low + chance * stay * later_low, high + chance * stay * later_high
        return low, high

    low, high = onwards(Posterior(game), fmpq(0))
    return Bracket(as_fraction(low), min(as_fraction(high), Fraction(game.horizon)))
