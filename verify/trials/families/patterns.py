"""Patterns of linear gains over time, which play one action off against another."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import isqrt
from typing import NamedTuple

from msgspec.structs import replace

from verify.claims.adversary import Phase
from verify.claims.games import Arms, ConvexSet, DecisionSet, Vector, action_count
from verify.claims.trials import TrialStatement
from verify.trials.families.gain_vectors import Bounded, Rivalry, rivalries

Level = int | str | Fraction


class Pattern(NamedTuple):
    name: str
    phases: list[Phase]
    hints: tuple[Vector, ...] = ()
    """On a convex set, points that may be the best."""


Family = Sequence[tuple[str, int, Sequence[Pattern]]]
"""Variants of the same patterns, each with its name and the action that it favours. The first pattern is steady."""


def rounds_of(share: float, horizon: int) -> int:
    return max(1, round(share * horizon))


def linear_family(statement: TrialStatement, decisions: Arms | Bounded, horizon: int) -> Family:
    family = []
    for rivalry in rivalries(statement, decisions):
        levels = Levels(rivalry, decisions, horizon)
        first, *others = levels.all()
        switching = levels.switching(statement.switches) if statement.switches else ()
        patterns = chain([first], switching, others[:8], levels.for_options(statement), others[8:])
        family.append((rivalry.name, rivalry.favourite, [Pattern(*pattern) for pattern in patterns]))
    return family


class Levels:
    """Levels are for the favourite, its rival and (as the rival's, unless given) the other arms."""

    def __init__(self, rivalry: Rivalry, decisions: DecisionSet, horizon: int) -> None:
        self.rivalry, self.decisions, self.horizon = rivalry, decisions, horizon
        self.actions = 2 if isinstance(decisions, ConvexSet) else action_count(decisions)

    def row(self, first: Level, second: Level, rest: Level | None = None) -> Vector:
        return self.rivalry.gains(Fraction(first), Fraction(second), Fraction(second if rest is None else rest))

    def steady(self, first: Level, second: Level, rest: Level | None = None, share: float | None = None) -> Phase:
        rounds = None if share is None else rounds_of(share, self.horizon)
        return Phase((self.row(first, second, rest),), rounds)

    def noisy(self, first: Level, second: Level) -> Phase:
        if isinstance(self.decisions, Arms):
            return Phase((self.row(first, second),), bernoulli=True)
        ups, downs = round(20 * Fraction(first)), round(20 * Fraction(second))
        return Phase((self.row(1, 0),) * ups + (self.row(0, 1),) * downs, pick="random")

    def all(self) -> Iterator[tuple[str, list[Phase]]]:
        steady, noisy, row, horizon = self.steady, self.noisy, self.row, self.horizon
        # About the gap that is hardest for a learner whose regret is √(KT).
        small = min(Fraction(1, 4), Fraction(max(1, isqrt(16 * 10**6 * min(self.actions, 16) // horizon)), 1000))
        yield "constant gap", [steady(1, 0)]
        yield "switch after 5%", [steady(0, 1, 0, share=0.05), steady(1, 0)]
        yield "switch after a third", [steady(0, 1, 0, share=1 / 3), steady(1, 0)]
        yield from self._adaptive()
        yield "noisy gap", [noisy("0.7", "0.3")]
        yield "quiet rise", [steady(0, "1/2", 0, share=0.1), steady(1, "1/2", 0)]
        yield "decoy", [steady(0, 0, share=0.1), steady(0, 1, 0, share=0.02), steady(1, "1/4", 0)]
        yield "half gap, high gains", [steady(1, "1/2")]
        yield "small gap", [steady(Fraction(1, 2) + small, "1/2")]
        yield "gap with drifting level", list(self._drifting(Fraction(1, 4)))
        yield "bad first impression", [Phase((row(0, "1/4"),), 3 * min(self.actions, 100)), steady(1, "1/4")]
        yield "noisy best, steady rest", [Phase((row(1, "1/5"), row(1, "1/5"), row(0, "1/5")), pick="random")]
        yield "quarter gap, low gains", [steady("1/4", 0)]
        yield "quarter gap, high gains", [steady(1, "3/4")]
        yield "alternation", [Phase((row("1/2", 0),), 1), Phase((row(0, 1, 0), row(1, 0)))]
        yield "switch after 15%", [steady(0, 1, share=0.15), steady(1, 0)]
        yield "late switch", [steady(0, "1/4", 0, share=0.7), steady(1, 0)]
        yield "noisy low gains", [noisy("0.3", "0.05")]
        yield "noisy high gains", [noisy("0.95", "0.7")]
        yield "noisy small gap", [noisy((1 + small) / 2, (1 - small) / 2)]
        yield "fair coins", [noisy("1/2", "1/2")]
        yield "switch after 1%", [steady(0, 1, share=0.01), steady(1, "1/10")]
        yield "quiet rise after a quarter", [steady(0, "1/4", share=0.25), steady(1, "1/4")]
        yield "silence, then a gap", [steady(0, 0, share=0.2), steady(1, "1/4")]
        yield "plenty, then a gap", [steady(1, 1, share=0.5), steady(1, 0)]
        yield "switch and back", [steady(1, 0, share=0.2), steady(0, 1, 0, share=0.3), steady(1, 0)]
        yield "blocks", [Phase((row(1, 0),), 2 * isqrt(horizon)), Phase((row(0, 1, 0),), isqrt(horizon))]
        yield "rare jackpot", [Phase((row(1, "1/20"),) + (row(0, "1/20"),) * 3, pick="random")]
        yield "fair coin against a small sure gain", [Phase((row(1, "1/50"), row(0, "1/50")), pick="random")]
        yield "noisy best, fair rest", [Phase((row(1, "2/5"), row(1, "2/5"), row(0, "2/5")), pick="random")]
        yield "close second", [steady(1, 1 - small, 0)]
        yield "all pay most", [steady(1, 1)]
        yield "all pay least", [steady(0, 0)]

    def switching(self, switches: int) -> Iterator[tuple[str, list[Phase]]]:
        """Where a change does not touch the action that is being played, only a learner that keeps looking finds it."""
        steady, even = self.steady, -(-self.horizon // (switches + 1))

        def lasting(rounds: int | None, *phases: Phase) -> list[Phase]:
            return [replace(phase, rounds=rounds) for phase in phases]

        def noisy(first: Level, second: Level, share: float | None = None) -> Phase:
            return replace(self.noisy(first, second), rounds=share and rounds_of(share, self.horizon))

        yield "unseen rise after 5%", [steady(0, "1/4", 0, share=0.05), steady(1, "1/4", 0)]
        yield "best keeps switching", lasting(even, steady(0, 1, 0), steady(1, 0))
        yield "unseen rises and falls", lasting(even, steady(0, "1/2", 0), steady(1, "1/2", 0))
        yield "unseen rise halfway", [steady(0, "1/2", 0, share=0.5), steady(1, "1/2", 0)]
        yield "noisy switches", lasting(even, noisy("0.2", "0.8"), noisy("0.8", "0.2"))
        yield "noisy unseen rise", [noisy("0.05", "0.4", 0.2), noisy("0.95", "0.4")]
        yield "best slips to second", [steady("3/5", 1, 0, share=0.4), steady("3/5", "1/5", 0)]
        yield "all fall, and the order turns", [steady("3/4", 1, share=0.4), steady("1/3", 0)]
        yield "all rise, and the order turns", [steady(0, "1/4", share=0.3), steady(1, "1/2")]
        yield "very late switch", [steady(0, 1, 0, share=0.9), steady(1, 0)]
        gap = min(Fraction(1, 2), Fraction(isqrt(64 * 10**6 * min(self.actions, 16) // even) + 1, 1000))
        above, below = Fraction(1, 2) + gap / 2, Fraction(1, 2) - gap / 2
        yield "small gap keeps switching", lasting(even, noisy(below, above), noisy(above, below))
        burst = [steady(0, 1, 0), steady(1, 0)] * min(switches // 2, 10)
        yield "burst of switches", [*lasting(isqrt(self.horizon), *burst), steady("1/4", "3/4", 0)]
        yield "brief dip of the best", [steady(1, "1/2", share=0.2), steady(0, "1/2", share=0.05), steady(1, "1/2")]

    def for_options(self, statement: TrialStatement) -> Iterator[tuple[str, list[Phase]]]:
        """What a law of rewards, gradient feedback or a delay calls for."""
        steady, row = self.steady, self.row
        if statement.noise or statement.bernoulli:
            spread = statement.noise / (statement.gains[1] - statement.gains[0]) if statement.noise else Fraction(1, 2)
            gap = min(
                Fraction(1), spread * Fraction(isqrt(36 * 10**6 * min(self.actions, 16) // self.horizon) + 1, 1000)
            )
            yield "gap hidden by the noise", [steady((1 + gap) / 2, (1 - gap) / 2)]
            yield "rare successes", [steady("0.1", "0.02")]
            yield "rare failures", [steady("0.98", "0.9")]
            yield "three levels", [steady("0.8", "0.6", "0.2")]
        if statement.subject and statement.subject.feedback == "gradient":
            yield "tiny gradients, then large", [steady(0, Fraction(1, 10**6), share=0.2), steady(1, 0)]
            yield "large gradients, then small", [steady(0, 1, share=0.01), steady("1/10", 0)]
            yield "rare large gradients", [Phase((row(1, 0), *[row(0, "1/6")] * 3))]
        if delay := statement.delay:
            yield "blocks as long as the delay", [Phase((row(1, 0),), delay + 1), Phase((row(0, 1, 0),), delay + 1)]
            yield "stale first impression", [Phase((row(0, 1, 0),), 2 * delay), steady(1, "1/4")]

    def _drifting(self, gap: Fraction) -> Iterator[Phase]:
        """The gap stays, while all gains rise and fall in ever longer phases, which misleads sample means."""
        for step in range(7):
            level = (1 - gap) * (step % 2 == 0)
            yield self.steady(level + gap, level, share=2 / 3 ** (7 - step) if step < 6 else None)

    def _adaptive(self) -> Iterator[tuple[str, list[Phase]]]:
        if isinstance(self.decisions, ConvexSet):
            return
        row, watch = self.row, self.rivalry.favourite
        if self.actions <= 128:
            punishing = tuple(row(0, 1) if action == watch else row(1, 0) for action in range(self.actions))
            yield "shuns the last action", [Phase(punishing, pick="last action")]
        rare, common = Fraction(1, 4 * self.actions), Fraction(9, 10)
        for name, pick in (("seldom played", "frequency"), ("unlikely", "probability")):
            lure = Phase((row(1, "1/2"), row(0, "1/2")), watch=watch, level=rare)
            yield f"pays while {name}", [replace(lure, pick=pick)]
            tease = Phase((row(1, 0), row(1, 1)), watch=watch, level=common)
            yield f"has a gap while {name}", [replace(tease, pick=pick)]
        yield "pays until trusted", [Phase((row(1, 0), row(0, 1, 0)), None, "frequency", watch, Fraction(2, 3))]
