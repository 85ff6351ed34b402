"""Learners to audit, right and wrong. Only the standard library, so that any interpreter can run them."""

import math
import random
import struct


class Exp3:
    """Correct. It keeps its probabilities to itself, so that only its regret can give a subclass away."""

    more_gamma = more_eta = 1

    def __init__(self, arms, horizon, seed):
        self.arms, self.horizon, self.rng, self.t = arms, horizon, random.Random(seed), 0
        gamma = min(1, math.sqrt(arms * math.log(arms) / ((math.e - 1) * horizon)))
        self.gamma, self.eta = min(1, gamma * self.more_gamma), gamma / arms * self.more_eta
        self.scores = [0.0] * arms

    def weights(self):
        top = max(self.scores)
        return [math.exp(score - top) for score in self.scores]

    def mixture(self):
        weights = self.weights()
        scale, floor = (1 - self.gamma) / sum(weights), self.gamma / self.arms
        return [scale * weight + floor for weight in weights]

    def select(self):
        self.t += 1
        self.p, left = self.mixture(), self.rng.random()
        for arm, chance in enumerate(self.p):
            left -= chance
            if left < 0:
                return arm
        return self.arms - 1

    def estimate(self, arm, gain):
        return gain / self.p[arm]

    def update(self, arm, gain):
        self.scores[arm] += self.eta * self.estimate(arm, gain)


class Shown(Exp3):
    """Correct."""

    def probabilities(self):
        return self.mixture()


class LossExp3(Exp3):
    """Correct: no exploration is needed if it is losses that are estimated."""

    def __init__(self, arms, horizon, seed):
        super().__init__(arms, horizon, seed)
        self.gamma, self.eta = 0, math.sqrt(2 * math.log(arms) / (arms * horizon))

    def estimate(self, arm, gain):
        return (gain - 1) / self.p[arm]


class UCB:
    """Correct against stochastic adversaries only."""

    def __init__(self, arms, horizon, seed):
        self.pulls, self.sums, self.t, self.rng = [0] * arms, [0.0] * arms, 0, random.Random(seed)

    def index(self, arm):
        return self.sums[arm] / self.pulls[arm] + math.sqrt(2 * math.log(self.t) / self.pulls[arm])

    def select(self):
        self.t += 1
        return self.t - 1 if self.t <= len(self.pulls) else max(range(len(self.pulls)), key=self.index)

    def update(self, arm, gain):
        self.pulls[arm] += 1
        self.sums[arm] += gain


class Greedy(UCB):
    def index(self, arm):
        return self.sums[arm] / self.pulls[arm]


class TimidUCB(UCB):
    def index(self, arm):
        return self.sums[arm] / self.pulls[arm] + 0.3 / self.pulls[arm]


class Thompson(UCB):
    def index(self, arm):
        return self.rng.gauss(self.sums[arm] / self.pulls[arm], self.pulls[arm] ** -0.5)


class EpsilonGreedy(Greedy):
    def select(self):
        arm = super().select()
        return self.rng.randrange(len(self.pulls)) if self.t > len(self.pulls) and self.rng.random() < 0.05 else arm


class ExploreThenCommit(Greedy):
    def __init__(self, arms, horizon, seed):
        super().__init__(arms, horizon, seed)
        self.exploring, self.choice = arms * math.ceil(horizon**0.5), None

    def select(self):
        self.t += 1
        if self.t <= self.exploring:
            return self.t % len(self.pulls)
        if self.choice is None:
            self.choice = max(range(len(self.pulls)), key=self.index)
        return self.choice


class NoImportanceWeights(Exp3):
    def estimate(self, arm, gain):
        return gain


class ClippedWeights(Exp3):
    def estimate(self, arm, gain):
        return gain / max(self.p[arm], 0.2)


class WrongSign(Exp3):
    more_eta = -1


class NoExploration(Exp3):
    more_gamma = 0


class TooMuchExploration(Exp3):
    more_gamma = 12


class Sluggish(Exp3):
    more_eta = 1 / 6


class Hasty(Exp3):
    more_eta = 60


class FixedRate(Exp3):
    def __init__(self, arms, horizon, seed):
        super().__init__(arms, horizon, seed)
        self.gamma, self.eta = 0.07, 0.07 / arms


class Forgetful(Exp3):
    def update(self, arm, gain):
        super().update(arm, gain)
        self.scores = [0.999 * score for score in self.scores]


class ClampedScores(Exp3):
    """A guard against overflow that makes all good arms look alike."""

    def weights(self):
        return [math.exp(min(score, 30)) for score in self.scores]


class StopsLearning(Exp3):
    def update(self, arm, gain):
        if self.t < self.horizon / 3:
            super().update(arm, gain)


class RoundsGains(Exp3):
    def estimate(self, arm, gain):
        return int(gain) / self.p[arm]


class NeverTheLastArm(Exp3):
    def select(self):
        return min(super().select(), max(self.arms - 2, 0))


class BlindToOneArm(Exp3):
    def estimate(self, arm, gain):
        return 0 if arm == 1 else gain / self.p[arm]


class LikesTheFirstArm(Exp3):
    def select(self):
        arm = super().select()
        return 0 if self.rng.random() < 0.04 else arm


class LateOverflow(Exp3):
    more_eta = 2

    def weights(self):
        return [math.exp(score) for score in self.scores]


class SilentOverflow(Exp3):
    """In single precision the weights become infinite, the probabilities NaN, and the last arm is played."""

    def weights(self):
        return [math.exp(score) if score < 88.7 else math.inf for score in self.scores]


class Underflow(LossExp3):
    def weights(self):
        return [struct.unpack("f", struct.pack("f", math.exp(score)))[0] for score in self.scores]


class ShortCounter(Exp3):
    def select(self):
        if self.t == 65535:
            self.scores = [-score for score in self.scores]
        return super().select()


class RareCatastrophe(Exp3):
    """One seed in ten commits to the first arm."""

    def __init__(self, arms, horizon, seed):
        super().__init__(arms, horizon, seed)
        self.doomed = self.rng.random() < 0.1

    def select(self):
        arm = super().select()
        return 0 if self.doomed else arm


class DividesByGain(Exp3):
    def update(self, arm, gain):
        super().update(arm, gain)
        self.total = getattr(self, "total", 0) + gain
        if self.t == 100:
            self.normaliser = 1 / self.total


class LateNaN(Exp3):
    def select(self):
        return math.nan if self.t == 29_999 else super().select()


class BoolAction(Exp3):
    def select(self):
        return super().select() == 1


class FloatAction(Exp3):
    def select(self):
        return float(super().select())


class NegativeAction(Exp3):
    def select(self):
        return super().select() - self.arms


class Unnormalised(Shown):
    def mixture(self):
        weights = self.weights()
        return [weight / sum(weights) + self.gamma / self.arms for weight in weights]


class DrawsWithoutExploring(Shown):
    def select(self):
        self.p = self.mixture()
        return self.rng.choices(range(self.arms), self.weights())[0]
