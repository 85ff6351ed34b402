"""The values of terms in a batch of models, in floats. They are nan where a term is undefined or too long to add up.

The last axis of every array runs over the batch, and each binder puts an axis in front. So a term is computed only
for the indices that it mentions. Callers silence NumPy's warnings.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import truediv
from typing import Any

import numpy as np

from verify.maths.terms import Apply, Binder, Constant, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import variables_of
from verify.prover.models.operations import OPERATIONS, TIE, Array, either, has_factorial, logarithm, truth

Bound = dict[str, Any]
"""The values of indices, and under `RANK` the number of axes in use."""
Compiled = Callable[["Batch", Bound], Array]

RANK = ""
TOP: Bound = {RANK: 1}
MAX_CELLS = 1_200_000
SERIES_TERMS = 128


class TooLarge(Exception):
    """An array would have more than `MAX_CELLS` cells."""


@dataclass
class Batch:
    count: int
    reach: int
    """A range that goes further from 0 than this is not run through."""
    tables: dict[str, Array] = field(default_factory=dict)
    origins: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The indices of each family's first entry. Its table repeats beyond its edges."""
    jitter: np.random.Generator | None = None
    """If given, it makes rounding errors some thousand times larger, to show which results are mere noise."""
    known: dict[Expression, Array] = field(default_factory=dict)
    cells: int = 0
    """Of the largest array so far."""

    def value(self, term: Expression, bound: Bound = TOP) -> Array:
        return compiled(term, self.jitter is not None)(self, bound)

    def put(self, name: str, table: Array) -> None:
        self.tables[name] = table
        self.known.clear()

    def take(self, rows: Array) -> "Batch":
        tables = {name: table[..., rows] for name, table in self.tables.items()}
        return Batch(len(rows), self.reach, tables, dict(self.origins))

    def positions(self, name: str, indices: Iterable[Array]) -> Array:
        """In the flattened table."""
        flat: Array = 0
        for index, origin, size in zip(indices, self.origins.get(name, ()), self.tables[name].shape, strict=False):
            flat = flat * size + (np.asarray(index).astype(np.intp) - origin) % size
        return flat * self.count + np.arange(self.count)

    def axes(self, name: str) -> list[Array]:
        """The indices of its table, each along its own axis."""
        ranges = (np.arange(x, x + n) for x, n in zip(self.origins[name], self.tables[name].shape, strict=False))
        return [axis[..., None] for axis in np.ix_(*ranges)]

    def afford(self, cells: int) -> None:
        self.cells = max(self.cells, cells)
        if cells > MAX_CELLS:
            raise TooLarge

    def ends(self, binder: Binder, bound: Bound) -> tuple[Array, Array, Array]:
        """Both ends, which are nan if out of reach, and on a new axis all the indices that any model needs."""
        low = np.ceil(compiled(binder.ends[0])(self, bound) - 1e-9)
        if len(binder.ends) == 2:
            high = np.floor(compiled(binder.ends[1])(self, bound) + 1e-9)
            high = np.where(high <= self.reach, high, np.nan)
        else:
            high = low + SERIES_TERMS - 1
        low = np.where(abs(low) <= self.reach, low, np.nan)
        start, stop = np.fmin.reduce(low, axis=None), np.fmax.reduce(high, axis=None)
        places = np.arange(start, stop + 1) if start <= stop else np.ones(1)
        others = [bound[x].shape for x in variables_of(binder.body, *binder.where) if x in bound and x != binder.index]
        self.afford(len(places) * math.prod(np.broadcast_shapes((self.count,), *others)))
        return low, high, places.reshape(-1, *[1] * bound[RANK])

    def grid(self, binders: Iterable[Binder], bound: Bound = TOP) -> tuple[Bound, Array]:
        """The indices of nested binders, and where they are in range."""
        inside: Array = np.True_
        for binder in binders:
            low, high, places = self.ends(binder, bound)
            self.afford(len(places) * inside.size)
            bound = bound | {binder.index: places, RANK: bound[RANK] + 1}
            inside = inside & (low <= places) & (places <= high)
            for condition in binder.where:
                inside = inside & (compiled(condition)(self, bound) > 0)
        return bound, inside


_ROUNDED = ("add", "sub", "div", "sqrt", "log", "binom", "factorial")
_FOLDS = {"sum": (np.add, 0), "prod": (np.multiply, 1), "max": (np.maximum, -np.inf), "min": (np.minimum, np.inf)}


