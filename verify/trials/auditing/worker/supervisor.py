"""On Linux, a parent for the worker that ends whatever the learner started, however the worker or the audit ends."""

# ruff: noqa: UP035
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Iterator

_SIGNAL_ON_PARENT_DEATH, _ADOPT_ORPHANS = 1, 36


def fork_under_supervision() -> None:
    """Returns in the worker alone."""
    if sys.platform != "linux":
        return
    try:
        import ctypes
    except ImportError:
        return
    prctl = ctypes.CDLL(None).prctl
    prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    worker = os.fork()
    if not worker:
        prctl(_SIGNAL_ON_PARENT_DEATH, signal.SIGKILL, 0, 0, 0)
        return

    def end_worker(*_: Any) -> None:
        os.kill(worker, signal.SIGKILL)

    signal.signal(signal.SIGTERM, end_worker)
    prctl(_SIGNAL_ON_PARENT_DEATH, signal.SIGTERM, 0, 0, 0)
    ended, status = 0, 0
    while ended != worker:
        ended, status = os.wait()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(ChildProcessError):
        while True:
            for child in _children():
                os.kill(child, signal.SIGKILL)
            os.wait()
    if os.WIFSIGNALED(status):
        with suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def _children() -> Iterator[int]:
    for entry in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError, IndexError):
            if int(Path("/proc", entry, "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                yield int(entry)
