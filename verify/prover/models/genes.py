"""Describes a model by a vector of genes that does not depend on its sizes, so that any vector is worth trying.

Each entry has a level, which is the logarithm of its distance from a bound or from zero, and a sign from -1 to 1.
Along each axis they follow a constant, a power law, a geometric law, a step and spikes, plus a short table of noise.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from verify.prover.models.floats import Batch
from verify.prover.models.generation import Interval, Slice
from verify.prover.models.operations import Array
from verify.prover.models.plan import Part, Plan

EXTREME = 1000.0
"""A level that puts a value on its bound."""
_COMMON = LEVEL, SIGN, RELATIVE, SLACK = range(4)
_PER_AXIS = POWER, RATE, POWER_FROM_END, FIRST, LAST, STEP_AT, STEP, FLIP, ALTERNATE = range(9)


class Layout:
    """`caps` bounds how far each size exceeds its least value. A `tame` layout draws no very large or small numbers."""

    def __init__(self, plan: Plan, caps: Mapping[str, int], tame: bool = False) -> None:
        self.plan, self.caps, self.tame = plan, caps, tame
        self.largest = max(caps.values(), default=1)
        self.shaped = self.largest > 3
        self.rows: dict[str, slice] = {}
        self.periods: dict[str, int] = {}
        self.length = 0
        for name, part in plan.parts.items():
            rank = len(part.extents)
            self.periods[name] = period = min(self.largest + 1 + 2 * tame, (1, 9 if tame else 6, 6, 4, 2)[min(rank, 4)])
            count = len(_COMMON) + len(_PER_AXIS) * rank * self.shaped + 2 * period**rank * bool(rank)
            self.rows[name], self.length = slice(self.length, self.length + count), self.length + count
        self.size_rows = [self.rows[name].start + LEVEL for name in plan.sizes]
        self.basic, self.noise = np.full(self.length, self.largest < 8), np.zeros(self.length, bool)
        """Genes that every model has, and those of the tables of noise. Any other is a feature of a long family."""
        for name, rows in self.rows.items():
            rank = len(plan.parts[name].extents)
            self.basic[rows][: len(_COMMON)] = True
            self.noise[rows][len(_COMMON) + len(_PER_AXIS) * rank * self.shaped :] = True
            self.basic[rows][len(_COMMON) + STEP_AT :: len(_PER_AXIS)][: rank * self.shaped] = True

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        genes = rng.standard_normal((self.length, count))

        def pick(*options: float) -> Array:
            return np.array(options)[rng.integers(len(options), size=count)]

        for name, part in self.plan.parts.items():
            own, rank = genes[self.rows[name]], len(part.extents)
            own[LEVEL] *= pick(0, 0.5, 1, 1) if self.tame else pick(0, 0.5, 1, 1, 2, 2, 4, 8)
            own[LEVEL] += pick(*[0] * 10, EXTREME, EXTREME if rank else -EXTREME)
            own[SIGN] *= 2
            if part.size:
                own[LEVEL] = rng.random(count) ** (1 if self.largest < 8 else 0.2)
            if not rank:
                continue
            noise = own[-2 * self.periods[name] ** rank :].reshape(2, -1, count)
            noisy = pick(0, 1, 1, 1, 1, 1) if self.largest < 8 else pick(0, 0, 0, 0, 1)
            own[SIGN] *= 1 - 0.8 * noisy
            noise[0] *= noisy * (pick(0.1, 0.7, 1) if self.tame else pick(0, 0.1, 1, 1, 2, 4))
            noise[0] += EXTREME * np.sign(noise[1]) * (rng.random(noise[0].shape) < noisy * pick(0, 0, 0, 0.3, 1))
            noise[1] = rng.standard_normal(noise[1].shape) * noisy * pick(1, 1, 4)
            for shape in own[len(_COMMON) : -noise[:, :, 0].size].reshape(-1, len(_PER_AXIS), count):
                step_at = rng.random(count)
                shape *= rng.random(shape.shape) < (0.05 if self.tame else 0.15)
                shape[STEP_AT] = step_at
                if not self.tame:
                    shape[POWER] += pick(0, 0, 0, 0, 0, 0, -2, -1, -0.5, 0.5, 1)
                    shape[RATE] *= pick(1, 3, 10, self.largest**0.5, min(self.largest, 200))
                    shape[FIRST : LAST + 1] *= pick(3, 10, EXTREME)
                    shape[STEP] *= pick(3, 10, EXTREME)
                    shape[FLIP:] *= 10
        return genes


@dataclass
class Genomes:
    """A `Chooser`. It has a column of genes for each model."""

    layout: Layout
    genes: Array
    exact: bool = False
    _entries: dict[str, tuple[Array, Array]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.count: int = self.genes.shape[1]

    def first(self, part: Part, batch: Batch, room: Interval) -> Array:
        own = self.genes[self.layout.rows[part.name]]
        if part.size:
            cap, share = self.layout.caps[part.name], own[LEVEL].clip(0, 1)
            steps = np.minimum(np.floor(share * cap if cap < 8 else (cap + 1) ** share - 1), cap - 1)
            return np.minimum(np.where(room.low > -np.inf, room.low, 0) + steps, room.high)
        level, sign = self._entries[part.name] = self._expand(part, own, batch)
        return _placed(part, level, sign, room)

    def again(self, part: Part, at: Slice, chosen: Array, room: Interval) -> Array:
        if self.layout.largest <= 100 and part.name in self._entries:
            relative = self.genes[self.layout.rows[part.name].start + RELATIVE] > 0
            level, sign = self._entries[part.name]
            chosen = np.where(relative, _placed(part, level[at], sign[at], room), chosen)
        return room.clip(chosen)

    def slack(self, part: Part) -> Array:
        return np.minimum(np.maximum(self.genes[self.layout.rows[part.name].start + SLACK], 0) ** 3, 1)

    def _expand(self, part: Part, own: Array, batch: Batch) -> tuple[Array, Array]:
        level, sign, rank = own[LEVEL], own[SIGN], len(part.extents)
        if not rank:
            return level, sign
        period, axes = self.layout.periods[part.name], batch.axes(part.name)
        noise = own[-2 * period**rank :].reshape(2, *[period] * rank, -1)
        cells = tuple(axis[..., 0] % period for axis in axes)
        level, sign = level + noise[0][cells], sign + noise[1][cells]
        for number, axis in enumerate(axes if self.layout.shaped else ()):
            genes, t = own[len(_COMMON) + number * len(_PER_AXIS) :], np.maximum(axis, 1.0)
            last = np.ones(self.count)
            for end in part.extents[number]:
                last = np.fmax(last, batch.value(end))
            share, later = t / last, t > last ** genes[STEP_AT]
            # Each law is 0 at its largest, so that it stays within an upper bound.
            level = level + genes[POWER] * np.log(t) - np.maximum(genes[POWER], 0) * np.log(last)
            level += genes[RATE] * share - np.maximum(genes[RATE], 0) + genes[STEP] * (1.0 * later - (genes[STEP] > 0))
            level += genes[POWER_FROM_END] * np.log(np.maximum(last + 1 - t, 1))
            level += genes[FIRST] * (t == 1) + genes[LAST] * (t >= last - (genes[RELATIVE] > 1))
            sign = sign + genes[FLIP] * (later - 0.5) + genes[ALTERNATE] * (t % 2 - 0.5)
        return (np.rint(level), np.rint(sign)) if part.discrete else (level, sign)


def _placed(part: Part, level: Array, sign: Array, room: Interval) -> Array:
    low, high = room.low, room.high
    if part.integer:
        low, high = low - 0.49, high + 0.49
    # An interval about zero is entered from zero, and any other from its end that is nearer to zero.
    up, down = low >= (-0.5 if part.integer else 0), high <= 0
    sign = np.where(up, 1, np.where(down, -1, sign.clip(-1, 1)))
    start = np.where(up, low, np.where(down, high, 0))
    width = np.where(sign > 0, high - start, start - low)
    if room.open_low or room.open_high:
        level = np.where(level < -EXTREME / 2, -5, level)
    distance = np.exp(np.where(level > EXTREME / 2, 0, level).clip(-800, 300))
    if part.extents and not room.open_high and not part.integer:
        share = np.minimum(distance, 1)
    else:
        share = np.where(level > EXTREME / 2, 0.99 if room.open_high else 1, distance / (1 + distance))
    values = start + sign * np.where(width < np.inf, share * width, distance * (1 + 2 * part.integer))
    return np.rint(values) + 0.0 if part.integer else room.clip(values)
