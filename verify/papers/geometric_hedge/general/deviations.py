"""The three likely events of the proof of Theorem 2.1, for every horizon and probability space.

A conditional moment is given the sum so far. By the tower rule, moments that are given the whole past imply it.
"""

from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.general import martingales
from verify.papers.steps import POINTS, ROUNDS, each, over_rounds

CONFIDENCE = ["n >= 1", "T >= 1", "0 < gamma < 1", "0 < delta < 1", "l = ln(1/delta)"]


def so_far(term: str, last: str) -> str:
    """The sum of a term of the round t, over the rounds up to the last."""
    return f"sum({term.replace('[t', '[i')} for i in 1..{last})"


def centred(term: str) -> str:
    return f"E({term}, {so_far(term, 't - 1')}) == 0"


def variance_within(term: str, bound: str) -> str:
    return f"E(({term})^2, {so_far(term, 't - 1')}) <= {bound}"


def _walk(term: str, rate: str) -> str:
    """The values that make the sums of a term the walk of a lemma in martingales.py."""
    power = f"exp({rate}*{so_far(term, 't')})"
    return f"S[t] = {so_far(term, 't')}; Z[t] = {power}; z[t] = E({power}); s = {rate}"


DIFFERENCES = ["T >= 1", "c > 0", "l > 0", *each(ROUNDS, "-c <= Y[t] <= c", centred("Y[t]"))]

azuma = proved(
    "ghp/lemma-a.2/general/sum",
    f"P({over_rounds('Y[t]')} >= x) <= exp(-l)",
    given=[*DIFFERENCES, "x > 0", "x^2 == 2*T*c^2*l"],
    random="Y",
    uses=[
        (
            martingales.azuma,
            f"{_walk('Y[t]', '(x/(T*c^2))')}; h = (x/(T*c^2))^2*c^2/2; "
            "b = (exp(x/(T*c^2)*c) - exp(-(x/(T*c^2))*c))/(2*c)",
        )
    ],
    title="Lemma A.2 for any bounded martingale differences Y",
    source=PAPER.at("Lemma A.2"),
)

_RATE = "(x/(T*v + c*x/3))"
_CURVATURE = f"{_RATE}^2/(2*(1 - {_RATE}*c/3))"

bernstein = proved(
    "ghp/lemma-a.1/general/sum",
    f"P({over_rounds('Y[t]')} >= x) <= exp(-l)",
    given=[*DIFFERENCES, "v > 0", *each(ROUNDS, variance_within("Y[t]", "v")), "x = sqrt(2*T*v*l) + 2*l*c/3"],
    random="Y",
    uses=[
        (martingales.bernstein_rate, "V = T*v"),
        (martingales.bernstein, f"{_walk('Y[t]', _RATE)}; b = {_CURVATURE}; h = {_CURVATURE}*v"),
    ],
    title="Lemma A.1 for any bounded martingale differences Y",
    source=PAPER.at("Lemma A.1"),
)

ERROR, LUCK = "Y[t] - mu[t]", "mu[t] - g[t]"
UNBIASED = each(ROUNDS, centred(ERROR))
VARIANCE = each(ROUNDS, variance_within(ERROR, "n^2"))
RANGE = each(ROUNDS, f"-2*n^2/sqrt(gamma) <= {ERROR} <= 2*n^2/sqrt(gamma)")
DRAWN_GAIN = each(ROUNDS, f"-1 <= {LUCK} <= 1", centred(LUCK))
EXCESS = f"{over_rounds('Y[t]')} - {over_rounds('g[t]')}"
FIRST_BOUND = "(n + 1)*sqrt(2*T*l) + 8/3*l*n^2*gamma^(-1/2)"
_LEVEL = "sqrt(2*T*n^2*l) + 2*l*(4*n^2/sqrt(gamma))/3"

first_term = proved(
    "ghp/lemma-3.3/general",
    f"P({EXCESS} <= {FIRST_BOUND}) >= 1 - 2*delta",
    given=[*CONFIDENCE, *UNBIASED, *VARIANCE, *RANGE, *DRAWN_GAIN],
    random=["Y", "mu", "g"],
    uses=[
        (bernstein, f"Y[t] = {ERROR}; c = 4*n^2/sqrt(gamma); v = n^2"),
        (azuma, f"Y[t] = {LUCK}; c = 1; x = sqrt(2*T*l)"),
    ],
    steps=[
        "exp(-l) == delta",
        f"{_LEVEL} + sqrt(2*T*l) <= {FIRST_BOUND}",
        f"{EXCESS} == {over_rounds(ERROR)} + {over_rounds(LUCK)}",
    ],
    title="Lemma 3.3 from (13) and the range of Y, where Y and μ are the means of Ĝ·x and G·x, and g is the gain",
    source=PAPER.at("Lemma 3.3"),
)

