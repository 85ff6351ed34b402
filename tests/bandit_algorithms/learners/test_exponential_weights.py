import math
import pickle

import numpy as np
import pytest

from bandit_algorithms.compiled import compiled
from bandit_algorithms.compiled_objects import compilable
from bandit_algorithms.decision_sets import Refused
from bandit_algorithms.learners import GHP, Exp3, Exp3P, GeometricHedge, Hedge, record
from bandit_algorithms.learners.learner import Round
from bandit_algorithms.reference import arms as plain_arms
from bandit_algorithms.reference import linear as plain_linear


@compiled
def update_compiled(reference, action, gain):
    reference.update(action, gain)


def assert_alike(learner, reference, points, gains, rounds):
    for t in range(rounds):
        np.testing.assert_allclose(learner.probabilities, reference.probabilities, rtol=1e-11)
        np.testing.assert_allclose(learner.log_weights, reference.log_weights, rtol=1e-11, atol=1e-13)
        action, vector = learner.select(), gains[t % len(gains)]
        assert action == reference.select()
        feedback = [vector] if isinstance(learner, Hedge) else [action, vector @ points[action]]
        learner.update(*feedback)
        if points.size > 100 and isinstance(learner, GHP):  # The reference's loops would take seconds.
            update_compiled(compilable(reference), *feedback)
        else:
            reference.update(*feedback)


def random_game(n, size):
    random = np.random.default_rng(size)
    gains = random.uniform(0.5, 1, (3, n)) / n
    points = random.uniform(-1, 1, (20 * size, n))
    return np.vstack([np.eye(n), points[(points @ gains.T >= 0).all(axis=1)][: size - n]]), gains


@pytest.mark.parametrize(("n", "size"), [(1, 1), (1, 3), (2, 4), (3, 8), (5, 32), (5, 33), (10, 203), (14, 40)])
def test_ghp_agrees_with_the_reference_round_by_round(n, size):
    points, gains = random_game(n, size)
    assert_alike(GHP(points, 10**5 * n, 7), plain_linear.GHP(points, 10**5 * n, 7), points, gains, 400)


def test_geometric_hedge_agrees_with_the_reference():
    points, gains = random_game(3, 8)
    assert_alike(GeometricHedge(points, 900, 1), plain_linear.GeometricHedge(points, 900, 1), points, gains, 300)


def test_the_reference_refuses_a_gamma_above_one():
    with pytest.raises(Refused, match="above 1"):
        plain_linear.GHP(np.eye(2), 124)


def test_ghp_reproduces_the_known_ratio_of_total_weights():
    trace = record(GHP([[1, 0], [0, 1], [0.5, -1]], 10**5), [1, 0], 1, actions=[2])
    before, after = np.exp(trace.log_weights).sum(axis=1)
    assert after / before == pytest.approx(1.00097781, abs=5e-9)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_ghp_plays_alike_on_a_linear_image_that_neither_spans_nor_holds_the_basis(scale):
    points = np.array([[1, 0], [0, 1], [0.5, -0.25], [0.25, 0.5]])
    embedding, gains = scale * np.array([[1, 2, 3], [1e4, 1e4 + 1, 2e4 + 1]]), np.array([[0.75, 0.25]])
    image = GHP(points @ embedding, 10**4, 3)
    plain = record(GHP(points, 10**4, 3), gains, 200)
    for action, gain in zip(plain.actions, plain.gains, strict=True):
        assert image.select() == action
        image.update(action, gain)
    np.testing.assert_allclose(image.probabilities, plain.probabilities[-1], rtol=1e-8)


def test_copies_stand_for_repeated_points():
    listed, counted = (
        GHP([[1, 0], [0, 1]] + [[0.5, 0]] * 40, 10**4),
        GHP([[1, 0], [0, 1], [0.5, 0]], 10**4, copies=[1, 1, 40]),
    )
    first, second = (
        record(learner, [1, 0], 4, actions=[2, 0, 1, 2]).probabilities[-1] for learner in (listed, counted)
    )
    np.testing.assert_allclose([*first[:2], first[2:].sum()], second, rtol=1e-13)


