"""The errors in the GH.P paper: their known values, and that the search finds them without being handed a witness."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest

from bandit_algorithms.rationals import point
from verify import Effort, at_least, certify
from verify.certificates.sides import weigh
from verify.maths.comparison import OutsideHypotheses
from verify.papers.geometric_hedge import (
    algorithm,
    any_dimension,
    appendix,
    combining,
    confidence,
    confidence_proof,
    discretisation,
    estimates,
    first_term,
    other_terms,
    potential,
)
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.runner.loading import claims_in
from verify.trials.rounds import Round, round_claim
from verify.trials.rounds.games import Cluster, DecisionSet, History, Match, TunedGame, Turn
from verify.trials.rounds.long_games import long_matches
from verify.trials.rounds.replay import Rules
from verify.trials.rounds.strategies import histories
from verify.trials.rounds.watching import play, watched_rounds

QUICK = Effort("quick")


def sides(claim, case, name):
    [relation] = [relation for relation in claim(case) if name in relation.name]
    assert relation.holds() is False
    return float(relation.left), float(relation.right)


def test_known_witnesses_have_their_known_values():
    opening = algorithm.Opening(DecisionSet(2, (point(1, 1),)), 100)
    assert sides(algorithm.distribution, opening, "(1, 1)") == pytest.approx((-0.0323, 0), abs=5e-5)
    ratio = sides(potential.potential, potential.WITH_THEOREM_PARAMETERS, "first member")
    assert ratio == pytest.approx((1.00097781, 1.00096825), abs=5e-9)
    assert sides(potential.summed, potential.IN_ONE_ROUND, "") == pytest.approx((0.0016168, 0.0015289), abs=5e-8)
    means = sides(confidence_proof.quadratic_step, confidence_proof.CROWDED_AXIS, "(0, -1, -1, -1, -1)")
    assert means == pytest.approx((1.000473, 1.000411), abs=1e-6)
    # The rare draw is followed in the first round only, out of 100.
    assert sides(confidence.optimism, confidence.ONE_RARE_DRAW, "failure at x = (1/190") == pytest.approx(
        (2.8e-5, 1.2e-6), rel=0.03
    )


def test_the_witnesses_in_the_manual_have_the_values_that_it_gives():
    cluster = Cluster(point(0, 0, 0, 0), point("1e-8", 0, 0, 0), 60_000)
    game = TunedGame(DecisionSet(4, (point(0, 0, "1/100", "-1/100"),), cluster), 16, Fraction("1e-8"), Fraction(8))
    rare = sides(confidence.optimism, Match(game, (point(1, 1, 1, 1),), depth=1), "failure at x = (0, 0, 1/100")
    assert rare == pytest.approx((1.66e-5, 1.8e-6), rel=0.01)

    game, gain = TunedGame(DecisionSet(2), 1, Fraction(1, 2), Fraction(1, 3)), point(1, 1)
    assert sides(confidence_proof.markov, Match(game, (gain,)), "first inequality at x = (1, 0)") == (0.5, 0)
    z = sides(confidence_proof.start, History(game, (Turn(gain, point(0, 1)),)), "(1, 0)")
    assert z == pytest.approx((1.0187, 1), abs=5e-5)

    alone = Match(TunedGame(DecisionSet(1), 1, Fraction(1, 2), Fraction(2)), (point(1),))
    assert sides(combining.lower, MatchWithDelta(alone, Fraction("0.37")), "failure") == (1, 0.37)


def unaided(claim):
    plan = replace(claim.plan, examples=())
    return type(claim)(claim.id, claim.statement, {}, claim.predicate, plan)


@pytest.mark.parametrize(
    "claim",
    [
        algorithm.distribution,
        confidence.optimism,
        confidence_proof.markov,
        confidence_proof.quadratic_step,
        confidence_proof.start,
        potential.summed,
        combining.lower,
    ],
    ids=lambda claim: claim.id,
)
def test_the_search_finds_a_short_witness_unaided(claim):
    certificate = certify(unaided(claim), replace(QUICK, seed=1))
    assert certificate.verdict == "refuted"
    assert len(str(certificate.evidence.simplest.case)) < 450


def test_the_search_finds_the_dropped_spanner_term_and_not_only_the_equals_sign():
    evidence = certify(unaided(potential.potential), QUICK).evidence
    assert all("spanner" in witness.sides.name for witness in (evidence.simplest, evidence.worst))
    assert [relation.holds() for relation in potential.potential(potential.IN_ONE_ROUND)] == [False] * 3


def test_rounding_at_a_vast_horizon_is_no_witness_against_the_compiled_learner():
    game = TunedGame(DecisionSet(2), 10**12, Fraction(1, 2), Fraction(2 * 10**6))
    with pytest.raises(OutsideHypotheses, match="T ≤"):
        algorithm.algorithm(History(game, (Turn(point(1, 0), point(1, 0)),)))


def test_a_tree_too_deep_to_walk_is_refused():
    match = Match(TunedGame(DecisionSet(1), 5_000, Fraction(1, 2), Fraction(1)), (point(1),))
    with pytest.raises(OutsideHypotheses, match="enumerated"):
        confidence.optimism(match)


@pytest.mark.parametrize(
    ("fault", "check"),
    [
        ("no confidence bonus", "weights"),
        ("the bonus's sign flipped", "weights"),
        ("the bonus's sign flipped", "trace"),
        ("the identity for C⁻¹", "weights"),
        ("the identity for C⁻¹", "trace"),
        ("η/100", "weights"),
        ("η×100", "exponent"),
        ("γ = 0", "mixture"),
        ("uniform play", "mixture"),
    ],
)
def test_each_fault_in_the_compiled_learner_breaks_its_own_check(fault, check):
    game = TunedGame(DecisionSet(2, (point(1, 1),)), 50_000, Fraction(1, 14), Fraction(10))
    history = History(game, (Turn(point(1, 0), point(1, 0)),) * 2)

    def holds(**fault):
        [relation] = [relation for relation in algorithm.algorithm(history, **fault) if check in relation.name]
        return relation.holds()

    assert holds() is True
    assert holds(**algorithm.algorithm.plan.faults[fault]) is False


def test_the_watch_hands_over_a_suspect_that_short_histories_cannot_reach():
    @round_claim("stays-likely", over=histories(rounds=1), weight=0.1)
    def stays_likely(played: Round):
        """No point's weight falls far behind that of e₁."""
        game, totals = played.state.constants, played.totals
        exponents = game.exponents(totals.estimates, totals.variances)
        return [at_least(exponent + 3, exponents[0]) for exponent in exponents]

    certificate = certify(stays_likely, Effort("standard"))
    assert certificate.verdict == "refuted"
    assert len(certificate.evidence.simplest.case["turns"]) > 3


