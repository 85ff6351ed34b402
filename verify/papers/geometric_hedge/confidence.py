"""§3.1: Lemma 3.2, and the repair of it that the theorem can use. Its printed proof is in `confidence_proof`."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from bandit_algorithms.arrays import Number
from bandit_algorithms.rationals import point
from verify import Comparison, Comparisons, below, claim, exp, inequality, require
from verify.papers.declaring import auxiliary, supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.support.sampling import Outcomes, outcomes_of, sample_long_games
from verify.papers.geometric_hedge.support.strategies import lopsided_matches, small_matches
from verify.trials.rounds import Round
from verify.trials.rounds.games import Cluster, DecisionSet, Match, TunedGame
from verify.trials.rounds.simplifying import simplify

LATEX = (
    r"\Pr\Big(\sum_{t=1}^T G_t^\top x \ge \sum_{t=1}^T \hat G_t^\top x + \alpha\Big(\sqrt{T} + \frac{1}{\sqrt{T}}"
    r"\sum_{t=1}^T x^\top C_t^{-1} x\Big)\Big) \le T e^{-\alpha^2/4}"
)
RATE_CONDITION = "αn²/(γ√T) ≤ 17.6"

ONE_RARE_DRAW = Match(
    TunedGame(
        DecisionSet(3, (point("1/190", "-1/190", 0),), Cluster(point(0, 0, 0), point("1/36000", 0, 0), 35_999)),
        horizon=100,
        gamma=Fraction(1, 10**8),
        alpha=Fraction(854, 100),
    ),
    gains=(point(1, 1, 0),),
    depth=1,
)

_SIDES = {
    "the probability of failure": (
        "the probability that the total gain reaches the upper confidence bound",
        "T·exp(−α²/4)",
    ),
    "the gain": ("the total gain", "its upper confidence bound"),
}


def require_rate(game: TunedGame) -> None:
    game.require_valid()
    ratio_squared = (game.alpha * game.decisions.dimension**2 / game.gamma) ** 2 / game.horizon
    require(ratio_squared <= Fraction("17.6") ** 2, RATE_CONDITION)


def rarely_pessimistic(outcomes: Outcomes, width: Callable[[Number], Number], allowed: Number) -> Comparisons:
    """For each x, the total gain rarely reaches the total estimate plus `width(Σ xᵀC⁻¹x)`."""
    cells = outcomes.constants.cells

    def optimistic(x: int, last: Round) -> list[Comparison]:
        bound = last.totals.estimates.T[x] + width(last.totals.variances.T[x])
        return [below(last.totals.gains.T[x], bound, f"the gain of {cells.names[x]}")]

    return [
        relation
        for x in range(cells.singles)
        for relation in outcomes.rarely_fails(partial(optimistic, x), allowed, f" at x = {cells.names[x]}")
    ]


def _as_printed(match: Match, shrink: int = 1) -> Comparisons:
    outcomes = outcomes_of(match)
    game, allowed = outcomes.constants, match.game.horizon * exp(-(match.game.alpha**2) / 4)
    return rarely_pessimistic(outcomes, lambda variances: game.alpha * game.sigma(variances) / shrink, allowed)


@claim(
    "ghp/lemma-3.2",
    title="Lemma 3.2: the estimates are optimistic",
    source=PAPER.at("Lemma 3.2"),
    latex=LATEX,
    rests_on=[*(f"ghp/eq-{number}" for number in range(1, 7)), "ghp/z1"],
    finding="error",
    cost="hypothesis",
    printed="If α ≤ 2√T then for any x ∈ D, Pr(Σ Gₜᵀx ≥ Σ Ĝₜᵀx + α(√T + (1/√T) Σ xᵀCₜ⁻¹x)) ≤ T e^(−α²/4).",
    expect="refuted",
    erratum="The lemma puts no condition on γ, but Ĝ·x can be as low as −n²/γ, so one rare draw can make an estimate "
    "far too small. It holds if αn²/(γ√T) ≤ 17.6, by the same argument with the constant rate α/(4√T) for sₜ. With a "
    "wider interval it holds for every γ, and the proof then reaches Theorem 2.1 for δ ≥ (4nT)^(−20n). The COLT 2008 "
    "version replaces this lemma by its Lemma 5, which rests on Freedman's inequality.",
    over=lopsided_matches(),
    improve=simplify,
    examples=[ONE_RARE_DRAW],
    sides=_SIDES,
)
def optimism(match: Match) -> Comparisons:
    """If α ≤ 2√T then for any x in D, the probability that the total gain of x reaches its total estimate plus
    α(√T + Σ xᵀC⁻¹x/√T) is at most T·exp(−α²/4)."""
    return _as_printed(match)


def with_informative_alpha(match: Match) -> Match:
    return replace(match, game=replace(match.game, alpha=Fraction(7), gamma=max(match.game.gamma, Fraction(1, 5))))


@supported(
    "ghp/lemma-3.2/repaired",
    title=f"Lemma 3.2, if {RATE_CONDITION}",
    source=PAPER.at("Lemma 3.2"),
    latex=rf"\frac{{\alpha n^2}}{{\gamma\sqrt{{T}}}} \le 17.6 \implies {LATEX}",
    rests_on=["ghp/lemma-3.1", "ghp/unbiased", "ghp/eq-3", "ghp/rate-range", "ghp/rate-mean", "ghp/rate-tail"],
    adds=[RATE_CONDITION],
    over=st.one_of(small_matches(nodes=40), lopsided_matches()),
    improve=sample_long_games(with_informative_alpha),
    examples=[ONE_RARE_DRAW, Match(TunedGame(DecisionSet(2), 1, Fraction(1, 2), Fraction(2)), (point(1, 1),))],
    faults={"no condition on γ": {"conditional": False}, "a tenth of the width": {"shrink": 10}},
    sides=_SIDES,
)
def optimism_repaired(match: Match, conditional: bool = True, shrink: int = 1) -> Comparisons:
    """If α ≤ 2√T and αn²/(γ√T) ≤ 17.6, then for any x in D, the probability that the total gain of x reaches its total
    estimate plus α(√T + Σ xᵀC⁻¹x/√T) is at most T·exp(−α²/4)."""
    if conditional:
        require_rate(match.game)
    return _as_printed(match, shrink)


# The repair's proof: with λ = α/(4√T), exp(λ Σ ((G − Ĝ)·x − α xᵀC⁻¹x/√T)) is a supermartingale.
repair_step = partial(auxiliary, source=PAPER.at("Lemma 3.2"))
_RATE = ["lambda = alpha/(4*sqrt(T))", "alpha > 0", "T >= 1"]

wide_quadratic = repair_step(
    "ghp/exp-quadratic-wide",
    "exp(a) <= 1 + a + 4*a^2",
    given=["a <= 4.4"],
    title="Repairing Lemma 3.2: a quadratic bound on exp that holds up to 4.4",
)

rate_range = repair_step(
    "ghp/rate-range",
    "-lambda*u <= 4.4",
    given=[*_RATE, "abs(u) <= n^2/gamma", "alpha*n^2/(gamma*sqrt(T)) <= 17.6", "n >= 1", "gamma > 0"],
    title="Repairing Lemma 3.2: for u = Ĝ·x, the exponent −λu is at most 4.4",
    rests_on=["ghp/lemma-3.1"],
)

rate_mean = repair_step(
    "ghp/rate-mean",
    "(1 - lambda*m + 4*lambda^2*q)*exp(lambda*m - lambda*alpha*v/sqrt(T)) <= 1",
    given=["0 < lambda <= alpha/(4*sqrt(T))", "T >= 1", "0 <= q <= v"],
    steps=[
        "4*lambda^2*q <= lambda*alpha*v/sqrt(T)",
        "1 - lambda*m + lambda*alpha*v/sqrt(T) <= exp(lambda*alpha*v/sqrt(T) - lambda*m)",
    ],
    title="Repairing Lemma 3.2: if Ĝ·x has mean m and second moment q ≤ v = xᵀC⁻¹x, "
    "a round's factor has mean at most 1",
    rests_on=["ghp/exp-quadratic-wide"],
)

rate_tail = repair_step(
    "ghp/rate-tail",
    "T*exp(-alpha^2/4)*exp(lambda*(S - alpha*V/sqrt(T))) >= 1",
    given=[*_RATE, "S >= alpha*(sqrt(T) + V/sqrt(T))"],
    title="Repairing Lemma 3.2: Markov's inequality, for S = Σ (G − Ĝ)·x and V = Σ xᵀC⁻¹x",
)

_THEOREM = [
    "alpha = 2*sqrt(ln(T) + ln(1/delta) + n/2*ln(4*n*T))",
    "gamma = 3*n^(3/2)*sqrt(ln(4*n*T))/(2*sqrt(T))",
    "n >= 1",
    "T >= 1",
]

rate_condition = inequality(
    "ghp/rate-condition",
    "alpha*n^2/(gamma*sqrt(T)) <= 17.6",
    given=[*_THEOREM, "delta = 1/20", "gamma <= 1"],
    integers=["n", "T"],
    title="Theorem 2.1's parameters meet the condition of the repaired Lemma 3.2",
    source=PAPER.at("§3.3"),
    ours=True,
    expect="refuted",
    erratum=f"§3.3 applies Lemma 3.2 with the theorem's parameters, but they meet the repair's condition "
    f"{RATE_CONDITION} only for small n: the left side grows like 0.94n. They do for n ≤ 16 and δ ≥ 1/(4nT).",
)

rate_condition_repaired = auxiliary(
    "ghp/rate-condition/repaired",
    "alpha*n^2/(gamma*sqrt(T)) <= 17.6",
    given=[*_THEOREM, "n <= 16", "1/(4*n*T) <= delta < 1"],
    integers=["n", "T"],
    title="For n ≤ 16 and δ ≥ 1/(4nT), Theorem 2.1's parameters meet the condition of the repaired Lemma 3.2",
    source=PAPER.at("§3.3"),
    discharges=["ghp/lemma-3.2/repaired", "ghp/eq-16/repaired"],
    reach="n ≤ 16 and δ ≥ 1/(4nT)",
)
