"""A chain of relations, whose sides may be lists, as in `0 < p, q < 1`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import cast

from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sign, Variable
from verify.maths.walking import body_at, parts, variables_of
from verify.support.terms import FLIPPED, all_names, free_names
from verify.syntax import binders, declarations, ranges
from verify.syntax.arithmetic import apply, operands, shifted
from verify.syntax.dots import elided
from verify.syntax.items import OPERANDS, Item, Row, ambiguous, at, error_at, find, has, lone, names_in, split
from verify.syntax.links import Link, check_count, is_note
from verify.syntax.orders import asymptotic_bounds
from verify.syntax.reader import Reader

_DIRECTIONS = {"<": "up", "<=": "up", ">": "down", ">=": "down"}
_ORDERS = {"lesssim": ("<=", "O"), "gtrsim": (">=", "Omega"), "asymp": ("=", "Theta")}

_Side = list[Row]
"""A list, as in `K, T >= 2`."""


def relations(reader: Reader, row: Row, near: Item) -> list[Link]:
    signs = [item for item in row if item.kind == "RELATION"]
    if not signs:
        reader.expression(row, near)
        raise error_at(row[-1].like("", "", row[-1].end), "expected a relation such as <=, <, >=, > or ==")
    if (dots := find(row, "DOTS")) and at(row, dots - 1).kind == "RELATION" == at(row, dots + 1).kind:
        return _dotted_chain(reader, row, dots)
    found: list[Link] = []
    lists = [split(side, "COMMA") for side in split(row, "RELATION")]
    for number, (sides, chain) in enumerate(_chains(reader, lists, signs)):
        _check_chain(sides, chain)
        for (lefts, rights), sign in zip(pairwise(sides), chain, strict=True):
            check_count(len(found) + len(lefts) * len(rights), sign)
            found += [replace(x, aside=number > 0) for x in _compared(reader, lefts, sign, rights)]
    return found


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
    if direction is None or direction != _DIRECTIONS.get(signs[1].value):
        return False
    if any(lone(x, "DOTS") for x in sides[1]):
        return True
    low, high = reader.expression(sides[0][-1], signs[0]), reader.expression(sides[2][0], signs[1])
    middle = [reader.expression(row, signs[0]) for row in sides[1]]
    below, above, between = free_names(low), free_names(high), {*all_names(*middle)}
    if not all(map(free_names, middle)) or (below | above) & between or (below and not above):
        return False
    if len({bool(free_names(each) & reader.vocabulary.random) for each in middle}) > 1:
        return False  # as in P(X > a, Y > b)
    named = all(isinstance(each, Variable | Entry) for each in middle)
    if named and (not below | above or between <= {*reader.scope} or low == apply("neg", high)):
        return True
    if not named and below:
        return False
    first, second = (sign.value for sign in signs)
    both = " and ".join(f"{to_text(low)} {first} {to_text(each)} {second} {to_text(high)}" for each in middle)
    apart = f"{to_text(low)} {first} {to_text(middle[0])} and {to_text(middle[-1])} {second} {to_text(high)}"
    raise ambiguous(sides[1][0][0], sides[1][-1][-1], f"'{both}'", f"'{apart}'")


def _check_chain(sides: list[_Side], signs: Row) -> None:
    """Two relations with nothing between them would be a chain with a product in the middle."""
    for number, (before, (middle, *others), after) in enumerate(zip(sides, sides[1:], sides[2:], strict=False)):
        if not others and (place := find(middle, "LATTICE")) is not None:
            word = "or" if middle[place].value == "max" else "and"
            raise ambiguous(middle[place], middle[place], f"'{word}'", f"{middle[place].value}(a, b)")
        for bullet in (x for x in middle if x.typed == "•" and x.space and not others):
            raise ambiguous(bullet, bullet, "'and'", "*")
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
        left = reader.expression(_with_commas(lefts, sign), sign)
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
    listed = elided(reader, _with_commas(side, next(filter(None, side))[0]), "all")
    assert isinstance(listed, Binder)
    return [
        quantified_link(link, ranges.Span(listed.index, listed.ends[0], listed.ends[1])) for link in said(listed.body)
    ]


def _counts_up(side: _Side) -> bool:
    """As in 1, ..., T, and unlike a sum or a product with dots."""
    plain = (row for row in side if not has(row, "SIGN", "TIMES") and not any(x.lower for x in names_in(row)))
    return any(has(row, "DOTS") and len(side) + len(row) < 9 for row in plain)


def _compared_term(reader: Reader, left: Expression, sign: Item, rights: _Side) -> list[Link]:
    if sign.value in ("in", "subset") or (sign.value == "=" and _counts_up(rights)):
        row = _with_commas(rights, sign)
        if not (len(row) == 2 and row[0].kind == "FUNCTION" and row[0].value.startswith(("O", "Theta"))):
            return declarations.membership(reader, left, sign, row)
        sign = sign.like("RELATION", "=")
    if [item.value for row in rights for item in row if item.value != "+"] == ["∞"] and sign.value == "<":
        return [Link(each, sign) for each in _finiteness(reader, left, sign)]
    return [x for row in rights for x in _related(reader, left, sign, reader.expression(row, sign))]


def _finiteness(reader: Reader, term: Expression, sign: Item) -> list[Expression]:
    """That its sums and expectations are finite."""
    match term:
        case Binder("sum") | Apply("E" | "Var" | "Cov"):
            reader.notes.use("A series or an expectation that is less than infinity converges absolutely.")
            return [apply("finite", term)]
        case Apply("add" | "mul" | "sqrt", arguments):
            return [each for operand in arguments for each in _finiteness(reader, operand, sign)]
        case Apply("div" | "pow", (first, Number(value))) if value > 0:
            return _finiteness(reader, first, sign)
    if any(binders.is_fold(x, "sum") or getattr(x, "operator", "") in ("E", "Var", "Cov") for x in parts(term)):
        raise error_at(sign, "say of each series or expectation by itself that it is finite")
    return []


def _related(reader: Reader, left: Expression, sign: Item, right: Expression) -> list[Link]:
    value = sign.value
    if value in ("succeq", "succ", "preceq", "prec"):
        larger, smaller = (left, right) if value.startswith("succ") else (right, left)
        gap = larger if smaller == ZERO else apply("sub", larger, smaller)
        return [Link(apply("psd" if value.endswith("eq") else "pd", gap), sign)]
    if value in _ORDERS:
        value, order = _ORDERS[value]
        right = apply(order, right)
    bounds = asymptotic_bounds(reader, left, right) if value in ("=", "==") else []
    if any(operands(x, "Theta", "Thetatilde") for x in parts(*bounds or (left, right))):
        raise error_at(sign, "Theta must be all of the right side of =: for a bound, write O or Omega")
    if bounds:
        return [Link(each, sign) for each in bounds]
    if value not in ("=", *FLIPPED):
        raise error_at(sign, f"syntax error: unexpected {sign.typed}")
    relation = Relation(left, cast(Sign, "==" if value == "=" else value), right)
    return [Link(relation, sign, defines=value == "=")]


def _dotted_chain(reader: Reader, row: Row, dots: int) -> list[Link]:
    """As in 0 <= a_1 <= a_2 <= ... <= a_T."""
    sign, last, start = row[dots - 1], at(row, dots + 2), dots
    while at(row, start - 2).value == last.value and row[start - 1].value == sign.value:
        start -= 2
    after = row[dots + 2 :]
    if row[dots + 1].value != sign.value or {at(row, start - 1).kind, at(after, 1).kind} - {"", "RELATION"}:
        raise error_at(row[dots], "cannot read these dots: write the general case, as in a_t <= a_{t+1}")
    listed = [x.like("COMMA", ",") if x.kind == "RELATION" else x for x in row[start : dots + 3]]
    entries = elided(reader, listed, "all")
    assert isinstance(entries, Binder)
    following = body_at(entries, shifted(Variable(entries.index), 1))
    span = ranges.Span(entries.index, entries.ends[0], shifted(entries.ends[1], -1))
    ends = [link for piece in (row[: start + 1], after) if len(piece) > 1 for link in relations(reader, piece, sign)]
    return [*(quantified_link(link, span) for link in _related(reader, entries.body, sign, following)), *ends]


def quantified_link(link: Link, span: ranges.Span) -> Link:
    if span.index not in variables_of(link.term) or is_note(link.term):
        return link
    if span.low == span.high == ranges.UNWRITTEN and not span.where:
        return replace(link, general=link.general | {span.index})
    return replace(link, term=span.over("all", link.term), defines=False)


def _with_commas(rows: Iterable[Row], near: Item) -> Row:
    return [item for row in rows for item in (near.like("COMMA", ","), *row)][1:]
