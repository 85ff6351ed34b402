"""Zinkevich's Theorem 1, with the step 1/√t, from the update rule. Its text was opened, in report CMU-CS-03-110."""

from verify.papers.declaring import proved
from verify.papers.online_convex_programming import PAPER
from verify.papers.whole_proofs.gradient_descent import EACH_ROUND, GAME, REGRET, TANGENT, projected_step, update

adding_up = proved(
    "zinkevich/adding-up",
    "sum(z[t] for t in 1..T) <= D^2*sqrt(T)/2 + (sqrt(T) - 1/2)*G^2",
    given=[
        "T >= 1",
        "all(r[t] <= D^2 for t in 1..T)",
        "r[T + 1] >= 0",
        "all(z[t] <= sqrt(t)*(r[t] - r[t + 1])/2 + G^2/(2*sqrt(t)) for t in 1..T)",
    ],
    steps="all(sum(z[t] for t in 1..n) <= sqrt(n)*(D^2 - r[n + 1])/2 + (sqrt(n) - 1/2)*G^2 for n in 1..T)",
    title="Adding up the rounds, when the step is 1/√t and r is the squared distance to the comparator",
    source=PAPER.at("Theorem 1, the proof"),
)

theorem = proved(
    "zinkevich/theorem-1",
    f"{REGRET} <= D^2*sqrt(T)/2 + (sqrt(T) - 1/2)*G^2",
    given=[
        *GAME,
        "eta[t] = 1/sqrt(t)",
        update("eta[t]"),
        "all(norm(x[t] - u)^2 <= D^2 for t in 1..T)",
        "all(norm(g[t])^2 <= G^2 for t in 1..T)",
    ],
    steps=TANGENT,
    uses=[
        (projected_step, f"{EACH_ROUND}; eta = eta[t]"),
        (adding_up, "z[t] = f[t](x[t]) - f[t](u); r[t] = norm(x[t] - u)^2"),
    ],
    title="Theorem 1: the regret of gradient descent with the step 1/√t, against any point u of a set of diameter D",
    source=PAPER.at("Theorem 1 (opened)"),
    headline=True,
)
