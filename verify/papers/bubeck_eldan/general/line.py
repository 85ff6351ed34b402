"""§3, the proof of Theorem 1 for n = 1, for every interval and all functions."""

from functools import partial

from verify.papers.bubeck_eldan import PAPER
from verify.papers.declaring import proved

general = partial(proved, source=PAPER.at("§3, proof of Theorem 1 for n = 1"))

atom = general(
    "be/n1-atom/repaired/general",
    "abs(alpha - x_0) < 2^(-N) < eps/4 and g(x_0) <= -eps/2 and abs(f_0 - g(x_0)) >= max(eps, f_0)/8"
    " and 1/(N + 2) >= 1/(8*log(1 + 1/eps))",
    given=[
        "0 < eps <= 5/7",
        "N = ceil(log2(1/eps)) + 4",
        "0 < d <= 1",
        "abs(alpha - x_0) < d*2^(-N)",
        "lipschitz(g, 1)",
        "g(alpha) <= -eps",
        "f_0 >= 0",
    ],
    steps=[
        "2^(-N) < eps/4",
        "abs(alpha - x_0) < 2^(-N)",
        "abs(alpha - x_0) < eps/4",
        "g(x_0) - g(alpha) <= abs(alpha - x_0)",
        "g(x_0) <= -eps/2",
    ],
    title="n = 1: if k > N, that is |α − x₀| < d·2^-N, then x₀ is in A, and the atom's weight 1/(N + 2) is enough",
)

lemma_applies = general(
    "be/n1-lemma-applies/repaired/general",
    "min(r, d*2^(-k))/unit == 1/2 and 1/2 <= u*d/unit < 1",
    given=["d > 0", "0 < u <= 1", "u*d <= r", "k = ceil(log2(1/u))", "unit = 2*d*2^(-k)"],
    steps=["2^(-k) <= u < 2*2^(-k)", "d*2^(-k) <= r"],
    title="n = 1: if α is u·d from x₀, and the body ends r from x₀ on that side, then in the new unit I has length "
    "1/2, and α̃ lies beyond it and within 1 of x₀",
)
