"""Algebraic inequalities in several variables: one for each way of proving them, and false neighbours."""

import random

import pytest

from verify.certificates.writing import to_plain
from verify.checker.proofs import replay
from verify.checker.proofs.rules import Replay
from verify.checker.proofs.steps import conditions, goals
from verify.claims.codec import from_plain
from verify.claims.inequalities import InequalityStatement
from verify.claims.proofs import Proof
from verify.maths.problem import read_problem
from verify.prover.proving import find_proof, session
from verify.prover.proving.differences import by_differences
from verify.prover.proving.goals import Hopeless

POSITIVE, CLOSED = "a > 0; b > 0; c > 0", "a >= 0; b >= 0; c >= 0"


def problem(claim, given):
    return read_problem(InequalityStatement(claim, tuple(filter(None, given.split(";")))))


def never(query):
    raise AssertionError("z3 was asked")


TIGHT = {
    "Schur": ("a^3 + b^3 + c^3 + 3*a*b*c", "a*b*(a + b) + b*c*(b + c) + c*a*(c + a)", CLOSED),
    "tight off the diagonal": ("(a + 2*b + 3*c)^3", "162*a*b*c", CLOSED),
    "any signs": ("(a^2 + 2)*(b^2 + 2)*(c^2 + 2)", "3*(a + b + c)^2", ""),
    "a box": ("10", "(a + b + c)*(1/a + 1/b + 1/c)", "1 <= a <= 2; 1 <= b <= 2; 1 <= c <= 2"),
    "a triangle": ("a^3*b + b^3*c + c^3*a", "a^2*b^2 + b^2*c^2 + c^2*a^2", "a + b > c; b + c > a; c + a > b"),
    "a fixed sum": ("7/27", "a*b + b*c + c*a - 2*a*b*c", f"{CLOSED}; a + b + c == 1"),
    "a bounded sum": ("1/(1 + a*b) + 1/(1 + b*c) + 1/(1 + c*a)", "3/2", f"{POSITIVE}; a + b + c <= 3"),
    "a fixed product": ("a/b + b/c + c/a", "a + b + c", f"{POSITIVE}; a*b*c == 1"),
    "a fixed sum of squares": ("a*b/c + b*c/a + c*a/b", "3", f"{POSITIVE}; a^2 + b^2 + c^2 == 3"),
    "weighted means": ("a/b + b/c + c/a", "(a + b + c)/(a*b*c)^(1/3)", POSITIVE),
    "powers that underflow": ("a^7/b^2 + b^7/c^2 + c^7/a^2", "a^4*b + b^4*c + c^4*a", POSITIVE),
    "tangent lines": ("a*log(a) + b*log(b) + c*log(c) + 1", "1", f"{POSITIVE}; a + b + c == 3"),
    "roots from below": ("a/sqrt(a^2 + 15*b*c) + b/sqrt(b^2 + 15*c*a) + c/sqrt(c^2 + 15*a*b)", "3/4", POSITIVE),
    "roots from above": ("3", "sqrt(2*a/(a + b)) + sqrt(2*b/(b + c)) + sqrt(2*c/(c + a))", POSITIVE),
    "squares of any sign": ("(a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)", "(a*x + b*y + c*z)^2", ""),
}


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_inequality_is_proved_and_no_better_one(name):
    large, small, given = TIGHT[name]
    posed = problem(f"{large} >= {small}", given)
    proof = from_plain(to_plain(find_proof(posed, 20, solver=False)), Proof)
    assert replay(posed, proof, never) is False
    assert find_proof(problem(f"{large} >= (1 + 1/10^12)*({small})", given), 0.1, solver=False) is None


def test_a_side_condition_with_a_side_condition():
    posed = problem("sqrt(a^3/(a^3 + (b + c)^3)) <= 1", POSITIVE)
    assert replay(posed, find_proof(posed, 20, solver=False), never) is False


def test_z3_is_asked_only_if_it_may_be(monkeypatch):
    monkeypatch.setattr(session, "SOLVER_AFTER", 0)
    posed = problem("(a^2 + b^2 + c^2)^2 >= 3*(a^3*b + b^3*c + c^3*a)", "")
    assert replay(posed, find_proof(posed, 20), lambda query: True) is True
    assert find_proof(posed, 0.2, solver=False) is None


@pytest.mark.parametrize("seed", range(10))
def test_what_differences_give_the_checker_accepts(seed):
    """A sum of squares and a positive constant is within their reach, on any box."""
    draw = random.Random(seed)
    ranges = [draw.choice(["{} >= 0", "{} > 1", "{} <= 2", "-1 < {} <= 3", "{0} == {0}"]).format(name) for name in "ab"]
    squares = " + ".join("({}*a + {}*b - {})^2".format(*draw.choices(range(1, 4), k=3)) for _ in range(2))
    for claim, holds in ((f"{squares} + a^2 + b^2 + 1 > 0", True), (f"{squares} + a^2 + b^2 > 500", False)):
        posed = problem(claim, ";".join(ranges))
        context = conditions(posed)
        (goal,) = goals(posed, context)
        if holds:
            Replay(never).argue(context, goal, by_differences(context, goal, [], 300_000))
        else:
            with pytest.raises(Hopeless):
                by_differences(context, goal, [], 300_000)
