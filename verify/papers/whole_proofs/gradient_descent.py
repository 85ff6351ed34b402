"""Projected gradient descent, with a fixed step and with AdaGrad's. The potential is the squared distance to u."""

from verify.papers import online_convex_programming
from verify.papers.declaring import auxiliary, proved
from verify.papers.whole_proofs import PAPER

REGRET = "sum(f[t](x[t]) - f[t](u) for t in 1..T)"
TANGENT = "all(f[t](x[t]) - f[t](u) <= dot(g[t], x[t] - u) for t in 1..T)"
GAME = [
    "T >= 1",
    "x[t] in reals(d)",
    "u in reals(d)",
    "u in K",
    "all(convex(f[t]) for t in 1..T)",
    "g[t] = grad(f[t], x[t])",
]


def update(eta: str) -> str:
    return f"all(x[t + 1] == proj(K, x[t] - {eta}*g[t]) for t in 1..T)"


projected_step = auxiliary(
    "whole/projected-step",
    "dot(g, x - u) <= (norm(x - u)^2 - norm(y - u)^2)/(2*eta) + eta/2*norm(g)^2",
    given=[
        "x in reals(d)",
        "y in reals(d)",
        "g in reals(d)",
        "u in reals(d)",
        "u in K",
        "eta > 0",
        "y == proj(K, x - eta*g)",
    ],
    steps="norm(y - u)^2 <= norm(x - u)^2 - 2*eta*dot(g, x - u) + eta^2*norm(g)^2",
    title="One projected step, from x to y",
    source=PAPER.at("Gradient descent"),
)
EACH_ROUND = "x = x[t]; y = x[t + 1]; g = g[t]"

gradient_descent = auxiliary(
    "whole/gradient-descent",
    f"{REGRET} <= norm(x[1] - u)^2/(2*eta) + eta/2*sum(norm(g[t])^2 for t in 1..T)",
    given=[*GAME, "eta > 0", update("eta")],
    steps=TANGENT,
    uses=[(projected_step, EACH_ROUND)],
    title="The regret of projected gradient descent against any point u",
    source=PAPER.at("Gradient descent"),
    headline=True,
)

bounded_gradients = proved(
    "ogd/regret/general",
    f"{REGRET} <= D^2/(2*eta) + eta*G^2*T/2",
    given=[*GAME, "eta > 0", update("eta"), "norm(x[1] - u)^2 <= D^2", "all(norm(g[t])^2 <= G^2 for t in 1..T)"],
    steps="sum(norm(g[t])^2 for t in 1..T) <= G^2*T",
    uses=[(gradient_descent, "eta = eta")],
    title="Gradient descent on any convex set and convex losses, from a start within D of u, with gradients within G",
    source=online_convex_programming.PAPER.at("the bound for a fixed step"),
)

adaptive_steps = auxiliary(
    "whole/adagrad-steps",
    "sum(z[t] for t in 1..T) <= (D^2/(2*c) + c)*sqrt(S[T])",
    given=[
        "T >= 1",
        "c > 0",
        "a[1] > 0",
        "all(a[t] >= 0 for t in 1..T)",
        "S[t] = sum(a[s] for s in 1..t)",
        "all(r[t] <= D^2 for t in 1..T)",
        "r[T + 1] >= 0",
        "all(z[t] <= sqrt(S[t])*(r[t] - r[t + 1])/(2*c) + c/2*a[t]/sqrt(S[t]) for t in 1..T)",
    ],
    steps=[
        "all(S[t] > 0 for t in 1..T)",
        "all(sum(sqrt(S[t])*(r[t] - r[t + 1]) for t in 1..n) <= sqrt(S[n])*(D^2 - r[n + 1]) for n in 1..T)",
        "sum(sqrt(S[t])*(r[t] - r[t + 1]) for t in 1..T) <= sqrt(S[T])*D^2",
        "sum(z[t] for t in 1..T) <= sum(sqrt(S[t])*(r[t] - r[t + 1]) for t in 1..T)/(2*c) "
        "+ c/2*sum(a[t]/sqrt(S[t]) for t in 1..T)",
    ],
    uses="adagrad-sum",
    title="Adding up the rounds, when the step is c over the root of the squares so far",
    source=PAPER.at("AdaGrad"),
)

adagrad = auxiliary(
    "whole/adagrad",
    f"{REGRET} <= (D^2/(2*c) + c)*sqrt(S[T])",
    given=[
        *GAME,
        "c > 0",
        "S[t] = sum(norm(g[s])^2 for s in 1..t)",
        "norm(g[1])^2 > 0",
        "eta[t] = c/sqrt(S[t])",
        update("eta[t]"),
        "all(norm(x[t] - u)^2 <= D^2 for t in 1..T)",
    ],
    steps=["all(S[t] > 0 for t in 1..T)", TANGENT],
    uses=[
        (projected_step, f"{EACH_ROUND}; eta = eta[t]"),
        (adaptive_steps, "z[t] = f[t](x[t]) - f[t](u); a[t] = norm(g[t])^2; r[t] = norm(x[t] - u)^2"),
    ],
    title="The regret of AdaGrad with one step size, where no iterate is further than D from u",
    source=PAPER.at("AdaGrad"),
    headline=True,
)
