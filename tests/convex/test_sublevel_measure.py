from fractions import Fraction
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_algorithms.convex.bodies import Box, Ellipsoid, Polytope
from bandit_algorithms.convex.cells import whole
from bandit_algorithms.convex.functions import Affine, MaxAffine, Maximum
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.ladder import SublevelMeasure, explore, levels_for
from bandit_algorithms.rationals import mean, minus, plus, point, scale, signed_axes
from verify.convex import strategies as convex
from verify.convex.instance import Instance
from verify.convex.masses.drawing import draw
from verify.convex.masses.exact import exact_mass, level_masses
from verify.convex.masses.gap_mass import mass_of, sampled_mass, sublevel_threshold
from verify.convex.worst_case_g.corner_cuts import STARTS, CornerCut, corner_simplex, cube
from verify.convex.worst_case_g.envelope import Envelope
from verify.maths.comparison import Estimate, OutsideHypotheses
from verify.maths.reals import Bracket, fraction
from verify.papers.bubeck_eldan.exploration.scaling import Regime, instance_mass
from verify.papers.bubeck_eldan.exploration.wrong_measures import WRONG_MEASURES

F = Fraction
SQUARE = Box(point(0, 0), point("1/2", "1/2"))
SEEDED = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def plane(x, y, offset):
    return MaxAffine((Affine(point(x, y), F(offset)),))


def edges(polygon):
    return pairwise([*polygon, *polygon[:1]])


def clip(polygon, line):
    kept = []
    for a, b in edges(polygon):
        kept += [a] if line(a) <= 0 else []
        kept += [plus(a, minus(b, a), line(a) / (line(a) - line(b)))] if line(a) * line(b) < 0 else []
    return kept


def area(polygon):
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in edges(polygon))) / F(2)


def plain_level_mass(body, gap, level):
    """Chop the sublevel set along every line that could matter, and ask each bit and each edge at its middle."""
    sublevel = sorted(whole(body).vertices, key=lambda v: np.arctan2(*map(float, minus(v, body.centre))))
    for piece in gap.f.pieces:
        sublevel = clip(sublevel, piece.transformed(1, -level))
    fans = [(sublevel[0], a, b) for a, b in pairwise(sublevel[1:])]
    centroid = scale(len(fans) / area(sublevel), mean([scale(area(fan), mean(fan)) for fan in fans]))
    eps, f, g = Affine.constant(gap.eps, 2), gap.f.pieces, gap.g.pieces
    lines = [a - b for group in ((*f, eps), g) for a in group for b in group]
    lines += [a - b + m.transformed(s * gap.threshold) for a in f for b in g for m in (a, eps) for s in (1, -1)]
    bits, outer = [sublevel], list(edges(sublevel))
    for line in lines:
        if min(map(line, sublevel)) < 0 < max(map(line, sublevel)):
            bits = [part for bit in bits for s in (1, -1) if area(part := clip(bit, line.transformed(s)))]
            outer = [cut for a, b in outer for cut in split(a, b, line)]
    inside = sum(area(bit) for bit in bits if gap.contains(mean(bit)))
    cones = sum(area((centroid, a, b)) for a, b in outer if gap.contains(mean((a, b))))
    return (inside + cones) / (2 * area(sublevel))


def split(a, b, line):
    if line(a) * line(b) >= 0:
        return [(a, b)]
    middle = plus(a, minus(b, a), line(a) / (line(a) - line(b)))
    return [(a, middle), (middle, b)]


@SEEDED
@given(st.just(SQUARE) | convex.polytopes(2), st.data())
def test_exact_mass_is_that_of_plain_polygon_clipping(body, data):
    # Coarse numbers, so that ties are common.
    quarters = st.integers(-2, 2).map(lambda k: F(k, 4))
    piece = st.builds(Affine, st.tuples(quarters, quarters), quarters.map(lambda q: q / 2))
    pieces = st.tuples(piece) | st.tuples(piece, piece)
    x0 = data.draw(st.sampled_from([*body.vertices, body.centre]))
    f = MaxAffine((Affine.constant(0, 2), *(Affine.through(x0, 0, each.slope) for each in data.draw(pieces))))
    gap = Gap(f, MaxAffine(data.draw(pieces)), F(1, 8), data.draw(st.sampled_from((F(1), F(1, 2)))))
    measure = replace(explore(body, f, gap.eps, x0), levels=(F(1, 4), F(1, 8), F(1, 16)))
    expected = [plain_level_mass(body, gap, level) for level in measure.levels]
    assert list(map(fraction, level_masses(measure, gap))) == expected


