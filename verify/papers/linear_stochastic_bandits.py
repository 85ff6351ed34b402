"""The pseudo-regret of OFUL. Theorem 3 allows any λ > 0, and fails for small ones."""

from fractions import Fraction
from functools import partial

from verify import Adversary, Effort, Paper, Phase, Setting, regret_bound, simulated
from verify.claims.games import Contexts
from verify.papers.declaring import auxiliary
from verify.trials.families.geometry import axis

PAPER = Paper(
    title="Improved algorithms for linear stochastic bandits",
    authors="Yasin Abbasi-Yadkori, Dávid Pál and Csaba Szepesvári",
    venue="NIPS 2011",
)
DELTA, SMALL, FEATURES = Fraction(1, 20), Fraction(1, 100), 20
BOUND = "4*sqrt(T*d*log(ridge + T/d))*(sqrt(ridge) + sigma*sqrt(2*log(1/delta) + d*log(1 + T/(ridge*d))))"
theorem_3 = partial(
    regret_bound,
    text="OFUL with λ = ridge, for contexts and a θ of length at most L = S = 1.",
    bound=BOUND,
    regret="high probability pseudo",
    adversary="oblivious",
    decisions="contexts",
    gains=(-1, 1),
    gradient=1,
    source=PAPER.at("Theorem 3, restated"),
)


def one_feature_each(effort: Effort) -> list[Setting]:
    """Only the last arm gains anything. Its context is the shortest, so OFUL first tries all the others."""
    contexts = [axis(FEATURES, arm, Fraction(9, 10) if arm == FEATURES - 1 else 1) for arm in range(FEATURES)]
    phase = Phase((axis(FEATURES, -1),), contexts=tuple(((context, context),) for context in contexts))
    adversary = Adversary((phase,), "one feature for each arm")
    return [Setting(Contexts(FEATURES, FEATURES), FEATURES, adversaries=[adversary], stock=0)]


REGRET = theorem_3(
    "oful/regret",
    simulated("linucb", ridge=float(SMALL)),
    parameters={"delta": DELTA, "ridge": SMALL},
    rewards="gaussian:0.01",
    settings=one_feature_each,
    rounds=(1e4, 1e4, 1e4),
    title="OFUL's pseudo-regret",
    headline=True,
    caveat="Restated from Prove2Me, a library of Lean statements. The paper was not opened.",
    printed=(
        r"As Prove2Me restates it: with probability at least $1-\delta$, for all $n$, $R_n \le 4\sqrt{nd\log(\lambda + "
        r"nL/d)}\,(\lambda^{1/2}S + R\sqrt{2\log(1/\delta) + d\log(1 + nL/(\lambda d))})$."
    ),
    erratum=(
        "For λ < 1 the first logarithm can be near 0 or negative, while the regret is not. Assume λ ≥ max(1, L²). "
        "Both L should also be L², which the trials here, with L = 1, do not test."
    ),
    finding="unstated hypothesis",
    cost="hypothesis",
    expect="refuted",
)

FIRST_ROUND = auxiliary(
    "oful/regret/counterexample",
    f"{BOUND} < 1/2 - (-1)",
    given=["T = 1", "d = 1", "ridge = 1/100", "sigma = 1/100", "delta = 1/20"],
    title="With θ = 1 and the contexts −1 and ½, OFUL first plays the longer, and surely loses more than its bound",
    source=PAPER.at("Theorem 3, restated"),
    refutes="oful/regret",
)


def settings(effort: Effort) -> list[Setting]:
    sizes = [(2, 2, 40_000), (5, 3, 100_000), (10, 5, 10**6)][: effort.pick(1, 2, 3)]
    stock = effort.pick(16, 32, None)
    return [Setting(Contexts(arms, size), horizon, stock=stock, cost=arms / 2) for arms, size, horizon in sizes]


REPAIRED = theorem_3(
    "oful/regret/repaired",
    simulated("linucb"),
    given=["ridge >= 1"],
    parameters={"delta": DELTA, "ridge": 1},
    rewards="gaussian:0.1",
    settings=settings,
    rounds=(2e6, 1.5e7, 2e9),
    faults={"no bonus": simulated("linucb", alpha=0), "σ ×3000": simulated("linucb", times={"sigma": 3000})},
    title="OFUL's pseudo-regret, for λ ≥ max(1, L²)",
    adds=("ridge >= 1",),
    expect="supported",
)
