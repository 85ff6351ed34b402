"""§3.1: the printed proof of Lemma 3.2."""

from fractions import Fraction
from functools import partial

import numpy as np
from hypothesis import strategies as st

from bandit_algorithms.arrays import Array, Number, exp, largest
from bandit_algorithms.rationals import point
from verify import Comparison, Comparisons, at_least, at_most, claim, require
from verify.papers.declaring import auxiliary, proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.confidence import ONE_RARE_DRAW
from verify.papers.geometric_hedge.estimates import DOUBLED, EXAMPLES, NO_INVERSE
from verify.papers.geometric_hedge.general import one_round
from verify.papers.geometric_hedge.support.strategies import lopsided_histories, small_matches
from verify.papers.geometric_hedge.support.trees import Tree
from verify.trials.rounds import Round, round_claim
from verify.trials.rounds.games import Cluster, DecisionSet, History, Match, TunedGame, Turn
from verify.trials.rounds.simplifying import simplify
from verify.trials.rounds.strategies import histories

step = partial(proved, source=PAPER.at("§3.1"))
round_step = partial(round_claim, source=PAPER.at("§3.1"))


def _rates(played: Round) -> Number:
    """sₜ for each x."""
    game = played.state.constants
    return game.alpha / (2 * game.sigma(played.totals.variances))


def _errors(played: Round) -> Array:
    """(G − Ĝ)·x, with a row for each x and a column for each draw."""
    return (played.gains - played.redrawn.estimates).T


def _at_most(played: Round, left: Array, right: Array, name: str) -> list[Comparison]:
    """One relation for each x that is a cell of its own."""
    cells = played.state.constants.cells
    return [at_most(left[x], right[x], f"{name} at x = {cells.names[x]}") for x in range(cells.singles)]


@claim(
    "ghp/eq-1",
    title="(1): from the event to the expectation of Z",
    source=PAPER.at("§3.1"),
    latex=r"\Pr\Big(\sum_t (G_t - \hat G_t)^\top x - \tfrac{\alpha\sigma}{2} \ge \tfrac{\alpha\sigma}{2}\Big) \le "
    r"\Pr\big(\ln Z_T \ge \alpha^2/4\big) \le e^{-\alpha^2/4}\, \mathbb{E} Z_T, \quad "
    r"\ln Z_T = s_T \sum_t \Big((G_t - \hat G_t)^\top x - \frac{\alpha}{\sqrt{T}} x^\top C_t^{-1} x\Big)",
    finding="misprint",
    cost="nothing",
    printed="Pr(Σ (Gₜ − Ĝₜ)ᵀx − ασₓ(T+1)/2 ≥ ασₓ(T+1)/2) ≤ Pr(s_T Σ ((Gₜ − Ĝₜ)ᵀx − (α/√T) xᵀCₜ⁻¹x) ≥ α²/4)",
    expect="refuted",
    erratum="A factor 1/2 is lost between these lines. As they stand, the first event implies the second only if Σ "
    "xᵀC⁻¹x ≤ T, and its mean under p is nT. Write α/(2√T) for α/√T, here and in Z: (4) still holds. The COLT 2008 "
    "version replaces Lemma 3.2.",
    over=small_matches(nodes=20, gains=1, clusters=False),
    improve=simplify,
    weight=3,
    sides={
        "the first inequality": ("the probability that Σ (G − Ĝ)·x ≥ ασ", "the probability that ln Z ≥ α²/4"),
        "the last one": ("the probability that ln Z ≥ α²/4", "exp(−α²/4)·E Z"),
    },
)
def markov(match: Match) -> Comparisons:
    """For any x, with σ = σₓ(T+1) and s = α/(2σ): the probability that Σ (G − Ĝ)·x − ασ/2 ≥ ασ/2 is at most the
    probability that ln Z = s·Σ ((G − Ĝ)·x − α xᵀC⁻¹x/√T) is at least α²/4, which is at most exp(−α²/4)·E Z."""
    require(len(match.gains) == 1 and match.depth is None and not match.sample, "one adversary, on the whole tree")
    tree, relations = Tree(match), []
    game, level = tree.constants, tree.constants.alpha**2 / 4
    for x, name in enumerate(game.cells.names):
        first, logs = [], []
        for last in tree.leaves:
            error, variance = (last.totals.gains - last.totals.estimates)[x], last.totals.variances[x]
            first.append(at_least(error, game.alpha * game.sigma(variance)).holds() is True)
            logs.append(_rates(last)[x] * (error - game.bonus * variance))
        # A history that is too close to call counts in the paper's favour.
        second = [at_least(value, level).holds() for value in logs]
        possibly, surely = (tree.probability([flag in flags for flag in second]) for flags in ((True, None), (True,)))
        relations += [
            at_most(tree.probability(first), possibly, f"the first inequality at x = {name}"),
            at_most(surely, exp(-level) * tree.expectation(list(map(exp, logs))), f"the last one at x = {name}"),
        ]
    return relations


