"""Runs claims in worker processes, so that one that hangs or dies does not stop the rest."""

import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, redirect_stdout, suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

from verify.certificates.envelope import Certificate
from verify.claims.errors import BadInput
from verify.runner.certifying import certify, undecided
from verify.runner.tasks import Task
from verify.support import progress
from verify.support.effort import Effort
from verify.support.errors import located
from verify.support.limits import with_grace
from verify.support.parallel import ONE_THREAD

Answer = Certificate | BadInput

_POLL_SECONDS = 0.5
_HEARTBEAT_SECONDS = 15
_START_UP_SECONDS = 10
_IDLE_SECONDS = 60


class _Named(Protocol):
    @property
    def id(self) -> str: ...


Job = TypeVar("Job", bound=_Named)
Done = TypeVar("Done")


@dataclass(frozen=True)
class Work(Generic[Job, Done]):
    do: Callable[[Job, Effort, bool], Done]
    """In a worker, and within twice the budget. The last argument says whether to show progress."""
    give_up: Callable[[Job, Effort, str], Done]
    """In the parent, with the reason."""
    most_bytes: int | None = None
    """A worker that has grown past this is replaced before its next job."""


def answer(task: Task, effort: Effort, show_progress: bool) -> Answer:
    try:
        with progress.showing(show_progress), redirect_stdout(sys.stderr):
            claim = task.load()
            return certify(claim, effort, task.oracles_for(claim))
    except BadInput as error:
        return BadInput(str(error))


CERTIFYING: Work[Task, Answer] = Work(answer, undecided)


def in_workers(work: Work[Job, Done], tasks: Sequence[Job], effort: Effort, workers: int) -> Iterator[tuple[Job, Done]]:
    """Answers in the order in which they finish."""
    return in_batches(work, [[task] for task in tasks], effort, workers)


def in_batches(
    work: Work[Job, Done], batches: Sequence[Sequence[Job]], effort: Effort, workers: int
) -> Iterator[tuple[Job, Done]]:
    """One worker goes through a batch in order. Others join in only when no batch is left to begin."""
    waiting = deque(map(deque, batches))
    lanes = [_Lane(work, effort) for _ in range(workers)]
    last_news = time.monotonic()
    try:
        while True:
            for lane in lanes:
                if lane.task is None and not lane.batch:
                    lane.batch = waiting.popleft() if waiting else max((each.batch for each in lanes), key=len)
                if lane.task is None and lane.batch:
                    lane.start(lane.batch.popleft())
            busy = [(lane, lane.task) for lane in lanes if lane.task]
            if not busy:
                return
            wait([lane.future for lane, _ in busy], _POLL_SECONDS, FIRST_COMPLETED)
            for lane, task in busy:
                if (finished := lane.poll(task)) is not None:
                    last_news = time.monotonic()
                    yield task, finished
            if time.monotonic() - last_news > _HEARTBEAT_SECONDS:
                last_news = time.monotonic()
                progress.say(f"still working on {', '.join(task.id for _, task in busy)}")
    finally:
        for lane in lanes:
            lane.stop()


def holds_apart(question: Callable[[], bool]) -> bool:
    """Ask in a process of its own. The answer is no if that raises, dies or hangs."""
    worker = _new_worker()
    try:
        with _starting():
            future = worker.submit(question)
        wait([future], _IDLE_SECONDS)
        return bool(future.done() and future.exception() is None and future.result())
    finally:
        worker.shutdown(wait=True, kill_workers=True)


def _new_worker() -> Any:
    from loky import ProcessPoolExecutor

    # loky replaces a worker that has grown by 300 MB, as one does that compiles many learners. No work is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    with _starting():
        return ProcessPoolExecutor(1, initializer=_prepare_worker, initargs=(os.getpid(),), env=ONE_THREAD)


def _starting() -> AbstractContextManager[None]:
    return located(f"cannot start a worker process with {sys.executable}", OSError)


class _Lane(Generic[Job, Done]):
    """One worker, kept from claim to claim so that libraries load once, and replaced if it has to be killed."""

    def __init__(self, work: Work[Job, Done], effort: Effort) -> None:
        self._work, self._effort = work, effort
        self._start_worker()
        self.batch: deque[Job] = deque()
        self.task: Job | None = None
        self.future: Future[Done] = Future()
        self._began = self._last_active = self._cpu_before = self._cpu_seen = 0.0

    def _start_worker(self) -> None:
        self._executor = _new_worker()
        with _starting():
            self._pid: Future[int] = self._executor.submit(os.getpid)

    def start(self, task: Job) -> None:
        if self._work.most_bytes is not None and self._bytes() > self._work.most_bytes:
            self.stop()
            self._start_worker()
        self.task = task
        self._cpu_before = self._cpu()
        self._began = time.monotonic()
        self.future = self._executor.submit(self._work.do, task, self._effort, progress.is_shown())

    def poll(self, task: Job) -> Done | None:
        if self.future.done() and self.future.exception() is None:
            self.task = None
            return self.future.result()
        if not (reason := self._reason_to_give_up()):
            return None
        self.stop()
        self.task = None
        self._start_worker()
        return self._work.give_up(task, replace(self._effort, started=time.process_time()), reason)

    def _reason_to_give_up(self) -> str:
        if self.future.done():
            return f"its worker process failed: {self.future.exception()}"
        if time.monotonic() - self._began < _POLL_SECONDS:
            # Asking the system takes longer than an easy claim.
            return ""
        # The search and the check each have a limit inside the worker. This catches code that ignores signals.
        allowed = 2 * with_grace(self._effort.budget) + _START_UP_SECONDS
        if self._cpu() - self._cpu_before > allowed:
            return f"it overran its budget of {self._effort.budget:g} CPU seconds, and was killed"
        if self._idle_seconds() > max(self._effort.budget, _IDLE_SECONDS):
            return "it hung without using the CPU, and was killed"
        return ""

    def _cpu(self) -> float:
        import psutil

        with suppress(psutil.Error):
            if self._pid.done() and self._pid.exception() is None:
                return float(sum(psutil.Process(self._pid.result()).cpu_times()[:2]))
        return 0.0

    def _bytes(self) -> int:
        import psutil

        with suppress(psutil.Error):
            if self._pid.done() and self._pid.exception() is None:
                return int(psutil.Process(self._pid.result()).memory_info().rss)
        return 0

    def _idle_seconds(self) -> float:
        """For how long the worker and its children have all but stood still. A busy machine is no reason to kill."""
        import psutil

        cpu = 0.0
        with suppress(psutil.Error):
            if self._pid.done():
                worker = psutil.Process(self._pid.result())
                cpu = sum(sum(process.cpu_times()[:4]) for process in (worker, *worker.children(recursive=True)))
        if abs(cpu - self._cpu_seen) > 1:
            self._cpu_seen, self._last_active = cpu, time.monotonic()
        return time.monotonic() - max(self._last_active, self._began)

    def stop(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)


def _prepare_worker(parent: int) -> None:
    # Standard output belongs to the results, and Ctrl-C to the parent.
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    import psutil

    while psutil.Process().ppid() == parent:
        time.sleep(1)
    os._exit(1)
