"""Bounding a sum by a potential that telescopes. A few first terms may be kept as they are."""

from collections.abc import Iterator
from itertools import islice

from verify.maths.terms import ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import joined, negate, parts, substitute, variables_of
from verify.prover.deductions.algebra import add, at, call, sub, tidy
from verify.prover.deductions.atoms import binders
from verify.prover.deductions.closing import conclude
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.induction import by_induction
from verify.prover.deductions.numbers import is_numeric
from verify.prover.deductions.potentials import Potential, potentials
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.recursions import recursions
from verify.prover.deductions.states import earlier, integrals
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import Total, termwise, views

LONG_HEADS = 4, 12, 100, 1_000, 10_000
MAX_POTENTIALS = 10


def by_potential(task: Task) -> Reason | None:
    t = task.frame.fresh("t")
    for total in views(task):
        plausible: set[Potential] = set()
        for head in _heads(task, total) if len(total.binder.ends) == 2 and not is_numeric(total.binder) else ():
            low, high = total.binder.ends
            # No sample has so long a range as a long head.
            inside = task.frame.inside(total.over(add(low, head), *[high] * (head not in LONG_HEADS)).binder, t)
            for potential in islice(potentials(task, total, inside, t), MAX_POTENTIALS):
                if potential not in plausible:
                    waits = task.frame.search.leaves.waits
                    if reason := _with_potential(task, total, head, potential, t):
                        return reason
                    if task.frame.search.leaves.waits > waits and not task.effort.patient:
                        plausible.add(potential)
    return None


def _heads(task: Task, total: Total) -> Iterator[int]:
    yield from (0, 1)
    if task.effort.thorough:
        yield 2
        if is_numeric(total.over(total.binder.ends[0], 0).term):
            yield from (head for head in LONG_HEADS if is_numeric(total.over(1, head).term))


def _with_potential(task: Task, total: Total, head: int, potential: Potential, t: str) -> Reason | None:
    low, high = total.binder.ends
    last = add(low, head - 1)
    long_enough = Relation(last, "<=", high)
    claim = total.goal_with(task.goal, limit_by(total, head, potential, t))

    def prove(case: Task) -> Reason | None:
        if not case.holds(long_enough):
            return _if_short(case, total, last)
        shown = _without_end(case.shallower, total, head, potential, t) or case.shallower.show(claim)
        facts = shown and telescope(case.shallower, total, head, potential, t)
        return conclude(case, *shown, *facts) if shown and facts else None

    if task.holds(long_enough):
        return prove(task)
    return (task.at_depth(1) if head in LONG_HEADS else task).split(negate(long_enough), prove)


def _without_end(task: Task, total: Total, head: int, potential: Potential, t: str) -> list[Expression] | None:
    """If the potential rises to 0 and the goal has no horizon, it is simpler to show the two apart."""
    low, high = total.binder.ends
    if not total.bound or not variables_of(high) or not set(variables_of(high)).isdisjoint(variables_of(total.bound)):
        return None
    end, last = tidy(substitute(potential.term, {t: high})), add(low, head - 1)
    limit = call("sub", total.over(low, last).term if head else ZERO, tidy(substitute(potential.term, {t: last})))
    return task.show(call("and", Relation(end, "<=", ZERO), total.goal_with(task.goal, limit)))


def _if_short(task: Task, total: Total, last: Expression) -> Reason | None:
    return task.close() or task.through(total.goal_with(task.goal, total.over(total.binder.ends[0], last).term))


def limit_by(total: Total, head: int, potential: Potential, t: str) -> Expression:
    low, high = total.binder.ends
    last = add(low, head - 1)
    rise = call("sub", *(tidy(substitute(potential.term, {t: end})) for end in (high, last)))
    return call("add", total.over(low, last).term, rise) if head else rise


def telescope(task: Task, total: Total, head: int, potential: Potential, t: str) -> list[Expression] | None:
    """Facts from which it follows, linearly, that the total is at most its `limit_by` the potential."""
    low, high = total.binder.ends
    start = add(low, head)
    before = earlier(potential.term, t)
    rises = Binder("sum", t, (start, high), call("sub", potential.term, before))

    def by_pieces(inner: Task) -> Reason | None:
        if inner.frame.names != [t] or not potential.pieces:
            return inner.prove()
        shown = inner.show(joined("and", potential.pieces))
        return conclude(inner, *shown) if shown else None

    facts = termwise(task, total.over(start, high).term, "<=", rises, by_pieces)
    collapsed = facts and task.cite("sum-telescope", {f"a[{t}]": before, "l": start, "h": high})
    splits = [cite_on(task, "sum-split", each, m=sub(start, 1)) for _, each in total.parts if head and collapsed]
    return [*facts, *collapsed, *(x for each in splits for x in each)] if facts and collapsed and all(splits) else None


def by_stronger_induction(task: Task) -> Reason | None:
    """The goal with a state's potential added, for when the hypothesis must be multiplied and not just added to."""
    t = task.frame.fresh("t")
    for total in views(task):
        if total.bound and len(total.binder.ends) == 2 and recursions(task.frame) and _multiplies(total.bound):
            inside = task.frame.inside(total.binder, t)
            found = (each.potential for each in integrals(inside, total.summand(Variable(t)), t, task.goal))
            for potential in islice(dict.fromkeys(found), MAX_POTENTIALS):
                last = at(potential, t, total.binder.ends[1])
                claim = total.goal_with(task.goal, call("sub", total.term, last))
                if not task.frame.refutes(Relation(last, "<=", ZERO)) and (shown := task.show(claim, by_induction)):
                    return task.close(*shown)
    return None


def _multiplies(bound: Expression) -> bool:
    exponents = (x.arguments[-1] for x in parts(bound) if isinstance(x, Apply) and x.operator in ("pow", "exp"))
    return bool(binders(bound, "prod") or variables_of(*exponents))
