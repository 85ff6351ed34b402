"""The two-point strategy of §2.2."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from bandit_algorithms.arrays import Array, Number
from bandit_algorithms.bayesian.posterior import Play, Posterior
from bandit_algorithms.bayesian.probes import along_rays, from_cone_measure, from_measure
from bandit_algorithms.exploration.cone import cone_bound, cone_threshold

CONSTANT = Fraction(1, 8)
"""The paper leaves c open. This is the value in its proof for n = 1."""
MOST_BATCHES = 8
"""Of draws from the measure, in Step 2."""


class Exploration(NamedTuple):
    """A form of Theorem 1: its threshold and its mass, of n and ε, and draws from a measure that achieves them."""

    threshold: Callable[[int, float], float | Fraction]
    mass: Callable[[int, float], float | Fraction]
    draws: Callable[[Posterior, Number, int], Array]


AS_PRINTED = Exploration(
    # Rounded up, so that a point that passes certainly meets (8).
    lambda n, eps: (1 + 1e-12) * CONSTANT / (n**7.5 * math.log1p(n / eps)),
    lambda n, eps: CONSTANT / (n**3 * math.log1p(n / eps)),
    from_measure,
)
CONE = Exploration(lambda n, eps: cone_threshold(n), lambda n, eps: cone_bound(n), from_cone_measure)


@dataclass(frozen=True)
class Outlook:
    """The posterior as §2.2 sees it, with the losses translated so that f(x*) = 0."""

    posterior: Posterior
    floor: Number
    """f(x*), before translating."""
    depths: Array
    """−f_i(x̄_i)."""
    shortfall: Number
    """−L, the regret of playing x*."""

    @classmethod
    def of(cls, posterior: Posterior) -> "Outlook":
        floor = posterior.mean_loss(posterior.minimiser[None])[0]
        depths = floor - posterior.best_losses
        return cls(posterior, floor, depths, posterior.alpha @ depths)

    @property
    def must_explore(self) -> bool:
        """L < −1/√T. Otherwise x* is good enough."""
        return bool(self.shortfall > 0 and self.shortfall**2 * self.posterior.game.horizon > 1)

    def mass_at_depth(self, eps: Number) -> Number:
        """α(I)."""
        return self.posterior.alpha @ np.where(self.depths >= eps, 1, 0)

    def gaps(self, eps: Number, points: Array) -> Array:
        """|f − f_i| / max(ε, f), which (8) bounds below. A row for each i, of zeros if i is not in I."""
        conditional = self.posterior.conditional_losses(points)
        mean = self.posterior.alpha @ conditional
        gaps = abs(conditional - mean) / np.maximum(eps, mean - self.floor)
        return np.asarray(gaps * np.where(self.depths >= eps, 1, 0)[:, None])


@dataclass(frozen=True)
class Probe:
    """What Step 2 finds."""

    point: Array
    """x̄."""
    good_for: Array
    """J, as a mask over i."""
    mass: Number
    """α(J)."""


def step_1(outlook: Outlook) -> Number:
    """The ε ≥ |L|/2 with the largest ε·α(I). If any ε meets (7), this one does."""
    levels = outlook.depths[2 * outlook.depths >= outlook.shortfall]
    masses = outlook.posterior.alpha @ np.where(outlook.depths[:, None] >= levels, 1, 0)
    return levels[(levels * masses).argmax()]


def step_2(outlook: Outlook, eps: Number, points: Array, exploration: Exploration = AS_PRINTED) -> Probe:
    """Of these points, the x̄ that is good for the most mass. Among equals, the one that does best in (6)."""
    posterior = outlook.posterior
    threshold = posterior.game.array([exploration.threshold(posterior.game.body.dimension, float(eps))])[0]
    good = outlook.gaps(eps, points) >= threshold
    masses = posterior.alpha @ np.where(good, 1, 0)
    equals = np.flatnonzero(masses >= masses.max() * (1 if posterior.game.exact else 1 - 1e-12))
    regret, information = posterior.regret_and_information(points[equals])
    mixed_regret = outlook.shortfall + masses[equals] * (regret - outlook.shortfall)
    best = equals[(information / mixed_regret**2).argmax()]
    return Probe(points[best], good[:, best], masses[best])


def step_3(outlook: Outlook, probe: Probe) -> Play:
    """x̄ with probability α(J), and otherwise x*."""
    posterior = outlook.posterior
    probabilities = posterior.game.array([probe.mass, max(1 - probe.mass, 0)])
    return Play(np.stack([probe.point, posterior.minimiser]), probabilities)


def find_probe(outlook: Outlook, eps: Number, exploration: Exploration = AS_PRINTED) -> Probe:
    """Step 2. Any x̄ with enough mass will do, so the costly measure is drawn from only until one is found."""
    posterior = outlook.posterior
    enough = exploration.mass(posterior.game.body.dimension, float(eps))
    batches = (exploration.draws(posterior, eps, seed) for seed in range(MOST_BATCHES))
    kept = posterior.optima[:0]
    for points in chain([along_rays(posterior)], batches):
        probe = step_2(outlook, eps, kept := np.concatenate([kept, points]), exploration)
        if float(probe.mass / outlook.mass_at_depth(eps)) >= enough:
            break
    return probe


def two_point(posterior: Posterior, exploration: Exploration = AS_PRINTED) -> Play:
    outlook = Outlook.of(posterior)
    if not outlook.must_explore:
        return posterior.surely(posterior.minimiser)
    return step_3(outlook, find_probe(outlook, step_1(outlook), exploration))


def two_point_cone(posterior: Posterior) -> Play:
    """With the cone measure's threshold and mass in Step 2, which give regret of order n^2.5·√T times logarithms."""
    return two_point(posterior, CONE)
