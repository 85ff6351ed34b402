"""`verify prove`."""

from pathlib import Path

from verify.api.results import Result
from verify.api.running import run
from verify.prover.claim import Texts, Uses, inequality


def prove(
    claim: str,
    *,
    given: Texts = (),
    integers: Texts = (),
    random: Texts = (),
    steps: Texts = (),
    uses: Uses = (),
    id: str = "claim",
    budget: float | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Result:
    """Prove or refute an inequality within `budget` CPU seconds, and write its certificate and a report."""
    asked = inequality(id, claim, given=given, integers=integers, random=random, steps=steps, uses=uses)
    return run(asked, seed=seed, budget=budget, out=out).results[0]
