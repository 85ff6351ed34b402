"""Running a strategy round by round."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from bandit_algorithms.arrays import Array, Number
from bandit_algorithms.bayesian.game import Game
from bandit_algorithms.bayesian.information_directed import information_directed
from bandit_algorithms.bayesian.posterior import Posterior, Strategy
from bandit_algorithms.bayesian.thompson import thompson
from bandit_algorithms.bayesian.two_point import two_point, two_point_cone

STRATEGIES: dict[str, Strategy] = {
    "two-point": two_point,
    "two-point-cone": two_point_cone,
    "thompson": thompson,
    "ids": information_directed,
}


class BayesianLearner:
    """Call `select()` for a point, then `update(point, loss)`."""

    def __init__(self, game: Game, strategy: Strategy = two_point, seed: int | None = None) -> None:
        self.posterior = Posterior(game)
        self.play = strategy(self.posterior)
        """The distribution that `select` draws from. It stays the same object until there is news."""
        self._strategy = strategy
        self._random = Random(seed)

    def select(self) -> Array:
        point: Array = self.play.points[draw(self.play.probabilities.tolist(), self._random)]
        return point

    def update(self, point: Array, loss: Number) -> None:
        before, self.posterior = self.posterior, self.posterior.after(point, loss)
        if self.posterior.weights is not before.weights or self.posterior.stage is not before.stage:
            self.play = self._strategy(self.posterior)


def draw(probabilities: Sequence[Number], random: Random) -> int:
    """An index, never one of probability 0."""
    ends = list(accumulate(map(float, probabilities)))
    return bisect_right(ends, random.random() * ends[-1])
