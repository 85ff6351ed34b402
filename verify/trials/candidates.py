"""A game with the regrets that a search has seen in it, and what they promise."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from verify.checker.bounds import Terms
from verify.checker.games import adversary_class, is_fixed
from verify.checker.statistics import LEVEL, STAKES
from verify.claims.games import Game, Space
from verify.support.estimates import mean_of

_EVIDENCE = math.log(1 / LEVEL) + 1
PLAIN_TRIALS = 150
_SETTLING_TRIALS = 100

Rank = tuple[float, float]
"""What it would cost to refute a bound in a game, and then a tie-breaker. The lowest is the most promising."""


def is_random(game: Game) -> bool:
    return adversary_class(game.adversary) != "adaptive" and bool(game.noise or not is_fixed(game.adversary))


def kind_of(game: Game) -> str:
    """What a pass must cover. A learner can do well against all but one of these."""
    phases = game.adversary.phases
    if adversary_class(game.adversary) == "adaptive":
        return "adaptive"
    if adversary_class(game.adversary) == "stochastic":
        kind = "i.i.d." if is_random(game) else "constant"
    else:
        kind = "noisy changing" if is_random(game) else "changing"
    return f"{kind} (curved)" if any(phase.curves for phase in phases) else kind


@dataclass(eq=False)
class Candidate:
    terms: Terms
    cost: float
    """Of one trial."""
    regrets: list[float] = field(default_factory=list)

    @property
    def game(self) -> Game:
        return self.terms.game

    @cached_property
    def kind(self) -> str:
        return kind_of(self.game)

    @cached_property
    def is_two_sided(self) -> bool:
        """Can its regret be far below 0? Then a right learner's may vary by many times the bound."""
        return self.terms.least < -self.terms.most / 20

    def error(self) -> float:
        """A standard error of the mean, if regret is two-sided. Elsewhere high values are the sign of a fault."""
        count = len(self.regrets)
        if not self.is_two_sided or count < 2 or self.terms.failure is not None:
            return 0
        mean = sum(self.regrets) / count
        return math.sqrt(sum((regret - mean) ** 2 for regret in self.regrets) / (count - 1) / count)

    def level(self) -> float:
        """What the bound is about: the mean, less its error, or the quantile."""
        if self.terms.failure is None or self.terms.order:
            return sum(self.regrets) / len(self.regrets) - self.error()
        above = min(len(self.regrets) - 1, int(float(self.terms.failure) * len(self.regrets)))
        return sorted(self.regrets, reverse=True)[above]

    def share_of_bound(self) -> float:
        bound = float(self.terms.bound)
        return 1 + (self.level() - bound) / (abs(bound) or 1)

    def trials_to_refute(self) -> float:
        """If fresh trials go as these did."""
        if self.terms.order:
            return math.inf
        bound, least = float(self.terms.bound), float(self.terms.least)
        excused = float(self.terms.rounding) + self.error()
        values = [regret - excused for regret in self.regrets]
        if self.terms.failure is not None:
            allowed, seen = max(float(self.terms.failure), 1e-300), sum(v > bound for v in values) / len(values)
            if seen <= allowed:
                return math.inf
            rest = (1 - seen) * math.log((1 - seen) / (1 - allowed)) if seen < 1 else 0
            return max(1.0, _EVIDENCE / max(seen * math.log(seen / allowed) + rest, 1e-12))
        if sum(values) <= bound * len(values):
            return math.inf
        ratios = [max(value - least, 1e-300) / max(bound - least, 1e-100) for value in values]
        growth = max(sum(math.log(1 - s + s * ratio + 1e-300) for ratio in ratios) for s in map(float, STAKES))
        needed = max(1.0, _EVIDENCE * len(values) / max(growth, 1e-9))
        if isinstance(self.game.decisions, Space):  # There only a run of equal trials refutes.
            return max(needed, _EVIDENCE / math.log(2) + 1) if len(set(values)) == 1 else math.inf
        return needed

    def price(self) -> float:
        return self.cost * self.trials_to_refute()

    def effort_to_convince(self) -> float:
        """A slight violation in a short game may be cheap to confirm, but a plain one convinces more."""
        return self.price() * (1 + self.trials_to_refute() / PLAIN_TRIALS)

    def is_in_doubt(self) -> bool:
        """Was a trial above the bound, with too few others to say that the bound holds all the same?"""
        bound = float(self.terms.bound) + float(self.terms.rounding)
        if self.terms.order or max(self.regrets) <= bound:
            return False
        few = len(self.regrets) < _SETTLING_TRIALS
        if self.terms.failure is not None:
            return few and self.level() > bound
        mean = mean_of(self.regrets)
        return mean.value + (mean.error if few and not self.is_two_sided else -mean.error) > bound
