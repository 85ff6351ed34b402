"""How hard to look."""

import hashlib
import time
from dataclasses import dataclass, field, replace
from typing import TypeVar

from verify.certificates.about import ProfileName

T = TypeVar("T")


@dataclass(frozen=True)
class Profile:
    examples: int
    """Generated cases for one search."""
    budget: float
    """CPU seconds for one claim."""


PROFILES: dict[ProfileName, Profile] = {
    "quick": Profile(examples=40, budget=60),
    "standard": Profile(examples=300, budget=180),
    "deep": Profile(examples=5000, budget=3600),
}


@dataclass(frozen=True)
class Effort:
    """What one claim may spend. Searches are sized by the profile, so a seed repeats; the budget only cuts short."""

    profile: ProfileName = "standard"
    seed: int = 0
    budget: float = PROFILES["standard"].budget
    jobs: int = 1
    scheduler: str | None = None
    started: float = field(default_factory=time.process_time)
    budget_is_default: bool = False
    """Nobody asked for this budget, so a kind of claim that needs far less may stop sooner."""

    def pick(self, quick: T, standard: T, deep: T) -> T:
        return {"quick": quick, "standard": standard, "deep": deep}[self.profile]

    def seconds_left(self) -> float:
        return self.budget - (time.process_time() - self.started)

    def with_budget(self, seconds: float) -> "Effort":
        """From now on."""
        return replace(self, budget=seconds, started=time.process_time())

    def seed_for(self, purpose: str) -> int:
        """A 63-bit seed that is independent of those for other purposes."""
        return int.from_bytes(hashlib.sha256(f"{self.seed}/{purpose}".encode()).digest()[:8]) >> 1
