"""How a chapter uses its names: as functions, as factors, as matrices and as indices with a usual range."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from itertools import pairwise
from typing import Literal

from verify.manuscript.links.conventions import Conventions
from verify.manuscript.links.rows import Unreadable, raised_row, row_of
from verify.manuscript.links.terms import SIZES, is_index_letter
from verify.manuscript.links.transcribing import full_name
from verify.syntax.items import OPERANDS, Item, Row, at, has, is_sum, lone, names_in, rows_in, spelling, split
from verify.syntax.notation import FUNCTION_LETTERS

Head = tuple[str, int]
"""A name, and the number of its subscripts."""
_DUAL_NORM = re.compile(r"(?:\\\||Vert)\}?\s*_\{?\s*(?:\*|\\star|\\ast)")
_NAMES = r"\$[^$]+\$(?:(?:,| and|, and) \$[^$]+\$)*"
_SHAPE = r"\$[^$]+\\times[^$]+\$"
_CALLED_A_MATRIX = re.compile(
    rf"(?:[Ll]et|where|that) {_NAMES} (?:is|are|be|denotes?) (?:(?!of |in )(?:[\w-]+|{_SHAPE}) ){{0,4}}"
    r"(?:matri(?:x|ces)|positive[ -](?:semi-? ?)?definite)"
    rf"|matri(?:x|ces) {_NAMES}"
)
_SPACE = re.compile(r"[A-Z] ?[A-Z]|[A-GI-Z]_cal")
"""A norm's subscript that is no matrix."""
_ROUNDS, _ARMS = frozenset("tsn") | {"tau"}, frozenset("ijka")


def subscripts(item: Item) -> list[Row]:
    """`x_{ij}` has two, like `x_{i,j}`."""
    pieces = [piece for script in item.lower for piece in split(script, "COMMA") if piece]
    apart = [len(x) > 1 and all(y.kind == "NAME" and y.bare and is_index_letter(y.value) for y in x) for x in pieces]
    return [x for piece, each in zip(pieces, apart, strict=True) for x in ([[y] for y in piece] if each else [piece])]


def head(item: Item) -> Head:
    return item.value, len(subscripts(item))


def norm_labels(formulas: Iterable[str]) -> set[str]:
    """The subscripts of their norms, with * for any star."""
    found = set()
    for latex in formulas:
        with suppress(Unreadable):
            norms = (x for row in rows_in(row_of(latex)) for x in row if x.opens("‖"))
            labels = ("".join((*map(spelling, x.lower), *x.marks)).strip("{}") for x in norms)
            found |= {re.sub(r"^\^?(?:star|ast)$", "*", x) for x in labels}
    return found


