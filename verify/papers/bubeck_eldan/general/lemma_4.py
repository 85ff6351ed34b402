"""§3, Lemma 4 and its proof, for all convex f and g.

A hypothesis about every point, such as f ≥ 0, is taken only at the points that a statement names.
"""

from functools import partial

from verify.papers.bubeck_eldan import PAPER
from verify.papers.declaring import proved
from verify.papers.steps import in_case

general = partial(proved, source=PAPER.at("§3, proof of Lemma 4"))

SETTING = ["convex(f)", "convex(g)", "eps > 0", "alpha - 1 < x_0", "g(alpha) < -eps", "x_0 <= x <= alpha"]
CHORD = ["s = (g(alpha) - f(x_1))/(alpha - x_1)", "h = f(x_1) + s*(x - x_1)"]
RISING = ["f(x) >= 0", "f(x_1) >= 0", "grad(f, x) >= 0", "grad(f, x_1) >= 0"]
CROSSING = [*SETTING, *RISING, "x_0 <= x_1 < alpha", "g(x_1) == f(x_1)", *CHORD]

DOMINATES = "abs(g(x) - f(x)) >= abs(h - f(x))"
DISPLAY = (
    f"{DOMINATES} == abs(h - f(x_1)) + abs(f(x) - f(x_1))"
    " >= (eps + f(x_1))*abs(x - x_1) + abs(f(x) - f(x_1)) >= max(eps, f(x))*abs(x - x_1)"
)
SLOPE = "s < -(eps + f(x_1))"
SIDES = [
    *in_case("x <= x_1", "f(x) <= f(x_1)", "g(x) >= h", "h - f(x_1) >= (eps + f(x_1))*(x_1 - x)"),
    *in_case("x > x_1", "f(x) >= f(x_1)", "g(x) <= h", "f(x_1) - h >= (eps + f(x_1))*(x - x_1)"),
]


def _in_numbers(text: str) -> str:
    return text.replace("f(x_1)", "b").replace("f(x)", "a").replace("g(x)", "c").replace("x_1", "z")


numbers = general(
    "be/lemma-4-chain/repaired/general/numbers",
    _in_numbers(DISPLAY),
    given=["eps > 0", "a >= 0", "b >= 0", "x - z <= 1", *map(_in_numbers, SIDES)],
    title="Lemma 4: the display, from the order of a = f(x), b = f(x₁), c = g(x) and h on each side of z = x₁",
    ours=True,
)

GAP = "abs(g(x) - f(x)) >= max(eps, f(x))*abs(x - x_1)"
(NEAR,) = in_case("abs(g(x) - f(x)) <= max(eps, f(x))/(4*beta)", "abs(x - x_1) <= 1/(4*beta)")
CLOSE = [GAP, "abs(x - x_1) <= abs(g(x) - f(x))/max(eps, f(x))"]

chain = general(
    "be/lemma-4-chain/repaired/general",
    DISPLAY,
    given=CROSSING,
    uses=[(numbers, "a = f(x); b = f(x_1); c = g(x); z = x_1")],
    steps=[SLOPE, *SIDES],
    title="Lemma 4: the four-line display with ≥ in its third line, for all convex f and g",
)

dominates = general(
    "be/lemma-4-dominates/general",
    f"{DOMINATES} and s < -(eps + f(x_1)) and abs(g(x) - f(x)) >= eps*abs(x - x_1)",
    given=CROSSING,
    uses=[(chain, "x = x")],
    steps=[SLOPE, "max(eps, f(x))*abs(x - x_1) >= eps*abs(x - x_1)"],
    title="Lemma 4: g is no closer to f than its chord h of slope s is, and meets f only at x₁",
)

gap = general(
    "be/lemma-4-chain/repaired/general/ends",
    GAP,
    given=CROSSING,
    uses=[(chain, "x = x")],
    title="Lemma 4: the first member of the display against the last",
)

interval = general(
    "be/lemma-4-interval/repaired/general",
    NEAR,
    given=[*CROSSING, "beta > 1"],
    uses=[(gap, "x = x")],
    steps=CLOSE,
    title="Lemma 4: in [x₀, α], any convex f and g are close only near x₁",
)

tilde = general(
    "be/lemma-4-tilde/general",
    "u(x) >= g(x) and abs(g(x) - f(x)) >= abs(u(x) - f(x)) and u(x_0) == f(x_0) and u(alpha) < -eps",
    given=[
        *SETTING,
        "x_0 < alpha",
        "0 <= f(x_0) <= f(x)",
        "g(x_0) < f(x_0)",
        "u(y) = g(y) + (f(x_0) - g(x_0))/(alpha - x_0)*(alpha - y)",
    ],
    steps=["(alpha - x_0)*g(x) <= (alpha - x)*g(x_0) + (x - x_0)*g(alpha)", "g(x) <= u(x) <= f(x)"],
    title="Lemma 4: a convex g that starts below f can be tilted up to u, which meets f at x₀",
)
