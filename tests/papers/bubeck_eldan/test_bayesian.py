from fractions import Fraction

import pytest

from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.rationals import point
from verify import Effort, certify
from verify.convex.bayesian import hard_priors
from verify.convex.bayesian.hard_priors import UNIT_INTERVAL, cone, steady
from verify.maths.comparison import OutsideHypotheses
from verify.papers.bubeck_eldan import information, retired, theorem_2, two_point
from verify.papers.bubeck_eldan.bayesian.cases import BayesianMatch, Position
from verify.papers.vacuity import informative_from


def test_the_search_gets_above_nine_tenths_of_lemma_3_unaided():
    tightest = certify(information.accumulated_information, Effort("quick", seed=7)).evidence.tightest
    assert 0 < tightest.margin < 0.1
    assert not tightest.explicit and not tightest.sides.estimated


def test_the_search_catches_a_greedy_player_unaided():
    assert not certify(two_point.guarantee, Effort("quick", seed=7)).evidence.caught["a greedy player"].explicit


@pytest.mark.parametrize(("n", "horizon"), [(1, 2.15e11), (2, 8.2e19), (3, 3.2e24)])
def test_from_which_horizon_theorem_2_says_anything(n, horizon):
    assert informative_from(theorem_2.printed_bound, Fraction(1), n) == pytest.approx(horizon, rel=0.02)


@pytest.mark.parametrize("c", [Fraction(7), Fraction(2, 3), Fraction(1, 37), Fraction(1, 1000)])
def test_step_3_fails_for_constants_that_the_certificate_does_not_list(c):
    assert retired.mass_of_good_set(retired.mass_of_good_set.plan.family.member(c)).holds() is False


def test_step_3_holds_for_a_constant_that_is_small_for_the_witness():
    assert retired.mass_of_good_set(retired.Windfall(Fraction(1, 10), 4)).holds()


def only(loss):
    return steady(UNIT_INTERVAL, [loss], [1])


TWO_SLOPES = hard_priors.two_slopes()


@pytest.mark.parametrize(
    ("moment", "hypothesis"),
    [
        (Position(only(cone(point("1/2")).transformed(2)), 9), "1-Lipschitz"),
        (Position(only(cone(point(0)).transformed(1, Fraction(1, 9))), 9), r"in \[0, 1\]"),
        (Position(only(cone(point(0)).transformed(1, Fraction(-1, 9))), 9), r"in \[0, 1\]"),
        (Position(only(cone(point(0, 0))), 9), "functions on the body"),
        (Position(Prior(Box(point(0), point(2)), TWO_SLOPES.members), 9), "diameter"),
        (Position(TWO_SLOPES, 0), "horizon"),
        (Position(TWO_SLOPES, 10**500), "small enough"),
        (Position(TWO_SLOPES, 9, ((point(2), Fraction(2)),)), "in the body"),
        (Position(TWO_SLOPES, 9, ((point(0), Fraction(1, 3)),)), "can give this history"),
    ],
)
def test_a_case_outside_the_hypotheses_is_no_witness(moment, hypothesis):
    with pytest.raises(OutsideHypotheses, match=hypothesis):
        moment.posterior()


@pytest.mark.parametrize(
    "match", [BayesianMatch(TWO_SLOPES, 10**12, "thompson"), BayesianMatch(TWO_SLOPES, 100, "ids", trials=10**9)]
)
def test_a_match_of_absurd_size_is_refused(match):
    with pytest.raises(OutsideHypotheses):
        match.expectations()
