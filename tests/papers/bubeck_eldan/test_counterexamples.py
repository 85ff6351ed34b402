"""The typed counterexamples are the paper's objects, and fail where the repaired statements begin."""

from fractions import Fraction

import pytest

from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.bayesian.two_point import Outlook
from verify import Effort, certify, inequality
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import rare_windfall
from verify.maths.reals import rational
from verify.papers.bubeck_eldan import counterexamples


@pytest.mark.parametrize("k", [2, 5])
def test_the_typed_windfall_is_what_the_strategy_sees_on_its_own_net(k):
    s = Fraction(1, 2**k)
    p = s / k
    outlook = Outlook.of(Posterior(exact_game(rare_windfall(s, p), 64 * 4**k)))
    assert outlook.shortfall == rational((1 - p) * s * (Fraction(1, 2) - s / 8))
    assert outlook.mass_at_depth(rational((1 - p) / 2)) == rational(p)


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (counterexamples.THEOREM_1, "eps = 1/c", "eps = 1"),
        (counterexamples.THEOREM_2, "T = 1", "T = 2"),
        (counterexamples.ONE_MEASUREMENT, "eps = exp(4/c^2)", "eps = 3"),
        (counterexamples.STEP_3, "k*c >= 2", "k*c >= 0"),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_counterexample_needs_its_extreme_parameter(claim, old, new):
    texts = claim.texts
    given = [new if text == old else text for text in texts.given]
    changed = inequality("changed", texts.claim, given=given, integers=texts.integers, random=texts.random)
    assert certify(changed, Effort("quick", budget=3)).verdict == "refuted"
