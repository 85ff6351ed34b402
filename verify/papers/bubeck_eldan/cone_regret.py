"""Steps 1 to 3 of §2.2 with the cone measure's constants, and the regret bound that they give."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from random import Random

from flint import arb
from hypothesis import strategies as st

from bandit_algorithms.arrays import Number
from bandit_algorithms.bayesian.two_point import CONE, Outlook, Probe, find_probe, step_1, step_2, step_3
from bandit_algorithms.exploration.cone import cone_bound, cone_threshold
from verify import (
    Comparison,
    Comparisons,
    Effort,
    Exhibit,
    Score,
    Table,
    at_least,
    at_most,
    below,
    log,
    require,
    sqrt,
)
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import BOXES, cone, opposite_dents, steady
from verify.convex.bayesian.limits import require_prior, require_small
from verify.convex.bayesian.long_games import long_game_regret
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.cases import BayesianMatch, Position
from verify.papers.bubeck_eldan.bayesian.players import PLAYERS
from verify.papers.bubeck_eldan.bayesian.searches import HARD_POSITIONS
from verify.papers.bubeck_eldan.bayesian.strategies import kinks, positions, tilted_cones
from verify.papers.bubeck_eldan.two_point import exploring
from verify.papers.declaring import auxiliary, supported

SOURCE = PAPER.at("§2.2 and Theorem 2, with the cone measure in Step 2")
RATIO = "C = 4*(n + 1)*(1 + 6*(n + 2)*log(4*T))"
BOUND = "2*sqrt(T) + C*sqrt(T/2*n*log(4*T))"
CROSSINGS = {1: ("7.8e7", "7.9e7"), 2: ("8.8e8", "8.9e8"), 3: ("4.5e9", "4.6e9"), 10: ("1.2e12", "1.3e12")}
"""For each n, horizons on either side of the one at which the bound falls below T."""
LONGEST = {1: 10**12, 2: 10**10}
MOST_MEMBERS = 9

scalar = partial(auxiliary, source=SOURCE)


def ratio_bound(n: int, horizon: int) -> arb:
    return 4 * (n + 1) * (1 + 6 * (n + 2) * log(4 * horizon))


def regret_bound(n: int, horizon: int) -> arb:
    return 2 * sqrt(horizon) + ratio_bound(n, horizon) * sqrt(horizon * n * log(4 * horizon) / 2)


def _as_played(outlook: Outlook, eps: Number) -> Probe:
    return find_probe(outlook, eps, exploration=CONE)


def _at_the_minimiser(outlook: Outlook, eps: Number) -> Probe:
    return step_2(outlook, eps, outlook.posterior.minimiser[None], CONE)


@supported(
    "be/cone-regret/step-2",
    title="Step 2 with the cone measure's constants",
    source=SOURCE,
    ours=True,
    latex=r"\alpha(J) \ge \frac{\alpha(I)}{6(n+2)}, \quad"
    r" |f(\bar x) - f_i(\bar x)| \ge \frac{\max(\varepsilon, f(\bar x))}{4(n+1)}",
    rests_on=["be/cone-measure"],
    over=positions(),
    examples=HARD_POSITIONS,
    weight=0.25,
    faults={"only x* is tried": {"find": _at_the_minimiser}},
    sides={
        "α(J)/α(I)": ("α(J)/α(I)", "1/(6(n + 2))"),
        "the least gap in J": ("the least |f − f_i|/max(ε, f) at x̄ over J", "1/(4(n + 1))"),
        "(6)": ("the round’s expected regret", "C√(E v)"),
    },
)
def good_point(case: Position, find: Callable[[Outlook, Number], Probe] = _as_played) -> Comparisons:
    """If L ≤ −1/√T, the strategy two-point-cone finds a point x̄, and a set J with a share 1/(6(n + 2)) of the mass of
    I, such that |f − f_i| ≥ max(ε, f)/(4(n + 1)) at x̄ for all i in J. Its two points then meet (6) with
    C = 4(n + 1)(1 + 6(n + 2) log(4T))."""
    outlook, n = exploring(case), case.prior.body.dimension
    eps = step_1(outlook)
    probe = find(outlook, eps)
    gaps = outlook.gaps(eps, probe.point[None])[probe.good_for, 0]
    regret, information = outlook.posterior.appraise(step_3(outlook, probe))
    return (
        at_least(probe.mass / outlook.mass_at_depth(eps), cone_bound(n), "α(J)/α(I)"),
        at_least(min(gaps, default=1), cone_threshold(n), "the least gap in J"),
        at_most(regret, ratio_bound(n, case.horizon) * sqrt(information), "(6)"),
    )


mass_of_good_set = scalar(
    "be/cone-regret/mass",
    "L <= 6*(n + 2)*log(4*T)*alpha_J*epsilon",
    given=[
        "n >= 1",
        "T >= 1",
        "1/sqrt(T) <= L <= 1",
        "epsilon > 0",
        "alpha_I >= L/(2*log(2/L)*epsilon)",
        "alpha_J >= alpha_I/(6*(n + 2))",
    ],
    steps=["2*log(2/L) <= log(4*T)", "L <= 2*log(2/L)*epsilon*alpha_I", "alpha_I > 0", "L <= log(4*T)*epsilon*alpha_I"],
    title="Steps 1 and 2 bound |L| by α(J)·ε, times 6(n + 2) log(4T)",
    rests_on=["be/eq-7", good_point.id],
)

ratio = scalar(
    "be/cone-regret/ratio",
    "L + alpha_J*f <= C*s",
    given=[
        "n >= 1",
        "T >= 1",
        "epsilon > 0",
        "f >= 0",
        "alpha_J >= 0",
        "L <= 6*(n + 2)*log(4*T)*alpha_J*epsilon",
        "s >= alpha_J*max(epsilon, f)/(4*(n + 1))",
        RATIO,
    ],
    title="Step 3 gives (6) with C = 4(n + 1)(1 + 6(n + 2) log(4T)). Here s is the root of the expected information",
    rests_on=[mass_of_good_set.id, "be/step-3-regret", "be/step-3-information"],
)

order = scalar(
    "be/cone-regret/order",
    f"{BOUND} <= 108*n^(5/2)*log(4*T)^(3/2)*sqrt(T)",
    given=["n >= 1", "T >= 1", RATIO],
    title="With (5), the regret is at most 108·n^2.5·log^1.5(4T)·√T",
    rests_on=[ratio.id, "be/eq-5", "be/net-size"],
)


trivial = [
    scalar(
        f"be/cone-regret/n{n}-trivial-until",
        f"{BOUND} >= T",
        given=[f"n = {n}", f"1 <= T <= {until}", RATIO],
        title=f"For n = {n} the bound says nothing up to T = {until}",
    )
    for n, (until, _) in CROSSINGS.items()
]
informative = [
    scalar(
        f"be/cone-regret/n{n}-informative-from",
        f"{BOUND} < T",
        given=[f"n = {n}", f"T >= {start}", RATIO],
        title=f"For n = {n} the bound is below T from T = {start}",
    )
    for n, (_, start) in CROSSINGS.items()
]

_ON_THE_LINE = st.sampled_from((BOXES[0], BOXES[3])).flatmap(lambda body: tilted_cones(body) | kinks(body))


def _in_the_plane(start: BayesianMatch, score: Score, effort: Effort) -> None:
    """Cones with their apexes at random. Each has one best point, so that it can be found in so fine a net."""
    rng, body = Random(effort.seed_for("apexes")), BOXES[1]
    for members in effort.pick((3,), range(2, 8), [*range(2, MOST_MEMBERS)] * 10):
        apexes = [tuple(side * Fraction(rng.randint(0, 16), 16) for side in body.high) for _ in range(members)]
        score(BayesianMatch(steady(body, list(map(cone, apexes)), [1] * members), LONGEST[2], "two-point-cone"))


def _beside_greedy(case: BayesianMatch, _: Effort) -> Sequence[Exhibit]:
    game, n = exact_game(case.prior, case.horizon), case.prior.body.dimension
    regrets = (long_game_regret(game, PLAYERS[player]).high for player in (case.player, "greedy"))
    figures = float(case.horizon), float(regret_bound(n, case.horizon)), *map(float, regrets)
    row = (str(n), *(f"{figure:.3g}" for figure in figures))
    return [Table("The tightest game", ("n", "T", "The bound", "E R_T, at most", "Always playing x*"), (row,))]


@supported(
    "be/cone-regret",
    title="Theorem 2 with n^2.5 for n¹¹, tested where it says something",
    source=SOURCE,
    ours=True,
    latex=r"\mathbb{E} R_T \le 2\sqrt{T} + 4(n+1)(1 + 6(n+2)\log 4T) \sqrt{\tfrac{nT}{2} \log 4T}",
    caveat="The bound needs Step 2 to find its point, which exists, among finitely many draws. The games tested have "
    "no noise, and are easy: a few informative rounds end them.",
    rests_on=[order.id],
    over=st.builds(BayesianMatch, _ON_THE_LINE, st.sampled_from((10**9, LONGEST[1])), st.just("two-point-cone")),
    improve=_in_the_plane,
    examples=[BayesianMatch(opposite_dents(), 10**9, "two-point-cone")],
    weight=0.15,
    faults={"a greedy player": {"player": "greedy"}},
    exhibits=_beside_greedy,
    sides=("the Bayesian regret", "2√T + C√((nT/2) log(4T))"),
)
def regret(case: BayesianMatch, player: str = "two-point-cone") -> Comparison:
    """For every prior, the strategy two-point-cone has Bayesian regret at most 2√T + C√((nT/2) log(4T)), where
    C = 4(n + 1)(1 + 6(n + 2) log(4T)). It is tested at horizons where that is below T, on priors whose members each
    keep one loss and have no noise. Their expected regret is bracketed in rationals."""
    prior, n = case.prior, case.prior.body.dimension
    require_small(case)
    require_prior(prior, 1)
    require(case.player == "two-point-cone" and not case.trials, "two-point-cone plays, and the regret is exact")
    require(1 <= case.horizon <= LONGEST.get(n, 0), "the game is not too long to work out")
    require(below(regret_bound(n, case.horizon), case.horizon), "the bound is below T")
    require(prior.is_steady and len(prior.members) <= MOST_MEMBERS, "a few members each keep one loss")
    found = long_game_regret(exact_game(prior, case.horizon), PLAYERS[player])
    return at_most(found, regret_bound(n, case.horizon), "E R_T")
