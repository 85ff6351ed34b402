"""Orders of growth, series and brackets, from typed text to a checked verdict."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import verify
from verify.report.explain import explain


def decide(claim, conditions="", budget=10, **options):
    return verify.certify(
        verify.inequality("c", claim, given=conditions.split("; "), **options), verify.Effort(budget=budget)
    )


@pytest.mark.parametrize(
    ("claim", "conditions", "constant"),
    [
        (r"3\sqrt{T} + \ln T = O(\sqrt{T})", "T >= 1", "4"),
        (r"\sum_{t=1}^T \frac{1}{\sqrt{t}} = \Theta(\sqrt{T})", "T >= 1", "2"),
        (r"\sqrt{T} \ln T = \tilde{O}(\sqrt{T})", "T >= 2", "1"),
        (r"\ln(1 + x) = \Omega(\min\{x, 1\})", "x > 0", "2"),
    ],
)
def test_a_proof_of_an_order_gives_its_constant(claim, conditions, constant):
    certificate = decide(claim, conditions)
    assert (certificate.verdict, certificate.trusts, explain(certificate).facts) == (
        "proved",
        (),
        {"constant": constant},
    )


def test_the_constant_may_depend_on_that_of_a_condition():
    assert "C_given" in decide("a + b = O(T)", "T >= 1; a = O(T); b = O(1)").evidence.constant


@pytest.mark.parametrize(
    ("claim", "conditions", "varies"),
    [
        (r"\sqrt{T \ln T} = O(\sqrt{T})", "T >= 2", "T"),
        (r"T^{2/3} = \tilde{O}(\sqrt{T})", "T >= 2", "T"),
        (r"\ln\ln T = O(1)", "T >= 3", "T"),
        (r"\frac{1}{1-\gamma} \lesssim \ln\frac{1}{1-\gamma}", r"1/2 \le \gamma < 1", "gamma"),
        (r"\|x\|_1 \lesssim \|x\|_2", r"x \in \mathbb{R}^d", "d"),
        (r"\sum_{t=1}^T \frac{1}{t} = O(1)", "T >= 1", "T"),
        ("T^2 = O(T)", "", "T"),
    ],
)
def test_a_refutation_of_an_order_gives_a_path(claim, conditions, varies):
    certificate = decide(claim, conditions)
    assert certificate.verdict == "refuted" and "C" in explain(certificate).facts["witness"][varies]


def test_a_variable_without_a_range_does_not_refute_an_order_by_being_small():
    assert decide("T = O(T^2)").verdict == "proved"
    with pytest.raises(verify.BadInput, match="small or large x"):
        decide("x = O(x^2)")


@pytest.mark.parametrize(
    ("claim", "conditions", "verdict"),
    [
        (r"\sum_{t=1}^\infty a_t 2^{-t} \le 1", r"0 \le a_t \le 1 for t \ge 1", "proved"),
        (r"\sum_{t=1}^\infty \frac{1}{t^2} \le 1.6", "", "refuted"),
        (r"\sum_{t=1}^\infty \frac{1}{t^2} \ge 2", "", "refuted"),
        (r"\sum_{t=1}^\infty \frac{1}{t} \le 3", "", "refuted"),
        (r"\sum_{t=1}^\infty \frac{a_t}{t^2} \le 1", r"0 \le a_t \le 1 for t \ge 1", "refuted"),
    ],
)
def test_series(claim, conditions, verdict):
    assert decide(claim, conditions).verdict == verdict


@pytest.mark.parametrize(
    "claim", [r"\sum_{t=1}^\infty \frac{1}{t} \ge 9", r"\sum_{t=1}^\infty \frac{(-1)^{t+1}}{t} \le 0.7"]
)
def test_a_partial_sum_does_not_refute_what_the_rest_mends(claim):
    assert decide(claim, budget=1).verdict == "undecided"


def test_conditions_that_nothing_meets_prove_nothing():
    assert decide(r"\sum_{t=1}^T a_t \le 0", "a_t >= 2; a_t <= 1", budget=5).verdict == "vacuous"


def test_an_undefined_summand_is_bad_input():
    with pytest.raises(verify.BadInput, match="undefined"):
        decide(r"\sum_{t=1}^T a_t/a_t \le T", "a_t >= 0", budget=0.3)


def test_an_undecided_claim_shows_its_closest_case_and_its_false_steps():
    claim = r"\sum_{t=1}^T (t/2 - \lfloor t/2 \rfloor) \lfloor t^2/4 \rfloor a_t \le \sum_{t=1}^T a_t (t^2 - 1)/8 + 1/9"
    certificate = decide(claim, "a_t >= 0", budget=0.6, steps=[r"a_t \le 1"])
    assert "fails at" in certificate.evidence.reason
    assert "The closest case found" in [each.title for each in explain(certificate).details]


def test_brackets():
    horizon = verify.threshold(r"\sum_{t=1}^T 5/\sqrt{t}")
    assert (horizon.refuted, horizon.proved) == (85, 86)
    constant = verify.best_constant(r"\mathrm{Var}(X) \le C", given=["0 <= X <= 1"], random="X", digits=2)
    assert (float(constant.refuted), float(constant.proved)) == (0.24, 0.25)


TERMS = ["a_t", "a_t^2", "a_t/t", r"\sqrt{a_t}", r"\ln(1 + a_t)", "1/t", r"a_t/\sqrt{1 + \sum_{s=1}^t a_s}"]


@seed(0)
@settings(max_examples=5, deadline=None, database=None)
@given(st.sampled_from(TERMS), st.sampled_from([r"\sum", r"\prod", r"\max"]), st.integers(1, 40), st.integers(1, 30))
def test_what_is_false_by_construction_is_never_proved(term, operator, horizon, digits):
    """The two sides are equal, but for a sliver that is negative at one horizon."""
    side = rf"{operator}_{{t=1}}^T \left({term}\right)"
    claim = rf"{side} \le {side} + (T - {horizon})^2 - 10^{{-{digits}}}"
    assert decide(claim, "0 <= a_t <= 1; T >= 1", budget=0.3).verdict != "proved"
