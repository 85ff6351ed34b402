"""The search itself: draw points on every scale, refine the promising ones, and confirm exactly what turns up."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random

from verify.maths.points import ExactPoint
from verify.maths.terms import Problem
from verify.prover.counterexamples.confirming import Findings
from verify.prover.counterexamples.coordinates import FARTHEST, Chart, Coordinates, moved, place, size
from verify.prover.counterexamples.descent import Spot, descend
from verify.prover.counterexamples.margin import Gauge, Reading
from verify.prover.counterexamples.rounding import complexity, convergents, simplest
from verify.prover.counterexamples.sampling import Sampler

_BOLDNESS = (0,) * 16 + (1,) * 24 + (2,) * 14 + (3,) * 10 + (4,) * 10 + (5,) * 4
_RADII = (15.0, 700.0, 60.0, FARTHEST)
_SWEEP = 150
_FRESH_ROUNDS = 3
"""Only later rounds resume a descent or sweep the integers."""


class _OutOfTime(Exception):
    pass


class Hunt:
    """Can be resumed. A seed repeats it: the clock only cuts it short."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = Random(seed)
        self.sampler = Sampler(problem, self.random)
        self.gauge = Gauge(problem)
        self.found = Findings(problem, self.gauge)
        self.rounds = 0
        self.tightest: Spot | None = None
        self._resumed: Spot | None = None
        self._broken: list[Spot] = []
        self._deadline = math.inf

    def run(self, rounds: int, seconds: float) -> None:
        """Until there is a witness, or this many rounds are done in all."""
        self._deadline = time.process_time() + seconds
        with suppress(_OutOfTime):
            while self.rounds < (rounds if self.problem.variables else 1) and self.found.witness is None:
                self.rounds += 1
                self._round()

    def polish(self, seconds: float) -> tuple[ExactPoint, ExactPoint | None]:
        """The simplest witness, and the worst if that is clearly worse."""
        self._deadline = time.process_time() + seconds
        witness, worst = self.found.witness, None
        assert witness is not None
        with suppress(_OutOfTime):
            spots = sorted(self._broken, key=lambda spot: size(spot.coordinates))[:3]
            points = [witness, *(point for spot in spots if (point := self.found.witness_near(self._tamed(spot))))]
            witness = min(points, key=lambda point: complexity(*point.values()))
            witness = simplest(witness, self._is_witness)
            worst = self._worst(witness)
        return witness, worst

    def _is_witness(self, point: ExactPoint) -> bool:
        self._watch_clock()
        return self.found.is_witness(point)

    def _watch_clock(self) -> None:
        if time.process_time() > self._deadline:
            raise _OutOfTime

    def _measure(self, chart: Chart, coordinates: Coordinates, goal: int | None = None) -> Reading:
        self._watch_clock()
        return self.gauge.at(chart, coordinates, goal)

    def _round(self) -> None:
        spots = []
        for boldness in _BOLDNESS if self.problem.variables else (0,):
            chart, coordinates = self.sampler.draw(boldness)
            spots.append(self._note(Spot(chart, coordinates, self._measure(chart, coordinates))))
        for start, radius in self._starts(spots):
            if self.found.witness is None:
                goal = self.random.randrange(len(self.problem.goals))
                spot = self._descend(start, self._free(start), radius, goal)
                self._note(spot, refined=True)
                if self.rounds > _FRESH_ROUNDS and self.problem.integers and spot.reading.state == "holds":
                    self._sweep(spot)
        if self.rounds == _FRESH_ROUNDS - 1 and self.found.witness is None and self.found.example:
            pairs = convergents(self.problem, self.sampler.features, self.found.example)
            self.found.witness = next(filter(self._is_witness, pairs), None)

    def _note(self, spot: Spot, refined: bool = False) -> Spot:
        self.found.examine(spot, refined)
        if spot.reading.state == "broken":
            self._broken.append(spot)
        elif spot.reading.state == "holds" and (not self.tightest or spot.reading.score < self.tightest.reading.score):
            self.tightest = spot
        return spot

    def _starts(self, spots: list[Spot]) -> Iterator[tuple[Spot, float]]:
        """Not only the tightest: margins often shrink towards a limit where the claim holds with equality."""
        usable = [spot for spot in spots if spot.reading.state == "holds"]
        usable = usable or [spot for spot in spots if spot.reading.state == "outside" and self.found.example is None]
        for turn, contestants in enumerate((1, 8)):
            radius = _RADII[(2 * self.rounds + turn + self.rounds // 2) % len(_RADII)]
            if within := [spot for spot in usable if size(spot.coordinates) < radius / 3]:
                yield min(self.random.choices(within, k=contestants), key=lambda spot: spot.reading.score), radius
        if self.tightest and self.tightest is not self._resumed and self.rounds > _FRESH_ROUNDS:
            # A long, curved ridge takes several descents.
            self._resumed = self.tightest
            yield self.tightest, FARTHEST

    def _free(self, spot: Spot) -> list[int]:
        """A variable that sits on a landmark usually stays there."""
        return [
            index
            for index, (axis, coordinate) in enumerate(zip(spot.chart, spot.coordinates, strict=True))
            if not axis.fixed and (math.isfinite(coordinate) or self.random.random() < 0.5)
        ]

    def _descend(self, start: Spot, free: list[int], radius: float, goal: int, until_broken: bool = True) -> Spot:
        loosened = [
            math.copysign(3, coordinate) if index in free and math.isinf(coordinate) else coordinate
            for index, coordinate in enumerate(start.coordinates)
        ]
        readings = min(60 + 70 * len(free), 700) * (2 if self.rounds > 12 and until_broken else 1)
        start = start._replace(coordinates=tuple(loosened))
        return descend(partial(self._measure, goal=goal), start, free, radius, readings, until_broken=until_broken)

    def _sweep(self, spot: Spot) -> None:
        """Count one integer up from an end of its range, since a claim may fail at a single value."""
        index = self.random.choice([index for index, axis in enumerate(spot.chart) if axis.integer])
        length = _SWEEP if len(spot.chart) > 1 else 10 * _SWEEP
        first = 0 if len(spot.chart) > 1 else length * (self.rounds - _FRESH_ROUNDS - 1)
        values = place(spot.chart, spot.coordinates)
        for steps in range(first + 1, first + length + 1):
            coordinates = moved(spot.coordinates, index, spot.chart[index].coordinate_after(steps, values))
            self._note(Spot(spot.chart, coordinates, self._measure(spot.chart, coordinates)))
            if self.found.witness is not None:
                return

    def _tamed(self, spot: Spot) -> Spot:
        """A broken spot with as many round coordinates as possible, and the rest small."""
        free = [index for index, coordinate in enumerate(spot.coordinates) if math.isfinite(coordinate)]
        spot = self._shrunk(spot, free)
        for index in sorted(free, key=lambda index: not spot.chart[index].integer):
            others = [other for other in free if other != index]
            for coordinate in (-math.inf, 0.0) if spot.chart[index].integer else (0.0,):
                pinned = spot._replace(coordinates=moved(spot.coordinates, index, coordinate))
                after = self._descend(pinned, others, size(spot.coordinates) + 2, spot.reading.goal)
                if after.reading.state == "broken":
                    spot, free = after, others
                    break
        return self._shrunk(spot, free)

    def _shrunk(self, spot: Spot, free: list[int]) -> Spot:
        too_small = 2.0
        while (radius := size(spot.coordinates)) > 1.3 * too_small:
            middle = math.sqrt(radius * too_small)
            scaled = tuple(each * middle / radius if abs(each) > too_small else each for each in spot.coordinates)
            after = self._descend(spot._replace(coordinates=scaled), free, middle, spot.reading.goal)
            spot, too_small = (after, too_small) if after.reading.state == "broken" else (spot, middle)
        return spot

    def _worst(self, witness: ExactPoint) -> ExactPoint | None:
        """By ratio, which often grows without end; so only among numbers not far beyond those that it takes to fail."""
        if not self._broken:
            return None
        radius = max(30.0, 4 * min(size(spot.coordinates) for spot in self._broken))
        start = min(
            (spot for spot in self._broken if size(spot.coordinates) <= radius), key=lambda spot: spot.reading.score
        )
        free = [index for index, coordinate in enumerate(start.coordinates) if math.isfinite(coordinate)]
        spot = self._descend(start, free, radius, start.reading.goal, until_broken=False)
        level = 0.99 * spot.reading.margin

        def as_bad(point: ExactPoint) -> bool:
            return self.found.reading_at(point).margin <= level and self._is_witness(point)

        point = None if as_bad(witness) else self.found.near(spot, as_bad)
        return point and simplest(point, as_bad)
