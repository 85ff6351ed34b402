"""The top level of a formula: its terms, relation signs, words and separators."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from verify.manuscript.rows import BLANKS, GAPS, THIN_SPACES, SourceRow
from verify.manuscript.signs import Sign, sign_at
from verify.manuscript.tokens import SPACE, Stream, Token, Tokens, closed, opened, text_of
from verify.manuscript.vocabulary import CITATIONS, REFERENCES, TEXTS, commands

Role = Literal["term", "sign", "space", "thin", "gap", "column", "comma", "colon", "qualifier", "connective", "comment"]

_OPENING = {"(", "[", r"\{", "⟨", *commands("langle lfloor lceil lvert lVert llbracket")}
_CLOSING = {")", "]", r"\}", "⟩", *commands("rangle rfloor rceil rvert rVert rrbracket")}
_OPERATORS = {"+", "-", "−", "/", "*", *commands("times cdot pm mp cup cap vee wedge otimes circ setminus")}
CONNECTIVES = {
    **dict.fromkeys(commands("implies Rightarrow Longrightarrow therefore") | {"⇒", "⟹"}, r"\implies"),
    **dict.fromkeys(commands("iff Leftrightarrow Longleftrightarrow") | {"⇔"}, r"\iff"),
    **dict.fromkeys(("implies", "which implies"), r"\implies"),
    **dict.fromkeys(("iff", "if and only if", "is equivalent to"), r"\iff"),
    **dict.fromkeys(commands("impliedby Leftarrow Longleftarrow"), r"\impliedby"),
}
_ROLES: dict[str, Role] = {
    SPACE: "space",
    "&": "column",
    **dict.fromkeys(THIN_SPACES, "thin"),
    **dict.fromkeys(GAPS, "gap"),
    **dict.fromkeys(",;.", "comma"),
    **dict.fromkeys((":", r"\colon"), "colon"),
    **dict.fromkeys((r"\forall", r"\exists", "∀", "∃"), "qualifier"),
    **dict.fromkeys(CONNECTIVES, "connective"),
    **dict.fromkeys((*REFERENCES, *CITATIONS, r"\because", r"\triangleright"), "comment"),
}
_LIMITING = (
    r"for|if|when|whenever|provided|unless|otherwise|else|s\. ?t|such that|subject to|a\. ?s|a\. ?e|almost"
    r"|w\. ?h?\.? ?p|with (high )?prob\w*|uniformly|given|assuming|as long as|pour|si"
)
_WORDS: dict[Role, re.Pattern[str]] = {
    "comment": re.compile(r"(by|since|because|using|from|due|see|cf|via|car|par)\b"),
    "connective": re.compile(r"(and|or|so|thus|hence|then|therefore|where|with(?! (high )?prob)|i\.e|but)\b"),
    "qualifier": re.compile(rf"({_LIMITING}|on|in|as|under)\b"),
}


@dataclass(eq=False)
class Item:
    role: Role
    tokens: Tokens
    row: int
    sign: Sign | None = None

    @property
    def text(self) -> str:
        return self.tokens[0].text

    @property
    def is_operator(self) -> bool:
        return self.role == "term" and self.text in _OPERATORS

    @property
    def is_blank(self) -> bool:
        return self.role in ("space", "thin", "gap", "column")

    @property
    def words(self) -> str:
        return words_in(self.tokens)


def words_in(tokens: Tokens) -> str:
    return " ".join(re.sub(r"\\[A-Za-z]+|\\.|[{}~]", " ", text_of(tokens)).lower().split())


def items_of(rows: Sequence[SourceRow]) -> list[Item]:
    items = [item for number, row in enumerate(rows) for item in _row_items(row.tokens, number)]
    _find_angle_brackets(items)
    _hide_bracketed(items)
    _join_thin_spaces(items)
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        if item.text == "." and item.role == "comma" and _is_part_of_term(before, after):
            item.role = "term"
    return items


def _join_thin_spaces(items: list[Item]) -> None:
    """Two of them in a right side are as good as a gap."""
    has_sign, thin = False, 0
    for item in items:
        thin = thin + (item.role == "thin") if item.is_blank else 0
        has_sign = item.role == "sign" or (has_sign and item.role in ("term", "space", "thin"))
        if item.role == "thin" and thin > 1 and has_sign:
            item.role = "gap"


def _is_part_of_term(before: Item | None, after: Item | None) -> bool:
    """A decimal point, one of three dots, or a point written for a product."""
    if after is not None and before is not None and before.row == after.row and after.role == "term":
        return True
    return any(each is not None and each.text == "." for each in (before, after))


def _row_items(tokens: Tokens, row: int) -> Iterator[Item]:
    stream, last = Stream(tokens), None
    for token in stream:
        text, before = token.text, _left_in(stream)
        sign = sign_at(token, stream) if last is None or last.text not in ("^", "_") else None
        role: Role = "sign" if sign else _ROLES.get(text, "term")
        if text == "{":
            stream.until("}")
        elif opened(text):
            _skip_environment(stream)
        elif text in (r"\left", r"\right", r"\middle"):
            stream.single()
        elif text in TEXTS or text in (r"\mathrm", *REFERENCES, *CITATIONS):
            inside = stream.argument()
            role = _role_of_words(inside, last, text) if role == "term" else role
        # What was taken is told by what is left, which holds since whatever is put back was taken before.
        start = len(tokens) - before - 1
        item = Item(role, [token, *tokens[start + 1 : len(tokens) - _left_in(stream)]], row, sign)
        if last is not None and last.text in ("^", "_") and role != "space":
            item.role = "term"
        last = item if role != "space" else last
        yield item


def _left_in(stream: Stream) -> int:
    return len(stream.tokens) - stream.position + len(stream.put_back)


def _skip_environment(stream: Stream) -> None:
    depth = 1
    while depth and (token := stream.next()):
        depth += bool(opened(token.text)) - bool(closed(token.text))


def _role_of_words(tokens: Tokens, before: Item | None, command: str) -> Role:
    r"""`\text{for }` is prose, and `\text{Regret}` is a name."""
    words = words_in(tokens)
    if not words.strip(",.; "):
        printed = {token.text for token in tokens} - BLANKS - {"{", "}"}
        return "gap" if not printed else "comma" if printed <= set(",.;") else "term"
    needs_term = before is not None and (before.role == "sign" or before.is_operator)
    if needs_term:
        return "term"
    bare = words.lstrip("([,.; ")
    if bare in CONNECTIVES:
        return "connective"
    is_set_apart = before is not None and before.role in ("gap", "column", "comma")
    for role, pattern in _WORDS.items():
        if pattern.match(bare) and (command != r"\mathrm" or is_set_apart or len(bare) > 2):
            return "comment" if role == "connective" and words[0] in "([" else role
    if command == r"\mathrm" or before is None or (" " not in text_of(tokens) and tokens[0].text not in " (["):
        return "term"
    return "qualifier" if re.search(rf"\b({_LIMITING})\b", words) else "comment"


def _delimiter(item: Item) -> int:
    """1 if it opens a bracket, and -1 if it closes one."""
    if item.role != "term":
        return 0
    if item.text in (r"\left", r"\right"):
        return 0 if item.tokens[-1].text == "." else 1 if item.text == r"\left" else -1
    return (item.text in _OPENING) - (item.text in _CLOSING)


def _hide_bracketed(items: list[Item]) -> None:
    """Inside brackets all is a term. A bracket that is never closed hides nothing, nor one across an aligned sign."""
    starts: list[int] = []
    spans: list[tuple[int, int]] = []
    last: Item | None = None
    for index, item in enumerate(items):
        if item.role == "sign" and last is not None and (last.role == "column" or last.row != item.row):
            starts.clear()
        if (direction := _delimiter(item)) > 0:
            starts.append(index)
        elif direction < 0 and starts:
            start = starts.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, index))
        last = last if item.role == "space" else item
    for start, end in spans:
        for item in items[start:end]:
            if item.role not in ("column", "space"):
                item.role = "term"


def _find_angle_brackets(items: list[Item]) -> None:
    """`<x, y>` for an inner product. It is told from `a < x, y > b` by a term that is missing outside it."""
    solid = [item for item in items if not item.is_blank]
    signs = [index for index, item in enumerate(solid) if item.role == "sign"]
    for start, end in pairwise(signs):
        if (solid[start].text, solid[end].text) == ("<", ">") and any(each.text == "," for each in solid[start:end]):
            outside = solid[max(start - 1, 0) : start] + solid[end + 1 : end + 2]
            if (
                len(outside) < 2
                or any(each.role != "term" or each.text in "+" or _delimiter(each) < 0 for each in outside[1:])
                or (outside[0].role == "sign" or outside[0].is_operator or _delimiter(outside[0]) > 0)
            ):
                for item, text in ((solid[start], r"\langle"), (solid[end], r"\rangle")):
                    item.role, item.tokens[0] = "term", Token(text, item.tokens[0].place)
