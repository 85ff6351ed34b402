"""Bandits with convex losses on an interval, which they take to be [0, 1]. A loss is 1 minus the gain."""

from math import ceil, exp, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats, Refused, as_points
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference.domains import DomainLike, bounded
from bandit_algorithms.reference.sampling import dot, draw, first_largest


class Line:
    """A set of one dimension, with a place from 0 to 1 for each of its points."""

    def __init__(self, domain: DomainLike) -> None:
        domain = bounded(domain)
        if len(domain.directions) != 1:
            raise Refused(f"it plays on an interval, and this set has {len(domain.directions)} dimensions")
        direction = domain.directions[0]
        low, high = -domain.best_gain(-direction), domain.best_gain(direction)
        self.start = domain.centre + (low - domain.centre @ direction) * direction
        self.span, self.x = (high - low) * direction, domain.centre.copy()

    def point(self, place: float) -> Floats:
        for i in range(len(self.x)):
            self.x[i] = self.start[i] + place * self.span[i]
        return self.x

    def place(self, point: Floats) -> float:
        return (dot(self.span, point) - dot(self.span, self.start)) / dot(self.span, self.span)


class CentrePoint:
    """Agarwal, Foster, Hsu, Kakade and Rakhlin (2011), for one fixed loss under σ-subgaussian noise. It is recalled.

    At each level γ = 1/2, 1/4, … it queries the quartile points a < c < b of [l, r], each 2σ ln T/γ² times, and takes
    their losses to be within γ of the means. Once these show an end to be worse, it drops that quarter.
    """

    def __init__(self, domain: DomainLike, horizon: int, *, sigma: float = 0.5) -> None:
        self.line, self.sigma, self.T = Line(domain), within("sigma", sigma, 0, 1e6), count("the horizon", horizon)
        self.left, self.right, self.totals = 0.0, 1.0, np.zeros(3)
        self.begin_level(0.5)

    def begin_level(self, gamma: float) -> None:
        self.gamma, self.t = gamma, 0
        self.queries = max(1, ceil(min(2 * self.sigma * log(self.T) / gamma**2, self.T)))
        for i in range(3):
            self.totals[i] = 0.0

    def quartile(self, i: int) -> float:
        return self.left + (i + 1) * (self.right - self.left) / 4

    def select(self) -> Floats:
        return self.line.point(self.quartile(self.t % 3))

    def update(self, point: Floats, gain: float) -> None:
        self.totals[self.t % 3] += 1 - gain
        self.t += 1
        if self.t == 3 * self.queries:
            self.end_level(self.totals[0] / self.queries, self.totals[1] / self.queries, self.totals[2] / self.queries)

    def end_level(self, a: float, c: float, b: float) -> None:
        """From the mean losses. Without noise γ would fall for ever, so it stops at the precision of floats."""
        gamma = self.gamma
        lower_bound, upper_bound = max(a, b) - gamma, min(a, b, c) + gamma
        if lower_bound < upper_bound + gamma:
            self.begin_level(max(gamma / 2, 1e-15))
            return
        if a >= b:
            self.left = self.quartile(0)
        else:
            self.right = self.quartile(2)
        self.begin_level(0.5)


def thompson_shares(alpha: Any, own_losses: Any, least_loss: Any, least_alpha: Any, shares: Any) -> None:
    """The rule of Bubeck, Dekel, Koren and Peres (2015), in floats or in rationals.

    S has the points xᵢ with fᵢ(xᵢ) ≤ f(x_i*) and αᵢ ≥ ε/K. Each gets the share αᵢ/2, and x_i*, last, gets the rest.
    """
    shares[-1] = 1
    for i in range(len(alpha)):
        shares[i] = alpha[i] / 2 if own_losses[i] <= least_loss and alpha[i] >= least_alpha else 0
        shares[-1] -= shares[i]


class ModifiedThompson:
    """Their Thompson sampling, on the grid i/K with K = 1/ε² = T, for a prior over fixed losses under Gaussian noise.

    Each row of `losses` is a member of the prior, with equal chances: a convex loss, by its values at equally spaced
    places from 0 to 1. By default they are |x − z|, for z = 0, 1/8, …, 1.
    """

    def __init__(
        self,
        domain: DomainLike,
        horizon: int,
        seed: int | None = None,
        losses: ArrayLike | None = None,
        *,
        sigma: float = 0.5,
    ) -> None:
        self.line, self.sigma, K = Line(domain), within("sigma", sigma, 1e-100), count("the horizon", horizon)
        eighths = np.arange(9) / 8
        self.losses = abs(eighths[:, None] - eighths) if losses is None else as_points(losses)
        if self.losses.shape[1] < 2 or (np.diff(self.losses, 2) < -1e-12).any():
            raise Refused("each row of losses must be the values of a convex function at two or more places")
        # On the grid, every mixture of the members is least beside a knot.
        knots = np.linspace(0, 1, self.losses.shape[1])
        self.grid = np.unique(np.clip([np.floor(K * knots), np.ceil(K * knots)], 1, K)) / K
        self.table = np.array([np.interp(self.grid, knots, loss) for loss in self.losses]).T.copy()
        """[point of the grid, member]"""
        self.optima, self.optimum_of = np.unique(self.table.argmin(axis=0), return_inverse=True)
        self.own, self.least_alpha = self.table.min(axis=0), 1 / (K * sqrt(K))
        self.log_weights, self.weights = np.zeros(len(self.losses)), np.zeros(len(self.losses))
        self.alpha, self.own_losses = np.zeros(len(self.optima)), np.zeros(len(self.optima))
        self.shares, self.mean_gains = np.zeros(len(self.optima) + 1), np.zeros(len(self.grid))
        self.random = np.random.default_rng(seed)
        self.plan()

    def plan(self) -> None:
        largest, total = self.log_weights[first_largest(self.log_weights)], 0.0
        for m in range(len(self.weights)):
            lag = largest - self.log_weights[m]
            self.weights[m] = exp(-200.0) if lag > 200 else exp(-lag)  # Subnormal numbers are slow.
            total += self.weights[m]
        for i in range(len(self.alpha)):
            self.alpha[i] = self.own_losses[i] = 0.0
        for m in range(len(self.weights)):
            self.weights[m] /= total
            self.alpha[self.optimum_of[m]] += self.weights[m]
        for m in range(len(self.weights)):
            self.own_losses[self.optimum_of[m]] += self.weights[m] / self.alpha[self.optimum_of[m]] * self.own[m]
        for k in range(len(self.grid)):
            self.mean_gains[k] = -dot(self.weights, self.table[k])
        self.i_star = first_largest(self.mean_gains)
        thompson_shares(self.alpha, self.own_losses, -self.mean_gains[self.i_star], self.least_alpha, self.shares)

    def select(self) -> Floats:
        i = draw(self.shares, self.random)
        return self.line.point(self.grid[self.optima[i] if i < len(self.optima) else self.i_star])

    def update(self, point: Floats, gain: float) -> None:
        """Bayes' rule."""
        pieces = self.losses.shape[1] - 1
        along = self.line.place(point) * pieces
        k = min(max(int(along), 0), pieces - 1)
        for m in range(len(self.losses)):
            loss = self.losses[m, k] + (along - k) * (self.losses[m, k + 1] - self.losses[m, k])
            self.log_weights[m] -= ((1 - gain - loss) / self.sigma) ** 2 / 2
        self.plan()
