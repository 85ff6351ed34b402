"""§2.1: the information ratio of Thompson sampling."""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from bandit_algorithms.arrays import as_array
from bandit_algorithms.rationals import Point
from verify import Comparison, at_most, ball, require, sqrt
from verify.convex.bayesian.limits import require_small
from verify.papers.bubeck_eldan import PAPER
from verify.papers.declaring import supported


@dataclass(frozen=True)
class Beliefs:
    alpha: Point
    losses: tuple[Point, ...]
    """f_i(x̄_j), a row for each i."""

    def in_words(self) -> str:
        return "α = {alpha}, and the losses f_i(x̄_j) with the rows {*losses}"


@st.composite
def _needles(draw: st.DrawFn) -> Beliefs:
    """Losses that are alike except at their own optimum, where they dip: the hardest for Thompson sampling."""
    size, level = draw(st.integers(2, 8)), st.integers(0, 4).map(lambda k: Fraction(k, 4))
    dips = [draw(level) for _ in range(size)]
    rows = [[dips[i] if i == j else Fraction(1) for j in range(size)] for i in range(size)]
    for i, j, value in draw(st.lists(st.tuples(st.integers(0, size - 1), st.integers(0, size - 1), level), max_size=4)):
        rows[i][j] = value
    weights = [draw(st.integers(1, 4)) for _ in range(size)]
    return Beliefs(tuple(Fraction(weight, sum(weights)) for weight in weights), tuple(map(tuple, rows)))


@supported(
    "be/thompson-ratio",
    title="The information ratio of Thompson sampling",
    source=PAPER.at("§2.1"),
    latex=r"\mathbb{E}_t r_t(x_t) / \sqrt{\mathbb{E}_t v_t(x_t)} \le K",
    over=_needles(),
    faults={"1 in place of K": {"power": Fraction(0)}, "K^(1/4) in place of K": {"power": Fraction(1, 4)}},
    sides=("the expected regret", "K√(E v)"),
)
def thompson_ratio(case: Beliefs, power: Fraction = Fraction(1)) -> Comparison:
    """For any losses in [0, 1], convex or not, playing x̄_i with probability α_i has an information ratio of at
    most K. A round without regret meets this, even if it has no information.
    """
    size = len(case.alpha)
    require_small(case)
    require(sum(case.alpha) == 1 and min(case.alpha) >= 0, "α is a distribution")
    require({len(case.losses), *map(len, case.losses)} == {size}, "each f_i has a value at each point of the net")
    require(all(0 <= loss <= 1 for row in case.losses for loss in row), "the losses are in [0, 1]")
    alpha, f_i = as_array(case.alpha, exact=True), as_array(case.losses, exact=True)
    f = alpha @ f_i
    regret, information = alpha @ (f - f_i.diagonal()), alpha @ (f - f_i) ** 2 @ alpha
    require(regret != 0, "the round has regret")
    return at_most(regret, ball(size) ** ball(power) * sqrt(information), "E r ≤ K √(E v)")
