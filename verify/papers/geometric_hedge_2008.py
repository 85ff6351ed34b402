"""Theorem 1, which has no constants, through the explicit bound that ends its proof. The paper was opened."""

from fractions import Fraction
from functools import partial

from verify import Paper, regret_bound, simulated
from verify.papers.settings import on_points

PAPER = Paper(
    title="High-probability regret bounds for bandit online linear optimization",
    authors="Peter Bartlett, Varsha Dani, Thomas Hayes, Sham Kakade, Alexander Rakhlin and Ambuj Tewari",
    venue="COLT 2008",
)
DELTA = Fraction(1, 20)
player = partial(simulated, "ghp2008", origin=0, delta=float(DELTA))

REGRET = regret_bound(
    "ghp2008/regret",
    player(),
    text="GeometricHedge.P as of 2008, with γ = n^(3/2)/√T, η = 1/(s + 2√L) and the bonus 2·xᵀC⁻¹x·√L/s. A gain is "
    "minus a loss.",
    bound="2*(1 + gamma)*(1 + s)*L + log(K)/eta + (sqrt(n) + 1)*sqrt(2*T*ell) + 4/3*ell*(n^2/gamma + 1) + 2*s*sqrt(L)"
    " + gamma*T + 2*eta*n*T + 2*eta*T*sqrt(2*n*ell) + 8*eta*L*s",
    given=[
        "L = log(K*log2(T)/delta)",
        "ell = log(1/delta)",
        "s = sqrt(n*T)",
        "gamma = n^(3/2)/sqrt(T)",
        "eta = 1/(s + 2*sqrt(L))",
        "T >= 4",
        "n >= 2",
        "delta <= 1/e",
        "T >= n^3",
    ],
    regret="high probability",
    failure="4*delta",
    parameters={"delta": DELTA},
    adversary="adaptive",
    decisions="points with basis",
    gains=(-1, 0),
    settings=lambda effort: on_points(5_000, effort),
    rounds=(2e6, 8e6, 1e9),
    growth=True,
    faults={
        "uniform play on the spanner": player(gamma=1),
        "gains taken for losses": player(times={"eta": -1}),
        "η/100": player(times={"eta": 1 / 100}),
    },
    title="GeometricHedge.P, as of 2008",
    source=PAPER.at("Theorem 1, the last display of its proof (opened)"),
    headline=True,
    caveat="The theorem does not assume T ≥ n³, without which γ is above 1 and the algorithm cannot be run.",
    expect="supported",
)
