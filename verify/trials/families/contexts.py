"""Adversaries that show contexts: how the features are spread, scaled and correlated, and which of them matter."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from bandit_algorithms.rationals import scale
from verify.checker.rules import dot
from verify.claims.adversary import Phase
from verify.claims.games import Contexts, Vector
from verify.claims.trials import TrialStatement
from verify.trials.families.geometry import unit
from verify.trials.families.patterns import Family, Pattern, rounds_of

Floats = Sequence[float]
Pool = Sequence[tuple[Floats, Floats]]

_VARIANTS = ("noisy", "exact", "noisy and reversed", "exact and reversed")
_SEGMENTS = 12
_MOST_POOLS = 16


def contexts_family(statement: TrialStatement, decisions: Contexts, horizon: int) -> Family:
    names = _VARIANTS if not (statement.noise or statement.bernoulli) else [f"draw {k}" for k in range(1, 5)]
    return [(name, 0, list(_Features(statement, decisions, horizon, at).all())) for at, name in enumerate(names)]


class _Features:
    """Variants differ in their random numbers, in the order of the arms and of the features, and in noise."""

    def __init__(self, statement: TrialStatement, decisions: Contexts, horizon: int, variant: int) -> None:
        self.statement, self.size, self.horizon, self.variant = statement, decisions.dimension, horizon, variant
        self.arms, self.chance = min(decisions.count, _MOST_POOLS), random.Random(variant)

    def phase(self, theta: Floats, *pools: Pool, rounds: int | None = None) -> Phase:
        """Contexts are shortened to length 1, and turned round if the range does not hold their gain."""
        (low, high), order = self.statement.gains, -1 if self.variant >= 2 else 1
        side = high if high >= -low else low
        direction = unit(theta[::order])

        def legal(context: Floats) -> Vector:
            exact = tuple(Fraction(round(10**6 * x), 10**6) for x in context[::order])
            exact = unit(exact) if dot(exact, exact) > 1 else exact
            return scale(-1, exact) if low != -high and dot(direction, exact) < 0 else exact

        length = min(abs(side), self.statement.gradient or abs(side))
        contexts = tuple(tuple((legal(start), legal(end)) for start, end in pool) for pool in pools[::order])
        row = scale(length if side > 0 else -length, direction)
        return Phase((row,), rounds, bernoulli=not self.variant % 2, contexts=contexts)

    def feature(self, index: int, length: float = 1) -> Floats:
        return [length * (i == index % self.size) for i in range(self.size)]

    def direction(self) -> Floats:
        return _of_length(1, [self.chance.gauss(0, 1) for _ in range(self.size)])

    def positive(self) -> Floats:
        return _of_length(1, [self.chance.random() ** 3 for _ in range(self.size)])

    def across(self, theta: Floats) -> Floats:
        """A direction that gains nothing; 0 if there is only one feature."""
        other = self.direction()
        return _of_length(self.size > 1, _mix(1, other, -dot(other, theta), theta))

    def pool(self, draw: Callable[[], Floats], segments: int = _SEGMENTS) -> Pool:
        return [(draw(), draw()) for _ in range(segments)]

    def near(self, context: Floats) -> Pool:
        return self.pool(lambda: _mix(0.97, context, 0.03, self.direction()), 1)

    def last_is(self, best: Pool, others: Pool) -> list[Pool]:
        return [*[others] * (self.arms - 1), best]

    def all(self) -> Iterator[Pattern]:
        for name, theta, pools in self._steady():
            yield Pattern(name, [self.phase(theta, *pools)])
        first, last = self.feature(0), self.feature(-1)
        theta = _mix(0.4, first, 0.9, last)
        dull, rich = self.near(first), self.near(last)
        for name, share in (("a new feature appears early", 0.05), ("a new feature appears late", 0.5)):
            before = self.phase(theta, [(first, self.feature(0, 0.5))], rounds=rounds_of(share, self.horizon))
            yield Pattern(name, [before, self.phase(theta, *self.last_is(rich, dull))])
        before = self.phase(theta, *self.last_is(self.near(self.feature(0, 0.2)), rich), rounds=self.horizon // 3 + 1)
        yield Pattern("the arms trade contexts", [before, self.phase(theta, *self.last_is(rich, dull))])
        if self.statement.switches:
            yield from self._switching(self.statement.switches)

    def _steady(self) -> Iterator[tuple[str, Floats, Sequence[Pool]]]:
        pool, near, feature, direction, size = self.pool, self.near, self.feature, self.direction, self.size
        chance, theta = self.chance, direction()
        first, last, aside = feature(0), feature(-1), self.across(theta)
        yield "scattered contexts", theta, [pool(direction)]
        yield "one good arm", theta, self.last_is(near(theta), near(_mix(0.3, theta, 0.9, aside)))
        rising = [0.4 + 0.6 * (i == min(size, self.arms) - 1) for i in range(size)]
        own = [[(feature(arm, 1), feature(arm, 0.95))] for arm in range(self.arms)]
        yield "a feature for each arm", rising, own
        # The shared part gains a little, and the small differences decide.
        common = _mix(0.35, theta, 0.85, aside)
        yield "correlated features", theta, [pool(lambda: _mix(1, common, chance.uniform(-0.3, 0.3), theta))]
        ones = _of_length(1, [1.0] * size)
        opposed = _mix(1, first, -0.6, last)
        yield "features of opposite effect", opposed, [pool(lambda: _mix(0.75, ones, 0.35, direction()))]
        spreads = [10.0 ** -(3 * i / max(size - 1, 3)) for i in range(size)]
        uneven = pool(lambda: [spread * chance.uniform(-1, 1) for spread in spreads])
        yield "a small feature decides", feature(min(1, size - 1)), [uneven]
        yield "badly scaled features", ones, [uneven]
        yield "short contexts", theta, [pool(lambda: _of_length(0.2, direction()))]
        decoy = near(_mix(0.15, theta, 0.98, aside))
        yield "long decoys", theta, self.last_is(near(_of_length(0.5, theta)), decoy)
        yield (
            "a fair decoy",
            theta,
            self.last_is(near(_mix(0.8, theta, -0.6, aside)), near(_mix(0.5, theta, 0.8, aside))),
        )
        yield "a rare feature", _mix(0.3, first, 1, last), [[*list(near(first)) * (2 * self.arms), *near(last)]]
        yield "only the last feature counts", last, [pool(self.positive)]
        yield "negative weights", _of_length(-1, self.positive()), [pool(direction)]
        yield "a constant feature", _mix(0.6, first, 0.8, self.across(first)), [pool(self._with_constant)]
        gap = min(0.3, 3 * math.sqrt(size / self.horizon))
        rivals = (_mix(0.5 + gap, theta, 0.5, aside), _mix(0.5, theta, -0.5, aside))
        yield "small gap", theta, self.last_is(*([(each, _mix(0.999, each, 0, each))] for each in rivals))
        nothing = feature(0, 0)
        yield "zero and equal contexts", theta, [[(nothing, nothing), (ones, ones), *pool(direction, 2)]]

    def _with_constant(self) -> Floats:
        return _mix(0.7, self.feature(0), 0.7, self.across(self.feature(0)))

    def _switching(self, switches: int) -> Iterator[Pattern]:
        first, last, horizon = self.feature(0), self.feature(-1), self.horizon
        length, pool = -(-horizon // (switches + 1)), self.pool(self.positive)
        turned = last if self.size > 1 else self.feature(0, -1)
        yield Pattern("weights keep switching", [self.phase(each, pool, rounds=length) for each in (first, turned)])
        pools = self.last_is([(last, self.feature(-1, 0.95))], [(first, self.feature(0, 0.95))])
        for name, share in (("an idle feature rises early", 0.1), ("an idle feature rises late", 0.6)):
            before = self.phase(first, *pools, rounds=rounds_of(share, horizon))
            yield Pattern(name, [before, self.phase(_mix(0.4, first, 0.9, turned), *pools)])


def _mix(a: float, first: Floats, b: float, second: Floats) -> Floats:
    return [a * x + b * y for x, y in zip(first, second, strict=True)]


def _of_length(length: float, vector: Floats) -> Floats:
    norm = math.hypot(*vector) or 1
    return [length * x / norm for x in vector]
