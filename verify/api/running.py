"""A run: many claims, their certificates and the report."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from verify.api.catalogue import declared_in_catalogue
from verify.api.oracles import oracles_for
from verify.api.reporting import refresh_pages
from verify.api.results import Result, Run
from verify.api.selection import Target, select
from verify.certificates.about import ProfileName
from verify.certificates.envelope import Certificate
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.prover.composing.citations import among
from verify.runner import certifying
from verify.runner.acceptances import Acceptances
from verify.runner.checking import rejection_of
from verify.runner.digests import digest_of
from verify.runner.scheduling import answers
from verify.runner.store import load_folder, save, set_aside
from verify.runner.tasks import Task
from verify.runner.workers import Answer
from verify.support import files
from verify.support.claim import Claim
from verify.support.effort import PROFILES, Effort
from verify.support.parallel import cores
from verify.support.progress import is_shown, say, showing

MAX_BUDGET = 1e7


class AllBadInput(BadInput):
    """No claim of a run made sense. `errors` says why, by id."""

    def __init__(self, message: str, errors: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.errors = errors or {}


def certify(claim: Claim, effort: Effort | None = None) -> Certificate:
    """Audit one claim in this process, and write nothing. Raises `BadInput` if the claim makes no sense."""
    claim = among(claim, declared_in_catalogue)
    return certifying.certify(claim, effort or Effort(), oracles_for(claim))


def run(
    *targets: Target,
    profile: ProfileName = "standard",
    seed: int = 0,
    jobs: int | None = None,
    budget: float | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Run:
    """Audit claims, files of claims, and ids or prefixes in the catalogue; by default the whole catalogue.

    Each certificate is written as it is ready, into `out` or a new folder under `certificates/runs`, and then the
    report. `budget` is CPU seconds for one claim. With `resume`, a claim is not done again if the folder (by default
    the latest) has decided it for the same inputs and code. If every claim is bad input, raises `BadInput`.
    """
    effort = planned_effort(profile, seed, jobs, budget, scheduler)
    selection = select(targets)
    tasks, errors = selection.tasks, selection.errors
    total = len(tasks) + len(errors)
    folder = files.latest_folder() if resume and out is None else files.new_folder(out)
    acceptances = Acceptances(folder)
    results, outdated = _earlier(folder, tasks, effort, acceptances) if resume else ({}, {})
    with showing(is_shown() if progress is None else progress):
        for task, outcome in _answers(tasks, results, outdated, effort):
            if isinstance(outcome, BadInput):
                errors[task.id] = str(outcome)
            else:
                for path in outdated.get(task.id, ()):
                    set_aside(path)
                results[task.id] = keep(outcome, task, effort, folder)
                # Checking one inequality again is quicker than finding out which checker this is.
                if task.code or (task.digest is not None and total > 1):
                    acceptances.record(results[task.id].certificate, task.code)
            if total > 1:
                word = results[task.id].qualified_verdict if task.id in results else "bad input"
                say(f"[{len(results) + len(errors)}/{total}] {task.id}: {word}")
    if not results:
        if out is None:
            with suppress(OSError):
                folder.rmdir()
        named = total > 1 or not isinstance(targets[0], Claim)
        raise AllBadInput("\n".join(f"{id}: {error}" if named else error for id, error in errors.items()), errors)
    report = refresh_pages(folder, list(results.values()), tasks)
    return Run(tuple(results[id] for id in tasks if id in results), errors, folder, report)


def _answers(
    tasks: Mapping[str, Task], results: dict[str, Result], outdated: dict[str, list[Path]], effort: Effort
) -> Iterator[tuple[Task, Answer]]:
    """A proof that assumes a claim which is searched here is held back until its verdict is in `results`."""
    searched = {id for id, task in tasks.items() if not isinstance(task.statement, InequalityStatement)}
    later = {id: task for id, task in tasks.items() if searched.intersection(assumed_by(task))}
    held = {}
    for task, outcome in answers([task for id, task in tasks.items() if id not in results], effort):
        if task.id in later:
            held[task.id] = outcome
        else:
            yield task, outcome
    for id, task in later.items():
        if reason := fallen_assumption(task, results):
            if id in results:
                outdated.setdefault(id, []).append(results.pop(id).path)
            yield task, certifying.undecided(task, effort, reason)
        elif id in held:
            yield task, held[id]


def assumed_by(task: Task) -> list[str]:
    return [each.id for each in task.statement.assumed] if isinstance(task.statement, InequalityStatement) else []


def fallen_assumption(task: Task, results: Mapping[str, Result]) -> str:
    """Why nothing can be proved from what it assumes. Empty if that stands."""
    fallen = [results[id] for id in assumed_by(task) if id in results and not results[id].may_be_assumed]
    return f"it uses {fallen[0].id}, which is {fallen[0].verdict} and so proves nothing" if fallen else ""


def keep(certificate: Certificate, task: Task, effort: Effort, folder: Path) -> Result:
    """Store a certificate that the checker has just made."""
    certificate = replace(certificate, digest=_digest(certificate, task, effort) or "")
    return Result.accepted(certificate, save(certificate, folder), task.code, task.load)


def planned_effort(
    profile: ProfileName, seed: int, jobs: int | None, budget: float | None, scheduler: str | None
) -> Effort:
    if profile not in PROFILES:
        raise BadInput(f"the profile is one of {', '.join(PROFILES)}, not {profile!r}")
    if type(seed) is not int or not 0 <= seed < 2**63:
        raise BadInput(f"the seed is a whole number from 0 to 2^63 - 1, not {seed!r}")
    if jobs is not None and jobs < 1:
        raise BadInput(f"jobs must be at least 1, not {jobs}")
    if budget is not None and not (math.isfinite(budget) and 0 < budget <= MAX_BUDGET):
        raise BadInput(f"the budget is more than 0 and at most {MAX_BUDGET:g} CPU seconds, not {budget}")
    seconds = budget or PROFILES[profile].budget
    return Effort(profile, seed, seconds, jobs or cores(), scheduler, budget_is_default=budget is None)


def _digest(certificate: Certificate, task: Task, effort: Effort) -> str | None:
    """A search that found nothing says more with a larger budget. A proof or a witness does not depend on it."""
    if task.digest and certificate.verdict == "supported":
        return digest_of(task.digest.encode(), f"{effort.budget:g}".encode())
    return task.digest


def _earlier(
    folder: Path, tasks: Mapping[str, Task], effort: Effort, acceptances: Acceptances
) -> tuple[dict[str, Result], dict[str, list[Path]]]:
    """The folder's certificates of these claims, for this seed and profile: those that still serve, and the others."""
    finished: dict[str, Result] = {}
    outdated: dict[str, list[Path]] = {}
    for path, done in load_folder(folder).items():
        task = tasks.get(done.id)
        if task is None or (done.seed, done.profile) != (effort.seed, effort.profile):
            continue
        if (
            done.verdict != "undecided"
            and (done.statement, done.about, done.digest) == (task.statement, task.about, _digest(done, task, effort))
            and not rejection_of(done, task.oracles_for(task.load()))
        ):
            finished[task.id] = Result.accepted(done, path, task.code, task.load)
            if acceptances.code_of(done) is None:
                acceptances.record(done, task.code)
        else:
            outdated.setdefault(task.id, []).append(path)
    return finished, outdated
