"""The points against which regret on a convex set is measured.

Regret against any point of the set is at most the regret, so no verdict depends on this file: only the search's power.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from bandit_algorithms.convex.cones import TooComplex
from verify.checker import rules
from verify.checker.curves import FLAT, contains, gain_span
from verify.claims.adversary import Curve, Phase
from verify.claims.games import Ball, Box, ConvexSet, Game, Simplex, Space, Vector
from verify.trials.families.geometry import axis, centre_of, farthest_along, zeros

MAX_SOLVED_DIMENSION = 10
"""Above it, a sum of losses is solved for only if no point is suggested."""

Mixture = tuple[tuple[Fraction, Vector, Curve], ...]
"""Rows and their curves, each with its expected share of the rounds."""


def comparators_for(body: ConvexSet, game: Game, hints: Sequence[Vector] = ()) -> tuple[Vector, ...]:
    """In space the best of the hints is taken, as a bound there holds for every comparator."""
    phases = game.adversary.phases
    if game.dynamic:
        return tuple(_best(body, _mixture([replace(p, rounds=None)], len(p.gains)), tuple(hints)) for p in phases)
    return (_best(body, _mixture(phases, game.horizon), tuple(hints)),)


def _mixture(phases: Sequence[Phase], horizon: int) -> Mixture:
    shares: dict[Any, Fraction] = defaultdict(Fraction)
    paired = [replace(phase, gains=tuple(rules.moves(phase, FLAT))) for phase in phases]
    for rounds, moves, phase in rules.stretches(paired, horizon, in_means=False):
        for move in moves if phase.pick == "cycle" else phase.gains:
            shares[move] += Fraction(rounds, horizon * (1 if phase.pick == "cycle" else len(phase.gains)))
    return tuple((share, row, curve) for (row, curve), share in shares.items() if share)


@lru_cache(maxsize=1024)
def _best(body: ConvexSet, mixture: Mixture, hints: tuple[Vector, ...]) -> Vector:
    def gain(point: Vector) -> Fraction:
        return Fraction(sum(share * rules.curved_gain(row, curve, point) for share, row, curve in mixture))

    if isinstance(body, Space) and hints:
        return max(hints, key=gain)
    axes = range(body.dimension)
    if all(len(curve.pieces) == 1 and not curve.weights for _, _, curve in mixture):
        slopes = [(share, row, curve.pieces[0][:-1] or zeros(len(row))) for share, row, curve in mixture]
        return farthest_along(body, tuple(Fraction(sum(w * (g[i] - s[i]) for w, g, s in slopes)) for i in axes))
    bowls = [(share * min(curve.weights), curve.centre) for share, _, curve in mixture if min(curve.weights, default=0)]
    if bowls:
        total = sum(weight for weight, _ in bowls)
        hints += (tuple(sum((weight * centre[i] for weight, centre in bowls), Fraction(0)) / total for i in axes),)
    best = max((point for point in (*hints, centre_of(body)) if contains(body, point)), key=gain)
    if not isinstance(body, Space):
        # A point that is best for every term needs no other certificate.
        if gain(best) == sum(share * gain_span(body, row, curve)[1] for share, row, curve in mixture):
            return best
        if hints and body.dimension > MAX_SOLVED_DIMENSION:
            return best
    with suppress(TooComplex):  # Exact bodies have fewer dimensions than a game may.
        best = max(best, _solved(body, mixture), key=gain)
    return best


def _solved(body: ConvexSet, mixture: Mixture) -> Vector:
    from bandit_algorithms.convex import bodies
    from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Quadratic, Square, Sum
    from verify.convex.optima.minimum import minimiser

    # A simplex has an interior only without its last coordinate.
    size = body.dimension - isinstance(body, Simplex)

    def affine(slope: Sequence[Fraction], height: Fraction) -> Affine:
        last = slope[-1] if isinstance(body, Simplex) else 0
        return Affine(tuple(entry - last for entry in slope[:size]), height + last)

    terms: list[Function] = []
    for share, row, curve in mixture:
        linear = affine([-gain for gain in row], Fraction(0))
        pieces = [linear + affine(slope or zeros(len(row)), height) for *slope, height in curve.pieces]
        squares = tuple(
            Square(weight, affine(axis(len(row), i), -curve.centre[i])) for i, weight in enumerate(curve.weights)
        )
        if squares:
            terms.append(Quadratic(squares, Affine.constant(0, size) if pieces[1:] else pieces[0]).transformed(share))
        if pieces[1:] or not squares:
            terms.append(MaxAffine(tuple(pieces)).transformed(share))
    loss, origin = Sum(tuple(terms)), zeros(size)
    if isinstance(body, Simplex):
        point = minimiser(loss, bodies.Polytope((origin, *(axis(size, i) for i in range(size)))))
        return (*point, 1 - sum(point, Fraction(0)))
    if isinstance(body, Box):
        return minimiser(loss, bodies.Box((body.low,) * size, (body.high,) * size))
    # On the box around a ball the answer is exact more often, and it mostly lies in the ball.
    radius = body.radius if isinstance(body, Ball) else Fraction(10**6)
    point = minimiser(loss, bodies.Box((-radius,) * size, (radius,) * size))
    return point if contains(body, point) else minimiser(loss, bodies.Ellipsoid.ball(origin, radius))
