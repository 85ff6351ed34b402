"""Writes one model in floats as an exact one: short numbers, and formulas for what is long or irrational."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product

import numpy as np

from verify.claims.models import Model
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Entry, Expression, Number, Variable
from verify.maths.walking import children, fresh_name, variables_of
from verify.prover.models.bounds import Bound, offset
from verify.prover.models.floats import RANK, Batch
from verify.prover.models.generation import extents
from verify.prover.models.numerals import length, rational
from verify.prover.models.operations import Array
from verify.prover.models.plan import Part, Plan
from verify.support.terms import free_names

LONG = 8
"""A family with more entries along one axis is given by a formula if possible."""


def write_model(plan: Plan, batch: Batch, formulas: Mapping[str, Expression | None]) -> Model:
    """A formula is in the indices of `general_entry`. Entries that differ from it are written out."""
    texts: dict[str, str] = {}
    for name, symbol in plan.lowering.original.symbols.items():
        if symbol.kind in ("real", "integer"):
            texts |= _texts(plan, plan.parts[name], batch, formulas.get(name))
    return plan.lowering.model(
        texts, lambda name, *at: _number(batch, name, at), lambda name: extents(plan.parts[name], batch)
    )


def general_entry(plan: Plan, part: Part) -> Entry:
    """With the statement's own names for its indices, if it has a condition on such an entry."""
    for bound in part.bounds:
        indices = children(bound.target)
        own = [x for x in variables_of(*indices) if x not in plan.parts and "#" not in x]
        if indices == tuple(map(Variable, own)):
            return Entry(part.name, indices)
    is_sequence = len(part.extents) == 1 and not plan.sequent.symbols[part.name].shape
    letters = ["t"] if is_sequence else ["i", "j", *(f"k{n}" for n in range(len(part.extents)))]
    return Entry(part.name, tuple(Variable(fresh_name(x, plan.parts)) for x in letters[: len(part.extents)]))


def tabulate(batch: Batch, head: Entry, formula: Expression) -> Array:
    indices = {x: 1.0 * axis for x, axis in zip(variables_of(head), batch.axes(head.name), strict=True)}
    return np.zeros(batch.tables[head.name].shape) + batch.value(formula, indices | {RANK: len(indices) + 1})


def reached(batch: Batch, bound: Bound, only_on_it: bool = False) -> Array:
    """Which entries it bounds."""
    name, (indices, inside) = bound.target.name, batch.grid(bound.binders)
    places = batch.positions(name, [batch.value(index, indices) for index in children(bound.target)])
    if only_on_it:
        inside = inside & _close(batch.tables[name].take(places), batch.value(bound.limit, indices))
    found = np.zeros(batch.tables[name].shape, bool)
    places, inside = np.broadcast_arrays(places, inside)
    found.reshape(-1)[places[inside]] = True
    return found


def lying_on(batch: Batch, bound: Bound) -> Array:
    return reached(batch, bound, only_on_it=True)


def solved(plan: Plan, part: Part, batch: Batch) -> Array:
    """The entries that the checker works out from their equations."""
    found = np.zeros(batch.tables[part.name].shape, bool)
    for bound in (*part.bounds, *part.recursions):
        if bound.sign == "==" and bound.target in plan.solvable and _is_formula(bound):
            found |= lying_on(batch, bound)
    return found


def _texts(plan: Plan, part: Part, batch: Batch, formula: Expression | None) -> dict[str, str]:
    name, table = part.name, batch.tables[part.name]
    bounds = [x for x in (*part.bounds, *part.recursions) if x.sign[1:] and _is_formula(x)]
    options = [
        (x.target, x.limit, lying_on(batch, x)) for x in bounds if not any("#" in y for y in free_names(x.limit))
    ]
    options += [(Variable(name), value, np.ones(1, bool)) for value in plan.equal_to(name)]
    if not options and not part.extents and any(x.sign == "==" for x in part.bounds) and table[0] > 0:
        square = rational(float(table[0] ** 2))
        options += [(Variable(name), Apply("sqrt", (Number(square),)), length(table**2) < length(table))]
    if max(table.shape) <= LONG and table.size <= LONG**2:
        options = [(head, value, on & (length(table) > 6)) for head, value, on in options]
    else:
        formula = formula or Number(rational(float(np.nan_to_num(np.sort(table, axis=None)[table.size // 2]))))
        general = general_entry(plan, part)
        options.insert(0, (general, formula, _close(table, tabulate(batch, general, formula))))
    texts, written = dict[str, str](), solved(plan, part, batch)
    if options:
        target, value, on = max(options, key=lambda x: np.count_nonzero(x[2] & ~written))
        # A formula also speaks for entries that equations would give, so those are then written out.
        if np.count_nonzero(on & ~written) > max(np.count_nonzero(written & ~on), (table.size - 1) // 4):
            texts[to_text(target)], written = to_text(value), on
    for at in product(*extents(part, batch)):
        if not written[_place(batch, name, at)]:
            texts[f"{name}[{', '.join(map(str, at))}]" if at else name] = to_text(Number(_number(batch, name, at)))
    return texts


def _close(values: Array, others: Array) -> Array:
    return abs(values - others) <= 1e-12 * abs(others)


def _place(batch: Batch, name: str, at: tuple[int, ...]) -> tuple[int, ...]:
    return (*((x - y) % n for x, y, n in zip(at, batch.origins[name], batch.tables[name].shape, strict=False)), 0)


def _number(batch: Batch, name: str, at: tuple[int, ...]) -> Fraction:
    value = batch.tables[name][_place(batch, name, at)]
    return rational(float(value) if np.isfinite(value) else 0.0)


def _is_formula(bound: Bound) -> bool:
    """Whether the checker can find an entry's indices from its target, and so its value from its limit."""
    steps = [found[0] for found in map(offset, children(bound.target)) if found]
    return all(binder.index in steps for binder in bound.binders)
