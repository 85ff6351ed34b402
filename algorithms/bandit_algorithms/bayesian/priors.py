"""Priors over sequences of convex losses."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from msgspec import Struct

from bandit_algorithms.convex.bodies import Body
from bandit_algorithms.convex.functions import Function


class Shock(Struct, frozen=True):
    """A constant that may be added to a round's loss. It hides the loss, but cannot move its minimum."""

    size: Fraction
    probability: Fraction

    def in_words(self) -> str:
        return "{size} with probability {probability}"


NO_SHOCKS: tuple[Shock, ...] = (Shock(Fraction(0), Fraction(1)),)


class Phase(Struct, frozen=True, omit_defaults=True):
    """Consecutive rounds with one loss, to which each round adds an independent shock."""

    loss: Function
    rounds: int | None = None
    """None stands for all the rounds that the other phases leave."""
    shocks: tuple[Shock, ...] = NO_SHOCKS

    def in_words(self) -> str:
        noise = " plus a random constant ({shocks})" * (self.shocks != NO_SHOCKS)
        return (
            "ℓ(x) = {loss}" + noise + ("" if self.rounds is None else " for {rounds} round" + "s" * (self.rounds > 1))
        )

    def __post_init__(self) -> None:
        if self.rounds is not None and self.rounds < 1:
            raise ValueError(f"a phase lasts at least one round, not {self.rounds}")
        probabilities = [shock.probability for shock in self.shocks]
        if sum(probabilities) != 1 or min(probabilities) <= 0:
            raise ValueError("the probabilities of the shocks must be positive and add up to 1")
        if len({shock.size for shock in self.shocks}) < len(self.shocks):
            raise ValueError("two shocks have the same size")

    @property
    def mean_shock(self) -> Fraction:
        return sum((shock.size * shock.probability for shock in self.shocks), Fraction(0))


class Member(Struct, frozen=True):
    """A sequence of losses that the prior may draw. If its phases end before the game does, they repeat."""

    weight: Fraction
    phases: tuple[Phase, ...]

    def in_words(self) -> str:
        return "with weight {weight}, " + ("{phases}" if len(self.phases) == 1 else "in turn [{phases}]")

    def __post_init__(self) -> None:
        if self.weight <= 0:
            raise ValueError(f"a member's weight must be positive, not {self.weight}")
        if not self.phases:
            raise ValueError("a member needs a loss")
        if sum(phase.rounds is None for phase in self.phases) > 1:
            raise ValueError("only one phase of a member may leave its number of rounds open")


class Prior(Struct, frozen=True, omit_defaults=True):
    """One member is drawn before the game, with a probability proportional to its weight."""

    body: Body
    members: tuple[Member, ...]
    noise: Fraction = Fraction(0)
    """Each round also adds an independent constant with the triangular density on [−noise, noise]."""

    def in_words(self) -> str:
        noise = ", with triangular noise of at most {noise} in each round" * bool(self.noise)
        return "the body {body}, and a prior that draws the losses at the start" + noise + ": {members}"

    def __post_init__(self) -> None:
        if not self.members:
            raise ValueError("a prior needs a member")
        if self.noise < 0:
            raise ValueError(f"the noise cannot be negative, as {self.noise} is")

    @property
    def is_steady(self) -> bool:
        """Each member shows one loss for ever."""
        return not self.noise and all(len(each.phases) == 1 == len(each.phases[0].shocks) for each in self.members)


class Schedule:
    """Which phase of a member each round of a game falls in."""

    def __init__(self, phases: Sequence[Phase], horizon: int) -> None:
        left = max(0, horizon - sum(phase.rounds or 0 for phase in phases))
        lengths = [left if phase.rounds is None else phase.rounds for phase in phases]
        self._ends = list(accumulate(lengths))
        cycles, rest = divmod(horizon, self._ends[-1])
        self.totals = [
            cycles * length + min(length, max(0, rest - (end - length)))
            for length, end in zip(lengths, self._ends, strict=True)
        ]
        """How many rounds each phase has in all."""

    def phase_after(self, played: int) -> int:
        return bisect_right(self._ends, played % self._ends[-1])
