"""Bodies of diameter at most 1, and points in them. `dimension` is a number from 1 to 10, or a strategy for one."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from math import ceil

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from bandit_algorithms.convex.bodies import Body, Box, Ellipsoid, Polyhedral, Polytope
from bandit_algorithms.convex.functions import Affine, Square, gram_matrix
from bandit_algorithms.rationals import (
    Matrix,
    Point,
    apply,
    identity,
    minus,
    plus,
    root_bounds,
    scale,
    squared_diameter,
    squared_length,
)
from verify.convex.boundary import farthest
from verify.convex.limits import MAX_DIMENSION

Dimension = int | st.SearchStrategy[int]

SMALL = st.integers(1, 3)
THINNEST = 20
"""A thin body is squeezed by up to this many halvings."""


# Hypothesis checks each new strategy before it draws from it, which takes longer than the draw.
@cache
def vectors(n: int, largest: int = 4) -> st.SearchStrategy[Point]:
    """With integer entries."""
    return st.tuples(*[st.integers(-largest, largest).map(Fraction)] * n)


@cache
def halved(most: int, least: int = 0) -> st.SearchStrategy[Fraction]:
    """1/2^k."""
    return st.integers(least, most).map(lambda k: Fraction(1, 2**k))


def whole_root(square: Fraction) -> int:
    """The least positive integer whose square is no smaller."""
    return max(1, ceil(root_bounds(square)[1]))


def draw_dimension(draw: st.DrawFn, dimension: Dimension) -> int:
    n = draw(dimension) if isinstance(dimension, st.SearchStrategy) else dimension
    if type(n) is not int or not 1 <= n <= MAX_DIMENSION:
        raise InvalidArgument(f"dimension={n!r}: give a whole number from 1 to {MAX_DIMENSION}, or a strategy for one")
    return n


@st.composite
def boxes(draw: st.DrawFn, dimension: Dimension = SMALL) -> Box:
    n = draw_dimension(draw, dimension)
    sides = draw(st.tuples(*[st.integers(1, 8).map(Fraction)] * n))
    low = scale(Fraction(1, 4), draw(vectors(n)))
    return Box(low, plus(low, sides, Fraction(1, whole_root(squared_length(sides)))))


@st.composite
def simplices(draw: st.DrawFn, dimension: Dimension = SMALL) -> Polytope:
    return _fitted(_simplex(draw, draw_dimension(draw, dimension)))


@st.composite
def polytopes(draw: st.DrawFn, dimension: Dimension = SMALL) -> Polytope:
    """The hull of a simplex and some random points; few of them in high dimension, where facets multiply."""
    n = draw_dimension(draw, dimension)
    return _fitted([*_simplex(draw, n), *draw(st.lists(vectors(n), max_size=8 if n <= 3 else 2))])


@st.composite
def thin_polytopes(draw: st.DrawFn, dimension: Dimension = SMALL) -> Polytope:
    """Squeezed along one axis or more."""
    body = draw(polytopes(dimension))
    factors = [*draw(st.tuples(*[halved(THINNEST)] * (body.dimension - 1))), draw(halved(THINNEST, 4))]
    return Polytope(tuple(tuple(a * b for a, b in zip(factors, x, strict=True)) for x in body.vertices))


@st.composite
def skewed_polytopes(draw: st.DrawFn, dimension: Dimension = SMALL) -> Polytope:
    """Thin in directions that are not the axes."""
    body = draw(thin_polytopes(dimension))
    shear = _shear(draw, body.dimension)
    return _fitted(apply(shear, vertex) for vertex in body.vertices)


@st.composite
def balls(draw: st.DrawFn, dimension: Dimension = SMALL) -> Ellipsoid:
    centre = scale(Fraction(1, 4), draw(vectors(draw_dimension(draw, dimension))))
    return Ellipsoid.ball(centre, Fraction(1, draw(st.integers(2, 16))))


@st.composite
def ellipsoids(draw: st.DrawFn, dimension: Dimension = SMALL) -> Ellipsoid:
    """A ball, squeezed in a few directions."""
    ball = draw(balls(dimension))
    n = ball.dimension
    squeezes = draw(st.lists(st.tuples(halved(THINNEST), vectors(n)), min_size=1, max_size=n))
    extra = gram_matrix(tuple(Square(1 / width, Affine(axis, Fraction(0))) for width, axis in squeezes), n)
    return Ellipsoid(ball.centre, tuple(plus(a, b) for a, b in zip(ball.shape, extra, strict=True)))


@lru_cache(typed=True)
def polyhedral_bodies(dimension: Dimension = SMALL) -> st.SearchStrategy[Polyhedral]:
    return st.one_of([kind(dimension) for kind in (boxes, simplices, polytopes, thin_polytopes, skewed_polytopes)])


@lru_cache(typed=True)
def bodies(dimension: Dimension = SMALL) -> st.SearchStrategy[Body]:
    return st.one_of(polyhedral_bodies(dimension), balls(dimension), ellipsoids(dimension))


@st.composite
def points_in(draw: st.DrawFn, body: Body) -> Point:
    """The centre, extreme points, and points between them, also very close to the edge."""
    first, second = (farthest(body, draw(vectors(body.dimension))) for _ in range(2))
    outer = plus(first, minus(second, first), Fraction(draw(st.integers(0, 4)), 4))
    return plus(outer, minus(body.centre, outer), draw(st.one_of(halved(THINNEST), st.just(Fraction(0)))))


def _shear(draw: st.DrawFn, n: int) -> Matrix:
    """Triangular with a unit diagonal, so it is invertible."""
    return tuple(draw(vectors(i, 2)) + row[i:] for i, row in enumerate(identity(n)))


def _simplex(draw: st.DrawFn, n: int) -> list[Point]:
    return [(Fraction(0),) * n, *(scale(draw(st.integers(1, 4)), row) for row in _shear(draw, n))]


def _fitted(points: Iterable[Point]) -> Polytope:
    distinct = list(dict.fromkeys(points))
    size = whole_root(squared_diameter(distinct))
    return Polytope(tuple(scale(Fraction(1, size), point) for point in distinct))
