"""The bounds of the learners that libraries ship."""

import copy
import math
from dataclasses import replace

import pytest

import verify
from verify.papers import kl_ucb
from verify.papers import linear_thompson_sampling as linear_thompson
from verify.papers import thompson_sampling as thompson

GAP = {"arms": 2, "gains": [[0.6, 0.4]], "rewards": "bernoulli", "horizon": 10**4}
SWITCH = {"arms": 2, "gains": [[0.6, 0.4], [0.4, 0.6]], "rewards": "bernoulli", "switches": 1, "horizon": 10**5}
SLOPE = {"convex": "box:1:-1:1", "gains": [[1]], "horizon": 100}


@pytest.mark.parametrize(
    ("name", "game", "bound"),
    [
        ("ucb1", GAP, 369.3),
        ("tsallis-inf", GAP, 4 * math.sqrt(2 * 10**4) + 1),
        ("sw-ucb", SWITCH, 2 * 24_584),
        ("d-ucb", SWITCH, 2 * 385_077),
        ("linucb", {"contexts": 2, "rewards": "gaussian:1", "horizon": 10**4}, 9573),
        ("adagrad", SLOPE, 28.28),
        ("amsgrad", SLOPE, 4 * 19 * 100 + math.sqrt(1 + math.log(100)) / 0.01 / (1 - 0.9 / 0.999**0.5) / 0.001**0.5),
    ],
)
def test_a_bound_has_the_value_that_was_worked_out_apart(name, game, bound):
    [outcome] = verify.simulate(name, **game, jobs=1, report=False).outcomes
    assert outcome.bound == pytest.approx(bound, rel=1e-3)
    assert 0 < outcome.regrets[0] < bound


@pytest.mark.parametrize(
    ("claim", "fault"),
    [(kl_ucb.REGRET, {"c": 10**4}), (thompson.REGRET, {"prior_failures": 1e9}), (linear_thompson.REGRET, {"v": 1e6})],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_learner_that_never_stops_exploring_does_not_keep_to_an_order(claim, fault, tmp_path):
    broken = copy.copy(claim)
    broken.player = replace(claim.player, keywords=fault)
    [result] = verify.run(broken, profile="quick", jobs=1, out=tmp_path).results
    assert result.certificate.verdict == "undecided"
