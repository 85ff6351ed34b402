"""The real river, mabwiser and Vowpal Wabbit, named without glue."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

import verify
from verify.claims.errors import BadInput, Rejected
from verify.claims.trials import Crash
from verify.trials.adversaries import stock_games
from verify.trials.auditing.finding_calls import find_calls
from verify.trials.rerun import rerun

CONTEXTS = {"arms": 2, "contexts": 2}


@pytest.fixture
def compared(audited):
    def compare(name, reference, budget=4, **options):
        return audited(name, budget, reference=reference, bound=None, horizon=30, **options)

    return compare


@pytest.mark.parametrize(
    ("name", "reference", "options", "verdict"),
    [
        ("river.bandit:UCB", "ucb1", {"options": {"delta": 0.5}}, "supported"),
        ("river.bandit:LinUCBDisjoint", "linucb", CONTEXTS, "refuted"),
        ("river.optim:AdaGrad", "adagrad", {"convex": "box:3:-1:2", "options": {"lr": 0.7}}, "supported"),
        ("river.optim:SGD", "ogd", {"convex": "simplex:3", "options": {"lr": 0.3, "reference.eta": 0.3}}, "supported"),
        ("mabwiser:UCB1", "ucb1", {"options": {"alpha": 0.5}}, "supported"),
    ],
)
def test_a_class_is_compared_in_the_references_terms(compared, name, reference, options, verdict):
    assert compared(name, reference, **options).verdict == verdict


def test_mabwisers_linucb_starts_with_its_penalty_in_place_of_the_inverse(compared, reproduced):
    certificate = compared("mabwiser:LinUCB", "linucb", 20, options={"l2_lambda": 4}, **CONTEXTS)
    assert (certificate.verdict, certificate.evidence.round) == ("refuted", 2)
    assert "at round 2 it plays" in reproduced(certificate)


@pytest.mark.parametrize("name", ["mabwiser:UCB1", "mabwiser.mab.LearningPolicy.UCB1", "mabwiser.mab:UCB1"])
def test_mabwisers_policies_have_several_names(name):
    assert verify.learner_claim(name, bound="T").statement.subject.name == "mabwiser.mab:LearningPolicy.UCB1"


@pytest.mark.parametrize(
    "name", ["river.bandit:ThompsonSampling", "river.bandit:BayesUCB", "mabwiser:ThompsonSampling"]
)
def test_a_beta_posterior_gets_bernoulli_rewards_unless_others_are_named(name):
    assert verify.learner_claim(name, bound="T").statement.bernoulli
    assert not verify.learner_claim(name, bound="T", rewards="bounded").statement.bernoulli


@pytest.mark.parametrize("options", [{"epsilon": 0.2}, {"arg_str": "--cb_explore 2 --epsilon 0.2"}])
def test_vowpal_wabbit_learns_from_contexts(options):
    claim = verify.learner_claim("vowpalwabbit:Workspace", bound="T", options=options, **CONTEXTS)
    game = stock_games(claim.statement, claim.statement.decisions, 1000)[0]
    with ExitStack() as stack:
        harness, _ = claim.harnesses(stack)
        find_calls(harness, game, 0)
        [learnt] = harness.trials(game, [0])
        harness.calls = replace(harness.calls, options={"cb_explore_adf": True, "epsilon": 1})
        [uniform] = harness.trials(game, [0])
    assert learnt["regret"] < 0.9 * uniform["regret"]
    with pytest.raises(Rejected, match="declare this audit"):
        rerun(None, claim.statement, Crash(game, 0, 1, "exception", ""), [])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("river.bandit:LinUCBDisjoint", {}, "say --contexts N"),
        ("river.optim:SGD", {"convex": "ball:2", "options": {"rate": 1}}, "cannot be built.*rate"),
        ("mabwiser.mab:MAB", {}, "learning_policy=NAME"),
        ("river.bandit:UCB", {"losses": True}, "leave out --losses"),
    ],
)
def test_what_a_class_lacks_is_bad_input(audited, name, options, message):
    with pytest.raises(BadInput, match=message):
        audited(name, bound="T/2", **options)
