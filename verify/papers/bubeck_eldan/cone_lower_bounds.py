"""No measure does better than the cone measure by a power of n, in its mass or in its threshold.

In both examples K is the ball of radius 1/2 about 0, n ≥ 2, θ < 1, ε ≤ θ/16, and A = {|f − g| > θ·max(ε, f)}.
"""

from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.rationals import Point, identity, plus, scale, squared_length
from verify import Comparison, Comparisons, at_most, ball, exp, require
from verify.convex.limits import MAX_DIMENSION
from verify.convex.strategies.bodies import halved, vectors, whole_root
from verify.papers.bubeck_eldan.cone_measure import cone_step
from verify.papers.bubeck_eldan.cone_steps import SOURCE
from verify.papers.declaring import supported

SMALL_EPS = ["0 < theta < 1", "0 < eps <= theta/16"]

gentle = cone_step(
    "be/cone-measure/examples-lipschitz",
    "(1/2)^2 + (4*eps)^2 <= 1, -4*eps/2 < -eps",
    given=SMALL_EPS,
    title="In both examples g is 1-Lipschitz, its slopes being orthogonal, and dips below −ε",
)

not_largest = cone_step(
    "be/cone-measure/best-mass/outside",
    "abs(max(m, abs(x))/2 - (m/2 - 4*eps*x)) <= theta*max(eps, max(m, abs(x))/2)",
    given=[*SMALL_EPS, "abs(x) <= m"],
    title="A point is not in A_i if x = x_i is no larger in size than m, the largest of its other coordinates",
)

pigeonhole = cone_step(
    "be/cone-measure/best-mass/pigeonhole",
    r"\min_{1 \le i \le n} p_i \le 1/n",
    given=["n >= 2", r"\sum_{i=1}^n p_i \le 1"],
    integers=["n"],
    title="Of n disjoint sets, one has mass at most 1/n",
)


@dataclass(frozen=True)
class InBall:
    x: Point
    eps: Fraction
    threshold: Fraction

    def in_words(self) -> str:
        return "x = {x}, ε = {eps} and θ = {threshold}"


@st.composite
def _in_ball(draw: st.DrawFn) -> InBall:
    direction, threshold = draw(vectors(draw(st.integers(2, 5)))), draw(halved(10, 1))
    x = scale(draw(halved(4)) / (2 * whole_root(squared_length(direction))), direction)
    return InBall(x, threshold * draw(halved(8)) / 16, threshold)


@supported(
    "be/cone-measure/best-mass",
    over=_in_ball(),
    examples=[InBall((Fraction(1, 4), Fraction(1, 4)), Fraction(1, 32), Fraction(1, 2))],
    faults={"g eight times as steep along x_i": {"slope": 32}},
    weight=0.2,
    title="No measure has a mass above 1/n",
    source=SOURCE,
    ours=True,
    rests_on=[gentle.id, not_largest.id, pigeonhole.id],
    sides={
        "the dip": ("the largest of the g_i at their dips", "−2ε"),
        "the squared slope": ("the largest squared slope", ""),
        "the number of sets that hold x": ("the number of sets that hold x", ""),
    },
)
def best_mass(case: InBall, slope: int = 4) -> Comparisons:
    """On the ball of radius 1/2 let f = max|x_j|/2, and g_i = max over j ≠ i of |x_j|/2, less 4ε·x_i, for θ < 1 and
    ε ≤ θ/16. Each g_i is 1-Lipschitz and takes the value −2ε. No point lies in two of the sets where
    |f − g_i| > θ·max(ε, f), so every measure gives one of them at most 1/n."""
    x, eps, axes = case.x, case.eps, identity(len(case.x))
    require(2 <= len(x) <= MAX_DIMENSION and 4 * squared_length(x) <= 1, "x is in the ball, in 2 to 10 dimensions")
    require(0 < 16 * eps <= case.threshold < 1, "0 < ε ≤ θ/16 and θ < 1")

    def largest(among: list[Point], tilt: Point) -> MaxAffine:
        slopes = (plus(tilt, axis, Fraction(sign, 2)) for axis in among for sign in (1, -1))
        return MaxAffine(tuple(Affine(each, Fraction(0)) for each in slopes))

    f = largest(list(axes), scale(0, x))
    gs = [largest([other for other in axes if other != axis], scale(-slope * eps, axis)) for axis in axes]
    return (
        at_most(sum(Gap(f, g, eps, case.threshold).contains(x) for g in gs), 1, "the number of sets that hold x"),
        at_most(max(squared_length(piece.slope) for g in gs for piece in g.pieces), 1, "the squared slope"),
        at_most(max(g(scale(Fraction(1, 2), axis)) for g, axis in zip(gs, axes, strict=True)), -2 * eps, "the dip"),
    )


