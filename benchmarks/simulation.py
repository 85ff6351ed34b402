"""The compiled simulator beside optimised C, river and mabwiser, with random draws and the adversary included.

Times are CPU time, the best of three runs; the comparison of cores uses the wall clock.
"""

import operator
import os
import random
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from mabwiser.mab import MAB, LearningPolicy
from river import bandit, optim, stats, utils

from bandit_algorithms.learners import GHP, Exp3, Learner
from bandit_algorithms.reference.names import REFERENCES
from verify import Adversary, Arms, Box, Game, Phase, simulated
from verify.claims.games import Contexts
from verify.support.parallel import cores
from verify.trials.simulation.lane_match import LaneMatch
from verify.trials.simulation.phase_tables import repeating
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


def against_first_axis(learner: Learner, rounds: int) -> LaneMatch:
    phase_table = repeating(np.eye(learner.dimension)[:1])
    LaneMatch(learner, phase_table, 1).regrets([0])  # Compiles.
    return LaneMatch(learner, phase_table, rounds)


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


def beside_c() -> None:
    if not (compiler := shutil.which(os.environ.get("CC", "cc"))):
        print("| GH.P | C: skipped, as there is no C compiler | | | | |")
        return
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("ghp_scalar.c"), Path(folder, "ghp_scalar")
        flags = ["-O3", "-march=native", "-ffast-math"]
        subprocess.run([compiler, *flags, str(source), "-o", str(program), "-lm"], check=True)
        for n, size, rounds, target in GHP_SIZES:
            theirs = in_c(program, n, size, rounds)
            row(f"GH.P, n = {n}, {size} points, {MANY} trials", "C", theirs, ours(ghp(n, size), rounds, MANY), target)
            row(f"GH.P, n = {n}, {size} points, one trial", "C", theirs, ours(ghp(n, size), rounds, 1), 0.8)


