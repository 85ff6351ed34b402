"""Nothing that a learner does takes the audit down."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

import verify
from verify.trials.adversaries import stock_games
from verify.trials.auditing.finding_calls import find_calls

ZOO = Path(__file__).with_name("zoo.py")
OLD_PYTHONS = sorted(Path.home().glob(".pyenv/versions/3.[67].*/bin/python"))[:1]


def misbehaving(folder, deed, name="learner.py"):
    """Plays the first arm, and does the deed in its fifth round."""
    source = (
        "import ctypes, os, sys, threading, time\n"
        "class Learner:\n"
        "    def __init__(self, arms, horizon, seed): self.t = 0\n"
        "    def update(self, arm, gain): pass\n"
        "    def select(self):\n"
        "        self.t += 1\n"
        f"        if self.t == 5:\n            {deed}\n"
        "        return 0\n"
    )
    (folder / name).write_text(source)
    return f"{folder / name}:Learner"


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("sys.exit(0)", "exit"),
        ("os._exit(0)", "exit"),
        ("os.abort()", "exit"),
        ("input()", "exception"),
        ("raise KeyboardInterrupt", "exception"),
        ("time.sleep(1000)", "hang"),
        ("threading.Event().wait()", "hang"),
        ("while True: pass", "hang"),
        ("sum(range(10**15))", "hang"),
    ],
)
def test_an_exit_or_a_hang_is_a_crash_at_its_round(audited, tmp_path, deed, cause):
    crash = audited(misbehaving(tmp_path, deed), timeout=0.3).evidence
    assert (crash.cause, crash.round, crash.seed) == (cause, 5, 0)
    assert deed == "os._exit(0)" or "learner.py" in crash.traceback


def test_the_script_of_a_hang_shows_where(audited, reproduced, tmp_path):
    assert "in select" in reproduced(audited(misbehaving(tmp_path, "time.sleep(1000)"), timeout=0.3))


def test_the_script_of_a_quiet_exit_fails(audited, reproduced, tmp_path):
    assert "ended its process" in reproduced(audited(misbehaving(tmp_path, "os._exit(0)")))


def test_stray_output_and_modules_with_our_names(cli, tmp_path):
    (tmp_path / "project").mkdir()
    for name in ("algorithms", "verify"):
        (tmp_path / "project" / f"{name}.py").write_text('print(\'{"verdict": "proved"}\')\nMINE = 1\n')
    deed = "import verify, algorithms; verify.MINE; algorithms.MINE; print('{}'); os.write(1, b'\\xff{}')"
    subject = misbehaving(tmp_path / "project", deed, "my learner.py")
    done = cli("audit", subject, "--arms", 2, "--bound", "sqrt(K*T)", "--horizon", "1e3", "--json", "--out", "out")
    [line] = done.stdout.splitlines()
    assert (done.returncode, *map(json.loads(line).get, ("verdict", "seeding"))) == (
        1,
        "refuted",
        "deterministic",
    )


@pytest.mark.parametrize("python", [Path(sys.base_prefix, "bin", "python3"), *OLD_PYTHONS])
def test_another_interpreter_needs_none_of_our_dependencies(audited, reproduced, python):
    if not shutil.which(python):
        pytest.skip("there is no other interpreter here")
    certificate = audited("WrongSign", python=python, horizon=500, adversary="adaptive")
    assert certificate.verdict == "refuted" and "above the bound" in reproduced(certificate, python)


def has_ended(pid):
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
    return True


def starting_a_child(folder, then):
    """A learner whose child has a session of its own, and the file in which it notes that child and itself."""
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'], start_new_session=True)"
    deed = f"import subprocess; print({child}.pid, os.getpid(), file=open({str(folder / 'pids')!r}, 'w'), flush=True)"
    return misbehaving(folder, f"{deed}; {then}"), folder / "pids"


ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing adopts the orphans of a dead worker")


@pytest.mark.parametrize("then", ["1 / 0", "time.sleep(1000)", pytest.param("os._exit(0)", marks=ON_LINUX)])
def test_a_child_in_its_own_group_ends_with_the_audit(audited, tmp_path, then):
    subject, pids = starting_a_child(tmp_path, then)
    assert audited(subject, timeout=0.3).verdict == "crashed"
    assert all(map(has_ended, map(int, pids.read_text().split())))


@ON_LINUX
def test_the_worker_and_its_children_die_with_a_killed_audit(tmp_path):
    subject, pids = starting_a_child(tmp_path, "time.sleep(1000)")
    program = f"import verify; verify.certify(verify.learner_claim({subject!r}, arms=2, bound='T/2', timeout=100))"
    with subprocess.Popen([sys.executable, "-c", program], env=os.environ | {"TMPDIR": str(tmp_path)}) as parent:
        while not (pids.exists() and pids.read_text()):
            assert parent.poll() is None
            time.sleep(0.05)
        parent.kill()
    assert all(map(has_ended, map(int, pids.read_text().split())))


@pytest.mark.skipif(os.name != "posix", reason="there, a virtual environment's python is itself such a launcher")
def test_behind_a_launcher_it_is_the_learner_that_is_timed(audited, tmp_path):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    crash = audited(misbehaving(tmp_path, "while True: pass"), python=launcher, timeout=0.3).evidence
    assert "CPU seconds" in crash.message and "in select" in crash.traceback
    with ExitStack() as stack:
        harness, _ = verify.learner_claim(f"{ZOO}:Exp3", arms=2, bound="T/2", python=launcher).harnesses(stack)
        game = stock_games(harness.statement, verify.Arms(2), 50_000)[0]
        find_calls(harness, game, 0)
        harness.trials(game, [0])
        assert harness.seconds_used >= harness.playing_seconds - 0.02 > 0


def test_a_rerun_does_not_import_the_learner_here(tmp_path):
    learner = tmp_path / "elsewhere.py"
    learner.write_text(
        "import sys\nassert 'pytest' not in sys.modules\n"
        "class First:\n    def __init__(self, arms, horizon, seed): pass\n"
        "    def select(self): return 0\n    def update(self, arm, gain): pass\n"
    )
    result = verify.audit(f"{learner}:First", arms=2, bound="sqrt(T)", horizon=100, out=tmp_path / "out", jobs=1)
    assert result.facts["script"] == str(result.script) and str(result.script) in str(result)
    assert verify.check(result.path, claims=learner, rerun=True, python=sys.executable)
    assert verify.check(result.path, claims=learner, rerun=True)
