"""Hypothesis strategies for hard priors, and for the games played on them. All are valid by construction."""

from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from bandit_algorithms.bayesian.priors import Member, Phase, Prior, Schedule
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.rationals import Point, identity, plus, scale
from verify.convex.bayesian import hard_priors
from verify.convex.bayesian.hard_priors import BOXES, UNIT_INTERVAL
from verify.papers.bubeck_eldan.bayesian.cases import BayesianMatch, Position

_BOXES = st.sampled_from(BOXES)
_WEIGHTS = st.integers(1, 4)


@cache
def _shares(low: int, high: int, whole: int) -> st.SearchStrategy[Fraction]:
    return st.integers(low, high).map(lambda count: Fraction(count, whole))


@st.composite
def points_in(draw: st.DrawFn, body: Box) -> Point:
    """On a coarse grid, where members often agree."""
    return tuple(a + (b - a) * draw(_shares(0, 8, 8)) for a, b in zip(body.low, body.high, strict=True))


@st.composite
def tilted_cones(draw: st.DrawFn, body: Box) -> Prior:
    """Tilted cones in a common V. They come in opposite pairs, so that the mean loss is least where they all agree."""
    axes, steepness = identity(body.dimension), draw(_shares(1, 3, 16))
    losses, weights = [], []
    for pair in range(draw(st.integers(1, 2))):
        slant = plus(scale(Fraction(4, 5), axes[0]), axes[-1], Fraction(3, 5))
        tilt = scale((1 - steepness) * (1 - draw(_shares(0, 3, 8))), slant if pair and len(axes) > 1 else axes[0])
        radius, weight = 1 - draw(_shares(0, 7, 8)), draw(_WEIGHTS)
        losses += [hard_priors.tilted_cone(body, scale(sign, tilt), steepness, radius) for sign in (1, -1)]
        weights += [8 * weight, 8 * weight + draw(st.integers(0, 1))]
    return hard_priors.steady(body, losses, weights)


@cache
def kinks(body: Box) -> st.SearchStrategy[Prior]:
    """Nested kinks. Where the deep ones are rare, Step 1 has little to spare."""
    slopes = st.sampled_from((Fraction(1, 2), Fraction(3, 8), Fraction(1, 4)))
    counts = st.sampled_from((7, 5, 9, 3, 2) if body.dimension == 1 else (3, 2))
    return st.builds(hard_priors.nested_kinks, st.just(body), slopes, counts, st.sampled_from((3, 4, 2, 1)))


@st.composite
def switches(draw: st.DrawFn, body: Box) -> Prior:
    """Tilted cones or kinks, and then cones that move the optimum anywhere, often to where another member's is."""
    first, rounds = draw(tilted_cones(body) | kinks(body)), draw(st.integers(1, 3))
    apexes = st.sampled_from(draw(st.lists(points_in(body), min_size=2, max_size=3)))
    members = (
        Member(member.weight, (Phase(member.phases[0].loss, rounds), Phase(hard_priors.cone(draw(apexes)))))
        for member in first.members
    )
    return Prior(body, tuple(members))


@st.composite
def coin_priors(draw: st.DrawFn) -> Prior:
    """Two optima at the ends of the unit interval, at which two coins hint."""
    middle, bias = draw(_shares(24, 40, 64)), draw(_shares(1, 23, 64))
    weights = [Fraction(draw(_WEIGHTS)), Fraction(draw(_WEIGHTS))]
    return hard_priors.biased_coins(UNIT_INTERVAL, [middle - bias, middle + bias], UNIT_INTERVAL.vertices, weights)


def priors(bodies: st.SearchStrategy[Box] = _BOXES) -> st.SearchStrategy[Prior]:
    """Priors without shocks or noise. Their game trees are small at any horizon."""
    return bodies.flatmap(cache(lambda body: tilted_cones(body) | kinks(body) | switches(body)))


_PRIORS = priors() | priors(st.just(UNIT_INTERVAL)) | kinks(UNIT_INTERVAL)


@st.composite
def positions(draw: st.DrawFn) -> Position:
    """Posteriors after up to three rounds, at horizons long enough that the two-point strategy must often explore."""
    prior = draw(_PRIORS)
    body = prior.body
    assert isinstance(body, Box)
    horizon = draw(st.sampled_from({1: (10**6, 400, 100, 10**9), 2: (900, 400), 3: (400, 256)}[body.dimension]))
    rounds = max(0, draw(st.integers(-3, 3)))
    if rounds:
        prior = hard_priors.with_noise(prior, heads=draw(st.lists(_shares(1, 3, 4), min_size=2, max_size=3)))
    phases = draw(st.sampled_from(prior.members)).phases
    schedule, history = Schedule(phases, horizon), []
    for played in range(rounds):
        x, phase = draw(st.just(body.centre) | points_in(body)), phases[schedule.phase_after(played)]
        history.append((x, phase.loss.bounds(x)[0] + draw(st.sampled_from(phase.shocks)).size))
    return Position(prior, horizon, tuple(history))


def matches(*players: str, horizons: tuple[int, ...] = (64, 36, 100, 16, 5)) -> st.SearchStrategy[BayesianMatch]:
    """Small game trees, mostly in one dimension, where the net is a smallest one."""
    chosen = st.sampled_from((1, 63, 7)).map(hard_priors.two_slopes) | priors(st.just(UNIT_INTERVAL)) | priors()
    return st.builds(BayesianMatch, chosen, st.sampled_from(horizons), st.sampled_from(players))


def coin_matches(*players: str) -> st.SearchStrategy[BayesianMatch]:
    """Game trees in which information comes slowly."""
    return st.builds(BayesianMatch, coin_priors(), st.integers(5, 20), st.sampled_from(players))


@st.composite
def loss_tables(draw: st.DrawFn) -> tuple[tuple[Point, ...], ...]:
    """Sequences of losses for a few actions. They take few values, so that one loss rarely names the sequence."""
    actions, rounds, levels = draw(st.integers(2, 3)), draw(st.integers(1, 3)), draw(st.integers(1, 3))

    def row(code: int) -> Point:
        return tuple(Fraction(code // (levels + 1) ** a % (levels + 1), levels) for a in range(actions))

    rows = st.integers(0, (levels + 1) ** actions - 1).map(row)
    return tuple(draw(st.lists(st.tuples(*[rows] * rounds), min_size=2, max_size=5, unique=True)))
