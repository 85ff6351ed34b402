"""The chain from (1), Lemma 3 and (6) to Theorem 2.

R is the regret, and r[t] and v[t] are the random E_t r_t(x_t) and E_t v_t(x_t). Only the assumed claims tie them to the
two-point strategy.
"""

from functools import partial

from verify import inequality
from verify.papers.bubeck_eldan import PAPER, theorem_2
from verify.papers.bubeck_eldan.general.information import regret_from_rounds

assumed = partial(inequality, assumed=True, source=PAPER.at("§2"))

RATIO = "n^(15/2)*s*(1 + 2*n^3*s*log(2*sqrt(T)))"
RANGES = ["T >= 2", "1 <= n <= T", "0 < c <= 1", "s = log(1 + 2*n*sqrt(T))/c"]
BOUND = "133*n^11*log(T)^4*sqrt(T)/c^2"
LARGEST = "72*n^(21/2)*log(T)^3/c^2"

arithmetic = inequality(
    "be/theorem-2/repaired/general/arithmetic",
    f"2*sqrt(T) + C*sqrt(T/2*log(K)) <= {BOUND}",
    given=[*RANGES, f"0 <= C <= {RATIO}", "K >= 1", "log(K) <= n*log(4*T)"],
    uses=[(step, "T = T; n = n; c = c") for step in (theorem_2.ratio_exponents, theorem_2.exponents)],
    steps=[
        f"{RATIO} <= {LARGEST}",
        f"2*sqrt(T) + {LARGEST}*sqrt(T/2*n*log(4*T)) <= {BOUND}",
        f"C <= {LARGEST}",
        "sqrt(T/2*log(K)) <= sqrt(T/2*n*log(4*T))",
        f"C*sqrt(T/2*log(K)) <= {LARGEST}*sqrt(T/2*n*log(4*T))",
    ],
    title="The conclusion of (5), with the C of (6) and the size of the net, is at most Theorem 2's bound",
    source=PAPER.at("Theorem 2"),
    ours=True,
    expect="proved",
)

theorem = inequality(
    "be/theorem-2/repaired/general",
    f"R <= {BOUND}",
    given=[*RANGES, f"0 <= C <= {RATIO}", "K >= 1", "all(v[t] >= 0 for t in 1..T)"],
    random="v",
    uses=[
        assumed(
            "be/minimax/of-a-game", "R <= sqrt(T) + sum(E(r[t]) for t in 1..T)", random="r", title="Minimax and (1)"
        ),
        assumed("be/lemma-3/of-a-game", "sum(E(v[t]) for t in 1..T) <= log(K)/2", random="v", title="Lemma 3"),
        assumed(
            "be/eq-6/of-a-game",
            "all(r[t] <= 1/sqrt(T) + C*sqrt(v[t]) for t in 1..T)",
            random=["r", "v"],
            title="(6) in every round",
        ),
        assumed("be/net-size/of-a-game", "log(K) <= n*log(4*T)", title="The size of the net"),
        (regret_from_rounds, "C = C"),
        (arithmetic, "C = C"),
    ],
    title="Theorem 2 for T ≥ 2 follows from (1), Lemma 3 and (6), by way of (4) and (5)",
    caveat="If n ≥ T, the bound exceeds T.",
    source=PAPER.at("Theorem 2"),
    expect="proved",
)
