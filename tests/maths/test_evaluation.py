from fractions import Fraction

import pytest
from flint import arb, fmpq

from verify.maths.evaluation import Undefined
from verify.maths.values import Unknown
from verify.support.points import evaluate, holds
from verify.syntax.parser import parse_clauses, parse_expression


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", fmpq(3, 10)),
        ("1e3000*sqrt(4/9)/1e2999", fmpq(20, 3)),
        ("(27/8)^(-2/3)", fmpq(4, 9)),
        ("(-2)^3 + 0^0 + 0^pi", -7),
        ("log2(1/8) + log(1) + log(e) + log(exp(5))", 3),
        ("ceil(log2(9)) + floor(-pi) + ceil(-1/2)", 0),
        ("min(1/3, pi) + max(-e, 1/3) + abs(-1/3)", 1),
    ],
)
def test_rational_values_are_exact(text, value):
    result = evaluate(parse_expression(text))
    assert isinstance(result, fmpq)
    assert result == value


def test_precision_rises_until_the_value_is_accurate():
    value = evaluate(parse_expression("(exp(x) - 1 - x)/x^2"), {"x": Fraction(1, 10**300)})
    assert abs(value - 0.5) < 1e-15


def test_values_far_beyond_floats():
    delta = parse_expression("exp(-10^12)")
    assert abs(evaluate(parse_expression("log(1/delta)"), {"delta": delta}) / arb(10) ** 12 - 1) < 1e-15


@pytest.mark.parametrize(
    "text", ["1/0", "0*log(0)", "sqrt(-pi)", "(-8)^(1/3)", "(-2)^pi", "0^(-1)", "0^(-1/2)", "log2(-1)^0"]
)
def test_undefined(text):
    with pytest.raises(Undefined):
        evaluate(parse_expression(text))


@pytest.mark.parametrize("text", ["9^9^9^9", "1/(sqrt(2)^2 - 2)", "sqrt(sqrt(2)^2 - 2)", "(-1)^(sqrt(2)^2)"])
def test_unknown_is_not_undefined(text):
    with pytest.raises(Unknown):
        evaluate(parse_expression(text))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("exp(1e-200) > 1 + 1e-200", True),
        ("exp(1e-200) <= 1 + 1e-200", False),
        ("pi <= pi", True),
        ("pi < pi", False),
        ("(-pi)^3 < 0", True),
        ("sqrt(2)^2 <= 2", None),
        ("sqrt(2)^2 < 2", None),
        ("sqrt(2)^2 != 2", None),
        ("ceil(sqrt(2)^2) >= 3", None),
        ("(sqrt(2)^2 - 2)^2 > 0", None),
    ],
)
def test_relations_are_certain_or_open(text, truth):
    assert holds(*parse_clauses(text).relations) is truth