@pytest.mark.parametrize(
    ("g", "level", "expected"),
    [
        (plane("3/2", 0, "-1/4"), F(1, 4), F(7, 8)),  # A is x < 1/4, so the lid is left out
        (plane("1/2", 0, 0), F(1, 4), F(0)),  # A is x > 1/4
        (plane(1, "-1/2", "-1/8"), F(1, 4), F(7, 8)),  # A is y > 0, so a side is left out
        (plane(1, 0, "-1/8"), F(1, 4), F(0)),  # a tie everywhere
        (plane(0, 0, -2), F(1, 2), F(1)),  # the lid is a facet of the body, and counts once
    ],
)
def test_ties_on_the_boundary(g, level, expected):
    measure = SublevelMeasure(SQUARE, plane(1, 0, 0), point(0, 0), (level,), (), F(1, 2))
    assert exact_mass(measure, Gap(measure.height, g, F(1), F(1, 8))) == Bracket(expected, expected)


@pytest.mark.parametrize("n", [1, 2, 3, 5, 10])
@pytest.mark.parametrize("squeeze", [1, 10**5])
def test_sampling_agrees_with_the_exact_mass(n, squeeze):
    vertices = corner_simplex(n).vertices
    body = Polytope(tuple((v[0], *(v[0] / 8 + entry / squeeze for entry in v[1:])) for v in vertices))
    ramp = Affine.through(body.centre, 0, point(1, *[0] * (n - 1)))
    f = MaxAffine((ramp.transformed(-1), ramp.transformed(F(1, 16))))
    measure, gap = explore(body, f, F(1, 1000), body.centre), Gap(f, MaxAffine(f.pieces[1:]), F(1, 1000), F(1, 8 * n))
    exact, sampled = exact_mass(measure, gap), sampled_mass(measure, gap)
    assert exact.high - exact.low < F(1, 10**29)
    assert abs(sampled.value - exact.low) < sampled.error < exact.low / 5


def test_sampling_keeps_up_with_sets_that_change_their_shape():
    case = CornerCut(gentle=6, skew=10, ridge=True).build(corner_simplex(10), F(1, 10**4), F(1, 80))
    measure, gap = case.measure(), case.gap(F(1, 80))
    exact, sampled = exact_mass(measure, gap), sampled_mass(measure, gap)
    assert abs(sampled.value - exact.low) < sampled.error < exact.low / 3


@pytest.mark.parametrize("n", [2, 10])
def test_sampling_a_ball(n):
    body, zero = Ellipsoid.ball(point(*[3] * n), F(1, 2)), MaxAffine((Affine.constant(0, n),))
    distance = body.gauge.transformed(F(1, 2), F(1, 2))
    measure = SublevelMeasure(body, distance, body.centre, (F(1), F(9, 20)), (), F(1, 2))
    mass = mass_of(measure, Gap(zero, distance, F(1), F(2, 5)))
    assert isinstance(mass, Estimate)
    assert abs(mass.value - (1 - (0.8**n + (8 / 9) ** n) / 4)) < mass.error < 0.06


def test_draws_lie_in_the_body_and_repeat_with_their_seed():
    measure = explore(SQUARE, plane("1/2", "1/2", 0), F(1, 100), point(0, 0))
    draws = measure.sample(4000, seed=3)
    assert draws.shape == (4000, 2) and draws.min() > -1e-12 and draws.max() < 0.5 + 1e-12
    assert (draws == measure.sample(4000, seed=3)).all() and (draws != measure.sample(4000, seed=4)).any()
    assert (~draws.any(axis=1)).mean() == pytest.approx(float(measure.weight), abs=0.015)


@pytest.mark.parametrize("n", [2, 3, 10])
def test_no_sublevel_set_loses_much_volume(n):
    levels = levels_for(F(1, 100), n)
    assert levels[0] == 1 and levels[-1] <= F(1, 1600 * n) < levels[-2]
    assert all(1 / np.e < (low / high) ** n < 1 for high, low in pairwise(levels))


