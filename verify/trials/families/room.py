"""How much of the range and of the limit on gradients a loss takes, and how much a statement leaves."""

from fractions import Fraction
from typing import NamedTuple

from verify.checker.curves import FLAT, gain_span, steepness
from verify.checker.rules import moves
from verify.claims.adversary import Curve
from verify.claims.errors import BadInput
from verify.claims.games import Box, ConvexSet, Game, Vector
from verify.claims.trials import TrialStatement
from verify.trials.families.geometry import centre_of, zeros


class Limits(NamedTuple):
    """What a statement asks of each loss."""

    gains: tuple[Fraction, Fraction]
    gradient: Fraction | None
    curvature: Fraction | None
    smoothness: Fraction | None


def width_and_slope(body: ConvexSet, curve: Curve) -> tuple[Fraction, Fraction]:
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
    width, slope = width_and_slope(body, least_bowl(statement, bottom))
    return statement.gains[1] - statement.gains[0] - width, statement.gradient and statement.gradient - slope


def check_room(statement: TrialStatement, body: ConvexSet) -> None:
    if statement.curvature is not None and isinstance(body, Box) and abs(body.low) > 10**6 * (body.high - body.low):
        raise BadInput("this box is so far from the origin that curved losses on it are lost to rounding: move it")
    if min(room or 0 for room in spare_room(statement, body, centre_of(body))) < 0:
        width, slope = map(float, width_and_slope(body, least_bowl(statement, centre_of(body))))
        raise BadInput(
            f"no loss on this set is so strongly convex within these limits: even the flattest needs a range of "
            f"width {width:.4g} and gradients of length {slope:.4g} (see --range and --gradient)"
        )
