"""Exact polytopes that can be cut and triangulated. All arithmetic is on integers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import inf, prod
from typing import TYPE_CHECKING

from bandit_algorithms.convex.bodies import Polyhedral
from bandit_algorithms.convex.cones import Ray, Row, TooComplex, cut, inner
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import Point, integer_row

if TYPE_CHECKING:
    from flint import fmpq

ALWAYS_EXACT = 3
"""Up to this dimension the limits are far off. Above it they are near, since sampling soon becomes the cheaper way."""
MOST_VERTICES = 150
MOST_SIMPLICES = 1500


class NotPolyhedral(TooComplex):
    """A body or function is curved."""


def members_of(corners: int) -> list[int]:
    return [i for i in range(corners.bit_length()) if corners >> i & 1]


def vertex_at(ray: Row) -> Point:
    """x, from the integers (w·x, w)."""
    return tuple(Fraction(entry, ray[-1]) for entry in ray[:-1])


def row_of(function: Affine) -> Row:
    return integer_row((*function.slope, function.offset))


@dataclass(frozen=True)
class Cell:
    """A polytope with an interior, inside a body whose facets are its first constraints."""

    corners: Sequence[Ray]
    """Each vertex x as the integers (w·x, w) with w > 0, and the set of constraints that it lies on."""
    constraints: int
    open_constraints: int = 0
    """The set of those that exclude their own hyperplane."""

    @property
    def dimension(self) -> int:
        return len(self.corners[0][0]) - 1

    @property
    def vertices(self) -> list[Point]:
        return [vertex_at(ray) for ray, _ in self.corners]

    def where(self, rows: Sequence[Row], *, strictly: bool = False) -> "Cell | None":
        """The part where every row is at most 0, or strictly below it; None if that has no interior."""
        corners, count, opened = self.corners, self.constraints, self.open_constraints
        for row in rows:
            values = [inner(row, ray) for ray, _ in corners]
            if min(values) >= 0 and (strictly or max(values) > 0):
                return None
            if max(values) > 0 or (strictly and max(values) == 0):
                corners = cut(corners, row, 1 << count, len(row))
                _limit(len(corners), MOST_VERTICES, self.dimension)
                opened |= strictly << count
                count += 1
        return Cell(corners, count, opened)

    def split(self, pieces: Sequence[Affine]) -> Iterator[tuple[Affine, "Cell"]]:
        """Where each piece is the largest."""
        distinct = list(dict.fromkeys(pieces))
        rows = common_rows(distinct)
        for piece, row in zip(distinct, rows, strict=True):
            if cell := self.where(differences(rows, row)):
                yield piece, cell

    def faces(self) -> list[int]:
        """For each constraint, the set of corners on it."""
        corners = [(1 << index, tight) for index, (_, tight) in enumerate(self.corners)]
        return [sum(bit for bit, tight in corners if tight >> row & 1) for row in range(self.constraints)]

    def simplices(self) -> list[int]:
        """A triangulation, as sets of corners: each face is a union of cones from its first corner."""
        known: dict[int, list[int]] = {}

        def triangulate(face: int, dimension: int, around: list[int]) -> list[int]:
            if face.bit_count() == dimension + 1:
                return [face]
            if face not in known:
                parts = {part for other in around if (part := face & other) != face and part.bit_count() >= dimension}
                facets = [part for part in parts if sum(part & other == part for other in parts) == 1]
                apex = face & -face
                bases = (facet for facet in facets if not facet & apex)
                known[face] = [apex | base for facet in bases for base in triangulate(facet, dimension - 1, facets)]
                _limit(len(known[face]), MOST_SIMPLICES, self.dimension)
            return known[face]

        return triangulate((1 << len(self.corners)) - 1, self.dimension, self.faces())

    def volumes(self, divisors: "Sequence[fmpq] | None" = None) -> "dict[int, fmpq]":
        """Of the simplices, times n!: the determinants of their corners' rows, divided by w or else by `divisors`."""
        from flint import fmpq, fmpz_mat

        scales, found = divisors or [fmpq(ray[-1]) for ray, _ in self.corners], {}
        for simplex in self.simplices():
            members = members_of(simplex)
            determinant = fmpz_mat([list(self.corners[i][0]) for i in members]).det()
            found[simplex] = abs(determinant) / prod((scales[i] for i in members), start=fmpq(1))
        return found


def common_rows(pieces: Sequence[Affine]) -> list[Row]:
    """The pieces as integer rows, all multiplied by one positive number."""
    flat = integer_row([entry for piece in pieces for entry in (*piece.slope, piece.offset)])
    width = len(flat) // len(pieces)
    return [flat[start : start + width] for start in range(0, len(flat), width)]


def differences(rows: Sequence[Row], subtracted: Row) -> list[Row]:
    return [tuple(a - b for a, b in zip(row, subtracted, strict=True)) for row in rows]


@lru_cache(maxsize=64)
def whole(body: Polyhedral) -> Cell:
    _limit(len(body.vertices), MOST_VERTICES, body.dimension)
    facets = [row_of(facet) for facet in body.facets]
    rays = [integer_row((*vertex, Fraction(1))) for vertex in dict.fromkeys(body.vertices)]
    points = [(ray, sum(1 << index for index, facet in enumerate(facets) if not inner(facet, ray))) for ray in rays]
    extreme = [(ray, tight) for ray, tight in points if sum(tight & other == tight for _, other in points) == 1]
    return Cell(extreme, len(facets))


@lru_cache(maxsize=64)
def cells_of(function: MaxAffine, body: Polyhedral) -> tuple[tuple[Affine, Cell], ...]:
    """The pieces that show on the body, each with the cell where it does."""
    return tuple(whole(body).split(function.pieces))


def vertex_values(function: MaxAffine, body: Polyhedral, most: float = inf) -> dict[Point, Fraction]:
    """The function at each vertex of its cells. Raises `TooComplex` if there are more than `most`."""
    pieces = {ray: piece for piece, cell in cells_of(function, body) for ray, _ in cell.corners}
    if len(pieces) > most:
        raise TooComplex(f"the graph has more than {most} vertices")
    return {(x := vertex_at(ray)): piece(x) for ray, piece in pieces.items()}


def minimisers(function: MaxAffine, body: Polyhedral) -> list[Point]:
    """Points whose hull is the set of all minimisers."""
    values = vertex_values(function, body)
    least = min(values.values())
    return sorted(vertex for vertex, value in values.items() if value == least)


def _limit(count: int, most: int, dimension: int) -> None:
    if dimension > ALWAYS_EXACT and count > most:
        raise TooComplex(f"too many faces for exact geometry in {dimension} dimensions")
