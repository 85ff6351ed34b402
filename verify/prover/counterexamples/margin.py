"""How close a point comes to breaking a claim. Evaluations steer the search and decide nothing."""

import math
from typing import Literal, NamedTuple

from flint import arb, ctx

from verify.maths.terms import Apply, Expression, Problem, Relation
from verify.prover.counterexamples.coordinates import NEAREST, Axes, Coordinates, place, size
from verify.prover.counterexamples.programs import Program, Values, may_hold
from verify.support.terms import is_strict, signed_addends

State = Literal["broken", "holds", "tie", "outside", "undefined"]

_RANKS: dict[State, int] = {"broken": 0, "holds": 0, "tie": 1, "outside": 2, "undefined": 3}
_ONE_SIDED = 1e3
"""Added to a margin whose terms all have one sign: it has no ratio, and is far from changing sign."""


class Evaluation(NamedTuple):
    state: State
    margin: float = 0.0
    """The logarithm of the ratio of the terms that favour the claim to those against it. Outside: how far."""
    goal: int = 0

    @property
    def score(self) -> tuple[int, float]:
        """Lower is nearer to a counterexample."""
        return _RANKS[self.state], self.margin

    @property
    def gap(self) -> float:
        """The size of the margin, at most 1: relative if it is a ratio, and otherwise absolute."""
        size = abs(self.margin)
        return math.exp(math.sinh(min(size - _ONE_SIDED, 0))) if size > _ONE_SIDED - 50 else min(size, 1.0)


def _terms(goal: Relation) -> list[Expression]:
    """They add up to the room that the goal leaves."""
    sign = 1 if goal.sign in (">", ">=") else -1
    signed = [*signed_addends(goal.left, sign), *signed_addends(goal.right, -sign)]
    return [term if sign > 0 else Apply("neg", (term,)) for sign, term in signed]


def _log_ratio(room: arb, terms: list[arb]) -> float:
    """Of the larger sum of terms of one sign to the smaller."""
    side = -1 if room > 0 else 1
    smaller = abs(sum((term for term in terms if side * term > 0), arb(0)))
    if smaller > 0:
        return max(float((abs(room) / smaller).log1p()), 1e-300)
    return _ONE_SIDED + math.asinh(float(abs(room).log()))


class Margins:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.evaluations = 0
        self._conditions = Program([side for each in problem.conditions for side in (each.left, each.right)])
        terms = [_terms(goal) for goal in problem.goals]
        self._counts = [len(each) for each in terms]
        self._terms = Program([term for each in terms for term in each] + [value for _, value in problem.definitions])

    def at(self, axes: Axes, coordinates: Coordinates, goal: int | None = None) -> Evaluation:
        """For one goal, or else for the tightest."""
        largest = size(coordinates)
        # Terms of the order of the cube of a small number must survive.
        needed = 80 + 4.5 * min(largest, NEAREST)
        for precision in (128, next((bits for bits in (512, 2048) if bits >= needed), 4096)):
            with ctx.workprec(precision if largest < 1e15 else 4 * precision):
                evaluation = self.evaluate(place(axes, coordinates), goal)
            if evaluation.state in ("broken", "holds") or evaluation.margin > 1e-25 or largest < 10:
                break
        return evaluation

    def evaluate(self, values: Values, goal: int | None = None) -> Evaluation:
        self.evaluations += 1
        sides = self._conditions(values)
        misses = [
            _miss(left, right)
            for condition, left, right in zip(self.problem.conditions, sides[::2], sides[1::2], strict=True)
            if not may_hold(condition.sign, left, right)
        ]
        if misses:
            return Evaluation("outside", sum(misses))
        terms = self._terms(values)
        if not all(term.is_finite() for term in terms):
            return Evaluation("undefined")
        evaluations, start = [], 0
        for index, count in enumerate(self._counts):
            if goal in (None, index):
                evaluations.append(self._weigh(index, terms[start : start + count]))
            start += count
        return min(evaluations, key=self._urgency)

    def _weigh(self, index: int, terms: list[arb]) -> Evaluation:
        room, sign = sum(terms[1:], terms[0]), self.problem.goals[index].sign
        if not (room > 0 or room < 0):
            return Evaluation("tie", 0.0, index)
        if sign == "==" or (sign != "!=" and room < 0):
            return Evaluation("broken", -_log_ratio(room, terms), index)
        return Evaluation("holds", _log_ratio(room, terms), index)

    def _urgency(self, evaluation: Evaluation) -> tuple[int, float]:
        """A tie breaks a strict goal."""
        strict = evaluation.state == "tie" and is_strict(self.problem.goals[evaluation.goal])
        return (0, 0.0) if strict else evaluation.score


def _miss(left: arb, right: arb) -> float:
    gap = left - right
    if not gap.is_finite():
        return 1e100
    return _log_ratio(gap, [left, -right]) if gap > 0 or gap < 0 else 0.0
