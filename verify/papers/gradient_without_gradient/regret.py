"""The expected regret of the one-point gradient method.

The theorems are restated from two quotations of the arXiv version. The text of SODA 2005 was not opened.
"""

from functools import partial

from verify import Ball, Setting, regret_bound, simulated
from verify.papers.gradient_without_gradient import PAPER
from verify.papers.settings import balls

INTERVAL = Ball(1)
one_point = partial(regret_bound, regret="expected", adversary="oblivious", gains=(-1, 1), expect="supported")


REGRET = one_point(
    "fkm/regret",
    simulated("fkm"),
    text=(
        "Bandit gradient descent, with ν = R/(C√T), δ = ∛(rR²d²/12T) and α = ∛(3Rd/(2r√T)). Its proof gives the bound "
        "3C·T^(5/6)·∛(12dR/r), here for linear gains of size at most C = 1 on [−1, 1], where r = R = 1."
    ),
    bound="3*T^(5/6)*(12*d)^(1/3)",
    given=["T > (3*d/2)^2"],
    decisions=INTERVAL,
    settings=lambda effort: [Setting(INTERVAL, T) for T in effort.pick([400_000], [10**6], [10**6, 3 * 10**7])],
    rounds=(2e7, 2e8, 1e10),
    faults={
        "gains taken for losses": simulated("fkm", times={"nu": -1}),
        "no step": simulated("fkm", nu=0),
    },
    title="The one-point method's expected regret",
    source=PAPER.at("Theorem 1, with the constant of its proof"),
    caveat="For linear gains on an interval; fkm/theorem-1/repaired has curved losses and more dimensions. The "
    "constant is the proof's, which is ∛12 times the one that the arXiv version prints.",
)


on_balls = partial(
    one_point, decisions="balls", functions="convex", settings=balls, rounds=(3e6, 2e7, 2e9), growth=True, headline=True
)

REPAIRED = on_balls(
    "fkm/theorem-1/repaired",
    simulated("fkm"),
    text="Bandit gradient descent, tuned as in Theorem 1, on a ball, with C = 1. The constant is that of its proof.",
    bound="3*T^(5/6)*(12*d)^(1/3)",
    given=["T > (3*d/2)^2"],
    faults={"gains taken for losses": simulated("fkm", times={"nu": -1}), "no step": simulated("fkm", nu=0)},
    title="The one-point method, for bounded losses",
    source=PAPER.at("Theorem 1, with the constant of its proof (restated)"),
)

LIPSCHITZ = on_balls(
    "fkm/lipschitz",
    simulated("fkm-lipschitz"),
    text=(
        "Bandit gradient descent, with ν = R/(C√T), δ = T^(−1/4)·√(RdCr/(3(Lr + C))) and α = δ/r. Its bound is "
        "2T^(3/4)·√(3RdC(L + C/r)), here on a ball, where r = R = D/2, with C = 1 and L = G."
    ),
    bound="2*T^(3/4)*sqrt(3*d*(G*D/2 + 1))",
    given=["sqrt(T) > d/(3*(G*D/2 + 1))"],
    parameters={"G": 1},
    gradient=1,
    faults={
        "gains taken for losses": simulated("fkm-lipschitz", times={"nu": -1}),
        "no step": simulated("fkm-lipschitz", nu=0),
        "ν×100": simulated("fkm-lipschitz", times={"nu": 100}),
    },
    title="The one-point method, for Lipschitz losses",
    source=PAPER.at("Theorem 2 (restated)"),
    caveat="The theorem asks for a T that is sufficiently large, which is read as α < 1.",
)
