"""Comparing sums term by term."""

from itertools import permutations

from verify.maths.terms import ZERO, Expression, Relation, Sign
from verify.prover.deductions.algebra import atoms_of, div
from verify.prover.deductions.bounds import at_witness
from verify.prover.deductions.closing import relevant
from verify.prover.deductions.ranges import live
from verify.prover.deductions.tasks import Reason, Task
from verify.prover.deductions.totals import binders, range_key, termwise, totals


def by_terms(task: Task) -> Reason | None:
    """Each term of the goal's sums is at most 0, or an equal share of the bound."""
    for total in totals(task.goal):
        assert isinstance(task.goal, Relation) and total.bound
        signs: list[Sign] = ["=="] if task.goal.sign == "==" else ["<=", "<"][: 3 - len(task.goal.sign)]  # type: ignore[assignment]
        limits: list[Expression] = [ZERO]
        if total.bound != ZERO and len(total.binder.ends) != 1:
            limits.append(total.like(task.frame.fresh("k", total.term), div(total.bound, total.count)))
        for limit in limits:
            for sign in signs:
                if (facts := termwise(task.shallower, total.term, sign, limit)) and (reason := task.close(*facts)):
                    return reason
    return None


def by_pairs(task: Task) -> Reason | None:
    """With what follows, term by term, between any two sums over one range that the facts mention."""
    if not isinstance(task.goal, Relation) or not atoms_of(task.goal):
        return None
    facts = relevant(task, task.using, wider=True)
    atoms = list(dict.fromkeys(atom for term in (task.goal, *facts) for atom in atoms_of(term)))
    found = []
    for one, other in permutations(live(task.given(*facts), atoms, "sum", "E"), 2):
        if range_key(one) == range_key(other) and not task.frame.refutes(Relation(one, "<=", other)):
            found += termwise(task.shallower, one, "<=", other) or ()
    return task.close(*found) if found else None


def by_witness(task: Task) -> Reason | None:
    """A maximum is one of its terms."""
    named = [fact.left for fact in task.frame.given if isinstance(fact, Relation) and fact.sign == "=="]
    for extreme in binders(task.goal, "max", "min") if isinstance(task.goal, Relation) else ():
        if extreme not in named and (reason := at_witness(task, extreme)):
            return reason
    return None
