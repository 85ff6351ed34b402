"""Learners that expose nothing but select and update: correct ones in several styles, and ones with a fault."""

import random
from math import log, sqrt

import numpy as np


class UCB:
    def __init__(self, arms, horizon, seed):
        self.n, self.total, self.t, self.random = [0] * arms, [0.0] * arms, 0, random.Random(seed)

    def index(self, arm):
        return self.total[arm] / self.n[arm] + sqrt(2 * log(self.t) / self.n[arm])

    def select(self):
        return self.n.index(0) if 0 in self.n else max(range(len(self.n)), key=self.index)

    def update(self, arm, gain):
        self.t += 1
        self.n[arm] += 1
        self.total[arm] += gain


class Shuffled(UCB):
    """Random first pulls and ties, and running means in single precision."""

    def __init__(self, arms, horizon, seed):
        super().__init__(arms, horizon, seed)
        self.means = np.zeros(arms, np.float32)

    def index(self, arm):
        return self.means[arm] + np.float32(sqrt(2 * log(self.t) / self.n[arm])) if self.n[arm] else np.inf

    def select(self):
        return max(range(len(self.n)), key=lambda arm: (self.index(arm), self.random.random()))

    def update(self, arm, gain):
        super().update(arm, gain)
        self.means[arm] += (np.float32(gain) - self.means[arm]) / self.n[arm]


class CountsRounds(Shuffled):
    """Its t is the number of the round, which under a delay is ahead of what it was told."""

    rounds = 0

    def select(self):
        self.t = self.rounds = self.rounds + 1
        return super().select()


class InTurn(UCB):
    """It knows its first pulls by the round, and prefers later arms."""

    def select(self):
        return self.t if self.t < len(self.n) else max(reversed(range(len(self.n))), key=self.index)


class Remembers(UCB):
    """Its update is about its own last action."""

    def select(self):
        self.last = super().select()
        return self.last

    def update(self, gain):
        super().update(self.last, gain)


class CurrentRound(UCB):
    def index(self, arm):
        return self.total[arm] / self.n[arm] + sqrt(2 * log(self.t + 1) / self.n[arm])


class Doubled(UCB):
    def index(self, arm):
        return self.total[arm] / self.n[arm] + sqrt(2) * sqrt(2 * log(self.t) / self.n[arm])


class Truncates(UCB):
    def update(self, arm, gain):
        super().update(arm, int(gain))


class Thompson:
    def __init__(self, arms, horizon, seed):
        self.wins, self.n, self.random = [0] * arms, [0] * arms, random.Random(seed)

    def failures(self, arm):
        return self.n[arm] - self.wins[arm]

    def select(self):
        draws = [self.random.betavariate(1 + wins, 1 + self.failures(arm)) for arm, wins in enumerate(self.wins)]
        return draws.index(max(draws))

    def update(self, arm, gain):
        self.n[arm] += 1
        self.wins[arm] += self.random.random() < gain


class ThompsonRemembers(Thompson):
    """With fractional gains its state is hidden, and it cannot be fed another's history either."""

    def select(self):
        self.last = super().select()
        return self.last

    def update(self, gain):
        super().update(self.last, gain)


class EveryPullFails(Thompson):
    def failures(self, arm):
        return self.n[arm]


class Greedy(UCB):
    epsilon = 0.1

    def index(self, arm):
        return self.total[arm] / max(self.n[arm], 1)

    def tie(self, arm):
        return 0

    def select(self):
        if self.random.random() < self.epsilon:
            return self.random.randrange(len(self.n))
        return max(range(len(self.n)), key=lambda arm: (self.index(arm), self.tie(arm)))


class GreedyRandomTies(Greedy):
    def tie(self, arm):
        return self.random.random()


class AdaGrad:
    """On [−1, 1]ⁿ, from the gradients of losses."""

    def __init__(self, dimension, horizon, seed, eta=2**0.5):
        self.x, self.squares, self.eta = [0.0] * dimension, [1e-12] * dimension, eta

    def step(self, i, g):
        self.squares[i] += g * g
        return self.eta * g / sqrt(self.squares[i])

    def select(self):
        return list(self.x)

    def update(self, gradient):
        self.x = [max(-1.0, min(1.0, self.x[i] - self.step(i, g))) for i, g in enumerate(gradient)]


class SingleAdaGrad(AdaGrad):
    def step(self, i, g):
        self.squares[i] = np.float32(self.squares[i] + g * g)
        return float(np.float32(self.eta * g / sqrt(self.squares[i] + 1e-8)))


class StartsElsewhere(AdaGrad):
    def __init__(self, dimension, horizon, seed):
        super().__init__(dimension, horizon, seed)
        self.x = [0.5] * dimension


class Cancels(AdaGrad):
    def step(self, i, g):
        return super().step(i, self.eta * g) / self.eta


class Sphere:
    """One-point gradient ascent on [−1, 1]ⁿ."""

    radius = 0.2

    def __init__(self, dimension, horizon, seed):
        self.centre, self.random = np.zeros(dimension), np.random.default_rng(seed)

    def select(self):
        self.direction = self.random.standard_normal(len(self.centre))
        self.direction /= np.linalg.norm(self.direction)
        return self.centre + self.radius * self.direction

    def update(self, point, gain):
        self.centre = np.clip(self.centre + 0.02 * gain * self.direction, -0.7, 0.7)


class WiderSphere(Sphere):
    radius = 0.22


class LinUCB:
    def __init__(self, arms, dimension, horizon, seed, alpha=1.0):
        self.V, self.b, self.alpha = np.eye(dimension), np.zeros(dimension), alpha

    def width(self, squares):
        return np.sqrt(squares)

    def select(self, contexts):
        rows, inverse = np.array(contexts), np.linalg.inv(self.V)
        scores = rows @ inverse @ self.b + self.alpha * self.width(((rows @ inverse) * rows).sum(axis=1))
        arm = len(rows) - 1 - int(scores[::-1].argmax())
        self.played = rows[arm]
        return arm

    def update(self, arm, gain):
        self.V += np.outer(self.played, self.played)
        self.b += gain * self.played


class SingleLinUCB:
    """Keeps the inverse up to date in single precision."""

    def __init__(self, dimension, ridge=1.0, alpha=1.0):
        self.inverse, self.b = np.eye(dimension, dtype="f") / np.float32(ridge), np.zeros(dimension, "f")
        self.alpha = np.float32(alpha)

    def select(self, contexts):
        rows = np.array(contexts, "f")
        solved = rows @ self.inverse
        arm = int(np.argmax(solved @ self.b + self.alpha * np.sqrt(np.maximum(0, (solved * rows).sum(axis=1)))))
        self.played = rows[arm]
        return arm

    def update(self, arm, gain):
        step = self.inverse @ self.played
        self.inverse -= np.outer(step, step) / (1 + self.played @ step)
        self.b += np.float32(gain) * self.played


class NoRoot(LinUCB):
    def width(self, squares):
        return squares
