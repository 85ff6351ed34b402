"""Where claims run: in this process, in workers or on a cluster."""

import multiprocessing
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.claims.cases import CaseStatement
from verify.claims.inequalities import InequalityStatement
from verify.claims.trials import TrialStatement
from verify.runner.certifying import undecided
from verify.runner.tasks import Task
from verify.runner.workers import CERTIFYING, Answer, answer, in_workers
from verify.support.effort import Effort
from verify.support.parallel import cluster
from verify.support.progress import is_shown

_SLOWEST_FIRST = (TrialStatement, CaseStatement, InequalityStatement)


def answers(tasks: Sequence[Task], effort: Effort) -> Iterator[tuple[Task, Answer]]:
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
        yield from in_workers(CERTIFYING, tasks, replace(effort, jobs=effort.jobs // workers), workers)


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
    [(_, outcome)] = in_workers(CERTIFYING, [task], effort, 1)
    return outcome
