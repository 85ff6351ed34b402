"""Measures that look as if they should explore in any dimension, and fail. They serve as planted faults.

Each function gives a rigorous mass for the gap of an instance.
"""

from collections.abc import Callable
from fractions import Fraction

from msgspec.structs import replace

from bandit_algorithms.convex.bodies import Polyhedral
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.exploration.ladder import SublevelMeasure, levels_for
from bandit_algorithms.rationals import mean, root_bounds, scale, signed_axes
from verify.convex.instance import Instance
from verify.convex.limits import requiring_few_faces
from verify.convex.masses.exact import exact_mass
from verify.maths.comparison import OutsideHypotheses, require
from verify.maths.reals import Bracket


def without_boundary(case: Instance, threshold: Fraction) -> Bracket:
    return _mass(replace(case.measure(), boundary=Fraction(0)), case, threshold)


def shrunken_copies(case: Instance, threshold: Fraction) -> Bracket:
    """Uniform on copies of the body, shrunk towards x0."""
    far = [facet for facet in _polytope(case).facets if facet(case.x0) < 0]
    copies = [Affine.through(case.x0, 0, scale(-1 / facet(case.x0), facet.slope)) for facet in far]
    return _mass(_around_x0(case, copies), case, threshold)


def balls(case: Instance, threshold: Fraction) -> Bracket:
    """Uniform on the body's part of balls around x0.

    A ball lies in a cube and holds that cube shrunk by √n, so its density is at most n^(n/2) times the cube's.
    """
    n = case.dimension
    sides = [Affine.through(case.x0, 0, axis) for axis in signed_axes(n)]
    cubes = _mass(_around_x0(case, sides), case, threshold)
    return Bracket(Fraction(0), min(Fraction(1), cubes.high * root_bounds(Fraction(n**n), 2**16)[1]))


def uniform(case: Instance, threshold: Fraction) -> Bracket:
    level = MaxAffine.constant(0, case.dimension)
    return _mass(SublevelMeasure(case.body, level, case.x0, (Fraction(1),), ()), case, threshold)


def few_atoms(case: Instance, threshold: Fraction) -> Bracket:
    """At x0, at the centre, and halfway from there to each vertex."""
    body, gap = _polytope(case), case.gap(threshold)
    atoms = [case.x0, body.centre, *(mean((body.centre, vertex)) for vertex in body.vertices)]
    share = Fraction(sum(map(gap.contains, atoms)), len(atoms))
    return Bracket(share, share)


WRONG_MEASURES: dict[str, Callable[[Instance, Fraction], Bracket]] = {
    "no mass on the rungs' boundaries": without_boundary,
    "shrunken copies of the body": shrunken_copies,
    "balls around the minimiser": balls,
    "uniform on the body": uniform,
    "a few atoms": few_atoms,
}


def _polytope(case: Instance) -> Polyhedral:
    if not (isinstance(case.body, Polyhedral) and isinstance(case.f, MaxAffine)):
        raise OutsideHypotheses("the case is piecewise linear, so that its mass is rigorous")
    return case.body


def _around_x0(case: Instance, sides: list[Affine]) -> SublevelMeasure:
    require(case.dimension <= 3, "the case has at most three dimensions, so that its mass is rigorous")
    height = MaxAffine((Affine.constant(0, case.dimension), *sides))
    return SublevelMeasure(case.body, height, case.x0, levels_for(case.eps, case.dimension), (case.x0,))


@requiring_few_faces()
def _mass(measure: SublevelMeasure, case: Instance, threshold: Fraction) -> Bracket:
    return exact_mass(measure, case.gap(threshold))
