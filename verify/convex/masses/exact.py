"""The exact mass that a `SublevelMeasure` on a polytope gives to the set where two max-affine functions differ.

The body and that set are triangulated once. Every volume, area and moment below a level is then a piecewise polynomial
in the level, so each further level costs only two values of a polynomial.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from math import ceil, floor
from operator import mul

from flint import fmpq, fmpq_poly

from bandit_algorithms.convex.bodies import Polyhedral
from bandit_algorithms.convex.cells import ALWAYS_EXACT, Cell, NotPolyhedral, cells_of, members_of, row_of
from bandit_algorithms.convex.cones import TooComplex, inner
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.ladder import SublevelMeasure
from verify.convex.masses.splines import SplineSums
from verify.maths.reals import Bracket, fraction, rational

GRID = 10**30
"""The mass at each level is exact, but the sum would have thousands of digits: it is rounded outwards to this grid."""
MOST_WORK = 100_000
"""Above three dimensions, splines times n³. Beyond it sampling is quicker."""


def exact_mass(measure: SublevelMeasure, gap: Gap) -> Bracket:
    """Raises `TooComplex` if something is curved or, above three dimensions, has too many faces."""
    masses = [*level_masses(measure, gap), *(fmpq(int(gap.contains(atom))) for atom in measure.atoms)]
    if all(mass.q < GRID for mass in masses) and (total := sum(masses, fmpq(0))).q < GRID:
        return Bracket(fraction(total) * measure.weight, fraction(total) * measure.weight)
    steps = [divmod(mass.p * GRID, mass.q) for mass in masses]
    low, high = sum(int(whole) for whole, _ in steps), sum(int(whole) + (rest != 0) for whole, rest in steps)
    return rounded_outwards(measure.weight * low / GRID, measure.weight * high / GRID)


def rounded_outwards(low: Fraction, high: Fraction) -> Bracket:
    return Bracket(Fraction(floor(low * GRID), GRID), Fraction(ceil(high * GRID), GRID))


def level_masses(measure: SublevelMeasure, gap: Gap) -> list[fmpq]:
    """The mass of the gap under each sublevel set's own measure, from the top level down."""
    body, height = measure.body, measure.height
    if not (isinstance(body, Polyhedral) and isinstance(height, MaxAffine)):
        raise NotPolyhedral
    cells = cells_of(height, body)
    shapes = _Shapes(body, [piece for piece, _ in cells], measure.boundary)
    for index, (_, cell) in enumerate(cells):
        for part in gap.cells(cell):
            shapes.add_gap(index, part)
        shapes.add_body(index, cell)
        if body.dimension > ALWAYS_EXACT and len(shapes.sums) * body.dimension**3 > MOST_WORK:
            raise TooComplex("too many simplices of different shapes")
    return list(shapes.masses([rational(level) for level in reversed(measure.levels)]))[::-1]


class _Shapes:
    """Volumes are times n!. A boundary is measured by the cones that it spans with the sublevel set's centroid."""

    def __init__(self, body: Polyhedral, pieces: list[Affine], boundary: Fraction) -> None:
        self.n, self.boundary = body.dimension, rational(boundary)
        self.facets = [row_of(facet) for facet in body.facets]
        self.pieces = [[rational(entry) for entry in (*piece.slope, piece.offset)] for piece in pieces]
        self.sums = SplineSums()
        self.open_tops: dict[tuple[int, int], fmpq] = defaultdict(fmpq)
        """By piece and knot: areas that lie flat at the top of a cell of the gap, but are not in it."""

    def add_body(self, piece: int, cell: Cell) -> None:
        knots, corners = self._knots(piece, cell), [ray for ray, _ in cell.corners]
        pulls: dict[tuple[tuple[int, ...], int], fmpq] = defaultdict(fmpq)
        for simplex, volume in cell.volumes().items():
            members = members_of(simplex)
            heights = tuple(sorted(knots[i] for i in members))
            self.sums.weights(heights)["volume"] += volume
            for i in members if self.boundary else ():
                pulls[heights, i] += volume
        # Weighting a simplex by one barycentric coordinate is the same as counting that vertex twice.
        for (heights, i), volume in pulls.items():
            weights, share = self.sums.weights((*heights, knots[i])), volume / ((self.n + 1) * corners[i][-1])
            for axis in range(self.n):
                weights["moment", axis] += share * corners[i][axis]

    def add_gap(self, piece: int, cell: Cell) -> None:
        knots, faces = self._knots(piece, cell), cell.faces()
        open_faces = [face for row, face in enumerate(faces) if cell.open_constraints >> row & 1]
        for simplex, volume in cell.volumes().items():
            members = members_of(simplex)
            self.sums.weights([knots[i] for i in members])["gap", piece] += volume
            if not self.boundary:
                continue
            excluded = {simplex & face for face in open_faces if (simplex & face).bit_count() == self.n}
            for index, facet in enumerate(self.facets):
                side = simplex & faces[index]
                if side.bit_count() == self.n and side not in excluded:
                    apex = cell.corners[(simplex ^ side).bit_length() - 1][0]
                    heights = [knots[i] for i in members if side >> i & 1]
                    self.sums.weights(heights)["side", index] += volume * apex[-1] / inner(facet, apex)
            for side in excluded:
                top, *others = {knots[i] for i in members if side >> i & 1}
                rise = self.sums.heights[top] - self.sums.heights[knots[(simplex ^ side).bit_length() - 1]]
                if not others and rise > 0:
                    self.open_tops[piece, top] += volume / rise

    def masses(self, levels: list[fmpq]) -> Iterator[fmpq]:
        for sums, run in self.sums.pieces(levels):
            volume = sums["volume"]
            inside = sum((sums["gap", piece] for piece in range(len(self.pieces))), fmpq_poly())
            if not self.boundary:
                yield from (inside(level) / volume(level) for level in run)
                continue
            moments = [*(sums["moment", axis] for axis in range(self.n)), volume]
            # How far the level is above each piece at the centroid, times the volume.
            lifts = [fmpq_poly([0, 1]) * volume - _combine(piece, moments) for piece in self.pieces]
            cones = self._cones(sums, moments, lifts)
            weighted = (1 - self.boundary) * inside * volume + self.boundary * cones
            for level in run:
                tops = (
                    (piece, area) for (piece, top), area in self.open_tops.items() if self.sums.heights[top] == level
                )
                excess = sum((area * lifts[piece](level) for piece, area in tops), fmpq(0))
                yield (weighted(level) - self.boundary * excess) / volume(level) ** 2

    def _cones(self, sums: Mapping[Hashable, fmpq_poly], moments: list[fmpq_poly], lifts: list[fmpq_poly]) -> fmpq_poly:
        """The volume of the cones over the gap's part of the sublevel set's boundary, times that set's volume."""
        cones = fmpq_poly()
        for piece, lift in enumerate(lifts):
            cones += lift * sums["gap", piece].derivative() / self.n
        for index, facet in enumerate(self.facets):
            if side := sums["side", index]:
                cones += side * _combine(list(map(fmpq, facet)), moments)
        return cones

    def _knots(self, piece: int, cell: Cell) -> list[int]:
        row = self.pieces[piece]
        return [self.sums.knot(sum(map(mul, row, ray), fmpq(0)) / ray[-1]) for ray, _ in cell.corners]


def _combine(row: list[fmpq], moments: list[fmpq_poly]) -> fmpq_poly:
    return sum((entry * moment for entry, moment in zip(row, moments, strict=True) if entry), fmpq_poly())
