"""The cases that the cone measure's theorem and the steps of its proof are put to."""

from fractions import Fraction
from random import Random

from hypothesis import strategies as st

from bandit_algorithms.convex.bodies import Body, Ellipsoid, Polyhedral
from bandit_algorithms.convex.cells import ALWAYS_EXACT, minimisers, whole
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Norm, Square
from bandit_algorithms.exploration.cone import ConeMeasure, cone_threshold
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.rationals import Point, identity, scale
from verify.cases.definition import Score
from verify.claims.codec import Data
from verify.convex.instance import MOST_PIECES_OF_G, evident_floor
from verify.convex.limits import MAX_DIMENSION, require_few_cells, require_modest
from verify.convex.strategies import flat_bottoms, max_affine_functions, points_in, polyhedral_bodies, steep_walls
from verify.convex.strategies.bodies import halved, vectors
from verify.convex.worst_case_g.corner_cuts import CornerCut, corner_simplex, cube, hardest_cut
from verify.convex.worst_case_g.envelope import Envelope
from verify.maths.comparison import require
from verify.support.effort import Effort


class ConeCase(Data, frozen=True):
    """A convex f ≥ 0, and a convex g with g(α) ≤ −ε. Neither need be Lipschitz, and the body may have any size."""

    body: Body
    f: Function
    g: Function
    eps: Fraction
    alpha: Point
    threshold: Fraction

    def in_words(self) -> str:
        return "K = {body}, ε = {eps} and θ = {threshold}; f(x) = {f}; and g(x) = {g}, with α = {alpha}"

    @property
    def dimension(self) -> int:
        return self.body.dimension

    def measure(self) -> ConeMeasure:
        return ConeMeasure(self.body, self.f, self.eps)

    def seen(self) -> Gap:
        return Gap(self.f, self.g, self.eps, self.threshold, summed=True)

    def ratio(self) -> Fraction:
        """r."""
        return (1 - self.threshold) / (1 + self.threshold)

    def require_hypotheses(self) -> None:
        body, f, g, n = self.body, self.f, self.g, self.dimension
        require(n <= MAX_DIMENSION and len(self.alpha) == n, f"α has the body's dimension, at most {MAX_DIMENSION}")
        require_modest((f,), n, (self.eps, self.threshold, *self.alpha))
        require_modest((g,), n, (), MOST_PIECES_OF_G)
        require(self.eps > 0 and 0 < self.threshold < 1, "ε > 0 and 0 < θ < 1")
        require(body.contains(self.alpha) and g.bounds(self.alpha)[1] <= -self.eps, "g(α) ≤ −ε at a point of the body")
        floor = evident_floor(f, body)
        if n <= ALWAYS_EXACT and isinstance(body, Polyhedral) and isinstance(f, MaxAffine) and isinstance(g, MaxAffine):
            require_few_cells(body, f, g)
            floor = floor if floor >= 0 else f(minimisers(f, body)[0])
        require(floor >= 0, "f is not negative")

    def require_polyhedral(self) -> None:
        self.require_hypotheses()
        flat = isinstance(self.body, Polyhedral) and isinstance(self.f, MaxAffine) and isinstance(self.g, MaxAffine)
        require(flat and self.dimension <= ALWAYS_EXACT, "the data are piecewise linear, in at most three dimensions")


def corner_case(cut: CornerCut, body: Polyhedral, eps: Fraction, threshold: Fraction) -> ConeCase:
    built = cut.build(body, eps, threshold)
    return ConeCase(body, built.f, built.g, eps, built.alpha, threshold)


@st.composite
def cone_cases(draw: st.DrawFn) -> ConeCase:
    """Piecewise linear, so that every quantity is exact. g is the envelope that hides best, or f tilted and lowered."""
    n = draw(st.sampled_from((1, 2, 2, 3)))
    body, eps = draw(polyhedral_bodies(n)), draw(halved(24))
    threshold = draw(st.just(cone_threshold(n)) | halved(8, 1))
    x0 = draw(points_in(body))
    f = draw(st.one_of([shape(body, x0) for shape in (steep_walls, max_affine_functions, flat_bottoms)]))
    alpha = draw(st.sampled_from(whole(body).vertices) | points_in(body))
    if draw(st.booleans()):
        tilt = Affine.through(alpha, -eps - f(alpha), scale(draw(halved(24)), draw(vectors(n))))
        g = MaxAffine(tuple(piece + tilt for piece in f.pieces))
    else:
        g = Envelope(body, f, eps, x0, threshold).dip(alpha)
    return ConeCase(body, f, g, eps, alpha, threshold)


def search_corner_cuts(start: ConeCase, score: Score, effort: Effort) -> None:
    """On simplices, where the mass is exact in any dimension."""
    rng, eps = Random(effort.seed_for("corner cuts")), Fraction(1, 10**9)
    for n in effort.pick((2, 5), (2, 3, 5, 10), (2, 3, 4, 5, 7, 10)):

        def margin(cut: CornerCut, n: int = n) -> float:
            return score(corner_case(cut, corner_simplex(n), eps, cone_threshold(n)))

        hardest_cut(margin, effort.pick(8, 100, 3000) // n, rng, (CornerCut(), CornerCut(skew=10, ridge=True)))
    for n in effort.pick((), (2, 5, 10), range(2, 11)):
        score(narrow_valley(n, Fraction(1, 1000), cone_threshold(n)))


def narrow_valley(n: int, eps: Fraction, threshold: Fraction) -> ConeCase:
    """The example for the threshold: f = |x|/2 on a ball, and g the same but for a gentle slope along one axis."""
    origin, axes = (Fraction(0),) * n, identity(n)
    squares = tuple(Square(Fraction(1, 4), Affine(axis, Fraction(0))) for axis in axes)
    f, g = Norm(squares, Affine.constant(0, n)), Norm(squares[1:], Affine(scale(-4 * eps, axes[0]), Fraction(0)))
    return ConeCase(Ellipsoid.ball(origin, Fraction(1, 2)), f, g, eps, scale(Fraction(1, 2), axes[0]), threshold)


def hard_cases() -> list[ConeCase]:
    """A hidden corner; and a flat f with a g that differs from it everywhere, or only near α."""
    eps, threshold, flat = Fraction(1, 1000), Fraction(1, 64), MaxAffine.constant(0, 1)
    falling = MaxAffine((Affine((-eps,), Fraction(0)),))
    return [
        corner_case(CornerCut(), corner_simplex(2), eps**2, threshold),
        *(ConeCase(cube(1), flat, g, eps, (Fraction(1),), threshold) for g in (flat.transformed(1, -eps), falling)),
    ]
