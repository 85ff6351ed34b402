"""§3, the proof of Lemma 4. Its hypotheses stand throughout, and f is least at x₀.

Two piecewise linear functions are compared at all their knots, which compares them everywhere.
"""

from fractions import Fraction
from functools import partial

from flint import fmpq

from verify import Comparison, Effort, Plot, at_least, at_most, below, claim, equal, require
from verify.convex.line.picture import graphs_plot
from verify.convex.line.polyline import Polyline, distinct
from verify.maths.reals import rational
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.exploration.single_scale import SingleScale, single_scale_family
from verify.papers.declaring import proved, supported

PROOF = PAPER.at("§3, proof of Lemma 4")
CROSSING, BELOW = single_scale_family("crossing"), single_scale_family("below")
on_crossings = partial(claim, source=PROOF, over=CROSSING.cases(), improve=CROSSING.improve)

_CHAIN_SIDES = {
    "line 1": ("|g − f|", "|h − f|"),
    "line 2": ("|h − f|", "|h − f(x₁)| + |f − f(x₁)|"),
    "line 3": ("|h − f(x₁)| + |f − f(x₁)|", "(ε + f(x₁))·|x − x₁| + |f − f(x₁)|"),
    "line 4": ("(ε + f(x₁))·|x − x₁| + |f − f(x₁)|", "max(ε, f)·|x − x₁|"),
}


def _chord(case: SingleScale, x1: fmpq, lowered: Fraction | int = 0) -> Polyline:
    """h, through (x₁, f(x₁)) and (α, g(α))."""
    f, g = case.graphs
    chord = Polyline([x1, g.knots[-1]], [f(x1), g.values[-1] - rational(lowered)])
    return chord.between(g.knots[0], g.knots[-1])


def _with_chord(case: SingleScale, effort: Effort) -> list[Plot]:
    f, g = case.graphs
    return [graphs_plot("f, g and the chord h", {"f": f, "g": g, "h": _chord(case, case.require_crossing())})]


def _everywhere_at_least(large: Polyline, small: Polyline, name: str) -> list[Comparison]:
    return [at_least(large(x), small(x), f"{name} at x = {x}") for x in distinct(large.knots + small.knots)]


@on_crossings(
    "be/lemma-4-dominates",
    title="Lemma 4: g is no closer to f than its chord is",
    latex=r"|g(x)-f(x)| \ge |h(x)-f(x)|, \qquad h' < -(\varepsilon + f(x_0))",
    expect="supported",
    exhibits=_with_chord,
    faults={"chord ends ε/10 too low": {"lowered": Fraction(1, 10)}, "slope below −(2ε + f(x₀))": {"times": 2}},
    sides={"|g − f| ≥ |h − f|": ("|g − f|", "|h − f|"), "the slope of h": ("the slope of h", "−(ε + f(x₀))")},
)
def chord_dominates(case: SingleScale, lowered: Fraction | int = 0, times: int = 1) -> list[Comparison]:
    """If f and g meet at some x₁ in [x₀, α], they meet nowhere else there. The line h through (x₁, f(x₁)) and
    (α, g(α)) has |g − f| ≥ |h − f| on [x₀, α], and its slope is below −(ε + f(x₀))."""
    x1, (f, g) = case.require_crossing(), case.graphs
    h = _chord(case, x1, lowered * case.eps)
    return [
        equal(case.crossings()[-1].high, x1, "x₁ is unique"),
        *_everywhere_at_least(abs(g - f), abs(h - f), "|g − f| ≥ |h − f|"),
        below(h.lines()[0].slope, -(times * rational(case.eps) + f.values[0]), "the slope of h"),
    ]


