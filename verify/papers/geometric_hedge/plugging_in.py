"""§3.3: from the combined display to Theorem 2.1, by choosing α, η and γ and over-approximating."""

from verify import Claim, inequality, substitution
from verify.papers.declaring import auxiliary, proved
from verify.papers.geometric_hedge import PAPER

SOURCE = PAPER.at("§3.3")

LOGARITHMS = ["l = ln(1/delta)", "L = ln(4*n*T)"]
RANGES = ["n >= 1", "T >= 1", "0 < delta < 1", *LOGARITHMS]
ALPHA = "alpha = 2*sqrt(ln(T) + l + n/2*L)"
POINTS = "1 <= D <= (4*n*T)^(n/2)"

alpha_choice = proved(
    "ghp/alpha-choice",
    "T*exp(-alpha^2/4) <= delta/D",
    given=[*RANGES, ALPHA, POINTS],
    integers=["n", "T", "D"],
    title="§3.3: α is large enough for a union bound over the D points",
    source=SOURCE,
    rests_on=["ghp/discretisation"],
)

# Each display bounds G_max - G_alg. The first has γ·G_max moved to its right side.
ETA_ALPHA_TERMS = [
    ("alpha*sqrt(T) + alpha*n*sqrt(T)", "2*(n + 1)*sqrt(ln(T) + l + n/2*L)*sqrt(T)"),
    ("ln(D)/eta", "3*n^2*(n/2*L)/gamma"),
    ("(n + 1)*sqrt(2*T*l)", "(n + 1)*sqrt(2*T*l)"),
    ("8/3*l*n^2*gamma^(-1/2)", "8/3*l*n^2*gamma^(-1/2)"),
    ("2*eta*n*T", "2/(3*n)*gamma*T"),
    ("2*eta*sqrt(2*l)*sqrt(T)*n^2/gamma", "2/3*sqrt(2*l)*sqrt(T)"),
    ("2*alpha^2*eta*n^3/gamma", "8/3*n*(ln(T) + l + n/2*L)"),
    ("gamma*G_max", "T*gamma"),
]
plug_eta_alpha = substitution(
    "ghp/plug-eta-alpha",
    ETA_ALPHA_TERMS,
    given=[*RANGES, ALPHA, "eta = gamma/(3*n^2)", "gamma > 0", POINTS, "G_max <= T"],
    integers=["n", "T", "D"],
    title="§3.3: plugging in η and α, for any γ > 0",
    source=SOURCE,
    rests_on=["ghp/combined", "ghp/discretisation"],
    expect="proved",
)

GAMMA_TERMS = [
    ("2*(n + 1)*sqrt(ln(T) + l + n/2*L)*sqrt(T)", "2*(n + 1)*sqrt(ln(T) + l + n/2*L)*sqrt(T)"),
    ("3*n^2*(n/2*L)/gamma", "n^(3/2)*sqrt(T)*sqrt(L)"),
    ("(n + 1)*sqrt(2*T*l)", "(n + 1)*sqrt(2*T*l)"),
    ("8/3*l*n^2*gamma^(-1/2)", "8*sqrt(2)/(3*sqrt(3))*l*n^(3/2)*(T/L)^(1/4)"),
    ("2/(3*n)*gamma*T", "sqrt(n)*sqrt(T)*sqrt(L)"),
    ("2/3*sqrt(2*l)*sqrt(T)", "2/3*sqrt(2*l)*sqrt(T)"),
    ("8/3*n*(ln(T) + l + n/2*L)", "8/3*n*(ln(T) + l + n/2*L)"),
    ("T*gamma", "3/2*n^(3/2)*sqrt(L)*sqrt(T)"),
]

plug_gamma = substitution(
    "ghp/plug-gamma",
    GAMMA_TERMS,
    given=[*RANGES, "gamma = 3*n^(3/2)*sqrt(L)/(2*sqrt(T))"],
    integers=["n", "T"],
    title="§3.3: plugging in γ. It is no identity: one term has n^(5/4) where n^(3/2) is printed",
    source=SOURCE,
    rests_on=["ghp/plug-eta-alpha"],
    expect="proved",
)

SUBSTITUTED = " + ".join(printed for _, printed in GAMMA_TERMS)
SMALL_ALPHA = "alpha <= 2*sqrt(T)"


def bound(first: str = "9", second: str = "12") -> str:
    """Theorem 2.1's, with these two constants."""
    remainder = "4*n^(3/2)*l*(T/L)^(1/4) + 3*n*ln(T) + 2*n^2*L"
    return f"{first}*n*sqrt(l)*sqrt(T) + {second}*n^(3/2)*sqrt(L)*sqrt(T) + {remainder}"


