"""A claim on its way to another process."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from verify.certificates.about import About
from verify.checker.ruling import Oracles
from verify.claims.certificate import Statement
from verify.support.claim import Claim


@dataclass(frozen=True)
class Task:
    id: str
    statement: Statement
    about: About
    typed: tuple[str, ...]
    load: Callable[[], Claim]
    oracles_for: Callable[[Claim], Oracles]
    code: tuple[Path, ...]
    """The user's files that define it."""
    digest: str | None
    """Of its code and settings, taken before the search. None if its code cannot be found."""
