"""Each rule is used once rightly, and then misused, one side condition at a time, on a claim that is false."""

from dataclasses import replace

import pytest

from verify.api.oracles import KnownClaims
from verify.checker import judge
from verify.checker.proofs import replay
from verify.checker.proofs.limits import TooLarge
from verify.claims.deductions import Deduction, Reasoning, Scalar
from verify.claims.errors import Rejected
from verify.claims.inequalities import Contradiction, Counterexample, Derivation, InequalityStatement
from verify.claims.models import Model
from verify.claims.proofs import (
    Cases,
    Combine,
    Concave,
    Evident,
    Have,
    Increasing,
    Lemma,
    MeanValue,
    Proof,
    Rewrite,
    Segment,
    Shown,
    Simplify,
    Solver,
)
from verify.maths.problem import read_problem
from verify.prover.proving.solver import is_unsatisfiable

EVIDENT = Evident()


def problem(claim, given="", integers=""):
    return read_problem(InequalityStatement(claim, tuple(filter(None, given.split(";"))), tuple(integers.split())))


def check(claim, given, argument, integers=""):
    proof = argument if isinstance(argument, Proof) else Proof((argument,))
    return replay(problem(claim, given, integers), proof, is_unsatisfiable)


def by(*facts, **options):
    return Combine((facts,), **options)


def rising(function, low, high, name="t", facts=(), **options):
    return by(Increasing(Segment(function, name, low, high, facts), **options))


def concave(function, low, high, at="x", **options):
    return Concave(Segment(function, "t", low, high), at, **options)


def lemma(name, *values, premises=0):
    return by(Lemma(name, values, (EVIDENT,) * premises))


RIGHT = {
    "evident": ("log(x) + x^2 >= 1", "x >= 1", EVIDENT),
    "evident, at an open end": ("log(x) < 0", "0 < x < 1", EVIDENT),
    "evident, by factors": ("x^2 - 2*x*y + y^2 >= 0", "", EVIDENT),
    "evident, from a fact": ("x/y >= 1", "y > 0; x >= y", EVIDENT),
    "evident, as conditions are defined": ("x > 0", "log(x) <= 5", EVIDENT),
    "a denominator that is not zero": ("x/x == 1", "x != 0", Proof((EVIDENT, EVIDENT))),
    "a power that a condition defines": ("x^p <= 2", "x^p <= 1", EVIDENT),
    "a power of zero": ("x^p <= 0", "x == 0; p > 0", EVIDENT),
    "simplify": ("1/(1 + x) >= 1 - x - y", "x >= 0; y >= 0", Simplify(EVIDENT)),
    "combine": ("x + y <= 1 + x*y + z", "x >= 1; y >= 1; z >= 0", by("x - 1", "y - 1")),
    "combine, strictly": ("x > z", "x > y; y >= z", Combine((("x - y",), ("y - z",)))),
    "combine, with a divisor": (
        "x*log(x) <= x^2 - x",
        "x > 0",
        by(Lemma("log-tangent", ("x",), (EVIDENT,)), divisor="x"),
    ),
    "have": ("max(x, z) <= x", "x >= y; y >= z", Have((Shown("x - z", Combine((("x - y",), ("y - z",)))),))),
    "cases": ("abs(x) >= x", "", Cases("x")),
    "rewrite": (
        "x*y - log(x*y) >= 1",
        "x > 0; y > 0",
        Rewrite("x", "z/y", lemma("log-tangent", "z", premises=1), "z", "x*y"),
    ),
    "rewrite, by an equation": ("x^2 + y^2 >= 1/2", "x + y == 1", Rewrite("x", "1 - y", EVIDENT)),
    "increasing": ("exp(x) >= 1 + x", "x >= 0", rising("exp(t) - t", "0", "x")),
    "increasing, strictly": ("exp(x) > 1 + x", "x > 0", rising("exp(t) - t", "0", "x", strict=True)),
    "increasing, from a root's end": (
        "2*sqrt(x) >= log(1 + x)",
        "x >= 0",
        rising("2*sqrt(t) - log(1 + t)", "0", "x", slope=Simplify(Cases("t - 1", by("t - sqrt(t)")))),
    ),
    "concave": ("log(1 + x) >= x*log(2)", "0 <= x <= 1", concave("log(1 + t) - t*log(2)", "0", "1")),
    "mean value": ("exp(x) >= x + 0.98", "-0.1 <= x <= 0.1", MeanValue()),
    "lemma": ("ceil(x) < x + 1", "", lemma("ceil-within-one", "x")),
}

