"""Adversaries in all of space, each with a comparator: near, far, or the origin."""

from collections.abc import Iterator
from fractions import Fraction
from math import isqrt

from bandit_algorithms.rationals import scale
from verify.claims.adversary import Phase
from verify.claims.games import Space, Vector
from verify.claims.trials import TrialStatement
from verify.trials.families import shapes
from verify.trials.families.curved import Losses, directions
from verify.trials.families.geometry import unit
from verify.trials.families.patterns import Family, Pattern, rounds_of

_NORMS: dict[str, tuple[int | Fraction, ...]] = {
    "near": (1, Fraction(1, 10), 3),
    "far": (100, 30, 1000),
    "very far": (10**4, 10**6, 10**5),
}
"""Of the comparator, for each direction."""


def unbounded_family(statement: TrialStatement, space: Space, horizon: int) -> Family:
    family = []
    for variant, (name, direction) in enumerate(directions(space)):
        norms = {distance: Fraction(some[variant]) for distance, some in _NORMS.items()}
        patterns = list(_linear(statement, unit(direction), norms, horizon))
        if statement.curvature is not None:
            patterns = [*_kinked(Losses(statement, space, horizon, direction, variant), norms), *patterns]
        family.append((name, 0, patterns))
    return family


def _linear(statement: TrialStatement, along: Vector, norms: dict[str, Fraction], horizon: int) -> Iterator[Pattern]:
    def phase(*levels: Fraction | int, rounds: int | None = None) -> Phase:
        return Phase(tuple(scale(level * (statement.gradient or 1), along) for level in levels), rounds)

    def against(norm: Fraction | int) -> tuple[Vector, ...]:
        return (scale(norm, along), scale(-norm, along))

    root = isqrt(horizon)
    for distance, norm in norms.items():
        yield Pattern(f"constant slope, {distance} comparator", [phase(1)], against(norm))
    # A learner that has leant into a trend must not give back more than it has won.
    yield Pattern("slope turns halfway", [phase(1, rounds=rounds_of(0.5, horizon)), phase(-1)], against(0))
    yield Pattern("alternating slopes", [phase(1, -1)], against(0))
    yield Pattern("short runs", [phase(1, rounds=8), phase(-1, rounds=8)], against(norms["near"]))
    for lead, distance in ((1, "near"), (3, "far"), (5, "very far")):
        # The gains add up to about lead·√T: bounds are tightest where that is too little to be told from noise.
        trend = [phase(1, -1, rounds=2 * max(1, root // (2 * lead))), phase(1, rounds=1)]
        yield Pattern(f"faint trend, {distance} comparator", trend, against(norms[distance]))
    yield Pattern("late trend", [phase(1, -1, rounds=max(1, horizon - 4 * root)), phase(-1)], against(norms["far"]))
    yield Pattern("tiny gradients, then large", [phase(Fraction(1, 10**6), rounds=30), phase(-1)], against(1))
    yield Pattern("no gradient at first", [phase(0, rounds=rounds_of(0.1, horizon)), phase(1)], against(norms["far"]))
    yield Pattern("small slope", [phase(Fraction(1, 20))], against(norms["far"]))


def _kinked(losses: Losses, norms: dict[str, Fraction]) -> Iterator[Pattern]:
    loss, cone = losses.loss, shapes.cone(losses.direction)
    for distance, norm in norms.items():
        yield losses.steady(f"{distance} kink", loss(cone, norm))
    near, far = norms["near"], norms["far"]
    yield losses.steady("far wall", loss(shapes.wall(losses.direction), far))
    yield losses.steady("vanishing gradients", loss(shapes.basin(losses.direction), -far))
    yield losses.change("kink moves closer", loss(cone, far), 0.1, loss(cone, -near))
    yield losses.change("kink moves away", loss(cone, near), 0.3, loss(cone, -far))
    for name, curves in shapes.drawn(len(losses.direction)).items():
        if not (curve := curves[losses.variant % len(curves)]).weights:
            yield losses.steady(f"drawn {name}", loss(curve, far))
