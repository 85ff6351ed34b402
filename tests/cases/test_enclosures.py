"""A ball stays a careful ball, whatever is done to it."""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from verify import ball
from verify.cases.enclosures import Enclosure
from verify.maths.comparison import HypothesisUnresolved

THIRD = ball(Fraction(1, 3))


def results_of(member):
    """What it returns for the fewest arguments that it takes."""
    if not callable(member):
        return [member]
    for count in range(4):
        try:
            result = member(*[2] * count)
        except (TypeError, ValueError):
            continue
        return list(result) if isinstance(result, tuple) else [result]
    return []


def test_no_method_hands_back_a_plain_ball():
    kinds = {name: {*map(type, results_of(getattr(THIRD, name)))} for name in dir(arb) if not name.startswith("_")}
    assert [name for name in kinds if arb in kinds[name]] == []
    careful = {name for name in kinds if kinds[name] == {Enclosure}}
    assert careful >= {"log1p", "expm1", "floor", "sin_cos", "root", "union", "mid", "real", "pi", "max"}


@pytest.mark.parametrize("other", [2, Fraction(1, 2), fmpq(1, 2), arb(2)], ids=repr)
def test_nor_does_an_operator(other):
    results = [-THIRD, +THIRD, abs(THIRD), THIRD + other, THIRD - other, THIRD * other, THIRD / other, THIRD**other]
    results += [other + THIRD, other - THIRD, other * THIRD, other / THIRD, 2**THIRD]
    assert set(map(type, results)) == {Enclosure}


def test_what_a_method_returns_refuses_floats_and_unsure_comparisons():
    with pytest.raises(TypeError):
        THIRD.log1p() + 0.1
    with pytest.raises(HypothesisUnresolved):
        assert THIRD.log1p().expm1() <= Fraction(1, 3)
    assert THIRD.floor() == 0


def test_methods_take_fractions_and_refuse_floats():
    assert THIRD.union(Fraction(1, 2)).contains(Fraction(2, 5))
    for use in (THIRD.union, THIRD.max, THIRD.agm, THIRD.__contains__):
        with pytest.raises(TypeError):
            use(0.5)
