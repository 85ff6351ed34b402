"""The mass that a ladder gives to a gap: exact where that is affordable, and otherwise sampled."""

from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from flint import arb

from bandit_algorithms.convex.cones import TooComplex
from bandit_algorithms.exploration.ladder import Ladder
from verify.convex.masses.exact import exact_mass
from verify.convex.masses.gap import Gap
from verify.maths.comparison import Estimate
from verify.maths.reals import Bracket, log

if TYPE_CHECKING:
    from bandit_algorithms.convex.programs import Floats

RUNS = 8
STANDARD_ERRORS = 4
"""The half-width of an error bar. With eight runs that is a 99.5% interval, if the chain has mixed."""


def our_threshold(n: int, eps: Fraction) -> Fraction:
    return Fraction(1, 8 * n)


def our_bound(n: int, eps: Fraction) -> arb:
    """The mass that our measure is claimed to give. For n = 1 it is the paper's bound for its own.

    Up to n = 10 one factor of n is spare. But a skewed wall shows in only a few of the n·log(n/ε) rungs, on a facet
    that has about 1/n of their mass, so the second is to be expected for large n.
    """
    return 1 / (8 * n**2 * log(1 + n / eps))


def mass_of(ladder: Ladder, gap: Gap, runs: int = RUNS) -> Bracket | Estimate:
    try:
        return exact_mass(ladder, gap)
    except TooComplex:
        return sampled_mass(ladder, gap, runs)


def sampled_mass(ladder: Ladder, gap: Gap, runs: int = RUNS, seed: int = 0) -> Estimate:
    """The mean of independent runs down the ladder. The error bar also allows for a set too small to be hit."""
    import numpy as np

    drawn = _clouds(ladder, runs, seed)
    masses = [weights @ gap.holds_at(ladder.foot, offsets) for offsets, weights in drawn]
    error = STANDARD_ERRORS * (np.std(masses, ddof=1) / runs**0.5 + 2 / (runs * len(drawn[0][1])))
    return Estimate(float(np.mean(masses)), float(error))


@lru_cache(maxsize=1)
def _clouds(ladder: Ladder, runs: int, seed: int) -> "list[tuple[Floats, Floats]]":
    """The search for g weighs many gaps on one ladder."""
    import numpy as np

    from bandit_algorithms.exploration.walk import clouds

    return list(islice(clouds(ladder, np.random.default_rng(seed)), runs))
