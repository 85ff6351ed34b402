"""The body that typed conditions describe: convex, bounded, with an interior, and of diameter at most 1."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from math import prod
from random import Random

import numpy as np

from bandit_algorithms.convex.bodies import Box, Ellipsoid, Polytope, Region, Sublevel
from bandit_algorithms.convex.cells import row_of, vertex_at
from bandit_algorithms.convex.cones import MAX_RAYS, TooComplex, generators
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Maximum, Norm, Quadratic, Sum, gram_matrix
from bandit_algorithms.rationals import Point, mean, minus, root_bounds, scale, solve, squared_length
from verify.claims.errors import BadInput
from verify.convex.boundary import extreme_points, farthest
from verify.convex.optima.conic import propose
from verify.convex.typed.forms import Space, Unreadable, show_number
from verify.maths.evaluation import Undefined
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Relation
from verify.maths.walking import variables_of
from verify.support.points import holds
from verify.syntax.links import MAX_RELATIONS
from verify.syntax.names import standing_names
from verify.syntax.parser import parse_clauses

_MOST_STARTS = 44
_EMPTY = "the body is empty: no point meets all its conditions"


def read_conditions(texts: Sequence[str], most_variables: int) -> tuple[list[Relation], Space]:
    """The variables are put in natural order: x, y, z or x1, …, x10."""
    conditions: list[Relation] = []
    standing = standing_names(texts[:MAX_RELATIONS])
    for text in texts:
        clauses = parse_clauses(text, standing=standing)
        conditions += clauses.relations
        if clauses.integers:
            raise BadInput(f"{clauses.integers[0]} cannot be an integer: the body is convex")
        if len(conditions) > MAX_RELATIONS:
            raise BadInput(f"there are more conditions than the limit of {MAX_RELATIONS:,}")
    space = Space(sorted(variables_of(*conditions), key=_natural_order))
    if not 1 <= space.dimension <= most_variables:
        raise BadInput(f"the body has {space.dimension} variables: it needs 1 to {most_variables}, as in '0 <= x <= 1'")
    return conditions, space


def _natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split("([0-9]+)", name)]


def read_body(conditions: Sequence[Relation], space: Space) -> Region:
    """A strict condition stands for its closure."""
    constraints = [_constraint(condition, conditions, space) for condition in conditions]
    rounds = [_ellipsoid(constraint, space) for constraint in constraints]
    if space.dimension == 1:
        constraints = [
            _interval(ball) or constraint if ball else constraint
            for constraint, ball in zip(constraints, rounds, strict=True)
        ]
    if (sides := _sides(Maximum(tuple(constraints)))) is not None:
        # With too many vertices to list, it is sampled like a curved body.
        with suppress(TooComplex):
            return _polytope(sides, space)
    if len(constraints) == 1 and rounds[0]:
        _check_ellipsoid(rounds[0], space)
        return rounds[0]
    # An ellipsoid's own gauge is written around its centre, where floats are accurate.
    gauge = Maximum(
        tuple(ball.gauge if ball else constraint for constraint, ball in zip(constraints, rounds, strict=True))
    )
    body = Sublevel(gauge, _interior_point(gauge, space))
    if not any(ball and ball.has_diameter_at_most(1) for ball in rounds):
        _search_diameter(body, space)
    return body


def _constraint(condition: Relation, conditions: Sequence[Relation], space: Space) -> Function:
    """A convex function that is at most 0 where the condition holds."""
    if condition.sign in ("==", "!="):
        fault = "leaves the body no interior" if condition.sign == "==" else "makes a hole in the body"
        raise BadInput(f"{to_text(condition):.200} {fault}: give conditions with <= or >=")
    sides = (condition.left, condition.right) if condition.sign in ("<", "<=") else (condition.right, condition.left)
    try:
        return space.convex(Apply("sub", sides))
    except Unreadable:
        _search_nonconvex_pair(conditions, space)
        raise BadInput(
            f"cannot read {to_text(condition):.200} as a convex condition: use linear conditions, balls and ellipsoids"
        ) from None


def _search_nonconvex_pair(conditions: Sequence[Relation], space: Space) -> None:
    def meets(x: Point) -> bool | None:
        with suppress(Undefined):
            answers = [holds(condition, dict(zip(space.names, x, strict=True))) for condition in conditions]
            return False if False in answers else all(answers) or None
        return False

    rng = Random(0)
    tries = (tuple(Fraction(rng.randint(-8, 8), size) for _ in space.names) for size in (4, 8, 16, 64) * 200)
    for a, b in combinations(list(filter(meets, dict.fromkeys(tries)))[:40], 2):
        if meets(mean((a, b))) is False:
            raise BadInput(
                f"the body is not convex: it holds {space.show(a)} and {space.show(b)}, but not their middle"
            )


def _sides(constraint: Function) -> list[Affine] | None:
    """The pieces of a piecewise linear function; None if it is curved or has too many."""
    if isinstance(constraint, MaxAffine):
        return list(constraint.pieces)
    if not isinstance(constraint, Sum | Maximum):
        return None
    terms = [sides for term in constraint.terms if (sides := _sides(term)) is not None]
    count = (sum if isinstance(constraint, Maximum) else prod)(map(len, terms))
    if len(terms) < len(constraint.terms) or count > MAX_RAYS:
        return None
    if isinstance(constraint, Maximum):
        return [side for sides in terms for side in sides]
    return [sum(others, first) for first, *others in product(*terms)]


def _polytope(sides: list[Affine], space: Space) -> Region:
    n = space.dimension
    sides = [side for side in dict.fromkeys(sides) if any(side.slope) or side.offset > 0]
    if 2**n > MAX_RAYS and (ends := _box_ends(sides, n)):
        _check_distance(*ends, space)
        return Sublevel(MaxAffine(tuple(sides)), mean(ends))
    rays, lines = generators([row_of(side) for side in (Affine.constant(-1, n), *sides)])
    vertices = sorted(vertex_at(ray) for ray, _ in rays if ray[-1])
    if not vertices:
        raise BadInput(_EMPTY)
    if endless := [*lines, *(ray for ray, _ in rays if not ray[-1])]:
        direction = ", ".join(show_number(Fraction(entry)) for entry in endless[0][:-1])
        raise BadInput(f"the body is unbounded: from {space.show(vertices[0])} it runs on in direction ({direction})")
    centre = mean(vertices)
    if any(side(centre) == 0 for side in sides):
        raise BadInput(f"the body has no interior: it is flat around {space.show(centre)}")
    _check_vertices(vertices, space)
    if len(vertices) == 2**n and all(len(set(column)) == 2 for column in zip(*vertices, strict=True)):
        return Box(vertices[0], vertices[-1])
    try:
        return Polytope(tuple(vertices))
    except TooComplex:
        return Sublevel(MaxAffine(tuple(sides)), centre)


def _box_ends(sides: list[Affine], n: int) -> tuple[Point, Point] | None:
    """Two opposite corners, if the sides cut out a box with an interior."""
    if any(sum(map(bool, side.slope)) != 1 for side in sides):
        return None
    lows, highs = (
        [[-side.offset / side.slope[i] for side in sides if sign * side.slope[i] > 0] for i in range(n)]
        for sign in (-1, 1)
    )
    if not all(low and high and max(low) < min(high) for low, high in zip(lows, highs, strict=True)):
        return None
    return tuple(map(max, lows)), tuple(map(min, highs))


def _check_vertices(vertices: list[Point], space: Space) -> None:
    """Floats pick out the pairs that might be too far apart."""
    for vertex in vertices:
        _check_distance(vertices[0], vertex, space)
    offsets = np.array([minus(vertex, vertices[0]) for vertex in vertices], float)
    for i, offset in enumerate(offsets):
        for j in np.flatnonzero(((offsets[:i] - offset) ** 2).sum(axis=1) > 1 - 1e-9):
            _check_distance(vertices[j], vertices[i], space)


def _check_distance(a: Point, b: Point, space: Space, fault: str = "the body's diameter is more than 1") -> None:
    if (square := squared_length(minus(a, b))) > 1 + space.slack:
        distance = show_number(root_bounds(square)[1])
        raise BadInput(f"{fault}: the points {space.show(a)} and {space.show(b)} are {distance} apart")


def _ellipsoid(constraint: Function, space: Space) -> Ellipsoid | None:
    if isinstance(constraint, Norm) and not any(constraint.linear.slope):
        radius = -constraint.linear.offset
        constraint = Quadratic(constraint.squares, Affine.constant(-radius * abs(radius), space.dimension))
    if not isinstance(constraint, Quadratic):
        return None
    gram = gram_matrix(constraint.squares, space.dimension)
    try:
        centre = solve(gram, tuple(-partial.offset / 2 for partial in constraint.gradient()))
    except ZeroDivisionError:
        return None
    if (room := -constraint(centre)) <= 0:
        raise BadInput(_EMPTY if room else f"the body has no interior: it is at most the point {space.show(centre)}")
    return Ellipsoid(centre, tuple(scale(1 / room, row) for row in gram))


def _interval(ball: Ellipsoid) -> MaxAffine | None:
    low, high = root_bounds(1 / ball.shape[0][0])
    ends = (Affine.through(ball.centre, -low, (Fraction(sign),)) for sign in (1, -1))
    return MaxAffine(tuple(ends)) if low == high else None


def _check_ellipsoid(body: Ellipsoid, space: Space) -> None:
    if not body.has_diameter_at_most(1 + space.slack):
        axis = tuple(map(Fraction, np.linalg.eigh(np.array(body.shape, float))[1][:, 0]))
        _check_distance(farthest(body, axis), farthest(body, scale(-1, axis)), space)
        raise BadInput(f"the body's diameter is a little more than 1, through its centre {space.show(body.centre)}")


def _interior_point(gauge: Function, space: Space) -> Point:
    import cvxpy

    x = cvxpy.Variable(space.dimension)
    if not propose(cvxpy.maximum(gauge.to_cvxpy(x), -1), []):
        raise BadInput("no point inside the body was found: write its conditions with numbers nearer to 1")
    for digits in (2, 4, 8, 16):
        centre = tuple(Fraction(float(entry)).limit_denominator(10**digits) for entry in x.value)
        if gauge.bounds(centre)[1] < gauge.to_cvxpy(x).value / 2 < 0:
            return centre
    raise BadInput(f"the body is empty or has no interior: the point that comes closest is {space.show(centre)}")


def _search_diameter(body: Sublevel, space: Space) -> None:
    """From each of several extreme points, go back and forth to the farthest one in the opposite direction."""
    for a in extreme_points(body, min(4 * space.dimension + 4, _MOST_STARTS), Random(0)):
        b = body.centre
        for _ in range(4):
            a, b = farthest(body, minus(b, a)), a
            _check_distance(a, b, space, "the body is unbounded, or its diameter is more than 1")
