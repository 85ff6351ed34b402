"""Statements about every case of a kind, decided by the claim's own exact predicate, and the evidence for them."""

from fractions import Fraction
from typing import Any, Literal

from verify.claims.codec import Data, Tagged
from verify.claims.inequalities import Derivation, InequalityStatement

RelationSign = Literal["<=", "<", ">=", ">", "=="]

Side = str | tuple[str, str]
"""A rational "p/q", a ball "[middle +/- radius]", or a pair of rationals that brackets the value."""


class CaseStatement(Tagged, frozen=True, tag="cases"):
    text: str
    version: int
    """Of the predicate. It changes when the predicate's meaning does."""
    latex: str = ""
    exists: str = ""
    """What the statement only says to exist, such as "a constant c". No single case refutes it then."""
    faults: tuple[str, ...] = ()
    inputs: Any = None
    """If given, the predicate is not looked up by the claim's id, but built for that id from these."""


class Sides(Data, frozen=True):
    name: str
    left: Side
    sign: RelationSign
    right: Side
    estimated: bool = False


class Outcome(Data, frozen=True):
    """One case, with the relation that it breaks or comes closest to breaking."""

    case: Any
    sides: Sides
    margin: float
    """Room left, as a share of the larger side; negative if broken. It steers, and decides nothing."""
    explicit: bool = False
    """The claim listed this case; the search did not find it."""


class Witnesses(Tagged, frozen=True, tag="witnesses"):
    simplest: Outcome
    worst: Outcome
    cases_tried: int


class Survey(Tagged, frozen=True, tag="survey"):
    """A search that found no counterexample."""

    cases_tried: int
    tightest: Outcome
    caught: dict[str, Outcome]
    """For each planted fault that the same search caught, the case that exposes it."""
    unresolved: int = 0
    """Cases whose sides were estimates, or enclosures too close to tell apart."""


class Enumeration(Tagged, frozen=True, tag="enumeration"):
    """The claim holds in each of its finitely many cases. With none, it is vacuous."""

    cases_tried: int
    tightest: Outcome | None


class Member(Data, frozen=True):
    constant: Fraction
    outcome: Outcome


class WitnessFamily(Tagged, frozen=True, tag="family"):
    """A witness for every value of a constant: `argument` reduces that to `inequality`, which is proved."""

    argument: str
    inequality: InequalityStatement
    derivation: Derivation
    members: tuple[Member, ...]


CaseEvidence = Witnesses | Survey | Enumeration | WitnessFamily
