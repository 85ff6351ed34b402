"""§3.3: the upper and the lower bound on W, and the display that joins them."""

import math
from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from bandit_algorithms.rationals import point
from verify import Comparison, Comparisons, at_least, at_most, claim, log, require
from verify.papers.declaring import auxiliary, proved, supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.confidence import RATE_CONDITION, require_rate, with_informative_alpha
from verify.papers.geometric_hedge.first_term import ONE_POINT, deviation
from verify.papers.geometric_hedge.other_terms import third_bound
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.papers.geometric_hedge.support.sampling import outcomes_of, sample_long_games, sample_long_games_with_delta
from verify.papers.geometric_hedge.support.strategies import lopsided_matches, small_matches, with_deltas
from verify.trials.rounds import Round
from verify.trials.rounds.games import Cluster, DecisionSet, Match, TunedGame
from verify.trials.rounds.strategies import largest_alpha

_LOWER_BOUND_SIDES = {
    "the probability of failure": ("the probability that it fails", "δ"),
    "the first inequality": ("the logarithm of the weights’ growth", "its lower bound by the optimistic estimate"),
    "the second inequality": ("the bound by the optimistic estimate", "the bound by the total gain"),
}


@supported(
    "ghp/eq-15",
    title="(15): the upper bound on W",
    source=PAPER.at("§3.3"),
    latex=r"\Pr\Big(\ln \frac{W_T}{W_1} \le \frac{\eta}{1-\gamma} \Big[G_{\mathrm{alg}} + (n+1)\sqrt{2T\ell}"
    r" + \frac{8\ell n^2}{3\sqrt{\gamma}} + \alpha n\sqrt{T} + 2\eta nT + 2\eta\sqrt{2T\ell}\,\frac{n^2}{\gamma}"
    r" + \frac{2\alpha^2\eta n^3}{\gamma}\Big]\Big) \ge 1 - 3\delta, \quad \ell = \ln\delta^{-1}",
    rests_on=["ghp/eq-7", "ghp/lemma-3.3", "ghp/term-2", "ghp/term-3", "ghp/term-4"],
    over=with_deltas(small_matches(), events=3),
    improve=sample_long_games_with_delta,
    examples=[ONE_POINT, replace(ONE_POINT, match=replace(ONE_POINT.match, gains=(point(0),)))],
    faults={"the algorithm's gain left out": {"gain": 0}, "the algorithm's gain alone": {"rest": 0}},
    weight=0.7,
    sides={
        "the probability of failure": ("the probability that it fails", "3δ"),
        "ln(W_T/W₁)": ("ln(W_T/W₁)", "the bound (15)"),
    },
)
def upper(case: MatchWithDelta, gain: int = 1, rest: int = 1) -> Comparisons:
    """With probability at least 1 − 3δ, ln(W_T/W₁) is at most η/(1 − γ) times the algorithm's gain plus the bounds of
    §3.2.1 to §3.2.4."""
    outcomes, odds = outcomes_of(case.match), case.log_odds
    game = outcomes.constants
    second, fourth = game.alpha * game.n * game.root_horizon, 2 * game.alpha**2 * game.eta * game.n**3 / game.gamma
    terms = deviation(game, odds) + second + 2 * game.eta * third_bound(game, odds) + fourth

    def bounded(last: Round) -> list[Comparison]:
        bound = game.eta / (1 - game.gamma) * (gain * last.totals.paid + rest * game.number(terms))
        return [at_most(last.state.past.log_growth(game), bound, "ln(W_T/W₁)")]

    return outcomes.rarely_fails(bounded, 3 * case.delta)


def _with_least_delta(match: Match) -> MatchWithDelta:
    """The least δ that (16) allows at this α, rounded up to two digits."""
    game = match.game
    least = game.decisions.size * game.horizon * math.exp(-(game.alpha**2) / 4)
    unit = Fraction(10) ** max(math.floor(math.log10(least)) - 1, -29)
    return MatchWithDelta(match, math.ceil(Fraction(least) / unit) * unit)


def _at_largest_alpha(match: Match) -> MatchWithDelta:
    return _with_least_delta(replace(match, game=replace(match.game, alpha=largest_alpha(match.game.horizon))))


def _bounded_below(case: MatchWithDelta, last_weights: bool) -> Comparisons:
    size, horizon, alpha = case.match.game.decisions.size, case.match.game.horizon, case.match.game.alpha
    case.match.require_valid()
    require(at_most(log(size * horizon) + case.log_odds, alpha**2 / 4), "T·exp(−α²/4) ≤ δ/|D|")
    outcomes = outcomes_of(case.match)
    game = outcomes.constants
    start = game.eta * game.alpha * game.root_horizon + game.number(log(size))

    def bounded(last: Round) -> list[Comparison]:
        totals = last.totals
        growth = (totals if last_weights else last.state.past).log_growth(game)
        middle = game.eta * (totals.estimates + game.alpha * game.sigma(totals.variances)) - start
        right = game.eta * totals.gains - start
        return [
            relation
            for x, name in enumerate(game.cells.names)
            for relation in (
                at_least(growth, middle.T[x], f"the first inequality at x = {name}"),
                at_least(middle.T[x], right.T[x], f"the second inequality at x = {name}"),
            )
        ]

    return outcomes.rarely_fails(bounded, case.delta)


