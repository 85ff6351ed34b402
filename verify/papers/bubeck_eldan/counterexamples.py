"""Counterexamples to "there is a constant c", each proved for every c.

A measure or a player that the paper may choose is a random variable here, so the proof covers every choice.
A constant function is written with 0*z, since `f(z) = 0` would be a condition at one point z.
"""

from verify.papers.bubeck_eldan import PAPER
from verify.papers.declaring import auxiliary

ON_THE_INTERVAL = ["0 <= x <= 1", "0 <= y <= 1", "0 <= t <= 1"]


def convex_and_lipschitz(*names: str) -> list[str]:
    """At the points of `ON_THE_INTERVAL`."""
    relations = ("{0}(t*x + (1 - t)*y) <= t*{0}(x) + (1 - t)*{0}(y)", "abs({0}(x) - {0}(y)) <= abs(x - y)")
    return [relation.format(name) for name in names for relation in relations]


THEOREM_1 = auxiliary(
    "be/theorem-1/counterexample",
    " and ".join(
        [
            *convex_and_lipschitz("f", "g"),
            "f(x) >= 0 and eps > 0 and g(0) < -eps",
            "P(abs(f(X) - g(X)) > c/(n^(15/2)*log(1 + n/eps))*max(eps, f(X))) < c/(n^3*log(1 + n/eps))",
        ]
    ),
    given=["c > 0", "n = 1", "eps = 1/c", "f(z) = 0*z", "g(z) = 0*z - eps - 1", "0 <= X <= 1", *ON_THE_INTERVAL],
    random=["X"],
    title="For every c, these f, g and ε on [0, 1] meet Theorem 1's hypotheses, and no law μ of X has the mass",
    source=PAPER.at("Theorem 1"),
    refutes="be/theorem-1/any-epsilon",
)

THEOREM_2 = auxiliary(
    "be/theorem-2/counterexample",
    " and ".join(
        [
            *convex_and_lipschitz("f", "g"),
            "0 <= f(x) <= 1 and 0 <= g(x) <= 1",
            "max(E(f(X) - f(0)), E(g(X) - g(1))) > c*n^11*log(T)^4*sqrt(T)",
        ]
    ),
    given=["c > 0", "n = 1", "T = 1", "f(z) = z", "g(z) = 1 - z", "0 <= X <= 1", *ON_THE_INTERVAL],
    random=["X"],
    title="For every c and every first play X on [0, 1], the regret exceeds the bound on one of the losses f and g",
    source=PAPER.at("Theorem 2"),
    refutes="be/theorem-2/any-horizon",
)

ONE_MEASUREMENT = auxiliary(
    "be/one-measurement/counterexample",
    "abs(P(X > 0) - P(Y > 0)) <= 1 and 1 < c*eps/log(eps)^(1/c)",
    given=["0 < c <= 1", "eps = exp(4/c^2)"],
    random=["X", "Y"],
    title="For every c, at this ε no test, with the statistics X under f and Y under g, reaches c·ε/log(ε)^(1/c)",
    source=PAPER.at("§1"),
    refutes="be/one-measurement/any-epsilon",
)

# With the first round's losses f_i, the best points of the net are h and 1 − h for f_2 and f_3. Any serves for f_1.
_WINDFALL = [
    "s = 2^(-k)",
    "p = s/k",
    "T = 64/s^2",
    "h = s/8",
    "f_1(z) = 0*z",
    "f_2(z) = 1/2 + s*(z - 1/2)",
    "f_3(z) = 1/2 - s*(z - 1/2)",
    "f(z) = p*f_1(z) + (1 - p)/2*f_2(z) + (1 - p)/2*f_3(z)",
    "d_1 = f(0) - f_1(1/2)",
    "d_2 = f(0) - f_2(h)",
    "d_3 = f(0) - f_3(1 - h)",
    "L = p*d_1 + (1 - p)/2*d_2 + (1 - p)/2*d_3",
    "eps = (1 - p)/2",
]

STEP_3 = auxiliary(
    "be/step-3-mass/counterexample",
    "f(x) == f(0) and L >= 1/sqrt(T) and L/2 <= eps <= 1 and d_1 >= eps and d_2 < eps and d_3 < eps"
    " and p >= L/(2*log(2/L)*eps) and p < c*L/(eps*log(1 + 1/eps)^2)",
    given=["c > 0", "k >= 2", "k*c >= 2", *_WINDFALL],
    integers=["k"],
    title="For every c, this ε meets (7) with α(I) = p, which is already below the bound on α(J). The losses f_i have "
    "the chances p, (1 − p)/2 and (1 − p)/2, d_i is −f_i(x̄_i) once f(x*) is 0, and L stands for |L|",
    source=PAPER.at("§2.2, Step 3"),
    refutes="be/step-3-mass/any-epsilon",
)
