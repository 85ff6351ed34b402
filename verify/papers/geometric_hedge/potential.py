"""§3.2: the growth of the total weight W."""

from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from bandit_algorithms.arrays import Number, exp
from bandit_algorithms.rationals import point
from verify import Comparison, Effort, Exhibit, Table, at_most, equal
from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.estimates import EXAMPLES
from verify.papers.geometric_hedge.support.strategies import contrary_histories
from verify.trials.rounds import Round, round_claim
from verify.trials.rounds.games import DecisionSet, History, TunedGame, Turn
from verify.trials.rounds.long_games import float_sides
from verify.trials.rounds.replay import GameConstants, Totals, last_round
from verify.trials.rounds.strategies import histories

step = partial(proved, source=PAPER.at("§3.2"))
round_step = partial(round_claim, source=PAPER.at("§3.2"))

exponent = step(
    "ghp/exponent",
    "eta*u <= 1/3 and eta*alpha*v/sqrt(T) <= 2/3 and eta*(u + alpha/sqrt(T)*v) <= 1",
    given=[
        "eta = gamma/(3*n^2)",
        "abs(u) <= n^2/gamma",
        "0 <= v <= n^2/gamma",
        "0 < alpha <= 2*sqrt(T)",
        "0 < gamma < 1",
        "n >= 1",
        "T >= 1",
    ],
    title="§3.2: the exponent is at most 1, for u = Ĝ·x and v = xᵀC⁻¹x",
    rests_on=["ghp/lemma-3.1"],
)

expansion = step(
    "ghp/expansion",
    "exp(b + c) <= 1 + b + c + 2*b^2 + 2*c^2",
    given=["b + c <= 1"],
    steps=["exp(b + c) <= 1 + (b + c) + (b + c)^2"],
    title="§3.2: the expansion of one weight's factor, for b = ηĜ·x and c = ηα xᵀC⁻¹x/√T",
    rests_on=["ghp/exponent", "ghp/exp-quadratic"],
)


def _against_the_basis(horizon: int, gamma: str, alpha: str) -> History:
    z = point("1/2", -1)
    return History(TunedGame(DecisionSet(2, (z,)), horizon, Fraction(gamma), Fraction(alpha)), (Turn(point(1, 0), z),))


WITH_THEOREM_PARAMETERS = _against_the_basis(10**5, "0.04946333", "10.60206")
IN_ONE_ROUND = _against_the_basis(1, "1/10", "1/100")


def _bracket(game: GameConstants, sums: Totals, squares: int = 1) -> Number:
    """The square bracket of (7), or one round's part of it."""
    first, second, third, fourth = sums.terms
    return first + game.bonus * second + squares * 2 * game.eta * (third + game.bonus * game.bonus * fourth)


def _spanner_term(game: GameConstants, sums: Totals) -> Number:
    """What the paper drops from that bracket."""
    return -game.gamma / game.n * (sums.estimates + game.bonus * sums.variances)[: game.n].sum()


def _growth(played: Round) -> tuple[Number, Number]:
    """Wₜ₊₁/Wₜ, and the display's expansion of it."""
    state, game = played.state, played.state.constants
    weights, _ = state.past.weights(game)
    shares = state.p.copy()
    shares[: game.n] -= game.gamma / game.n
    b, c = game.eta * played.estimates, game.eta * game.bonus * state.variances
    return weights @ exp(b + c) / weights.sum(), shares @ (1 + b + c + 2 * b * b + 2 * c * c) / (1 - game.gamma)


def _printed_display(played: Round) -> list[Comparison]:
    game, (ratio, expanded) = played.state.constants, _growth(played)
    bound = 1 + game.eta / (1 - game.gamma) * _bracket(game, played.summands)
    return [
        equal(ratio, expanded, "the second ="),
        at_most(expanded, bound, "the last ≤, which drops the spanner's term"),
        at_most(ratio, bound, "the first member against the last"),
    ]


