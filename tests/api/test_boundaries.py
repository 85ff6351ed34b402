import json
from fractions import Fraction

import pytest

import verify
from verify import BadInput
from verify.papers.geometric_hedge import plugging_in

BOUND = "9*n*sqrt(l*T) + 12*n^(3/2)*sqrt(L*T) + 4*n^(3/2)*l*(T/L)^(1/4) + 3*n*log(T) + 2*n^2*L"


def ends(boundary):
    assert [certificate.verdict for certificate in boundary.certificates] == ["refuted", "proved"]
    assert boundary.tight
    return boundary.refuted, boundary.proved


@pytest.mark.parametrize(
    ("n", "runnable", "informative"),
    [(1, 8, 2_919), (2, 125, 23_060), (3, 533, 79_089), (5, 3_104, 379_709), (10, 31_613, 3_249_411)],
)
def test_least_horizons_of_geometric_hedge(n, runnable, informative):
    given = [f"n = {n}", "L = log(4*n*T)", "l = log(1/0.05)", "gamma = 3*n^(3/2)*sqrt(L)/(2*sqrt(T))"]
    assert ends(verify.threshold("gamma <= 1", given=given)) == (runnable - 1, runnable)
    assert ends(verify.threshold(BOUND, given=given)) == (informative - 1, informative)


def test_a_threshold_lies_past_the_last_failure_for_any_other_variable():
    assert ends(verify.threshold("k^2 <= 2^k", "k")) == (3, 4)
    assert ends(verify.threshold("K*x <= T", given=["1 <= K <= 7", "0 < x < 3"], integers=["K"])) == (20, 21)
    assert ends(verify.threshold("x^2 >= 2", "x", real=True, digits=3)) == (Fraction("1.41"), Fraction("1.42"))


def test_a_claim_that_always_or_never_holds_has_one_end(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    always, never = verify.threshold("T <= T^2"), verify.threshold("2*T")
    assert (always.refuted, always.proved, never.refuted, never.proved) == (None, 1, 10**300, None)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("claim", "given", "refuted", "proved"),
    [
        ("log(1 + x) <= C*sqrt(x)", ["x >= 0"], "0.8047", "0.8048"),
        ("log(1 + x) >= C*x", ["0 <= x <= 1"], "0.6932", "0.6931"),
        ("x*log(x) >= C", ["x > 0"], "-0.3678", "-0.3679"),
        ("x*y <= C*(x^2 + y^2)", [], "0.4999", "0.5"),
        ("K/T <= 1/3", ["K >= 1", "C > 0", "T >= C*K"], "2.999", "3"),
    ],
)
def test_best_constants(claim, given, refuted, proved):
    assert ends(verify.best_constant(claim, given=given)) == (Fraction(refuted), Fraction(proved))


@pytest.mark.parametrize(
    ("place", "known", "refuted", "proved"),
    [
        ("first", plugging_in.first_constant, "7.771", "7.772"),
        ("second", plugging_in.second_constant, "8.398", "8.399"),
    ],
)
def test_best_constants_of_the_last_step_of_geometric_hedge(place, known, refuted, proved):
    """They are 4 + 8√2/3 = 7.7712 and 7/2 + 2√6 = 8.39898."""
    claim = f"{plugging_in.SUBSTITUTED} <= {plugging_in.bound(**{place: 'C'})}"
    boundary = verify.best_constant(claim, given=known.statement.given, integers="n T", steps=known.steps, budget=120)
    assert ends(boundary) == (Fraction(refuted), Fraction(proved))


def test_a_constant_that_works_only_in_a_window():
    assert ends(verify.best_constant("(C - 2)^2*x <= 4*x", given="x >= 0")) == (Fraction("4.001"), 4)


def test_a_threshold_too_large_for_its_last_digit_is_bracketed():
    boundary = verify.threshold("log(T) <= T^(1/30)", budget=1.5)
    assert 10**65 < boundary.refuted < boundary.proved < boundary.refuted * (1 + 1e-5)


def test_the_constant_must_occur():
    with pytest.raises(BadInput, match="C is not a free variable"):
        verify.best_constant("x <= c*x^2 + 1")


def test_commands_write_both_ends(cli):
    done = cli("best-constant", "-c*x^2 - 1 <= x", "--constant", "c", "--digits", "2", "--json", "--out", "c")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["verdict"] for line in lines] == ["refuted", "proved"]
    assert (done.returncode, lines[0]["bracket"]) == (0, {"proved": "0.25", "refuted": "0.24"})
    assert "Proved for all T >= 101." in cli("threshold", "10*sqrt(T)", "--out", "t").stdout
    assert cli("check", "c", "t").returncode == 0
