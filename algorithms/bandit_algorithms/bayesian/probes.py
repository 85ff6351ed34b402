"""The points at which the two-point strategy and information-directed sampling look for information."""

import math

import numpy as np

from bandit_algorithms.arrays import Array, Number, as_fraction, as_point
from bandit_algorithms.bayesian.game import Game
from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.convex.bodies import pull_inside
from bandit_algorithms.convex.functions import Sum
from bandit_algorithms.exploration.cone import ConeMeasure
from bandit_algorithms.exploration.multi_scale import multi_scale

MOST_RAYS = 32
DRAWS = 256


def along_rays(posterior: Posterior) -> Array:
    """x*, and every scale from 1 to 1/√T of the way from it to the likeliest x̄_i and to the body's extreme points."""
    game, origin = posterior.game, posterior.minimiser
    likeliest = posterior.optima[np.argsort(-posterior.alpha, kind="stable")[:MOST_RAYS]]
    rays = np.concatenate([likeliest, game.extremes]) - origin
    scales = game.array([1]) / game.array([2**k for k in range(math.isqrt(game.horizon).bit_length() + 1)])
    return np.concatenate([origin[None], (origin + scales[:, None, None] * rays).reshape(-1, len(origin))])


def from_measure(posterior: Posterior, eps: Number, seed: int) -> Array:
    """Draws from an exploration measure of f_t, with which the paper shows that Step 2 can succeed.

    The measure is the paper's for n = 1. Above, the paper gives none, and it is the cone measure.
    """
    game = posterior.game
    if game.body.dimension > 1:
        return from_cone_measure(posterior, eps, seed)
    low, high = map(as_fraction, game.extremes[:, 0])
    (minimiser,) = pull_inside(game.body, as_point(posterior.minimiser))
    measure = multi_scale(low, high, minimiser, as_fraction(eps))
    return _inside(game, measure.sample(np.random.default_rng(seed), DRAWS)[:, None])


def from_cone_measure(posterior: Posterior, eps: Number, seed: int) -> Array:
    """Draws from the cone measure of f_t − f_t(x*)."""
    game, members = posterior.game, zip(posterior.stage.phases, posterior.weights, strict=True)
    minimiser = pull_inside(game.body, as_point(posterior.minimiser))
    f = Sum(tuple(phase.loss.transformed(as_fraction(weight)) for phase, weight in members if weight))
    measure = ConeMeasure(game.body, f.transformed(1, -f.bounds(minimiser)[0]), as_fraction(eps), minimiser)
    return _inside(game, measure.sample(DRAWS, seed))


def _inside(game: Game, draws: Array) -> Array:
    return game.array([pull_inside(game.body, as_point(x)) for x in draws])
