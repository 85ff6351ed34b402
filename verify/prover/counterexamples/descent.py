"""Moves for a local search on the margin: along the axes, and then by a simplex."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from verify.prover.counterexamples.coordinates import Axes, Coordinates
from verify.prover.counterexamples.margin import Evaluation
from verify.support.local_search import LocalSearch

_BEND = 30.0
"""Beyond this, coordinates move on a log scale, which straightens ridges such as T = log(1/delta)^3."""


class Sample(NamedTuple):
    axes: Axes
    coordinates: Coordinates
    evaluation: Evaluation


Measure = Callable[[Axes, Coordinates], Evaluation]


def descend(
    measure: Measure, start: Sample, free: list[int], radius: float, evaluations: int, *, until_broken: bool = True
) -> Sample:
    """Lower the margin by moving the `free` coordinates, each at most `radius` from 0."""
    descent = _Descent(measure, start, free, radius, evaluations, until_broken)
    if free:
        descent.along_axes(evaluations // 2 if len(free) > 1 else evaluations)
    if len(free) > 1:
        descent.with_simplex()
    return descent.best


class _Descent:
    def __init__(
        self, measure: Measure, start: Sample, free: list[int], radius: float, budget: int, stop: bool
    ) -> None:
        self.axes, self.free, self.radius, self.stop = start.axes, free, radius, stop
        self._evaluate = cache(partial(measure, start.axes))
        first = self._placed(start.coordinates, self._position(start.coordinates))
        self.search = LocalSearch(lambda point: self._evaluate(point).score, [first], budget=budget, stop=self._is_done)

    @property
    def best(self) -> Sample:
        return Sample(self.axes, self.search.best, self._evaluate(self.search.best))

    @property
    def position(self) -> list[float]:
        return self._position(self.search.best)

    @property
    def tolerance(self) -> float:
        """Smaller steps cannot close what is left of the margin."""
        return max(0.03 * min(self.best.evaluation.gap, 0.1), 1e-15) if self.stop else 1e-3

    def try_at(self, position: list[float]) -> tuple[int, float]:
        coordinates = self._placed(self.search.best, position)
        self.search.offer(coordinates)
        score: tuple[int, float] = self.search.scores.get(coordinates) or self.search.value
        return score

    def _position(self, coordinates: Coordinates) -> list[float]:
        return [_BEND * math.asinh(coordinates[index] / _BEND) for index in self.free]

    def _placed(self, others: Coordinates, position: list[float]) -> Coordinates:
        coordinates = list(others)
        for index, value in zip(self.free, position, strict=True):
            size = _BEND * math.sinh(min(abs(value) / _BEND, 200))
            coordinates[index] = math.copysign(min(self.radius, size), value)
        return tuple(coordinates)

    def _is_done(self, _: object) -> bool:
        best = self._evaluate(self.search.best)
        return (best.state == "holds" and best.gap < 1e-45) or (self.stop and best.state == "broken")

    def along_axes(self, evaluations: int) -> None:
        """Each axis has its own step, which grows with success and shrinks and turns round with failure."""
        steps = [0.7 + 0.1 * abs(value) for value in self.position]
        flats = [0] * len(steps)
        while evaluations > 0 and not self.search.over:
            moving = [axis for axis, step in enumerate(steps) if abs(step) > self.tolerance]
            evaluations -= len(moving) or evaluations
            for axis in moving:
                before, position = self.search.value, self.position
                position[axis] += steps[axis]
                score = self.try_at(position)
                flats[axis] = flats[axis] + 1 if score == before else 0
                steps[axis] *= 3 if score < before else -0.5 if score > before else -2 if flats[axis] < 4 else 0

    def with_simplex(self) -> None:
        """Nelder and Mead's method follows ridges that no axis does."""
        origin = self.position
        corners = [(self.search.value, origin)]
        for axis, value in enumerate(origin):
            corner = [*origin[:axis], value - math.copysign(0.5 + 0.05 * abs(value), value), *origin[axis + 1 :]]
            corners.append((self.try_at(corner), corner))
        while not self.search.over:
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
