"""§2.1: the net, and the cost of comparing with its best point."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from bandit_algorithms.bayesian.net import Net
from bandit_algorithms.bayesian.priors import Member, Phase, Prior
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.rationals import squared_length
from verify import Bracket, Comparison, at_most, ball, require, sqrt
from verify.convex.bayesian.certified import comparator, exact_game
from verify.convex.bayesian.hard_priors import BOXES, cone
from verify.convex.bayesian.limits import require_prior, require_small
from verify.convex.strategies import boxes
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.strategies import points_in, priors
from verify.papers.declaring import auxiliary, supported

packing = auxiliary(
    "be/net-size/packing",
    "n*log(1 + 2*sqrt(T)) <= n*log(4*T)",
    given=["n >= 1", "T >= 1"],
    integers=["n", "T"],
    title="A maximal 1/√T-separated set, which by volume has at most (1 + 2√T)ⁿ points, is small enough",
    source=PAPER.at("§2.1"),
)


@dataclass(frozen=True)
class Covering:
    body: Box
    horizon: int

    def in_words(self) -> str:
        return "the body {body} and T = {horizon}"


@supported(
    "be/net-size",
    title="The size of the net",
    source=PAPER.at("§2.1"),
    latex=r"K \le (4T)^n",
    rests_on=[packing.id],
    states="log(K) <= n*log(4*T)",
    over=st.builds(Covering, boxes(st.integers(1, 10)), st.integers(0, 40).map(lambda k: 2**k)),
    faults={
        "no exponent n": {"bound": lambda n, horizon: 4 * horizon},
        "logarithmic in T": {"bound": lambda n, horizon: (4 * horizon).bit_length() ** n},
    },
    sides=("the size of a smallest net", "(4T)ⁿ"),
)
def net_size(case: Covering, bound: Callable[[int, int], int] = lambda n, horizon: (4 * horizon) ** n) -> Comparison:
    """A smallest 1/√T-net of a convex body of diameter at most 1 has at most (4T)ⁿ points. It is tested on boxes,
    where a grid bounds its size from above and a packing from below.
    """
    body, horizon = case.body, case.horizon
    require_small(case)
    require(horizon >= 1 and body.dimension <= 32, "T ≥ 1, and the dimension is at most 32")
    require(body.has_diameter_at_most(1), "the body has diameter at most 1")
    grid = Net(body, horizon)
    require(squared_length(grid.spacing) * horizon <= 4, "the grid is a 1/√T-net")
    # Along each side, as many points fit more than 2/√T apart as a smallest net of that side has.
    packed = math.prod(Net(Box((a,), (b,)), horizon).size for a, b in zip(body.low, body.high, strict=True))
    return at_most(Bracket(Fraction(packed), Fraction(grid.size)), bound(body.dimension, horizon), "K ≤ (4T)ⁿ")


@dataclass(frozen=True)
class Course:
    """A sequence of losses."""

    body: Box
    horizon: int
    phases: tuple[Phase, ...]

    def in_words(self) -> str:
        return "the body {body}, T = {horizon} and the losses {phases}"


@st.composite
def _courses(draw: st.DrawFn) -> Course:
    body = draw(st.just(BOXES[0]) | st.sampled_from(BOXES))
    cones = (st.just(body.low) | points_in(body)).map(lambda apex: (Phase(cone(apex)),))
    phases = draw(cones | priors(st.just(body)).map(lambda prior: prior.members[-1].phases))
    return Course(body, draw(st.integers(1, 300)), phases)


@supported(
    "be/eq-1",
    title="(1): the net costs at most √T",
    source=PAPER.at("(1)"),
    latex=r"R_T \le \sqrt{T} + \sum_{t=1}^T (\ell_t(x_t) - \ell_t(\bar x^*))",
    over=_courses(),
    examples=[Course(BOXES[0], 16, (Phase(cone(BOXES[0].low)),))],
    weight=0.5,
    faults={"√T/2 in place of √T": {"share": Fraction(1, 2)}, "a net twice as coarse": {"coarseness": 2}},
    sides=("the extra loss of the net’s best point", "√T"),
)
def cost_of_net(case: Course, share: Fraction = Fraction(1), coarseness: int = 1) -> Comparison:
    """The regret exceeds the regret against the best point of the net by at most √T. The player's losses are
    on both sides, so this compares the total losses of the best points of the net and of the body.
    """
    require_small(case)
    prior = Prior(case.body, (Member(Fraction(1), case.phases),))
    require_prior(prior, case.horizon)
    game = exact_game(prior, case.horizon)
    best = Net(case.body, max(1, case.horizon // coarseness**2)).best(game.total(0))
    on_net = sum(rounds * loss.bounds(best)[0] for rounds, loss in game.total(0))
    return at_most(on_net - comparator(game, 0).loss, ball(share) * sqrt(case.horizon), "the cost of the net")
