"""A goal that is worked on, and the steps that a method can take towards it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from itertools import takewhile
from typing import NamedTuple, TypeVar

from msgspec.structs import replace as replace_field

from verify.checker.deductions.keys import key
from verify.checker.deductions.rules import apply, subgoals
from verify.checker.deductions.scope import Goal, Scope
from verify.claims import deductions as rule
from verify.claims.errors import BadInput, Rejected
from verify.maths.printing import to_text
from verify.maths.terms import Binder, Expression, Relation
from verify.maths.walking import conjuncts
from verify.prover.deductions.algebra import Operand, as_term
from verify.prover.deductions.atoms import atoms_of
from verify.prover.deductions.frames import Derived, Frame, Reason
from verify.prover.deductions.relations import SIGNS
from verify.support.terms import FLIPPED
from verify.syntax.arithmetic import operands

R = TypeVar("R", bound=rule.Rule)

COMPARISONS = (*SIGNS, "==")


class TaskEffort(NamedTuple):
    depth: int
    """How many methods may be nested."""
    seconds: float
    """For each scalar leaf. With none, only routine steps are tried."""
    thorough: bool = False
    """Whether a first round has failed, so that long shots are worth their time."""

    @property
    def patient(self) -> bool:
        """Whether a leaf that runs out of time may well be beyond reach, so that other ways are worth trying."""
        return self.seconds > 0.3


Method = Callable[["Task"], Reason | None]
Source = Callable[["Task", Sequence[Expression]], Iterable[Expression]]
"""Given the atoms of a leaf, it derives facts about them. The task's `using` has those gathered so far."""


