"""§3, n = 1: an argument of the auditor's for 5/7 < ε ≤ 1, where the paper's step to the logarithm fails.

If x₀ is in A, the atom counts 1 and scale k at least 5/18; or k > N, and all of I_N is in A. If not, α is more than
7ε/8 from x₀, and A holds the last 7/9 of the way there. That leaves so little room behind x₀ that the three widest
scales are enough.
"""

from dataclasses import replace
from fractions import Fraction

from bandit_algorithms.exploration.multi_scale import finest_scale
from verify import Comparison, at_least, require
from verify.convex.line.pairs import Pair
from verify.papers.bubeck_eldan.n1_setting import LOG_HOLDS_UP_TO, PROOF, SMALL_EPS, has_atom, on_pairs
from verify.papers.declaring import auxiliary

LARGE_EPS = SMALL_EPS.holding({"eps": Fraction(0)})


@on_pairs(
    "be/n1-large-eps",
    title="n = 1: for 5/7 < ε ≤ 1, more than one part's weight is in A",
    ours=True,
    latex=r"(N+2)\,\mu(A) \ge \min\left(\frac{23}{18}, \frac{7u}{9} + \frac{1/2-2u/9}{3/2-u} + \frac{1}{2} - "
    r"\frac{4u}{9}\right)",
    rests_on=["be/lemma-4/two-points", "be/n1-mixture/fine-enough", "be/n1-large-eps/enough"],
    discharges=["be/n1-log/repaired", "be/n1-atom/repaired"],
    expect="supported",
    over=LARGE_EPS.cases(),
    weight=0.5,
    improve=replace(LARGE_EPS, strata=({"x0": Fraction(0)}, {})).improve,
    faults={"a third more": {"factor": Fraction(4, 3)}},
    sides=("(N + 2)·μ(A)", "its stated lower bound"),
)
def large_eps(case: Pair, factor: Fraction = Fraction(1)) -> Comparison:
    """Let 5/7 < ε ≤ 1. If x₀ is in A, then (N + 2)·μ(A) ≥ 23/18. If not, and u = |α − x₀|/d, then
    (N + 2)·μ(A) ≥ 7u/9 + (1/2 − 2u/9)/(3/2 − u) + 1/2 − 4u/9. So the steps that need ε ≤ 5/7 are used only there."""
    case.require_hypotheses()
    require(LOG_HOLDS_UP_TO < case.eps <= 1, "5/7 < ε ≤ 1")
    parts = case.mass() * (finest_scale(case.eps) + 2)
    if has_atom(case):
        return at_least(parts, factor * Fraction(23, 18), "the atom and one scale")
    u, half = abs(case.alpha - case.x0) / (case.high - case.low), Fraction(1, 2)
    widest = 7 * u / 9 + (half - 2 * u / 9) / (3 * half - u) + half - 4 * u / 9
    return at_least(parts, factor * widest, "the three widest scales")


ENOUGH = auxiliary(
    "be/n1-large-eps/enough",
    "min(23/18, 7*u/9 + (1/2 - 2*u/9)/(3/2 - u) + 1/2 - 4*u/9) >= 7/(8*log(1 + 1/eps))",
    given=["5/7 <= eps <= 1", "7*eps/8 <= u <= 1"],
    title="n = 1: for 5/7 < ε ≤ 1 there are at most 7 parts, and that much weight is enough",
    source=PROOF,
)
