"""The values that a constant or a threshold may take, numbered in increasing order."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from verify.claims.errors import BadInput
from verify.support.local_search import bisected

MAX_DIGITS = 30
_DECADES = 300
"""Decimals run from 1e-300 to 1e300, and so do integers from 1."""


@dataclass(frozen=True)
class Scale:
    """Zero and the decimals with so many significant digits; or, without `digits`, the integers."""

    digits: int | None

    def __post_init__(self) -> None:
        if self.digits is not None and (type(self.digits) is not int or not 1 <= self.digits <= MAX_DIGITS):
            raise BadInput(f"digits is a whole number from 1 to {MAX_DIGITS}, not {self.digits!r}")

    @property
    def last(self) -> int:
        return self.power_of_ten(_DECADES)

    def power_of_ten(self, exponent: int) -> int:
        """The number of that value."""
        if self.digits is None:
            return int(10 ** max(exponent, 0))
        return int(1 + (exponent + _DECADES) * 9 * 10 ** (self.digits - 1))

    def value(self, number: int) -> Fraction:
        if self.digits is None or number == 0:
            return Fraction(number)
        if number < 0:
            return -self.value(-number)
        first = int(10 ** (self.digits - 1))
        decade, step = divmod(number - 1, 9 * first)
        return Fraction(first + step, first) * Fraction(10) ** (decade - _DECADES)


def last_true(test: Callable[[int], bool], start: int, end: int) -> int:
    """Going from `start`, where the test is true, towards `end`: a number after which it turns false, or `end`."""
    direction, stride = (1 if end > start else -1), 1
    while start != end:
        probe = start + direction * min(stride, abs(end - start))
        if not test(probe):
            return bisected(test, start, probe)
        start, stride = probe, 4 * stride
    return start
