"""The union bound: a goal's event fails only where one of the events that are known to be likely fails."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import joined, negate
from verify.prover.deductions.algebra import add, call, rational
from verify.prover.deductions.atoms import atoms_of, binders
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.closing import conclude, leaf
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise

MAX_EVENTS = 24


def by_union_bound(task: Task) -> Reason | None:
    """Each probability is bounded from above, as that of a bad event, or from below, as that of a good one."""
    own = list(_events(task.goal))
    if len(own) != 1 or task.frame.parent or task.using:
        return None
    known = {key(event): (event, bad, fact) for fact in task.frame.given for event, bad in _events(fact)}
    if reason := _over_ranges(task, *own[0], [each[:2] for each in known.values()]):
        return reason
    if not 0 < len(known) <= MAX_EVENTS:
        return None
    ((event, bad),), others = own, list(known.values())
    failures = joined("add", [_failure(each, is_bad) for each, is_bad, _ in others])
    facts = termwise(
        task, _failure(event, bad), "<=", failures, lambda x: _pointwise(x) if x.frame is not task.frame else x.prove()
    )
    return conclude(task, *facts, *(fact for _, _, fact in others)) if facts else None


def _over_ranges(task: Task, event: Binder, bad: bool, singles: Sequence[tuple[Binder, bool]]) -> Reason | None:
    """Where a fact bounds an event in each round, the sum over the rounds is proposed as a step."""
    sums = [
        replace(fact, operator="sum", body=_chance_of_failure(*each))
        for fact in task.frame.given
        if isinstance(fact, Binder) and len(fact.ends) == 2 and not fact.where
        for each in _events(fact.body)
    ]
    total = joined("add", [*sums, *(_chance_of_failure(*each) for each in singles)])
    shown = sums and task.show(Relation(_chance_of_failure(event, bad), "<=", total))
    bounds = [each for term in sums for each in _bounded(task, term)] if shown else []
    return task.close(*shown, *bounds) if shown else None


def _bounded(task: Task, total: Binder) -> Facts:
    """By the sum of the bounds that the facts put on its terms."""
    for fact in task.frame.given:
        if isinstance(fact, Binder) and fact.ends == total.ends and isinstance(fact.body, Relation):
            bound = add(total.body, slack(fact.body))
            if not binders(bound, "E"):
                return termwise(task, total, "<=", replace(total, body=bound)) or ()
    return ()


def _chance_of_failure(event: Binder, bad: bool) -> Expression:
    return event if bad else call("sub", ONE, event)


def _events(fact: Expression) -> Iterator[tuple[Binder, bool]]:
    if isinstance(fact, Relation) and fact.sign[0] in "<>":
        for each in binders(fact, "E"):
            if not each.where and _is_indicator(each.body) and (rate := rational(slope(slack(fact), each) or ZERO)):
                yield each, rate < 0


def _is_indicator(term: Expression) -> bool:
    if isinstance(term, Apply) and term.operator == "if":
        return all(map(_is_indicator, term.arguments[1:]))
    return term in (ZERO, ONE)


def _failure(event: Binder, bad: bool) -> Expression:
    return event if bad else call("sub", replace(event, body=ONE), event)


def _pointwise(task: Task) -> Reason | None:
    """At one outcome. Each indicator is 0 or 1, so a failure settles the goal, and one case is left: that of none."""
    goal_first = [x for x in atoms_of(task.goal) if _is_indicator(x)]
    bounds: list[Expression] = []
    for indicator in goal_first:
        for claim in (Relation(indicator, ">=", ZERO), Relation(indicator, "<=", ONE)):
            if not (shown := task.alone.show(claim, partial(_by_branches, [indicator], ()))):
                return None
            bounds += shown
    return _by_branches([*goal_first[1:], *goal_first[:1]], bounds, task, thorough=True)


def _from_cases(task: Task) -> Reason | None:
    """First with only what is stated of every outcome, and of numbers."""
    outcome, given = Variable(task.frame.chain[1].names[0]), task.frame.search.root.given
    general = [x for x in given if isinstance(x, Binder) and not x.ends and isinstance(x.body, Relation)]
    facts = [*task.using, *filter(None, (instance(task, x, outcome) for x in general))]
    return conclude(task, *facts)


def _by_branches(indicators: Facts, facts: Facts, task: Task, thorough: bool = False) -> Reason | None:
    if facts and (reason := leaf(task, facts, 0)):
        return reason
    if not indicators:
        cases = [x for frame in task.frame.chain[1:] for x in frame.assumed if isinstance(x, Relation)]
        for fact in cases if thorough else ():
            # The goal is false by now, so the last case must contradict the others.
            if fact is cases[-1] and (shown := task.about(negate(fact), *cases[:-1]).show(negate(fact), _from_cases)):
                return leaf(task, [fact, *shown])
        return task.close(*facts, *cases)
    first, *rest = indicators
    if not isinstance(first, Apply):
        return _by_branches(rest, facts, task, thorough)
    condition = first.arguments[0]
    assert isinstance(condition, Relation)

    def in_case(inner: Task) -> Reason | None:
        holds = inner.frame.knows(condition)
        found = inner.alone.take(rule.Branch(to_text(first), holds)) or ()
        return _by_branches([first.arguments[2 - holds], *rest], [*facts, *found], inner.alone, thorough)

    return task.split(condition, in_case)
