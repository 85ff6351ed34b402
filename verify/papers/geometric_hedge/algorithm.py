"""§2: Algorithm 1 is well defined, and it is what the compiled learner plays."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb
from hypothesis import strategies as st

from bandit_algorithms.arrays import Array, Number, largest
from verify import Comparisons, Effort, Score, at_least, at_most, ball, claim, equal, log, require, sqrt
from verify.maths.comparison import HypothesisUnresolved
from verify.papers.declaring import auxiliary, proved, supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.estimates import EXAMPLES
from verify.trials.rounds.cells import split
from verify.trials.rounds.games import DecisionSet, History
from verify.trials.rounds.long_games import long_matches
from verify.trials.rounds.replay import mix, rounds_of
from verify.trials.rounds.strategies import DIMENSIONS, HORIZONS, decision_sets, gain_menus, histories
from verify.trials.rounds.watching import NO_FAULT, LearnerFault, play, trace_of


@dataclass(frozen=True)
class Opening:
    decisions: DecisionSet
    horizon: int

    def in_words(self) -> str:
        return "{decisions}, and T = {horizon}"


@st.composite
def openings(draw: st.DrawFn) -> Opening:
    horizon = draw(HORIZONS)
    return Opening(draw(decision_sets(draw(gain_menus(draw(DIMENSIONS), 1)), horizon)), horizon)


@claim(
    "ghp/distribution",
    title="Algorithm 1: line 4 is a distribution",
    source=PAPER.at("Algorithm 1, line 4"),
    latex=r"p_t(x) = (1-\gamma)\frac{w_t(x)}{\sum_{x \in D} w_t(x)} + \frac{\gamma}{n} I_{\{x \in \text{spanner}\}}"
    r" \ge 0, \qquad \gamma = \frac{3n^{3/2}\sqrt{\ln 4nT}}{2\sqrt{T}}",
    finding="unstated hypothesis",
    cost="nothing",
    printed="pₜ(x) = (1 − γ) wₜ(x)/Σ wₜ(x) + (γ/n) I{x ∈ spanner}. Sample xₜ ∼ pₜ",
    expect="refuted",
    erratum="Theorem 2.1's γ is above 1 for small T (T < 125 at n = 2), and line 4 then gives every point outside the "
    "spanner a negative probability. Assume γ ≤ 1; otherwise the bound exceeds T anyway. The COLT 2008 version does "
    "not assume it either.",
    over=openings(),
    sides={"p₁": ("the probability p₁", ""), "the sum of p₁": ("the sum of p₁", "")},
)
def distribution(opening: Opening) -> Comparisons:
    """With Theorem 2.1's γ, for any n and T, line 4 gives a probability distribution on D. Here t = 1."""
    opening.decisions.require_valid(opening.horizon)
    n, horizon, cells = opening.decisions.dimension, opening.horizon, split(opening.decisions, Fraction(2))
    p = mix(cells.counts, 3 * sqrt(n**3 * log(4 * n * horizon) / horizon) / 2, n)
    signs = [at_least(chance, 0, f"p₁ at {name}") for chance, name in zip(p, cells.names, strict=True)]
    return [*signs, equal(p.sum(), 1, "the sum of p₁")]


distribution_repaired = proved(
    "ghp/distribution/repaired",
    "(1 - gamma)*w/W + gamma/n*I >= 0 and (1 - gamma)*W/W + n*(gamma/n) == 1",
    given=["0 < gamma <= 1", "0 < w <= W", "0 <= I <= 1", "n >= 1"],
    title="Algorithm 1: if γ ≤ 1, each p(x) of line 4 is at least 0, and they add up to 1",
    source=PAPER.at("Algorithm 1, line 4"),
    adds=["γ ≤ 1"],
)

large_gamma = auxiliary(
    "ghp/large-gamma",
    "12*n^(3/2)*sqrt(ln(4*n*T))*sqrt(T) > T",
    given=["gamma = 3*n^(3/2)*sqrt(ln(4*n*T))/(2*sqrt(T))", "gamma >= 1", "n >= 1", "T >= 1"],
    title="If γ ≥ 1, one term of Theorem 2.1's bound already exceeds T, which no regret does",
    source=PAPER.at("Theorem 2.1"),
    discharges=["ghp/distribution/repaired"],
)

