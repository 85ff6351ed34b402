"""Arithmetic on values: exact where they are rational, and otherwise balls that contain them."""

import math

from flint import arb, ctx, fmpq

Value = fmpq | arb

MAX_EXACT_BITS = 100_000
"""A longer rational is carried on as a ball."""


class Unknown(ArithmeticError):
    """The precision cannot tell, or a number is too large even for a ball."""


def sign_of(value: Value) -> int:
    return 1 if compare(value, ">", fmpq(0)) else -1 if compare(value, "<", fmpq(0)) else 0


def compare(left: Value, sign: str, right: Value) -> bool:
    # On balls a comparison is True only if it is certain, so each answer has its own test.
    gap = right - left if sign[0] == "<" else left - right
    if sign in ("==", "!="):
        true, false = (gap == 0, gap < 0 or gap > 0)[:: 1 if sign == "==" else -1]
    else:
        true, false = (gap > 0, gap <= 0) if len(sign) == 1 else (gap >= 0, gap < 0)
    if not (true or false):
        raise Unknown
    return bool(true)


def tidy(value: Value, exact_bits: int = MAX_EXACT_BITS) -> Value:
    if isinstance(value, fmpq):
        return value if value.height_bits() <= exact_bits else arb(value)
    if not value.is_finite():
        raise Unknown
    if value.is_exact():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= MAX_EXACT_BITS // 2:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    return value


def smaller(first: Value, second: Value) -> Value:
    gap = first - second
    return first if gap <= 0 else second if gap >= 0 else arb(first).min(arb(second))


def larger(first: Value, second: Value) -> Value:
    return -smaller(-first, -second)


def floor(value: Value) -> Value:
    return fmpq(value.floor()) if isinstance(value, fmpq) else value.floor()


def log2(value: Value) -> Value:
    if isinstance(value, fmpq):
        exponent = value.p.bit_length() - value.q.bit_length()
        if value == fmpq(2) ** exponent:
            return fmpq(exponent)
    return arb(value).log() / arb.const_log2()


def factorial(n: fmpq) -> Value:
    return fmpq(math.factorial(int(n.p))) if n <= ctx.prec else arb(n + 1).gamma()


def binomial(n: fmpq, k: fmpq) -> Value:
    return factorial(n) / factorial(k) / factorial(n - k) if 0 < k < n else fmpq(k in (0, n))


def power(base: Value, exponent: Value) -> Value:
    """For a power that is defined."""
    if isinstance(base, fmpq) and base in (0, 1):
        return fmpq(1) if isinstance(exponent, fmpq) and exponent == 0 else base
    if isinstance(exponent, arb):
        return (arb(base).log() * exponent).exp()
    if exponent == 0:
        return fmpq(1)
    if isinstance(base, fmpq) and exponent.q <= base.height_bits() <= MAX_EXACT_BITS / abs(exponent):
        root = base if exponent.q == 1 else fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return root ** int(exponent.p)
    if exponent == fmpq(1, 2):
        return arb(base).sqrt()
    if exponent.q > 1 or base > 0:
        return (arb(base).log() * exponent).exp()
    if base < 0:
        size = (arb(-base).log() * exponent).exp()
        return -size if exponent.p % 2 else size
    # The ball holds zero, so the exponent is positive.
    largest = (arb(base).abs_upper().log() * exponent).exp().upper()
    return largest.union(-largest if exponent.p % 2 else arb(0))