def _every_relation_fails(witness: History, _effort: Effort) -> list[Exhibit]:
    shown = {
        "All three relations fail at the witness": witness,
        "They also fail with the theorem's parameters: D = {e₁, e₂, z = (1/2, −1)}, G = e₁, x₁ = z, T = 100,000": (
            WITH_THEOREM_PARAMETERS
        ),
    }
    return [Table(title, ("Relation", "Left", "Right"), _rows(history)) for title, history in shown.items()]


def _rows(history: History) -> tuple[tuple[str, ...], ...]:
    relations = _printed_display(last_round(history))
    return tuple((each.name, *(f"{side:.8f}" for side in float_sides(each))) for each in relations)


_TERMS = (
    r"\sum_x p_t(x) \Big(\hat G_t^\top x + \frac{\alpha}{\sqrt{T}} x^\top C_t^{-1} x + 2\eta (\hat G_t^\top x)^2"
    r" + \frac{2\alpha^2\eta}{T} (x^\top C_t^{-1} x)^2\Big)"
)
_SPANNER = r"\frac{\gamma}{n} \sum_{i=1}^n \Big(\hat G_t^\top e_i + \frac{\alpha}{\sqrt{T}} e_i^\top C_t^{-1} e_i\Big)"
_FAULTS = {"the spanner's term dropped": {"spanner": 0}, "the squares dropped": {"squares": 0}}


@round_step(
    "ghp/potential",
    title="§3.2: the bound on Wₜ₊₁/Wₜ",
    latex=r"\frac{W_{t+1}}{W_t} = \sum_x \frac{p_t(x) - \frac{\gamma}{n} I_{\{x \in \text{spanner}\}}}{1-\gamma}"
    rf"\big(1 + \eta \hat G_t^\top x + \dots\big) \le 1 + \frac{{\eta}}{{1-\gamma}} {_TERMS}",
    rests_on=["ghp/expansion", "ghp/distribution"],
    finding="error",
    cost="argument",
    printed="Wₜ₊₁/Wₜ = … = Σₓ ((pₜ(x) − (γ/n) I{x ∈ spanner})/(1 − γ)) (1 + ηĜₜᵀx + …) ≤ 1 + (η/(1 − γ)) [Σₓ "
    "pₜ(x)Ĝₜᵀx + …]",
    expect="refuted",
    erratum="The last step drops the spanner's term as if Ĝ·eᵢ were never negative. Keep it: on Lemma 3.2's event it "
    "adds up to at most γα√T, which the display after (16) absorbs. Also, the second = should be ≤. The COLT 2008 "
    "version keeps the term.",
    over=st.one_of(contrary_histories(), histories()),
    examples=[WITH_THEOREM_PARAMETERS],
    exhibits=_every_relation_fails,
    sides={
        "the second =": ("Wₜ₊₁/Wₜ", "its second-order expansion"),
        "the last ≤, which drops the spanner's term": (
            "the second-order expansion",
            "the last bound, without the spanner’s term",
        ),
        "the first member against the last": ("Wₜ₊₁/Wₜ", "the last bound"),
    },
)
def potential(played: Round) -> list[Comparison]:
    """In every round, Wₜ₊₁/Wₜ equals its second-order expansion with the weights (p − γI/n)/(1 − γ), which is at most
    1 + η/(1 − γ) times the mean under p of Ĝ·x + α xᵀC⁻¹x/√T + 2η(Ĝ·x)² + 2α²η(xᵀC⁻¹x)²/T."""
    # The = fails in nearly every round. A witness must also break the bound itself, which no ≤ for = would mend.
    *steps, whole = _printed_display(played)
    ratio, bound = float_sides(whole)
    return [*steps, whole] if ratio > bound else [whole]