UNIT = Fraction(1, 10**9)
TOLERANCE = 100 * UNIT
"""For the learner's rounding errors. They stay below one unit in all the games tried."""


def _in_units(values: Number) -> Fraction:
    """The largest, rounded up so coarsely that every machine gets the same."""
    value = largest(np.asarray(values))
    if isinstance(value, arb) and not value.rad() < ball(UNIT):
        raise HypothesisUnresolved("the replay's balls stay narrower than the tolerance")
    return UNIT * (round(float(value) / UNIT) + 1)


def _follow_long_runs(_tightest: History, score: Score, effort: Effort) -> None:
    runs, horizon = effort.pick((2, 100), (5, 250), (50, 500))
    for match in long_matches(runs, horizon, 1, effort.seed_for("follow")):
        score(play(match))


@supported(
    "ghp/algorithm-1",
    title="Algorithm 1: the compiled learner plays it, round by round",
    source=PAPER.at("Algorithm 1"),
    latex=r"\ln w_{t+1}(x) = \eta\alpha\sqrt{T} + \eta \sum_{\tau \le t} \Big(\hat G_\tau^\top x"
    r" + \frac{\alpha}{\sqrt{T}}\, x^\top C_\tau^{-1} x\Big)",
    rests_on=["ghp/distribution"],
    ours=True,
    over=histories(rounds=6, largest=40),
    examples=EXAMPLES,
    improve=_follow_long_runs,
    faults={
        "no confidence bonus": {"fault": LearnerFault(alpha=0)},
        "the bonus's sign flipped": {"fault": LearnerFault(alpha=-1)},
        "the identity for C⁻¹": {"fault": LearnerFault(identity_for_inverse=True)},
        "η/100": {"fault": LearnerFault(eta=0.01)},
        "η×100": {"fault": LearnerFault(eta=100)},
        "γ = 0": {"fault": LearnerFault(gamma=0)},
        "uniform play": {"fault": LearnerFault(gamma=0, eta=0)},
    },
    weight=0.3,
    sides={"the largest exponent": ("the largest exponent of an update", "1 plus the tolerance")},
)
def algorithm(history: History, fault: LearnerFault = NO_FAULT) -> Comparisons:
    """Along any history with T ≤ 10⁶, the learner that we simulate agrees to 1e-7 with a replay of Algorithm 1 in ball
    arithmetic: its weights are the sums of the optimistic estimates, its p is line 4's mixture, its bonuses have
    Lemma 3.1's mean, and its exponents are at most 1."""
    require(history.game.horizon <= 10**6, "T ≤ 10⁶, so that a float holds ln w₁ = ηα√T to within the tolerance")
    trace = trace_of(history, fault)
    rounds = list(rounds_of(History(history.game.spelt_out(), history.turns)))
    game = rounds[0].state.constants
    sums = np.array([game.exponents(played.totals.estimates, played.totals.variances) for played in rounds])
    mean_estimates = np.array([played.state.mean(played.estimates) for played in rounds])

    growth: Array = trace.log_weights[1:] - trace.log_weights[0]
    exponents = np.diff(trace.log_weights, axis=0)
    mixtures = mix(np.exp(trace.log_weights - trace.log_weights.max(axis=1)[:, None]), float(game.gamma), game.n)
    mean_exponents = (trace.probabilities[:-1] * exponents).sum(axis=1)
    errors = {
        "the error in the weights": growth.astype(object) - (sums * arb(1)),
        "the error in line 4's mixture": trace.probabilities - mixtures,
        "the error in the trace": mean_exponents.astype(object)
        - game.eta * (mean_estimates + game.bonus * game.n) * arb(1),
    }
    agreement = [at_most(_in_units(abs(error)), TOLERANCE, name) for name, error in errors.items()]
    return [*agreement, at_most(_in_units(exponents), 1 + TOLERANCE, "the largest exponent")]
