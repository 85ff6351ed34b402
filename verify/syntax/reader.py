"""The state of a reading, and the ways in which its parts call one another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from verify.maths.terms import Expression
from verify.maths.walking import joined
from verify.syntax.items import Item, Row, error_at, split
from verify.syntax.links import Link, is_note
from verify.syntax.vocabulary import Vocabulary

Step = tuple[Expression, int]
"""A term, and the place in the row where the next one starts."""


@dataclass
class Notes:
    """What reading found out, besides the terms."""

    conventions: dict[str, None] = field(default_factory=dict)
    whole: set[str] = field(default_factory=set)
    """Names that must be integers."""
    summed: set[str] = field(default_factory=set)
    """The indices of the sums and the like that have been read."""
    dotted: set[Expression] = field(default_factory=set)
    """Products that were typed with a dot."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The new names of numbers that share theirs with a family."""
    binders: int = 0

    def use(self, convention: str) -> None:
        self.conventions[convention] = None


class Reader(ABC):
    """Where a method takes `near`, that item is blamed if the row is empty."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.notes = vocabulary, Notes()
        self.scope: list[str] = []
        """The indices that are bound here."""
        self.text: Row = []
        """The whole text that is being read."""
        self.claiming = False
        """Whether that is the claim."""

    @abstractmethod
    def links(self, row: Row, near: Item) -> list[Link]: ...

    @abstractmethod
    def expression(self, row: Row, near: Item) -> Expression: ...

    @abstractmethod
    def run(self, row: Row, index: int) -> tuple[list[Expression], int]:
        """Factors side by side, and where they end."""

    @abstractmethod
    def factor(self, row: Row, index: int) -> Step: ...

    @abstractmethod
    def scripted(self, term: Expression, item: Item, took_lower: bool = False) -> Expression:
        """The term, with the scripts and marks of the item."""

    @abstractmethod
    def exponent(self, item: Item) -> Expression | None: ...

    @abstractmethod
    def name(self, item: Item) -> Expression: ...

    def listed(self, row: Row, near: Item) -> list[Expression]:
        return [self.expression(piece, near) for piece in split(row, "COMMA")]

    def indices(self, item: Item) -> list[Expression]:
        return [each for script in item.lower for each in self.listed(script, item)]

    def conjuncts(self, row: Row, near: Item) -> list[Expression]:
        found = self.links(row, near)
        if any(link.premise or is_note(link.term) for link in found) or not found:
            raise error_at(near, "expected a relation such as a <= b")
        return [link.term for link in found]

    def proposition(self, row: Row, near: Item) -> Expression:
        return joined("and", self.conjuncts(row, near))
