"""A 1/√T-net of a convex body. It is never listed, so T may be huge."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np

from bandit_algorithms.arrays import Array, as_array, as_point
from bandit_algorithms.bayesian.loss_table import LossTable
from bandit_algorithms.bayesian.minimiser import float_minimiser
from bandit_algorithms.convex.bodies import Body, Box, Ellipsoid, Polytope, pull_inside
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.rationals import Point, identity, minus
from bandit_algorithms.reference.hulls import Hull, onto_hull

Total = Sequence[tuple[int | Fraction, Function]]
"""A cumulative loss: each function with its number of rounds."""

MAX_BLOCKS = 4_000_000
_FIRST_BLOCKS = 256
_CHUNK = 8192
_ROUNDING = 1e-11
_FINER = Fraction(101, 100)
"""Leaves room for the rounding errors of a projection."""


class Net:
    """The centres of a grid's cells, projected onto the body. For n = 1 no smaller net exists."""

    def __init__(self, body: Body, horizon: int) -> None:
        self.body = body
        n = body.dimension
        self._low, high = (tuple(body.lowest_point(axis)[i] for i, axis in enumerate(identity(n, s))) for s in (1, -1))
        sides = minus(high, self._low)
        self._is_grid = isinstance(body, Box) or n == 1
        finer = 1 if self._is_grid else _FINER
        # A cell whose sides are at most 2/√(nT) lies within 1/√T of its centre.
        self.counts = tuple(math.isqrt(math.ceil((finer * side) ** 2 * n * horizon / 4) - 1) + 1 for side in sides)
        self.spacing = tuple(side / count for side, count in zip(sides, self.counts, strict=True))

    @property
    def size(self) -> int:
        """K. For a body that does not fill its grid, an upper bound."""
        return math.prod(self.counts)

    def point(self, cell: Sequence[int]) -> Point:
        centre = tuple(
            low + (int(index) + Fraction(1, 2)) * step
            for low, index, step in zip(self._low, cell, self.spacing, strict=True)
        )
        if self._is_grid or self.body.contains(centre):
            return centre
        return pull_inside(self.body, as_point(_project(self.body, as_array([centre], False))[0]))

    def best(self, total: Total, exact: bool = True) -> Point:
        """x̄*: a point of the net with the least loss. Unless `exact`, floats settle near ties."""

        def loss(x: Point) -> Fraction:
            return sum((rounds * function.bounds(x)[0] for rounds, function in total), Fraction(0))

        if self.body.dimension == 1:
            # By convexity the loss falls along the net and then rises.
            low, high = 0, self.size - 1
            while low < high:
                middle = (low + high) // 2
                if loss(self.point([middle + 1])) >= loss(self.point([middle])):
                    high = middle
                else:
                    low = middle + 1
            return self.point([low])
        cells, losses = self._contenders(total, exact)
        return min(map(self.point, sorted(cells.tolist())), key=loss) if exact else self.point(cells[losses.argmin()])

    def _contenders(self, total: Total, exact: bool) -> tuple[Array, Array]:
        """The cells that floats cannot tell from the best, by halving blocks of cells and dropping hopeless ones."""
        n, counts = self.body.dimension, np.array(self.counts)
        low, spacing = as_array(self._low, False), as_array(self.spacing, False)
        rounds = np.array([rounds for rounds, _ in total], float)
        table = LossTable([function for _, function in total], n, False)
        slope = float(sum(rounds * function.lipschitz_bound(self.body) for rounds, function in total))
        rounding = _ROUNDING * (rounds.sum() + slope) * (1 + np.abs(low).max())
        cell_radius = np.linalg.norm(spacing) / 2

        width = 1
        while np.prod(-(-counts // width), dtype=float) > _FIRST_BLOCKS:
            width *= 2
        corners = np.indices(tuple(-(-counts // width))).reshape(n, -1).T * width
        least, floor = math.inf, -math.inf
        while True:
            cells = np.minimum(corners + width // 2, counts - 1)
            centres = low + (cells + 0.5) * spacing
            points = centres if self._is_grid else _project(self.body, centres)
            outside = np.linalg.norm(points - centres, axis=1)
            losses = np.concatenate([rounds @ table(points[i : i + _CHUNK]) for i in range(0, len(points), _CHUNK)])
            in_net = outside <= cell_radius
            if not exact and len(cells) > _CHUNK and floor == -math.inf:
                lowest = float_minimiser(self.body, [function for _, function in total])(rounds / rounds.sum())
                floor = rounds @ table(lowest[None])[:, 0]
            # On a flat bottom, any point is as good as all the others.
            if (flat := in_net & ((losses <= floor + rounding) | (slope == 0))).any():
                return cells[flat][:1], losses[flat][:1]
            least = min(least, losses[in_net].min(initial=math.inf))
            reach = 2 * cell_radius * (width // 2)
            hopeful = (outside <= reach + cell_radius) & (losses - slope * reach <= least + rounding)
            if width == 1:
                return cells[hopeful], losses[hopeful]
            if int(hopeful.sum()) * 2**n > MAX_BLOCKS:
                raise ValueError(f"more than {MAX_BLOCKS:,} points of the net may be the best: shorten the horizon")
            width //= 2
            corners = (corners[hopeful, None] + width * np.array(list(product((0, 1), repeat=n)))).reshape(-1, n)
            corners = corners[(corners < counts).all(axis=1)]


def _project(body: Body, points: Array) -> Array:
    """The nearest points of the body. Projecting brings a point nearer to all of the body, so a net stays one."""
    if isinstance(body, Ellipsoid):
        return _project_onto_ellipsoid(body, points)
    assert isinstance(body, Polytope)
    facets = as_array([(*facet.slope, facet.offset) for facet in body.facets], False)
    hull, nearest = Hull(as_array(body.vertices, False)), points.copy()
    for row in np.flatnonzero((points @ facets[:, :-1].T + facets[:, -1]).max(axis=1) > 0):
        _compiled_projection()(hull.vertices, hull.radius, nearest[row])
    return nearest


@cache
def _compiled_projection() -> Callable[[Array, float, Array], None]:
    from bandit_algorithms.compiled import compiled

    return compiled(onto_hull)


def _project_onto_ellipsoid(body: Ellipsoid, points: Array) -> Array:
    centre = as_array(body.centre, False)
    curvatures, axes = np.linalg.eigh(as_array(body.shape, False))
    offsets = (points - centre) @ axes
    # Bisect on the Lagrange multiplier.
    low, high = np.zeros(len(points)), np.sqrt((offsets**2 / curvatures).sum(axis=1))
    for _ in range(60):
        middle = (low + high) / 2
        outside = (offsets / (1 + middle[:, None] * curvatures)) ** 2 @ curvatures > 1
        low, high = np.where(outside, middle, low), np.where(outside, high, middle)
    return np.asarray(centre + (offsets / (1 + high[:, None] * curvatures)) @ axes.T)
