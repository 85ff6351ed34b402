"""Appendix A and Lemma 3.2, for every horizon and probability space.

Conditional moments are given only the sum so far, and what else is named. By the tower rule, moments that are given the
whole past imply them. Z is exp(sS), for the proof's rate s. A statement writes the expectations of Z, so it
takes them to be finite, as they are: Z is bounded.
"""

from verify.papers.declaring import proved
from verify.papers.geometric_hedge import PAPER
from verify.papers.steps import ROUNDS, each

TIMES = "t in 0..T"
WALK = [
    "T >= 1",
    "S[0] == 0",
    *each(TIMES, "Z[t] == exp(s*S[t])", "z[t] == E(Z[t])"),
    *each(ROUNDS, "E(Z[t - 1]) >= 0", "E(Z[t]) >= 0"),
    "E(Z[T]) >= 0",
    "E(Z[0]) >= 0",
]
MARTINGALE = [*WALK, *each(ROUNDS, "S[t] == S[t - 1] + Y[t]", "E(Y[t], S[t - 1]) == 0")]


def _chernoff(past: str) -> list[str]:
    """From a bound on one round to the tail."""
    now = f"E(Z[t], {past})"
    return [
        *each(ROUNDS, f"{now} <= exp(h)*Z[t - 1]", f"E({now}) == E(Z[t])", f"E({now}) <= exp(h)*E(Z[t - 1])"),
        *each(ROUNDS, "E(Z[t]) <= exp(h)*E(Z[t - 1])"),
        "Z[0] == 1",
        "E(Z[0]) == 1",
        "z[0] == 1",
        *each(ROUNDS, "z[t] <= exp(h)*z[t - 1]"),
        *each(TIMES, "z[t] <= exp(h*t)"),
        "z[T] <= exp(h*T)",
        "E(Z[T]) <= exp(h*T)",
        "Z[T] >= exp(s*S[T])",
        "ind(S[T] >= x) <= exp(-s*x)*Z[T]",
        "P(S[T] >= x) <= exp(-s*x)*E(Z[T])",
    ]


BEFORE = "exp(s*S[t - 1])"
RANDOM = ["S", "Y", "Z"]
BOUNDED = [*MARTINGALE, "c > 0", *each(ROUNDS, "-c <= Y[t] <= c")]

azuma = proved(
    "ghp/lemma-a.2/general",
    "P(S[T] >= x) <= exp(-l)",
    given=[
        *BOUNDED,
        "s > 0",
        "h == s^2*c^2/2",
        "b == (exp(s*c) - exp(-s*c))/(2*c)",
        "x == s*T*c^2",
        "l == x^2/(2*T*c^2)",
    ],
    random=RANDOM,
    steps=[
        "h*T - s*x == -l",
        "exp(s*c) + exp(-s*c) <= 2*exp(h)",
        *each(
            ROUNDS,
            "2*c*exp(s*Y[t]) <= (c - Y[t])*exp(-s*c) + (c + Y[t])*exp(s*c)",
            "exp(s*Y[t]) <= exp(h) + b*Y[t]",
            f"Z[t] <= exp(h)*{BEFORE} + b*{BEFORE}*Y[t]",
            f"E(Z[t], S[t - 1]) <= exp(h)*{BEFORE} + b*{BEFORE}*E(Y[t], S[t - 1])",
        ),
        *_chernoff("S[t - 1]"),
    ],
    title="Lemma A.2 for any martingale S with differences Y, where x = √(2Tc²l), and l = ln δ⁻¹ is any l > 0",
    source=PAPER.at("Lemma A.2"),
)

