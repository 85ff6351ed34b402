"""One problem from start to finish: its conditions, its steps in turn, and then its goals, against the clock."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

import numpy as np

from verify.checker.proofs import replay, steps
from verify.checker.proofs.context import Inequality
from verify.checker.proofs.forms import ONE, Form, varying
from verify.checker.proofs.limits import allowance, metered
from verify.checker.proofs.normalise import Reader
from verify.checker.proofs.rules import Replay
from verify.claims.errors import BadInput, Rejected
from verify.claims.proofs import Argument, Evident, Fact, Proof
from verify.maths.printing import to_text
from verify.maths.terms import Problem, Relation
from verify.prover.proving import hypotheses
from verify.prover.proving.goals import Goal, Hopeless, Known, Table, open_goals
from verify.prover.proving.last_resort import LastResort
from verify.prover.proving.moves import families
from verify.prover.proving.moves.comparing import without_roots
from verify.prover.proving.reducing import Reduction, reduce_goal
from verify.prover.proving.scope import Scope
from verify.prover.proving.search import MAX_DEPTH, Search
from verify.prover.proving.shapes import atoms_of, is_linear

T = TypeVar("T")

DOUBT_AFTER = 10_000
"""Most proofs take fewer operations. Before a longer search, look harder for a point where a goal fails."""
SOLVER_AFTER = 400_000
"""Operations, about a second's worth, kept for a proof that trusts nothing. Then z3 is asked about algebraic goals."""
PATIENCE = 1.5, 4.0
"""z3 is asked about any subgoal once half of the time has gone, but at least and at most after this many seconds."""


class OutOfTime(Exception):
    pass


