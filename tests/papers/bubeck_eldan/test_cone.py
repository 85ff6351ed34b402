from fractions import Fraction as F

import pytest
from msgspec.structs import replace

from bandit_algorithms.arrays import as_fraction
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import BOXES, cone, nested_kinks, opposite_dents, steady, with_noise
from verify.convex.bayesian.long_games import long_game_regret
from verify.convex.bayesian.playing import Simulator
from verify.convex.bayesian.tree import Tree
from verify.maths.comparison import OutsideHypotheses
from verify.papers.bubeck_eldan.bayesian.players import PLAYERS
from verify.papers.bubeck_eldan.cone_measure import cone_measure as _theorem
from verify.papers.bubeck_eldan.cone_regret import regret_bound
from verify.papers.bubeck_eldan.exploration.chords import Chords
from verify.papers.bubeck_eldan.exploration.cone_cases import hard_cases


def test_the_chords_of_a_triangle_by_hand():
    # f = 0 and ε = 1 on [0, 1], with a = (1, 1). The chord that ends over x has the length x. It is seen if x > 1/4.
    flat = hard_cases()[2]
    chords = Chords(replace(flat, g=flat.g.transformed(1 / flat.eps), eps=F(1), threshold=F(1, 4)))
    found = chords.volume, chords.shadow, chords.seen_chords, chords.squared_lengths
    assert list(map(as_fraction, found)) == [F(1, 2), F(3, 4), F(15, 32), F(1, 3)]


def test_a_case_outside_the_theorem_is_no_witness():
    case = hard_cases()[1]
    for changes in ({"g": case.f}, {"f": case.g}, {"threshold": F(1)}, {"alpha": (F(2),)}):
        with pytest.raises(OutsideHypotheses):
            _theorem(replace(case, **changes))


@pytest.mark.parametrize("player", ["two-point-cone", "greedy", "thompson"])
@pytest.mark.parametrize("prior", [opposite_dents(), nested_kinks(BOXES[0], F(1, 2), 4, 2)])
def test_the_bracket_for_a_long_game_holds_the_regret_of_the_whole_tree(prior, player):
    game = exact_game(prior, 400)
    bracket, exact = long_game_regret(game, PLAYERS[player]), Tree(game, PLAYERS[player]).bayesian_regret()
    assert bracket.low <= as_fraction(exact) <= bracket.high < bracket.low + 1


def test_a_noisy_game_of_a_billion_rounds_stays_under_the_bound():
    prior = steady(BOXES[0], [cone((F(k, 7),)) for k in range(1, 7)], [1] * 6)
    simulator = Simulator(with_noise(prior, noise=F(1, 4)), 10**9)
    regrets = [simulator.play(PLAYERS["two-point-cone"], seed, [10**9]).regret.sum() for seed in range(4)]
    assert 0 < max(regrets) < float(regret_bound(1, 10**9)) < 10**9
