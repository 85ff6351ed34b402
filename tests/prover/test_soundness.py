"""Evidence that does not establish its verdict is rejected, and false claims are never proved."""

import json
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from flint import arb
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec import structs

import verify
from verify.api.oracles import KnownClaims
from verify.checker import judge
from verify.checker.proofs import replay
from verify.claims.errors import Rejected
from verify.claims.inequalities import Computation, Contradiction, Counterexample, InequalityStatement
from verify.maths.problem import read_problem
from verify.maths.reals import fraction
from verify.maths.terms import Apply, Number, Relation
from verify.maths.values import Unknown
from verify.prover.counterexamples.point_search import PointSearch
from verify.prover.proving import find_proof
from verify.support.points import evaluate, is_witness, meets_conditions

ORACLES = KnownClaims().oracles()
SETS = Path(__file__).parents[2] / "benchmarks" / "inequalities"
TRUE_CLAIMS = [
    InequalityStatement(row["claim"], tuple(row["given"]), tuple(row["integers"]))
    for path in sorted(SETS.glob("*.jsonl"))
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    if row["truth"] and row["family"] != "identity"
]


def evidence_for(statement):
    claim = verify.inequality("x", statement.claim, given=statement.given, integers=statement.integers)
    return verify.certify(claim).evidence


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.sampled_from(TRUE_CLAIMS), st.integers(0, 1000), st.integers(3, 25))
def test_a_true_claim_tightened_just_past_a_point_is_never_proved(statement, seed, digits):
    problem = read_problem(statement)
    search = PointSearch(problem, seed)
    search.run(rounds=1, seconds=10)
    assert search.found.witness is None
    point = search.tightest and search.found.near(search.tightest, lambda point: meets_conditions(problem, point))
    point = point or search.found.example
    [goal] = problem.goals
    small, large = (goal.left, goal.right) if goal.sign == "<=" else (goal.right, goal.left)
    room = arb("nan")
    with suppress(Unknown):
        room = evaluate(
            Apply("floor", (Apply("mul", (Apply("sub", (large, small)), Number(Fraction(10**digits)))),)), point, None
        )
    assume(not isinstance(room, arb))
    shift = Number((fraction(room) + 1) / 10**digits)
    false = replace(problem, goals=(Relation(Apply("add", (small, shift)), "<=", large),))
    assert is_witness(false, point)
    assert find_proof(false, 0.08) is None
    if proof := find_proof(problem, 0.15):
        with pytest.raises(Rejected):
            replay(false, proof, ORACLES.z3)


FALSE = InequalityStatement("k^2/2^k <= 1", ("k >= 1", "u = 1/(k - 2.5)"), ("k",))


@pytest.mark.parametrize(
    ("statement", "witness"),
    [
        (FALSE, {"k": "2"}),
        (FALSE, {"k": "-3"}),
        (FALSE, {"k": "2.9"}),
        (FALSE, {"k": "pi"}),
        (FALSE, {"k": "3 + exp(-10^12)"}),
        (FALSE, {"k": "3 + 0*log(0)"}),
        (FALSE, {"k": "k"}),
        (FALSE, {"k": "9^9^9^9"}),
        (FALSE, {"k": "3", "u": "2"}),
        (FALSE, {}),
        (structs.replace(FALSE, integers=()), {"k": "2.5"}),
        (InequalityStatement("log(x) <= x"), {"x": "-1"}),
        (InequalityStatement("x^2 <= 2"), {"x": "sqrt(2)"}),
        (InequalityStatement("x <= 1", ("x^2 < 2",)), {"x": "sqrt(2)"}),
        (InequalityStatement("x >= 0", ("log(x) <= 1",)), {"x": "-1"}),
    ],
)
def test_a_point_that_is_no_witness_is_rejected(statement, witness):
    with pytest.raises(Rejected):
        judge("x", statement, Counterexample(witness), ORACLES)


@pytest.mark.parametrize(
    "change",
    [
        {"y": "1 .. 2"},
        {"y": "1/0"},
        {"y": "y"},
        {"n": "1/2"},
        {"n": "sqrt(2)"},
        {"n": "1 .. 2"},
        {"n": "floor(1/0)"},
        {"x": "0.6 .. 0.6"},
        {"x": "0.6 .. log(-1)"},
    ],
    ids=str,
)
def test_beside_a_span_each_value_is_one_number_of_its_type(change):
    statement = InequalityStatement("x <= 0", ("x^3 + x == 1", "unused = 0*y*n"), ("n",))
    witness = {"x": "0.6 .. 0.7", "y": "1", "n": "ceil(exp(10^12))"}
    assert judge("x", statement, Counterexample(witness), ORACLES).verdict == "refuted"
    with pytest.raises(Rejected):
        judge("x", statement, Counterexample(witness | change), ORACLES)


def test_the_worst_witness_is_checked_too():
    assert judge("x", FALSE, Counterexample({"k": "3"}), ORACLES).verdict == "refuted"
    with pytest.raises(Rejected):
        judge("x", FALSE, Counterexample({"k": "3"}, worst={"k": "4"}), ORACLES)


def test_the_proof_of_a_tie_serves_only_its_own_point_and_relation():
    strict = InequalityStatement("x^2 < 2", ("x == sqrt(2)",))
    evidence = evidence_for(strict)
    assert list(evidence.ties) == ["goal 1"]
    for statement, forged in [
        (structs.replace(strict, claim="x^2 <= 2"), evidence),
        (structs.replace(strict, given=()), structs.replace(evidence, witness={"x": "1"})),
        (strict, structs.replace(evidence, ties={"goal 2": evidence.ties["goal 1"]})),
    ]:
        with pytest.raises(Rejected):
            judge("x", statement, forged, ORACLES)


def test_a_proof_needs_a_point_that_meets_the_conditions():
    statement = InequalityStatement("x >= 0", ("x >= 1",))
    derivation = evidence_for(statement)
    with pytest.raises(Rejected):
        judge("x", structs.replace(statement, given=("x >= 1", "x < 0")), derivation, ORACLES)
    with pytest.raises(Rejected):
        judge("x", statement, Contradiction(derivation.proof), ORACLES)


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [("x <= x", ()), ("1 < 1", ()), ("1 < 2", ("1 > 2",)), ("1 < 2", ("u = 1/0",)), ("1/0 <= 1/0", ())],
)
def test_evaluation_proves_only_what_is_closed_defined_and_true(claim, conditions):
    with pytest.raises(Rejected):
        judge("x", InequalityStatement(claim, conditions), Computation(), ORACLES)
