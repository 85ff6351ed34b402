"""Faults are found, right learners pass, and every failure comes with a script that shows it."""

import math
import random
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

import verify
from verify.api.oracles import KnownClaims
from verify.checker import check
from verify.claims.errors import Rejected
from verify.claims.trials import Search, Trials
from verify.report.explain import explain

ZOO = Path(__file__).with_name("zoo.py")


def rerun(certificate, *files):
    check(certificate, KnownClaims(files=files).oracles(rerun=True))


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        ("WrongSign", {}),
        ("UCB", {"horizon": 2000}),
        ("NeverTheLastArm", {"arms": 5, "horizon": 1000}),
        ("Greedy", {"horizon": 2000, "delta": 0.05, "adversary": "stochastic"}),
    ],
)
def test_a_broken_bound_is_refuted_and_reproduced(audited, reproduced, learner, options):
    certificate = audited(learner, **options)
    assert certificate.verdict == "refuted"
    assert "above the bound" in reproduced(certificate)
    rerun(certificate, ZOO)


def test_a_right_learner_is_supported_at_horizons_that_the_audit_chose(audited):
    certificate = audited("Shown", budget=3, bound="exp3/regret")
    horizons = certificate.evidence.search.horizons
    assert certificate.verdict == "supported" and horizons[0] == 200 and horizons[-1] >= 40_000


def test_only_an_adversary_of_the_stated_class_refutes(audited):
    assert audited("UCB", budget=1, horizon=2000, adversary="stochastic", regret="pseudo").verdict == "supported"


def test_rare_catastrophes_refute_a_high_probability_bound_and_every_seed_is_plotted(audited):
    certificate = audited("RareCatastrophe", budget=8, horizon=300, delta=0.005, bound="200")
    assert certificate.verdict == "refuted"
    regrets = certificate.evidence.experiments[-1].regrets
    [plot] = [detail for detail in explain(certificate).details if isinstance(detail, verify.Plot)]
    assert plot.series[0].y == tuple(map(float, regrets)) and sum(regrets) / len(regrets) < 200


@pytest.mark.parametrize(
    ("learner", "cause", "round", "shown"),
    [
        ("BoolAction", "illegal action", 1, "AssertionError"),
        ("FloatAction", "illegal action", 1, "AssertionError"),
        ("NegativeAction", "illegal action", 1, "AssertionError"),
        ("LateNaN", "illegal action", 30_000, "(30000, nan)"),
        ("Unnormalised", "bad probabilities", 1, "AssertionError"),
        ("DividesByGain", "exception", 100, "ZeroDivisionError"),
    ],
)
def test_a_crash_names_its_round(audited, reproduced, learner, cause, round, shown):
    shown_as = "probabilities" if cause == "bad probabilities" else ""
    certificate = audited(learner, budget=8, horizon=200 if round < 200 else None, probabilities=shown_as)
    assert (certificate.verdict, certificate.evidence.cause, certificate.evidence.round) == ("crashed", cause, round)
    assert shown in reproduced(certificate)


def test_a_forged_crash_is_caught_by_rerun_and_no_file_is_loaded_unasked(audited):
    certificate = audited("DividesByGain", horizon=200)
    rerun(certificate, ZOO)
    with pytest.raises(Rejected, match="round 100"):
        rerun(replace(certificate, evidence=replace(certificate.evidence, round=7)), ZOO)
    innocent = replace(certificate.statement.subject, name="zoo.py:Exp3")
    with pytest.raises(Rejected, match="does not fail"):
        rerun(replace(certificate, statement=replace(certificate.statement, subject=innocent)), ZOO)
    for name, files in [(f"{ZOO}:DividesByGain", []), ("zoo.py:random.seed", [ZOO]), ("os:system", [ZOO])]:
        statement = replace(certificate.statement, subject=replace(innocent, name=name))
        with pytest.raises(Rejected, match="--claims"):
            rerun(replace(certificate, statement=statement), *files)


def test_draws_must_match_the_probabilities(audited, reproduced):
    certificate = audited("DrawsWithoutExploring", horizon=300, probabilities="probabilities")
    assert certificate.verdict == "refuted" and "draws do not match" in explain(certificate).summary
    assert "its draws are off" in reproduced(certificate)
    rerun(certificate, ZOO)
    fair = replace(certificate.evidence, expected=tuple(map(Fraction, certificate.evidence.happened)))
    with pytest.raises(Rejected, match="chance"):
        check(replace(certificate, evidence=fair), KnownClaims().oracles())


