"""§2.2, for every posterior α. The losses are shifted so that f is 0 at its minimiser x*."""

from verify.papers.bubeck_eldan import PAPER
from verify.papers.declaring import proved
from verify.papers.steps import each

NET = "i in 1..K"
POSTERIOR = ["K >= 1", "alpha in simplex(K)"]
SHORTFALL = f"L = sum(alpha[i]*z[i] for {NET})"
GOOD_SET = [*each(NET, "0 <= J[i] <= 1"), f"a = sum(alpha[i]*J[i] for {NET})"]
REGRET = "a*(f - L) + (1 - a)*(0 - L)"

regret = proved(
    "be/step-3-regret/general",
    f"a*sum(alpha[i]*(f - z[i]) for {NET}) + (1 - a)*sum(alpha[i]*(0 - z[i]) for {NET}) == abs(L) + a*f",
    given=[*POSTERIOR, SHORTFALL, "L <= 0"],
    steps=[
        f"sum(alpha[i]*(f - z[i]) for {NET}) == f*sum(alpha[i] for {NET}) - L",
        f"sum(alpha[i]*(0 - z[i]) for {NET}) == -L",
    ],
    title="Step 3: the regret of playing x̄ with any probability a, where f = f(x̄) and z[i] = f_i(x̄_i)",
    source=PAPER.at("§2.2, Step 3"),
)

SEPARATED = [
    *GOOD_SET,
    "theta > 0",
    "epsilon > 0",
    "v_star >= 0",
    *each(NET, "abs(F[i] - f) >= J[i]*theta*max(epsilon, f)"),
    f"v = sum(alpha[i]*(F[i] - f)^2 for {NET})",
]
WITHIN = f"sum(alpha[i]*J[i]*(F[i] - f)^2 for {NET})"
INFORMATION = [
    *each(NET, "J[i]*(F[i] - f)^2 >= J[i]*(theta*max(epsilon, f))^2"),
    "0 <= a <= 1",
    f"v >= {WITHIN} >= (theta*max(epsilon, f))^2*a",
    f"a*v + (1 - a)*v_star >= a*v >= a*{WITHIN} >= (a*theta*max(epsilon, f))^2",
    "sqrt(a*v + (1 - a)*v_star) >= a*theta*max(epsilon, f)",
]

information = proved(
    "be/step-3-information/general",
    f"sqrt(a*v + (1 - a)*v_star) >= sqrt(a*v) >= sqrt(a*{WITHIN}) >= a*theta*max(epsilon, f)",
    given=[*POSTERIOR, *SEPARATED],
    integers=["J"],
    steps=INFORMATION[:-1],
    title="Step 3: the information of the two points, where F[i] = f_i(x̄), J[i] is 1 on J, and θ is as in (8)",
    source=PAPER.at("§2.2, Step 3"),
)

ratio = proved(
    "be/eq-6/general",
    f"{REGRET} <= (1 + 1/m)/theta*sqrt(a*v + (1 - a)*v_star)",
    given=[*POSTERIOR, *SEPARATED, "L < 0", "f >= 0", "m > 0", "a*epsilon >= m*(-L)"],
    integers=["J"],
    steps=[*INFORMATION, f"{REGRET} <= (1 + 1/m)*a*max(epsilon, f)"],
    title="(6) with C = (1 + 1/m)/θ, from what Steps 1 and 2 find: a point with the threshold θ, and α(J) ≥ m|L|/ε",
    source=PAPER.at("(6)"),
)

good_point = proved(
    "be/eq-8/general",
    f"b >= m*sum(alpha[i] for {NET})",
    given=[
        "K >= 1",
        *each(NET, "alpha[i] >= 0", "P(gap[i] >= theta) >= m"),
        f"sum(alpha[i]*ind(gap[i] >= theta) for {NET}) <= b",
    ],
    random=["gap"],
    steps=[
        f"m*sum(alpha[i] for {NET}) <= sum(E(alpha[i]*ind(gap[i] >= theta)) for {NET})",
        f"E(sum(alpha[i]*ind(gap[i] >= theta) for {NET})) == sum(E(alpha[i]*ind(gap[i] >= theta)) for {NET})",
        f"E(sum(alpha[i]*ind(gap[i] >= theta) for {NET})) <= b",
    ],
    title="(8) from Theorem 1: if a random point separates each f_i of I from f with probability m, "
    "the largest α(J) that a point has, b, is at least m·α(I)",
    source=PAPER.at("§2.2, Step 2"),
)

depth_with_mass = proved(
    "be/eq-7/general",
    "b >= L/(2*log(2/L))",
    given=[
        *POSTERIOR,
        f"L <= sum(alpha[i]*y[i] for {NET})",
        "0 < L <= 1",
        "b >= 0",
        *each("i in 1..K - 1", "y[i + 1] <= y[i]"),
        *each(NET, "L/2 <= y[i] <= 1"),
        "M[i] = sum(alpha[j] for j in 1..i)",
        *each(NET, "(y[i] - L/2)*(y[i]*M[i] - b) <= 0"),
    ],
    steps=[
        *each(NET, "M[i] >= 0"),
        *each(
            "i in 1..K - 1",
            "(y[i] - y[i + 1])*(y[i]*M[i] - b) <= 0",
            "(y[i] - y[i + 1])/y[i] <= log(y[i]) - log(y[i + 1])",
            "M[i]*(y[i] - y[i + 1]) <= b*(y[i] - y[i + 1])/y[i]",
            "M[i]*(y[i] - y[i + 1]) <= b*(log(y[i]) - log(y[i + 1]))",
        ),
        *each(NET, "sum(alpha[j]*y[j] for j in 1..i) <= M[i]*y[i] - b*log(y[i])"),
        "L <= y[K] - b*log(y[K])",
        "(y[K] - L/2)*(y[K] - b) <= 0",
        "y[K] - L/2 <= b*(y[K] - L/2)/y[K]",
        "(y[K] - L/2)/y[K] <= log(y[K]) - log(L/2)",
        "y[K] - L/2 <= b*(log(y[K]) - log(L/2))",
        "L/2 <= b*log(2/L)",
    ],
    title="(7), for the depths y[i] = max(−f_i(x̄_i), L/2) in falling order: the largest ε·α(I) over the depths "
    "ε > L/2, b, is at least L/(2 log(2/L))",
    source=PAPER.at("§2.2, Step 1"),
)
