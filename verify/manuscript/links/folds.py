"""Sums, products, maxima and minima: over a range, over a set, or with the range left to convention."""

from abc import abstractmethod

from verify.manuscript.links.rows import raised_row
from verify.manuscript.links.terms import is_index_letter, opaque
from verify.manuscript.links.transcribing import full_name, size_of
from verify.manuscript.links.usage import Usage
from verify.maths.terms import ONE, Binder, Expression
from verify.maths.walking import parts
from verify.syntax import binders, ranges
from verify.syntax.expressions import TermReader
from verify.syntax.items import Item, Row, at, error_at, has, split
from verify.syntax.reader import Step


class LenientReader(TermReader):
    usage: Usage

    @abstractmethod
    def event(self, row: Row) -> Expression:
        """A proposition, which may be opaque."""


def folded(reader: LenientReader, row: Row, index: int) -> Step:
    head = row[index]
    if not head.lower or not head.lower[0]:
        raise error_at(head, "this has no range")
    script, letter = head.lower[0], head.lower[0][0]
    name = full_name(letter)
    written = at(script, 1).value == "=" or (at(script, 1).value == "in" and at(script, 2).opens("[", r"\{"))
    if letter.bare and (written or (head.upper and len(script) > 1) or not is_index_letter(name)):
        if has(script, "COLON") or (head.value in ("max", "min") and not (is_index_letter(name) or head.upper)):
            return _over_set(reader, row, index)
        return _in_range(reader, row, index)
    if letter.kind == "NUMBER" or (at(script, 1).value in ("<", "<=") and len(script) < 7):
        return _in_range(reader, row, index)
    return _over_set(reader, row, index)


def _in_range(reader: LenientReader, row: Row, index: int) -> Step:
    reader.text, reader.notes.binders = row, 0
    value, end = binders.folded(reader, row, index)
    if {ranges.UNWRITTEN, ranges.INFINITY} & {*parts(value)}:
        raise error_at(row[index], "the range is not written")
    return value, end


def _over_set(reader: LenientReader, row: Row, index: int) -> Step:
    """A finite set is numbered from 1, and a condition on its members is kept."""
    head = row[index]
    letter, *rest = head.lower[0]
    name, sign = full_name(letter), at(rest, 0)
    counted = is_index_letter(name) or (head.value in ("sum", "prod") and letter.bare)
    if letter.kind != "NAME" or not counted or letter.lower or sign.kind == "COMMA":
        raise error_at(head, "this is not a sum over one index")
    before, *conditions = split([letter, *rest], "COLON", "MID")
    if sign.value in ("=", "in"):
        before, *others = split(before, "COMMA") if not has(before, "DOTS") else [before]
        ends, conditions = _ends(reader, head, before), [*others, *conditions]
    else:
        usual = reader.usage.usual_sum(letter.value)
        ends = _ends(reader, usual, usual.lower[0]) if usual else (ONE, opaque(f"the last {letter.value}"))
        conditions += [before] if rest and sign.kind == "RELATION" else []
        if (rest and not conditions) or head.upper:
            raise error_at(head, "this range cannot be read")
    end = binders.reach(reader, row, index, binders.term_end(row, index), {letter.value})
    outer, reader.scope = reader.scope, [*reader.scope, name]
    try:
        where = tuple(reader.event(each) for each in conditions if each)
        return Binder(head.value, name, ends, reader.expression(row[index + 1 : end], head), where), end
    finally:
        reader.scope = outer


def _ends(reader: LenientReader, head: Item, script: Row) -> tuple[Expression, Expression]:
    if len(script) < 3:
        raise error_at(head, "this range cannot be read")
    if head.upper:
        return reader.expression(script[2:], head), reader.expression(raised_row(head), head)
    return ranges.counted_set(reader, script[2:], head) or (ONE, size_of(script[2:], reader.scope))
