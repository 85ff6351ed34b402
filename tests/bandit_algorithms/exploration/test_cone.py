from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

from bandit_algorithms.convex.bodies import Box, Ellipsoid, Polytope
from bandit_algorithms.convex.cones import TooComplex
from bandit_algorithms.convex.functions import Affine, MaxAffine, Quadratic, Square
from bandit_algorithms.exploration import cone_walk
from bandit_algorithms.exploration.cone import ConeMeasure
from bandit_algorithms.exploration.cone_mass import cone_mass, lifted_body
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.sampled import NotMixed
from bandit_algorithms.rationals import identity, point, scale
from verify.convex.masses.gap_mass import sampled_mass
from verify.papers.bubeck_eldan.exploration.cone_cases import cone_cases

LINE, SQUARE = Box(point(0), point(1)), Box(point(0, 0), point(1, 1))


def flat(*rows):
    return MaxAffine(tuple(Affine(point(*row[:-1]), F(row[-1])) for row in rows))


def test_a_triangle_by_hand():
    # With f = x and ε = 1, B has the corners (0, 0), (0, 1) and (1/2, 1/2), and Z is on each side a third of the time.
    # A is x > 1/2, which holds one side, and the third of the top from (1/3, 2/3) on.
    f = flat((1, 0))
    measure, gap = ConeMeasure(LINE, f, F(1)), Gap(f, flat((0, 0)), F(1), F(1, 2))
    assert [F(str(chance)) for chance in lifted_body(measure).chances(gap)] == [F(1, 3), F(4, 9)]
    assert cone_mass(measure, gap) == F(1, 3) * F(1, 3) + F(2, 3) * F(4, 9)


def test_a_side_on_which_the_gap_only_ties_has_no_mass():
    f, measure = flat((0, 0, 0)), ConeMeasure(SQUARE, flat((0, 0, 0)), F(1))
    # Z is on each of the four sides of the pyramid with probability 3/16.
    assert cone_mass(measure, Gap(f, flat((-1, 0, "-1/2")), F(1), F(1, 2))) == 1 - F(3, 4) * F(3, 16)
    assert cone_mass(measure, Gap(f, flat((-1, 0, "-0.501")), F(1), F(1, 2))) == 1


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(cone_cases())
def test_the_sampler_agrees_with_the_exact_mass(case):
    estimate = sampled_mass(case.measure(), case.seen())
    assert abs(estimate.value - cone_mass(case.measure(), case.seen())) <= 1.5 * estimate.error


def test_the_sampler_follows_the_definition_for_a_quadratic_on_a_large_disc():
    def inside(lifted):
        y, s = lifted[:, :2], lifted[:, 2]
        return (np.linalg.norm(y, axis=1) <= 3 * s) & ((y[:, 0] - s) ** 2 + s * s / 2 <= s)

    rng = np.random.default_rng(0)
    box = rng.uniform([-6, -6, 0], [6, 6, 2], (400_000, 3))
    x, y = np.array_split(box[inside(box)][:16_000], 2)
    low, high = np.zeros(len(x)), np.full(len(x), 1e4)
    for _ in range(50):
        middle = (low + high) / 2
        within = inside(x + middle[:, None] * (y - x))
        low, high = np.where(within, middle, low), np.where(within, high, middle)
    lifted = np.where(rng.random((len(x), 1)) < 1 / 4, x, x + low[:, None] * (y - x))
    expected = lifted[:, :2] / lifted[:, 2:]

    f = Quadratic((Square(F(1), Affine(point(1, 0), F(-1))),), Affine.constant(0, 2))
    draws = ConeMeasure(Ellipsoid.ball(point(0, 0), F(3)), f, F(1, 2)).sample(10_000)
    for statistic in (lambda p: p[:, 0] > 1.5, lambda p: p[:, 0] < 0, lambda p: np.hypot(*p.T) > 3 - 1e-6):
        assert statistic(draws).mean() == pytest.approx(statistic(expected).mean(), abs=0.025)


def thin_valley(n):
    """In a simplex, f is steep across a slanted hyperplane and flat along it."""
    across = point(*[(-1) ** i for i in range(n)])
    f = MaxAffine(tuple(Affine(scale(sign, across), F(0)) for sign in (1, -1)))
    return Polytope((scale(0, across), *identity(n))), f.transformed(1, F(1, 10**8))


def test_the_lifted_points_are_uniform_in_twenty_dimensions():
    body, height = thin_valley(20)
    walk = cone_walk.ConeWalk(body, height, body.vertices[0], np.random.default_rng(0))
    assert walk.mix().passed
    y, s = walk.walkers[:, :-1], walk.walkers[:, -1]
    levels = np.abs(y @ np.array(height.pieces[0].slope, float)) + s / 10**8
    # F^d is uniform; and each half of the coordinates is a uniform point of a simplex, given its sum.
    assert (levels**21).mean() == pytest.approx(1 / 2, abs=0.05)
    assert ((y[:, ::2] / y[:, ::2].sum(axis=1, keepdims=True)) ** 2).mean() == pytest.approx(2 / 110, rel=0.05)
    assert (y.sum(axis=1) / s).mean() == pytest.approx(19 / 20, abs=0.01)


def test_a_chain_that_is_stopped_early_says_so(monkeypatch):
    monkeypatch.setattr(cone_walk, "MOST_EPOCHS", 3)
    with pytest.raises(NotMixed, match="has not mixed after 3 epochs"):
        ConeMeasure(*thin_valley(20), F(1, 10**8)).sample(1)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="ε must be positive"):
        ConeMeasure(LINE, flat((1, 0)), F(0))
    with pytest.raises(ValueError, match="must lie in the body"):
        ConeMeasure(LINE, flat((1, 0)), F(1), point(2))
    negative = ConeMeasure(LINE, flat((1, "-1/4")), F(1, 10))
    with pytest.raises(ValueError, match="must not be negative"):
        cone_mass(negative, Gap(negative.f, flat((0, -1)), F(1, 10), F(1, 2)))
    with pytest.raises((ValueError, NotMixed), match=r"must not be negative|not mixed"):
        negative.sample(1)
    with pytest.raises(TooComplex):
        cone_mass(
            ConeMeasure(Ellipsoid.ball(point(0), F(1)), flat((0, 0)), F(1)),
            Gap(flat((0, 0)), flat((0, -1)), F(1), F(1, 2)),
        )
