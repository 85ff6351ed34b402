"""One round of Algorithm 1, for every dimension, decision set and distribution.

D is x[1], …, x[K], and p is the law of the draw. C⁻¹y is written as the w with C·w = y, and C⁻¹ as the M with M·C = I.
"""

from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.steps import POINTS, each, exchange

ROWS, COLUMNS = "i in 1..n", "j in 1..n"
ROUND = ["p in simplex(K)", "x[k] in reals(n)", "C in reals(n, n)", f"C == sum(p[k]*outer(x[k], x[k]) for {POINTS})"]
INVERSE = ["M in reals(n, n)", "M*C == identity(n)"]
SOLVED = ["y in reals(n)", "w in reals(n)", "C*w == y"]
GAINS = ["G in reals(n)", "g[k] = dot(G, x[k])"]


def mean(term: str) -> str:
    return f"sum(p[k]*{term} for {POINTS})"


def image(v: str) -> list[str]:
    """Steps that write C·v as the mean of (v·x)x."""
    term, after = f"p[k]*x[k, i]*x[k, j]*{v}[j]", f"p[k]*x[k, i]*dot({v}, x[k])"
    return each(ROWS, *exchange(f"C[i, j]*{v}[j]", COLUMNS, term, POINTS, after))


def form(u: str, v: str) -> list[str]:
    """Steps that go on from `image(v)`, and write uᵀCv as the mean of (u·x)(v·x)."""
    term, after = f"{u}[i]*p[k]*x[k, i]*dot({v}, x[k])", f"p[k]*dot({u}, x[k])*dot({v}, x[k])"
    return exchange(f"{u}[i]*entry(C*{v}, i)", ROWS, term, POINTS, after)


SECOND_MOMENT = [*image("w"), *form("w", "w"), "dot(w, C*w) == dot(y, w)", f"{mean('dot(w, x[k])^2')} == dot(y, w)"]

unbiased = proved(
    "ghp/unbiased/general",
    f"{mean('g[k]*dot(w, x[k])')} == dot(G, y)",
    given=[*ROUND, *SOLVED, *GAINS],
    steps=[*image("w"), *form("G", "w"), "dot(G, C*w) == dot(G, y)"],
    title="§3.1: in every direction y, the estimate Ĝ·y = g·xᵀC⁻¹y has the mean G·y",
    source=PAPER.at("§3.1"),
)

trace = proved(
    "ghp/lemma-3.1/general/trace",
    f"{mean('dot(x[k], M*x[k])')} == n",
    given=[*ROUND, *INVERSE],
    steps=[
        *each(
            ROWS,
            *exchange(
                "M[i, j]*C[j, i]", COLUMNS, "M[i, j]*p[k]*x[k, j]*x[k, i]", POINTS, "p[k]*x[k, i]*entry(M*x[k], i)"
            ),
        ),
        *exchange("entry(M*C, i, i)", ROWS, "p[k]*x[k, i]*entry(M*x[k], i)", POINTS, "p[k]*dot(x[k], M*x[k])"),
        f"sum(entry(M*C, i, i) for {ROWS}) == n",
    ],
    title="Lemma 3.1: the mean of xᵀC⁻¹x under p is n, where M is C⁻¹",
    source=PAPER.at("Lemma 3.1"),
)

SPANNER = [
    "0 < gamma <= 1",
    "1 <= n <= K",
    *each("k in 1..n", "p[k] >= gamma/n", *each(ROWS, "x[k, i] == ind(i == k)")),
]
EXPLORED = [
    *each("k in 1..n", f"dot(w, x[k]) == sum(if(i == k, w[i], 0) for {ROWS})", "dot(w, x[k]) == w[k]"),
    "gamma/n*norm(w)^2 <= sum(p[k]*dot(w, x[k])^2 for k in 1..n)",
    f"sum(p[k]*dot(w, x[k])^2 for k in 1..n) <= {mean('dot(w, x[k])^2')}",
]

explored = proved(
    "ghp/lemma-3.1/general/spanner",
    f"gamma/n*norm(w)^2 <= {mean('dot(w, x[k])^2')}",
    given=[*ROUND[:2], "w in reals(n)", *SPANNER],
    steps=EXPLORED,
    title="Lemma 3.1: exploring the spanner keeps the eigenvalues of C at least γ/n",
    source=PAPER.at("Lemma 3.1"),
)

