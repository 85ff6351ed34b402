"""Local search. It only compares scores, since margins have kinks and jumps, and integers make them flat in places."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from verify.prover.counterexamples.coordinates import Chart, Coordinates
from verify.prover.counterexamples.margin import Reading

_BEND = 30.0
"""Beyond this, coordinates move on a log scale, which straightens ridges such as T = log(1/delta)^3."""


class Spot(NamedTuple):
    chart: Chart
    coordinates: Coordinates
    reading: Reading


class _Done(Exception):
    pass


Measure = Callable[[Chart, Coordinates], Reading]


def descend(
    measure: Measure, start: Spot, free: list[int], radius: float, readings: int, *, until_broken: bool = True
) -> Spot:
    """Lower the margin by moving the `free` coordinates, each at most `radius` from 0."""
    descent = _Descent(measure, start, free, radius, readings, until_broken)
    with suppress(_Done):
        descent.try_at(descent.position, first=True)
        if free:
            descent.along_axes(readings // 2 if len(free) > 1 else readings)
        if len(free) > 1:
            descent.with_simplex()
    return descent.best


class _Descent:
    def __init__(self, measure: Measure, start: Spot, free: list[int], radius: float, left: int, stop: bool) -> None:
        self.measure, self.best, self.free, self.radius, self.left, self.stop = measure, start, free, radius, left, stop

    @property
    def position(self) -> list[float]:
        return [_BEND * math.asinh(self.best.coordinates[index] / _BEND) for index in self.free]

    @property
    def tolerance(self) -> float:
        """Smaller steps cannot close what is left of the margin."""
        return max(0.03 * min(self.best.reading.gap, 0.1), 1e-15) if self.stop else 1e-3

    def try_at(self, position: list[float], first: bool = False) -> tuple[int, float]:
        coordinates = list(self.best.coordinates)
        for index, value in zip(self.free, position, strict=True):
            size = _BEND * math.sinh(min(abs(value) / _BEND, 200))
            coordinates[index] = math.copysign(min(self.radius, size), value)
        reading = self.measure(self.best.chart, tuple(coordinates))
        if first or reading.score < self.best.reading.score:
            self.best = Spot(self.best.chart, tuple(coordinates), reading)
        self.left -= 1
        hopeless = self.best.reading.state == "holds" and self.best.reading.gap < 1e-45
        if self.left <= 0 or hopeless or (self.stop and self.best.reading.state == "broken"):
            raise _Done
        return reading.score

    def along_axes(self, readings: int) -> None:
        """Each axis has its own step, which grows with success and shrinks and turns round with failure."""
        steps = [0.7 + 0.1 * abs(value) for value in self.position]
        flats = [0] * len(steps)
        last = self.left - readings
        while self.left > last and (moving := [i for i, step in enumerate(steps) if abs(step) > self.tolerance]):
            for axis in moving:
                before, position = self.best.reading.score, self.position
                position[axis] += steps[axis]
                score = self.try_at(position)
                flats[axis] = flats[axis] + 1 if score == before else 0
                steps[axis] *= 3 if score < before else -0.5 if score > before else -2 if flats[axis] < 4 else 0

    def with_simplex(self) -> None:
        """Nelder and Mead's method follows ridges that no axis does."""
        origin = self.position
        corners = [(self.best.reading.score, origin)]
        for axis, value in enumerate(origin):
            corner = [*origin[:axis], value - math.copysign(0.5 + 0.05 * abs(value), value), *origin[axis + 1 :]]
            corners.append((self.try_at(corner), corner))
        while True:
            corners.sort()
            (best_score, best), (worst_score, worst) = corners[0], corners[-1]
            if best_score == worst_score or max(math.dist(best, corner) for _, corner in corners) < self.tolerance:
                return
            centre = [sum(values) / len(origin) for values in zip(*(corner for _, corner in corners[:-1]), strict=True)]
            new = self._beyond(centre, worst, 1)
            if new[0] < best_score:
                new = min(new, self._beyond(centre, worst, 2.5))
            elif new[0] >= corners[-2][0]:
                new = min(new, self._beyond(centre, worst, 0.5 if new[0] < worst_score else -0.5))
            if new[0] < worst_score:
                corners[-1] = new
            else:
                corners[1:] = [self._beyond(best, corner, -0.5) for _, corner in corners[1:]]

    def _beyond(self, pivot: list[float], start: list[float], factor: float) -> tuple[tuple[int, float], list[float]]:
        position = [middle + factor * (middle - value) for middle, value in zip(pivot, start, strict=True)]
        return self.try_at(position), position
