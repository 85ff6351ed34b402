"""§3: Theorem 1 for n = 1, with the constants of its proof."""

from dataclasses import replace
from fractions import Fraction

from flint import arb

from bandit_algorithms.exploration.multi_scale import finest_scale
from verify import Comparison, Comparisons, Effort, Exhibit, Table, at_least, log, require
from verify.convex.line.pairs import Pair
from verify.convex.line.strategies import smallest_mass
from verify.papers.bubeck_eldan.n1_setting import (
    ANY_EPS,
    SMALL_EPS,
    WRONG_MEASURES,
    Explore,
    on_pairs,
    pair_picture,
    require_measure,
)

LATEX = (
    r"\mu\left(\left\{x \in K : |f(x)-g(x)| \ge \frac{\max(\varepsilon, f(x))}{8}\right\}\right) "
    r"\ge \frac{1}{8\log(1+1/\varepsilon)}"
)


def _claimed(eps: Fraction) -> arb:
    return 1 / (8 * log(1 + 1 / eps))


@on_pairs(
    "be/n1-mass",
    title="Theorem 1 on a line: the multi-scale measure finds g",
    latex=LATEX,
    headline=True,
    rests_on=["be/n1-mixture", "be/n1-log", "be/n1-atom"],
    finding="unstated hypothesis",
    cost="hypothesis",
    repeats="be/theorem-1/any-epsilon",
    printed="We would like to argue that μ(A) ≥ 1/(8 log(1 + 1/ε)) for A = {x ∈ K : |f(x) − g(x)| ≥ (1/8) max(ε, "
    "f(x))}.",
    expect="refuted",
    erratum="This is Theorem 1's missing hypothesis, with the constants of §3. The bound exceeds 1 once ε > 7.52, and "
    "no mass does: take ε = 8, f = 0 and g = −9 on [0, 1]. Assume ε ≤ 1, which is all that §2.2 uses.",
    improve=ANY_EPS.improve,
    exhibits=pair_picture,
    sides=("the mass μ(A)", "1/(8 log(1 + 1/ε))"),
)
def mass_bound(case: Pair, explore: Explore = Pair.measure) -> Comparison:
    """Let f ≥ 0 and g be convex and 1-Lipschitz on an interval of length at most 1, with g(α) ≤ −ε for some α and some
    ε > 0. The multi-scale measure around a minimiser of f gives mass at least 1/(8 log(1 + 1/ε)) to the set A where
    |f − g| ≥ max(ε, f)/8."""
    require_measure(case)
    return at_least(case.mass(explore(case)), _claimed(case.eps), "μ(A) ≥ 1/(8 log(1 + 1/ε))")


def _smallest_masses(case: Pair, effort: Effort) -> list[Exhibit]:
    rows = []
    for text in ("0.499", "0.1", "1e-2", "1e-6"):
        eps = Fraction(text)
        pair = smallest_mass(eps, seed=effort.seed_for(text), evaluations=effort.pick(700, 1200, 20_000))
        ratios = (pair.mass() * (finest_scale(eps) + 2), pair.mass() / float(_claimed(eps)))
        rows.append((text, *(f"{float(number):.5g}" for number in (pair.x0, pair.alpha, pair.mass(), *ratios))))
    columns = ("ε", "x₀", "α", "μ(A)", "μ(A)·(N+2)", "μ(A) / claimed")
    return [*pair_picture(case, effort), Table("The smallest masses found on [0, 1]", columns, tuple(rows))]


@on_pairs(
    "be/n1-mass/repaired",
    title="Theorem 1 on a line, for ε ≤ 1",
    latex=LATEX + r", \qquad \varepsilon \le 1",
    headline=True,
    rests_on=["be/n1-mixture", "be/n1-log", "be/n1-atom", "be/n1-large-eps"],
    adds=["ε ≤ 1"],
    expect="supported",
    over=SMALL_EPS.cases(),
    improve=replace(SMALL_EPS, evaluations=(250, 1000, 20_000)).improve,
    exhibits=_smallest_masses,
    faults=WRONG_MEASURES,
    sides=("the mass μ(A)", "1/(8 log(1 + 1/ε))"),
)
def mass_bound_repaired(case: Pair, explore: Explore = Pair.measure) -> Comparisons:
    """Let f ≥ 0 and g be convex and 1-Lipschitz on an interval of length at most 1, with g(α) ≤ −ε for some α and
    0 < ε ≤ 1. The multi-scale measure around a minimiser of f gives mass at least 1/(8 log(1 + 1/ε)) to the set A where
    |f − g| ≥ max(ε, f)/8."""
    require(case.eps <= 1, "ε ≤ 1")
    return mass_bound(case, explore=explore)
