"""The chain from Theorem 1, Lemma 3 and the minimax step to Theorem 2, by way of (7), (8), (6), (5) and (4).

Its letters are those of strategy.py, with the round t as a first index. They depend on the history, and so are random.
"""

from verify import inequality
from verify.papers.bubeck_eldan import PAPER, theorem_2
from verify.papers.bubeck_eldan.general import strategy
from verify.papers.bubeck_eldan.general.information import regret_from_rounds
from verify.papers.bubeck_eldan.general.strategy import EXPLORING, RANGES, RATIO, in_round, when_exploring
from verify.papers.bubeck_eldan.general.two_point import NET
from verify.papers.declaring import auxiliary, proved
from verify.papers.steps import ROUNDS, each

BOUND = "133*n^11*log(T)^4*sqrt(T)/c^2"
LARGEST = "72*n^(21/2)*log(T)^3/c^2"

arithmetic = auxiliary(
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
)

_EXPLOITS = each(f"{ROUNDS} if L[t] < 1/sqrt(T)", "r[t] <= L[t]")

play = inequality(
    "be/two-point/of-a-game",
    " and ".join(
        [
            *each(ROUNDS, "v[t] >= 0", "L[t] <= 1"),
            *_EXPLOITS,
            *when_exploring(
                "L/2 <= epsilon <= 1",
                *strategy.weights("alpha[i]", NET),
                *strategy.POSTERIOR,
                *strategy.STEP_1,
                *strategy.STEP_2,
                *strategy.STEP_3,
            ),
        ]
    ),
    given=list(map(in_round, [strategy.THRESHOLDS[0], *strategy.SETS])),
    random=["L", "epsilon", "alpha", "d", "f", "F", "h", "H", "r", "v"],
    assumed=True,
    title="The player follows the two-point strategy, with the regret r and the information v of (3)",
    source=PAPER.at("§2.2"),
)

every_round = proved(
    "be/eq-6/general/every-round",
    *each(ROUNDS, "r[t] <= 1/sqrt(T) + C*sqrt(v[t])"),
    given=["T >= 1", "C >= 0", *each(ROUNDS, "v[t] >= 0"), *_EXPLOITS, *when_exploring("r <= C*sqrt(v)")],
    random=["L", "r", "v"],
    steps=each(f"{ROUNDS} if L[t] < 1/sqrt(T)", "r[t] <= 1/sqrt(T) + C*sqrt(v[t])"),
    title="(6) in every round: where |L| < 1/√T, playing x* meets it",
    source=PAPER.at("(6)"),
)

_VALUES = [f"{name} = {in_round(name)}" for name in ("L", "epsilon", "theta", "m")]
_FAMILIES = [
    f"{name} = {in_round(name)}" for name in ("alpha[i]", "d[i]", "f[j]", "F[i, j]", "h", "H[i]", "mu[j]", "r", "v")
]

theorem = proved(
    "be/theorem-2/repaired/chain",
    f"R <= {BOUND}",
    given=[*RANGES, "T >= 1", "K >= 1", "N >= 1"],
    integers=["K", "N", "T"],
    uses=[
        "be/minimax",
        "be/lemma-3",
        "be/net-size",
        play,
        "be/theorem-1/repaired",
        (strategy.constant, "; ".join([*_VALUES[:2], f"for {EXPLORING}"])),
        (strategy.one_round, "; ".join([*_VALUES, *_FAMILIES, f"C = {RATIO}", f"for {EXPLORING}"])),
        (every_round, f"C = {RATIO}"),
        (regret_from_rounds, f"C = {RATIO}"),
        (arithmetic, f"C = {RATIO}"),
    ],
    steps=[f"{RATIO} >= 0"],
    title="Theorem 2 for T ≥ 2 follows from Theorem 1, by way of (7), (8), (6), (5) and (4)",
    caveat="If n ≥ T, the bound exceeds T.",
    source=PAPER.at("Theorem 2"),
)
