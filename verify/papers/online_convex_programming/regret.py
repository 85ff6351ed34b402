"""The regret of online gradient descent, in exact arithmetic: the bound is attained, and must not be refuted."""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from verify import Comparison, at_most, require
from verify.papers.declaring import supported
from verify.papers.online_convex_programming import PAPER
from verify.papers.sequences import Block, Pattern, are_short, blocks_of, rounds_of, tighten


@dataclass(frozen=True)
class Descent:
    """On the box from 0 to `widths`. Linear gains are the hardest case: a concave gain lies below its tangent."""

    widths: tuple[Fraction, ...]
    start: tuple[Fraction, ...]
    eta: Fraction
    blocks: tuple[Block, ...]

    def in_words(self) -> str:
        return "the box from 0 to {widths}, x₁ = {start}, η = {eta} and the gradients {blocks}"


def patterns(widths: tuple[Fraction, ...]) -> list[Pattern]:
    """Along the box's diagonal: forwards, backwards, or to and fro."""
    backwards = tuple(-width for width in widths)
    return [(widths,), (backwards,), (widths, backwards), (backwards, widths)]


@st.composite
def games(draw: st.DrawFn) -> Descent:
    unit = Fraction(10) ** draw(st.sampled_from([0, 0, -6, 6]))
    widths = tuple(unit * width for width in draw(st.lists(st.integers(1, 4), min_size=1, max_size=3)))
    along = draw(st.sampled_from([Fraction(0), Fraction(1), Fraction(1, 2)]))
    vectors = st.tuples(*[st.integers(-4, 4).map(lambda entry: unit * entry)] * len(widths))
    start, eta = tuple(along * width for width in widths), Fraction(1, draw(st.integers(1, 8)))
    return Descent(widths, start, eta, draw(blocks_of(patterns(widths), vectors)))


@supported(
    "ogd/regret",
    over=games(),
    improve=lambda case, score, effort: tighten(case, patterns(case.widths), score, effort),
    faults={
        "gains taken for losses": {"rate": -1},
        "η×2": {"rate": 2},
        "η/10": {"rate": Fraction(1, 10)},
        "a bound that is a twentieth smaller": {"share": Fraction(19, 20)},
    },
    latex=r"\max_x \sum_t g_t \cdot (x - x_t) \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2}",
    title="Online gradient descent's regret",
    source=PAPER.at("the bound for a fixed step, in its textbook form"),
    headline=True,
    caveat="On boxes, in exact arithmetic. ogd/regret/convex-sets has other sets and curved losses.",
    sides=("the regret", "D²/2η + ηG²T/2"),
)
def regret(case: Descent, rate: Fraction | int = 1, share: Fraction | int = 1) -> Comparison:
    """On a box of diameter D, with gradients no longer than G, regret is at most D²/2η + ηG²T/2: DG√T at the best η."""
    rounds = rounds_of(case.blocks, len(case.widths))
    require(
        len(case.start) == len(case.widths) and are_short([case.eta, *case.widths, *case.start]), "a start is given"
    )
    require(case.eta > 0, "η is positive")
    require(all(0 <= x <= width for x, width in zip(case.start, case.widths, strict=True)), "the start is in the box")
    shortfall, step = Fraction(0), rate * case.eta
    for x, width, gains in zip(case.start, case.widths, zip(*rounds, strict=True), strict=True):
        shortfall += max(width * sum(gains), 0)
        for gain in gains:
            shortfall -= gain * x
            x = min(max(x + step * gain, Fraction(0)), width)
    squared_diameter = sum(width**2 for width in case.widths)
    squared_gradient = max(sum(gain**2 for gain in row) for block in case.blocks for row in block.rows)
    return at_most(shortfall, share * (squared_diameter / case.eta + case.eta * squared_gradient * len(rounds)) / 2)
