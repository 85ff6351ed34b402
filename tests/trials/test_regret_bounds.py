import math
import random
from fractions import Fraction

import pytest
from msgspec.structs import replace

import verify
from verify.api.oracles import KnownClaims
from verify.certificates.figures import check_figures, statistic_of
from verify.checker import check
from verify.checker.bounds import terms_of
from verify.checker.games import regret_range
from verify.claims.errors import Rejected
from verify.claims.trials import TrialStatement
from verify.report.explain import explain

HORIZON = 10_000


def player(share):
    """Its regret is a random part, about `share`, of the way up the game's range."""

    def play(game, seeds, effort):
        least, most = regret_range(TrialStatement("", "", "expected", "adaptive", "arms"), game)
        start = max(least, 0)
        return [float(start + (most - start) * share * random.Random(seed).uniform(0.9, 1)) for seed in seeds]

    return play


def declared(play, **changes):
    usual = {"bound": "2*sqrt(K*T)", "regret": "expected", "adversary": "oblivious", "decisions": "arms"}
    usual |= {"settings": lambda effort: [verify.Setting(verify.Arms(2), HORIZON, stock=8)]}
    return verify.regret_bound("toy", play, text="A toy.", **usual | changes)


def recheck(certificate, claim=None):
    check_figures(check(certificate, KnownClaims([claim] if claim else []).oracles(rerun=claim is not None)))


def with_experiment(certificate, *, recomputed=False, **changes):
    experiment = replace(certificate.evidence.experiments[-1], **changes)
    if recomputed:
        terms = terms_of(certificate.statement, experiment.game)
        experiment = replace(experiment, statistic=statistic_of(terms, experiment.regrets, experiment.planned))
    return replace(certificate, evidence=replace(certificate.evidence, experiments=(experiment,)))


@pytest.fixture(scope="module", params=["expected", "high probability"])
def refuted(request):
    claim = declared(player(0.5), regret=request.param, parameters={"delta": Fraction(1, 20)})
    certificate = verify.certify(claim)
    assert certificate.verdict == "refuted" and certificate.trusts == ("trials",)
    return claim, certificate


def test_a_gross_violation_is_confirmed_in_a_few_fresh_trials(refuted):
    claim, certificate = refuted
    [experiment] = certificate.evidence.experiments
    assert len(experiment.regrets) <= 10 and experiment.first_seed >= certificate.evidence.search.seeds[1]
    recheck(certificate, claim)


def test_a_true_bound_is_supported_with_its_power_measured():
    faults = {"greedy": player(0.9), "a hair worse": player(0.011), "NaN": lambda game, seeds, effort: [math.nan]}
    claim = declared(player(0.01), faults=faults)
    certificate = verify.certify(claim)
    assert certificate.verdict == "supported" and set(certificate.evidence.caught) == {"greedy", "NaN"}
    assert "refuted 2 of 3 deliberately false variants" in explain(certificate).summary
    recheck(certificate, claim)
    toothless = replace(certificate.evidence, caught={"greedy": certificate.evidence.experiments[0]})
    with pytest.raises(Rejected, match="do not break"):
        recheck(replace(certificate, evidence=toothless))


def test_catching_no_planted_fault_is_undecided():
    assert verify.certify(declared(player(0.01), faults={"harmless": player(0.01)})).verdict == "undecided"


def test_a_violation_too_slight_to_confirm_is_undecided():
    gap = verify.Setting(verify.Arms(2), HORIZON, stock=1)
    claim = declared(lambda game, seeds, effort: [283.0] * len(seeds), settings=lambda _: [gap])
    assert verify.certify(claim).verdict == "undecided"


