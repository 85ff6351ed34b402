"""The chain from the repaired lemmas to Theorem 2.1.

The random numbers of a run are its regret's two totals, X = ln(W_{T+1}/W₁), the first and third terms F₁ and F₃ of (7),
and H, the spanner's mean optimistic estimate. Only the assumed claims tie them to Algorithm 1.

`events` holds for any b above a total, and `arithmetic` shows that the theorem's bound is such a b.
"""

from verify import Claim, inequality
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.plugging_in import (
    ALPHA,
    EXCESS_IN_FIRST,
    GAMMA_TERMS,
    POINTS,
    RANGES,
    SMALL_ALPHA,
    STEPS,
    bound,
)

SOURCE = PAPER.at("§3.3")
RUN = ["G_max", "G_alg", "X", "F_1", "F_3", "H"]
OPTIMISM = "min((X + ln(D))/eta - G_max, H)"
TOTAL = "w + ln(D)/eta + r_1 + r_3 + r + T*gamma"


def _assumed(id: str, text: str, title: str) -> Claim:
    random = [name for name in RUN if name in text]
    return inequality(f"{id}/of-a-run", text, random=random, assumed=True, title=title, source=SOURCE)


events = inequality(
    "ghp/theorem-2.1/general/events",
    "P(G_max - G_alg <= b) >= 1 - 4*delta",
    given=["D >= 1", "eta > 0", "0 < gamma < 1", "G_max <= T", f"b >= {TOTAL}"],
    random=RUN[:2],
    uses=[
        _assumed(
            "ghp/eq-7/repaired",
            "X <= eta/(1 - gamma)*(F_1 + F_3 + r - gamma*H)",
            "(7) with the spanner's term, where r bounds its second and fourth terms",
        ),
        _assumed("ghp/lemma-3.3", "P(F_1 - G_alg <= r_1) >= 1 - 2*delta", "Lemma 3.3, with the deviation r₁"),
        _assumed("ghp/term-3", "P(F_3 <= r_3) >= 1 - delta", "§3.2.3, with the bound r₃"),
        _assumed(
            "ghp/eq-16/repaired",
            f"P({OPTIMISM} >= -w) >= 1 - delta",
            "Lemma 3.2's event, with the width w, gives (16) and bounds the spanner's term",
        ),
    ],
    steps=[
        "(1 - gamma)*X/eta <= F_1 + F_3 + r - gamma*H",
        f"G_max - G_alg <= b + (F_1 - G_alg - r_1) + (F_3 - r_3) - ({OPTIMISM} + w)",
    ],
    title="§3.3: (7) and three likely events bound the regret, by the union bound",
    source=SOURCE,
    ours=True,
    expect="proved",
)

TUNED = [
    *RANGES,
    ALPHA,
    "gamma = 3*n^(3/2)*sqrt(L)/(2*sqrt(T))",
    "eta = gamma/(3*n^2)",
    POINTS,
    SMALL_ALPHA,
    "w = alpha*sqrt(T)",
    "r = alpha*n*sqrt(T) + 2*alpha^2*eta*n^3/gamma",
    "r_1 = (n + 1)*sqrt(2*T*l) + 8/3*l*n^2*gamma^(-1/2)",
    "r_3 = 2*eta*n*T + 2*eta*sqrt(2*l)*sqrt(T)*n^2/gamma",
]
BEFORE_TUNING = [
    "alpha*sqrt(T) + alpha*n*sqrt(T)",
    "ln(D)/eta",
    "(n + 1)*sqrt(2*T*l)",
    "8/3*l*n^2*gamma^(-1/2)",
    "2*eta*n*T",
    "2*eta*sqrt(2*l)*sqrt(T)*n^2/gamma",
    "2*alpha^2*eta*n^3/gamma",
    "T*gamma",
]
SUBSTITUTIONS = [f"{term} <= {printed}" for term, (_, printed) in zip(BEFORE_TUNING, GAMMA_TERMS, strict=True)]

arithmetic = inequality(
    "ghp/theorem-2.1/general/arithmetic",
    f"{TOTAL} <= {bound()}",
    given=TUNED,
    integers=["n", "T", "D"],
    steps=[*SUBSTITUTIONS, *STEPS, *EXCESS_IN_FIRST],
    title="§3.3: with the theorem's parameters and its lemmas' bounds, their total is at most the theorem's bound",
    source=SOURCE,
    ours=True,
    expect="proved",
)
