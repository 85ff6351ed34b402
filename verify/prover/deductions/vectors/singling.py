"""Takes one term out of every sum, where a goal singles out an index, as that of the best arm."""

from collections.abc import Iterator

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Relation
from verify.maths.walking import body_at, children
from verify.prover.deductions.algebra import add, call, offset, simplify, sub
from verify.prover.deductions.atoms import atoms_of, put
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.collecting import distinct
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.relations import slack, towards_zero
from verify.prover.deductions.tasks import COMPARISONS, Task, only_for
from verify.prover.deductions.totals import with_ends
from verify.prover.deductions.vectors.domains import Domain, domains, guard_of
from verify.prover.deductions.vectors.relaxing import by_relaxing
from verify.prover.deductions.vectors.shares import others_than, taken_apart
from verify.support.terms import all_names


@only_for(*COMPARISONS)
def by_singling_out(task: Task) -> Reason | None:
    if not domains(task.frame, goal := task.relation):
        return None
    equations = [fact for fact in task.frame.relations if fact.sign == "=="]
    for domain in domains(task.frame, goal, *equations):
        for place in distinct(_places(domain, goal)) if domain.range.ends and not domain.guard else ():
            if reason := _without(task, domain, place):
                return reason
    return None


def _places(domain: Domain, goal: Relation) -> Iterator[Expression]:
    families = all_names(*(each.binder for each in domain.known), *domain.sums(goal))
    low, high = domain.range.ends
    for atom in atoms_of(goal):
        if isinstance(atom, Entry) and atom.name in families and domain.frame.symbols[atom.name].shape:
            yield atom.indices[-1]
        elif isinstance(atom, Binder) and atom.operator == "sum" and len(atom.ends) == 2:
            guard = guard_of(body_at(atom, domain.index))
            if guard and guard.sign == "!=" and domain.index in children(guard):
                yield guard.right if guard.left == domain.index else guard.left
            elif offset(atom.ends[0], low) == 1 and key(atom.ends[1]) == key(high):
                yield low


def _without(task: Task, domain: Domain, place: Expression) -> Reason | None:
    guard = Relation(domain.index, "!=", place)
    guarded = [x for x in domain.sums(task.goal) if key(guard_of(domain.body(x)) or ZERO) == key(guard)]
    is_first = key(place) == key(domain.range.ends[0]) and not guarded

    def rest(binder: Binder) -> Binder:
        return with_ends(binder, add(place, 1), binder.ends[1]) if is_first else others_than(domain, binder, place)

    def apart(binder: Binder) -> list[Expression]:
        return cite_on(task, "sum-first", binder) if is_first else taken_apart(task, domain, binder, place)

    for binder, value in domain.known[: -1 if is_first else None]:
        known = Relation(rest(binder), "==", sub(value, body_at(binder, place)))
        facts = apart(binder) + ((domain.counted(task) or []) if binder.body == ONE else [])
        task.frame.remember(task.at_depth(0).show(known, lambda inner: close_quickly(inner, facts)) or ())  # noqa: B023
    excess, whole = slack(task.relation), [each for each in domain.sums(task.goal) if each not in guarded]
    for binder in whole:
        excess = put(excess, binder, call("add", body_at(binder, place), rest(binder)))
    shown = task.show(Relation(simplify(excess), towards_zero(task.relation), ZERO), by_relaxing)
    return close_quickly(task, [*shown, *(fact for binder in whole for fact in apart(binder))]) if shown else None
