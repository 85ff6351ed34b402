from fractions import Fraction

import pytest
from flint import arb

from verify import Bracket, Comparison, Estimate, above, at_least, at_most, ball, below, equal, exp, log, require, sqrt
from verify.certificates.sides import agrees, margin_of, record, weigh
from verify.maths.comparison import OutsideHypotheses, decide

TINY = Fraction(1, 10**200)


@pytest.mark.parametrize(
    ("compare", "holds"),
    [
        (lambda: at_most(1, 1), True),
        (lambda: below(1, 1), False),
        (lambda: above(1 + TINY, 1), True),
        (lambda: at_least(1 - TINY, 1), False),
        (lambda: equal(Fraction(3, 10), Fraction(1, 10) + Fraction(2, 10)), True),
        (lambda: at_most(exp(TINY), 1), False),
        (lambda: at_most(sqrt(2) * sqrt(2), 2), None),
        (lambda: below(sqrt(2) * sqrt(2), 2), None),
        (lambda: equal(log(6), log(2) + log(3)), None),
        (lambda: equal(log(6), log(7)), False),
        (lambda: at_most(Bracket(Fraction(0), Fraction(1)), 1), True),
        (lambda: below(Bracket(Fraction(0), Fraction(1)), 1), None),
        (lambda: equal(Bracket(Fraction(0), Fraction(1)), Bracket(Fraction(0), Fraction(1))), None),
        (lambda: at_most(Estimate(100.0, 0.1), 1), None),
        (lambda: [at_most(0, 1), at_most(2, 1)], False),
        (lambda: at_most(exp(-(10**12)), 0), False),
    ],
)
def test_only_certainty_decides(compare, holds):
    weighing = weigh(compare)
    assert weighing.holds is holds
    assert agrees(record(weighing.comparison), weighing.comparison)


def test_the_broken_relation_is_named():
    assert weigh(lambda: [at_most(1, 1, "first"), equal(1, 2, "second")]).comparison.name == "second"


@pytest.mark.parametrize("compare", [lambda: at_most(0.5, 1), lambda: at_most(log(2), 0.5), lambda: True, list])
def test_floats_and_bare_answers_are_refused(compare):
    with pytest.raises(TypeError):
        weigh(compare)


def test_an_undefined_side_is_an_error_even_beside_one_that_holds():
    with pytest.raises(ArithmeticError):
        weigh(lambda: [at_most(0, 1), equal(log(-1), 0)])


def test_a_hypothesis_that_is_not_certain_is_not_met():
    def compare():
        require(at_most(ball(Fraction(1, 3)) * arb(3), 1), "a tie")
        return at_most(2, 1)

    with pytest.raises(OutsideHypotheses):
        weigh(compare)


def test_rounding_noise_around_zero_has_no_margin():
    assert margin_of(equal(log(6) - log(2) - log(3), 0)) == 0


def test_a_sign_that_comparisons_lack_is_not_taken_for_another():
    with pytest.raises(ValueError, match="not '!='"):
        require(Comparison(1, "!=", 1), "they differ")


def test_an_infinite_side_decides_nothing():
    assert decide(at_most(arb.pos_inf(), 1), 128).holds is None
    assert decide(at_most(1, arb.pos_inf()), 128).holds is None