bounds = proved(
    "ghp/lemma-3.1/general",
    "abs(g*dot(z, w)) <= n^2/gamma and 0 <= dot(y, w) <= n^2/gamma",
    given=[
        *ROUND,
        *SOLVED,
        *SPANNER,
        "z in reals(n)",
        *each(ROWS, "-1 <= y[i] <= 1", "-1 <= z[i] <= 1"),
        "0 <= g <= 1",
    ],
    steps=[
        *SECOND_MOMENT,
        *EXPLORED,
        "gamma/n*norm(w)^2 <= dot(y, w)",
        *each(ROWS, *(f"2*{u}[i]*w[i] <= gamma/n*w[i]^2 + n/gamma" for u in ("y", "z", "(-1)*z"))),
        *(f"2*{u} <= gamma/n*norm(w)^2 + n^2/gamma" for u in ("dot(y, w)", "dot(z, w)", "(-1)*dot(z, w)")),
        "0 <= dot(y, w) <= n^2/gamma",
        "-n^2/gamma <= dot(z, w) <= n^2/gamma",
    ],
    title="Lemma 3.1: for any points y and z of the cube, and w = C⁻¹y, the estimate g·zᵀC⁻¹y and yᵀC⁻¹y are bounded",
    source=PAPER.at("Lemma 3.1"),
)

ESTIMATE = [
    *ROUND,
    *SOLVED,
    *GAINS,
    *each(POINTS, "0 <= g[k] <= 1"),
    "u[k] = g[k]*dot(w, x[k])",
    "d[k] = dot(G, y) - u[k]",
]
MOMENTS = [
    *SECOND_MOMENT,
    *form("G", "w"),
    "dot(G, C*w) == dot(G, y)",
    f"{mean('u[k]')} == dot(G, y)",
    f"{mean('u[k]^2')} <= {mean('dot(w, x[k])^2')}",
    f"{mean('d[k]')} == dot(G, y)*sum(p[k] for {POINTS}) - {mean('u[k]')}",
    f"{mean('d[k]')} == 0",
    f"{mean('d[k]^2')} == dot(G, y)^2*sum(p[k] for {POINTS}) - 2*dot(G, y)*{mean('u[k]')} + {mean('u[k]^2')}",
    f"{mean('d[k]^2')} <= {mean('u[k]^2')} <= dot(y, w)",
]
EXPANDED = mean("(1 + s*d[k] + s^2*d[k]^2)")
QUADRATIC = [
    f"{EXPANDED} == sum(p[k] for {POINTS}) + s*{mean('d[k]')} + s^2*{mean('d[k]^2')}",
    f"{EXPANDED} <= 1 + s^2*dot(y, w)",
]

variance = proved(
    "ghp/eq-3/general",
    f"{QUADRATIC[-1]} and {mean('u[k]')} == dot(G, y) and {MOMENTS[-1]}",
    given=ESTIMATE,
    steps=[*MOMENTS, *QUADRATIC],
    title="(3), for any rate s, where the draw x[k] gives y the estimate u[k] = g·xᵀC⁻¹y, with the error d[k]",
    source=PAPER.at("§3.1"),
)

start = proved(
    "ghp/z1/repaired/general",
    f"{mean('exp(s*d[k])')}*exp(-s*alpha/(2*sqrt(T))*v) <= 1",
    given=[
        "p in simplex(K)",
        f"{mean('d[k]')} == 0",
        f"{mean('d[k]^2')} <= v",
        "v >= 0",
        "T >= 1",
        "0 <= s <= alpha/(2*sqrt(T))",
        *each(POINTS, "s*d[k] <= 1"),
    ],
    steps=[
        QUADRATIC[0],
        f"{EXPANDED} <= 1 + s^2*v",
        *each(POINTS, "exp(s*d[k]) <= 1 + s*d[k] + s^2*d[k]^2"),
        f"{mean('exp(s*d[k])')} <= {EXPANDED}",
        "1 + s^2*v <= exp(s^2*v)",
        "s^2*v <= s*alpha/(2*sqrt(T))*v",
        f"{mean('exp(s*d[k])')} <= exp(s*alpha/(2*sqrt(T))*v)",
    ],
    title="§3.1: E Z₁ ≤ 1 for any rate s ≤ α/(2√T), if the errors d meet (3) with v = xᵀC⁻¹x, and always sd ≤ 1",
    source=PAPER.at("§3.1"),
)

mean_square = proved(
    "ghp/eq-14/general",
    f"{mean('dot(g*w, x[k])^2')} == dot(g*w, C*(g*w)) == g^2*dot(y, w) <= dot(y, w)",
    given=[*ROUND, *SOLVED, "0 <= g <= 1"],
    steps=[
        *SECOND_MOMENT,
        *each(POINTS, "dot(g*w, x[k]) == g*dot(w, x[k])"),
        f"{mean('dot(g*w, x[k])^2')} == g^2*{mean('dot(w, x[k])^2')}",
        *each(ROWS, "entry(C*(g*w), i) == g*entry(C*w, i)"),
        "dot(g*w, C*(g*w)) == g^2*dot(w, C*w)",
        "dot(y, w) >= 0",
    ],
    title="(14), where the draw y has the gain g, and Ĝ = g·w for w = C⁻¹y",
    source=PAPER.at("§3.2.3"),
)
