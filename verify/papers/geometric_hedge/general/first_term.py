"""§3.2.1, for every dimension, decision set and distribution.

From (10) on, the points are written in an eigenbasis of C: b[k, i] is βᵢ(x[k]), and the eigenvalues are as in (8).
"""

from functools import partial

from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.general import estimates
from verify.papers.geometric_hedge.general.estimates import ROUND, ROWS, SECOND_MOMENT, SOLVED, form, image, mean
from verify.papers.steps import POINTS, each, exchange

general = partial(proved, source=PAPER.at("§3.2.1"))

EIGENVECTOR = [*ROUND, "v in reals(n)", "C*v == lambda*v", "norm(v)^2 == 1"]
EQ_8 = [*image("v"), *form("v", "v"), "dot(v, C*v) == lambda*norm(v)^2", f"{mean('dot(v, x[k])^2')} == lambda"]

second_moments = general(
    "ghp/eq-8/general",
    EQ_8[-1],
    given=EIGENVECTOR,
    steps=EQ_8[:-1],
    title="(8), for any unit eigenvector v of C",
)

mean_projections = general(
    "ghp/eq-9/general",
    f"abs({mean('dot(v, x[k])')}) <= sqrt(lambda)",
    given=EIGENVECTOR,
    steps=[*EQ_8, f"{mean('dot(v, x[k])')}^2 <= {mean('dot(v, x[k])^2')}"],
    title="(9), for any unit eigenvector v of C",
)

EIGENBASIS = [
    "p in simplex(K)",
    "n >= 1",
    *each(ROWS, f"lambda[i] == {mean('b[k, i]^2')}", "lambda[i] > 0", f"m[i] == {mean('b[k, i]')}"),
    "a[k, i] = b[k, i]*m[i]/lambda[i]",
]
SUM, SQUARES = f"sum(a[k, i] for {ROWS})", f"sum(a[k, i]^2 for {ROWS})"
MOMENTS = f"sum({mean('b[k, i]^2')}*m[i]^2/lambda[i]^2 for {ROWS})"
ESTIMATES = [
    *each(POINTS, "0 <= g[k] <= 1", f"Y[k] == g[k]*sum(p[l]*sum(b[k, i]*b[l, i]/lambda[i] for {ROWS}) for l in 1..K)"),
    f"mu == {mean('Y[k]')}",
]
IN_BASIS = each(
    POINTS,
    *exchange(
        f"p[l]*sum(b[k, i]*b[l, i]/lambda[i] for {ROWS})",
        "l in 1..K",
        "p[l]*b[k, i]*b[l, i]/lambda[i]",
        ROWS,
        "a[k, i]",
    ),
    f"Y[k] == g[k]*{SUM}",
)
EQ_9 = each(ROWS, f"{mean('b[k, i]')}^2 <= {mean('b[k, i]^2')}", "m[i]^2 <= lambda[i]")

variance = general(
    "ghp/eq-10/general",
    f"{mean('(Y[k] - mu)^2')} <= {mean('Y[k]^2')} == {mean(f'(g[k]*{SUM})^2')} <= {mean(f'{SUM}^2')}",
    given=[*EIGENBASIS, *ESTIMATES],
    steps=[
        *IN_BASIS,
        f"{mean('(Y[k] - mu)^2')} == {mean('Y[k]^2')} - 2*mu*{mean('Y[k]')} + mu^2*sum(p[k] for {POINTS})",
    ],
    title="(10) in an eigenbasis of C, where Y[k] is the mean of Ĝ·x under p if x[k] is drawn",
)

square_of_sum = general(
    "ghp/eq-11/general",
    f"{mean(f'{SUM}^2')} <= n*{mean(SQUARES)}",
    given=["p in simplex(K)", "n >= 1"],
    steps=each(POINTS, f"{SUM}^2 <= n*{SQUARES}"),
    title="(11), for any numbers aᵢ",
)

law_of_draw = general(
    "ghp/eq-12/general",
    f"n*{mean(SQUARES)} == n*sum(c[i]^2*{mean('b[k, i]^2')} for {ROWS})",
    given=["p in simplex(K)", "n >= 1", "a[k, i] = c[i]*b[k, i]"],
    steps=exchange(f"p[k]*{SQUARES}", POINTS, "p[k]*a[k, i]^2", ROWS, f"c[i]^2*{mean('b[k, i]^2')}"),
    title="(12), for any numbers b[k, i] = βᵢ(x[k]) and c[i] = E βᵢ(x)/λᵢ",
)

variance_bound = general(
    "ghp/eq-13/general",
    f"n*{MOMENTS} <= n^2",
    given=EIGENBASIS[:-1],
    steps=[*EQ_9, *each(ROWS, f"{mean('b[k, i]^2')}*m[i]^2/lambda[i]^2 <= 1"), f"{MOMENTS} <= n"],
    title="(13) in an eigenbasis of C",
)

