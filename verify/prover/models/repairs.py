"""Meets a condition on a whole family, such as a sum, a norm or an eigenvalue, by moving its entries together."""

from collections.abc import Collection
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from verify.maths.terms import Apply, Binder, Entry, Number
from verify.maths.walking import parts
from verify.prover.models.bounds import Condition
from verify.prover.models.floats import RANK, Batch
from verify.prover.models.operations import Array
from verify.support.terms import free_names, ordered_sides


class Repair(NamedTuple):
    condition: Condition
    entry: Entry
    around: tuple[Binder, ...]
    """The condition's binders, and then those around the entry."""
    kind: Literal["scale", "shift", "sphere", "eigenvalue"]


def repair_for(condition: Condition, entry: Entry, around: tuple[Binder, ...], positive: Collection[str]) -> Repair:
    relation = condition.relation
    uses = [x for x in parts(relation) if isinstance(x, Apply) and entry.name in free_names(x)]
    if any(x.operator == "eigmin" for x in uses):
        return Repair(condition, entry, around, "eigenvalue")
    if relation.sign != "==" or any(x.operator in ("abs", "exp", "log") for x in uses):
        return Repair(condition, entry, around, "scale")
    if any(x.operator == "pow" or x.arguments.count(entry) > 1 for x in uses):
        return Repair(condition, entry, around, "sphere")
    return Repair(condition, entry, around, "scale" if entry.name in positive else "shift")


class Repairing:
    """The condition's instances are taken to share no entries. A repair that fails is caught with other violations."""

    def __init__(self, repair: Repair, batch: Batch) -> None:
        (binders, relation), self.name, self.kind = repair.condition, repair.entry.name, repair.kind
        self.batch, self.table, self.sign = batch, batch.tables[self.name], relation.sign
        self.outer, (indices, inside) = batch.grid(binders)[0], batch.grid(repair.around)
        self.at = [batch.value(index, indices) for index in repair.entry.indices]
        self.places, self.inside = np.broadcast_arrays(batch.positions(self.name, self.at), inside)
        self.entries = self.table.take(self.places)
        sides = ordered_sides(relation)[::-1]
        if self.kind == "sphere" and any(isinstance(x, Apply) and x.operator == "sqrt" for x in sides):
            sides = Apply("mul", (sides[0], sides[0])), Apply("mul", (sides[1], sides[1]))
        self.difference = Apply("sub", sides)

    def run(self, slack: Array, exact: bool) -> None:
        """An inequality is overshot by the share `slack`. If `exact`, short rational numbers stay so."""
        gap = self._gap(self.entries)
        broken = gap < 0 if self.sign != "==" else abs(gap) > 0
        overshoot = 1 if self.sign == "==" else 1 + slack + 1e-6 * (len(self.sign) == 1)
        if not broken.any():
            return
        if exact:
            moved = self._onto_sphere() if self.kind == "sphere" else self._shifted(self._largest(), gap, 1)[0]
        elif self.kind == "shift":
            moved = self._shifted(self.inside, gap, 1)[0]
        elif self.kind == "eigenvalue":
            moved, slope = self._shifted(self.at[-1] == self.at[-2] if self.at[1:] else self.inside, gap, overshoot)
            if (broken & ~(slope > 0)).any():
                moved = np.where(slope > 0, moved, self._scaled(self.entries, gap, overshoot))
        else:
            moved = self._scaled(self.entries, gap, overshoot)
        self._put(np.where(broken, moved, self.entries))

    def pivots(self) -> dict[Entry, dict[str, int]]:
        """In a batch of one, the largest entry in each instance of the condition, with that instance's indices."""
        chosen = self._largest()

        def picked(values: Array) -> list[int]:
            return [int(x) for x in np.broadcast_to(values, chosen.shape)[chosen]]

        outer = {name: picked(values) for name, values in self.outer.items() if name != RANK}
        return {
            Entry(self.name, tuple(Number(Fraction(x)) for x in at)): {name: x[row] for name, x in outer.items()}
            for row, at in enumerate(zip(*map(picked, self.at), strict=True))
        }

    def _put(self, entries: Array) -> None:
        table, chosen = self.table.copy(), self.inside & np.isfinite(entries)
        table.reshape(-1)[self.places[chosen]] = entries[chosen]
        self.batch.put(self.name, table)

    def _gap(self, entries: Array) -> Array:
        if entries is not self.entries:
            self._put(entries)
        return self.batch.value(self.difference, self.outer)

    def _shifted(self, among: Array, gap: Array, overshoot: Array) -> tuple[Array, Array]:
        """The gap is taken to be affine in the shift. Its slope comes too."""
        slope = self._gap(self.entries + among) - gap
        return self.entries - among * gap / slope * overshoot, slope

    def _scaled(self, entries: Array, gap: Array, overshoot: Array) -> Array:
        """The gap is taken to be a constant plus a power of the scale."""
        at_zero, doubled = self._gap(0 * entries), self._gap(2 * entries)
        factor = (at_zero / (at_zero - gap)) ** (1 / np.log2((doubled - at_zero) / (gap - at_zero)))
        return entries * factor * overshoot ** np.sign(factor - 1)

    def _largest(self) -> Array:
        """One entry in each instance."""
        sizes = np.where(self.inside, abs(self.entries), -1).reshape(-1, *self.places.shape[-self.outer[RANK] :])
        rows = np.arange(len(sizes)).reshape(-1, *[1] * (sizes.ndim - 1))
        return self.inside & (rows == sizes.argmax(axis=0)).reshape(self.places.shape)

    def _onto_sphere(self) -> Array:
        """A line from a rational point of a quadric, here on an axis, meets it again at a rational point."""
        axis = -np.sign(self.entries) * self._largest()
        pole = self._scaled(axis, self._gap(axis), 1)
        step = self.entries - pole
        once, twice = self._gap(pole + step), self._gap(pole + 2 * step)
        return pole + step * (twice - 4 * once) / (twice - 2 * once)
