import json
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from verify import BadInput, Effort
from verify.api.running import planned_effort
from verify.checker.inequalities import judge_inequality
from verify.claims.certificate import Inconclusive
from verify.claims.errors import Rejected
from verify.claims.inequalities import Counterexample
from verify.prover.deciding import refute
from verify.report.explain import explain, word

SETS = Path(__file__).parents[2] / "benchmarks" / "inequalities"
FALSE_CLAIMS = [
    row
    for path in sorted(SETS.glob("*.jsonl"))
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    if not row["truth"]
]
HEDGE = ["K >= 2", "T >= 1", "eta = sqrt(8*log(K)/T)"]


def certify(claim, *given, budget=10, **options):
    return verify.certify(verify.inequality("x", claim, given=given, **options), Effort("quick", budget=budget))


@pytest.mark.parametrize("row", FALSE_CLAIMS, ids=lambda row: row["id"])
def test_the_search_alone_refutes_each_false_benchmark_claim(row):
    statement = verify.inequality(row["id"], row["claim"], given=row["given"], integers=row["integers"]).statement
    assert refute(statement, Effort(seed=1))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x*y <= 1000", ["abs(x - 37.123*y) <= 1e-12", "y > 0"]),
        ("x + y >= -5", ["x^2 + y^2 == 13"]),
        ("ceil(x/1234.5) != 77777", ["x > 0"]),
        ("x <= y", ["floor(x*y) == 123456789", "y > 100"]),
    ],
)
def test_a_thin_set_is_reached_through_a_size_a_negative_root_or_a_rounding(claim, given):
    assert certify(claim, *given).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "integers", "witness"),
    [
        ("exp(-3*x) >= 1 - x", ["x >= 0"], [], {"x": "1/2"}),
        ("k^2/2^k <= 1", ["k >= 1"], ["k"], {"k": "3"}),
        ("abs(n - 777) >= 1/2", [], ["n"], {"n": "777"}),
        ("exp(x) <= 1 + x + 0.718281828*x^2", ["x <= 1"], [], {"x": "1"}),
        ("x <= 1", ["x <= 1 + 1e-60"], [], None),
        ("log(log(T)) <= 50", ["T >= 3"], ["T"], None),
        ("(x - 1234.5)^2 + (y - 0.003)^2 >= 1e-9", [], [], {"x": "1234.5", "y": "0.003"}),
        ("(x - 3/7)^2 > 0", [], [], {"x": "3/7"}),
        ("(7*x^3 - 3*x^2 + 7*x - 3)^2 > 0", [], [], {"x": "3/7"}),
        ("x*y < 1/4", ["x + y == 1"], [], {"x": "1/2", "y": "1/2"}),
        ("x <= 1", ["x^2 == 2"], [], {"x": "sqrt(2)"}),
        ("log(K)/eta + eta*T/8 < sqrt(T*log(K)/2)", HEDGE, ["K", "T"], {"K": "2", "T": "1"}),
        ("log(x) <= -1", [], [], {"x": "1"}),
        ("0 <= x <= 1", ["-1 <= x <= 1"], [], {"x": "-1"}),
        ("1 > 2", [], [], {}),
        ("(x - pi)^2 > 0", [], [], {"x": "pi"}),
        ("x <= 1", ["x + x == 2*x"], [], {"x": "2"}),
        ("|sqrt(2)*q - p| >= 1e-3", ["q >= 1"], ["p", "q"], {"q": "408", "p": "577"}),
        ("|pi*q - p| >= 1e-4", ["q >= 1"], ["p", "q"], {"q": "113", "p": "355"}),
        ("x <= 0.6", ["x^3 + x == 1"], [], {"x": "0.682327803827 .. 0.682327803829"}),
        ("x*exp(x) != 1", [], [], {"x": "0.567143290409 .. 0.567143290411"}),
    ],
)
def test_refutes_with_the_simplest_witness(claim, given, integers, witness):
    certificate = certify(claim, *given, integers=integers)
    assert certificate.verdict == "refuted"
    assert witness in (None, certificate.evidence.witness)


