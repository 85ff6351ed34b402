"""Games that are too long for a tree or for Hypothesis, and the adversaries that play them in floating point."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from typing import get_args

import numpy as np

from bandit_algorithms.arrays import Array
from bandit_algorithms.rationals import point
from verify.maths.comparison import Comparison
from verify.trials.rounds.games import Cluster, DecisionSet, Match, Pick, Sample, TunedGame
from verify.trials.rounds.strategies import largest_alpha

_SHAPES = (
    (DecisionSet(2, (point("1/2", -1), point("1/2", "1/2"))), (point(1, 0), point(1, "1/2"))),
    (DecisionSet(2, (), Cluster(point(0, 0), point("1/1000", 0), 20)), (point(1, 0), point(0, 1))),
    (DecisionSet(2), (point(1, 0), point(0, 1), point(1, 1))),
    (DecisionSet(3, (point(1, 1, -1), point(1, -1, 1), point(0, 0, 0))), (point(1, 0, 0), point(1, "1/2", "1/2"))),
    (DecisionSet(1, (point(0), point("1/10"))), (point(1), point(0))),
)


def long_matches(count: int, horizon: int, trials: int, seed: int) -> Iterator[Match]:
    """Negative coordinates, a cluster and plain arms in turn, with a γ at which the weights move within the horizon."""
    choose = random.Random(seed)
    for decisions, gains in islice(cycle(_SHAPES), count):
        gamma = Fraction(choose.choice(["1/20", "1/5", "1/2", "9/10"]))
        game = TunedGame(decisions, horizon, gamma, largest_alpha(horizon) / choose.choice([1, 4, 20, 100]))
        yield Match(game, gains, sample=Sample(trials, choose.randrange(10**6), choose.choice(get_args(Pick))))


def picked(pick: Pick, payments: Array, t: int, p: Array, last_draws: Array, chance: np.random.Generator) -> Array:
    """Which gain the adversary takes in each game. `payments` has G·x with a row for each G, and `p` a row a game."""
    match pick:
        case "cycle":
            return np.full(len(p), t % len(payments))
        case "random":
            return chance.integers(len(payments), size=len(p))
        case "last draw":
            return last_draws % len(payments)
        case "least":
            return np.asarray((p @ payments.T).argmin(axis=1))
        case "most":
            return np.asarray((p @ payments.T).argmax(axis=1))


def float_sides(relation: Comparison) -> tuple[Array, Array]:
    """The side that should be the smaller, and the other."""
    sides = (relation.right, relation.left) if relation.sign in (">=", ">") else (relation.left, relation.right)
    small, large = (np.asarray(side).astype(float) for side in sides)
    return small, large
