"""The search over cases, and the checker's refusal of altered certificates."""

import json
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import strategies as st

import verify
from verify import Effort, Estimate, Family, at_most, certify, claim, exp, log, require
from verify.runner.store import save

QUICK = Effort("quick")


@dataclass(frozen=True)
class Case:
    x: Fraction


CASES = st.integers(1, 1000).map(lambda k: Case(Fraction(k, 100)))


@claim("t/true", over=CASES, faults={"half the slope": {"slope": Fraction(1, 2)}, "harmless": {"slope": 2}})
def _true(case: Case, slope=1):
    """ln(1+x) ≤ x."""
    require(case.x >= 0, "x ≥ 0")
    return at_most(log(1 + case.x), slope * case.x)


@claim("t/false", over=CASES)
def _false(case: Case):
    """x² ≤ 7."""
    require(case.x >= 0, "x ≥ 0")
    return at_most(case.x**2, 7)


@claim("t/finite", every=lambda: range(10))
def _finite(n: int):
    """A digit is at most 9."""
    return at_most(n, 9)


EVERY_CONSTANT = Family(member=lambda c: (c, c / 2), argument="Take x = c/2.", claim="c/2 < c", given=["c > 0"])


@claim("t/family", family=EVERY_CONSTANT, exists="a constant c")
def _family(case: tuple[Fraction, Fraction]):
    """Some c > 0 is below every x > 0."""
    c, x = case
    require(c > 0 and x > 0, "c, x > 0")
    return at_most(c, x)


def verdict_of(predicate, **options):
    predicate.__annotations__["case"] = Case
    return certify(claim("t/any", **options)(predicate), QUICK)


def test_support_reports_which_faults_were_caught():
    certificate = certify(_true, QUICK)
    assert certificate.verdict == "supported"
    assert list(certificate.evidence.caught) == ["half the slope"]


def test_a_refutation_keeps_the_simplest_and_the_worst_witness():
    evidence = certify(_false).evidence
    simplest, worst = (Fraction(outcome.case["x"]) for outcome in (evidence.simplest, evidence.worst))
    assert 7 < simplest**2 <= worst**2
    assert len(str(simplest)) <= len(str(worst))


def test_a_search_that_catches_no_fault_decides_nothing():
    certificate = verdict_of(lambda case, k=11: at_most(case.x, k), over=CASES, faults={"harmless": {"k": 12}})
    assert certificate.verdict == "undecided"


def test_one_case_does_not_refute_that_a_constant_exists():
    assert verdict_of(lambda case: at_most(case.x, 0), over=CASES, exists="a constant c").verdict == "undecided"


def test_an_estimate_never_refutes():
    assert verdict_of(lambda case: at_most(Estimate(5.0, 0.1), 1), over=CASES).verdict == "undecided"


def test_hypotheses_that_nothing_meets_never_prove():
    def predicate(case):
        require(case.x < 0, "x < 0")
        return at_most(0, 1)

    assert verdict_of(predicate, over=CASES).verdict == "undecided"
    assert verdict_of(predicate, every=lambda: [Case(Fraction(1))]).verdict == "vacuous"


@pytest.mark.parametrize(
    "predicate",
    [
        lambda case: at_most(log(2), log(8) * (1 / 3)),
        lambda case: at_most(log(2), 1 / 3 * (log(4) + log(2))),
        lambda case: at_most(1, 1 if exp(log(3)) >= 3 else 0),
        lambda case: require([at_most(case.x, 0)], "x ≤ 0") or at_most(case.x, 0),
        lambda case: require((x <= 0 for x in [case.x]), "x ≤ 0") or at_most(case.x, 0),
    ],
)
def test_a_slip_of_the_pen_does_not_refute_what_is_true(predicate):
    assert verdict_of(predicate, every=[Case(Fraction(1))]).verdict == "undecided"


def test_a_case_on_the_edge_of_a_hypothesis_is_not_left_out_of_a_proof():
    def predicate(case):
        require(log(case.x) >= log(2), "ln x ≥ ln 2")
        return at_most(3, case.x)

    certificate = verdict_of(predicate, every=[Case(Fraction(2)), Case(Fraction(3))])
    assert (certificate.verdict, certificate.evidence.unresolved) == ("supported", 1)


def test_balls_mix_with_fractions_and_compare_where_certain():
    def predicate(case):
        return at_most(max(case.x * log(8), log(3) - case.x, case.x / log(2)), Fraction(77, 100))

    assert verdict_of(predicate, every=[Case(Fraction(1, 3))]).verdict == "proved"


def test_cases_that_can_be_gone_through_only_once_are_refused():
    spent = iter([])
    for every in (spent, lambda: spent):
        with pytest.raises(verify.BadInput, match="only once"):
            verdict_of(lambda case: at_most(1, 0), every=every)


def test_a_witness_must_be_one_of_the_listed_cases(tmp_path):
    wider = claim("t/finite", every=range(11))(_finite.predicate)
    [checked] = verify.check(save(certify(wider, QUICK), tmp_path), claims=[_finite])
    assert "not one of the claim's cases" in checked.rejection


def test_a_listed_example_is_marked():
    certificate = verdict_of(lambda case: at_most(case.x, 50), over=CASES, examples=[Case(Fraction(51))])
    assert certificate.verdict == "refuted"
    assert certificate.evidence.simplest.explicit


def test_a_broken_illustration_keeps_the_verdict():
    certificate = verdict_of(lambda case: at_most(case.x, 0), over=CASES, exhibits=lambda case, effort: 1 / 0)
    assert certificate.verdict == "refuted"