@pytest.mark.parametrize(("n", "least"), [(1, 8), (2, 125), (3, 533), (5, 3104), (10, 31613)])
def test_a_gamma_above_one_is_refused_with_the_least_horizon(n, least):
    with pytest.raises(Refused, match=f"T = {least};"):
        GHP(np.eye(n), least - 1)
    assert GHP(np.eye(n), least).gamma <= 1


@pytest.mark.parametrize("arms", [1, 2, 7, 45])
@pytest.mark.parametrize("kind", [Hedge, Exp3, Exp3P])
def test_the_arms_learners_agree_with_the_references(kind, arms):
    gains, reference = np.random.default_rng(arms).random((200, arms)), getattr(plain_arms, kind.__name__)
    assert_alike(kind(arms, 3000, 0), reference(arms, 3000, 0), np.eye(arms), gains, 200)


def test_weights_are_exact_to_rounding_over_their_whole_range():
    log_weights = -np.geomspace(1e-9, 599, 500)
    p = Exp3(501, gamma=0, log_weights=[0, *log_weights]).probabilities
    np.testing.assert_allclose(p[1:] / p[0], np.exp(log_weights), rtol=1e-15)


def test_a_weight_that_has_underflowed_comes_back():
    hedge = Hedge(2, eta=100)
    for gains in [[1, 0]] * 20 + [[0, 1]] * 20:
        hedge.update(gains)
    assert hedge.probabilities.tolist() == [0.5, 0.5]


def test_rescaling_one_game_changes_no_bit_of_the_games_beside_it():
    def first_game(others_gain):
        learner = Exp3(7, gamma=0.3, eta=0.4)
        state, round, seen = learner.start(None), Round.over(np.zeros((1, 7))), []
        for t in range(200):
            round.actions[:], round.gains[:] = t % 7, [0.01 * (t % 5), *np.linspace(0, others_gain, 7)]
            Exp3.learn(state, round)
            seen.append(state.p[:, 0].tolist())
        return seen, state.shift.any()

    (calm, moved), (beside_rescaled, rescaled) = first_game(0), first_game(50)
    assert (moved, rescaled) == (False, True)
    assert calm == beside_rescaled


def test_huge_log_weights():
    assert Exp3(2, gamma=0.1, log_weights=(800, 799)).probabilities == pytest.approx([0.708, 0.292], abs=5e-4)


def test_equal_weights():
    assert Exp3(3, gamma=0.3).probabilities == pytest.approx([1 / 3] * 3, abs=1e-16)


def test_a_stated_range_of_gains():
    wide, unit = Exp3(2, gamma=0.1, gain_range=(0, 10)), Exp3(2, gamma=0.1)
    wide.update(0, 5)
    unit.update(0, 0.5)
    assert wide.probabilities[0] == unit.probabilities[0] == pytest.approx(0.5112, abs=5e-5)


def test_seeds_fix_the_play():
    first, again, other = (record(Exp3(3, 100, seed), [1, 0, 0], 50).actions.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_copy_plays_on_alike():
    learner = GHP([[1, 0], [0, 1], [1, 1]], 1000, 0)
    learner.update(learner.select(), 0.5)
    copy = pickle.loads(pickle.dumps(learner))
    assert np.array_equal(*(record(each, [0.3, 0.3], 30).probabilities for each in (learner, copy)))


@pytest.mark.parametrize(("arm", "gain"), [(0, math.nan), (0, 1.01), (0, -1), (2, 0.5), (-1, 0.5), (0.5, 0.5)])
def test_illegal_feedback_is_refused_and_changes_nothing(arm, gain):
    learner = Exp3(2, 100)
    with pytest.raises(Refused):
        learner.update(arm, gain)
    assert learner.probabilities.tolist() == [0.5, 0.5]
