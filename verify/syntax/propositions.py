"""Relations, and what joins them: chains, lists, `and`, `or`, and ranges after `for`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import cast

from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import negate, parts, variables_of
from verify.syntax import binders, declarations, ranges
from verify.syntax.arithmetic import apply
from verify.syntax.entries import subscript_names
from verify.syntax.items import OPERANDS, Item, Row, ambiguous, at, error_at, find, has, lone, names_in, split
from verify.syntax.links import (
    CALLED_PROPOSITIONS,
    FLIPPED,
    MAX_RELATIONS,
    Link,
    is_note,
    is_proposition,
)
from verify.syntax.orders import asymptotic_bounds
from verify.syntax.reader import Reader

_DIRECTIONS = {"<": "up", "<=": "up", ">": "down", ">=": "down"}
_ORDERS = {"lesssim": ("<=", "O"), "gtrsim": (">=", "Omega"), "asymp": ("=", "Theta")}


def links(reader: Reader, row: Row, near: Item) -> list[Link]:
    found: list[Link] = []
    start = 0
    for end, item in enumerate([*row, near.like("AND", ";")]):
        if item.kind == "AND" and item.value == ";":
            found += _sentence(reader, row[start:end], near)
            if len(found) > MAX_RELATIONS:
                raise error_at(item, f"there are more relations than the limit of {MAX_RELATIONS:,}")
            start = end + 1
    return found


def _sentence(reader: Reader, row: Row, near: Item) -> list[Link]:
    if at(row, len(row) - 1).kind == "SURELY":
        row = row[: -1 - (at(row, len(row) - 2).kind in ("COMMA", "AND"))]
    if not row:
        raise error_at(near, "expected a relation such as <=, <, >=, > or ==")
    if (then := find(row, "THEN")) is not None:
        premises = _clauses(reader, row[row[0].kind == "IF" : then], row[then])
        return _supposing(reader, premises, _sentence(reader, row[then + 1 :], row[then]), row[then])
    if quantified := _with_range(reader, row):
        return _quantified(reader, *quantified)
    cut = next((n for n, x in enumerate(row) if x.kind == "IF" and at(row, n - 1).kind in OPERANDS), None)
    if cut is None:
        return _clauses(reader, row, near)
    premises = _clauses(reader, row[cut + 1 :], row[cut])
    return _supposing(reader, premises, _one_chain(reader, row[:cut], row[cut]), row[cut])


def _supposing(reader: Reader, premises: list[Link], said: list[Link], word: Item) -> list[Link]:
    """The premises of a claim are conditions, unless they are about each of its entries in turn."""
    indices = [{name for x in each for name in subscript_names(x.term)} for each in (premises, said)]
    explains = word.typed.lower() in ("where", "with", "given")
    if reader.claiming and not reader.scope and (explains or not indices[0] & indices[1] & reader.vocabulary.indices):
        if any(item.value == ";" for item in reader.text):
            raise error_at(word, f"it is not clear how far this '{word.typed}' reaches: give its conditions apart")
        return [*said, *(replace(x, premise=True) for x in premises)]
    if explains and not reader.claiming and not any(variables_of(x.term) == (*indices[1],) for x in premises):
        return [*said, *premises]
    failures = [negate(x.term) for x in premises if isinstance(x.term, Relation)]
    if word.kind == "FOR" or len(failures) < len(premises) or not all(isinstance(x.term, Relation) for x in said):
        advice = "state it at the points that you use, or give a property such as 'f is convex'"
        raise error_at(word, f"a condition cannot hold for all real numbers: {advice}")
    return [replace(x, term=apply("or", *failures, x.term), defines=False) for x in said]


def _one_chain(reader: Reader, row: Row, word: Item) -> list[Link]:
    if has(row, "AND"):
        raise error_at(word, f"it is not clear which of the relations this '{word.typed}' is about: give them apart")
    return _clauses(reader, row, word)


def _with_range(reader: Reader, row: Row) -> tuple[Item, Row, Row] | None:
    """The word `for`, the range and the body. Without that word, a range may follow a comma or a wide space."""
    if row[0].kind == "FOR":
        cut = find(row, "COLON")
        if cut is None or not is_proposition(row[cut + 1 :]):
            first = next((n for n, x in enumerate(row) if _has_entry([x])), len(row) - 1)
            breaks = [n for n in range(2, first + 1) if row[n].kind in ("COMMA", "AND") or row[n].space == 2]
            cut = breaks[-1] if breaks else first
        return row[0], row[1:cut], row[cut + (row[cut].kind in ("COLON", "COMMA", "AND")) :]
    if (cut := find(row, "FOR")) is not None:
        return row[cut], row[cut + 1 :], row[:cut]
    letters = {
        x.value for item in names_in(row) if item.value in reader.vocabulary.families for x in names_in(*item.lower)
    }
    last = max((n for n, x in enumerate(row) if _has_entry([x])), default=len(row))
    for cut in range(last + 1, len(row)):
        bracket = row[cut].opens("(") and row[cut].space and cut == len(row) - 1 and has(row[cut].rows[0], "RELATION")
        if bracket or row[cut].kind == "COMMA" or row[cut].value == "gap":
            rest = row[cut + (not bracket) :]
            running = ranges.candidates(rest) & letters & reader.vocabulary.indices - {*reader.scope}
            return (row[cut].like("FOR", "for"), rest, row[:cut]) if running else None
    return None


def _has_entry(row: Row) -> bool:
    return any(item.lower for item in names_in(row)) or has(row, "BIG")


def _quantified(reader: Reader, word: Item, span_row: Row, body: Row) -> list[Link]:
    if not span_row or not body:
        raise error_at(word, "expected a relation and a range, as in 'a_t >= 0 for 1 <= t <= T'")
    head = span_row[: find(span_row, "IF", "COLON", "MID") or len(span_row)]
    names = ranges.candidates(head)
    if not ranges.subscripted_by(body, names) and not has(head, "DOTS") and not _is_bracketed_count(head):
        # These are variables of the whole statement.
        stated = [piece for piece in split(span_row, "AND", "IF") if is_proposition(piece)]
        if not stated and not all(lone(piece) for piece in split(span_row, "COMMA", "AND")):
            raise error_at(word, "expected names, or where they lie")
        premises = [x for piece in stated for x in _clauses(reader, piece, word)]
        said = [replace(x, general=frozenset(names)) for x in _one_chain(reader, body, word)]
        return _supposing(reader, premises, said, word) if premises else said
    if _has_entry(head):
        raise error_at(word, "a range ends its condition: give what follows it apart, or put 'if' before it")
    spans = ranges.read_spans(reader, word, span_row, body)
    before, reader.scope = reader.scope, [*reader.scope, *(span.index for span in spans)]
    found = links(reader, body, word)
    reader.scope = before
    for span in reversed(spans):
        if not any(span.index in variables_of(link.term) for link in found):
            raise error_at(word, f"{span.index} has a range, but does not occur")
        if reader.claiming and not before and span.high == ranges.INFINITY and len(spans) == 1 and not span.where:
            reader.notes.whole.add(span.index)
            return [*found, Link(Relation(Variable(span.index), ">=", span.low), word, premise=True)]
        found = [_over(link, span) for link in found]
    return found


def _is_bracketed_count(row: Row) -> bool:
    return any(x.opens("[", "{", r"\{") and (has(x.rows[0], "DOTS") or not has(x.rows[0], "COMMA")) for x in row[2:3])


def _over(link: Link, span: ranges.Span) -> Link:
    if span.index not in variables_of(link.term) or is_note(link.term):
        return link
    if span.low == span.high == ranges.UNWRITTEN and not span.where:
        return replace(link, general=link.general | {span.index})
    return replace(link, term=span.over("all", link.term), defines=False)


def _clauses(reader: Reader, row: Row, near: Item) -> list[Link]:
    if (cut := find(row, "OR")) is not None:
        if has(row, "COMMA") or any(item.value == "gap" for item in row):
            raise error_at(row[cut], "it is not clear how far this 'or' reaches: add brackets")
        return [Link(apply("or", *(reader.proposition(piece, row[cut]) for piece in split(row, "OR"))), row[cut])]
    if (
        has(row, "IS", "ARROW") or (has(row, "PROPERTY") and not has(row, "RELATION") and not _is_call(row))
    ) and not all(_is_call(piece) or not has(piece, "IS", "ARROW", "PROPERTY") for piece in split(row, "AND")):
        return declarations.described(reader, row, near)
    found: list[Link] = []
    joints = [near.like("AND", "and"), *(item for item in row if item.kind == "AND")]
    for joint, piece in zip(joints, split(row, "AND"), strict=True):
        found += [replace(x, aside=x.aside or joint.value == "gap") for x in _clause(reader, piece, joint)]
        if len(found) > MAX_RELATIONS:
            raise error_at(joint, f"there are more relations than the limit of {MAX_RELATIONS:,}")
    return found


def _is_call(row: Row) -> bool:
    return len(row) == 2 and row[0].value in CALLED_PROPOSITIONS and row[1].opens("(") and row[1].bare


def _clause(reader: Reader, row: Row, near: Item) -> list[Link]:
    if lone(row, "GROUP") and is_proposition(row):
        return links(reader, row[0].rows[0], row[0])
    if _is_call(row):
        return [Link(_call(reader, row[0], row[1].rows[0]), row[0])]
    if (cut := find(row, "PROPERTY")) and has(row[:cut], "RELATION"):
        return declarations.qualified(
            reader, _clause(reader, row[: cut - (row[cut - 1].kind == "COMMA")], near), row[cut:]
        )
    signs = [item for item in row if item.kind == "RELATION"]
    if not signs:
        reader.expression(row, near)
        raise error_at(row[-1].like("", "", row[-1].end), "expected a relation such as <=, <, >=, > or ==")
    found: list[Link] = []
    for number, (sides, chain) in enumerate(
        _chains(reader, [split(x, "COMMA") for x in split(row, "RELATION")], signs)
    ):
        _check_chain(sides, chain)
        for (lefts, rights), sign in zip(pairwise(sides), chain, strict=True):
            if len(found) + len(lefts) * len(rights) > MAX_RELATIONS:
                raise error_at(sign, f"there are more relations than the limit of {MAX_RELATIONS:,}")
            found += [replace(x, aside=number > 0) for x in _compared(reader, lefts, sign, rights)]
    return found


def _call(reader: Reader, head: Item, inside: Row) -> Expression:
    if head.value == "all":
        if (cut := find(inside, "FOR")) is None:
            raise error_at(head, "write all(... for t in 1..T)")
        spans = ranges.read_spans(reader, head.like("FOR", "for"), inside[cut + 1 :], inside[:cut])
        if not all(ranges.is_counted(reader, span, inside[:cut]) for span in spans):
            raise error_at(head, "all(...) runs over a range of integers, such as 1..T")
        return ranges.bind(reader, "all", spans, inside[:cut], head)
    arguments = reader.listed(inside, head)
    if len(arguments) != len(OPERATORS[head.value].takes):
        raise error_at(head, f"{head.value} does not take {len(arguments)} arguments")
    return apply(head.value, *arguments)


_Side = list[Row]
"""A list, as in `K, T >= 2`."""


def _chains(reader: Reader, sides: list[_Side], signs: Row) -> Iterator[tuple[list[_Side], Row]]:
    """A comma either lists variables that share a bound, or starts another relation."""
    start = 0
    for index in range(1, len(signs)):
        if len(sides[index]) > 1 and not _shares_bounds(
            reader, sides[index - 1 : index + 2], signs[index - 1 : index + 1]
        ):
            yield [*sides[start:index], sides[index][:1]], signs[start:index]
            start, sides[index] = index, sides[index][1:]
    yield sides[start:], signs[start:]


def _shares_bounds(reader: Reader, sides: list[_Side], signs: Row) -> bool:
    """Is this `0 < p, q < 1`, as opposed to `K >= 2, T >= 1`?"""
    direction = _DIRECTIONS.get(signs[0].value)
    if (
        direction is None
        or direction != _DIRECTIONS.get(signs[1].value)
        or not all(lone(x) or lone(x, "DOTS") for x in sides[1])
    ):
        return False
    if any(lone(x, "DOTS") for x in sides[1]):
        return True
    low, high = reader.expression(sides[0][-1], signs[0]), reader.expression(sides[2][0], signs[1])
    middle = [reader.expression(row, signs[0]) for row in sides[1]]
    if not all(isinstance(each, Variable | Entry) for each in middle):
        return False
    if not _names(low, high) or (isinstance(middle[0], Variable) and reader.scope[-1:] == [to_text(middle[-1])]):
        return True
    if _names(high) & _names(*middle) or _names(low) & _names(*middle) or (_names(low) and not _names(high)):
        return False
    first, second = (sign.value for sign in signs)
    both = " and ".join(f"{to_text(low)} {first} {to_text(each)} {second} {to_text(high)}" for each in middle)
    apart = f"{to_text(low)} {first} {to_text(middle[0])} and {to_text(middle[-1])} {second} {to_text(high)}"
    if _names(low) and low != apply("neg", high):
        return False
    raise ambiguous(sides[1][0][0], sides[1][-1][0], f"'{both}'", f"'{apart}'")


def _names(*terms: Expression) -> set[str]:
    return {node.name for node in parts(*terms) if isinstance(node, Variable | Entry)}


def _check_chain(sides: list[_Side], signs: Row) -> None:
    """Two relations with nothing between them would be a chain with a product in the middle."""
    for number, (before, (middle, *others), after) in enumerate(zip(sides, sides[1:], sides[2:], strict=False)):
        turns = {_DIRECTIONS.get(sign.value) for sign in signs[number : number + 2]} == {"up", "down"}
        bounds = lone(before[-1]) and not any(names_in(after[0])) and len(middle) == 2 and middle[1].kind == "NAME"
        for cut, (left, right) in enumerate(pairwise(middle if not others else []), 1):
            apart = left.kind in OPERANDS[:6] and right.kind in OPERANDS and right.space
            wide = right.space == 2 and (lone(before[-1]) or lone(middle[cut:])) and not middle[0].source.latex
            if apart and (
                turns or wide or (bounds and (left.kind == "NUMBER" or not left.source.latex or right.space == 2))
            ):
                text = left.source.text
                first, second = text[middle[0].start : left.end], text[right.start : middle[-1].end]
                raise ambiguous(middle[0], middle[-1], f"{first} and {second}", f"{first}*{second}")


def _compared(reader: Reader, lefts: _Side, sign: Item, rights: _Side) -> list[Link]:
    if any(lone(row, "DOTS") for row in lefts):
        return _for_each_listed(reader, lefts, lambda term: _compared_term(reader, term, sign, rights))
    if any(lone(row, "DOTS") for row in rights) and sign.value not in ("=", "in"):
        left = reader.expression([x for row in lefts for x in (sign.like("COMMA", ","), *row)][1:], sign)
        return _for_each_listed(reader, rights, lambda term: _related(reader, left, sign, term))
    for row in (row for side in (lefts, rights) if len(side) > 1 for row in side):
        if row and not any(names_in(row)) and not (sign.value in ("=", "in") and any(lone(x, "DOTS") for x in rights)):
            raise error_at(row[0], "a list can only have variables: if this is the number of an equation, leave it out")
    if [item.value for row in lefts for item in row] == ["-", "∞"] and sign.value == "<":
        return []
    terms = [reader.expression(row, sign) for row in lefts]
    return [link for term in terms for link in _compared_term(reader, term, sign, rights)]


def _for_each_listed(reader: Reader, side: _Side, said: Callable[[Expression], list[Link]]) -> list[Link]:
    """As in x_1, ..., x_n >= 0."""
    comma = side[0][0].like("COMMA", ",") if side[0] else side[1][0]
    listed = binders.elided(reader, [item for row in side for item in (comma, *row)][1:], "all")
    assert isinstance(listed, Binder)
    return [_over(link, ranges.Span(listed.index, *listed.ends)) for link in said(listed.body)]


def _compared_term(reader: Reader, left: Expression, sign: Item, rights: _Side) -> list[Link]:
    if sign.value in ("in", "subset") or (
        sign.value == "="
        and any(
            has(row, "DOTS")
            and not has(row, "SIGN")
            and len(rights) + len(row) < 9
            and not has(row, "TIMES")
            and not _has_entry(row)
            for row in rights
        )
    ):
        row = [item for each in rights for item in (sign.like("COMMA", ","), *each)][1:]
        if not (len(row) == 2 and row[0].kind == "FUNCTION" and row[0].value.startswith(("O", "Theta"))):
            return declarations.membership(reader, left, sign, row)
        sign = sign.like("RELATION", "=")
    if [item.value for row in rights for item in row if item.value != "+"] == ["∞"] and sign.value == "<":
        if any(binders.is_fold(node, "sum") for node in parts(left)):
            reader.notes.use("A series that is less than infinity converges absolutely.")
            return [Link(apply("finite", left), sign)]
        if any(isinstance(node, Apply) and node.operator in ("E", "Var", "Cov") for node in parts(left)):
            return [Link(Relation(left, "==", left), sign)]  # what is written is taken to be finite
        return []
    return [x for row in rights for x in _related(reader, left, sign, reader.expression(row, sign))]


def _related(reader: Reader, left: Expression, sign: Item, right: Expression) -> list[Link]:
    value = sign.value
    if value in ("succeq", "succ", "preceq", "prec"):
        larger, smaller = (left, right) if value.startswith("succ") else (right, left)
        gap = larger if smaller == ZERO else apply("sub", larger, smaller)
        return [Link(apply("psd" if value.endswith("eq") else "pd", gap), sign)]
    if value in _ORDERS:
        value, order = _ORDERS[value]
        right = apply(order, right)
    if value in ("=", "==") and (bounds := asymptotic_bounds(reader, left, right)):
        return [Link(each, sign) for each in bounds]
    if value not in ("=", *FLIPPED):
        raise error_at(sign, f"syntax error: unexpected {sign.typed}")
    relation = Relation(left, cast(Sign, "==" if value == "=" else value), right)
    return [Link(relation, sign, defines=value == "=")]
