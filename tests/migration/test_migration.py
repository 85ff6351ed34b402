"""Format 1's typed maths keeps the meaning that release 0.1.0 gave it."""

import json
from pathlib import Path

import pytest

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.migration import migrate
from verify.migration.reader import read_clauses, read_expression

TYPED = Path(__file__).parents[1] / "format/format-1/typed"
READINGS = json.loads(Path(__file__).with_name("readings.json").read_text(encoding="utf-8"))
"""As release 0.1.0 printed them: an expression, or a list of relations."""


def migrated(name):
    return migrate(json.loads((TYPED / f"{name}.json").read_text(encoding="utf-8")))


def inequality(claim, *given, integers=(), **evidence):
    statement = {"kind": "inequality", "claim": claim, "given": list(given), "integers": list(integers)}
    return migrate({"format": 1, "statement": statement, "evidence": {"kind": "computation"} | evidence})


@pytest.mark.parametrize("text", READINGS)
def test_a_text_reads_as_it_did(text):
    if isinstance(READINGS[text], str):
        assert to_text(read_expression(text)) == READINGS[text]
    else:
        (clauses,) = read_clauses([text], ())
        assert list(map(to_text, clauses.relations)) == READINGS[text]


def test_conditions_keep_their_numbers_and_definitions_their_places():
    typed = ["a = 2 n, 0 < x <= a", "x in R", "n ∈ ℤ", "a = 2n, a == 2n", "a == 2n"]
    certificate = inequality("x = x < a + m", *typed, integers=["m, a"])
    assert certificate["statement"] == {
        "kind": "inequality",
        "claim": "x == x and x < a + m",
        "given": ["a = 2*n", "0 < x", "x <= a", "a == 2*n"],
        "integers": ["a", "m", "n"],
    }
    assert certificate["typed"] == ["x = x < a + m", *typed, "m, a"]


@pytest.mark.parametrize(
    ("given", "claim"),
    [("n > 0", "n*T >= 0"), ("nT > 0", "nT >= 0"), (r"\mathrm{nT} = 2", "nT >= 0")],
)
def test_letters_in_latex_are_one_name_if_another_text_says_so(given, claim):
    assert inequality(r"nT \ge 0", given)["statement"]["claim"] == claim


def test_a_word_that_is_defined_in_latex_is_one_name():
    assert inequality(r"abc \ge a + b + c", r"abc = \pi", "a, b, c < 0")["statement"]["claim"] == "abc >= a + b + c"


def test_points_and_proofs_are_rewritten():
    evidence = migrated("written-by-hand")["evidence"]
    segment = evidence["proof"]["goals"][0]["products"][0][0]["segment"]
    assert segment == {"function": "exp(2*t) - 2*t", "variable": "t", "low": "0", "high": "eta"}
    assert evidence["example"] == {"eta": "1/2"}
    tie = {"goal 1": {"goals": [{"kind": "cases", "on": "ln 2"}], "facts": ["½"]}}
    evidence = inequality("x < 0", kind="counterexample", witness={"x": "½ .. 1,000"}, ties=tie)["evidence"]
    assert evidence["witness"] == {"x": "1/2 .. 1000"}
    assert evidence["ties"] == {"goal 1": {"goals": [{"kind": "cases", "on": "log(2)"}], "facts": ["1/2"]}}


def test_an_audit_is_rewritten():
    stored = json.loads((TYPED / "audit.json").read_text(encoding="utf-8"))
    stored["statement"] |= {"given": [r"L = \ln 2KT, T = 400", "1 < L <= T"], "failure": "2δ"}
    statement = migrate(stored)["statement"]
    assert (statement["bound"], statement["failure"]) == ("sqrt(K*T*log(1/delta))", "2*delta")
    assert statement["subject"]["options"] == {"share": "=sqrt(K/T)"}
    assert statement["given"] == ["L = log(2*K*T)", "T == 400", "1 < L", "L <= T"]


def test_the_inputs_of_a_mass_are_rewritten():
    line, plane = (migrated(name)["statement"]["inputs"] for name in ("mass-line", "mass-plane"))
    assert line["body"] == ["0 <= x", "x <= 1"]
    assert [line[key] for key in ("f", "g", "threshold", "x0")] == ["max(0, x - 1/5)", "x - 1/5", "1/8", "1/5"]
    assert (plane["body"], plane["x0"]) == (["x >= 0", "y >= 0", "2*x + 2*y <= 7/5"], "y = 0.1, x = 0.1")


@pytest.mark.parametrize("claim", ["sin(x) <= 1/2x", "x <= ("])
def test_a_statement_that_no_search_has_read_is_given_no_reading(claim):
    assert inequality(claim, kind="inconclusive", reason="its worker died")["statement"]["claim"] == claim


@pytest.mark.parametrize("text", ["x + " * 20_000 + "1 > 0", "x, " * 5_000 + "x > " + "y, " * 5_000 + "y"], ids=len)
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(BadInput, match=r"at most|more than"):
        list(read_clauses([text], ()))