class Session:
    """Work on a problem may be taken up again where the time ran out."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.table, self.solver = problem, Table(), LastResort()
        self.search = Search(families, self._accepts)
        self._reductions: dict[tuple[Scope, Inequality], Argument] = {}
        self._work, self._deadline = 0, 0.0
        self.start: tuple[Scope, list[Fact]] | None = None

    def prove(
        self, seconds: float, author_steps: Sequence[Relation], proved: Callable[[Relation], None], solver: bool
    ) -> Proof | None:
        scope = self._begin(seconds, solver)
        if scope is None:
            return None
        prepared = len(self.facts)
        for index, step in enumerate(author_steps):
            share = min(0.6, 2 / (len(author_steps) - index + 1))
            if after := self._within(share, partial(self._step, scope, step)):
                scope = after
                proved(step)
        proof = self._within(0.4, partial(self._goals, scope, self.author_facts)) if self.author_facts else None
        proof = proof or self._within(1, partial(self._goals, scope, []))
        proof = proof or self._within(1, partial(self._vacuously, scope))
        if proof is None or not proof.facts:
            return proof
        # The first facts were derived in case they would help.
        candidates = dict.fromkeys([Proof(proof.goals, proof.facts[prepared:]), proof])
        return next(filter(self._replays, candidates), None)

    def refute_conditions(self, seconds: float) -> Proof | None:
        scope = self._begin(seconds, solver=True)
        return self._within(1, lambda: self._complete(Proof((), self._absurdity(scope)))) if scope else None

    def _absurdity(self, scope: Scope) -> tuple[Fact, ...]:
        return (*self.facts, *([] if scope.context.absurd else [self.table.shown(scope, Inequality(-ONE)).fact]))

    def _vacuously(self, scope: Scope) -> Proof:
        """The conditions that have nothing to do with the goals may contradict one another."""
        goals = steps.goals(self.problem, scope.context)
        apart = frozenset[Form]().union(*(hypotheses.unconnected(scope.context, goal.form) for goal in goals))
        if not apart or Scope(scope.context, spare=scope.spare | (frozenset(scope.relations) - apart)).points.count:
            raise Hopeless
        return self._complete(Proof(tuple(Evident() for _ in goals), self._absurdity(scope)))

    def _begin(self, seconds: float, solver: bool) -> Scope | None:
        self.search.last_resort = (lambda goal: self.solver.close(goal, self._deadline)) if solver else None
        self.was_cut_short = False
        self.end, self.solver.seconds = time.process_time() + seconds, 0.3 * seconds
        self.start = self.start or self._within(1, self._conditions)
        if self.start is None:
            return None
        self.facts = list(self.start[1])
        self.author_facts: list[Known] = []
        return self.start[0]

    def _conditions(self) -> tuple[Scope, list[Fact]]:
        """A condition such as sqrt(K/T) <= 1 is of more use without its roots."""
        scope, facts = Scope(hypotheses.context_of(self.problem)), []
        for core in scope.relations:
            for fact in scope.facts_on(core):
                with suppress(Hopeless, Rejected):
                    known = without_roots(Goal(scope, fact, self.table))
                    facts.append(known.fact)
                    spare = scope.spare | {core} if len(scope.facts_on(core)) == 1 else scope.spare
                    scope = Scope(steps.assume(scope.context, known.inequality), spare=spare)
        return scope, facts

    def _step(self, scope: Scope, step: Relation) -> Scope:
        """Nothing is kept unless all of the step is proved."""
        claims, scope, facts = self.table.defined(scope, lambda context: steps.inequalities(Reader(context), step))
        if step.sign in ("<=", ">=", "==") and not claims[0].form:
            # An identity teaches nothing new, but the proof should still show it as the author wrote it.
            self.facts += self._complete((*facts, f"{to_text(step.left)} - ({to_text(step.right)})"))
            return scope
        for claim in claims:
            known = self.table.shown(scope, claim)
            facts.append(known.fact)
            scope = scope.knowing_more(steps.assume(scope.context, known.inequality))
        self.facts += self._complete(tuple(facts))
        self.author_facts += [self.table.shown(scope, claim) for claim in claims if scope.context.shows(claim)]
        return scope

    def _goals(self, scope: Scope, summands: list[Known]) -> Proof:
        goals, scope, facts = self.table.defined(scope, partial(steps.goals, self.problem))
        arguments = tuple(self._less(scope, goal, summands) for goal in goals)
        return self._complete(Proof(arguments, (*self.facts, *facts)))

    def _less(self, scope: Scope, goal: Inequality, summands: list[Known]) -> Argument:
        """An author's steps often add up to the claim: take away each that cancels terms and leaves it true."""
        rest = goal.form
        used: list[list[Known]] = []
        for known in sorted(summands, key=lambda known: -len(known.inequality.form)):
            less = rest - known.inequality.form
            shared = {varying(monomial) for monomial in rest.terms} >= {
                varying(m) for m, c in known.inequality.form if c < 0
            }
            if shared and scope.points.of(less).sign > 0:
                rest, used = less, [*used, [known]]
        return Goal(scope, goal, self.table).combine(used) if used else self._reduced(scope, goal)

    def _reduced(self, scope: Scope, goal: Inequality) -> Argument:
        if (scope, goal) not in self._reductions:
            left = reduce_goal(scope.context, goal, scope.spare)
            spare = left.spare | hypotheses.irrelevant(left.context, left.goal.form, left.spare)
            inner = scope if (left.context, spare) == (scope.context, scope.spare) else Scope(left.context, spare=spare)
            if not left.closing and _is_false(left, inner):
                raise Hopeless
            self._reductions[scope, goal] = left.wrap(left.closing or self.table.argument(inner, left.goal))
        return self._reductions[scope, goal]

    def _replays(self, proof: Proof) -> bool:
        try:
            replay(self.problem, proof, self.solver.has_confirmed)
        except Rejected:
            return False
        return True

    def _complete(self, template: T) -> T:
        goals = list(open_goals(template))
        algebraic = not any(atoms_of(goal.form, "log", "exp") for goal in goals)

        def solver_depth() -> int:
            if self._work > DOUBT_AFTER and any(goal.fails_somewhere for goal in goals):
                raise Hopeless
            if time.process_time() > self._patient_until:
                return MAX_DEPTH
            return int(algebraic and self._work > SOLVER_AFTER)

        filled = self.search.complete(template, solver_depth)
        if filled is None:
            raise Hopeless
        return filled

    def _within(self, share: float, work: Callable[[], T]) -> T | None:
        """None if the work fails, or takes more than this share of the time that is left."""
        now = time.process_time()
        self._deadline = now + share * (self.end - now)
        self._patient_until = now + float(np.clip((self._deadline - now) / 2, *PATIENCE))
        pending = 0

        def meter(amount: int) -> None:
            nonlocal pending
            pending += amount
            if pending > 300:
                self._work, pending = self._work + pending, 0
                if time.process_time() > self._deadline:
                    raise OutOfTime

        try:
            with metered(meter), np.errstate(all="ignore"):
                return work()
        except (OutOfTime, Hopeless, Rejected, RecursionError) as stop:
            self.was_cut_short |= isinstance(stop, OutOfTime)
            return None

    def _accepts(self, goal: Goal, argument: Argument) -> bool:
        """Within the checker's limit on work, and not against the clock, which could undo it again and again."""
        try:
            with metered(allowance()):
                Replay(self.solver.has_confirmed).argue(goal.context, goal.inequality, argument)
        except (Rejected, BadInput):
            return False
        return True


def _is_false(left: Reduction, scope: Scope) -> bool:
    """Where samples could miss it. For linear goals and facts in real variables, a proof would have been found."""
    forms = (left.goal.form, *scope.relations)
    if all(is_linear(form) and form.atoms.isdisjoint(scope.context.integers) for form in forms):
        return True
    if left.goal.strict and scope.has_simple_zero(left.goal.form):
        return True
    return hypotheses.is_unbounded(scope.context, left.goal.form, scope.spare) and bool(scope.points.count)
