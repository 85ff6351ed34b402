"""The volume of a simplex below a level of an affine function, as a piecewise polynomial in the level."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from math import comb

from flint import fmpq, fmpq_poly

Knots = tuple[int, ...]


class SplineSums:
    """Named sums of weight · (the share of a simplex where the height is below t), for all t at once."""

    def __init__(self) -> None:
        self.heights: list[fmpq] = []
        self._knots: dict[tuple[int, int], int] = {}
        self._weights: dict[Knots, dict[Hashable, fmpq]] = defaultdict(lambda: defaultdict(fmpq))

    def __len__(self) -> int:
        """The number of different splines."""
        return len(self._weights)

    def knot(self, height: fmpq) -> int:
        key = int(height.p), int(height.q)
        if key not in self._knots:
            self._knots[key] = len(self.heights)
            self.heights.append(height)
        return self._knots[key]

    def weights(self, knots: Sequence[int]) -> dict[Hashable, fmpq]:
        """Add to these, by name, for a simplex whose vertices have these heights."""
        return self._weights[tuple(sorted(knots))]

    def pieces(self, levels: Sequence[fmpq]) -> Iterator[tuple[dict[Hashable, fmpq_poly], list[fmpq]]]:
        """Rising levels in runs, each with the polynomials that the sums are just below those levels."""
        jumps: dict[int, list[tuple[Knots, dict[Hashable, fmpq]]]] = defaultdict(list)
        for knots, weights in self._weights.items():
            for knot in set(knots):
                jumps[knot].append((knots, weights))
        waiting = sorted(jumps, key=self.heights.__getitem__, reverse=True)
        sums: dict[Hashable, fmpq_poly] = defaultdict(fmpq_poly)
        run: list[fmpq] = []
        for level in levels:
            while waiting and self.heights[waiting[-1]] < level:
                if run:
                    yield sums, run
                    run = []
                knot = waiting.pop()
                gains: dict[Hashable, fmpq_poly] = defaultdict(fmpq_poly)
                for knots, weights in jumps[knot]:
                    jump = self._jump(knots, knot)
                    for name, weight in weights.items():
                        gains[name] += jump * weight
                for name, gain in gains.items():
                    sums[name] += gain(fmpq_poly([self.heights[knot], -1]))
            run.append(level)
        yield sums, run

    def _jump(self, knots: Knots, knot: int) -> fmpq_poly:
        """What the share gains past a knot, in powers of knot − t: the residue there of (x − t)^m / Π(x − height)."""
        degree, order = len(knots) - 1, knots.count(knot)
        inverse = [fmpq(1)] + [fmpq(0)] * (order - 1)
        # The first terms of the series of 1/Π(x − height) over the other knots, one division at a time.
        for gap in (self.heights[knot] - self.heights[other] for other in knots if other != knot):
            inverse[0] /= gap
            for k in range(1, order):
                inverse[k] = (inverse[k] - inverse[k - 1]) / gap
        powers = [fmpq(0)] * (degree + 1 - order) + [comb(degree, order - 1 - k) * inverse[k] for k in range(order)]
        return fmpq_poly(powers)