WRONG = {
    "evident, but false": ("log(x) >= 0", "x > 0", EVIDENT),
    "evident, at a closed end": ("log(x) < 0", "0 < x <= 1", EVIDENT),
    "evident, but for rounding": ("log(2) <= 0.693147180559945309417232121458176568075", "", EVIDENT),
    "evident, but for underflow": ("exp(-10^30) <= 0", "", EVIDENT),
    "a real is not rounded": ("x >= 1", "x > 0", EVIDENT),
    "a square may be zero": ("x^2 > 0", "", EVIDENT),
    "half an equation": ("x == 0", "x >= 0", Proof((EVIDENT, EVIDENT))),
    "one argument for an equation": ("x == 0", "x >= 0", EVIDENT),
    "one argument for two goals": ("0 <= x <= 1", "x >= 0", EVIDENT),
    "no argument": ("x >= 1", "x >= 0", Proof(())),
    "unequal": ("x != 0", "x >= 0", EVIDENT),
    "a product's sign is not its factors'": ("y >= 0", "x >= 0; x*y >= 0", EVIDENT),
    "nor under a root": ("y >= 0", "x >= 0; sqrt(x*y) >= 0", EVIDENT),
    "nor under a logarithm": ("y > 0", "log(x*y) >= 0", EVIDENT),
    "a constant factor may be zero": ("x >= 0", "x*sqrt(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)) >= 0", EVIDENT),
    "the root of a square": ("sqrt(x^2) <= x", "", EVIDENT),
    "the logarithm of a square": ("x > 0", "log(x^2) >= 0", EVIDENT),
    "undefined: a quotient": ("x/x >= 1", "x >= 0", EVIDENT),
    "undefined: a logarithm": ("log(x) >= log(x)", "x >= 0", EVIDENT),
    "undefined: a root": ("sqrt(x) >= 0", "", EVIDENT),
    "undefined: times zero": ("0*log(x) >= 0", "", EVIDENT),
    "undefined: a negative power": ("x^(-1/2) >= 0", "x >= 0", EVIDENT),
    "undefined: a reciprocal's reciprocal": ("1/x^(-1) >= 0", "x >= 0", EVIDENT),
    "undefined: a variable power of zero": ("x^p >= x^p", "x >= 0", EVIDENT),
    "undefined: another power than the condition's": ("x^q >= x^q", "x^p <= 1", EVIDENT),
    "undefined: a condition's power of a new variable": ("x <= 5", "x^p <= 1", rising("t^p", "x", "5")),
    "undefined: a variable power below zero": ("x^p >= x^p", "p >= 1", EVIDENT),
    "undefined: an unused definition": ("x >= 0", "x >= 0; u = 1/x", EVIDENT),
    "zero to the zero": ("x^p <= 0", "x == 0; p >= 0", EVIDENT),
    "simplify: a factor may be zero": ("x*y > 0", "x >= 0; y > 0", Simplify(EVIDENT)),
    "simplify: a denominator may be negative": ("1/x >= 0", "x != 0", Simplify(EVIDENT)),
    "combine: no fact": ("x >= 1", "x >= 0", by("x - 1")),
    "combine: a negative weight": ("x <= 0", "x >= 0", by("-1", "x")),
    "combine: a negative rest": ("x >= 2", "x >= 1", by("x - 1")),
    "combine: not strict": ("x > 0", "x >= 0", by("x")),
    "combine: only one factor strict": ("x*y > 0", "x >= 0; y > 0", by("x", "y")),
    "combine: a negative divisor": ("x <= 0", "x >= 0", Combine((), divisor="-1")),
    "combine: a divisor that may be zero": ("x > 0", "x >= 0", Combine((), divisor="x")),
    "combine: an undefined fact": ("x > 0", "", by("exp(log(x))")),
    "combine: an unknown variable": ("x >= 0", "", by("y^2")),
    "combine: unreadable": ("x >= 0", "", by("x +")),
    "shown: not shown": ("x >= 1", "x >= 0", by(Shown("x - 1"))),
    "shown: not strictly": ("x > 0", "x >= 0", by(Shown("x", strict=True))),
    "have: a fact shown by itself": ("x >= 1", "x >= 0", Have((Shown("x - 1", by("x - 1")),))),
    "have: a fact shown by a later one": ("x >= 1", "", Proof((EVIDENT,), ("x - 1", "x - 1"))),
    "cases: one fails": ("x >= 0", "", Cases("x")),
    "cases: zero is in the first": ("x^2 > 0", "", Cases("x")),
    "cases: on something undefined": ("x > 0", "", Cases("log(x)")),
    "cases: a case's fact outlives it": ("x >= 0", "", Have((Shown("abs(x) - x", Cases("x")),))),
    "rewrite: not equal": ("x >= 1", "x >= 0", Rewrite("x", "1", EVIDENT)),
    "rewrite: equal on one side only": ("x <= 0", "x >= 0", Rewrite("x", "0", EVIDENT)),
    "rewrite: the wrong branch": ("x >= 0", "", Rewrite("x", "sqrt(z)", EVIDENT, "z", "x^2")),
    "rewrite: an undefined value": ("x > 0", "", Rewrite("x", "exp(z)", EVIDENT, "z", "log(x)")),
    "rewrite: an undefined inverse": ("y > 0", "y >= 0; x > 0", Rewrite("x", "z/y", EVIDENT, "z", "x*y")),
    "rewrite: a name in use": ("y >= 0", "x >= 0", Rewrite("x", "y", EVIDENT, "y", "x")),
    "rewrite: a constant's name": ("x >= 2", "x >= 0", Rewrite("x", "e", EVIDENT, "e", "x")),
    "rewrite: an atom's name": ("log(x) >= 1", "x >= 1", Rewrite("x", "x", EVIDENT, "log(x)", "1")),
    "rewrite: no atom": ("x >= 1", "x >= 0", Rewrite("x + 1", "x + 1", EVIDENT)),
    "increasing: it falls": ("exp(-x) >= 1", "x >= 0", rising("exp(-t)", "0", "x")),
    "increasing: the ends are out of order": ("exp(x) >= 1", "x < 0", rising("exp(t)", "0", "x")),
    "increasing: it falls on the way": ("x^3 - 3*x >= 0", "1 <= x <= 3/2", rising("t^3 - 3*t", "0", "x")),
    "increasing: across a pole": ("-1/x >= 1", "x >= 1", rising("-1/t", "-1", "x")),
    "increasing: undefined at an end": ("log(x) >= 0", "x > 0", rising("log(t)", "0", "x")),
    "increasing: across a jump": ("-floor(x) >= 0", "x >= 0", rising("-floor(t)", "0", "x")),
    "increasing: a jump at an end": ("-ceil(x) >= 0", "0 < x < 1", rising("-ceil(t)", "0", "x")),
    "increasing: across a kink": ("abs(x) >= 1", "x >= 0", rising("abs(t)", "-1", "x")),
    "increasing: a name in use": ("x^2 >= 1", "x >= 0", rising("x^2", "-1", "x", name="x")),
    "increasing: a false fact": ("x^2 >= 1", "x >= 0", rising("t^2", "-1", "x", facts=("t",))),
    "increasing: an end uses the variable": ("x >= 1", "x >= 0", rising("t", "t", "x")),
    "increasing: the ends may meet": ("exp(x) > 1", "x >= 0", rising("exp(t)", "0", "x", strict=True)),
    "increasing: it may be flat": ("x*y > 0", "x > 0; y >= 0", rising("t*y", "0", "x", strict=True)),
    "concave: it is convex": ("x^2 - x >= 0", "0 <= x <= 1", concave("t^2 - t", "0", "1")),
    "concave: below the segment": ("x - x^2 >= 0", "x <= 1", concave("t - t^2", "0", "1")),
    "concave: above the segment": ("x - x^2 >= 0", "x >= 0", concave("t - t^2", "0", "1")),
    "concave: the low end fails": ("x - x^2 >= 0", "-1 <= x <= 1", concave("t - t^2", "-1", "1")),
    "concave: the high end fails": ("x - x^2 >= 0", "0 <= x <= 2", concave("t - t^2", "0", "2")),
    "concave: not strictly": ("x - x^2 > 0", "0 <= x <= 1", concave("t - t^2", "0", "1")),
    "concave: another function": ("x^2 - x >= 0", "0 <= x <= 1", concave("t - t^2", "0", "1")),
    "concave: a kink": ("abs(x) >= 1", "-1 <= x <= 1", concave("abs(t) - 1", "-1", "1")),
    "concave: a cusp": ("(x^2)^(1/4) >= 1", "-1 <= x <= 1", concave("(t^2)^(1/4) - 1", "-1", "1")),
    "mean value: true at the centre only": ("1 - x^2 >= 1/2", "-1 <= x <= 1", MeanValue()),
    "mean value: unbounded": ("1 - x >= 0", "x >= 0", MeanValue()),
    "mean value: a jump": ("floor(x) >= 1", "0 <= x <= 2", MeanValue()),
    "mean value: a pole in the box": ("1/x^2 >= 1", "-1 <= x <= 2; x != 0", MeanValue()),
    "mean value: not strictly": ("x > 0", "0 <= x <= 2", MeanValue()),
    "lemma: unknown": ("x >= 0", "", lemma("fermat", "x")),
    "lemma: too few values": ("x >= 0", "", lemma("max-above", "x")),
    "lemma: premises left out": ("log(x) >= 2*(x - 1)/(x + 1)", "x > 0", lemma("log-pade", "x")),
    "lemma: a false premise": ("log(x) >= 2*(x - 1)/(x + 1)", "x > 0", lemma("log-pade", "x", premises=1)),
    "lemma: squaring a negative side": ("x >= 1", "x^2 >= 1", lemma("compare-powers", "1", "x", "2", premises=4)),
    "lemma: a negative power": ("x >= 1", "0 < x <= 1", lemma("compare-powers", "1", "x", "-1", premises=4)),
    "lemma: not strict": ("exp(x) > 1 + x", "", lemma("exp-tangent", "x")),
    "z3: false": ("x^2 >= x", "x >= 0", Solver()),
    "z3: not strict": ("x^2 + y^2 > x*y", "", Solver()),
    "z3: a false fact": ("x^2 >= x", "x >= 0", Solver(("x - 1",))),
    "z3: a root's sign": ("sqrt(x) >= x", "x >= 0", Solver()),
    "z3: a minimum is no maximum": ("min(x, y) >= x", "", Solver()),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_rule_rightly_used_is_accepted(name):
    assert check(*RIGHT[name]) is False


@pytest.mark.parametrize("name", WRONG)
def test_a_misused_rule_is_rejected(name):
    with pytest.raises(Rejected) as rejection:
        check(*WRONG[name])
    assert not isinstance(rejection.value, TooLarge)


def test_bounds_on_integers_are_rounded():
    check("n^2 >= n", "", Cases("n - 1/2", EVIDENT, EVIDENT), integers="n")
    with pytest.raises(Rejected):
        check("n/2 >= 1", "n/2 > 0", EVIDENT, integers="n")


def test_a_segment_between_integers_is_real():
    with pytest.raises(Rejected):
        check("2*n^3 - 3*n^2 >= 0", "0 <= n <= 1", rising("2*t^3 - 3*t^2", "0", "n"), integers="n")


def test_z3_is_asked_and_declared():
    claim, proof = problem("x^4 + y^4 + 2 >= 4*x*y"), Proof((Solver(),))
    assert replay(claim, proof, is_unsatisfiable) is True
    with pytest.raises(Rejected):
        replay(claim, proof, lambda query: False)


def test_a_verdict_trusts_z3_each_time_that_any_part_of_its_evidence_needs_it():
    claim, proof = InequalityStatement("x^4 + y^4 + 2 >= 4*x*y"), Proof((Solver(),))
    tie = Counterexample({"x": "sqrt(2)"}, ties={"goal 1": proof})
    for statement, evidence in 2 * [
        (claim, Derivation(proof, {"x": "0", "y": "0"})),
        (claim, Deduction(Reasoning((Scalar((), proof),)), Model({"x": "0", "y": "0"}))),
        (InequalityStatement("x^2 < 2"), tie),
    ]:
        assert judge("x", statement, evidence, KnownClaims().oracles()).trusts == {"z3"}


def test_a_contradiction_must_be_one():
    def verdict(claim, given, proof):
        return judge("x", InequalityStatement(claim, given), Contradiction(proof), KnownClaims().oracles()).verdict

    assert verdict("x >= 5", ("x > 1", "x < 0"), Proof(())) == "vacuous"
    for proof in (Proof(()), Proof((EVIDENT,)), Proof((), ("-1",))):
        with pytest.raises(Rejected):
            verdict("x >= 0", ("x >= 0", "x <= 0"), proof)


def nested(depth):
    argument = EVIDENT
    for _ in range(depth):
        argument = Simplify(argument)
    return argument


@pytest.mark.parametrize(
    "argument",
    [
        nested(5_000),
        by("(x + y + z + 1)^150"),
        by("(x + 1)^(10^9)"),
        by("9^9^9^9"),
        by("x^(9^9^9)"),
        by("*".join(["(10^9000 + x)"] * 50)),
        Have(("(x + y + z + 1)^12",) * 10_000),
        Have(tuple(f"log({10**4000 + k})" for k in range(200))),
        Have((Shown("x^2", Solver()),) * 100),
    ],
    ids=["depth", "terms", "power", "tower", "exponent", "digits", "length", "primes", "solver"],
)
def test_a_proof_that_would_blow_up_meets_a_limit(argument):
    with pytest.raises(TooLarge, match=r"limit|deeply"):
        check("x + y + z >= 0", "x >= 0; y >= 0; z >= 0", argument)


def test_a_new_variable_is_real_even_if_it_has_the_name_of_an_integer_that_dropped_out():
    falls = Increasing(Segment("-t", "t", "0", "1"))
    stale = replace(problem("abs(x) >= 0"), integers=frozenset("t"))
    with pytest.raises(Rejected):
        replay(stale, Proof((), (falls,)), is_unsatisfiable)
