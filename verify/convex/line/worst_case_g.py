"""The g that is hardest to tell from a given f.

Let U = f + threshold·max(ε, f), less a small margin. Of all convex 1-Lipschitz g ≤ U that dip below −ε at α, one is
largest, the envelope, and so it is closest to f everywhere. To do better g must rise above U somewhere. By convexity it
rises least if it leaves α in a straight line, and follows U again once U has caught up. So only three numbers are left
to choose: α, and on each side the point at which that line crosses U.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from bandit_algorithms.convex.functions import MaxAffine
from bandit_algorithms.exploration.multi_scale import LineMeasure, multi_scale
from verify.convex.line.mass import THRESHOLD, Distribution, gap_set
from verify.convex.line.pairs import Pair
from verify.convex.line.polyline import Line, Polyline, distinct, max_affine
from verify.maths.reals import Rational, fraction, rational
from verify.support.local_search import LocalSearch

MARGIN = fmpq(1, 10_000)
"""The smallest masses are infima: at the limit itself, ties put whole intervals into A."""

_STARTS = 3
_FEW_KNOTS = 24
_MOST_CANDIDATES = 60
_REFINEMENTS = 14


class LineEnvelope:
    """The functions g that stay under U, or rise above it as little as they can."""

    def __init__(self, f: Polyline, eps: Rational, threshold: Rational = THRESHOLD) -> None:
        level, share = rational(eps), rational(threshold) * (1 - MARGIN)
        self.ceiling = f.bend(level, lambda value: value + share * max(level, value))
        self.depth = -level * (1 + MARGIN)
        # Where U is too steep to follow, g leaves it along a tangent of slope ±1.
        corners = list(zip(self.ceiling.knots, self.ceiling.values, strict=True))
        self._gentle = [line for line in self.ceiling.lines() if abs(line.slope) < 1]
        self._gentle += (min(Line.through(x, y, slope) for x, y in corners) for slope in (-1, 1))

    def dip(self, alpha: fmpq, crossings: Iterable[fmpq] = ()) -> Polyline:
        """The envelope with its dip at α, raised to meet U at the crossings, as far as a slope of 1 allows."""
        knots = self.ceiling.knots
        chords = [(y - self.depth) / (x - alpha) for x, y in zip(knots, self.ceiling.values, strict=True) if x != alpha]
        left = max((slope for slope in chords if slope < 0), default=fmpq(-1))
        right = min((slope for slope in chords if slope > 0), default=fmpq(1))
        slopes = [left, right, *((self.ceiling(x) - self.depth) / (x - alpha) for x in crossings if x != alpha)]
        lines = [Line.through(alpha, self.depth, max(fmpq(-1), min(slope, fmpq(1)))) for slope in slopes]
        # U's own pieces count beyond the tangents from α.
        lines += (line for line in self._gentle if line.at(alpha) <= self.depth)
        return Polyline.highest(lines, knots[0], knots[-1])


def hardest_g(
    f: MaxAffine,
    low: Fraction,
    high: Fraction,
    eps: Fraction,
    *,
    x0: Fraction | None = None,
    measure: LineMeasure | None = None,
    threshold: Fraction = THRESHOLD,
) -> Pair:
    """f with the convex 1-Lipschitz g, below −ε at some α, for which the search found the smallest μ(A).

    x₀ defaults to f's first minimiser, and the measure to the paper's.
    """
    graph = Polyline.of(f, low, high)
    x0 = fraction(graph.knots[graph.values.index(min(graph.values))]) if x0 is None else x0
    measure = measure or multi_scale(low, high, x0, eps)
    search = _Search(graph, eps, threshold, measure)
    if len(graph.knots) <= _FEW_KNOTS:
        best = search.run()
    else:
        rough = _Search(_outline(graph, rational(eps), rational(threshold)), eps, threshold, measure).run()
        best = search.refine(search.add_crossings(search.attempt(rough.choice)))
    alpha, *crossings = best.choice
    return Pair(low, high, eps, f, x0, max_affine(search.envelope.dip(alpha, crossings).lines()), fraction(alpha))


class _Attempt(NamedTuple):
    mass: fmpq
    choice: tuple[fmpq, ...]
    """α, then the crossings."""


class _Search:
    def __init__(self, f: Polyline, eps: Fraction, threshold: Fraction, measure: LineMeasure) -> None:
        self.f, self.eps, self.threshold = f, rational(eps), rational(threshold)
        self.envelope, self.distribution = LineEnvelope(f, eps, threshold), Distribution(measure)
        self.low, self.high = f.knots[0], f.knots[-1]
        ends = [rational(end) for part in measure.parts for end in (part.low, part.high)]
        beside_kinks = [x + side * self.eps for x in self.envelope.ceiling.knots for side in (-1, 0, 1)]
        events = distinct(x for x in _thinned(distinct(ends)) + _thinned(beside_kinks) if self.low <= x <= self.high)
        self.candidates = distinct(events + [(a + b) / 2 for a, b in pairwise(events)])

    def run(self) -> _Attempt:
        starts: list[_Attempt] = []
        for crossings in [(), *((x,) for x, _ in self.distribution.atoms[:_STARTS])]:
            scan = [self.attempt((alpha, *crossings)) for alpha in self.candidates]
            dips = [now for i, now in enumerate(scan) if now.mass == min(a.mass for a in scan[max(i - 1, 0) : i + 2])]
            starts += sorted(dips)[:_STARTS]
        return min(self.refine(self.add_crossings(start)) for start in starts)

    def attempt(self, choice: tuple[fmpq, ...]) -> _Attempt:
        g = self.envelope.dip(choice[0], choice[1:])
        return _Attempt(self.distribution.mass(gap_set(self.f, g, self.eps, self.threshold)), choice)

    def add_crossings(self, best: _Attempt) -> _Attempt:
        """The two sides of α do not affect each other, so each gets its best crossing in turn."""
        alpha = best.choice[0]
        for leftward in (True, False):
            others = [x for x in best.choice[1:] if (x < alpha) != leftward]
            trials = [self.attempt((alpha, *others, x)) for x in self.candidates if (x < alpha) == leftward]
            best = min([best, *trials], key=lambda attempt: attempt.mass)
        return best

    def refine(self, best: _Attempt) -> _Attempt:
        """Move each number in turn by ever smaller steps, starting from the spacing of the candidates near it."""
        steps = [min(abs(x - other) for other in self.candidates if other != x) for x in best.choice]
        search = LocalSearch(lambda choice: self.attempt(choice).mass, [best.choice])
        for halvings in range(_REFINEMENTS):
            search.along_axes([step / 2**halvings for step in steps], growth=2, bounds=(self.low, self.high))
        return _Attempt(search.value, search.best)


def _outline(f: Polyline, eps: fmpq, threshold: fmpq) -> Polyline:
    """f with few of its knots, and yet within a small share of the allowance."""

    def kept(first: int, last: int) -> list[int]:
        chord = Polyline([f.knots[first], f.knots[last]], [f.values[first], f.values[last]])
        errors = (((chord(f.knots[i]) - f.values[i]) / max(eps, f.values[i]), i) for i in range(first + 1, last))
        worst, middle = max(errors, default=(fmpq(0), first))
        return [*kept(first, middle), *kept(middle, last)] if 4 * worst > threshold else [last]

    ends = sorted({0, f.values.index(min(f.values)), len(f.knots) - 1})
    indices = [0, *(i for first, last in pairwise(ends) for i in kept(first, last))]
    return Polyline([f.knots[i] for i in indices], [f.values[i] for i in indices])


def _thinned(points: Sequence[fmpq]) -> list[fmpq]:
    """With hundreds of scales or kinks, a sample of them must do: the refinement reaches the rest."""
    return [*points[:: 1 + len(points) // _MOST_CANDIDATES], points[-1]]
