"""The chain from the repaired lemmas to Theorem 2.1, in the letters of paths.py and deviations.py.

All that it assumes is about one round, and is stated by the claims that search that round.
"""

from functools import partial

from verify import Claim, inequality
from verify.papers.declaring import auxiliary, proved
from verify.papers.geometric_hedge import PAPER, plugging_in
from verify.papers.geometric_hedge.general import deviations, paths
from verify.papers.geometric_hedge.general.deviations import FIRST_BOUND, THIRD_BOUND, WORST_SHORTFALL
from verify.papers.geometric_hedge.plugging_in import ALPHA, RANGES, SMALL_ALPHA, bound
from verify.papers.steps import over_points, over_rounds

step = partial(auxiliary, source=PAPER.at("§3.3"))

_THIRD_TERM = "2*eta*n*T + 2*eta*sqrt(2*l)*sqrt(T)*n^2/gamma"
TOTAL = "w + ln(D)/eta + r_1 + r_3 + r + T*gamma"

PARAMETERS = [*RANGES, ALPHA, "gamma = 3*n^(3/2)*sqrt(L)/(2*sqrt(T))", "eta = gamma/(3*n^2)"]
TUNED = [
    *PARAMETERS,
    plugging_in.POINTS,
    SMALL_ALPHA,
    "w = alpha*sqrt(T)",
    "r = alpha*n*sqrt(T) + 2*alpha^2*eta*n^3/gamma",
    "r_1 = (n + 1)*sqrt(2*T*l) + 8/3*l*n^2*gamma^(-1/2)",
    f"r_3 = {_THIRD_TERM}",
]
_BEFORE_TUNING = [term.replace("gamma*G_max", "T*gamma") for term, _ in plugging_in.ETA_ALPHA_TERMS]
SUBSTITUTIONS = [f"{term} <= {last}" for term, (_, last) in zip(_BEFORE_TUNING, plugging_in.GAMMA_TERMS, strict=True)]

arithmetic = step(
    "ghp/theorem-2.1/general/arithmetic",
    f"{TOTAL} <= {bound()}",
    given=TUNED,
    integers=["n", "T", "D"],
    steps=[*SUBSTITUTIONS, *plugging_in.STEPS, *plugging_in.EXCESS_IN_FIRST],
    title="§3.3: with the theorem's parameters and its lemmas' bounds, their total is at most the theorem's bound",
)

union = step(
    "ghp/theorem-2.1/general/union",
    "P(R <= b) >= 1 - 4*delta",
    given=[
        "R <= X + c*Y + Z + r",
        "P(X <= x) >= 1 - 2*delta",
        "P(Y <= y) >= 1 - delta",
        "P(Z >= z) <= delta",
        "c >= 0",
        "x + c*y + z + r <= b",
    ],
    random=["R", "X", "Y", "Z"],
    title="§3.3: three likely events bound the regret, by the union bound",
)

RANDOM = ["m", "u", "v", "w", "p", "g", "q"]
MEANS = [f"Y[t] = {paths.MEAN}", f"Q[t] = {paths.MEAN_SQUARE}", f"mu[t] = {over_points('p[t, k]*m[t, k]')}"]
REGRET = f"{paths.BEST_GAIN} - {over_rounds('g[t]')}"
_AT_AN_OUTCOME = "; ".join(f"{name}[t, k] = {name}[t, k]" for name in "muvwp")
_DEVIATIONS = f"{FIRST_BOUND} + {_THIRD_TERM} + alpha*sqrt(T)"


def _any_parameters() -> Claim:
    """Not listed in the catalogue, where checking it would repeat nearly all of checking the theorem."""
    return step(
        "ghp/theorem-2.1/general/any-parameters",
        f"P({REGRET} <= b) >= 1 - 4*delta",
        given=[
            *paths.RUN,
            *MEANS,
            "0 < delta < 1",
            "l = ln(1/delta)",
            deviations.RATE_CONDITION,
            "T*exp(-alpha^2/4) <= delta/K",
            f"{_DEVIATIONS} + {paths.REST} <= b",
            *deviations.MOMENTS,
            *deviations.UNBIASED,
            *deviations.VARIANCE,
            *deviations.RANGE,
            *deviations.DRAWN_GAIN,
            *deviations.DRAWN_VARIANCE,
            *deviations.MEAN_SQUARE,
        ],
        random=RANDOM,
        uses=[
            (paths.regret, _AT_AN_OUTCOME),
            (deviations.first_term, "delta = delta"),
            (deviations.third_term, "delta = delta"),
            (deviations.everywhere, "delta = delta"),
            (
                union,
                f"R = {REGRET}; X = {deviations.EXCESS}; Y = {over_rounds('Q[t]')}; Z = {WORST_SHORTFALL}; c = 2*eta; "
                f"x = {FIRST_BOUND}; y = {THIRD_BOUND}; z = alpha*sqrt(T); r = {paths.REST}",
            ),
        ],
        title="The regret of Algorithm 1 with any α, γ and η that the repaired lemmas allow",
    )


signs = step(
    "ghp/theorem-2.1/general/signs",
    "alpha > 0 and gamma > 0 and eta > 0 and 3*n^2*eta <= gamma",
    given=PARAMETERS,
    steps=["l > 0", "L > 0", "ln(T) >= 0", "ln(T) + l + n/2*L > 0"],
    title="The theorem's parameters are positive",
)

draws = inequality(
    "ghp/draws/of-a-run",
    " and ".join([*deviations.DRAWN_GAIN, *deviations.DRAWN_VARIANCE]),
    random=["mu", "g", "q"],
    assumed=True,
    title="Each point is drawn from p: its gain g has the mean μ, and its q = xᵀC⁻¹x has Lemma 3.1's range and mean",
    source=PAPER.at("Algorithm 1"),
)

theorem = proved(
    "ghp/theorem-2.1/general",
    f"P({REGRET} <= {bound()}) >= 1 - 4*delta",
    given=[
        *PARAMETERS,
        "gamma < 1",
        SMALL_ALPHA,
        deviations.RATE_CONDITION,
        "K >= 1",
        "K <= (4*n*T)^(n/2)",
        paths.TOTAL_WEIGHT,
        *paths.UPDATE,
        *paths.MIXTURE,
        *MEANS,
        *deviations.GAINS,
    ],
    integers=["n", "T", "K"],
    random=RANDOM[:-1],
    uses=[
        "ghp/lemma-3.1",
        "ghp/unbiased",
        "ghp/eq-3",
        "ghp/eq-13",
        "ghp/y-range",
        "ghp/eq-14",
        draws,
        (signs, "n = n"),
        (plugging_in.alpha_choice, "D = K"),
        (arithmetic, "D = K"),
        (_any_parameters(), f"b = {bound()}"),
    ],
    title="Theorem 2.1 follows from the update rule and what its lemmas say of one round",
    caveat="It needs γ < 1, α ≤ 2√T and αn²/(γ√T) ≤ 17.6. Where one of the first two fails, the bound exceeds T.",
    source=PAPER.at("Theorem 2.1"),
)
