"""Thirty correct learners, written in the differing styles of real libraries. `AUDITS` has the claim about each."""

import math
import random
import time
from dataclasses import dataclass, field
from functools import partial

import numpy as np

STOCHASTIC = {"bound": "2*sqrt(K*T*log(T))", "adversary": "stochastic", "regret": "pseudo"}
ADVERSARIAL = {"bound": "exp3/regret"}
EXPERTS = {"bound": "hedge/regret", "feedback": "full"}
AUDITS = {}


def audited_as(claim, **more):
    def register(factory):
        AUDITS[factory.__name__] = claim | more
        return factory

    return register


def softmax(scores):
    weights = [math.exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]


class _UCB:
    def begin(self, arms, c=2):
        self.c, self.pulls, self.sums = c, [0] * arms, [0.0] * arms

    def best(self):
        if 0 in self.pulls:
            return self.pulls.index(0)
        width = self.c * math.log(sum(self.pulls))
        return max(range(len(self.pulls)), key=lambda a: self.sums[a] / self.pulls[a] + (width / self.pulls[a]) ** 0.5)

    def record(self, arm, gain):
        self.pulls[arm] += 1
        self.sums[arm] += gain


class _Exp3:
    def begin(self, arms, horizon, rng):
        self.eta, self.scores, self.rng = math.sqrt(2 * math.log(arms) / (arms * horizon)), [0.0] * arms, rng

    def draw_arm(self):
        self.p = softmax(self.scores)
        return self.rng.choices(range(len(self.p)), self.p)[0]

    def charge(self, arm, loss):
        self.scores[arm] -= self.eta * loss / self.p[arm]


class _PlainUCB(_UCB):
    def select(self):
        return self.best()

    def update(self, arm, reward):
        self.record(arm, reward)


class _PlainExp3(_Exp3):
    def select(self):
        return self.draw_arm()

    def update(self, arm, reward):
        self.charge(arm, 1 - reward)


@audited_as(STOCHASTIC)
class IntegerConstant(_PlainUCB):
    def __init__(self, num_arms, exploration=2, random_state=None):
        self.begin(num_arms, exploration)


@audited_as(STOCHASTIC)
@dataclass
class Dataclass(_PlainUCB):
    n_arms: int
    t: int = 0
    width: int = 2
    history: list = field(default_factory=list)

    def __post_init__(self):
        assert self.t == 0
        self.begin(self.n_arms, self.width)


@audited_as(ADVERSARIAL)
class KeywordOnly(_PlainExp3):
    def __init__(self, *, seed, n_rounds, n_actions):
        self.begin(n_actions, n_rounds, random.Random(seed))

    def update(self, *, reward, action):
        self.charge(action, 1 - reward)


@audited_as(ADVERSARIAL)
class HorizonFirst(_PlainExp3):
    def __init__(self, T, K, seed=0):
        self.begin(K, T, random.Random(seed))


@audited_as(ADVERSARIAL)
class Textbook(_PlainExp3):
    def __init__(self, k, n, s):
        self.begin(k, n, random.Random(s))


@audited_as(ADVERSARIAL)
class CamelCase(_PlainExp3):
    def __init__(self, numberOfArms, timeHorizon=1000, verbose=False, randomSeed=None):
        assert verbose is False
        self.begin(numberOfArms, timeHorizon, random.Random(randomSeed))

    def update(self, chosenArm, observedLoss):
        self.charge(chosenArm, observedLoss)


@audited_as(ADVERSARIAL)
class Costs(_PlainExp3):
    def __init__(self, n_actions, horizon, seed):
        self.begin(n_actions, horizon, random.Random(seed))

    def update(self, cost, action):
        self.charge(action, cost)


@audited_as(ADVERSARIAL)
class RemembersItsArm(_PlainExp3):
    def __init__(self, arms, horizon, seed):
        self.begin(arms, horizon, random.Random(seed))

    def select(self):
        self.arm = self.draw_arm()
        return self.arm

    def update(self, reward):
        self.charge(self.arm, 1 - reward)


