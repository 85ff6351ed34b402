"""How large Theorem 1's constant c can be, and how the mass and the threshold really scale with n.

Every figure comes from the hardest case found, so it bounds from above what the measure achieves.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random
from statistics import linear_regression

from msgspec.structs import replace

from verify.convex.instance import Instance
from verify.convex.line.pairs import Pair
from verify.convex.line.polyline import max_affine
from verify.convex.line.strategies import pair_family
from verify.convex.line.worst_case_g import LineEnvelope
from verify.convex.masses.gap_mass import mass_of
from verify.convex.worst_case_g.corner_cuts import STARTS, CornerCut, hardest_cut, spike
from verify.maths.comparison import Estimate
from verify.maths.reals import Bracket, rational

MassOf = Callable[[Instance, Fraction], Bracket | Estimate]
"""The mass of an instance's gap at a threshold, under some measure."""

THRESHOLD_EXPONENT = 7.5
MASS_EXPONENT = 3


def instance_mass(case: Instance, threshold: Fraction, enough: float = math.inf) -> Bracket | Estimate:
    return mass_of(case.measure(), case.gap(threshold), enough)


def upper_end(mass: Bracket | Estimate) -> float:
    """With its error bar, so that a lucky estimate does not win a search."""
    return mass.value + mass.error if isinstance(mass, Estimate) else float(mass.high)


@dataclass(frozen=True)
class Regime:
    n: int
    eps: Fraction
    mass_of: MassOf = instance_mass

    @property
    def logarithm(self) -> float:
        return math.log1p(self.n / self.eps)

    def threshold(self, c: float) -> Fraction:
        return Fraction(f"{c / (self.n**THRESHOLD_EXPONENT * self.logarithm):.4g}")

    def mass(self, threshold: Fraction, cut: CornerCut) -> float:
        return upper_end(self.mass_of(cut.build(spike(self.n), self.eps, threshold), threshold))

    def hardest(
        self, threshold: Fraction, steps: int, rng: Random, starts: tuple[CornerCut, ...]
    ) -> tuple[CornerCut, float]:
        """With its mass. A cut that is clearly easier than an earlier one is sampled only roughly."""
        least = math.inf

        def score(cut: CornerCut) -> float:
            nonlocal least
            mass_of = partial(instance_mass, enough=least) if self.mass_of is instance_mass else self.mass_of
            least = min(least, mass := Regime(self.n, self.eps, mass_of).mass(threshold, cut))
            return mass

        return hardest_cut(score, steps, rng, starts)

    def least_broken(self, mass_at: Callable[[Fraction], float], guess: float) -> float:
        """A c that fails, close to the least. A g that leaves some mass at one c leaves no more at a larger one.

        It is 0 if some g leaves no mass at all, even at a millionth of the guess.
        """
        broken = []
        for _ in range(3):
            allowed = self.n**MASS_EXPONENT * self.logarithm * mass_at(self.threshold(guess))
            broken.append(max(guess, allowed))
            guess = allowed or guess / 1000
        return min(broken) if allowed else 0.0

    def surviving_c(self, rng: Random, steps: int, starts: tuple[CornerCut, ...] = STARTS) -> tuple[float, CornerCut]:
        first = self.least_broken(partial(self.mass, cut=starts[0]), self.n**2)
        cut, _ = self.hardest(self.threshold(first or 1), steps, rng, starts)
        if cut == starts[0]:
            return first, cut
        return min(first, self.least_broken(partial(self.mass, cut=cut), first or 1)), cut

    def halving_threshold(self, cuts: tuple[CornerCut, ...]) -> float:
        """The threshold at which the least mass has fallen to half of what it is at a negligible one."""

        def least(threshold: float) -> float:
            return min(self.mass(Fraction(f"{threshold:.3g}"), cut) for cut in cuts)

        low, high, half = 1e-3, 1.0, least(1e-6) / 2
        for _ in range(8):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if least(middle) > half else (low, middle)
        return math.sqrt(low * high)


def surviving_c_on_the_line(eps: Fraction, seed: int, evaluations: int) -> float:
    """For the paper's own measure."""

    def least_mass(pair: Pair, threshold: Fraction) -> float:
        g = LineEnvelope(pair.graphs[0], eps, threshold).dip(rational(pair.alpha))
        return float(replace(pair, g=max_affine(g.lines())).mass(threshold=threshold, strict=True))

    regime, guess = Regime(1, eps), 0.5
    family = pair_family(eps=eps, interval=(Fraction(0), Fraction(1)))
    pair = family.descend(partial(least_mass, threshold=regime.threshold(guess)), seed, evaluations)
    return regime.least_broken(partial(least_mass, pair), guess)


def falling_exponent(values: dict[int, float]) -> float:
    """The a for which 1/n^a fits best, on logarithmic axes."""
    return -linear_regression([math.log(n) for n in values], [math.log(value) for value in values.values()]).slope
