"""Evaluating a predicate's comparisons at whatever precision they need, and recording their sides."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, ctx

from verify.claims.cases import Side, Sides
from verify.claims.codec import read_rational, write_rational
from verify.maths.comparison import Comparison, Comparisons, Estimate, HypothesisUnresolved, enclose, equal
from verify.maths.reals import Bracket, Real, fraction

PRECISIONS = (128, 1024, 8192)
_SHARP_BITS = 64
_LONGEST_RATIONAL = 2000
_LONGEST_BALL = 200


@dataclass(frozen=True)
class Weighing:
    """The relation that a case breaks worst, or else comes closest to breaking."""

    comparison: Comparison
    margin: float
    holds: bool | None
    """Of all the relations together: certainly true, certainly false, or None."""
    suspect: bool
    """An estimate is on the wrong side by more than its error bar."""


def weigh(compare: Callable[[], Comparisons]) -> Weighing:
    """Raises `OutsideHypotheses` unless the case certainly meets the hypotheses."""
    for precision in PRECISIONS[:-1]:
        with ctx.workprec(precision):
            try:
                comparisons = _listed(compare())
            except HypothesisUnresolved:
                continue
            if not any(_needs_more(comparison, precision) for comparison in comparisons):
                return _decisive(comparisons)
    with ctx.workprec(PRECISIONS[-1]):
        return _decisive(_listed(compare()))


def _listed(comparisons: Comparisons) -> list[Comparison]:
    listed = list(comparisons) if isinstance(comparisons, list | tuple) else [comparisons]
    if not listed or not all(isinstance(comparison, Comparison) for comparison in listed):
        raise TypeError(f"a claim returns comparisons such as at_most(left, right), not {comparisons!r:.80}")
    return listed  # type: ignore[return-value]


def _needs_more(comparison: Comparison, precision: int) -> bool:
    balls = [side for side in (comparison.left, comparison.right) if isinstance(side, arb)]
    if not balls or comparison.estimated:
        return False
    if not all(side.is_finite() for side in balls):
        return True
    if comparison.holds() is not None:
        return False
    # Sharp balls that overlap are most likely a tie, which no precision resolves.
    blurred = any(side.rad() > abs(side.mid()).max(arb(1)) * arb(2) ** -_SHARP_BITS for side in balls)
    return blurred or (comparison.sign != "==" and precision == PRECISIONS[0])


def _decisive(comparisons: list[Comparison]) -> Weighing:
    answers = [comparison.holds() for comparison in comparisons]
    broken = [comparison for comparison, answer in zip(comparisons, answers, strict=True) if answer is False]
    suspects = [c for c in comparisons if c.estimated and c.appears_to_hold() is False]
    # An equality that holds has no margin to steer by.
    steering = broken or suspects or [c for c in comparisons if c.sign != "=="] or comparisons
    margin, closest = min(((c.margin(), c) for c in steering), key=lambda pair: pair[0])
    for comparison, answer in zip(comparisons, answers, strict=True):
        if answer is None and not broken:
            comparison.margin()  # raises if a side is undefined
    holds = False if broken else True if all(answers) else None
    return Weighing(closest, margin, holds, bool(suspects))


def record(comparison: Comparison) -> Sides:
    with ctx.workprec(PRECISIONS[0]):
        left, right = _write(comparison.left), _write(comparison.right)
    return Sides(comparison.name, left, comparison.sign, right, comparison.estimated)


def recall(sides: Sides) -> Comparison:
    """Raises ValueError if a side is not a number."""
    with ctx.workprec(PRECISIONS[0]):
        return Comparison(_read(sides.left), sides.sign, _read(sides.right), sides.name)


def agrees(sides: Sides, comparison: Comparison) -> bool:
    """Could the recorded sides be those of this comparison?"""
    if (sides.name, sides.sign, sides.estimated) != (comparison.name, comparison.sign, comparison.estimated):
        return False
    stored, fresh = recall(sides), recall(record(comparison))
    with ctx.workprec(PRECISIONS[0]):
        pairs = ((stored.left, fresh.left), (stored.right, fresh.right))
        return all(type(old) is type(new) and equal(old, new).holds() is not False for old, new in pairs)


def _write(side: Real | Estimate) -> Side:
    if isinstance(side, Bracket):
        return write_rational(fraction(side.low)), write_rational(fraction(side.high))
    if not isinstance(side, arb | Estimate) and len(text := write_rational(fraction(side))) <= _LONGEST_RATIONAL:
        return text
    # `more` keeps the middle's digits even when the radius is large.
    text = enclose(side).str(20, more=True)
    return text if text.startswith("[") else f"[{text} +/- 0]"


def _read(side: Side) -> Real:
    if isinstance(side, tuple):
        return Bracket(read_rational(side[0]), read_rational(side[1]))
    if not side.startswith("["):
        return read_rational(side)
    if len(side) > _LONGEST_BALL or not (value := arb(side)).is_finite():
        raise ValueError(f"{side:.40} is not a finite ball")
    return value