def test_the_envelope_is_the_highest_g_under_the_ceiling():
    f, eps, alpha = MaxAffine((*plane(0, 0, 0).pieces, *plane("1/2", 0, "-1/8").pieces)), F(1, 100), point(0, 0)
    envelope = Envelope(SQUARE, f, eps, point("1/8", 0), F(1, 8))
    g = envelope.dip(alpha)
    grid = [point(F(i, 16), F(j, 16)) for i in range(9) for j in range(9)]
    assert -eps * F(101, 100) < g(alpha) < -eps and all(g(x) <= envelope.ceiling(x) for x in grid)
    assert all(g(x) == envelope.ceiling(x) for x in grid if x[0] >= F(1, 4) and x[1] == F(1, 2))


def test_tangent_planes_hide_about_as_well_as_the_exact_envelope():
    case = CornerCut(gentle=3).build(cube(3), F(1, 100), F(1, 24))
    disguised = Maximum((case.f,))
    g = Envelope(case.body, disguised, case.eps, case.x0, F(1, 24)).dip(case.alpha)
    approximate = replace(case, g=g)
    approximate.require_hypotheses()
    assert instance_mass(approximate, F(1, 24)).high < F(11, 10) * instance_mass(case, F(1, 24)).high


def surviving(n, weigh):
    starts = STARTS if n < 5 else STARTS[:3]
    return [Regime(n, F(1, 10**k), weigh).surviving_c(Random(0), 3, starts)[0] for k in (2, 8)]


@pytest.mark.parametrize("n", [2, 3, 5, 10])
def test_c_does_not_decay_for_the_sublevel_measure(n):
    first, last = surviving(n, instance_mass)
    assert last >= first / 10 > 0


@pytest.mark.parametrize("name", WRONG_MEASURES)
def test_c_decays_for_every_wrong_measure(name):
    first, last = surviving(2, WRONG_MEASURES[name])
    assert last <= first / 100


@pytest.mark.parametrize(
    "change",
    [
        {"eps": F(1, 2)},
        {"x0": point("1/2", 0)},
        {"alpha": point(-1, 0)},
        {"body": Box(point(0, 0), point(1, 1))},
        {"f": plane(1, 1, 0), "x0": point(0, 0)},
        {"f": plane(0, 0, -1)},
        {"g": plane(2, 0, -1)},
        {"g": MaxAffine(())},
        {"eps": F(1, 10**1000)},
    ],
)
def test_a_case_outside_the_hypotheses_is_no_witness(change):
    case = CornerCut(gentle=3).build(corner_simplex(2), F(1, 100), sublevel_threshold(2, F(1, 100)))
    case.require_hypotheses()
    with pytest.raises(OutsideHypotheses):
        replace(case, **change).require_hypotheses()


def test_a_forged_case_with_thousands_of_faces_is_refused_before_it_is_weighed():
    origin, eps = point(0, 0, 0), Fraction(1, 10)
    pieces = tuple(Affine(point(Fraction(1, k), 0, Fraction(1, k + 1)), Fraction(0)) for k in range(2, 200))
    case = Instance(cube(3), MaxAffine(pieces), MaxAffine(pieces * 10).transformed(1, -2 * eps), eps, origin, origin)
    with pytest.raises(OutsideHypotheses, match="few enough faces"):
        case.require_hypotheses()


def test_sampling_stops_early_only_for_a_mass_that_is_clearly_enough():
    ball, zero = Ellipsoid.ball((F(0), F(0)), F(1, 2)), MaxAffine((Affine.constant(0, 2),))
    measure = explore(ball, zero, F(1, 10), ball.centre)
    gap = Gap(zero, MaxAffine((Affine((F(1), F(0)), F(0)),)), F(1), F(1, 10))
    rough, full = mass_of(measure, gap, enough=0.01), mass_of(measure, gap)
    assert rough != full == sampled_mass(measure, gap) == mass_of(measure, gap, enough=full.value)
    assert abs(rough.value - full.value) < rough.error


def test_a_gap_with_a_hole_is_drawn_with_its_area():
    # f and g differ by over ε on the square [0, 1/2]², but for the square of side 1/4 in its middle.
    body, eps = Box(point(0, 0), point("1/2", "1/2")), Fraction(1, 8)
    f = MaxAffine(tuple(Affine.through(body.centre, 0, axis) for axis in signed_axes(2)))
    gap = Gap(MaxAffine.constant(0, 2), f, eps, Fraction(1))
    [area] = [each for each in draw(explore(body, f, eps, body.centre), gap, body.low)[0].series if each.label == "A"]
    x, y = np.array(area.x), np.array(area.y)
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(1 / 4 - 1 / 16, rel=0.02)
