"""Without convexity, g can dip below −ε in a cube that any one measurement is unlikely to hit."""

from fractions import Fraction
from math import prod

from flint import arb
from hypothesis import strategies as st
from msgspec import Struct

from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import Point, point, with_entry
from verify.convex.limits import MAX_DIMENSION, SMALLEST_EPS, require_modest
from verify.maths.comparison import require
from verify.maths.reals import ball
from verify.papers.bubeck_eldan.exploration.total_variation import normal_distance

MAX_BLOCKS = 100
_PLACES = point("1/3", "2/3", "1/5", "6/7", "1/2", 0, 1)


class Block(Struct, frozen=True):
    """Weight spread evenly over a box, which may be flat or a single point."""

    low: Point
    high: Point
    weight: Fraction

    def in_words(self) -> str:
        return "weight {weight} evenly on the box from {low} to {high}"

    def mass_inside(self, low: Point, high: Point) -> Fraction:
        """Of the open box with these corners."""
        shares = (
            Fraction(c < a < d) if a == b else max(min(b, d) - max(a, c), Fraction(0)) / (b - a)
            for a, b, c, d in zip(self.low, self.high, low, high, strict=True)
        )
        return prod(shares, start=self.weight)


class QueryMeasure(Struct, frozen=True):
    """A way to choose x in the cube [0, 1/n]ⁿ, to test whether g = f."""

    n: int
    eps: Fraction
    f: MaxAffine
    blocks: tuple[Block, ...]

    def in_words(self) -> str:
        return "n = {n}, ε = {eps} and f(x) = {f}, and choose x with {blocks}"

    @property
    def cube(self) -> Box:
        return Box((Fraction(0),) * self.n, (Fraction(1, self.n),) * self.n)

    @property
    def top(self) -> Fraction:
        """The largest value of f."""
        return max(-self.cube.minimum(piece.transformed(-1)) for piece in self.f.pieces)

    def mass_inside(self, low: Point, high: Point) -> Fraction:
        return sum((block.mass_inside(low, high) for block in self.blocks), Fraction(0))

    def require_hypotheses(self) -> None:
        require(1 <= self.n <= MAX_DIMENSION and self.eps >= SMALLEST_EPS, "1 ≤ n ≤ 10 and ε ≥ 1e-30")
        require(0 < len(self.blocks) <= MAX_BLOCKS, f"the measure has 1 to {MAX_BLOCKS} blocks")
        require(all(len(block.low) == len(block.high) == self.n for block in self.blocks), "blocks have n coordinates")
        numbers = (number for block in self.blocks for number in (*block.low, *block.high, block.weight))
        require_modest((self.f,), self.n, (self.eps, *numbers))
        require(any(self.cube.minimum(piece) >= 0 for piece in self.f.pieces), "a piece of f shows that f ≥ 0")
        require(self.f.lipschitz_bound(self.cube) <= 1 and self.top <= 1, "f is 1-Lipschitz and at most 1")
        for block in self.blocks:
            inside = all(0 <= a <= b <= Fraction(1, self.n) for a, b in zip(block.low, block.high, strict=True))
            require(inside and block.weight >= 0, "the blocks lie in the cube, and no weight is negative")
        require(sum(block.weight for block in self.blocks) == 1, "the weights add up to 1")


class LocalDip(Struct, frozen=True):
    """g = min(f, −2ε + depth·‖x − centre‖∞/radius), where depth = max f + 2ε. Outside its cube, g = f."""

    centre: Point
    radius: Fraction
    depth: Fraction

    def corners(self, share: Fraction | int = 1) -> tuple[Point, Point]:
        reach = share * self.radius
        return tuple(x - reach for x in self.centre), tuple(x + reach for x in self.centre)

    def total_variation(self, query: QueryMeasure) -> arb:
        """f − g is at most the depth, and at least ε near the centre."""
        core = query.mass_inside(*self.corners(query.eps / self.depth))
        low = ball(core) * normal_distance(query.eps)
        return low.union(ball(query.mass_inside(*self.corners())) * normal_distance(self.depth))


def unlikely_dip(query: QueryMeasure, *, lighter: bool = True) -> LocalDip:
    """Halve the cube again and again, keeping the lighter half, so that a cell's mass is at most its share of volume.

    If f = 0 and ε ≤ 1/(4n), the radius stays at least 2ε, and g is 1-Lipschitz.
    """
    n, depth = query.n, query.top + 2 * query.eps
    low, high, radius = query.cube.low, query.cube.high, Fraction(1, 2 * n)
    while (radius / 2) ** n * depth >= (2 * query.eps) ** (n + 1):
        for axis in range(n):
            middle = low[axis] + radius
            halves = (low, with_entry(high, axis, middle)), (with_entry(low, axis, middle), high)
            low, high = (min if lighter else max)(halves, key=lambda half: query.mass_inside(*half))
        radius /= 2
    return LocalDip(tuple(x + radius for x in low), radius, depth)


@st.composite
def query_measures(draw: st.DrawFn) -> QueryMeasure:
    """Mixtures of the whole cube, smaller cubes and atoms, for an f that is 0 or a ramp."""
    n = draw(st.integers(1, 3))
    side, points = Fraction(1, n), st.tuples(*[st.sampled_from(_PLACES).map(lambda share: share / n)] * n)
    radii = st.just(Fraction(0)) | st.integers(0, 20).map(lambda k: side / 2**k)
    parts = draw(st.lists(st.tuples(points, radii), min_size=1, max_size=3))
    parts += [(draw(points), side)] * draw(st.integers(0, 3))
    blocks = tuple(
        Block(
            tuple(max(x - radius, Fraction(0)) for x in centre),
            tuple(min(x + radius, side) for x in centre),
            Fraction(1, len(parts)),
        )
        for centre, radius in parts
    )
    pieces = [Affine.constant(0, n), *draw(st.lists(points.map(lambda slope: Affine(slope, Fraction(0))), max_size=1))]
    return QueryMeasure(n, Fraction(1, 10 ** draw(st.sampled_from((3, 1, 2, 4, 6)))), MaxAffine(tuple(pieces)), blocks)
