from fractions import Fraction

import numpy as np
import pytest

from bandit_algorithms.learners import Hedge
from verify import Adversary, Arms, Ball, Effort, Game, Phase, simulated
from verify.checker.bounds import terms_of
from verify.checker.games import check_game
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Points
from verify.maths.comparison import OutsideHypotheses
from verify.papers import perturbed_leader as ftpl
from verify.papers import prediction_learning_games as hedge
from verify.papers import price_of_bandit_information as geometric_hedge
from verify.papers.geometric_hedge import theorem
from verify.papers.geometric_hedge.support.shapes import hardest_shape
from verify.papers.gradient_without_gradient import regret as fkm
from verify.papers.nonstochastic_bandit import regret as auer
from verify.papers.online_convex_programming import regret as ogd
from verify.papers.sequences import Block


def quiet_game(decisions, size, horizon=10**6):
    return Game(decisions, horizon, Adversary((Phase(((Fraction(0),) * size,)),)))


@pytest.mark.parametrize(
    ("claim", "game"),
    [
        (theorem.THEOREM, quiet_game(theorem.SKEWED, 2)),
        (geometric_hedge.REGRET, quiet_game(theorem.SKEWED, 2)),
        (auer.EXP3, quiet_game(Arms(7), 7)),
        (auer.EXP3P, quiet_game(Arms(7), 7)),
        (ftpl.REGRET, quiet_game(Arms(7), 7)),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_learner_shows_the_bound_that_the_catalogue_tests(claim, game):
    assert claim.player.learner_for(game).tuned_bound == pytest.approx(float(terms_of(claim.statement, game).bound))


def test_the_one_point_method_shows_the_bound_of_its_reference():
    game = quiet_game(Ball(1), 1)
    bound = float(terms_of(fkm.REGRET.statement, game).bound)
    assert simulated("BanditGradientDescent").learner_for(game).tuned_bound == pytest.approx(bound)


def test_the_search_over_shapes_beats_the_known_ratio():
    game = hardest_shape(theorem.GHP, 2, 50_000, Effort(seed=3)).game(10**6)
    check_game(theorem.THEOREM.statement, game)
    assert min(theorem.GHP(game, range(8), Effort())) > 0.16 * float(terms_of(theorem.THEOREM.statement, game).bound)


def test_a_cluster_counts_towards_the_size_of_the_set():
    statement, basis = theorem.THEOREM.statement, theorem.BASIS.points
    terms_of(statement, quiet_game(Points(basis, (8 * 10**6 - 1, 1)), 2))
    with pytest.raises(BadInput, match="not met"):
        terms_of(statement, quiet_game(Points(basis, (8 * 10**6, 1)), 2))
    with pytest.raises(Rejected, match="no size"):
        check_game(statement, quiet_game(Points(basis, (10**9, -(10**9))), 2))


@pytest.mark.parametrize("scale", [Fraction(1, 10**6), Fraction(1, 3), Fraction(10**6)])
def test_gradient_descent_attains_its_bound_and_is_not_refuted(scale):
    diagonal, backwards = (3 * scale, 4 * scale), (-3 * scale, -4 * scale)
    blocks = (Block((diagonal, backwards), 21), Block((diagonal,), 7))
    comparison = ogd.regret(ogd.Descent(diagonal, (Fraction(0),) * 2, Fraction(1, 7), blocks))
    assert comparison.left == comparison.right == (5 * scale) * (5 * scale) * 7
    assert comparison.holds()


def test_the_exact_hedge_is_the_compiled_one():
    rows = tuple(tuple(Fraction(entry, 4) for entry in row) for row in [(4, 0, 1), (0, 3, 2), (2, 2, 0)])
    learner, shortfall = Hedge(3, eta=0.75), np.zeros(3)
    for gains in np.array(rows * 9, dtype=float):
        shortfall += gains - learner.probabilities @ gains
        learner.update(gains)
    exact = hedge.regret(hedge.Experts(3, Fraction(3, 4), (Block(rows, 9),))).left
    assert float(exact) == pytest.approx(shortfall.max(), rel=1e-12)


@pytest.mark.parametrize(
    "case",
    [
        hedge.Experts(2, Fraction(1), (Block(((Fraction(9), Fraction(0)),), 1),)),
        hedge.Experts(2, Fraction(-1), (Block(((Fraction(1), Fraction(0)),), 1),)),
        hedge.Experts(2, Fraction(1), (Block(((Fraction(1), Fraction(0)),), 10**15),)),
        hedge.Experts(1, Fraction(1), (Block(((Fraction(1), Fraction(0)),), 1),)),
    ],
)
def test_cases_outside_the_hypotheses_are_no_witnesses(case):
    with pytest.raises(OutsideHypotheses):
        hedge.regret(case)
