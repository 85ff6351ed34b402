"""A correct learner is not blamed, whatever its style."""

import runpy
from pathlib import Path

import pytest

STYLES, BLAMED = (Path(__file__).with_name(name) for name in ("styles.py", "blamed.py"))
AUDITS = runpy.run_path(str(STYLES))["AUDITS"]
STOCHASTIC = {"adversary": "stochastic", "regret": "pseudo", "bound": "2*sqrt(K*T*log(T))"}


@pytest.mark.parametrize("name", AUDITS)
def test_a_learner_in_the_style_of_a_library(audited, name):
    certificate = audited(f"{STYLES}:{name}", **{"horizon": 1000, "budget": 2} | AUDITS[name])
    assert certificate.verdict == "supported" or (name, certificate.verdict) == ("Sleeps", "undecided")


@pytest.mark.parametrize(
    ("name", "options", "call"),
    [
        ("TwoStreams", {"probabilities": "probabilities"}, "TwoStreams(arms=K, horizon=T, seed=seed)"),
        ("WithRng", {}, "WithRng(arms=K, horizon=T)"),
        ("Dartboard", {"feedback": "full", "bound": "0.2*T"}, "update(gains=each gain)"),
    ],
)
def test_it_is_called_as_its_names_say(audited, name, options, call):
    certificate = audited(f"{BLAMED}:{name}", budget=5, horizon=2000, **options)
    assert certificate.verdict == "supported" and call in certificate.evidence.calls


def test_a_slow_learner_uses_its_budget_and_does_not_hang(audited):
    assert audited(f"{BLAMED}:Remote", timeout=0.3, budget=1, horizon=200).verdict == "undecided"


def test_pseudo_regret_with_delta_is_a_claim_with_that_confidence(audited, reproduced):
    claim = STOCHASTIC | {"bound": "8*log(T/delta)/Delta + 5", "horizon": 2000, "options": {"p": 0.4}}
    held = audited(f"{BLAMED}:Mostly", delta=0.5, **claim)
    assert (held.statement.regret, held.verdict) == ("high probability pseudo", "supported")
    broken = audited(f"{BLAMED}:Mostly", delta=0.05, **claim)
    assert broken.verdict == "refuted" and "too often above the bound" in reproduced(broken)
