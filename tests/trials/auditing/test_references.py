"""Comparing with a reference when there are no probabilities to read."""

import itertools
from fractions import Fraction
from pathlib import Path

import pytest
from msgspec.structs import replace

import verify
from bandit_algorithms.reference.names import REFERENCES
from verify.api.oracles import KnownClaims
from verify.checker import check
from verify.checker.discrepancies import MAX_PAIRED_TESTS, PAIRED_LEVEL, paired_test
from verify.checker.statistics import FALSE_ALARM, LEVEL, MAX_EXPERIMENTS
from verify.claims.errors import BadInput, Rejected
from verify.report.explain import explain
from verify.trials.auditing.adapting import calls_through
from verify.trials.auditing.comparing.games import games_for
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.worker.following import Follower, History
from verify.trials.auditing.worker.learner import as_attributes
from verify.trials.rerun import rerun

TWINS = Path(__file__).with_name("twins.py")
GRADIENTS = {"convex": "box:2:-1:1", "feedback": "gradient"}
CONTEXTS = {"arms": 3, "contexts": 2, "options": {"alpha": 0.5}}


@pytest.fixture
def compared(audited):
    def compare(learner, reference, horizon=40, budget=20, **options):
        reference = reference if reference in REFERENCES else f"{TWINS}:{reference}"
        return audited(f"{TWINS}:{learner}", budget, reference=reference, bound=None, horizon=horizon, **options)

    return compare


def rejection(certificate, **changes):
    with pytest.raises(Rejected) as error:
        check(replace(certificate, evidence=replace(certificate.evidence, **changes)), KnownClaims().oracles())
    return str(error.value)


def play_again(certificate, **changes):
    rerun(None, certificate.statement, replace(certificate.evidence, **changes), [TWINS])


@pytest.mark.parametrize(
    ("learner", "reference", "options", "how"),
    [
        ("Shuffled", "ucb1", {"arms": 3}, "scores"),
        ("CountsRounds", "ucb1", {"arms": 3, "delay": 5}, "scores"),
        ("Shuffled", "InTurn", {"arms": 3}, "actions"),
        ("Shuffled", "Remembers", {"arms": 3}, "actions"),
        ("UCB", "Shuffled", {"rewards": "bernoulli"}, "actions"),
        ("LinUCB", "linucb", CONTEXTS, "scores"),
        ("SingleAdaGrad", "adagrad", GRADIENTS, "iterates"),
        ("StartsElsewhere", "adagrad", GRADIENTS, "iterates"),
        ("ThompsonRemembers", "Thompson", {"budget": 1.5}, "frequencies"),
        ("GreedyRandomTies", "Greedy", {"budget": 1.5}, "frequencies"),
    ],
)
def test_an_innocent_variation_is_not_blamed(compared, learner, reference, options, how):
    certificate = compared(learner, reference, **options)
    assert (certificate.verdict, certificate.evidence.compared) == ("supported", how)
    assert certificate.evidence.compared_rounds > 100
    assert max(explain(certificate).facts["coverage"]["adversaries"].values()) == [40]


def test_a_comparison_that_leaves_out_a_kind_of_adversary_is_no_pass(compared, monkeypatch):
    monkeypatch.setattr("verify.trials.auditing.comparing.pairs.Players.clock", itertools.count(step=1000).__next__)
    certificate = compared("UCB", "ucb1")
    assert certificate.verdict == "undecided"
    assert "did not pay for a comparison against" in certificate.evidence.reason


def test_rounding_that_a_small_ridge_magnifies_is_not_blamed_and_a_fault_still_is(compared):
    small = {"arms": 3, "contexts": 2, "options": {"ridge": 1e-5}}
    assert "rounding could explain" in compared("SingleLinUCB", "linucb", **small).evidence.reason
    small["options"]["reference.alpha"] = 2
    assert compared("SingleLinUCB", "linucb", **small).verdict == "refuted"


def test_a_default_of_the_learner_takes_the_place_of_the_references_own_tuning(compared):
    certificate = compared("LinUCB", "linucb", arms=3, contexts=2)
    assert (certificate.verdict, certificate.evidence.reference_call) == ("supported", "linucb(alpha=1.0)")


def test_the_learners_own_number_is_pointed_out_if_it_fits(compared):
    certificate = compared("LinUCB", "linucb", arms=3, contexts=2, options={"alpha": 0.3, "reference.alpha": None})
    assert (certificate.verdict, certificate.evidence.fits) == ("refuted", "alpha = 0.3")


def test_a_wrong_index_is_shown_by_the_scores_after_the_shortest_history(compared, reproduced):
    certificate = compared("Doubled", "ucb1")
    # No two bonuses differ until one arm has been played twice.
    assert (certificate.verdict, certificate.evidence.round) == ("refuted", 4)
    assert "after arm 0 gained" in explain(certificate).summary
    assert explain(certificate).summary.endswith("if the reference has alpha = 4")
    assert "at round 4 it plays" in reproduced(certificate)
    play_again(certificate)
    assert "tie" in rejection(certificate, expected=(Fraction(1), Fraction(10001, 10000)))
    played = int(certificate.evidence.played[0])
    barely_better = tuple(1 + Fraction(201, 10**6) * (arm != played) for arm in range(2))
    assert "tie" in rejection(certificate, expected=barely_better, round=40)
    with pytest.raises(Rejected, match="another way"):
        play_again(certificate, expected=tuple(score + 1 for score in certificate.evidence.expected))


