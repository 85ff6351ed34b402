"""The ranges that were not written: of the free index in `a_t >= 0`, and of a sum such as `sum_t a_t`."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from verify.claims.errors import BadInput
from verify.maths.definedness import partial_operations
from verify.maths.evaluation import Undefined
from verify.maths.operators import is_scalar_operation
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.values import Unknown
from verify.maths.walking import children, fresh_name, map_children, parts, substitute, variables_of
from verify.support.points import evaluate
from verify.support.terms import flipped, throughout
from verify.syntax.arithmetic import shifted
from verify.syntax.entries import Order, Range, Slot, dimension_at, mentions, offsets, reaches, subscript_names
from verify.syntax.ranges import INFINITY, UNWRITTEN, Span


class Ranges:
    """`claim` and `conditions` are as read; `shapes` gives each vector's number of indices and its dimensions."""

    def __init__(
        self,
        claim: Sequence[Expression],
        conditions: Sequence[Expression],
        shapes: Mapping[str, tuple[int, tuple[Expression, ...]]],
        integers: Collection[str],
    ) -> None:
        self.claim, self.conditions, self.shapes, self.integers = claim, conditions, shapes, integers
        self.order, self.variables = Order(conditions), set(variables_of(*claim, *conditions))
        self.valued = {
            _plain(x.left)
            for x in conditions
            if isinstance(x, Relation) and x.sign == "==" and isinstance(x.left, Entry)
        }
        self.bounded = {_plain(y) for x in conditions for y in children(x) if isinstance(y, Entry)}
        self.whole: set[str] = set()
        """The names that have come to be ends of ranges."""
        self.running: set[str] = set()
        """The free indices: an end that has one is no range for another condition."""

    def _is_fixed(self, span: Range) -> bool:
        return not {UNWRITTEN.name, *self.running} & {*variables_of(*span)}

    def reached(self, terms: Sequence[Expression], slot: Slot, in_sums: bool = False) -> list[Range]:
        spans = (span for term in terms for span in reaches(term).get(slot, ()))
        return list(dict.fromkeys(x for x in spans if self._is_fixed(x) and not (in_sums and x[0] == x[1])))

    def usual(self, index: str, slots: Collection[Slot]) -> list[Range]:
        """Where an index runs: over coordinates, as in the claim's sums, or from 1 to the horizon."""
        if sizes := [size for slot in slots if (size := dimension_at(slot, self.shapes))]:
            return [(ONE, sizes[0])]
        for terms in (self.claim, self.conditions):
            marked = [_marked(term, index) for term in terms]
            if spans := self.reached(marked, (_MARKER, 0)) or [
                x for slot in slots for x in self.reached(terms, slot, True)
            ]:
                return spans
        closed = [x for slot in slots for x in self.reached(self.claim, slot)]
        # The T of w_{T,i} is no end for i.
        entries = (x.entry for term in self.claim for x in mentions(term))
        beside = variables_of(*(x for x in entries if any(x.name == name for name, _ in slots)))
        anywhere = [x for term in self.claim for x in subscript_names(term) if x not in (*self.running, *beside)]
        counts = [x for x in sorted(self.integers) if x in self.variables and x not in self.running]
        own = variables_of(*(high for _, high in closed))
        matching = [x for x in _HORIZONS.get(index, "") if x in self.variables and (x in counts or x in "TH")]
        horizons = [x for x in own if x in self.integers or len(own) == 1] or matching or anywhere
        self.whole |= {*horizons[: len(own) or 1]}
        return [(ONE, Variable(name)) for name in horizons[: len(own) or 1]]

    def completed(self, term: Expression) -> Expression:
        """With the ends that its sums leave out."""
        term = map_children(self.completed, term)
        if not isinstance(term, Binder) or UNWRITTEN not in term.ends:
            return term
        spans = self.usual(term.index, offsets(Apply("and", (term.body, *term.where)), term.index))
        if len(highs := self.order.greatest([high for _, high in spans])) != 1:
            raise BadInput(f"the range of {term.index} is not plain: write it, as in {term.index} = 1, ..., T")
        usual = self.order.least([low for low, _ in spans]), highs[0]
        low, high = (old if old != UNWRITTEN else new for old, new in zip(term.ends, usual, strict=True))
        return Span(term.index, low, high, list(term.where)).over(term.operator, term.body)

    def covering(
        self, term: Expression, index: str, context: Sequence[Expression], lone_step: bool = False
    ) -> list[Range]:
        """The usual range, and as much more as it takes to reach the entries that the terms of `context` mention."""
        gaps = offsets(term, index)
        spans = self.usual(index, gaps)
        if sizes := [(size, gaps[slot]) for slot in gaps if (size := dimension_at(slot, self.shapes))]:
            every = [gap for _, found in sizes for gap in found]
            return [(shifted(ONE, -min(*every, 0)), shifted(sizes[0][0], -max(*every, 0)))]
        lows, highs = [low for low, _ in spans], [high for _, high in spans]
        head = _head_slot(term, gaps)
        recursions = {slot: found for slot, found in gaps.items() if len(found) > 1 or slot == head}
        # In a_t <= S_{t-1}, a mention of S_T says nothing of a_{T+1}.
        latest = {slot: found for slot, found in gaps.items() if found == max(gaps.values())}
        for slot, found in (recursions or latest).items():
            # An entry after the first, as in x_{t+1} = ..., starts after the least one mentioned.
            first = found[0] if len(found) > 1 or found[0] < 1 else found[0] - 1
            for low, high in self.reached(context, slot):
                single = len(found) == 1 and found[0] < 1
                if low == high and variables_of(low):
                    lows += [shifted(x, -first) for x in [self._least(low)] if self.order.at_most(x, ZERO)]
                elif not (single and _has(self.valued, slot, low)):
                    lows.append(shifted(low, -first))
                if not (single and _has(self.valued, slot, high)) and not lone_step:
                    highs.append(high if high == INFINITY else shifted(high, -found[-1]))
        if not highs or (not any(map(variables_of, highs)) and not spans):
            return [(ONE, INFINITY)] if not highs else [(self.order.least([*lows, ONE]), self.order.greatest(highs)[0])]
        low = self.order.least(
            [x for x in dict.fromkeys(lows) if x in dict(spans) or _is_defined(term, index, x)] or [ONE]
        )
        for slot, found in recursions.items():
            if len(found) > 1 and (start := self._late_start(slot, context)):
                low = shifted(start, -found[0])
            while isinstance(term, Relation) and self._is_start(slot, low, found, slot == head):
                low = shifted(low, 1)
        return [(low, high) for high in [*self.order.greatest(highs), *self._beyond(highs)]]

    def _late_start(self, slot: Slot, context: Sequence[Expression]) -> Expression | None:
        """The 2 of x_2 <= c, if nothing is mentioned before it."""
        lows = [low for low, _ in self.reached([*context, *self.conditions], slot)]
        starts = (x for x in lows if isinstance(x, Number) and x.value >= 2 and _has(self.bounded, slot, x))
        return next((x for x in starts if all(self.order.at_most(x, low) for low in lows)), None)

    def _least(self, place: Expression) -> Expression:
        """With each variable at its lower bound, or else at 1."""
        least: dict[str, Expression] = dict.fromkeys(variables_of(place), ONE)
        for condition in (y for x in self.conditions if isinstance(x, Relation) for y in (x, flipped(x))):
            match condition:
                case Relation(Variable(name), ">=" | ">" as sign, Number() as bound):
                    least[name] = shifted(bound, int(sign == ">"))
        return shifted(substitute(place, least), 0)

    def _is_start(self, slot: Slot, place: Expression, gaps: list[int], is_head: bool) -> bool:
        """Would a recursion at this place speak of an initial value, which has a condition of its own?"""
        latest, earliest = shifted(place, gaps[-1]), shifted(place, gaps[0])
        unused = not self._mentioned(slot, earliest)
        if _has(self.valued, slot, latest):
            return is_head or unused
        return len(gaps) > 1 and unused and self.order.at_most(earliest, ZERO) and _has(self.bounded, slot, latest)

    def _beyond(self, highs: Sequence[Expression]) -> list[Expression]:
        """The greatest number among the ends, if the others may be below it, as T may be below the 2 of a_2."""
        numbers, others = ([x for x in highs if bool(variables_of(x)) == each] for each in (False, True))
        least = [substitute(x, dict.fromkeys(variables_of(x), ONE)) for x in others if x != INFINITY]
        greatest = self.order.greatest(numbers) if others else []
        return [x for x in greatest if not any(self.order.at_most(x, end) for end in (*others, *least, ZERO))]

    def _mentioned(self, slot: Slot, place: Expression) -> bool:
        return any(low == place for low, _ in self.reached([*self.claim, *self.conditions], slot))

    def quantified(
        self, term: Expression, indices: Sequence[str], context: Sequence[Expression], lone_step: bool = False
    ) -> list[Expression]:
        terms = [term]
        for index in reversed(indices):
            spans = self.covering(term, index, context, lone_step)
            terms = [over(each, index, span, self.variables) for each in terms for span in spans]
        return terms

    def scattered(self, term: Expression, indices: Sequence[str], context: Sequence[Expression]) -> list[Expression]:
        """The term at the entries whose indices no range is known to reach, such as a_{2^k} and mu_{A_t}."""
        own = {x.entry for x in mentions(term) if set(x.entry.indices) == set(map(Variable, indices))}
        if len(own) != 1 or len({x.entry for x in mentions(term) if x.entry.name == next(iter(own)).name}) != 1:
            return []
        (entry,), found = own, []
        for mention in (x for other in context for x in mentions(other)):
            alike = mention.entry.name == entry.name and len(mention.entry.indices) == len(entry.indices)
            coordinate = any(dimension_at((entry.name, n), self.shapes) for n in range(len(entry.indices)))
            if alike and not coordinate and not all(map(mention.reach, range(len(entry.indices)))):
                places = dict(zip(map(to_text, entry.indices), mention.entry.indices, strict=True))
                found.append(throughout(substitute(term, places), mention.binders))
        return [x for x in dict.fromkeys(found) if not self.running & {*variables_of(x)}]


