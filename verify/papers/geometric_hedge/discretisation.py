"""§2: a continuous decision set may be replaced by a finite one."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from bandit_algorithms.decision_sets import Floats, discretise
from verify import Comparisons, at_most, ball, require, sqrt
from verify.papers.declaring import auxiliary, supported
from verify.papers.geometric_hedge import PAPER

MAX_CELLS = 20_000


@dataclass(frozen=True)
class Body:
    """The cube [0,1]ⁿ, or the part of it in the unit ball. Only the mean gain matters to the best point."""

    rounded: bool
    gain: tuple[Fraction, ...]
    horizon: int

    def in_words(self) -> str:
        shape = "the part of the cube [0,1]ⁿ in the unit ball" if self.rounded else "the cube [0,1]ⁿ"
        return f"for D {shape}, with T = {{horizon}} and the mean gain vector {{gain}}"

    def nearest(self, points: Floats) -> Floats:
        inside = points.clip(0, 1)
        return inside / np.linalg.norm(inside, axis=1, keepdims=True).clip(min=1) if self.rounded else inside


@st.composite
def bodies(draw: st.DrawFn) -> Body:
    rounded, direction = draw(st.booleans()), draw(st.lists(st.integers(1, 9), min_size=1, max_size=4))
    n, length = len(direction), math.ceil(math.hypot(*direction)) if rounded else sum(direction)
    horizon = draw(st.integers(1, int(2_000 ** (2 / max(n, 2)) / (4 * n))))
    return Body(rounded, tuple(Fraction(step, length) for step in direction), horizon)


@supported(
    "ghp/discretisation",
    title="§2: the size and the cost of the grid",
    source=PAPER.at("§2"),
    latex=r"|\tilde D| \le (4nT)^{n/2}, \qquad "
    r"\max_{x \in D} \sum_t G_t^\top x - \max_{x \in \tilde D} \sum_t G_t^\top x \le \sqrt{nT}",
    rests_on=["ghp/grid-size", "ghp/grid-cost"],
    exists="such a set",
    over=bodies(),
    examples=[Body(True, (Fraction(3, 5), Fraction(4, 5)), 200), Body(False, (Fraction(1, 2),) * 2, 200)],
    faults={"a grid twice as fine": {"stretch": 4}, "the grid for T = 1": {"stretch": 0}},
    weight=0.5,
    sides={"the size": ("the number of points", "(4nT)^(n/2)"), "the cost": ("the gain that is lost", "√(nT)")},
)
def discretisation(body: Body, stretch: int = 1) -> Comparisons:
    """A continuous D has a subset of at most (4nT)^(n/2) points, the best of which gains within √(nT) of the best of
    D. The paper gives no construction: ours takes the nearest point of D to the centre of each cell of a grid."""
    n, horizon = len(body.gain), body.horizon
    require(1 <= n <= 4 and horizon >= 1 and (4 * n * horizon) ** n <= MAX_CELLS**2, "the grid is small enough to list")
    reach = sum(g * g for g in body.gain) if body.rounded else sum(body.gain)
    require(min(body.gain) >= 0 and reach <= 1, "G·x ∈ [0,1] on D")
    grid = discretise(body.nearest, n, max(1, stretch * horizon))
    # Rounded down, so that no machine's rounding shows in a certificate.
    on_grid = Fraction(round((grid @ np.array(body.gain, dtype=float)).max() * 10**9) - 1, 10**9)
    best = sqrt(reach) if body.rounded else ball(reach)
    return [
        at_most(len(grid), sqrt((4 * n * horizon) ** n), "the size"),
        at_most(horizon * (best - ball(on_grid)), sqrt(n * horizon), "the cost"),
    ]


grid_size = auxiliary(
    "ghp/grid-size",
    "k^n + n <= (k + 1)^n",
    given=["n >= 1", "k >= 1"],
    integers=["n"],
    title="§2: with k ≤ 2√(nT) − 1 cells a side, the grid and the basis have at most (4nT)^(n/2) points",
    source=PAPER.at("§2"),
)

grid_cost = auxiliary(
    "ghp/grid-cost",
    "m/k <= sqrt(m)",
    given=["k = floor(2*sqrt(m)) - 1", "m >= 3"],
    integers=["m"],
    title="§2: for m = nT ≥ 3, the m/k that a grid with k cells a side costs a convex D is at most √(nT)",
    source=PAPER.at("§2"),
)
