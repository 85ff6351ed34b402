"""The compiled simulator beside optimised C and river, with random draws and the adversary included.

Needs a C compiler. Times are CPU time, the best of three runs; the comparison of cores uses the wall clock.
"""

import os
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
from river import bandit

from bandit_algorithms.learners import GHP, Exp3, Learner
from verify.support.parallel import cores
from verify.trials.simulation.game import Match
from verify.trials.simulation.script import repeating
from verify.trials.simulation.trials import play_trials

TUNED_FOR = 10**7
MANY = 16
GHP_SIZES = [(2, 4, 10**6, 4), (3, 8, 10**6, 4), (5, 32, 200_000, 2), (10, 1024, 10_000, 2)]
"""Dimension, points, rounds, and the target for many trials."""


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(3))


def against_first_axis(learner: Learner, rounds: int) -> Match:
    script = repeating(np.eye(learner.dimension)[:1])
    Match(learner, script, 1).regrets([0])  # Compiles.
    return Match(learner, script, rounds)


def ghp(n: int, size: int, horizon: int = TUNED_FOR) -> GHP:
    """The baseline's kind of decision set. A trial may run for fewer rounds than it is tuned for, as there."""
    return GHP(np.vstack([np.eye(n), np.random.default_rng(0).random((size - n, n))]), horizon)


def ours(learner: Learner, rounds: int, trials: int) -> float:
    match = against_first_axis(learner, rounds)
    return 1e9 * seconds(lambda: play_trials(match, range(trials))) / (rounds * trials)


def in_c(program: Path, n: int, size: int, rounds: int) -> float:
    command = [str(program), str(n), str(size), str(rounds)]
    return min(float(subprocess.check_output(command).split()[0]) for _ in range(3))


def in_river(arms: int, rounds: int = 20_000) -> float:
    def play() -> None:
        policy, ids = bandit.Exp3(gamma=Exp3(arms, TUNED_FOR).gamma, seed=0), list(range(arms))
        for _ in range(rounds):
            arm = policy.pull(ids)
            policy.update(arm, float(arm == 0))

    return 1e9 * seconds(play) / rounds


def row(work: str, baseline: str, theirs: float, mine: float, target: float) -> None:
    goal = f"{target:g}× {'met' if theirs / mine >= target else 'MISSED'}"
    print(f"| {work} | {baseline} | {theirs:,.1f} | {mine:,.1f} | {theirs / mine:,.2f}× | {goal} |", flush=True)


def speed() -> None:
    print("| Work | Baseline | Its ns a round | Ours | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("ghp_scalar.c"), Path(folder, "ghp_scalar")
        flags = ["-O3", "-march=native", "-ffast-math"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, str(source), "-o", str(program), "-lm"], check=True)
        for n, size, rounds, target in GHP_SIZES:
            theirs = in_c(program, n, size, rounds)
            row(f"GH.P, n = {n}, {size} points, {MANY} trials", "C", theirs, ours(ghp(n, size), rounds, MANY), target)
            row(f"GH.P, n = {n}, {size} points, one trial", "C", theirs, ours(ghp(n, size), rounds, 1), 0.8)
    for arms in 2, 10, 100:
        theirs = in_river(arms)
        row(f"Exp3, K = {arms}, {MANY} trials", "river", theirs, ours(Exp3(arms, TUNED_FOR), 200_000, MANY), 100)
        row(f"Exp3, K = {arms}, one trial", "river", theirs, ours(Exp3(arms, TUNED_FOR), 10**6, 1), 100)
    if cores() > 1:
        match, seeds = against_first_axis(ghp(3, 8), 500_000), range(128)
        one, two = (seconds(lambda j=jobs: play_trials(match, seeds, jobs=j), time.perf_counter) for jobs in (1, 2))
        row("GH.P, n = 3, 8 points, two cores", "one core", *(1e9 * t / (500_000 * 128) for t in (one, two)), 1.8)


def memory() -> None:
    print("\n| GH.P, n = 2, 4 points: horizon | Peak memory of a trial | Regret / bound |\n|--:|--:|--:|")
    for horizon in 10**5, 10**8:
        match = against_first_axis(learner := ghp(2, 4, horizon), horizon)
        tracemalloc.start()
        [regret] = match.regrets([0])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {horizon:,} | {peak / 2**20:.2f} MiB | {regret / (learner.tuned_bound or 1):.4f} |")


if __name__ == "__main__":
    speed()
    memory()
