"""`verify check --rerun`: playing a certificate's trials again."""

import math
from collections.abc import Sequence
from pathlib import Path

from verify.checker.ruling import insist
from verify.claims.errors import Rejected
from verify.claims.trials import Crash, Experiment, Sample, TrialEvidence, Trials, TrialStatement
from verify.support.claim import Claim
from verify.support.effort import Effort
from verify.support.parallel import cores
from verify.trials.auditing.replay import replay
from verify.trials.definition import Player, RegretClaim
from verify.trials.repeating import insist_same, runs_of, seeds_of


def rerun(
    claim: Claim | None,
    statement: TrialStatement,
    evidence: TrialEvidence,
    files: Sequence[Path],
    python: str | None = None,
) -> None:
    """Raise `Rejected` unless the stored values come out again. Code comes from `claim` or `files` alone."""
    if statement.subject is not None:
        return replay(claim, statement, evidence, files, python)
    if not isinstance(claim, RegretClaim):
        raise Rejected("no known claim has this id and statement: name the file that defines it with --claims")
    if isinstance(evidence, Crash):
        return _repeat(statement, claim.player, evidence)
    if not isinstance(evidence, Trials):
        raise Rejected("this evidence needs an audited learner")
    for run in runs_of(evidence):
        _repeat(statement, claim.player, run)
    for fault, exposure in evidence.caught.items():
        _repeat(statement, claim.plan.faults[fault], exposure)
    return None


def _repeat(statement: TrialStatement, player: Player, stored: Crash | Experiment | Sample) -> None:
    effort = Effort(jobs=cores())
    if isinstance(stored, Crash):
        regrets = player(stored.game, range(stored.seed, stored.seed + 1), effort)
        insist(not all(map(math.isfinite, regrets)), f"with seed {stored.seed} the learner does not crash")
    else:
        insist_same(statement, stored, player(stored.game, seeds_of(stored), effort))
