"""A manuscript as plain data: its sentences and displays in reading order, with macros expanded."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal["section", "theorem", "proof", "definition", "assumption", "algorithm", "remark"]
"""`theorem` covers lemmas, propositions, corollaries, claims and facts; `remark` covers examples and exercises."""


class Place(NamedTuple):
    file: str
    """Relative to the main file's folder."""
    line: int
    column: int
    """Lines and columns count from 1. What a macro supplies is placed at the macro's use."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Maths:
    """LaTeX with the document's macros expanded, and without alignment marks, labels, colours and annotations."""

    latex: str = ""
    starts: tuple[int, ...] = field(default=(), repr=False, compare=False)
    """Where each token starts in `latex`."""
    places: tuple[Place, ...] = field(default=(), repr=False, compare=False)

    def place_at(self, offset: int) -> Place | None:
        """Where the character `latex[offset]` came from."""
        return self.places[max(bisect_right(self.starts, offset) - 1, 0)] if self.places else None


@dataclass(eq=False)
class Environment:
    kind: Kind
    name: str
    """As printed, such as "Lemma" or "Subsection"."""
    place: Place
    number: str = ""
    title: str = ""
    labels: tuple[str, ...] = ()
    proves: "Environment | None" = None
    """For a proof, and for a section headed "Proof of Lemma 2"."""

    @property
    def heading(self) -> str:
        if self.kind == "section":
            name = "Section" if self.name.startswith("Sub") else self.name
            return f"{name} {self.number}" if self.number else self.title
        if self.kind == "proof":
            return f"Proof of {self.proves.name} {self.proves.number}".strip() if self.proves else "Proof"
        return f"{self.name} {self.number}".strip() + (f" ({self.title})" if self.title else "")


@dataclass(frozen=True)
class Brace:
    r"""`\underbrace{term}_{note}` or `\overbrace{term}^{note}`. The side that holds it keeps the term, as printed."""

    term: Maths
    note: Maths


@dataclass(frozen=True, eq=False)
class Link:
    """One relation sign, with the two sides next to it."""

    id: str
    """A digest of its sides and sign, so edits elsewhere do not change it. Repeats end in `-2`, `-3` and so on."""
    left: Maths
    sign: str
    r"""One of `=`, `<`, `>`, `\le`, `\ge`, `\ne`, `:=`, `=:`, `\in`, or another relation as written, such as `\approx`.

    Every way to write "is defined as" is `:=`. A stacked relation gives its base.
    """
    right: Maths
    """It may have run over several lines. It is empty, like `left`, if the source has nothing there."""
    place: Place
    """Of the sign."""
    block: int
    """The index in `Document.blocks` of its display or sentence."""
    annotation: str = ""
    r"""What is stacked on the sign, as in `\overset{(a)}{\le}`."""
    comments: tuple[str, ...] = ()
    r"""Words on its line, such as "by Jensen", a `\tag` of words, and an `\intertext` just before it."""
    refs: tuple[str, ...] = ()
    """The labels that its annotation and comments cite."""
    labels: tuple[str, ...] = ()
    """Of the line on which its right side ends, or else of the line of its sign."""
    number: str = ""
    """That line's equation number or tag."""
    braces: tuple[Brace, ...] = ()

    @property
    def latex(self) -> str:
        return f"{self.left.latex} {self.sign} {self.right.latex}"


@dataclass(frozen=True, eq=False)
class Statement:
    """A chain `a <= b = c`, in which each link's right side is the next one's left."""

    links: tuple[Link, ...]
    qualifiers: tuple[Maths, ...] = ()
    r"""What stands before or after the chain and limits it, whole: `\forall t \in [T]`, `\text{for } x > 0`."""
    connective: str = ""
    r"""What joins it to the statement before: `\implies`, `\iff`, `\impliedby`, or words such as "and" or "where"."""


@dataclass(frozen=True, eq=False)
class Display:
    index: int
    """In `Document.blocks`."""
    place: Place
    within: tuple[Environment, ...]
    """Outermost first, sections included."""
    environment: str
    r"""Such as `align*`. It is `\[` or `$$` for those."""
    latex: str
    statements: tuple[Statement, ...]
    """Empty if it has no relation sign."""
    labels: tuple[str, ...] = ()
    rows: tuple["Row", ...] = field(default=(), repr=False)
    fault: str = ""
    """Why it could not be split, if so. Its one link then has empty sides."""

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(link for statement in self.statements for link in statement.links)


@dataclass(frozen=True)
class Row:
    """One printed line of a display, cut before each link's sign."""

    pieces: tuple[tuple[str, str], ...]
    """LaTeX, and the id of the link whose sign it starts with, if any."""
    number: str = ""
    intertext: str = ""


@dataclass(frozen=True, eq=False)
class Inline:
    maths: Maths
    start: int
    end: int
    """`Sentence.text[start:end]` is this formula with its dollar signs."""
    statements: tuple[Statement, ...]
    """Split as a display is. These links are premises only, and get no status."""


@dataclass(frozen=True, eq=False)
class Sentence:
    """A display ends a sentence too, so the words that lead to it and those that follow it are its neighbours."""

    index: int
    place: Place
    within: tuple[Environment, ...]
    text: str
    r"""Plain words, with formulas as `$...$`, references as `\ref{label}` and citations as `\cite{key}`."""
    maths: tuple[Inline, ...] = ()
    refs: tuple[str, ...] = ()
    paragraph: int = 0
    """The same for the sentences of one paragraph."""


@dataclass(frozen=True)
class Notice:
    """Something that cost part of the document, such as a missing include."""

    place: Place | None
    message: str


@dataclass(frozen=True, eq=False)
class Document:
    main: str
    """The main file's name."""
    title: str
    blocks: tuple[Sentence | Display, ...]
    environments: tuple[Environment, ...]
    notices: tuple[Notice, ...] = ()
    folder: Path | None = None
    """Where the main file is. None if it is in an archive."""
    digest: str = ""
    """Of all the sources that were read."""

    def display_of(self, link: Link) -> Display:
        display = self.blocks[link.block]
        assert isinstance(display, Display)
        return display

    @cached_property
    def displays(self) -> tuple[Display, ...]:
        return tuple(block for block in self.blocks if isinstance(block, Display))

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Those of displays."""
        return tuple(link for display in self.displays for link in display.links)

    @cached_property
    def labelled(self) -> dict[str, Display | Environment]:
        everything: tuple[Display | Environment, ...] = (*self.environments, *self.displays)
        return {label: each for each in everything for label in each.labels}
