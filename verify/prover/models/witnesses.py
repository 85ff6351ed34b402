"""From one model in floats to exact ones nearby, with numbers and formulas as short as a test allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from time import process_time

import numpy as np

from verify.claims.models import Model
from verify.maths.terms import Expression, Number
from verify.maths.walking import variables_of
from verify.prover.models import fitting
from verify.prover.models.equations import balanced
from verify.prover.models.floats import Batch, TooLarge
from verify.prover.models.generation import Interval, Slice, generate
from verify.prover.models.margins import violation
from verify.prover.models.numerals import DIGITS, is_simple_fraction, length, rounded
from verify.prover.models.operations import Array
from verify.prover.models.plan import Part, Plan
from verify.prover.models.writing import LONG, general_entry, lying_on, reached, solved, tabulate, write_model

Test = Callable[[Batch], Array]
Change = dict[str, Array]
"""New targets for some names. Where a table has nan, the old target stands."""

_DIGITS = "#digits"
_PLAIN = (0, 1, -1, 2, 0.5, 0.1, 10)
_GUESSES = 150
_CELLS = 400_000


@dataclass
class Targets:
    """A `Chooser` that comes as near to given values as the bounds allow. An infinite target stays on its bound."""

    wanted: Batch
    on_bounds: bool
    """Whether a value may lie on a bound that is no short number."""
    exact: bool = True

    def __post_init__(self) -> None:
        self.count = self.wanted.count
        self._targets: dict[str, Array] = {}

    def first(self, part: Part, batch: Batch, room: Interval) -> Array:
        self._targets[part.name] = _laid_out(self.wanted, part.name, batch)
        return self._within(self._targets[part.name], room)

    def again(self, part: Part, at: Slice, chosen: Array, room: Interval) -> Array:
        return self._within(chosen if part.repairs else self._targets[part.name][at], room)

    def slack(self, part: Part) -> Array:
        return 0

    def _within(self, target: Array, room: Interval) -> Array:
        values = room.clip(target)
        values = np.where(np.isinf(values), 0, values)
        kept = values == target
        if self.on_bounds:
            kept |= (values == room.low) | (values == room.high)
        if kept.all():
            return values
        digits = self.wanted.tables[_DIGITS]
        inward = np.where(target > values, rounded(values, digits, -1), rounded(values, digits, 1))
        return np.where(kept | is_simple_fraction(values) | (room.low == room.high), values, inward)


class Witness:
    """It starts from a batch of one model that passes the test."""

    def __init__(self, plan: Plan, start: Batch, test: Test, on_bounds: bool) -> None:
        self.plan, self.test, self.on_bounds, self.values = plan, test, on_bounds, start
        self.targets = replace(start, tables=start.tables | {_DIGITS: np.full(1, 12.0)}, known={})
        self.formulas: dict[str, Expression | None] = {}
        """For the families that are settled. One with None follows a bound."""
        self._free = [part for part in plan.parts.values() if not solved(plan, part, start).all()]

    def models(self, seconds: float, rounds: int) -> Iterator[Model]:
        """The simplest found in that time, and then a less rounded one in case that lies on the wrong side of a tie."""
        end, raw = process_time() + seconds, self.values
        pushed = {part.name: self._pushed(part) for part in self._free if not part.integer}
        roundings = [
            {_DIGITS: np.full(1, float(digits))} | {name: rounded(table, digits) for name, table in tables.items()}
            for digits in DIGITS[4 * is_long(raw) :]
            for tables in (pushed, {name: raw.tables[name] for name in pushed})
        ]
        self._adopt_first([*roundings, {}])
        cautious = self.values
        for part in sorted(self._free, key=lambda x: -raw.tables[x.name].size):
            if max(raw.tables[part.name].shape) > LONG and cautious is not raw:
                self._fit(part)
        if rounds and not is_long(raw):
            self._adopt_simplest([*[{}] * (cautious is not raw), *self._guesses()])
        for _ in range(rounds):
            if not self._simplify() or process_time() > end:
                break
        for batch, known in [(self.values, self.formulas), *[(cautious, {})] * (self.values is not cautious)]:
            yield (model := write_model(self.plan, batch, known))
            yield from balanced(self.plan, batch, model)

    def _pushed(self, part: Part) -> Array:
        table = self.values.tables[part.name]
        for bound in (*part.bounds, *part.recursions):
            if bound.sign in ("<=", ">=") and not isinstance(bound.limit, Number):
                table = np.where(lying_on(self.values, bound), np.inf if bound.sign == "<=" else -np.inf, table)
        return table

    def _settle(self, changes: list[Change]) -> tuple[Batch, Batch, Array]:
        """The targets and the values after each change, and which pass."""
        wanted = self.targets.take(np.zeros(len(changes), int))
        for column, change in enumerate(changes):
            for name, table in change.items():
                np.copyto(wanted.tables[name][..., column], table[..., 0], where=~np.isnan(table[..., 0]))
        try:
            batch = generate(self.plan, Targets(wanted, self.on_bounds), wanted.reach)
            return wanted, batch, (violation(batch, self.plan.sequent.conditions) == 0) & self.test(batch)
        except TooLarge:
            return wanted, wanted, np.zeros(len(changes), bool)

    @property
    def _chunk(self) -> int:
        return max(2, _CELLS // max(self.values.cells, 1))

    def _adopt_first(self, changes: list[Change]) -> int | None:
        for start in range(0, len(changes), chunk := self._chunk):
            wanted, batch, passes = self._settle(changes[start : start + chunk])
            if passes.any():
                self._adopt(wanted, batch, int(passes.argmax()))
                return start + int(passes.argmax())
        return None

    def _adopt_simplest(self, changes: list[Change]) -> bool:
        wanted, batch, passes = self._settle(changes[: self._chunk])
        if passes.any():
            self._adopt(wanted, batch, int(np.where(passes, self._costs(batch), np.inf).argmin()))
        return bool(passes.any())

    def _adopt(self, wanted: Batch, batch: Batch, column: int) -> None:
        self.targets, self.values = wanted.take([column]), batch.take([column])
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

    def _fit(self, part: Part) -> None:
        name, head, targets = part.name, general_entry(self.plan, part), self.targets.tables[part.name]
        values, axes = _laid_out(self.values, name, self.targets)[..., 0], self.targets.axes(name)
        fits = list(fitting.fits(values, [axis.ravel() for axis in axes], variables_of(head)))
        whole = [tabulate(self.targets, head, formula) for formula in fits]
        ends = np.zeros(targets.shape, bool)
        np.moveaxis(ends, int(np.argmax(targets.shape)), 0)[[0, -2, -1]] = True
        first = (np.cumsum(ends, axis=int(np.argmax(targets.shape))) == 1) & ends
        start = ~np.logical_or.reduce([np.zeros_like(ends), *(reached(self.targets, x) for x in part.recursions)])
        tight = [np.where(start, np.nan, way * np.inf) for way in (1, -1) if part.recursions and self.on_bounds]
        tables = [*tight, *whole, *(np.where(kept, np.nan, each) for kept in (first, ends) for each in whole)]
        if (found := self._adopt_first([{name: each} for each in tables])) is not None:
            self.formulas[name] = fits[(found - len(tight)) % len(fits)] if found >= len(tight) else None
            # The entries that keep values of their own are rounded.
            own = np.where(np.isnan(tables[found]), self.targets.tables[name], np.nan)
            self._adopt_first([{name: rounded(own, digits)} for digits in DIGITS if not np.isnan(own).all()])

    def _guesses(self) -> list[Change]:
        """Plain numbers throughout, which no rounding of one value at a time would reach."""
        rng, names = np.random.default_rng(0), [part.name for part in self._free if not part.integer]
        numbers = [0, 0, 1, 1, 1, 1, -1, 2, 2, 0.5, 0.5, 3, 5]
        tables = {name: rng.choice(numbers, (_GUESSES, *self.targets.tables[name].shape)) for name in names}
        return [{name: table[row] for name, table in tables.items()} | {_DIGITS: np.ones(1)} for row in range(_GUESSES)]

    def _changes(self) -> Iterator[Change]:
        for part in self._free:
            name, targets = part.name, self.targets.tables[part.name]
            if part.size:
                size = targets[0]
                smaller = {*np.arange(size - 3, size), *np.rint(size * np.array([0.5, 0.75, 0.9, 0.97, 0.99]))}
                yield from ({name: np.full(1, x)} for x in sorted(smaller) if 0 <= x < size)
            elif name not in self.formulas and targets.size <= 200:
                table = _laid_out(self.values, name, self.targets)
                near = [rounded(table, digits, way) for digits in (1, 2, 3, 5) for way in (1, -1)]
                options = np.array([*(np.full(table.shape, x) for x in _PLAIN), *near, rounded(table**0.5, 1)])
                options = np.rint(options) if part.integer else options
                yield from ({name: each} for each in options if table.size > 1)
                better = np.nonzero((length(options) < length(table)).reshape(len(options), -1))
                for option, place in zip(*better, strict=True) if table.size <= 60 else ():
                    single = np.full(table.shape, np.nan)
                    single.flat[place] = options[option].flat[place]
                    yield {name: single}

    def _simplify(self) -> bool:
        """Tries each change alone, and then as many of the best together as still pass."""
        changes = [{}, *self._changes()][: self._chunk]
        _, batch, passes = self._settle(changes)
        costs, together = self._costs(batch), list[Change]([{}])
        for column in sorted(np.flatnonzero(passes & (costs < costs[0] - 1e-9)), key=lambda x: costs[x]):
            [(name, table)] = changes[column].items()
            if np.isnan((before := together[-1].get(name, np.nan * table)) + table).all():
                together.append(together[-1] | {name: np.fmax(before, table)})
        return len(together) > 1 and self._adopt_simplest(together[1:])


def is_long(batch: Batch) -> bool:
    return any(max(table.shape) > LONG for table in batch.tables.values())


def _laid_out(source: Batch, name: str, like: Batch) -> Array:
    """The entries of one batch, at the indices that another has."""
    return source.tables[name].take(source.positions(name, like.axes(name)))
