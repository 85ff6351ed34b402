"""The regret of Hedge, in ball arithmetic."""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from verify import Comparison, Paper, at_most, ball, exp, log, require
from verify.papers.declaring import supported
from verify.papers.sequences import Block, Pattern, are_short, blocks_of, rounds_of, tighten

PAPER = Paper(
    title="Prediction, learning, and games",
    authors="Nicolò Cesa-Bianchi and Gábor Lugosi",
    venue="Cambridge University Press, 2006",
)


@dataclass(frozen=True)
class Experts:
    arms: int
    eta: Fraction
    blocks: tuple[Block, ...]

    def in_words(self) -> str:
        return "K = {arms}, η = {eta} and the gain vectors {blocks}"


def patterns(arms: int) -> list[Pattern]:
    """One arm pays alone, or two halves of the arms pay in turn."""
    even, odd = (tuple(Fraction(arm % 2 == half) for arm in range(arms)) for half in (0, 1))
    first, last = (tuple(Fraction(arm == best) for arm in range(arms)) for best in (0, arms - 1))
    return [(first,), (last,), (even, odd)]


@st.composite
def games(draw: st.DrawFn) -> Experts:
    arms = draw(st.sampled_from([2, 2, 3, 4, 6]))
    vectors = st.tuples(*[st.integers(0, 4).map(lambda quarters: Fraction(quarters, 4))] * arms)
    return Experts(arms, Fraction(draw(st.integers(1, 16)), 8), draw(blocks_of(patterns(arms), vectors)))


@supported(
    "hedge/regret",
    over=games(),
    improve=lambda case, score, effort: tighten(case, patterns(case.arms), score, effort),
    faults={
        "gains taken for losses": {"rate": -1},
        "η×3": {"rate": 3},
        "η/3": {"rate": Fraction(1, 3)},
        "a bound that is a fifth smaller": {"share": Fraction(4, 5)},
    },
    latex=r"\max_i \sum_t g_t(i) - \sum_t p_t \cdot g_t \le \frac{\ln K}{\eta} + \frac{\eta T}{8}",
    title="Hedge's regret",
    source=PAPER.at("the bound for exponential weights, in its textbook form"),
    headline=True,
    sides=("the regret", "ln(K)/η + ηT/8"),
)
def regret(case: Experts, rate: Fraction | int = 1, share: Fraction | int = 1) -> Comparison:
    """With gains in [0, 1], Hedge's mean gain is within ln(K)/η + ηT/8 of the best arm's: at best √(T ln K / 2)."""
    rounds = rounds_of(case.blocks, case.arms)
    require(case.eta > 0 and are_short([case.eta]), "η is positive")
    require(all(0 <= gain <= 1 for block in case.blocks for row in block.rows for gain in row), "gains are in [0, 1]")
    eta, totals, earned = ball(case.eta), [ball(0)] * case.arms, ball(0)
    for row in rounds:
        gains, weights = list(map(ball, row)), [exp(ball(rate) * eta * total) for total in totals]
        earned += sum(weight * gain for weight, gain in zip(weights, gains, strict=True)) / sum(weights, ball(0))
        totals = [total + gain for total, gain in zip(totals, gains, strict=True)]
    best = max(sum(gains) for gains in zip(*rounds, strict=True))
    return at_most(ball(best) - earned, ball(share) * (log(case.arms) / eta + eta * len(rounds) / 8))
