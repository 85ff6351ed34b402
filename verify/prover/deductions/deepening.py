"""The passes of one search: an author's steps and then the goals, at rising effort."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import deductions as rule
from verify.maths.terms import Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import body_at, conjuncts, for_all, joined
from verify.prover.deductions import induction
from verify.prover.deductions.clock import OutOfTime
from verify.prover.deductions.frames import Reason, Search
from verify.prover.deductions.tasks import Task, TaskEffort
from verify.prover.deductions.totals import range_key
from verify.support.references import citations

FIRST = TaskEffort(1, 0.25), TaskEffort(1, 0.25, True)


TRACKS = (
    [TaskEffort(1, seconds, True) for seconds in (1, 3.5, 10, 100)],
    [
        TaskEffort(depth, seconds, True)
        for depth, seconds in ((2, 0.12), (2, 0.4), (3, 0.12), (3, 0.4), (3, 1.6), (3, 25))
    ],
)
"""After the first efforts these alternate: one gives simple deductions more time, and one tries deeper ones."""


TURN = 0.5


class Deepening:
    """The passes of one search, at rising effort."""

    def __init__(self, search: Search, steps: Sequence[Expression]) -> None:
        self.search, self.steps, self.done = search, list(dict.fromkeys(steps)), list[Expression]()
        self.is_guided = bool(steps)
        self.passes, self.tracks, self.due = 0, list(map(list, TRACKS)), list[list[TaskEffort]]()

    def go_on(self, seconds: float, proved: Callable[[Expression], None]) -> rule.Reasoning | None:
        search = self.search
        search.deadline = time.process_time() + seconds
        for step in self.done:
            proved(step)
        # An author's steps build on one another, so on a slow machine it is better to wait for each than to pass on.
        patience = max(1, seconds / 3) if self.is_guided else 1
        while time.process_time() < search.deadline and (self.due or self._next_pass()):
            track = self.due[0]
            search.turn = patience * TURN * (1 + self.passes) / 2 + track[0].seconds
            self.prepare(track[0], self.pending)
            with suppress(OutOfTime):
                for step in _prove_steps(search, self.pending, track[0]):
                    self.done.append(step)
                    proved(step)
                    self.prepare(track[0], self.pending)
            self.prepare(track[0], ())
            with suppress(OutOfTime):
                if (reasons := _prove_goals(search, track[0])) is not None:
                    return _reasoning(search, reasons)
                del track[0]
            if not track or time.process_time() < search.deadline:
                del self.due[0]
        return None

    @property
    def pending(self) -> list[Expression]:
        return [step for step in self.steps if step not in self.done]

    def prepare(self, effort: TaskEffort, pending: Sequence[Expression]) -> None:
        """Derives what the author has asked for besides the steps, of which these are yet to be tried."""

    def _next_pass(self) -> bool:
        # More time is of use mainly where a leaf has lacked it.
        tracks = self.tracks if self.search.leaves.waits else self.tracks[::-1]
        self.due = [[FIRST[self.passes]]] if self.passes < len(FIRST) else [track for track in tracks if track]
        self.passes += 1
        return bool(self.due)


def _prove_steps(search: Search, steps: Sequence[Expression], effort: TaskEffort) -> Iterator[Expression]:
    """Each in turn, and then those over one range by one induction."""
    root, done = search.root, list[Expression]()

    def kept(facts: Sequence[Expression] | None, *claims: Expression) -> Sequence[Expression]:
        if facts:
            root.remember(facts)
            root.forget_failures()
            done.extend(claims)
        return claims if facts else ()

    for step in steps:
        with suppress(OutOfTime):
            yield from kept(Task(root, step, effort).show(step), step)
    general = [step for step in steps if isinstance(step, Binder)]
    for first in general:
        if group := [each for each in general if range_key(each) == range_key(first) and each not in done]:
            body = joined("and", [body_at(each, Variable(first.index)) for each in group])
            jointly = partial(induction.induction, Task(root, first, effort).shallower, for_all(first, body))
            yield from kept(search.in_turn([jointly]), *group)


def _prove_goals(search: Search, effort: TaskEffort) -> list[Reason] | None:
    """The claim's own relations come first: they are the hardest, and proving them may show that a series is finite."""
    root = search.root
    goals = [each for goal in search.sequent.goals for each in conjuncts(goal)]
    reasons: dict[Expression, Reason] = {}
    for goal in sorted(goals, key=lambda goal: not isinstance(goal, Relation)):
        task = Task(root, goal, effort)
        if not (reason := task.prove() or search.in_turn([partial(_with_the_others, task, goals)])):
            return None
        reasons[goal] = reason
    return [reasons[goal] for goal in goals]


def _with_the_others(task: Task, goals: Sequence[Expression]) -> Reason | None:
    """As the two sides of 0 <= x[T] <= 1/T may need one another."""
    relations = [goal for goal in goals if isinstance(goal, Relation) and induction.horizons(task, goal)]
    if len(relations) < 2 or task.goal not in relations:
        return None
    facts = induction.jointly(task, Apply("and", tuple(relations)))
    return task.close(*facts) if facts else None


def _reasoning(search: Search, reasons: Sequence[Reason]) -> rule.Reasoning:
    steps, _ = search.root.steps_for(frozenset().union(*(reason.needs for reason in reasons)))
    by = tuple(reason.by for reason in reasons)
    cited = set(citations((*steps, *by)))
    for lemma in reversed(search.lemmas.values()):
        if lemma.name in cited:
            cited.update(citations((*lemma.proof.steps, *lemma.proof.by)))
    return rule.Reasoning(by, steps, tuple(lemma for name, lemma in search.lemmas.items() if name in cited))