def test_a_reference_finds_the_first_round_that_differs(audited, reproduced, tmp_path):
    (tmp_path / "late.py").write_text(
        f"import runpy\nShown = runpy.run_path({str(ZOO)!r})['Shown']\n"
        "class Late(Shown):\n    def estimate(self, arm, gain):\n"
        "        return super().estimate(arm, gain) + 0.1 * (self.t == 17)\n"
    )
    certificate = audited(f"{tmp_path}/late.py:Late", bound=None, reference=f"{ZOO}:Shown", horizon=100)
    assert certificate.verdict == "refuted" and certificate.evidence.round == 18
    assert "AssertionError" in reproduced(certificate)
    rerun(certificate, tmp_path / "late.py", ZOO)
    agreed = Trials(Search(0, 0, 0, (0, 0)), (), compared_rounds=100)
    with pytest.raises(Rejected, match="fails otherwise"):
        rerun(replace(certificate, verdict="supported", evidence=agreed), tmp_path / "late.py", ZOO)
    with pytest.raises(Rejected, match="rounding"):
        check(replace(certificate, evidence=replace(certificate.evidence, drift=Fraction(1))), KnownClaims().oracles())


def test_rounding_that_grows_along_a_history_is_no_difference(audited):
    def exp3_on_losses(order):
        class Learner:
            def __init__(self, arms, horizon, seed):
                self.losses, self.rng = [0.0] * arms, random.Random(seed)

            def probabilities(self):
                weights = [math.exp(-0.3 * (loss - min(self.losses))) for loss in self.losses]
                return [w / sum(weights) if order else w * (1 / sum(weights)) for w in weights]

            def select(self):
                return self.rng.choices(range(len(self.losses)), self.probabilities())[0]

            def update(self, arm, loss):
                self.losses[arm] += loss / max(self.probabilities()[arm], 1e-100)

        return Learner

    certificate = audited(exp3_on_losses(0), reference=exp3_on_losses(1), bound=None, losses=True, arms=3)
    assert certificate.verdict == "supported" and certificate.evidence.compared_rounds > 1000


def test_a_bound_that_says_nothing_is_vacuous_and_says_from_where_it_would(audited):
    certificate = audited("Exp3", budget=1, bound="100*sqrt(T)", horizon=100)
    assert certificate.verdict == "vacuous" and certificate.evidence.informative_from == 10_001


class Uniform:
    def __init__(self, arms, rng):
        self.arms, self.rng = arms, rng

    def select(self):
        return (self.rng or random).randrange(self.arms)

    def update(self, arm, gain):
        pass


@pytest.mark.parametrize(
    ("generator", "seeding", "words"),
    [
        (lambda seed: random.Random(seed), "own", ""),
        (lambda seed: random.Random(0), "ignored", "ignores its seed"),
        (lambda seed: random.seed(0), "ignored", "ignores its seed"),
        (lambda seed: random.Random(), "unfixed", "does not fix"),
        (lambda seed: None, "global", "does not fix"),
    ],
)
def test_the_verdict_says_what_fixes_the_randomness(audited, generator, seeding, words):
    certificate = audited(lambda arms, horizon, seed: Uniform(arms, generator(seed)), horizon=1000)
    assert (certificate.verdict, certificate.evidence.seeding) == ("refuted", seeding)
    assert words in explain(certificate).summary


@pytest.mark.parametrize(
    ("generator", "seeding"),
    [
        (lambda seed: None, "deterministic"),
        (np.random.default_rng, "deterministic"),
        (lambda seed: np.random.default_rng(0), "ignored"),
        (lambda seed: np.random.RandomState(0), "ignored"),
    ],
)
def test_only_a_generator_that_starts_alike_for_all_seeds_earns_the_caveat(audited, generator, seeding):
    def first_arm(arms, horizon, seed):
        return SimpleNamespace(rng=generator(seed), select=lambda: 0, update=lambda arm, gain: None)

    certificate = audited(first_arm, horizon=1000)
    assert certificate.evidence.seeding == seeding
    assert ("ignores its seed" in explain(certificate).summary) == (seeding == "ignored")
