"""The pseudo-regret of UCB1."""

from verify import Arms, Effort, Paper, Setting, regret_bound, simulated

PAPER = Paper(
    title="Finite-time analysis of the multiarmed bandit problem",
    authors="Peter Auer, Nicolò Cesa-Bianchi and Paul Fischer",
    venue="Machine Learning, 2002",
)


def settings(effort: Effort) -> list[Setting]:
    sizes = [(2, 5_000), (5, 20_000), (2, 200_000), (10, 10**6), (50, 10**6)]
    return [Setting(Arms(arms), horizon, cost=1 + arms / 10) for arms, horizon in sizes[: effort.pick(2, 3, 5)]]


REGRET = regret_bound(
    "ucb1/regret",
    simulated("ucb1"),
    text="UCB1, which plays the largest mean plus √(2 ln t / N), after t plays of which N were of that arm.",
    bound=r"8 \sum_{i: \Delta_i > 0} \frac{\ln T}{\Delta_i} + (1 + \pi^2/3) \sum_{i=1}^K \Delta_i",
    given=["K > 1"],
    regret="pseudo",
    adversary="stochastic",
    decisions="arms",
    settings=settings,
    rounds=(3e6, 2e7, 3e9),
    faults={"no bonus": simulated("ucb1", alpha=0), "bonus ×5": simulated("ucb1", times={"alpha": 25})},
    title="UCB1's pseudo-regret",
    source=PAPER.at("Theorem 1, restated"),
    headline=True,
    caveat="Restated from two quotations that agree. The paper was not opened.",
    expect="supported",
)