@audited_as(ADVERSARIAL)
class StandardGenerator(_PlainExp3):
    def __init__(self, n_arms, horizon, rng):
        self.begin(n_arms, horizon, rng)


@audited_as(STOCHASTIC)
class AnnotatedGenerator:
    def __init__(self, n_arms: int, rng: np.random.Generator, prior_variance: float = 1.0):
        self.rng, self.pulls, self.sums = rng, np.full(n_arms, 1 / prior_variance), np.zeros(n_arms)

    def select(self):
        return np.argmax(self.sums / self.pulls + self.rng.standard_normal(len(self.sums)) / np.sqrt(self.pulls))

    def update(self, arm, reward):
        self.pulls[arm] += 1
        self.sums[arm] += reward


@audited_as(STOCHASTIC)
class SeedOrGenerator(AnnotatedGenerator):
    def __init__(self, n_arms, horizon, rng):
        super().__init__(n_arms, np.random.default_rng(rng))


@audited_as(STOCHASTIC)
class GlobalNumPy:
    def __init__(self, n_arms, alpha0=1, beta0=1):
        self.wins, self.losses = [alpha0] * n_arms, [beta0] * n_arms

    def select(self):
        return np.int32(np.argmax([np.random.beta(a, b) for a, b in zip(self.wins, self.losses, strict=True)]))

    def update(self, chosen_arm, reward):
        (self.wins if np.random.rand() < reward else self.losses)[chosen_arm] += 1


@audited_as(ADVERSARIAL)
class TwoNumPyStreams:
    """Its own generator decides whether to explore, and the global one draws the arm."""

    def __init__(self, arms, horizon, seed):
        self.gamma = min(1, math.sqrt(arms * math.log(arms) / ((math.e - 1) * horizon)))
        self.own, self.scores = np.random.RandomState(seed), [0.0] * arms

    def select(self):
        self.q = softmax(self.scores)
        q = [1 / len(self.q)] * len(self.q) if self.own.rand() < self.gamma else self.q
        return min(np.searchsorted(np.cumsum(q), np.random.rand()), len(q) - 1)

    def update(self, arm, gain):
        arms = len(self.q)
        self.scores[arm] += self.gamma / arms * gain / ((1 - self.gamma) * self.q[arm] + self.gamma / arms)


@audited_as(STOCHASTIC)
class ListOfArms(_PlainUCB):
    def __init__(self, arms, seed=123456):
        self.arms = list(arms)
        self.begin(len(arms))

    def select(self):
        return self.arms[self.best()]


@audited_as(STOCHASTIC)
class OfferedArms(_UCB):
    def __init__(self, c=2.0, seed=None):
        self.c, self.pulls = c, None

    def select(self, available_arms):
        if self.pulls is None:
            self.begin(len(available_arms), self.c)
        return available_arms[self.best()]

    def update(self, arm_id, reward):
        self.record(arm_id, reward)


@audited_as(STOCHASTIC)
class SelectArm(_UCB):
    def __init__(self, n_arms):
        self.begin(n_arms)

    def select_arm(self):
        return self.best()

    def update(self, chosen_arm, reward):
        self.record(chosen_arm, reward)


@audited_as(STOCHASTIC)
class Agent(_UCB):
    def __init__(self, num_actions, name="agent", log_every=100):
        assert (name, log_every) == ("agent", 100)
        self.begin(num_actions)

    def act(self):
        return self.best()

    def observe(self, action, reward, done=False):
        self.record(action, reward)


@audited_as(STOCHASTIC)
class Forwards(IntegerConstant):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)


@audited_as(STOCHASTIC)
class SuccessRates(IntegerConstant):
    """Its `probabilities` are estimates of each arm's mean."""

    def probabilities(self):
        return [(total + 1) / (pulls + 2) for total, pulls in zip(self.sums, self.pulls, strict=True)]


