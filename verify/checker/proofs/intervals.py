"""Intervals with rational ends, each of which may be open or infinite."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq

PRECISION = 100
MAX_MAGNITUDE = 12_000
"""Ends are rounded outwards to lie between 2 to the plus and minus this power."""

_ZERO, _ONE = fmpq(0), fmpq(1)
_HUGE = fmpq(2) ** MAX_MAGNITUDE


class End(NamedTuple):
    """Ends sort as tuples. An open end is nudged inwards: by +1 if it is a low end, and by -1 if a high one."""

    infinity: int
    value: fmpq
    nudge: int

    def negated(self) -> "End":
        return End(-self.infinity, -self.value, -self.nudge)


ORIGIN, BOTTOM, TOP = End(0, _ZERO, 0), End(-1, _ZERO, 1), End(1, _ZERO, -1)


class Interval(NamedTuple):
    low: End
    high: End

    @property
    def empty(self) -> bool:
        return self.low > self.high

    @property
    def bounded(self) -> bool:
        return not (self.low.infinity or self.high.infinity)

    def above_zero(self, strict: bool) -> bool:
        return self.low > ORIGIN if strict else self.low >= ORIGIN

    def sign(self, strict: bool) -> int:
        """1 or -1 if all members lie on that side of zero, otherwise 0."""
        if self.above_zero(strict):
            return 1
        return -1 if (self.high < ORIGIN if strict else self.high <= ORIGIN) else 0

    def meet(self, other: "Interval") -> "Interval":
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def negated(self) -> "Interval":
        return Interval(self.high.negated(), self.low.negated())

    def plus(self, other: "Interval") -> "Interval":
        return Interval(_add(self.low, other.low), _add(self.high, other.high))

    def scaled(self, factor: fmpq) -> "Interval":
        """By a factor that is not zero."""
        side = 1 if factor > 0 else -1
        return Interval(*[End(side * far, value * factor, side * nudge) for far, value, nudge in self[::side]])

    def times(self, other: "Interval") -> "Interval":
        if self.low >= ORIGIN and other.low >= ORIGIN:
            return Interval(_multiply(self.low, other.low, 1), _multiply(self.high, other.high, -1))
        if self.high <= ORIGIN > self.low:
            return self.negated().times(other).negated()
        corners = [(a, b) for a in self for b in other]
        return Interval(min(_multiply(a, b, 1) for a, b in corners), max(_multiply(a, b, -1) for a, b in corners))

    def power(self, exponent: int | Fraction) -> "Interval":
        """The powers of those members for which the power is defined. The exponent is not zero."""
        if exponent == 1:
            return self
        parts = [_positive_power(self, exponent)]
        if exponent.denominator == 1:
            mirrored = _positive_power(self.negated(), exponent)
            parts.append(mirrored.negated() if exponent % 2 else mirrored)
        parts = [part for part in parts if not part.empty] or [EMPTY]
        return Interval(min(part.low for part in parts), max(part.high for part in parts))

    def log(self) -> "Interval":
        """The logarithms of the positive members."""
        if self.high <= ORIGIN:
            return EMPTY
        low = BOTTOM if self.low <= End(0, _ZERO, 1) else _apply(arb.log, self.low, 1)
        return Interval(low, _apply(arb.log, self.high, -1))

    def exp(self) -> "Interval":
        low = POSITIVE.low if self.low.infinity else _apply(arb.exp, self.low, 1)
        return Interval(low, _apply(arb.exp, self.high, -1)).meet(POSITIVE)

    def integers(self) -> "Interval":
        """The least interval with the same integer members."""
        return Interval(_next_integer(self.low), _next_integer(self.high.negated()).negated())


def point(value: fmpq) -> Interval:
    return closed(value, value)


def closed(low: fmpq, high: fmpq) -> Interval:
    return Interval(End(0, low, 0), End(0, high, 0))


EVERYTHING, EMPTY = Interval(BOTTOM, TOP), closed(_ONE, _ZERO)
NONNEGATIVE, POSITIVE = Interval(ORIGIN, TOP), Interval(End(0, _ZERO, 1), TOP)
FRACTIONAL_PART = Interval(ORIGIN, End(0, _ONE, -1))


def pi() -> Interval:
    return Interval(*(_apply(lambda _: arb.pi(), ORIGIN, side) for side in (1, -1)))


def _add(a: End, b: End) -> End:
    return a if a.infinity else b if b.infinity else End(0, a.value + b.value, a.nudge or b.nudge)


def _multiply(a: End, b: End, side: int) -> End:
    """The product at a corner, as a low end if `side` is 1 and as a high end if it is -1."""
    if ORIGIN in (a, b):
        return ORIGIN
    infinity = 0
    if a.infinity or b.infinity:
        infinity = (a.infinity or _sign(a.value)) * (b.infinity or _sign(b.value))
    return End(infinity, a.value * b.value, side if a.nudge or b.nudge else 0)


def _sign(value: fmpq) -> int:
    return (value > 0) - (value < 0)


def _next_integer(low: End) -> End:
    return low if low.infinity else End(0, fmpq(low.value.floor() + 1 if low.nudge else low.value.ceil()), 0)


def _positive_power(base: Interval, exponent: int | Fraction) -> Interval:
    base = base.meet(NONNEGATIVE if exponent > 0 else POSITIVE)
    if base.empty:
        return EMPTY
    if exponent < 0:
        low = POSITIVE.low if base.high.infinity else End(0, 1 / base.high.value, -base.high.nudge)
        base = Interval(low, End(0, 1 / base.low.value, -base.low.nudge) if base.low.value else TOP)
        exponent = -exponent
    low, high = _raise(base.low, exponent, 1), _raise(base.high, exponent, -1)
    return Interval(low, high).meet(POSITIVE if base.above_zero(strict=True) else NONNEGATIVE)


def _raise(end: End, exponent: int | Fraction, side: int) -> End:
    if end.infinity or end.value in (0, 1):
        return end
    if end.value.height_bits() * exponent.numerator <= MAX_MAGNITUDE and exponent.denominator <= 100:
        value = end.value**exponent.numerator
        root = fmpq(value.p.root(exponent.denominator), value.q.root(exponent.denominator))
        if root**exponent.denominator == value:
            return End(0, root, end.nudge)
    return _apply(lambda x: (x.log() * fmpq(exponent.numerator, exponent.denominator)).exp(), end, side)


def _apply(increasing: Callable[[arb], arb], end: End, side: int) -> End:
    """A strictly increasing function at a low end (`side` 1) or a high end (-1), rounded outwards."""
    if end.infinity:
        return end
    with ctx.workprec(PRECISION):
        image = increasing(arb(end.value))
        if not image.is_finite():
            return BOTTOM if side > 0 else TOP
        mantissa, exponent = (image.lower() if side > 0 else image.upper()).man_exp()
    if abs(exponent) <= MAX_MAGNITUDE:
        return End(0, mantissa * fmpq(2) ** int(exponent), end.nudge)
    away_from_zero = mantissa * side < 0
    if exponent > 0:
        return (BOTTOM if side > 0 else TOP) if away_from_zero else End(0, _HUGE * side, side)
    return End(0, -side * fmpq(2) ** (2 * PRECISION) / _HUGE if away_from_zero else _ZERO, side)
