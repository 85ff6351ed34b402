"""Each test's false-alarm rate is measured where its hypothesis only just holds, at a level loose enough to see."""

import random
from fractions import Fraction
from functools import partial

import pytest
from flint import arb
from scipy.stats import binom

import verify
from verify.checker import trials
from verify.checker.statistics import (
    FALSE_ALARM,
    LEVEL,
    MAX_EXPERIMENTS,
    STAKES,
    betting_test,
    binomial_tail,
    count_test,
)
from verify.trials.refining import refine

LOOSE = 0.1


def alarms(p_value, runs):
    chance = random.Random(1)
    return sum(bool(p_value(chance) <= LOOSE) for _ in range(runs))


def keeps_its_rate(count, runs, level=LOOSE):
    return count <= binom.isf(1e-3, runs, level)


def test_the_levels_and_the_stakes_add_up():
    assert (MAX_EXPERIMENTS + 1) * LEVEL == FALSE_ALARM == Fraction(1, 10**6)
    assert sum(STAKES.values()) == 1


@pytest.mark.parametrize(("count", "size", "chance"), [(0, 5, 0.2), (6, 6, 0.05), (9, 40, 0.05), (700, 3000, 0.2)])
def test_the_binomial_tail_is_scipys(count, size, chance):
    assert float(binomial_tail(count, size, arb(chance))) == pytest.approx(binom.sf(count - 1, size, chance), rel=1e-9)


@pytest.mark.parametrize("failure", [0.05, 0.2])
def test_the_binomial_test_keeps_its_rate(failure):
    count = alarms(lambda c: binomial_tail(sum(c.random() < failure for _ in range(80)), 80, arb(failure)), 2000)
    assert count > 50 and keeps_its_rate(count, 2000)


@pytest.mark.parametrize("share", [Fraction(1, 2), Fraction(1, 10), Fraction(9, 10)])
def test_the_betting_test_keeps_its_rate_though_it_looks_after_every_trial(share):
    def p_value(chance):
        values = [Fraction(70 if chance.random() < share else -30) for _ in range(60)]
        return betting_test(values, Fraction(-30), verify.ball(100 * share - 30))

    count = alarms(p_value, 400)
    assert count > 0 and keeps_its_rate(count, 400)


def test_the_count_test_keeps_its_rate_when_probabilities_follow_the_draws():
    def p_value(chance):
        happened, expected, best = 0, 0.0, arb(1)
        for round in range(1, 301):
            p = 0.02 if happened > expected else 0.3
            happened, expected = happened + (chance.random() < p), expected + p
            if round % 100 == 0:
                best = best.min(count_test(happened, Fraction(expected)))
        return best

    assert keeps_its_rate(alarms(p_value, 500), 500)
    assert count_test(1200, Fraction(1000)) < 1e-6 and count_test(800, Fraction(1000)) < 1e-6
    assert count_test(10**7 + 5000, Fraction(10**7)) == 1


def test_a_gross_violation_takes_a_dozen_trials():
    assert betting_test([Fraction(4836)] * 10, Fraction(0), arb(960)) < verify.ball(LEVEL)
    assert betting_test([Fraction(4836)] * 9, Fraction(0), arb(960)) > verify.ball(LEVEL)


def test_a_bound_at_or_below_the_least_value_leaves_nothing_to_bet_on():
    assert betting_test([Fraction(0)] * 50, Fraction(0), arb(0)) == 1
    assert betting_test([Fraction(1)], Fraction(0), arb(0)) == 0


@pytest.mark.parametrize(("regret", "share"), [("expected", 0.1), ("high probability", 0.2)])
def test_a_whole_search_keeps_its_rate_though_it_picks_the_worst_of_many_games(regret, share, monkeypatch):
    level, runs = Fraction(1, 20), 30
    monkeypatch.setattr(trials, "LEVEL", level)

    def on_the_edge(game, seeds, effort):
        return [100.0 * (random.Random(f"{game.adversary.name}{seed}").random() < share) for seed in seeds]

    row = (Fraction(0), Fraction(1))
    twins = [verify.Adversary((verify.Phase((row,)),), f"gap {number}") for number in range(10)]
    setting = verify.Setting(verify.Arms(2), 100, adversaries=twins, stock=0)
    monkeypatch.setattr("verify.trials.definition.refine", partial(refine, vary=lambda statement, game, chance: game))
    claim = verify.regret_bound(
        "edge", on_the_edge, text="", bound="10", regret=regret, failure="1/5", adversary="oblivious",
        decisions="arms", settings=lambda effort: [setting], rounds=(8e3, 8e3, 8e3),
    )  # fmt: skip
    verdicts = [verify.certify(claim, verify.Effort(seed=seed)).verdict for seed in range(runs)]
    assert keeps_its_rate(verdicts.count("refuted"), runs, float(MAX_EXPERIMENTS * level))
    assert "supported" in verdicts
