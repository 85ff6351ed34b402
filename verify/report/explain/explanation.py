"""A certificate's evidence in plain words, ready for any format."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from verify.certificates.exhibits import Exhibit, Note, Table
from verify.report.explain.outline import Outline


@dataclass(frozen=True)
class Wording:
    """A statement for people."""

    text: str
    latex: Sequence[str] = ()
    """Displayed formulas."""
    prose: str = ""
    """What to read beside them, if that differs from `text`."""


@dataclass(frozen=True)
class Explanation:
    summary: str
    """One short sentence, for a table."""
    details: Sequence[Exhibit] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    """Further keys of the `--json` line, such as `witness`."""
    proofs: Callable[[bool], Sequence[Outline]] = lambda full: ()
    """Telling a proof replays it, so that waits until it is to be shown: in full, or perhaps abridged."""
    witness: Note | None = None
    """Among the details, the case that a letter to the authors would quote."""


class Terms(Protocol):
    """The claim about cases that the checker used, as far as it knows the paper's terms."""

    def read_case(self, plain: Any) -> Any: ...

    @property
    def case_name(self) -> str: ...

    @property
    def sides(self) -> tuple[str, str] | Mapping[str, tuple[str, str]]: ...


def planted_faults(faults: Sequence[str], caught: Mapping[str, str]) -> tuple[list[Exhibit], str]:
    """Their table, if there are any, and a phrase on the search's power. `caught` says how each was exposed."""
    if not faults:
        return [], "the search was not tried on a false variant, so its power is not known"
    rows = tuple((fault, f"yes: {caught[fault]}" if fault in caught else "NO") for fault in faults)
    title = "A test of the search: variants that were made false on purpose"
    table = Table(title, ("What was changed", "Did the same search refute it?"), rows)
    return [table], f"the same search refuted {len(caught)} of {len(faults)} deliberately false variants"
