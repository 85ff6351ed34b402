"""What every kind of claim offers the runner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict, cast

import msgspec

from verify.certificates.about import About, Cost, FindingClass, Source
from verify.certificates.exhibits import Exhibit
from verify.certificates.writing import to_plain
from verify.claims.certificate import Evidence, Statement, Verdict
from verify.claims.codec import from_plain
from verify.claims.errors import BadInput
from verify.support.effort import Effort

MAX_ID_LENGTH = 200


class AboutOptions(TypedDict, total=False):
    """The fields of `About`, as keywords of whatever declares a claim."""

    title: str
    source: Source
    headline: bool
    caveat: str
    ours: bool
    rests_on: tuple[str, ...] | list[str]
    states: str | Mapping[str, str | Sequence[str]]
    expect: Verdict
    erratum: str
    adds: tuple[str, ...] | list[str]
    discharges: tuple[str, ...] | list[str]
    reach: str
    printed: str
    finding: FindingClass
    cost: Cost
    repeats: str
    repaired_by: str
    refutes: str


@dataclass(frozen=True)
class Finding:
    """What a search found. It has no verdict: only the checker gives one."""

    evidence: Evidence
    exhibits: Sequence[Exhibit] = ()


class Claim(ABC):
    typed: tuple[str, ...] = ()
    """Its maths as the user typed it."""
    settings: tuple[str, ...] = ()
    """What its verdict depends on besides its statement and its code, such as a time limit."""

    def __init__(self, id: str, statement: Statement | Callable[[], Statement], about: AboutOptions) -> None:
        if not isinstance(id, str) or not id.strip() or len(id) > MAX_ID_LENGTH or not id.isprintable():
            raise BadInput(f"a claim's id is 1 to {MAX_ID_LENGTH} printable characters, not {id!r:.80}")
        self.id = id
        self._statement = statement
        try:
            self.about = from_plain(to_plain({**about, "states": _formal(about.get("states"))}), About)
        except msgspec.ValidationError as error:
            raise BadInput(f"claim {id}: {error}") from None

    @property
    def statement(self) -> Statement:
        """Typed maths is read only now, so this may raise `BadInput`."""
        return self._statement() if callable(self._statement) else self._statement

    def code_files(self) -> Sequence[Path]:
        """The files that define its code. `--resume` does it again if one has changed, or if none is known."""
        return ()

    def stored(self) -> Finding | None:
        """What an earlier search found, unchecked."""
        return None

    @abstractmethod
    def search(self, effort: Effort) -> Finding:
        """Look for evidence. Raise `BadInput` if the claim itself makes no sense."""

    def __repr__(self) -> str:
        return f"<claim {self.id}>"


def _formal(states: object) -> object:
    """A text stands for the claim alone, and for a list of one."""
    if not isinstance(states, Mapping):
        return states and {"claim": states}
    return {key: [value] if key != "claim" and isinstance(value, str) else value for key, value in states.items()}


def claims_among(value: object, depth: int = 2) -> list[Claim]:
    """Itself, or those in a list, in which a sweep is a list again. It runs none of the value's own code."""
    if depth and (type(value) is list or type(value) is tuple):
        return [claim for item in value for claim in claims_among(item, depth - 1)]
    return [cast(Claim, value)] if issubclass(type(value), Claim) else []
