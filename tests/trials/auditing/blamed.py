"""Correct learners that an audit might blame if it guessed what their names and attributes mean."""

import math
import random
import time


class Exp3:
    def __init__(self, arms, horizon, seed):
        self.arms, self.scores, self.rng = arms, [0.0] * arms, random.Random(seed)
        self.gamma = min(1, math.sqrt(arms * math.log(arms) / ((math.e - 1) * horizon)))

    def weights(self):
        weights = [math.exp(score - max(self.scores)) for score in self.scores]
        return [weight / sum(weights) for weight in weights]

    def chance(self, arm):
        return (1 - self.gamma) * self.weights()[arm] + self.gamma / self.arms

    def select(self):
        return self.rng.choices(range(self.arms), list(map(self.chance, range(self.arms))))[0]

    def update(self, arm, gain):
        self.scores[arm] += self.gamma * gain / self.chance(arm) / self.arms


class TwoStreams(Exp3):
    """The coin for exploring is its own; the arm is drawn with the random module."""

    def probabilities(self):
        return list(map(self.chance, range(self.arms)))

    def select(self):
        return random.choices(range(self.arms), None if self.rng.random() < self.gamma else self.weights())[0]


class WithRng(Exp3):
    def __init__(self, arms, horizon, rng=None):
        super().__init__(arms, horizon, 0)
        self.rng = rng or random.Random()


class Remote(Exp3):
    def select(self):
        time.sleep(0.02)
        return super().select()


class UCB:
    def __init__(self, n_arms, c=2, seed=None):
        self.c, self.pulls, self.sums, self.t = c, [0] * n_arms, [0.0] * n_arms, 0

    def index(self, arm):
        return self.sums[arm] / self.pulls[arm] + math.sqrt(self.c * math.log(self.t) / self.pulls[arm])

    def select(self):
        self.t += 1
        return self.t - 1 if self.t <= len(self.pulls) else max(range(len(self.pulls)), key=self.index)

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.sums[arm] += reward


class Mostly(UCB):
    """With probability p it always plays the first arm."""

    def __init__(self, arms, horizon, seed, p=0.1):
        super().__init__(arms)
        self.stuck = random.Random(seed).random() < p

    def select(self):
        return 0 if self.stuck else super().select()


class Dartboard:
    """Its action has Hedge's distribution in each round, though not given the past."""

    def __init__(self, arms, horizon, seed):
        self.eta, self.losses, self.rng = math.sqrt(8 * math.log(arms) / horizon), [0.0] * arms, random.Random(seed)
        self.arm, self.keep = None, 0

    def select(self):
        weights = [math.exp(-self.eta * (loss - min(self.losses))) for loss in self.losses]
        self.probabilities = [weight / sum(weights) for weight in weights]
        if self.rng.random() >= self.keep:
            self.arm = self.rng.choices(range(len(weights)), weights)[0]
        return self.arm

    def update(self, gains):
        self.losses = [loss + 1 - gain for loss, gain in zip(self.losses, gains, strict=True)]
        self.keep = math.exp(-self.eta * (1 - gains[self.arm]))
