import math
import random
from fractions import Fraction as F

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, seed, settings
from msgspec.structs import replace

from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.multi_scale import LineMeasure, Uniform, finest_scale, halvings, multi_scale
from verify.certificates.writing import encode, to_plain
from verify.claims.codec import from_plain
from verify.convex.line.mass import mass_of
from verify.convex.line.pairs import Pair
from verify.convex.line.picture import picture
from verify.convex.line.polyline import Interval, Polyline
from verify.convex.line.strategies import hard_pairs, smallest_mass
from verify.convex.line.worst_case_g import hardest_g
from verify.maths.comparison import OutsideHypotheses
from verify.maths.reals import fraction, rational
from verify.papers.bubeck_eldan.exploration.single_scale import single_scale_family

quickly = settings(max_examples=60, deadline=None, database=None)

SMALLEST_KNOWN = [
    (F(499, 1000), F(7, 16), F(1), F(87, 80)),
    (F(1, 10), F(7, 16), F(1), F(87, 80)),
    (F(1, 100), F(1, 2), F(25, 32), F(27, 25)),
    (F(1, 10**6), F(1, 2), F(25, 32), F(17, 16)),
]


def lines(*pieces):
    return MaxAffine(tuple(Affine((F(slope),), F(offset)) for slope, offset in pieces))


def extremal(eps, x0, alpha, hair=F(1, 10**9)):
    s = min(F(1), 9 * eps / (8 * (alpha - x0))) * (1 - 2 * hair)
    f = lines((-s, s * x0), (0, 0), (1, -alpha - eps))
    g = lines((-s, s * alpha - eps * (1 + hair)), (1, -alpha - eps * (1 + hair)))
    return Pair(F(0), F(1), eps, f, x0, g, alpha)


def parts_in_gap(pair):
    pair.require_hypotheses()
    return pair.mass() * (finest_scale(pair.eps) + 2)


@pytest.mark.parametrize("x", [F(1), F(1, 2), F(3, 2), F(2), F(33), F(1, 3), F(1, 2**80), F(1, 2**80 + 1)], ids=str)
def test_halvings_is_exact(x):
    assert F(1, 2) ** halvings(x) <= x < F(1, 2) ** (halvings(x) - 1)


def test_the_measure_is_the_papers():
    parts = multi_scale(F(2), F(5, 2), F(17, 8), F(1, 2)).parts
    assert [part.weight for part in parts] == [F(1, 7)] * 7
    widest = [(2, F(5, 2)), (2, F(19, 8)), (2, F(9, 4)), (F(33, 16), F(35, 16))]
    assert [(part.low, part.high) for part in parts[:4]] == widest
    assert parts[-1].low == parts[-1].high == F(17, 8)


def test_samples_follow_the_exact_mass():
    measure = multi_scale(F(-1), F(0), F(-1, 4), F(1, 10))
    draws = measure.sample(np.random.default_rng(0), 100_000)
    for low, high in [(F(-1), F(-1, 2)), (F(-1, 4), F(-1, 4)), (F(-3, 10), F(-1, 5))]:
        exact = mass_of(measure, [Interval(rational(low), rational(high))])
        assert np.mean((float(low) <= draws) & (draws <= float(high))) == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize(("eps", "x0", "alpha", "known"), SMALLEST_KNOWN, ids=str)
def test_known_pairs_have_their_known_mass(eps, x0, alpha, known):
    assert parts_in_gap(extremal(eps, x0, alpha)) == pytest.approx(known, abs=1e-4)


def test_ties_count_only_for_the_weak_threshold():
    at_the_limit = extremal(F(1, 10), F(7, 16), F(1), hair=0)
    assert at_the_limit.mass(strict=True) == F(87, 800) < F(1, 5) < at_the_limit.mass()

    # g is exactly ε/8 from f at the atom, and again at 1/4.
    touching = Pair(F(0), F(1), F(1, 2), lines((0, 0)), F(0), lines((F(-1, 2), F(1, 16))), F(1))
    assert touching.gap() == [Interval(fmpq(0), fmpq(0)), Interval(fmpq(1, 4), fmpq(1))]
    assert touching.gap(strict=True) == [Interval(fmpq(1, 4), fmpq(1), has_low=False)]
    assert touching.mass() - touching.mass(strict=True) == F(1, 7)


@pytest.mark.parametrize("strict", [False, True])
def test_the_gap_agrees_with_its_definition_point_by_point(strict):
    rng, eps, share = random.Random(0), F(1, 2), F(1, 4)
    for _ in range(150):
        # Coarse coefficients, so that ties, parallel pieces and shared knots are common.
        f, g = (lines(*((F(rng.randint(-2, 2), 2), F(rng.randint(-4, 6), 8)) for _ in range(3))) for _ in "fg")
        gap = Pair(F(0), F(1), eps, f, F(0), g, F(0)).gap(share, strict=strict)
        for x in {F(k, 16) for k in range(17)} | {fraction(end) for part in gap for end in part[:2]}:
            excess = abs(f((x,)) - g((x,))) - share * max(eps, f((x,)))
            assert sum(part.holds(rational(x)) for part in gap) == (excess > 0 if strict else excess >= 0)
            assert Polyline.of(f, 0, 1)(rational(x)) == rational(f((x,)))


