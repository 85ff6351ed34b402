"""Takes one term out of every sum, where a goal singles out an index, as that of the best arm."""

from collections.abc import Iterator

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Relation
from verify.maths.walking import body_at, children
from verify.prover.deductions.algebra import add, call, offset, simplify, slack, sub
from verify.prover.deductions.atoms import atoms_of, put
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.tasks import COMPARISONS, Task, only_for
from verify.prover.deductions.totals import with_ends
from verify.prover.deductions.vectors.relaxing import by_relaxing
from verify.prover.deductions.vectors.shares import others_than, taken_apart
from verify.prover.deductions.vectors.spans import Span, concluded, distinct, guard_of, spans, towards_zero
from verify.support.terms import all_names


@only_for(*COMPARISONS)
def by_singling_out(task: Task) -> Reason | None:
    if not spans(task.frame, goal := task.relation):
        return None
    equations = [fact for fact in task.frame.relations if fact.sign == "=="]
    for span in spans(task.frame, goal, *equations):
        for place in distinct(_places(span, goal)) if span.range.ends and not span.guard else ():
            if reason := _without(task, span, place):
                return reason
    return None


def _places(span: Span, goal: Relation) -> Iterator[Expression]:
    families = all_names(*(each.binder for each in span.known), *span.sums(goal))
    low, high = span.range.ends
    for atom in atoms_of(goal):
        if isinstance(atom, Entry) and atom.name in families and span.frame.symbols[atom.name].shape:
            yield atom.indices[-1]
        elif isinstance(atom, Binder) and atom.operator == "sum" and len(atom.ends) == 2:
            guard = guard_of(body_at(atom, span.index))
            if guard and guard.sign == "!=" and span.index in children(guard):
                yield guard.right if guard.left == span.index else guard.left
            elif offset(atom.ends[0], low) == 1 and key(atom.ends[1]) == key(high):
                yield low


def _without(task: Task, span: Span, place: Expression) -> Reason | None:
    guard = Relation(span.index, "!=", place)
    guarded = [x for x in span.sums(task.goal) if key(guard_of(span.body(x)) or ZERO) == key(guard)]
    is_first = key(place) == key(span.range.ends[0]) and not guarded

    def rest(binder: Binder) -> Binder:
        return with_ends(binder, add(place, 1), binder.ends[1]) if is_first else others_than(span, binder, place)

    def apart(binder: Binder) -> list[Expression]:
        return cite_on(task, "sum-first", binder) if is_first else taken_apart(task, span, binder, place)

    for binder, value in span.known[: -1 if is_first else None]:
        known = Relation(rest(binder), "==", sub(value, body_at(binder, place)))
        facts = apart(binder) + ((span.counted(task) or []) if binder.body == ONE else [])
        task.frame.remember(task.at_depth(0).show(known, lambda inner: concluded(inner, facts)) or ())  # noqa: B023
    excess, whole = slack(task.relation), [each for each in span.sums(task.goal) if each not in guarded]
    for binder in whole:
        excess = put(excess, binder, call("add", body_at(binder, place), rest(binder)))
    shown = task.show(Relation(simplify(excess), towards_zero(task.relation), ZERO), by_relaxing)
    return concluded(task, [*shown, *(fact for binder in whole for fact in apart(binder))]) if shown else None
