"""Turns the rows of a formula into statements and links."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from verify.manuscript.chains import Chain, chains_of, tokens_in
from verify.manuscript.document import Link, Maths, Row, Statement
from verify.manuscript.items import Item, items_of
from verify.manuscript.prose import plain_text, refs_in
from verify.manuscript.rows import SourceRow, side_of
from verify.manuscript.tokens import maths_of, text_of


class LinkNames:
    """Gives each link an id that depends on what it says, and not on where it stands."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def __call__(self, content: str) -> str:
        digest = hashlib.sha256(re.sub(r"\s", "", content).encode()).hexdigest()[:8]
        self._seen[digest] += 1
        return digest if self._seen[digest] == 1 else f"{digest}-{self._seen[digest]}"


def split(
    rows: Sequence[SourceRow],
    block: int,
    names: LinkNames,
    *,
    is_one_formula: bool = False,
    before: Maths | None = None,
) -> tuple[tuple[Statement, ...], tuple[Row, ...]]:
    """`before` is the side that a formula goes on from, if it starts with a relation sign."""
    items = items_of(rows)
    statements, ids = [], dict[int, str]()
    for chain in chains_of(items, is_one_formula):
        if links := _links(chain, rows, block, names, before):
            ids |= {id(sign): link.id for sign, link in links}
            qualifiers = tuple(maths_of(tokens_in(qualifier)) for qualifier in chain.qualifiers)
            statements.append(Statement(tuple(link for _, link in links), qualifiers, chain.connective))
            before = links[-1][1].right
    by_row = {number: list(row) for number, row in groupby(items, lambda item: item.row)}
    return tuple(statements), tuple(_printed(row, by_row.get(number, []), ids) for number, row in enumerate(rows))


def _printed(row: SourceRow, items: list[Item], ids: dict[int, str]) -> Row:
    cuts = [0, *(index for index, item in enumerate(items) if id(item) in ids)]
    parts = (items[start:end] for start, end in zip(cuts, [*cuts[1:], len(items)], strict=True))
    pieces = ((text_of(tokens_in(part)), ids.get(id(part[0]), "")) for part in parts if part)
    return Row(tuple(piece for piece in pieces if piece[0]), row.number, plain_text(row.intertext))


def _links(
    chain: Chain, rows: Sequence[SourceRow], block: int, names: LinkNames, before: Maths | None
) -> list[tuple[Item, Link]]:
    signs: list[Item] = []
    sides: list[list[Item]] = [[]]
    for item in chain.items:
        if item.role != "sign":
            sides[-1].append(item)
        elif signs and signs[-1].row != item.row and all(each.is_blank for each in sides[-1]):
            # Some authors end a line with the sign, and repeat it on the next.
            signs[-1] = item
        else:
            signs.append(item)
            sides.append([])
    read = [side_of(tokens_in(side)) for side in sides]
    if before and not read[0][0].latex:
        read[0] = before, []
    links = []
    for index, item in enumerate(signs):
        assert item.sign
        (left, braces), (right, more_braces) = read[index : index + 2]
        last_row = max((each.row for each in sides[index + 1] if not each.is_blank), default=item.row)
        own_rows = rows[item.row : last_row + 1]
        is_last_in_row = index + 1 == len(signs) or signs[index + 1].row > last_row
        comments = [plain_text(rows[item.row].intertext)]
        if is_last_in_row:
            comments += (plain_text(tokens_in(each)) for each in chain.comments if item.row <= each[0].row <= last_row)
            comments += (tag for row in own_rows if re.search(r"[A-Za-z]{3}", tag := plain_text(row.tag or [])))
        numbered = next((row for row in reversed(own_rows) if row.number), rows[last_row])
        link = Link(
            id=names(f"{left.latex}{item.sign.text}{right.latex}"),
            left=left,
            sign=item.sign.text,
            right=right,
            place=item.sign.token.place,
            block=block,
            annotation=item.sign.annotation,
            comments=tuple(filter(None, comments)),
            refs=refs_in(" ".join([item.sign.annotation, *comments])),
            labels=tuple(label for row in own_rows for label in row.labels),
            number=numbered.number,
            braces=(*braces, *more_braces),
        )
        links.append((item, link))
    return links