@round_step(
    "ghp/potential/repaired",
    title="§3.2: the bound on Wₜ₊₁/Wₜ, with the spanner's term",
    latex=rf"\frac{{W_{{t+1}}}}{{W_t}} \le 1 + \frac{{\eta}}{{1-\gamma}} \Big[{_TERMS} - {_SPANNER}\Big]",
    expect="supported",
    over=st.one_of(contrary_histories(), histories()),
    examples=[WITH_THEOREM_PARAMETERS, *EXAMPLES],
    faults=_FAULTS,
    sides={
        "the expansion, less 1": ("Wₜ₊₁/Wₜ − 1", "its second-order expansion"),
        "the bound, less 1": ("the expansion less 1", "the repaired bound less 1"),
    },
)
def potential_repaired(played: Round, spanner: int = 1, squares: int = 1) -> list[Comparison]:
    """In every round, Wₜ₊₁/Wₜ is at most its second-order expansion, which is at most the printed bound once γ/n times
    the sum over the spanner of Ĝ·x + α xᵀC⁻¹x/√T is taken from its bracket."""
    game, (ratio, expanded) = played.state.constants, _growth(played)
    bracket = _bracket(game, played.summands, squares) + spanner * _spanner_term(game, played.summands)
    return [
        at_most(ratio - 1, expanded - 1, "the expansion, less 1"),
        at_most(expanded - 1, game.eta / (1 - game.gamma) * bracket, "the bound, less 1"),
    ]


@round_step(
    "ghp/eq-7",
    title="(7): the bound on ln(W_{T+1}/W₁)",
    latex=rf"\ln \frac{{W_{{T+1}}}}{{W_1}} \le \frac{{\eta}}{{1-\gamma}} \sum_{{t=1}}^T {_TERMS}",
    rests_on=["ghp/potential", "ghp/log-step"],
    finding="error",
    cost="argument",
    repeats="ghp/potential",
    printed="ln(W_{T+1}/W₁) ≤ (η/(1 − γ)) [Σₜ Σₓ pₜ(x)Ĝₜᵀx + …]",
    expect="refuted",
    erratum="It inherits the dropped spanner's term from the display before it. Keep that term.",
    complete=True,
    over=contrary_histories(),
    examples=[IN_ONE_ROUND],
    weight=3,
    sides=("ln(W_{T+1}/W₁)", "the bound (7)"),
)
def summed(last: Round) -> list[Comparison]:
    """After T rounds, ln(W_{T+1}/W₁) is at most η/(1 − γ) times the sum over the rounds of the mean under p of
    Ĝ·x + α xᵀC⁻¹x/√T + 2η(Ĝ·x)² + 2α²η(xᵀC⁻¹x)²/T."""
    game = last.state.constants
    return [at_most(last.totals.log_growth(game), game.eta / (1 - game.gamma) * _bracket(game, last.totals))]


@round_step(
    "ghp/eq-7/repaired",
    title="(7), with the spanner's term",
    latex=rf"\ln \frac{{W_{{T+1}}}}{{W_1}} \le \frac{{\eta}}{{1-\gamma}} \sum_{{t=1}}^T "
    rf"\Big[{_TERMS} - {_SPANNER}\Big]",
    expect="supported",
    complete=True,
    over=st.one_of(contrary_histories(), histories(complete=True)),
    examples=[IN_ONE_ROUND, *EXAMPLES],
    faults=_FAULTS,
    sides=("ln(W_{T+1}/W₁)", "the repaired bound"),
)
def summed_repaired(last: Round, spanner: int = 1, squares: int = 1) -> list[Comparison]:
    """(7) holds once γ/n times the sum over the rounds and the spanner of Ĝ·x + α xᵀC⁻¹x/√T is taken from its
    bracket."""
    game = last.state.constants
    bracket = _bracket(game, last.totals, squares) + spanner * _spanner_term(game, last.totals)
    return [at_most(last.totals.log_growth(game), game.eta / (1 - game.gamma) * bracket)]


log_step = step(
    "ghp/log-step",
    "ln(1 + x) <= x",
    given=["x > -1"],
    title="§3.2: the logarithm of one round's growth",
)
