"""Continuous piecewise linear functions on an interval, in FLINT's rationals for speed."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from bandit_algorithms.convex.functions import Affine, MaxAffine
from verify.maths.reals import Rational, fraction, rational


class Line(NamedTuple):
    slope: fmpq
    offset: fmpq

    @classmethod
    def through(cls, x: Rational, y: Rational, slope: Rational) -> "Line":
        return cls(rational(slope), rational(y) - rational(slope) * rational(x))

    def at(self, x: fmpq) -> fmpq:
        return self.slope * x + self.offset

    def meets(self, other: "Line") -> fmpq:
        return (self.offset - other.offset) / (other.slope - self.slope)


class Interval(NamedTuple):
    low: fmpq
    high: fmpq
    has_low: bool = True
    has_high: bool = True

    def holds(self, x: fmpq) -> bool:
        return self.low < x < self.high or (self.has_low and x == self.low) or (self.has_high and x == self.high)


@dataclass(frozen=True)
class Polyline:
    """Straight between its knots, which increase strictly."""

    knots: list[fmpq]
    values: list[fmpq]

    @classmethod
    def of(cls, function: MaxAffine, low: Rational, high: Rational) -> "Polyline":
        lines = (Line(rational(piece.slope[0]), rational(piece.offset)) for piece in function.pieces)
        return cls.highest(lines, rational(low), rational(high))

    @classmethod
    def highest(cls, lines: Iterable[Line], low: fmpq, high: fmpq) -> "Polyline":
        """The maximum of the lines."""
        hull: list[tuple[fmpq, Line]] = []  # each with the point at which it takes over
        for line in sorted(lines):
            while hull and line.at(hull[-1][0]) >= hull[-1][1].at(hull[-1][0]):
                hull.pop()
            start = hull[-1][1].meets(line) if hull else low
            if start < high:
                hull.append((start, line))
        hull.append((high, hull[-1][1]))
        return cls([x for x, _ in hull], [line.at(x) for x, line in hull])

    def __call__(self, x: fmpq) -> fmpq:
        right = bisect_left(self.knots, x, 1, len(self.knots) - 1)
        a, b = self.knots[right - 1], self.knots[right]
        if x == b:
            return self.values[right]
        return self.values[right - 1] + (self.values[right] - self.values[right - 1]) * (x - a) / (b - a)

    def between(self, low: fmpq, high: fmpq) -> "Polyline":
        knots = [low, *(x for x in self.knots if low < x < high), high]
        return Polyline(knots, list(map(self, knots)))

    def __sub__(self, other: "Polyline") -> "Polyline":
        knots = distinct(self.knots + other.knots)
        return Polyline(knots, [self(x) - other(x) for x in knots])

    def bend(self, level: fmpq, function: Callable[[fmpq], fmpq]) -> "Polyline":
        """function(self), for a function that is linear on either side of the level."""
        knots, values = self.knots[:1], self.values[:1]
        for (a, left), (b, right) in self.segments():
            if left < level < right or right < level < left:
                knots.append(a + (b - a) * (level - left) / (right - left))
                values.append(level)
            knots.append(b)
            values.append(right)
        return Polyline(knots, list(map(function, values)))

    def __abs__(self) -> "Polyline":
        return self.bend(fmpq(0), abs)

    def segments(self) -> Iterable[tuple[tuple[fmpq, fmpq], tuple[fmpq, fmpq]]]:
        return pairwise(zip(self.knots, self.values, strict=True))

    def lines(self) -> list[Line]:
        return [Line.through(a, left, (right - left) / (b - a)) for (a, left), (b, right) in self.segments()]

    def above_zero(self, *, strict: bool) -> list[Interval]:
        """Where it is > 0 if `strict`, and otherwise ≥ 0, as disjoint intervals from left to right."""
        cut = self.bend(fmpq(0), lambda value: value)
        found: list[Interval] = []
        inside = [value > 0 if strict else value >= 0 for value in cut.values]
        for i, x in enumerate(cut.knots):
            # No segment changes sign, so the sum of its end values has the sign of its interior.
            middle = cut.values[i - 1] + cut.values[i]
            arrives = i > 0 and (middle > 0 if strict else middle >= 0)
            if arrives and inside[i - 1]:
                found[-1] = found[-1]._replace(high=x, has_high=inside[i])
            elif arrives:
                found.append(Interval(cut.knots[i - 1], x, False, inside[i]))
            elif inside[i]:
                found.append(Interval(x, x))
        return found


def distinct(points: Iterable[fmpq]) -> list[fmpq]:
    """In increasing order. Hashing these rationals is slow, so no set is used."""
    ordered = sorted(points)
    return ordered[:1] + [b for a, b in pairwise(ordered) if a != b]


def max_affine(lines: Iterable[Line]) -> MaxAffine:
    return MaxAffine(tuple(Affine((fraction(line.slope),), fraction(line.offset)) for line in lines))
