"""Goals, and the moves that reduce one to others.

A move builds an argument in which open goals stand where their arguments will go. It computes its subgoals with the
checker's own functions, so that the checker will meet the same ones.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar, cast

import msgspec
import numpy as np

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.forms import ONE, Atom, Form
from verify.checker.proofs.normalise import NotEvident, Reader
from verify.claims import proofs
from verify.claims.proofs import Argument, Fact
from verify.prover.proving.points import Points
from verify.prover.proving.scope import Scope
from verify.prover.proving.shapes import difficulty, has_sum_below, is_cyclic, is_separable, variables

T = TypeVar("T")

MAX_SIDE_CONDITIONS = 30


class Hopeless(Exception):
    """A subgoal is false at a sample point, or the move does not apply after all."""


class Move(NamedTuple):
    cost: float
    """About 0 for a move that is nearly always right, and 3 for a long shot."""
    build: Callable[[], Argument]


class Known(NamedTuple):
    """An inequality, and the fact that yields it."""

    inequality: Inequality
    fact: Fact


class Goal:
    def __init__(self, scope: Scope, inequality: Inequality, table: "Table") -> None:
        self.scope, self.context, self.inequality, self.table = scope, scope.context, inequality, table
        self.form, self.strict = inequality
        self.variables = variables(self.form)
        self.on_grid = len(self.variables) == 1 and scope.grid(self.variables[0]).of(self.form).sign > 0
        """Whether it has one variable and looks true on that variable's whole real range."""

    @property
    def points(self) -> Points:
        return self.scope.grid(self.variables[0]) if self.on_grid else self.scope.points

    @cached_property
    def known_points(self) -> int:
        """At how many points its value is known."""
        return int(self.points.of(self.form).known.sum())

    @cached_property
    def needs_facts(self) -> bool:
        """Whether the bounds on single variables are too little."""
        if self.on_grid or not self.scope.facts:
            return False
        values = self.scope.box.of(self.form)
        return values.sign < 1 or np.isnan(values.value).mean() > 0.2

    @cached_property
    def is_cyclic(self) -> bool:
        return len(self.variables) > 2 and is_cyclic(self.form, tuple(self.variables))

    @cached_property
    def fails_somewhere(self) -> bool:
        """Whether it is clearly false at a point of its scope, among those drawn to make it so."""
        if not self.needs_facts:
            return False
        points = self.scope.assuming(Inequality(-self.form, strict=True)).points
        values = points.of(self.form)
        failing = values.negative & (values.value < -1e-6 * points.size(self.form))
        return bool((failing & self.scope.inside(points)).any())

    @cached_property
    def difficulty(self) -> float:
        if not self.points.count:
            return 2 + len(self.scope.facts) / 4
        own = difficulty(self.form) + 2 * (self.known_points < 5)
        if self.needs_facts:
            facts = [fact.form for fact in self.scope.facts if not fact.form.atoms.isdisjoint(self.variables)]
            hidden = frozenset[Atom]().union(*(form.atoms for form in facts)) - self.form.atoms
            own += 0.9 + sum(0.8 if atom.kind == "variable" else 0.2 for atom in hidden if not atom.constant)
        return 0.8 * own if self.on_grid else own

    def sub(self, form: Form, strict: bool = False, scope: Scope | None = None) -> Argument:
        return self.table.argument(scope or self.scope, Inequality(form, strict))

    def shown(self, form: Form, strict: bool = False) -> Known:
        return self.table.shown(self.scope, Inequality(form, strict))

    def lemma(self, name: str, *values: Form) -> Known:
        reader, premises, conclusion = steps.instance(self.context, name, values)
        scope, arguments = self.scope, []
        for premise in premises:
            (goal,) = steps.inequalities(reader, premise)
            arguments.append(self.table.argument(scope, goal))
            if not scope.context.shows(goal):
                scope = scope.knowing_more(scope.context.knowing(goal))
                reader = Reader(scope.context, reader.values)
        fact = proofs.Lemma(name, tuple(map(str, values)), tuple(arguments))
        return Known(steps.inequalities(reader, conclusion)[0], fact)

    def combine(self, products: Iterable[Sequence[Known]], divisor: Form = ONE) -> Argument:
        products = [[known for known in each if known.inequality.form != ONE] or each for each in products]
        divided = Inequality(steps.quotient(self.context, self.form, divisor), self.strict)
        rest = steps.rest(divided, [[known.inequality for known in each] for each in products])
        facts = tuple(tuple(known.fact for known in each) for each in products)
        return proofs.Combine(facts, self.sub(*rest), str(divisor))

    def cases(self, on: Form) -> Argument:
        sides = (Inequality(on), Inequality(-on, strict=True))
        if any(self.context.shows(side) for side in sides):
            raise Hopeless
        return proofs.Cases(str(on), *(self.sub(self.form, self.strict, self.scope.assuming(side)) for side in sides))


