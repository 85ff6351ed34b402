"""Theorem 2: the regret bound, how its exponents add up, and from which T it says anything."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from flint import arb

from bandit_algorithms.bayesian.two_point import CONSTANT
from verify import Comparisons, Effort, Exhibit, at_most, ball, log, require, sqrt
from verify.convex.bayesian.hard_priors import opposite_dents, two_slopes
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.cases import BayesianMatch
from verify.papers.bubeck_eldan.bayesian.strategies import matches
from verify.papers.bubeck_eldan.information import regret_bound
from verify.papers.bubeck_eldan.two_point import ratio_bound
from verify.papers.declaring import proved, supported
from verify.papers.vacuity import where_informative

THEOREM = PAPER.at("Theorem 2")
LATEX = r"\mathbb{E} R_T \le c\, n^{11} \log^4(T) \sqrt{T}"
DERIVED_CONSTANT = 133 / CONSTANT**2

step = partial(proved, source=THEOREM)

ratio_exponents = step(
    "be/theorem-2/ratio",
    "n^(15/2)*s*(1 + 2*n^3*s*log(2*sqrt(T))) <= 72*n^(21/2)*log(T)^3/c^2",
    given=["T >= 2", "n >= 1", "n <= T", "c > 0", "c <= 1", "s = log(1 + 2*n*sqrt(T))/c"],
    steps=[
        "log(1 + 2*n*sqrt(T)) <= 3*log(T)",
        "log(2*sqrt(T)) <= 2*log(T)",
        "s <= 3*log(T)/c",
        "1 + 2*n^3*s*log(2*sqrt(T)) <= 24*n^3*log(T)^2/c",
    ],
    title="The C of (6), with ε ≥ |L|/2 ≥ 1/(2√T), has the powers 7.5 + 3 of n and 3 of log T",
    rests_on=["be/eq-6"],
)

exponents = step(
    "be/theorem-2/exponents",
    "2*sqrt(T) + C*sqrt(T/2*n*log(4*T)) <= 110*n^11*log(T)^(7/2)*sqrt(T)/c^2 <= 133*n^11*log(T)^4*sqrt(T)/c^2",
    given=["T >= 2", "n >= 1", "c > 0", "c <= 1", "C = 72*n^(21/2)*log(T)^3/c^2"],
    title="The exponents add up: (5) adds ½ to each, which gives n¹¹, and 3.5 logarithms where 4 are printed",
    rests_on=[ratio_exponents.id, "be/eq-5", "be/net-size"],
)

many_dimensions = step(
    "be/theorem-2/many-dimensions",
    "T <= 133*n^11*log(T)^4*sqrt(T)",
    given=["T >= 2", "n >= T"],
    title="Where log n is not O(log T), the bound is trivial",
    ours=True,
)

says_nothing = step(
    "be/theorem-2/trivial-until",
    "n^11*log(T)^4*sqrt(T) >= T",
    given=["n >= 1", "T >= 4", "T <= 2.14e11"],
    title="With c = 1 the bound says nothing from T = 4 to 2.14·10¹¹, in any dimension",
    ours=True,
)

says_something = step(
    "be/theorem-2/informative-from",
    "log(T)^4*sqrt(T) < T",
    given=["T >= 2.15e11"],
    title="With c = 1 and n = 1 the bound is below T from T = 2.15·10¹¹",
    ours=True,
)


def printed_bound(c: Fraction, n: int, horizon: int) -> arb:
    return ball(c) * n**11 * log(horizon) ** 4 * sqrt(horizon)


def _horizons(_: object, __: Effort) -> Sequence[Exhibit]:
    return where_informative(printed_bound, {"c = 1": Fraction(1), "c from the steps of the proof": DERIVED_CONSTANT})


@supported(
    "be/theorem-2/repaired",
    title="Theorem 2 for T ≥ 2, through its ingredients",
    source=THEOREM,
    headline=True,
    latex=LATEX + r", \quad T \ge 2",
    exists="a constant c",
    caveat="No run tests the bound itself, which exceeds T in every playable game: only the steps of its proof.",
    adds=["T ≥ 2"],
    rests_on=["be/theorem-2/repaired/chain", "be/minimax", exponents.id, many_dimensions.id],
    over=matches("two-point", horizons=(100, 64, 2)),
    examples=[BayesianMatch(opposite_dents(), 100, "two-point"), BayesianMatch(two_slopes(), 2, "two-point")],
    weight=0.25,
    faults={"a greedy player": {"player": "greedy"}, "c = 1": {"c": Fraction(1)}},
    exhibits=_horizons,
    sides={
        "(5)": ("the expected regret", "2√T + C√((T/2) log K)"),
        "(6)": ("a round’s expected regret", "1/√T + C√(E v)"),
        "the theorem": ("the expected regret", "c n¹¹ log⁴(T) √T"),
    },
)
def theorem_2_repaired(case: BayesianMatch, player: str = "two-point", c: Fraction = DERIVED_CONSTANT) -> Comparisons:
    """For T ≥ 2, the two-point strategy has Bayesian regret at most c n¹¹ log⁴(T) √T, so by the minimax theorem some
    strategy has that on every sequence. With the c that our steps give, 133·8², the bound exceeds T in every game
    that can be played, and no run can test it. The support is for the links of its proof, on whole game trees:
    (6) after every history, and the conclusion of (5) with that C. The arithmetic from there on is proved.
    """
    require(case.horizon >= 2, "T ≥ 2")
    require(case.player == "two-point" and not case.trials, "the two-point strategy plays, and the tree is exact")
    horizon, n = case.horizon, case.prior.body.dimension
    tree = BayesianMatch(case.prior, horizon, player).expectations()
    constant, regret = ratio_bound(n, horizon), tree.bayesian_regret()
    costly = [node for node in tree.nodes if node.regret > 0 and node.regret**2 * horizon > 1]
    return (
        *(at_most(node.regret, 1 / sqrt(horizon) + constant * sqrt(node.information), "(6)") for node in costly),
        at_most(regret, regret_bound(constant, horizon, tree.game.net.size), "(5)"),
        at_most(regret, printed_bound(c, n, horizon), "the theorem"),
    )
