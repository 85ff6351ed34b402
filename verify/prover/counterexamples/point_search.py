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
from verify.prover.counterexamples.coordinates import FARTHEST, Axes, Coordinates, moved, place, size
from verify.prover.counterexamples.descent import Sample, descend
from verify.prover.counterexamples.margin import Evaluation, Margins
from verify.prover.counterexamples.rounding import complexity, convergents, simplest
from verify.prover.counterexamples.sampling import Sampler

_SPREADS = (0,) * 16 + (1,) * 24 + (2,) * 14 + (3,) * 10 + (4,) * 10 + (5,) * 4
_RADII = (15.0, 700.0, 60.0, FARTHEST)
_SWEEP = 150
_FRESH_ROUNDS = 3
"""Only later rounds resume a descent or sweep the integers."""


class _OutOfTime(Exception):
    pass


class PointSearch:
    """Can be resumed. A seed repeats it: the clock only cuts it short."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = Random(seed)
        self.sampler = Sampler(problem, self.random)
        self.margins = Margins(problem)
        self.found = Findings(problem, self.margins)
        self.rounds = 0
        self.tightest: Sample | None = None
        self._resumed: Sample | None = None
        self._broken: list[Sample] = []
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
            samples = sorted(self._broken, key=lambda sample: size(sample.coordinates))[:3]
            points = [
                witness,
                *(point for sample in samples if (point := self.found.witness_near(self._rounded(sample)))),
            ]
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

    def _measure(self, axes: Axes, coordinates: Coordinates, goal: int | None = None) -> Evaluation:
        self._watch_clock()
        return self.margins.at(axes, coordinates, goal)

    def _round(self) -> None:
        samples = []
        for spread in _SPREADS if self.problem.variables else (0,):
            axes, coordinates = self.sampler.draw(spread)
            samples.append(self._note(Sample(axes, coordinates, self._measure(axes, coordinates))))
        for start, radius in self._starts(samples):
            if self.found.witness is None:
                goal = self.random.randrange(len(self.problem.goals))
                sample = self._descend(start, self._free(start), radius, goal)
                self._note(sample, refined=True)
                if self.rounds > _FRESH_ROUNDS and self.problem.integers and sample.evaluation.state == "holds":
                    self._sweep(sample)
        if self.rounds == _FRESH_ROUNDS - 1 and self.found.witness is None and self.found.example:
            pairs = convergents(self.problem, self.sampler.features, self.found.example)
            self.found.witness = next(filter(self._is_witness, pairs), None)

    def _note(self, sample: Sample, refined: bool = False) -> Sample:
        self.found.examine(sample, refined)
        if sample.evaluation.state == "broken":
            self._broken.append(sample)
        elif sample.evaluation.state == "holds" and (
            not self.tightest or sample.evaluation.score < self.tightest.evaluation.score
        ):
            self.tightest = sample
        return sample

    def _starts(self, samples: list[Sample]) -> Iterator[tuple[Sample, float]]:
        """Not only the tightest: margins often shrink towards a limit where the claim holds with equality."""
        usable = [sample for sample in samples if sample.evaluation.state == "holds"]
        usable = usable or [
            sample for sample in samples if sample.evaluation.state == "outside" and self.found.example is None
        ]
        for turn, contestants in enumerate((1, 8)):
            radius = _RADII[(2 * self.rounds + turn + self.rounds // 2) % len(_RADII)]
            if within := [sample for sample in usable if size(sample.coordinates) < radius / 3]:
                yield (
                    min(self.random.choices(within, k=contestants), key=lambda sample: sample.evaluation.score),
                    radius,
                )
        if self.tightest and self.tightest is not self._resumed and self.rounds > _FRESH_ROUNDS:
            # A long, curved ridge takes several descents.
            self._resumed = self.tightest
            yield self.tightest, FARTHEST

    def _free(self, sample: Sample) -> list[int]:
        """A variable that sits on a critical value usually stays there."""
        return [
            index
            for index, (axis, coordinate) in enumerate(zip(sample.axes, sample.coordinates, strict=True))
            if not axis.fixed and (math.isfinite(coordinate) or self.random.random() < 0.5)
        ]

    def _descend(self, start: Sample, free: list[int], radius: float, goal: int, until_broken: bool = True) -> Sample:
        loosened = [
            math.copysign(3, coordinate) if index in free and math.isinf(coordinate) else coordinate
            for index, coordinate in enumerate(start.coordinates)
        ]
        evaluations = min(60 + 70 * len(free), 700) * (2 if self.rounds > 12 and until_broken else 1)
        start = start._replace(coordinates=tuple(loosened))
        return descend(partial(self._measure, goal=goal), start, free, radius, evaluations, until_broken=until_broken)

    def _sweep(self, sample: Sample) -> None:
        """Count one integer up from an end of its range, since a claim may fail at a single value."""
        index = self.random.choice([index for index, axis in enumerate(sample.axes) if axis.integer])
        length = _SWEEP if len(sample.axes) > 1 else 10 * _SWEEP
        first = 0 if len(sample.axes) > 1 else length * (self.rounds - _FRESH_ROUNDS - 1)
        values = place(sample.axes, sample.coordinates)
        for steps in range(first + 1, first + length + 1):
            coordinates = moved(sample.coordinates, index, sample.axes[index].coordinate_after(steps, values))
            self._note(Sample(sample.axes, coordinates, self._measure(sample.axes, coordinates)))
            if self.found.witness is not None:
                return

    def _rounded(self, sample: Sample) -> Sample:
        """A broken sample with as many round coordinates as possible, and the rest small."""
        free = [index for index, coordinate in enumerate(sample.coordinates) if math.isfinite(coordinate)]
        sample = self._shrunk(sample, free)
        for index in sorted(free, key=lambda index: not sample.axes[index].integer):
            others = [other for other in free if other != index]
            for coordinate in (-math.inf, 0.0) if sample.axes[index].integer else (0.0,):
                pinned = sample._replace(coordinates=moved(sample.coordinates, index, coordinate))
                after = self._descend(pinned, others, size(sample.coordinates) + 2, sample.evaluation.goal)
                if after.evaluation.state == "broken":
                    sample, free = after, others
                    break
        return self._shrunk(sample, free)

    def _shrunk(self, sample: Sample, free: list[int]) -> Sample:
        too_small = 2.0
        while (radius := size(sample.coordinates)) > 1.3 * too_small:
            middle = math.sqrt(radius * too_small)
            scaled = tuple(each * middle / radius if abs(each) > too_small else each for each in sample.coordinates)
            after = self._descend(sample._replace(coordinates=scaled), free, middle, sample.evaluation.goal)
            sample, too_small = (after, too_small) if after.evaluation.state == "broken" else (sample, middle)
        return sample

    def _worst(self, witness: ExactPoint) -> ExactPoint | None:
        """By ratio, which often grows without end; so only among numbers not far beyond those that it takes to fail."""
        if not self._broken:
            return None
        radius = max(30.0, 4 * min(size(sample.coordinates) for sample in self._broken))
        start = min(
            (sample for sample in self._broken if size(sample.coordinates) <= radius),
            key=lambda sample: sample.evaluation.score,
        )
        free = [index for index, coordinate in enumerate(start.coordinates) if math.isfinite(coordinate)]
        sample = self._descend(start, free, radius, start.evaluation.goal, until_broken=False)
        level = 0.99 * sample.evaluation.margin

        def as_bad(point: ExactPoint) -> bool:
            return self.found.evaluation_at(point).margin <= level and self._is_witness(point)

        point = None if as_bad(witness) else self.found.near(sample, as_bad)
        return point and simplest(point, as_bad)
