"""Hypothesis strategies for the games in which the paper's steps are most likely to break."""

import math
from collections.abc import Sequence
from fractions import Fraction

from hypothesis import strategies as st

from bandit_algorithms.rationals import dot, point
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.papers.geometric_hedge.support.martingales import Step, Walk
from verify.papers.geometric_hedge.support.trees import node_count
from verify.trials.rounds.games import History, Match, TunedGame, Turn
from verify.trials.rounds.strategies import (
    HORIZONS,
    decision_sets,
    fractions_in,
    gain_menus,
    games,
    histories_of,
    largest_alpha,
)

DELTAS = point("1/10", "1/5", "3/10", "0.49", "0.65", "0.9", "0.99", "1/20", "1/100", "1e-3", "1e-5", "1e-9", "1e-25")


@st.composite
def lopsided_histories(draw: st.DrawFn, gammas: str = "1/100 1e-4", scales: Sequence[int] = (1, 4, 10, 100)) -> History:
    """First rounds in which nearly all of D is one cluster, and α is as large as it may be."""
    horizon, gains = draw(HORIZONS), draw(gain_menus(draw(st.integers(3, 4)), 1))
    decisions = draw(decision_sets(gains, horizon, points=(2, 3), scales=scales, clustered=(True,)))
    return draw(
        histories_of(TunedGame(decisions, horizon, draw(fractions_in(gammas)), largest_alpha(horizon)), gains, 1)
    )


@st.composite
def contrary_histories(draw: st.DrawFn) -> History:
    """Games of one round, whose draw points away from the basis: it makes the estimates there negative."""
    gains = draw(gain_menus(draw(st.integers(2, 4)), 1))
    decisions = draw(decision_sets(gains, 1, points=(2, 4), coordinates="-1 1/2 -1 1", scales=[1], clustered=[False]))
    game = TunedGame(decisions, 1, draw(fractions_in("1/10 1/2 1/5 1/100")), draw(fractions_in("1/100 1/10 1/100 1")))
    paying = [x for x in decisions.listed if dot(gains[0], x) > 0]
    return History(game, (Turn(gains[0], min(paying, key=sum)),))


@st.composite
def small_matches(draw: st.DrawFn, *, nodes: int = 80, gains: int = 2, clusters: bool = True) -> Match:
    """Games whose whole tree has about `nodes` rounds at most."""
    menu = draw(gain_menus(draw(st.sampled_from([1, 1, 2, 2, 3])), gains))
    decisions = draw(decision_sets(menu, 1, points=(0, 2), clustered=(False, clusters)))
    cells = len(decisions.listed) + bool(decisions.cluster)
    horizons = [t for t in (1, 2, 3, 4, 5, 6, 40, 80) if t == 1 or node_count(cells, len(menu), t, t) <= nodes]
    return Match(draw(games(st.just(decisions), draw(st.sampled_from(horizons)))), menu)


@st.composite
def lopsided_matches(draw: st.DrawFn, shortest: int = 16) -> Match:
    """Nearly all of D is one cluster and γ is tiny, so every other point is rare. The first draw may be any point."""
    horizon, gains = draw(st.integers(shortest, shortest + 4)), draw(gain_menus(4, 1))
    # A rare draw outweighs the bonus only at points near 0.
    decisions = draw(
        decision_sets(gains, horizon, points=(2, 3), coordinates="-1 1 0", scales=(100, 200), clustered=[True])
    )
    return Match(TunedGame(decisions, horizon, Fraction(1, 10**8), largest_alpha(horizon)), gains, depth=1)


def with_deltas(matches: st.SearchStrategy[Match], events: int = 1) -> st.SearchStrategy[MatchWithDelta]:
    """With a δ at which a statement that may fail with probability `events`·δ says something."""
    return st.builds(MatchWithDelta, matches, st.sampled_from([delta for delta in DELTAS if events * delta < 1]))


@st.composite
def walks(draw: st.DrawFn) -> Walk:
    """Fair steps and skewed ones, for as many rounds as are quick to enumerate."""
    sizes = st.sampled_from([1, 1, 1, 2, 3, 10, 30])
    steps = tuple(draw(st.lists(st.builds(Step, sizes, sizes), min_size=1, max_size=2, unique=True)))
    span = max(step.up for step in steps) + max(step.down for step in steps)
    return Walk(steps, draw(st.integers(1, math.isqrt(8_000 // (span * len(steps))))))
