"""§3, n = 1: if α is closer to x₀ than the finest scale, the atom finds g."""

from fractions import Fraction

from verify import Comparison, Comparisons, at_least, at_most, below, equal, log, require
from verify.convex.line.mass import mass_of
from verify.convex.line.pairs import Pair
from verify.convex.line.polyline import Interval
from verify.convex.line.strategies import pair_family
from verify.maths.reals import rational
from verify.papers.bubeck_eldan.n1_setting import (
    LOG_HOLDS_UP_TO,
    PROOF,
    WRONG_MEASURES,
    Explore,
    is_within_scales,
    on_pairs,
    pair_picture,
    require_measure,
)
from verify.papers.declaring import proved

LATEX = (
    r"k > N \Rightarrow |\alpha-x_0| < 2^{-N} < \frac{\varepsilon}{4}, \quad g(x_0) \le -\frac{\varepsilon}{2}, \quad "
    r"x_0 \in A, \quad \mu(A) \ge \mu(\{x_0\}) = \frac{1}{N+2} \ge \frac{1}{8\log(1+1/\varepsilon)}"
)
NEARBY, NEARBY_SMALL_EPS = (pair_family(largest_eps=largest, nearby=True) for largest in (1, LOG_HOLDS_UP_TO))
_SIDES = {
    "1/(N + 2) ≥ 1/(8 log(1 + 1/ε))": ("1/(N + 2)", "1/(8 log(1 + 1/ε))"),
    "x₀ is in A": ("|f(x₀) − g(x₀)|", "max(ε, f(x₀))/8"),
}


@on_pairs(
    "be/n1-atom",
    title="n = 1: the case k > N",
    latex=LATEX,
    rests_on=["be/n1-atom/value", "be/n1-log"],
    finding="error",
    cost="nothing",
    repeats="be/n1-log",
    printed="Consequently, x₀ ∈ A and thus μ(A) ≥ μ({x₀}) = 1/(N + 2) ≥ 1/(8 log(1 + 1/ε)).",
    expect="refuted",
    erratum="Only the last relation fails, as it does for k ≤ N: with ε = 1, f = 0, g = −2 and α = x₀ it reads 1/6 ≥ "
    "1/(8 log 2) = 0.180. Write 11 for 8, or assume ε ≤ 5/7.",
    over=NEARBY.cases(),
    improve=NEARBY.improve,
    exhibits=pair_picture,
    sides=_SIDES,
)
def atom(case: Pair, explore: Explore = Pair.measure, depth: Fraction = Fraction(1, 2)) -> list[Comparison]:
    """If k > N, then |α − x₀| < 2^-N < ε/4, so g(x₀) ≤ −ε/2 and x₀ is in A. Hence μ(A) ≥ μ({x₀}) = 1/(N + 2) ≥
    1/(8 log(1 + 1/ε))."""
    finest = require_measure(case)
    require(not is_within_scales(case), "k > N")
    f, g, radius = case.f((case.x0,)), case.g((case.x0,)), Fraction(1, 2) ** finest
    measure, x0 = explore(case), rational(case.x0)
    weight = mass_of(measure, [Interval(x0, x0)])
    return [
        below(abs(case.alpha - case.x0), radius, "|α − x₀| < 2^-N"),
        below(radius, case.eps / 4, "2^-N < ε/4"),
        at_most(g, -depth * case.eps, "g(x₀) ≤ −ε/2"),
        at_least(abs(f - g), max(case.eps, f) / 8, "x₀ is in A"),
        at_least(case.mass(measure), weight, "μ(A) ≥ μ({x₀})"),
        equal(weight, Fraction(1, finest + 2), "μ({x₀}) = 1/(N + 2)"),
        at_least(Fraction(1, finest + 2), 1 / (8 * log(1 + 1 / case.eps)), "1/(N + 2) ≥ 1/(8 log(1 + 1/ε))"),
    ]


@on_pairs(
    "be/n1-atom/repaired",
    title="n = 1: the case k > N, for ε ≤ 5/7",
    latex=LATEX + r", \qquad \varepsilon \le \frac{5}{7}",
    adds=["ε ≤ 5/7"],
    expect="supported",
    over=NEARBY_SMALL_EPS.cases(),
    improve=NEARBY_SMALL_EPS.improve,
    faults={"no atom": WRONG_MEASURES["uniform"], "g(x₀) ≤ −ε": {"depth": Fraction(1)}},
    sides=_SIDES,
)
def atom_repaired(case: Pair, explore: Explore = Pair.measure, depth: Fraction = Fraction(1, 2)) -> Comparisons:
    """If ε ≤ 5/7 and k > N, then |α − x₀| < 2^-N < ε/4, so g(x₀) ≤ −ε/2 and x₀ is in A. Hence μ(A) ≥ μ({x₀}) =
    1/(N + 2) ≥ 1/(8 log(1 + 1/ε))."""
    require(case.eps <= LOG_HOLDS_UP_TO, "ε ≤ 5/7")
    return atom(case, explore=explore, depth=depth)


VALUE = proved(
    "be/n1-atom/value",
    "2^(-N) < eps/4 and g_0 <= -eps/2 and abs(f_0 - g_0) >= max(eps, f_0)/8",
    given=["eps > 0", "N = ceil(log2(1/eps)) + 4", "f_0 >= 0", "g_0 <= 2^(-N) - eps"],
    title="n = 1: within 2^-N of α, g is still so low that x₀ is in A",
    source=PROOF,
)
