"""The set A of Theorem 1, on which a measurement tells g from f."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from bandit_algorithms.convex.cells import Cell, NotPolyhedral, common_rows, differences
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.rationals import Point


@dataclass(frozen=True)
class Gap:
    """The points where |f − g| > threshold·max(ε, f); or, if `summed`, > threshold·(f + ε)."""

    f: Function
    g: Function
    eps: Fraction
    threshold: Fraction
    summed: bool = False

    def contains(self, x: Point) -> bool:
        """Exact unless a value is irrational."""
        f, g = self.f.bounds(x)[0], self.g.bounds(x)[0]
        return abs(f - g) > self.threshold * (f + self.eps if self.summed else max(self.eps, f))

    def holds_at(self, origin: Point, offsets: Floats) -> NDArray[np.bool_]:
        """The same in floating point, for points origin + offset."""
        from bandit_algorithms.convex.programs import flatten

        f, g = flatten(self.f, origin)(offsets), flatten(self.g, origin)(offsets)
        return np.abs(f - g) > float(self.threshold) * (np.add if self.summed else np.maximum)(float(self.eps), f)

    def cells(self, within: Cell) -> Iterator[Cell]:
        """Cells with disjoint interiors, whose union is the gap."""
        if not (isinstance(self.f, MaxAffine) and isinstance(self.g, MaxAffine)):
            raise NotPolyhedral
        g, eps = list(dict.fromkeys(self.g.pieces)), Affine.constant(self.eps, within.dimension)
        for f, f_cell in within.split(self.f.pieces):
            for larger, cell in f_cell.split((f + eps,) if self.summed else (eps, f)):
                room = larger.transformed(self.threshold)
                lowest, highest, *rows = common_rows([f - room, f + room, *g])
                if below := cell.where(differences(rows, lowest), strictly=True):
                    yield below
                for row in rows:
                    above = cell.where(differences([highest], row), strictly=True)
                    if above and (part := above.where(differences(rows, row))):
                        yield part
