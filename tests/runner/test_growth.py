import os
from types import SimpleNamespace

import pytest

from verify import Effort
from verify.runner.workers import Work, in_workers


@pytest.mark.parametrize(("most_bytes", "processes"), [(None, 1), (1, 2)])
def test_a_worker_that_has_grown_is_replaced(most_bytes, processes):
    work = Work(lambda *_: os.getpid(), lambda *_: None, most_bytes)
    pids = {pid for _, pid in in_workers(work, [SimpleNamespace(id=name) for name in "ab"], Effort(), 1)}
    assert None not in pids and len(pids) == processes