_MARKER = "?index"
_HORIZONS = {"t": "T", "s": "T", "tau": "T", "i": "nKNdm", "j": "nKNdm", "k": "KnN"}
_HORIZONS |= {"n": "N", "m": "M", "a": "K", "h": "H"}


@lru_cache(maxsize=4096)
def _marked(term: Expression, index: str) -> Expression:
    """With an entry of `_MARKER` in each binder of this index, so that its range can be asked for like a family's."""
    term = map_children(lambda child: _marked(child, index), term)
    if isinstance(term, Binder) and term.index == index and term.operator != "all":
        return Binder(term.operator, index, term.ends, Apply("add", (Entry(_MARKER, (Variable(index),)), term.body)))
    return term


def over(term: Expression, index: str, span: Range, taken: Collection[str]) -> Expression:
    """The index is renamed if it is also an end."""
    if index in variables_of(*span):
        used = {*taken, *(x.index for x in parts(term) if isinstance(x, Binder))}
        new = next((x for x in "srkj" if x not in used), fresh_name("ss", used))
        term, index = substitute(term, {index: Variable(new)}), new
    return Span(index, *span).over("all", term)


def _has(entries: Collection[Entry], slot: Slot, place: Expression) -> bool:
    return any(x.name == slot[0] and x.indices[slot[1] : slot[1] + 1] == (shifted(place, 0),) for x in entries)


def _plain(entry: Expression) -> Entry:
    assert isinstance(entry, Entry)
    return Entry(entry.name, tuple(shifted(index, 0) for index in entry.indices))


def _head_slot(term: Expression, gaps: Mapping[Slot, list[int]]) -> Slot | None:
    """Where the index stands in the entry that the relation gives a value, or bounds by earlier ones."""
    if isinstance(term, Relation) and isinstance(term.left, Entry):
        for slot, found in gaps.items():
            if slot[0] == term.left.name and (term.sign == "==" or found[-1] > 0):
                return slot
    return None


def _is_defined(term: Expression, index: str, place: Expression) -> bool:
    """Unless a part is plainly undefined there, as 1/t is at 0."""
    for node in parts(substitute(term, {index: place})):
        for operation in partial_operations(node) if is_scalar_operation(node) else ():
            probe = Apply("div", (ONE, operation.arguments[1])) if operation.operator == "div" else operation
            if not variables_of(probe) and all(is_scalar_operation(x) or not children(x) for x in parts(probe)):
                try:
                    with suppress(Unknown):
                        evaluate(probe, bits=None)
                except Undefined:
                    return False
    return True
