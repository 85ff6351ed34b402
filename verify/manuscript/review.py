"""A manuscript with a status for each of its links."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from verify.manuscript.document import Display, Document, Link, Notice, Place
from verify.manuscript.outcomes import Outcome, Premise, Status

STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Step:
    link: Link
    display: Display
    outcome: Outcome
    premises: tuple[Premise, ...] = ()
    """Those that were used."""
    fault_at: Place | None = None
    certificates: dict[str, Path] = field(default_factory=dict)
    """By role. The checker has accepted each."""
    trusts: tuple[str, ...] = ()
    dismissed: str = ""
    """The user's reason."""

    @property
    def status(self) -> Status:
        return "open" if self.dismissed and self.outcome.status == "suspect" else self.outcome.status

    @property
    def place(self) -> Place:
        return self.link.place

    @property
    def latex(self) -> str:
        return self.display.latex if self.display.fault else self.link.latex

    @property
    def where(self) -> str:
        """As a reader of the printed paper would say it."""
        inner = self.display.within[-1] if self.display.within else None
        heading = "" if inner is None else inner.heading
        return ", ".join(filter(None, [heading, f"equation ({self.link.number})" if self.link.number else ""]))

    @property
    def facts(self) -> dict[str, Any]:
        """What `--json` prints. The keys after `latex` are there only where they have something to say."""
        outcome = self.outcome
        facts = self.place._asdict() | {"id": self.link.id, "status": self.status}
        optional = {
            "where": self.where,
            "labels": list(self.link.labels),
            "names": outcome.names,
            "premises": [
                {"text": each.text, "origin": each.origin} | (each.place._asdict() if each.place else {})
                for each in self.premises
            ],
            "conditions": list(outcome.conditions),
            "witness": outcome.witness,
            "edit": outcome.edit,
            "mended": outcome.mended,
            "sureness": outcome.sureness,
            "remainder": outcome.remainder,
            "reason": outcome.reason,
            "reason_at": (self.fault_at or self.place)._asdict() if self.status == "unread" else None,
            "dismissed": self.dismissed,
            "certificates": [str(path) for path in self.certificates.values()],
            "trusts": list(self.trusts),
        }
        facts |= {"read": outcome.read or None, "latex": self.latex}
        return facts | {key: value for key, value in optional.items() if value}


@dataclass(frozen=True)
class Review:
    document: Document
    steps: tuple[Step, ...]
    notices: tuple[Notice, ...]
    only: tuple[str, ...]
    answers: Path | None
    """The file of answers that was read."""

    @cached_property
    def counts(self) -> Counter[Status]:
        return Counter(step.status for step in self.steps)

    @cached_property
    def suspects(self) -> tuple[Step, ...]:
        """The surest first."""
        suspects = (step for step in self.steps if step.status == "suspect")
        return tuple(sorted(suspects, key=lambda step: -step.outcome.sureness))

    @cached_property
    def by_display(self) -> dict[Display, list[Step]]:
        grouped: dict[Display, list[Step]] = {} if self.only else {each: [] for each in self.document.displays}
        for step in self.steps:
            grouped.setdefault(step.display, []).append(step)
        return grouped
