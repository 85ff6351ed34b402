"""Spreading work over this machine's cores or a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from verify.claims.errors import BadInput

Item = TypeVar("Item")
Value = TypeVar("Value")

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The environment of a worker, which has one core."""
_CONNECT_SECONDS = 10
_SHARES_A_JOB = 16


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    function: Callable[[Item], Value], items: Sequence[Item], *, jobs: int = 1, scheduler: str | None = None
) -> Iterator[Value]:
    """`map`, in parallel. Values come in the order of the items, however the work is shared."""
    if scheduler:
        with cluster(scheduler) as client:
            for future in client.map(function, list(items), pure=False):
                yield future.result()
    elif jobs == 1:
        yield from map(function, items)
    else:
        from loky import get_reusable_executor

        executor = get_reusable_executor(jobs, env=ONE_THREAD)
        try:
            yield from executor.map(function, items, chunksize=1 + len(items) // (_SHARES_A_JOB * jobs))
        except BaseException:
            executor.shutdown(kill_workers=True)
            raise


@contextmanager
def cluster(scheduler: str) -> Iterator[Any]:
    """A Dask client. The scheduler hands the work of a worker that dies to another."""
    try:
        from distributed import Client
    except ImportError:
        raise BadInput("--scheduler needs Dask: install verify with its extra, `pip install '.[dask]'`") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        yield client
