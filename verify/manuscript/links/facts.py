"""What a formula says: relations and memberships."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.manuscript.links.dependence import hides_parameter
from verify.manuscript.links.events import is_event, named_event
from verify.manuscript.links.folds import as_defined
from verify.manuscript.links.matrices import LOEWNER, SEMIDEFINITE
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.reading import PaperReader, read_row, read_side
from verify.manuscript.links.rows import Unreadable, raised_row, row_of
from verify.manuscript.links.terms import (
    PART_OF,
    index_letters,
    inner_terms,
    is_indefinite,
    is_index,
    is_index_letter,
    is_parameter,
    is_unknown,
    name_of,
    names_in,
    occurrences,
    opaque,
    text_of,
    unknowns,
)
from verify.manuscript.links.transcribing import size_of, transcribed
from verify.manuscript.links.usage import Usage
from verify.manuscript.links.vectors import COORDINATE
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import children, parts
from verify.support.terms import flipped
from verify.syntax.arithmetic import apply, whole
from verify.syntax.items import Item, Row, has, spelling, split
from verify.syntax.ranges import INFINITY, counted_set

SIGNS: dict[str, Sign] = {"=": "==", ":=": "==", "=:": "==", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">="}
SIGNS |= {r"\ne": "!=", r"\leftarrow": "==", r"\gets": "=="}
SPELLINGS = {r"\leq": r"\le", r"\geq": r"\ge"}
_INCLUSIONS = {r"\subset": r"\le", r"\subseteq": r"\le", r"\supset": r"\ge", r"\supseteq": r"\ge"}
POINT, OTHER_POINT = Variable("point"), Variable("point_prime")
BINARY, SIGN = "0 or 1", "-1 or 1"
_TWO_VALUES = {frozenset("01"): BINARY, frozenset(("-1", "1")): SIGN, frozenset([r"\pm1"]): SIGN}
_TWO_VALUED_LAW = re.compile(r"(?:\\(?:math|text|operatorname)\w*|\\rm|[{ ])*(?:(Ber(?:n|noulli)?)|Rad(?:emacher)?)\b")
_SIMPLEX = re.compile(r"Delta(?:_cal)?|P_cal|simplex")


def stated(left: str, sign: str, right: str, usage: Usage) -> list[Fact]:
    """Nothing, if it cannot be read."""
    with suppress(BadInput):
        sign = compared(left, sign, right)
        if sign in LOEWNER:
            larger, smaller = (read_side(x, usage) for x in (left, right)[:: 1 if "succ" in sign else -1])
            return [general(apply("in", larger if smaller == ZERO else apply("sub", larger, smaller), SEMIDEFINITE))]
        if sign in (r"\subset", r"\subseteq") and row_of(left) and row_of(right):
            return [general(apply("in", size_of(row_of(left), ()), opaque(PART_OF, transcribed(row_of(right), ()))))]
        if sign == r"\in" and (space := row_of(right)):
            members = listed(row_of(left), usage)
            return [general(each) for member in members for each in membership(member, space, usage)]
        if sign == r"\sim" and (law := _TWO_VALUED_LAW.match(right)):
            return [general(x) for y in listed(row_of(left), usage) for x in two_valued(y, BINARY if law[1] else SIGN)]
        if sign in SIGNS and has(row_of(right), "DOTS") and has(row_of(right), "COMMA") and sign == "=":
            return [general(x) for each in listed(row_of(left), usage) for x in membership(each, row_of(right), usage)]
        if sign in SIGNS:
            lefts, rights = (left, right) if sign != "=:" else (right, left)
            pairs = ((x, y) for x in _sides(lefts, usage) for y in _sides(rights, usage))
            found = [Relation(x, SIGNS[sign], y) for x, y in pairs]
            if sign.endswith("=") and is_event(row_of(rights)) and (name := named_event(found[0].left)):
                return [general(Relation(name, "==", found[0].right))]
            if orders := [x for x in found if is_indefinite(x.right) and not is_indefinite(x.left)]:
                return [replace(general(x), kind="order") for x in orders]
            return [
                general(each)
                for x in found
                if not _assigns(x, sign) and not is_indefinite(x)
                for each in _projection(x)
            ]
    return []


def compared(left: str, sign: str, right: str) -> str:
    """One event lies in another if its indicator is no larger."""
    if sign in _INCLUSIONS and is_event(row_of(left)) and is_event(row_of(right)):
        return _INCLUSIONS[sign]
    return sign


def _assigns(relation: Relation, sign: str) -> bool:
    """As `n <- n + 1` does."""
    return sign in (r"\leftarrow", r"\gets") and relation.left in parts(relation.right)


def _sides(latex: str, usage: Usage) -> list[Expression]:
    return listed(row, usage) if has(row := row_of(latex), "COMMA") else [read_side(latex, usage)]


def listed(row: Row, usage: Usage) -> list[Expression]:
    """The names in `x, y`, or the general term of `a_1, ..., a_T`."""
    pieces = [piece for piece in split(row, "COMMA") if piece]
    terms = [read_row(piece, usage) for piece in pieces if not has(piece, "DOTS")]
    if not all(map(is_unknown, terms)) and len(pieces) > 1:
        raise Unreadable("only names can be listed")
    if has(row, "DOTS"):
        first = terms[0] if terms else None
        return [Entry(first.name, (Variable("t"),))] if isinstance(first, Entry) and len(first.indices) == 1 else []
    return terms


def general(term: Expression | Fact, generic: Sequence[str] = ()) -> Fact:
    """It holds for all values of its free indices."""
    if isinstance(term, Fact):
        return term
    letters = {*index_letters(term), *generic}
    if not isinstance(term, Relation):
        return Fact(term, tuple(sorted(letters)), kind="range")
    if not is_unknown(term.left) and is_unknown(term.right) and not names_in(term.left):
        term = flipped(term)
    head, body = term.left, term.right
    if term.sign == "==" and name_of(head) and not text_of(head) and not _uses(body, head):
        slots = [*inner_terms(head), *(children(children(head)[0]) if isinstance(head, Apply) else ())]
        names = {x.name for x in slots if isinstance(x, Variable)}
        plain = len(names) == len(slots) and not any(x.endswith("_star") for x in names)
        is_index = isinstance(head, Variable) and is_index_letter(head.name)
        hidden = {x for x in names if hides_parameter(body, x)}
        letters -= hidden
        if plain and not (is_index or hidden or (names and {x for x in letters - names if x not in "nmh"})):
            return Fact(term, tuple(sorted(names)), kind="definition")
    if term.sign == "==" and isinstance(head, Variable):
        return Fact(term, kind="equation")
    letters -= _compared_indices(term) - {*generic} if term.sign != "==" else set()
    bounded = is_unknown(head) and all(is_parameter(x) for x, _ in unknowns(body))
    return Fact(
        term,
        tuple(sorted(letters)),
        kind="range" if bounded else "equation" if term.sign == "==" and name_of(head) else "relation",
    )


def _compared_indices(term: Expression) -> set[str]:
    """The i and j of mu[i] <= mu[j], which cannot be meant for all pairs unless that is said."""
    places = defaultdict(set)
    for part, _ in unknowns(term):
        for place, index in enumerate(inner_terms(part) if name_of(part) and not text_of(part) else ()):
            if isinstance(index, Variable) and index.name in index_letters(term):
                places[name_of(part), place].add(index.name)
    return {name for names in places.values() if len(names) > 1 for name in names}


def _uses(body: Expression, head: Expression) -> bool:
    return any(name_of(x) == name_of(head) and len(children(x)) == len(children(head)) for x, _ in occurrences(body))


def _projection(relation: Relation) -> Iterator[Expression | Fact]:
    match relation:
        case Relation(point, "==", Apply("proj", (region, before))):
            near, far = (apply("norm", apply("sub", each, POINT)) for each in (point, before))
            squares = Relation(apply("pow", near, whole(2)), "<=", apply("pow", far, whole(2)))
            yield replace(general(squares, [POINT.name]), provided=(apply("in", POINT, region),))
            yield apply("in", point, region)
    yield relation


def membership(member: Expression, space: Row, usage: Usage) -> Iterator[Expression | Fact]:
    first, reader = space[0], PaperReader(usage)
    if first.value == r"\partial" and len(space) == 3 and space[2].opens("("):
        function = read_row(space[1:2], usage)
        point = read_row(space[2].rows[0], usage)
        tangent = apply("add", apply("call", function, point), apply("dot", member, apply("sub", POINT, point)))
        yield general(Relation(apply("call", function, POINT), ">=", tangent), [POINT.name])
    elif first.value in ("argmax", "argmin") and first.kind == "BIG":
        yield apply("in", member, read_row(space, usage))
    elif _SIMPLEX.fullmatch(first.value) and first.kind == "NAME" and not (first.value == "P_cal" and first.lower):
        yield from distribution(member, usage, _dimension(space, usage))
    elif (
        len(space) == 1
        and first.upper
        and spelling(raised_row(first)) != "+"
        and (first.kind == "SET" or first.opens("[", "(", r"\{"))
    ):
        if not has(raised_row(first), "TIMES") and isinstance(member, Variable | Entry):
            yield apply("in", member, apply("reals", read_row(raised_row(first), usage)))
            yield from _bounds(_coordinate(member), first, usage)
    elif not first.opens("(") and (ends := counted_set(reader, space, first)):
        if isinstance(ends[0], Entry) and not is_index(ends[0]):
            return  # a list of means, such as mu_1, ..., mu_K
        low, high = as_defined(reader, ends, space)
        yield Relation(member, ">=", low)
        yield from [Relation(member, "<=", high)] * (high != INFINITY)
    elif len(space) == 1 and (first.kind == "SET" or first.opens("[", "(", r"\{")):
        yield from _bounds(member, first, usage)
    else:
        yield apply("in", member, reader.opaque(space[:1] if has(space, "RELATION") else space))


def _dimension(space: Row, usage: Usage) -> Expression | None:
    names = re.findall(r"\b[KNdnmk]\b", spelling(space).replace("_", " "))
    return Variable(names[0]) if names else None


def _coordinate(vector: Variable | Entry) -> Entry:
    return Entry(vector.name, (*children(vector), COORDINATE))


def distribution(vector: Expression, usage: Usage, size: Expression | None = None) -> Iterator[Expression]:
    if isinstance(vector, Variable | Entry):
        usual = usage.usual_sum("i") or usage.usual_sum("a") or usage.usual_sum("k")
        size = size or (read_row(raised_row(usual), usage) if usual and usual.upper else None)
        yield Relation(_coordinate(vector), ">=", ZERO)
        yield Relation(_coordinate(vector), "<=", ONE)
        if size:
            yield apply("in", vector, apply("reals", size))
            yield Relation(
                Binder("sum", "i", (ONE, size), Entry(vector.name, (*children(vector), Variable("i")))), "==", ONE
            )


def two_valued(member: Expression, values: str) -> Iterator[Expression | Fact]:
    """Its square shows that it does not lie between its two values. An index is an integer anyway."""
    yield Relation(member, ">=", ZERO if values == BINARY else whole(-1))
    yield Relation(member, "<=", ONE)
    yield from [Relation(member, "!=", ZERO)] * (values == SIGN)
    if not (isinstance(member, Variable) and member.name in ("t", "i", "j", "k")):
        square = Relation(apply("pow", member, whole(2)), "==", member if values == BINARY else ONE)
        yield replace(general(square), kind="equation")


def _bounds(member: Expression, space: Item, usage: Usage) -> Iterator[Expression | Fact]:
    if space.kind == "SET":
        script = "".join(map(spelling, (*space.lower, raised_row(space)))) + "".join(space.marks)
        if ">0" in script or ("star" in script and (space.value == "N" or "+" in script)):
            yield Relation(member, ">", ZERO)
        elif "+" in script or ">=0" in script or space.value == "N":
            yield Relation(member, ">=", ZERO)
        return
    ends = split(space.rows[0], "COMMA", "AND")
    if space.opens(r"\{"):
        values = _TWO_VALUES.get(frozenset(spelling(x).removeprefix("+") for x in ends))
        yield from two_valued(member, values) if values else ()
        return
    if len(ends) != 2 or not all(ends):
        return
    terms = [None if has(end, "SET") else read_row(end, usage) for end in ends]
    for end, sign, strict in zip(terms, "><", (space.value == "(", space.style == ")"), strict=True):
        if end is not None:
            yield Relation(member, cast(Sign, sign if strict else f"{sign}="), end)
