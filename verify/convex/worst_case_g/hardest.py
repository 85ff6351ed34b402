"""The search for the hardest g: where it dips, and where it is worth rising above f."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from random import Random

from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import Point, minus, plus
from verify.convex.boundary import extreme_points, farthest, ramp, random_direction
from verify.convex.worst_case_g.envelope import Envelope
from verify.support.local_search import LocalSearch


def hardest_dip(envelope: Envelope, score: Callable[[MaxAffine, Point], float], tries: int, rng: Random) -> None:
    """Calls `score` on each g, with its α. Half of the tries go to extreme points, the rest to variations."""
    starts = extreme_points(envelope.body, max(1, tries // 2), rng)
    search = LocalSearch(lambda choice: score(choice[0].dip(choice[1]), choice[1]), [(envelope, x) for x in starts])
    for _ in range(tries - len(starts)):
        search.offer(_vary(*search.best, envelope, starts, rng))


def _vary(best: Envelope, alpha: Point, plain: Envelope, starts: list[Point], rng: Random) -> tuple[Envelope, Point]:
    body, small = plain.body, Fraction(1, 2 ** rng.randint(1, 8))
    match rng.choice(("slide", "slide", "extreme", "constant", "ramp", "overshoot")):
        case "slide":
            return best, plus(alpha, minus(rng.choice([*starts, plain.x0]), alpha), small)
        case "extreme":
            return best, farthest(body, plus(minus(alpha, body.centre), random_direction(body, rng), small / 8))
        case "constant":
            level = plain.f.bounds(plain.x0)[1] + 2 * small * plain.eps
            return replace(best, rise=Affine.constant(level, body.dimension)), alpha
        case "ramp":
            direction = rng.choice((minus(plain.x0, alpha), random_direction(body, rng)))
            return replace(best, rise=ramp(body, direction, small)), alpha
    return replace(best, threshold=plain.threshold * (1 + 8 * small)), alpha
