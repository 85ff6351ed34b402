"""Bubeck and Eldan's exploration measure on an interval: every scale around the minimiser gets the same weight."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Uniform(Struct, frozen=True):
    """Weight spread evenly from low to high. If they are equal, it is an atom."""

    low: Fraction
    high: Fraction
    weight: Fraction = Fraction(1)


class LineMeasure(Struct, frozen=True, cache_hash=True):
    """A probability measure on the line."""

    parts: tuple[Uniform, ...]

    def sample(self, rng: "np.random.Generator", size: int) -> "NDArray[np.float64]":
        import numpy as np

        lows, highs, weights = np.array([(part.low, part.high, part.weight) for part in self.parts], float).T
        chosen = rng.choice(len(weights), size, p=weights)
        return np.asarray(rng.uniform(lows[chosen], highs[chosen]))


def halvings(x: Fraction) -> int:
    """⌈log₂(1/x)⌉, exactly: the least k with 2^-k ≤ x."""
    if x <= 1:
        return (math.ceil(1 / Fraction(x)) - 1).bit_length()
    return 1 - math.floor(x).bit_length()


def finest_scale(eps: Fraction) -> int:
    """The paper's N."""
    return halvings(eps) + 4


def scale_around(low: Fraction, high: Fraction, x0: Fraction, k: int) -> tuple[Fraction, Fraction]:
    """The paper's I_k: the points of K within d·2^-k of x₀."""
    radius = Fraction(high - low, 1 << k)
    return max(low, x0 - radius), min(high, x0 + radius)


@lru_cache(maxsize=16)
def multi_scale(low: Fraction, high: Fraction, x0: Fraction, eps: Fraction) -> LineMeasure:
    """The measure for a function on [low, high] that is least at x₀: I_0, …, I_N and an atom at x₀, in equal parts.

    From ε = 32 only the atom is left. From ε = 64 the paper's weight 1/(N+2) makes no sense, and the atom stays.
    """
    if not (low <= x0 <= high and low < high and eps > 0):
        raise ValueError("the multi-scale measure needs low ≤ x₀ ≤ high, low < high and ε > 0")
    supports = [*(scale_around(low, high, x0, k) for k in range(finest_scale(eps) + 1)), (x0, x0)]
    weight = Fraction(1, len(supports))
    return LineMeasure(tuple(Uniform(left, right, weight) for left, right in supports))