markov_repaired = step(
    "ghp/eq-1/repaired",
    "s*(S - alpha/(2*sqrt(T))*V) >= alpha^2/4",
    given=[
        "s = alpha/(2*sigma)",
        "sigma = sqrt(T) + V/sqrt(T)",
        "S - alpha*sigma/2 >= alpha*sigma/2",
        "V >= 0",
        "alpha > 0",
        "T >= 1",
    ],
    title="(1) with α/(2√T) in Z: the first event implies the second, for S = Σ (G − Ĝ)·x and V = Σ xᵀC⁻¹x",
    rests_on=["ghp/eq-4-halved"],
)

_E1 = point(1, 0, 0, 0, 0)
CROWDED_AXIS = History(
    TunedGame(
        DecisionSet(
            5,
            (point(0, -1, -1, -1, -1), point(1, 1, 1, 1, 1)),
            Cluster(point(0, 0, 0, 0, 0), point("1/10000", 0, 0, 0, 0), 9_999),
        ),
        horizon=10**6,
        gamma=Fraction("0.068760"),
        alpha=Fraction("15.3413"),
    ),
    (Turn(_E1, _E1),),
)
"""With Theorem 2.1's parameters for δ = 1/20, rounded."""


@round_step(
    "ghp/eq-2",
    title="(2): the quadratic bound on exp, in expectation",
    latex=r"\mathbb{E}_t \exp\big[s_t (G_t - \hat G_t)^\top x\big] \le \mathbb{E}_t\big[1 + s_t (G_t - \hat G_t)^\top x"
    r" + s_t^2 ((G_t - \hat G_t)^\top x)^2\big]",
    rests_on=["ghp/exp-quadratic"],
    finding="error",
    cost="hypothesis",
    repeats="ghp/lemma-3.2",
    repaired_by="ghp/eq-2/constant-rate",
    printed="Equation (2) uses sₜ(Gₜ − Ĝₜ)ᵀx ≤ 1 and e^a ≤ 1 + a + a² for a ≤ 1.",
    expect="refuted",
    erratum="This is where the proof of Lemma 3.2 breaks. The first premise holds for arms, whose estimates are never "
    "negative, but here Ĝ·x can be as low as −n²/γ. The step fails even with the theorem's parameters. Use the "
    "constant rate α/(4√T) for sₜ, and e^a ≤ 1 + a + 4a² for a ≤ 4.4.",
    over=lopsided_histories(),
    examples=[CROWDED_AXIS],
    weight=2,
    sides={"(2)": ("the expectation of exp(a)", "that of 1 + a + a²")},
)
def quadratic_step(played: Round) -> list[Comparison]:
    """In every round and for any x, with a = sₜ(G − Ĝ)·x, the expectation of exp(a) given the earlier rounds is at
    most that of 1 + a + a². The display's other factors are positive, and the same on both sides."""
    a, mean = _rates(played)[:, None] * _errors(played), played.state.mean
    return _at_most(played, mean(exp(a)), mean(1 + a + a * a), "(2)")


exp_quadratic = step(
    "ghp/exp-quadratic",
    "exp(a) <= 1 + a + a^2",
    given=["a <= 1"],
    title="§3.1 and §3.2: the quadratic bound on exp",
)

BOUNDED_ERROR = "sₜ(G − Ĝ)·x ≤ 1 for every draw"

quadratic_step_repaired = auxiliary(
    "ghp/eq-2/repaired",
    "exp(s*d) <= 1 + s*d + s^2*d^2",
    given=["s*d <= 1", "s > 0"],
    title="(2) holds where its premise sₜd ≤ 1 does, for d = (G − Ĝ)·x. That premise can fail, so this is no repair",
    source=PAPER.at("§3.1"),
    adds=[BOUNDED_ERROR],
)


@round_step(
    "ghp/eq-3",
    title="(3): the variance of an estimate",
    latex=r"\mathbb{E}_t\big[1 + s_t (G_t - \hat G_t)^\top x + s_t^2 ((G_t - \hat G_t)^\top x)^2\big]"
    r" \le 1 + 0 + s_t^2\, x^\top C_t^{-1} x",
    rests_on=["ghp/unbiased"],
    states=one_round.EQ_3,
    expect="supported",
    examples=EXAMPLES,
    faults=NO_INVERSE | DOUBLED,
    sides={
        "(3)": ("the expectation of 1 + a + a²", "1 + sₜ²·xᵀC⁻¹x"),
        "the variance": ("the variance of Ĝ·x", "its second moment"),
        "the second moment": ("the second moment of Ĝ·x", "xᵀC⁻¹x"),
    },
)
def variance(played: Round) -> list[Comparison]:
    """In every round and for any x, with a = sₜ(G − Ĝ)·x, the expectation of 1 + a + a² given the earlier rounds is at
    most 1 + sₜ²·xᵀC⁻¹x, because the variance of Ĝ·x is at most its second moment, which is at most xᵀC⁻¹x."""
    state, rates, errors, estimates = played.state, _rates(played), _errors(played), played.redrawn.estimates.T
    a, second_moments = rates[:, None] * errors, state.mean(estimates * estimates)
    return [
        *_at_most(played, state.mean(1 + a + a * a), 1 + rates * rates * state.variances, "(3)"),
        *_at_most(played, state.mean(errors * errors), second_moments, "the variance"),
        *_at_most(played, second_moments, state.variances, "the second moment"),
    ]


