"""Does UCB meet a √(KT log T) bound? Against stochastic gains it does; against any fixed sequence it does not."""

import math

import verify


class UCB:
    def __init__(self, arms, horizon, seed):
        self.pulls, self.sums, self.t = [0] * arms, [0.0] * arms, 0

    def select(self):
        self.t += 1
        if self.t <= len(self.pulls):
            return self.t - 1
        bonus = 2 * math.log(self.t)
        indices = [total / n + math.sqrt(bonus / n) for total, n in zip(self.sums, self.pulls, strict=True)]
        return indices.index(max(indices))

    def update(self, arm, gain):
        self.pulls[arm] += 1
        self.sums[arm] += gain


BOUND = "3*sqrt(K*T*log(T))"

fair = verify.audit(UCB, arms=2, bound=BOUND, horizon=10_000, adversary="stochastic", regret="pseudo", budget=3)
print(fair)
assert fair.verdict == "supported"

unfair = verify.audit(UCB, arms=2, bound=BOUND, horizon=10_000)
print(unfair)
assert unfair.verdict == "refuted"