y_range = general(
    "ghp/y-range/general",
    f"all(abs(Y[k]) <= n^2/sqrt(gamma) and abs(Y[k] - mu) <= 2*n^2/sqrt(gamma) for {POINTS})",
    given=[*EIGENBASIS, *ESTIMATES, "gamma > 0", *each(ROWS, "lambda[i] >= gamma/n", *each(POINTS, "b[k, i]^2 <= n"))],
    steps=[
        *IN_BASIS,
        *EQ_9,
        *each(ROWS, "(m[i]/lambda[i])^2 <= 1/lambda[i]", "(m[i]/lambda[i])^2 <= n/gamma"),
        *each(POINTS, *each(ROWS, "a[k, i]^2 <= n^2/gamma", "-n/sqrt(gamma) <= a[k, i] <= n/sqrt(gamma)")),
        *each(POINTS, *(f"-n^2/sqrt(gamma) <= {each} <= n^2/sqrt(gamma)" for each in (SUM, "Y[k]"))),
        "-n^2/sqrt(gamma) <= mu <= n^2/sqrt(gamma)",
    ],
    title="§3.2.1: the range of Y, in an eigenbasis of C with eigenvalues at least γ/n, for points of norm at most √n",
)

# Y is g·xᵀC⁻¹y for the mean y of the points, so it needs no basis.
AT_THE_MEAN = [*ROUND, f"y = {mean('x[k]')}", *SOLVED[1:]]
_FORM = "dot(w, x[k])"

form_at_mean = general(
    "ghp/eq-13/general/mean",
    f"{mean(f'{_FORM}^2')} <= 1",
    given=AT_THE_MEAN,
    steps=[
        *SECOND_MOMENT,
        *exchange(f"{mean('x[k, i]')}*w[i]", ROWS, "p[k]*x[k, i]*w[i]", POINTS, f"p[k]*{_FORM}"),
        f"{mean(_FORM)}^2 <= {mean(f'{_FORM}^2')}",
        f"{mean(f'{_FORM}^2')} == {mean(_FORM)}",
    ],
    title="xᵀC⁻¹y has a mean square of at most 1, where y is the mean of the points and w = C⁻¹y",
    ours=True,
)

_Y = [*each(POINTS, "0 <= g[k] <= 1"), f"Y[k] = g[k]*{_FORM}", f"mu = {mean('Y[k]')}"]

variance_in_any_basis = general(
    "ghp/eq-13/general/any-basis",
    f"{mean('(Y[k] - mu)^2')} <= {mean('Y[k]^2')} <= 1",
    given=[*AT_THE_MEAN, *_Y],
    uses=[(form_at_mean, "w = w")],
    steps=[
        f"{mean('(Y[k] - mu)^2')} == {mean('Y[k]^2')} - 2*mu*{mean('Y[k]')} + mu^2*sum(p[k] for {POINTS})",
        f"{mean('Y[k]^2')} <= {mean(f'{_FORM}^2')}",
    ],
    title="(10) to (13) with no eigenbasis: the variance of Y is at most 1, where n² is printed",
)

short_vectors = general(
    "ghp/y-range/general/product",
    "-n^2/sqrt(gamma) <= g*dot(w, x) <= n^2/sqrt(gamma)",
    given=["w in reals(n)", "x in reals(n)", "gamma > 0", "0 <= g <= 1", "norm(x)^2 <= n", "norm(w)^2 <= n/gamma"],
    steps=[
        "dot(w, x)^2 <= norm(w)^2*norm(x)^2",
        "dot(w, x)^2 <= n^2/gamma",
        "n^2/gamma <= (n^2/sqrt(gamma))^2",
        "-n^2/sqrt(gamma) <= dot(w, x) <= n^2/sqrt(gamma)",
    ],
    title="§3.2.1: the range of Y, by Cauchy-Schwarz",
    ours=True,
)

range_in_any_basis = general(
    "ghp/y-range/general/any-basis",
    f"all(abs(Y[k]) <= n^2/sqrt(gamma) and abs(Y[k] - mu) <= 2*n^2/sqrt(gamma) for {POINTS})",
    given=[*AT_THE_MEAN, *estimates.SPANNER, *_Y, *each(POINTS, "norm(x[k])^2 <= n")],
    uses=[(form_at_mean, "w = w"), (estimates.explored, "w = w"), (short_vectors, "x = x[k]; g = g[k]")],
    steps=["norm(w)^2 <= n/gamma", "-n^2/sqrt(gamma) <= mu <= n^2/sqrt(gamma)"],
    title="§3.2.1: the range of Y with no eigenbasis, for points of norm at most √n",
)
