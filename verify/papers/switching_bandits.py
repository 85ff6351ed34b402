"""The dynamic regret of sliding-window and discounted UCB, with B = 1 and ξ = 0.6.

Each theorem bounds the expected plays of one arm while it is not the best. There are K arms, and such a play loses at
most 1, so K times that bounds the regret. `Delta` is the least gap of any arm at any time.
"""

from fractions import Fraction
from functools import partial

from verify import Arms, Effort, Paper, Setting, regret_bound, simulated

PAPER = Paper(
    title="On upper-confidence bound policies for non-stationary bandit problems",
    authors="Aurélien Garivier and Eric Moulines",
    venue="arXiv 0805.3415",
)
SWITCHES, XI = 1, Fraction(3, 5)
SHARED = ["xi > 1/2", "S >= 1", "h = log(1 + 4*sqrt(1 - 1/(2*xi)))"]
dynamic_bound = partial(
    regret_bound,
    parameters={"xi": XI},
    regret="dynamic",
    adversary="stochastic",
    switches=SWITCHES,
    decisions="arms",
    headline=True,
    caveat="Restated from quotations; the paper was not opened. It bounds each arm's plays, which are added up here.",
    expect="supported",
)


def window_settings(effort: Effort) -> list[Setting]:
    sizes = [(2, 30_000), (3, 100_000), (5, 10**6)]
    return [Setting(Arms(arms), horizon) for arms, horizon in sizes[: effort.pick(1, 2, 3)]]


WINDOW = dynamic_bound(
    "sw-ucb/regret",
    simulated("sw-ucb", switches=SWITCHES),
    text="Sliding-window UCB, with the window w = ⌈2√(T ln T / S)⌉.",
    bound="K*(C*T*log(w)/w + w*S + log(w)^2)",
    given=[*SHARED, "w = ceil(2*sqrt(T*log(T)/S))", "C = (4*xi/Delta^2)*ceil(T/w)/(T/w) + (2/log(w))*ceil(log(w)/h)"],
    settings=window_settings,
    rounds=(3e6, 2e7, 3e9),
    faults={
        "a window of three rounds": simulated("sw-ucb", window=3),
        "bonus ×100": simulated("sw-ucb", switches=SWITCHES, times={"xi": 10**4}),
    },
    title="Sliding-window UCB's dynamic regret",
    source=PAPER.at("Theorem 7, restated"),
)

DISCOUNT = dynamic_bound(
    "d-ucb/regret",
    simulated("d-ucb", switches=SWITCHES),
    text="Discounted UCB, with the discount 1 − u for u = √(S/T)/4.",
    bound="K*(A*T*u*l + C*S*l/u)",
    given=[
        *SHARED,
        "u = sqrt(S/T)/4",
        "l = -log(u)",
        "q = (1 - u)^(1/u)",
        # ⌈Tu⌉ is written so that it is known exactly when Tu is whole.
        "A = 16*xi*ceil(sqrt(S*T)/4)/(q*Delta^2*T*u) + 2*ceil(l/h)/(l*(1 - q))",
        "C = -u*log(u*xi*log((1 - (1 - u)^K)/u))/(log(u)*log(1 - u))",
    ],
    settings=lambda effort: [Setting(Arms(2), T) for T in effort.pick([500_000], [500_000], [500_000, 10**7])],
    rounds=(1e7, 4e7, 5e9),
    faults={"bonus ×100": simulated("d-ucb", switches=SWITCHES, times={"xi": 10**4})},
    title="Discounted UCB's dynamic regret",
    source=PAPER.at("Theorem 1, restated"),
)
