"""Rigorous real numbers for predicates: rationals, balls and brackets. Floats are refused."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq, fmpz

Rational = int | Fraction | fmpz | fmpq


@dataclass(frozen=True)
class Bracket:
    """A number known to lie between two rationals."""

    low: Fraction
    high: Fraction

    def __post_init__(self) -> None:
        if rational(self.low) > rational(self.high):
            raise ValueError(f"an empty bracket: {self.low} > {self.high}")


Real = Rational | arb | Bracket


def rational(value: Rational) -> fmpq:
    if isinstance(value, (fmpq, int, fmpz)):
        return fmpq(value)
    if isinstance(value, Fraction):
        return fmpq(*value.as_integer_ratio())
    raise TypeError(
        f"{value!r} is a {type(value).__name__}, which cannot decide a claim: "
        "use integers, Fractions, and verify.log, verify.exp and verify.sqrt"
    )


def fraction(value: Rational) -> Fraction:
    exact = rational(value)
    return Fraction(int(exact.p), int(exact.q))


def ball(value: Real) -> arb:
    """FLINT's own ball, at the working precision."""
    if isinstance(value, arb):
        return value if type(value) is arb else arb(value)
    if isinstance(value, Bracket):
        return ball(value.low).union(ball(value.high))
    return arb(rational(value))


def log(value: Real) -> arb:
    return ball(value).log()