class Usage:
    def __init__(self, formulas: Iterable[str]) -> None:
        self.called: set[Head] = set()
        self.factors: set[Head] = set()
        self.tables: set[Head] = set()
        """Those that are called at an index, as in `p_t(i)`."""
        self.heads: set[Head] = set()
        self.matrices: set[str] = set()
        self._with_diagonal: set[str] = set()
        self._sizes_too: set[str] = set()
        """The K of a matrix K_t, which by itself is a size."""
        self.vectors: set[Head] = set()
        """Those that are declared so, by their full names."""
        self.ranked: set[str] = set()
        """As in `x_{(i)}`."""
        self.conventions = Conventions()
        self.sets: set[Head] = set()
        """Those that a sum runs over."""
        self.coordinate_first: set[str] = set()
        """As in `p_{i,t}`."""
        self.numbered: set[Head] = set()
        """Those with a raised 1, whose raised 2 is no square."""
        self.iterates: set[Head] = set()
        """Those with a raised index, as in `x^k`."""
        self._bars: dict[Head, set[tuple[int, int]]] = defaultdict(set)
        self.pi_is_a_name = False
        self._ranges: dict[str, Counter[str]] = defaultdict(Counter)
        self._sums: dict[str, Item] = {}
        self.has_dual_norm = False
        for latex in dict.fromkeys(formulas):
            self.has_dual_norm |= bool(_DUAL_NORM.search(latex))
            with suppress(Unreadable):
                for row in rows_in(row_of(latex)) if len(latex) > 1 else ():
                    for members, space in pairwise(split(row, "RELATION")):
                        if at(space, 0).kind == "SET" and has(raised_row(space[0]), "TIMES"):
                            self.matrices |= (named := {x[-1].value for x in split(members, "COMMA") if x})
                            self._sizes_too -= named
                        elif _has_vectors(space):
                            self._note_vectors(x[-1] for x in split(members, "COMMA") if lone(x))
                    for index, item in enumerate(row):
                        self._note(at(row, index - 1), item, at(row, index + 1), at(row, index + 2))

    def _note(self, before: Item, item: Item, after: Item, later: Item) -> None:
        if item.kind == "BIG" and item.lower and at(item.lower[0], 1).value in ("=", "in"):
            if item.lower[0][1].value == "in" and (members := lone(item.lower[0][2:])) and item.value == "sum":
                self.sets.add(head(members))
            text = f"{spelling(item.lower[0])}^{spelling(raised_row(item))}"
            if not any(
                is_index_letter(x.value) for x in names_in(item.lower[0][2:], raised_row(item)) if x.value != "n"
            ):
                self._ranges[item.lower[0][0].value][text] += 1
                self._sums[text] = item
        elif item.opens("‖"):
            weights = (x for x in item.lower if not _SPACE.fullmatch(spelling(x).strip("{}")))
            self._note_matrices(*weights, *item.rows * any(spelling(x) in ("op", "F") for x in item.lower))
        elif item.value in ("det", "trace", "eigmin", "eigmax") and item.kind == "FUNCTION":
            self._note_matrices(*(after.rows or [[after]]))
        elif item.kind == "RELATION" and item.value.startswith(("succ", "prec")):
            self._note_matrices([before], [after])
        elif (
            item.kind == "NAME" and item.value == "lambda" and item.lower and spelling(item.lower[0]) in ("min", "max")
        ):
            self._note_matrices(*after.rows)
        if item.kind != "NAME":
            return
        self.heads.add(head(item))
        if any(len(rank_in(x)) == 1 for x in subscripts(item)):
            self.ranked.add(item.value)
        if spelling(raised_row(item)) == "1":
            self.numbered.add(head(item))
        if spelling(raised_row(item)) in ("k", "t", "i", "j", "n"):
            self.iterates.add(head(item))
        if "transpose" in item.marks or (spelling(raised_row(item)) == "-1" and after.kind == "NAME"):
            self._note_matrices([item])
        letters = [{x.value for x in names_in(piece)} for piece in subscripts(item)]
        if len(letters) == 2 and letters[0] == letters[1] and letters[0] in ({"i"}, {"j"}, {"k"}):
            self._with_diagonal.add(item.value)
        if len(letters) == 2 and letters[0] and letters[0] <= _ARMS and letters[1] and letters[1] <= _ROUNDS:
            self.coordinate_first.add(item.value)
        is_alone = after.kind == "RELATION" and before.kind not in (*OPERANDS, "SIGN", "TIMES")
        if item.value == "pi" and (item.lower or item.marks or (after.opens("(") and is_argument(after)) or is_alone):
            self.pi_is_a_name = True
        if after.opens("("):
            self._bars[head(item)].add(_bar_in(after))
        if not after.opens("("):
            if {before.kind, after.kind} & {*OPERANDS, "SIGN", "TIMES"} and before.kind != "NABLA":
                self.factors.add(head(item))
        elif is_argument(after) and (spelling(raised_row(item)) != "2" or after.bare):
            self.called.add(head(item))
            if any(
                (name := lone(x)) and name.bare and is_index_letter(name.value) for x in split(after.rows[0], "COMMA")
            ):
                self.tables.add(head(item))

    def _note_matrices(self, *rows: Row) -> None:
        names = {
            item.value
            for row in rows
            for item in row
            if item.kind == "NAME" and (item.lower or item.value not in SIZES - {"H"})
            if not re.fullmatch(r"L[_^]\{?(?:[12pq]|∞).*", spelling([item]))
        }
        self._sizes_too |= names & SIZES - {"H"} - self.matrices
        self.matrices |= {name for name in names if name[0].isupper() and name not in ("T", "F")}

    def matrices_among(self, plain: set[str], indexed: set[str]) -> set[str]:
        """For a formula that has these names without and with subscripts."""
        diagonal = {x for x in self._with_diagonal & plain if x[0].isupper() and x not in SIZES}
        return self.matrices - (self._sizes_too & plain - indexed) | diagonal

    def _note_vectors(self, names: Iterable[Item]) -> None:
        self.vectors |= {(full_name(x), len(subscripts(x))) for x in names}

    def note(self, conventions: Conventions) -> None:
        """What words and definitions say that names are."""
        self.conventions, texts = conventions, conventions.texts
        self.called |= {*map(head, conventions.functions)}
        self.pi_is_a_name |= conventions.gives_pi_a_value
        self._note_vectors(conventions.vectors)
        for latex in (x for text in texts for x in re.findall(r"\$([^$]+)\$", text) if "=" in x and "^" in x):
            with suppress(Unreadable):
                name, *values = split(row_of(latex), "RELATION")
                self._note_matrices(name if lone(name) and any(map(_has_outer_product, values)) else [])
        for found in (
            x for text in texts if re.search("matri|definite", text) for x in _CALLED_A_MATRIX.finditer(text)
        ):
            for latex in re.findall(r"\$([^$]+)\$", found[0]):
                with suppress(Unreadable):
                    names = split(split(row_of(latex), "RELATION")[0], "COMMA")
                    self.matrices |= {x[0].value for x in names if lone(x) and x[0].value[0].isupper()}
                    self._sizes_too -= {x[0].value for x in names if lone(x) and not x[0].lower}

    def bracket_after(self, name: Item, bracket: Item) -> Literal["call", "product", "unclear"]:
        inside, key = bracket.rows[0], head(name)
        if has(inside, "COMMA", "MID", "RELATION", "COLON", "OTHER") and not has(inside, "SIGN"):
            return "call"
        is_eigenvalue = name.value == "lambda" and name.lower and spelling(name.lower[0]) in ("min", "max")
        if is_eigenvalue and (not is_sum(inside) or all(x.value in self.matrices for x in inside[:1])):
            return "call"
        if name.value in SIZES - {"H"} and name.style != "upright" and _is_scaled(name, inside):
            return "product"
        if has(inside, "COMMA", "MID") or (is_argument(bracket) and (bracket.bare or key in self.called)):
            return "call"
        if key not in self.called:
            if key in self.factors or name.value in ("e", "pi"):
                return "product"
            if name.value in FUNCTION_LETTERS or name.style == "upright":
                return "call"
            return "product" if is_sum(inside) or bracket.upper else "unclear"
        indices = all(x.kind in ("SIGN", "NUMBER") or is_index_letter(x.value) or x.value == "T" for x in inside)
        return (
            "call" if key not in self.factors or not is_sum(inside) or (indices and key in self.tables) else "unclear"
        )

    def variant(self, name: Item, bracket: Item) -> str:
        """What tells the name of H(X | Y) from that of H(X, Y), if both are written."""
        count, before = _bar_in(bracket)
        others = (x for size, x in self._bars.get(head(name), ()) if size == count and x != before)
        return f"_given{before}" if before < count and any(others) else ""

    def told(self, kinds: Sequence[tuple[str, str]]) -> "Usage":
        """With what the user says that some names are."""
        other = copy(self)
        for name, kind in kinds:
            heads = {x for x in self.heads if x[0] == name}
            other.called = other.called | heads if kind == "function" else other.called - heads
            other.factors = other.factors - heads if kind == "function" else other.factors | heads
            other.matrices = other.matrices | {name} if kind == "matrix" else other.matrices - {name}
            other._sizes_too, other._with_diagonal = other._sizes_too - {name}, other._with_diagonal - {name}
        return other

    def usual_sum(self, index: str) -> Item | None:
        """A sum that writes out the range that this letter nearly always has."""
        counts = self._ranges.get(index)
        if not counts:
            return None
        text, count = counts.most_common(1)[0]
        return self._sums[text] if 3 * count >= 2 * counts.total() else None