@lru_cache(maxsize=20_000)
def compiled(term: Expression, noisy: bool = False) -> Compiled:
    """A relation is 1 where it holds and 0 where it fails."""
    match term:
        case Number() | Constant():
            exact = getattr(math, term.name) if isinstance(term, Constant) else term.value
            number = np.float64(exact if abs(exact) < 1e308 else np.nan)
            return lambda batch, bound: number
        case Variable(name):
            return lambda batch, bound: bound[name] if name in bound else batch.tables[name]
        case Entry():
            return _shaken(_entry(term), noisy)
        case Relation(left, sign, right):
            first, second = compiled(left), compiled(right)
            return lambda batch, bound: truth(sign, first(batch, bound), second(batch, bound))
        case Apply("if", (condition, *branches)):
            test, (then, otherwise) = compiled(condition), (compiled(each, noisy) for each in branches)
            return lambda b, bound: np.where((true := test(b, bound)) > 0, then(b, bound), otherwise(b, bound) + true)
        case Apply("det" | "eigmin" | "inverse"):
            return _remembered(term, _shaken(_of_matrix(term, noisy), noisy))
        case Apply("mul" | "div" as operator, factors) if has_factorial(term):
            plain, safe = _operation(operator, factors, False), compiled(Apply("exp", (logarithm(term),)))
            return _shaken(lambda batch, bound: either(plain(batch, bound), safe(batch, bound)), noisy)
        case Apply("pow" | "exp" as operator, arguments) if noisy:
            # What has underflowed may matter after all, under a root or a logarithm.
            power = _shaken(_operation(operator, arguments, noisy), noisy)
            return lambda batch, bound: power(batch, bound) + 1e-300
        case Apply(operator, arguments) if operator in OPERATIONS:
            return _shaken(_operation(operator, arguments, noisy), noisy and operator in _ROUNDED)
        case Binder(operator) if operator in _FOLDS:
            return _remembered(term, _shaken(_fold(term, noisy), noisy))
    return lambda batch, bound: np.float64(np.nan)


def _operation(operator: str, arguments: tuple[Expression, ...], noisy: bool) -> Compiled:
    apply, operands = OPERATIONS[operator], [compiled(each, noisy) for each in arguments]
    if operator in ("floor", "ceil", "factorial", "binom"):
        operands = [compiled(each) for each in arguments]
    first, last = operands[0], operands[-1]
    if operator == "pow" and noisy:
        last = compiled(arguments[1])
    if operator in ("div", "pow") and isinstance(arguments[1], Number) and arguments[1].value > 0:
        apply = truediv if operator == "div" else lambda base, exponent: base**exponent
    if len(operands) == 1:
        return lambda batch, bound: apply(first(batch, bound))
    if len(operands) == 2:
        return lambda batch, bound: apply(first(batch, bound), last(batch, bound))
    return lambda batch, bound: reduce(apply, [each(batch, bound) for each in operands])


def _shaken(compute: Compiled, noisy: bool) -> Compiled:
    def shaken(batch: Batch, bound: Bound) -> Array:
        assert batch.jitter
        return (value := compute(batch, bound)) * (1 + TIE * batch.jitter.standard_normal(np.shape(value)))

    return shaken if noisy else compute


def _remembered(term: Expression, compute: Compiled) -> Compiled:
    names = variables_of(term)

    def remembered(batch: Batch, bound: Bound) -> Array:
        if not bound.keys().isdisjoint(names):
            return compute(batch, bound)
        if term not in batch.known:
            batch.known[term] = compute(batch, TOP)
        return batch.known[term]

    return remembered


def _entry(term: Entry) -> Compiled:
    name, indices = term.name, [compiled(index) for index in term.indices]

    def entry(batch: Batch, bound: Bound) -> Array:
        table, places = batch.tables[name], [index(batch, bound) for index in indices]
        if len(places) == 1 and not places[0].ndim and places[0] % 1 == 0:
            return table[(int(places[0]) - batch.origins[name][0]) % len(table)]
        if any(place.shape[-1:] > (1,) for place in places):
            return table.take(batch.positions(name, places)) + sum(np.where(x % 1 == 0, 0, np.nan) for x in places)
        # Indices that are the same in all models pick whole rows, which is much quicker.
        rows = zip(places, batch.origins[name], table.shape, strict=False)
        return table[tuple(((x[..., 0] if x.ndim else x).astype(np.intp) - first) % n for x, first, n in rows)]

    return entry


