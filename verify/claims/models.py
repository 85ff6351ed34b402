"""Concrete values for all the names of a statement: numbers, families, a distribution, functions and sets."""

from fractions import Fraction

from verify.claims.codec import Data


class Curve(Data, frozen=True):
    """The function c0 + c1*x + c2*x^2/2, plus jump*max(x - at, 0) + bend*max(x - at, 0)^2/2 for each knot."""

    coefficients: tuple[Fraction, Fraction, Fraction]
    knots: tuple[tuple[Fraction, Fraction, Fraction], ...] = ()
    """Each is (at, jump, bend), in increasing order."""


class Model(Data, frozen=True):
    values: dict[str, str]
    """For `T`, for an entry `a[3]`, or for all other entries `a[t]`. An entry with none is solved from its equation.

    The first index of a random variable is the outcome, from 1, and the last ones of a vector or a matrix are its
    coordinates.
    """
    probabilities: tuple[Fraction, ...] = ()
    functions: dict[str, tuple[Curve, ...]] = {}  # noqa: RUF012
    """For `f[2]`, or `f` for all others: the sum of one curve in each coordinate."""
    boxes: dict[str, tuple[tuple[Fraction, Fraction], ...]] = {}  # noqa: RUF012
    """For a convex set, both ends in each coordinate."""
    mirror: tuple[Fraction, ...] = ()
    """A normal. Functions and sets of its dimension, from 2 on, take their coordinates after the reflection in it."""
