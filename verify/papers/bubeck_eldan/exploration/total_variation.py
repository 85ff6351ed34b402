"""How well one noisy measurement tells g from f.

A point x is drawn from a measure, and g(x) + ξ is seen, with ξ standard normal. Whoever drew x knows it, so the
distance is that between the two laws of the pair (x, measurement).
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from flint import arb, fmpq

from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.multi_scale import LineMeasure
from verify.convex.instance import Instance
from verify.convex.limits import requiring_few_faces
from verify.convex.line.mass import Distribution
from verify.convex.line.polyline import Polyline
from verify.convex.masses.exact import exact_mass
from verify.maths.reals import Real, ball


def normal_distance(shift: Real) -> arb:
    """The total variation distance between N(0, 1) and N(shift, 1)."""
    return (abs(ball(shift)) / arb(8).sqrt()).erf()


def total_variation(measure: LineMeasure, f: Polyline, g: Polyline) -> arb:
    """The mean of `normal_distance(f − g)` under the measure, integrated in closed form."""
    distribution, gap = Distribution(measure), abs(f - g)
    total = sum((arb(weight) * normal_distance(gap(x)) for x, weight in distribution.atoms), arb(0))
    for low, high, density in distribution.densities:
        for (a, left), (b, right) in gap.between(low, high).segments():
            total += arb(density * (b - a)) * _mean_distance(left, right)
    return total


def _mean_distance(left: fmpq, right: fmpq) -> arb:
    if left == right:
        return normal_distance(left)
    return (_antiderivative(right) - _antiderivative(left)) / arb(right - left)


def _antiderivative(shift: fmpq) -> arb:
    return arb(shift) * normal_distance(shift) + (8 / arb.pi()).sqrt() * arb(-shift * shift / 8).expm1()


@requiring_few_faces()
def total_variation_bounds(case: Instance, levels: Sequence[Fraction]) -> tuple[arb, arb]:
    """The distance lies between these two, which come from the exact masses of |f − g| > t at increasing levels t."""
    # On a body of diameter 1, f stays below `top`. So max(top, f) is constant, and a gap's threshold is absolute.
    top = case.f.bounds(case.x0)[1] + 1
    widest = top - case.g(case.alpha) + 1
    measure = case.measure()
    masses = [ball(exact_mass(measure, Gap(case.f, case.g, top, level / top))) for level in levels]
    distances = [normal_distance(level) for level in (Fraction(0), *levels, max(widest, *levels))]
    rises = [after - before for before, after in pairwise(distances)]
    low = sum((rise * mass for rise, mass in zip(rises[:-1], masses, strict=True)), arb(0))
    return low, sum((rise * mass for rise, mass in zip(rises[1:], masses, strict=True)), rises[0])