near_the_equator = cone_step(
    "be/cone-measure/best-threshold/outside",
    "abs(r/2 - (r*sqrt(1 - w^2)/2 - 4*eps*r*w)) <= theta*max(eps, r/2)",
    given=[*SMALL_EPS, "r >= 0", "w^2 <= theta/2"],
    steps=[
        "abs(w) <= 1",
        "0 <= 1 - sqrt(1 - w^2)",
        "1 - sqrt(1 - w^2) <= w^2",
        "abs(1 - sqrt(1 - w^2) + 8*eps*w) <= theta",
    ],
    title="With f = |x|/2 and g = |x − (x·v)v|/2 − 4ε·x·v, a point with |x| = r and x·v = rw is in A only if w² > θ/2",
)


@dataclass(frozen=True)
class Caps:
    n: int
    threshold: Fraction

    def in_words(self) -> str:
        return "n = {n} and θ = {threshold}"


@supported(
    "be/cone-measure/best-threshold",
    over=st.builds(Caps, st.integers(2, 5000), st.integers(1, 1023).map(lambda k: Fraction(k, 1024))),
    examples=[Caps(600, Fraction(1, 8))],
    faults={"exp(−nθ/2)": {"divisor": 2}},
    weight=0.3,
    title="No measure has a polynomial mass at a threshold much above log(n)/n",
    source=SOURCE,
    ours=True,
    rests_on=[gentle.id, near_the_equator.id],
    sides=("the probability that w² > θ/2", "2·exp(−nθ/4)"),
)
def best_threshold(case: Caps, divisor: int = 4) -> Comparison:
    """A coordinate w of a uniform unit vector v in n dimensions has w² > θ/2 with probability at most 2·exp(−nθ/4).
    So on the ball of radius 1/2, with f = |x|/2, θ < 1 and ε ≤ θ/16, every measure gives at most that mass to the set
    where |f − g| > θ·max(ε, f), for one of the functions g = |x − (x·v)v|/2 − 4ε·x·v."""
    require(2 <= case.n <= 10**5 and 0 < case.threshold < 1, "2 ≤ n ≤ 100,000 and 0 < θ < 1")
    # 1 − w² has the distribution Beta((n − 1)/2, 1/2).
    caps = ball(1 - case.threshold / 2).beta_lower(ball(Fraction(case.n - 1, 2)), ball(Fraction(1, 2)), regularized=1)
    return at_most(caps, 2 * exp(-case.n * case.threshold / divisor), "the area of the two caps")


polynomial_mass = cone_step(
    "be/cone-measure/best-threshold/order",
    "theta <= 4*(log(2) + k*log(n))/n",
    given=["n >= 2", "2*exp(-n*theta/4) >= exp(-k*log(n))"],
    title="A mass of 1/n^k needs a threshold of order log(n)/n at most",
    rests_on=[best_threshold.id],
)

ladder_fails = cone_step(
    "be/cone-measure/ladder-fails",
    "2*exp(-n*theta/4) < 1/(8*n^2*log(1 + n/eps))",
    given=["n >= 600", "theta = 1/8", "eps = 1/128"],
    title="From n = 600, no measure has the mass that `verify mass` claims for the sublevel measure at θ = 1/8",
    rests_on=[best_threshold.id],
)
