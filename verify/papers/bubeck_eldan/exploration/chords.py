"""The chords of the lifted body B in the direction a = (α, 1), exactly, for piecewise linear data.

Lengths along a are in units of a, and areas across it are scaled to match, so that area times length is volume.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import factorial

from flint import fmpq, fmpq_mat

from bandit_algorithms.arrays import as_array, as_point
from bandit_algorithms.convex.bodies import Polytope
from bandit_algorithms.convex.cells import Cell, members_of, whole
from bandit_algorithms.convex.cones import generators
from bandit_algorithms.exploration.cone_mass import Sector, Vector, lifted_body, product, total
from bandit_algorithms.rationals import integer_row
from verify.convex.limits import requiring_few_faces
from verify.papers.bubeck_eldan.exploration.cone_cases import ConeCase


class Chords:
    @requiring_few_faces()
    def __init__(self, case: ConeCase) -> None:
        case.require_polyhedral()
        self.d, self._case = case.dimension + 1, case
        self.lifted, self.a = lifted_body(case.measure()), list(as_array([*case.alpha, 1]))
        self.volume = self.lifted.volume / factorial(self.d)
        """V."""
        seen = (part for parts in self.lifted.over(case.seen()) for part in parts)
        self.seen_tops = [part for part in seen if self._rise(part) > 0]
        """The sectors whose tops are seen, and are where chords end."""

    @cached_property
    def chances(self) -> tuple[fmpq, fmpq]:
        """That X is seen, and that Z is."""
        return self.lifted.chances(self._case.seen())

    @cached_property
    def shadow(self) -> fmpq:
        """|E|."""
        return total(part.volume * self._rise(part) for part in self.seen_tops) / factorial(self.d - 1)

    @cached_property
    def seen_chords(self) -> fmpq:
        """qV = ∫_E ℓ: the volume of the y for which T(y) is seen."""
        return total(total(cell.volumes().values()) for _, cell in self._below(self.seen_tops)) / factorial(self.d)

    @cached_property
    def squared_lengths(self) -> fmpq:
        """∫_D ℓ², which is twice the integral over B of the distance to T(y)."""
        terms: list[fmpq] = []
        for sector, cell in self._below(sector for sector in self.lifted.sectors if self._rise(sector) > 0):
            distances = [self._distance(sector, list(vertex)) for vertex in as_array(cell.vertices)]
            terms += (size * total(distances[i] for i in members_of(s)) for s, size in cell.volumes().items())
        return 2 * total(terms) / factorial(self.d + 1)

    def distance_to_top(self, y: Vector) -> fmpq:
        """The λ with T(y) = y + λa."""
        return min(self._distance(sector, y) for sector in self.lifted.sectors if self._rise(sector) > 0)

    def filled_from(self, y: Vector) -> fmpq:
        """The volume of the segments from y to the seen tops, by determinants."""
        simplices = ([part.corners[i] for i in members_of(s)] for part in self.seen_tops for s in part.simplices)
        edges = ([[p - q for p, q in zip(corner, y, strict=True)] for corner in simplex] for simplex in simplices)
        return total(abs(fmpq_mat(rows).det()) for rows in edges) / factorial(self.d)

    def bracket_integral(self, y: Vector) -> fmpq:
        """The integral over E of the height of the tangent plane above y."""
        areas = (part.volume * self._rise(part) / factorial(self.d - 1) for part in self.seen_tops)
        return total(area * self._distance(part, y) for area, part in zip(areas, self.seen_tops, strict=True))

    def _rise(self, sector: Sector) -> fmpq:
        return product(sector.top, self.a)

    def _distance(self, sector: Sector, y: Vector) -> fmpq:
        return (1 - product(sector.top, y)) / self._rise(sector)

    @cached_property
    def _body(self) -> Cell:
        corners = [[0] * self.d, *(corner for sector in self.lifted.sectors for corner in sector.corners)]
        return whole(Polytope(tuple(dict.fromkeys(map(as_point, as_array(corners))))))

    def _below(self, sectors: Iterable[Sector]) -> Iterable[tuple[Sector, Cell]]:
        """For each sector, the y in B whose T(y) is on its top."""
        for sector in sectors:
            walls, _ = generators([ray for ray, _ in sector.cell.corners])
            rows = []
            for wall, _ in walls:
                share = product(wall, self.a) / self._rise(sector)
                row = [*(entry - share * top for entry, top in zip(wall, sector.top, strict=True)), share]
                rows.append(integer_row(as_point(as_array(row))))
            with requiring_few_faces():
                cell = self._body.where(rows)
            if cell:
                yield sector, cell


chords_of = lru_cache(maxsize=64)(Chords)
