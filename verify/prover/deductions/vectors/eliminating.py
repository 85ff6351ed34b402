"""Proves a goal as multiples of hypotheses plus a sum of squares, as in the analysis of a step of gradient descent.

Each relation is expanded in function values and inner products. Multiples of hypotheses cancel one of these at a time,
in floats, until a quadratic form is left that has no negative value. Only that sequence is then worked out exactly.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

import numpy as np

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, parts
from verify.prover.deductions.algebra import (
    add,
    atoms_of,
    div,
    expand,
    factors,
    linear_parts,
    mul,
    power,
    rational,
    slack,
    sub,
)
from verify.prover.deductions.instances import instance
from verify.prover.deductions.tasks import Facts, Frame, Reason, Task
from verify.prover.deductions.totals import binders, range_key
from verify.prover.deductions.vectors.functions import (
    Hypothesis,
    has_functions,
    interpolations,
    is_about_coordinates,
    local_facts,
)
from verify.prover.deductions.vectors.solving import put
from verify.prover.deductions.vectors.spans import Span, concluded, has_unknowns, nonnegative
from verify.prover.models.floats import Array

MAX_HYPOTHESES_USED = 6
TOLERANCE = 1e-9
LARGEST = 1e5
"""Samples with larger coefficients are left out, as rounding would hide what cancels."""

Monomial = tuple[str, str, str]
"""The key of a range, which is empty outside sums, and those of two factors."""
CONSTANT = ("", "1", "1")
Polynomial = dict[Monomial, Expression]
Cancellation = tuple[int, int, int]
"""A hypothesis, a monomial, and how many times over the one is to cancel the other."""


class _Expander:
    def __init__(self, task: Task, facts: Facts) -> None:
        self.frame, self.index = task.frame, Variable(task.frame.fresh("t"))
        equations = [x for x in facts if isinstance(x, Binder) and is_about_coordinates(self.frame, x)]
        self.coordinates = [x for x in equations if _defines(x.body)]
        self.equations = [x for x in (*facts, *(body_at(each, self.index) for each in self.coordinates)) if _defines(x)]
        points = [x.arguments[1] for x in parts(task.goal) if isinstance(x, Apply) and _is_value(x)]
        self.places = {key(x) for point in points for x in binders(point, "sum")}

    def is_unknown(self, term: Expression) -> bool:
        """A sum at which a function is taken counts as a coefficient."""
        return any(_has_unknown(atom) and key(atom) not in self.places for atom in atoms_of(term))

    def rewritten(self, term: Expression) -> Expression:
        for equation in self.equations:
            term = put(term, *children(equation))
        return term

    def polynomial(self, term: Expression) -> Polynomial:
        found: dict[Monomial, list[Expression]] = {}
        for times, part in linear_parts(self.rewritten(term), self.is_unknown):
            if isinstance(part, Binder) and part.operator == "sum":
                span = Span(self.frame, part)
                for inner, each in linear_parts(self.rewritten(span.body(part)), span.varies):
                    found.setdefault((range_key(part), *_pair(each)), []).append(mul(times, inner))
            elif binders(part, "sum", "E") or _pair(part)[0] not in map(key, (ONE, *atoms_of(part))):
                found.setdefault(CONSTANT, []).append(mul(times, part))
            else:
                found.setdefault(("", *_pair(part)), []).append(times)
        return {monomial: total for monomial, each in found.items() if (total := add(*each)) != ZERO}


def _defines(fact: Expression) -> bool:
    match fact:
        case Relation(left, "=="):
            return isinstance(left, Entry) or _is_value(left) or (isinstance(left, Binder) and not left.ends)
    return False


def _is_value(term: Expression) -> bool:
    return isinstance(term, Apply) and term.operator in ("call", "grad", "proj")


def _has_unknown(term: Expression) -> bool:
    return any(
        _is_value(x) or (isinstance(x, Binder) and x.operator == "sum" and has_unknowns(x)) for x in atoms_of(term)
    )


def _pair(product: Expression) -> tuple[str, str]:
    """The keys of its two factors. Anything but a quadratic monomial is itself times 1."""
    powers = [(name, rational(exponent)) for name, (_, exponent) in factors(product)[1].items()]
    names = [name for name, exponent in powers for _ in range(int(exponent or 0))]
    if len(names) != 2 or any(exponent not in (1, 2) for _, exponent in powers):
        return key(product), "1"
    return min(names), max(names)


def _inequalities(hypothesis: Hypothesis) -> Iterator[tuple[Expression, Hypothesis]]:
    """What it says is not negative, with an absolute value taken apart, and norms squared."""
    relation = hypothesis.relation
    small, large = children(relation)[:: 1 if relation.sign[0] == "<" else -1]
    if relation.sign == "==":
        yield from ((each, hypothesis) for each in (sub(large, small), sub(small, large)))
    elif isinstance(small, Apply) and small.operator == "abs":
        yield from ((add(large, mul(sign, small.arguments[0])), hypothesis) for sign in (1, -1))
    elif isinstance(small, Apply) and small.operator == "sqrt":
        yield sub(power(large, 2), small.arguments[0]), hypothesis
    elif relation.sign != "!=":
        yield slack(relation), hypothesis


def may_eliminate(frame: Frame, goal: Expression) -> bool:
    return (has_functions(frame) or any(symbol.shape for symbol in frame.symbols.values())) and _has_unknown(goal)


def by_elimination(task: Task) -> Reason | None:
    goal, frame = task.goal, task.frame
    if not (isinstance(goal, Relation) and goal.sign in ("<=", ">=") and may_eliminate(frame, goal)):
        return None
    return frame.first_time((by_elimination, goal, task.effort, task.using), partial(_eliminated, task, goal))


def _eliminated(task: Task, goal: Relation) -> Reason | None:
    facts = local_facts(task)
    stated = [Hypothesis(x) for x in facts if isinstance(x, Relation) and _has_unknown(x) and not _defines(x)]
    expander = _Expander(task, facts)
    rows: dict[str, tuple[Expression, Hypothesis]] = {}
    for hypothesis in (*stated, *interpolations(task, facts)):
        for excess, source in _inequalities(hypothesis):
            rows.setdefault(key(excess), (excess, source))
    if not rows and not expander.equations:
        return None
    excesses = [slack(goal), *(excess for excess, _ in rows.values())]
    polynomials = list(map(expander.polynomial, excesses))
    if _has_unknown(polynomials[0].get(CONSTANT, ZERO)) and len(polynomials[0]) == 1:
        return None
    monomials = list(dict.fromkeys(each for polynomial in polynomials for each in polynomial))
    search = _Search(task, excesses, polynomials, monomials)
    for _, path in zip(range(3), search.solutions(1500 if task.effort.thorough else 200), strict=False):
        weights = _weights(polynomials, monomials, path)
        if reason := _prove(
            task, expander, [(weight, *list(rows.values())[row - 1]) for row, weight in weights.items()]
        ):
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
        self.tables = np.concatenate([tables, values[:, None]], axis=1)[:, :, usable]
        names = list(dict.fromkeys((span, name) for span, *pair in monomials for name in pair))
        self.size = len(names)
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
                for step, following in self._cancellations(table, blocked):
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


def _prove(task: Task, expander: _Expander, used: Sequence[tuple[Expression, Expression, Hypothesis]]) -> Reason | None:
    assert isinstance(task.goal, Relation)
    facts = [each for each in expander.equations if task.frame.knows(each)]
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
    return concluded(task, facts)