@pytest.mark.parametrize(
    ("learner", "reference", "options"),
    [("Truncates", "UCB", {}), ("Doubled", "Remembers", {}), ("NoRoot", "LinUCB", CONTEXTS)],
)
def test_a_reference_that_shows_nothing_is_compared_by_its_actions(compared, learner, reference, options):
    certificate = compared(learner, reference, **options)
    assert (certificate.verdict, certificate.evidence.compared) == ("refuted", "actions")
    assert "chance" in rejection(certificate, pairs=certificate.evidence.pairs[:20])


def test_a_rate_that_cancels_shows_in_the_iterates(compared, reproduced):
    certificate = compared("Cancels", "adagrad", **GRADIENTS)
    assert (certificate.verdict, certificate.evidence.round) == ("refuted", 3)
    assert "at round 3 it plays" in reproduced(certificate)
    play_again(certificate)
    assert "rounding" in rejection(certificate, expected=certificate.evidence.played)


def test_a_wrong_posterior_shows_after_one_round(compared, reproduced):
    certificate = compared("EveryPullFails", "Thompson")
    found = certificate.evidence
    assert (certificate.verdict, found.compared, found.round) == ("refuted", "frequencies", 2)
    assert "fresh runs" in explain(certificate).summary and "in a share" in reproduced(certificate)
    play_again(certificate)


def test_random_points_are_compared_by_their_totals(compared, reproduced):
    certificate = compared("WiderSphere", "Sphere", convex="box:2:-1:1")
    assert (certificate.verdict, certificate.evidence.compared) == ("refuted", "totals")
    assert "and the reference" in reproduced(certificate)
    play_again(certificate)
    with pytest.raises(Rejected, match="other pairs"):
        play_again(certificate, first_seed=certificate.evidence.first_seed + 1)


def test_either_count_of_the_rounds_will_do_unless_one_is_named(compared):
    assert compared("CurrentRound", "ucb1").evidence.reference_call == "ucb1(round_offset=1)"
    assert compared("CurrentRound", "ucb1", options={"reference.round_offset": 0}).verdict == "refuted"


@pytest.mark.parametrize("name", ["alpha", "reference.alpha"])
def test_options_reach_the_reference(compared, name):
    assert compared("Doubled", "ucb1", options={name: 4}).verdict == "supported"


@pytest.mark.parametrize(
    ("reference", "options", "message"),
    [
        ("ucb1", {"options": {"reference.window": 3}}, "no parameter window: it has arms, alpha"),
        ("ucb1", {"options": {"reference.alpha": -1}}, r"ucb1\(alpha=-1\) failed to be built"),
        ("hedge", {}, "needs --feedback full"),
        ("linucb", {}, "plays contexts or points"),
    ],
)
def test_a_reference_that_does_not_fit_is_bad_input(compared, reference, options, message):
    with pytest.raises(BadInput, match=message):
        compared("UCB", reference, **options)


def test_an_option_for_no_reference_is_bad_input():
    with pytest.raises(BadInput, match="there is no reference"):
        verify.learner_claim(f"{TWINS}:UCB", bound="T", options={"reference.alpha": 1})


@pytest.mark.parametrize("name", REFERENCES)
def test_each_of_ours_follows_a_history_that_is_not_its_own(name):
    entry = REFERENCES[name]
    sets = {"arms": {"arms": 3}, "points": {"points": [[1, 0], [0, 1], [0.5, 0.25]]}, "contexts": CONTEXTS}
    game = sets.get(entry.plays, {"convex": "box:1:0:1"}) | {"feedback": "full" if entry.sees == "vector" else "bandit"}
    statement = verify.learner_claim(f"{TWINS}:UCB", reference=name, **game).statement
    harness, played = Harness(statement, None), games_for(statement, statement.decisions, 5000)[0]
    harness.calls = calls_through("Ours", {}, played, shows=False)
    setup = as_attributes(harness.setup(played) | {"factory": entry.load()})
    setup.progress = [0, 0]
    history = History(setup.game, 1, [[0.5], [0.25]] * 5 if entry.plays == "domain" else [2, 0] * 5)
    choice = Follower(setup, history, 0).choice(9)
    assert 0 <= choice[0] <= 1 if entry.plays == "domain" else choice in range(3)


def test_all_tests_of_a_claim_stay_within_the_budget():
    assert MAX_EXPERIMENTS * LEVEL + LEVEL / 2 + MAX_PAIRED_TESTS * PAIRED_LEVEL <= FALSE_ALARM
    win, loss, rounding = (Fraction(1), Fraction(0)), (Fraction(0), Fraction(1)), (Fraction(10**6 + 1), Fraction(10**6))
    assert float(paired_test([win] * 20)) >= 2 * 0.5**20
    assert float(paired_test([loss] * 30)) < PAIRED_LEVEL
    assert paired_test([win, loss] * 50 + [rounding] * 100) > 0.5
