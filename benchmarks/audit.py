"""What the audit's harness adds to each round of river's Exp3. The target is at most half of river's own time."""

import random
import time
import tracemalloc
from contextlib import ExitStack
from itertools import product
from statistics import median
from typing import Any

from river.bandit import Exp3

import verify
from verify.claims.games import Game
from verify.trials.adversaries import stock_games
from verify.trials.auditing.finding_calls import find_calls
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.worker.learner import as_attributes
from verify.trials.auditing.worker.trial import BLOCK
from verify.trials.environment import Environment

ROUNDS = 40_000
REPEATS = 5
GAMMA = 0.01
CASES: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("constant gap", "", {}),
    ("noisy gap", "", {}),
    ("noisy gap", ", high probability", {"delta": 0.05}),  # Every arm's coin is then tossed.
    ("pays while unlikely", "", {}),
    ("constant gap", ", Gaussian rewards", {"rewards": "gaussian:0.1"}),
    ("noisy switches", "", {"switches": 9}),
    ("constant gap", ", delay 10", {"delay": 10}),
)
OTHER_GAMES: tuple[tuple[str, dict[str, Any]], ...] = (
    ("scattered contexts", {"contexts": 5, "arms": 5}),
    ("interior kink", {"convex": "ball:3", "feedback": "gradient"}),
    ("interior bowl", {"convex": "box:3", "functions": "strongly-convex:1"}),
    ("far kink", {"convex": "space:3", "feedback": "gradient"}),
)


def alone(arms: int) -> float:
    """CPU seconds in the barest loop."""
    learner, actions, gains = Exp3(gamma=GAMMA, seed=0), list(range(arms)), [0.0] * (arms - 1) + [1.0]
    start = time.process_time()
    for _ in range(ROUNDS):
        arm = learner.pull(actions)
        learner.update(arm, gains[arm])
    return time.process_time() - start


def game_named(pattern: str, statement: Any, rounds: int) -> Game:
    games = stock_games(statement, statement.decisions, rounds)
    return next(game for game in games if game.adversary.name.startswith(pattern))


def beside_river() -> None:
    print("| Arms | Adversary | river alone, µs a round | In the audit | Overhead, as a share of river's time |")
    print("|---|---|---|---|---|")
    for arms, (pattern, remark, options) in product((2, 10, 100), CASES):
        claim = verify.learner_claim(
            "river.bandit:Exp3",
            arms=arms,
            bound="T/2",
            adversary="adaptive",
            probabilities="probabilities",
            options={"gamma": GAMMA},
            **options,
        )
        game = game_named(pattern, claim.statement, ROUNDS)
        with ExitStack() as stack:
            harness, _ = claim.harnesses(stack)
            find_calls(harness, game, 0)
            pairs = []
            for _ in range(REPEATS):
                # Both processes count: the one that plays, checks the probabilities and adds up, and ours.
                start = time.process_time()
                harness.trials(game, [0])
                pairs.append((harness.playing_seconds + time.process_time() - start, alone(arms)))
            audited, bare = (1e6 * median(times) / ROUNDS for times in zip(*pairs, strict=True))
            print(f"| {arms} | {pattern}{remark} | {bare:.2f} | {audited:.2f} | {audited / bare - 1:.0%} |", flush=True)


def play_idly(pattern: str, options: dict[str, Any], rounds: int, *, traced: bool) -> float:
    """One action throughout. Returns the peak of memory in kB if it is traced, and else µs a round."""
    claim = verify.learner_claim("idle:Learner", bound="T/2", **options)
    setup = Harness(claim.statement, None).setup(game_named(pattern, claim.statement, rounds))  # type: ignore[arg-type]
    environment = Environment(as_attributes(setup["game"]), random.Random(0))
    action = 0 if "contexts" in options else [0.1, 0.2, 0.3]
    if traced:
        tracemalloc.start()
    start = time.process_time()
    for _ in range(rounds // BLOCK):
        for _ in range(BLOCK):
            environment.step(action)
        environment.settle()
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000 if traced else 1e6 * seconds / rounds


def of_the_environment() -> None:
    print("\n| Adversary | Game | µs a round | Peak memory in kB at T = 2,048 | At T = 20,480 |\n|---|---|---|---|---|")
    for pattern, options in OTHER_GAMES:
        short, long = (play_idly(pattern, options, rounds, traced=True) for rounds in (2048, 20_480))
        game = " ".join(f"--{name} {value}" for name, value in options.items())
        taken = play_idly(pattern, options, 20_480, traced=False)
        print(f"| {pattern} | `{game}` | {taken:.1f} | {short:.0f} | {long:.0f} |")


if __name__ == "__main__":
    beside_river()
    of_the_environment()
