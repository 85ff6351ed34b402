"""Hypothesis strategies for GH.P. Each is valid by construction, and leans to the extremes where proofs break:
negative coordinates, points near 0, lopsided clusters, tiny γ, the largest α, and T = 1."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from hypothesis import strategies as st

from bandit_algorithms.rationals import dot, identity
from verify.claims.games import Vector
from verify.trials.rounds.games import Cluster, DecisionSet, History, TunedGame, Turn


@cache
def fractions_in(text: str) -> st.SearchStrategy[Fraction]:
    return st.sampled_from([Fraction(word) for word in text.split()])


# Hypothesis shrinks towards the first of each.
DIMENSIONS = st.sampled_from([1, 2, 2, 2, 3, 3, 4, 5])
HORIZONS = st.sampled_from([1, 1, 2, 4, 9, 30, 100, 10**4, 10**6])
GAMMAS = fractions_in("1/2 1/10 9/10 99/100 1/100 1e-4 1e-8")
_PAYMENTS = fractions_in("1 0 1 0 1/2 1/4")


@cache
def _vectors(dimension: int, coordinates: st.SearchStrategy[Fraction]) -> st.SearchStrategy[Vector]:
    return st.tuples(*[coordinates] * dimension)


@cache
def gain_menus(dimension: int, most: int = 2) -> st.SearchStrategy[tuple[Vector, ...]]:
    """Gain vectors, none of them zero. They are drawn first, and a decision set is then fitted to them."""
    gains = _vectors(dimension, _PAYMENTS).map(lambda gain: gain if any(gain) else identity(dimension)[0])
    return st.lists(gains, min_size=1, max_size=most).map(lambda menu: tuple(dict.fromkeys(menu)))


def _fitted(point: Vector, gains: Sequence[Vector]) -> Vector:
    """The point, or one like it, on which every gain is in [0, 1]."""
    if any(dot(gain, point) < 0 for gain in gains):
        point = tuple(abs(x) if any(gain[i] for gain in gains) else x for i, x in enumerate(point))
    most = max(Fraction(1), max(dot(gain, point) for gain in gains))
    return tuple(x / most for x in point)


def _room(dimension: int, horizon: int) -> int:
    """How many points there may be beside the basis."""
    return math.isqrt((4 * dimension * horizon) ** dimension) - dimension


def _cluster(anchor: Vector, count: int) -> Cluster:
    """Points within a thousandth of `anchor`, on the way to 0 (or from 0 to e₁), where every gain stays in range."""
    spacing = Fraction(1, 10 ** (len(str(count)) + 3))
    direction = tuple(-x for x in anchor) if any(anchor) else identity(len(anchor))[0]
    return Cluster(anchor, tuple(spacing * x for x in direction), count)


@cache
def _scaled_points(n: int, coordinates: str, scales: tuple[int, ...], fewest: int, most: int) -> st.SearchStrategy[Any]:
    scaled = st.tuples(_vectors(n, fractions_in(coordinates)), st.sampled_from(scales))
    return st.lists(scaled, min_size=fewest, max_size=most)


@st.composite
def decision_sets(
    draw: st.DrawFn,
    gains: Sequence[Vector],
    horizon: int,
    *,
    points: tuple[int, int] = (0, 3),
    coordinates: str = "0 1 -1 1/2 -1/2 -1 1/4 -3/4",
    scales: Sequence[int] = (1, 1, 1, 1, 2, 10, 100),
    clustered: Sequence[bool] = (False, False, True),
    largest: int = 10**6,
) -> DecisionSet:
    """At most `largest` points on which these gains are legal: the basis, a few more, and perhaps a cluster.

    `points` is the range of how many more are drawn from `coordinates`, and each is divided by one of `scales`.
    """
    n = len(gains[0])
    room = min(_room(n, horizon), largest - n)
    drawn = draw(_scaled_points(n, coordinates, tuple(scales), *points))[:room]
    fitted = (_fitted(tuple(x / scale for x in point), gains) for point, scale in drawn)
    listed = tuple(dict.fromkeys([*identity(n), *fitted]))
    room -= len(listed) - n
    if room < 2 or not draw(st.sampled_from(clustered)):
        return DecisionSet(n, listed[n:])
    roundest = max(2, int(str(room)[0].ljust(len(str(room)), "0")) // draw(st.sampled_from([1, 1, 1, 2, 10])))
    cluster = _cluster(draw(st.sampled_from([(Fraction(0),) * n] * 2 + [listed[0], listed[-1]])), roundest)
    return DecisionSet(n, tuple(point for point in listed[n:] if point not in cluster), cluster)


def largest_alpha(horizon: int) -> Fraction:
    """2√T, rounded down to a tenth."""
    return Fraction(math.isqrt(400 * horizon), 10)


@cache
def alphas(horizon: int) -> st.SearchStrategy[Fraction]:
    largest = largest_alpha(horizon)
    return st.sampled_from([Fraction(1), largest, largest, largest / 2, *map(Fraction, ("1/3", "1/10", "1/100"))])


@st.composite
def games(draw: st.DrawFn, sets: st.SearchStrategy[DecisionSet], horizon: int) -> TunedGame:
    return TunedGame(draw(sets), horizon, draw(GAMMAS), draw(alphas(horizon)))


@st.composite
def histories_of(draw: st.DrawFn, game: TunedGame, gains: Sequence[Vector], length: int) -> History:
    vectors, points = st.sampled_from(gains), st.sampled_from(game.decisions.corners[::-1])
    return History(game, tuple(Turn(draw(vectors), draw(points)) for _ in range(length)))


@st.composite
def histories(draw: st.DrawFn, *, rounds: int = 4, complete: bool = False, largest: int = 10) -> History:
    """Reachable states, with the round that is played from there. A complete history lasts until the horizon."""
    length = draw(st.integers(1, rounds))
    horizon = length if complete else max(length, draw(HORIZONS))
    gains = draw(gain_menus(draw(DIMENSIONS)))
    return draw(histories_of(draw(games(decision_sets(gains, horizon, largest=largest), horizon)), gains, length))
