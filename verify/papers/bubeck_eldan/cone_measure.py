"""The cone measure's theorem, and the steps of docs/cone-measure.md that are inequalities."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from bandit_algorithms.convex.functions import MaxAffine
from bandit_algorithms.exploration.cone import ConeMeasure, cone_bound, cone_bound_at, cone_threshold
from bandit_algorithms.exploration.cone_mass import lifted_body
from bandit_algorithms.exploration.gap import Gap
from verify import Comparisons, above, at_least, require
from verify.convex.masses.gap_mass import cone_mass_of
from verify.maths.comparison import Estimate
from verify.maths.reals import Real
from verify.papers.bubeck_eldan.cone_steps import SOURCE
from verify.papers.bubeck_eldan.exploration.cone_cases import ConeCase, cone_cases, hard_cases, search_corner_cuts
from verify.papers.declaring import auxiliary, supported

cone_step = partial(auxiliary, source=SOURCE)

subadditive = cone_step(
    "be/cone-measure/perspective",
    "(s + t)*f((s*x + t*y)/(s + t)) <= s*f(x) + t*f(y)",
    given=["f is convex", r"x, y \in \mathbb{R}^n", "s > 0", "t > 0"],
    title="In Step 1: the perspective of a convex function is subadditive, in every dimension",
)

descent = cone_step(
    "be/cone-measure/descent",
    "(s + t)*(g((s*x + t*y)/(s + t)) + eps) <= s*(g(x) + eps)",
    given=["g is convex", r"x, y \in \mathbb{R}^n", "s > 0", "t > 0", "g(y) <= -eps"],
    title="In Step 2: G does not rise in the direction a, in every dimension. Here y is α",
)

cauchy_schwarz = cone_step(
    "be/cone-measure/cauchy-schwarz",
    "E[I*L]^2 <= E[I]*E[L^2]",
    given=["0 <= I <= 1"],
    random=["I", "L"],
    title="In Step 6: for a uniform point of D, with I the indicator of E and L the length of the chord",
)

two_points = cone_step(
    "be/cone-measure/two-points",
    "F >= (1 - theta)/(1 + theta)",
    given=["0 < theta < 1", "abs(F - G) <= theta*F", "abs(1 - H) <= theta", "H <= G"],
    title="In Step 3: if neither y nor T(y) is seen, then F(y) ≥ r. Here G is G(y), and H is G(T(y))",
)

far_point = cone_step(
    "be/cone-measure/far-point",
    "z >= q^2/(2*d)",
    given=["d >= 2", "V > 0", "z >= A*S/(2*d*V^2)", "(q*V)^2 <= A*S"],
    title="Steps 5 and 6 together bound the chance z that Z is seen. Here A is |E|, and S is ∫ℓ²",
    rests_on=["be/cone-measure/step-5", "be/cone-measure/step-6"],
)

mixing = cone_step(
    "be/cone-measure/step-7",
    "(u + (n + 1)*z)/(n + 2) >= R^2/(2*(n + 2))",
    given=["n >= 1", "u >= 0", "q >= 0", "0 <= R <= 1", "u + q >= R", "z >= q^2/(2*(n + 1))"],
    steps=["u + q^2/2 >= R^2/2", "(n + 1)*z >= q^2/2"],
    title="Step 7: the mixture has the mass R²/(2(n + 2)), where R = r^d and z is the chance that Z is seen",
    rests_on=["be/cone-measure/step-3", far_point.id],
)

a_third = cone_step(
    "be/cone-measure/step-8",
    "2*(n + 1)*log((1 + theta)/(1 - theta)) < log(3)",
    given=["n >= 1", "theta = 1/(4*(n + 1))"],
    title="Step 8: at the threshold 1/(4(n + 1)), r^(2d) > 1/3",
)

theorem_1 = cone_step(
    "be/cone-measure/theorem-1",
    "1/(26*n^(15/2)*log(1 + n/eps)) <= 1/(4*(n + 1)), 1/(26*n^3*log(1 + n/eps)) <= 1/(6*(n + 2))",
    given=["n >= 1", "0 < eps <= 1"],
    title="Step 9: with c = 1/26, Theorem 1 asks less than the cone measure gives",
)

theorem_1_above_the_line = cone_step(
    "be/cone-measure/theorem-1/above-the-line",
    "1/(3*n^(15/2)*log(1 + n/eps)) <= 1/(4*(n + 1)), 1/(3*n^3*log(1 + n/eps)) <= 1/(6*(n + 2))",
    given=["n >= 2", "0 < eps <= 1"],
    title="Step 9: for n ≥ 2, so it does with c = 1/3",
)

MassOf = Callable[[ConeMeasure, Gap], Real | Estimate]


def _inner_points_only(measure: ConeMeasure, gap: Gap) -> Real:
    require(isinstance(measure.f, MaxAffine), "f is piecewise linear")
    return lifted_body(measure).chances(gap)[0]


def _blind_to_f(measure: ConeMeasure, gap: Gap) -> Real | Estimate:
    return cone_mass_of(ConeMeasure(measure.body, MaxAffine.constant(0, measure.body.dimension), gap.eps), gap)


def _blind_to_eps(measure: ConeMeasure, gap: Gap) -> Real | Estimate:
    return cone_mass_of(ConeMeasure(measure.body, measure.f, Fraction(1)), gap)


@supported(
    "be/cone-measure",
    over=cone_cases(),
    improve=search_corner_cuts,
    examples=hard_cases(),
    faults={
        "X alone, without Z": {"mass_of": _inner_points_only},
        "the body lifted with 0 for f": {"mass_of": _blind_to_f},
        "the body lifted with 1 for ε": {"mass_of": _blind_to_eps},
    },
    weight=0.7,
    latex=r"\mu\{|f - g| > \theta (f + \varepsilon)\} \ge \frac{1}{2(n+2)}"
    r" \left(\frac{1-\theta}{1+\theta}\right)^{2(n+1)},"
    r" \quad \mu\left\{|f - g| > \frac{\max(\varepsilon, f)}{4(n+1)}\right\} > \frac{1}{6(n+2)}",
    title="The cone measure: Theorem 1 with both exponents 1, and no logarithm",
    source=SOURCE,
    ours=True,
    caveat="The proof is written out in the manual. Its scalar steps are proved here, and its geometric steps tested.",
    rests_on=[mixing.id, a_third.id],
    sides={
        "(1)": ("the mass of the set where g differs from f", "the bound (1)"),
        "(2)": ("the mass of the set where g differs from f", "the bound (2)"),
    },
)
def cone_measure(case: ConeCase, mass_of: MassOf = cone_mass_of) -> Comparisons:
    """This measure and this bound are not the paper's. Let f ≥ 0 be convex on a convex body K in n dimensions, and let
    B = {(sx, s) : x in K, s ≥ 0, s(f(x) + ε) ≤ 1}. Draw X and Y uniformly from B, and let Z be where the ray from X
    through Y leaves B. Take X with probability 1/(n + 2) and otherwise Z, and project it to K. If a convex g reaches
    −ε and 0 < θ < 1, the set where |f − g| > θ(f + ε) has mass at least ((1 − θ)/(1 + θ))^(2(n+1))/(2(n + 2)). The set
    where |f − g| > max(ε, f)/(4(n + 1)) has more than 1/(6(n + 2))."""
    case.require_hypotheses()
    n, measure, seen = case.dimension, case.measure(), case.seen()
    return (
        at_least(mass_of(measure, seen), cone_bound_at(n, case.threshold), "(1)"),
        above(mass_of(measure, replace(seen, threshold=cone_threshold(n), summed=False)), cone_bound(n), "(2)"),
    )
