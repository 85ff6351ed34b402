"""The exact minimum of a sum of max-affine functions over a polytope.

Near the minimiser most terms are a single piece. So the rationals solve a small program in the pieces that matter
at the solver's point, and take in any piece that then proves to matter, until none does.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bandit_algorithms.convex.bodies import Polyhedral
from bandit_algorithms.convex.functions import Affine, MaxAffine
from bandit_algorithms.rationals import Point, dot, identity
from verify.convex.optima.frame import Frame, spread
from verify.convex.optima.linear import solve


def polyhedral_minimiser(terms: Sequence[MaxAffine], body: Polyhedral) -> Point:
    point, kept = _proposal(terms, body)
    while True:
        point = _minimum_of_pieces(terms, kept, body, point)
        complete = True
        for term, pieces in zip(terms, kept, strict=True):
            values = [piece(point) for piece in term.pieces]
            if max(values) > max(values[i] for i in pieces):
                pieces.append(values.index(max(values)))
                complete = False
        if complete:
            return point


def _proposal(terms: Sequence[MaxAffine], body: Polyhedral) -> tuple[Point, list[list[int]]]:
    """HiGHS's minimiser, and for each term the pieces that its dual solution uses."""
    from bandit_algorithms.convex.linear_programs import FloatProgram

    frame = Frame(body)
    groups = [list(map(frame.affine, term.transformed(1, -term(frame.centre)).pieces)) for term in terms]
    units, sizes = list(map(spread, groups)), list(map(len, groups))
    rows = [
        row.transformed(1 / Fraction(unit or 1)) for group, unit in zip(groups, units, strict=True) for row in group
    ]
    rows += frame.facets(body)
    slopes, offsets = np.array([row.slope for row in rows], float), np.array([row.offset for row in rows], float)
    program = FloatProgram(slopes, -offsets, sizes)
    y = program.minimise([float(unit / (max(units) or 1)) for unit in units] + [0.0] * body.dimension)
    if y is None:
        return frame.centre, [[0] for _ in terms]
    duals, values = (np.split(each, np.cumsum(sizes))[:-1] for each in (program.multipliers(), slopes @ y + offsets))
    used = (np.flatnonzero(dual).tolist() or [int(value.argmax())] for dual, value in zip(duals, values, strict=True))
    return frame.point(y), list(used)


def _minimum_of_pieces(
    terms: Sequence[MaxAffine], kept: Sequence[Sequence[int]], body: Polyhedral, near: Point
) -> Point:
    """The minimiser when only the kept pieces count, confirmed by duality."""
    kinked = [t for t, pieces in enumerate(kept) if len(pieces) > 1]
    straight = (term.pieces[pieces[0]] for term, pieces in zip(terms, kept, strict=True) if len(pieces) == 1)
    cost = sum(straight, Affine.constant(0, body.dimension)).slope + (Fraction(1),) * len(kinked)

    # The variables are x and a height for each term with a kink.
    labels = [(t, i) for t in kinked for i in kept[t]]
    height = dict(zip(kinked, identity(len(kinked), -1), strict=True))
    rows = [terms[t].pieces[i].slope + height[t] for t, i in labels]
    limits = [-terms[t].pieces[i].offset for t, i in labels]
    facets = sorted(body.facets, key=lambda facet: facet(near) ** 2 / dot(facet.slope, facet.slope))
    rows += [facet.slope + (Fraction(0),) * len(kinked) for facet in facets]
    limits += [-facet.offset for facet in facets]
    return solve(cost, rows, tuple(limits), range(len(rows)))[: body.dimension]
