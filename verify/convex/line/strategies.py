"""Pairs f, g that are valid by construction and hard to tell apart.

Independent random functions differ almost everywhere, and test nothing. So f has a flat or tilted bottom between
steep sides, with every length and slope on a log scale, and g mostly stays within the threshold of it.
"""

from fractions import Fraction
from functools import partial

from hypothesis.strategies import SearchStrategy

from bandit_algorithms.exploration.multi_scale import halvings
from verify.convex.line.mass import THRESHOLD
from verify.convex.line.pairs import Pair
from verify.convex.line.parametrised import Parameters, Parametrised, falling, rising
from verify.convex.line.polyline import Line, Polyline, max_affine
from verify.convex.line.worst_case_g import LineEnvelope
from verify.maths.reals import rational

Ends = tuple[Fraction, Fraction]

_EPS_OCTAVES = 32
_SHAPE: dict[str, Fraction | int] = {
    "closeness": 1,
    "x0": Fraction(1, 2),
    "side": 0,
    "back slope": 1,
    "back flat": 0,
    "far slope": 1,
    "far flat": 0,
    "tilt": 0,
    "floor": 0,
    "kink": 0,
    "kink slope": 0,
    "crossing": 0,
    "distance": 0,
}
"""Hardest, as a rule: a flat bottom between steep sides, in the middle of K."""
_STRATA = (
    {"eps": Fraction(0)},
    {"eps": Fraction(3, 16), "eps part": Fraction(1, 64), "length": Fraction(0), "low": Fraction(0)},
    {"eps": Fraction(13, 16), "length": Fraction(0), "x0": Fraction(1, 2)},
)
"""The largest octave of ε; the top of the next one; and a tiny ε, with room on both sides of x₀."""


def hard_pairs(
    *, eps: Fraction | None = None, interval: Ends | None = None, largest_eps: Fraction | int = 1
) -> SearchStrategy[Pair]:
    """Convex 1-Lipschitz f ≥ 0 and g with g(α) < −ε. Unless they are given, ε and the interval vary too."""
    return pair_family(eps=eps, interval=interval, largest_eps=largest_eps).cases()


def pair_family(
    *, eps: Fraction | None = None, interval: Ends | None = None, largest_eps: Fraction | int = 1, nearby: bool = False
) -> Parametrised[Pair]:
    """The parameters behind `hard_pairs`. If `nearby`, α is closer to x₀ than the measure's finest scale."""
    free = (("eps", "eps part") if eps is None else ()) + (("length", "low") if interval is None else ())
    build = partial(_build, eps, interval, largest_eps, nearby)
    return Parametrised(dict.fromkeys(free, 0) | _SHAPE, build, (150, 500, 10_000), _STRATA if eps is None else ({},))


def for_narrow_dips(family: Parametrised[Pair]) -> Parametrised[Pair]:
    """The same pairs, for a search in which any gap counts: it starts where g equals f outside a narrow dip."""
    half = Fraction(1, 2)
    usual = {"closeness": half, "distance": half, "far slope": Fraction(15, 16)}
    strata = (
        ({"eps": Fraction(1), "length": Fraction(0)}, {"eps": Fraction(0)}) if "eps" in family.parameters else ({},)
    )
    return Parametrised({**family.parameters, **usual}, family.build, (250, 600, 10_000), strata)


def smallest_mass(eps: Fraction, interval: Ends | None = None, *, seed: int = 0, evaluations: int = 1000) -> Pair:
    """The pair with the least μ(A) that the search finds, over f as well as g. The interval defaults to [0, 1]."""
    family = pair_family(eps=eps, interval=interval or (Fraction(0), Fraction(1)))
    return family.descend(lambda pair: float(pair.mass()), seed, evaluations)


def _build(
    eps: Fraction | None, interval: Ends | None, largest_eps: Fraction | int, nearby: bool, parameter: Parameters
) -> Pair:
    if eps is None:
        # The measure changes where ε crosses a power of two, so ε is placed just below one on a log scale.
        eps = largest_eps * (1 - rising(parameter["eps part"], 8) / 2) / 2 ** int(_EPS_OCTAVES * parameter["eps"] ** 2)
    low, high = interval or (-parameter["low"], falling(parameter["length"] ** 2, 8) - parameter["low"])
    length = high - low
    octaves = max(halvings(eps / length), 0) + 8

    x0 = low + length * parameter["x0"]
    side = 1 if x0 == low or (x0 < high and 2 * parameter["side"] <= 1) else -1
    farthest = length * min(eps / 64, Fraction(1)) if nearby else length
    distance = min(farthest * rising(1 - parameter["distance"], octaves), high - x0 if side > 0 else x0 - low)
    alpha = x0 + side * distance

    floor = 16 * eps * rising(parameter["floor"], 10)
    # Where each ramp starts, measured from x₀ towards α, and its slope in that direction.
    ramps: list[tuple[Fraction | int, Fraction | int]] = [
        (0, 0),
        (0, rising(parameter["tilt"], octaves)),
        (distance * parameter["kink"], rising(parameter["kink slope"], octaves)),
        (distance + length * rising(parameter["far flat"], octaves), rising(parameter["far slope"], octaves)),
        (-length * rising(parameter["back flat"], octaves), -rising(parameter["back slope"], octaves)),
    ]
    lines = (Line.through(x0 + side * start, floor, side * slope) for start, slope in ramps)
    f = Polyline.highest(lines, rational(low), rational(high))

    if parameter["closeness"] * 4 < 1:
        slopes = (-side * parameter["crossing"], side * 4 * parameter["closeness"])
        vee = (Line.through(alpha, -eps * Fraction(9, 8), slope) for slope in slopes)
        g = Polyline.highest(vee, rational(low), rational(high))
    else:
        crossing = alpha - side * 2 * distance * parameter["crossing"]
        threshold = THRESHOLD * max(2 * parameter["closeness"] - 1, Fraction(0))
        g = LineEnvelope(f, eps, threshold).dip(rational(alpha), [rational(min(max(crossing, low), high))])
    return Pair(low, high, eps, max_affine(f.lines()), x0, max_affine(g.lines()), alpha)
