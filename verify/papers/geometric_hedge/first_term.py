"""§3.2.1: Lemma 3.3, and its proof in the eigenbasis of C."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from bandit_algorithms.arrays import Array, Number, smallest, sqrt
from bandit_algorithms.rationals import point
from verify import Comparison, Comparisons, at_most, ball, equal
from verify.papers.declaring import proved, supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.estimates import (
    BARELY_EXPLORED,
    CROWDED,
    DOUBLED,
    EXAMPLES,
    NO_EXPLORATION,
    NO_INVERSE,
)
from verify.papers.geometric_hedge.general import one_round
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.papers.geometric_hedge.support.sampling import outcomes_of, sample_long_games_with_delta
from verify.papers.geometric_hedge.support.spectrum import spectrum
from verify.papers.geometric_hedge.support.strategies import small_matches, with_deltas
from verify.trials.rounds import Round, round_claim
from verify.trials.rounds.games import DecisionSet, Match, TunedGame
from verify.trials.rounds.replay import AS_PRINTED, GameConstants, Rules

ONE_POINT = MatchWithDelta(
    Match(TunedGame(DecisionSet(1), 80, Fraction(1, 10), Fraction(1, 100)), (point(1),)), Fraction(3, 10)
)
"""Nothing is random here, so the sums stand out from the deviations within a horizon that can be enumerated."""
ONE_ROUND = MatchWithDelta(
    Match(TunedGame(DecisionSet(2, (point(1, 1),)), 1, Fraction(1, 10), Fraction(1)), (point(1, 0),)), Fraction(1, 20)
)


def deviation(game: GameConstants, log_odds: Number) -> Number:
    """The right side of Lemma 3.3."""
    return (game.n + 1) * sqrt(2 * game.horizon * log_odds) + 8 * log_odds * game.n**2 / (3 * sqrt(game.gamma))


@supported(
    "ghp/lemma-3.3",
    title="Lemma 3.3: the first term is close to the algorithm's gain",
    source=PAPER.at("Lemma 3.3"),
    latex=r"\Pr\Big(\sum_{t=1}^T \sum_x p_t(x) \hat G_t^\top x - \sum_{t=1}^T G_t^\top x_t \le "
    r"(n+1)\sqrt{2T\ln\delta^{-1}} + \frac{8}{3} \ln(\delta^{-1})\, n^2 \gamma^{-1/2}\Big) \ge 1 - 2\delta",
    rests_on=[*(f"ghp/eq-{i}" for i in range(8, 14)), "ghp/y-range", "ghp/unbiased", "ghp/first-term-constants"],
    over=with_deltas(small_matches(), events=2),
    improve=sample_long_games_with_delta,
    examples=[ONE_POINT, ONE_ROUND],
    faults={**DOUBLED, "no allowance for deviations": {"allowance": 0}},
    weight=0.7,
    sides={
        "the probability of failure": ("the probability that it fails", "2δ"),
        "the excess": ("the excess over the algorithm’s gain", "the lemma’s bound"),
    },
)
def first_term(case: MatchWithDelta, rules: Rules = AS_PRINTED, allowance: int = 1) -> Comparisons:
    """With probability at least 1 − 2δ, the sum over the rounds of the mean of Ĝ·x under p exceeds the algorithm's gain
    by at most (n + 1)√(2T ln δ⁻¹) + (8/3)·ln(δ⁻¹)·n²/√γ."""
    outcomes = outcomes_of(case.match, rules)
    bound = allowance * deviation(outcomes.constants, case.log_odds)
    return outcomes.rarely_fails(
        lambda last: [at_most(last.totals.terms.T[0] - last.totals.paid, bound, "the excess")], 2 * case.delta
    )


constants = proved(
    "ghp/first-term-constants",
    "sqrt(2*T*n^2*l) + 2*l*(b - a)/3 + sqrt(2*T*l) <= (n + 1)*sqrt(2*T*l) + 8/3*l*n^2*gamma^(-1/2)",
    given=["b = 2*n^2/sqrt(gamma)", "a = -2*n^2/sqrt(gamma)", "l > 0", "0 < gamma < 1", "n >= 1", "T >= 1"],
    title="§3.2.1: the deviations of Lemmas A.1 and A.2 add up to Lemma 3.3's, for l = ln δ⁻¹",
    source=PAPER.at("§3.2.1"),
    rests_on=["ghp/lemma-a.1", "ghp/lemma-a.2"],
)


@dataclass(frozen=True)
class Eigenbasis:
    """A round's λᵢ and βᵢ(x), with a row for each i. A column is a point x, or a possible draw."""

    values: Array
    vectors: Array
    projections: Array
    means: Array
    """E βᵢ(x)"""
    second_moments: Array
    """E βᵢ(x)²"""
    summands: Array
    """λᵢ⁻¹ βᵢ(xₜ) E βᵢ(x)"""

    @classmethod
    def of(cls, played: Round) -> "Eigenbasis":
        values, vectors = spectrum(played.state.covariance)
        betas = (played.state.constants.cells.points @ vectors).T
        means, second_moments = played.state.mean(betas), played.state.mean(betas * betas)
        return cls(values, vectors, betas, means, second_moments, (means / values)[:, None] * betas)


