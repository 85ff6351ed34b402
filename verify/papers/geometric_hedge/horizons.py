"""§2: from which horizon Theorem 2.1 can be run, and from which it says something."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from verify import Comparison, Exhibit, Table, above, at_least, at_most, ball, below, claim, log, require, sqrt
from verify.papers.declaring import auxiliary
from verify.papers.geometric_hedge import PAPER


@dataclass(frozen=True)
class Horizons:
    n: int
    runnable: int
    informative: int

    def in_words(self) -> str:
        return "n = {n}, for which γ ≤ 1 from T = {runnable} on, and the bound is below T from T = {informative} on"


TABLE = [
    Horizons(1, 8, 2_919),
    Horizons(2, 125, 23_060),
    Horizons(3, 533, 79_089),
    Horizons(5, 3_104, 379_709),
    Horizons(10, 31_613, 3_249_411),
]

SHARES_FALL = auxiliary(
    "ghp/shares-fall",
    "log(4*n*U)/U < log(4*n*T)/T",
    given=["n >= 1", "T >= 1", "U > T"],
    title="ln(4nT)/T, and with it γ, falls as the horizon grows",
    source=PAPER.at("Theorem 2.1"),
)

REMAINDER_FALLS = auxiliary(
    "ghp/remainder-falls",
    "log(U)/U < log(T)/T",
    given=["T >= 3", "U > T"],
    title="The term 3n ln T is a falling share of T",
    source=PAPER.at("Theorem 2.1"),
)


def table(*_: object) -> list[Exhibit]:
    rows = tuple((str(row.n), f"{row.runnable:,}", f"{row.informative:,}") for row in TABLE)
    return [Table("Least horizons, for δ = 0.05", ("n", "γ ≤ 1 from", "The bound is below T from"), rows)]


@claim(
    "ghp/least-horizons",
    every=lambda: TABLE,
    exhibits=table,
    rests_on=[SHARES_FALL.id, REMAINDER_FALLS.id],
    title="From which T Theorem 2.1 can be run, and says something",
    source=PAPER.at("Theorem 2.1"),
    ours=True,
    expect="proved",
    sides={"the bound": ("the regret bound", "T"), "γ": ("γ", "")},
)
def least_horizons(case: Horizons) -> list[Comparison]:
    """For δ = 0.05, γ ≤ 1 and "the bound is below T" each hold at the horizon in the table, and fail one round earlier.

    They then hold ever after, since γ and each term of the bound over T fall as T grows.
    """
    require(case in TABLE, "the row is in the table")
    n, ell = ball(case.n), log(1 / Fraction(1, 20))

    def gamma(horizon: int) -> arb:
        return 3 * n * sqrt(n * log(4 * n * horizon) / horizon) / 2

    def bound(horizon: int) -> arb:
        size = log(4 * n * horizon)
        remainder = 4 * n * sqrt(n * sqrt(horizon / size)) * ell + 3 * n * log(horizon) + 2 * n**2 * size
        return 9 * n * sqrt(ell * horizon) + 12 * n * sqrt(n * size * horizon) + remainder

    return [
        at_most(gamma(case.runnable), 1, "γ"),
        above(gamma(case.runnable - 1), 1, "γ, one round earlier"),
        below(bound(case.informative), case.informative, "the bound"),
        at_least(bound(case.informative - 1), case.informative - 1, "the bound, one round earlier"),
    ]
