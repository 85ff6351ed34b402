"""Watching a learner's floating-point states through a short game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Integers
from bandit_algorithms.learners.weights import Bandit


@dataclass(frozen=True)
class Trace:
    """Row t is round t + 1. `probabilities` and `log_weights` have one row more, for the state after the last round."""

    probabilities: Floats
    log_weights: Floats
    actions: Integers
    gains: Floats


def record(learner: Bandit, adversary: ArrayLike, rounds: int, *, actions: Sequence[int] = ()) -> Trace:
    """Play `rounds` rounds against a table of gain vectors in a cycle, with the arithmetic of the compiled simulator.

    `actions` are forced on the learner in the first rounds, in place of its own draws.
    """
    table = np.atleast_2d(np.asarray(adversary, dtype=float))
    probabilities, log_weights = np.empty((2, rounds + 1, learner.actions))
    played, gains = np.empty(rounds, np.int64), np.empty(rounds)
    probabilities[0], log_weights[0] = learner.probabilities, learner.log_weights
    for t in range(rounds):
        played[t] = action = actions[t] if t < len(actions) else learner.select()
        vector = table[t % len(table)]
        gains[t] = vector[action] if learner.points is None else vector @ learner.points[action]
        learner.update(action, gains[t])
        probabilities[t + 1], log_weights[t + 1] = learner.probabilities, learner.log_weights
    return Trace(probabilities, log_weights, played, gains)
