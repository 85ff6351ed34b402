"""Audits with a law of rewards, contexts, switches, curved losses, delay, or an unbounded domain."""

from pathlib import Path

import pytest

import verify
from verify.claims.errors import BadInput

ZOO = Path(__file__).with_name("game_zoo.py")
ON_A_LINE = {"convex": "box:1:-1:1", "feedback": "gradient"}
TWINS = [
    ("UCB", "RejectsNegativeRewards", {"arms": 2, "rewards": "gaussian:1", "bound": "32*sigma^2*log(T)/Delta + 8"}),
    ("DiscountedUCB", "DiscountsThePlayedArm", {"arms": 2, "switches": 1, "bound": "12*sqrt(S*T)", "horizon": 1000}),
    ("LinUCB", "LearnsFromTheFirstArm", {"contexts": 2, "arms": 3, "bound": "2*n*sqrt(T)", "horizon": 400}),
    ("Grid", "Ends", {"convex": "box:1", "functions": "convex", "bound": "7*sqrt(T) + T/8", "horizon": 1000}),
    (
        "StrongDescent",
        "StepsShrinkTooFast",
        ON_A_LINE | {"functions": "strongly-convex:1", "bound": "G^2*(1 + log(T))/(2*mu)"},
    ),
    (
        "CoinBetting",
        "NeverReinvests",
        {"convex": "space:1", "feedback": "gradient", "bound": "1 + ||u||*sqrt(T*log(1 + 24*T^2*U^2))"},
    ),
]


def audit(name, budget=1.5, **options):
    claim = verify.learner_claim(f"{ZOO}:{name}", **{"horizon": 300} | options)
    return verify.certify(claim, verify.Effort(budget=budget))


@pytest.mark.parametrize(("twin", "faulty", "options"), TWINS, ids=[faulty for _, faulty, _ in TWINS])
def test_a_fault_is_caught_and_reproduced_and_its_twin_passes(twin, faulty, options, reproduced):
    certificate = audit(faulty, budget=6, **options)
    assert certificate.verdict in ("refuted", "crashed")
    assert ("above the bound" if certificate.verdict == "refuted" else "ValueError") in reproduced(certificate)
    assert audit(twin, budget=2.5, **options).verdict == "supported"


def test_a_bound_in_expectation_in_space_is_not_refuted_by_noise_of_mean_zero():
    options = TWINS[-1][2] | {"functions": "linear", "horizon": 30}
    assert audit("Jitters", budget=0.8, **options).verdict == "undecided"
    assert audit("Jitters", delta=0.05, **options).verdict == "refuted"


def test_a_step_that_ignores_the_delay_is_too_long():
    options = ON_A_LINE | {"delay": 40, "bound": "D*sqrt(T*(1 + 2*tau))", "horizon": 1500}
    assert audit("Descent", budget=6, **options).verdict == "refuted"
    assert audit("Descent", budget=3, options={"delay": "=tau"}, **options).verdict == "supported"


def test_an_optimiser_may_ask_for_the_domain_the_point_and_the_loss():
    class Witness:
        def __init__(self, domain, G):
            assert (domain, G) == ({"kind": "box", "dimension": 1, "low": -1, "high": 1}, 3)

        def select(self):
            return [0.5]

        def update(self, loss, point, grad):
            assert point == [0.5] and -3 <= loss <= 3 and len(grad) == 1

    claim = verify.learner_claim(Witness, gradient=3, horizon=10, bound="5*T", **ON_A_LINE)
    certificate = verify.certify(claim, verify.Effort(budget=1))
    assert certificate.verdict != "crashed"


def test_feedback_comes_late_and_with_its_own_round():
    class Witness:
        def __init__(self, arms, n_features, horizon, delay):
            assert (arms, n_features, delay) == (3, 2, 4)
            self.shown, self.told = [], 0

        def select(self, contexts):
            assert contexts.shape == (3, 2)
            self.shown.append(contexts)
            return len(self.shown) % 3

        def update(self, arm, gain, context, contexts):
            assert len(self.shown) == self.told + 5 and arm == (self.told + 1) % 3
            assert (contexts == self.shown[self.told]).all() and (context == contexts[arm]).all()
            self.told += 1

    import numpy  # noqa: F401

    claim = verify.learner_claim(Witness, contexts=2, arms=3, delay=4, horizon=40, bound="T - D/100")
    assert verify.certify(claim, verify.Effort(budget=1)).verdict != "crashed"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rewards": "poisson"}, "bernoulli, bounded or gaussian:SIGMA"),
        ({"rewards": "gaussian"}, "gaussian:SIGMA"),
        ({"rewards": "gaussian:0"}, "is positive"),
        ({"regret": "dynamic"}, "--switches"),
        ({"switches": -1}, "whole number"),
        ({"delay": 0.5}, "whole number"),
        ({"contexts": 2, "convex": "ball:2"}, "belong to arms"),
        ({"contexts": 2, "range": (1, 2)}, "holds 0"),
        ({"contexts": 2, "bound": "log(T)/Delta"}, "Delta has no value"),
        ({"functions": "convex"}, "need a convex set"),
        ({"feedback": "gradient"}, "give --convex"),
        (ON_A_LINE | {"losses": False}, "of a convex loss"),
        (ON_A_LINE | {"rewards": "bernoulli"}, "ends of a range"),
        (ON_A_LINE | {"delay": 2, "bound": "sqrt(D*T)"}, "the delay or the diameter"),
        ({"convex": "ball:2", "functions": "strongly-convex:10"}, "width 5"),
        ({"convex": "ball:2", "bound": "U*sqrt(T)"}, "U has no value"),
        ({"convex": "space:2", "bound": "D*sqrt(T)"}, "D has no value"),
        ({"convex": "space:2", "range": (0, 1)}, "no range"),
        ({"convex": "space:2", "functions": "strongly-convex:1"}, "bounded set"),
        ({"convex": "space:2", "rewards": "gaussian:1"}, "--delta"),
        ({"rewards": "gaussian:2", "options": {"sigma": 1}, "bound": "sigma*T"}, "two meanings"),
    ],
)
def test_what_makes_no_sense_is_refused(options, words):
    with pytest.raises(BadInput, match=words):
        verify.learner_claim("a:b", **{"bound": "T"} | options)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("LinUCB", {"options": {"dim": 2}}, "--contexts N"),
        ("Descent", {"convex": "box:1", "functions": "convex"}, "--feedback gradient"),
        ("Grid", {"convex": "box:1", "feedback": "gradient"}, "--feedback full"),
        ("Grid", {"contexts": 2}, "the features or the arms"),
    ],
)
def test_a_learner_for_another_game_is_not_blamed(name, options, words):
    with pytest.raises(BadInput, match=words):
        audit(name, bound="T/2", **options)