def rank_in(script: Row) -> Row:
    """The i of `x_{(i)}`."""
    bracket = lone(script, "GROUP")
    return bracket.rows[0] if bracket and bracket.opens("(") and bracket.bare else []


def _has_vectors(space: Row) -> bool:
    """As a power of a set of numbers and a simplex have."""
    first, power = at(space, 0), raised_row(at(space, 0))
    if first.value == "Delta":
        return first.source.text[: first.start].rstrip().endswith(r"\in")
    is_set = first.kind == "SET" or (first.opens("[", r"\{") and has(first.rows[0], "COMMA"))
    return is_set and len(space) == 1 and has(power, "NAME", "NUMBER", "GROUP") and not has(power, "TIMES", "RELATION")


def _has_outer_product(row: Row) -> bool:
    """A term of it ends as `x x^T` does."""
    ends = (x[-2:] for x in split(row, "SIGN") if len(x) > 1)
    return any(
        x.kind in ("NAME", "GROUP")
        and y.kind in ("NAME", "GROUP")
        and ("transpose" in y.marks or (spelling(raised_row(y)) == "T" and x.value == y.value))
        for x, y in ends
        if not has(y.rows[0] if y.rows else [], "COMMA", "NUMBER")
    )


def _bar_in(bracket: Item) -> tuple[int, int]:
    """How many arguments it has, and how many of them stand before a bar."""
    whole = bracket.rows[0]
    return len(split(whole, "COMMA", "MID", "AND")), len(split(split(whole, "MID")[0], "COMMA", "AND"))


def _is_scaled(size: Item, inside: Row) -> bool:
    """As in `M^2 (2M + 1)`. A count such as N(t) takes neither itself nor a sum or an expectation."""
    own = any(x.value == size.value and x.kind == "NAME" for x in inside)
    return not size.lower and not has(inside, "COMMA", "MID") and (own or any(x.value in ("sum", "E") for x in inside))


def is_argument(bracket: Item) -> bool:
    """No factor would be put in these brackets."""
    inside = bracket.rows[0]
    simple = len(inside) == 1 and inside[0].kind in ("NAME", "NUMBER") and not spelling(raised_row(inside[0])).isdigit()
    return simple or has(inside, "COMMA", "MID")
