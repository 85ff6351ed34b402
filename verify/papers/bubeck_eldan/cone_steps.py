"""The geometric steps in the proof of the cone measure's theorem, numbered as in docs/cone-measure.md.

C is the cone over K, F(sx, s) = s·(f(x) + ε), G likewise, B = {F ≤ 1}, V its volume, d = n + 1 and a = (α, 1).
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_algorithms.arrays import as_array, as_fraction
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.exploration.cone_mass import lifted_body
from bandit_algorithms.rationals import Point, plus, scale
from verify import Comparison, Comparisons, at_least, at_most, equal, require
from verify.convex.strategies import points_in
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.exploration.chords import chords_of
from verify.papers.bubeck_eldan.exploration.cone_cases import ConeCase, cone_cases, hard_cases
from verify.papers.declaring import supported

SOURCE = PAPER.at("Theorem 1, for which the paper gives no measure if n ≥ 2")
step = partial(supported, source=SOURCE, ours=True, weight=0.35)


@dataclass(frozen=True)
class WithPoint:
    """The point y of B that lies over x and has F(y) = level."""

    case: ConeCase
    x: Point
    level: Fraction

    def in_words(self) -> str:
        return "{case}. Let y lie over x = {x}, with F(y) = {level}"

    def lifted(self) -> Point:
        self.case.require_polyhedral()
        require(len(self.x) == self.case.dimension and self.case.body.contains(self.x), "x is in the body")
        require(0 < self.level <= 1, "y is in B, and is not 0")
        return scale(self.level / (self.case.f.bounds(self.x)[0] + self.case.eps), (*self.x, Fraction(1)))


@st.composite
def _with_points(draw: st.DrawFn) -> WithPoint:
    case = draw(cone_cases())
    return WithPoint(case, draw(points_in(case.body)), Fraction(draw(st.integers(1, 16)), 16))


_HARD_POINTS = [WithPoint(case, case.body.centre, Fraction(1, 2)) for case in hard_cases()]
on_points = partial(step, over=_with_points(), examples=_HARD_POINTS)
on_cases = partial(step, over=cone_cases(), examples=hard_cases())


def perspective(function: Function, eps: Fraction, y: Point) -> Fraction:
    return y[-1] * (function.bounds(scale(1 / y[-1], y[:-1]))[0] + eps)


@on_points(
    "be/cone-measure/step-1",
    title="Step 1: the lifted functions are subadditive, and the sublevel sets of F are copies of B",
    latex=r"F(y + a) \le F(y) + F(a), \quad \mathrm{vol}\{F \le r\} = r^{n+1} V",
    rests_on=["be/cone-measure/perspective"],
    faults={"the exponent n": {"extra": 0}},
    sides={
        "F is subadditive": ("F(y + a)", "F(y) + F(a)"),
        "G is subadditive": ("G(y + a)", "G(y) + G(a)"),
        "the volume": ("the volume where F ≤ r, over V,", "r^(n+1)"),
    },
)
def lifting(point: WithPoint, extra: int = 1) -> Comparisons:
    """For y in B, F(y + a) ≤ F(y) + F(a) and G(y + a) ≤ G(y) + G(a). The set where F ≤ r has the volume r^(n+1)·V."""
    case, y, a = point.case, point.lifted(), (*point.case.alpha, Fraction(1))
    r, measure = case.ratio(), case.measure()
    shrunk = lifted_body(replace(measure, f=case.f.transformed(1 / r), eps=case.eps / r))
    lifts = {"F": partial(perspective, case.f, case.eps), "G": partial(perspective, case.g, case.eps)}
    return (
        *(at_most(lift(plus(y, a)), lift(y) + lift(a), f"{name} is subadditive") for name, lift in lifts.items()),
        equal(as_fraction(shrunk.volume / lifted_body(measure).volume), r ** (case.dimension + extra), "the volume"),
    )


@on_points(
    "be/cone-measure/step-2",
    title="Step 2: moving along a ends where F = 1, and does not raise G",
    latex=r"F(T(y)) = 1, \quad G(T(y)) \le G(y)",
    rests_on=[lifting.id, "be/cone-measure/descent"],
    faults={"g need only reach 0": {"lift": 1}},
    sides={"G(T(y)) ≤ G(y)": ("G(T(y))", "G(y)")},
)
def moving(point: WithPoint, lift: int = 0) -> Comparisons:
    """The last point T(y) of B on the ray from y in the direction a has F(T(y)) = 1 and G(T(y)) ≤ G(y)."""
    case, y = point.case, point.lifted()
    distance = chords_of(case).distance_to_top(list(as_array(y)))
    top, g = plus(y, (*case.alpha, Fraction(1)), as_fraction(distance)), case.g.transformed(1, lift * case.eps)
    return (
        at_most(perspective(g, case.eps, top), perspective(g, case.eps, y), "G(T(y)) ≤ G(y)"),
        at_least(0, case.body.gauge.bounds(scale(1 / top[-1], top[:-1]))[1], "T(y) is in C"),
        equal(perspective(case.f, case.eps, top), 1, "F(T(y)) = 1"),
    )


@on_cases(
    "be/cone-measure/step-3",
    title="Step 3: X or T(X) is seen",
    latex=r"u + q \ge r^{d}",
    rests_on=[lifting.id, moving.id, "be/cone-measure/two-points"],
    faults={"X alone": {"with_top": 0}},
    sides=("u + q", "r^d"),
)
def one_is_seen(case: ConeCase, with_top: int = 1) -> Comparison:
    """Call y seen if |F(y) − G(y)| > θ·F(y). For X uniform in B, the chances u that X is seen and q that T(X) is seen
    add up to at least r^d, where r = (1 − θ)/(1 + θ)."""
    chords = chords_of(case)
    either = chords.chances[0] + with_top * chords.seen_chords / chords.volume
    return at_least(either, case.ratio() ** chords.d, "u + q ≥ r^d")


@on_points(
    "be/cone-measure/step-4",
    title="Step 4: the volume of the segments from a point to the seen tops",
    latex=r"\frac1d \int_E [t(z) + \nabla t(z) \cdot (z_0 - z) - h_0]\, dz \ge \frac{|E|\,(t(z_0) - h_0)}{d}",
    faults={"n in place of d": {"less": 1}},
    sides={
        "the top is concave": ("the integral over E", "|E| times the height of T(y) above y"),
        "base times height over d": ("the volume that the segments fill", "1/d times the integral"),
    },
)
def pyramid(point: WithPoint, less: int = 0) -> Comparisons:
    """Let E be the projection along a of the seen points T(y). The segments from a point y of B to those points fill
    1/d times the integral over E of the height of the tangent plane above y. That height is at least that of T(y)."""
    y, chords = list(as_array(point.lifted())), chords_of(point.case)
    integral = chords.bracket_integral(y)
    return (
        at_least(integral, chords.shadow * chords.distance_to_top(y), "the top is concave"),
        equal(chords.filled_from(y), integral / (chords.d - less), "base times height over d"),
    )


@on_cases(
    "be/cone-measure/step-5",
    title="Step 5: the chance that Z is seen",
    latex=r"P(Z \text{ is seen}) \ge \frac{|E| \int_D \ell^2}{2 d V^2}",
    rests_on=[pyramid.id],
    faults={"no d in the divisor": {"power": 0}},
    sides=("the probability that Z is seen", "|E|·∫ℓ²/(2dV²)"),
)
def averaging(case: ConeCase, power: int = 1) -> Comparison:
    """Z is seen with probability at least |E|·∫ℓ²/(2dV²), where ℓ is the length of B's chord along a."""
    chords = chords_of(case)
    bound = chords.shadow * chords.squared_lengths / (2 * chords.d**power * chords.volume**2)
    return at_least(chords.chances[1], bound, "P(Z is seen)")


@on_cases(
    "be/cone-measure/step-6",
    title="Step 6: Cauchy–Schwarz",
    latex=r"(qV)^2 \le |E| \int_D \ell^2",
    rests_on=["be/cone-measure/cauchy-schwarz"],
    faults={"half the right side": {"divisor": 2}},
    sides=("(qV)²", "|E|·∫ℓ²"),
)
def cauchy_schwarz(case: ConeCase, divisor: int = 1) -> Comparison:
    """The volume qV of the y for which T(y) is seen has (qV)² ≤ |E|·∫ℓ²."""
    chords = chords_of(case)
    return at_most(chords.seen_chords**2, chords.shadow * chords.squared_lengths / divisor, "(qV)² ≤ |E|·∫ℓ²")
