"""Game trees, sampled games and martingales, against brute force."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from flint import arb, fmpq

from bandit_algorithms.rationals import point
from verify import at_most
from verify.maths.comparison import OutsideHypotheses
from verify.papers.geometric_hedge.support.martingales import Step, Walk
from verify.papers.geometric_hedge.support.sampling import outcomes_of
from verify.papers.geometric_hedge.support.trees import Tree
from verify.trials.rounds.games import Cluster, DecisionSet, History, Match, Sample, TunedGame, Turn
from verify.trials.rounds.replay import rounds_of

E1, E2 = point(1, 0), point(0, 1)
GAME = TunedGame(DecisionSet(2, (point("1/2", "1/2"),)), 3, Fraction(1, 2), Fraction(1))


def underestimates_by_little(last):
    return [at_most((last.totals.gains - last.totals.estimates).T[0], fmpq(3, 2), "the shortfall")]


def failure(match):
    return outcomes_of(match).rarely_fails(underestimates_by_little, 1)[0].left


def brute_force(game, gains):
    """The probability of failure against a fixed sequence of gains."""
    points, total = game.decisions.spelt_out().listed, 0.0
    for draws in product(range(len(points)), repeat=game.horizon):
        turns = tuple(Turn(gain, points[draw]) for gain, draw in zip(gains, draws, strict=True))
        rounds = list(rounds_of(History(game, turns)))
        if underestimates_by_little(rounds[-1])[0].holds() is False:
            total += math.prod(float(played.state.p[draw]) for played, draw in zip(rounds, draws, strict=True))
    return total


def test_a_tree_gives_the_sum_over_all_histories():
    assert float(failure(Match(GAME, (E1,)))) == pytest.approx(brute_force(GAME, [E1] * 3))


def test_the_adversary_of_a_tree_beats_every_fixed_sequence():
    oblivious = max(brute_force(GAME, gains) for gains in product((E1, E2), repeat=3))
    assert float(failure(Match(GAME, (E1, E2)))) > oblivious + 0.01


def test_a_lumped_cluster_and_a_cut_tree_never_overstate_a_probability():
    game = replace(GAME, decisions=DecisionSet(2, (), Cluster(point(0, 0), point("1/10", 0), 4)))
    cut, whole = failure(Match(game, (E1,), depth=1)), failure(Match(game, (E1,)))
    assert 0 < cut.lower() < whole.lower() <= brute_force(game, [E1] * 3)


def test_sampled_plays_agree_with_the_tree():
    sampled = failure(Match(GAME, (E1,), sample=Sample(10_000, seed=1)))
    assert abs(sampled.value - float(failure(Match(GAME, (E1,))))) < sampled.error < 0.03


def test_a_sample_casts_doubt_and_never_refutes():
    [relation] = outcomes_of(Match(GAME, (E1,), sample=Sample(2_000, seed=1))).rarely_fails(underestimates_by_little, 0)
    assert relation.appears_to_hold() is False
    assert relation.holds() is None


def test_the_quantile_is_the_closest_history_that_is_likely_enough():
    def pays_little(last):
        return [at_most(last.totals.paid, 2)]

    # It is paid 1, 1/2 and 0 with probabilities 5/12, 1/6 and 5/12.
    tree = Tree(Match(replace(GAME, horizon=1), (E1,)))
    quantiles = [tree.rarely_fails(pays_little, fmpq(twelfths, 12))[1].left for twelfths in (4, 5, 7)]
    assert quantiles == [1, fmpq(1, 2), 0]


@pytest.mark.parametrize(
    "match",
    [
        Match(replace(GAME, horizon=10**20), (E1,)),
        Match(replace(GAME, horizon=10**20), (E1,), depth=1),
        Match(replace(GAME, horizon=10**20), (E1,), sample=Sample(1, 0)),
        Match(GAME, (E1,), sample=Sample(10**9, 0)),
        Match(GAME, (E1,), depth=0),
        Match(GAME, ()),
    ],
)
def test_an_absurd_match_is_refused(match):
    with pytest.raises(OutsideHypotheses):
        outcomes_of(match)


@pytest.mark.parametrize("steps", [(Step(1, 1),), (Step(1, 3),), (Step(4, 1), Step(2, 2)), (Step(1, 5), Step(3, 1))])
@pytest.mark.parametrize("goal", [1, 2, 5, 7, 31])
def test_a_walk_agrees_with_plain_backward_induction(steps, goal):
    @cache
    def best(total, left):
        if not left:
            return fmpq(int(total >= goal))
        moves = [
            (s.down * best(total + s.up, left - 1) + s.up * best(total - s.down, left - 1)) / (s.up + s.down)
            for s in steps
        ]
        return max(best(total, left - 1), *moves)

    assert Walk(steps, 7).chance_above(arb(goal - 0.5)) == best(0, 7)


def test_a_sum_that_may_equal_the_bound_is_not_above_it():
    assert Walk((Step(1, 1),), 1).chance_above(arb(1)) == 0
    assert Walk((Step(1, 1),), 1).chance_above(arb(0.99, 0.02)) == 0
