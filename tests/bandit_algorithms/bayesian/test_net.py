import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

from bandit_algorithms.bayesian.net import Net
from bandit_algorithms.convex.bodies import Box, Ellipsoid, Polytope
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import point
from verify.convex.bayesian.hard_priors import BOXES, UNIT_INTERVAL, cone

TRIANGLE = Polytope((point(0, 0), point("3/5", "4/5"), point("1/2", "1/10")))
SLIVER = Polytope((point(0, 0, 0), point("1/2", "1/2", "1/2"), point("1/4", "1/4", "1/5"), point("1/4", "1/5", "1/4")))
DISC = Ellipsoid.ball(point(3, -1), Fraction(1, 2))
OVAL = Ellipsoid(point(0, 0), (point(30, 24), point(24, 30)))


def random_point(body, rng):
    """Often on the boundary, where a net is most likely to have a hole."""
    a, b = (body.lowest_point(point(*(rng.randint(-9, 9) for _ in body.centre))) for _ in range(2))
    share = Fraction(rng.choice([0, rng.randint(0, 16)]), 16)
    return tuple(x + share * (y - x) for x, y in zip(a, b, strict=True))


@pytest.mark.parametrize(("horizon", "size"), [(1, 1), (4, 1), (5, 2), (16, 2), (17, 3), (10**40, 10**20 // 2)])
def test_the_net_of_the_unit_interval_is_a_smallest_one(horizon, size):
    assert Net(UNIT_INTERVAL, horizon).size == size


@pytest.mark.parametrize("body", [*BOXES, TRIANGLE, SLIVER, DISC, OVAL])
def test_the_net_lies_in_the_body_and_covers_it(body):
    net, rng = Net(body, 150), random.Random(0)
    points = [net.point(cell) for cell in itertools.product(*map(range, net.counts))]
    assert all(map(body.contains, points))
    for _ in range(40):
        x = np.array(random_point(body, rng), float)
        assert ((np.array(points, float) - x) ** 2).sum(axis=1).min() <= 1 / 150 + 1e-15


@pytest.mark.parametrize(("body", "horizon"), [(BOXES[0], 900), (BOXES[1], 2000), (BOXES[2], 250)])
def test_the_best_point_is_as_good_as_a_full_scan_finds(body, horizon):
    net, rng = Net(body, horizon), random.Random(1)
    points = [net.point(cell) for cell in itertools.product(*map(range, net.counts))]
    flat = MaxAffine((Affine.constant(0, body.dimension),))
    for total in [[(7, flat)], *([(rng.randint(1, 3), cone(random_point(body, rng))) for _ in "ab"] for _ in "abc")]:
        losses = {x: sum(k * loss(x) for k, loss in total) for x in points}
        assert losses[net.best(total)] == min(losses.values())


@pytest.mark.parametrize("body", [Box(point(5, 5, 5), point("11/2", "11/2", "11/2")), TRIANGLE, SLIVER, DISC, OVAL])
def test_a_net_too_large_to_list_still_has_its_best_point_near_the_optimum(body):
    horizon, rng = 10**8, random.Random(2)
    for _ in range(3):
        loss = cone(random_point(body, rng))
        best = Net(body, horizon).best([(horizon, loss)])
        assert body.contains(best)
        assert loss(best) ** 2 * horizon <= 1


def test_a_flat_bottom_of_billions_of_points_is_not_searched_through():
    body = BOXES[2]
    loss = MaxAffine((*cone(body.centre).pieces, Affine.constant(Fraction(1, 40), 3)))
    assert loss(Net(body, 10**10).best([(10**10, loss)], exact=False)) == Fraction(1, 40)