def _fold(term: Binder, noisy: bool) -> Compiled:
    (fold, neutral), body = _FOLDS[term.operator], compiled(term.body, noisy)
    conditions = [compiled(condition) for condition in term.where]
    own = set(variables_of(term.body, *term.where)) - {term.index}
    moving = [set(variables_of(end)) - own for end in term.ends]

    def folded(batch: Batch, bound: Bound) -> Array:
        low, high, places = batch.ends(term, bound)
        inner = bound | {term.index: places, RANK: bound[RANK] + 1}
        terms = body(batch, inner)
        for condition in conditions:
            terms = np.where(condition(batch, inner) > 0, terms, neutral)
        low_moves, high_moves = (any(x in bound and bound[x].ndim for x in each) for each in [*moving, ()][:2])
        if low_moves == high_moves or len(term.ends) == 1:
            batch.afford(np.broadcast(low, high, places, terms).size)
            terms = np.where((low <= places) & (places <= high), terms, neutral)
            total = fold.reduce(terms, axis=0) if len(term.ends) == 2 else _series(terms, places - low, noisy)
        else:
            # All the partial sums of a sequence cost no more than its sum.
            terms = np.where(low <= places if high_moves else places <= high, terms, neutral)
            running = fold.accumulate(terms if high_moves else terms[::-1], axis=0)
            last = np.asarray(high - places.flat[0] if high_moves else places.flat[-1] - low).astype(np.intp)
            last = last.reshape((1,) * (running.ndim - last.ndim) + last.shape)
            total = np.take_along_axis(running, last.clip(0, len(places) - 1), axis=0)[0]
            total = np.where(low <= high, total, neutral)
        return total + 0 * (total + low + high)

    return folded


def _series(terms: Array, counted: Array, noisy: bool) -> Array:
    """Tails between successive powers of two are taken to shrink geometrically, as they do for a power law."""
    most = SERIES_TERMS // (1 + noisy)
    quarter, half, whole = (np.where(counted < most // share, terms, 0).sum(axis=0) for share in (4, 2, 1))
    ratio = np.where(abs(whole - half) <= 1e-15 * abs(whole), 0, (whole - half) / (half - quarter))
    return np.where(abs(ratio) < 0.9, whole + (whole - half) * ratio / (1 - ratio), np.nan)


def _of_matrix(term: Apply, noisy: bool) -> Compiled:
    rows, *indices = term.arguments
    assert isinstance(rows, Binder)
    columns = rows.body
    assert isinstance(columns, Binder)
    body, names = compiled(columns.body, noisy), variables_of(rows)

    def compute(batch: Batch, bound: Bound) -> Array:
        inner, inside = batch.grid((rows, columns), bound if bound.keys() & names else TOP)
        cells, inside = (np.moveaxis(x, (1, 0), (-2, -1)) for x in np.broadcast_arrays(body(batch, inner), inside))
        size = cells.shape[-1]
        if cells.shape[-2] != size:
            return np.asarray(np.nan)
        batch.afford(cells.size * (1 + size // 8))
        fine: Array = np.isfinite(cells := np.where(inside, cells, 0)).all(axis=(-2, -1))
        cells, padding = np.where(fine[..., None, None], cells, 0), np.eye(size) * ~inside
        if term.operator == "eigmin":
            padded = (cells + cells.swapaxes(-1, -2)) / 2 + padding * cells[..., :1, :1]
            return np.where(fine, np.linalg.eigvalsh(padded)[..., 0], np.nan)
        determinant = np.where(fine, np.linalg.det(cells + padding), np.nan)
        if term.operator == "det":
            return determinant
        regular = np.expand_dims(abs(determinant) > 1e-300, (-2, -1))
        inverse = np.where(regular, np.linalg.inv(np.where(regular, cells + padding, np.eye(size))), np.nan)
        row, column = ((np.asarray(compiled(x)(batch, bound)).astype(np.intp) - 1) % size for x in indices)
        return inverse.take((np.arange(fine.size).reshape(fine.shape) * size + row) * size + column)

    return compute
