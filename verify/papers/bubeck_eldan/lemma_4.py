"""§3, Lemma 4: on a single scale, f and g differ on half the mass."""

from fractions import Fraction

from verify import Comparison, Effort, Plot, at_least
from verify.convex.line.picture import graphs_plot
from verify.maths.reals import fraction
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.exploration.single_scale import SingleScale, single_scale_family
from verify.papers.declaring import auxiliary, supported

CASES = single_scale_family()


def _graphs(case: SingleScale, effort: Effort) -> list[Plot]:
    f, g = case.graphs
    close = case.close(1 / (4 * case.beta))
    return [graphs_plot("f and g from x₀ to α", {"f": f, "g": g}, close, shaded="f and g are close")]


@supported(
    "be/lemma-4",
    title="Lemma 4: one scale",
    source=PAPER.at("§3, Lemma 4"),
    latex=r"\mu\left(\left\{x : |f(x)-g(x)| > \frac{\max(\varepsilon, f(x))}{4\beta}\right\}\right) \ge \frac{1}{2}",
    rests_on=["be/lemma-4-interval", "be/lemma-4-tilde"],
    over=CASES.cases(),
    improve=CASES.improve,
    exhibits=_graphs,
    faults={"threshold 1/(3β)": {"divisor": 3}, "mass 3/5": {"bound": Fraction(3, 5)}},
    sides=("the least mass that such a measure gives to the set", ""),
)
def single_scale(case: SingleScale, divisor: int = 4, bound: Fraction = Fraction(1, 2)) -> Comparison:
    """Let f ≥ 0 and g be convex, α − 1 < x₀ < α, g(α) < −ε, and let f not fall after x₀. Every probability measure on
    [x₀, α] with density at most β > 1 gives mass at least 1/2 to the points where |f − g| > max(ε, f)/(4β)."""
    case.require_hypotheses()
    # The worst such measure has density β wherever f and g are close, so one comparison covers them all.
    length = fraction(sum(part.high - part.low for part in case.close(1 / (divisor * case.beta))))
    return at_least(max(Fraction(0), 1 - case.beta * length), bound, "the least mass that a measure gives")


# With m = max(ε, f(b)): f does not fall, so g(a) ≤ f(b) + θm; and by convexity f(b) − θm ≤ g(b) ≤ (1 − t)·g(a) − tε.
TWO_POINTS = auxiliary(
    "be/lemma-4/two-points",
    "t <= 2*theta/(1 + theta)",
    given=[
        "0 < eps <= m <= eps + f_b",
        "0 < theta <= 1/4",
        "0 <= t <= 1",
        "f_b - theta*m <= (1 - t)*(f_b + theta*m) - t*eps",
    ],
    steps=["t*(1 + theta)*m <= 2*theta*m"],
    title="A shorter proof of Lemma 4: if g is close to f at a and at b = a + t(α − a), then t is small",
    source=PAPER.at("§3, Lemma 4"),
)
