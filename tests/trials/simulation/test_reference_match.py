"""The game for plain classes is the environment's, and compiling it changes nothing."""

from collections import deque
from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_algorithms.reference.names import REFERENCES
from bandit_algorithms.reference.stochastic import UCB1
from verify import Adversary, Arms, BadInput, Ball, Effort, Game, Phase, simulated
from verify.claims.adversary import Curve
from verify.claims.games import Box, Contexts, Points, Simplex, Space
from verify.claims.trials import Subject, TrialStatement
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.worker.learner import as_attributes
from verify.trials.environment import Environment
from verify.trials.simulation import reference_match
from verify.trials.simulation.game_tables import parameter_names
from verify.trials.simulation.trials import play_trials

T = 150
RANDOM = np.random.default_rng(0)


def rows(count, size, low=0, scale=1):
    return tuple(tuple(Fraction(int(n), 61 * scale) for n in row) for row in RANDOM.integers(low, 61, (count, size)))


def every_rule(size, coins=False, scale=1):
    return Adversary(
        (
            Phase(rows(2, size, 0, scale), 9, "frequency", watch=1, level=Fraction(1, 3)),
            Phase(rows(3, size, 0, scale), 7),
            Phase(rows(4, size, 0, scale), 5, "random", bernoulli=coins),
            Phase(rows(3, size, 0, scale), 6, "last action"),
            Phase(rows(2, size, 0, scale), 8, "probability", watch=2, level=Fraction(1, 4), bernoulli=coins),
        )
    )


def oblivious(curved=False, weights=True, coins=False):
    def phase(count, *rule):
        bowls = [rows(2, 2, 0, 16) if weights else () for _ in range(count * curved)]
        curves = tuple(Curve(rows(3, 3, -61, 16), *bowl) for bowl in bowls)
        return Phase(rows(count, 2, -61, 16), *rule, curves=curves, bernoulli=coins)

    return Adversary((phase(3, 11, "random"), phase(2, 20)))


def with_contexts(coins):
    pools = tuple(tuple(rows(2, 2, 0, 2) for _ in range(size)) for size in (1, 3))
    phases = (Phase(rows(1, 2), rounds, bernoulli=coins, contexts=pools[rounds % 2 :]) for rounds in (40, 21))
    return Game(Contexts(3, 2), T, Adversary(tuple(phases)), dynamic=True)


class Climber:
    """A bandit on a convex set, whose play depends on all that it is told."""

    def __init__(self, domain):
        self.domain, self.x = domain, domain.centre.copy()

    def select(self):
        return self.x

    def update(self, point, gain):
        self.x[0] += gain - 0.5 + point[1]
        self.x[1] -= 0.1 * point[0]
        self.domain.project(self.x)


HALF, SIGMA, POINTS = Fraction(1, 2), Fraction(1, 3), Points(rows(4, 2))
GAMES = [
    ("ucb1", Game(Arms(3), T, every_rule(3, coins=True))),
    ("tsallis-inf", Game(Arms(3), T, every_rule(3, coins=True), against=1, delay=3)),
    ("beta-thompson", Game(Arms(3), T, every_rule(3, coins=True), dynamic=True)),
    ("kl-ucb", Game(POINTS, T, every_rule(2, scale=2))),
    ("sw-ucb", Game(Arms(3), T, every_rule(3), noise=SIGMA, dynamic=True)),
    ("d-ucb", with_contexts(coins=False)),
    ("hedge", Game(Arms(3), T, every_rule(3, coins=True), delay=1)),
    ("hedge", Game(Arms(3), T, every_rule(3), noise=SIGMA, against=0)),
    ("linucb", replace(with_contexts(coins=True), delay=2)),
    ("linear-thompson", with_contexts(coins=False)),
    ("adagrad", Game(Ball(2), T, oblivious(), offset=HALF, noise=SIGMA)),
    ("adagrad", Game(Space(2), T, oblivious(True, weights=False), comparators=rows(1, 2))),
    ("amsgrad", Game(Box(2), T, oblivious(True), offset=HALF, comparators=rows(2, 2), dynamic=True, delay=4)),
    (Climber, Game(Simplex(2), T, oblivious(coins=True), offset=HALF)),
    (Climber, Game(Ball(2), T, oblivious(True), offset=HALF, comparators=rows(1, 2, 0, 2), noise=SIGMA, delay=2)),
]