def _chain(case: SingleScale, *, printed: bool, times: int = 1, distance_power: int = 1) -> list[Comparison]:
    x1, (f, g), eps = case.require_crossing(), case.graphs, rational(case.eps)
    h, comparisons = _chord(case, x1), []
    for x in distinct([x1, *(f - g).knots, *f.bend(eps, abs).knots]):
        distance, rise = abs(x - x1), abs(f(x) - f(x1))
        first, second = abs(h(x) - f(x)), abs(h(x) - f(x1)) + rise
        third = times * (eps + f(x1)) * distance + rise
        comparisons += [
            at_least(abs(g(x) - f(x)), first, f"line 1 at x = {x}"),
            equal(first, second, f"line 2 at x = {x}"),
            (equal if printed else at_least)(second, third, f"line 3 at x = {x}"),
            at_least(third, max(eps, f(x)) * distance**distance_power, f"line 4 at x = {x}"),
        ]
    return comparisons


def _chain_latex(third: str) -> str:
    return (
        r"|g(x)-f(x)| \ge |h(x)-f(x)| = |h(x)-f(x_1)| + |f(x)-f(x_1)| "
        rf"{third} (\varepsilon+f(x_1))|x-x_1| + |f(x)-f(x_1)| \ge \max(\varepsilon, f(x))|x-x_1|"
    )


@on_crossings(
    "be/lemma-4-chain",
    title="Lemma 4: the four-line display",
    latex=_chain_latex("="),
    rests_on=["be/lemma-4-dominates", "be/lemma-4-chain/last-line"],
    finding="misprint",
    cost="nothing",
    printed="… = |h(x) − f(x₁)| + |f(x) − f(x₁)| = (ε + f(x₁))|x − x₁| + |f(x) − f(x₁)| …",
    expect="refuted",
    erratum="The third line is an equality only at x = x₁: h falls at the rate (f(x₁) − g(α))/(α − x₁), which is more "
    "than ε + f(x₁). With ε = 1, f = 0, x₀ = x₁ = 0, α = 1/2 and g(x) = −4x, it reads 2 = 1/2 at x = α. "
    "Write ≥ for =, which is all that the proof needs.",
    exhibits=_with_chord,
    sides=_CHAIN_SIDES,
)
def chain(case: SingleScale) -> list[Comparison]:
    """For x in [x₀, α]: |g − f| ≥ |h − f| = |h − f(x₁)| + |f − f(x₁)| = (ε + f(x₁))·|x − x₁| + |f − f(x₁)| ≥
    max(ε, f)·|x − x₁|."""
    return _chain(case, printed=True)


@on_crossings(
    "be/lemma-4-chain/repaired",
    title="Lemma 4: the four-line display, with ≥ in its third line",
    latex=_chain_latex(r"\ge"),
    expect="supported",
    faults={"slope doubled": {"times": 2}, "no factor |x − x₁| in the last line": {"distance_power": 0}},
    sides=_CHAIN_SIDES,
)
def chain_repaired(case: SingleScale, times: int = 1, distance_power: int = 1) -> list[Comparison]:
    """For x in [x₀, α]: |g − f| ≥ |h − f| = |h − f(x₁)| + |f − f(x₁)| ≥ (ε + f(x₁))·|x − x₁| + |f − f(x₁)| ≥
    max(ε, f)·|x − x₁|."""
    return _chain(case, printed=False, times=times, distance_power=distance_power)


# This line is not linear between the knots, so it gets a proof.
LAST_LINE = proved(
    "be/lemma-4-chain/last-line",
    "(eps + f_1)*r + abs(f_x - f_1) >= max(eps, f_x)*r",
    given=["eps > 0", "f_1 >= 0", "f_x >= 0", "0 <= r <= 1"],
    title="Lemma 4: the display's last line, with r = |x − x₁|",
    source=PROOF,
)


def _within_interval(case: SingleScale, *, printed: bool, divisor: int = 4) -> Comparison:
    x1, close = case.require_crossing(), case.close(1 / (4 * case.beta), strict=printed, wide=printed)
    farthest = max(x1 - close[0].low, close[-1].high - x1)
    return at_most(farthest, 1 / (divisor * case.beta), "how far the set reaches from x₁")


def _beyond_alpha(case: SingleScale, effort: Effort) -> list[Plot]:
    (f, g), close = case.wide_graphs, case.close(1 / (4 * case.beta), strict=True, wide=True)
    return [graphs_plot("f and g from x₀ − 1 to α + 1", {"f": f, "g": g}, close, shaded="f and g are close")]