def _square(values: Number) -> Number:
    return values * values


round_step = partial(round_claim, source=PAPER.at("§3.2.1"), examples=EXAMPLES, expect="supported")


@round_step(
    "ghp/eq-8",
    title="(8): the eigenvalues are second moments",
    latex=r"\mathbb{E}_{x \sim p_t} \beta_{t,i}(x)^2 = \sum_x p_t(x) (x^\top v_{t,i})^2 = \lambda_{t,i}",
    faults={"λ² for λ": {"squared": True}},
    sides={"": ("the mean squared projection", "the eigenvalue λᵢ")},
)
def second_moments(played: Round, squared: bool = False) -> list[Comparison]:
    """In every round, the mean under p of the squared projection on an eigenvector of C is its eigenvalue."""
    basis = Eigenbasis.of(played)
    values = _square(basis.values) if squared else basis.values
    return [equal(*sides, f"i = {i}") for i, sides in enumerate(zip(basis.second_moments, values, strict=True), 1)]


@round_step(
    "ghp/eq-9",
    title="(9): the mean projections",
    latex=r"\mathbb{E}_{x \sim p_t} \beta_{t,i}(x) \le \sqrt{\lambda_{t,i}}",
    rests_on=["ghp/eq-8"],
    faults={"λ for √λ": {"rooted": False}},
    sides={"": ("the size of the mean projection", "√λᵢ")},
)
def mean_projections(played: Round, rooted: bool = True) -> list[Comparison]:
    """In every round, the mean under p of the projection on an eigenvector of C, taken with either sign, is at most
    the root of its eigenvalue."""
    basis = Eigenbasis.of(played)
    bounds = sqrt(basis.values) if rooted else basis.values
    return [at_most(*sides, f"i = {i}") for i, sides in enumerate(zip(abs(basis.means), bounds, strict=True), 1)]


@round_step(
    "ghp/eq-10",
    title="(10): the variance of Y, without the gain",
    latex=r"\operatorname{Var}_t Y_t \le \mathbb{E}_t Y_t^2 = \mathbb{E}_t \Big(g_t \sum_i a_i\Big)^2 \le "
    r"\mathbb{E}_t \Big(\sum_i a_i\Big)^2, \quad a_i = \lambda_{t,i}^{-1} \beta_{t,i}(x_t)\, \mathbb{E}_{x \sim p_t} "
    r"\beta_{t,i}(x)",
    faults=NO_INVERSE | DOUBLED,
    sides={
        "the variance": ("the variance of Y", "E Y²"),
        "the second moment": ("E Y²", "E (g Σ aᵢ)²"),
        "(10)": ("E (g Σ aᵢ)²", "E (Σ aᵢ)²"),
    },
)
def variance(played: Round) -> list[Comparison]:
    """Let Y be the mean of Ĝ·x under p, and aᵢ = βᵢ(xₜ)·E βᵢ(x)/λᵢ. Given the earlier rounds, the variance of Y is at
    most E Y², which equals E (g Σ aᵢ)², which is at most E (Σ aᵢ)²."""
    mean, sums = played.state.mean, Eigenbasis.of(played).summands.sum(axis=0)
    y, with_gain = mean(played.redrawn.estimates), mean(_square(played.gains * sums))
    return [
        at_most(mean(_square(y - mean(y))), mean(y * y), "the variance"),
        equal(mean(y * y), with_gain, "the second moment"),
        at_most(with_gain, mean(sums * sums), "(10)"),
    ]


@round_step(
    "ghp/eq-11",
    title="(11): the square of a sum",
    latex=r"\mathbb{E}_t \Big(\sum_i a_i\Big)^2 \le n\, \mathbb{E}_t \sum_i a_i^2",
    faults={"1/2 for n": {"factor": Fraction(1, 2)}},
    sides=("E (Σ aᵢ)²", "n·E Σ aᵢ²"),
)
def square_of_sum(played: Round, factor: Fraction | None = None) -> list[Comparison]:
    """With aᵢ = βᵢ(xₜ)·E βᵢ(x)/λᵢ, and given the earlier rounds, E (Σ aᵢ)² is at most n·E Σ aᵢ²."""
    mean, a = played.state.mean, Eigenbasis.of(played).summands
    return [at_most(mean(_square(a.sum(axis=0))), (ball(factor) if factor else len(a)) * mean((a * a).sum(axis=0)))]


def _moment_sum(basis: Eigenbasis) -> Number:
    """Σ λᵢ⁻² E βᵢ² (E βᵢ)²."""
    return (basis.second_moments * _square(basis.means / basis.values)).sum()


