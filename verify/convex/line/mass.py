"""The set A on which f and g differ by a share of max(ε, f), and its exact mass."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

from flint import fmpq

from bandit_algorithms.exploration.multi_scale import LineMeasure
from verify.convex.line.polyline import Interval, Polyline
from verify.maths.reals import Rational, fraction, rational

THRESHOLD = Fraction(1, 8)
"""The paper's, for n = 1."""


def allowance(f: Polyline, eps: Rational, threshold: Rational) -> Polyline:
    """threshold·max(ε, f)."""
    level, share = rational(eps), rational(threshold)
    return f.bend(level, lambda value: share * max(level, value))


def gap_set(
    f: Polyline, g: Polyline, eps: Rational, threshold: Rational = THRESHOLD, *, strict: bool = False
) -> list[Interval]:
    """Where |f − g| ≥ threshold·max(ε, f), as in §3; or with >, as in Theorem 1, if `strict`."""
    return (abs(f - g) - allowance(f, eps, threshold)).above_zero(strict=strict)


def mass_of(measure: LineMeasure, intervals: Sequence[Interval]) -> Fraction:
    """The measure of the union of disjoint intervals."""
    return fraction(_distribution(measure).mass(intervals))


class Distribution:
    """A measure on the line as its distribution function, which gives the mass of a set quickly."""

    def __init__(self, measure: LineMeasure) -> None:
        parts = [(rational(part.low), rational(part.high), rational(part.weight)) for part in measure.parts]
        self.atoms = [(low, weight) for low, high, weight in parts if low == high]
        self.densities = [(low, high, weight / (high - low)) for low, high, weight in parts if low < high]
        steps = sorted(
            (x, sign * density) for *ends, density in self.densities for x, sign in zip(ends, (1, -1), strict=True)
        )
        self._knots = [x for x, _ in steps]
        self._slopes = list(accumulate(change for _, change in steps))
        gains = (slope * (b - a) for slope, (a, b) in zip(self._slopes, pairwise(self._knots), strict=False))
        self._totals = list(accumulate(gains, initial=fmpq(0)))

    def mass(self, intervals: Sequence[Interval]) -> fmpq:
        atoms = (weight for x, weight in self.atoms for interval in intervals if interval.holds(x))
        return sum(
            (self._up_to(interval.high) - self._up_to(interval.low) for interval in intervals), sum(atoms, fmpq(0))
        )

    def _up_to(self, x: fmpq) -> fmpq:
        """The mass to the left of x, without the atoms."""
        i = bisect_right(self._knots, x) - 1
        return self._totals[i] + self._slopes[i] * (x - self._knots[i]) if i >= 0 else fmpq(0)


_distribution = lru_cache(maxsize=16)(Distribution)
"""Most moves of a search leave the measure as it is."""
