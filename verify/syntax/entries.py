"""Which entries of its families a term mentions."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from verify.claims.errors import BadInput
from verify.maths.terms import Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import substitute, variables_of
from verify.support.terms import occurrences, ordered_sides
from verify.syntax.arithmetic import affine, difference, shifted
from verify.syntax.ranges import INFINITY

MAX_SUBSCRIPTS = 100

Range = tuple[Expression, Expression]
Slot = tuple[str, int]
"""A family, and the position of one of its indices."""


class Mention(NamedTuple):
    entry: Entry
    binders: tuple[Binder, ...]
    """Those around it, outermost first."""

    def reach(self, position: int) -> Range | None:
        """The least and the greatest value of an index, if it moves with those of the binders by whole steps."""
        ends = [self.entry.indices[position]] * 2
        for binder in reversed(self.binders):
            index, span = Variable(binder.index), (*binder.ends, INFINITY)[:2]
            for side, end in enumerate(ends):
                parts = affine(end)
                if any(part != index and binder.index in variables_of(part) for part in parts):
                    return None
                if index in parts:
                    ends[side] = shifted(substitute(end, {binder.index: span[side == (parts[index] > 0)]}), 0)
        if any(isinstance(part, Entry) for end in ends for part in affine(end)):
            return None
        return ends[0], INFINITY if INFINITY in affine(ends[1]) else ends[1]


def mentions(term: Expression) -> Iterator[Mention]:
    return (Mention(x, around) for x, around in occurrences(term) if isinstance(x, Entry))


@lru_cache(maxsize=4096)
def reaches(term: Expression) -> dict[Slot, list[Range]]:
    found: dict[Slot, dict[Range, None]] = {}
    for mention in dict.fromkeys(mentions(term)):
        for position in range(len(mention.entry.indices)):
            if span := mention.reach(position):
                found.setdefault((mention.entry.name, position), {})[span] = None
    if any(len(spans) > MAX_SUBSCRIPTS for spans in found.values()):
        raise BadInput(f"a relation has more different subscripts of one family than the limit of {MAX_SUBSCRIPTS}")
    return {slot: list(spans) for slot, spans in found.items()}


def offsets(term: Expression, index: str) -> dict[Slot, list[int]]:
    """For each place where the free index stands, what is added to it there, in order."""
    found: dict[Slot, set[int]] = {}
    for entry, binders in mentions(term):
        for position, each in enumerate(entry.indices if all(x.index != index for x in binders) else ()):
            if (gap := difference(each, Variable(index))) is not None and gap.denominator == 1:
                found.setdefault((entry.name, position), set()).add(int(gap))
    return {slot: sorted(gaps) for slot, gaps in found.items()}


@lru_cache(maxsize=4096)
def subscript_names(term: Expression) -> tuple[str, ...]:
    """The free variables in its subscripts."""
    found = ((name, binders) for entry, binders in mentions(term) for name in variables_of(*entry.indices))
    free = set(variables_of(term))
    return tuple(dict.fromkeys(x for x, binders in found if x in free.difference(each.index for each in binders)))


class Order:
    """Compares ends of ranges, by their form and by conditions such as m <= T."""

    def __init__(self, conditions: Sequence[Expression]) -> None:
        self.known = [
            ordered_sides(x)
            for x in conditions
            if isinstance(x, Relation) and x.sign[0] in "<>" and not any(mentions(x))
        ][:30]

    def at_most(self, low: Expression, high: Expression) -> bool:
        if INFINITY in (low, high):
            return high == INFINITY
        if (gap := difference(high, low)) is not None:
            return gap >= 0
        slack = Apply("sub", (high, low))
        gaps = (difference(slack, Apply("sub", (above, below))) for below, above in self.known)
        return any(gap is not None and gap >= 0 for gap in gaps)

    def greatest(self, ends: Sequence[Expression]) -> list[Expression]:
        """Those that no other is known to reach. A number is taken to be below any variable end."""
        kept: list[Expression] = []
        for end in [x for x in dict.fromkeys(ends) if variables_of(x)] or ends:
            if not any(self.at_most(end, other) for other in kept):
                kept = [*(other for other in kept if not self.at_most(other, end)), end]
        return kept

    def least(self, ends: Sequence[Expression]) -> Expression:
        """Or a number, if they cannot be compared."""
        best = ends[0]
        for end in ends[1:]:
            if self.at_most(end, best) or (
                not self.at_most(best, end) and variables_of(best) and not variables_of(end)
            ):
                best = end
        return best


def dimension_at(slot: Slot, shapes: Mapping[str, tuple[int, tuple[Expression, ...]]]) -> Expression | None:
    """If that index is a coordinate."""
    count, shape = shapes.get(slot[0], (0, ()))
    return shape[slot[1] - count] if 0 <= slot[1] - count < len(shape) else None