@round_step(
    "ghp/eq-12",
    title="(12): the draw has the law p",
    latex=r"n\, \mathbb{E}_t \sum_i a_i^2 = n \sum_i \lambda_{t,i}^{-2}\, \mathbb{E}_{x \sim p_t} \beta_{t,i}(x)^2\, "
    r"\big(\mathbb{E}_{x \sim p_t} \beta_{t,i}(x)\big)^2",
    faults={"the draw is uniform": {"uniform": True}},
    sides=("n·E Σ aᵢ²", "n·Σ E βᵢ(x)²·(E βᵢ(x))²/λᵢ²"),
)
def law_of_draw(played: Round, uniform: bool = False) -> list[Comparison]:
    """With aᵢ = βᵢ(xₜ)·E βᵢ(x)/λᵢ, and given the earlier rounds, n·E Σ aᵢ² equals n·Σ E βᵢ(x)²·(E βᵢ(x))²/λᵢ²."""
    game, basis = played.state.constants, Eigenbasis.of(played)
    law = game.cells.counts / game.size if uniform else played.state.p
    return [equal(game.n * (law @ _square(basis.summands).sum(axis=0)), game.n * _moment_sum(basis))]


@round_step(
    "ghp/eq-13",
    title="(13): the variance of Y is at most n²",
    latex=r"n \sum_i \lambda_{t,i}^{-2}\, \mathbb{E} \beta_{t,i}(x)^2 \big(\mathbb{E} \beta_{t,i}(x)\big)^2 \le "
    r"n \sum_i \lambda_{t,i}^{-2} \lambda_{t,i}^2 \le n^2",
    rests_on=["ghp/eq-8", "ghp/eq-9"],
    states=one_round.EQ_13,
    faults={"half the bound": {"shrink": 2}},
    sides={"": ("n·Σ E βᵢ(x)²·(E βᵢ(x))²/λᵢ²", "n²"), "the variance of Y": ("the variance of Y", "n²")},
)
def variance_bound(played: Round, shrink: int = 1) -> list[Comparison]:
    """In every round, n·Σ E βᵢ(x)²·(E βᵢ(x))²/λᵢ² is at most n·Σ λᵢ²/λᵢ², which is n²."""
    n, mean = played.state.constants.n, played.state.mean
    y = mean(played.redrawn.estimates)
    # Theorem 2.1 assumes the second relation, which is (10) to (13) from end to end.
    return [
        at_most(shrink * n * _moment_sum(Eigenbasis.of(played)), n * n),
        at_most(mean(_square(y - mean(y))), n * n, "the variance of Y"),
    ]


@round_step(
    "ghp/y-range",
    title="§3.2.1: the range of Y",
    latex=r"|Y_t| \le \sum_i \lambda_{t,i}^{-1} \sqrt{n} \sqrt{\lambda_{t,i}} \le n\sqrt{n} \max_i \lambda_{t,i}^{-1/2}"
    r" \le \frac{n^2}{\sqrt{\gamma}}, \qquad |Y_t - \mathbb{E}_t Y_t| \le \frac{2n^2}{\sqrt{\gamma}}",
    rests_on=["ghp/eq-9"],
    states=one_round.Y_RANGE,
    over=BARELY_EXPLORED,
    examples=[*EXAMPLES, CROWDED],
    faults={**DOUBLED, **NO_EXPLORATION, "n/√γ for n²/√γ": {"power": 1}},
    sides={
        "the sum of roots": ("|g Σ aᵢ|", "Σ √(n/λᵢ)"),
        "the largest root": ("Σ √(n/λᵢ)", "n·√(n/min λᵢ)"),
        "the least eigenvalue": ("n·√(n/min λᵢ)", "n²/√γ"),
        "|Y − E Y|": ("|Y − E Y|", "2n²/√γ"),
    },
)
def y_range(played: Round, power: int = 2) -> list[Comparison]:
    """In every round, with Y the mean of Ĝ·x under p and aᵢ = βᵢ(xₜ)·E βᵢ(x)/λᵢ: |Y| = |g Σ aᵢ| ≤ Σ √(n/λᵢ) ≤
    n·√(n/min λᵢ) ≤ n²/√γ, and so |Y − E Y| ≤ 2n²/√γ."""
    game, mean, basis = played.state.constants, played.state.mean, Eigenbasis.of(played)
    y, bound = mean(played.estimates), game.n**power / sqrt(game.gamma)
    in_basis = abs(played.paid * (played.draw @ basis.vectors @ (basis.means / basis.values)))
    roots, largest_root = sqrt(game.n / basis.values).sum(), game.n * sqrt(game.n / smallest(basis.values))
    return [
        equal(abs(y), in_basis, "|Y| in the eigenbasis"),
        at_most(in_basis, roots, "the sum of roots"),
        at_most(roots, largest_root, "the largest root"),
        at_most(largest_root, bound, "the least eigenvalue"),
        at_most(abs(y - mean(mean(played.redrawn.estimates))), 2 * bound, "|Y − E Y|"),
    ]
