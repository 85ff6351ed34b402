"""On Linux, a parent for the worker that ends whatever the learner started, however the worker or the audit ends."""

# ruff: noqa: UP035
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Iterator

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

    signal.signal(signal.SIGTERM, lambda *_: _kill(worker))
    prctl(_SIGNAL_ON_PARENT_DEATH, signal.SIGTERM, 0, 0, 0)
    ended, status = 0, 0
    while ended != worker:
        ended, status = os.wait()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(ChildProcessError):
        while True:
            for child in _children():
                _kill(child)
            os.wait()
    if os.WIFSIGNALED(status):
        with suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def _kill(process: int) -> None:
    with suppress(OSError):  # It may have ended by itself.
        os.kill(process, signal.SIGKILL)


def _children() -> Iterator[int]:
    for entry in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError, IndexError):
            if int(Path("/proc", entry, "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                yield int(entry)
