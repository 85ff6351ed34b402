"""What the claims of the case n = 1 share: where their cases come from, the paper's k, and planted faults."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from bandit_algorithms.exploration.multi_scale import LineMeasure, Uniform, finest_scale, halvings, scale_around
from verify import Effort, Plot, claim, require
from verify.convex.line.pairs import Pair
from verify.convex.line.picture import picture
from verify.convex.line.strategies import pair_family
from verify.maths.reals import rational
from verify.papers.bubeck_eldan import PAPER

PROOF = PAPER.at("§3, proof of Theorem 1 for n = 1")

ANY_EPS = pair_family(largest_eps=16)
"""Beyond this the measure has no scales left."""
SMALL_EPS = pair_family()

LOG_HOLDS_UP_TO = Fraction(5, 7)
"""The ε up to which N + 2 ≤ 8 log(1 + 1/ε)."""
on_pairs = partial(claim, source=PROOF, over=ANY_EPS.cases(), improve=SMALL_EPS.improve)
"""Unless a claim says otherwise, cases have any ε, and the descent keeps to ε ≤ 1, where margins are least."""

Explore = Callable[[Pair], LineMeasure]


def pair_picture(case: Pair, effort: Effort) -> list[Plot]:
    return picture(case)


def require_measure(case: Pair) -> int:
    """The standing hypotheses. Returns N."""
    case.require_hypotheses()
    require(case.eps < 64, "ε < 64, so that the measure is defined")
    return finest_scale(case.eps)


def is_within_scales(case: Pair) -> bool:
    """Whether k ≤ N. If α = x₀, then k is infinite."""
    return case.alpha != case.x0 and scale_of_alpha(case) <= finest_scale(case.eps)


def require_scale(case: Pair) -> int:
    """The proof's first case. Returns k."""
    require_measure(case)
    require(is_within_scales(case), "k ≤ N")
    return scale_of_alpha(case)


def scale_of_alpha(case: Pair) -> int:
    return halvings(abs(case.alpha - case.x0) / (case.high - case.low))


def has_atom(case: Pair) -> bool:
    """Whether x₀ is in A."""
    return any(part.holds(rational(case.x0)) for part in case.gap())


def on_scale(case: Pair, k: int) -> LineMeasure:
    """μ_k."""
    return LineMeasure((Uniform(*scale_around(case.low, case.high, case.x0, k)),))


def _half_and_half(case: Pair) -> LineMeasure:
    return LineMeasure((Uniform(case.low, case.high, Fraction(1, 2)), Uniform(case.x0, case.x0, Fraction(1, 2))))


_WRONG: dict[str, Explore] = {
    "uniform": lambda case: on_scale(case, 0),
    "atom only": lambda case: LineMeasure((Uniform(case.x0, case.x0),)),
    "one scale": lambda case: on_scale(case, max(finest_scale(case.eps), 0) // 2),
    "half uniform, half atom": _half_and_half,
}
WRONG_MEASURES = {name: {"explore": explore} for name, explore in _WRONG.items()}
