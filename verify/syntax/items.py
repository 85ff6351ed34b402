"""The syntax tree: rows of items, each with its place in the typed text, and the errors that point at them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import Expression

BRACKETS = ("(", "[", "{", r"\{")
OPERANDS = ("NUMBER", "NAME", "GROUP", "FRAC", "BINOM", "SQRT", "FUNCTION", "BIG", "SET", "NABLA")


@dataclass(frozen=True)
class Source:
    text: str
    place: str = ""
    """Such as "condition 2"."""

    @property
    def latex(self) -> bool:
        """In LaTeX, `nT` is a product; in plain text it is one name."""
        return "\\" in self.text or "$" in self.text or "^{" in self.text

    def pointing(self, position: int, message: str) -> str:
        """The message, over an excerpt with a mark under the place."""
        text, start = self.text, max(0, position - 50)
        before = ("..." if start else "") + text[start:position]
        excerpt = before + text[position : position + 30] + ("..." if len(text) > position + 30 else "")
        message, shown = ("".join(x if x.isprintable() else " " for x in each) for each in (message, excerpt))
        place = f"in {self.place}: " if self.place else ""
        return f"{place}{message} (column {position + 1})\n    {shown}\n    {' ' * len(before)}^"


@dataclass(slots=True, eq=False)
class Item:
    """A token, or once the tree is built, a token with its contents and scripts."""

    kind: str
    value: str
    source: Source
    start: int
    end: int
    space: int = 0
    """Before it: 0 for none, 1 for an ordinary one, 2 for a wide one or a new line."""
    style: str = ""
    """Of a name: `letters` if they may be a product, `upright` or `bold`. Of a bracket: the one that closes it."""
    rows: list["Row"] = field(default_factory=list)
    """What a bracket holds, or the arguments of a fraction or a root."""
    lower: list["Row"] = field(default_factory=list)
    upper: "Row | None" = None
    marks: list[str] = field(default_factory=list)
    """Such as `prime`, `transpose` and `!`."""

    @property
    def typed(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def bare(self) -> bool:
        return not self.lower and self.upper is None and not self.marks

    @property
    def braced(self) -> "Row":
        """What its superscript has in braces."""
        return self.upper[0].rows[0] if self.upper and self.upper[0].opens("{") else []

    @property
    def superscript(self) -> "Row":
        return self.braced or self.upper or []

    def opens(self, *brackets: str) -> bool:
        return self.kind == "GROUP" and self.value in brackets

    def like(self, kind: str, value: str, start: int | None = None) -> "Item":
        """Another, at the same place."""
        return Item(kind, value, self.source, self.start if start is None else start, self.end, self.space)


Row = list[Item]
NOTHING = Item("", "", Source(""), 0, 0)


def error_at(item: Item, message: str) -> BadInput:
    return BadInput(item.source.pointing(item.start, message))


def ambiguous(first: Item, last: Item, *readings: Expression | str, advice: str = "") -> BadInput:
    """The text from one item to the other can be read in several ways. Each reading says just one of them."""
    choices = " or ".join(f"{each if isinstance(each, str) else to_text(each):.200}" for each in readings)
    return error_at(first, f"{first.source.text[first.start : last.end]:.80} is ambiguous: write {choices}{advice}")


def at(row: Row, index: int) -> Item:
    return row[index] if 0 <= index < len(row) else NOTHING


def below(item: Item) -> list[Row]:
    return [*item.rows, *item.lower, *([item.upper] if item.upper else [])]


def rows_in(*rows: Row) -> Iterator[Row]:
    """These, and all that they hold. A row may be changed before those below it are reached."""
    stack = list(reversed(rows))
    while stack:
        yield (row := stack.pop())
        for item in reversed(row):
            if item.rows or item.lower or item.upper:  # most are leaves
                stack += reversed(below(item))


def names_in(*rows: Row) -> Iterator[Item]:
    return (item for row in rows_in(*rows) for item in row if item.kind == "NAME")


def outside_labels(row: Row) -> Iterator[tuple[Row, int, Item]]:
    """Each name with its row and its place there, in order, but for those in the subscript of a name."""
    for index, item in enumerate(row):
        if item.kind == "NAME":
            yield row, index, item
        for inner in (*item.rows, item.upper or [], *(item.lower if item.kind != "NAME" else ())):
            yield from outside_labels(inner)


def split(row: Row, *kinds: str) -> list[Row]:
    pieces: list[Row] = [[]]
    for item in row:
        if item.kind in kinds:
            pieces.append([])
        else:
            pieces[-1].append(item)
    return pieces


def find(row: Row, *kinds: str) -> int | None:
    return next((index for index, item in enumerate(row) if item.kind in kinds), None)


def has(row: Row, *kinds: str) -> bool:
    return find(row, *kinds) is not None


def is_sum(row: Row) -> bool:
    """Whether it needs brackets to be a factor."""
    return has(row[1:], "SIGN")


def lone(row: Row, kind: str = "NAME") -> Item | None:
    return row[0] if len(row) == 1 and row[0].kind == kind else None


def spelling(row: Row) -> str:
    """Its tokens without spaces, as in the name `x_{t+1}`."""
    return "".join(
        (item.value + "".join(map(spelling, item.rows)) + item.style if item.kind == "GROUP" else item.value)
        + "".join(f"_{spelling(each)}" for each in item.lower)
        + (f"^{spelling(item.upper)}" if item.upper else "")
        + "".join(f"({spelling(each)})" for each in item.rows if item.kind != "GROUP")
        + "".join(f"^{mark}" for mark in item.marks)
        for item in row
    )
