"""§3.1: one round of the repaired Lemma 3.2, where the constant rate λ = α/(4√T) replaces sₜ.

U is the estimate Ĝ·x given the earlier rounds, and v is xᵀC⁻¹x. The conditions on them are Lemma 3.1 and those of (3).
"""

from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.confidence import RATE_CONDITION

ROUND = [
    "lambda = alpha/(4*sqrt(T))",
    "alpha > 0",
    "T >= 1",
    "n >= 1",
    "gamma > 0",
    "alpha*n^2/(gamma*sqrt(T)) <= 17.6",
    "abs(U) <= n^2/gamma",
    "E(U) == m",
]
QUADRATIC = "E(exp(-lambda*U)) <= 1 - lambda*m + 4*lambda^2*E(U^2)"
STEPS = ["-lambda*U <= 4.4", "exp(-lambda*U) <= 1 - lambda*U + 4*lambda^2*U^2"]

quadratic_step = proved(
    "ghp/eq-2/constant-rate",
    QUADRATIC,
    given=ROUND,
    random=["U"],
    steps=STEPS,
    title="(2) with the constant rate λ and 4 before the square, for U = Ĝ·x and its mean m = G·x",
    source=PAPER.at("§3.1"),
    rests_on=["ghp/lemma-3.1", "ghp/unbiased"],
    adds=[RATE_CONDITION],
)

start = proved(
    "ghp/z1/constant-rate",
    "E(exp(lambda*(m - U - alpha*v/sqrt(T)))) <= 1",
    given=[*ROUND, "E(U^2) <= v"],
    random=["U"],
    steps=[
        *STEPS,
        QUADRATIC,
        "4*lambda^2*E(U^2) <= lambda*alpha*v/sqrt(T)",
        "E(exp(-lambda*U)) <= exp(lambda*alpha*v/sqrt(T) - lambda*m)",
        "E(exp(lambda*(m - U - alpha*v/sqrt(T)))) == exp(lambda*m - lambda*alpha*v/sqrt(T))*E(exp(-lambda*U))",
    ],
    title="E Z₁ ≤ 1 with the constant rate λ, for U = Ĝ·x, its mean m = G·x and v = xᵀC⁻¹x",
    source=PAPER.at("§3.1"),
    rests_on=["ghp/lemma-3.1", "ghp/unbiased", "ghp/eq-3"],
    adds=[RATE_CONDITION],
)
