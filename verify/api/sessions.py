"""What a test runner tells `assert_holds`. This imports nothing of ours, since every run of pytest loads it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.api.results import Result
    from verify.certificates.about import ProfileName


@dataclass(frozen=True)
class Session:
    choices: Callable[[], tuple["ProfileName", int, Path]]
    """The profile, the seed and the folder for certificates."""
    results: list["Result"] = field(default_factory=list)
    trusting: list[str] = field(default_factory=list)
    """A line for each verdict that trusts something, until the test runner takes it."""


sessions: list[Session] = []
"""Those under way, innermost last."""
