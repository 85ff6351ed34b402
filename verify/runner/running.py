"""A run: many claims, their certificates and the report."""

import math
import multiprocessing
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from verify.claims.about import ProfileName
from verify.claims.cases import CaseStatement
from verify.claims.certificate import Certificate
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.claims.trials import TrialStatement
from verify.runner.certifying import undecided
from verify.runner.checking import check_file
from verify.runner.oracles import KnownClaims
from verify.runner.selection import Target, Task, select
from verify.runner.store import Result, load_folder, save
from verify.runner.workers import Answer, answer, in_workers
from verify.support import files
from verify.support.claim import Claim
from verify.support.effort import PROFILES, Effort
from verify.support.parallel import cluster, cores
from verify.support.progress import is_shown, say, showing

MAX_BUDGET = 1e7
_SLOWEST_FIRST = (TrialStatement, CaseStatement, InequalityStatement)


@dataclass(frozen=True)
class Run:
    results: tuple[Result, ...]
    errors: dict[str, str]
    """For each claim that was bad input, why."""
    folder: Path
    report: Path

    @property
    def exit_status(self) -> int:
        return 2 if self.errors else worst_status(exit_status(result.certificate) for result in self.results)

    @cached_property
    def _by_id(self) -> dict[str, Result]:
        return {result.id: result for result in self.results}

    def __getitem__(self, id: str) -> Result:
        return self._by_id[id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)


def exit_status(certificate: Certificate) -> int:
    verdict, expected = certificate.verdict, certificate.about.expect
    if expected:
        return 0 if verdict == expected else 3 if verdict == "undecided" else 1
    return {"proved": 0, "supported": 0, "refuted": 1, "crashed": 1, "undecided": 3, "vacuous": 3}[verdict]


def worst_status(statuses: Iterable[int]) -> int:
    return max(statuses, key=[0, 3, 1, 2].index, default=0)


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
    report. `budget` is CPU seconds for one claim. With `resume`, claims that the folder (by default the latest)
    already holds for this seed and profile are not done again. If every claim is bad input, raises `BadInput`.
    """
    from verify.report import write_pages

    effort = planned_effort(profile, seed, jobs, budget, scheduler)
    errors: dict[str, str] = {}
    tasks = select(targets, errors)
    folder = files.latest_folder() if resume and out is None else files.new_folder(out)
    results = _finished(folder, tasks, effort) if resume else {}
    with showing(is_shown() if progress is None else progress):
        for task, outcome in _answers([task for task in tasks if task.id not in results], effort):
            if isinstance(outcome, BadInput):
                errors[task.id] = str(outcome)
            else:
                results[task.id] = save(outcome, folder)
            if len(tasks) > 1:
                word = "bad input" if isinstance(outcome, BadInput) else outcome.verdict
                say(f"[{len(results) + len(errors)}/{len(tasks)}] {task.id}: {word}")
    if not results:
        if out is None:
            with suppress(OSError):
                folder.rmdir()
        named = len(tasks) > 1 or not isinstance(targets[0], Claim)
        raise BadInput("\n".join(f"{id}: {error}" if named else error for id, error in errors.items()))
    report = write_pages(folder, load_folder(folder, results.values()))
    return Run(tuple(results[task.id] for task in tasks if task.id in results), errors, folder, report)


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


def _finished(folder: Path, tasks: Sequence[Task], effort: Effort) -> dict[str, Result]:
    """Those that the checker still accepts: a claim's code may have been edited since, or its certificate."""
    by_id, finished = {task.id: task for task in tasks}, {}
    for result in load_folder(folder):
        task, done = by_id.get(result.id), result.certificate
        if (
            task
            and (done.statement, done.about) == (task.statement, task.about)
            and (done.seed, done.profile) == (effort.seed, effort.profile)
            and check_file(result.path, KnownClaims([task.load()]))
        ):
            finished[result.id] = result
    return finished


def _answers(tasks: Sequence[Task], effort: Effort) -> Iterator[tuple[Task, Answer]]:
    if not tasks:
        return
    # Slow kinds go first, so that no core is left alone with one at the end.
    tasks = sorted(tasks, key=lambda task: _SLOWEST_FIRST.index(type(task.statement)))
    if effort.scheduler and len(tasks) > 1:
        yield from _on_cluster(tasks, effort.scheduler, replace(effort, jobs=1, scheduler=None))
    elif len(tasks) == 1 and (effort.scheduler or isinstance(tasks[0].statement, InequalityStatement)):
        # Starting a worker would take longer than most proofs, and no user's code runs here.
        yield tasks[0], answer(tasks[0], effort, is_shown())
    else:
        workers = min(effort.jobs, len(tasks))
        yield from in_workers(tasks, replace(effort, jobs=effort.jobs // workers), workers)


def _on_cluster(tasks: Sequence[Task], scheduler: str, effort: Effort) -> Iterator[tuple[Task, Answer]]:
    with cluster(scheduler) as client:
        from distributed import as_completed

        futures = {client.submit(_answer_apart, task, effort, pure=False): task for task in tasks}
        for future in as_completed(futures, loop=client.loop):
            task = futures[future]
            try:
                yield task, future.result()
            except Exception as error:
                yield task, undecided(task, effort, f"the cluster failed to run it: {error!r}")


def _answer_apart(task: Task, effort: Effort) -> Answer:
    """Dask's threads share the precision of ball arithmetic and a CPU clock, so each claim gets a process."""
    multiprocessing.current_process().daemon = False
    [(_, outcome)] = in_workers([task], effort, 1)
    return outcome