bernstein = proved(
    "ghp/lemma-a.1/general",
    "P(S[T] >= x) <= exp(-l)",
    given=[
        *MARTINGALE,
        *each(ROUNDS, "Y[t] <= c", "E(Y[t]^2, S[t - 1]) <= v"),
        "c > 0",
        "v > 0",
        "s > 0",
        "s*c < 3",
        "b == s^2/(2*(1 - s*c/3))",
        "h == b*v",
        "l > 0",
        "s*x - h*T >= l",
    ],
    random=RANDOM,
    steps=[
        "b > 0",
        *each(
            ROUNDS,
            "s*Y[t] <= s*c",
            "(1 - s*Y[t]/3)*(exp(s*Y[t]) - 1 - s*Y[t]) <= (s*Y[t])^2/2",
            "exp(s*Y[t]) <= 1 + s*Y[t] + b*Y[t]^2",
            f"Z[t] <= {BEFORE} + s*{BEFORE}*Y[t] + b*{BEFORE}*Y[t]^2",
            f"E(Z[t], S[t - 1]) <= {BEFORE} + s*{BEFORE}*E(Y[t], S[t - 1]) + b*{BEFORE}*E(Y[t]^2, S[t - 1])",
            f"E(Z[t], S[t - 1]) <= {BEFORE}*(1 + h)",
        ),
        *_chernoff("S[t - 1]"),
    ],
    title="Lemma A.1 for any martingale S with differences Y ≤ c, at any rate s that reaches l = ln δ⁻¹",
    source=PAPER.at("Lemma A.1"),
)

bernstein_rate = proved(
    "ghp/lemma-a.1/general/rate",
    "s > 0 and s*c < 3 and s*x - s^2/(2*(1 - s*c/3))*V >= l",
    given=["c > 0", "V > 0", "l > 0", "x = sqrt(2*V*l) + 2*l*c/3", "s = x/(V + c*x/3)"],
    steps=["s*x - s^2/(2*(1 - s*c/3))*V == x^2/(2*(V + c*x/3))"],
    title="Lemma A.1: its level x has such a rate, for V = Tσ² and c = b − a",
    source=PAPER.at("Lemma A.1"),
)

PAST = "S[t - 1], m[t], v[t]"
KNOWN = "exp(s*(S[t - 1] + m[t] - a*v[t]))"
OPTIMISM = [
    *WALK,
    "h == 0",
    *each(ROUNDS, "S[t] == S[t - 1] + m[t] - u[t] - a*v[t]", f"E(u[t], {PAST}) == m[t]", f"E(u[t]^2, {PAST}) <= v[t]"),
    *each(ROUNDS, "v[t] >= 0", "-r <= u[t]"),
]
OPTIMISM_STEPS = [
    *each(
        ROUNDS,
        "-s*u[t] <= 4.4",
        "exp(-s*u[t]) <= 1 - s*u[t] + 4*s^2*u[t]^2",
        f"Z[t] <= {KNOWN} - s*{KNOWN}*u[t] + 4*s^2*{KNOWN}*u[t]^2",
        f"E(Z[t], {PAST}) <= {KNOWN} - s*{KNOWN}*E(u[t], {PAST}) + 4*s^2*{KNOWN}*E(u[t]^2, {PAST})",
        "4*s^2*v[t] <= s*a*v[t]",
        f"E(Z[t], {PAST}) <= {KNOWN}*(1 - s*m[t] + 4*s^2*v[t])",
        "1 - s*m[t] + 4*s^2*v[t] <= exp(s*a*v[t] - s*m[t])",
        f"{KNOWN}*(1 - s*m[t] + 4*s^2*v[t]) <= {BEFORE}",
    ),
    *_chernoff(PAST),
]

wide_interval = proved(
    "ghp/wide-interval/general",
    "P(S[T] >= x) <= exp(-s*x)",
    given=[*OPTIMISM, "0 < s <= a/4", "s*r <= 4.4"],
    random=["S", "Z", "m", "u", "v"],
    steps=OPTIMISM_STEPS,
    title="The wider interval, for any estimates u ≥ −r with the means m and second moments v of (3), where "
    "a = α/√T, r = n²/γ and x = ln(δ⁻¹)/s",
    source=PAPER.at("Lemma 3.2"),
    ours=True,
)

optimism = proved(
    "ghp/lemma-3.2/repaired/general",
    "P(S[T] >= x) <= T*exp(-a^2*T/4)",
    given=[*OPTIMISM, "s > 0", "a == 4*s", "a*r <= 17.6", "x == a*T"],
    random=["S", "Z", "m", "u", "v"],
    steps=[*OPTIMISM_STEPS, "P(S[T] >= x) <= exp(-s*x)"],
    title="The repaired Lemma 3.2, for any estimates u ≥ −r with the means m and second moments v of (3), where "
    "a = α/√T and r = n²/γ",
    source=PAPER.at("Lemma 3.2"),
)
