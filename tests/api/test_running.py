"""Runs as users see them: output, exit status, files, and what happens when things go wrong."""

import errno
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import strategies as st
from msgspec.structs import replace

import verify
from verify.api.catalogue import departure
from verify.api.results import worst_status
from verify.support.files import file_stem

HEADER = "import os, signal, time\nfrom pathlib import Path\nfrom verify import at_most, claim\n"
HURRY = "signal.setitimer(signal.ITIMER_PROF, signal.getitimer(signal.ITIMER_PROF)[0] / 100)"
"""If there is a limit on CPU time, it comes a hundred times as soon."""


def claims_file(folder, **bodies):
    parts = (f"@claim('t/{id}', every=lambda: [1])\ndef {id}(n: int):\n    {body}\n" for id, body in bodies.items())
    path = folder / "claims.py"
    path.write_text(HEADER + "".join(parts))
    return path


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_claim_over_a_choice_of_strategies_reaches_its_worker(tmp_path):
    @verify.claim("either", over=st.just(1) | st.recursive(st.integers(2, 3), lambda smaller: smaller.map(abs)))
    def either(n: int):
        """It is at most 2."""
        return verify.at_most(n, 2)

    assert [result.verdict for result in verify.run(either, profile="quick", out=tmp_path)] == ["refuted"]


