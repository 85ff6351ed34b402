"""The expected regret of following the perturbed leader."""

import math
from functools import partial

from verify import Adversary, Arms, Effort, Paper, Phase, Setting, regret_bound, simulated
from verify.papers.settings import POINT_SETS, on_points

PAPER = Paper(
    title="Efficient algorithms for online decision problems",
    authors="Adam Kalai and Santosh Vempala",
    venue="Journal of Computer and System Sciences 71(3), 2005",
)


def settings(effort: Effort) -> list[Setting]:
    sizes = [(2, 5_000), (4, 10_000), (2, 100_000), (10, 30_000), (50, 1_000_000)]
    return [
        Setting(Arms(arms), horizon, f"{arms} arms", cost=1 + arms / 6)
        for arms, horizon in sizes[: effort.pick(2, 4, 5)]
    ]


searched = partial(
    regret_bound,
    regret="expected",
    adversary="oblivious",
    source=PAPER.at("the bound for the additive version, in its textbook form"),
    expect="supported",
)

REGRET = searched(
    "ftpl/regret",
    simulated("PerturbedLeader"),
    text=(
        "Follow the perturbed leader, with full information and ε = √(D/(RAT)). Its bound is 2√(DRAT), and for K arms "
        "the diameter D is 2, the largest gain R is 1, and the 1-norm A of a gain vector is at most K."
    ),
    bound="2*sqrt(2*K*T)",
    decisions="arms",
    settings=settings,
    rounds=(1e7, 2e8, 1e10),
    batch=4,
    faults={
        "no perturbation": simulated("PerturbedLeader", epsilon=math.inf),
        "a perturbation 100 times as wide": simulated("PerturbedLeader", times={"epsilon": 1 / 100}),
    },
    title="The perturbed leader's expected regret",
    headline=True,
    caveat="On arms. ftpl/regret/points has other sets.",
)

_BASIS = POINT_SETS["the basis of the plane"]
_E1, _E2 = _BASIS.points
ALTERNATION = Setting(
    _BASIS, 2_000, "the basis", [Adversary((Phase(((_E1[0] / 2, _E1[1]),), 1), Phase((_E2, _E1))), "alternation")], 0
)
ON_POINTS = searched(
    "ftpl/regret/points",
    simulated("ftpl"),
    text=(
        "Follow the perturbed leader, with full information and ε = √(D/(RAT)). Its bound is 2√(DRAT). On these sets "
        "the diameter D in the 1-norm is at most 2n, R is 1, and the 1-norm A of a gain vector is at most n."
    ),
    bound="2*n*sqrt(2*T)",
    decisions="points with basis",
    settings=lambda effort: [ALTERNATION, *on_points(2_000, effort, "corners of a cube")],
    rounds=(2e6, 1e7, 2e9),
    growth=True,
    faults={
        "no perturbation": simulated("ftpl", epsilon=1e9),
        "a perturbation 100 times as wide": simulated("ftpl", times={"epsilon": 1 / 100}),
    },
    title="The perturbed leader, on points",
)
