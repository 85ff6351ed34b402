"""§3.2, for every decision set and horizon.

u is Ĝ·x, v is xᵀC⁻¹x and a is α/√T. The weights of the spanner, which are 1/n on the basis, are s.
"""

from functools import partial

from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.steps import POINTS, ROUNDS, each, over_points

general = partial(proved, source=PAPER.at("§3.2"))

RATES = ["0 < gamma < 1", "eta > 0", "K >= 1", "s in simplex(K)"]


DEFINITIONS = [
    f"W[t] = {over_points('w[t, k]')}",
    "z[t, k] = u[t, k] + a*v[t, k]",
    "y[t, k] = 2*eta*(u[t, k]^2 + a^2*v[t, k]^2)",
    f"B[t] = {over_points('p[t, k]*(z[t, k] + y[t, k])')} - gamma*{over_points('s[k]*z[t, k]')}",
]
ROUND = each(POINTS, "p[t, k] == (1 - gamma)*w[t, k]/W[t] + gamma*s[k]", "eta*z[t, k] <= 1")
GROWN = over_points("w[t, k]*exp(eta*z[t, k])")
EXPANDED = over_points("w[t, k]*(1 + eta*(z[t, k] + y[t, k]))")
GROWTH = [
    "W[t] > 0",
    *each(
        POINTS,
        "exp(eta*z[t, k]) <= 1 + eta*z[t, k] + (eta*z[t, k])^2",
        "exp(eta*z[t, k]) <= 1 + eta*(z[t, k] + y[t, k])",
    ),
    f"{GROWN} <= {EXPANDED}",
    f"{EXPANDED} == {over_points('w[t, k]')} + eta*{over_points('w[t, k]*(z[t, k] + y[t, k])')}",
    f"(1 - gamma)/W[t]*{over_points('w[t, k]*(z[t, k] + y[t, k])')}"
    f" + gamma*{over_points('s[k]*(z[t, k] + y[t, k])')} == {over_points('p[t, k]*(z[t, k] + y[t, k])')}",
    f"{over_points('s[k]*z[t, k]')} <= {over_points('s[k]*(z[t, k] + y[t, k])')}",
    f"(1 - gamma)/W[t]*{over_points('w[t, k]*(z[t, k] + y[t, k])')} <= B[t]",
    f"{EXPANDED}/W[t] <= 1 + eta/(1 - gamma)*B[t]",
]


def _one_round(texts: list[str]) -> list[str]:
    return [text.replace("[t, ", "[").replace("[t]", "") for text in texts]


potential = general(
    "ghp/potential/repaired/general",
    *_one_round([f"{GROWN}/W[t] <= {GROWTH[-1]}"]),
    given=[*RATES, *_one_round([*DEFINITIONS, *ROUND, *each(POINTS, "w[t, k] > 0")])],
    steps=_one_round(GROWTH),
    title="§3.2: the bound on Wₜ₊₁/Wₜ with the spanner's term, for any exponents ηz ≤ 1",
)

summed = general(
    "ghp/eq-7/repaired/general",
    f"log(W[T + 1]/W[1]) <= eta/(1 - gamma)*sum(B[t] for {ROUNDS})",
    given=[
        *RATES,
        "T >= 1",
        *DEFINITIONS,
        *each(ROUNDS, *ROUND, *each(POINTS, "w[t + 1, k] == w[t, k]*exp(eta*z[t, k])")),
        *each(POINTS, "w[1, k] > 0"),
    ],
    steps=[
        *each(POINTS, *each("t in 1..T + 1", "w[t, k] > 0")),
        *each("t in 1..T + 1", GROWTH[0]),
        *each(
            ROUNDS,
            *GROWTH[1:],
            f"W[t + 1] == {GROWN}",
            "W[t + 1]/W[t] <= 1 + eta/(1 - gamma)*B[t]",
            "log(W[t + 1]) - log(W[t]) <= eta/(1 - gamma)*B[t]",
        ),
        f"sum(log(W[t + 1]) - log(W[t]) for {ROUNDS}) <= eta/(1 - gamma)*sum(B[t] for {ROUNDS})",
        f"sum(log(W[t + 1]) - log(W[t]) for {ROUNDS}) == log(W[T + 1]) - log(W[1])",
    ],
    title="(7) with the spanner's term, from the update rule, for any exponents ηz ≤ 1",
)

SQUARES, VARIANCES = (f"sum({over_points(f'p[t, k]*{term}')} for {ROUNDS})" for term in ("v[t, k]^2", "v[t, k]"))

fourth_term = general(
    "ghp/term-4/general",
    f"2*alpha^2*eta/T*{SQUARES} <= 2*alpha^2*eta*n^2/(gamma*T)*{VARIANCES} <= 2*alpha^2*eta*n^3/gamma",
    given=[
        "gamma > 0",
        "eta > 0",
        "T >= 1",
        *each(
            ROUNDS, f"{over_points('p[t, k]*v[t, k]')} <= n", *each(POINTS, "p[t, k] >= 0", "0 <= v[t, k] <= n^2/gamma")
        ),
    ],
    steps=[
        *each(ROUNDS, f"{over_points('p[t, k]*v[t, k]^2')} <= n^2/gamma*{over_points('p[t, k]*v[t, k]')}"),
        f"{SQUARES} <= n^2/gamma*{VARIANCES}",
        f"{VARIANCES} <= n*T",
    ],
    title="§3.2.4: the fourth term, for any v = xᵀC⁻¹x that meet Lemma 3.1",
    source=PAPER.at("§3.2.4"),
)