def test_the_watch_sees_the_probabilities_that_its_own_sums_imply():
    [match] = long_matches(1, 300, 1, seed=0)
    *_, before, last = watched_rounds(play(match))
    assert last.state.p == pytest.approx(before.next_state().p, rel=1e-9)
    assert abs(last.state.p - 1 / len(last.state.p)).max() > 0.01


SECTIONS = [algorithm, any_dimension, appendix, combining, confidence, confidence_proof]
SECTIONS += [discretisation, estimates, first_term, other_terms, potential]
WITH_FAULTS = [
    claim for section in SECTIONS for claim in claims_in(section).values() if getattr(claim.statement, "faults", ())
]


@pytest.mark.parametrize("claim", WITH_FAULTS, ids=lambda claim: claim.id)
def test_no_seed_can_miss_a_planted_fault(claim):
    def exposes(case, fault):
        with suppress(OutsideHypotheses):
            return weigh(lambda: claim(case, **fault)).holds is False

    faults = claim.plan.faults.items()
    assert [name for name, fault in faults if not any(exposes(case, fault) for case in claim.plan.examples)] == []


def test_eq_13_tests_the_variance_that_the_theorem_assumes_of_it():
    # Estimates five times too large leave (13)'s own sides as they are.
    history = History(TunedGame(DecisionSet(2), 1, Fraction(1, 2), Fraction(1)), (Turn(point(1, 0), point(1, 0)),))
    relations = first_term.variance_bound(history, rules=Rules(estimate=5))
    assert [(relation.name, relation.holds()) for relation in relations] == [("", True), ("the variance of Y", False)]
