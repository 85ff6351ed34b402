"""A typed function on a body: convex, 1-Lipschitz, and with its minimiser.

Piecewise linear functions on a polytope are decided exactly. Otherwise convexity is read from the form, and the slope
and the minimum are searched; every fault that is reported has been confirmed in rational arithmetic.
"""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
from flint import arb

from bandit_algorithms.convex.bodies import Polyhedral, Region, Sublevel, pull_inside
from bandit_algorithms.convex.cells import common_rows, minimisers, whole
from bandit_algorithms.convex.cones import TooComplex, inner
from bandit_algorithms.convex.functions import Function, MaxAffine
from bandit_algorithms.exploration.ladder import SublevelMeasure
from bandit_algorithms.rationals import Point, mean, minus, plus, root_bounds, squared_length
from verify.claims.errors import BadInput
from verify.convex.boundary import extreme_points, farthest
from verify.convex.optima.minimum import minimiser
from verify.convex.typed.forms import Space, Unreadable, show_number
from verify.convex.typed.pieces import Piece, pieces_of
from verify.maths.evaluation import Undefined
from verify.maths.printing import to_text
from verify.maths.reals import ball
from verify.maths.terms import Expression
from verify.maths.values import Unknown, Value
from verify.support.points import evaluate

_FORMS = "sums and multiples of max, abs, convex quadratics, and norms such as sqrt(x^2 + y^2)"
_STEP = Fraction(1, 2**30)


@dataclass(frozen=True)
class Checked:
    function: Function
    minimiser: Point
    exact: bool
    """It is piecewise linear, and its hypotheses and minimiser are certain."""


def read_flat(name: str, node: Expression, body: Region, space: Space) -> Checked | None:
    """None unless it is piecewise linear on a polytope, with few enough pieces."""
    if isinstance(body, Polyhedral):
        with suppress(Unreadable, TooComplex):
            flat = _piecewise_linear(name, pieces_of(node, whole(body), space), space)
            return Checked(flat, minimisers(flat, body)[0], exact=True)
    return None


def read_function(name: str, node: Expression, body: Region, space: Space) -> Checked:
    if flat := read_flat(name, node, body, space):
        return flat
    space.origin = body.centre
    try:
        function = space.convex(node)
    except Unreadable as unreadable:
        _search_above_chord(name, node, body, space)
        raise BadInput(f"cannot tell that {to_text(unreadable.part):.200} in {name} is convex: use {_FORMS}") from None
    if isinstance(body, Sublevel) or function.lipschitz_bound(body) > 1 + space.slack:
        _search_slope(name, function, body, space)
    return Checked(function, minimiser(function, body), exact=False)


def _piecewise_linear(name: str, pieces: list[Piece], space: Space) -> MaxAffine:
    cells = dict(pieces)
    rows = dict(zip(cells, common_rows(list(cells)), strict=True))
    for piece, cell in pieces:
        for (ray, _), x in zip(cell.corners, cell.vertices, strict=True):
            highest = max(rows.items(), key=lambda item: inner(item[1], ray))[0]
            if highest(x) > piece(x) + space.slack:
                raise BadInput(
                    f"{name} is not convex: at {space.show(x)} it is {show_number(piece(x))}, but its tangent from "
                    f"{space.show(mean(cells[highest].vertices))} has reached {show_number(highest(x))} there"
                )
    for piece, cell in cells.items():
        if (square := squared_length(piece.slope)) > 1 + space.slack:
            raise too_steep(name, root_bounds(square)[0], mean(cell.vertices), space)
    return MaxAffine(tuple(cells))


def _search_above_chord(name: str, node: Expression, body: Region, space: Space) -> None:
    """Look for a point at which it is undefined, or above the chord between two others."""

    def value(x: Point) -> arb:
        return ball(value_at(name, node, x, space))

    outer = extreme_points(body, 8, Random(0))
    between = (plus(x, minus(body.centre, x), Fraction(k, 4)) for k in (0, 2, 1, 3) for x in outer)
    with suppress(Unknown):
        values = {x: value(x) for x in (*between, body.centre)}
        for a, b in combinations(values, 2):
            if 2 * value(middle := mean((a, b))) > values[a] + values[b]:
                raise above_chord(name, middle, a, b, space)


def _search_slope(name: str, function: Function, body: Region, space: Space) -> None:
    """A convex function is steepest at the edge. Sample it, and ascend from the steepest point."""
    from bandit_algorithms.convex.programs import flatten, offset_from, point_at

    centre, level = body.centre, MaxAffine.constant(0, space.dimension)
    program = flatten(function, centre)
    on_boundary = SublevelMeasure(body, level, centre, (Fraction(1),) * 50, (), Fraction(1))
    edge = on_boundary.sample(2000) - np.array(centre, float)
    outer = [offset_from(centre, x) for x in extreme_points(body, 8 if isinstance(body, Sublevel) else 1024, Random(0))]
    offsets = np.vstack([edge, outer]) * (1 - 1e-8)
    best = offsets[np.linalg.norm(program.gradients(offsets), axis=1).argmax()]
    for _ in range(20):
        gradient = program.gradients(best[None])[0]
        x = pull_inside(body, point_at(centre, best))
        ahead = pull_inside(body, plus(x, tuple(map(Fraction, gradient)), _STEP / Fraction(1 + np.abs(gradient).sum())))
        rise, run = function.bounds(ahead)[0] - function.bounds(x)[1], root_bounds(squared_length(minus(ahead, x)))[1]
        if rise > run * (1 + space.slack):
            raise too_steep(name, seven_digits(rise / run), tuple(map(seven_digits, x)), space)
        steeper = program.gradients(best[None] + 1e-4 * gradient)[0] - gradient
        if not steeper.any():
            return
        best = offset_from(centre, farthest(body, tuple(map(Fraction, steeper / np.abs(steeper).max())))) * (1 - 1e-8)


def seven_digits(value: Fraction) -> Fraction:
    return Fraction(f"{float(value):.7g}")


def too_steep(name: str, slope: Fraction, x: Point, space: Space) -> BadInput:
    return BadInput(f"{name} is not 1-Lipschitz: its slope is {show_number(slope)} at {space.show(x)}")


def above_chord(name: str, x: Point, a: Point, b: Point, space: Space) -> BadInput:
    return BadInput(
        f"{name} is not convex: at {space.show(x)} it lies above its chord from {space.show(a)} to {space.show(b)}"
    )


def value_at(name: str, node: Expression, x: Point, space: Space, bits: int = 53) -> Value:
    try:
        return evaluate(node, dict(zip(space.names, x, strict=True)), bits)
    except Undefined as undefined:
        raise BadInput(f"{name} is undefined at {space.show(x)}: it needs {to_text(undefined.needs)}") from None
