"""Builds a batch of models by a plan. A chooser picks each value within its bounds."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from verify.maths.terms import Binder, Expression
from verify.maths.walking import children
from verify.prover.models import floats
from verify.prover.models.bounds import Bound, offset
from verify.prover.models.floats import Batch, compiled
from verify.prover.models.operations import Array
from verify.prover.models.plan import Part, Plan
from verify.prover.models.repairs import Repairing
from verify.support.terms import free_names, occurrences

Slice = tuple[slice | int, ...]


@dataclass
class Interval:
    low: Array
    high: Array
    open_low: bool = False
    open_high: bool = False

    def clip(self, values: Array) -> Array:
        return np.minimum(np.maximum(values, self.low), self.high)


class Chooser(Protocol):
    count: int
    exact: bool
    """Whether repairs must leave short numbers short."""

    def first(self, part: Part, batch: Batch, room: Interval) -> Array:
        """A whole table."""

    def again(self, part: Part, at: Slice, chosen: Array, room: Interval) -> Array:
        """One round of it, in the room that its recursions leave."""

    def slack(self, part: Part) -> Array:
        """How far a repair overshoots, from 0 to 1."""


def generate(plan: Plan, chooser: Chooser, reach: int, padding: int = 0) -> Batch:
    """Raises `TooLarge`."""
    batch = Batch(chooser.count, reach)
    waiting = _extend_reach(batch, plan.ends)
    for group in plan.groups:
        rooms = [_start(part, batch, chooser, padding) for part in group]
        if any(part.recursions for part in group):
            _run_recursions(group, rooms, batch, chooser)
        waiting = _extend_reach(batch, waiting)
    return batch


def _extend_reach(batch: Batch, ends: list[Expression]) -> list[Expression]:
    """So that some models can be run through, as 1..1000 or T >= 100*K^2 needs. Returns the ends that lack values."""
    waiting = [end for end in ends if not free_names(end) <= batch.tables.keys()]
    for end in ends:
        if end not in waiting:
            least = np.sort(abs(batch.value(end)) + np.zeros(batch.count))[batch.count // 8]
            batch.reach = max(batch.reach, 3 * int(least) if least <= floats.MAX_CELLS else 0)
    return waiting


def extents(part: Part, batch: Batch, padding: int = 0) -> list[range]:
    ranges = []
    for axis in part.extents:
        ends = np.hstack([batch.value(end) for end in axis])
        ends = ends[abs(ends) <= batch.reach + floats.SERIES_TERMS]
        ranges.append(range(int(ends.min()) - padding, int(ends.max()) + padding + 1) if ends.size else range(1))
    return ranges


def _start(part: Part, batch: Batch, chooser: Chooser, padding: int) -> Interval:
    ranges = extents(part, batch, padding)
    shape = (*map(len, ranges), batch.count)
    batch.afford(math.prod(shape))
    batch.origins[part.name], batch.tables[part.name] = tuple(x.start for x in ranges), np.zeros(shape)
    signs = {bound.sign for bound in (*part.bounds, *part.recursions)}
    room = Interval(np.full(shape, -np.inf), np.full(shape, np.inf), ">" in signs, "<" in signs)
    fixed = Interval(np.full(shape, -np.inf), np.full(shape, np.inf)) if "==" in signs else room
    for bound in part.bounds:
        _narrow(fixed if bound.sign == "==" else room, part, bound, batch, *batch.grid(bound.binders))
    table = chooser.first(part, batch, room)
    if fixed is not room:
        table = np.where(np.isfinite(fixed.low), fixed.low, table)
    if part.symmetric and shape[-2] == shape[-3]:
        table = np.where(np.tri(shape[-2], dtype=bool)[..., None], table.swapaxes(-2, -3), table)
    batch.put(part.name, np.ascontiguousarray(table))
    for repair in sorted(part.repairs, key=lambda x: x.condition.relation.sign != "=="):
        if not chooser.exact or repair.condition.relation.sign == "==":
            Repairing(repair, batch).run(chooser.slack(part), chooser.exact)
        if part.integer:
            batch.put(part.name, np.floor(batch.tables[part.name] + 1e-9))
            Repairing(repair, batch).run(0, exact=True)
    return room


def _narrow(room: Interval, part: Part, bound: Bound, batch: Batch, indices: floats.Bound, inside: Array) -> None:
    for guard in bound.guards:
        inside = inside & (batch.value(guard, indices) > 0)
    limit = _reachable(batch.value(bound.limit, indices), bound.sign, part.integer)
    places = batch.positions(part.name, [batch.value(index, indices) for index in children(bound.target)])
    places, limit = np.broadcast_arrays(places, np.where(inside, limit, np.nan))
    tighten, table = (np.fmin, room.high) if bound.sign[0] == "<" else (np.fmax, room.low)
    tighten.at(table.reshape(-1), places.ravel(), limit.ravel())


def _reachable(limit: Array, sign: str, integer: bool) -> Array:
    """The nearest value that meets a bound."""
    step = 1e-9 if sign in (">", "<=") else -1e-9
    if integer and sign != "==":
        return np.ceil(limit + step) if sign[0] == ">" else np.floor(limit + step)
    return limit if sign[1:] else limit + step * abs(limit)


def _run_recursions(group: list[Part], rooms: list[Interval], batch: Batch, chooser: Chooser) -> None:
    running = [_Recursion(part, room, batch) for part, room in zip(group, rooms, strict=True) if part.recursions]
    times = sorted({time for each in running for time in each.times})
    for time in times[:: -1 if any(_looks_ahead(x) for part in group for x in part.recursions) else 1]:
        for each in running:
            if time in each.times:
                each.step(time, chooser)


def _looks_ahead(bound: Bound) -> bool:
    own = [offset(index) for index in children(bound.target)]
    others = (x for x, _ in occurrences(bound.limit, bound.binders) if x.name == bound.target.name)
    pairs = (pair for x in others for pair in zip(own, map(offset, children(x)), strict=True))
    return any(a and b and a[0] == b[0] and a[1] < b[1] for a, b in pairs)


class _Recursion:
    """The bounds of one family that depend on earlier rounds. Their ranges are worked out once."""

    def __init__(self, part: Part, room: Interval, batch: Batch) -> None:
        self.part, self.room, self.batch = part, room, batch
        shape = batch.tables[part.name].shape
        self.origin = batch.origins[part.name][part.time] if part.extents else 0
        self.times = range(self.origin, self.origin + (shape[part.time] if part.extents else 1))
        self.fixed = Interval(np.full(shape, -np.inf), np.full(shape, np.inf))
        self.signs = {bound.sign == "==" for bound in part.recursions}
        self.rules = []
        for bound in part.recursions:
            indices, inside = batch.grid(Binder("all", x.index, x.ends, x.body) for x in bound.binders)
            tests = tuple(test for x in bound.binders for test in x.where)
            step = offset(children(bound.target)[part.time]) if part.extents else None
            step = step if step and step[0] in indices else None
            self.rules.append(
                (bound._replace(guards=bound.guards + tests), compiled(bound.limit), indices, inside, step)
            )

    def step(self, time: int, chooser: Chooser) -> None:
        part, batch, room = self.part, self.batch, self.room
        at: Slice = (*[slice(None)] * part.time, time - self.origin) if part.extents else (slice(None),)
        for bound, limit, indices, inside, step in self.rules:
            target = self.fixed if bound.sign == "==" else room
            if step:
                places, name = indices[step[0]], step[0]
                if not 0 <= (row := time - step[1] - int(places.item(0))) < len(places):
                    continue
                indices = indices | {name: np.float64(time - step[1])}
                if len(bound.binders) == len(part.extents) == 1 and not bound.guards:
                    # The commonest case needs no scattering, which matters over thousands of rounds.
                    tighten, ends = (np.fmin, target.high[at]) if bound.sign[0] == "<" else (np.fmax, target.low[at])
                    value = _reachable(limit(batch, indices), bound.sign, part.integer)
                    tighten(ends, value.ravel(), out=ends, where=inside[row])
                    continue
                inside = inside[(*[slice(None)] * (inside.ndim - places.ndim), slice(row, row + 1))]
            elif part.extents:
                inside = inside & (batch.value(children(bound.target)[part.time], indices) == time)
                if not inside.any():
                    continue
            _narrow(target, part, bound, batch, indices, inside)
        table = batch.tables[part.name]
        if False in self.signs:
            here = Interval(room.low[at], room.high[at], room.open_low, room.open_high)
            table[at] = chooser.again(part, at, table[at], here)
        if True in self.signs:
            np.copyto(table[at], self.fixed.low[at], where=self.fixed.low[at] > -np.inf)
        batch.known.clear()
