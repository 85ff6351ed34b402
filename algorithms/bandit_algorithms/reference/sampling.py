"""Choosing an action from weights, probabilities or scores."""

import numpy as np

from bandit_algorithms.decision_sets import Floats, Integers


def normalised(log_weights: Floats) -> Floats:
    """w / Σw. Learners keep ln w, since w overflows in a long game."""
    weights: Floats = np.exp(log_weights - log_weights.max())
    return weights / float(weights.sum())


def draw(probabilities: Floats, random: np.random.Generator) -> int:
    """The first action at which the running sum of the probabilities exceeds a uniform draw."""
    uniform, total, action = random.random(), 0.0, 0
    for i in range(len(probabilities) - 1):
        total += probabilities[i]
        action += 1 if total <= uniform else 0
    return action


def shuffle(items: Integers, random: np.random.Generator) -> None:
    """Fisher and Yates's method, which compiles far sooner than NumPy's own."""
    for i in range(len(items) - 1, 0, -1):
        j = int(random.random() * (i + 1))
        items[i], items[j] = items[j], items[i]


def dot(x: Floats, y: Floats) -> float:
    """Over the entries of x. It sums in one order on every machine, and compiles to a bare loop."""
    total = 0.0
    for i in range(len(x)):
        total += x[i] * y[i]
    return total


def first_largest(scores: Floats) -> int:
    best, largest = 0, scores[0]
    for i in range(1, len(scores)):
        if scores[i] > largest:
            best, largest = i, scores[i]
    return best
