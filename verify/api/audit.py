"""`verify audit`."""

from pathlib import Path
from typing import Unpack

from verify.claims.effort import ProfileName
from verify.runner.running import run
from verify.runner.store import Result
from verify.trials.auditing.claim import AuditOptions, learner_claim
from verify.trials.auditing.subjects import Factory


def audit(
    factory: Factory,
    *,
    profile: ProfileName = "standard",
    seed: int = 0,
    jobs: int | None = None,
    budget: float | None = None,
    out: str | Path | None = None,
    progress: bool | None = None,
    **options: Unpack[AuditOptions],
) -> Result:
    """Audit a learner against a bound or a reference; write the certificate, the report and, if it fails, a script.

    The options are those of `learner_claim`, and the other arguments those of `run`.
    """
    claim = learner_claim(factory, **options)
    return run(claim, profile=profile, seed=seed, jobs=jobs, budget=budget, out=out, progress=progress).results[0]
