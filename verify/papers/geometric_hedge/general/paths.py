"""§3.3 along one path of Algorithm 1, with no probability yet.

At the point k in round t, m is the gain G·x, u its estimate Ĝ·x, v is xᵀC⁻¹x, w the weight and p the probability. The
weights of the spanner, which are 1/n on the basis, are s. Lines 2, 4 and 9 of the algorithm are conditions.
"""

from functools import partial

from verify.papers.declaring import auxiliary, proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.general import deviations, potential
from verify.papers.geometric_hedge.general.deviations import SHORTFALL, WORST_SHORTFALL
from verify.papers.steps import POINTS, ROUNDS, each, exchange, over_points, over_rounds

step = partial(auxiliary, source=PAPER.at("§3.3"))

OPTIMISTIC = "(u[t, k] + alpha/sqrt(T)*v[t, k])"
WEIGHT = over_points("w[t, k]")
UPDATE = [
    "c > 0",
    *each(POINTS, "w[1, k] == c"),
    *each(ROUNDS, *each(POINTS, f"w[t + 1, k] == w[t, k]*exp(eta*{OPTIMISTIC})")),
]
MIXTURE = ["s in simplex(K)", *each(ROUNDS, *each(POINTS, "p[t, k] == (1 - gamma)*w[t, k]/W[t] + gamma*s[k]"))]
TOTAL_WEIGHT = f"W[t] = {WEIGHT}"
GROWTH = "log(W[T + 1]/W[1])"
BEST_GAIN = f"max({over_rounds('m[t, k]')} for {POINTS})"
RARELY_SHORT = each(POINTS, f"{over_rounds(SHORTFALL)} <= b")
POSITIVE = [*each(POINTS, *each("t in 1..T + 1", "w[t, k] > 0")), *each("t in 1..T + 1", "W[t] > 0")]

growth = proved(
    "ghp/eq-16/repaired/general",
    f"W[1] > 0 and W[T + 1] > 0 and {GROWTH} >= eta*({BEST_GAIN} - b) - ln(K)",
    given=["T >= 1", "K >= 1", "eta > 0", TOTAL_WEIGHT, *UPDATE, *RARELY_SHORT],
    steps=[
        *POSITIVE,
        "W[1] == K*c",
        *each(
            POINTS,
            *each(ROUNDS, f"log(w[t + 1, k]) - log(w[t, k]) == eta*m[t, k] - eta*({SHORTFALL})"),
            f"{over_rounds('log(w[t + 1, k]) - log(w[t, k])')} "
            f"== eta*{over_rounds('m[t, k]')} - eta*{over_rounds(SHORTFALL)}",
            f"{over_rounds('log(w[t + 1, k]) - log(w[t, k])')} == log(w[T + 1, k]) - log(c)",
            "w[T + 1, k] <= W[T + 1]",
            "log(w[T + 1, k]) <= log(W[T + 1])",
            f"{over_rounds('m[t, k]')} <= b + (log(W[T + 1]) - log(c))/eta",
        ),
        f"{BEST_GAIN} <= b + (log(W[T + 1]) - log(c))/eta",
        f"{GROWTH} == log(W[T + 1]) - log(c) - ln(K)",
    ],
    title="(16) with W_{T+1}, from the update rule, wherever no point's optimistic estimate falls short by more than b",
    source=PAPER.at("(16)"),
)

TRACE = each(ROUNDS, f"{over_points('p[t, k]*v[t, k]')} <= n")
MEAN, MEAN_SQUARE = over_points("p[t, k]*u[t, k]"), over_points("p[t, k]*u[t, k]^2")
_MEAN_V, _SQUARE_V = over_points("p[t, k]*v[t, k]"), over_points("p[t, k]*v[t, k]^2")
_SPANNER = over_points(f"s[k]*{OPTIMISTIC}")
_ROUND = (
    over_points(f"p[t, k]*({OPTIMISTIC} + 2*eta*(u[t, k]^2 + (alpha/sqrt(T))^2*v[t, k]^2))") + f" - gamma*{_SPANNER}"
)
OTHER_TERMS = "alpha*n*sqrt(T) + 2*alpha^2*eta*n^3/gamma"
_TERMS = f"{over_rounds(MEAN)} + 2*eta*{over_rounds(MEAN_SQUARE)} + {OTHER_TERMS}"
RATES = ["n >= 1", "T >= 1", "K >= 1", "0 < gamma < 1", "eta > 0", "3*n^2*eta <= gamma", "0 < alpha <= 2*sqrt(T)"]
RUN = [*RATES, TOTAL_WEIGHT, *UPDATE, *MIXTURE, *deviations.GAINS, *deviations.BOUNDED, *TRACE]

