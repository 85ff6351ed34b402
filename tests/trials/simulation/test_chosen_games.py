import json
import re
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

import verify
from verify import BadInput
from verify.checker.games import check_game, switches_of
from verify.cli import build_app
from verify.trials.simulation import fitting

simulate = partial(verify.simulate, jobs=1, report=False, horizon=2000)
SIGNED = [[1, 0], [0, 1], [-1, 0.5]]


@pytest.fixture
def played(monkeypatch):
    """The matches, which are then played uncompiled."""
    matches = []

    def play_trials(match, seeds, **_):
        matches.append(match)
        trials = [match.start(seed) for seed in seeds]
        for trial in trials:
            trial.play(match.horizon)
        return list(map(match.regret, trials))

    monkeypatch.setattr(fitting, "play_trials", play_trials)
    return matches


@pytest.mark.parametrize(
    ("name", "words", "promise"),
    [
        ("ucb1", "Bernoulli gains (0.3, 0.4, 0.5, 0.6, 0.7)", "The bound "),
        ("kl-ucb", "Bernoulli", "only an order"),
        ("beta-thompson", "Bernoulli", "only an order"),
        ("tsallis-inf", "Bernoulli", "expected regret"),
        ("sw-ucb", "best action of each round", "says nothing at this horizon"),
        ("d-ucb", "best action of each round", "says nothing at this horizon"),
        ("linucb", "contexts of 3 features", "probability at least 0.95"),
        ("linear-thompson", "Gaussian noise", "only an order"),
        ("adagrad", "the box [-1, 1]^2", "expected regret"),
        ("amsgrad", "the box [-1, 1]^2", "says nothing at this horizon"),
    ],
)
def test_each_algorithm_has_a_game_that_its_theorem_covers(name, words, promise, played):
    simulation = simulate(name)
    assert words in simulation.game and promise in simulation.outcomes[0].promise
    assert 0 < simulation.regrets[0] < 0.2 * 2000


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("ucb1", {"rewards": "gaussian:1"}, "not for Gaussian rewards"),
        ("ucb1", {"delay": 5}, "no delay"),
        ("ucb1", {"switches": 2}, "not for dynamic regret"),
        ("ucb1", {"adversary": "switch after a third"}, "the adversary is oblivious"),
        ("exp3", {"delay": 5}, "no delay"),
        ("linucb", {"switches": 1}, "change too often"),
        ("linucb", {"ridge": 0.5}, "ridge >= 1 is not met"),
    ],
)
def test_no_bound_is_shown_for_a_game_outside_the_theorem(name, options, reason, played):
    [outcome] = simulate(name, **options, horizon=100).outcomes
    assert outcome.bound is None and reason in outcome.promise


def test_switches_divide_the_horizon_evenly(played):
    simulate("sw-ucb", arms=2, gains=[[1, 0], [0, 1]], switches=4, horizon=1000)
    [match] = played
    assert switches_of(match.game) == 4 and match.game.adversary.phases[0].rounds == 200
    assert match.learner(0).window == 84


def test_gains_and_noise_are_in_the_users_units(played):
    gains = np.array([[0.25, 0.5]])
    unit = simulate("ucb1", arms=2, gains=gains, rewards="gaussian:0.5")
    wide = simulate("ucb1", arms=2, gains=8 * gains - 3, gain_range=(-3, 5), rewards="gaussian:4")
    assert wide.regrets == [8 * unit.regrets[0]]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ucb1", {"points": SIGNED}),
        ("linucb", {"points": SIGNED}),
        ("linucb", {"arms": 3, "gains": [[0.1, 0.9, 0.5]], "rewards": "bernoulli"}),
        ("fkm", {"convex": "ball:2", "gains": [[3, 4]]}),
        ("fkm", {"convex": "ball:1", "functions": "strongly-convex:7", "rewards": "bernoulli"}),
    ],
)
def test_a_bandit_is_told_gains_between_0_and_1(name, options, played):
    assert simulate(name, **options).regrets[0] > 0
    game = played[0].game
    statement = verify.learner_claim("a.py:B", bound="T").statement
    fields = {"bernoulli": game.adversary.phases[0].bernoulli, "curvature": Fraction(0), "adversary": "adaptive"}
    check_game(replace(statement, decisions=game.decisions, **fields), game)


def test_gradients_are_told_as_they_are_given(played):
    assert simulate("adagrad", convex="box:1:-1:1", gains=[[50]], horizon=9).regrets == [50]
    assert played[0].game.adversary.phases[0].gains == ((50,),)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("ucb1", {"convex": "ball:2"}, "ucb1: it plays arms or points"),
        ("adagrad", {"contexts": 2}, "adagrad: it plays on a fixed convex set"),
        ("fkm", {"convex": "space:2"}, "fkm: it needs a bounded set"),
        ("ucb1", {"functions": "convex"}, "need a convex set"),
        ("ucb1", {"rewards": "poisson"}, "bernoulli, bounded or gaussian:SIGMA"),
        ("ucb1", {"adversary": "nobody"}, "constant gap; "),
        ("ucb1", {"alpha": -1}, "alpha must be in"),
        ("ucb1", {"window": 3}, "window is not a parameter of ucb1"),
        ("ucb1", {"arms": 2, "gains": [[0, 1]], "switches": 3}, "from 2 to 4 rows"),
        ("adagrad", {"convex": "ball:2", "gains": [[1, 2, 3]]}, "have 3 numbers, and not 2"),
        ("adagrad", {"convex": "ball:1", "gains": [[1]], "functions": "convex"}, "given gains are linear"),
        ("fkm", {"convex": "ball:1", "gains": [[2]], "gain_range": (-1, 1)}, "row 1: the gains on the set run from -2"),
        ("thompson", {}, "name beta-thompson"),
    ],
)
def test_bad_input_is_named(name, options, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        simulate(name, **options)


def test_the_command_takes_a_game_and_any_parameter(tmp_path, played):
    line = f"simulate sw-ucb --arms 3 --switches 1 --delay 2 --with window=50 --horizon 500 --json --out {tmp_path}"
    facts = json.loads(CliRunner().invoke(build_app(), line.split()).stdout)
    assert facts["parameters"]["window"] == 50 and "after round t + 2" in facts["game"]
    assert facts["regrets"] == simulate("sw-ucb", arms=3, switches=1, delay=2, window=50, horizon=500).regrets
