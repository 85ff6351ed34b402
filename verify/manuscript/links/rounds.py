"""A link under more and more of what the document states, with the guesses that go with it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import cast

from verify.manuscript.links.attempts import Attempt, is_proof
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.guesses import guesses
from verify.manuscript.links.instances import Instances
from verify.manuscript.links.laws import laws
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.terms import SIZES, is_parameter, names_in, unknowns
from verify.maths.terms import Expression, Relation, Variable
from verify.maths.walking import children, negate, variables_of
from verify.support.effort import Effort

MANY_GIVENS = 18
"""A step that needs a further round after so many is rare, and the samples cost more than all the rest."""


class Rounds:
    def __init__(self, problem: Problem, effort: Effort, briefly: bool = False) -> None:
        """If `briefly`, givens that no sample meets together are given up, and not sorted out."""
        self._patience = 0 if briefly else 0.1 * effort.budget
        self.problem, self.goal, self.effort = problem, problem.goal, effort
        self._instances, self._guesses = Instances(problem), dict[Expression, Given]()
        self._pending = map(self._attempt, self._instances.rounds())
        self._first = next(self._pending)

    def _attempt(self, givens: list[Given]) -> Attempt:
        known, space = self._instances.known.values(), self._instances.space
        found = guesses(remainder(self.goal), known, givens, space.vectors, self.problem.ranges)
        random = [name for name, kind in self.problem.kinds if kind == "random"]
        guessed = [self._guesses.setdefault(x, Given(x)) for x in found if not self._narrows(x)]
        givens = [x for x in givens if not any(map(self._narrows, x.provided))]
        givens = [x for x in givens if not self._contradicts_the_ranges(x, givens)]
        return Attempt(self.goal, [*givens, *self._laws(givens), *guessed], space, "all", random)

    def _contradicts_the_ranges(self, given: Given, givens: list[Given]) -> bool:
        """As the slip 1/(1 - p) <= 1 + p does, for p in (0, 1). Samples meet it within rounding, at a tiny p."""
        names = {x for x, _ in unknowns(given.term)}
        is_derived = given.fact and not given.fact.is_about_one and isinstance(given.term, Relation)
        if not is_derived or not all(isinstance(x, Variable) and is_parameter(x) for x in names):
            return False
        ranges = [x for x in givens if x.fact and x.fact.kind == "range" and {y for y, _ in unknowns(x.term)} <= names]
        denial = Attempt(negate(cast(Relation, given.term)), ranges, self._instances.space, "all")
        return (
            bool(ranges) and denial.look == "holds" and is_proof(denial.decide(0.03 * self.effort.budget, self.effort))
        )

    def _laws(self, givens: list[Given]) -> list[Given]:
        definitions = [x for x in givens if x.defines]
        goal, stated = remainder(self.goal), [x for x in givens if not x.defines]
        found = laws(goal, stated)
        if definitions:
            found += laws(unfolded(goal, definitions), [replace(x, term=unfolded(x.term, definitions)) for x in stated])
        different = {unfolded(x.term, definitions): x for x in reversed(found)}
        return [self._guesses.setdefault(x.term, x) for x in reversed(different.values())]

    def _narrows(self, condition: Expression) -> bool:
        """Would it leave out some terms of a sum, as t >= 2 does?"""
        bound = {x.index for x in self.problem.context}
        named = (x for x, _ in unknowns(condition) if not isinstance(x, Variable) or x.name not in {*bound, *SIZES})
        return bool(bound & {*variables_of(condition)}) and not any(named)

    @cached_property
    def _all(self) -> list[Attempt]:
        found = {self._first.stated: self._first}
        for each in self._pending:
            found[each.stated] = found.get(each.stated, each)
            if _has_many(each):
                break
        return list(found.values())

    @cached_property
    def _focused(self) -> Attempt:
        """With only those premises that compare the two sides. Most steps need no more, and the rest may clash."""
        left, right = map(_subjects, children(remainder(self.goal)))

        def compares(given: Given) -> bool:
            names = _subjects(given.term)
            return names <= left | right and all(names & side or not side for side in (left, right))

        near = [x for x in self.last.givens if x.fact and not x.defines and not x.provided and compares(x)]
        return self._first.under([*dict.fromkeys((*self._first.givens, *near))])

    @cached_property
    def last(self) -> Attempt:
        return self._all[-1] if len(self._all) > 1 else self._first

    @cached_property
    def fullest(self) -> Attempt:
        """Without any given that no sample meets together with those before it."""
        last = self.last
        if last.look != "unmet":
            return last
        order = sorted(last.givens, key=_rank)
        cut = sum(_rank(x) < 4 for x in order)
        kept, waiting = list[Given](), [order[cut:], order[:cut]]
        end = self.effort.seconds_left() - self._patience
        while waiting and self.effort.seconds_left() > max(end, 0):
            group = waiting.pop()
            if group and len(kept) + len(group) < len(order) and last.under([*kept, *group]).look != "unmet":
                kept += group
            elif len(group) > 1:
                waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
        complete = not waiting and all(x in kept for x in order if _rank(x) < 2 and x.is_stated and x.defines)
        return last if not complete else last.under([x for x in last.givens if x in kept])

    @cached_property
    def fails(self) -> bool:
        """Under all the givens. A link that is nearly true fails too rarely to show in the samples."""
        fullest = self.fullest
        if fullest.look != "holds":
            return fullest.look == "fails"
        return fullest.thoroughly().look == "fails" or bool(fullest.refute(0.05 * self.effort.budget, self.effort))

    @property
    def _is_crowded(self) -> bool:
        return _has_many(self.last) and self.last.look == "holds"

    @property
    def may_hold(self) -> bool:
        return self._first.look == "holds" or self.last.look != "fails"

    def holding(self, goal: Relation) -> Iterator[Attempt]:
        """The rounds in whose samples it holds. If it fails in the last, those before it are not looked at."""
        for each in self._candidates(goal):
            attempt = each if goal == self.goal else each.under(each.givens, goal)
            if self.effort.seconds_left() > 0 and attempt.look == "holds":
                yield attempt

    def _candidates(self, goal: Relation) -> Iterator[Attempt]:
        yield self._first
        # Samples that meet many conditions are much alike, and so miss more.
        if goal == self.goal and (self.last.look == "fails" or (self._is_crowded and self.fails)):
            return
        is_unwieldy = self.last.look != "holds" or _has_many(self.last)
        if goal == self.goal and is_unwieldy and self._first.stated < self._focused.stated < self.last.stated:
            yield self._focused
        yield from self._all[1:-1]
        if self.fullest is not self._first:
            yield self.fullest


def _has_many(attempt: Attempt) -> bool:
    return sum(bool(x.fact and x.fact.premises) for x in attempt.givens) > MANY_GIVENS


def _subjects(term: Expression) -> set[str]:
    return {name for name in names_in(term) if not is_parameter(Variable(name))}


def _rank(given: Given) -> int:
    return ("definition", "range", "equation", None, "relation", "step").index(given.fact and given.fact.kind)
