import math
import os
import threading
import time
from fractions import Fraction
from itertools import cycle, islice
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from msgspec.structs import replace

from bandit_algorithms.learners import GHP, Exp3, PerturbedLeader
from verify import Adversary, BadInput, Phase
from verify.trials.environment import Environment
from verify.trials.simulation import lane_match
from verify.trials.simulation.lane_match import LaneMatch
from verify.trials.simulation.phase_tables import repeating, tabulated_for
from verify.trials.simulation.trials import play_trials


def rows(size, count):
    eighths = np.random.default_rng(count).integers(0, 9, (count, size))
    return tuple(tuple(Fraction(int(entry), 8) for entry in row) for row in eighths)


def every_rule(size, coins):
    """Short phases, so that each begins several times."""
    return Adversary(
        (
            Phase(rows(size, 2), 9, "frequency", watch=1, level=Fraction(1, size)),
            Phase(rows(size, 3), 7),
            Phase(rows(size, 4), 5, "random", bernoulli=coins),
            Phase(rows(size, 3), 6, "last action"),
            Phase(rows(size, 2), 8, "probability", watch=size - 1, level=Fraction(1, size + 1), bernoulli=coins),
        )
    )


def plain_regret(learner, points, adversary, horizon, seed, against):
    """In the environment, which is handed the compiled game's random numbers as it asks for them."""
    random, coins = np.random.default_rng(seed).spawn(1)[0], any(phase.bernoulli for phase in adversary.phases)
    phases = [replace(phase, gains=np.array(phase.gains, dtype=float).tolist()) for phase in adversary.phases]
    is_arms = points.shape[0] == points.shape[1]
    decisions = {"kind": "arms", "count": len(points)} if is_arms else {"kind": "points", "points": points.tolist()}
    rules = {"horizon": horizon, "against": against, "offset": 0, "low": 0, "high": 1, "first_arm": 0, "losses": False}
    rules |= {"dynamic": False, "comparators": (), "noise": None, "ceiling": None}
    decisions["dimension"] = points.shape[1]
    # With full feedback every arm has a coin of its own, as in the compiled game.
    game, chances = SimpleNamespace(decisions=SimpleNamespace(**decisions), phases=phases, full=True, **rules), []
    environment = Environment(game, SimpleNamespace(random=lambda: chances.pop(0)))
    for phase in islice(cycle(each for each in phases for _ in range(each.rounds)), horizon):
        chances[:] = random.random(1 + coins * points.shape[1])[phase.pick != "random" :]
        environment.probabilities = learner.probabilities.tolist()
        action = learner.select()
        learner.update(action, environment.decisions.gain(environment.step(action), action))
    return pytest.approx(environment.regret(), abs=1e-9)


@pytest.mark.parametrize("against", [None, 1])
@pytest.mark.parametrize("arms", [3, 43])
def test_every_rule_of_an_adversary_on_arms(arms, against, monkeypatch):
    monkeypatch.setattr(lane_match, "MOST_ROUNDS_A_CALL", 17)
    adversary, learner = every_rule(arms, coins=True), Exp3(arms, 300)
    regrets = play_trials(LaneMatch(learner, tabulated_for(adversary, learner), 300, against), range(9))
    assert regrets == [plain_regret(Exp3(arms, 300, s), np.eye(arms), adversary, 300, s, against) for s in range(9)]


@pytest.mark.parametrize("extra", [2, 40])
def test_the_compiled_game_is_ghp_played_one_round_at_a_time(extra):
    points = np.vstack([np.eye(2), np.random.default_rng(0).integers(0, 9, (extra, 2)) / 16])
    adversary, learner = every_rule(2, coins=False), GHP(points, 600)
    regrets = play_trials(LaneMatch(learner, tabulated_for(adversary, learner), 600), range(9))
    assert regrets == [plain_regret(GHP(points, 600, seed), points, adversary, 600, seed, None) for seed in range(9)]


@pytest.mark.parametrize("extra", [2, 40])
def test_a_trial_depends_on_its_seed_alone(extra):
    points = np.vstack([np.eye(2), np.random.default_rng(0).random((extra, 2)) / 2])
    match = LaneMatch(GHP(points, 40_000), repeating(np.array([[0.3, 0.7], [0.9, 0.1]])), 40_000)
    regrets = play_trials(match, range(19))
    assert len(set(regrets)) == 19
    assert play_trials(match, range(19), jobs=3) == regrets
    assert play_trials(match, range(11, 12)) == regrets[11:12]


def test_a_hundred_million_rounds_stay_finite_and_accurate():
    horizon, gains = 10**8, np.array([0.9, 0.1])
    learner = GHP(np.eye(2), horizon)
    [regret] = LaneMatch(learner, repeating(gains[None]), horizon).regrets([0])
    mistakes = regret / 0.8
    assert mistakes == pytest.approx(round(mistakes), abs=1e-6)

    # With each estimate replaced by its mean, the game is an ordinary differential equation in the weights' ratio.
    lead = expected = 0.0
    for _ in range(horizon // 500):
        wrong = (1 - learner.gamma) * math.exp(-lead) / (1 + math.exp(-lead)) + learner.gamma / 2
        lead += 500 * learner.eta * (0.8 + learner.alpha / math.sqrt(horizon) * (1 / (1 - wrong) - 1 / wrong))
        expected += 500 * wrong
    assert mistakes == pytest.approx(expected, rel=0.01)


def test_a_learner_that_overflows_has_no_regret_to_report():
    learner = GHP(np.eye(2), 50_000, gamma=0, eta=0.005, copies=[10**5, 1])
    assert np.isnan(LaneMatch(learner, repeating(np.eye(2)[:1]), 50_000).regrets([0, 1])).all()


@pytest.mark.parametrize(
    ("learner", "phase"),
    [
        (Exp3(2, 9), Phase(rows(3, 1))),
        (Exp3(2, 9), Phase(())),
        (Exp3(2, 9), Phase(rows(2, 1), rounds=0)),
        (Exp3(2, 9), Phase(rows(2, 2), pick="frequency", watch=2)),
        (Exp3(2, 9), Phase(rows(2, 1), pick="probability")),
        (GHP(np.eye(2), 999), Phase(rows(2, 1), bernoulli=True)),
        (PerturbedLeader(2, 9), Phase(rows(2, 2), pick="probability")),
    ],
)
def test_an_adversary_that_does_not_fit_is_refused(learner, phase):
    with pytest.raises(BadInput, match="phase 1"):
        tabulated_for(Adversary((phase,)), learner)


def test_a_cluster_gives_the_same_trials_although_a_worker_is_killed():
    distributed = pytest.importorskip("distributed")
    match, seeds = LaneMatch(Exp3(2, 200_000), repeating(np.eye(2)[:1]), 200_000), range(400)
    expected = play_trials(match, seeds)
    unfinished = []

    def kill_midway(cluster, worker):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            states = [task.state for task in list(cluster.scheduler.tasks.values())]
            if states.count("memory") >= 3:
                worker.kill()
                unfinished.append(len(states) - states.count("memory"))
                return
            time.sleep(0.005)

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, cluster.get_client() as client:
        worker = psutil.Process(min(client.run(os.getpid).values()))
        killer = threading.Thread(target=kill_midway, args=(cluster, worker))
        killer.start()
        regrets = play_trials(match, seeds, scheduler=cluster.scheduler_address)
        killer.join()
    assert unfinished[0] > 0 and not worker.is_running()
    assert regrets == expected
