import itertools
import math
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from bandit_algorithms.arrays import as_fraction, as_point
from bandit_algorithms.bayesian.game import Game
from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.bayesian.priors import Member, Phase, Prior, Schedule
from bandit_algorithms.bayesian.thompson import thompson
from bandit_algorithms.rationals import point
from verify.convex.bayesian import hard_priors
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import BOXES, UNIT_INTERVAL, coin, cone
from verify.convex.bayesian.playing import Simulator
from verify.convex.bayesian.tree import TooLarge, Tree
from verify.papers.bubeck_eldan.bayesian.players import curious
from verify.papers.bubeck_eldan.bayesian.searches import noisy_cones

HORIZON, NET = 5, (point("1/4"), point("3/4"))


def halved(apex):
    return cone(point(apex)).transformed(Fraction(1, 2))


def member(weight, heads, first, later):
    return Member(
        Fraction(weight), (Phase(halved(first), 2, coin(Fraction(heads), Fraction(1, 4))), Phase(halved(later)))
    )


PRIOR = Prior(UNIT_INTERVAL, (member(1, "1/3", 0, 0), member(2, "1/2", 1, "1/4"), member(3, "3/4", 1, 1)))


def every_sequence():
    """The prior written out: each sequence of losses with its chance, and its best point of the net."""
    for each in PRIOR.members:
        first, later = each.phases
        for shocks in itertools.product(first.shocks, repeat=2):
            losses = [first.loss.transformed(1, shock.size) for shock in shocks] + [later.loss] * 3
            best = min(NET, key=lambda x, losses=losses: sum(loss(x) for loss in losses))
            yield each.weight / 6 * math.prod(shock.probability for shock in shocks), losses, best


def plain_thompson(sequences, t=0):
    """The sums of loss, r and v from round t on, weighted by the chance of getting here."""
    totals, mass = np.zeros(3, object), sum(chance for chance, _, _ in sequences)
    for x in NET if t < HORIZON else ():
        if not (played := sum(chance for chance, _, best in sequences if best == x) / mass):
            continue
        mean = sum(chance * losses[t](x) for chance, losses, _ in sequences) / mass
        regret = mean - sum(chance * losses[t](best) for chance, losses, best in sequences) / mass
        variance, seen = 0, defaultdict(list)
        for optimum in NET:
            group = [(chance, losses[t](x)) for chance, losses, best in sequences if best == optimum]
            if weight := sum(chance for chance, _ in group):
                variance += weight / mass * (sum(chance * loss for chance, loss in group) / weight - mean) ** 2
        for sequence in sequences:
            seen[sequence[1][t](x)].append(sequence)
        later = sum(plain_thompson(group, t + 1) for group in seen.values())
        totals += played * (mass * np.array([mean, regret, variance]) + later)
    return totals


def test_the_tree_agrees_with_listing_every_sequence():
    sequences = list(every_sequence())
    loss, regret, information = plain_thompson(sequences)
    corners = [point(0), point("1/4"), point(1)]
    best = sum(chance * min(sum(f(x) for f in losses) for x in corners) for chance, losses, _ in sequences)
    tree = Tree(exact_game(PRIOR, HORIZON), thompson)
    found = tree.bayesian_regret(), sum(tree.regrets), tree.total_information()
    assert tuple(map(as_fraction, found)) == (loss - best, regret, information)


def test_simulation_agrees_with_the_tree():
    tree, simulator = Tree(exact_game(PRIOR, HORIZON), thompson), Simulator(PRIOR, HORIZON)
    traces = [simulator.play(thompson, seed, [2, HORIZON]) for seed in range(400)]
    for name, exact in (("regret", tree.bayesian_regret()), ("information", tree.total_information())):
        values = [getattr(trace, name).sum() for trace in traces]
        assert np.mean(values) == pytest.approx(float(exact), abs=4 * np.std(values) / 20)


def test_the_known_slow_leak_reaches_0_917_of_lemma_3():
    prior = hard_priors.biased_coins(UNIT_INTERVAL, point("1/4", "3/4"), UNIT_INTERVAL.vertices, point(1, 1))
    information = Tree(exact_game(prior, 16), curious).total_information()
    assert float(information) / (math.log(2) / 2) == pytest.approx(0.917, abs=5e-4)
    with pytest.raises(TooLarge):
        Tree(exact_game(prior, 10**6), curious)


@pytest.mark.parametrize("make", [exact_game, Game])
def test_noise_weighs_members_by_the_triangular_density(make):
    game = make(hard_priors.with_noise(hard_priors.two_slopes(), noise=Fraction(1, 4)), 100)
    # At 5/8 the members' losses are 9/16 and 7/16, so 9/16 is at the peak for one and halfway down for the other.
    after = Posterior(game).after(game.array([Fraction(5, 8)]), game.array([Fraction(9, 16)])[0])
    assert list(map(float, after.weights)) == pytest.approx([2 / 3, 1 / 3])
    with pytest.raises(ValueError, match="in round 2, no member"):
        after.after(game.array([Fraction(5, 8)]), 1)


@pytest.mark.parametrize("lengths", [(None,), (2, 3), (1, None, 2), (9, None), (None, 9)])
@pytest.mark.parametrize("horizon", [1, 7, 12])
def test_a_schedule_counts_the_rounds_that_it_hands_out(lengths, horizon):
    schedule = Schedule([Phase(halved(0), rounds) for rounds in lengths], horizon)
    handed = [schedule.phase_after(played) for played in range(horizon)]
    assert schedule.totals == [handed.count(phase) for phase in range(len(lengths))]


def test_phases_repeat_unless_one_takes_the_rounds_that_are_left():
    def order(*lengths):
        schedule = Schedule([Phase(halved(0), rounds) for rounds in lengths], 6)
        return [schedule.phase_after(played) for played in range(6)]

    assert order(1, 3) == [0, 1, 1, 1, 0, 1]
    assert order(1, None, 2) == [0, 1, 1, 1, 2, 2]


@pytest.mark.parametrize("body", BOXES[:3])
def test_the_fast_minimiser_agrees_with_the_certified_one(body):
    prior, rng = noisy_cones(body), np.random.default_rng(0)
    fast, exact = Game(prior, 50), exact_game(prior, 50)
    for _ in range(5):
        weights = rng.dirichlet(np.full(len(prior.members), 0.3))
        rough, sure = Posterior(fast, 0, weights), Posterior(exact, 0, exact.array(weights))
        assert body.contains(as_point(sure.minimiser))
        assert rough.mean_loss(rough.minimiser[None])[0] == pytest.approx(
            float(sure.mean_loss(sure.minimiser[None])[0])
        )
