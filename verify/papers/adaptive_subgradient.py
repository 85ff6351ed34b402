"""The regret of diagonal AdaGrad. Corollary 6 needs δ = 0, and does not say so.

The gains are linear, which is the hardest case: a concave gain lies below its tangent.
"""

from fractions import Fraction
from functools import partial

from verify import Adversary, Ball, Box, Effort, Paper, Phase, Setting, Simplex, regret_bound, simulated
from verify.papers.declaring import auxiliary

PAPER = Paper(
    title="Adaptive subgradient methods for online learning and stochastic optimization",
    authors="John Duchi, Elad Hazan and Yoram Singer",
    venue="JMLR 12, 2011",
)
ONE = Fraction(1)
WHO = "Diagonal AdaGrad in its mirror-descent form, with η = D_inf/√2 and δ = {}."

corollary_6 = partial(
    regret_bound,
    bound=r"\sqrt{2} D_inf \sum_{i=1}^d \|g_{1:T,i}\|_2",
    regret="expected",
    adversary="oblivious",
    decisions="convex",
    gains=(-1, 1),
    source=PAPER.at("Corollary 6"),
)

REGRET = corollary_6(
    "adagrad/regret",
    simulated("adagrad", epsilon=1000),
    text=WHO.format(1000),
    settings=lambda effort: [
        Setting(Box(1, -ONE, ONE), 100, adversaries=[Adversary((Phase(((ONE,),)),), "constant slope")], stock=0)
    ],
    rounds=(1e4, 1e4, 1e4),
    title="AdaGrad's regret",
    headline=True,
    printed=r"$R(T) \le \sqrt{2} D_\infty \sum_{i=1}^d \|g_{1:T,i}\|_2$",
    erratum=(
        "The algorithm allows any δ ≥ 0, but a large δ makes its steps as short as one likes, and the bound does not "
        "grow with δ. Assume δ = 0, here and in the mirror-descent half of Theorem 5."
    ),
    finding="unstated hypothesis",
    cost="hypothesis",
    expect="refuted",
)

SHORT_STEPS = auxiliary(
    "adagrad/regret/counterexample",
    "sqrt(2)*D*sqrt(T) < T - eta/delta*T*(T - 1)/2",
    given=["D = 2", "T = 100", "delta = 1000", "eta = D/sqrt(2)"],
    title="On [−1, 1] with every gradient 1, steps of at most η/δ from 0 lose more than the bound",
    source=PAPER.at("Corollary 6"),
    refutes="adagrad/regret",
)


def settings(effort: Effort) -> list[Setting]:
    bodies: list[Ball | Box | Simplex] = [Box(1, -ONE, ONE), Ball(2), Box(3), Simplex(3)]
    horizons = effort.pick([1000], [1000], [30, 1000, 100_000])
    return [Setting(body, T) for T in horizons for body in bodies[: effort.pick(2, 4, 4)]]


REPAIRED = corollary_6(
    "adagrad/regret/repaired",
    simulated("adagrad"),
    text=WHO.format(0),
    settings=settings,
    rounds=(2e5, 1e6, 2e8),
    faults={
        "gains taken for losses": simulated("adagrad", times={"eta": -1}),
        "η/30": simulated("adagrad", times={"eta": 1 / 30}),
        "η×30": simulated("adagrad", times={"eta": 30}),
    },
    title="AdaGrad's regret, for δ = 0",
    adds=("delta = 0",),
    expect="supported",
)