def speed() -> None:
    print("| Work | Baseline | Its ns a round | `verify` | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    beside_c()
    for arms in 2, 10, 100:
        theirs = in_river(arms)
        row(f"Exp3, K = {arms}, {MANY} trials", "river", theirs, ours(Exp3(arms, TUNED_FOR), 200_000, MANY), 100)
        row(f"Exp3, K = {arms}, one trial", "river", theirs, ours(Exp3(arms, TUNED_FOR), 10**6, 1), 100)
    if cores() > 1:
        match, seeds = against_first_axis(ghp(3, 8), 500_000), range(128)
        one, two = (seconds(lambda j=jobs: play_trials(match, seeds, jobs=j), time.perf_counter) for jobs in (1, 2))
        row("GH.P, n = 3, 8 points, two cores", "one core", *(1e9 * t / (500_000 * 128) for t in (one, two)), 1.8)


ARMS, FEATURES, DIMENSION = 10, 5, 10


def bernoulli_game(rounds: int) -> Game:
    means = tuple(Fraction(arm + 1, ARMS + 1) for arm in range(ARMS))
    return Game(Arms(ARMS), rounds, Adversary((Phase((means,), bernoulli=True),)), against=ARMS - 1)


def contextual_game(rounds: int) -> Game:
    ends = exactly(np.random.default_rng(0).integers(0, 12, (33, FEATURES)), 30)
    phase = Phase(ends[:1], bernoulli=True, contexts=(tuple(zip(ends[1::2], ends[2::2], strict=True)),))
    return Game(Contexts(ARMS, FEATURES), rounds, Adversary((phase,)), dynamic=True)


def linear_game(rounds: int) -> Game:
    rows = exactly(np.random.default_rng(0).integers(-9, 10, (7, DIMENSION)), 30)
    return Game(Box(DIMENSION, Fraction(-1), Fraction(1)), rounds, Adversary((Phase(rows),)))


def exactly(numerators: np.ndarray, denominator: int) -> tuple[tuple[Fraction, ...], ...]:
    return tuple(tuple(Fraction(int(entry), denominator) for entry in row) for row in numerators)


def river_bandit(make: Callable[[], Any]) -> Callable[[int], None]:
    def play(rounds: int) -> None:
        policy, arms, uniform = make(), list(range(ARMS)), random.Random(0).random
        for _ in range(rounds):
            arm = policy.pull(arms)
            policy.update(arm, uniform() < (arm + 1) / (ARMS + 1))

    return play


def river_linucb(rounds: int) -> None:
    policy, arms, uniform = bandit.LinUCBDisjoint(seed=0), list(range(ARMS)), random.Random(0).random
    for _ in range(rounds):
        context = {feature: uniform() for feature in range(FEATURES)}
        arm = policy.pull(arms, context=context)
        policy.update(arm, context, float(uniform() < context[arm % FEATURES]))


def river_optimiser(kind: Callable[[], Any]) -> Callable[[int], None]:
    """The same game: it also keeps the point in the box, and adds up the gains."""
    rows = [{i: -float(gain) for i, gain in enumerate(row)} for row in linear_game(1).adversary.phases[0].gains]

    def play(rounds: int) -> None:
        optimiser, x, lost = kind(), dict.fromkeys(range(DIMENSION), 0.0), 0.0
        for gradient in islice(cycle(rows), rounds):
            lost += sum(map(operator.mul, gradient.values(), x.values()))
            x = {i: -1.0 if v < -1 else 1.0 if v > 1 else v for i, v in optimiser.step(x, gradient).items()}

    return play


def mabwiser(policy: Any, *, contextual: bool = False) -> Callable[[int], None]:
    def play(rounds: int) -> None:
        learner, chance = MAB(list(range(ARMS)), policy), np.random.default_rng(0)
        learner.fit(list(range(ARMS)), [0] * ARMS, chance.random((ARMS, FEATURES)) if contextual else None)
        for _ in range(rounds):
            context = chance.random((1, FEATURES)) if contextual else None
            arm = learner.predict(context)
            learner.partial_fit([arm], [int(chance.random() < (arm + 1) / (ARMS + 1))], context)

    return play


def references() -> None:
    """Some rivals are only the nearest that a library has.

    Their contextual learners keep a model for each arm, and river's windows and discounts move only for the played arm.
    """
    window = partial(utils.Rolling, stats.Mean, window_size=1000)
    rivals = {
        "ucb1": {"river": river_bandit(partial(bandit.UCB, 1)), "mabwiser": mabwiser(LearningPolicy.UCB1())},
        "beta-thompson": {
            "river": river_bandit(partial(bandit.ThompsonSampling, seed=0)),
            "mabwiser": mabwiser(LearningPolicy.ThompsonSampling()),
        },
        "sw-ucb": {"river": river_bandit(lambda: bandit.UCB(1, window()))},
        "d-ucb": {"river": river_bandit(lambda: bandit.UCB(1, stats.EWMean(0.01)))},
        "linucb": {"river": river_linucb, "mabwiser": mabwiser(LearningPolicy.LinUCB(), contextual=True)},
        "linear-thompson": {"mabwiser": mabwiser(LearningPolicy.LinTS(), contextual=True)},
        "adagrad": {"river": river_optimiser(optim.AdaGrad)},
        "amsgrad": {"river": river_optimiser(partial(optim.AMSGrad, correct_bias=False))},
        "kl-ucb": {},
        "tsallis-inf": {},
    }
    games = {"arms": bernoulli_game, "contexts": contextual_game, "domain": linear_game}
    print(f"\n| Reference, {MANY} trials on one core | Baseline | Its ns a round | `verify` | Ratio | Target |")
    print("|---|---|--:|--:|--:|---|")
    for name, others in rivals.items():
        match = simulated(name).match(games[REFERENCES[name].plays](rounds := 50_000))
        mine = 1e9 * seconds(partial(play_trials, match, range(MANY))) / (rounds * MANY)
        for library, play in others.items():
            rounds = 200 if library == "mabwiser" or name == "linucb" else 10_000
            row(name, library, 1e9 * seconds(partial(play, rounds)) / rounds, mine, 100)
        if not others:
            print(f"| {name} | neither has it | | {mine:,.1f} | | |")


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
    references()
    memory()
