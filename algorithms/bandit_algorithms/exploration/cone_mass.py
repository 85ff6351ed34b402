"""The exact, rational mass that the cone measure of a max-affine f on a polytope gives to a gap.

The lifted body B is then a polytope, with a top facet over each cell of f and a side over each facet of K. A simplex
of K within one cell lifts to a simplex of B with a vertex at the origin. Z falls in a part of B's boundary with the
share of B's volume that lies in the pyramid over that part from the centroid. All volumes here are times (n + 1)!.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from operator import mul

from flint import fmpq

from bandit_algorithms.arrays import as_array, as_fraction
from bandit_algorithms.convex.bodies import Polyhedral
from bandit_algorithms.convex.cells import Cell, NotPolyhedral, cells_of, members_of, row_of
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.cone import ConeMeasure
from bandit_algorithms.exploration.gap import Gap

Vector = list[fmpq]


def product(a: Iterable[fmpq | int], b: Iterable[fmpq | int]) -> fmpq:
    return sum(map(mul, a, b), fmpq(0))


def total(terms: Iterable[fmpq]) -> fmpq:
    """Added in pairs, which is far quicker when the denominators differ."""
    sums = list(terms)
    while len(sums) > 1:
        sums = [sum(sums[i : i + 2], fmpq(0)) for i in range(0, len(sums), 2)]
    return sums[0] if sums else fmpq(0)


@dataclass(frozen=True)
class Sector:
    """The part of B over a cell of K on which f is affine."""

    cell: Cell
    top: Vector
    """There, F is the product with this."""
    corners: list[Vector]
    """Those of the cell, lifted to where F = 1."""
    simplices: dict[int, fmpq]
    """Sets of corners, with the volumes that they span with the origin."""
    volume: fmpq

    @classmethod
    def over(cls, cell: Cell, height: Affine) -> "Sector":
        top = list(as_array([*height.slope, height.offset]))
        scales = [product(top, ray) for ray, _ in cell.corners]
        if min(scales) <= 0:
            raise ValueError("f must not be negative on the body")
        corners = [[entry / scale for entry in ray] for (ray, _), scale in zip(cell.corners, scales, strict=True)]
        simplices = cell.volumes(scales)
        return cls(cell, top, corners, simplices, total(simplices.values()))

    def moment(self) -> Vector:
        """The centroid, times the volume."""
        pulls = [
            total(v for simplex, v in self.simplices.items() if simplex >> i & 1) for i in range(len(self.corners))
        ]
        return [total(map(mul, pulls, column)) / (len(self.top) + 1) for column in zip(*self.corners, strict=True)]


class LiftedBody:
    """Raises `TooComplex` if something is curved or, above three dimensions, has too many faces."""

    def __init__(self, measure: ConeMeasure) -> None:
        body, f = measure.body, measure.f
        if not (isinstance(body, Polyhedral) and isinstance(f, MaxAffine)):
            raise NotPolyhedral
        self.measure, self.cells = measure, cells_of(f, body)
        self.facets = [row_of(facet) for facet in body.facets]
        self.sectors = [Sector.over(cell, piece.transformed(1, measure.eps)) for piece, cell in self.cells]
        self.volume = total(sector.volume for sector in self.sectors)
        moments = zip(*(sector.moment() for sector in self.sectors), strict=True)
        self.centroid = [total(column) / self.volume for column in moments]

    def over(self, gap: Gap) -> Iterator[list[Sector]]:
        """For each of `sectors`, its parts that lie over the gap."""
        for piece, cell in self.cells:
            here = replace(gap, f=MaxAffine((piece,))) if gap.f == self.measure.f else gap
            yield [Sector.over(part, piece.transformed(1, self.measure.eps)) for part in here.cells(cell)]

    def chances(self, gap: Gap) -> tuple[fmpq, fmpq]:
        """The probabilities that X, and that Z, lies over the gap."""
        volumes, pyramids = [], []
        sides: list[list[fmpq]] = [[] for _ in self.facets]
        for sector, parts in zip(self.sectors, self.over(gap), strict=True):
            volumes.append(total(part.volume for part in parts))
            pyramids.append(volumes[-1] * (1 - product(sector.top, self.centroid)))
            for part in parts:
                for index, area in self._sides(part):
                    sides[index].append(area)
        pyramids += (total(side) * product(row, self.centroid) for side, row in zip(sides, self.facets, strict=True))
        return total(volumes) / self.volume, total(pyramids) / self.volume

    def _sides(self, part: Sector) -> Iterator[tuple[int, fmpq]]:
        """Its faces on each side of B that are in the gap, with their pyramids' volumes for each unit of height."""
        cell, faces = part.cell, part.cell.faces()
        open_faces = [face for row, face in enumerate(faces) if cell.open_constraints >> row & 1]
        for simplex, volume in part.simplices.items():
            for index, facet in enumerate(self.facets):
                side = simplex & faces[index]
                if side.bit_count() == cell.dimension and not any(side & face == side for face in open_faces):
                    (apex,) = members_of(simplex ^ side)
                    yield index, volume / product(facet, part.corners[apex])


lifted_body = lru_cache(maxsize=4)(LiftedBody)
"""A search for g takes the mass of many gaps under one measure."""


def cone_mass(measure: ConeMeasure, gap: Gap) -> Fraction:
    """Raises `TooComplex` if something is curved or, above three dimensions, has too many faces."""
    inner, outer = lifted_body(measure).chances(gap)
    share = fmpq(*measure.inner_share.as_integer_ratio())
    return as_fraction(share * inner + (1 - share) * outer)
