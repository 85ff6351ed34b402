"""The process in which a learner runs, and the limits on it."""

import json
import mmap
import os
import queue
import signal
import struct
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from verify.claims.errors import BadInput
from verify.support.parallel import ONE_THREAD

Message = dict[str, Any]

WORKER = Path(__file__).with_name("worker") / "__main__.py"

_POLL_SECONDS = 0.25
_IDLE_SHARE = 0.1
_START_UP_FACTOR = 4
"""Imports and compilation come before a learner's first round is over, so until then it gets this much longer."""
_OVERRUN_SECONDS = 5
"""A worker that computes minds its own time, and gets this long to stop."""
_PROGRESS = struct.Struct("qqq")
"""The seed, the round, and the id of the process that plays: the one that we start may be only its launcher."""
_SETTINGS = ONE_THREAD | {"PYTHONDONTWRITEBYTECODE": "1"}


class Died(Exception):
    """The process hung or ended. `failure` has the cause, round, seed, message and traceback."""

    def __init__(self, failure: Message) -> None:
        super().__init__(failure["message"])
        self.failure = failure


class Overran(Exception):
    """The learner was still making progress when its time ran out."""


class WorkerProcess:
    """Answers one request at a time. A round may take `timeout` CPU seconds, or as long asleep."""

    def __init__(self, python: str, timeout: float) -> None:
        self.timeout = timeout
        # The worker's progress, and then its faults. The file has no name, so a killed audit leaves nothing behind.
        self._status = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._status.write(bytes(_PROGRESS.size))
        try:
            self._process = subprocess.Popen(
                [python, str(WORKER)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._status,
                env=_SETTINGS | os.environ | {"PYTHONIOENCODING": "utf-8:replace"},
                start_new_session=True,
            )
        except OSError as error:
            self._status.close()
            raise BadInput(f"cannot run the interpreter {python}: {error.strerror}") from None
        self._tree = [psutil.Process(self._process.pid)]
        self._answers: queue.Queue[Message | None] = queue.Queue()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()
        self._cpu = self._waited = 0.0
        self._loaded = self._warm = False
        self._waits = False
        """The learner has been seen asleep or waiting, so its time is taken from the clock."""
        self.alive = True

    @property
    def seconds_used(self) -> float:
        return self._cpu_seconds() + self._waited

    def send(self, request: Message) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self, seconds: float) -> Message:
        """Raises `Died`, or `Overran` well after so many seconds."""
        cpu, start = self._cpu_seconds(), time.monotonic()
        try:
            answer = self._await(seconds)
        finally:
            if self._waits:
                self._waited += max(0.0, time.monotonic() - start - (self._cpu_seconds() - cpu))
        if not self._loaded:
            self._find_tree()
        self._loaded, self._warm = True, self._warm or "trials" in answer or "shown" in answer
        return answer | {"seconds": time.monotonic() - start} if self._waits else answer

    def _await(self, seconds: float) -> Message:
        start = cpu = stalled_since = self._cpu_seconds()
        place, clock, asleep, asleep_here = self._progress()[:2], time.monotonic(), 0.0, 0.0
        while True:
            with suppress(queue.Empty):
                if (answer := self._answers.get(timeout=_POLL_SECONDS)) is not None:
                    return answer
            if self._process.poll() is not None:
                if not self._answers.empty():
                    continue
                status = self._process.returncode
                how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
                raise self._death("exit", f"its process {how}")
            # A machine that was suspended has not been waiting for the learner.
            waited, clock = min(time.monotonic() - clock, 1.0), time.monotonic()
            self._find_tree()
            used, running = self._cpu_seconds(), self._running()
            idle = waited if not running and used - cpu < _IDLE_SHARE * waited else 0.0
            self._waits |= self._loaded and bool(idle or (running and self._progress()[2] not in running))
            cpu, asleep, asleep_here = used, asleep + idle, asleep_here + idle
            if place != (now := self._progress()[:2]):
                place, stalled_since, asleep_here = now, cpu, 0.0
                if cpu - start + asleep > seconds + (0 if self._waits else _OVERRUN_SECONDS):
                    self.close()
                    raise Overran
            limit = self.timeout * (1 if self._warm or place[1] > 1 else _START_UP_FACTOR)
            if cpu - stalled_since > limit:
                raise self._death("hang", f"it hung: one step took over {limit:g} CPU seconds (see --timeout)")
            if asleep_here > limit:
                raise self._death("hang", f"it hung: asleep or blocked for over {limit:g} seconds (see --timeout)")

    def close(self) -> None:
        if not self.alive:
            return
        self._find_tree()
        self._cpu, self.alive = self._cpu_seconds(), False
        with suppress(OSError):
            # The group is the worker's own, so it holds only what the learner started.
            os.killpg(self._process.pid, signal.SIGKILL) if hasattr(os, "killpg") else self._process.kill()
        for process in self._tree:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._status.close()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                # Anything else was printed by the interpreter as it started.
                with suppress(ValueError):
                    if isinstance(answer := json.loads(line), dict):
                        self._answers.put(answer)

    def _progress(self) -> tuple[int, ...]:
        return _PROGRESS.unpack(self._read_status(_PROGRESS.size))

    def _read_status(self, size: int = 0) -> bytes:
        """Without moving the file's position, which the worker shares."""
        with mmap.mmap(self._status.fileno(), size, access=mmap.ACCESS_READ) as status:
            return status[:]

    def _find_tree(self) -> None:
        """The process that we started, and all its descendants that we have seen and that still run."""
        with suppress(psutil.Error):
            self._tree += self._tree[0].children(recursive=True)
        self._tree[1:] = [process for process in dict.fromkeys(self._tree[1:]) if process.is_running()]

    def _cpu_seconds(self) -> float:
        total = 0.0
        for process in self._tree if self.alive else ():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        self._cpu = max(self._cpu, total)
        return self._cpu

    def _running(self) -> set[int]:
        """Those of the process tree that compute, or wait only for a core or a disk. Only Linux tells."""
        running = set()
        for process in self._tree if psutil.LINUX else ():
            with suppress(psutil.Error):
                if process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
                    running.add(process.pid)
        return running

    def _death(self, cause: str, message: str) -> Died:
        seed, round, player = self._progress()
        if cause == "hang" and hasattr(signal, "SIGUSR1"):
            with suppress(psutil.Error):
                for process in (process for process in self._tree if process.pid == player):
                    process.send_signal(signal.SIGUSR1)  # The worker answers with its stack.
            time.sleep(_POLL_SECONDS)
        lines = self._read_status()[_PROGRESS.size :].decode(errors="replace").splitlines()
        ours = (f'File "{WORKER.parent}', "threading.py", "Thread 0x")
        stack = "\n".join(line for line in lines if line and not any(mark in line for mark in ours))
        self.close()
        return Died({"cause": cause, "seed": seed, "round": round, "message": message, "traceback": stack[-4000:]})
