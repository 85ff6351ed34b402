"""The regret of McMahan and Blum's method. The rates are restated, the method recalled, and the constants derived.

Exploring costs γT. An estimate has a 1-norm of at most d/γ, with probability γ, and the points are in [−1, 1]ᵈ. So the
leader loses at most 2εd²T/γ + 2d/ε, which is 4d^(3/2)·√(T/γ) at ε = √(γ/dT).
"""

from functools import partial
from typing import Any

from verify import Paper, regret_bound, simulated
from verify.papers.declaring import auxiliary
from verify.papers.settings import on_points

PAPER = Paper(
    title="Robbing the bandit: less regret in online geometric optimization against an adaptive adversary",
    authors="Varsha Dani and Thomas Hayes",
    venue="SODA 2006",
)
ANY_GAMMA = "gamma*T + 4*d^(3/2)*sqrt(T/gamma)"
TUNING = "gamma = d*(4/T)^(1/3)"

tuning = auxiliary(
    "dani-hayes/tuning",
    f"{ANY_GAMMA} == 3*gamma*T",
    given=["d >= 1", "T >= 1", TUNING],
    title="With γ = d·∛(4/T), exploring costs a third of the bound",
    source=PAPER.at("the rate T^(2/3), with a derived constant"),
)

searched = partial(
    regret_bound,
    regret="expected",
    adversary="oblivious",
    decisions="points",
    settings=lambda effort: on_points(10_000, effort),
    rounds=(5e6, 3e7, 5e9),
    growth=True,
    caveat="The papers were not opened: the method is recalled. Their theorems allow adaptive adversaries, and the "
    "derived constant is for oblivious ones.",
    expect="supported",
)
FAULTS: dict[str, dict[str, Any]] = {
    "nothing but exploration": {"gamma": 1},
    "a perturbation that drowns the gains": {"epsilon": 1e-9},
}

REGRET = searched(
    "dani-hayes/regret",
    simulated("dani-hayes"),
    text="McMahan and Blum's method, with Dani and Hayes's rate of exploration. The constant is derived.",
    bound="3*gamma*T",
    given=[TUNING, "gamma <= 1"],
    faults={name: simulated("dani-hayes", **changes) for name, changes in FAULTS.items()},
    title="Dani and Hayes's tuning",
    source=PAPER.at("the rate T^(2/3) (restated), with a derived constant"),
    headline=True,
    rests_on=[tuning.id],
)

MCMAHAN_BLUM = searched(
    "dani-hayes/regret/mcmahan-blum",
    simulated("mcmahan-blum"),
    text="McMahan and Blum's method, with their own rate of exploration. The constant is derived.",
    bound=ANY_GAMMA,
    given=["gamma = T^(-1/4)"],
    faults={name: simulated("mcmahan-blum", **changes) for name, changes in FAULTS.items()},
    title="McMahan and Blum's tuning",
    source=PAPER.at("the rate T^(3/4) of McMahan and Blum, COLT 2004 (restated), with a derived constant"),
)