@on_crossings(
    "be/lemma-4-interval",
    title="Lemma 4: f and g are close only near x₁",
    latex=r"\left\{x : |f(x)-g(x)| < \frac{\max(\varepsilon, f(x))}{4\beta}\right\} "
    r"\subset \left[x_1 - \frac{1}{4\beta}, x_1 + \frac{1}{4\beta}\right]",
    rests_on=["be/lemma-4-chain"],
    finding="misprint",
    cost="nothing",
    printed="{x; |f(x) − g(x)| < (1/4)β⁻¹ max(ε, f(x))} ⊂ I := [x₁ − (1/4)β⁻¹, x₁ + (1/4)β⁻¹]",
    expect="refuted",
    erratum="The set is meant within [x₀, α], where μ lives and the display before it holds. Outside it g may meet f "
    "again: with ε = 1, β = 2, f = 0, x₀ = x₁ = 0, α = 1/2 and g(x) = max(−4x, 4x − 4), the set holds x = 1, and I "
    "is [−1/8, 1/8]. Write x ∈ [x₀, α]. Also write ≤ for <, since the lemma needs the complement of a strict "
    "inequality.",
    exhibits=_beyond_alpha,
    sides=("the greatest distance from x₁ of such an x", "1/(4β)"),
)
def interval(case: SingleScale) -> Comparison:
    """Every x with |f(x) − g(x)| < max(ε, f(x))/(4β) lies within 1/(4β) of x₁."""
    return _within_interval(case, printed=True)


@on_crossings(
    "be/lemma-4-interval/repaired",
    title="Lemma 4: in [x₀, α], f and g are close only near x₁",
    latex=r"\left\{x \in [x_0, \alpha] : |f(x)-g(x)| \le \frac{\max(\varepsilon, f(x))}{4\beta}\right\} "
    r"\subset \left[x_1 - \frac{1}{4\beta}, x_1 + \frac{1}{4\beta}\right]",
    expect="supported",
    faults={"radius 1/(5β)": {"divisor": 5}},
    sides=("the greatest distance from x₁ of such an x", "1/(4β)"),
)
def interval_repaired(case: SingleScale, divisor: int = 4) -> Comparison:
    """Every x in [x₀, α] with |f(x) − g(x)| ≤ max(ε, f(x))/(4β) lies within 1/(4β) of x₁."""
    return _within_interval(case, printed=False, divisor=divisor)


@supported(
    "be/lemma-4-tilde",
    title="Lemma 4: if g stays below f, tilt it up",
    source=PROOF,
    latex=r"\tilde g(x) = g(x) + \frac{f(x_0)-g(x_0)}{\alpha-x_0}(\alpha-x), \qquad "
    r"|g(x)-f(x)| \ge |\tilde g(x)-f(x)|",
    over=BELOW.cases(),
    improve=BELOW.improve,
    faults={"tilted three times as far": {"times": 3}, "shifted, not tilted": {"shifted": True}},
    sides={"g̃ ≥ g": ("g̃", "g"), "|g − f| ≥ |g̃ − f|": ("|g − f|", "|g̃ − f|")},
)
def tilde(case: SingleScale, times: int = 1, shifted: bool = False) -> list[Comparison]:
    """If g < f on [x₀, α], add to g the linear function that vanishes at α and makes it meet f at x₀. The result g̃
    has g̃ ≥ g and |g − f| ≥ |g̃ − f| on [x₀, α], and still g̃(α) < −ε."""
    case.require_minimum_at_x0()
    f, g = case.graphs
    require(not case.crossings(), "g < f on [x₀, α]")
    lift = times * (f.values[0] - g.values[0])
    tilted = g - Polyline([g.knots[0], g.knots[-1]], [-lift, -lift * int(shifted)])
    return [
        *_everywhere_at_least(tilted, g, "g̃ ≥ g"),
        *_everywhere_at_least(abs(g - f), abs(tilted - f), "|g − f| ≥ |g̃ − f|"),
        equal(tilted.values[0], f.values[0], "g̃(x₀) = f(x₀)"),
        below(tilted.values[-1], -case.eps, "g̃(α) < −ε"),
    ]