@dataclass(frozen=True)
class Task:
    frame: Frame
    goal: Expression
    effort: TaskEffort
    using: tuple[Expression, ...] = ()
    """Facts that were derived or assumed for this goal. Its leaves use them all."""

    @property
    def relation(self) -> Relation:
        """The goal, in a method that is only for relations."""
        assert isinstance(self.goal, Relation)
        return self.goal

    def about(self, goal: Expression, *using: Expression) -> "Task":
        """Another goal in the same place."""
        return Task(self.frame, goal, self.effort, using)

    def within(self, frame: Frame) -> "Task":
        """The same effort in another place."""
        return Task(frame, self.goal, self.effort)

    @property
    def alone(self) -> "Task":
        return replace(self, using=())

    def given(self, *facts: Expression) -> "Task":
        return replace(self, using=tuple(dict.fromkeys((*self.using, *facts))))

    def at_depth(self, depth: int) -> "Task":
        return replace(self, effort=self.effort._replace(depth=max(depth, 0)))

    @property
    def shallower(self) -> "Task":
        return self.at_depth(self.effort.depth - 1)

    @property
    def aside(self) -> "Task":
        """For facts that are gathered in case they help."""
        return Task(self.frame, self.goal, TaskEffort(0, min(self.effort.seconds, max(0.03, self.effort.seconds / 8))))

    def prove(self) -> Reason | None:
        """By the first method that works, among those that the effort allows."""
        frame, attempt = self.frame, (self.goal, self.effort, self.using, self.frame.search.under_way)
        if self.goal in frame.shown:
            return frame.shown[self.goal]
        return self.known() or frame.first_time(attempt, self._by_any_method)

    def known(self) -> Reason | None:
        """If the goal is a fact already."""
        return Reason(rule.Known(), self.frame.needs([self.goal])) if self.frame.knows(self.goal) else None

    def _by_any_method(self) -> Reason | None:
        frame = self.frame
        if self.effort.seconds and atoms_of(self.goal) and frame.refutes(self.goal):
            return None
        methods = (method for depth, method in frame.search.methods if depth <= self.effort.depth)
        # Where the scalar step looks true, it needs more time and no other method.
        wanted = takewhile(lambda _: self.effort.patient or (self.goal, self.using) not in frame.plausible, methods)
        frame.plausible.discard((self.goal, self.using))
        if reason := frame.search.in_turn(partial(self._by, method) for method in wanted):
            frame.shown[self.goal] = reason
        return reason

    def _by(self, method: Method) -> Reason | None:
        """A method whose terms outgrow the checker's limits just fails."""
        with suppress(Rejected, BadInput):
            return method(self)
        return None

    def close(self, *facts: Expression) -> Reason | None:
        """Prove the goal from these further facts, with no method of any depth."""
        return self.given(*facts).at_depth(0).prove()

    def through(self, claim: Expression, *facts: Expression) -> Reason | None:
        """Prove the claim with this effort, and the goal from it and the facts."""
        shown = self.show(claim)
        return self.close(*shown, *facts) if shown else None

    def holds(self, claim: Expression) -> bool:
        """Whether a side condition is proved with little effort. It is then quickly proved again, but is no fact."""
        return bool(self.aside.about(claim).prove())

    def take(self, step: rule.Step, how: Method | None = None) -> list[Expression] | None:
        """The step's facts, which the frame then knows, if each goal that it leaves is proved with this effort."""
        frame, name = self.frame, repr(step)
        for outer in frame.chain:
            if name in outer.taken:
                return outer.taken[name]
        base = frame.scope
        try:
            goals, facts, _ = apply(base, step)
        except (Rejected, BadInput):
            return None
        facts = [each for fact in facts for each in conjuncts(fact)]
        if not all(map(frame.knows, facts)):
            if not (done := self._filled(step, goals, base, how)):
                return None
            derived = Derived(*done, frame)
            for fact in facts:
                frame.facts[key(fact)], frame.origins[key(fact)] = fact, derived
        frame.taken[name] = facts
        return facts

    def show(self, claim: Expression, how: Method | None = None) -> list[Expression] | None:
        """Make a fact of a claim, using this task's facts."""
        return self.take(rule.Show(to_text(claim)), how)

    def cite(self, theorem: str, values: Mapping[str, Operand]) -> list[Expression] | None:
        return self.alone.take(rule.Cite(theorem, {head: to_text(as_term(value)) for head, value in values.items()}))

    def fix(self, name: str, how: Method | None = None) -> Reason | None:
        return self._reduced(rule.Fix(name), how)

    def split(self, on: Relation, how: Method | None = None) -> Reason | None:
        """`how` is used in both cases, and can ask its frame which it is in."""
        return self._reduced(rule.Split(to_text(on)), how)

    def naming(self, extreme: Binder, how: Method | None = None) -> Reason | None:
        """Prove the goal with a name for an index that attains a maximum or a minimum, which is `frame.fresh("j")`."""
        base, step = self.frame.scope, rule.Extremum(to_text(extreme), self.frame.fresh("j"))
        goals, _, scope = apply(base, step)
        if not (done := self._filled(step, goals, base, None)):
            return None
        after = self._filled(rule.After((done[0],)), [Goal(scope, self.goal)], base, how)
        return after and Reason(after[0], after[1] | done[1])

    def _reduced(self, justification: rule.Fix | rule.Split, how: Method | None) -> Reason | None:
        base = self.frame.scope
        done = self._filled(justification, subgoals(Goal(base, self.goal), justification), base, how)
        return done and Reason(*done)

    def _filled(
        self, empty: R, goals: list[Goal], base: Scope, how: Method | None
    ) -> tuple[R, frozenset[Derived]] | None:
        tasks = list(self._tasks(goals, base))
        main = [task for task in tasks if task.effort.seconds and atoms_of(task.goal)]
        if any(task.frame.refutes(task.goal) for task in main):
            return None
        reasons: dict[int, Reason] = {}
        # Ranges are quick to decide, and of the other goals the last is the likeliest to fail.
        for position in sorted(range(len(tasks)), key=lambda x: (_order(tasks[x].goal), -x)):
            task = tasks[position]
            if not (reason := how(task) if how and not operands(task.goal, "defined") else task.prove()):
                return None
            if task.frame is not self.frame:
                steps, needs = task.frame.steps_for(reason.needs)
                reason = Reason(rule.After(steps, by=(reason.by,)) if steps else reason.by, needs)
            reasons[position] = reason
        needs = self.frame.needs(_premises(empty, base)).union(*(reason.needs for reason in reasons.values()))
        return replace_field(empty, by=tuple(reasons[x].by for x in range(len(tasks)))), needs

    def _tasks(self, goals: list[Goal], base: Scope) -> Iterator["Task"]:
        for scope, claim in goals:
            frame = self.frame.child(scope, base)
            assumed = [x for x in frame.assumed if frame is not self.frame and isinstance(x, Relation) and atoms_of(x)]
            yield Task(frame, claim, self.effort, () if operands(claim, "defined") else (*self.using, *assumed))


def only_for(*signs: str) -> Callable[[Method], Method]:
    """Marks a method that takes only relations: those with these signs, if any are given."""

    def restricted(method: Method) -> Method:
        @wraps(method)
        def checked(task: Task) -> Reason | None:
            return method(task) if isinstance(task.goal, Relation) and task.goal.sign in (signs or FLIPPED) else None

        return checked

    return restricted


def _order(claim: Expression) -> int:
    return 2 if operands(claim, "defined") else int(bool(atoms_of(claim)))


def _premises(step: rule.Rule, scope: Scope) -> list[Expression]:
    return [scope.read(step.fact, "p")] if isinstance(step, rule.Instance) else []
