"""Writes JSON in which rationals stay exact. The checker sees only what `verify.claims.codec` reads back."""

from fractions import Fraction
from typing import Any

import msgspec


def write_rational(value: Fraction) -> str:
    # FLINT, since Python refuses to convert integers of more than 4,300 digits.
    from flint import fmpq

    return str(fmpq(value.numerator, value.denominator))


def _write(value: object) -> str:
    if isinstance(value, Fraction):
        return write_rational(value)
    raise TypeError(f"cannot store a {type(value).__name__}: use Fractions, integers, text, tuples and dataclasses")


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_write)


def to_plain(value: object) -> Any:
    """The value as it will be read back from JSON: dicts, lists, text and numbers."""
    return msgspec.json.decode(encode(value))
