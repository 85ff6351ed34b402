"""Induction on a horizon. The conditions stay as they are, and are used at the index of the induction."""

from collections.abc import Iterator

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import map_children, parts, substitute, variables_of
from verify.prover.deductions.algebra import add, is_plain_sum, mul, rational, sub, tidy
from verify.prover.deductions.atoms import replaced
from verify.prover.deductions.collecting import line
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.recursions import recursions
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import Task, only_for
from verify.prover.deductions.totals import totals, with_ends


def induction(task: Task, claim: Binder) -> list[Expression] | None:
    """The facts of a claim about all values of an index, which may be a conjunction."""
    if task.frame.refutes(claim):
        return None
    return task.alone.take(rule.Induction(to_text(claim), task.frame.fresh(claim.index)))


def induction_to(task: Task, claim: Binder) -> list[Expression] | None:
    """The same, at the last index."""
    if not task.holds(Relation(claim.ends[0], "<=", claim.ends[1])):
        return None
    facts = [instance(task, fact, claim.ends[1]) for fact in induction(task, claim) or ()]
    return [fact for fact in facts if fact] or None


def by_growing(task: Task, binder: Binder, claim: Expression) -> list[Expression] | None:
    """A claim about a sum or a product, as it holds of the empty one and each term keeps it."""
    index, (low, high) = task.frame.fresh("n", binder), binder.ends
    invariant = replaced(claim, binder, with_ends(binder, low, Variable(index)))
    return induction_to(task, Binder("all", index, (sub(low, 1), high), invariant))


def horizons(task: Task, goal: Expression) -> list[str]:
    """The integers that end its ranges, index its entries or stand in its exponents."""
    found: list[str] = []
    for part in parts(goal):
        if isinstance(part, Binder):
            found += variables_of(*part.ends[1:])
        elif isinstance(part, Entry) or (isinstance(part, Apply) and part.operator in ("factorial", "binom")):
            found += variables_of(part)
        elif isinstance(part, Apply) and part.operator == "pow":
            found += variables_of(part.arguments[1])
    symbols = task.frame.symbols
    return [x for x in dict.fromkeys(found) if x in variables_of(goal) and symbols[x].kind == "integer"]


def least_values(task: Task, name: str) -> list[Expression]:
    """The lower bounds of an integer that the conditions state, the larger numbers first."""
    found = []
    for fact in task.frame.relations:
        if fact.sign[0] in "<>" and is_plain_sum(fact):
            shape = line(slack(fact), name)
            if shape and rational(shape[0]) == 1:
                found.append(add(mul(-1, shape[1]), int(len(fact.sign) == 1)))
    numbers = [each for each in found if rational(each) is not None]
    return [each for each in found if each not in numbers] + sorted(numbers, key=lambda x: rational(x) or 0)[-1:]


def generalised(goal: Expression, horizon: str, index: Expression, ways: int = 3) -> Iterator[Expression]:
    """With the index for the horizon: everywhere, outside maxima, outside bodies, and only in ends and entries."""

    def change(term: Expression, depth: int) -> Expression:
        if isinstance(term, Binder) and term.operator in ("max", "min") and depth:
            return term
        if isinstance(term, Binder) and depth > 1:
            return with_ends(term, *(substitute(end, {horizon: index}) for end in term.ends))
        if isinstance(term, Binder | Entry) or (isinstance(term, Variable) and depth < 3):
            return substitute(term, {horizon: index})
        return map_children(lambda part: change(part, depth), term)

    yield from {key(each): each for each in (tidy(change(goal, depth)) for depth in range(ways))}.values()


@only_for()
def by_induction(task: Task) -> Reason | None:
    facts = task.frame.search.once(by_induction, lambda: jointly(task, task.goal))
    return task.close(*facts) if facts else None


@only_for()
def by_later_start(task: Task) -> Reason | None:
    """The step of an induction may fail at the first few indices, which are then cases of their own."""
    for horizon in horizons(task, task.goal) if task.effort.thorough and not task.frame.parent else ():
        for low in (each for each in least_values(task, horizon) if rational(each) is not None):
            for skipped in (1, 3):
                start = Relation(Variable(horizon), ">=", add(low, skipped))
                if reason := task.at_depth(1).split(start, lambda case: case.close() or by_induction(case)):
                    return reason
    return None


def jointly(task: Task, claim: Expression) -> list[Expression] | None:
    """The claim's relations, by one induction on a horizon."""
    index = task.frame.fresh("n", claim)
    named = task.frame.fixed
    found = horizons(task, claim)
    # For the term of a sum, only its index is worth an induction.
    for horizon in [name for name in found if name in named] or found:
        lows = least_values(task, horizon)
        lows = [low for low in lows if set(variables_of(low)) <= set(variables_of(claim))] or lows
        for invariant in generalised(claim, horizon, Variable(index), 3 if any(totals(claim)) else 4):
            for low in lows if index in variables_of(invariant) else ():
                if facts := induction_to(task.shallower, Binder("all", index, (low, Variable(horizon)), invariant)):
                    return facts
                # A recursion that looks two steps back needs the claim at two successive indices.
                both = Apply("and", (invariant, tidy(substitute(invariant, {index: add(Variable(index), 1)}))))
                pair = Binder("all", index, (low, Variable(horizon)), both)
                if _looks_further_back(task) and (facts := induction_to(task.shallower, pair)):
                    return facts
    return None


def _looks_further_back(task: Task) -> bool:
    return any(recursion.order > 1 for recursion in recursions(task.frame))
