"""The paper's strategies, and odd ones for the statements that speak of every strategy."""

from fractions import Fraction

import numpy as np

from bandit_algorithms.bayesian.learner import STRATEGIES
from bandit_algorithms.bayesian.posterior import Play, Posterior, Strategy


def greedy(posterior: Posterior) -> Play:
    """Always x*."""
    return posterior.surely(posterior.minimiser)


def curious(posterior: Posterior) -> Play:
    """The most informative of the body's extreme points and the x̄_i, whatever it costs."""
    points = np.concatenate([posterior.game.extremes, posterior.optima])
    return posterior.surely(points[posterior.regret_and_information(points)[1].argmax()])


def timid(posterior: Posterior) -> Play:
    """While in doubt, it waits at the body's centre, and makes a draw of Thompson sampling once in T rounds."""
    game = posterior.game
    rate = game.array([Fraction(1, game.horizon) if len(posterior.alpha) > 1 else 1])
    points = np.concatenate([game.array([game.body.centre]), posterior.optima])
    return Play(points, np.concatenate([1 - rate, rate * posterior.alpha]))


PLAYERS: dict[str, Strategy] = STRATEGIES | {"greedy": greedy, "curious": curious, "timid": timid}
