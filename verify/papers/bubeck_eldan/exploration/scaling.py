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
from verify.convex.line.strategies import pair_recipe
from verify.convex.line.worst_case_g import LineCover
from verify.convex.masses.gap_mass import mass_of
from verify.convex.worst_case_g.walls import STARTS, Wall, hardest_wall, spike
from verify.maths.comparison import Estimate
from verify.maths.reals import Bracket, rational

Weigh = Callable[[Instance, Fraction], Bracket | Estimate]
"""The mass of an instance's gap at a threshold, under some measure."""

THRESHOLD_EXPONENT = 7.5
MASS_EXPONENT = 3


def our_mass(case: Instance, threshold: Fraction) -> Bracket | Estimate:
    return mass_of(case.ladder(), case.gap(threshold))


def upper_end(mass: Bracket | Estimate) -> float:
    """With its error bar, so that a lucky estimate does not win a search."""
    return mass.value + mass.error if isinstance(mass, Estimate) else float(mass.high)


@dataclass(frozen=True)
class Setting:
    n: int
    eps: Fraction
    weigh: Weigh = our_mass

    @property
    def logarithm(self) -> float:
        return math.log1p(self.n / self.eps)

    def threshold(self, c: float) -> Fraction:
        return Fraction(f"{c / (self.n**THRESHOLD_EXPONENT * self.logarithm):.4g}")

    def mass(self, threshold: Fraction, wall: Wall) -> float:
        return upper_end(self.weigh(wall.build(spike(self.n), self.eps, threshold), threshold))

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

    def surviving_c(self, rng: Random, steps: int, starts: tuple[Wall, ...] = STARTS) -> tuple[float, Wall]:
        first = self.least_broken(partial(self.mass, wall=starts[0]), self.n**2)
        wall, _ = hardest_wall(partial(self.mass, self.threshold(first or 1)), steps, rng, starts)
        if wall == starts[0]:
            return first, wall
        return min(first, self.least_broken(partial(self.mass, wall=wall), first or 1)), wall

    def halving_threshold(self, walls: tuple[Wall, ...]) -> float:
        """The threshold at which the least mass has fallen to half of what it is at a negligible one."""

        def least(threshold: float) -> float:
            return min(self.mass(Fraction(f"{threshold:.3g}"), wall) for wall in walls)

        low, high, half = 1e-3, 1.0, least(1e-6) / 2
        for _ in range(8):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if least(middle) > half else (low, middle)
        return math.sqrt(low * high)


def surviving_c_on_the_line(eps: Fraction, seed: int, evaluations: int) -> float:
    """For the paper's own measure."""

    def hidden_mass(pair: Pair, threshold: Fraction) -> float:
        g = LineCover(pair.graphs[0], eps, threshold).hide(rational(pair.alpha))
        return float(replace(pair, g=max_affine(g.lines())).mass(threshold=threshold, strict=True))

    setting, guess = Setting(1, eps), 0.5
    recipe = pair_recipe(eps=eps, interval=(Fraction(0), Fraction(1)))
    pair = recipe.descend(partial(hidden_mass, threshold=setting.threshold(guess)), seed, evaluations)
    return setting.least_broken(partial(hidden_mass, pair), guess)


def falling_exponent(values: dict[int, float]) -> float:
    """The a for which 1/n^a fits best, on logarithmic axes."""
    return -linear_regression([math.log(n) for n in values], [math.log(value) for value in values.values()]).slope
