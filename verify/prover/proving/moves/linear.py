"""Positivity certificates: the goal as a sum of facts and squares, each times a monomial of known sign.

A linear programme proposes which of them to use, and rationals give the weights.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from verify.checker.proofs.context import Inequality
from verify.checker.proofs.forms import ONE, ZERO, Form, Monomial, number, power_product, product, single
from verify.claims.proofs import Argument
from verify.prover.proving.farkas import linear_argument
from verify.prover.proving.goals import Goal, Hopeless, Known, Move, if_closed
from verify.prover.proving.points import to_float
from verify.prover.proving.rationals import shortened
from verify.prover.proving.shapes import atoms_of, kink_limits, variables

MAX_COLUMNS = 600
MAX_MULTIPLIED_FACTS = 7
MAX_PIVOTS = 2000


class Column(NamedTuple):
    form: Form
    multiplier: Form
    facts: Callable[[], list[Known]]
    strict: bool = False


def combinations(goal: Goal) -> Iterator[Move]:
    def combine() -> Argument:
        if argument := linear_argument(goal.context, goal.inequality, goal.scope.ignored):
            return argument
        raise Hopeless

    if goal.needs_facts or not goal.points.count:
        yield Move(-0.6, combine)


def certificates(goal: Goal) -> Iterator[Move]:
    if not goal.on_grid and len(goal.form) <= 40:
        cost = 0.3 + 0.15 * len(atoms_of(goal.form, "log", "exp", "base"))
        yield Move(cost, partial(_certify, goal, rounds=1))
        yield Move(cost + 0.9, partial(_certify, goal, rounds=2))
        yield Move(cost + 2.0, partial(_certify, goal, rounds=3))


def _certify(goal: Goal, rounds: int) -> Argument:
    columns = _Columns(goal).grown(rounds)
    weights = _weights(goal, columns)
    products = [[goal.shown(number(w) * column.multiplier), *column.facts()] for column, w in weights]
    return if_closed(partial(goal.combine, products))


def _sign(goal: Goal, monomial: Monomial) -> int:
    return math.prod(goal.context.range(single([power])).sign(strict=False) for power in monomial)


class _Columns:
    """Candidates, grown outwards from the terms that are not evidently non-negative."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.columns: dict[Form, Column] = {}
        self.facts = [(facts, product(each.inequality.form for each in facts)) for facts in self._facts()]
        self._signs: dict[Monomial, int] = {}

    def grown(self, rounds: int) -> list[Column]:
        seen: set[tuple[Monomial, bool]] = set()
        terms = self.goal.form.ordered
        spare = {monomial: c for monomial, c in terms if self._sign(monomial) * c > 0}
        for round_number in range(rounds + 1):
            owed = [(m, c) for m, c in terms if self._sign(m) * c <= 0 and (m, c > 0) not in seen]
            before = len(self.columns)
            for monomial, c in owed:
                if len(self.columns) < MAX_COLUMNS and (monomial, c > 0) not in seen:
                    seen.add((monomial, c > 0))
                    self._dominate(monomial, c, spare)
                    if round_number < rounds:
                        self._cancel(monomial, c)
                    if round_number < 2:
                        self._square(monomial, c, spare)
            terms = [term for form in list(self.columns)[before:] for term in (-form).ordered]
        return list(self.columns.values())

    def _facts(self) -> list[list[Known]]:
        goal, scope = self.goal, self.goal.scope
        plain = (core for core in goal.context.bounds if core.atom and core.atom.kind == "variable")
        facts = [*scope.facts, *(fact for core in plain for fact in scope.facts_on(core))]
        known = [goal.shown(*fact) for fact in facts if len(fact.form) > 1 and goal.context.shows(fact)]
        for atom in sorted({x for form in (goal.form, *scope.relations) for x in atoms_of(form, "ceil", "floor")}):
            known += [goal.lemma(limit.fact.name, atom.arguments[0]) for limit in kink_limits(atom)]
        own = (each for each in known if set(variables(each.inequality.form)) <= set(goal.variables))
        short = [each for each in own if len(each.inequality.form) <= 3]
        pairs = combinations_with_replacement(short, 2) if len(short) <= MAX_MULTIPLIED_FACTS else ()
        return [*([each] for each in known), *map(list, pairs)]

    def _sign(self, monomial: Monomial) -> int:
        if monomial not in self._signs:
            self._signs[monomial] = _sign(self.goal, monomial)
        return self._signs[monomial]

    def _ratio(self, above: Monomial, below: Monomial) -> Form | None:
        """If it is a single term and evidently defined."""
        own = dict(above)
        for atom, exponent in below:
            if own.get(atom, 0) < exponent and not self.goal.context.signs(atom.value).sign(strict=True):
                return None
        ratio = power_product([*above, *((atom, -exponent) for atom, exponent in below)])
        return ratio if len(ratio) == 1 else None

    def _add(self, multiplier: Form, form: Form, facts: Callable[[], list[Known]], strict: bool = False) -> None:
        column = multiplier * form
        strict = strict and self.goal.context.range(multiplier).above_zero(strict=True)
        self.columns.setdefault(column, Column(column, multiplier, facts, strict))

    def _cancel(self, monomial: Monomial, c: fmpq) -> None:
        for facts, form in self.facts:
            for own, weight in form.ordered:
                if len(facts) > 1 and not dict(own).keys() <= dict(monomial).keys():
                    continue
                if (ratio := self._ratio(monomial, own)) is not None:
                    ((part, scale),) = ratio
                    if (sign := self._sign(part)) * scale * weight * c > 0:
                        strict = all(each.inequality.strict for each in facts)
                        self._add(number(sign) * single(part), form, facts.copy, strict)

    def _dominate(self, monomial: Monomial, c: fmpq, spare: dict[Monomial, fmpq]) -> None:
        """A term is at most a constant times another, by intervals."""
        for other in spare:
            if other != monomial and (ratio := self._ratio(monomial, other)) is not None:
                sign = number(self._sign(other))
                ratio = sign * ratio if c < 0 else -sign * ratio
                high = self.goal.context.range(ratio).high
                if not high.infinity:
                    gap = number(shortened(high.value, 1)) - ratio
                    self._add(sign * single(other), gap, partial(self._evident, gap))

    def _square(self, monomial: Monomial, c: fmpq, spare: dict[Monomial, fmpq]) -> None:
        """2ab is at most a^2 + b^2. The term is g*a*b, where g*a^2 and g*b^2 can be spared."""
        for other, weight in spare.items():
            if self._sign(other) > 0 and other != monomial:
                ratio = [*monomial, *((atom, -exponent) for atom, exponent in other)]
                third = power_product([*monomial, *ratio])
                if len(third) == 1 and (partner := spare.get(next(iter(third.terms)))):
                    partner /= next(iter(third.terms.values()))
                    g, a, b = self._halves(monomial, other)
                    for r in {c / (2 * weight), 2 * partner / c, fmpq(1 if c > 0 else -1)} if len(b) == 1 else ():
                        root = a + number(r) * b
                        self._add(g, root * root, partial(self._squared, root))

    def _halves(self, product: Monomial, square: Monomial) -> tuple[Form, Form, Form]:
        """g, a and b, with the given g*a*b and g*a^2. The last is zero if there are none."""
        if (ratio := self._ratio(product, square)) is not None:
            return single(square), ONE, ratio
        own = dict(product)
        a = [(atom, k - own.get(atom, 0)) for atom, k in square if k > own.get(atom, 0)]
        g = power_product([*square, *((atom, -2 * k) for atom, k in a)])
        b = power_product([*product, *a, *((atom, -k) for atom, k in square)])
        return g, power_product(a), b if self.goal.context.shows(Inequality(g)) else ZERO

    def _evident(self, form: Form) -> list[Known]:
        return [self.goal.shown(form)]

    def _squared(self, root: Form) -> list[Known]:
        return [self.goal.lemma("square", root)]


