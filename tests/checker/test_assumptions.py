"""Certificates that rest on assumed claims, and ways to misuse them."""

import pytest
from msgspec.structs import replace

import verify
from verify.api.oracles import KnownClaims
from verify.checker import check, judge
from verify.checker.sequents import hypotheses_of, to_meet
from verify.claims.deductions import Countermodel, Known, Reasoning
from verify.claims.errors import BadInput, Rejected
from verify.claims.inequalities import Assumption, Counterexample, InequalityStatement
from verify.claims.models import Model
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent

ORACLES = KnownClaims([]).oracles()


@pytest.fixture(scope="module")
def proved():
    lemma = verify.inequality("lemma", "R <= x", given="x > 0", assumed=True)
    certificate = verify.certify(verify.inequality("theorem", "R <= 2*x", given="x > 1", uses=lemma))
    assert certificate.statement.assumed == (Assumption("lemma", ("x > 0",)),)
    check(certificate, ORACLES)
    return certificate


@pytest.mark.parametrize(
    "change",
    [
        {"given": ("x > 1",), "assumed": ()},
        {"assumed": ()},
        {"assumed": (Assumption("lemma", ("x > 2",)),)},
        {"assumed": (Assumption("lemma", ("y > 0",)),)},
        {"assumed": (Assumption("lemma"),)},
        {"assumed": (Assumption("a"), Assumption("b"), Assumption("lemma", ("x > 0",)))},
        {"given": ("x > 1", "R <= x", "x < 0"), "assumed": (Assumption("lemma", ("x > 0",)), Assumption("other"))},
    ],
)
def test_an_edited_statement_is_rejected(proved, change):
    with pytest.raises(Rejected):
        check(replace(proved, statement=replace(proved.statement, **change)), ORACLES)


def test_the_conditions_of_an_assumed_claim_need_a_proof(proved):
    with pytest.raises(Rejected, match="need a proof"):
        check(replace(proved, evidence=replace(proved.evidence, hypotheses=())), ORACLES)


def test_a_conclusion_cannot_meet_its_own_conditions(proved):
    statement = replace(proved.statement, assumed=(Assumption("lemma", ("R <= x",)),))
    evidence = replace(proved.evidence, hypotheses=(Reasoning((Known(),)),))
    with pytest.raises(Rejected, match="not known"):
        judge("theorem", statement, evidence, ORACLES)


@pytest.mark.parametrize("kind", [Counterexample, lambda values: Countermodel(Model(values))])
def test_nothing_is_refuted_by_not_following(kind):
    plain, witness = InequalityStatement("R <= 0", ("R <= 1",)), kind({"R": "1"})
    assert judge("theorem", plain, witness, ORACLES).verdict == "refuted"
    with pytest.raises(Rejected, match="can only be proved"):
        judge("theorem", replace(plain, assumed=(Assumption("lemma"),)), witness, ORACLES)


def test_each_hypothesis_is_read_on_its_own():
    def needed(*hypotheses):
        return [*hypotheses_of(InequalityStatement("R <= x", ("R <= x",), assumed=(Assumption("lemma", hypotheses),)))]

    [both] = needed("x > 0 or x < 0", "x > 5")
    assert "x > 5" in map(to_text, read_sequent(both).goals)
    with pytest.raises(BadInput):
        needed("x > 5) or (x > 0")


def test_an_expectation_in_a_hypothesis_must_be_shown_finite():
    assumed = (Assumption("lemma", ("E(X^2) >= 0",)),)
    statement = InequalityStatement("E(X) <= 2", ("E(X) <= 1",), random=("X",), assumed=assumed)
    needed = to_meet(read_sequent(statement), *hypotheses_of(statement))
    assert "finite(E(X[w]^2 for w))" in map(to_text, needed.goals)
    assert not needed.conditions
