"""§3, n = 1: from one scale to the whole measure. The conclusion is true, but needs another argument."""

from fractions import Fraction

from bandit_algorithms.exploration.multi_scale import finest_scale
from verify import Comparison, at_least, require
from verify.convex.line.pairs import Pair
from verify.papers.bubeck_eldan.n1_setting import (
    PROOF,
    SMALL_EPS,
    WRONG_MEASURES,
    Explore,
    has_atom,
    on_pairs,
    on_scale,
    pair_picture,
    require_scale,
)
from verify.papers.declaring import auxiliary


@on_pairs(
    "be/n1-mixture",
    title="n = 1: the mixture gives A the weight of one part",
    latex=r"k \le N \Rightarrow \mu(A) \ge \frac{1}{N+2}",
    rests_on=["be/n1-scale", "be/n1-mixture/deduction"],
    expect="supported",
    exhibits=pair_picture,
    faults={**WRONG_MEASURES, "9/8 for 1": {"parts": Fraction(9, 8)}},
    sides=("the mass μ(A)", "1/(N + 2)"),
)
def mixture(case: Pair, explore: Explore = Pair.measure, parts: Fraction = Fraction(1)) -> Comparison:
    """If k = ⌈log₂(d/|α − x₀|)⌉ ≤ N, then μ(A) ≥ 1/(N + 2)."""
    require_scale(case)
    return at_least(case.mass(explore(case)), parts / (finest_scale(case.eps) + 2), "μ(A) ≥ 1/(N + 2)")


@on_pairs(
    "be/n1-mixture/deduction",
    title="n = 1: the step from μ_k to μ, which the paper makes in words",
    latex=r"\mu(A) \ge \frac{\mu_k(A)}{N+2} \ge \frac{1}{N+2}",
    finding="gap",
    cost="argument",
    printed="By definition of the measure μ, we have that whenever k ≤ N, one has μ(A) ≥ 1/(N + 2).",
    expect="refuted",
    erratum="The printed inequality is not refuted, but the reason given does not reach it. From μ_k(A) ≥ 1/4 the "
    "definition of μ gives only μ(A) ≥ 1/(4(N+2)). The statement that was checked is what that reason "
    "would need, and it fails since μ_k(A) can be below 1. Another argument gives the conclusion. If x₀ is in A, the "
    "atom does. If not, convexity puts the last 7/9 of the way from x₀ to α in A, and all the scales together give "
    "that stretch at least 17/16 of one part's weight.",
    over=SMALL_EPS.cases(),
    exhibits=pair_picture,
    sides=("μ_k(A)/(N + 2)", "1/(N + 2)"),
)
def deduction(case: Pair) -> Comparison:
    """If k ≤ N, the share of μ(A) that comes from μ_k, the only part that the proof has bounded, is at least
    1/(N + 2)."""
    k, parts = require_scale(case), finest_scale(case.eps) + 2
    return at_least(case.mass(on_scale(case, k)) / parts, Fraction(1, parts), "μ_k(A)/(N + 2) ≥ 1/(N + 2)")


@on_pairs(
    "be/n1-mixture/deduction/repaired",
    title="n = 1: if the atom misses A, the scales together make up for it",
    latex=r"x_0 \notin A \Rightarrow \mu(A) \ge \frac{17/16}{N+2}",
    rests_on=["be/lemma-4/two-points", "be/n1-mixture/fine-enough", "be/n1-mixture/scales"],
    expect="supported",
    weight=0.5,
    faults={"9/8 for 17/16": {"parts": Fraction(9, 8)}},
    sides=("the mass μ(A)", "(17/16)/(N + 2)"),
)
def deduction_repaired(case: Pair, parts: Fraction = Fraction(17, 16)) -> Comparison:
    """If k ≤ N and x₀ is not in A, then μ(A) ≥ (17/16)/(N + 2)."""
    require_scale(case)
    require(not has_atom(case), "x₀ is not in A")
    return at_least(case.mass(), parts / (finest_scale(case.eps) + 2), "μ(A) ≥ (17/16)/(N + 2)")


FINE_ENOUGH = auxiliary(
    "be/n1-mixture/fine-enough",
    "r > 7*eps/8 and 2^(-N) <= r/4",
    given=["eps > 0", "N = ceil(log2(1/eps)) + 4", "f_0 >= 0", "g_0 <= r - eps", "f_0 - g_0 < max(eps, f_0)/8"],
    steps=["r > 7*eps/8", "2^(-N) <= eps/16"],
    title="n = 1: if x₀ is not in A, then r = |α − x₀| is so large that k + 2 ≤ N",
    source=PROOF,
)

# In units of d·2^-k, A holds [2u/9, u]. I_j has length at most 2·2^(k−j), and I_0 only 2^k. The terms are the scales
# k + 2, k + 1 and k; the geometric series of the scales k − 1 to 1; and scale 0. If k = 0 the true sum is 13/9.
SCALES = auxiliary(
    "be/n1-mixture/scales",
    "max(0, 1 - 8*u/9)/2 + (1 - 4*u/9)/2 + (1 - 2*u/9)/2 + (7*u/9)*(1/2 - 2^(-k)) + (7*u/9)*2^(-k) >= 17/16",
    given=["1 <= u <= 2", "k >= 1"],
    integers=["k"],
    title="n = 1: the scales' shares of the last 7/9 of the way to α, with u = |α − x₀|/(d·2^-k)",
    source=PROOF,
)
