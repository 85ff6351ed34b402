"""Whatever works on terms agrees with the table of operators, on every row."""

from fractions import Fraction
from typing import get_args

import numpy as np
import pytest
from flint import arb

from verify.checker.proofs.context import Context
from verify.checker.proofs.derivatives import derivative as derivative_of_form
from verify.checker.proofs.normalise import Reader
from verify.maths.grammar import parse_term
from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Number, Operator, Variable
from verify.prover.deductions.calculus import derivative
from verify.prover.models.operations import OPERATIONS
from verify.support.points import evaluate

POINT = {"x": Fraction(7, 3), "y": Fraction(5, 4)}
STEP = Fraction(1, 10**12)
WITH_VALUES = [name for name, row in OPERATORS.items() if row.value]


def applied(name):
    return Apply(name, tuple(map(Variable, "xy"[: len(OPERATORS[name].takes)])))


def value(term, point=POINT):
    return float(arb(evaluate(parse_term(term) if isinstance(term, str) else term, point)))


def normal_form(term):
    context = Context(frozenset(POINT), frozenset(), {})
    return context, Reader(context, known_defined=True).read(term)


def test_the_type_of_operators_lists_the_rows():
    assert sorted(get_args(Operator)) == sorted(OPERATORS)


@pytest.mark.parametrize("name", WITH_VALUES)
def test_floats_give_the_value_in_the_table(name):
    point = {"x": 7, "y": 3} if OPERATORS[name].whole else POINT
    floats = [np.float64(point[each.name]) for each in applied(name).arguments]
    assert OPERATIONS[name](*floats) == pytest.approx(value(applied(name), point))


@pytest.mark.parametrize("name", [name for name in WITH_VALUES if OPERATORS[name].scalar])
def test_the_normal_form_keeps_the_value_in_the_table(name):
    assert value(str(normal_form(applied(name))[1])) == pytest.approx(value(applied(name)))


@pytest.mark.parametrize("name", [name for name, row in OPERATORS.items() if row.slopes])
def test_each_slope_is_the_limit_of_difference_quotients(name):
    term = applied(name)
    for variable, slope in zip("xy", OPERATORS[name].slopes, strict=False):
        moved = Apply(name, tuple(Number(POINT[x.name] + STEP * (x.name == variable)) for x in term.arguments))
        quotient = value(f"({to_text(moved)} - {to_text(term)})/({to_text(Number(STEP))})")
        assert value(slope) == pytest.approx(quotient)
        assert value(derivative(term, variable)) == pytest.approx(quotient)


@pytest.mark.parametrize("name", ["log", "log2", "exp"])
def test_the_checkers_own_derivatives_are_those_of_the_table(name):
    context, form = normal_form(applied(name))
    assert value(str(derivative_of_form(context, form, "x"))) == pytest.approx(value(OPERATORS[name].slopes[0]))
