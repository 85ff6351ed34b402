"""Series, through their partial sums."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Binder, Constant, Expression, Number, Relation, Variable
from verify.maths.walking import body_at, parts, variables_of
from verify.prover.deductions.algebra import Operand, add, at, call, div, mul, power, simplify, sub
from verify.prover.deductions.atoms import atoms_of, binders, mentions
from verify.prover.deductions.calculus import step_ratio
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.majorants import majorants
from verify.prover.deductions.numbers import is_numeric
from verify.prover.deductions.potentials import potentials
from verify.prover.deductions.ranges import cite_on, live
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import Total, termwise, views, with_ends


def by_partial_sums(task: Task) -> Reason | None:
    for total in views(task):
        for times, series in total.parts if len(total.binder.ends) == 1 else ():
            from_above = not task.frame.refutes(Relation(times, ">=", ZERO))
            for facts in (_from_above if from_above else _from_below)(task, series, _limit(task, total)):
                if facts and (reason := task.close(*facts) or task.shallower.given(*facts).prove()):
                    return reason
    return None


def _limit(task: Task, total: Total) -> Expression | None:
    """What the goal compares a lone series with. For a strict goal it is a number on the way there."""
    if len(total.parts) > 1 or not total.bound:
        return None
    limit = div(total.bound, total.parts[0][0])
    if len(task.relation.sign) == 1 and not variables_of(limit, total.binder) and len(task.frame.samples):
        middle = task.frame.samples.values(div(add(limit, total.binder), 2))[0]
        return Number(Fraction(f"{middle:.6e}")) if np.isfinite(middle) else None
    return limit


def _from_above(task: Task, series: Binder, limit: Expression | None) -> Iterator[list[Expression]]:
    if limit:
        yield cite_on(task, "series-bound", series, b=limit)
    else:
        yield from (cite_on(task, "series-bound", series, b=each) for each in _estimates(task, series))


def _estimates(task: Task, series: Binder) -> Iterator[Expression]:
    """What potentials that rise to 0 give, for its terms or for larger ones."""
    t, low = task.frame.fresh("t"), series.ends[0]
    total = Total(((ONE, series),))
    for each in (series, *(x for larger in majorants(task, total, t) for x in binders(larger, "sum"))):
        for head in (0, 1, 2):
            inside = task.frame.inside(with_ends(series, add(low, head)), t)
            for potential, _ in potentials(task, Total(((ONE, each),)), inside, t):
                if not inside.refutes(Relation(potential, "<=", ZERO)):
                    first = (simplify(body_at(series, add(low, step))) for step in range(head))
                    yield sub(add(*first), at(potential, t, add(low, head - 1)))


def _from_below(task: Task, series: Binder, limit: Expression | None) -> Iterator[list[Expression]]:
    """By some first terms, or as what is missing after h terms is at most a multiple of h times the last."""
    low = series.ends[0]
    if not task.alone.show(Apply("finite", (series,))):
        return
    for length in (1, 3) if variables_of(series) else (3, 100, 10_000):
        if length <= 3 or is_numeric(with_ends(series, 1, length)):
            yield cite_on(task, "series-split", series, h=add(low, length - 1))
    if not limit:
        return
    terms = [simplify(body_at(series, add(low, step))) for step in range(2)]
    for times in (1, 4):
        yield cite_on(task, "series-limit", series, b=limit, c=mul(times, div(limit, terms[terms[0] == ZERO])))


def known_series(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Sums of multiples of 1/t^2 or x^t/t!, as parts of their series."""
    has_pi = any(part == Constant("pi") for part in parts(task.goal))
    for binder in live(task, atoms, "sum"):
        t = task.frame.fresh("t", binder)
        body, index = body_at(binder, Variable(t)), Variable(t)
        if any(isinstance(atom, Apply) and atom.operator == "factorial" for atom in atoms_of(body)):
            if not mentions(x := mul(step_ratio(body, t), add(index, 1)), t):
                yield from task.frame.search.once(known_series, partial(_part_of, task, binder, "series-of-exp", x=x))
        elif has_pi and not mentions(mul(body, power(index, 2)), t):
            yield from task.frame.search.once(known_series, partial(_part_of, task, binder, "series-of-squares"))


def _part_of(task: Task, binder: Binder, theorem: str, **values: Operand) -> Iterator[Expression]:
    for fact in task.cite(theorem, values) or ():
        if isinstance(fact, Relation) and isinstance(series := fact.left, Binder):
            t = Variable(task.frame.fresh("t", binder))
            times, own = div(body_at(binder, t), body_at(series, t)), with_ends(series, *binder.ends)
            last = binder.ends[1] if len(binder.ends) == 2 else sub(binder.ends[0], 1)
            split = cite_on(task, "series-split", series, h=last) if key(own) != key(series) else []
            scaled = key(own) == key(binder) or termwise(task, binder, "==", call("mul", times, own))
            yield from (*(scaled if isinstance(scaled, list) else ()), *split, fact)


def by_convergence(task: Task) -> Reason | None:
    match task.goal:
        case Apply("finite", (Binder("sum", _, (_,)) as series,)):
            return task.known() if any(_from_above(task.at_depth(1), series, None)) else None
    return None