exponent = step(
    "ghp/theorem-2.1/general/exponent",
    "eta*(u + alpha/sqrt(T)*v) <= 1",
    given=[*(text for text in RATES if "K" not in text), "u <= n^2/gamma", "0 <= v <= n^2/gamma"],
    steps=["alpha/sqrt(T) <= 2", "alpha/sqrt(T)*v <= 2*v", "eta*n^2/gamma <= 1/3"],
    title="§3.2: by Lemma 3.1, no exponent of the update exceeds 1",
)

spanner_term = step(
    "ghp/theorem-2.1/general/spanner",
    f"{over_rounds(over_points('s[k]*z[t, k]'))} >= -b",
    given=["T >= 1", "s in simplex(K)", *deviations.GAINS, *each(POINTS, f"{over_rounds('m[t, k] - z[t, k]')} <= b")],
    steps=[
        *each(POINTS, f"{over_rounds('z[t, k]')} >= -b"),
        f"{over_points('s[k]*' + over_rounds('z[t, k]'))} >= -b*{over_points('s[k]')}",
        *exchange(over_points("s[k]*z[t, k]"), ROUNDS, "s[k]*z[t, k]", POINTS, "s[k]*" + over_rounds("z[t, k]"))[1:],
    ],
    title="The spanner's term in (7) costs no more than the optimistic estimates z fall short of the gains m",
)

upper_bound = step(
    "ghp/eq-15/general",
    f"{GROWTH} <= eta/(1 - gamma)*({_TERMS} + gamma*b)",
    given=[*RUN, *RARELY_SHORT],
    uses=[
        (exponent, "u = u[t, k]; v = v[t, k]; for t in 1..T"),
        (potential.summed, "a = alpha/sqrt(T)"),
        (spanner_term, f"z[t, k] = {OPTIMISTIC}"),
        (potential.fourth_term, "n = n"),
    ],
    steps=[
        *POSITIVE,
        "W[1] > 0",
        "W[T + 1] > 0",
        *each(ROUNDS, *each(POINTS, "w[t, k]/W[t] > 0", "p[t, k] >= 0")),
        *each(
            ROUNDS,
            f"{_ROUND} == {MEAN} + alpha/sqrt(T)*{_MEAN_V} + 2*eta*{MEAN_SQUARE} + 2*alpha^2*eta/T*{_SQUARE_V}"
            f" - gamma*{_SPANNER}",
        ),
        f"{over_rounds(_ROUND)} == {over_rounds(MEAN)} + alpha/sqrt(T)*{over_rounds(_MEAN_V)}"
        f" + 2*eta*{over_rounds(MEAN_SQUARE)} + 2*alpha^2*eta/T*{over_rounds(_SQUARE_V)}"
        f" - gamma*{over_rounds(_SPANNER)}",
        f"{over_rounds(_MEAN_V)} <= n*T",
        f"alpha/sqrt(T)*{over_rounds(_MEAN_V)} <= alpha*n*sqrt(T)",
        f"{over_rounds(_ROUND)} <= {_TERMS} + gamma*b",
    ],
    title="(7) with its second and fourth terms and the spanner's bounded, along any path",
)

combined = step(
    "ghp/theorem-2.1/general/combined",
    "G <= F + b + L/eta + T*gamma",
    given=[
        "X <= eta/(1 - gamma)*(F + gamma*b)",
        "X >= eta*(G - b) - L",
        "G <= T",
        "L >= 0",
        "eta > 0",
        "0 < gamma < 1",
    ],
    steps=["(1 - gamma)*X/eta <= F + gamma*b", "(1 - gamma)*(G - b - L/eta) <= (1 - gamma)*X/eta"],
    title="§3.3: the two bounds on X = ln(W_{T+1}/W₁) bound the best gain G",
)

REST = f"{OTHER_TERMS} + ln(K)/eta + T*gamma"

regret = step(
    "ghp/theorem-2.1/general/path",
    f"{BEST_GAIN} <= {over_rounds(MEAN)} + 2*eta*{over_rounds(MEAN_SQUARE)} + {WORST_SHORTFALL} + {REST}",
    given=RUN,
    uses=[
        (growth, f"b = {WORST_SHORTFALL}"),
        (upper_bound, f"b = {WORST_SHORTFALL}"),
        (
            combined,
            f"X = {GROWTH}; G = {BEST_GAIN}; F = {_TERMS}; b = {WORST_SHORTFALL}; L = ln(K)",
        ),
    ],
    steps=[
        *each(POINTS, f"{over_rounds('m[t, k]')} <= T"),
        f"{BEST_GAIN} <= T",
        *each(POINTS, f"{over_rounds(SHORTFALL)} <= {WORST_SHORTFALL}"),
    ],
    title="§3.3: along any path, the best gain is at most the first and third terms of (7), the most that an "
    "optimistic estimate falls short, and a constant",
)
