"""The real river, and our own learners. SMPyBandits needs its own environment: see `make smpybandits`."""

import pytest

import verify
from bandit_algorithms.learners import Exp3


def test_rivers_exp3_overflows(audited, reproduced):
    certificate = audited("river.bandit:Exp3", options={"gamma": 0.1}, budget=60)
    assert (certificate.verdict, certificate.evidence.round, certificate.evidence.seed) == ("crashed", 14_269, 0)
    assert "ValueError" in reproduced(certificate)


def test_rivers_exp3_tuned_to_the_horizon_meets_its_bound(audited):
    assert audited("river.bandit:Exp3", horizon=20_000, bound="exp3/regret", budget=16).verdict == "supported"


def test_rivers_exp3_has_the_probabilities_of_ours(audited):
    options = {"bound": None, "reference": "exp3", "arms": 3, "horizon": 60, "options": {"gamma": 0.3}}
    assert audited("river.bandit:Exp3", budget=60, **options).verdict == "supported"


def test_a_librarys_audit_is_played_again_from_the_file_that_it_names(tmp_path):
    claim = verify.learner_claim("river.bandit:Exp3", arms=2, horizon=300, bound="sqrt(T)/4")
    [result] = verify.run(claim, out=tmp_path, jobs=1).results
    assert result.verdict == "refuted"
    assert [checked.rejection for checked in verify.check(result.path, claims=claim.code_files(), rerun=True)] == [""]


@pytest.mark.parametrize(
    ("learner", "reference", "options"),
    [
        ("Exp3P", "exp3p", {"delta": 0.01}),
        ("Hedge", "hedge", {"feedback": "full"}),
        ("GHP", "ghp", {"points": [[1, 0], [0, 1], [0.5, 0.25]], "horizon": 1000}),
    ],
)
def test_our_compiled_learners_have_the_probabilities_of_the_references(audited, learner, reference, options):
    options = {"bound": None, "horizon": 100, "reference": reference, "budget": 60} | options
    assert audited(f"bandit_algorithms.learners:{learner}", **options).verdict == "supported"


def test_a_gain_of_5_in_10_is_a_half(audited):
    def unscaled(arms, horizon, seed, gamma):
        return Exp3(arms, horizon, seed, gamma=gamma, gain_range=(0, 20))

    options = {"bound": None, "reference": "exp3", "horizon": 30, "range": (0, 10), "options": {"gamma": 0.1}}
    assert audited(Exp3, budget=60, **options).verdict == "supported"
    found = audited(unscaled, budget=60, **options).evidence
    assert found.round == 2 and found.shown[0] - 0.5 == pytest.approx((found.expected[0] - 0.5) / 2, rel=1e-3)
