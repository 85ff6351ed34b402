"""Short games that show how fast a learner is, and what fixes its randomness."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from verify.checker.games import MAX_HORIZON
from verify.claims.games import Game
from verify.claims.trials import Seeding
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.libraries import library_of
from verify.trials.search import Crashed

_MEASURABLE_SECONDS = 0.05
_LONGEST_SEED_PROBE = 4096
_SEED_PROBE_SECONDS = 0.25
_REQUEST_SECONDS = 6e-4
_OTHER_SEEDS = 4
_QUICKEST_CLASS = 6e-6


@dataclass
class Speed:
    """In seconds."""

    build: float
    round: float
    probed_rounds: int
    rounded: Callable[[float], float]
    longest: int = MAX_HORIZON

    def cost(self, horizon: int) -> float:
        return self.build + horizon * self.round

    def horizon_within(self, seconds: float) -> int:
        return max(1, min(self.longest, int((seconds - self.build) / self.round)))

    def revise(self, rounds: int, seconds: float, *, cut: bool) -> None:
        """Some learners get slower as a game goes on. One that was cut short plays shorter games from then on."""
        if seconds > 1.8 * self.cost(rounds) + _MEASURABLE_SECONDS:
            self.longest = min(self.longest, max(1, rounds // 4)) if cut else self.longest
            self.round = self.rounded(max(self.round, seconds / max(rounds, 1) / (4 if cut else 1.5)))


def coarsely(seconds: float) -> float:
    """To a power of √2, so that the same machine mostly makes the same plan."""
    return float(2 ** (round(2 * math.log2(max(seconds, 1e-8))) / 2))


def by_class(seconds: float) -> float:
    """To 6 µs times a power of 4: wide classes, the first of which holds most learners in plain Python."""
    return float(_QUICKEST_CLASS * 4 ** max(0, math.ceil(math.log(max(seconds, 1e-8) / (1.5 * _QUICKEST_CLASS), 4))))


def measure(harness: Harness, game: Game, seed: int) -> Speed:
    def seconds(rounds: int) -> float:
        harness.trials(game, [seed], rounds=rounds)
        return harness.playing_seconds

    rounds = min(16, game.horizon)
    build = seconds(1)
    while (taken := seconds(rounds)) < _MEASURABLE_SECONDS + 2 * build and rounds < game.horizon:
        rounds = min(game.horizon, 4 * rounds)
    if taken < _MEASURABLE_SECONDS:
        taken = min(taken, seconds(rounds))
    # With the horizon given, a repeatable plan is worth more than one that fills the time.
    rounded = by_class if harness.statement.horizon else coarsely
    return Speed(rounded(build + _REQUEST_SECONDS), rounded(max(taken - build, taken / 4) / rounds), rounds, rounded)


def seeding_of(harness: Harness, game: Game, seed: int, speed: Speed) -> Seeding:
    """Seeds 1, 1, 2 should play the same, the same and differently, against the very same gains."""

    def play(seed: int, seed_globals: bool) -> object:
        rounds = min(
            game.horizon,
            max(speed.probed_rounds, min(64, speed.horizon_within(_SEED_PROBE_SECONDS))),
            _LONGEST_SEED_PROBE,
        )
        try:
            trials = harness.trials(
                game, [seed], rounds=rounds, seed_globals=seed_globals, adversary_seed=1, digest=True
            )
        except Crashed:
            if seed_globals:
                raise
            # A failure is worth more when a seed repeats it, and the search will meet it again.
            return object()
        return [trial["digest"] for trial in trials]

    by_library = library_of(harness.factory["classes"]) == "SMPyBandits"  # It has no other way to be seeded.
    first = play(seed, by_library)
    if any(play(seed, by_library) != first for _ in range(2)):
        return "global" if play(seed, True) == play(seed, True) == play(seed, True) else "unfixed"
    if any(play(seed + step, True) != first for step in range(1, _OTHER_SEEDS + 1)):
        return "own"
    with suppress(Crashed):  # That would be a failure of this look at its generators, and not of the learner.
        one, other = (harness.ask(game, each, "generators") for each in (seed + 1, seed + 2))
        if not (one["unseen"] or set(one["states"]) & set(other["states"])):
            return "deterministic"
    return "ignored"
