"""Replacing an entry by what its recursion gives, in closed form or as a sum."""

from collections.abc import Callable, Iterator
from functools import partial

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import substitute
from verify.prover.deductions.algebra import add, at, div, mul, power, sub, tidy
from verify.prover.deductions.atoms import atoms_of, binders, mentions, replaced
from verify.prover.deductions.calculus import smooth_pieces
from verify.prover.deductions.collecting import line_in
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.induction import induction
from verify.prover.deductions.instances import instance, relations_near
from verify.prover.deductions.majorants import with_limits
from verify.prover.deductions.recursions import Recursion, recursions
from verify.prover.deductions.relations import slack
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.tasks import Task, only_for
from verify.prover.deductions.totals import direction


@only_for()
def by_unrolling(task: Task) -> Reason | None:
    if by_unrolling in task.frame.search.under_way:
        return None
    for entry in (atom for atom in atoms_of(task.goal) if isinstance(atom, Entry)):
        if side := direction(task, entry):
            for fact in _bounds(task, entry, "<=" if side < 0 else ">="):
                claim = replaced(task.goal, entry, fact.right)
                shown = task.frame.search.once(by_unrolling, partial(task.show, claim))
                if shown and (reason := task.close(*shown, fact)):
                    return reason
    return None


def _bounds(task: Task, entry: Entry, sign: Sign) -> Iterator[Relation]:
    """Facts that bound the entry, and leave the goal a chance."""

    def helps(limit: Expression) -> bool:
        return not any(map(task.frame.refutes, (Relation(entry, sign, limit), replaced(task.goal, entry, limit))))

    for relation in relations_near(task.frame, [entry]):
        limit = isolated(slack(relation), entry) if binders(relation, "sum", "prod", "max", "min") else None
        if limit and helps(limit) and task.aside.show(fact := Relation(entry, sign, limit)):
            yield fact
    n = task.frame.fresh("n")
    for recursion in recursions(task.frame):
        if recursion.family == entry.name and recursion.order == 1:
            yield from _unrolled(task, recursion, entry, sign, n, helps)


def _unrolled(
    task: Task, recursion: Recursion, entry: Entry, sign: Sign, n: str, helps: Callable[[Expression], bool]
) -> Iterator[Relation]:
    pairs = list(zip(recursion.latest.indices, entry.indices, strict=True))
    place = next(actual for index, actual in pairs if mentions(index, recursion.time.index))
    others = {x.name: actual for x, actual in pairs if isinstance(x, Variable) and x.name != recursion.time.index}
    put = {**others, recursion.time.index: sub(Variable(n), recursion.lead)}
    new, balance = (tidy(substitute(each, put)) for each in (recursion.latest, slack(recursion.relation)))
    first = add(recursion.time.ends[0], recursion.lead - 1)
    for piece in smooth_pieces(balance):
        update = isolated(piece, new)
        shape = update and line_in(update, at(new, n, sub(Variable(n), 1)))
        for formula in _formulas(task, *shape, at(new, n, first), first, place, n) if shape else ():
            if helps(limit := at(formula, n, place)) and key(limit) != key(entry):
                claim = Binder("all", n, (first, place), Relation(new, sign, formula))
                for general in induction(task.at_depth(0), claim) or ():
                    if isinstance(fact := instance(task, general, place), Relation):
                        yield fact


def _formulas(
    task: Task, rate: Expression, gain: Expression, start: Expression, first: Expression, last: Expression, n: str
) -> Iterator[Expression]:
    """For x[n] = rate x[n - 1] + gain, in which both may depend on n."""
    rate, index, steps = factored(rate), Variable(n), sub(Variable(n), first)
    inside = task.frame.inside(Binder("all", n, (add(first, 1), last), ZERO), n)
    for fixed_rate in dict.fromkeys(x for x in with_limits(inside, rate, n, task.goal) if not mentions(x, n)):
        for fixed in dict.fromkeys(x for x in with_limits(inside, gain, n, task.goal) if not mentions(x, n)):
            kept = power(fixed_rate, steps)
            yield add(
                mul(kept, start), mul(fixed, steps if fixed_rate == ONE else div(sub(1, kept), sub(1, fixed_rate)))
            )
    s, j = task.frame.fresh("s", index), task.frame.fresh("j", index)

    def since(time: Expression) -> Expression:
        if not mentions(rate, n):
            return power(rate, sub(index, time))
        return Binder("prod", j, (add(time, 1), index), at(rate, n, Variable(j)))

    gains = Binder("sum", s, (add(first, 1), index), mul(since(Variable(s)), at(gain, n, Variable(s))))
    yield add(mul(since(first), start), gains if gain != ZERO else 0)
