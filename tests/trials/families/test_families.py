"""Every stock adversary is one that its statement allows, and play stays within what the checker derives."""

import random
from fractions import Fraction

import pytest

import verify
from verify.checker import rules
from verify.checker.curves import FLAT
from verify.checker.games import check_game, regret_range
from verify.claims.errors import Rejected
from verify.trials.adversaries import game_against, stock_games
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.worker.learner import as_attributes
from verify.trials.environment import Environment, nearest
from verify.trials.neighbours import at_horizon, varied

GAMES = [
    {"arms": 3, "rewards": "bernoulli", "range": (2, 5)},
    {"arms": 2, "rewards": "gaussian:2", "adversary": "adaptive", "delay": 3, "losses": True},
    {"arms": 3, "switches": 3, "delta": 0.1},
    {"arms": 2, "switches": 1, "regret": "expected", "rewards": "bernoulli"},
    {"points": [[1, 0], [0, 1], [-0.5, 0.5]], "switches": 2, "rewards": "bernoulli", "losses": True},
    {"contexts": 3, "arms": 4},
    {"contexts": 1, "range": (-1, 1), "rewards": "gaussian:1"},
    {"contexts": 2, "switches": 2, "losses": True, "range": (-1, 3)},
    {"convex": "box:1", "functions": "convex", "rewards": "bernoulli", "adversary": "oblivious"},
    {"convex": "ball:2:3", "functions": "convex", "range": (0, 1), "gradient": 0.2},
    {"convex": "simplex:3", "feedback": "gradient", "switches": 2},
    {"convex": "simplex:2", "functions": "strongly-convex:1", "regret": "pseudo", "delta": 0.1},
    {"convex": "box:12:-1:2", "functions": "strongly-convex:0.5", "feedback": "gradient", "gradient": 4},
    {"convex": "ball:2", "functions": "smooth:0.5", "feedback": "full", "rewards": "gaussian:1"},
    {"convex": "ball:2", "functions": "linear", "feedback": "gradient", "switches": 2},
    {"convex": "space:2", "feedback": "gradient", "gradient": 3},
    {"convex": "space:1", "switches": 1},
    {"arms": 2, "delta": 0.1, "range": (2, 5), "adversary": "adaptive"},
    {"points": [[1, 0], [0, 1], [-0.5, 0.5]], "adversary": "adaptive"},
    {"convex": "ball:2:3", "range": (0, 1), "losses": True},
    {"convex": "box:2:-1:2"},
    {"convex": "simplex:3", "losses": True},
]


def statement_of(options):
    return verify.learner_claim("a:b", bound="T", **options).statement


@pytest.mark.parametrize("options", GAMES, ids=str)
def test_stock_games_are_legal_and_any_play_stays_in_their_range(options):
    statement, chance = statement_of(options), random.Random(1)
    games = stock_games(statement, statement.decisions, 30)
    assert len({game.adversary.name for game in games}) == len(games) >= 12
    for game in games:
        check_game(statement, game)
    for game in games[:30]:
        environment = Environment(as_attributes(Harness(statement, None).setup(game)["game"]), random.Random(0))
        count, (low, high) = environment.decisions.count, statement.gains
        for _ in range(game.horizon):
            point = [chance.uniform(-3, 3) for _ in game.adversary.phases[0].gains[0]]
            action = chance.randrange(count) if count else nearest(environment.game.decisions, point)
            told = environment.step(action)
            if isinstance(told, list):
                assert statement.noise or rules.dot(told, told) <= statement.gradient**2 + 1e-9
            elif not (statement.noise or isinstance(game.decisions, verify.Space)):
                gain = -told if options.get("losses") else told
                assert gain in (low, high) if statement.bernoulli else low <= gain <= high
        least, most = regret_range(statement, game)
        assert least - 1e-9 <= environment.regret() <= most + 1e-9


@pytest.mark.parametrize("options", [GAMES[2], GAMES[5], GAMES[9], GAMES[15]], ids=str)
def test_many_neighbours_are_new_and_legal(options):
    statement, chance, legal = statement_of(options), random.Random(0), 0
    for game in stock_games(statement, statement.decisions, 30)[:20]:
        other = varied(statement, game, chance)
        try:
            check_game(statement, other)
        except Rejected:
            continue
        legal += (other.adversary.phases, other.comparators) != (game.adversary.phases, game.comparators)
    assert legal >= 8


@pytest.mark.parametrize("convex", ["ball:60", "simplex:70"])
def test_a_curved_game_needs_no_exact_body_to_be_lengthened_or_given(convex):
    statement = statement_of({"convex": convex, "functions": "convex"})
    for game in stock_games(statement, statement.decisions, 30)[:3]:
        assert at_horizon(statement, game, 60).comparators == game.comparators
        check_game(statement, game_against(statement, game.decisions, 60, game.adversary))


@pytest.mark.parametrize("functions", ["convex", "strongly-convex:0.5"])
@pytest.mark.parametrize("convex", ["box:1", "simplex:2"])
def test_no_point_of_a_grid_beats_a_comparator(convex, functions):
    statement = statement_of({"convex": convex, "functions": functions})
    grid = [(Fraction(k, 16), 1 - Fraction(k, 16))[: statement.decisions.dimension] for k in range(17)]
    for game in stock_games(statement, statement.decisions, 12)[:30]:
        if all(phase.pick == "cycle" for phase in game.adversary.phases):
            phases = [(rules.moves(phase, FLAT), phase.rounds or 12) for phase in game.adversary.phases]
            played = [moves[t % len(moves)] for moves, rounds in phases * 12 for t in range(rounds)][:12]
            totals = [sum(rules.curved_gain(*move, x) for move in played) for x in (*game.comparators, *grid)]
            assert totals[0] == max(totals), game.adversary.name