final_step = inequality(
    "ghp/final-step",
    f"{SUBSTITUTED} <= {bound()}",
    given=RANGES,
    integers=["n", "T"],
    title="§3.3: the simple over-approximations, without α ≤ 2√T",
    source=SOURCE,
    rests_on=["ghp/plug-gamma"],
    finding="unstated hypothesis",
    cost="nothing",
    printed="By making simple over-approximations, we obtain that with probability at least 1 − 4δ, G_max ≤ G_alg + "
    "9n√(ln δ⁻¹)√T + 12n^(3/2)√(ln 4nT)√T + Q",
    expect="refuted",
    erratum="The step is right if α ≤ 2√T, which Lemma 3.2 and §3.2 assume and Theorem 2.1 does not state. It fails "
    "only outside that range, where T is small and δ tiny. There the bound exceeds T, so the theorem stands. State "
    "the hypothesis, or say that the other case is trivial.",
)

# What is left of (8/3)nl, once Q's first term has paid for its likeness on the left.
EXCESS = "8/3*n*l - (4 - 8*sqrt(2)/(3*sqrt(3)))*n^(3/2)*l*(T/L)^(1/4)"
STEPS = [
    "l <= T",
    "sqrt(ln(T) + l + n/2*L) <= sqrt(l) + sqrt(3/2*n*L)",
    "2*(n + 1)*sqrt(ln(T) + l + n/2*L)*sqrt(T) <= 4*n*sqrt(l*T) + 2*sqrt(6)*n^(3/2)*sqrt(L*T)",
    "(n + 1)*sqrt(2*T*l) + 2/3*sqrt(2*l)*sqrt(T) <= 8*sqrt(2)/3*n*sqrt(l*T)",
    "sqrt(n*T*L) <= n^(3/2)*sqrt(L*T)",
]
EXCESS_IN_FIRST = ["n*L <= 2*T", "sqrt(n)*(T/L)^(1/4) >= 5/6", f"{EXCESS} <= 6/5*n*l", "6/5*n*l <= 6/5*n*sqrt(l*T)"]
EXCESS_IN_SECOND = [f"{EXCESS} <= 7/2*n^(3/2)*sqrt(L*T)"]

final_step_repaired = proved(
    "ghp/final-step/repaired",
    f"{SUBSTITUTED} <= {bound()}",
    given=[*RANGES, ALPHA, SMALL_ALPHA],
    integers=["n", "T"],
    steps=[*STEPS, *EXCESS_IN_FIRST],
    title="§3.3: the over-approximations hold if α ≤ 2√T",
    source=SOURCE,
    rests_on=["ghp/plug-gamma"],
    adds=["α ≤ 2√T"],
)

large_alpha = auxiliary(
    "ghp/large-alpha",
    f"{bound()} > T",
    given=[*RANGES, ALPHA, "alpha > 2*sqrt(T)"],
    integers=["n", "T"],
    steps=["T < min(l, T) + ln(T) + n/2*L", "n*sqrt(l*T) >= min(l, T)"],
    title="If α > 2√T, Theorem 2.1's bound exceeds T, which no regret does",
    source=SOURCE,
    discharges=["ghp/final-step/repaired"],
)


def bracket(printed: str, low: str, high: str, steps: list[str], point: list[str]) -> tuple[Claim, Claim]:
    """The repaired step holds with `high` in place of one printed constant, and fails at the point with `low`."""
    place = {"9": "first", "12": "second"}[printed]
    enough = auxiliary(
        f"ghp/best-constant-{printed}",
        f"{SUBSTITUTED} <= {bound(**{place: high})}",
        given=[*RANGES, ALPHA, SMALL_ALPHA],
        integers=["n", "T"],
        steps=[*STEPS, *steps],
        title=f"In the repaired last step, {high} can stand for {printed}",
        source=SOURCE,
    )
    too_little = auxiliary(
        f"ghp/best-constant-{printed}-least",
        f"{SUBSTITUTED} > {bound(**{place: low})} and {SMALL_ALPHA}",
        given=[*LOGARITHMS, ALPHA, *point],
        title=f"{low} cannot stand for {printed}: the best constant lies between {low} and {high}",
        source=SOURCE,
    )
    return enough, too_little


# The best constants are 4 + 8√2/3 and 7/2 + 2√6, which are approached only far out.
first_constant, first_constant_least = bracket(
    "9", "7.771", "7.772", EXCESS_IN_SECOND, ["n = 1", "T = 10^60", "delta = exp(-10^12)"]
)
second_constant, second_constant_least = bracket(
    "12", "8.398", "8.399", EXCESS_IN_FIRST, ["n = 1", "T = 10^3000", "delta = 1 - 10^(-9)"]
)
