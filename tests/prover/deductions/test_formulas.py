"""The algebra that proposes potentials, checked against exact evaluation."""

from fractions import Fraction

import pytest
from flint import arb

from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.terms import Number
from verify.maths.walking import substitute
from verify.prover.deductions.algebra import add, simplify
from verify.prover.deductions.calculus import antiderivative, antidifference
from verify.prover.deductions.collecting import expand
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.formula_potentials import running_product
from verify.prover.deductions.solving import isolated
from verify.support.points import evaluate

TERMS = [
    "(t + 1)^2/(2*t*c) - 1/(c*t)",
    "sqrt(4*t*c^2)*t^(-3/2)",
    "exp(-c*t)*exp(c)/c^t",
    "log2(t)*max(t, 1) - (c - t)",
    "-(t - c)^3/(t - c) + 2^(t + 1)",
    "(c*t/(c - 1) - t/(c - 1))/(c - 1)",
]


def value(term, t):
    return float(arb(evaluate(substitute(term, {"t": Number(Fraction(t)), "c": Number(Fraction(3, 10))}))))


@pytest.mark.parametrize("text", TERMS)
def test_rearranging_keeps_the_value_and_can_be_written_down(text):
    term = parse_term(text)
    for changed in (simplify(term), add(*expand(term)), factored(term)):
        assert value(changed, 5) == pytest.approx(value(term, 5))
        assert value(parse_term(to_text(changed)), 5) == pytest.approx(value(term, 5))


def test_factoring_cancels_a_denominator():
    assert to_text(factored(parse_term("(c^2*t - t)/(c - 1)"))) in ("(c + 1)*t", "t*(c + 1)")


@pytest.mark.parametrize(
    "text",
    [
        "(2*t + 1)^(-c)",
        "1/(t*log(t)^2)",
        "log(t)^2/sqrt(t)",
        "t^2*exp(-c*t)",
        "exp(-c*sqrt(t))",
        "t/(1 + t^2)",
        "1/(t*(9 - t))",
        "2^t*exp(-c*2^t)",
        "min(1/sqrt(t), 1/(c*t))",
        "1/sqrt(max(3, t))",
    ],
)
@pytest.mark.parametrize("t", [2, 5])
def test_an_antiderivative_has_the_term_as_its_slope(text, t):
    term, step = parse_term(text), Fraction(1, 10_000)
    found = antiderivative(term, "t")
    assert (value(found, t + step) - value(found, t - step)) / (2 * step) == pytest.approx(value(term, t), rel=1e-5)


@pytest.mark.parametrize("text", ["t^3 + c", "t^2*c^t", "1/(t*(t + 2))", "1/(t*(t + 1)*(t + 2))"])
def test_an_antidifference_rises_by_the_term(text):
    found = antidifference(term := parse_term(text), "t")
    assert value(found, 4) - value(found, 3) == pytest.approx(value(term, 4))


def test_terms_without_a_formula_get_none():
    assert antiderivative(parse_term("exp(-t^2)"), "t") is None
    assert antidifference(parse_term("1/t"), "t") is None
    assert running_product(parse_term("1 - 1/(2*t)"), "t") is None


@pytest.mark.parametrize("text", ["1 - 1/t^2", "c*(1 - 2/(t + 1))"])
def test_a_running_product_gains_the_term(text):
    found = running_product(term := parse_term(text), "t")
    assert value(found, 5) / value(found, 4) == pytest.approx(value(term, 5))


@pytest.mark.parametrize("text", ["c/t - 2", "2*exp(-c*t) - 1", "sqrt(t + 1) - 3"])
def test_a_solution_makes_the_term_vanish(text):
    term = parse_term(text)
    assert value(substitute(term, {"t": isolated(term, parse_term("t"))}), 0) == pytest.approx(0, abs=1e-9)