def test_gives_both_sides_and_the_worst_witness_too():
    certificate = certify("log(2*K*T^2/delta) <= 2*log(K*T/delta)", "K >= 1", "T >= 1", "0 < delta < 1", integers="K T")
    facts = explain(certificate).facts
    assert (facts["witness"], facts["left"], facts["right"]) == (
        {"K": "1", "T": "1", "delta": "2/3"},
        "1.098612",
        "0.8109302",
    )
    assert Fraction(facts["worst"]["delta"]) > 0.99


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("0.1 + 0.2 == 0.3", [], "proved"),
        ("1e-30 > 0", [], "proved"),
        ("2^(2^100) > 10^(10^20)", [], "proved"),
        ("log(K)/eta + eta*T/8 <= sqrt(T*log(K)/2)", HEDGE, "proved"),
        ("x <= 2", ["x^2 == 2"], "proved"),
        ("x <= 0.7", ["x^3 + x == 1"], "proved"),
        ("0.567 <= x <= 0.56715", ["x*exp(x) == 1"], "proved"),
        ("x^2 >= 0", ["0 < x", "x^2 < 1e-400"], "proved"),
        ("x >= 5", ["x > 1", "x < 0"], "vacuous"),
        ("x <= 1", ["x = 1/2", "x > 1"], "vacuous"),
    ],
)
def test_verdicts(claim, given, verdict):
    certificate = certify(claim, *given)
    assert certificate.verdict == verdict
    assert explain(certificate).details or explain(certificate).proofs(False)


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("T/T == 1", ["T >= 0"], "T/T is undefined at T = 0: add the condition T != 0"),
        ("log(x) <= x", [], "log(x) is undefined at x = 0: add the condition x > 0"),
        ("1 <= 2", ["unused = 1/x"], "1/x is undefined at x = 0: add the condition x != 0"),
        ("1/eta != 0", ["eta = 7*x - 3"], "1/eta is undefined at x = 3/7: add the condition eta != 0"),
        ("1/0 <= 1", [], "1/0 is undefined"),
        ("(-1)^x <= 1", [], "(-1)^x is undefined at x = 1/2"),
    ],
)
def test_an_undefined_point_is_bad_input(claim, given, message):
    with pytest.raises(BadInput) as refusal:
        certify(claim, *given)
    assert str(refusal.value) == message


def test_an_irrational_pole_is_named():
    with pytest.raises(BadInput, match=r"undefined at x = sqrt\(2\): add the condition x\^2 - 2 != 0"):
        certify("1/(x^2 - 2)^2 > 0", "x > 0", budget=2)


def test_a_number_beyond_reach_names_the_limit():
    assert "limit of 16,384 bits" in certify("9^9^9^9 > 9^9^9^8").evidence.reason


def test_a_false_step_is_named_if_the_claim_stays_open(monkeypatch):
    monkeypatch.setattr("verify.prover.proving.find_proof", lambda *_: None)
    assert "the step x <= x^2 fails at x = 1/2" in certify("x <= x^2 + 1", steps=["x <= x^2"], budget=1).evidence.reason


def test_a_narrow_undefined_place_is_found(monkeypatch):
    monkeypatch.setattr("verify.prover.proving.find_proof", lambda *_: None)
    with pytest.raises(BadInput, match=r"is undefined at x = 0\.36788"):
        certify("sqrt(x*log(x) + 0.36787944117) >= 0", "x > 0", budget=2)
    with pytest.raises(BadInput, match=r"is undefined at x = 0\.682327803827 \.\. .*condition x\^3 \+ x - 1 != 0"):
        certify("1/(x^3 + x - 1)^2 > 0", budget=2)


