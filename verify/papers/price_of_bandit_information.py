"""The expected regret of GeometricHedge."""

from verify import Effort, Paper, Setting, regret_bound, simulated
from verify.papers.settings import POINT_SETS

PAPER = Paper(
    title="The price of bandit information for online optimization",
    authors="Varsha Dani, Thomas Hayes and Sham Kakade",
    venue="2007",
)


def settings(effort: Effort) -> list[Setting]:
    return [
        Setting(decisions, horizon, name, cost=1 + len(decisions.points) / 12)
        for horizon in effort.pick([10_000], [10_000, 100_000, 1_000_000], [10_000, 100_000, 3_000_000])
        for name, decisions in list(POINT_SETS.items())[: effort.pick(3, 4, 4)]
    ]


REGRET = regret_bound(
    "geometric-hedge/regret",
    simulated("GeometricHedge"),
    text="GeometricHedge, for gains, with γ = n^(3/2)/√T and η = 1/√(nT).",
    bound="log(K)*sqrt(n*T) + 2*n^(3/2)*sqrt(T)",
    given=["T > n^3"],
    regret="expected",
    adversary="oblivious",
    decisions="points with basis",
    settings=settings,
    rounds=(2e7, 4e8, 2e10),
    batch=8,
    growth=True,
    faults={
        "uniform play on the spanner": simulated("GeometricHedge", gamma=1),
        "η/30": simulated("GeometricHedge", times={"eta": 1 / 30}),
        "gains taken for losses": simulated("GeometricHedge", times={"eta": -1}),
    },
    title="GeometricHedge's expected regret",
    source=PAPER.at("the bound for GeometricHedge, in its textbook form"),
    headline=True,
    expect="supported",
)
