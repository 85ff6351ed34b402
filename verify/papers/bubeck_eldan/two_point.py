"""§2.2: the guarantee of the two-point strategy, and its Steps 1 and 2."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
from flint import arb

from bandit_algorithms.arrays import Array, Number
from bandit_algorithms.bayesian.posterior import Posterior, Strategy
from bandit_algorithms.bayesian.probes import along_rays
from bandit_algorithms.bayesian.two_point import CONSTANT, Outlook, step_1, two_point
from verify import Comparison, Comparisons, Effort, Exhibit, Table, at_least, at_most, ball, log, require, sqrt
from verify.convex.bayesian.hard_priors import BOXES, nested_kinks
from verify.maths.reals import Real
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.averaging import average_good_mass
from verify.papers.bubeck_eldan.bayesian.cases import Position
from verify.papers.bubeck_eldan.bayesian.players import greedy
from verify.papers.bubeck_eldan.bayesian.searches import HARD_POSITIONS, into_large_games, noisy_cones
from verify.papers.bubeck_eldan.bayesian.strategies import positions
from verify.papers.declaring import proved, supported

on_positions = partial(
    supported,
    over=positions(),
    examples=HARD_POSITIONS,
    improve=into_large_games,
    weight=0.5,
)


def exploring(case: Position) -> Outlook:
    """The standing case of §2.2."""
    outlook = Outlook.of(case.posterior())
    require(outlook.shortfall > 0 and outlook.shortfall**2 * case.horizon >= 1, "L ≤ −1/√T")
    return outlook


def least_mass(shortfall: Real, eps: Real) -> arb:
    """The right side of (7)."""
    return ball(shortfall) / (2 * log(2 / ball(shortfall)) * ball(eps))


def ratio_bound(n: int, horizon: int, c: Fraction = CONSTANT) -> arb:
    """The C of (6) that Steps 1 to 3 give, at the worst ε and L."""
    scales = log(1 + 2 * n * sqrt(horizon)) / ball(c)
    return ball(n) ** ball(Fraction(15, 2)) * scales * (1 + 2 * n**3 * scales * log(2 * sqrt(horizon)))


@on_positions(
    "be/eq-7",
    title="(7): Step 1 finds a depth with enough mass",
    source=PAPER.at("§2.2, Step 1"),
    latex=r"\exists\, \varepsilon \in [|L|/2, 1]:\ \alpha(\{i : f_i(\bar x_i) \le -\varepsilon\})"
    r" \ge \frac{|L|}{2 \log(2/|L|)\, \varepsilon}",
    discharges=["be/theorem-1/repaired"],
    faults={
        "no logarithm, and no 2": {"needed": lambda shortfall, eps: shortfall / eps},
        "always the greatest depth": {"choose": lambda outlook: outlook.depths.max()},
    },
    sides=("the posterior mass α(I)", "|L|/(2 log(2/|L|) ε)"),
)
def depth_with_mass(
    case: Position, choose: Callable[[Outlook], Number] = step_1, needed: Callable[[Real, Real], Real] = least_mass
) -> Comparison:
    """If L ≤ −1/√T, there is an ε between |L|/2 and 1 such that the i with f_i(x̄_i) ≤ −ε have posterior mass at
    least |L| / (2 log(2/|L|) ε). The test takes the best such ε.
    """
    outlook = exploring(case)
    eps = choose(outlook)
    if not outlook.shortfall / 2 <= eps <= 1:
        raise ArithmeticError(f"Step 1 chose ε = {eps}, outside [|L|/2, 1]")
    return at_least(outlook.mass_at_depth(eps), needed(outlook.shortfall, eps), "α(I)")


def largest_constant(outlook: Outlook, eps: Real, points: Array) -> arb:
    """The largest c for which one of the points, with some J, meets both inequalities of Step 2."""
    alpha, n = outlook.posterior.alpha, outlook.posterior.game.body.dimension
    gaps = outlook.gaps(eps, points)
    # The best J is always those i whose gap reaches some level.
    masses = np.array([alpha @ np.where(gaps >= level, 1, 0) for level in gaps]) / outlook.mass_at_depth(eps)
    best = np.minimum(n**6 * masses**2, n**15 * gaps**2).max()
    return sqrt(best) * log(1 + n / ball(eps))


def _constants(tightest: Position, _: Effort) -> list[Exhibit]:
    def row(name: str, case: Position) -> tuple[str, ...]:
        outlook = exploring(case)
        eps = step_1(outlook)
        c = largest_constant(outlook, eps, along_rays(outlook.posterior))
        regret, information = outlook.posterior.appraise(two_point(outlook.posterior))
        least = (ball(regret) - 1 / sqrt(case.horizon)) / sqrt(information) if information else arb(0)
        return name, str(case.prior.body.dimension), *(f"{float(value):.3g}" for value in (eps, c, least))

    shallow = [Position(nested_kinks(BOXES[0], Fraction(1, 2 * 10**k), 4, 2), 10**12) for k in (0, 2, 4)]
    rows = (
        row("the tightest case", tightest),
        *(row("nested kinks", case) for case in shallow),
        *(row("tilted cones", Position(noisy_cones(body), 1600)) for body in BOXES[:3]),
    )
    return [Table("The constants that survive", ("Prior", "n", "ε", "Largest c in Step 2", "Least C in (6)"), rows)]


@on_positions(
    "be/eq-8",
    title="(8): Step 2 finds a point that is good for many f_i",
    source=PAPER.at("§2.2, Step 2"),
    latex=r"\exists\, \bar x, J \subset I:\ \alpha(J) \ge \frac{c\, \alpha(I)}{n^3 \log(1 + n/\varepsilon)}, \quad"
    r" |f(\bar x) - f_i(\bar x)| \ge \frac{c \max(\varepsilon, f(\bar x))}{n^{7.5} \log(1 + n/\varepsilon)}",
    exists="a constant c",
    rests_on=["be/theorem-1/any-epsilon", depth_with_mass.id],
    faults={"only x* is tried": {"probes": lambda posterior: posterior.minimiser[None]}, "c = 4": {"c": Fraction(4)}},
    exhibits=_constants,
    sides={
        "the largest c that the case allows": ("the largest c that the case allows", "the c that is tested"),
        "the average over μ": ("the mass of J, averaged over x̄ from μ,", "c·α(I)/log(1 + 1/ε)"),
    },
)
def good_point(
    case: Position, probes: Callable[[Posterior], Array] = along_rays, c: Fraction = CONSTANT
) -> Comparisons:
    """Some point x̄ separates f from f_i as in (8) for all i in a set J that has a share c / (n³ log(1 + n/ε)) of
    the mass of I. It is tested with c = 1/8. For n = 1 so is the reason given: a point drawn from the paper's
    measure is good for that share on average.
    """
    outlook = exploring(case)
    eps = step_1(outlook)
    found = at_least(largest_constant(outlook, eps, probes(outlook.posterior)), c, "the largest c that the case allows")
    if case.prior.body.dimension > 1:
        return found
    share = ball(c) / log(1 + 1 / ball(eps))
    rounded_up = share.upper().fmpq()
    average = average_good_mass(outlook, eps, rounded_up)
    return found, at_least(average, share * ball(outlook.mass_at_depth(eps)), "the average over μ")


two_displays = proved(
    "be/eq-6/constant",
    "L + a*f <= (1 + 1/m)*a*max(epsilon, f)",
    given=["L > 0", "m > 0", "epsilon > 0", "f >= 0", "a >= m*L/epsilon"],
    title="Step 3's displays give (6): with α(J) = a ≥ m|L|/ε and the threshold θ, C = (1 + 1/m)/θ",
    source=PAPER.at("§2.2, Step 3"),
    rests_on=["be/step-3-regret", "be/step-3-information", "be/step-3-mass/any-epsilon"],
)


@on_positions(
    "be/eq-6",
    title="(6): the information ratio of the two-point strategy",
    source=PAPER.at("(6)"),
    latex=r"\mathbb{E}\, r(X) \le \frac{1}{\sqrt{T}} + C \sqrt{\mathbb{E}\, v(X)}",
    exists="a polylogarithmic C",
    rests_on=[two_displays.id],
    faults={"a greedy player": {"strategy": greedy}, "C = 1/2": {"constant": lambda n, horizon: ball(Fraction(1, 2))}},
    exhibits=_constants,
    sides=("the round’s expected regret", "1/√T + C√(E v)"),
)
def guarantee(
    case: Position, strategy: Strategy = two_point, constant: Callable[[int, int], arb] = ratio_bound
) -> Comparison:
    """If L < −1/√T, the two-point strategy's expected regret is at most 1/√T plus C times the root of its expected
    information. C is tested at the value that Steps 1 to 3 give with c = 1/8, which is polylogarithmic in the
    bound (4T)ⁿ on K: C = n^7.5 s (1 + 2n³ s log(2√T)), where s = 8 log(1 + 2n√T).
    """
    posterior = case.posterior()
    require(Outlook.of(posterior).must_explore, "L < −1/√T, as otherwise x* alone meets (6)")
    regret, information = posterior.appraise(strategy(posterior))
    bound = 1 / sqrt(case.horizon) + constant(case.prior.body.dimension, case.horizon) * sqrt(information)
    return at_most(regret, bound, "E r ≤ 1/√T + C √(E v)")
