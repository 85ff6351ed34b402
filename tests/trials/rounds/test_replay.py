"""The rigorous replay, against the plain Algorithm 1, and the data that it is given."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings

from bandit_algorithms.arrays import largest
from bandit_algorithms.rationals import point
from bandit_algorithms.reference.linear import GHP
from verify import ball
from verify.maths.comparison import OutsideHypotheses
from verify.papers.geometric_hedge.support.spectrum import spectrum
from verify.papers.geometric_hedge.support.strategies import (
    contrary_histories,
    lopsided_histories,
    lopsided_matches,
    small_matches,
)
from verify.trials.rounds.games import Cluster, DecisionSet, History, TunedGame, Turn
from verify.trials.rounds.replay import last_round, rounds_of
from verify.trials.rounds.strategies import histories

SEEDED = settings(max_examples=40, derandomize=True, deadline=None, database=None)
Z, E1 = point("1/2", -1), point(1, 0)
GAME = TunedGame(DecisionSet(2, (Z,)), 100, Fraction(1, 2), Fraction(3))


@SEEDED
@given(histories(rounds=6))
def test_replay_agrees_with_the_reference(history):
    game = history.game.spelt_out()
    points = game.decisions.listed
    reference = GHP(points, game.horizon, gamma=float(game.gamma), eta=float(game.eta), alpha=float(game.alpha))
    first = np.logaddexp.reduce(reference.log_weights)
    for played, turn in zip(rounds_of(history), history.turns, strict=True):
        assert played.state.p.astype(float) == pytest.approx(reference.probabilities, rel=1e-9)
        reference.update(points.index(turn.draw), float(np.dot(turn.gain, turn.draw)))
        assert played.estimate.astype(float) == pytest.approx(reference.G_hat, rel=1e-6, abs=1e-9)
        growth = np.logaddexp.reduce(reference.log_weights) - first
        assert float(played.totals.log_growth(played.state.constants)) == pytest.approx(growth, abs=1e-9)


def test_the_first_round_is_rational():
    played = last_round(History(GAME, (Turn(E1, Z),)))
    assert played.state.p.tolist() == [fmpq(5, 12), fmpq(5, 12), fmpq(1, 6)]
    assert played.estimate.tolist() == [fmpq(2, 5), fmpq(-4, 5)]


@pytest.mark.parametrize("step", [point("1/50", 0), point("1/100", "-1/60"), point("1e-6", 0)])
def test_the_cells_of_a_cluster_enclose_its_points(step):
    cluster = Cluster(point(0, 0), step, 45)
    game = replace(GAME, decisions=DecisionSet(2, (Z,), cluster))
    turns = (Turn(E1, Z), Turn(E1, cluster.point(40)), Turn(E1, E1))
    with ctx.workprec(128):
        coarse, fine = last_round(History(game, turns)), last_round(History(game.spelt_out(), turns))
        assert len(coarse.state.p) < len(fine.state.p)
        for wide, sharp in zip(coarse.state.inverse.flat, fine.state.inverse.flat, strict=True):
            assert wide.contains(sharp)
            assert wide.rad() < 0.1
        assert coarse.totals.log_growth(coarse.state.constants).contains(fine.totals.log_growth(fine.state.constants))


@SEEDED
@given(histories(largest=10**6) | lopsided_histories() | contrary_histories())
def test_generated_histories_meet_the_hypotheses(history):
    history.require_valid()


@SEEDED
@given(small_matches() | lopsided_matches())
def test_generated_matches_meet_the_hypotheses(match):
    match.require_valid()


def _with(turns=None, **changes):
    return History(replace(GAME, **changes), (Turn(E1, E1),) if turns is None else turns)


@pytest.mark.parametrize(
    ("history", "hypothesis"),
    [
        (_with(gamma=Fraction(1)), "0 < γ < 1"),
        (_with(alpha=Fraction(201, 10)), "α ≤ 2√T"),
        (_with(alpha=Fraction(-1)), "0 < α"),
        (_with(horizon=0), "1 ≤ T"),
        (_with(()), "1 ≤ t"),
        (_with((Turn(E1, E1),) * 101), "1 ≤ t"),
        (_with((Turn(point(0, 1), E1),)), "G·x"),
        (_with((Turn(point(2, 0), E1),)), "G·x"),
        (_with((Turn(E1, point(0, 0)),)), "every draw"),
        (_with((Turn(E1, point(1)),)), "n coordinates"),
        (_with(decisions=DecisionSet(2, (point(0, -2),))), "D ⊂"),
        (_with(decisions=DecisionSet(2, (E1,))), "distinct"),
        (_with(decisions=DecisionSet(10**9)), "1 ≤ n"),
        (_with(decisions=DecisionSet(2, (point("1e-40", 0),))), "common denominator"),
        (_with(decisions=DecisionSet(2, (), Cluster(point(0, 0), point("1/4", 0), 4))), "distinct"),
        (_with(decisions=DecisionSet(2, (), Cluster(point(0, 0), point(0, 0), 4))), "distinct"),
        (_with(decisions=DecisionSet(2, (), Cluster(point(0, 0), point("1e-4", 0), 799))), r"\|D\| ≤"),
        (_with(decisions=DecisionSet(2, (), Cluster(point(0, -1), point(0, "3/10"), 6))), "changes sign"),
        (_with(decisions=DecisionSet(2, (), Cluster(point(0, 0), point("-1/9", 0), 6))), "G·x"),
        (_with((Turn(E1, E1),) * 2000, horizon=2000, decisions=DecisionSet(10)), "rounds × listed points"),
    ],
)
def test_a_history_outside_the_hypotheses_is_refused(history, hypothesis):
    with pytest.raises(OutsideHypotheses, match=hypothesis):
        last_round(history)


def test_the_spectrum_is_orthonormal_and_rebuilds_the_matrix():
    matrix = np.array([[fmpq(entry, 7) for entry in row] for row in ((5, 1, -2), (1, 4, 0), (-2, 0, 3))])
    with ctx.workprec(128):
        values, vectors = spectrum(matrix)
        errors = np.concatenate([vectors * values @ vectors.T - matrix, vectors.T @ vectors - np.eye(3, dtype=int)])
    assert all(error.contains(0) and error.rad() < 1e-30 for error in errors.flat)


def test_the_largest_of_overlapping_balls_encloses_every_candidate():
    top = largest(np.array([arb(1, 0.5), ball(Fraction(9, 8))]))
    assert top.contains(arb(1.5))
    assert top.contains(arb(1.125))
