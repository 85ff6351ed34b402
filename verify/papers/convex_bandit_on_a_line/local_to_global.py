"""Lemma 6, for any convex f and g and any law ν. The paper was opened: its strict convexity is not needed.

Y has the law ν on [m, x], where f is least at m. The case x < m is its mirror image.
"""

from functools import partial

from verify.papers.convex_bandit_on_a_line import PAPER
from verify.papers.declaring import proved
from verify.papers.steps import in_case

step = partial(proved, source=PAPER.at("Lemma 6 (opened)"))

_SCALE = "((f(x) - g(x))/(f(x) - f(m)))"
_W = f"{_SCALE}*(f(y) - f(m))"

at_a_point = step(
    "bdkp/local-to-global/point",
    f"0 <= {_W} <= f(x) - g(x) and {_W} <= abs(f(y) - g(y)) + abs(f(m) - g(m))"
    f" and ind(y <= m)*({_W}) == 0 and ind(y <= m)*(f(y) - g(y)) == ind(y <= m)*(f(m) - g(m))",
    given=["convex(f)", "convex(g)", "m <= y <= x", "m < x", "f(m) <= f(y)", "g(x) <= f(m) < f(x)"],
    steps=[
        "(x - m)*f(y) <= (x - y)*f(m) + (y - m)*f(x)",
        "(x - m)*g(y) <= (x - y)*g(m) + (y - m)*g(x)",
        "f(y) <= f(x)",
        *in_case("y <= m", "y == m", "f(y) == f(m)", "g(y) == g(m)"),
    ],
    title="Where f has risen, g is far from f, there or at the minimum",
    ours=True,
)

_SQUARES = ["W^2 <= B^2*(1 - I)", "p*(1 - p)*W^2 <= (1 - p)*H^2 + p*a^2 - a^2*I"]

squares = step(
    "bdkp/local-to-global/squares",
    " and ".join(_SQUARES),
    given=["0 <= W <= B", "W <= abs(H) + abs(a)", "I = ind(y <= m)", "I*W == 0", "I*H == I*a", "0 <= p <= 1"],
    steps=[
        "p*(1 - p)*(abs(H) + abs(a))^2 <= (1 - p)*H^2 + p*a^2",
        "W^2 <= (abs(H) + abs(a))^2",
        "p*(1 - p)*W^2 <= (1 - p)*H^2 + p*a^2",
    ],
    title="Squaring, where I says that the point is the minimum, H is f − g, and W is the rise of f, rescaled",
    ours=True,
)

in_the_mean = step(
    "bdkp/local-to-global/mean",
    "p*c^2*E(F^2) <= E(H^2)",
    given=[*(each.replace("W^2", "(c*F)^2") for each in _SQUARES), "p == E(I)", "0 <= p <= 1"],
    random=["F", "H", "I"],
    steps=[
        "E(H^2) >= 0",
        "c^2*E(F^2) <= B^2*(1 - E(I))",
        "p*(1 - p)*c^2*E(F^2) <= (1 - p)*E(H^2) + p*a^2 - a^2*E(I)",
        "(1 - p)*(E(H^2) - p*c^2*E(F^2)) >= 0",
        "c^2*E(F^2) <= B^2*(1 - p)",
        *in_case("p < 1", "p*c^2*E(F^2) <= E(H^2)"),
        *in_case("p >= 1", "c^2*E(F^2) <= 0", "p*c^2*E(F^2) <= E(H^2)"),
    ],
    title="Averaging over the point, where W is c times the rise F",
    ours=True,
)

_RISE = "(f(Y) - f(m))"
_VALUES = "B = f(x) - g(x); H = f(Y) - g(Y); a = f(m) - g(m); p = P(Y <= m)"

lemma = step(
    "bdkp/local-to-global",
    "E((f(Y) - g(Y))^2)/(f(x) - g(x))^2 >= P(Y <= m)*E((f(Y) - f(m))^2)/(f(x) - f(m))^2",
    given=["convex(f)", "convex(g)", "m <= Y <= x", "m < x", "f(m) <= f(Y)", "g(x) <= f(m) < f(x)"],
    random=["Y"],
    steps="0 <= P(Y <= m) <= 1",
    uses=[
        (at_a_point, "y = Y; x = x; m = m; f = f; g = g"),
        (squares, f"{_VALUES}; y = Y; m = m; W = {_SCALE}*{_RISE}"),
        (in_the_mean, f"{_VALUES}; I = ind(Y <= m); c = {_SCALE}; F = {_RISE}"),
    ],
    title="Lemma 6: a gap between f and g at one point shows along the way to the minimum of f",
    headline=True,
)
