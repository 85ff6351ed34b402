"""What a text says, one relation at a time."""

from dataclasses import dataclass

from verify.maths.operators import PROPERTIES
from verify.maths.terms import Apply, Expression
from verify.syntax.items import Item, Row, error_at, has, lone

MAX_RELATIONS = 1_000
AT_POINTS = "state it at the points that you use, or give a property such as 'f is convex'"


MOMENTS = ("E", "P", "Var", "Cov")
CALLED_PROPOSITIONS = (*PROPERTIES, "psd", "pd", "finite", "all")


NOTES = ("integer", "natural", "real", "domain")
"""Terms with these operators are notes, of what the strict grammar says elsewhere or not at all.

`natural` is 0, 1, ... or 1, 2, ...; `domain` gives the dimension of a function's argument, or of a set's points.
"""


@dataclass(frozen=True)
class Link:
    """One thing that a text says."""

    term: Expression
    item: Item
    defines: bool = False
    """It was typed with a single `=`."""
    aside: bool = False
    """It follows another after a comma or a wide space, and not after `and`."""
    general: frozenset[str] = frozenset()
    """The indices for all of which it is said to hold, with no range."""
    premise: bool = False
    """It follows `if`, or `for` of a variable that is no index."""


def is_proposition(row: Row) -> bool:
    if bracket := lone(row, "GROUP"):
        return bracket.opens("(", "{", r"\{") and bracket.bare and is_proposition(bracket.rows[0])
    called = len(row) == 2 and row[0].value in CALLED_PROPOSITIONS and row[0].kind != "NAME" and row[1].opens("(")
    return called or is_family_of_events(row) or has(row, "RELATION", "IS", "PROPERTY", "ARROW", "AND", "OR")


def is_family_of_events(row: Row) -> bool:
    """A union or an intersection over an index."""
    return len(row) == 2 and row[0].kind == "BIG" and row[0].value in ("some", "every") and len(row[0].lower) == 1


def is_note(term: Expression) -> bool:
    return isinstance(term, Apply) and term.operator in NOTES


def is_declaration(term: Expression) -> bool:
    match term:
        case Apply("in", (_, Apply("reals"))):
            return True
    return False


def check_count(relations: int, near: Item) -> None:
    if relations > MAX_RELATIONS:
        raise error_at(near, f"there are more relations than the limit of {MAX_RELATIONS:,}")
