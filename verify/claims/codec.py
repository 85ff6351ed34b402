"""Reads JSON in which rationals stay exact."""

import re
from fractions import Fraction
from typing import TypeVar

import msgspec

T = TypeVar("T")

MAX_DIGITS = 100_000
RATIONAL_PATTERN = "^-?[0-9]+(/0*[1-9][0-9]*)?$"


class Data(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Base of everything that a certificate stores."""


class Tagged(Data, frozen=True, tag_field="kind"):
    """Data that names its own type under the key `kind`."""


def usually(value: T) -> T:
    """A default that is written out all the same, as the schema has no way to state a rational one."""
    return msgspec.field(default_factory=lambda: value)


def read_rational(text: object) -> Fraction:
    # FLINT, since Python refuses to convert integers of more than 4,300 digits.
    from flint import fmpq

    if not isinstance(text, str) or not re.fullmatch(RATIONAL_PATTERN, text):
        raise ValueError('expected a rational such as "-3/4"')
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a rational may have at most {MAX_DIGITS:,} digits")
    value = fmpq(text)
    return Fraction(int(value.p), int(value.q))


def _read(kind: type, value: object) -> Fraction:
    if kind is Fraction:
        # Integers are allowed where a Fraction is declared, as they are in Python.
        return read_rational(str(value) if type(value) is int else value)
    raise NotImplementedError(f"cannot read a {kind.__name__} from a certificate")


def decode(text: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind, dec_hook=_read)


def from_plain(plain: object, kind: type[T]) -> T:
    """Build a `kind` from plain JSON, or raise `msgspec.ValidationError`."""
    return msgspec.convert(plain, kind, dec_hook=_read)
