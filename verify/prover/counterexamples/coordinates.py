"""Coordinates in which the range of a claim is easy to explore.

Variables are placed in turn, each between two critical values that may depend on the earlier ones. A coordinate is the
logarithm of the distance to the nearer critical value, signed, so tiny gaps and huge values are a few steps away and a
coupled boundary is followed without effort. An infinite coordinate is the critical value itself.
"""

import math
from dataclasses import dataclass

from flint import arb

from verify.prover.counterexamples.critical_values import CriticalValue
from verify.prover.counterexamples.programs import Values

Coordinates = tuple[float, ...]

NEAREST = 1000.0
"""The largest coordinate towards a critical value other than 0: any nearer would take too many digits."""
FARTHEST = 1e60


@dataclass(frozen=True)
class Axis:
    """None is an end at infinity."""

    name: str
    integer: bool
    low: CriticalValue | None
    high: CriticalValue | None

    @property
    def fixed(self) -> bool:
        return self.low is self.high

    def locate(self, coordinate: float, values: Values) -> tuple[CriticalValue, arb, arb]:
        """The nearer critical value, its value, and the signed distance from it."""
        low, high = (end.program(values)[0] if end else None for end in (self.low, self.high))
        if low is not None and high is not None:
            critical, start, span = (self.low, low, high - low) if coordinate <= 0 else (self.high, high, low - high)
            depth = abs(coordinate) if start.is_zero() else min(abs(coordinate), NEAREST)
            offset = arb(0) if math.isinf(coordinate) else span / (1 + arb(depth).exp())
        else:
            only = high if low is None else low
            assert only is not None
            critical, start, direction = self.low or self.high, only, 1 if self.low else -1
            unit, reach = (arb(1), coordinate) if start.is_zero() else (abs(start), max(coordinate, -NEAREST))
            offset = arb(0) if math.isinf(coordinate) else direction * unit * arb(reach).exp()
        assert critical
        return critical, start, offset

    def value(self, coordinate: float, values: Values) -> arb:
        critical, start, offset = self.locate(coordinate, values)
        if not self.integer:
            return start + offset
        inward = 1 if critical is self.low else -1
        first = (inward * start).ceil() if critical.attained else (inward * start).floor() + 1
        return inward * first.mid().floor() + inward * (inward * offset + 0.25).mid().floor()

    def coordinate_after(self, steps: int, values: Values, end: int = -1) -> float:
        """So many whole steps from the low end (-1) or the high end (1), or from the only one."""
        _, _, offset = self.locate(0.0, values)
        bounded = self.low is not None and self.high is not None
        ratio = steps / (2 * abs(offset) - steps) if bounded else steps / abs(offset)
        return -end * float(ratio.log()) if ratio > 0 else 0.0


Axes = tuple[Axis, ...]


def place(axes: Axes, coordinates: Coordinates) -> dict[str, arb]:
    values: dict[str, arb] = {}
    for axis, coordinate in zip(axes, coordinates, strict=True):
        values[axis.name] = axis.value(coordinate, values)
    return values


def moved(coordinates: Coordinates, index: int, coordinate: float) -> Coordinates:
    return (*coordinates[:index], coordinate, *coordinates[index + 1 :])


def size(coordinates: Coordinates) -> float:
    return max((abs(coordinate) for coordinate in coordinates if math.isfinite(coordinate)), default=0.0)