@seed(0)
@quickly
@given(hard_pairs(largest_eps=16))
def test_pairs_are_valid_can_be_stored_and_can_be_drawn(pair):
    pair.require_hypotheses()
    assert pair.g((pair.alpha,)) < -pair.eps
    assert from_plain(to_plain(pair), Pair) == pair
    plots = picture(pair)
    assert {"f", "g", "A", "μ"} <= {series.label for plot in plots for series in plot.series}
    assert plots[-1].series[-1].y[-1] == 1
    assert b"null" not in encode(plots)


@pytest.mark.parametrize("kind", ["any", "crossing", "below"])
def test_settings_of_the_lemma_are_valid(kind):
    @seed(0)
    @quickly
    @given(single_scale_family(kind).cases())
    def check(setting):
        setting.require_hypotheses()
        if kind != "any":
            setting.require_minimum_at_x0()
            assert bool(setting.crossings()) == (kind == "crossing")

    check()


@pytest.mark.parametrize(
    ("change", "hypothesis"),
    [
        ({"high": F(2)}, "length"),
        ({"alpha": F(2)}, "lie in K"),
        ({"x0": F(0)}, "least at"),
        ({"f": lines((0, -1))}, "not negative"),
        ({"g": lines((-2, 0))}, "Lipschitz"),
        ({"eps": F(1, 2)}, "g.α."),
        ({"eps": F(0)}, "ε > 0"),
        ({"eps": F(1, 10**5000)}, "bits"),
        ({"f": lines()}, "pieces"),
        ({"f": MaxAffine((Affine((), F(0)),))}, "dimension"),
    ],
)
def test_each_hypothesis_is_required(change, hypothesis):
    with pytest.raises(OutsideHypotheses, match=hypothesis):
        replace(extremal(F(1, 10), F(7, 16), F(1)), **change).require_hypotheses()


@pytest.mark.parametrize(("eps", "x0", "alpha", "known"), SMALLEST_KNOWN, ids=str)
def test_the_search_finds_the_smallest_known_masses(eps, x0, alpha, known):
    for random_seed in range(2):
        assert parts_in_gap(smallest_mass(eps, seed=random_seed)) < 1.02 * known
    assert parts_in_gap(hardest_g(extremal(eps, x0, alpha).f, F(0), F(1), eps, x0=x0)) < 1.001 * known


@pytest.mark.parametrize(
    ("eps", "low", "high"),
    [(F(3, 10), F(-5), F(-4)), (F(1, 37), F(1, 3), F(1)), (F(1, 3000), F(7), F(71, 10)), (F(7, 10**9), F(-1, 2), F(0))],
    ids=str,
)
def test_the_search_does_as_well_elsewhere(eps, low, high):
    # Up to scale, these are the unit interval with ε/d. No pair gets below 17/16 unless the atom is in A.
    best = min(
        parts_in_gap(extremal(eps / (high - low), x0, alpha))
        for _, x0, alpha, _ in SMALLEST_KNOWN[1:3]
        if eps / (high - low) <= alpha - x0
    )
    assert F(17, 16) <= parts_in_gap(smallest_mass(eps, (low, high))) < 1.02 * best


def test_the_hardest_g_rises_above_f_where_that_pays():
    # All the mass is just left of 1/2. The envelope, which never rises above f, is close to it only on [0, 2/9].
    measure = LineMeasure((Uniform(F(9, 20), F(1, 2)),))
    pair = hardest_g(lines((0, 0)), F(0), F(1), F(1, 10), measure=measure)
    pair.require_hypotheses()
    assert pair.mass(measure) == 0


def test_no_random_g_hides_better_than_the_hardest():
    rng, eps = random.Random(0), F(1, 10)
    for f in (lines((0, 0)), lines((-1, F(1, 4)), (0, 0), (F(1, 3), F(-1, 4))), lines((F(1, 20), 0))):
        hardest = hardest_g(f, F(0), F(1), eps)
        hardest.require_hypotheses()
        for _ in range(200):
            alpha, slopes = F(rng.randint(0, 32), 32), [F(rng.randint(-20, 20), 20) ** 3 for _ in range(2)]
            g = lines(*((slope, -eps * F(1001, 1000) - slope * alpha) for slope in slopes))
            assert replace(hardest, g=g, alpha=alpha).mass() >= hardest.mass()


def test_a_tiny_dip_gets_a_close_up():
    plots = picture(extremal(F(1, 10**6), F(1, 2), F(25, 32)))
    assert math.isclose(max(y for series in plots[1].series for y in series.y), 4e-6, rel_tol=1e-3)
