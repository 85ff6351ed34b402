"""What goes into the reader and what comes out. Importing this loads no reader."""

from dataclasses import dataclass

from verify.claims.inequalities import InequalityStatement


@dataclass(frozen=True)
class Typed:
    """As the user gave it."""

    claim: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    random: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Read:
    statement: InequalityStatement
    steps: tuple[str, ...] = ()
    """In the strict grammar, and in the statement's names."""
    conventions: tuple[str, ...] = ()
    """A sentence for each convention that the reading used."""
