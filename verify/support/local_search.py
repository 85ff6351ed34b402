"""Local search: for a low score, for a simple case that passes a test, and for where a test starts to fail."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, TypeVar

Point = TypeVar("Point", bound=Hashable)
Case = TypeVar("Case")

Score = Any
"""Anything that `<` compares: a float, a rational, a tuple."""


class LocalSearch(Generic[Point]):
    """Stands at the best point that it has been offered. No point is scored twice.

    It only compares scores, since margins have kinks, jumps and plateaus. It takes no further offer after `budget` of
    them, or once `stop` holds of the best score. With a `tolerance`, a positive score must fall by that share for a
    move to count as progress.
    """

    best: Point
    value: Score

    def __init__(
        self,
        score: Callable[[Point], Score],
        starts: Iterable[Point],
        *,
        budget: float = math.inf,
        stop: Callable[[Score], bool] = lambda value: False,
        tolerance: float = 0,
    ) -> None:
        self._score, self._budget, self._stop, self._tolerance = score, budget, stop, tolerance
        self.scores: dict[Point, Score] = {}
        self.spent = 0
        self.restart(starts)

    @property
    def over(self) -> bool:
        return self.spent >= self._budget or self._stop(self.value)

    def restart(self, starts: Iterable[Point]) -> None:
        """Go to the best of these, even if that is uphill. `restart(search.scores)` goes back to the best of all."""
        self.best, *others = starts
        self.value = self.scores[self.best] if self.best in self.scores else self.score(self.best)
        for point in others:
            if point not in self.scores:
                self.offer(point)
            elif self.scores[point] < self.value:
                self.best, self.value = point, self.scores[point]

    def score(self, point: Point) -> Score:
        self.spent += 1
        if point not in self.scores:
            self.scores[point] = self._score(point)
        return self.scores[point]

    def offer(self, point: Point) -> bool:
        """Move there if it is better, and say whether that was progress."""
        if self.over or point == self.best:
            return False
        before, value = self.value, self.score(point)
        if value < before:
            self.best, self.value = point, value
        return bool(value < (before * (1 - self._tolerance) if self._tolerance else before))

    def descend(self, *neighbourhoods: Callable[[Point], Iterable[Point]], rounds: float = math.inf) -> None:
        """In each round, move to the best point of each neighbourhood in turn. Ends at a local minimum."""
        progress = True
        while progress and rounds > 0:
            offers = [self.offer(point) for neighbours in neighbourhoods for point in neighbours(self.best)]
            progress, rounds = any(offers), rounds - 1

    def along_axes(
        self: "LocalSearch[tuple[Any, ...]]",
        steps: Sequence[Any],
        *,
        growth: int = 1,
        bounds: tuple[Any, Any] | None = None,
    ) -> None:
        """One pass of a pattern search: move each coordinate by its step, both ways, for as long as that helps."""

        def moved(axis: int, move: Any) -> tuple[Any, ...]:
            x = self.best[axis] + move
            return (*self.best[:axis], min(max(x, bounds[0]), bounds[1]) if bounds else x, *self.best[axis + 1 :])

        for axis, step in enumerate(steps):
            for move in (step, -step):
                while self.offer(moved(axis, move)):
                    move *= growth


def shrunk(
    case: Case, passes: Callable[[Case], bool], *simpler: Callable[[Case], Iterable[Case]], rounds: float = math.inf
) -> Case:
    """In each round, take from each kind of simpler case in turn the first that passes. Ends once none does."""
    before = None
    while case != before and rounds > 0:
        before, rounds = case, rounds - 1
        for cases in simpler:
            case = next((each for each in cases(case) if each != case and passes(each)), case)
    return case


def bisected(passes: Callable[[int], bool], inside: int, outside: int) -> int:
    """An integer that passes, next to one that does not. `inside` passes; `outside` does not, and may be the lower."""
    while abs(outside - inside) > 1:
        middle = (inside + outside) // 2
        inside, outside = (middle, outside) if passes(middle) else (inside, middle)
    return inside