@audited_as(STOCHASTIC)
class ShareOfPlays(IntegerConstant):
    """Its `probabilities` are a distribution, but of its past plays."""

    @property
    def probabilities(self):
        return [(pulls + 100) / (sum(self.pulls) + 100 * len(self.pulls)) for pulls in self.pulls]


@audited_as(STOCHASTIC)
class Temperature(_PlainUCB):
    """T scales the width, and is no horizon."""

    def __init__(self, n_arms, T=0.5, k=1):
        self.begin(n_arms, 4 * T * k)


@audited_as(STOCHASTIC)
class OneElementArray(IntegerConstant):
    def select(self):
        return np.array([self.best()])

    def update(self, arm, reward):
        self.record(int(arm[0]), reward)


@audited_as(STOCHASTIC, timeout=0.3, horizon=200, bound="0.4*T")
class Sleeps(IntegerConstant):
    def select(self):
        time.sleep(0.002)
        return self.best()


@audited_as(EXPERTS)
class VectorHedge:
    def __init__(self, n_experts, n_steps, seed=None):
        self.eta, self.rng = math.sqrt(8 * math.log(n_experts) / n_steps), random.Random(seed)
        self.scores = np.zeros(n_experts)

    def select(self):
        return self.rng.choices(range(len(self.scores)), softmax(self.scores.tolist()))[0]

    def update(self, rewards):
        self.scores += self.eta * rewards


@audited_as(EXPERTS)
class LossHedge(VectorHedge):
    def update(self, losses):
        self.scores -= self.eta * np.array(losses)


@audited_as({"bound": "ogd/regret", "feedback": "full", "convex": "ball:2", "losses": True})
class ProjectedDescent:
    def __init__(self, dim, radius=1, lr=2):
        self.x, self.radius, self.lr, self.t = np.zeros(dim), radius, lr / math.sqrt(2), 0

    def select(self):
        return self.x

    def update(self, grad):
        self.t += 1
        moved = self.x - self.lr / math.sqrt(self.t) * grad
        self.x = moved / max(1, np.linalg.norm(moved) / self.radius)


@audited_as(STOCHASTIC, points=[[1, 0], [0, 1], [0.5, 0.5]])
class LinUCB:
    def __init__(self, features, lam=1, alpha=2):
        self.features, self.alpha = features, alpha
        self.inverse, self.b = np.eye(features.shape[1]) / lam, np.zeros(features.shape[1])

    def select(self):
        spread = self.features @ self.inverse
        return np.argmax(spread @ self.b + self.alpha * np.sqrt((spread * self.features).sum(axis=1)))

    def update(self, index, y):
        x = self.features[index]
        step = self.inverse @ x
        self.inverse -= np.outer(step, step) / (1 + x @ step)
        self.b += y * x


@audited_as(STOCHASTIC, options={"d": "=Delta"}, bound="Delta*(2 + 4*log(T)/d^2) + 2/d")
class KnowsTheGap(_PlainUCB):
    """Explore, then commit."""

    def __init__(self, n_arms, horizon, d):
        self.begin(n_arms, 0)
        self.each, self.choice = math.ceil(4 * math.log(horizon) / d**2), None

    def select(self):
        if min(self.pulls) < self.each:
            return self.pulls.index(min(self.pulls))
        self.choice = self.best() if self.choice is None else self.choice
        return self.choice


@audited_as(ADVERSARIAL)
def make_policy(seed, num_arms, total_rounds, debug=False):
    assert debug is False
    return Textbook(num_arms, total_rounds, seed)


class _Tunable(_PlainUCB):
    def __init__(self, scale, n_arms, warm_up=1, seed=None):
        assert warm_up == 1
        self.begin(n_arms, scale)


Partial, AUDITS["Partial"] = partial(_Tunable, 2), STOCHASTIC
