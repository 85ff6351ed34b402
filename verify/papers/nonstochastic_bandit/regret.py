"""The regret of Exp3 in expectation, and of Exp3.P with high probability."""

from fractions import Fraction
from functools import partial

from verify import Arms, Effort, Setting, regret_bound, simulated
from verify.papers.nonstochastic_bandit import PAPER

DELTA = Fraction(1, 20)


def settings(effort: Effort) -> list[Setting]:
    sizes = [(2, 20_000), (5, 30_000), (10, 100_000), (2, 200_000), (32, 500_000), (100, 2_000_000)]
    return [
        Setting(Arms(arms), horizon, f"{arms} arms", cost=1 + arms / (16 if arms <= 32 else 8))
        for arms, horizon in sizes[: effort.pick(2, 4, 6)]
    ]


on_arms = partial(
    regret_bound,
    decisions="arms",
    settings=settings,
    rounds=(3e7, 4e8, 2e10),
    batch=8,
    headline=True,
    expect="supported",
)

EXP3 = on_arms(
    "exp3/regret",
    simulated("Exp3"),
    text="Exp3, with γ = min(1, √(K ln K / ((e − 1) T))).",
    bound="2*sqrt((e - 1)*T*K*log(K))",
    regret="expected",
    adversary="oblivious",
    faults={
        "uniform play": simulated("Exp3", gamma=1),
        "ten times the exploration": simulated("Exp3", times={"gamma": 10}),
        "η/10": simulated("Exp3", times={"eta": 1 / 10}),
        "gains taken for losses": simulated("Exp3", times={"eta": -1}),
    },
    title="Exp3's expected regret",
    source=PAPER.at("the bound for Exp3, in its textbook form"),
)

EXP3P = on_arms(
    "exp3p/regret",
    simulated("Exp3P", delta=float(DELTA)),
    text="Exp3.P, with γ = min(3/5, 2√(3K ln K / 5T)) and α = 2√ln(KT/δ).",
    bound="4*sqrt(K*T*log(K*T/delta)) + 4*sqrt((5/3)*K*T*log(K)) + 8*log(K*T/delta)",
    regret="high probability",
    parameters={"delta": DELTA},
    adversary="adaptive",
    faults={
        "uniform play": simulated("Exp3P", gamma=1),
        "η/100": simulated("Exp3P", times={"eta": 1 / 100}),
        "bonus sign flipped": simulated("Exp3P", times={"alpha": -1}),
        "bonus ×10": simulated("Exp3P", times={"alpha": 10}),
    },
    title="Exp3.P's regret with high probability",
    source=PAPER.at("the bound for Exp3.P, in its textbook form"),
)
