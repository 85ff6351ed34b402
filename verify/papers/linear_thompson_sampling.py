"""The pseudo-regret of linear Thompson sampling. The paper gives no constants, so only its growth is measured."""

from fractions import Fraction

from verify import Effort, Paper, Setting, regret_bound, simulated
from verify.claims.games import Contexts

PAPER = Paper(
    title="Thompson sampling for contextual bandits with linear payoffs",
    authors="Shipra Agrawal and Navin Goyal",
    venue="PMLR 28, 2013",
)


def settings(effort: Effort) -> list[Setting]:
    horizons = effort.pick([1000, 20_000], [1000, 50_000], [1000, 50_000, 10**6])
    sizes = effort.pick([2], [2], [2, 5])
    return [Setting(Contexts(3, size), horizon, stock=effort.pick(8, 24, 80)) for size in sizes for horizon in horizons]


REGRET = regret_bound(
    "linear-thompson/regret",
    simulated("linear-thompson"),
    text="Linear Thompson sampling with v = σ√(24d ln(1/δ)/ε), for ε = 1/ln T.",
    bound="O(d^2/epsilon * sqrt(T^(1 + epsilon)) * log(T*d) * log(1/delta))",
    given=["T >= 3", "epsilon = 1/log(T)"],
    parameters={"delta": Fraction(1, 20)},
    regret="high probability pseudo",
    adversary="oblivious",
    decisions="contexts",
    gradient=1,
    rewards="gaussian:0.1",
    settings=settings,
    rounds=(2e6, 1.5e7, 1e9),
    title="Linear Thompson sampling's pseudo-regret",
    source=PAPER.at("Theorem 1"),
    headline=True,
    caveat="No run can refute an order. The growth of the regret is measured, on contexts that do not adapt.",
    expect="supported",
)
