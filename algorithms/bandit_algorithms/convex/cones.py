"""Between the vertices and the facets of a polytope, exactly, by the double description method."""

from collections.abc import Sequence
from operator import mul

from bandit_algorithms.rationals import reduced

Row = tuple[int, ...]
Ray = tuple[Row, int]
"""A direction, and the set of rows that vanish on it, as the bits of an integer."""

MAX_RAYS = 2100


class TooComplex(ValueError):
    """A polytope has too many faces to list."""


def inner(a: Row, b: Row) -> int:
    return sum(map(mul, a, b))


def generators(rows: Sequence[Row]) -> tuple[list[Ray], list[Row]]:
    """The extreme rays of the cone {z : row·z ≤ 0 for all rows}, and a basis of the lines that it contains."""
    size = len(rows[0])
    lines = [tuple(int(i == j) for j in range(size)) for i in range(size)]
    rays: list[Ray] = []
    for index, row in enumerate(rows):
        bit = 1 << index
        crossing = next((line for line in lines if inner(row, line)), None)
        if crossing is None:
            rays = cut(rays, row, bit, size - len(lines))
            continue
        lines.remove(crossing)
        inward = crossing if inner(row, crossing) < 0 else tuple(-value for value in crossing)
        lines = [_meet(line, inner(row, line), inward, inner(row, inward)) for line in lines]
        rays = [(_meet(ray, inner(row, ray), inward, inner(row, inward)), tight | bit) for ray, tight in rays]
        rays.append((inward, bit - 1))
    return rays, lines


def cut(rays: Sequence[Ray], row: Row, bit: int, rank: int) -> list[Ray]:
    """The extreme rays of a pointed cone in a space of dimension `rank`, once row·z ≤ 0 is added."""
    kept: list[Ray] = []
    inside, outside = [], []
    for ray, tight in rays:
        value = inner(row, ray)
        if value > 0:
            outside.append((ray, tight, value))
        elif value < 0:
            inside.append((ray, tight, value))
            kept.append((ray, tight))
        else:
            kept.append((ray, tight | bit))
    for far, far_tight, far_value in outside:
        for near, near_tight, near_value in inside:
            common = far_tight & near_tight
            # Two rays span an edge unless a third lies on every facet that they share.
            if common.bit_count() >= rank - 2 and sum(tight & common == common for _, tight in rays) == 2:
                kept.append((_meet(far, far_value, near, near_value), common | bit))
        if len(kept) > MAX_RAYS:
            raise TooComplex(f"a polytope may have at most {MAX_RAYS:,} vertices and as many facets")
    return kept


def _meet(far: Row, far_value: int, near: Row, near_value: int) -> Row:
    return reduced([far_value * b - near_value * a for a, b in zip(far, near, strict=True)])
