"""Which of a case's comparisons a certificate shows, with its sides and its margin."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb, ctx

from verify.certificates.adaptive_precision import PRECISIONS, at_enough_precision
from verify.certificates.writing import write_rational
from verify.claims.cases import Side, Sides
from verify.claims.codec import read_rational
from verify.maths.comparison import Comparison, Comparisons, Decision, Estimate, decide, enclose, equal
from verify.maths.reals import Bracket, Real, fraction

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
    return weighing_of(decide(*at_enough_precision(compare)))


def weighing_of(decision: Decision) -> Weighing:
    """Raises `ArithmeticError` if a side is undefined, and no other relation is broken."""
    holds, comparisons, broken, suspects, precision = decision
    # An equality that holds has no margin to steer by.
    steering = broken or suspects or [c for c in comparisons if c.sign != "=="] or comparisons
    undefined = [] if broken else [c for c in comparisons if not c.is_finite]
    with ctx.workprec(precision):
        margin, closest = min(((margin_of(c), c) for c in undefined or steering), key=lambda pair: pair[0])
    return Weighing(closest, margin, holds, bool(suspects))


def margin_of(comparison: Comparison) -> float:
    """Room left, as a share of the larger side; negative if broken."""
    sides = [enclose(comparison.left), enclose(comparison.right)]
    if not all(side.is_finite() for side in sides):
        raise ArithmeticError(f"a side of {comparison.name or 'the comparison'} is undefined or has lost all accuracy")
    left, right = (side.mid() for side in sides)
    if left == right or all(side.contains(0) for side in sides):
        return 0.0
    room = float((right - left) / abs(left).max(abs(right)))
    return -abs(room) if comparison.sign == "==" else -room if comparison.sign[0] == ">" else room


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
