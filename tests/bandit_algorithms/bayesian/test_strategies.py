import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

from bandit_algorithms.arrays import as_point
from bandit_algorithms.bayesian.game import Game
from bandit_algorithms.bayesian.information_directed import information_directed
from bandit_algorithms.bayesian.learner import STRATEGIES, BayesianLearner
from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.bayesian.probes import from_cone_measure
from bandit_algorithms.bayesian.thompson import thompson
from bandit_algorithms.bayesian.two_point import CONE, Outlook, find_probe, step_1, step_2, two_point
from bandit_algorithms.rationals import point
from verify.convex.bayesian import hard_priors
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import BOXES
from verify.papers.bubeck_eldan.bayesian.searches import noisy_cones
from verify.papers.bubeck_eldan.bayesian.strategies import positions

seeded = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def assert_steps_1_and_2(outlook):
    posterior, n = outlook.posterior, outlook.posterior.game.body.dimension
    eps, shortfall = step_1(outlook), float(outlook.shortfall)
    deep = posterior.best_losses - outlook.floor <= -eps
    mass, scales = float(posterior.alpha[deep].sum()), math.log1p(n / float(eps))
    assert shortfall / 2 <= float(eps) <= 1
    assert mass >= shortfall / (2 * math.log(2 / shortfall) * float(eps))

    probe = find_probe(outlook, eps)
    f = posterior.mean_loss(probe.point[None])[0]
    assert posterior.game.body.contains(as_point(probe.point))
    assert deep[probe.good_for].all()
    assert probe.mass == posterior.alpha[probe.good_for].sum()
    assert float(probe.mass) >= mass / (8 * n**3 * scales)
    for f_i in posterior.conditional_losses(probe.point[None])[probe.good_for, 0]:
        assert float(abs(f - f_i) / max(eps, f - outlook.floor)) >= 1 / (8 * n**7.5 * scales)


@seeded
@given(positions())
def test_each_strategy_keeps_its_promise(position):
    posterior = position.posterior()
    plays = {name: strategy(posterior) for name, strategy in STRATEGIES.items()}
    for play in plays.values():
        assert sum(play.probabilities) == 1
        assert min(play.probabilities) >= 0
        assert all(posterior.game.body.contains(as_point(x)) for x in play.points)

    regret, information = posterior.appraise(plays["ids"])
    for play in plays.values() if regret > 0 else ():
        other_regret, other_information = posterior.appraise(play)
        assert regret**2 * other_information <= other_regret**2 * information

    regret, information = posterior.appraise(plays["thompson"])
    assert regret**2 <= len(posterior.alpha) * information

    if (outlook := Outlook.of(posterior)).must_explore:
        assert_steps_1_and_2(outlook)
    else:
        assert plays["two-point"].points.tolist() == [posterior.minimiser.tolist()]


@pytest.mark.parametrize("body", BOXES[:3])
def test_step_2_succeeds_with_draws_from_the_exploration_measure(body, monkeypatch):
    monkeypatch.setattr("bandit_algorithms.bayesian.two_point.along_rays", lambda posterior: posterior.minimiser[None])
    assert_steps_1_and_2(Outlook.of(Posterior(exact_game(noisy_cones(body), 900))))


@pytest.mark.parametrize("body", BOXES[:3])
def test_draws_from_the_cone_measure_meet_its_own_constants(body):
    outlook, n = Outlook.of(Posterior(exact_game(noisy_cones(body), 900))), body.dimension
    eps = step_1(outlook)
    points = from_cone_measure(outlook.posterior, eps, seed=0)
    good = (outlook.gaps(eps, points) * 4 * (n + 1) > 1)[outlook.depths >= eps]
    assert good.mean(axis=1).min() > 1 / (6 * (n + 2))
    probe = step_2(outlook, eps, points, CONE)
    assert probe.mass * 6 * (n + 2) >= outlook.mass_at_depth(eps)
    assert min(outlook.gaps(eps, probe.point[None])[probe.good_for, 0]) * 4 * (n + 1) >= 1


def test_two_opposite_dents_by_hand():
    # The losses are 1/2 + |x − 1/2|/4 ± (x − 1/2)/2. The best points of the net are 1/20 and 19/20.
    losses = [hard_priors.tilted_cone(BOXES[0], point(tilt), Fraction(1, 4), Fraction(1)) for tilt in ("1/2", "-1/2")]
    posterior = Posterior(exact_game(hard_priors.steady(BOXES[0], losses, [1, 1]), 400))
    outlook = Outlook.of(posterior)
    assert as_point(posterior.minimiser) == point("1/2")
    assert as_point([outlook.shortfall, step_1(outlook)]) == point("9/80", "9/80")
    assert as_point(posterior.appraise(thompson(posterior))) == point("9/40", "81/1600")
    assert as_point(posterior.appraise(two_point(posterior))) == point("19/80", "1/16")
    # It plays an end 9 times in 10, and otherwise the middle.
    assert as_point(posterior.appraise(information_directed(posterior))) == point("9/40", "9/160")


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize("body", BOXES[:3])
def test_a_learner_finds_the_optimum_under_noise(name, body):
    prior, rng = noisy_cones(body), np.random.default_rng(1)
    loss = prior.members[0].phases[0].loss
    learner = BayesianLearner(Game(prior, 2500), STRATEGIES[name], seed=1)
    for _ in range(150):
        x = learner.select()
        learner.update(x, float(loss(as_point(x))) + rng.triangular(-0.25, 0, 0.25))
    assert float(loss(as_point(learner.select())) - min(map(loss, body.vertices))) < 0.15 * body.high[0]
