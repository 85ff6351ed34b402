"""Theorem 2, in two or more dimensions: where its bound says nothing. The theorem is restated from a quotation.

The pyramid method is not implemented. Only an outline of its steps was at hand, and no run could test its bound.
"""

from functools import partial

from verify.papers.declaring import auxiliary
from verify.papers.stochastic_convex_bandit import PAPER

FACTOR = "768*d^3*(2*d^2*log(d)/c2^2 + 1)*(4*d^7*c1/c2^3 + d*(d + 1)/c2)*(4*c1*d^4/c2^2 + 11)"
BOUND = f"{FACTOR}*sigma*sqrt(T)*log(T)^2"

step = partial(auxiliary, source=PAPER.at("Theorem 2 (restated)"))

vacuous = step(
    "agarwal/pyramids/vacuous-until",
    f"{BOUND} >= T",
    given=["d >= 2", "c1 >= 64", "0 < c2 <= 1/32", "sigma >= 1", "2 <= T <= 6.2*10^54"],
    steps=[
        "2*d^2*log(d)/c2^2 + 1 >= 5679",
        "4*d^7*c1/c2^3 + d*(d + 1)/c2 >= 2^30",
        "4*c1*d^4/c2^2 + 11 >= 2^22",
        f"{FACTOR} >= 6144*5679*2^52",
        "6144*5679*2^52*sqrt(T)*log(T)^2 >= T",
    ],
    title="With σ ≥ 1 and a set of diameter 1, the pyramid method's bound says nothing up to T = 6.2·10⁵⁴",
    headline=True,
    caveat="The pyramid method is not implemented, and its bound is not tested.",
)

informative = step(
    "agarwal/pyramids/informative-from",
    f"{BOUND} < T",
    given=["d = 2", "c1 = 64", "c2 = 1/32", "sigma = 1", "T >= 6.3*10^54"],
    title="In the plane, with σ = 1 and the best constants, it is below T from T = 6.3·10⁵⁴",
)
