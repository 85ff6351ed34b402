"""Wall time and peak memory of what users call, start-up included, beside the aims. Run it on a quiet machine."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

VERIFY = [str(Path(sys.executable).with_name("verify"))]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
EASY = ["prove", "log(1+x) >= x - x^2", "--given", "x >= -1/2"]
PAPER = Path(__file__).resolve().parents[1] / "examples/paper"
HOLDING = "'learner.py:Exp3', bound='exp3/regret'"
LEARNER = """
import math
import random

class Uniform:
    def __init__(self, arms, horizon, seed):
        self.arms, self.random = arms, random.Random(seed)

    def select(self):
        return self.random.randrange(self.arms)

    def update(self, arm, gain):
        pass

class Exp3:
    def __init__(self, arms, horizon, seed):
        self.arms, self.random, self.scores = arms, random.Random(seed), [0.0] * arms
        self.gamma = min(1, math.sqrt(arms * math.log(arms) / ((math.e - 1) * horizon)))

    def select(self):
        top = max(self.scores)
        weights = [math.exp(score - top) for score in self.scores]
        total = sum(weights)
        self.p = [(1 - self.gamma) * weight / total + self.gamma / self.arms for weight in weights]
        return self.random.choices(range(self.arms), self.p)[0]

    def update(self, arm, gain):
        self.scores[arm] += self.gamma * gain / (self.arms * self.p[arm])
"""


class Row(NamedTuple):
    name: str
    label: str
    command: list[str]
    aim: float | None = None
    repeats: int = 1
    status: int = 0


def forget_papers():
    # Imported late, since a child's peak memory is at least that of its parent.
    from verify.runner.digests import our_digest
    from verify.support.installation import cache_folder

    for purpose in ("papers", "links"):
        shutil.rmtree(cache_folder(purpose, our_digest()))


def measure(row, folder):
    """The median of the wall times and of the CPU times, and the memory of the largest process."""
    wall, cpu = [], []
    for _ in range(row.repeats):
        if row.name == "paper":
            forget_papers()
        start = time.perf_counter()
        process = subprocess.Popen(row.command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall.append(time.perf_counter() - start)
        cpu.append(usage.ru_utime + usage.ru_stime)
        if (status := os.waitstatus_to_exitcode(status)) != row.status:
            sys.exit(f"{row.command} ended with status {status}, not {row.status}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return statistics.median(wall), statistics.median(cpu), megabytes


def write_inputs(folder):
    for count in (100, 1000):
        claims = (
            {"id": f"c{k}", "claim": f"log(x) <= x/{k} + log({k}) - 1", "given": ["x > 0"]} for k in range(1, count + 1)
        )
        (folder / f"{count}.jsonl").write_text("\n".join(map(json.dumps, claims)))
    (folder / "learner.py").write_text(LEARNER)
    (folder / "D.csv").write_text("1,0\n0,1\n0.5,0.5\n0.25,0.75\n")
    (folder / "G.csv").write_text("1,0\n0.2,0.7\n")
    (folder / "test_plain.py").write_text("def test_nothing(): assert 1 < 2")
    (folder / "test_claim.py").write_text("import verify\nstep = verify.inequality('step', 'exp(x) >= 1 + x')")
    (folder / "test_audit.py").write_text(f"import verify\nclaim = verify.learner_claim({HOLDING})")


def rows():
    yield Row("help", "`verify --help`", [*VERIFY, "--help"], 0.3, 5)
    yield Row("list", "`verify list`", [*VERIFY, "list"], 0.3, 5)
    yield Row("prove", "An easy `verify prove`", [*VERIFY, *EASY], 0.5, 5)
    proving = f"import verify; verify.prove({EASY[1]!r}, given={EASY[3]!r})"
    yield Row("prove", "The same from Python", [sys.executable, "-c", proving], 0.5, 5)
    yield Row("pytest", "pytest with one claim", [*PYTEST, "test_claim.py"], repeats=5)
    yield Row("pytest", "pytest with no claim", [*PYTEST, "test_plain.py"], repeats=5)
    yield Row("pytest", "The same without the plugin", [*PYTEST, "test_plain.py", "-p", "no:bandit_verify"], repeats=5)
    for count in (100, 1000):
        yield Row("files", f"A file of {count:,} inequalities", [*VERIFY, "run", f"{count}.jsonl"])
    yield Row("paper", "`verify paper` on the example", [*VERIFY, "paper", str(PAPER)], repeats=3, status=1)
    line = ["--body", "0 <= x <= 1", "--f", "abs(x - 1/3)", "--eps", "0.01"]
    yield Row("mass", "`verify mass`, n = 1, with the search for g", [*VERIFY, "mass", *line], repeats=3)
    for horizon in (10**5, 10**7):
        game = ["simulate", "ghp", "--points", "D.csv", "--gains", "G.csv", "--horizon", str(horizon), "--trials", "32"]
        yield Row("simulate", f"`verify simulate ghp`, 32 trials of {horizon:,} rounds", [*VERIFY, *game], repeats=3)
    audit = [*VERIFY, "audit", "--bound", "exp3/regret"]
    yield Row("audit", "`verify audit`, refuting uniform play", [*audit, "learner.py:Uniform", "--arms", "2"], status=1)
    yield Row("audit", "`verify audit` of an Exp3 that holds", [*audit, "learner.py:Exp3"], 10)
    auditing = f"import verify; assert verify.audit({HOLDING}).verdict == 'supported'"
    yield Row("audit", "The same from Python", [sys.executable, "-c", auditing], 10)
    yield Row("audit", "The same under pytest, which is quick by default", [*PYTEST, "test_audit.py"], 10)
    for profile, aim in (("quick", 60), ("standard", 300)):
        yield Row(profile, f"`verify run`, {profile}", [*VERIFY, "run", "--profile", profile, "--out", profile], aim)
        yield Row(profile, "`verify check` of that run", [*VERIFY, "check", profile])


def main():
    names = list(dict.fromkeys(row.name for row in rows()))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these rows: {', '.join(names)}")
    chosen = set(parser.parse_args().names or names)
    if unknown := chosen.difference(names):
        parser.error(f"no row is named {min(unknown)}: choose from {', '.join(names)}")
    with tempfile.TemporaryDirectory() as name:
        write_inputs(folder := Path(name))
        print("| Work | Seconds | Aim | CPU s | MB |\n|---|---|---|---|---|")
        for row in (row for row in rows() if row.name in chosen):
            seconds, cpu, megabytes = measure(row, folder)
            aim = "" if row.aim is None else f"{row.aim:.3g}{'' if seconds <= row.aim else ' MISSED'}"
            print(f"| {row.label} | {seconds:.3g} | {aim} | {cpu:.3g} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
