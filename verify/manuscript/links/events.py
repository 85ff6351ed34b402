"""Events: relations, with their unions, intersections, complements and quantifiers."""

import re
from copy import copy

from verify.claims.errors import BadInput
from verify.manuscript.links.folds import LenientReader, binders_of, bound
from verify.manuscript.links.rows import raised_row, unwrapped
from verify.manuscript.links.terms import EVENT, text_of
from verify.manuscript.links.transcribing import transcribed
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import joined, negate
from verify.syntax.arithmetic import apply, operands
from verify.syntax.items import OPERANDS, Item, Row, at, error_at, find, has, lone, spelling, split

_BRACKETS = ("(", "[", "{", r"\{")
_ARITHMETIC = (*OPERANDS, "SIGN", "TIMES", "LATTICE")
_COMPLEMENTS = ("c", "C", r"\complement")


def is_event(row: Row) -> bool:
    """Is it a relation in brackets, or a union or an intersection of such?"""
    if at(row, 0).value in ("some", "every") and row[0].kind == "BIG":
        return is_event(row[1:])
    pieces = [lone(x, "GROUP") for x in split(row, "AND", "OR")]
    insides = [x.rows[0] for x in pieces if x and x.opens("(", r"\{") and x.rows[0]]
    is_listing = any(has(x, "COLON", "MID") and not has(x, "FOR") for x in insides)
    return bool(insides) and not is_listing and any(has(x, "RELATION") or (len(x) > 1 and is_event(x)) for x in insides)


def named_event(name: Expression) -> Expression | None:
    if isinstance(name, Entry):
        return Entry(EVENT + name.name, name.indices)
    return Variable(EVENT + name.name) if isinstance(name, Variable) else None


def event(reader: LenientReader, row: Row) -> Expression:
    row, scope = unwrapped(row, *_BRACKETS), reader.scope
    try:
        return _event(reader, row)
    except BadInput:
        reader.scope = scope
        return Relation(transcribed(row, scope), ">", ZERO)


def _event(reader: LenientReader, row: Row) -> Expression:
    first, place = row[0], find(row, "FOR")
    if first.kind == "BIG" and first.value in ("some", "every") and first.lower and not has(row, "AND", "OR"):
        return _quantified(reader, first, first.lower[0], row[1:])
    if place is not None:
        before, after = row[:place], row[place + 1 :]
        cut = find(after, "COLON", "IF") or (not before and find(after, "COMMA", "AND"))
        if not cut:
            return _quantified(reader, row[place], after, before)
        found = _quantified(reader, row[place], after[:cut], after[cut + 1 :])
        before = before[:-1] if at(before, len(before) - 1).kind == "AND" else before
        if has(before, "OR"):
            raise error_at(first, "it is not clear how far this reaches")
        return apply("and", event(reader, before), found) if before else found
    for kinds in (("OR",), ("AND", "COMMA")):
        if len(pieces := split(row, *kinds)) > 1:
            related = {has(x, "RELATION") for x in pieces}
            if not all(pieces) or has(row, "DOTS") or (has(row, "OR") and has(row, "AND", "COMMA")):
                raise error_at(first, "it is not clear what this joins")
            if len(related) > 1 and any(x.value in ("in", "notin") or x.kind == "COMMA" for x in row):
                break
            return joined("or" if "OR" in kinds else "and", [event(reader, x) for x in pieces])
    return _simple(reader, row)


def _simple(reader: LenientReader, row: Row) -> Expression:
    first, signs = row[0], [x.value for x in row if x.kind == "RELATION"]
    if signs in (["in"], ["notin"]) and all(sides := split(row, "RELATION")) and not has(sides[0], "COMMA"):
        inside = apply("in", reader.expression(sides[0], first), transcribed(sides[1], reader.scope))
        return inside if signs == ["in"] else complement(inside)
    if (
        signs
        and {*signs} <= {"<", "<=", ">", ">=", "=", "!="}
        and all(x.kind in (*_ARITHMETIC, "RELATION") for x in row)
    ):
        return joined("and", reader.conjuncts(row, first))
    if len(row) == 1 and spelling(raised_row(first)) in _COMPLEMENTS:
        plain = copy(first)
        plain.upper, plain.end = None, first.source.text.rindex("^", first.start, first.end)
        return complement(event(reader, [plain]))
    if first.opens("bar") and len(row) == 1 and first.bare:
        return complement(event(reader, first.rows[0]))
    if lone(row) and first.value.endswith("_bar"):
        plain = copy(first)
        plain.value = first.value.removesuffix("_bar")
        return complement(_simple(reader, [plain]))
    is_name = first.kind == "NAME" and (len(row) == 1 or (len(row) == 2 and row[1].opens("(")))
    if is_name and (name := named_event(reader.expression(row, first))):
        return Relation(name, ">", ZERO)
    raise error_at(first, "this is no event")


def _quantified(reader: LenientReader, quantifier: Item, script: Row, body: Row) -> Expression:
    """Some member meets a condition if the number of those that do is positive."""
    if not script or not body:
        raise error_at(quantifier, "this quantifier cannot be read")
    head, exists = quantifier.like("BIG", "sum"), quantifier.value == "some"
    head.upper, reader.text = quantifier.upper, [*script, *body]
    around, outer = list[Binder](), reader.scope
    for piece in _ranges(script):
        around += map(_counting, binders_of(reader, head, piece, body))
        reader.scope = [*outer, *(x.index for x in around)]
    reader.scope = outer

    def counted() -> Expression:
        return apply("ind", event(reader, body) if exists else complement(event(reader, body)))

    return Relation(bound(reader, around, counted), ">" if exists else "<=", ZERO)


def _ranges(script: Row) -> list[Row]:
    """One for each variable of `s in A, n in B, s < n`."""
    pieces = split(script, "COMMA")
    if has(script, "DOTS") or not all(at(x, 0).kind == "NAME" and at(x, 1).kind == "RELATION" for x in pieces):
        return [script]
    found: list[Row] = []
    for piece in pieces:
        if any(spelling(x[:1]) == spelling(piece[:1]) for x in found):
            found[-1] = [*found[-1], piece[0].like("COLON", ":"), *piece]
        else:
            found.append(piece)
    return found


def _counting(binder: Binder) -> Binder:
    """Over a range of integers it is a sum."""
    first = operands(binder.where[0], "in") if binder.where and not binder.ends else ()
    if first and re.fullmatch(r"\\mathbb\{?N\}?(?:\^\*|[_^]\+|\^\\star)", text_of(first[1])):
        return Binder("sum", binder.index, (ONE,), ZERO, binder.where[1:])
    return binder if binder.ends else Binder("max", binder.index, (), ZERO, binder.where)


def complement(happening: Expression) -> Expression:
    match happening:
        case Relation():
            return negate(happening)
        case Apply("and" | "or" as operator, operands):
            return Apply("or" if operator == "and" else "and", tuple(map(complement, operands)))
    return Relation(apply("ind", happening), "<=", ZERO)
