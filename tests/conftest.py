import gc
import os
import signal
import subprocess
import sys

import pytest

pytest_plugins = ["pytester"]

# Tests run side by side, so each keeps to one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# As in a search. Compiling a game spends a seventh of its time on the usual collections.
gc.set_threshold(50_000, 10, 20)

# A shell starts a background job with SIGINT ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cli(tmp_path):
    """Runs `verify` as a user would, in an empty folder."""

    def run(*arguments):
        command = [sys.executable, "-m", "verify", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert "Traceback (most recent" not in done.stderr, done.stderr
        return done

    return run
