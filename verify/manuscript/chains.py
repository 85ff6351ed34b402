"""Parts a formula into chains of relations, and the qualifiers and comments around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from verify.manuscript.items import CONNECTIVES, Item
from verify.manuscript.tokens import SPACE, Token, Tokens
from verify.manuscript.vocabulary import TEXTS, commands

_DOTS = {".", "…", *commands("dots ldots cdots dotsc")}
_ACCENTS = commands("hat widehat tilde widetilde bar overline underline vec mathbf mathcal bm boldsymbol")
_WORDS = ("qualifier", "connective", "comment")
_LONGEST_BOUND = 6
"""Items in a side of a range such as `1 <= t <= T`."""


@dataclass(eq=False)
class Chain:
    items: list[Item] = field(default_factory=list)
    connective: str = ""
    qualifiers: list[list[Item]] = field(default_factory=list)
    comments: list[list[Item]] = field(default_factory=list)

    @property
    def has_sign(self) -> bool:
        return any(item.role == "sign" for item in self.items)

    @property
    def is_unfinished(self) -> bool:
        last = next((item for item in reversed(self.items) if not item.is_blank), None)
        return last is not None and (last.role == "sign" or last.is_operator)


@dataclass
class _Piece:
    """What stands between two separators of a row."""

    before: list[Item]
    """The separators."""
    items: list[Item]
    column: int

    @property
    def first(self) -> Item:
        return self.items[0]

    @property
    def has_sign(self) -> bool:
        return any(item.role == "sign" for item in self.items)

    @property
    def follows_comma(self) -> bool:
        return any(item.role == "comma" for item in self.before)

    @property
    def is_set_apart(self) -> bool:
        return any(item.role in ("gap", "column") for item in self.before)

    @property
    def is_aside(self) -> bool:
        opens = self.first.text in ("(", "[", r"\left", "{", *TEXTS) or self.first.text.startswith(r"\big")
        return opens and self.is_set_apart and not self.has_sign

    @property
    def has_dots(self) -> bool:
        return any(item.text in _DOTS for item in self.items)


def tokens_in(items: Sequence[Item]) -> Tokens:
    tokens: Tokens = []
    for before, item in zip([None, *items], items, strict=False):
        if item.role == "column" or (before and before.row != item.row):
            tokens.append(Token(SPACE, item.tokens[0].place))
        if item.role != "column":
            tokens += item.tokens
    return tokens


def chains_of(items: Sequence[Item], is_one_formula: bool) -> list[Chain]:
    """`is_one_formula` if a new row is no new statement, as in `multline`."""
    splitter = _Splitter(is_one_formula)
    for _, row in groupby(items, lambda item: item.row):
        splitter.read_row(list(row))
    return splitter.chains


def _pieces(row: list[Item]) -> list[_Piece]:
    pieces: list[_Piece] = []
    separators: list[Item] = []
    marks, is_quantified = 0, False
    for item in row:
        marks += item.role == "column"
        separates = (
            item.role in ("gap", "comma")
            or (item.role == "column" and (marks % 2 == 0 or is_quantified))
            or (item.role in ("colon", "thin") and is_quantified)
        )
        if separates or (item.is_blank and (separators or not pieces)):
            separators.append(item)
            continue
        if separators or not pieces or item.role in _WORDS or _ends_before(pieces[-1], item):
            if item.is_blank:
                continue
            is_quantified = item.role == "qualifier" or (is_quantified and not pieces[-1].has_sign)
            pieces.append(_Piece(separators, [], marks // 2))
            separators = []
        pieces[-1].items.append(item)
    return pieces


def _ends_before(piece: _Piece, item: Item) -> bool:
    is_bare_comment = piece.first.role == "comment" and item.role == "sign" and all(x.is_blank for x in piece.items[1:])
    return is_bare_comment or piece.first.role == "connective"


def _joined(pieces: Sequence[_Piece]) -> list[Item]:
    return [*pieces[0].items, *(item for piece in pieces[1:] for item in (*piece.before, *piece.items))]


def _sides(piece: _Piece) -> list[list[Item]]:
    solid = (item for item in piece.items if not item.is_blank)
    return [list(side) for is_sign, side in groupby(solid, lambda item: item.role == "sign") if not is_sign]


def _opening(items: Sequence[Item]) -> list[str]:
    """The first side and the sign after it."""
    solid = [item for item in items if not item.is_blank]
    end = next(index for index, item in enumerate(solid) if item.role == "sign")
    return [token.text for token in tokens_in(solid[: end + 1])]


def _bounded_names(piece: _Piece) -> set[str]:
    """The names that it gives a range, as `t >= 1` and `x in X` do."""
    signs = {item.sign.text for item in piece.items if item.sign and item.role == "sign"}
    sides = _sides(piece)
    if signs & {"=", ":=", "=:"} or (signs != {r"\in"} and any(len(side) > _LONGEST_BOUND for side in sides)):
        return set()
    return {side[0].text for side in sides if _is_name(side)}


def _subscripted_indices(items: Sequence[Item]) -> set[str]:
    scripts = (item for before, item in pairwise(items) if before.text == "_")
    return {token.text for item in scripts for token in item.tokens} & {*"ijkst"}


def _is_name(side: list[Item]) -> bool:
    """One symbol, perhaps with an accent and scripts."""
    bases = [
        item
        for before, item in zip([None, *side], side, strict=False)
        if item.text not in ("^", "_", *_ACCENTS) and (before is None or before.text not in ("^", "_"))
    ]
    return len(bases) == 1 and not bases[0].text.isdigit()


class _Splitter:
    def __init__(self, is_one_formula: bool) -> None:
        self.chains: list[Chain] = []
        self._is_one_formula = is_one_formula
        self._by_column: dict[int, Chain] = {}
        self._leading: list[list[Item]] = []
        self._connective = ""
        self._is_closed = False
        """Whether the last row ended with punctuation."""
        self._in_row: list[Chain] = []

    def read_row(self, row: list[Item]) -> None:
        pieces, earlier, self._in_row = _pieces(row), self._in_row, []
        while pieces:
            piece = pieces[0]
            if piece.first.role == "qualifier" and not self._in_row and (count := self._leading_length(pieces)):
                self._leading = [*(self._leading if not self.chains else ()), _joined(pieces[:count])]
                self._connective = self._connective or " "
            elif piece.first.role == "qualifier" or self._is_range(pieces):
                count = _qualifier_length(pieces)
                for chain in self._in_row or earlier:
                    chain.qualifiers.append(_joined(pieces[:count]))
            elif piece.first.role == "connective":
                words = piece.first.words.strip(",.; ")
                count, self._connective = 1, CONNECTIVES.get(piece.first.text) or CONNECTIVES.get(words, words)
            elif self._is_comment(pieces):
                count = _comment_length(pieces)
                for chain in (self._in_row or earlier)[-1:]:
                    chain.comments.append(_joined(pieces[:count]))
            else:
                count = 1
                self._add(piece, pieces[1:])
            del pieces[:count]
        self._in_row = self._in_row or earlier
        solid = [item for item in row if not item.is_blank]
        self._is_closed = solid[-1].role == "comma" if solid else self._is_closed

    def _leading_length(self, pieces: list[_Piece]) -> int:
        """How many pieces a qualifier at the start of a row has. 0 if it belongs to the row before."""
        with_sign = [index for index, piece in enumerate(pieces) if piece.has_sign and piece.first.role not in _WORDS]
        for index in with_sign:
            is_listed = pieces[index].has_sign and any(piece.has_dots for piece in pieces[index : index + 3])
            is_range = _bounded_names(pieces[index]) or (is_listed and len(_sides(pieces[index])[0]) == 1)
            if pieces[index].first.role != "sign" and (index == with_sign[-1] or not is_range):
                return index if not (self.chains and is_range) else 0
        return 0 if self.chains else len(pieces)

    def _is_range(self, pieces: list[_Piece]) -> bool:
        """A qualifier without words, as in `a_t <= 1, t = 1, ..., T`."""
        piece = pieces[0]
        if not self._in_row or self._connective or not self._in_row[-1].has_sign or piece.first.role != "term":
            return False
        if self._in_row[-1].is_unfinished:
            return False
        if not piece.has_sign:
            is_relation = any(item.sign or item.text == r"\forall" for item in piece.items)
            return piece.is_aside and is_relation and all(item.text not in TEXTS for item in piece.items)
        if len(_sides(piece)[0]) == 1 and len(pieces) > 1 and not pieces[1].has_sign and pieces[1].first.role == "term":
            return True
        chain, times = self._in_row[-1].items, 1 if piece.is_set_apart else 2
        if _opening(chain) == _opening(piece.items) and sum(x.text.isalpha() for x in _sides(piece)[-1]) > 1:
            return False  # a second bound on the same quantity, unlike that of `x >= log(1 + x), x >= 0`
        if _bounded_names(piece) & _subscripted_indices(chain):
            return True
        used = {token.text for token in tokens_in(chain)}
        return bool(_bounded_names(piece) & used) and len(tokens_in(chain)) > times * len(tokens_in(piece.items))

    def _is_comment(self, pieces: list[_Piece]) -> bool:
        piece = pieces[0]
        if piece.first.role == "comment":
            return bool(self._in_row) or not piece.has_sign
        if not self._in_row or not self._in_row[-1].has_sign or self._in_row[-1].is_unfinished or self._connective:
            return False
        has_words = any(item.text in TEXTS for item in piece.items)
        return piece.is_aside and (has_words or not any(item.is_operator for item in piece.items))

    def _add(self, piece: _Piece, rest: list[_Piece]) -> None:
        chain = self._continued(piece, rest)
        if chain is None:
            chain = Chain(connective=self._connective.strip(), qualifiers=list(self._leading))
            self.chains.append(chain)
        elif self._in_row:
            chain.items += piece.before if piece.first.role != "sign" else ()
        chain.items += piece.items
        self._by_column[piece.column], self._connective = chain, ""
        if chain not in self._in_row:
            self._in_row.append(chain)

    def _continued(self, piece: _Piece, rest: list[_Piece]) -> Chain | None:
        """The chain that this piece goes on with."""
        if not self.chains:
            return None
        last = self.chains[-1]
        if piece.first.role == "sign" and not self._connective and not last.is_unfinished:
            return self._by_column.get(piece.column, last) if last.has_sign else last
        if self._connective:
            return None
        if last.is_unfinished:
            return last
        if self._in_row:
            if not last.has_sign:
                return last if piece.follows_comma or piece.first.is_operator else None
            if piece.first.is_operator and not piece.follows_comma:
                return last
            starts_list = piece.follows_comma and any(each.has_sign for each in rest[:2]) and not piece.has_dots
            is_listed = any(item.text in _DOTS for item in last.items[-3:]) or any(each.has_dots for each in rest[:1])
            return None if piece.has_sign or (starts_list and not is_listed) else last
        if self._is_closed:
            return None
        is_indented = any(item.role in ("column", "gap") for item in piece.before)
        if piece.first.is_operator:
            return (
                last if piece.first.text != "-" or is_indented or self._is_one_formula or not piece.has_sign else None
            )
        is_left_side = piece.has_sign or any(each.first.role == "sign" for each in rest[:1])
        return last if self._is_one_formula or not last.has_sign or (is_indented and not is_left_side) else None


def _qualifier_length(pieces: list[_Piece]) -> int:
    """It runs to the end of the row, to a comment, or to a connective that brings a statement of its own."""
    for index, piece in enumerate(pieces[1:], 1):
        is_new = piece.first.role == "connective" and (piece.is_set_apart or piece.first.words != "and")
        if is_new or piece.first.role == "comment":
            return index
    return len(pieces)


def _comment_length(pieces: list[_Piece]) -> int:
    is_closed = pieces[0].items[-1].words.endswith((")", "]"))
    return 1 if is_closed or any(piece.first.role == "sign" for piece in pieces[1:2]) else len(pieces)
