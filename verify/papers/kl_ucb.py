"""The pseudo-regret of KL-UCB. The paper gives a limit and no finite-time constants, so only its growth is measured."""

from verify import Arms, Effort, Paper, Setting, regret_bound, simulated

PAPER = Paper(
    title="The KL-UCB algorithm for bounded stochastic bandits and beyond",
    authors="Aurélien Garivier and Olivier Cappé",
    venue="PMLR 19, 2011",
)


def settings(effort: Effort) -> list[Setting]:
    horizons = effort.pick([300, 10_000], [1000, 30_000], [1000, 30_000, 10**6])
    return [Setting(Arms(arms), horizon, cost=arms) for arms in effort.pick([2], [2], [2, 5]) for horizon in horizons]


REGRET = regret_bound(
    "kl-ucb/regret",
    simulated("kl-ucb"),
    text=(
        "KL-UCB, with the level ln t + 3 ln ln t. The paper shows more than this order: the hidden constant "
        "tends to at most 1 as T grows."
    ),
    bound=r"O(\ln T \sum_{i: \Delta_i > 0} \Delta_i / kl(\mu_i, \mu^*))",
    regret="pseudo",
    adversary="stochastic",
    decisions="arms",
    settings=settings,
    rounds=(1e6, 8e6, 1e9),
    title="KL-UCB's pseudo-regret",
    source=PAPER.at("Theorem 1"),
    headline=True,
    caveat="No run can refute a limit. The growth of the regret is measured.",
    expect="supported",
)
