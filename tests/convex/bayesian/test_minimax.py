import itertools
import re
from fractions import Fraction

import pytest

from verify import BadInput
from verify.convex.bayesian.minimax import minimax

HALF = Fraction(1, 2)


def test_one_good_arm_of_two_costs_half_a_round():
    solved = minimax([[[0, 1]] * 3, [[1, 0]] * 3])
    assert (solved.regret, solved.prior, solved.probabilities()) == (HALF, (HALF, HALF), (HALF, HALF))
    assert solved.probabilities([(0, 1)]) == (0, 1)


def test_unequal_stakes_tilt_both_sides():
    solved = minimax([[[0, 1]], [[HALF, 0]]])
    third = Fraction(1, 3)
    assert (solved.regret, solved.probabilities(), solved.prior) == (third, (2 * third, third), (third, 2 * third))


def test_the_strategy_has_its_stated_regret_when_played_out():
    sequences = list(itertools.product([(0, 0), (0, 1), (1, 0), (1, 1)], repeat=2))
    solved = minimax(sequences)

    def expected_loss(sequence, history=()):
        if len(history) == len(sequence):
            return 0
        row = sequence[len(history)]
        chances = enumerate(solved.probabilities(history))
        return sum(p * (row[a] + expected_loss(sequence, (*history, (a, row[a])))) for a, p in chances)

    regrets = [expected_loss(sequence) - min(map(sum, zip(*sequence, strict=True))) for sequence in sequences]
    assert max(regrets) == solved.regret == HALF
    assert all(regret == solved.regret for regret, weight in zip(regrets, solved.prior, strict=True) if weight)


@pytest.mark.parametrize(
    ("losses", "message"),
    [
        ([], "at least one sequence"),
        ([[]], "at least one sequence"),
        ([[[]]], "at least one action"),
        ([[[0, 1]], [[0]]], "the same actions"),
        ([[[0, 0.1]]], "0.1 is not exact"),
        ([[[0, 1]] * 10**4], "too large"),
    ],
)
def test_bad_games_are_refused(losses, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        minimax(losses)


@pytest.mark.parametrize(
    ("history", "message"), [([(2, 0)], "actions are 0 to 1"), ([(0, 7)], "no sequence"), ([(0, 0)], "is over")]
)
def test_impossible_histories_are_refused(history, message):
    with pytest.raises(BadInput, match=message):
        minimax([[[0, 1]], [[1, 0]]]).probabilities(history)