def test_a_seed_repeats_whatever_else_is_imported(tmp_path):
    (tmp_path / "noise.py").write_text(f"NUMBERS = {list(range(1234, 99999, 97))}")
    script = (
        "import sys, verify\nfrom hypothesis import strategies as st\nif sys.argv[1:]: import noise\n"
        "def f(n: int):\n    print(n)\n    return verify.at_most(n, 10**6)\n"
        "verify.certify(verify.claim('t', over=st.integers(0, 10**5))(f))"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script, *more], cwd=tmp_path) for more in ([], ["noise"])]
    assert len(runs[0].split()) > 100
    assert runs[0] == runs[1]


@pytest.mark.parametrize(
    ("subject", "place", "value"),
    [
        (_true, "verdict", "proved"),
        (_true, "verdict", "refuted"),
        (_true, "verdict", "undecided"),
        (_true, "trusts", []),
        (_true, "id", "t/false"),
        (_true, "statement.text", "ln(1+x) ≤ x/2."),
        (_true, "statement.version", 2),
        (_true, "statement.faults", []),
        (_true, "evidence.cases_tried", 0),
        (_true, "evidence.caught", {}),
        (_true, "evidence.caught.half the slope.case.x", "9"),
        (_true, "evidence.tightest.margin", 0.99),
        (_true, "evidence.tightest.sides.left", "[0.5 +/- 0.0001]"),
        (_false, "verdict", "supported"),
        (_false, "evidence.simplest.case.x", "1"),
        (_false, "evidence.simplest.case.x", "-3"),
        (_false, "evidence.simplest.case.x", "1e999999999"),
        (_false, "evidence.worst.case.x", "1/0"),
        (_false, "evidence.worst.sides.right", "6"),
        (_finite, "evidence.cases_tried", 11),
        (_finite, "evidence.tightest.case", 10),
        (_finite, "format", 99),
    ],
    ids=str,
)
def test_an_altered_certificate_is_rejected(tmp_path, subject, place, value):
    known = [_true, _false, _finite]
    path = save(certify(subject, QUICK), tmp_path)
    assert json.loads(path.read_text())["verdict"] != "undecided"
    assert verify.check(path, claims=known)
    field = certificate = json.loads(path.read_text())
    *parents, key = place.split(".")
    for parent in parents:
        field = field[parent]
    field[key] = value
    path.write_text(json.dumps(certificate))
    assert not verify.check(path, claims=known)


def test_a_search_cannot_be_passed_off_as_an_enumeration(tmp_path):
    path = save(certify(_true, QUICK), tmp_path)
    certificate = json.loads(path.read_text())
    evidence = {"kind": "enumeration", "cases_tried": 1, "tightest": certificate["evidence"]["tightest"]}
    path.write_text(json.dumps(certificate | {"verdict": "proved", "evidence": evidence}))
    assert not verify.check(path, claims=[_true])


def test_rerun_catches_a_search_that_hid_its_witness(tmp_path):
    path = save(certify(_false, QUICK), tmp_path)
    sides = {"name": "", "left": "0", "sign": "<=", "right": "7"}
    tightest = {"case": {"x": "0"}, "sides": sides, "margin": 1}
    evidence = {"kind": "survey", "cases_tried": 40, "tightest": tightest, "caught": {}}
    path.write_text(json.dumps(json.loads(path.read_text()) | {"verdict": "supported", "evidence": evidence}))
    assert verify.check(path, claims=[_false])
    assert not verify.check(path, claims=[_false], rerun=True)


def test_code_that_was_not_named_is_not_looked_for(tmp_path):
    [checked] = verify.check(save(certify(_false, QUICK), tmp_path))
    assert "--claims" in checked.rejection


def test_a_written_argument_refutes_nothing():
    certificate = certify(_family, QUICK)
    assert certificate.verdict == "undecided"
    assert "fails for the constants 1, 1/10, 1/1000" in certificate.evidence.reason


@pytest.mark.parametrize(
    "change", [{"members": []}, {"argument": "Trust me."}, {"inequality": {"kind": "inequality", "claim": "c/3 < c"}}]
)
def test_a_released_family_is_rejected_once_altered(tmp_path, change):
    folder = Path(__file__).parents[1] / "format" / "format-1"
    stored = json.loads((folder / "family.json").read_text())
    for evidence, accepted in ((stored["evidence"], True), (stored["evidence"] | change, False)):
        (tmp_path / "family.json").write_text(json.dumps(stored | {"evidence": evidence}))
        assert bool(verify.check(tmp_path / "family.json", claims=folder / "claims.py")) is accepted


def test_a_fault_is_first_put_to_what_the_search_found_but_not_to_listed_examples():
    tried = []

    def predicate(case, limit=100):
        tried.append((limit, case))
        return at_most(case.x, limit)

    faults = {"at the tightest": {"limit": 59}, "only at the example": {"limit": 70}}
    options = {"improve": lambda case, score, effort: score(Case(Fraction(60))), "examples": [Case(Fraction(80))]}
    caught = verdict_of(predicate, over=CASES, faults=faults, **options).evidence.caught
    assert [outcome.explicit for outcome in caught.values()] == [False, True]
    assert sum(limit == 59 for limit, _ in tried) < 20 < sum(limit == 70 for limit, _ in tried)


def test_a_search_ends_although_its_draws_never_complete(monkeypatch):
    monkeypatch.setattr("verify.cases.generation._MOST_IDLE_DRAWS", 10)
    refused = []
    assert verdict_of(lambda case: at_most(case.x, 0), over=CASES.filter(refused.append)).verdict == "undecided"
    assert 10 <= len(refused) <= 30
