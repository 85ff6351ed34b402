import itertools

import numpy as np
import pytest

from bandit_algorithms.decision_sets import Refused
from bandit_algorithms.learners import BanditGradientDescent, GradientDescent, PerturbedLeader
from bandit_algorithms.reference import convex as plain
from bandit_algorithms.reference.domains import ball, box, simplex
from bandit_algorithms.reference.hulls import Hull

SQUARE = list(itertools.product((0, 1), repeat=2))


def nearest(domain, y):
    x = np.array(y, dtype=float)
    domain.project(x)
    return x


@pytest.mark.parametrize("seed", range(30))
def test_the_projection_onto_a_hull_is_in_it_and_nearest(seed):
    from scipy.optimize import nnls

    random = np.random.default_rng(seed)
    n, scale = random.integers(1, 6), 10.0 ** random.choice([-6, 0, 6])
    points = random.integers(-2, 3, (random.integers(1, 30), n)) * random.choice([1, 1, 1e-3, 0], n)
    for y in random.normal(size=(20, n)) * random.choice([0.1, 1, 10], (20, 1)):
        x = nearest(Hull(scale * points), scale * y) / scale
        assert nnls(np.vstack([points.T, np.ones(len(points))]), [*x, 1])[1] < 1e-9
        assert ((points - x) @ (y - x)).max() < 1e-9


def test_the_projections_onto_a_simplex_and_a_ball():
    for y in np.random.default_rng(0).normal(size=(50, 6)):
        np.testing.assert_allclose(nearest(simplex(6), y), nearest(Hull(np.eye(6)), y), atol=1e-12)
    assert nearest(ball(2, 10), [30, 40]) == pytest.approx([6, 8])
    assert nearest(ball(2, 10), [3, 4]).tolist() == [3, 4]


def test_inner_balls():
    assert Hull(SQUARE).inner_radius == pytest.approx(0.5)
    assert Hull(np.eye(4)).inner_radius == pytest.approx(simplex(4).inner_radius)


def test_gradient_descent_agrees_with_the_reference():
    learner = GradientDescent(Hull(SQUARE), 50, gradient=2)
    reference = plain.GradientDescent(box(2), 50, gradient=2)
    for gains in np.random.default_rng(0).normal(size=(100, 2)):
        np.testing.assert_allclose(learner.select(), reference.select(), atol=1e-12)
        learner.update(gains)
        reference.update(gains)


def test_the_one_point_method_agrees_with_the_reference():
    learner = BanditGradientDescent(ball(3, 2), 400, 5)
    reference = plain.BanditGradientDescent(ball(3, 2), 400, 5)
    for _ in range(400):
        x = learner.select()
        np.testing.assert_allclose(x, reference.select(), atol=1e-10)
        learner.update(x, x[0] / 2)
        reference.update(x, x[0] / 2)


def test_the_one_point_method_stays_in_a_set_without_an_interior():
    learner = BanditGradientDescent(simplex(3), 100, 0)
    for _ in range(300):
        x = learner.select()
        assert x.min() >= 0 and x.sum() == pytest.approx(1)
        learner.update(x, x[0])


def test_the_one_point_method_names_the_least_horizon():
    with pytest.raises(Refused, match="T = 10"):
        BanditGradientDescent(ball(2), 9)


@pytest.mark.parametrize(("decisions", "points"), [(3, np.eye(3)), ([[1, 1, 0], [0, 0, 1], [0, 1, 1]],) * 2])
def test_the_perturbed_leader_agrees_with_the_reference(decisions, points):
    learner, reference = (
        PerturbedLeader(decisions, 100, 2, epsilon=0.2),
        plain.PerturbedLeader(points, 100, 2, epsilon=0.2),
    )
    for gains in np.random.default_rng(0).random((100, 3)) / 2:
        assert learner.select() == reference.select()
        learner.update(gains)
        reference.update(gains)
