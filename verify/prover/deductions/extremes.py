"""Goals with a maximum or a minimum over an index."""

from collections.abc import Iterator
from functools import partial

from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, parts
from verify.prover.deductions.algebra import call, div, mul, tidy
from verify.prover.deductions.atoms import atoms_of, binders, on, replaced
from verify.prover.deductions.collecting import line_in, separate
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import count_of, direction, termwise, with_body


def _extremes(task: Task, attained: bool) -> Iterator[Binder]:
    """Those for which the goal needs that they are attained, or else that they bound their terms."""
    for extreme in binders(task.goal, "max", "min") if isinstance(task.goal, Relation) else ():
        if (direction(task, extreme) == (1 if extreme.operator == "max" else -1)) != attained:
            yield extreme


def by_witness(task: Task) -> Reason | None:
    """A maximum is one of its terms."""
    for extreme in _extremes(task, attained=True):
        claim = replaced(task.goal, extreme, body_at(extreme, Variable(task.frame.fresh("j"))))
        if reason := task.naming(extreme, partial(_from, claim)):
            return reason
    return None


def _from(claim: Expression, task: Task) -> Reason | None:
    """The equation of the witness is needed only to pass from the claim to the goal."""
    shown = task.about(claim, *(x for x in task.using if x not in task.frame.assumed)).show(claim)
    return task.close(*shown) if shown else None


def by_averaging(task: Task) -> Reason | None:
    """A maximum is at least its first term, its last, and any weighted mean."""
    t = task.frame.fresh("t")
    for extreme in _extremes(task, attained=False):
        for end in reversed(extreme.ends):
            if shown := task.shallower.show(tidy(replaced(task.goal, extreme, body_at(extreme, end)))):
                facts = [instance(task, each, end) for each in task.alone.take(rule.Extremum(to_text(extreme))) or ()]
                if reason := task.close(*shown, *filter(None, facts)):
                    return reason
        weights = [body_at(each, Variable(t)) for each in binders(task.goal, "sum") if each.ends == extreme.ends]
        for weight in (ONE, *weights, Variable(t)):
            if reason := _by_mean(task, extreme, weight, t):
                return reason
    return None


def _by_mean(task: Task, extreme: Binder, weight: Expression, t: str) -> Reason | None:
    weights, weighted = (Binder("sum", t, extreme.ends, mul(weight, x)) for x in (ONE, body_at(extreme, Variable(t))))
    mass = count_of(extreme) if weight == ONE else weights
    claim = replaced(task.goal, extreme, div(weighted, mass))
    if shape := line_in(slack(task.relation), extreme):
        claim = Relation(
            mul(-1, shape[0], weighted), "<" if len(task.relation.sign) == 1 else "<=", factored(mul(shape[1], mass))
        )
    if task.frame.refutes(claim) or task.frame.refutes(Relation(mass, ">", ZERO)):
        return None
    facts = termwise(
        task.shallower, call("mul", extreme, weights), ">=" if extreme.operator == "max" else "<=", weighted
    )
    positive = facts and task.aside.show(Relation(mass, ">", ZERO))
    return task.through(claim, *facts, *positive) if facts and positive else None


def by_largest_entry(task: Task) -> Reason | None:
    """A condition that bounds each entry by a sum over the family bounds the largest by a multiple of itself."""
    t, j = task.frame.fresh("t"), task.frame.fresh("j")
    for entry in atoms_of(task.goal) if isinstance(task.goal, Relation) else ():
        if isinstance(entry, Entry) and len(entry.indices) == 1 and direction(task, entry) < 0:
            for fact in task.frame.given:
                if (
                    isinstance(fact, Binder)
                    and len(fact.ends) == 2
                    and _sums_over(body_at(fact, Variable(j)), entry.name)
                ):
                    largest = Binder("max", t, (fact.ends[0], entry.indices[0]), Entry(entry.name, (Variable(t),)))
                    if reason := task.naming(largest, partial(_at_largest, fact, entry, largest)):
                        return reason
    return None


def _sums_over(term: Expression, family: str) -> list[Binder]:
    return [
        x for x in binders(term, "sum") if any(isinstance(part, Entry) and part.name == family for part in parts(x))
    ]


def _at_largest(condition: Binder, entry: Entry, largest: Binder, task: Task) -> Reason | None:
    witness, k = Variable(task.frame.names[0]), task.frame.fresh("k")
    top = body_at(largest, witness)
    if not (there := instance(task, condition, witness)):
        return None
    facts = [there]
    for binder in _sums_over(there, entry.name):
        body = replaced(body_at(binder, Variable(k)), body_at(largest, Variable(k)), top)
        times, part = separate(body, on(k))
        larger = call("mul", times, with_body(binder, k, part))
        facts += termwise(task.at_depth(0), binder, "<=", larger, lambda inner: inner.close(*task.using)) or ()
    below = task.aside.given(*task.using).show(Relation(entry, "<=", top))
    shown = below and task.about(task.goal, *facts).at_depth(0).show(replaced(task.goal, entry, top))
    return task.alone.close(*below, *shown) if below and shown else None
