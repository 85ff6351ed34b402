"""What the exponential-weights algorithms share. They keep ln w, since w overflows in a long game."""

import numpy as np

from bandit_algorithms.decision_sets import Floats


def normalised(log_weights: Floats) -> Floats:
    """w / Σw."""
    weights: Floats = np.exp(log_weights - log_weights.max())
    return weights / float(weights.sum())


def draw(probabilities: Floats, random: np.random.Generator) -> int:
    """The first action at which the running sum of the probabilities exceeds a uniform draw."""
    return int(np.searchsorted(np.cumsum(probabilities[:-1]), random.random(), side="right"))