@pytest.mark.parametrize(
    ("claim", "given", "integers", "span"),
    [
        ("x <= 0.6", ["x^3 + x == 1"], [], "0.7 .. 0.8"),
        ("x <= 0.69", ["x^3 + x == 1"], [], "0.7 .. 0.6"),
        ("x <= 0.5", ["x^3 + x == 1", "x < 0.65"], [], "0.6 .. 0.7"),
        ("x <= 0.5", ["x^3 + x == 1", "x == 0.65"], [], "0.6 .. 0.7"),
        ("x <= 0.5", ["x^3 + x == 1"], [], "0.6 .. 0.7 .. 0.8"),
        ("x <= 0.5", ["x^3 + x == 1", "unused = 1/(x^3 + x - 1)"], [], "0.6 .. 0.7"),
        ("x <= 0", ["2*x == 201"], ["x"], "100 .. 101"),
        ("x <= 0", ["floor(x) == 1/2"], [], "0.9 .. 1.1"),
        ("1/x != 0", [], [], "-1 .. 1"),
        ("x/abs(x) != 0", [], [], "-1 .. 1"),
        ("0^abs(x) != 1/2", [], [], "0 .. 1"),
    ],
)
def test_a_span_that_need_not_hold_a_witness_is_rejected(claim, given, integers, span):
    statement = verify.inequality("x", claim, given=given, integers=integers).statement
    with pytest.raises((Rejected, BadInput)):
        judge_inequality(statement, Counterexample({"x": span}), None)


def test_a_step_that_fails_or_stays_open_is_named_beside_the_proof():
    certificate = certify("x <= 1", "0 < x < 1", steps=["x^2 <= x", "x <= 1/2", "log(x - 1) <= 0"])
    assert (certificate.verdict, certificate.exhibits[0].text) == (
        "proved",
        "The verdict stands, but the step x <= 1/2 fails at x = 2/3; the step log(x - 1) <= 0 was not proved.",
    )
    assert not certify("x <= 1", "0 < x < 1", steps=["x^2 <= x"]).exhibits


@pytest.mark.parametrize(("asked", "seconds"), [(None, 10), (180, 180)])
def test_an_inequality_gets_ten_seconds_unless_a_budget_is_given(monkeypatch, asked, seconds):
    monkeypatch.setattr(
        "verify.prover.scalars.ScalarAttempt.decide", lambda self: Inconclusive(f"{self.effort.budget}")
    )
    effort = planned_effort("standard", 0, 1, asked, None)
    assert verify.certify(verify.inequality("x", "x <= x"), effort).evidence.reason == str(seconds)


def test_a_seed_repeats_the_search():
    first, second = (certify("log(1 + x) <= 0.8047*sqrt(x)", "x >= 0").evidence for _ in range(2))
    assert first == second


def test_echoes_what_was_read():
    claim = verify.inequality("x", r"\ln 4nT \le \eta y", given=["η = 1/n", "n, T ≥ 1"], integers=["n"])
    assert word(claim.statement).text.splitlines() == [
        "log(4*n*T) <= eta*y",
        "  given n >= 1, T >= 1",
        "  where eta = 1/n",
        "  for integer n",
        "  for all real y",
    ]


def test_prove_in_python_and_on_the_command_line(cli, tmp_path):
    assert verify.prove("x <= x^2 + 1", out=tmp_path / "python").verdict == "proved"
    done = cli("prove", "-theta^2 <= -theta", "--given", "-1 <= theta <= 1", "--json", "--out", "shell")
    assert (done.returncode, json.loads(done.stdout)["witness"]) == (1, {"theta": "1/2"})
    assert cli("check", "shell", "python").returncode == 0
    misspelt = cli("prove", "x >= 0", "--givn", "x >= 1")
    assert (misspelt.returncode, "no such option: --givn" in misspelt.stderr) == (2, True)


def test_no_condition_is_advised_that_nothing_meets():
    claim = verify.inequality("c", r"\sqrt{2\ln(\beta/2)/n} \le 5", given=[r"0 < \beta < 1", "n >= 1"])
    with pytest.raises(verify.BadInput, match="seem to rule out"):
        verify.certify(claim)
