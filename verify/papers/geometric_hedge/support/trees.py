"""Probabilities over the game tree of GH.P, against the worst adaptive adversary that has a given menu of gains."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from bandit_algorithms.arrays import Array, Number, as_array, largest
from verify.certificates.sides import margin_of
from verify.maths.comparison import Comparison, at_most, require
from verify.maths.reals import Real
from verify.trials.rounds.games import Match, require_quick
from verify.trials.rounds.replay import AS_PRINTED, GameConstants, Round, Rules, State

MAX_NODES = 5_000
MAX_DEPTH = 100

Event = Callable[[Round], list[Comparison]]
"""Relations about a whole game, given its last round. The event happens if all of them hold."""

Node = int | list[list[tuple[Number, "Node"]]]
"""A leaf's index; or for each gain on the menu, the probability of each draw and what follows it."""


def node_count(cells: int, gains: int, horizon: int, depth: int) -> int:
    """Rounds that must be replayed, or any number above `MAX_NODES` if they are more."""
    total, level = 0, 1
    for t in range(min(horizon, MAX_NODES + 1)):
        level *= cells * gains if t < depth else 1
        total += level
        if total > MAX_NODES:
            break
    return total


@dataclass(frozen=True)
class Ending:
    """How an event's relations turn out on one history."""

    relations: list[Comparison]

    @cached_property
    def fails(self) -> bool:
        return any(relation.holds() is False for relation in self.relations)

    @cached_property
    def closest(self) -> tuple[float, Comparison]:
        return min(((margin_of(relation), relation) for relation in self.relations), key=lambda pair: pair[0])


class Tree:
    """The histories of a match. All draws from the cluster count as one, and are replayed as a ball."""

    def __init__(self, match: Match, rules: Rules = AS_PRINTED) -> None:
        match.require_valid()
        self.constants = constants = GameConstants.of(match.game, rules, width=Fraction(2))
        self._horizon = constants.horizon
        self._depth = self._horizon if match.depth is None else match.depth
        self._gains = [as_array(gain) for gain in match.gains]
        self._commonest = int(np.argmax(constants.cells.counts))
        nodes = node_count(len(constants.cells.counts), len(self._gains), self._horizon, self._depth)
        require(nodes <= MAX_NODES, f"the game tree has at most {MAX_NODES:,} nodes")
        require(min(self._depth, self._horizon) <= MAX_DEPTH, f"at most {MAX_DEPTH} rounds are enumerated")
        require_quick(match.game, nodes)
        self.complete = self._depth >= self._horizon
        self.leaves: list[Round] = []
        self._root = self._grow(State.first(constants), 1)

    def _grow(self, state: State, t: int) -> Node:
        return [[self._follow(state, gain, cell, t) for cell in range(len(state.p))] for gain in self._gains]

    def _follow(self, state: State, gain: Array, cell: int, t: int) -> tuple[Number, Node]:
        points = state.constants.cells.points
        chance, played = state.p[cell], Round(state, gain, points[cell])
        if t < self._depth and t < self._horizon:
            return chance, self._grow(played.next_state(), t + 1)
        for _ in range(t, self._horizon):
            played = Round(played.next_state(), gain, points[self._commonest])
            chance *= played.state.p[self._commonest]
        self.leaves.append(played)
        return chance, len(self.leaves) - 1

    def expectation(self, payoffs: list[Number]) -> Number:
        """The most that the adversary can expect of a payoff on each leaf. Histories not followed pay nothing."""

        def value(node: Node) -> Number:
            if isinstance(node, int):
                return payoffs[node]
            return largest(np.array([sum(p * value(child) for p, child in draws) for draws in node]))

        return value(self._root)

    def probability(self, happens: list[bool]) -> Number:
        return self.expectation([fmpq(int(flag)) for flag in happens])

    def rarely_fails(self, event: Event, allowed: Real, about: str = "") -> list[Comparison]:
        """The event fails with probability at most `allowed`. Only certain failures count, so this can refute."""
        endings = [Ending(event(leaf)) for leaf in self.leaves]
        name = f"the probability of failure{about}" + ("" if self.complete else ", on the histories followed")
        claimed = at_most(self.probability([ending.fails for ending in endings]), allowed, name)

        # That probability is mostly 0, which steers no search. The history at the quantile tells how loose a bound is.
        def too_likely(limit: Ending) -> bool:
            as_close = [ending.closest[0] <= limit.closest[0] for ending in endings]
            return at_most(self.probability(as_close), allowed).holds() is False

        ordered = sorted(endings, key=lambda ending: ending.closest[0])
        place = bisect_left(ordered, True, key=too_likely)
        if place == len(ordered) or not (quantile := ordered[place].closest[1]).holds():
            return [claimed]
        return [claimed, Comparison(quantile.left, quantile.sign, quantile.right, f"{quantile.name}, at the quantile")]
