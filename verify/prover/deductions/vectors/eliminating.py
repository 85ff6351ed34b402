"""Proves a goal as multiples of hypotheses plus a sum of squares, as in the analysis of a step of gradient descent.

Each relation is expanded in function values and inner products. Multiples of hypotheses cancel one of these at a time,
in floats, until a quadratic form is left that has no negative value. Only that sequence is then worked out exactly.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, permutations

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import children, negate
from verify.prover.deductions.algebra import add, call, mul, power, sub
from verify.prover.deductions.atoms import binders, scalar_parts
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.collecting import distinct, linear_parts
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.relations import nonnegative, slack
from verify.prover.deductions.solving import root_of
from verify.prover.deductions.tasks import Task, only_for
from verify.prover.deductions.totals import range_key
from verify.prover.deductions.vectors.cancelling import Cancellations, weights_of
from verify.prover.deductions.vectors.domains import Domain
from verify.prover.deductions.vectors.expanding import CONSTANT, Expander, defines, has_unknown
from verify.prover.deductions.vectors.functions import (
    Hypothesis,
    has_functions,
    interpolations,
    is_about_coordinates,
    local_facts,
    points,
)
from verify.prover.deductions.vectors.shares import cauchy_schwarz
from verify.support.terms import is_vector, ordered_sides

MAX_SOLUTIONS = 20
MAX_NORMS = 3
MAX_PAIRS = 12


def _inequalities(hypothesis: Hypothesis) -> Iterator[tuple[Expression, Hypothesis]]:
    """What it says is not negative, with an absolute value taken apart, and norms squared."""
    relation = hypothesis.relation
    small, large = ordered_sides(relation)
    if relation.sign == "==":
        yield from ((each, hypothesis) for each in (sub(large, small), sub(small, large)))
    elif isinstance(small, Apply) and small.operator == "abs":
        yield from ((add(large, mul(sign, small.arguments[0])), hypothesis) for sign in (1, -1))
        if not binders(small, "sum"):
            yield sub(power(large, 2), power(small.arguments[0], 2)), hypothesis
    elif isinstance(small, Apply) and small.operator == "sqrt":
        yield sub(power(large, 2), small.arguments[0]), hypothesis
    elif relation.sign != "!=":
        yield slack(relation), hypothesis


def may_eliminate(frame: Frame, goal: Expression) -> bool:
    return (has_functions(frame) or any(symbol.shape for symbol in frame.symbols.values())) and has_unknown(goal)


@only_for("<=", ">=")
def by_elimination(task: Task) -> Reason | None:
    attempt = by_elimination, task.goal, task.effort, task.using, task.frame.search.under_way
    work = partial(_eliminated, task, task.relation)
    return task.frame.first_time(attempt, work) if may_eliminate(task.frame, task.goal) else None


def _eliminated(task: Task, goal: Relation) -> Reason | None:
    facts = local_facts(task)
    stated = [x for x in facts if isinstance(x, Relation) and has_unknown(x) and not defines(x)]
    hypotheses = [*map(Hypothesis, stated), *interpolations(task, facts)]
    rows: dict[str, tuple[Expression, Hypothesis]] = {}
    for hypothesis in (*hypotheses, *_kinks(goal), *_angles(task, [goal, *stated])):
        for excess, source in _inequalities(hypothesis):
            rows.setdefault(key(excess), (excess, source))
    expanders = [Expander(task, facts), *(x for x in [Expander(task, facts, on_the_line=True)] if x.numbers)]
    if not rows and not expanders[0].rewritings:
        return None
    return next(filter(None, (_with(task, each, list(rows.values()), stated) for each in expanders)), None)


def _shown(claim: Relation) -> Hypothesis:
    return Hypothesis(claim, lambda task: task.alone.at_depth(0).show(claim))


def _kinks(goal: Relation) -> Iterator[Hypothesis]:
    for part in scalar_parts(slack(goal)):
        for each in part.arguments if part.operator in ("max", "min") and has_unknown(part) else ():
            yield _shown(Relation(part, ">=" if part.operator == "max" else "<=", each))


def _angles(task: Task, relations: Sequence[Relation]) -> Iterator[Hypothesis]:
    """Cauchy and Schwarz, for the vectors whose norms the goal or its conditions have."""
    roots = [x.arguments[0] for each in relations for x in scalar_parts(slack(each)) if x.operator == "sqrt"]
    norms = distinct(x for x in roots if isinstance(x, Binder) and len(x.ends) == 2 and root_of(x.body))
    for a, b in combinations(norms[:MAX_NORMS], 2):
        assert isinstance(a, Binder) and isinstance(b, Binder)
        if (domain := Domain(task.frame, a)).has(b):
            bodies = {"a": domain.body(a), "b": domain.body(b)}
            bodies["c"] = mul(*(root_of(each) or ONE for each in bodies.values()))
            claim = Relation(call("abs", domain.of(bodies["c"])), "<=", mul(call("sqrt", a), call("sqrt", b)))
            yield Hypothesis(claim, partial(_by_cauchy_schwarz, claim, domain, bodies))


def _by_cauchy_schwarz(claim: Relation, domain: Domain, bodies: dict[str, Expression], task: Task) -> object:
    return (facts := cauchy_schwarz(task, domain, bodies)) and task.show(claim, partial(close_quickly, facts=facts))


def _with(
    task: Task, expander: Expander, rows: Sequence[tuple[Expression, Hypothesis]], stated: Facts
) -> Reason | None:
    excesses = [slack(task.relation), *(excess for excess, _ in rows)]
    polynomials = list(map(expander.polynomial, excesses))
    if not polynomials[0] or (has_unknown(polynomials[0].get(CONSTANT, ZERO)) and len(polynomials[0]) == 1):
        return None
    monomials = list(dict.fromkeys(each for polynomial in polynomials for each in polynomial))
    search = Cancellations(task, excesses, polynomials, monomials)
    paths = islice(search.solutions(1500 if task.effort.thorough else 200), MAX_SOLUTIONS)
    found = (weights_of(polynomials, monomials, path) for path in paths)
    for weights in islice((x for x in found if task.holds(Apply("defined", (ONE, *x.values())))), 3):
        if reason := _prove(task, expander, [(weight, *rows[row - 1]) for row, weight in weights.items()], stated):
            return reason
    return None


def _prove(
    task: Task, expander: Expander, used: Sequence[tuple[Expression, Expression, Hypothesis]], stated: Facts
) -> Reason | None:
    facts = list(expander.equations)
    for weight, excess, hypothesis in used:
        hypothesis.derive(task)
        if not task.frame.knows(hypothesis.relation):
            return None
        steps = task.alone.at_depth(0).show(nonnegative(excess), partial(close_quickly, facts=[hypothesis.relation]))
        claim = nonnegative(Apply("mul", (weight, excess)))
        if not (steps and (found := task.alone.at_depth(0).show(claim, partial(close_quickly, facts=steps)))):
            return None
        facts += found
    rest = sub(slack(task.relation), add(*(mul(weight, excess) for weight, excess, _ in used)))
    sums = [(times, x) for times, x in linear_parts(rest, expander.is_unknown) if isinstance(x, Binder)]

    def at_a_coordinate(inner: Task) -> Reason | None:
        places = [Variable(name) for name in inner.frame.names if inner.frame is not task.frame]
        found = (instance(inner, each, place) for each in expander.coordinates for place in places)
        return close_quickly(inner, list(filter(None, found))) if isinstance(inner.goal, Relation) else inner.prove()

    for group in dict.fromkeys(range_key(x) for _, x in sums):
        own = [(times, x) for times, x in sums if range_key(x) == group]
        if (found := Domain(task.frame, own[0][1]).termwise(task.at_depth(0), own, ">=", at_a_coordinate)) is None:
            return None
        facts += found
    return close_quickly(task, facts) or (task.close(*facts, *stated) if stated else None)


def by_distance(task: Task) -> Reason | None:
    """Two vectors are equal if the distance between them is not positive."""
    goal = task.goal
    if not (isinstance(goal, Binder) and isinstance(goal.body, Relation) and goal.body.sign == "=="):
        return None
    if not (is_about_coordinates(task.frame, goal) and has_unknown(goal.body)):
        return None
    squares = Binder("sum", goal.index, goal.ends, call("pow", call("sub", *children(goal.body)), 2))
    facts = task.show(Relation(squares, "<=", ZERO), by_elimination)
    return task.given(*facts).fix(task.frame.fresh(goal.index), Task.close) if facts else None


@only_for()
def by_order(task: Task) -> Reason | None:
    """By cases on the order of the numbers at which a convex or a concave function is taken."""
    if not (task.effort.thorough and has_functions(task.frame)):
        return None
    facts = local_facts(task)
    found = points(task.frame, [task.goal, *(x for x in facts if isinstance(x, Relation))], "call", "grad")
    pairs = [pair for own in found.values() if not is_vector(own[0]) for pair in permutations(own, 2)]
    if not 0 < len(pairs) <= MAX_PAIRS:
        return None
    if reason := by_elimination(task):
        return reason
    for less in (Relation(x, "<", y) for x, y in pairs):
        if not task.holds(less) and not task.holds(negate(less)):
            return task.split(less, by_order)
    equal = [
        (head, x, y) for head, own in found.items() for x, y in combinations(own, 2) if task.holds(Relation(x, "==", y))
    ]
    steps = (rule.Congruent(*(to_text(call("call", head, each)) for each in pair)) for head, *pair in equal)
    known = [fact for step in steps for fact in task.alone.at_depth(0).take(step) or ()]
    if known and (reason := task.close(*known)):
        return reason
    hypotheses = list(interpolations(task, facts))
    for each in hypotheses:
        each.derive(task)
    return task.close(*known, *(each.relation for each in hypotheses if task.frame.knows(each.relation)))
