"""Theorem 1, on a line. The theorem is restated from a quotation, and the method is recalled.

Neither refutation depends on the method. The repair does, and is derived as follows. With σ ≤ 1/2, every mean is within
γ of its loss, but for a probability of 1/T. Then no cut drops the minimum, and a level γ that ends without a cut has
all three losses within 10γ of it. So an epoch costs at most 60 + 147√(σT ln T). A cut needs two losses γ apart, and so
an interval that is 2γ wide: there are at most log_{4/3}(T/(8σ ln T))/2 + 1/10 epochs. For a loss that is
L-Lipschitz with L > 1, that T becomes L²T.
"""

from fractions import Fraction
from functools import partial

from verify import Box, Setting, regret_bound, simulated
from verify.papers.declaring import auxiliary
from verify.papers.settings import growing
from verify.papers.stochastic_convex_bandit import PAPER

THEOREM = PAPER.at("Theorem 1 (restated)")
BOUND = "108*sqrt(sigma*T*log(T))*log(T/(8*sigma*log(T)))/log(4/3)"
ADDED = ["sigma <= 1/2", "sigma*T*log(T) >= 4", "T >= 16*sigma*log(T)"]

step = partial(auxiliary, source=THEOREM)

short_games = step(
    "agarwal/line/short-games",
    f"P(R <= {BOUND}) < 1 - 1/T",
    given=["T >= 2", "sigma > 0", "T < 8*sigma*log(T)", "R >= 0"],
    random=["R"],
    steps=[f"{BOUND} < 0", f"P(R <= {BOUND}) <= 0"],
    title="If T < 8σ ln T the bound is negative, and the regret R of any method is not",
    refutes="agarwal/line",
)

little_noise = step(
    "agarwal/line/little-noise",
    "min(P(X <= B), P(1 - X <= B)) < 1 - 1/T",
    given=["T >= 3", "B < 1/2"],
    random=["X"],
    steps="P(X <= B) + P(1 - X <= B) <= 1",
    title="A bound B below 1/2 fails in the first round, on the loss x or on 1 − x, for any first point X",
)

vanishing = step(
    "agarwal/line/vanishing",
    f"{BOUND} < 1/2",
    given=["T >= 3", "sigma > 0", "sigma*log(T)*T^3 <= 10^(-14)"],
    title="At every horizon, little enough noise brings the bound below 1/2",
)

adding_up = step(
    "agarwal/line/adding-up",
    "(60 + 147*s)*(L/2 + 1/10) <= 108*s*L",
    given=["s >= 2", "L >= 2"],
    title="The epochs add up to the printed bound, where s = √(σT ln T) and L is its logarithm",
)

played = partial(
    regret_bound,
    text="The method of Agarwal et al. on a line, as recalled, with intervals of ±γ.",
    regret="high probability",
    failure="1/T",
    adversary="stochastic",
    functions="convex",
    gradient=1,
    source=THEOREM,
    headline=True,
)

AS_PRINTED = played(
    "agarwal/line",
    simulated("agarwal"),
    bound=BOUND,
    parameters={"sigma": Fraction(1, 2)},
    rewards="gaussian:1/2",
    decisions=Box(1),
    settings=lambda effort: [Setting(Box(1), 8, "[0, 1]")],
    rounds=(1e3, 1e3, 1e3),
    title="Theorem 1: the regret on a line",
    printed="Then with probability at least 1 − 1/T we have Σ f(xₜ) − f(x*) ≤ 108 √(σT log T) log_{4/3}(T/(8σ log T)).",
    finding="unstated hypothesis",
    cost="hypothesis",
    erratum="The bound is negative if T < 8σ ln T, and it tends to 0 with σ, while the first round alone can cost 1/2. "
    "So it fails for every method. It holds if σ ≤ 1/2, σT ln T ≥ 4 and T ≥ 16σ ln T.",
    expect="refuted",
)


REPAIRED = played(
    "agarwal/line/repaired",
    simulated("agarwal"),
    parameters={"sigma": Fraction(1, 10_000), "G": 1},
    rewards="gaussian:1/10000",
    bound=BOUND.replace("log(T/", "log(L^2*T/"),
    given=["L = max(1, G*D)", "d == 1", *ADDED],
    decisions="convex",
    settings=lambda effort: growing(Box(1), "[0, 1]", 100_000, effort),
    rounds=(1e7, 6e7, 5e9),
    growth=True,
    faults={
        "σ taken to be 10,000": simulated("agarwal", sigma=1e4),
        "it starts on [0, 1/10]": simulated("agarwal", times={"right": 1 / 10}),
    },
    title="Agarwal et al.'s method on a line",
    caveat="The theorem has L = 1. The method is recalled, and so is the width of its intervals. The search has "
    "σ = 1/10,000, since with σ = 1/2 the bound says nothing before T = 3·10⁸.",
    adds=["σ ≤ 1/2", "σT ln T ≥ 4", "T ≥ 16σ ln T"],
    rests_on=[adding_up.id],
    expect="supported",
)