def test_one_bad_claim_does_not_stop_the_rest(tmp_path, cli):
    path = claims_file(
        tmp_path,
        raises="return 1 / 0",
        spins=f"{HURRY}\n    while True: pass",
        dies="os._exit(3)",
        chatty="print('noise'); os.write(1, b'noise'); return at_most(n, 1)",
        false="return at_most(n, 0)",
    )
    done = cli("run", path, "--json", "--budget", "0.2", "--out", "out")
    lines = {line["id"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert [line["verdict"] for line in lines.values()] == ["undecided"] * 3 + ["proved", "refuted"]
    assert lines["t/false"]["witness"] == 1
    assert done.returncode == 1
    assert "ZeroDivisionError" in (tmp_path / lines["t/raises"]["certificate"]).read_text()
    assert "overran" in (tmp_path / lines["t/spins"]["certificate"]).read_text()
    assert cli("check", "out", "--claims", path).returncode == 0
    assert cli("check", "out").returncode == 1
    assert cli("report", "out").returncode == 1
    assert "the checker rejects it" in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("signal.signal(signal.SIGPROF, signal.SIG_IGN)\n    while True: pass", "overran"),
        ("time.sleep(1000)", "hung"),
    ],
)
def test_a_claim_that_cannot_be_interrupted_is_killed(tmp_path, monkeypatch, body, reason):
    monkeypatch.setattr("verify.runner.workers._START_UP_SECONDS", -4)
    monkeypatch.setattr("verify.runner.workers._IDLE_SECONDS", 3 if reason == "hung" else 60)
    [result] = verify.run(claims_file(tmp_path, stuck=body), budget=0.01, out=tmp_path / "out")
    assert result.verdict == "undecided"
    assert reason in result.certificate.evidence.reason


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_with_only_the_rest(tmp_path, cli, how):
    path = claims_file(
        tmp_path,
        first="return at_most(n, 1)",
        second="Path('began').touch()\n    while not Path('go').exists(): time.sleep(0.05)\n    return at_most(n, 1)",
    )
    process = subprocess.Popen([sys.executable, "-m", "verify", "run", path, "--jobs", "1"], cwd=tmp_path)
    wait_for((tmp_path / "began").exists)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(how)
    assert process.wait() != 0
    wait_for(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    [first] = tmp_path.glob("certificates/runs/*/*.json")
    before = first.stat().st_mtime_ns
    (tmp_path / "go").touch()
    assert cli("run", path, "--resume").returncode == 0
    assert first.stat().st_mtime_ns == before
    assert sorted(path.name for path in first.parent.glob("*.json")) == ["t--first.json", "t--second.json"]


def test_a_full_disk_leaves_finished_certificates_whole(tmp_path, monkeypatch):
    path = claims_file(tmp_path, first="return at_most(n, 1)", second="return at_most(n, 2)")
    out = tmp_path / "out"

    def sync(_):
        if any(out.glob("*.json")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        with pytest.raises(OSError, match=r"No space left.*second"):
            verify.run(path, out=out, jobs=1)
    assert [path.name for path in out.iterdir()] == ["t--first.json"]
    assert verify.run(path, out=out, resume=True).exit_status == 0
    assert len(verify.check(out, claims=path).checked) == 2


def test_no_run_overwrites_another_or_a_users_file(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    first, second = (verify.run(verify.inequality("same", text), out=tmp_path) for text in ("1 < 2", "2 < 1"))
    assert [checked.certificate.verdict for checked in verify.check(tmp_path)] == ["proved", "refuted"]
    assert (tmp_path / "report.html").read_text() == "mine"
    assert first.report == second.report


def test_an_id_cannot_steer_a_file_out_of_its_folder():
    ids = ["../../x", "/etc/x", "..", "a\\b", "a/b", "a--b", "A/b", "a b", "x" * 200, "C:x", ".hidden", "η"]
    stems = [file_stem(id) for id in ids]
    assert len({stem.lower() for stem in stems}) == len(ids)
    assert all(stem[0].isalnum() and len(stem) <= 200 and not set(stem) & set("/\\:") for stem in stems)


def test_bad_input_outranks_refuted_outranks_undecided():
    assert [worst_status(statuses) for statuses in ([0, 3], [3, 1], [1, 2, 3], [])] == [3, 1, 2, 0]


@pytest.mark.parametrize(
    ("claim", "expect", "status"),
    [("2 < 1", "refuted", 0), ("1 < 2", "refuted", 1), ("2 < 1", "proved", 1)],
)
def test_an_expected_verdict_sets_only_the_exit_status(tmp_path, claim, expect, status):
    run = verify.run(verify.inequality("t", claim, expect=expect), out=tmp_path)
    assert run["t"].verdict == ("proved" if claim == "1 < 2" else "refuted")
    assert run.exit_status == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "be/n1-mas/x"], "did you mean"),
        (["run", "missing.toml"], "missing.toml"),
        (["run", "broken.py"], "broken.py, line 2: NameError"),
        (["run", "empty.py"], "no claims"),
        (["run", "--budget", "nan"], "budget"),
        (["run", "--resume"], "no run"),
        (["run", "be/n1-log", "--out", "empty.py/x"], "cannot make the folder"),
        (["check", "nowhere"], "nowhere"),
        (["check", "."], "no certificate"),
        (["show", "be/"], "only the start"),
        (["report", "empty.py"], "not a folder"),
    ],
)
def test_bad_input_gets_a_message(tmp_path, cli, arguments, message):
    (tmp_path / "broken.py").write_text("x = 1\ny = z\n")
    (tmp_path / "empty.py").write_text("")
    done = cli(*arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_project_may_have_its_own_module_named_algorithms(tmp_path, cli):
    (tmp_path / "algorithms.py").write_text("LIMIT = 1")
    path = claims_file(tmp_path, mine="import algorithms, bandit_algorithms; return at_most(n, algorithms.LIMIT)")
    assert cli("run", path).returncode == 0
    assert "PROVED" in cli("show", "t/mine").stdout


def test_resuming_does_again_what_was_edited_even_beside_a_verify_py(tmp_path):
    (tmp_path / "verify.py").touch()
    for limit, verdict in ((1, "proved"), (0, "refuted")):
        path = claims_file(tmp_path, edited=f"return at_most(n, {limit})")
        assert verify.run(path, out=tmp_path / "out", resume=True)["t/edited"].verdict == verdict


def test_a_script_may_define_its_claims_with_postponed_annotations(tmp_path):
    script = (
        "from __future__ import annotations\nimport dataclasses, fractions, verify\n"
        "@dataclasses.dataclass\nclass Case: x: fractions.Fraction\n"
        "@verify.claim('t', every=[(Case(1),)])\ndef t(case: tuple[Case]): return verify.at_most(case[0].x, 1)\n"
        "print(verify.run(t)['t'].verdict)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "proved\n"


def test_a_catalogue_id_on_something_else_is_pointed_out(tmp_path):
    [entry] = verify.list_claims("ghp/final-step/repaired")
    forged = verify.run(verify.inequality(entry.id, "1 < 2"), out=tmp_path)
    [checked] = verify.check(tmp_path)
    assert "statement is NOT" in checked.warning
    assert "statement is NOT" in forged.report.read_text()
    assert "notes are not" in departure(replace(checked.certificate, statement=entry.statement))
    assert not departure(replace(checked.certificate, statement=entry.statement, about=entry.about))


def test_claims_run_on_a_cluster_that_loses_a_worker(tmp_path):
    from distributed import LocalCluster

    marker = tmp_path / "killed"
    kill = (
        f"if not Path({str(marker)!r}).exists(): Path({str(marker)!r}).touch(); os.kill(os.getppid(), 9); time.sleep(9)"
    )
    path = claims_file(tmp_path, fatal=f"{kill}\n    return at_most(n, 1)", false="return at_most(n, 0)")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        run = verify.run(path, scheduler=cluster.scheduler_address, out=tmp_path / "out")
    assert marker.exists()
    assert [result.verdict for result in run] == ["proved", "refuted"]
