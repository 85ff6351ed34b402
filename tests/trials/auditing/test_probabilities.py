"""Probabilities are tested only when asked, and a right learner is not blamed for their timing or precision."""

import random
from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from verify import BadInput, learner_claim
from verify.api.oracles import KnownClaims
from verify.checker import judge
from verify.checker.statistics import count_test
from verify.claims.errors import Rejected
from verify.claims.trials import Search, SkewedDraws
from verify.trials.hypotheses import games_within

BRIEF = {"horizon": 300, "budget": 0.4, "bound": "0.99*T", "probabilities": "probabilities"}


class Rotating:
    """Plays each arm in turn, so that the probabilities of another round are as wrong as can be."""

    def __init__(self, arms, horizon, seed):
        self.arms, self.t = arms, 0

    def of_round(self, t):
        return [float(arm == t % self.arms) for arm in range(self.arms)]

    def select(self):
        return self.t % self.arms

    def update(self, arm, gain):
        self.t += 1


def showing(value):
    return type("Showing", (Rotating,), {"probabilities": value})


@pytest.mark.parametrize(
    "value",
    [
        property(lambda self: self.of_round(self.t - 1)),
        property(lambda self: self.of_round(self.t + 1)),
    ],
    ids=["late", "early"],
)
def test_probabilities_of_another_moment_are_no_fault(audited, value):
    certificate = audited(showing(value), arms=3, **BRIEF)
    assert certificate.verdict == "supported"
    assert "Its probabilities" in [exhibit.title for exhibit in certificate.exhibits]


@pytest.mark.parametrize(
    "value", [[0.0, 0.0, 0.0], [0.9, 0.05, 0.05], "text", Rotating.of_round, property(lambda _: 1 / 0)]
)
def test_probabilities_that_nobody_asked_about_are_not_read(audited, value):
    assert audited(showing(value), arms=3, **BRIEF | {"probabilities": None}).verdict == "supported"


@pytest.mark.parametrize(
    ("learner", "message"), [(Rotating, "shows no probabilities"), (showing(Rotating.of_round), "needs arguments")]
)
def test_probabilities_that_are_asked_about_and_cannot_be_read_are_refused(audited, learner, message):
    with pytest.raises(BadInput, match=message):
        audited(learner, **BRIEF)


def test_probabilities_that_select_first_sets_are_checked(audited):
    class Late(Rotating):
        def select(self):
            self.probabilities = [0.5, 0.6]
            return 0

    crash = audited(Late, **BRIEF).evidence
    assert (crash.cause, crash.round) == ("bad probabilities", 1)


def test_single_precision_is_no_difference_from_a_reference(audited):
    def drifting(kind, step=1e-5):
        class Learner:
            def __init__(self, arms, horizon, seed):
                self.probabilities, self.rng = np.array([0.5, 0.5], kind), random.Random(seed)

            def select(self):
                return int(self.rng.random() > self.probabilities[0])

            def update(self, arm, gain):
                self.probabilities[0] += kind(step)
                self.probabilities[1] = 1 - self.probabilities[0]

        return Learner

    setting = BRIEF | {"bound": None, "reference": drifting(np.float64)}
    assert audited(drifting(np.float32), **setting | {"budget": 4}).verdict == "supported"
    assert audited(drifting(np.float32, 2e-5), **setting).verdict == "refuted"


def test_draws_have_a_whole_level_unless_a_reference_shares_it():
    stated = learner_claim("a.py:B", arms=2, bound="T", probabilities="probabilities").statement
    game, chances = games_within(stated, stated.decisions, 1000)[0], (Fraction(n, 10) for n in range(1, 1000))
    expected = next(each for each in chances if count_test(100, each) > 1.2e-7)
    assert count_test(100, expected) < 2e-7
    draws = SkewedDraws(game, Search(1, 1, 1, (0, 1)), 1, 0, (100,), (expected,))
    assert judge("", stated, draws, KnownClaims().oracles()).verdict == "refuted"
    with pytest.raises(Rejected, match="chance"):
        judge("", replace(stated, subject=replace(stated.subject, reference="exp3")), draws, KnownClaims().oracles())
