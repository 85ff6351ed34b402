import random
from fractions import Fraction

import pytest

import verify
from verify.trials.adversaries import game_against
from verify.trials.auditing.rare_failures import cheapest_to_refute
from verify.trials.refining import refine
from verify.trials.search import RegretSearch

HORIZON = 100


def gap_of(game):
    [[first, second]] = {*game.adversary.phases[0].gains}
    return float(abs(first - second))


def search_against(regret, bound, seed):
    """With one game to start from, whose gap is 1/2."""

    def play(game, seeds):
        return [regret(game, random.Random(each)) for each in seeds]

    claim = verify.regret_bound(
        "noisy", play, text="", bound=bound, regret="expected", adversary="oblivious", decisions="arms", settings=list
    )
    search = RegretSearch(claim.statement, play, seed=seed, allowance=1e6, out_of_time=lambda: False)
    start = verify.Adversary((verify.Phase(((Fraction(1, 4), Fraction(3, 4)),)),), "gap")
    return search, search.admit(game_against(claim.statement, verify.Arms(2), HORIZON, start))


@pytest.mark.parametrize("seed", range(3))
def test_refining_finds_a_harder_game_through_noise_and_within_its_allowance(seed):
    search, start = search_against(lambda game, chance: 20 * gap_of(game) * chance.random(), "30", seed)
    search.sample(start, 1)
    best = refine(search, 1e5, search.leaders(), search.promise)
    assert gap_of(best.game) >= 3 / 4
    assert search.spent <= 1e5 + 2 * HORIZON


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_failure_is_tuned_in_games_that_are_too_short_to_break_the_bound(seed):
    def sometimes_stuck(game, chance):
        return gap_of(game) * game.horizon * (chance.random() < 0.1)

    search, start = search_against(sometimes_stuck, "20*sqrt(T)", seed)
    assert not start.terms.breakable
    assert gap_of(cheapest_to_refute(search, [start], 10**5, 1e6).game) >= 3 / 4
