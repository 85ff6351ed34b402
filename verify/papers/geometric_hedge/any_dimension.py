"""A second way past Lemma 3.2, for every n: a wider interval, which the theorem's constant 12 has room for.

The paper does not make this argument. The rate λ = min(α/(4√T), 4.4γ/n²) needs no condition on γ. It puts c/λ for the
α√T of Lemma 3.2, where c = ln(|D|/δ), and so adds at most cn²/(4.4γ) to the regret bound.
"""

from fractions import Fraction

from verify import Comparisons, ball, sqrt
from verify.papers.declaring import auxiliary, supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.confidence import ONE_RARE_DRAW, rarely_pessimistic
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.papers.geometric_hedge.support.sampling import outcomes_of, sample_long_games_with_delta
from verify.papers.geometric_hedge.support.strategies import lopsided_matches, small_matches, with_deltas
from verify.trials.rounds.games import Match


def _one_in_a_million(match: Match) -> MatchWithDelta:
    return MatchWithDelta(match, Fraction(1, 10**6))


@supported(
    "ghp/wide-interval",
    title="Lemma 3.2 for any γ, with a wider interval",
    source=PAPER.at("Lemma 3.2"),
    latex=r"\Pr\Big(\sum_{t=1}^T (G_t - \hat G_t)^\top x \ge \frac{\alpha}{\sqrt{T}} \sum_{t=1}^T x^\top C_t^{-1} x"
    r" + \frac{\ln\delta^{-1}}{\lambda}\Big) \le \delta, \quad"
    r" \lambda = \min\Big(\frac{\alpha}{4\sqrt{T}}, \frac{4.4\gamma}{n^2}\Big)",
    rests_on=["ghp/unbiased", "ghp/eq-3", "ghp/wide-rate", "ghp/rate-mean"],
    ours=True,
    over=with_deltas(small_matches(nodes=40)) | lopsided_matches().map(_one_in_a_million),
    improve=sample_long_games_with_delta,
    examples=[_one_in_a_million(ONE_RARE_DRAW)],
    faults={"the rate α/(4√T) for every γ": {"capped": False}},
    weight=0.4,
    sides={
        "the probability of failure": ("the probability that the total gain reaches the upper confidence bound", "δ"),
        "the gain": ("the total gain", "its upper confidence bound"),
    },
)
def wide_interval(case: MatchWithDelta, capped: bool = True) -> Comparisons:
    """Let λ = min(α/(4√T), 4.4γ/n²). For any x in D, the probability that the total gain of x reaches its total
    estimate plus α·Σ xᵀC⁻¹x/√T + ln(δ⁻¹)/λ is at most δ."""
    outcomes, game = outcomes_of(case.match), case.match.game
    scale = 4 * sqrt(game.horizon) / ball(game.alpha)
    if capped:
        scale = scale.max(ball(game.decisions.dimension**2 / (Fraction("4.4") * game.gamma)))
    width = outcomes.constants.number(scale * case.log_odds)
    return rarely_pessimistic(outcomes, lambda variances: outcomes.constants.bonus * variances + width, case.delta)


wide_rate = auxiliary(
    "ghp/wide-rate",
    "-lambda*u <= 4.4 and c/lambda <= alpha*sqrt(T) + c*n^2/(4.4*gamma)",
    given=[
        "lambda = min(alpha/(4*sqrt(T)), 4.4*gamma/n^2)",
        "0 < c <= alpha^2/4",
        "abs(u) <= n^2/gamma",
        "alpha > 0",
        "gamma > 0",
        "n >= 1",
        "T >= 1",
    ],
    title="The wider interval: for u = Ĝ·x the exponent is at most 4.4, and c = ln(|D|/δ) adds at most cn²/(4.4γ)",
    source=PAPER.at("Lemma 3.2"),
    rests_on=["ghp/lemma-3.1", "ghp/alpha-choice"],
)

wide_combined = auxiliary(
    "ghp/wide-combined",
    "(1 - gamma)*G_max <= G_alg + w + ln(D)/eta + R",
    given=[
        "X <= eta/(1 - gamma)*(G_alg + R - gamma*H)",
        "X >= eta*(G_max - w) - ln(D)",
        "H >= -w",
        "D >= 1",
        "eta > 0",
        "0 < gamma < 1",
    ],
    title="The combined display of §3.3 with any width w for α√T, where H is the spanner's mean optimistic estimate",
    source=PAPER.at("§3.3"),
    rests_on=["ghp/eq-7", "ghp/lemma-3.3", "ghp/term-2", "ghp/term-3", "ghp/term-4", "ghp/wide-interval"],
)

wide_cost = auxiliary(
    "ghp/wide-cost",
    "8.399*n^(3/2)*sqrt(L)*sqrt(T) + (l + n/2*L)*n^2/(4.4*gamma) <= 12*n^(3/2)*sqrt(L)*sqrt(T)",
    given=["gamma = 3*n^(3/2)*sqrt(L)/(2*sqrt(T))", "0 < l <= 20*n*L", "L > 0", "n >= 1", "T >= 1"],
    title="If δ ≥ (4nT)^(−20n), the theorem's 12 covers the 8.399 that the rest of the proof needs and the wider "
    "interval too, so Lemma 3.2's condition can go. Here l = ln δ⁻¹ and L = ln 4nT",
    source=PAPER.at("§3.3"),
    rests_on=["ghp/wide-combined", "ghp/plug-gamma", "ghp/best-constant-12", "ghp/large-alpha"],
    discharges=["ghp/lemma-3.2/repaired", "ghp/eq-16/repaired"],
    reach="δ ≥ (4nT)^(−20n), for any n, with a wider interval in Lemma 3.2",
)
