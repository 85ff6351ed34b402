"""Convex functions as arrays, in floats or in rationals."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bandit_algorithms.arrays import Array, as_array
from bandit_algorithms.convex.functions import Function, MaxAffine


class LossTable:
    """Several functions, ready to be evaluated at many points at once."""

    def __init__(self, functions: Sequence[Function], dimension: int, exact: bool) -> None:
        self._stacked: Array | None = None
        pieces = [function.pieces for function in functions if isinstance(function, MaxAffine)]
        if len(pieces) == len(functions):
            self._starts = np.cumsum([0, *map(len, pieces[:-1])])
            self._stacked = as_array([(*piece.slope, piece.offset) for some in pieces for piece in some], exact)
        elif exact:
            raise ValueError("an exact game needs max-affine losses")
        else:
            from bandit_algorithms.convex.programs import flatten

            self._programs = [flatten(function, (Fraction(0),) * dimension) for function in functions]

    def __call__(self, points: Array) -> Array:
        """A row for each function, a column for each point."""
        if self._stacked is None:
            return np.array([program(points) for program in self._programs])
        return np.maximum.reduceat(self._stacked[:, :-1] @ points.T + self._stacked[:, -1:], self._starts)
