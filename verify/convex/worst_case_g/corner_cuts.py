"""The hardest known cases: a steep piece of f cuts a corner off a polytope, and g is f without that piece."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from bandit_algorithms.convex.bodies import Box, Polyhedral, Polytope
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import Point, identity, mean, minus, plus
from verify.convex.boundary import ramp, short_length, unit
from verify.convex.instance import Instance
from verify.convex.worst_case_g.envelope import MARGIN, Envelope
from verify.support.local_search import LocalSearch

RANGES = {"gentle": (0, 24), "soft": (0, 24), "tilt": (0, 24), "dip": (1, 24), "flat": (0, 16), "skew": (0, 32)}
RISES = {"lift": (0, 12), "cap": (0, 12), "overshoot": (0, 6)}


@dataclass(frozen=True)
class CornerCut:
    """Lengths are relative to ε, so a cut is equally hard at every ε. Slopes are given as powers of 1/2."""

    gentle: int = 12
    """The slope of f in front of the cut."""
    soft: int = 0
    """The slope of the cut."""
    tilt: int = 0
    """How nearly the cut runs along an edge. If positive, x0 is at its far end."""
    dip: int = 8
    """How far the gentle slope would fall by the corner, in eighths of ε."""
    flat: int = 0
    """The width of a flat bottom, in eighths of the cut's distance from the corner."""
    skew: int = 0
    """How far the gentle slope is from parallel to the cut: it is steeper along one edge, by this many 64ths."""
    ridge: bool = False
    """It is steeper along all edges but one."""
    pointed: bool = False
    """f rises with the largest distance from the corner's facets, and not with their sum."""
    lift: int = 0
    """g rises above f around x0, to ε/2^(lift − 1)."""
    cap: int = 0
    """g may rise above f at the far end of the body, on a cap that halves with each step."""
    overshoot: int = 0
    """g rises above f by this many halves of the threshold more than it may."""

    def build(self, body: Polyhedral, eps: Fraction, threshold: Fraction, corner: Point | None = None) -> Instance:
        alpha = body.vertices[0] if corner is None else corner
        f, x0, height = self.f_on(body, eps, alpha)
        rise = None
        if self.cap:
            rise = ramp(body, height.slope, Fraction(2, 2**self.cap))
        elif self.lift:
            rise = Affine.constant(eps / 2 ** (self.lift - 1), body.dimension)
        envelope = Envelope(body, f, eps, x0, threshold * (1 + Fraction(self.overshoot, 2)), rise)
        return Instance(body, f, envelope.dip(alpha), eps, x0, alpha)

    def f_on(self, body: Polyhedral, eps: Fraction, corner: Point) -> tuple[MaxAffine, Point, Affine]:
        """f, a minimiser, and the height above the corner, on which the cut depends."""
        n = body.dimension
        sides = [unit(facet.transformed(-1)) for facet in body.facets if facet(corner) == 0]
        total = sum(sides[1:], sides[0].transformed(Fraction(1, 2**self.tilt)))
        height = unit(total)
        others = [vertex for vertex in body.vertices if height(vertex) > 0]
        skewed = sides[1:] if self.ridge else sides[-1:]
        slope = sum((side.transformed(Fraction(self.skew, 64)) for side in skewed), total)
        towards = mean(others)
        if self.tilt or self.skew:
            towards = min(others, key=lambda vertex: (slope(vertex) / height(vertex), height(vertex)))
        slopes = [side for side in sides if side(towards) > 0] if self.pointed else [slope]
        # Each slope is scaled to rise by 1 from the corner to `towards`, and x0 lies at `share` of the way.
        slopes = [slope.transformed(1 / slope(towards)) for slope in slopes]
        steepest = max(short_length(slope.slope) for slope in slopes)
        fall = eps * (1 + 2 * MARGIN) * self.dip / 8
        share = min(Fraction(1, 2), fall * steepest * 2**self.gentle)
        gentle, start = min(fall / share, 1 / steepest), share * (1 + Fraction(self.flat, 8))
        x0 = plus(corner, minus(towards, corner), share)
        cut = height.transformed(-1, height(x0)).transformed(Fraction(1, 2**self.soft))
        pieces = (slope.transformed(1, -start).transformed(gentle) for slope in slopes)
        return MaxAffine((Affine.constant(0, n), cut, *pieces)), x0, height

    def neighbours(self, rng: Random) -> Iterator["CornerCut"]:
        """For ever, cuts that differ from this one in one or two respects. Pointed ones are slow, so none turns so."""
        ranges = RANGES | RISES
        while True:
            changes: dict[str, int] = {}
            for name in rng.sample([*ranges, "ridge"], rng.choice((1, 1, 2))):
                low, high = ranges.get(name, (0, 1))
                near = getattr(self, name) + rng.choice((-2, -1, 1, 2))
                changes[name] = rng.choice((min(high, max(low, near)), rng.randint(low, high)))
            yield replace(self, **changes)  # type: ignore[arg-type]


STARTS = (
    CornerCut(),
    CornerCut(skew=10, ridge=True),
    CornerCut(gentle=5),
    CornerCut(gentle=4, tilt=16),
    CornerCut(gentle=24, flat=8),
    CornerCut(pointed=True),
)


def hardest_cut(
    score: Callable[[CornerCut], float], steps: int, rng: Random, starts: tuple[CornerCut, ...] = STARTS
) -> tuple[CornerCut, float]:
    """Descend from the best of the starts towards a lower score."""
    search = LocalSearch(score, starts)
    for _ in range(steps):
        search.offer(next(cut for cut in search.best.neighbours(rng) if cut not in search.scores))
    return search.best, search.value


def corner_simplex(n: int) -> Polytope:
    """Nearly as large as a diameter of 1 allows."""
    return Polytope(((Fraction(0),) * n, *identity(n, Fraction(1) if n == 1 else Fraction(7, 10))))


def spike(n: int) -> Polytope:
    """A simplex that is long, as seen from its first vertex. It leaves a gentle slope room even when ε is large."""
    along = (Fraction(9, 10) / short_length((Fraction(1),) * n),) * n
    tips = (plus(along, axis) for axis in identity(n, Fraction(1, 10)))
    return Polytope(((Fraction(0),) * n, *tips))


def cube(n: int) -> Box:
    return Box((Fraction(0),) * n, (1 / short_length((Fraction(1),) * n),) * n)
