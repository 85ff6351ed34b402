"""§3, n = 1: Lemma 4 is applied on the scale k at which α lies from x₀."""

from fractions import Fraction

from bandit_algorithms.exploration.multi_scale import LineMeasure, Uniform, scale_around
from verify import Comparison, above, at_least, at_most, below, equal
from verify.convex.line.pairs import Pair
from verify.papers.bubeck_eldan.n1_setting import (
    ANY_EPS,
    PROOF,
    SMALL_EPS,
    on_pairs,
    on_scale,
    pair_picture,
    require_scale,
)
from verify.papers.declaring import proved, supported


def _rescaled(case: Pair, stretch: Fraction | int) -> tuple[Fraction, Fraction]:
    """|α̃ − x₀| and the length of I, if Q(x) = x₀ + stretch·d·2^-k·(x − x₀)."""
    k = require_scale(case)
    unit = stretch * (case.high - case.low) / 2**k
    left, right = scale_around(case.low, case.high, case.x0, k)
    return abs(case.alpha - case.x0) / unit, abs((right if case.alpha > case.x0 else left) - case.x0) / unit


@on_pairs(
    "be/n1-lemma-applies",
    title="n = 1: Lemma 4 applies after rescaling",
    latex=r"Q(x) = x_0 + d\,2^{-k}(x-x_0): \quad |I| = 1, \quad I \subset [x_0, \tilde\alpha], \quad "
    r"|\tilde\alpha - x_0| < 1, \quad \tilde g(\tilde\alpha) < -\varepsilon",
    finding="gap",
    cost="nothing",
    printed="Define Q(x) = x₀ + d2^−k(x − x₀) … An application of Lemma 4 for the functions f̃, g̃, the points x₀, α̃ "
    "and the measure μ̃ teaches us that …",
    expect="refuted",
    erratum="Lemma 4 needs α̃ − 1 < x₀, but k is chosen so that 1 ≤ |α̃ − x₀| < 2: the hypothesis never holds. On "
    "K = [0, 1], x₀ = 0 and α = 3/4 give k = 1 and α̃ = 3/2. Rescale by 2d·2^-k instead. Then |α̃ − x₀| < 1, I has "
    "length 1/2, and β = 2 gives exactly the threshold 1/8 that is used. Two smaller points: the lemma needs "
    "g(α) < −ε where the proof assumes only ≤, so apply it to each ε′ < ε and let ε′ rise to ε; and it needs x₀ < α, "
    "so reflect first if α < x₀.",
    over=SMALL_EPS.cases(),
    exhibits=pair_picture,
    sides={
        "|α̃ − x₀| < 1": ("the distance |α̃ − x₀| that Lemma 4 restricts", ""),
        "I ends before α̃": ("the length of I", "|α̃ − x₀|"),
    },
)
def lemma_applies(case: Pair) -> list[Comparison]:
    """With k = ⌈log₂(d/|α − x₀|)⌉ ≤ N and Q(x) = x₀ + d·2^-k·(x − x₀), the half I of Q⁻¹(I_k) on α's side has length 1
    and lies between x₀ and α̃ = Q⁻¹(α). Lemma 4's hypotheses hold for f∘Q, g∘Q, x₀, α̃ and the uniform measure on I, up
    to a reflection."""
    distance, length = _rescaled(case, 1)
    return [
        equal(length, 1, "I has length 1"),
        at_most(length, distance, "I ends before α̃"),
        below(distance, 1, "|α̃ − x₀| < 1"),
        below(case.g((case.alpha,)), -case.eps, "g̃(α̃) < −ε"),
    ]


@supported(
    "be/n1-lemma-applies/repaired",
    title="n = 1: Lemma 4 applies after rescaling by twice as much",
    source=PROOF,
    latex=r"Q(x) = x_0 + 2d\,2^{-k}(x-x_0): \quad |I| = \frac{1}{2}, \quad I \subset [x_0, \tilde\alpha], \quad "
    r"0 < |\tilde\alpha - x_0| < 1, \quad \beta = 2",
    rests_on=["be/n1-lemma-applies/distance"],
    over=ANY_EPS.cases(),
    faults={"the printed scaling": {"stretch": 1}, "scaled by 4": {"stretch": 4}},
    sides={"the density is at most β = 2": ("the density", "β"), "I ends before α̃": ("the length of I", "|α̃ − x₀|")},
)
def lemma_applies_repaired(case: Pair, stretch: int = 2) -> list[Comparison]:
    """With k = ⌈log₂(d/|α − x₀|)⌉ ≤ N and Q(x) = x₀ + 2d·2^-k·(x − x₀), the half I of Q⁻¹(I_k) on α's side lies between
    x₀ and α̃ = Q⁻¹(α). Lemma 4's hypotheses hold for f∘Q, g∘Q, x₀, α̃, the uniform measure on I, β = 2 and any ε′ < ε,
    up to a reflection."""
    distance, length = _rescaled(case, stretch)
    return [
        at_most(1 / length, 2, "the density is at most β = 2"),
        at_most(length, distance, "I ends before α̃"),
        above(distance, 0, "α̃ is not x₀"),
        below(distance, 1, "|α̃ − x₀| < 1"),
    ]


DISTANCE = proved(
    "be/n1-lemma-applies/distance",
    "1/2 <= u/(2*2^(-k)) < 1",
    given=["0 < u <= 1", "k = ceil(log2(1/u))"],
    title="n = 1: the rescaled distance, with u = |α − x₀|/d",
    source=PROOF,
)


@on_pairs(
    "be/n1-scale",
    title="n = 1: the right scale gives A a quarter of its mass",
    latex=r"\mu_k(A) \ge \frac{1}{2}\tilde\mu(Q^{-1}A) \ge \frac{1}{4}",
    rests_on=["be/lemma-4", "be/n1-lemma-applies"],
    expect="supported",
    exhibits=pair_picture,
    faults={"a third for a quarter": {"bound": Fraction(1, 3)}, "the next finer scale": {"finer": 1}},
    sides={"μ̃(A)/2 ≥ 1/4": ("half the part of that interval which lies in A", "")},
)
def right_scale(case: Pair, bound: Fraction = Fraction(1, 4), finer: int = 0) -> list[Comparison]:
    """If k = ⌈log₂(d/|α − x₀|)⌉ ≤ N, then μ_k(A) is at least half the share of A in the half of I_k on α's side, and
    that is at least 1/4."""
    scale = on_scale(case, require_scale(case) + finer)
    whole = scale.parts[0]
    half = Uniform(case.x0, whole.high) if case.alpha > case.x0 else Uniform(whole.low, case.x0)
    mass, share = case.mass(scale), case.mass(LineMeasure((half,)))
    # The first relation is often an equality, which would leave the search no margin to steer by.
    return [equal(min(mass, share / 2), share / 2, "μ_k(A) ≥ μ̃(A)/2"), at_least(share / 2, bound, "μ̃(A)/2 ≥ 1/4")]
