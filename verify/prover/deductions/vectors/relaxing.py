"""Searches for a chain of relaxations that ends in a termwise proof. Samples guide it, and only then is it proved."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count, islice, tee
from typing import NamedTuple

from verify.checker.proofs.limits import TooLarge
from verify.maths.terms import ZERO, Binder, Expression, Relation, Sign
from verify.maths.walking import negate, parts, variables_of
from verify.prover.deductions.algebra import HALF, addends, factors, mul, simplify, sub
from verify.prover.deductions.atoms import binders, mentions, put, scalar_parts
from verify.prover.deductions.citing import termwise_as_written
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.comparing import by_terms
from verify.prover.deductions.extremes import by_witness
from verify.prover.deductions.frames import Frame, Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.recursions import recursions
from verify.prover.deductions.relations import nonnegative, slack, towards_zero
from verify.prover.deductions.tasks import COMPARISONS, Method, Task, only_for
from verify.prover.deductions.vectors import bounding, descent, exchanging, expectations, jensen, matching, relaxations
from verify.prover.deductions.vectors.branches import by_branches, by_events
from verify.prover.deductions.vectors.domains import domains, over_entries, plausible
from verify.prover.deductions.vectors.eliminating import by_elimination, may_eliminate
from verify.prover.deductions.vectors.functions import by_monotonicity, has_functions
from verify.prover.deductions.vectors.linearising import from_terms, linearisations, when_constant
from verify.prover.deductions.vectors.relaxations import Relaxation

MOVES: tuple[Callable[[Frame, Expression], Iterator[Relaxation]], ...] = (
    exchanging.exchanges,
    expectations.towers,
    jensen.averages,
    descent.potentials,
    bounding.averaged,
    relaxations.products,
    relaxations.hypotheses,
    relaxations.inverses,
    bounding.tails,
    relaxations.tangents,
    matching.lemmas,
    matching.maxima,
    matching.norms_of_means,
    bounding.variances,
    bounding.chords,
    bounding.triangles,
)
MAX_RELAXATIONS = 4
FIRST_SECONDS = 0.75


Path = tuple[Relaxation, ...]


class Plan(NamedTuple):
    path: Path
    ending: Method


@lru_cache(maxsize=64)
def _plans(frame: Frame, goal: Relation, facts: int) -> Iterator[Plan | None]:
    """It is only ever copied, so each is found once. They are looked for anew when the number of facts changes."""

    def found() -> Iterator[Plan | None]:
        with suppress(TooLarge):
            yield from _search(frame, slack(goal), goal.sign)

    return tee(found())[0]


@only_for(*COMPARISONS)
def by_relaxing(task: Task) -> Reason | None:
    goal, frame = task.relation, task.frame
    if not _is_about_fixed_ranges(frame, goal):
        return None
    patience = 60 * task.effort.depth if task.effort.thorough else 12
    if _is_sequential(frame, goal):
        patience = 8 * (task.effort.depth > 1)
    if reason := descent.by_invariant(task):
        return reason
    if (facts := termwise_as_written(task, goal)) and (reason := task.close(*facts)):
        return reason
    _remember_instances(task)
    plans, attempts = tee(_plans(frame, goal, len(frame.given)))[1], count(1)
    for plan in islice(plans, patience if len(frame.samples) else min(patience, 4)):
        frame.search.seconds_left()
        if plan:
            # A false leaf is given up at once, so one that takes long in an early plan is likely to be true.
            seconds = max(task.effort.seconds, FIRST_SECONDS / next(attempts) * bool(len(frame.samples)))
            if reason := _follow(plan, replace(task, effort=task.effort._replace(seconds=seconds))):
                return reason
    return None


def _remember_instances(task: Task) -> None:
    """Of the general facts about sums, such as conditional expectations, at the indices that have been named."""
    frame = task.frame
    for fact in frame.given:
        if isinstance(fact, Binder) and isinstance(fact.body, Relation) and domains(frame, fact.body):
            found = (instance(task.aside, fact, x) for x in frame.places_for(fact) if mentions(task.goal, x.name))
            frame.remember(list(filter(None, found)))


def _is_sequential(frame: Frame, goal: Relation) -> bool:
    """With partial sums, or recursions on numbers, an induction is likelier to work."""
    ranges = [x for x in parts(goal, *frame.search.root.assumed) if isinstance(x, Binder)]
    indices = {each.index for each in ranges}
    if not has_functions(frame) and any(not indices.isdisjoint(variables_of(*each.ends)) for each in ranges):
        return True
    return not has_functions(frame) and any(each.order and not each.others for each in recursions(frame))


def _is_about_fixed_ranges(frame: Frame, goal: Relation) -> bool:
    """Those that end at a new index belong to an induction."""
    operators = ("sum", "E", "prod", *("min", "max") * has_functions(frame))
    sums = [each for each in binders(goal, *operators) if len(each.ends) != 1]
    ends = set(variables_of(*(end for each in sums for end in each.ends)))
    return any(map(over_entries, sums)) and ends <= frame.search.root.symbols.keys()


def _search(frame: Frame, excess: Expression, sign: Sign) -> Iterator[Plan | None]:
    """None follows each goal that was looked at, so that the caller can stop."""
    serial, seen = count(), {excess}
    queue: list[tuple[float, int, Expression, Path, Method | None]] = [(0, next(serial), excess, (), None)]
    while queue:
        cost, _, excess, path, ending = heapq.heappop(queue)
        if ending:
            yield Plan(path, ending)
            continue
        for doubt, ending in _endings(frame, excess, path, sign):
            if doubt:
                heapq.heappush(queue, (cost + doubt, next(serial), excess, path, ending))
            else:
                yield Plan(path, ending)
        yield None
        for move in MOVES[: 2 if sign == "==" else None] if len(path) < MAX_RELAXATIONS else ():
            for step in (each._replace(excess=_with_signs(frame, each.excess)) for each in move(frame, excess)):
                if step.excess not in seen and _is_promising(frame, excess, step):
                    seen.update([step.excess] if domains(frame, step.excess) else [])
                    heapq.heappush(queue, (cost + step.cost, next(serial), step.excess, (*path, step), None))


def _endings(frame: Frame, excess: Expression, path: Path, sign: Sign) -> Iterator[tuple[float, Method]]:
    if path and (path[-1].final or not any(map(over_entries, binders(excess, "sum", "E", "prod")))):
        yield 0, Task.prove
    yield from ((0.6, ending) for ending in jensen.by_tangents(frame, excess, _by_structure))
    yield from ((2.2, ending) for ending in ([] if path else matching.by_inner_products(frame, excess)))
    for domain in domains(frame, excess):
        for doubt, combination in linearisations(domain, excess, sign):
            ending = partial(from_terms, domain=domain, combination=combination, how=_by_structure)
            yield doubt + 0.55 * domain.is_nested(combination), ending
    if path and all(step.equivalent or step.same for step in path) and may_eliminate(frame, excess):
        yield 0, by_elimination
    elif path and not path[-1].equivalent:
        yield 0, Task.close


def _by_structure(task: Task) -> Reason | None:
    """For terms that have sums or functions in them. An induction inside a guess would seldom repay its cost."""
    methods = (by_elimination, Task.close, by_monotonicity, by_branches, by_witness, by_events, by_terms, by_relaxing)
    return next(filter(None, (each(task) for each in (methods if task.effort.depth else [Task.prove]))), None)


def _with_signs(frame: Frame, term: Expression) -> Expression:
    """Without the absolute values that make no difference in the samples."""
    for part in scalar_parts(term):
        for each in (part.arguments[0], mul(-1, part.arguments[0])) if part.operator == "abs" else ():
            if len(frame.samples) and plausible(frame.samples, nonnegative(each)):
                return _with_signs(frame, simplify(put(term, part, each)))
    return term


@only_for("<=", ">=")
def by_squaring(task: Task) -> Reason | None:
    """A root bounds whatever is not positive, so the other side may be taken to be positive before it is squared."""
    for addend in addends(room := slack(task.relation)):
        other = sub(addend, room)
        is_root = any(times == HALF and domains(task.frame, x) for x, times in factors(addend)[1].values())
        if is_root and factors(addend)[0] > 0 and domains(task.frame, other) and task.frame.refutes(nonnegative(other)):
            return task.split(Relation(other, "<=", ZERO), _by_structure)
    return None


def _is_promising(frame: Frame, excess: Expression, step: Relaxation) -> bool:
    return step.same or (
        plausible(frame.samples, nonnegative(step.excess))
        and (step.equivalent or not frame.samples.refutes(Relation(step.excess, "<=", excess)))
    )


def _follow(plan: Plan, task: Task) -> Reason | None:
    """The end is proved first, as it is the likeliest to fail."""
    if not plan.path:
        return plan.ending(task)
    step, rest = plan.path[0], partial(_follow, Plan(plan.path[1:], plan.ending))
    if step.apart and not task.holds(distinct_ends := Relation(step.apart[2], "<", step.apart[3])):
        ends = step.apart
        return task.split(
            negate(distinct_ends),
            lambda x: _follow(plan, x) if x.frame.knows(distinct_ends) else when_constant(x, *ends),
        )
    shown = task.show(Relation(step.excess, towards_zero(task.relation), ZERO), rest)
    facts = step.facts(task) if shown else None
    return close_quickly(task, [*shown, *facts]) if shown and facts is not None else None