DRAWN_VARIANCE = each(ROUNDS, "0 <= q[t] <= n^2/gamma", centred("q[t] - n"))
MEAN_SQUARE = each(ROUNDS, "Q[t] <= q[t]")
THIRD_BOUND = "n*T + sqrt(2*l)*sqrt(T)*n^2/gamma"

third_term = proved(
    "ghp/term-3/general",
    f"P({over_rounds('Q[t]')} <= {THIRD_BOUND}) >= 1 - delta",
    given=[*CONFIDENCE, *DRAWN_VARIANCE, *MEAN_SQUARE],
    random=["q", "Q"],
    uses=[(azuma, "Y[t] = q[t] - n; c = n^2/gamma; x = sqrt(2*l)*sqrt(T)*n^2/gamma")],
    steps=["exp(-l) == delta", f"{over_rounds('Q[t]')} <= n*T + {over_rounds('q[t] - n')}"],
    title="§3.2.3 from Lemma 3.1, for any Q that is at most q = xₜᵀC⁻¹xₜ, as the mean of (Ĝ·x)² is by (14)",
    source=PAPER.at("§3.2.3"),
)

SHORTFALL = "m[t, k] - u[t, k] - alpha/sqrt(T)*v[t, k]"
_PAST = f"{so_far(SHORTFALL, 't - 1')}, m[t, k], v[t, k]"
GAINS = each(POINTS, *each(ROUNDS, "0 <= m[t, k] <= 1"))
BOUNDED = each(POINTS, *each(ROUNDS, "-n^2/gamma <= u[t, k] <= n^2/gamma", "0 <= v[t, k] <= n^2/gamma"))
MOMENTS = each(POINTS, *each(ROUNDS, f"E(u[t, k], {_PAST}) == m[t, k]", f"E(u[t, k]^2, {_PAST}) <= v[t, k]"))
RATE_CONDITION = "alpha*n^2/(gamma*sqrt(T)) <= 17.6"
_SMALL_RATE = ["n >= 1", "T >= 1", "gamma > 0", "alpha > 0", RATE_CONDITION]
WORST_SHORTFALL = f"max({over_rounds(SHORTFALL)} for {POINTS})"


def _one_point(text: str) -> str:
    return text.removeprefix("all(").removesuffix(f" for {POINTS})").replace(", k]", "]")


optimism = proved(
    "ghp/lemma-3.2/repaired/general/sum",
    f"P({_one_point(over_rounds(SHORTFALL))} >= alpha*sqrt(T)) <= T*exp(-alpha^2/4)",
    given=[*_SMALL_RATE, *map(_one_point, [*GAINS, *BOUNDED, *MOMENTS])],
    random=["m", "u", "v"],
    uses=[
        (
            martingales.optimism,
            f"{_walk(_one_point(SHORTFALL), '(alpha/(4*sqrt(T)))')}; a = alpha/sqrt(T); r = n^2/gamma; h = 0; "
            "x = alpha*sqrt(T)",
        )
    ],
    title="The repaired Lemma 3.2 from Lemma 3.1 and (3), where m = G·x, u = Ĝ·x and v = xᵀC⁻¹x",
    source=PAPER.at("Lemma 3.2"),
)

everywhere = proved(
    "ghp/lemma-3.2/repaired/general/every-point",
    f"P({WORST_SHORTFALL} >= alpha*sqrt(T)) <= delta",
    given=[*_SMALL_RATE, "K >= 1", "T*exp(-alpha^2/4) <= delta/K", *GAINS, *BOUNDED, *MOMENTS],
    random=["m", "u", "v"],
    uses=[
        (optimism, "m[t] = m[t, k]; u[t] = u[t, k]; v[t] = v[t, k]"),
        ("union-bound", f"X[k] = {over_rounds(SHORTFALL)}; a = alpha*sqrt(T); p = T*exp(-alpha^2/4); n = K"),
    ],
    title="§3.3: the repaired Lemma 3.2 holds at all K points at once, by the union bound",
    source=PAPER.at("§3.3"),
)
