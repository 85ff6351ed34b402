"""Arrays of floats or of exact numbers, so that each formula is written once for both.

An exact array has the dtype `object`. It holds FLINT rationals while its values are rational, and then balls.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat
from numpy.typing import NDArray

from bandit_algorithms.rationals import Point

Array = NDArray[Any]
Number = Any
"""A float, a rational or a ball; or an array of one of these."""


def _rational(value: Fraction | int | float | fmpq) -> fmpq:
    return value if isinstance(value, fmpq) else fmpq(*value.as_integer_ratio())


_rationals = np.frompyfunc(_rational, 1, 1)


def as_array(values: Any, exact: bool = True) -> Array:
    """Nested sequences of numbers, as rationals or as floats."""
    return np.asarray(_rationals(np.array(values, object)), object) if exact else np.array(values, float)


def as_fraction(value: Number) -> Fraction:
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else Fraction(value)


def as_point(x: Array) -> Point:
    return tuple(map(as_fraction, x))


def _ball(value: Number) -> arb:
    """Raises TypeError for a float, whose rounding no ball would account for."""
    return arb(value if isinstance(value, arb) else fmpq(value))


def is_float(values: Number) -> bool:
    return bool(np.asarray(values).dtype.kind == "f")


def _elementwise(on_floats: Callable[[Any], Any], rigorously: Callable[[Any], Any]) -> Callable[[Number], Number]:
    each = np.frompyfunc(rigorously, 1, 1)
    return lambda values: on_floats(values) if is_float(values) else each(values)


def _root(value: Number) -> fmpq | arb:
    if not isinstance(value, arb) and fmpq(value).p.is_square() and fmpq(value).q.is_square():
        return fmpq(fmpq(value).p.isqrt(), fmpq(value).q.isqrt())
    return _ball(value).sqrt()


exp = _elementwise(np.exp, lambda value: fmpq(1) if value == 0 else _ball(value).exp())
log = _elementwise(np.log, lambda value: fmpq(0) if value == 1 else _ball(value).log())
sqrt = _elementwise(np.sqrt, _root)


def _has_balls(values: Array) -> bool:
    return any(isinstance(value, arb) for value in values.flat)


def largest(values: Array) -> Number:
    # The builtin max is wrong on balls that overlap.
    return reduce(arb.max, map(_ball, values.flat)) if _has_balls(values) else values.max()


def smallest(values: Array) -> Number:
    return -largest(-values)


def invert(matrix: Array) -> Array:
    """Raises ZeroDivisionError if an exact matrix may be singular."""
    if is_float(matrix):
        return np.linalg.inv(matrix)
    rows = matrix.tolist()
    inverse = arb_mat(rows).inv() if _has_balls(matrix) else fmpq_mat(rows).inv()
    return np.array(inverse.entries(), dtype=object).reshape(matrix.shape)
