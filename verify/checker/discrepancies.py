"""Is a learner's play further from its reference's than rounding or chance could explain?"""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from verify.checker.ruling import insist
from verify.checker.statistics import LEVEL, betting_test
from verify.claims.games import action_count, dimension_of
from verify.claims.trials import Difference, Discrepancy
from verify.maths.reals import ball

TOLERANCE = Fraction(1, 10**6)
"""Between two learners' probabilities, before the reference's own drift is allowed for."""
DRIFT_FACTOR = 10
RELATIVE_TOLERANCE = Fraction(1, 5000)
"""Between scores, between points and between totals."""
CREEP = Fraction(1, 10**7)
"""What single precision may add to the relative error of a score in each round."""
MAX_PAIRED_TESTS = 8
PAIRED_LEVEL = LEVEL / 2 / MAX_PAIRED_TESTS
"""These tests share half of a level, and the test of draws has the other half."""


def check_probabilities(found: Discrepancy) -> None:
    actions = action_count(found.game.decisions)
    insist(0 < actions == len(found.shown) == len(found.expected), "there is not one probability for each action")
    gap = max(abs(shown - expected) for shown, expected in zip(found.shown, found.expected, strict=True))
    insist(gap > TOLERANCE + DRIFT_FACTOR * found.drift >= TOLERANCE, "rounding could explain the probabilities")


def check_difference(found: Difference) -> None:
    actions, played, expected = action_count(found.game.decisions), found.played, found.expected
    if found.compared == "scores":
        insist(
            len(expected) == actions and played in [(Fraction(arm),) for arm in range(actions)],
            "an action has no score",
        )
        own = expected[int(played[0])]
        tolerance = RELATIVE_TOLERANCE + CREEP * (found.round - 1)
        better = (own is not None and (x is None or x - own > tolerance * max(Fraction(1), abs(x))) for x in expected)
        insist(any(better), "it may be a tie")
        return
    if found.compared == "iterates":
        insist(len(played) == len(expected) == dimension_of(found.game.decisions), "a point has another dimension")
        apart = (b is not None and exceeds(max(a, b), min(a, b), 0) for a, b in zip(played, expected, strict=True))
        insist(any(apart), "rounding could explain the difference between the points")
    insist(paired_test(found.pairs) <= ball(PAIRED_LEVEL), "chance could explain the difference")


def exceeds(first: Fraction, second: Fraction, least_size: int = 1) -> bool:
    return first - second > RELATIVE_TOLERANCE * max(Fraction(least_size), abs(first), abs(second))


def paired_test(pairs: Sequence[tuple[Fraction, Fraction]]) -> arb:
    """Against the hypothesis that a pair's values are independent and have one law: either is then as likely to win."""
    wins = [Fraction(exceeds(a, b)) for a, b in pairs if exceeds(a, b) or exceeds(b, a)]
    first, second = (betting_test(side, Fraction(0), arb(1) / 2) for side in (wins, [1 - win for win in wins]))
    return 2 * first.min(second)