Family = Callable[[Goal], Iterator[Move]]


class Table:
    """All goals of one search, so that each is worked on once."""

    def __init__(self) -> None:
        self._arguments: dict[tuple[Scope, Inequality], Argument | None] = {}

    def argument(self, scope: Scope, inequality: Inequality) -> Argument:
        """An argument that may hold an open goal. Raises `Hopeless` if the inequality looks false."""
        key = (scope, inequality)
        if key not in self._arguments:
            try:
                self._arguments[key] = self._open(scope, inequality)
            except Hopeless:
                self._arguments[key] = None
        if (argument := self._arguments[key]) is None:
            raise Hopeless
        return argument

    def shown(self, scope: Scope, inequality: Inequality) -> Known:
        argument, text = self.argument(scope, inequality), str(inequality.form)
        if scope.context.shows(inequality):
            return Known(Inequality(inequality.form, scope.context.shows(Inequality(inequality.form, True))), text)
        return Known(inequality, proofs.Shown(text, argument, inequality.strict))

    def defined(self, scope: Scope, read: Callable[[Context], T]) -> tuple[T, Scope, list[Fact]]:
        """Read something, with facts for the side conditions that are not evident, and the scope that knows them."""
        facts: list[Fact] = []
        for _ in range(MAX_SIDE_CONDITIONS):
            try:
                return read(scope.context), scope, facts
            except NotEvident as failure:
                need = failure.need
                if failure.nonzero is not None and (sign := scope.points.of(failure.nonzero).sign):
                    need = Inequality(failure.nonzero if sign > 0 else -failure.nonzero, strict=True)
                # A need is stated as text, which may have needs of its own.
                _, scope, earlier = self.defined(scope, partial(_reread, need.form))
                facts += [*earlier, self.shown(scope, need).fact]
                scope = scope.knowing_more(steps.assume(scope.context, need))
                if not scope.context.shows(failure.need):
                    break
        raise Hopeless

    def _open(self, scope: Scope, given: Inequality) -> Argument:
        context, inequality = steps.enter(scope.context, given)
        if context.shows(inequality):
            return proofs.Evident()
        scope, form = scope.knowing_more(context), inequality.form
        goal = Goal(scope, inequality, self)
        if not goal.on_grid and scope.points.count and (form.rational is not None or goal.points.of(form).sign < 1):
            raise Hopeless
        if not goal.known_points and scope.points.count and context.shows(Inequality(-form, not inequality.strict)):
            raise Hopeless
        equivalent = context.sign_equivalent(form)
        # Clearing a sum from a denominator can hide the structure, so where the goal grows that is left to a move.
        simpler = equivalent != form and (len(equivalent) <= len(form) + 2 or not has_sum_below(form))
        simpler = simpler and not (goal.is_cyclic and is_separable(form) and goal.needs_facts)
        if simpler and equivalent.rational is None and context.sign_equivalent(equivalent) == equivalent:
            overflows = goal.points.of(equivalent).known.sum() < goal.known_points / 2
            if not overflows:
                return proofs.Simplify(self.argument(scope, Inequality(equivalent, inequality.strict)))
        return cast(Argument, goal)


def _reread(form: Form, context: Context) -> Form:
    return Reader(context).reread(form)


def open_goals(template: Any) -> Iterator[Goal]:
    if isinstance(template, Goal):
        yield template
    elif isinstance(template, tuple | msgspec.Struct):
        for part in template if isinstance(template, tuple) else msgspec.structs.astuple(template):
            yield from open_goals(part)


def is_closed(template: Any) -> bool:
    return next(open_goals(template), None) is None


def if_closed(build: Callable[[], Argument]) -> Argument:
    """The move, but only if it leaves no goal open."""
    argument = build()
    if not is_closed(argument):
        raise Hopeless
    return argument
