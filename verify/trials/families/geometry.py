"""Places in a convex set, and the room that a statement leaves for a loss on it."""

from collections.abc import Iterable
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from typing import NamedTuple

from bandit_algorithms.rationals import minus, plus, squared_length
from verify.checker.curves import FLAT, gain_span, root_above, steepness
from verify.checker.rules import moves
from verify.claims.adversary import Curve
from verify.claims.errors import BadInput
from verify.claims.games import Ball, Box, ConvexSet, Game, Simplex, Vector
from verify.claims.trials import TrialStatement

_SHORT = Context(prec=4, rounding=ROUND_DOWN)


class Limits(NamedTuple):
    """What a statement asks of each loss."""

    gains: tuple[Fraction, Fraction]
    gradient: Fraction | None
    curvature: Fraction | None
    smoothness: Fraction | None


def short(value: float | Fraction) -> Fraction:
    """Rounded towards 0 to four digits, so that what was within a limit still is."""
    exact = Fraction(value)
    return Fraction(_SHORT.divide(exact.numerator, exact.denominator))


def zeros(size: int) -> Vector:
    return (Fraction(0),) * size


def axis(size: int, index: int, length: Fraction | int = 1) -> Vector:
    return tuple(Fraction(length if i == index % size else 0) for i in range(size))


def unit(vector: Iterable[float | Fraction]) -> Vector:
    """Of length 1 or a little less; or 0."""
    exact = tuple(Fraction(entry) for entry in vector)
    length = root_above(squared_length(exact)) or 1
    return tuple(short(entry / length) for entry in exact)


def between(start: Vector, end: Vector, share: Fraction) -> Vector:
    return plus(start, minus(end, start), share)


def centre_of(body: ConvexSet) -> Vector:
    if isinstance(body, Box):
        return ((body.low + body.high) / 2,) * body.dimension
    return (Fraction(isinstance(body, Simplex), body.dimension),) * body.dimension


def farthest_along(body: ConvexSet, direction: Vector) -> Vector:
    """The best point for a linear gain; on a ball, to eight digits. Space is taken for its unit ball."""
    if isinstance(body, Box):
        return tuple(body.high if g > 0 else body.low if g < 0 else (body.low + body.high) / 2 for g in direction)
    if isinstance(body, Simplex):
        return axis(body.dimension, direction.index(max(direction)))
    length, radius = root_above(squared_length(direction)) or 1, body.radius if isinstance(body, Ball) else 1
    return tuple(radius * Fraction(int(10**8 * g / length), 10**8) for g in direction)


def needs(body: ConvexSet, curve: Curve) -> tuple[Fraction, Fraction]:
    """The width of the range and the length of the gradient that the checker derives for a loss."""
    least, most = gain_span(body, zeros(body.dimension), curve)
    return most - least, steepness(body, zeros(body.dimension), curve)


def steepest_gradient(game: Game) -> Fraction:
    rounds = {move for phase in game.adversary.phases for move in moves(phase, FLAT)}
    return max(steepness(game.decisions, *move) for move in rounds)


def least_bowl(statement: TrialStatement | Limits, bottom: Vector) -> Curve:
    """The flattest loss that the statement allows, with its minimum at this point."""
    flat = (zeros(len(bottom) + 1),)
    return Curve(flat, (statement.curvature / 2,) * len(bottom), bottom) if statement.curvature else Curve(flat)


def spare_room(statement: TrialStatement | Limits, body: ConvexSet, bottom: Vector) -> tuple[Fraction, Fraction | None]:
    """What that loss leaves of the range's width and of the limit on the gradient."""
    width, slope = needs(body, least_bowl(statement, bottom))
    return statement.gains[1] - statement.gains[0] - width, statement.gradient and statement.gradient - slope


def check_room(statement: TrialStatement, body: ConvexSet) -> None:
    if statement.curvature is not None and isinstance(body, Box) and abs(body.low) > 10**6 * (body.high - body.low):
        raise BadInput("this box is so far from the origin that curved losses on it are lost to rounding: move it")
    if min(room or 0 for room in spare_room(statement, body, centre_of(body))) < 0:
        width, slope = map(float, needs(body, least_bowl(statement, centre_of(body))))
        raise BadInput(
            f"no loss on this set is so strongly convex within these limits: even the flattest needs a range of "
            f"width {width:.4g} and gradients of length {slope:.4g} (see --range and --gradient)"
        )
