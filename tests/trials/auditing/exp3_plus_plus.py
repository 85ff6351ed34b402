"""References for SMPyBandits' Exp3PlusPlus, run under its interpreter."""

import math


class Mixture:
    """Exponential weights on estimated losses, mixed as Exp3++ mixes them: (1 − Σ ε) ρ + ε, here with ε = η."""

    def __init__(self, arms, horizon, seed):
        self.losses, self.t = [0.0] * arms, 0

    def probabilities(self):
        arms = len(self.losses)
        eta = math.sqrt(math.log(arms) / (max(1, self.t) * arms)) / 2
        weights = [math.exp(-eta * (loss - min(self.losses))) for loss in self.losses]
        return [(1 - arms * eta) * weight / sum(weights) + eta for weight in weights]

    def update(self, arm, gain):
        self.losses[arm] += (1 - gain) / self.probabilities()[arm]
        self.t += 1


LATER = math.log(4) / 0.04
"""The time at which each of four arms is explored with probability 0.05."""


def certain_mixture(arms, horizon, seed):
    reference = Mixture(arms, horizon, seed)
    reference.losses, reference.t = [0, 1e6, 1e6, 1e6], LATER
    return reference


def certain_library(arms, horizon, seed):
    from SMPyBandits.Policies import Exp3PlusPlus

    class Certain(Exp3PlusPlus):
        def startGame(self):
            super().startGame()
            self.weights[:], self.t = (1, 0, 0, 0), LATER

    return Certain(arms)
