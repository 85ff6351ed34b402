"""A pass says what it covered, stays inside the hypotheses, and can serve as a baseline."""

import json
import random
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from msgspec.structs import replace

import verify
from verify import BadInput
from verify.api.oracles import KnownClaims
from verify.checker import check
from verify.checker.games import least_gap
from verify.checker.statistics import rank_test
from verify.claims.errors import Rejected
from verify.report.explain import explain
from verify.trials.hypotheses import games_within

ZOO, BLAMED = (Path(__file__).with_name(name) for name in ("zoo.py", "blamed.py"))
STOCHASTIC = {"adversary": "stochastic", "regret": "pseudo"}
SHORT = {"arms": 2, "horizon": 400, "bound": "0.7*T", "budget": 1, "jobs": 1, "progress": False}


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    return verify.audit(f"{ZOO}:Exp3", out=tmp_path_factory.mktemp("baseline"), **SHORT)


def test_a_pass_names_its_adversaries_and_horizons_and_has_error_bars(passed):
    facts = passed.facts
    assert passed.verdict == "supported" and facts["regret_error"] > 0 and " ± " in passed.summary
    assert facts["coverage"]["adversaries"] == {"constant": [400], "changing": [400], "i.i.d.": [400]}
    assert "against constant, changing and i.i.d. adversaries, at T = 400" in str(passed)


def test_what_the_budget_skipped_leaves_it_undecided(passed, audited):
    certificate = audited(f"{BLAMED}:Remote", budget=1, horizon=4, bound="0.3*T + 1.5")
    assert certificate.verdict == "undecided"
    evidence = passed.certificate.evidence
    partial = replace(evidence, search=replace(evidence.search, skipped=("i.i.d. adversaries",)))
    with pytest.raises(Rejected):
        check(replace(passed.certificate, evidence=partial), KnownClaims().oracles())
    assert "did not pay for i.i.d. adversaries" in explain(replace(passed.certificate, evidence=partial)).summary


def test_a_failure_on_one_seed_in_ten_breaks_a_bound_in_expectation(audited):
    claim = STOCHASTIC | {"bound": "8*log(T)/Delta + 5", "horizon": 2000, "budget": 10}
    assert audited(f"{BLAMED}:Mostly", **claim).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "inside"), [("Delta <= 0.01", lambda gap: gap <= 0.01), ("Delta = 0.13", (0.13).__eq__)]
)
def test_games_are_made_on_the_edge_of_the_hypotheses(given, inside):
    statement = verify.learner_claim("a.py:B", bound="log(T)/Delta", given=given).statement
    games = games_within(statement, verify.Arms(3), 1000)
    assert all(inside(float(least_gap(game))) for game in games)
    assert {game.adversary.phases[0].bernoulli for game in games} == {True, False}


def test_hypotheses_choose_the_arms_and_the_horizons(audited):
    given = ["K >= 3", "300 <= T <= 600", "Delta >= 0.4"]
    certificate = audited("UCB", arms=None, budget=3, bound=r"\sum_{i:\Delta_i>0} 4\ln T/\Delta_i", given=given)
    evidence = certificate.evidence
    assert certificate.verdict == "supported" and set(evidence.search.horizons) <= set(range(300, 601))
    assert {run.game.decisions.count for run in (*evidence.experiments, *evidence.samples)} == {10}


def test_a_baseline_fails_a_worse_learner_that_still_meets_the_bound(passed, tmp_path):
    worse = verify.audit(f"{ZOO}:Sluggish", baseline=passed.path.parent, out=tmp_path, **SHORT)
    assert (worse.verdict, worse.exit_status) == ("refuted", 1) and "Worse than the baseline" in worse.summary
    assert verify.check(worse.path, claims=ZOO, rerun=True)
    even = tuple(replace(each, baseline=each.regrets) for each in worse.certificate.evidence.samples)
    with pytest.raises(Rejected):
        check(
            replace(worse.certificate, evidence=replace(worse.certificate.evidence, samples=even)),
            KnownClaims().oracles(),
        )
    twice = replace(worse.certificate.evidence, samples=2 * worse.certificate.evidence.samples)
    with pytest.raises(Rejected, match="not fresh"):
        check(replace(worse.certificate, evidence=twice), KnownClaims().oracles())
    same = verify.audit(f"{ZOO}:Shown", baseline=passed.path.parent, out=tmp_path, **SHORT)
    assert same.verdict == "supported" and same.facts["baseline"]["worse"] is False


@pytest.mark.parametrize(
    ("change", "message"), [({"arms": 3}, "actions"), ({"horizon": 500}, "horizon"), ({"feedback": "full"}, "feedback")]
)
def test_a_baseline_about_another_game_is_refused(passed, change, message):
    with pytest.raises(BadInput, match=f"another game: it differs in its {message}"):
        verify.audit(f"{ZOO}:Exp3", baseline=passed.path.parent, **SHORT | change)


def test_the_rank_test_keeps_its_level_and_ties_count_for_nothing():
    values = list(map(Fraction, range(12)))
    splits = [(first, [x for x in values if x not in first]) for first in combinations(values, 5)]
    p_values = [float(rank_test([split])) for split in splits]
    assert all(sum(p <= level for p in p_values) <= level * len(splits) for level in (0.005, 0.02, 0.1, 0.5))
    assert min(p_values) < 0.005 and rank_test([(values[:1] * 12, values[:1] * 24)]) == 1
    chance = random.Random(0)
    shifted = [([chance.gauss(0, 1) for _ in range(12)], [chance.gauss(1.3, 1) for _ in range(24)]) for _ in range(8)]
    assert rank_test(shifted) < 1e-7


def test_repeated_values_sweep(cli):
    claims = verify.learner_claim("a.py:B", bound="alpha*T", arms=[2, 10], options={"alpha": (0.1, "=min(K, 3)")})
    assert [claim.id.rpartition("/")[2] for claim in claims][:2] == ["arms=2,alpha=0.1", "arms=2,alpha=min(K,3)"]
    assert (claims[2].statement.decisions, claims[2].statement.given) == (verify.Arms(10), ("alpha = 0.1",))
    laws = verify.learner_claim("a.py:B", bound="T", rewards=["bernoulli", "gaussian:2"])
    assert [(each.statement.bernoulli, each.statement.noise) for each in laws] == [(True, None), (False, 2)]
    claim = ("--bound", "0.3*T", "--horizon", 100, "--adversary", "stochastic", "--budget", 1, "--jobs", 1, "--json")
    done = cli("audit", f"{BLAMED}:UCB", "--arms", 2, "--with", "c=max(1, 0),1000", *claim)
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["supported", "refuted"]
    assert done.returncode == 1
