"""What the audit's harness adds to each round of river's Exp3. The target is at most half of river's own time."""

import time
from contextlib import ExitStack
from itertools import product
from statistics import median

from river.bandit import Exp3

import verify
from verify.trials.adversaries import stock_games
from verify.trials.auditing.introduction import introduce

ROUNDS = 40_000
REPEATS = 5
GAMMA = 0.01
CASES = (("constant gap", None), ("noisy gap", None), ("noisy gap", 0.05), ("pays while unlikely", None))
"""An adversary, and δ. Under a high-probability bound every arm's coin is tossed."""


def alone(arms: int) -> float:
    """CPU seconds in the barest loop."""
    learner, actions, gains = Exp3(gamma=GAMMA, seed=0), list(range(arms)), [0.0] * (arms - 1) + [1.0]
    start = time.process_time()
    for _ in range(ROUNDS):
        arm = learner.pull(actions)
        learner.update(arm, gains[arm])
    return time.process_time() - start


def main() -> None:
    print("| Arms | Adversary | river alone, µs a round | In the audit | Overhead, as a share of river's time |")
    print("|---|---|---|---|---|")
    for arms, (pattern, delta) in product((2, 10, 100), CASES):
        claim = verify.learner_claim(
            "river.bandit:Exp3",
            arms=arms,
            bound="T/2",
            delta=delta,
            adversary="adaptive",
            probabilities="probabilities",
            options={"gamma": GAMMA},
        )
        games = stock_games(claim.statement, verify.Arms(arms), ROUNDS)
        with ExitStack() as stack:
            harness, _ = claim.harnesses(stack)
            introduce(harness, games[0], 0)
            game = next(game for game in games if game.adversary.name.startswith(pattern))
            pairs = []
            for _ in range(REPEATS):
                # Both processes count: the one that plays, checks the probabilities and adds up, and ours.
                start = time.process_time()
                harness.trials(game, [0])
                pairs.append((harness.playing_seconds + time.process_time() - start, alone(arms)))
            audited, bare = (1e6 * median(times) / ROUNDS for times in zip(*pairs, strict=True))
            name = f"{pattern}, high probability" if delta else pattern
            print(f"| {arms} | {name} | {bare:.2f} | {audited:.2f} | {audited / bare - 1:.0%} |", flush=True)


if __name__ == "__main__":
    main()
