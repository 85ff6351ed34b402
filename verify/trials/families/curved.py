"""Adversaries whose losses are convex: where the minimum lies, what shape it has, and how both change."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import isqrt

from msgspec.structs import replace

from bandit_algorithms.rationals import dot, scale
from verify.checker.curves import gain_span, root_above
from verify.checker.games import squared_diameter
from verify.claims.adversary import Curve, Phase
from verify.claims.games import ConvexSet, Simplex, Space, Vector
from verify.claims.trials import TrialStatement
from verify.trials.families import shapes
from verify.trials.families.gain_vectors import offset_for
from verify.trials.families.geometry import axis, between, centre_of, farthest_along, short, zeros
from verify.trials.families.patterns import Family, Pattern, rounds_of
from verify.trials.families.room import Limits, spare_room, width_and_slope

Loss = tuple[Curve, Vector]
"""With the point where it is least."""

_DEPTHS = (Fraction(37, 100), Fraction(61, 100), Fraction(17, 100))
"""Of an interior minimum, from the centre to the boundary. They lie on no coarse grid."""


def directions(body: ConvexSet) -> list[tuple[str, Vector]]:
    size = body.dimension
    if isinstance(body, Simplex):
        return [(f"vertex {i + 1}", axis(size, i)) for i in dict.fromkeys((size - 1, 0, size // 2))]
    skew = tuple(Fraction((-1) ** (i + size), 1 + i % 3) for i in range(size))
    return [("diagonal", (Fraction(1),) * size), ("last axis", axis(size, -1, -1)), ("skew", skew)]


def curved_family(statement: TrialStatement, body: ConvexSet, horizon: int) -> Family:
    return [
        (name, 0, list(Losses(statement, body, horizon, direction, variant).all()))
        for variant, (name, direction) in enumerate(directions(body))
    ]


class Losses:
    """A place is a share of the way from the centre to the boundary, along the direction or against it."""

    def __init__(self, statement: TrialStatement, body: ConvexSet, horizon: int, direction: Vector, variant: int):
        self.statement, self.body, self.horizon = statement, body, horizon
        self.direction, self.variant = direction, variant
        low, high = (end - offset_for(statement, body) for end in statement.gains)
        self._limits = Limits((low, high), statement.gradient, statement.curvature, statement.smoothness)

    def loss(self, shape: Curve, place: Fraction | int, strength: Fraction | int = 1, level: int = 0) -> Loss:
        """As large as the statement allows, times the strength. At level 1 it is as high in the range as it can be."""
        end = farthest_along(self.body, self.direction if place >= 0 else scale(-1, self.direction))
        bottom = between(centre_of(self.body), end, abs(Fraction(place)))
        return _fitted(self._limits, self.body, shape, bottom, Fraction(strength), level)

    def pattern(self, name: str, *phases: tuple[list[Loss], int | None], is_random: bool = False) -> Pattern:
        row, pick = zeros(self.body.dimension), "random" if is_random else "cycle"
        built = [
            replace(Phase((row,) * len(losses), rounds, curves=tuple(curve for curve, _ in losses)), pick=pick)
            for losses, rounds in phases
        ]
        return Pattern(name, built, tuple(dict.fromkeys(bottom for losses, _ in phases for _, bottom in losses)))

    def steady(self, name: str, loss: Loss) -> Pattern:
        return self.pattern(name, ([loss], None))

    def change(self, name: str, first: Loss, share: float, then: Loss) -> Pattern:
        return self.pattern(name, ([first], rounds_of(share, self.horizon)), ([then], None))

    def all(self) -> Iterator[Pattern]:
        loss, steady, change, pattern = self.loss, self.steady, self.change, self.pattern
        direction, depth, horizon = self.direction, _DEPTHS[self.variant], self.horizon
        bowl, cone = shapes.bowl(self.body.dimension), shapes.cone(direction)
        # Bounds for strongly convex losses are tightest on the flattest.
        is_strong = bool(self.statement.curvature)
        usual = bowl if is_strong or self.statement.smoothness is not None else cone

        def at(place: Fraction | int, strength: Fraction | int = 1) -> Loss:
            return loss(usual, place, 0 if is_strong and self.variant != 1 else strength)

        def push(sign: int, strength: Fraction | int = 1) -> Loss:
            return at(sign, strength) if is_strong else loss(shapes.slope(scale(sign, direction)), sign, strength)

        tiny, faint = Fraction(1, 10**6), min(Fraction(1, 4), Fraction(8, isqrt(horizon) + 1))
        yield steady("interior kink", loss(cone, depth))
        yield steady("interior bowl", loss(bowl, -depth))
        yield steady("minimum on the boundary", push(1))
        yield change("minimum moves after a third", at(-1), 1 / 3, at(depth))
        if self.statement.switches:
            length = -(-horizon // (self.statement.switches + 1))
            yield pattern("minimum keeps switching", ([at(depth - 1)], length), ([at(1 - depth / 2)], length))
            yield pattern("slope keeps turning", ([push(1)], length), ([push(-1)], length))
        yield pattern("alternating slopes", ([push(1, Fraction(1, 2))], 1), ([push(-1), push(1)], None))
        yield change("minimum moves after 5%", at(1), 0.05, at(-depth))
        yield steady("central kink", loss(cone, 0))
        yield steady("kink near the boundary", loss(cone, depth / 4 - 1))
        yield steady("steep wall", loss(shapes.wall(direction), depth))
        yield steady("vanishing gradients", loss(shapes.basin(direction), depth - 1))
        yield steady("faint loss, high in the range", loss(usual, 1 - depth, Fraction(1, 5), level=1))
        yield steady("very faint loss", loss(usual, depth - 1, faint))
        yield steady("flat bottom", loss(shapes.cone(direction, Fraction(1, 10)), 1 - depth / 2))
        if self.body.dimension > 1:
            yield steady("narrow valley", loss(shapes.valley(direction), 1 - depth))
            weights = [Fraction(1, 10**k) for k in (0, 1, 3)]
            yield steady(
                "badly scaled bowl", loss(shapes.bowl(len(direction), weights[:: (-1) ** self.variant]), depth)
            )
        yield pattern("random minima", ([at(1), at(1), at(-1), at(depth), at(1)], None), is_random=True)
        yield pattern("alternating minima", ([at(1), at(-1), at(depth)], None))
        yield pattern("rare large gradients", ([push(1), *[push(-1, Fraction(1, 6))] * 3], None))
        yield change("slope turns after a third", push(-1), 1 / 3, push(1))
        yield change("minimum moves late", at(-depth, Fraction(1, 4)), 0.7, at(1))
        yield change("no gradient at first", loss(usual, 0, 0), 0.1, at(1 - depth))
        yield change("tiny gradients, then large", push(-1, tiny), 0.2, at(depth))
        yield change("large gradients, then small", push(-1), 0.01, at(1 - depth, Fraction(1, 10)))
        block = max(self.statement.delay, isqrt(horizon))
        yield pattern("blocks", ([push(1)], block), ([push(-1)], block))
        for name, curves in shapes.drawn(self.body.dimension).items():
            yield steady(f"drawn {name}", loss(curves[self.variant % len(curves)], (-1) ** self.variant * depth))


@lru_cache(maxsize=1024)
def _fitted(allowed: Limits, body: ConvexSet, shape: Curve, bottom: Vector, strength: Fraction, level: int) -> Loss:
    """The flattest loss that the statement allows, plus as much of the shape as then fits."""
    for share in (10, 8, 6, 4, 2, 1, 0):
        # Far from the centre, even the flattest loss may be too large.
        near = between(centre_of(body), bottom, Fraction(share, 10))
        width, steepest = spare_room(allowed, body, near)
        if width >= 0 and (steepest or 0) >= 0:
            break
    in_space = isinstance(body, Space)
    extent = short(root_above(dot(near, near) if in_space else squared_diameter(body)))
    pieces = [(*slope, extent * height - dot(slope, near)) for *slope, height in shape.pieces]
    used_width, used_slope = width_and_slope(body, Curve(tuple(pieces), shape.weights, near))
    least_weight = (allowed.curvature or Fraction(0)) / 2
    bend = None if allowed.smoothness is None else allowed.smoothness / 2 - least_weight
    limits = [(None if in_space else width, used_width), (steepest, used_slope), (bend, max(shape.weights, default=0))]
    factor = strength * short(min((room / used for room, used in limits if room is not None and used), default=0))
    weights = tuple(least_weight + factor * weight for weight in shape.weights or zeros(len(near)))
    curve = Curve(tuple(dict.fromkeys(scale(factor, piece) for piece in pieces)), *((weights, near) * any(weights)))
    if in_space:
        return curve, near
    least, most = gain_span(body, zeros(len(near)), curve)
    rise = least - allowed.gains[0] if level else most - allowed.gains[1]
    return replace(curve, pieces=tuple((*slope, height + rise) for *slope, height in curve.pieces)), near