@pytest.mark.parametrize("seed", range(5))
def test_a_true_bound_is_supported_though_single_trials_are_far_above_it(seed):
    def erratic(game, seeds, effort):
        return [random.Random(seed).choice([-3000.0, 3400.0]) for seed in seeds]

    switch = verify.Adversary((verify.Phase(((1, 0),), HORIZON // 3), verify.Phase(((0, 1),))))
    setting = verify.Setting(verify.Arms(2), HORIZON, adversaries=[switch], stock=0)
    claim = declared(erratic, settings=lambda _: [setting], rounds=(5e4, 5e4, 5e4))
    assert verify.certify(claim, verify.Effort(seed=seed)).verdict == "supported"


def test_rounding_never_refutes_a_tight_bound():
    def a_hair_above(game, seeds, effort):
        return [100.0000003] * len(seeds)

    gap = verify.Setting(verify.Arms(2), HORIZON, stock=1)
    claim = declared(a_hair_above, bound="sqrt(T)", regret="high probability", failure="0", settings=lambda _: [gap])
    assert verify.certify(claim).verdict == "supported"


def test_a_bound_no_better_than_the_trivial_one_is_vacuous():
    certificate = verify.certify(declared(player(1), bound="T + 1"))
    assert certificate.verdict == "vacuous"
    later = verify.certify(declared(player(1), bound="1000*sqrt(T)"))
    assert later.verdict == "undecided" and later.evidence.informative_from == 10**6 + 1
    with pytest.raises(Rejected, match="undecided"):
        recheck(replace(later, verdict="vacuous", evidence=replace(later.evidence, informative_from=None)))


@pytest.mark.parametrize(
    ("bound", "family", "decisions", "verdict"),
    [
        ("K*T/8", "arms", verify.Arms(2), "refuted"),
        ("K*T/8", "arms", verify.Arms(8), "undecided"),
        ("n*T/8", "convex", verify.Simplex(8), "undecided"),
        ("K*T", "arms", verify.Arms(2), "vacuous"),
        ("K*T", "arms", verify.Arms(8), "vacuous"),
        ("n*T", "convex", verify.Simplex(8), "vacuous"),
        ("T + 1", "arms", verify.Arms(8), "vacuous"),
        ("K*T/8", verify.Arms(8), verify.Arms(8), "vacuous"),
    ],
    ids=str,
)
def test_one_large_set_does_not_make_a_bound_vacuous_on_all(bound, family, decisions, verdict):
    settings = [verify.Setting(decisions, HORIZON, stock=8)]
    claim = declared(player(1), bound=bound, decisions=family, settings=lambda _: settings)
    assert verify.certify(claim).verdict == verdict


def test_at_one_horizon_only_two_arms_stand_for_any_number():
    settings = [verify.Setting(verify.Arms(8), HORIZON, stock=8)]
    certificate = verify.certify(declared(player(1), bound="T + 1", settings=lambda _: settings))
    with pytest.raises(Rejected, match="undecided"):
        recheck(replace(certificate, statement=replace(certificate.statement, horizon=HORIZON)))


def test_a_seed_repeats_and_another_differs():
    first, again, other = (verify.certify(declared(player(0.01)), verify.Effort(seed=s)).evidence for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("verdict", ["proved", "supported", "vacuous", "crashed", "undecided"])
def test_an_altered_verdict_is_rejected(refuted, verdict):
    with pytest.raises(Rejected):
        recheck(replace(refuted[1], verdict=verdict))


@pytest.mark.parametrize(
    "changes",
    [{"bound": "T/2"}, {"scale": Fraction(20)}, {"gains": (Fraction(0), Fraction(1, 2))}, {"given": ("T < 100",)}],
)
def test_an_altered_statement_is_rejected_even_with_its_statistic_recomputed(refuted, changes):
    forged = replace(refuted[1], statement=replace(refuted[1].statement, **changes))
    with pytest.raises(Rejected):
        recheck(forged)
    if "given" not in changes:
        with pytest.raises(Rejected):
            recheck(with_experiment(forged, recomputed=True))


@pytest.mark.parametrize(
    "changes",
    [{"bound": 1.0}, {"least": 50.0}, {"most": 6000.0}, {"mean": 1.0}, {"exceeding": 0}, {"p_value": 1e-30},
     {"adversary": "adaptive"}],
)  # fmt: skip
def test_an_altered_statistic_is_rejected(refuted, changes):
    statistic = replace(refuted[1].evidence.experiments[0].statistic, **changes)
    with pytest.raises(Rejected, match="statistic"):
        recheck(with_experiment(refuted[1], statistic=statistic))


def test_an_adversary_of_a_wider_class_refutes_nothing(refuted):
    game = refuted[1].evidence.experiments[0].game
    watching = verify.Adversary((verify.Phase(((0, 1), (1, 0)), pick="last action"),))
    with pytest.raises(Rejected, match="adaptive"):
        recheck(with_experiment(refuted[1], game=replace(game, adversary=watching), recomputed=True))


def test_too_few_trials_impossible_values_stale_seeds_and_too_many_tests_are_rejected(refuted):
    certificate = refuted[1]
    [experiment] = certificate.evidence.experiments
    many = tuple(replace(experiment, first_seed=experiment.first_seed + 10**5 * k) for k in range(5))
    for forged, objection in [
        (with_experiment(certificate, regrets=experiment.regrets[:3], recomputed=True), "undecided"),
        (with_experiment(certificate, regrets=(Fraction(HORIZON + 1),) * 6, recomputed=True), "outside"),
        (with_experiment(certificate, first_seed=certificate.evidence.search.seeds[0]), "fresh"),
        (with_experiment(certificate, planned=10**9), "trials"),
        (with_experiment(certificate, regrets=(Fraction(12_001, 3),) * 6, recomputed=True), "decimal"),
        (replace(certificate, evidence=replace(certificate.evidence, experiments=many)), "tests"),
    ]:
        with pytest.raises(Rejected, match=objection):
            recheck(forged)


def test_forged_values_pass_the_checker_and_are_caught_by_rerun():
    claim = declared(player(0.01))
    certificate = verify.certify(claim)
    forged = replace(with_experiment(certificate, regrets=(Fraction(4000),) * 12, recomputed=True), verdict="refuted")
    recheck(forged)
    with pytest.raises(Rejected, match="the regret is"):
        recheck(forged, claim)
    with pytest.raises(Rejected, match="--claims"):
        check(forged, KnownClaims().oracles(rerun=True))
