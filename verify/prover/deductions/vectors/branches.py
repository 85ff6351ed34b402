"""Goals with an absolute value, the larger or smaller of two terms, or an event about a maximum."""

from verify.maths.terms import Variable
from verify.maths.walking import children
from verify.prover.deductions.algebra import mul
from verify.prover.deductions.atoms import atoms_of, binders, put, scalar_parts
from verify.prover.deductions.closing import conclude
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import COMPARISONS, Task, only_for
from verify.prover.deductions.vectors.domains import domains
from verify.prover.deductions.vectors.eliminating import may_eliminate
from verify.syntax.arithmetic import operands


def by_events(task: Task) -> Reason | None:
    """A maximum in the condition of an `if` is attained, which gives the union bound."""

    def with_the_term(inner: Task) -> Reason | None:
        place, sums = Variable(inner.frame.names[0]), binders(inner.goal, "sum")
        return inner.close(*(fact for each in sums for fact in cite_on(inner, "sum-term", each, m=place)))

    conditions = [x for atom in atoms_of(task.goal) for x in operands(atom, "if")[:1]]
    extremes = (each for condition in conditions for each in binders(condition, "max", "min"))
    return next(filter(None, (task.naming(each, with_the_term) for each in extremes)), None)


@only_for(*COMPARISONS)
def by_branches(task: Task) -> Reason | None:
    """The goal with each branch in place of an absolute value, or of the larger or smaller of two terms.

    That term is a side of the goal, or else the size of sums or of function values.
    """
    goal = task.relation
    for part in (*children(goal), *scalar_parts(slack(goal))):
        is_size = operands(part, "abs") and (domains(task.frame, part) or may_eliminate(task.frame, part))
        if is_size or (part in children(goal) and atoms_of(goal) and goal.sign != "=="):
            branches = operands(part, "max", "min") or [mul(k, x) for x in operands(part, "abs") for k in (1, -1)]
            claims = (put(goal, part, each) for each in branches)
            shown = [fact for claim in claims if not task.frame.refutes(claim) for fact in task.show(claim) or ()]
            if shown and (reason := conclude(task, *shown)):
                return reason
    return None
