"""The mass that the cone or the sublevel measure gives to a gap: exact where that is affordable, or else sampled."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from math import inf

import numpy as np
from flint import arb

from bandit_algorithms.convex.cones import TooComplex
from bandit_algorithms.exploration.cone import ConeMeasure
from bandit_algorithms.exploration.cone_mass import cone_mass
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.ladder import SublevelMeasure
from bandit_algorithms.exploration.sampled import Run, SampledMeasure
from verify.convex.masses.exact import exact_mass, rounded_outwards
from verify.maths.comparison import Estimate
from verify.maths.reals import Bracket, log

RUNS = 8
FEW_RUNS = 3
STANDARD_ERRORS = {RUNS: 4, FEW_RUNS: 14}
"""The half-width of an error bar, by the number of runs. It is a 99.5% interval, if the chain has mixed."""
MOST_BITS = 3300
"""A certificate holds no longer rational as one side of a relation, so a longer mass is rounded outwards."""


def sublevel_threshold(n: int, eps: Fraction) -> Fraction:
    return Fraction(1, 8 * n)


def sublevel_bound(n: int, eps: Fraction) -> arb:
    """The mass that the sublevel measure is claimed to give. For n = 1 it is the paper's bound for its own.

    Up to n = 10 one factor of n is spare. But a skewed cut shows at only a few of the n·log(n/ε) levels, on a facet
    that has about 1/n of their mass, so the second is to be expected for large n.
    """
    return 1 / (8 * n**2 * log(1 + n / eps))


def mass_of(measure: SublevelMeasure, gap: Gap, enough: float = inf) -> Bracket | Estimate:
    """Sampling stops after a few runs if their whole error bar is above `enough`."""
    try:
        return exact_mass(measure, gap)
    except TooComplex:
        rough = sampled_mass(measure, gap, FEW_RUNS)
        return rough if rough.value - rough.error > enough else sampled_mass(measure, gap)


def cone_mass_of(measure: ConeMeasure, gap: Gap) -> Fraction | Bracket | Estimate:
    try:
        mass = cone_mass(measure, gap)
    except TooComplex:
        return sampled_mass(measure, gap)
    return mass if mass.denominator.bit_length() <= MOST_BITS else rounded_outwards(mass, mass)


def sampled_mass(measure: SampledMeasure, gap: Gap, runs: int = RUNS, seed: int = 0) -> Estimate:
    """The mean of independent runs. The error bar also allows for a set too small to be hit."""
    drawn, more = _samples(measure, seed)
    try:
        drawn += islice(more, max(0, runs - len(drawn)))
    except BaseException:
        # An interrupted generator would yield nothing more.
        _samples.cache_clear()
        raise
    masses = [weights @ gap.holds_at(measure.origin, offsets) for offsets, weights in drawn[:runs]]
    error = STANDARD_ERRORS[runs] * (np.std(masses, ddof=1) / runs**0.5 + 2 / (runs * len(drawn[0][1])))
    return Estimate(float(np.mean(masses)), float(error))


@lru_cache(maxsize=1)
def _samples(measure: SampledMeasure, seed: int) -> tuple[list[Run], Iterator[Run]]:
    """The runs so far, and further ones. The search for g takes the mass of many gaps under one measure."""
    return [], measure.weighted_samples(np.random.default_rng(seed))
