"""The pseudo-regret of Thompson sampling. The paper gives no constants, so only its growth is measured."""

from verify import Arms, Effort, Paper, Setting, regret_bound, simulated

PAPER = Paper(
    title="Further optimal regret bounds for Thompson sampling",
    authors="Shipra Agrawal and Navin Goyal",
    venue="PMLR 31, 2013",
)


def settings(effort: Effort) -> list[Setting]:
    horizons = effort.pick([300, 10_000], [1000, 30_000], [1000, 30_000, 10**6])
    return [
        Setting(Arms(arms), horizon, cost=arms) for arms in effort.pick([2], [2, 5], [2, 10]) for horizon in horizons
    ]


REGRET = regret_bound(
    "beta-thompson/regret",
    simulated("beta-thompson"),
    text="Thompson sampling from Beta(successes + 1, failures + 1), where a gain r is a success with probability r.",
    bound="O(sqrt(K*T*log(T)))",
    regret="pseudo",
    adversary="stochastic",
    decisions="arms",
    settings=settings,
    rounds=(5e6, 3e7, 3e9),
    title="Thompson sampling's pseudo-regret",
    source=PAPER.at("Theorem 2"),
    headline=True,
    caveat="No run can refute an order. The growth of the regret is measured.",
    expect="supported",
)
