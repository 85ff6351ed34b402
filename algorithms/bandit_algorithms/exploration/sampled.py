"""What the measures that are drawn by a Markov chain share."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from bandit_algorithms.convex.bodies import Region
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.rationals import Point

Run = tuple[Floats, Floats]
"""Of a Markov chain: offsets from the origin, and weights that add up to 1."""


class NotMixed(ArithmeticError):
    """The Markov chain did not pass its check within its limit."""


class SampledMeasure(Struct, frozen=True):
    body: Region

    @property
    def origin(self) -> Point:
        """The point from which floats measure offsets, and near which they are most accurate."""
        raise NotImplementedError

    def weighted_samples(self, rng: np.random.Generator) -> Iterator[Run]:
        """Independent runs."""
        raise NotImplementedError

    def sample(self, count: int, seed: int = 0) -> Floats:
        """Points in rows, from a Markov chain: they follow the measure closely, but not exactly."""
        rng = np.random.default_rng(seed)
        draws: list[Floats] = [np.empty((0, self.body.dimension))]
        source = self.weighted_samples(rng)
        while (missing := count - sum(map(len, draws))) > 0:
            offsets, weights = next(source)
            draws.append(rng.choice(offsets, min(missing, len(offsets) // 4 + 1), p=weights))
        return np.asarray(np.concatenate(draws) + np.array(self.origin, float))
