"""Convex bodies with rational data: bounded, closed and with an interior, or they refuse to be built.

Each has `dimension`, an interior point `centre`, exact tests `contains(x)` and `has_diameter_at_most(d)`, and
`to_cvxpy(x)`, its constraints on a vector variable. It is where the convex function `gauge` is not positive.
`Box` and `Polytope` also have `vertices` and `facets`.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

from msgspec import Struct

from bandit_algorithms.convex.cones import MAX_RAYS, TooComplex, generators
from bandit_algorithms.convex.functions import (
    Affine,
    Function,
    MaxAffine,
    Norm,
    Square,
    affine_to_cvxpy,
    largest_eigenvalue_bound,
)
from bandit_algorithms.rationals import (
    Matrix,
    Point,
    apply,
    complete_squares,
    dot,
    identity,
    integer_row,
    is_below,
    mean,
    minus,
    plus,
    root_bounds,
    scale,
    solve,
    squared_diameter,
    squared_length,
)

MAX_VERTICES = 64
"""Of a polytope in more than three dimensions, where the facets may be far more numerous."""
MAX_DIMENSION = 50
"""Of an ellipsoid."""


class Faceted(Struct, frozen=True, cache_hash=True, tag_field="kind"):
    """What boxes and other polytopes share."""

    @property
    def vertices(self) -> tuple[Point, ...]:
        raise NotImplementedError

    @property
    def facets(self) -> tuple[Affine, ...]:
        """The body is where none of these is positive."""
        raise NotImplementedError

    @property
    def gauge(self) -> MaxAffine:
        return MaxAffine(self.facets)

    def lowest_point(self, slope: Point) -> Point:
        """Where slope·x is least."""
        raise NotImplementedError

    def minimum(self, function: Affine) -> Fraction:
        return function(self.lowest_point(function.slope))

    def contains(self, x: Point) -> bool:
        return all(facet(x) <= 0 for facet in self.facets)

    def largest_squared_length(self, rows: Sequence[Affine]) -> Fraction:
        """The maximum over the body of Σ row(x)²."""
        return max(squared_length(tuple(row(corner) for row in rows)) for corner in self.vertices)

    def to_cvxpy(self, x: Any) -> list[Any]:
        return [affine_to_cvxpy(self.facets, x) <= 0]


class Box(Faceted, frozen=True, tag="box"):
    low: Point
    high: Point

    def __post_init__(self) -> None:
        if not self.low or not all(a < b for a, b in zip(self.low, self.high, strict=True)):
            raise ValueError("a box needs low < high in every coordinate")

    @property
    def dimension(self) -> int:
        return len(self.low)

    @property
    def centre(self) -> Point:
        return mean((self.low, self.high))

    @property
    def vertices(self) -> tuple[Point, ...]:
        return tuple(product(*zip(self.low, self.high, strict=True)))

    @property
    def facets(self) -> tuple[Affine, ...]:
        axes = zip(identity(self.dimension), self.low, self.high, strict=True)
        return tuple(side for axis, low, high in axes for side in (Affine(scale(-1, axis), low), Affine(axis, -high)))

    def has_diameter_at_most(self, limit: Fraction | int) -> bool:
        return squared_length(minus(self.high, self.low)) <= limit**2

    def lowest_point(self, slope: Point) -> Point:
        return tuple(high if a < 0 else low for a, low, high in zip(slope, self.low, self.high, strict=True))


class Polytope(Faceted, frozen=True, tag="polytope"):
    """The convex hull of the vertices. Points that are not extreme may be among them."""

    vertices: tuple[Point, ...]

    def __post_init__(self) -> None:
        if len({len(vertex) for vertex in self.vertices}) != 1 or not self.vertices[0]:
            raise ValueError("a polytope needs vertices, all of one dimension")
        if len(self.vertices) <= self.dimension:
            raise ValueError("the polytope has no interior: it needs more vertices than dimensions")
        if len(self.vertices) > (most := MAX_RAYS if self.dimension <= 3 else MAX_VERTICES):
            raise TooComplex(f"a polytope in {self.dimension} dimensions may have at most {most:,} vertices")
        _facets_of(self)

    @property
    def dimension(self) -> int:
        return len(self.vertices[0])

    @property
    def centre(self) -> Point:
        return mean(self.vertices)

    @property
    def facets(self) -> tuple[Affine, ...]:
        return _facets_of(self)

    def has_diameter_at_most(self, limit: Fraction | int) -> bool:
        return squared_diameter(self.vertices) <= limit**2

    def lowest_point(self, slope: Point) -> Point:
        return min(self.vertices, key=lambda vertex: dot(slope, vertex))


@lru_cache(maxsize=256)
def _facets_of(body: Polytope) -> tuple[Affine, ...]:
    rays, lines = generators([integer_row((*vertex, Fraction(1))) for vertex in body.vertices])
    if lines:
        raise ValueError("the polytope has no interior: its vertices lie in one hyperplane")
    rows = (scale(Fraction(1, max(map(abs, ray[:-1]))), tuple(map(Fraction, ray))) for ray, _ in rays)
    return tuple(Affine(row[:-1], row[-1]) for row in rows)


class Ellipsoid(Struct, frozen=True, tag="ellipsoid", tag_field="kind"):
    """The points x with (x − centre)ᵀ·shape·(x − centre) ≤ 1."""

    centre: Point
    shape: Matrix

    def __post_init__(self) -> None:
        if self.dimension > MAX_DIMENSION:
            raise TooComplex(f"an ellipsoid may have at most {MAX_DIMENSION} dimensions")
        symmetric = len(self.shape) == len(self.centre) > 0 and self.shape == tuple(zip(*self.shape, strict=True))
        if not symmetric or len(complete_squares(self.shape) or ()) != self.dimension:
            raise ValueError("an ellipsoid's shape must be a symmetric, positive definite matrix of its dimension")

    @classmethod
    def ball(cls, centre: Point, radius: Fraction) -> "Ellipsoid":
        return cls(centre, identity(len(centre), 1 / Fraction(radius) ** 2))

    @property
    def dimension(self) -> int:
        return len(self.centre)

    @property
    def gauge(self) -> Norm:
        squares = complete_squares(self.shape) or ()
        return Norm(
            tuple(Square(weight, Affine.through(self.centre, 0, row)) for weight, row in squares),
            Affine.constant(-1, self.dimension),
        )

    def contains(self, x: Point) -> bool:
        offset = minus(x, self.centre)
        return dot(offset, apply(self.shape, offset)) <= 1

    def has_diameter_at_most(self, limit: Fraction | int) -> bool:
        return is_below(identity(self.dimension, 4 / Fraction(limit) ** 2), self.shape)

    def lowest_point(self, slope: Point) -> Point:
        """A point of the body that is next to the one where slope·x is least, or is that point if it is rational."""
        direction = solve(self.shape, slope)
        reach = root_bounds(dot(slope, direction))[1]
        return plus(self.centre, direction, -1 / reach) if reach else self.centre

    def minimum(self, function: Affine) -> Fraction:
        """From below; exact if it is rational."""
        return function(self.centre) - root_bounds(dot(function.slope, solve(self.shape, function.slope)))[1]

    def largest_squared_length(self, rows: Sequence[Affine]) -> Fraction:
        """From above; exact for rows that vanish at the centre."""
        solved = [solve(self.shape, row.slope) for row in rows]
        spread = largest_eigenvalue_bound(tuple(tuple(dot(row.slope, other) for other in solved) for row in rows))
        middle = squared_length(tuple(row(self.centre) for row in rows))
        return spread + middle + 2 * root_bounds(spread * middle)[1]

    def to_cvxpy(self, x: Any) -> list[Any]:
        return [self.gauge.to_cvxpy(x) <= 0]


class Sublevel(Struct, frozen=True, tag="sublevel", tag_field="kind"):
    """Where a convex function is not positive, such as half a disc. It can be sampled, but its size is not checked."""

    gauge: Function
    centre: Point

    def __post_init__(self) -> None:
        if self.gauge.bounds(self.centre)[1] >= 0:
            raise ValueError("the centre of a sublevel set must lie in its interior")

    @property
    def dimension(self) -> int:
        return len(self.centre)

    def contains(self, x: Point) -> bool:
        """Whether it certainly does."""
        return self.gauge.bounds(x)[1] <= 0

    def to_cvxpy(self, x: Any) -> list[Any]:
        return [self.gauge.to_cvxpy(x) <= 0]


Polyhedral = Box | Polytope
Body = Box | Polytope | Ellipsoid
Region = Body | Sublevel


def pull_inside(body: Region, x: Point) -> Point:
    """x if it is in the body; otherwise a point on the way to the centre that is, at most twice as far as need be."""
    shares = (Fraction(1), *(1 - Fraction(1, 2**bits) for bits in range(50, -1, -1)))
    centre = body.centre
    return next(y for share in shares if body.contains(y := plus(centre, minus(x, centre), share)))
