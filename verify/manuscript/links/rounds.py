"""A link under more and more of what the document states, with the guesses that go with it."""

from collections.abc import Iterator
from functools import cached_property

from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.givens import Given
from verify.manuscript.links.guesses import guesses
from verify.manuscript.links.instances import Instances
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.remainders import remainder
from verify.maths.terms import Expression, Relation
from verify.support.effort import Effort


class Rounds:
    def __init__(self, problem: Problem, effort: Effort) -> None:
        self.problem, self.goal, self.effort = problem, problem.goal, effort
        self._instances, self._guesses = Instances(problem), dict[Expression, Given]()
        self._pending = map(self._attempt, self._instances.rounds())
        self._first, self._failed = next(self._pending), dict[Attempt, bool]()

    def _attempt(self, givens: list[Given]) -> Attempt:
        known, space = self._instances.known.values(), self._instances.space
        found = guesses(remainder(self.goal), known, givens, space.vectors, self.problem.ranges)
        random = [name for name, kind in self.problem.kinds if kind == "random"]
        guessed = [self._guesses.setdefault(term, Given(term)) for term in found]
        return Attempt(self.goal, [*givens, *guessed], space, True, random)

    @cached_property
    def _all(self) -> list[Attempt]:
        return list({sum(bool(x.fact) for x in each.givens): each for each in [self._first, *self._pending]}.values())

    @cached_property
    def _last(self) -> Attempt:
        return self._all[-1] if len(self._all) > 1 else self._first

    @cached_property
    def fullest(self) -> Attempt:
        """Without any given that no sample meets together with those before it."""
        last = self._last
        if last.look != "unmet":
            return last
        order = sorted(last.givens, key=_rank)
        cut = sum(_rank(x) < 4 for x in order)
        kept, waiting = list[Given](), [order[cut:], order[:cut]]
        while waiting and self.effort.seconds_left() > 0.4 * self.effort.budget:
            group = waiting.pop()
            if group and len(kept) + len(group) < len(order) and last.under([*kept, *group]).look != "unmet":
                kept += group
            elif len(group) > 1:
                waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
        complete = not waiting and all(x in kept for x in order if _rank(x) < 2 and x.is_stated and x.defines)
        return last if not complete else last.under([x for x in last.givens if x in kept])

    @property
    def fails(self) -> bool:
        """Under all the givens."""
        return self._fails(self.fullest)

    def _fails(self, attempt: Attempt) -> bool:
        """A link that is nearly true fails too rarely to show in the samples, so a brief search follows."""
        if attempt not in self._failed:
            searched = attempt.look == "holds" and attempt.refute(0.05 * self.effort.budget, self.effort)
            self._failed[attempt] = attempt.look == "fails" or bool(searched)
        return self._failed[attempt]

    def holding(self, goal: Relation) -> Iterator[Attempt]:
        """The rounds in whose samples it holds. If it fails in the last, those before it are not looked at."""
        for each in self._candidates(goal):
            attempt = each if goal is self.goal else each.under(each.givens, goal)
            if self.effort.seconds_left() > 0 and attempt.look == "holds":
                yield attempt

    def _candidates(self, goal: Relation) -> Iterator[Attempt]:
        yield self._first
        if goal is self.goal and self._fails(self._last):
            return
        yield from self._all[1:-1]
        if self.fullest is not self._first:
            yield self.fullest


def _rank(given: Given) -> int:
    return ("definition", "range", "equation", None, "relation", "step").index(given.fact and given.fact.kind)
