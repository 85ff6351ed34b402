"""How large a stored case may be, so that a forged one is refused and not worked on for minutes."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from bandit_algorithms.convex.bodies import Polyhedral
from bandit_algorithms.convex.cones import TooComplex
from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Norm, Quadratic
from verify.maths.comparison import OutsideHypotheses, require

MAX_DIMENSION = 10
MAX_BITS = 2000
MAX_WORK = 2 * 10**10
SMALLEST_EPS = Fraction(1, 10**30)


def require_modest(functions: Iterable[Function], dimension: int, numbers: Iterable[Fraction], most: int = 200) -> None:
    """Each function has this dimension and at most so many pieces, and no number is very long."""
    sizes = list(numbers)
    for function in functions:
        rows = list(_rows_of(function))
        require(0 < len(rows) <= most, f"a function has 1 to {most:,} pieces")
        require(all(len(row.slope) == dimension for row in rows), "functions have the body's dimension")
        sizes += (number for row in rows for number in (*row.slope, row.offset))
    require(max(map(_bits, sizes)) <= MAX_BITS, f"no number has more than {MAX_BITS:,} bits")


def require_few_cells(body: Polyhedral, f: MaxAffine, g: MaxAffine) -> None:
    """An exact mass cuts each cell of f by each piece of g, in integers as long as all their denominators together."""
    rows = (*body.facets, *f.pieces, *g.pieces)
    common = math.lcm(*(number.denominator for row in rows for number in (*row.slope, row.offset)))
    work = (len(body.facets) + len(f.pieces)) * len(g.pieces) * (1000 + common.bit_length()) ** 2
    require(work <= MAX_WORK, "the case has few enough faces for a quick exact mass")


@contextmanager
def requiring_few_faces() -> Iterator[None]:
    """A case whose exact volumes are out of reach is outside the hypotheses."""
    try:
        yield
    except TooComplex:
        raise OutsideHypotheses("the case is piecewise linear, with few enough faces for exact volumes") from None


def _bits(number: Fraction) -> int:
    return max(abs(number.numerator), number.denominator).bit_length()


def _rows_of(function: Function) -> Iterator[Affine]:
    if isinstance(function, MaxAffine):
        yield from function.pieces
    elif isinstance(function, Quadratic | Norm):
        yield from (function.linear, *(square.inside for square in function.squares))
    else:
        for term in function.terms:
            yield from _rows_of(term)
