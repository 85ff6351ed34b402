"""Many trials of one match, on this machine's cores or on a cluster."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from verify.support.limits import seldom_collecting
from verify.support.parallel import spread
from verify.support.progress import say
from verify.trials.simulation.lane_match import LaneMatch
from verify.trials.simulation.reference_match import ReferenceMatch

SECONDS_BETWEEN_REPORTS = 2.0
SHARES_FOR_EACH_JOB = 64
SHARES_FOR_A_CLUSTER = 1024


class _Abandoned(Exception):
    """The caller was interrupted, or another thread failed."""


class _Progress:
    def __init__(self, total_rounds: int) -> None:
        self.total_rounds, self.rounds, self.abandoned = total_rounds, 0, False
        self.started = self.reported = time.monotonic()
        self.lock = threading.Lock()

    def played(self, rounds: int) -> None:
        if self.abandoned:
            raise _Abandoned
        with self.lock:
            self.rounds += rounds

    def report(self) -> None:
        now, done = time.monotonic(), self.rounds / self.total_rounds
        if now - self.reported >= SECONDS_BETWEEN_REPORTS and done < 1:
            self.reported = now
            left = (now - self.started) * (1 / done - 1) if done else None
            say("compiling the game" if left is None else f"{done:.0%} of the rounds played, about {left:,.0f} s to go")


def play_trials(
    match: LaneMatch | ReferenceMatch, seeds: Sequence[int], *, jobs: int = 1, scheduler: str | None = None
) -> list[float]:
    """One regret for each seed, the same however the work is shared."""
    if not seeds:
        return []
    batches = -(-len(seeds) // match.games)
    most_shares = SHARES_FOR_A_CLUSTER if scheduler else SHARES_FOR_EACH_JOB * jobs if jobs > 1 else 1
    size = match.games * -(-batches // most_shares)
    shares = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    progress = _Progress(match.horizon * len(seeds))
    if scheduler:
        regrets: list[float] = []
        for values in spread(match.regrets, shares, scheduler=scheduler):
            regrets += values
            progress.played(match.horizon * len(values))
            progress.report()
        return regrets

    # The compiled loop releases the GIL, and threads start at once, where each process would load numba again.
    with seldom_collecting(), ThreadPoolExecutor(jobs) as pool:
        try:
            futures = [pool.submit(match.regrets, share, progress.played) for share in shares]
            while wait(futures, SECONDS_BETWEEN_REPORTS).not_done:
                progress.report()
            return [regret for future in futures for regret in future.result()]
        finally:
            progress.abandoned = True
            pool.shutdown(cancel_futures=True)
