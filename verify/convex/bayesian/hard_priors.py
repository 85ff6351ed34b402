"""Priors whose members are hard to tell apart. Independent members would give themselves away in one round."""

from collections.abc import Sequence
from fractions import Fraction

from bandit_algorithms.bayesian.priors import NO_SHOCKS, Member, Phase, Prior, Shock
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.convex.functions import Affine, MaxAffine, positive_part
from bandit_algorithms.rationals import Point, identity, plus, point, scale, signed_axes

HALF = Fraction(1, 2)
BOXES = tuple(
    Box((Fraction(0),) * len(sides), point(*sides))
    for sides in (["1"], ["3/5", "4/5"], ["2/3", "2/3", "1/3"], ["3/4"], ["24/25", "7/25"], ["4/7", "4/7", "4/7"])
)
"""Of diameter at most 1, in one, two and three dimensions."""
UNIT_INTERVAL = BOXES[0]


def cone(apex: Point) -> MaxAffine:
    """The distance from the apex in the maximum norm."""
    return positive_part([Affine.through(apex, 0, axis) for axis in signed_axes(len(apex))])


def coin(heads: Fraction, size: Fraction = Fraction(1)) -> tuple[Shock, ...]:
    return Shock(Fraction(0), 1 - heads), Shock(size, heads)


def tilted_cone(body: Box, tilt: Point, steepness: Fraction, radius: Fraction) -> MaxAffine:
    """A common V around the body's centre, whose bottom is filled in up to the radius, tilted and creased.

    All of them agree at the centre, and outside their radii. It is 1-Lipschitz if |tilt| + steepness ≤ 1.
    """
    directions = signed_axes(body.dimension)
    bottom = [Affine.through(body.centre, HALF, plus(tilt, axis, steepness)) for axis in directions]
    sides = [Affine.through(body.centre, HALF - radius, axis) for axis in directions] if radius < 1 else []
    return positive_part(bottom + sides)


def kink(body: Box, slope: Fraction, share: Fraction) -> MaxAffine:
    """Falls with a slope of at most 1/2 along a share of the first axis, then rises. Kinks agree until one rises."""
    first, *others = identity(body.dimension)
    run = share * (body.high[0] - body.low[0])
    bottom, height = (body.low[0] + run, *body.centre[1:]), slope * (body.high[0] - body.low[0] - run)
    sideways = (scale(sign * HALF, axis) for axis in others for sign in (1, -1))
    slopes = [scale(-slope, first), scale(HALF, first), *sideways]
    return positive_part([Affine.through(bottom, height, direction) for direction in slopes])


def steady(body: Box, losses: Sequence[MaxAffine], weights: Sequence[int]) -> Prior:
    """Each member keeps one loss for the whole game."""
    return Prior(body, tuple(Member(Fraction(w), (Phase(loss),)) for loss, w in zip(losses, weights, strict=True)))


def nested_kinks(body: Box, slope: Fraction, count: int, growth: int) -> Prior:
    """Each kink is half as far along as the one before, and `growth` times as likely."""
    losses = [kink(body, slope, Fraction(1, 2**k)) for k in range(count)]
    return steady(body, losses, [growth**k for k in range(count)])


def opposite_dents() -> Prior:
    """The losses 1/2 + |x − 1/2|/8 ± 7(x − 1/2)/8. Their mean is least where they agree."""
    losses = [tilted_cone(UNIT_INTERVAL, point(tilt), Fraction(1, 8), Fraction(1)) for tilt in ("7/8", "-7/8")]
    return steady(UNIT_INTERVAL, losses, [1, 1])


def two_slopes(odds: int = 1) -> Prior:
    """The loss is x or 1 − x, at these odds to one."""
    slopes = [Affine(point(1), Fraction(0)), Affine(point(-1), Fraction(1))]
    return steady(UNIT_INTERVAL, [MaxAffine((slope,)) for slope in slopes], [odds, 1])


def biased_coins(body: Box, heads: Sequence[Fraction], apexes: Sequence[Point], weights: Sequence[Fraction]) -> Prior:
    """Each loss is 0 or 1 everywhere, by a coin whose bias hints at the optimum. Only the last round has one."""
    flat = MaxAffine.constant(0, body.dimension)
    members = (
        Member(weight, (Phase(flat, None, coin(bias)), Phase(cone(apex), 1)))
        for bias, apex, weight in zip(heads, apexes, weights, strict=True)
    )
    return Prior(body, tuple(members))


def with_noise(prior: Prior, heads: Sequence[Fraction] = (), noise: Fraction = Fraction(0)) -> Prior:
    """Halve the losses, and fill the room with noise of at most 1/4, or else with each member's own biased coin."""
    members = []
    for j, member in enumerate(prior.members):
        shocks = coin(heads[j % len(heads)], HALF) if heads else NO_SHOCKS
        phases = tuple(Phase(phase.loss.transformed(HALF, noise), phase.rounds, shocks) for phase in member.phases)
        members.append(Member(member.weight, phases))
    return Prior(prior.body, tuple(members), noise)


def rare_windfall(slope: Fraction, chance: Fraction) -> Prior:
    """By a rare chance the first loss is 0, and the optimum in the middle. Otherwise all are 1/2 ± slope·(x − 1/2)."""
    lucky = Member(chance, (Phase(MaxAffine.constant(0, 1), 1), Phase(cone((HALF,)))))
    tilted = (MaxAffine((Affine.through((HALF,), HALF, (sign * slope,)),)) for sign in (1, -1))
    return Prior(UNIT_INTERVAL, (lucky, *(Member((1 - chance) / 2, (Phase(loss),)) for loss in tilted)))
