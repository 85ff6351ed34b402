import json
from pathlib import Path

import pytest

import verify
from verify.certificates.writing import to_plain
from verify.checker.proofs import replay
from verify.claims.codec import from_plain
from verify.claims.errors import Rejected
from verify.claims.inequalities import InequalityStatement
from verify.claims.proofs import Proof
from verify.maths.problem import read_problem
from verify.papers.geometric_hedge import plugging_in
from verify.prover.proving import find_contradiction, find_proof
from verify.prover.proving.points import Values
from verify.prover.steps import read_steps
from verify.report.explain.proofs import describe

DEVELOPMENT = Path(__file__).parents[3] / "benchmarks" / "inequalities" / "development.jsonl"
FALSE_CLAIMS = [row for row in map(json.loads, DEVELOPMENT.read_text("utf-8").splitlines()) if not row["truth"]]


def statement(claim, given="", integers=""):
    return InequalityStatement(claim, tuple(filter(None, given.split(";"))), tuple(integers.split()))


def never(query):
    raise AssertionError("z3 was asked")


TRUE = {
    "a tight point inside": ("exp(x) <= 1 + x + (e-2)*x^2", "x <= 1"),
    "a tangent at a symbolic point": ("x >= a*log(x) + b", "a >= 1; b > 0; x >= 4*a*log(2*a) + 2*b"),
    "a tight line": ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2", "0 < p < 1; 0 < q < 1"),
    "concavity": ("(1-eta)^x <= 1 - eta*x", "0 <= eta < 1; 0 <= x <= 1"),
    "a power whose base may be zero": ("(1-p)^n <= 1/(1+n*p)", "0 <= p <= 1; n >= 1", "n"),
    "small integers, then a tail": ("k^2/2^k <= 9/8", "k >= 1", "k"),
    "a ceiling's small values": ("ceil(log2(T)) + 1 <= log(T)^2", "T >= 10", "T"),
    "rounding to integers": ("ceil(T/K) <= (T + K - 1)/K", "K >= 1; T >= 1", "K T"),
    "one variable in disguise": ("k*log(1 + c/k) <= c", "k > 0; c > 0"),
    "a limit at infinity": ("(1 + 1/n)^n <= e", "n >= 1"),
    "a narrow margin": ("x*exp(-x^2/2) <= 0.606530659713", ""),
    "a numerical base": ("0.99^T <= 1/T", "T >= 700"),
    "a linear programme": ("a*b + b*c + c*a <= a^2 + b^2 + c^2", "a > 0; b > 0; c > 0"),
    "terms shared out": ("sqrt(T*log(K*log(T))) + log(T) <= 3*sqrt(T*log(K*T))", "T >= 3; K >= 1"),
    "a condition with a root": ("K <= T", "K >= 3; T >= 1; sqrt(K*log(K)/T) <= 1"),
    "an implicit bound": ("x <= 2*b + a^2", "x >= 0; a > 0; b >= 0; x <= b + a*sqrt(x)"),
    "an equation among the conditions": ("p*q <= 1/4", "p + q == 1"),
    "defined, but not evidently": ("sqrt(x - log(x)) >= 1", "x > 0"),
    "strict": ("exp(x) > 1 + x", "x != 0"),
    "a root of a square": ("sqrt(1 + 2*c*(sqrt(2*L) + c*L)) == 1 + c*sqrt(2*L)", "c > 0; L > 0"),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_proof_is_found_stored_replayed_and_told(name):
    problem = read_problem(statement(*TRUE[name]))
    proof = find_proof(problem, 20)
    stored = from_plain(to_plain(proof), Proof)
    assert stored == proof
    assert replay(problem, stored, never) is False
    assert describe(problem, stored).endswith(".")


@pytest.mark.parametrize(
    "conditions",
    ["x > 1; x < 0", "x > 0; log(x) > x", "x > y; y > z; z > x", "x >= 1; y >= 1; x*y < x + y - 1", "log(-x^2) > 0"],
)
def test_conditions_that_nothing_meets(conditions):
    problem = read_problem(statement("x >= 5", conditions))
    proof = find_contradiction(problem, 20)
    assert not proof.goals
    assert replay(problem, proof, never) is False
    assert "contradict" in describe(problem, proof)


def test_conditions_that_one_point_meets_are_no_contradiction():
    assert find_contradiction(read_problem(statement("x >= 5", "x > 0; log(x) >= x - 1")), 0.3) is None


def test_a_step_that_fails_is_not_assumed():
    false, true = statement("x >= 2", "x >= 1"), statement("log(x) <= x", "x >= 1")
    assert find_proof(read_problem(false), 1, read_steps(false, ["x >= 3"])) is None
    proof = find_proof(read_problem(true), 20, read_steps(true, ["x >= 3", "log(x) <= x - 1"]))
    assert len(proof.facts) == 1
    assert replay(read_problem(true), proof, never) is False


@pytest.mark.parametrize("row", FALSE_CLAIMS, ids=lambda row: row["id"])
def test_a_search_whose_samples_lie_still_proves_nothing_false(row, monkeypatch, seconds=0.15):
    """With all but the plainest failures hidden, the search offers the rules one false subgoal after another."""
    honest = Values.negative.fget
    monkeypatch.setattr(Values, "negative", property(lambda self: honest(self) & (honest(self).sum() > 400)))
    problem = read_problem(InequalityStatement(row["claim"], tuple(row["given"]), tuple(row["integers"])))
    assert find_proof(problem, seconds) is None


def test_a_proof_is_told_in_words():
    problem = read_problem(statement("exp(x) >= 1 + x + x^2/2", "x >= 0"))
    proof = find_proof(problem, 20)
    assert "To show exp(x) ≥ 1 + x + x^2/2" in describe(problem, proof)
    assert "increases" in describe(problem, proof)
    with pytest.raises(Rejected):
        describe(read_problem(statement("exp(x) >= 1 + x + x^2/2")), proof)


def test_sympy_works_out_a_substitution_and_the_checker_decides():
    given = ["K >= 2", "T >= 1", "eta = sqrt(log(K)/T)"]
    terms = [("log(K)/eta", "sqrt(T*log(K))"), ("eta*T/8", "sqrt(T*log(K))/2")]
    certificate = verify.certify(verify.substitution("hedge", terms, given=given))
    assert certificate.verdict == "proved"
    assert [row[3] for row in certificate.exhibits[0].rows] == ["1", "4"]
    wrong = verify.substitution("hedge", [terms[0], ("eta*T/8", "sqrt(T*log(K))/9")], given=given)
    assert verify.certify(wrong).verdict == "refuted"
    # sympy is told that every variable is positive, and here that is wrong.
    assert verify.certify(verify.substitution("root", [("sqrt(x^2)", "x")])).verdict == "refuted"


def test_a_runnable_gamma_does_not_repair_the_final_step():
    printed = plugging_in.final_step.statement
    given = [*printed.given, "3*n^(3/2)*sqrt(L)/(2*sqrt(T)) <= 1"]
    claim = verify.inequality("runnable", printed.claim, given=given, integers=printed.integers)
    assert verify.certify(claim).verdict == "refuted"
