"""Best-first search of the graph of goals. It counts steps and not time, so it takes the same path on any machine."""

import heapq
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

import msgspec

from verify.checker.proofs.limits import spend
from verify.claims.errors import Rejected
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Family, Goal, Hopeless, Move, open_goals

T = TypeVar("T")

STEP_PENALTY = 0.04
"""An attempt looks worse by this times the root of the steps spent on it."""
ATTEMPT_PENALTY = 0.25
"""And by this for each attempt at the same goal that came before it."""
SIDE_GOALS = 0.15
"""The weight of an attempt's other subgoals, beside the hardest."""
LEAST_COST = -0.9
"""A move that costs less is tried sooner, but what it leaves looks no easier."""
MAX_DEPTH = 30
MAX_GOALS = 6_000
"""Keeps the memory under a gigabyte, whatever the budget."""
LAST_RESORT_STEPS = 60


@dataclass
class Expansion:
    """One attempt at a goal: a move, with the subgoals that it leaves."""

    cost: float
    argument: Any
    subgoals: list["Node"]
    steps: int = 0

    @property
    def open(self) -> list["Node"]:
        return [node for node in self.subgoals if node.proof is None]

    @property
    def estimate(self) -> float:
        estimates = sorted((node.estimate for node in self.open), reverse=True)
        if not estimates:
            return -math.inf
        return self.cost + estimates[0] + SIDE_GOALS * sum(estimates[1:]) + STEP_PENALTY * math.sqrt(self.steps)


@dataclass(eq=False)
class Node:
    goal: Goal
    untried: list[tuple[float, int, Family | Move]]
    estimate: float
    attempts: list[Expansion] = field(default_factory=list)
    proof: Argument | None = None
    steps: int = 0
    last_resort_tried: bool = False

    @property
    def untried_estimate(self) -> float:
        return (
            self.goal.difficulty + self.untried[0][0] + ATTEMPT_PENALTY * len(self.attempts)
            if self.untried
            else math.inf
        )


class Search:
    def __init__(
        self,
        families: Callable[[Goal], Sequence[tuple[float, Family]]],
        accept: Callable[[Goal, Argument], bool],
    ) -> None:
        """No move of a family costs less than the number beside it."""
        self.families, self.accept = families, accept
        self.last_resort: Callable[[Goal], Argument | None] | None = None
        self.nodes: dict[Goal, Node] = {}
        self._order = count()

    def complete(self, template: T, solver_depth: Callable[[], int]) -> T | None:
        """Fill in every open goal, or return None when no move is left. Only the meter's exception stops it earlier.

        Goals above `solver_depth` may be handed to the last resort while there still are moves.
        """
        root = Expansion(0, template, [self._node(goal) for goal in open_goals(template)])
        while True:
            while root.open:
                node = max(root.open, key=lambda node: node.estimate)
                if node.estimate < math.inf and len(self.nodes) < MAX_GOALS:
                    self._advance(node, solver_depth(), 0)
                elif not self._last_resort_below(node, set()):
                    return None
            if all(self._confirm(node) for node in root.subgoals):
                filled: T = self._fill(template)
                return filled

    def _node(self, goal: Goal) -> Node:
        if goal not in self.nodes:
            untried = [(cost, next(self._order), family) for cost, family in self.families(goal)]
            # A family that is unusually cheap for this goal makes it look easier from the start.
            self.nodes[goal] = Node(goal, sorted(untried), goal.difficulty + min(0, min(untried)[0] - LEAST_COST))
        return self.nodes[goal]

    def _advance(self, node: Node, solver_depth: int, depth: int) -> None:
        spend(20)
        node.steps += 1
        if depth < solver_depth and (node.steps > LAST_RESORT_STEPS or not depth) and self._by_last_resort(node):
            return
        best = min(node.attempts, key=lambda attempt: attempt.estimate, default=None)
        if best is None or node.untried_estimate < best.estimate:
            self._try_next(node)
        elif best.open and best.estimate < math.inf:
            best.steps += 1
            if depth < MAX_DEPTH:
                self._advance(max(best.open, key=lambda node: node.estimate), solver_depth, depth + 1)
            else:
                node.attempts.remove(best)
        self._update(node)

    def _update(self, node: Node) -> None:
        node.estimate = min([node.untried_estimate, *(attempt.estimate for attempt in node.attempts)])
        for attempt in node.attempts:
            if not attempt.open:
                node.proof = self._fill(attempt.argument)
                return

    def _try_next(self, node: Node) -> None:
        if not node.untried:
            return
        # The option stays in line until its work is done, since the time may run out halfway.
        cost, _, option = node.untried[0]
        moves: list[Move] = []
        # A move that meets an overflow in its samples is just a move that fails.
        with suppress(Hopeless, Rejected, OverflowError):
            if isinstance(option, Move):
                self._attempt(node, cost, option.build())
            else:
                moves.extend(option(node.goal))
        heapq.heappop(node.untried)
        for move in moves:
            heapq.heappush(node.untried, (move.cost, next(self._order), move))

    def _attempt(self, node: Node, cost: float, argument: Argument) -> None:
        subgoals = [self._node(goal) for goal in dict.fromkeys(open_goals(argument))]
        is_new = all(subgoals != attempt.subgoals for attempt in node.attempts)
        if is_new and not _reaches(subgoals, node, set()):
            node.attempts.append(
                Expansion(max(cost, LEAST_COST) + ATTEMPT_PENALTY * len(node.attempts), argument, subgoals)
            )

    def _by_last_resort(self, node: Node) -> bool:
        if self.last_resort and node.proof is None and not node.last_resort_tried:
            node.last_resort_tried = True
            node.proof = self.last_resort(node.goal)
        return node.proof is not None

    def _last_resort_below(self, node: Node, seen: set[Node]) -> bool:
        """With no move left, try the last resort on this goal and on all below it."""
        if node not in seen and not self._by_last_resort(node):
            seen.add(node)
            if any(all(self._last_resort_below(each, seen) for each in attempt.open) for attempt in node.attempts):
                self._update(node)
        return node.proof is not None

    def _confirm(self, node: Node) -> bool:
        """Whether the checker accepts its proof. If not, the deepest move at fault is dropped."""
        if node.proof is not None and self.accept(node.goal, node.proof):
            return True
        for attempt in node.attempts:
            if not attempt.open:
                if all(self._confirm(each) for each in attempt.subgoals):
                    node.attempts.remove(attempt)
                break
        node.proof = None
        self._update(node)
        return False

    def _fill(self, template: Any) -> Any:
        if isinstance(template, Goal):
            return self.nodes[template].proof
        if isinstance(template, tuple):
            return tuple(map(self._fill, template))
        if isinstance(template, msgspec.Struct):
            return type(template)(*map(self._fill, msgspec.structs.astuple(template)))
        return template


def _reaches(nodes: list[Node], target: Node, seen: set[Node]) -> bool:
    for node in nodes:
        if node is target:
            return True
        if node not in seen and node.proof is None:
            seen.add(node)
            if any(_reaches(attempt.subgoals, target, seen) for attempt in node.attempts):
                return True
    return False
