"""Whole cases of Theorem 1. Independent f and g differ almost everywhere and test nothing, so g stays close to f."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from bandit_algorithms.convex.bodies import Body
from bandit_algorithms.convex.cells import whole
from bandit_algorithms.convex.functions import Affine, Function
from verify.convex.boundary import farthest, ramp
from verify.convex.instance import Instance
from verify.convex.masses.gap_mass import sublevel_threshold
from verify.convex.strategies.bodies import (
    Dimension,
    bodies,
    draw_dimension,
    halved,
    points_in,
    polyhedral_bodies,
    simplices,
    vectors,
)
from verify.convex.strategies.functions import convex_functions, flat_bottoms, max_affine_functions, steep_walls
from verify.convex.worst_case_g.corner_cuts import RANGES, RISES, CornerCut
from verify.convex.worst_case_g.envelope import Envelope

Threshold = Callable[[int, Fraction], Fraction]
"""The share of max(ε, f) within which g stays, for a dimension and ε."""

_DIMENSIONS = st.sampled_from((2, 2, 2, 3, 3, 5, 10))


@st.composite
def hard_instances(
    draw: st.DrawFn, dimension: Dimension = _DIMENSIONS, *, threshold: Threshold = sublevel_threshold
) -> Instance:
    """A body, f with its minimiser x0, an ε ≤ 1, and a convex 1-Lipschitz g with g(α) < −ε.

    Most are piecewise linear, so that their mass is exact. In many, g also rises above f somewhere.
    """
    n = draw_dimension(draw, dimension)
    kind = draw(st.sampled_from(("corner", "corner", "corner", "faceted", "faceted", "any")))
    sampled = kind == "any" or (kind == "faceted" and n > 3)
    eps = Fraction(1, 10 ** draw(st.integers(0, 12 if not sampled else 6 if n <= 3 else 2)))
    if kind == "corner":
        polytope = draw(polyhedral_bodies(n) if n <= 3 else simplices(n))
        corner = draw(st.sampled_from(whole(polytope).vertices))
        return draw(_corner_cuts(n)).build(polytope, eps, threshold(n, eps), corner)

    body: Body = draw(bodies(n) if kind == "any" else polyhedral_bodies(n))
    x0 = draw(points_in(body))
    shapes = (convex_functions,) if kind == "any" else (max_affine_functions, flat_bottoms, steep_walls)
    f: Function = draw(st.one_of([shape(body, x0) for shape in shapes]))
    f = f.transformed(1, eps * draw(st.sampled_from((0, 0, 0, 1, 10))))
    alpha = draw(st.one_of(vectors(n).map(lambda direction: farthest(body, direction)), points_in(body)))
    envelope = Envelope(body, f, eps, x0, threshold(n, eps), draw(st.none() | _rises(body, eps)))
    return Instance(body, f, envelope.dip(alpha), eps, x0, alpha)


@st.composite
def _corner_cuts(draw: st.DrawFn, n: int) -> CornerCut:
    """Each parameter is often left where it is usually hardest. g may also rise above f, in one way."""
    turned = RANGES | draw(st.just({}) | st.sampled_from([{name: ends} for name, ends in RISES.items()]))
    parameters = {name: draw(st.none() | st.integers(*ends)) for name, ends in turned.items()}
    chosen: dict[str, Any] = {name: value for name, value in parameters.items() if value is not None}
    return CornerCut(**chosen, ridge=draw(st.booleans()), pointed=n <= 5 and draw(st.booleans()))


def _rises(body: Body, eps: Fraction) -> st.SearchStrategy[Affine]:
    """Above f on a small set: a constant around x0, or a ramp on a cap of the body."""
    constants = halved(10).map(lambda share: Affine.constant(eps * share, body.dimension))
    return constants | st.builds(ramp, st.just(body), vectors(body.dimension), halved(10))
