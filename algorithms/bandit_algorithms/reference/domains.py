"""The convex sets on which the reference learners play."""

from collections.abc import Mapping
from functools import cached_property
from math import inf, sqrt
from typing import Any

import numpy as np

from bandit_algorithms.decision_sets import Floats, Refused
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference.sampling import dot

BALL, BOX, SIMPLEX = range(3)
SLACK = 1e-6
MOST_DIMENSIONS_FOR_DIRECTIONS = 1000


class Domain:
    """Make one with `ball`, `box`, `simplex` or `space`. They are one class, so that they share machine code."""

    def __init__(self, kind: int, dimension: int, low: float, high: float) -> None:
        self.kind, self.dimension = kind, count("the dimension", dimension)
        self.low, self.high = float(low), float(high)
        """The range of each coordinate."""
        self.width = self.high - self.low
        """The diameter in the maximum norm."""
        n, half = dimension, self.width / 2
        middle, self.radius, self.inner_radius, self.diameter = {
            BALL: (0.0, half, half, self.width),
            BOX: (self.low + half if half < inf else 0.0, half * sqrt(n), half, self.width * sqrt(n)),
            SIMPLEX: (1 / n, sqrt(1 - 1 / n), 1 / sqrt(max(n * (n - 1), 1)), sqrt(2) * (n > 1)),
        }[kind]
        """The set lies between balls of these radii around its centre. The simplex's are within its plane."""
        self.centre = np.full(n, middle)
        self.equal_weights = np.ones(n)

    @cached_property
    def directions(self) -> Floats:
        """Orthonormal rows that span the set."""
        n = self.dimension
        if self.radius == 0:
            raise Refused("the decision set is a single point, so there is nothing to learn")
        if n > MOST_DIMENSIONS_FOR_DIRECTIONS:
            raise Refused(f"the set has {n:,} coordinates, and the limit is {MOST_DIMENSIONS_FOR_DIRECTIONS:,}")
        return self._span()

    def _span(self) -> Floats:
        from scipy.linalg import helmert

        return np.ascontiguousarray(helmert(self.dimension)) if self.kind == SIMPLEX else np.eye(self.dimension)

    def best_gain(self, vector: Floats) -> float:
        if self.kind == BALL:
            return self.radius * float(np.linalg.norm(vector))
        return float(np.maximum(self.low * vector, self.high * vector).sum() if self.kind == BOX else vector.max())

    def contains(self, x: Floats) -> bool:
        """Up to rounding."""
        slack, total, square = SLACK * max(1.0, self.high, -self.low), 0.0, 0.0
        low, high, inside = self.low - slack, self.high + slack, True
        for i in range(len(x)):
            inside &= (low <= x[i]) & (x[i] <= high)
        for i in range(len(x) if self.kind != BOX else 0):
            total, square = total + x[i], square + x[i] * x[i]
        return inside and (abs(total - 1) <= slack if self.kind == SIMPLEX else square <= high * high)

    def project(self, x: Floats) -> None:
        """Move x to the nearest point of the set."""
        if self.kind != BALL:
            self.project_weighted(x, self.equal_weights)
        elif dot(x, x) > self.radius**2:
            scale = self.radius / sqrt(dot(x, x))
            for i in range(len(x)):
                x[i] *= scale

    def project_weighted(self, x: Floats, h: Floats) -> None:
        """Move x to the point y of the set with the least Σhᵢ(yᵢ − xᵢ)². A weight of 0 counts as a very small one."""
        if self.kind == BOX:
            for i in range(len(x)):
                x[i] = min(max(x[i], self.low), self.high)
        elif self.kind == BALL:
            _onto_ball(x, h, self.radius)
        else:
            _onto_simplex(x, h)


def ball(dimension: int, radius: float = 1.0) -> Domain:
    return Domain(BALL, dimension, -radius, within("the radius", radius, 0, ends=False))


def box(dimension: int, low: float = 0.0, high: float = 1.0) -> Domain:
    return Domain(BOX, dimension, low, high)


def simplex(dimension: int) -> Domain:
    return Domain(SIMPLEX, dimension, 0, 1)


def space(dimension: int) -> Domain:
    return box(dimension, -inf, inf)


DomainLike = Domain | Mapping[str, Any]


def as_domain(domain: DomainLike) -> Domain:
    """Also from a description such as {"kind": "ball", "dimension": 2, "radius": 1}, which an audit gives."""
    if isinstance(domain, Domain):
        return domain
    makers: dict[str, Any] = {"ball": ball, "box": box, "simplex": simplex, "space": space}
    sizes = dict(domain)
    if (kind := sizes.pop("kind")) not in makers:
        raise Refused(f"it plays on a ball, a box, a simplex or the whole space, and not on {kind}")
    made: Domain = makers[kind](**sizes)
    return made


def bounded(domain: DomainLike) -> Domain:
    if (found := as_domain(domain)).radius == inf:
        raise Refused("it needs a bounded set")
    return found


def least_weight(h: Floats) -> float:
    largest = 0.0
    for i in range(len(h)):
        largest = max(largest, h[i])
    return 1e-9 * largest if largest else 1.0


def _onto_ball(x: Floats, h: Floats, radius: float) -> None:
    """yᵢ = hᵢxᵢ/(hᵢ + λ). Newton's method on 1/‖y‖ raises λ from 0 until y is on the sphere."""
    if not dot(x, x) > radius * radius:
        return
    least, multiplier = least_weight(h), 0.0
    for _ in range(100):
        square, slope = 0.0, 0.0
        for i in range(len(x)):
            weight = max(h[i], least)
            share = 1 / (weight + multiplier)
            square += (weight * x[i] * share) ** 2
            slope += (weight * x[i] * share) ** 2 * share
        excess = sqrt(square) / radius - 1
        multiplier += excess * square / slope
        if not excess > 1e-8:  # The step just taken squares it.
            break
    for i in range(len(x)):
        x[i] *= max(h[i], least) / (max(h[i], least) + multiplier)


def _onto_simplex(x: Floats, h: Floats) -> None:
    """yᵢ = max(xᵢ − λ/hᵢ, 0). Michelot's method raises λ until they add up to 1."""
    least, level = least_weight(h), -inf
    while True:
        total, give = 0.0, 0.0
        for i in range(len(x)):
            if x[i] * max(h[i], least) > level:
                total, give = total + x[i], give + 1 / max(h[i], least)
        if not give or not (total - 1) / give > level:
            break
        level = (total - 1) / give
    for i in range(len(x)):
        x[i] = max(x[i] - level / max(h[i], least), 0.0)
