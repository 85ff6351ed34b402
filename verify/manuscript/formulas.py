"""Turns the rows of a formula into statements and links."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, pairwise

from verify.manuscript.chains import Chain, chains_of, tokens_in
from verify.manuscript.document import Link, Maths, Row, Statement
from verify.manuscript.items import Item, items_of
from verify.manuscript.prose import plain_text, refs_in
from verify.manuscript.rows import SourceRow, side_of
from verify.manuscript.tokens import ENDLESS, Tokens, maths_of, text_of

MAX_FORMULA = 10_000
"""Tokens."""
MAX_DEPTH = 50


class LinkNames:
    """Gives each link an id that depends on what it says, and not on where it stands."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def __call__(self, content: str) -> str:
        digest = hashlib.sha256(re.sub(r"\s", "", content).encode()).hexdigest()[:8]
        self._seen[digest] += 1
        return digest if self._seen[digest] == 1 else f"{digest}-{self._seen[digest]}"


def fault_in(tokens: Tokens) -> str:
    """Why a formula cannot be split, if so."""
    if len(tokens) > MAX_FORMULA:
        return f"it has more than {MAX_FORMULA:,} tokens"
    depth = 0
    for index, (text, _) in enumerate(tokens):
        depth += (text == "{") - (text == "}")
        if text == ENDLESS:
            return f"the macro {text_of(tokens[index + 1 : index + 2])} is recursive or too large"
        if not 0 <= depth <= MAX_DEPTH:
            return "a closing brace has no opening one" if depth < 0 else "its braces are nested too deeply"
    return "a brace is never closed" if depth else ""


def inline_statements(rows: Sequence[SourceRow], block: int, names: LinkNames) -> tuple[Statement, ...]:
    chains = chains_of(items_of(rows), is_one_formula=False)
    return tuple(statement for statement, _ in _statements(chains, rows, block, names, None))


def split_display(
    rows: Sequence[SourceRow], block: int, names: LinkNames, *, is_one_formula: bool, before: Maths | None
) -> tuple[tuple[Statement, ...], tuple[Row, ...]]:
    """`before` is the side that it goes on from, if it starts with a relation sign."""
    items = items_of(rows)
    chains = chains_of(items, is_one_formula)
    found = list(_statements(chains, rows, block, names, before))
    ids = {part[0]: "" for chain in chains for part in (chain.items, *chain.qualifiers, *chain.comments)}
    ids |= {sign: link.id for statement, signs in found for sign, link in zip(signs, statement.links, strict=True)}
    by_row = {index: list(row) for index, row in groupby(items, lambda item: item.row)}
    numbers = [row.number for row in rows]
    printed = (
        # Rows that share a number show it once.
        Row(_pieces(by_row.get(index, []), ids), row.number * (row.number != following), plain_text(row.intertext))
        for index, (row, following) in enumerate(zip(rows, [*numbers[1:], ""], strict=True))
    )
    return tuple(statement for statement, _ in found), tuple(printed)


def _statements(
    chains: list[Chain], rows: Sequence[SourceRow], block: int, names: LinkNames, before: Maths | None
) -> Iterator[tuple[Statement, list[Item]]]:
    """Each with its signs."""
    for chain in chains:
        if links := _links(chain, rows, block, names, before):
            qualifiers = tuple(maths_of(tokens_in(qualifier)) for qualifier in chain.qualifiers)
            yield Statement(tuple(link for _, link in links), qualifiers, chain.connective), [sign for sign, _ in links]
            before = links[-1][1].right


def _pieces(items: list[Item], ids: dict[Item, str]) -> tuple[tuple[str, str], ...]:
    """`ids` has the signs, and with an empty id the items at which a link's side has ended."""
    starts = (index for index, item in enumerate(items) if item in ids)
    cuts = [0, *dropwhile(lambda index: not ids[items[index]], starts), len(items)]
    parts = (items[start:end] for start, end in pairwise(cuts) if start < end)
    return tuple((latex, ids.get(part[0], "")) for part in parts if (latex := text_of(tokens_in(part))))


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
        next_row = signs[index + 1].row if index + 1 < len(signs) else len(rows)
        comments = [plain_text(rows[item.row].intertext)]
        if next_row > last_row:
            comments += (plain_text(tokens_in(each)) for each in chain.comments if item.row <= each[0].row < next_row)
            comments += (
                tag for row in own_rows if re.search(r"(?<![\\\w])[A-Za-z]{3}", tag := plain_text(row.tag or []))
            )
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
            labels=tuple(dict.fromkeys(label for row in own_rows for label in row.labels)),
            number=numbered.number,
            braces=(*braces, *more_braces),
        )
        links.append((item, link))
    return links
