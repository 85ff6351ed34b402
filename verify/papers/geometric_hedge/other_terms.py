"""§3.2.2 to §3.2.4: the other three terms of (7)."""

from bandit_algorithms.arrays import Number, sqrt
from verify import Comparison, Comparisons, at_most, equal
from verify.papers.declaring import proved, supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.estimates import CROWDED, DOUBLED, EXAMPLES, NO_EXPLORATION, NO_INVERSE
from verify.papers.geometric_hedge.first_term import ONE_POINT, ONE_ROUND
from verify.papers.geometric_hedge.general import one_round
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.papers.geometric_hedge.support.sampling import outcomes_of, sample_long_games_with_delta
from verify.papers.geometric_hedge.support.strategies import small_matches, with_deltas
from verify.trials.rounds import Round, round_claim
from verify.trials.rounds.replay import AS_PRINTED, GameConstants, Rules
from verify.trials.rounds.strategies import histories

second_term = proved(
    "ghp/term-2",
    "alpha/sqrt(T)*S <= alpha/sqrt(T)*n*T == alpha*n*sqrt(T)",
    given=["S = n*T", "alpha > 0", "n >= 1", "T >= 1"],
    title="§3.2.2: the second term, whose double sum S is nT by Lemma 3.1",
    source=PAPER.at("§3.2.2"),
    rests_on=["ghp/lemma-3.1"],
)


@round_claim(
    "ghp/eq-14",
    title="(14): the mean squared estimate",
    source=PAPER.at("§3.2.3"),
    latex=r"\sum_x p_t(x) (\hat G_t^\top x)^2 = \hat G_t^\top C_t \hat G_t = g_t^2\, x_t^\top C_t^{-1} x_t"
    r" \le x_t^\top C_t^{-1} x_t",
    states=one_round.EQ_14,
    expect="supported",
    examples=EXAMPLES,
    faults=NO_INVERSE | DOUBLED,
    sides={
        "the quadratic form": ("the mean of (Ĝ·x)²", "ĜᵀCĜ"),
        "the definition of Ĝ": ("ĜᵀCĜ", "g²·xₜᵀC⁻¹xₜ"),
        "g ≤ 1": ("g²·xₜᵀC⁻¹xₜ", "xₜᵀC⁻¹xₜ"),
    },
)
def mean_square(played: Round) -> list[Comparison]:
    """In every round, the mean of (Ĝ·x)² under p equals ĜᵀCĜ and g²·xₜᵀC⁻¹xₜ, and is at most xₜᵀC⁻¹xₜ."""
    form, drawn = played.estimate @ played.state.covariance @ played.estimate, played.summands.drawn_variances
    return [
        equal(played.state.mean(played.estimates * played.estimates), form, "the quadratic form"),
        equal(form, played.paid * played.paid * drawn, "the definition of Ĝ"),
        at_most(played.paid * played.paid * drawn, drawn, "g ≤ 1"),
    ]


def third_bound(game: GameConstants, log_odds: Number) -> Number:
    """The bound on Σ xₜᵀC⁻¹xₜ."""
    return game.n * game.horizon + sqrt(2 * log_odds) * game.root_horizon * game.n**2 / game.gamma


@supported(
    "ghp/term-3",
    title="§3.2.3: the third term",
    source=PAPER.at("§3.2.3"),
    latex=r"\Pr\Big(2\eta \sum_{t=1}^T \sum_x p_t(x) (\hat G_t^\top x)^2 \le 2\eta \sum_{t=1}^T x_t^\top C_t^{-1} x_t"
    r" \le 2\eta nT + 2\eta \sqrt{2\ln\delta^{-1}} \sqrt{T}\, \frac{n^2}{\gamma}\Big) \ge 1 - \delta",
    rests_on=["ghp/eq-14", "ghp/lemma-3.1", "ghp/term-3-range", "ghp/lemma-a.2"],
    over=with_deltas(small_matches()),
    improve=sample_long_games_with_delta,
    examples=[ONE_POINT, ONE_ROUND],
    faults={**DOUBLED, "no allowance for deviations": {"allowance": 0}},
    weight=0.7,
    sides={
        "the probability of failure": ("the probability that it fails", "δ"),
        "Σ xₜᵀC⁻¹xₜ": ("Σ xₜᵀC⁻¹xₜ", "nT + √(2T ln δ⁻¹)·n²/γ"),
        "the sum of mean squares": ("the sum of the means of (Ĝ·x)²", "nT + √(2T ln δ⁻¹)·n²/γ"),
    },
)
def third_term(case: MatchWithDelta, rules: Rules = AS_PRINTED, allowance: int = 1) -> Comparisons:
    """With probability at least 1 − δ, Σ xₜᵀC⁻¹xₜ is at most nT + √(2T ln δ⁻¹)·n²/γ, and so is the sum over the rounds
    of the mean of (Ĝ·x)² under p."""
    outcomes = outcomes_of(case.match, rules)
    bound = third_bound(outcomes.constants, allowance * case.log_odds)

    def bounded(last: Round) -> list[Comparison]:
        sums = {"Σ xₜᵀC⁻¹xₜ": last.totals.drawn_variances, "the sum of mean squares": last.totals.terms.T[2]}
        return [at_most(value, bound, name) for name, value in sums.items()]

    return outcomes.rarely_fails(bounded, case.delta)


third_range = proved(
    "ghp/term-3-range",
    "abs(v - n) <= n^2/gamma",
    given=["0 <= v <= n^2/gamma", "n >= 1", "0 < gamma < 1"],
    title="§3.2.3: the range of the martingale's steps, for v = xₜᵀC⁻¹xₜ",
    source=PAPER.at("§3.2.3"),
    rests_on=["ghp/lemma-3.1"],
)


@round_claim(
    "ghp/term-4",
    title="§3.2.4: the fourth term",
    source=PAPER.at("§3.2.4"),
    latex=r"\sum_{t=1}^T \sum_x \frac{2\alpha^2\eta\, p_t(x)}{T} (x^\top C_t^{-1} x)^2 \le "
    r"\frac{2\alpha^2\eta n^2}{\gamma T} \sum_{t=1}^T \sum_x p_t(x)\, x^\top C_t^{-1} x"
    r" \le \frac{2\alpha^2\eta n^3}{\gamma}",
    rests_on=["ghp/lemma-3.1"],
    expect="supported",
    complete=True,
    over=histories(complete=True, largest=10**6),
    examples=[*EXAMPLES, CROWDED],
    faults={**NO_EXPLORATION, "1/γ for n²/γ": {"power": 0}},
    sides={
        "the first inequality": ("the fourth term", "the same with n²/γ for one factor"),
        "the first member against the last": ("the fourth term", "2α²ηn³/γ"),
        "the sum of the traces": ("the sum of the means of xᵀC⁻¹x", "nT"),
    },
)
def fourth_term(last: Round, power: int = 2) -> list[Comparison]:
    """After T rounds, the fourth term of (7) is at most what it becomes with n²/γ for one factor xᵀC⁻¹x; and by
    Lemma 3.1's trace, that is 2α²ηn³/γ."""
    game, (_, variances, _, squares) = last.state.constants, last.totals.terms
    factor, limit = 2 * game.alpha * game.alpha * game.eta / game.horizon, game.n**power / game.gamma
    return [
        at_most(factor * squares, factor * limit * variances, "the first inequality"),
        at_most(factor * squares, factor * limit * game.n * game.horizon, "the first member against the last"),
        equal(variances, game.n * game.horizon, "the sum of the traces"),
    ]
