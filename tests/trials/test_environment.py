"""What the environment pays, scores and refuses."""

import math
import random

import pytest

import verify
from verify.claims.adversary import Adversary, Phase
from verify.claims.games import Arms, Game
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.worker.learner import as_attributes
from verify.trials.environment import Environment, IllegalAction


def environment_of(game, **options):
    statement = verify.learner_claim("a:b", bound="T", adversary="adaptive", **options).statement
    return Environment(as_attributes(Harness(statement, None).setup(game)["game"]), random.Random(0))


def test_regret_is_against_the_best_fixed_action():
    game = Game(Arms(2), 5, Adversary((Phase(((1, 0),), 2), Phase(((0, 1), (0, 0)), 1))))
    environment = environment_of(game, arms=2)
    assert [environment.step(1) for _ in range(5)] == [0, 0, 1, 0, 0] and environment.regret() == 3


@pytest.mark.parametrize("action", [True, 1.0, -1, 2, None, "0", [0]])
def test_an_illegal_action_is_refused(action):
    with pytest.raises(IllegalAction, match="from 0 to 1"):
        environment_of(Game(Arms(2), 1, Adversary((Phase(((1, 0),)),))), arms=2).step(action)


def test_coins_that_are_tossed_in_bulk_have_their_chances():
    chances = (0, 1, 0.001, 0.999, 0.3)
    game = Game(Arms(5), 20_000, Adversary((Phase((chances,), bernoulli=True),)))
    for arm, chance in enumerate(chances):
        environment = environment_of(game, arms=5)
        paid = sum(environment.step(arm) for _ in range(game.horizon))
        assert abs(paid - chance * game.horizon) <= 4 * math.sqrt(game.horizon * chance * (1 - chance))
