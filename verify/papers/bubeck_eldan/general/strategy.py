"""Steps 1 to 3 of §2.2 joined: one round of the two-point strategy meets (6), given Theorem 1.

The losses are shifted so that f is 0 at x*. The net's points i are numbered by falling depth d[i] = −f_i(x̄_i), and L
stands for |L|. Theorem 1's measure has the weights mu[j] on N points, at which f and f_i are f[j] and F[i, j]. That
loses nothing, since only the masses of K sets matter. At x̄ they are h and H[i].
"""

import re
from functools import partial

from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.general import two_point
from verify.papers.bubeck_eldan.general.two_point import NET
from verify.papers.declaring import proved
from verify.papers.steps import each, exchange

general = partial(proved, source=PAPER.at("§2.2"))

SUPPORT = "j in 1..N"
EXPLORING = "t in 1..T if L[t] >= 1/sqrt(T)"


def over_net(term: str) -> str:
    return f"sum({term} for {NET})"


def over_support(term: str) -> str:
    return f"sum({term} for {SUPPORT})"


def weights(entry: str, over: str) -> list[str]:
    return [*each(over, f"{entry} >= 0"), f"sum({entry} for {over}) == 1"]


def in_round(text: str) -> str:
    """With the round t as the first index of each letter that depends on the history."""
    text = re.sub(r"\b(alpha|d|f|F|H|mu|y|I|J|good)\[", r"\1[t, ", text)
    return re.sub(r"\b(L|epsilon|theta|m|h|r|v)\b", r"\1[t]", text)


def when_exploring(*texts: str) -> list[str]:
    return each(EXPLORING, *map(in_round, texts))


_SHARE = over_support("mu[j]*good[i, j]")
_MASS = over_net("alpha[i]*good[i, j]")

good_point = general(
    "be/eq-8/general/weights",
    f"b >= m*{over_net('alpha[i]')}",
    given=[
        "K >= 1",
        "mu in simplex(N)",
        *each(NET, "alpha[i] >= 0", f"alpha[i]*({_SHARE} - m) >= 0"),
        *each(SUPPORT, f"{_MASS} <= b"),
    ],
    steps=[
        f"m*{over_net('alpha[i]')} <= {over_net(f'alpha[i]*{_SHARE}')}",
        *exchange(f"alpha[i]*{_SHARE}", NET, "alpha[i]*mu[j]*good[i, j]", SUPPORT, f"mu[j]*{_MASS}"),
        f"{over_support(f'mu[j]*{_MASS}')} <= b*{over_support('mu[j]')}",
    ],
    title="(8) from Theorem 1, for a measure with the weights μ: some point is good for the share m of the weights α",
)

DEEP, GOOD = over_net("alpha[i]*I[i]"), over_net("alpha[i]*J[i]")
STEP_1 = each(NET, f"(y[i] - L/2)*(y[i]*sum(alpha[k] for k in 1..i) - epsilon*{DEEP}) <= 0")
STEP_2 = each(SUPPORT, f"{over_net('alpha[i]*I[i]*good[i, j]')} <= {GOOD}")
STEP_3 = ["h >= 0", f"r <= L + {GOOD}*h", f"v >= {GOOD}*{over_net('alpha[i]*(H[i] - h)^2')}"]
THEOREM_1 = [*weights("mu[j]", SUPPORT), *each(NET, f"I[i]*({_SHARE} - m) >= 0")]
_CHOICES = ["K >= 1", "N >= 1", *weights("alpha[i]", NET), *STEP_1, *STEP_2, *STEP_3, *THEOREM_1]
_DEPTHS = [
    *each(NET, "L/2 <= y[i] <= 1"),
    *each("i in 1..K - 1", "y[i + 1] <= y[i]"),
    f"L <= {over_net('alpha[i]*d[i]')}",
]
_SETS = each(NET, "d[i] <= y[i]", "I[i] >= 0", "0 <= J[i] <= 1", "abs(H[i] - h) >= J[i]*theta*max(epsilon, h)")
_RATIO = "(1 + 1/(m/(2*log(2/L))))/theta"
_POSITIVE = ["0 < L <= 1", "m > 0", "theta > 0", "epsilon > 0", "v >= 0", f"{_RATIO} <= C"]

