"""Short numbers near floats."""

from fractions import Fraction

import numpy as np

from verify.prover.models.operations import Array

DIGITS = (1, 2, 3, 4, 6, 9, 12)
_DENOMINATOR = 2520


def rounded(values: Array, digits: Array, direction: int = 0) -> Array:
    """To so many significant digits: up, down or to the nearest."""
    exponent = digits - 1 - np.floor(np.log10(abs(values)))
    up, down = 10.0 ** np.maximum(exponent, 0), 10.0 ** np.maximum(-exponent, 0)
    scaled = values * up / down
    whole = direction * np.ceil(direction * scaled - 1e-14 * abs(scaled)) if direction else np.rint(scaled)
    return np.where(np.isfinite(result := whole / up * down), result, values) + 0.0


def is_simple_fraction(values: Array) -> Array:
    return (abs(np.rint(values * _DENOMINATOR) / _DENOMINATOR - values) <= 1e-14 * abs(values)) & (abs(values) < 1e3)


def length(values: Array) -> Array:
    """Roughly that of their shortest texts."""
    digits = sum(abs(rounded(values, count) - values) > 1e-14 * abs(values) for count in DIGITS)
    digits = np.where(is_simple_fraction(values) & (digits > 4), 1.5, digits)
    size = abs(np.log10(abs(values)))
    return np.where(values == 0, 0, 1 + digits + np.sqrt(size) + 0.2 * (values < 0) + 0.2 * (values % 1 != 0))


def adding_to_one(weights: list[Fraction]) -> tuple[Fraction, ...]:
    """The largest takes up what rounding has lost."""
    largest = weights.index(max(weights)) if weights else 0
    return tuple(weight + (1 - sum(weights)) * (place == largest) for place, weight in enumerate(weights))


def rational(value: float) -> Fraction:
    """The decimal or the fraction that it most likely stands for."""
    decimal = Fraction(f"{value:.12g}")
    if value and abs(decimal / Fraction(value) - 1) < 3e-15 and len(f"{value:.12g}".split("e")[0].strip("-0.")) < 12:
        return decimal
    for limit, error in ((10**3, 1e-11), (10**5, 1e-13), (10**7, 1e-15)):
        if abs((near := Fraction(value).limit_denominator(limit)) - Fraction(value)) <= error * abs(value):
            return near
    return decimal
