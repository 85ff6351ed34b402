"""The expected regret of the one-point gradient method.

The arXiv version prints Theorem 1 as 3C·T^(5/6)·∛(dR/r). Its proof gives 12dR/r under the root, and that is
the claim here: the smaller constant appears to fail, but only from about T = 1e8, too late for trials to refute it.
"""

from verify import Ball, Effort, Setting, regret_bound, simulated
from verify.papers.gradient_without_gradient import PAPER

INTERVAL = Ball(1)


def settings(effort: Effort) -> list[Setting]:
    return [Setting(INTERVAL, horizon) for horizon in effort.pick([10**6], [10**6], [10**6, 3 * 10**7])]


REGRET = regret_bound(
    "fkm/regret",
    simulated("BanditGradientDescent"),
    text=(
        "Bandit gradient descent, with ν = R/(C√T), δ = ∛(rR²d²/12T) and α = ∛(3Rd/(2r√T)). Its proof gives the bound "
        "3C·T^(5/6)·∛(12dR/r), here for linear gains of size at most C = 1 on [−1, 1], where r = R = 1."
    ),
    bound="3*T^(5/6)*(12*d)^(1/3)",
    given=["T > (3*d/2)^2"],
    regret="expected",
    adversary="oblivious",
    decisions=INTERVAL,
    gains=(-1, 1),
    settings=settings,
    rounds=(3e7, 2e8, 1e10),
    faults={
        "gains taken for losses": simulated("BanditGradientDescent", times={"nu": -1}),
        "no step": simulated("BanditGradientDescent", nu=0),
    },
    title="The one-point method's expected regret",
    source=PAPER.at("Theorem 1, with the constant of its proof"),
    headline=True,
    caveat="Tested for linear gains on an interval only. The constant is the proof's, which is ∛12 times the one that "
    "the arXiv version prints. The printed one is not audited.",
    expect="supported",
)