exploring = general(
    "be/eq-6/general/any-threshold",
    "r <= C*sqrt(v)",
    given=[*_POSITIVE, *_CHOICES, *_DEPTHS, *_SETS],
    integers="J",
    uses=[
        (two_point.depth_with_mass, f"b = epsilon*{DEEP}"),
        (good_point, f"alpha[i] = alpha[i]*I[i]; b = {GOOD}"),
        (two_point.ratio, "L = -L; m = m/(2*log(2/L)); F[i] = H[i]; f = h; v_star = 0"),
    ],
    steps=[
        f"{over_net('alpha[i]*d[i]')} <= {over_net('alpha[i]*y[i]')}",
        f"L <= {over_net('alpha[i]*y[i]')}",
        f"{DEEP} >= 0",
        f"epsilon*{DEEP} >= 0",
        "log(2/L) > 0",
        f"{GOOD}*epsilon >= m*epsilon*{DEEP}",
        f"{GOOD}*epsilon >= m/(2*log(2/L))*L",
        f"{_RATIO} > 0",
        f"sqrt({GOOD}*{over_net('alpha[i]*(H[i] - h)^2')}) <= sqrt(v)",
        f"{_RATIO}*sqrt({GOOD}*{over_net('alpha[i]*(H[i] - h)^2')}) <= {_RATIO}*sqrt(v)",
        f"{_RATIO}*sqrt(v) <= C*sqrt(v)",
    ],
    title="(6) from (7), (8) and Step 3, for a measure that has the mass m where the gap is θ·max(ε, f)",
)

THRESHOLDS = ["theta = c/(n^(15/2)*log(1 + n/epsilon))", "m = c/(n^3*log(1 + n/epsilon))"]
RATIO = "n^(15/2)*s*(1 + 2*n^3*s*log(2*sqrt(T)))"
RANGES = ["T >= 2", "1 <= n <= T", "0 < c <= 1", "s = log(1 + 2*n*sqrt(T))/c"]
_EXPLORES = ["1/sqrt(T) <= L <= 1", "L/2 <= epsilon <= 1"]

constant = general(
    "be/eq-6/general/constant",
    f"L > 0 and epsilon > 0 and theta > 0 and m > 0 and {_RATIO} <= {RATIO}",
    given=[*RANGES, *_EXPLORES, *THRESHOLDS],
    steps=[
        "n/epsilon <= 2*n*sqrt(T)",
        "0 < log(1 + n/epsilon)/c <= s",
        "0 < log(2/L) <= log(2*sqrt(T))",
        "log(1 + n/epsilon)/c*log(2/L) <= s*log(2*sqrt(T))",
        "1 + 2*n^3*(log(1 + n/epsilon)/c)*log(2/L) <= 1 + 2*n^3*s*log(2*sqrt(T))",
    ],
    title="With Theorem 1's threshold θ and mass m, the C of (6) is at most a polynomial in n and log T",
    ours=True,
)

SETS = [
    "y[i] = max(d[i], L/2)",
    "I[i] = ind(d[i] >= epsilon)",
    "good[i, j] = ind(abs(F[i, j] - f[j]) >= theta*max(epsilon, f[j]))",
    "J[i] = I[i]*ind(abs(H[i] - h) >= theta*max(epsilon, h))",
]
IN_EVERY_ROUND: dict[str, str | list[str]] = {
    "claim": " and ".join(when_exploring(*THEOREM_1)),
    "given": list(map(in_round, [*THRESHOLDS, *SETS[1:3]])),
    "random": ["L", "epsilon", "d", "f", "F", "mu"],
}
"""What Theorem 1 states, where Step 2 applies it."""
POSTERIOR = [f"L <= {over_net('alpha[i]*d[i]')}", *each(NET, "d[i] <= 1"), *each("i in 1..K - 1", "d[i + 1] <= d[i]")]

members = general(
    "be/eq-6/general/members",
    "I >= 0 and 0 <= J <= 1 and abs(x) >= J*theta*b",
    given=["I = ind(d >= epsilon)", "J = I*ind(abs(x) >= theta*b)"],
    title="Step 2: each member of J is in I, and has the gap of (8)",
    ours=True,
)

one_round = general(
    "be/eq-6/general/strategy",
    "r <= C*sqrt(v)",
    given=[*_POSITIVE, *SETS, *POSTERIOR, *_CHOICES],
    uses=[(members, "d = d[i]; x = H[i] - h; b = max(epsilon, h)"), (exploring, "L = L")],
    title="(6) where the strategy explores: Step 1 takes the ε with the largest ε·α(I), and Step 2 the x̄ with the "
    "largest α(J)",
)
