"""A goal as a sum of facts with constant weights, by the simplex method in rationals. Each monomial is an unknown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq

from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.forms import ONE, Form, Monomial, number, single
from verify.checker.proofs.limits import spend
from verify.claims import proofs
from verify.claims.proofs import Argument, Fact
from verify.prover.proving import hypotheses
from verify.prover.proving.hypotheses import Cores
from verify.prover.proving.shapes import atoms_of, kink_limits, with_coprime_coefficients

Row = dict[int, fmpq]
TARGET = -1
"""The key of a row's right-hand side."""


class _Column(NamedTuple):
    inequality: Inequality
    fact: Fact | None = None
    """None for what interval arithmetic finds by itself."""


def linear_argument(context: Context, goal: Inequality, ignored: Cores = frozenset()) -> Argument | None:
    """A finished argument, if the facts give the goal linearly, or contradict one another linearly."""
    columns = list(_facts(context, goal.form, ignored))
    if not columns:
        return None
    forms = (goal.form, *(column.inequality.form for column in columns))
    monomials = dict.fromkeys(single(monomial) for form in forms for monomial, _ in form.ordered if monomial)
    columns += [_Column(bound) for each in monomials for bound in hypotheses.within(each, context.range(each))]
    if argument := _combination(goal, columns):
        return argument
    whole = with_coprime_coefficients(goal.form)
    if (
        not goal.strict
        and context.integral(whole)
        and (argument := _combination(Inequality(whole + ONE, True), columns))
    ):
        return proofs.Have((proofs.Shown(str(whole + ONE), argument, strict=True),))
    return None


def _facts(context: Context, goal: Form, ignored: Cores) -> Iterator[_Column]:
    cores = hypotheses.relations(context, ignored)
    for core in cores:
        for fact in hypotheses.within(core, context.bounds[core]) if len(core) > 1 else ():
            yield _Column(fact, str(fact.form))
    for atom in sorted({atom for form in (goal, *cores) for atom in atoms_of(form, "max", "min", "floor", "ceil")}):
        for limit in kink_limits(atom):
            gap = number(limit.side) * (atom.value - limit.value)
            yield _Column(Inequality(gap, strict=limit.fact.name.endswith("within-one")), limit.fact)


def _combination(goal: Inequality, columns: list[_Column]) -> Argument | None:
    failure = Inequality(-goal.form, not goal.strict)
    weights = _contradiction([failure, *(column.inequality for column in columns), Inequality(ONE, strict=True)])
    if weights is None:
        return None
    products = tuple(
        (column.fact,) if (weight := weights[index] / weights.get(0, 1)) == 1 else (str(number(weight)), column.fact)
        for index, column in enumerate(columns, 1)
        if index in weights and column.fact is not None
    )
    return (
        proofs.Combine(products) if 0 in weights else proofs.Have((proofs.Shown("0", proofs.Combine(products), True),))
    )


def _contradiction(facts: Sequence[Inequality]) -> Row | None:
    """Positive weights with which some facts add up to zero, though one of them is strict."""
    by_monomial: dict[Monomial, Row] = {}
    for index, fact in enumerate(facts):
        for monomial, coefficient in fact.form.ordered:
            by_monomial.setdefault(monomial, {})[index] = coefficient
    rows = list(by_monomial.values())
    # A term that nothing can cancel rules out every fact that has it.
    while useless := {index for row in rows if len({c > 0 for c in row.values()}) == 1 for index in row}:
        rows = [kept for row in rows if (kept := {index: c for index, c in row.items() if index not in useless})]
    strict = {index: fmpq(1) for row in rows for index in row if facts[index].strict}
    return feasible([*rows, strict | {TARGET: fmpq(1)}])


def feasible(rows: list[Row]) -> Row | None:
    """The positive entries of a non-negative solution, where no target is negative. Phase one, with Bland's rule."""
    objective: Row = {}
    for row in rows:
        _add(objective, row, fmpq(1))
    basis = list(range(-len(rows) - 1, TARGET))
    while TARGET in objective:
        entering = min((index for index, c in objective.items() if c > 0 and index != TARGET), default=None)
        if entering is None:
            return None
        blocking = (place for place, row in enumerate(rows) if row.get(entering, 0) > 0)
        leaving = min(blocking, key=lambda place: (rows[place].get(TARGET, 0) / rows[place][entering], basis[place]))
        pivot = rows[leaving] = {index: c / rows[leaving][entering] for index, c in rows[leaving].items()}
        basis[leaving] = entering
        for row in (*rows, objective):
            if row is not pivot and entering in row:
                _add(row, pivot, -row[entering])
    return {index: row[TARGET] for index, row in zip(basis, rows, strict=True) if TARGET in row}


def _add(row: Row, other: Row, times: fmpq) -> None:
    spend(len(other))
    for index, coefficient in other.items():
        if value := row.get(index, 0) + times * coefficient:
            row[index] = value
        else:
            del row[index]
