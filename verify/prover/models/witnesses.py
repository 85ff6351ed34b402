"""From one model in floats to exact ones nearby, with numbers and formulas as short as a test allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from time import process_time

import numpy as np

from verify.claims.models import Model
from verify.maths.printing import to_text
from verify.maths.terms import Entry, Expression, Number, Variable
from verify.maths.walking import children, fresh_name, variables_of
from verify.prover.models import formulas
from verify.prover.models.bounds import Bound, names_in, offset
from verify.prover.models.floats import RANK, Array, Batch, TooLarge
from verify.prover.models.generation import Interval, extents, generate
from verify.prover.models.margins import violation
from verify.prover.models.numerals import DIGITS, is_simple_fraction, length, rational, rounded
from verify.prover.models.plan import Part, Plan

Test = Callable[[Batch], Array]
Change = dict[str, Array]
"""New wishes for some names. Where a table has nan, the old wish stands."""

LONG = 8
"""A family with more entries along one axis is given by a formula if possible."""
_DIGITS = "#digits"
_PLAIN = (0, 1, -1, 2, 0.5, 0.1, 10)


@dataclass
class Wishes:
    """A `Chooser` that comes as near to given values as the bounds allow. An infinite wish stays on its bound."""

    wanted: Batch
    on_bounds: bool
    """Whether a value may lie on a bound that is no short number."""
    exact: bool = True

    def __post_init__(self) -> None:
        self.count = self.wanted.count
        self._wishes: dict[str, Array] = {}

    def first(self, part: Part, batch: Batch, room: Interval) -> Array:
        ranges = zip(batch.origins[part.name], room.low.shape, strict=False)
        axes = [axis[..., None] for axis in np.ix_(*(np.arange(x, x + n) for x, n in ranges))]
        self._wishes[part.name] = wish = self.wanted.tables[part.name].take(self.wanted.positions(part.name, axes))
        return self._within(wish, room, part)

    def again(self, part: Part, at: tuple[slice | int, ...], chosen: Array, room: Interval) -> Array:
        return self._within(chosen if part.repairs else self._wishes[part.name][at], room, part)

    def slack(self, part: Part) -> Array:
        return 0

    def _within(self, wish: Array, room: Interval, part: Part) -> Array:
        values = wish.clip(room.low, room.high) if part.integer else room.clip(wish)
        values = np.where(np.isinf(values), 0, values)
        if (self.on_bounds and not room.open_low and not room.open_high) or (values == wish).all():
            return values
        digits = self.wanted.tables[_DIGITS]
        inward = np.where(wish > values, rounded(values, digits, -1), rounded(values, digits, 1))
        return np.where((values == wish) | is_simple_fraction(values) | (room.low == room.high), values, inward)


class Witness:
    """It starts from a batch of one model that passes the test."""

    def __init__(self, plan: Plan, start: Batch, test: Test, on_bounds: bool) -> None:
        self.plan, self.test, self.on_bounds, self.values = plan, test, on_bounds, start
        self.wishes = replace(start, tables=start.tables | {_DIGITS: np.full(1, 12.0)}, known={})
        self.formulas: dict[str, tuple[Entry, Expression]] = {}
        self.is_long = is_long(start)
        self._free = [x for x in plan.parts.values() if not self._solved(x).all()]

    def models(self, seconds: float, rounds: int) -> Iterator[Model]:
        """The simplest found in that time, and then a less rounded one in case that lies on the wrong side of a tie."""
        end, raw = process_time() + seconds, self.values
        pushed = {x.name: self._pushed(x) for x in self._free if not x.integer}
        roundings = [
            {_DIGITS: np.full(1, float(digits))} | {x: rounded(table, digits) for x, table in tables.items()}
            for digits in DIGITS
            for tables in (pushed, {name: raw.tables[name] for name in pushed})
        ]
        if self._adopt_first([*roundings[8 * self.is_long :], {}]) is None:
            yield self._model()
            return
        cautious = self.values
        for part in sorted(self._free, key=lambda x: -self.values.tables[x.name].size):
            if max(self.values.tables[part.name].shape) > LONG and not part.size:
                self._fit(part)
        while rounds and process_time() < end and self._simplify():
            rounds -= 1
        yield self._model()
        if self.values is not cautious:
            self.values = cautious
            yield self._model()

    def _on(self, bound: Bound) -> Array:
        """Which entries lie on it."""
        batch, name = self.values, bound.target.name
        indices, inside = batch.grid(bound.binders)
        places = batch.positions(name, [batch.value(index, indices) for index in children(bound.target)])
        limit = batch.value(bound.limit, indices)
        close = inside & (abs(batch.tables[name].take(places) - limit) <= 1e-13 * abs(limit))
        found = np.zeros(batch.tables[name].shape, bool)
        places, close = np.broadcast_arrays(places, close)
        found.reshape(-1)[places[close]] = True
        return found

    def _solved(self, part: Part) -> Array:
        """The entries that the checker works out from their equations."""
        found = np.zeros(self.values.tables[part.name].shape, bool)
        for bound in (*part.bounds, *part.recursions):
            if bound.sign == "==" and bound.target in self.plan.solvable and _is_head(bound):
                found |= self._on(bound)
        return found

    def _pushed(self, part: Part) -> Array:
        table = self.values.tables[part.name]
        for bound in (*part.bounds, *part.recursions):
            if bound.sign in ("<=", ">=") and not isinstance(bound.limit, Number):
                table = np.where(self._on(bound), np.inf if bound.sign == "<=" else -np.inf, table)
        return table

    def _settle(self, changes: list[Change]) -> tuple[Batch, Batch, Array]:
        """The wishes and the values after each change, and which pass."""
        wanted = self.wishes.take(np.zeros(len(changes), int))
        for column, change in enumerate(changes):
            for name, table in change.items():
                np.copyto(wanted.tables[name][..., column], table[..., 0], where=~np.isnan(table[..., 0]))
        try:
            batch = generate(self.plan, Wishes(wanted, self.on_bounds), wanted.reach)
            return wanted, batch, (violation(batch, self.plan.sequent.conditions) == 0) & self.test(batch)
        except TooLarge:
            return wanted, wanted, np.zeros(len(changes), bool)

    def _adopt_first(self, changes: list[Change]) -> int | None:
        chunk = max(1, 400_000 // max(self.values.cells, 1))
        for start in range(0, len(changes), chunk):
            wanted, batch, passes = self._settle(changes[start : start + chunk])
            if passes.any():
                self._adopt(wanted, batch, int(passes.argmax()))
                return start + int(passes.argmax())
        return None

    def _adopt(self, wanted: Batch, batch: Batch, column: int) -> None:
        self.wishes, self.values = wanted.take([column]), batch.take([column])
        self.values.cells = batch.cells // batch.count

    def _costs(self, batch: Batch) -> Array:
        total = np.zeros(batch.count)
        for part in self._free:
            table = batch.tables[part.name]
            if part.size:
                total += 100 * abs(table)
            elif part.name not in self.formulas and table.size <= 200 * batch.count:
                total += length(table).reshape(-1, batch.count).sum(axis=0)
        return total

    def _ranges(self, name: str) -> list[range]:
        return extents(self.plan.parts[name], self.values)

    def _head(self, part: Part) -> Entry:
        letters = ["t"] if len(part.extents) == 1 else ["i", "j", "k", *(f"i{n}" for n in range(len(part.extents)))]
        return Entry(part.name, tuple(Variable(fresh_name(x, self.plan.parts)) for x in letters[: len(part.extents)]))

    def _table(self, head: Entry, formula: Expression, shape: tuple[int, ...], origin: tuple[int, ...]) -> Array:
        axes = np.ix_(*(np.arange(x, x + n, dtype=float) for x, n in zip(origin, shape, strict=False)))
        indices = {x: axis[..., None] for x, axis in zip(variables_of(head), axes, strict=True)}
        return np.zeros(shape) + self.values.value(formula, indices | {RANK: len(shape)})

    def _fit(self, part: Part) -> None:
        name, head, table = part.name, self._head(part), self.wishes.tables[part.name]
        if np.isinf(table).mean() > 0.8 or table.shape != self.values.tables[name].shape:
            return
        origin = self.wishes.origins[name]
        ranges = [range(x, x + n) for x, n in zip(origin, table.shape, strict=False)]
        fits = list(formulas.fits(self.values.tables[name][..., 0], ranges, variables_of(head)))
        whole = [self._table(head, formula, table.shape, origin) for formula in fits]
        ends = np.zeros(table.shape, bool)
        np.moveaxis(ends, int(np.argmax(table.shape)), 0)[[0, -2, -1]] = True
        tables = [*whole, *(np.where(ends, np.nan, each) for each in whole)]
        if (found := self._adopt_first([{name: each} for each in tables])) is not None:
            self.formulas[name] = head, fits[found % len(fits)]

    def _changes(self) -> Iterator[Change]:
        for part in self._free:
            name, wishes = part.name, self.wishes.tables[part.name]
            if part.size:
                size = wishes[0]
                smaller = {*np.arange(size - 3, size), *np.rint(size * np.array([0.5, 0.75, 0.9, 0.97, 0.99]))}
                yield from ({name: np.full(1, x)} for x in sorted(smaller) if 0 <= x < size)
            elif name not in self.formulas and wishes.size <= 200:
                ranges = zip(self.wishes.origins[name], wishes.shape, strict=False)
                axes = [axis[..., None] for axis in np.ix_(*(np.arange(x, x + n) for x, n in ranges))]
                table = self.values.tables[name].take(self.values.positions(name, axes))
                near = [rounded(table, digits, way) for digits in (1, 2, 3, 5) for way in (1, -1)]
                options = np.array([*(np.full(table.shape, x) for x in _PLAIN), *near, rounded(table**0.5, 1)])
                options = np.rint(options) if part.integer else options
                yield from ({name: each} for each in options if table.size > 1)
                better = np.nonzero((length(options) < length(table)).reshape(len(options), -1))
                for option, place in zip(*better, strict=True) if table.size <= 30 else ():
                    single = np.full(table.shape, np.nan)
                    single.flat[place] = options[option].flat[place]
                    yield {name: single}

    def _simplify(self) -> bool:
        """Tries each change alone, and then as many of the best together as still pass."""
        changes = list(self._changes())[: max(8, 400_000 // max(self.values.cells, 1))]
        if not changes:
            return False
        _, batch, passes = self._settle([{}, *changes])
        if not passes[1:].any():
            return False
        costs, together = self._costs(batch), list[Change]([{}])
        for column in sorted(np.flatnonzero(passes & (costs < costs[0] - 1e-9)), key=lambda x: costs[x]):
            [(name, table)] = changes[column - 1].items()
            if np.isnan((before := together[-1].get(name, np.nan * table)) + table).all():
                together.append(together[-1] | {name: np.fmax(before, table)})
        if len(together) == 1:
            return False
        wanted, batch, passes = self._settle(together[1:])
        if passes.any():
            self._adopt(wanted, batch, int(np.where(passes, self._costs(batch), np.inf).argmin()))
        return bool(passes.any())

    def _model(self) -> Model:
        batch, texts = self.values, dict[str, str]()
        for name, symbol in self.plan.lowering.original.symbols.items():
            if symbol.kind in ("real", "integer"):
                texts |= self._texts(self.plan.parts[name])
        return self.plan.lowering.model(texts, lambda name, *at: rational(_entry(batch, name, at)), self._ranges)

    def _texts(self, part: Part) -> dict[str, str]:
        batch, name = self.values, part.name
        table, texts, written = batch.tables[name], dict[str, str](), self._solved(part)
        bounds = [x for x in (*part.bounds, *part.recursions) if x.sign[1:] and _is_head(x)]
        options = [(x.target, x.limit, self._on(x)) for x in bounds if not any("#" in y for y in names_in(x.limit))]
        if not part.extents:
            options += [(Variable(name), value, np.True_) for value in self.plan.equal_to(name)]
        if max(table.shape) <= LONG and table.size <= LONG**2:
            options = [(head, value, on & (length(table) > 6)) for head, value, on in options]
        else:
            common = Number(rational(float(np.nan_to_num(np.sort(table, axis=None)[table.size // 2]))))
            general, value = self.formulas.get(name, (self._head(part), common))
            near = abs(self._table(general, value, table.shape, batch.origins[name]) - table) <= 1e-13 * abs(table)
            options.insert(0, (general, value, near))
        if options:
            target, value, on = max(options, key=lambda x: np.count_nonzero(x[2] & ~written))
            # A formula also speaks for entries that equations would give, so those are then written out.
            if np.count_nonzero(on & ~written) > np.count_nonzero(written & ~on):
                texts[to_text(target)], written = to_text(value), on & np.ones(table.shape, bool)
        for at in product(*self._ranges(name)):
            if not written[tuple(x - y for x, y in zip(at, batch.origins[name], strict=True))]:
                head = f"{name}[{', '.join(map(str, at))}]" if at else name
                texts[head] = to_text(Number(rational(_entry(batch, name, at))))
        return texts


def is_long(batch: Batch) -> bool:
    return any(max(table.shape) > LONG for table in batch.tables.values())


def _entry(batch: Batch, name: str, at: tuple[int, ...]) -> float:
    table = batch.tables[name]
    value = table[tuple((x - y) % n for x, y, n in zip(at, batch.origins[name], table.shape, strict=False))][0]
    return float(value) if np.isfinite(value) else 0.0


def _is_head(bound: Bound) -> bool:
    """Whether the checker can find an entry's indices from its target, and so its value from its limit."""
    steps = [found[0] for found in map(offset, children(bound.target)) if found]
    return all(binder.index in steps for binder in bound.binders)
