"""Proves a goal as multiples of hypotheses plus a sum of squares, as in the analysis of a step of gradient descent.

Each relation is expanded in function values and inner products. Multiples of hypotheses cancel one of these at a time,
in floats, until a quadratic form is left that has no negative value. Only that sequence is then worked out exactly.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, count, islice, permutations

import numpy as np

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import children, negate, parts
from verify.prover.deductions.algebra import (
    add,
    call,
    div,
    expand,
    linear_parts,
    mul,
    power,
    slack,
    sub,
)
from verify.prover.deductions.instances import instance
from verify.prover.deductions.tasks import Facts, Frame, Reason, Task
from verify.prover.deductions.totals import binders, range_key
from verify.prover.deductions.vectors.expanding import CONSTANT, Expander, Monomial, Polynomial, defines, has_unknown
from verify.prover.deductions.vectors.functions import (
    Hypothesis,
    has_functions,
    interpolations,
    is_about_coordinates,
    is_vector,
    local_facts,
    points,
)
from verify.prover.deductions.vectors.relaxations import scalar_parts
from verify.prover.deductions.vectors.shares import cauchy_schwarz
from verify.prover.deductions.vectors.solving import root_of
from verify.prover.deductions.vectors.spans import Span, concluded, distinct, nonnegative
from verify.prover.models.floats import Array

MAX_HYPOTHESES_USED = 6
MAX_SOLUTIONS = 20
MAX_NORMS = 3
MAX_PAIRS = 12
MIN_GENERIC = 12
"""With this many samples in which no coefficient vanishes by chance, the others are left out."""
TOLERANCE = 1e-9
LARGEST = 1e5
"""Samples with larger coefficients are left out, as rounding would hide what cancels."""

Cancellation = tuple[int, int, int]
"""A hypothesis, a monomial, and how many times over the one is to cancel the other."""


def _inequalities(hypothesis: Hypothesis) -> Iterator[tuple[Expression, Hypothesis]]:
    """What it says is not negative, with an absolute value taken apart, and norms squared."""
    relation = hypothesis.relation
    small, large = children(relation)[:: 1 if relation.sign[0] == "<" else -1]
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


def by_elimination(task: Task) -> Reason | None:
    goal, frame = task.goal, task.frame
    if not (isinstance(goal, Relation) and goal.sign in ("<=", ">=") and may_eliminate(frame, goal)):
        return None
    return frame.first_time(
        (by_elimination, goal, task.effort, task.using, frame.search.under_way), partial(_eliminated, task, goal)
    )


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
        if (span := Span(task.frame, a)).has(b):
            bodies = {"a": span.body(a), "b": span.body(b)}
            bodies["c"] = mul(*(root_of(each) or ONE for each in bodies.values()))
            claim = Relation(call("abs", span.of(bodies["c"])), "<=", mul(call("sqrt", a), call("sqrt", b)))
            yield Hypothesis(claim, partial(_by_cauchy_schwarz, claim, span, bodies))


def _by_cauchy_schwarz(claim: Relation, span: Span, bodies: dict[str, Expression], task: Task) -> object:
    return (facts := cauchy_schwarz(task, span, bodies)) and task.show(claim, partial(concluded, facts=facts))


def _with(
    task: Task, expander: Expander, rows: Sequence[tuple[Expression, Hypothesis]], stated: Facts
) -> Reason | None:
    assert isinstance(task.goal, Relation)
    excesses = [slack(task.goal), *(excess for excess, _ in rows)]
    polynomials = list(map(expander.polynomial, excesses))
    if not polynomials[0] or (has_unknown(polynomials[0].get(CONSTANT, ZERO)) and len(polynomials[0]) == 1):
        return None
    monomials = list(dict.fromkeys(each for polynomial in polynomials for each in polynomial))
    search = _Search(task, excesses, polynomials, monomials)
    paths = islice(search.solutions(1500 if task.effort.thorough else 200), MAX_SOLUTIONS)
    found = (_weights(polynomials, monomials, path) for path in paths)
    for weights in islice((x for x in found if task.holds(Apply("defined", (ONE, *x.values())))), 3):
        if reason := _prove(task, expander, [(weight, *rows[row - 1]) for row, weight in weights.items()], stated):
            return reason
    return None


class _Search:
    """A table has a row for each monomial, a last one for the value in the models, and a column for each sample."""

    def __init__(
        self, task: Task, excesses: Facts, polynomials: Sequence[Polynomial], monomials: list[Monomial]
    ) -> None:
        samples, self.task = task.frame.samples, task
        tables = np.array([[samples.values(each.get(x, ZERO)) for x in monomials] for each in polynomials])
        values = np.array([samples.values(each) for each in excesses])
        # A sample need not have the right gradients, if the statement does not mention them.
        values[:, (values[1:] < -1e-6).any(axis=0)] = np.nan
        tables = tables.reshape(len(polynomials), len(monomials), len(samples))
        usable = (np.abs(tables) < LARGEST).all(axis=(0, 1)) & ~(values[0] < -TOLERANCE)
        vanishing = np.abs(tables) < TOLERANCE
        generic = usable & ~(vanishing & ~vanishing.all(axis=2, keepdims=True)).any(axis=(0, 1))
        usable = generic if generic.sum() >= MIN_GENERIC else usable
        self.tables = np.concatenate([tables, values[:, None]], axis=1)[:, :, usable]
        names = list(dict.fromkeys((span, name) for span, *pair in monomials for name in pair))
        self.size = len(names)
        self.lengths = np.array([[len(list(parts(each.get(x, ZERO)))) for x in monomials] for each in polynomials])
        """A short coefficient is the best to divide by, as it is the least likely to vanish."""
        self.rows, self.columns = (np.array([names.index((x[0], x[side])) for x in monomials], int) for side in (1, 2))

    def solutions(self, limit: int) -> Iterator[tuple[Cancellation, ...]]:
        serial, seen = count(), set()
        queue: list[tuple[float, int, Array, tuple[Cancellation, ...]]] = [(0, 0, self.tables[0], ())]
        for _ in range(limit if self.tables.size else 0):
            if not queue:
                return
            self.task.frame.search.seconds_left()
            _, _, table, path = heapq.heappop(queue)
            blocked = self._blocked(table)
            if not blocked.any() and self._is_semidefinite(table):
                yield path
            elif len(path) < MAX_HYPOTHESES_USED:
                for step, following in sorted(
                    self._cancellations(table, blocked), key=lambda x: self.lengths[x[0][:2]]
                ):
                    if (mark := following[:-1].sum(axis=1).astype(np.float32).tobytes()) not in seen:
                        seen.add(mark)
                        cost = len(path) + 0.5 * step[2] + 0.3 * self._blocked(following).sum()
                        heapq.heappush(queue, (cost, next(serial) + 1, following, (*path, step)))

    def _blocked(self, table: Array) -> Array:
        """The negative squares, and the products of a factor that has no positive square."""
        terms, is_square = table[:-1], self.rows == self.columns
        diagonal = np.zeros((self.size, table.shape[1]))
        diagonal[self.rows[is_square]] = terms[is_square]
        lacking = (diagonal[self.rows] <= 0) | (diagonal[self.columns] <= 0)
        return np.asarray(_often(lacking & (terms != 0)))

    def _is_semidefinite(self, table: Array) -> bool:
        forms = np.zeros((table.shape[1], self.size, self.size))
        forms[:, self.rows, self.columns] += table[:-1].T
        forms += forms.transpose(0, 2, 1)
        scale = np.sqrt(np.abs(np.diagonal(forms, axis1=1, axis2=2))) + 1e-30
        return not _often(np.linalg.eigvalsh(forms / scale[:, :, None] / scale[:, None, :])[:, 0] < -1e-7)

    def _cancellations(self, table: Array, blocked: Array) -> Iterator[tuple[Cancellation, Array]]:
        is_wanted = blocked | (self.rows == self.columns) | ~blocked.any()
        for monomial in np.flatnonzero(is_wanted & table[:-1].any(axis=1)):
            with np.errstate(all="ignore"):
                weights = np.where(table[monomial] == 0, 0, table[monomial] / self.tables[:, monomial])
            unfit = ~(np.isfinite(weights) & (weights >= 0))
            fitting, weights = (
                np.flatnonzero(~_often(unfit) & self.tables[:, monomial].any(axis=1)),
                np.where(unfit, 0, weights),
            )
            for times in (1, 2) if self.rows[monomial] == self.columns[monomial] else (1,):
                for row in fitting[fitting > 0]:
                    taken = times * weights[row] * self.tables[row]
                    following, sizes = table - taken, np.abs(table) + np.abs(taken)
                    if not _often(following[-1] < -1e-6 * (sizes[-1] + sizes[:-1].max(axis=0))):
                        following[np.abs(following) <= TOLERANCE * sizes] = 0
                        yield (int(row), int(monomial), times), following


def _often(marks: Array) -> Array:
    """In more samples than rounding and degenerate parameters explain."""
    return np.asarray(marks.mean(axis=-1) > 0.04)


def _weights(
    polynomials: Sequence[Polynomial], monomials: list[Monomial], path: Sequence[Cancellation]
) -> dict[int, Expression]:
    weights: dict[int, Expression] = {}
    for row, position, times in path:
        monomial = monomials[position]
        taken = (mul(-1, weight, polynomials[other].get(monomial, ZERO)) for other, weight in weights.items())
        left = add(*expand(add(polynomials[0].get(monomial, ZERO), *taken)))
        weights[row] = add(weights.get(row, ZERO), div(mul(times, left), polynomials[row][monomial]))
    return weights


def _prove(
    task: Task, expander: Expander, used: Sequence[tuple[Expression, Expression, Hypothesis]], stated: Facts
) -> Reason | None:
    assert isinstance(task.goal, Relation)
    facts = list(expander.equations)
    for weight, excess, hypothesis in used:
        hypothesis.derive(task)
        if not task.frame.knows(hypothesis.relation):
            return None
        steps = task.alone.at_depth(0).show(nonnegative(excess), partial(concluded, facts=[hypothesis.relation]))
        claim = nonnegative(Apply("mul", (weight, excess)))
        if not (steps and (found := task.alone.at_depth(0).show(claim, partial(concluded, facts=steps)))):
            return None
        facts += found
    rest = sub(slack(task.goal), add(*(mul(weight, excess) for weight, excess, _ in used)))
    sums = [(times, x) for times, x in linear_parts(rest, expander.is_unknown) if isinstance(x, Binder)]

    def at_a_coordinate(inner: Task) -> Reason | None:
        places = [Variable(name) for name in inner.frame.names if inner.frame is not task.frame]
        found = (instance(inner, each, place) for each in expander.coordinates for place in places)
        return concluded(inner, list(filter(None, found))) if isinstance(inner.goal, Relation) else inner.prove()

    for group in dict.fromkeys(range_key(x) for _, x in sums):
        own = [(times, x) for times, x in sums if range_key(x) == group]
        if (found := Span(task.frame, own[0][1]).termwise(task.at_depth(0), own, ">=", at_a_coordinate)) is None:
            return None
        facts += found
    return concluded(task, facts) or (task.close(*facts, *stated) if stated else None)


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


def by_order(task: Task) -> Reason | None:
    """By cases on the order of the numbers at which a convex or a concave function is taken."""
    if not (isinstance(task.goal, Relation) and task.effort.thorough and has_functions(task.frame)):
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