def _weights(goal: Goal, columns: list[Column]) -> list[tuple[Column, fmpq]]:
    """Exact non-negative weights, after which each monomial is left with a coefficient of its own sign."""
    forms = (goal.form, *(column.form for column in columns))
    rows = list(dict.fromkeys(monomial for form in forms for monomial, _ in form.ordered))
    used, tight = _basis(goal, columns, rows)
    matrix = fmpq_mat(len(tight), len(used), [column.form.terms.get(row, 0) for row in tight for column in used])
    try:
        exact = matrix.solve(fmpq_mat(len(tight), 1, [goal.form.terms.get(row, 0) for row in tight])).entries()
    except (ValueError, ZeroDivisionError):
        raise Hopeless from None
    return [(column, weight) for column, weight in zip(used, exact, strict=True) if weight > 0]


def _basis(goal: Goal, columns: list[Column], rows: list[Monomial]) -> tuple[list[Column], list[Monomial]]:
    """The columns that the linear programme uses, and the monomials that they cancel exactly."""
    from bandit_algorithms.convex.linear_programs import FloatProgram

    unit = max((abs(c) for _, c in goal.form), default=fmpq(1))
    targets = np.array([to_float(goal.form.terms.get(row, fmpq(0)) / unit) for row in rows])
    signs, places = np.array([_sign(goal, row) for row in rows]), {row: place for place, row in enumerate(rows)}
    lows, highs = np.where(signs > 0, -np.inf, targets), np.where(signs < 0, np.inf, targets)
    matrix = np.zeros((len(rows), len(columns)))
    for index, column in enumerate(columns):
        for monomial, c in column.form:
            matrix[places[monomial], index] = to_float(c)
    program = FloatProgram(matrix, highs, floors=lows, least=0, solver="simplex", simplex_iteration_limit=MAX_PIVOTS)
    # A strict goal wants some of a strict fact.
    if program.minimise([-1e-3 if goal.strict and column.strict else 1.0 for column in columns]) is None:
        raise Hopeless
    used, tight = program.basis()
    return [columns[index] for index in used], [rows[place] for place in tight]
