"""What goes into deciding a link, and what comes out."""

from dataclasses import dataclass
from typing import Literal

from verify.claims.certificate import Evidence
from verify.claims.codec import Data
from verify.claims.inequalities import InequalityStatement
from verify.manuscript.document import Link, Place

Status = Literal["follows", "conditional", "suspect", "open", "statement", "unread"]
SymbolKind = Literal["real", "integer", "function", "random", "vector", "matrix"]


class Hypothesis(Data, frozen=True):
    """From the user's answers."""

    holds: str
    """A relation or a definition, in LaTeX or plain text."""
    within: str = ""
    """The label of a theorem, with its proof, or of a section or display; or a link's id. Empty for everywhere."""


class Symbol(Data, frozen=True):
    name: str
    """As the document prints it, in LaTeX."""
    kind: SymbolKind
    within: str = ""


class Dismissal(Data, frozen=True):
    link: str
    reason: str


class Answers(Data, frozen=True):
    hypothesis: tuple[Hypothesis, ...] = ()
    symbol: tuple[Symbol, ...] = ()
    dismiss: tuple[Dismissal, ...] = ()


class Backing(Data, frozen=True):
    """A claim behind a status. The status is shown only if the checker gives each of its claims this verdict."""

    role: str
    """A word for the certificate's name, different for each claim of a link: "link", "edit", "as-product"."""
    verdict: Literal["proved", "refuted"]
    statement: InequalityStatement
    evidence: Evidence


class Outcome(Data, frozen=True):
    """It is kept between runs, so it holds no place in the source."""

    status: Status
    read: str = ""
    """The link as it was understood, in plain text."""
    used: tuple[int, ...] = ()
    """Indices into `Posed.premises`."""
    conditions: tuple[str, ...] = ()
    witness: dict[str, str] = {}  # noqa: RUF012
    edit: str = ""
    """The proved edit in words, such as "write 4 for 2"."""
    mended: str = ""
    """The link after that edit, in plain text."""
    sureness: float = 0.0
    """From 0 to 1. It orders the suspects."""
    remainder: str = ""
    reason: str = ""
    """Why it is unread, open or a statement."""
    names: dict[str, str] = {}  # noqa: RUF012
    """What the names in the witness and the certificates stand for, where the document does not use them."""
    questions: Answers = Answers()
    """Hypotheses and symbols that would settle it, if the user confirms them."""
    backing: tuple[Backing, ...] = ()


@dataclass(frozen=True)
class Premise:
    text: str
    place: Place | None
    """None for one of the user's answers."""
    origin: str = ""
    """Such as "Assumption 1" or "equation (3)"."""
    link: str = ""
    """The id of the displayed link that states it, if one does."""


@dataclass(frozen=True)
class Posed:
    link: Link
    problem: Data
    """An `Outcome` if no search is needed. Otherwise all that the search depends on, with no place in it."""
    premises: tuple[Premise, ...] = ()
    fault_at: Place | None = None
    """Where reading failed."""
