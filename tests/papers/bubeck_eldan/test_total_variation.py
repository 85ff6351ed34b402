import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, seed, settings
from msgspec.structs import replace

from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.multi_scale import multi_scale
from bandit_algorithms.rationals import point
from verify.convex.instance import Instance
from verify.convex.line.polyline import Polyline
from verify.maths.comparison import OutsideHypotheses
from verify.papers.bubeck_eldan.exploration.nonconvex_g import Block, QueryMeasure, query_measures, unlikely_dip
from verify.papers.bubeck_eldan.exploration.total_variation import (
    normal_distance,
    total_variation,
    total_variation_bounds,
)

DRAWS = 200_000


def function(*rows):
    return MaxAffine(tuple(Affine(point(*row[:-1]), F(row[-1])) for row in rows))


def values(f, xs):
    return np.max([xs @ np.array(piece.slope, float) + float(piece.offset) for piece in f.pieces], axis=0)


def advantage(f, g, xs, rng):
    """Play the likelihood ratio test: how much more often it rejects under g than under f."""
    null, alternative, noise = values(f, xs), values(g, xs), rng.standard_normal(len(xs))
    rates = [
        np.mean(np.abs(truth + noise - alternative) < np.abs(truth + noise - null)) for truth in (null, alternative)
    ]
    return rates[1] - rates[0]


def test_two_normals_a_unit_apart():
    assert float(normal_distance(-1)) == pytest.approx(math.erf(8**-0.5), rel=1e-14)


def test_the_distance_on_a_line_is_the_best_tests_advantage():
    rng, measure = np.random.default_rng(0), multi_scale(F(0), F(1), F(1, 4), F(1, 2))
    f, g = function((-1, "1/4"), (0, 0)), function((-1, "1/8"), (1, "-11/8"))
    distance = total_variation(measure, Polyline.of(f, 0, 1), Polyline.of(g, 0, 1))
    xs = measure.sample(rng, DRAWS)[:, None]
    assert distance.rad() < 1e-12
    assert float(distance) == pytest.approx(advantage(f, g, xs, rng), abs=0.003)


def test_the_bounds_in_the_plane_hold_the_best_tests_advantage():
    f, g = function((0, 0, 0), ("1/2", "1/2", "-1/4")), function((-1, 0, "1/8"))
    case = Instance(Box(point(0, 0), point("2/3", "2/3")), f, g, F(1, 2), point(0, 0), point("2/3", 0))
    case.require_hypotheses()
    low, high = map(float, total_variation_bounds(case, [F(k, 32) for k in range(1, 32)]))
    assert high - low < 0.013
    played = advantage(f, g, np.tile(case.measure().sample(20_000), (10, 1)), np.random.default_rng(0))
    assert low - 0.004 < played < high + 0.004


@seed(0)
@settings(max_examples=40, deadline=None, database=None)
@given(query_measures())
def test_a_dent_lies_in_the_cube_and_holds_at_most_its_share(query):
    query.require_hypotheses()
    dip = unlikely_dip(query)
    assert all(map(query.cube.contains, dip.corners()))
    assert query.mass_inside(*dip.corners()) <= (2 * dip.radius * query.n) ** query.n
    if query.top == 0 and query.eps <= F(1, 4 * query.n):
        assert dip.depth <= dip.radius


def test_a_dent_in_the_uniform_measure_has_the_distance_of_its_volume():
    query = QueryMeasure(1, F(1, 1024), function((0, 0)), (Block(point(0), point(1), F(1)),))
    dip = unlikely_dip(query)
    triangle = dip.radius * dip.depth / math.sqrt(2 * math.pi)
    assert dip.total_variation(query).contains(triangle)
    with pytest.raises(OutsideHypotheses, match="add up to 1"):
        replace(query, blocks=query.blocks * 2).require_hypotheses()