def regret_in_the_environment(learner, game, seed):
    full, contextual = len(parameter_names(learner.update)) == 1, bool(parameter_names(learner.select))
    subject = Subject("", "full" if full else "bandit")
    statement = TrialStatement("", "", "expected", "adaptive", game.decisions, gradient=Fraction(1), subject=subject)
    random = np.random.default_rng(seed).spawn(1)[0]
    rules = as_attributes(Harness(statement, None).setup(game)["game"])
    environment, waiting = Environment(rules, random), deque()
    for _ in range(game.horizon):
        environment.probabilities = list(getattr(learner, "probabilities", ()))
        contexts = np.array(environment.contexts)
        action = learner.select(contexts) if contextual else np.array(learner.select()).tolist()
        told = environment.step(action)
        waiting.append(
            (np.array(told),) if full else (action, told, contexts[action]) if contextual else (action, told)
        )
        if len(waiting) > game.delay:
            learner.update(*waiting.popleft())
    return environment.regret()


@pytest.mark.parametrize(("name", "game"), GAMES)
def test_a_trial_is_the_environments(name, game, monkeypatch):
    monkeypatch.setattr(
        "verify.trials.environment.normals", lambda sigma, rng: iter(lambda: rng.normal(0, sigma), None)
    )
    match = simulated(name, gain_range=(0, 1)).match(game)
    for seed in range(3):
        trial = match.start(seed)
        trial.play(T)
        regret = max(match.regret(trial), 0) if isinstance(game.decisions, Space) else match.regret(trial)
        assert regret == pytest.approx(regret_in_the_environment(match.learner(seed), game, seed), abs=1e-5)


@pytest.mark.parametrize(("name", "game"), [GAMES[index] for index in (0, 1, 8, 12)])
def test_compiled_trials_are_the_plain_ones_however_they_are_shared_out(name, game, monkeypatch):
    match, plain = simulated(name).match(game), []
    for seed in range(3):
        (trial := match.start(seed)).play(T)
        plain.append(match.regret(trial))
    regrets = play_trials(match, range(3))
    assert regrets == pytest.approx(plain, abs=1e-9)
    monkeypatch.setattr(reference_match, "FIRST_ROUNDS", 7)
    assert play_trials(match, range(3), jobs=2) == regrets


def test_a_learner_for_convex_sets_plays_in_the_hull_of_points():
    game = Game(POINTS, 2000, Adversary((Phase(((HALF, -HALF),)),)))
    (trial := simulated("adagrad").match(game).start(0)).play(50)
    best = max(POINTS.points, key=lambda point: point[0] - point[1])
    assert trial.learner.select() == pytest.approx(np.array(best, float), abs=1e-6)


class OffByOne(UCB1):
    def select(self):
        return self.K


class Unbounded(Climber):
    def update(self, point, gain):
        self.x += 0.3


@pytest.mark.parametrize(("kind", "game"), [(OffByOne, GAMES[0][1]), (Unbounded, GAMES[-1][1])])
def test_an_illegal_action_leaves_no_regret_to_report(kind, game):
    match = simulated(kind).match(game)
    (trial := match.start(0)).play(T)
    assert np.isnan(match.regret(trial))


def test_a_fault_multiplies_a_tuned_parameter():
    tuned = REFERENCES["sw-ucb"].load()(3, T, 1).window
    assert simulated("sw-ucb", switches=1, times={"window": 3}).match(GAMES[4][1]).learner(0).window == 3 * tuned


@pytest.mark.parametrize(
    ("name", "game", "cause"), [("ucb1", GAMES[10][1], "not on a convex set"), ("adagrad", GAMES[8][1], "contexts")]
)
def test_a_game_that_does_not_fit_is_refused(name, game, cause):
    with pytest.raises(BadInput, match=cause):
        simulated(name)(game, range(1), Effort())
