"""Short rationals near given numbers, which keep proofs small."""

import math
from fractions import Fraction

from flint import fmpq

from verify.maths.reals import fraction, rational


def simplest_between(low: float | Fraction, high: float | Fraction) -> Fraction:
    """The rational with the least denominator, and then the least size, in a closed interval."""
    low, high = Fraction(low), Fraction(high)
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(whole)
    return whole - 1 + 1 / simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


def shortened(value: fmpq, direction: int) -> fmpq:
    """The value if it is short, and otherwise a simple rational just above it (direction 1) or below it (-1)."""
    if value.height_bits() <= 48:
        return value
    exact = fraction(value)
    return rational(simplest_between(*sorted((exact, exact + direction * abs(exact) / 10**5))))