def _latex(index: str) -> str:
    return (
        rf"\Pr\Big(\forall x \in D:\ \ln \frac{{W_{{{index}}}}}{{W_1}} \ge \eta \Big(\sum_{{t=1}}^T \hat G_t^\top x"
        r" + \alpha\sigma_x(T+1)\Big) - \eta\alpha\sqrt{T} - \ln|D| \ge \eta \sum_{t=1}^T G_t^\top x"
        r" - \eta\alpha\sqrt{T} - \ln|D|\Big) \ge 1 - \delta"
    )


@claim(
    "ghp/eq-16",
    title="(16): the lower bound on W",
    source=PAPER.at("§3.3"),
    latex=_latex("T"),
    rests_on=["ghp/lemma-3.2", "ghp/alpha-choice"],
    finding="misprint",
    cost="nothing",
    printed="ln(W_T/W₁) ≥ η(Σ Ĝₜᵀx + ασₓ(T+1)) − ηα√T − ln|D| ≥ η Σ Gₜᵀx − ηα√T − ln|D|",
    expect="refuted",
    erratum="The sums run to T, so W_T should be W_{T+1}, as in (7), here and in (15). The repair also carries the "
    "condition of the repaired Lemma 3.2, which the second inequality uses.",
    over=small_matches(nodes=40).map(_at_largest_alpha),
    sides=_LOWER_BOUND_SIDES,
)
def lower(case: MatchWithDelta) -> Comparisons:
    """If T·exp(−α²/4) ≤ δ/|D|, then with probability at least 1 − δ, for all x in D, ln(W_T/W₁) is at least η times the
    optimistic estimate of x, less ηα√T + ln|D|; and that is at least the same with the total gain of x."""
    return _bounded_below(case, last_weights=False)


_ALONE = Match(TunedGame(DecisionSet(1), 1, Fraction(1, 2), Fraction(2)), (point(1),))
_RARE_DRAW = Match(
    TunedGame(
        DecisionSet(4, (point("1/200", "-1/200", 0, 0),), Cluster(point(0, 0, 0, 0), point("1e-9", 0, 0, 0), 10**5)),
        horizon=30,
        gamma=Fraction(1, 10**8),
        alpha=largest_alpha(30),
    ),
    gains=(point(1, 1, 0, 0),),
    depth=1,
)


@supported(
    "ghp/eq-16/repaired",
    title=f"(16) for W_{{T+1}}, if {RATE_CONDITION}",
    source=PAPER.at("§3.3"),
    latex=_latex("T+1"),
    adds=[RATE_CONDITION],
    over=st.one_of(small_matches(nodes=40).map(_at_largest_alpha), lopsided_matches(30).map(_with_least_delta)),
    improve=sample_long_games(lambda match: _with_least_delta(with_informative_alpha(match))),
    examples=[_with_least_delta(_RARE_DRAW), _at_largest_alpha(_ALONE)],
    faults={"W_T for W_{T+1}": {"last_weights": False}, "no condition on γ": {"conditional": False}},
    weight=0.7,
    sides=_LOWER_BOUND_SIDES,
)
def lower_repaired(case: MatchWithDelta, last_weights: bool = True, conditional: bool = True) -> Comparisons:
    """(16) holds with W_{T+1} for W_T, if also αn²/(γ√T) ≤ 17.6."""
    if conditional:
        require_rate(case.match.game)
    return _bounded_below(case, last_weights)


spanner_term = auxiliary(
    "ghp/spanner-term",
    "-gamma*(H + alpha/sqrt(T)*V) <= gamma*alpha*sqrt(T)",
    given=["0 <= G <= H + alpha*(sqrt(T) + V/sqrt(T))", "0 < gamma < 1", "alpha > 0", "T >= 1"],
    title="§3.3: on Lemma 3.2's event, the term that repairs (7) is at most γα√T, for each point of the spanner "
    "with total gain G, total estimate H and V = Σ xᵀC⁻¹x",
    source=PAPER.at("§3.3"),
    rests_on=["ghp/lemma-3.2"],
)

combined = proved(
    "ghp/combined",
    "(1 - gamma)*G_max <= G_alg + alpha*sqrt(T) + ln(D)/eta + R",
    given=[
        "X <= eta/(1 - gamma)*(G_alg + R + gamma*alpha*sqrt(T))",
        "X >= eta*G_max - eta*alpha*sqrt(T) - ln(D)",
        "D >= 1",
        "eta > 0",
        "0 < gamma < 1",
        "alpha > 0",
        "T >= 1",
    ],
    title="§3.3: (15) and (16) give the combined display as printed, even with the spanner's γα√T, "
    "for X = ln(W_{T+1}/W₁), R the rest of (15)'s bracket and D points",
    source=PAPER.at("§3.3"),
    rests_on=["ghp/eq-7", "ghp/eq-15", "ghp/eq-16", "ghp/spanner-term", "ghp/large-gamma", "ghp/large-alpha"],
)