_LETTERS = "for v = xᵀC⁻¹x, z = Zₜ₋₁ and r = sₜ/sₜ₋₁"
_STEP = [
    "s = alpha/(2*sigma)",
    "sigma >= sqrt(T)",
    "0 < alpha <= 2*sqrt(T)",
    "T >= 1",
    "v >= 0",
    "z > 0",
    "0 <= r <= 1",
]

penalty = step(
    "ghp/eq-4",
    "z^r*(1 + 0 + s^2*v)*exp(-s*alpha/sqrt(T)*v) <= z^r*(1 + s^2*v)*exp(-s^2*v)",
    given=_STEP,
    title=f"(4): the penalty outweighs the variance, {_LETTERS}",
)

penalty_halved = auxiliary(
    "ghp/eq-4-halved",
    "z^r*(1 + 0 + s^2*v)*exp(-s*alpha/(2*sqrt(T))*v) <= z^r*(1 + s^2*v)*exp(-s^2*v)",
    given=_STEP,
    title=f"(4) still holds with the α/(2√T) that repairs (1), {_LETTERS}",
    source=PAPER.at("§3.1"),
)

cancellation = step(
    "ghp/eq-5",
    "z^r*(1 + s^2*v)*exp(-s^2*v) <= z^r",
    given=["0 < s <= 1", "v >= 0", "z > 0", "0 <= r <= 1"],
    title=f"(5): the two factors cancel, {_LETTERS}",
)

power = step(
    "ghp/eq-6",
    "z^r <= 1 + z",
    given=["z > 0", "0 <= r <= 1"],
    title="(6): a fractional power of z = Zₜ₋₁, given that r = sₜ/sₜ₋₁ is at most 1",
)


def _require_first(played: Round) -> None:
    require(played.totals.rounds == 1, "t = 1")


@round_step(
    "ghp/z1",
    title="§3.1: Z₁ ≤ 1",
    latex=r"Z_1 = \exp\Big(s_1 \Big((G_1 - \hat G_1)^\top x - \frac{\alpha}{\sqrt{T}} x^\top C_1^{-1} x\Big)\Big)"
    r" \le 1",
    finding="misprint",
    cost="nothing",
    repaired_by="ghp/z1/constant-rate",
    printed="Noting that Z₁ ≤ 1 we get E Z_T ≤ T.",
    expect="refuted",
    erratum="Z₁ is random, and is above 1 whenever the first estimate is too low by more than its bonus. E Z₁ ≤ 1 is "
    "meant, and is all that the proof needs. It holds with the constant rate that repairs Lemma 3.2. The COLT 2008 "
    "version replaces that lemma.",
    over=histories(rounds=1),
    weight=2,
    sides={"Z₁": ("Z₁", "")},
)
def start(played: Round) -> list[Comparison]:
    """For any x, Z₁ = exp(s₁((G − Ĝ)·x − α xᵀC⁻¹x/√T)) is at most 1."""
    _require_first(played)
    z = exp(_rates(played) * (played.gains - played.estimates - played.state.constants.bonus * played.state.variances))
    return _at_most(played, z, np.ones(len(z), object), "Z₁")


@round_step(
    "ghp/z1/repaired",
    title="§3.1: E Z₁ ≤ 1 where the premise of (2) holds. That premise can fail, so this is no repair",
    latex=r"\mathbb{E} \exp\Big(s_1 \Big((G_1 - \hat G_1)^\top x - \frac{\alpha}{2\sqrt{T}} x^\top C_1^{-1} x\Big)\Big)"
    r" \le 1",
    rests_on=["ghp/eq-2", "ghp/eq-3", "ghp/eq-4-halved", "ghp/eq-5"],
    adds=[BOUNDED_ERROR],
    ours=True,
    expect="supported",
    over=st.one_of(histories(rounds=1), lopsided_histories()),
    examples=[History(ONE_RARE_DRAW.game, (Turn(ONE_RARE_DRAW.gains[0], point(0, 1, 0)),))],
    faults={"no condition on the draws": {"conditional": False}, "a hundredth of the penalty": {"shrink": 100}},
    sides={"E Z₁": ("the expectation of Z₁", "")},
)
def start_repaired(played: Round, conditional: bool = True, shrink: int = 1) -> list[Comparison]:
    """For any x such that s₁(G − Ĝ)·x ≤ 1 for every draw, the expectation of Z₁ is at most 1, even with the α/(2√T)
    that repairs (1)."""
    _require_first(played)
    state, rates = played.state, _rates(played)
    a = rates[:, None] * _errors(played)
    means = state.mean(exp(a)) * exp(-rates * state.constants.bonus * state.variances / (2 * shrink))
    relations = _at_most(played, means, np.ones(len(means), object), "E Z₁")
    covered = [each for each, row in zip(relations, a, strict=False) if not conditional or largest(row) <= 1]
    require(bool(covered), BOUNDED_ERROR)
    return covered
