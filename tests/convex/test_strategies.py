from fractions import Fraction

import cvxpy
import numpy as np
import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from scipy.spatial import ConvexHull

from bandit_algorithms.convex.bodies import Body, Box, Ellipsoid, Polytope
from bandit_algorithms.convex.functions import Affine, Function, Square
from bandit_algorithms.convex.programs import flatten, offset_from
from bandit_algorithms.rationals import mean, minus, point, squared_length
from verify.certificates.writing import to_plain
from verify.claims.codec import from_plain
from verify.convex import strategies as convex

ROUNDING = Fraction(1, 2**100)
ANY_DIMENSION = st.sampled_from((1, 2, 3, 5, 10))


def quick(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


@quick(80)
@given(convex.bodies(ANY_DIMENSION), st.data())
def test_bodies_are_small_and_hold_their_points(body, data):
    a, b = (data.draw(convex.points_in(body)) for _ in range(2))
    assert body.has_diameter_at_most(1) and squared_length(minus(a, b)) <= 1
    assert body.contains(a) and body.contains(mean((a, b)))
    assert body.gauge.bounds(body.centre)[1] < 0
    assert from_plain(to_plain(body), Body) == body


@quick(120)
@given(convex.bodies(), st.data())
def test_functions_are_convex_lipschitz_and_least_at_their_minimiser(body, data):
    x0, a, b = (data.draw(convex.points_in(body)) for _ in range(3))
    f = data.draw(convex.convex_functions(body, x0))
    at_a, at_b, between = (f.bounds(x)[0] for x in (a, b, mean((a, b))))
    assert f.bounds(x0) == (0, 0) and at_a >= 0
    assert 2 * between <= at_a + at_b + ROUNDING
    assert (at_a - at_b) ** 2 <= f.lipschitz_bound(body) ** 2 * squared_length(minus(a, b)) + ROUNDING
    assert f.lipschitz_bound(body) <= 1
    assert from_plain(to_plain(f), Function) == f


@quick(40)
@given(convex.bodies(), st.data())
def test_cvxpy_and_the_compiled_form_agree_with_the_exact_one(body, data):
    f, a = data.draw(convex.convex_functions(body)), data.draw(convex.points_in(body))
    x = cvxpy.Variable(body.dimension)
    x.value, expected = np.array(a, float), pytest.approx(float(f.bounds(a)[0]), abs=1e-12)
    assert cvxpy.Problem(cvxpy.Minimize(f.to_cvxpy(x)), body.to_cvxpy(x)).is_dcp()
    assert f.to_cvxpy(x).value == expected
    assert flatten(f, body.centre)(offset_from(body.centre, a)[None])[0] == expected
    assert all(np.max(constraint.violation()) < 1e-9 for constraint in body.to_cvxpy(x))
    x.value = x.value + 2
    assert any(np.max(constraint.violation()) > 0 for constraint in body.to_cvxpy(x))


@quick(40)
@given(convex.polytopes(st.integers(2, 5)))
def test_facets_are_those_of_qhull(body):
    planes = ConvexHull(np.array(body.vertices, float)).equations
    theirs = planes / np.abs(planes[:, :-1]).max(axis=1, keepdims=True)
    ours = np.array([(*facet.slope, facet.offset) for facet in body.facets], float)
    distances = np.abs(ours[:, None] - theirs[None]).max(axis=2)
    assert distances.min(axis=0).max() < 1e-9 and distances.min(axis=1).max() < 1e-9


@quick(60)
@given(convex.hard_instances(st.sampled_from((1, 2, 2, 3, 5))))
def test_hard_instances_meet_the_hypotheses(case):
    case.require_hypotheses()
    assert case.g(case.alpha) < -case.eps < 0


def test_cases_shrink_to_readable_ones():
    assert find(convex.bodies(), lambda _: True, settings=quick(50)).vertices == (point(0), point(1))
    triangle = find(convex.simplices(2), lambda _: True, settings=quick(50))
    assert triangle == Polytope((point(0, 0), point("1/2", 0), point(0, "1/2")))


def test_a_diameter_a_hair_above_1_is_seen():
    hair = Fraction(1, 10**40)
    assert Box(point(0, 0), point("3/5", "4/5")).has_diameter_at_most(1)
    assert not Box(point(0, 0), (Fraction(3, 5), Fraction(4, 5) + hair)).has_diameter_at_most(1)
    assert not Ellipsoid.ball(point(0, 0), Fraction(1, 2) + hair).has_diameter_at_most(1)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Box(point(0, 0), point(1, 0)),
        lambda: Polytope((point(0, 0), point(1, 1), point(2, 2))),
        lambda: Polytope(tuple(point(*[k**i for i in range(1, 11)]) for k in range(100))),
        lambda: Ellipsoid(point(0, 0), (point(1, 2), point(2, 1))),
        lambda: Square(Fraction(-1), Affine.constant(0, 1)),
    ],
)
def test_what_is_flat_concave_or_huge_cannot_be_built(build):
    with pytest.raises(ValueError, match=r"needs|no interior|at most|positive definite|not convex"):
        build()


def test_bad_arguments_are_named():
    with pytest.raises(InvalidArgument, match="dimension=0"):
        find(convex.boxes(0), bool, settings=quick(5))
    with pytest.raises(InvalidArgument, match="not a point of the body"):
        find(convex.norms(Box(point(0), point(1)), point(2)), bool, settings=quick(5))
