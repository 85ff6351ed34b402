"""The convex hull of a finite set of points, as a domain."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import NEGLIGIBLE, Floats, Refused, as_points
from bandit_algorithms.reference.domains import BOX, Domain, least_weight

MOST_DIMENSIONS_FOR_FACETS = 6


class Hull(Domain):
    """`contains` tests only the box around it."""

    def __init__(self, points: ArrayLike) -> None:
        self.vertices = vertices = np.unique(as_points(points), axis=0)
        self.kind, self.dimension, self.equal_weights = BOX, vertices.shape[1], np.ones(vertices.shape[1])
        self.low, self.high = float(vertices.min()), float(vertices.max())
        self.centre, self.width = vertices.mean(axis=0), float(np.ptp(vertices, axis=0).max())
        self.radius = float(np.linalg.norm(vertices - self.centre, axis=1).max())
        self.diameter = largest_distance(vertices, "euclidean")

    @cached_property
    def inner_radius(self) -> float:  # type: ignore[override]
        return inner_ball_of_hull(self.vertices - self.centre)[1]

    def _span(self) -> Floats:
        return inner_ball_of_hull(self.vertices - self.centre)[0]

    def best_gain(self, vector: Floats) -> float:
        return float((self.vertices * vector).sum(axis=1).max())

    def project(self, x: Floats) -> None:
        onto_hull(self.vertices, self.radius or 1.0, x)

    def project_weighted(self, x: Floats, h: Floats) -> None:
        """It is the nearest point once each axis is stretched by √h."""
        stretched, stretch, least = np.empty_like(self.vertices), np.empty_like(x), least_weight(h)
        for i in range(len(x)):
            stretch[i] = math.sqrt(max(h[i], least))
            x[i] *= stretch[i]
            for k in range(len(stretched)):
                stretched[k, i] = self.vertices[k, i] * stretch[i]
        onto_hull(stretched, self.radius * stretch.max() or 1.0, x)
        for i in range(len(x)):
            x[i] /= stretch[i]


def hull(points: ArrayLike) -> Domain:
    return Hull(points)


def largest_distance(points: Floats, metric: str) -> float:
    """Among very many points, a bound that is at most twice too large."""
    from scipy.spatial.distance import cdist, pdist

    if len(points) > 4096:
        return 2 * float(cdist(points, [points.mean(axis=0)], metric).max())
    return float(pdist(points, metric).max(initial=0))


def inner_ball_of_hull(offsets: Floats) -> tuple[Floats, float]:
    """For vertices around 0: orthonormal directions that span them, and how far their hull reaches in all of these."""
    from scipy.spatial import ConvexHull, QhullError

    _, sizes, directions = np.linalg.svd(offsets, full_matrices=False)
    directions = np.ascontiguousarray(directions[sizes > NEGLIGIBLE * sizes[0]])
    flat = offsets @ directions.T
    if len(directions) == 1:
        return directions, float(min(flat.max(), -flat.min()))
    if len(directions) > MOST_DIMENSIONS_FOR_FACETS and len(flat) > len(directions) + 3:
        raise Refused(f"the largest ball in a hull is found only up to dimension {MOST_DIMENSIONS_FOR_FACETS}")
    try:
        return directions, float(-ConvexHull(flat).equations[:, -1].max())
    except QhullError:
        raise Refused("the hull of the points is too thin to hold a ball") from None


def onto_hull(vertices: Floats, scale: float, y: Floats) -> None:
    """Wolfe's method. With y as the origin, x is a mixture of a few vertices, and the best other vertex joins them."""
    n = len(y)
    corral, shares, x, moved = np.zeros((n + 2, n)), np.zeros(n + 2), np.zeros(n), np.zeros(n)
    size, square = 0, np.inf
    while size <= n:
        best, lowest = 0, np.inf
        for k in range(len(vertices)):
            height = 0.0
            for i in range(n):
                height += x[i] * (vertices[k, i] - y[i]) / scale
            if height < lowest:
                best, lowest = k, height
        if lowest >= square - 1e-14 * math.sqrt(square):
            break
        for i in range(n):
            corral[size, i] = (vertices[best, i] - y[i]) / scale
        shares[size] = 0.0 if size else 1.0
        size = _settle(corral, shares, size + 1)
        before, square = square, 0.0
        for i in range(n):
            moved[i] = 0.0
            for k in range(size):
                moved[i] += shares[k] * corral[k, i]
            square += moved[i] * moved[i]
        if not square < before:  # Only rounding made the new vertex look better.
            break
        x, moved = moved, x
    for i in range(n):
        y[i] += scale * x[i]


def _settle(corral: Floats, shares: Floats, size: int) -> int:
    """Move the shares to the point of the corral's hull nearest 0, dropping some vertices. Returns how many stay."""
    while True:
        target = _affine_minimum(corral[:size])
        fraction, leaving = 1.0, -1
        for k in range(size):
            if not math.isfinite(target[k]):
                return size
            if target[k] < 0 and shares[k] / (shares[k] - target[k]) < fraction:
                fraction, leaving = shares[k] / (shares[k] - target[k]), k
        for k in range(size):
            shares[k] += fraction * (target[k] - shares[k])
        if leaving < 0:
            return size
        size -= 1
        shares[leaving] = shares[size]
        for i in range(corral.shape[1]):
            corral[leaving, i] = corral[size, i]


def _affine_minimum(points: Floats) -> Floats:
    """Coefficients, which add up to 1, of the point nearest 0 in the affine hull: the normal equations of its edges."""
    size, n = points.shape
    system, shares = np.zeros((size, size)), np.zeros(size)  # Column 0 is the right-hand side.
    for j in range(1, size):
        for i in range(n):
            edge = points[j, i] - points[0, i]
            system[j, 0] -= edge * points[0, i]
            for k in range(1, size):
                system[j, k] += edge * (points[k, i] - points[0, i])
    for pivot in range(1, size):
        if not system[pivot, pivot]:
            return np.full(size, np.nan)
        for j in range(1, size):
            factor = system[j, pivot] / system[pivot, pivot]
            for k in range(size if j != pivot else 0):
                system[j, k] -= factor * system[pivot, k]
    shares[0] = 1.0
    for j in range(1, size):
        shares[j] = system[j, 0] / system[j, j]
        shares[0] -= shares[j]
    return shares
