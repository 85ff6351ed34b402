"""How the texts of a statement use their names: as indices, before brackets, in declarations."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from verify.maths.operators import PROPERTIES
from verify.syntax import notation
from verify.syntax.items import (
    BRACKETS,
    OPERANDS,
    Item,
    Row,
    at,
    find,
    has,
    is_sum,
    lone,
    names_in,
    rows_in,
    spelling,
    split,
)
from verify.syntax.links import is_family_of_events

Head = tuple[str, bool]
"""A name, and whether it has a subscript."""
SPACES = ("Delta", "simplex", "reals")


def head_key(item: Item) -> Head:
    return item.value, bool(item.lower)


def walk(*rows: Row) -> Iterator[tuple[Row, int, Item]]:
    """Each item at any depth, with its row and its place there."""
    return ((row, index, item) for row in rows_in(*rows) for index, item in enumerate(row))


def places(texts: Sequence[Row]) -> Iterator[tuple[Row, int, Item]]:
    """Of the names."""
    return (place for place in walk(*texts) if place[2].kind == "NAME")


def followers(texts: Sequence[Row]) -> dict[str, list[tuple[Item, Item]]]:
    """Each use of each name, with what comes after it."""
    found: dict[str, list[tuple[Item, Item]]] = {}
    for row, index, item in places(texts):
        found.setdefault(item.value, []).append((item, at(row, index + 1)))
    return found


def bound_names(texts: Sequence[Row]) -> set[str]:
    """The letters that a sum, a maximum or a `for` may run over."""
    ranges = []
    for row, index, item in walk(*texts):
        folds = item.kind == "BIG" or item.value in ("max", "min", "Sigma", "Pi")
        if folds and (item.kind != "NAME" or any(has(each, "RELATION") for each in item.lower)):
            ranges += item.lower
        if item.kind == "FOR" or (item.kind == "COLON" and index > 2):
            ranges.append(row[index + 1 : index + 40])
        if item.kind == "DOTS" and (sign := find(row[max(0, index - 8) : index], "RELATION")) is not None:
            ranges.append(row[max(0, index - 9) + sign - (index < 9 and sign > 0) : index][:2])
    names = set()
    for piece in (piece for row in ranges for piece in split(row, "COMMA", "AND", "COLON", "IF", "FOR")[:3]):
        sides = split(piece[0].rows[0] if len(piece) == 1 and piece[0].opens("{") else piece, "RELATION")
        for number, side in enumerate(sides):
            name = lone(side)
            first = number == 0 and len(sides) < 3 and name and not name.value.isupper()
            if name and name.bare and (first or 0 < number < len(sides) - 1 or name.value in ("i", "j", "s", "t")):
                names.add(name.value)
    return names


def promote_operators(texts: Sequence[Row], defined: Collection[str], random: Collection[str]) -> None:
    """Names such as E, O and norm become operators where nothing else can be meant."""
    alone = {head_key(x) for row, index, x in places(texts) if at(row, index + 1).kind != "GROUP"}
    constants = {head_key(x) for row, index, x in places(texts) if x.lower or at(row, index + 1).kind not in OPERANDS}
    for row, index, item in walk(*texts):
        after = at(row, index + 1)
        inside = after.rows[0] if after.kind == "GROUP" else []
        event = any(has(each, "RELATION") for each in rows_in(inside, *item.lower) if _outside_sums(each, inside))
        if item.value == "1" and event and (item.lower or not after.space):
            item.kind, item.value = "FUNCTION", "ind"
        elif item.kind == "FUNCTION" and item.value in ("max", "min"):
            ranged = has(inside, "FOR", "COLON", "MID") or (has(inside, "DOTS") and has(inside, "RELATION"))
            item.kind = "BIG" if item.lower or ranged else item.kind
        elif item.kind == "NAME" and item.value not in defined:
            factors = list(takewhile(lambda x: x.kind in OPERANDS, row[index + 1 : index + 4]))
            leads = item.value == "E" and head_key(item) not in constants and not after.opens("(", "[")
            of_random = any(leads or name.value in random for name in names_in(factors))
            _promote(item, after, event, head_key(item) in alone, of_random)


def name_gradients(texts: Sequence[Row]) -> None:
    r"""A \nabla_t that has nothing to act on is the name of a gradient."""
    for row, index, item in walk(*texts):
        idle = at(row, index + 1).kind not in OPERANDS or "transpose" in item.marks
        if item.kind == "NABLA" and item.lower and idle:
            item.kind, item.value = "NAME", "nabla"


def _outside_sums(row: Row, inside: Row) -> bool:
    return row is inside or is_family_of_events(inside) or not any(item.kind in ("BIG", "FUNCTION") for item in inside)


def _promote(item: Item, after: Item, event: bool, alone: bool, of_random: bool) -> None:
    operator = notation.CALLED.get(item.value)
    ranged = any(has(each, "RELATION") for each in item.lower)
    typed_sigma = item.typed[0] == "Σ" and after.kind in OPERANDS and not item.source.latex
    if item.value in ("Sigma", "Pi") and (ranged or typed_sigma):
        item.kind, item.value = "BIG", "sum" if item.value == "Sigma" else "prod"
        return
    inside = list(names_in(*after.rows))
    bracket = after.opens(*BRACKETS)
    if operator in ("P", "ind"):
        sure = event or (item.value in ("Pr", "Prob") and bracket)
    elif operator in ("E", "Var", "Cov"):
        entry = not item.source.latex and inside and all(x.value in notation.INDEX_LETTERS | {"T"} for x in inside)
        named = len(item.value) > 1 and after.kind == "NAME"
        sure = of_random or named or (bracket and not (entry and after.opens("[")) and (after.opens("[") or not alone))
    elif operator == "proj":
        sure = after.kind == "GROUP" and (bool(item.lower) or item.value != "Pi") and not alone
    elif operator in ("eigmin", "eigmax"):
        sure = after.opens("(") and not alone
    else:
        spelt_out = item.style == "upright" and len(item.value) > 1 and after.kind in OPERANDS
        sure = spelt_out or (after.opens("(") and not alone)
    if operator and sure:
        item.kind, item.value = "FUNCTION", operator


def is_index_like(row: Row, indices: Collection[str]) -> bool:
    return bool(row) and all(
        item.kind in ("SIGN", "COMMA")
        or (item.kind == "NUMBER" and item.value.isdigit() and item.bare)
        or (item.kind == "NAME" and item.value in indices and item.bare)
        for item in row
    )


def looks_called(bracket: Item) -> bool:
    """A factor would not need these brackets."""
    inside = bracket.rows[0]
    if len(inside) == 1 and inside[0].kind in ("NAME", "NUMBER") and inside[0].upper is None:
        return True
    return has(inside, "COMMA", "MID") or not (is_sum(inside) or bracket.upper or bracket.marks or bracket.space)


def subjects(row: Row, sign: int) -> Row:
    """The names listed before a sign, as in `x, y in ...` and `f and g are ...`."""
    found: Row = []
    index = sign - 1
    while at(row, index).kind in ("NAME", "GROUP", "DOTS"):
        item = row[index]
        called = item.opens("(", "[") and at(row, index - 1).kind == "NAME"
        index -= called
        if at(row, index - 1).kind not in ("", "COMMA", "AND", "FOR", "IF", "COLON"):
            break
        found += list(names_in(row[index].rows[0]))[:1] if row[index].kind == "GROUP" else [row[index]]
        index -= 2
    return [item for item in found if item.kind == "NAME"]


def declared_vectors(texts: Sequence[Row]) -> list[Item]:
    """The names that are said to lie in a space with a dimension."""
    found = []
    for row, index, item in walk(*texts):
        space = at(row, index + 1)
        powered = space.upper and (space.kind in ("SET", "GROUP") or space.value in ("R", "S"))
        if item.value == "in" and item.kind == "RELATION" and (powered or space.value in SPACES):
            found += subjects(row, index)
    return found


def described_names(texts: Sequence[Row]) -> tuple[list[Item], list[Item]]:
    """The names that are said to be something, and those among them, or under a gradient, that may be functions."""
    described, functions = [], []
    for row in rows_in(*texts):
        names: Row = []
        signature = has(row, "ARROW")
        for index, item in enumerate(row):
            after = at(row, index + 1)
            if item.kind == "NABLA" and after.kind == "NAME":
                functions.append(after)
            elif item.value in (*PROPERTIES, "grad", "call") and item.kind != "NAME" and after.opens("("):
                functions += list(names_in(after.rows[0][:1]))[:1]
            elif item.kind == "IS" or (item.kind == "COLON" and signature) or (index == 1 and _is_terse(row)):
                names = subjects(row, index)
                described += names
            if (item.kind == "PROPERTY" and item.value in PROPERTIES) or item.kind == "ARROW":
                functions, names = [*functions, *names], []
    return [*described, *functions], functions


def _is_terse(row: Row) -> bool:
    """As in `f convex`."""
    return has(row, "PROPERTY") and not has(row, "IS", "RELATION", "COLON")


def set_names(texts: Sequence[Row]) -> set[str]:
    found = set()
    for row, index, item in walk(*texts):
        after = at(row, index + 1)
        if item.kind == "RELATION" and item.value == "in" and after.kind == "NAME":
            found |= {after.value} - {*SPACES, "R", "Z", "N"} if at(row, index + 2).kind != "DOTS" else set()
        elif item.kind == "FUNCTION" and item.value == "proj":
            found |= {x.value for x in list(names_in(*(item.lower or after.rows)))[:1]}
    return found


def plain_name(item: Item) -> str:
    """With its subscripts as labels: `x_1`, `x_{t+1}`."""
    labels = map(spelling, item.lower)
    return item.value + "".join(f"_{label}" if label.isalnum() else f"_{{{label}}}" for label in labels)
