"""All that the status of a link depends on."""

from typing import Literal

from msgspec.structs import replace

from verify.claims.codec import Data
from verify.maths.terms import Binder, Expression, Relation
from verify.maths.walking import variables_of


class Fact(Data, frozen=True):
    """Something that the document states."""

    term: Expression
    """A relation, or `x in reals(d)`."""
    generic: tuple[str, ...] = ()
    """The variables for all of whose values it holds."""
    provided: tuple[Expression, ...] = ()
    """What those values must meet."""
    kind: Literal["definition", "range", "equation", "relation", "step", "order"] = "relation"
    """A definition gives its left side for all indices, and an equation for some, as an update rule does.

    A range compares one quantity with numbers or parameters. A step is one link of a longer chain. An order has
    a term such as O(log T), and so can only be gone on from.
    """
    premises: tuple[int, ...] = ()
    """Indices into `Posed.premises`."""
    borrowed: bool = False
    """It is stated for another theorem, so the user has to confirm it here."""
    within: tuple[Expression, ...] = ()
    """The sets that its generic variables are in. Samples meet them only for the variable of a sum or a supremum."""
    ends: tuple[Expression, ...] = ()
    """The usual ones of its indices, such as t <= T. An instance that may lie beyond them has to be confirmed."""
    unmet: tuple[str, ...] = ()
    """The hypotheses of its theorem that the document was not seen to meet here, as they are written."""
    near: bool = False
    """It is from the link's own passage or theorem, or is cited there."""
    fixed: tuple[str, ...] = ()
    """The variables at each value of which it is likely, though not at all of them together."""
    is_evident_only: bool = False
    """It is used only where what is provided is evident, since asking for that would be asking for the link."""

    @property
    def is_about_one(self) -> bool:
        """Is it about the quantity on its left?"""
        return self.kind not in ("relation", "step", "order")

    def supposing(self, *conditions: str) -> "Fact":
        """With these conditions too, each once."""
        return replace(self, unmet=tuple(dict.fromkeys([*self.unmet, *conditions]))) if conditions else self

    def fixes(self, name: str) -> bool:
        """Is it about one particular value of this variable?"""
        return name not in self.generic and name in variables_of(self.term)


class Problem(Data, frozen=True):
    goal: Relation
    facts: tuple[Fact, ...] = ()
    """The nearest first."""
    ranges: tuple[Expression, ...] = ()
    """The usual ones of its free indices."""
    kinds: tuple[tuple[str, str], ...] = ()
    """What the user says that names are."""
    cites: bool = False
    """The words around it appeal to a result that is not among the facts."""
    spellings: tuple[tuple[Expression, str], ...] = ()
    """How the link writes its parts."""
    context: tuple[Binder, ...] = ()
    """The goal has to hold wherever these indices go."""
    supposed: tuple[Expression, ...] = ()
    """And only where these happen."""
    orders: tuple[Fact, ...] = ()
    unread: tuple[str, ...] = ()
    """Its names that also stand in a formula nearby which is not among the facts."""
    any_norm: bool = False
    """The document writes a dual norm, or says that a norm without a subscript need not be Euclidean."""
    mixes_norms: bool = False
    """Beside such a norm or its dual, the link or a premise has the 2-norm, which is read as the same term."""
    drawn: tuple[str, ...] = ()
    """The names that words or definitions make random, whatever their letters."""
    may_be_misread: bool = False
    """The document says something of its terms that a witness need not meet, such as that K divides T."""
    against_chain: bool = False
    """The other inequalities of its chain go the other way."""
    readings: tuple[str, ...] = ()
    """What any proof of it takes for granted, in words."""
    is_implied: bool = False
    """It stands after an arrow."""
