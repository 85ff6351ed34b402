"""The regret of Kleinberg's two methods. His theorems give only rates, so the constants here are derived.

CAB1: a phase of m rounds on K points loses at most Lm/K to the grid, and 2√((e − 1)mK ln K) to Exp3.

The convex method, on a ball of diameter D, over N phases of d + 1 rounds: the fitted gradient has a squared norm of at
most d/(Dν)², and a bias of at most √d·βνD/2. So for each round of a phase, gradient descent loses at most
D²N^(3/4)/2 + (d/2D²)·Σν, the bias costs (√d·βD²/2)·Σν, and playing away from u costs GD·Σν. Here Σν ≤ (4/3)N^(3/4).
"""

from fractions import Fraction
from functools import partial

from verify import Box, Paper, regret_bound, simulated
from verify.papers.declaring import auxiliary
from verify.papers.settings import balls, growing

PAPER = Paper(
    title="Nearly tight bounds for the continuum-armed bandit problem",
    authors="Robert Kleinberg",
    venue="NIPS 2004",
)
step = partial(auxiliary, source=PAPER.at("Theorem 3.1, with a derived constant"))

one_phase = step(
    "kleinberg/line/phase",
    "L*m/K + 2*sqrt((e - 1)*m*K*log(K)) <= (L + 2)*m/x",
    given=["L >= 0", "x >= 2", "x <= K <= x + 1", "m >= 2", "m == x^3*log(m)"],
    steps=[
        "log(m) >= 2/3",
        "m >= 5",
        "log(m) >= 8/5",
        "m >= 12",
        "log(m) >= 12/5",
        "m >= 19",
        "log(m) >= 14/5",
        "m >= 14/5*x^3",
        "log(m) >= 3*log(x) + 1",
        "(e - 1)*(x + 1)*log(x + 1) <= x*(3*log(x) + 1)",
        "K*log(K) <= (x + 1)*log(x + 1)",
        "(e - 1)*K*log(K) <= x*log(m)",
        "(e - 1)*m*K*log(K) <= (m/x)^2",
        "sqrt((e - 1)*m*K*log(K)) <= m/x",
    ],
    title="A phase of m rounds loses at most (L + 2)·m/x, for x = ∛(m/ln m). If x < 2, that is above m",
)

all_phases = step(
    "kleinberg/line/phases",
    "sum(2^(2*k/3) for k in 1..N) <= 2.71*2^(2*N/3)",
    given=["N >= 1"],
    title="The phases add up to at most 2.71 times the last",
)

searched = partial(
    regret_bound, regret="expected", adversary="oblivious", growth=True, headline=True, expect="supported"
)

LINE = searched(
    "kleinberg/line",
    simulated("kleinberg-line"),
    text="CAB1 with Exp3, for Lipschitz losses. The rate is restated from Theorem 3.1, and the constant is derived.",
    bound="1 + 2.71*(G*D + 2)*T^(2/3)*log(T)^(1/3)",
    given=["d == 1"],
    parameters={"G": 1},
    decisions="convex",
    functions="convex",
    gradient=1,
    settings=lambda effort: growing(Box(1), "[0, 1]", effort.pick(100_000, 10_000, 10_000), effort),
    rounds=(6e6, 1.5e7, 2e9),
    faults={
        "gains taken for losses": simulated("kleinberg-line", eta=-1),
        "no learning": simulated("kleinberg-line", eta=0),
    },
    title="Kleinberg's CAB1",
    source=PAPER.at("Theorem 3.1 (restated), with a derived constant"),
    caveat="The theorem is for all Hölder losses, and the search has convex ones. The ceiling in K is recalled.",
    rests_on=[one_phase.id, all_phases.id, "exp3/regret"],
)


CONVEX = searched(
    "kleinberg/convex",
    simulated("kleinberg-convex"),
    text="Kleinberg's method for smooth convex losses, with ν = k^(−1/4) and the step k^(−3/4) in phase k. The method "
    "and its rate T^(3/4) are recalled, and the constant is derived.",
    bound="(d + 1)^(1/4)*T^(3/4)*(D^2/2 + 2*d/(3*D^2) + 4*G*D/3 + 2*sqrt(d)*beta*D^2/3) + d",
    parameters={"G": Fraction(1, 2), "beta": Fraction(1, 2)},
    decisions="balls",
    functions="smooth:1/2",
    gradient=Fraction(1, 2),
    settings=balls,
    rounds=(3e6, 2e7, 2e9),
    faults={
        "gains taken for losses": simulated("kleinberg-convex", eta=-1),
        "no step": simulated("kleinberg-convex", eta=0),
    },
    title="Kleinberg's method for convex losses",
    source=PAPER.at("the method for convex costs (recalled), with a derived constant"),
    caveat="The paper was not opened. The derivation of the constant is written, and not checked.",
)
