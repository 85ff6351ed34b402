"""Shares time between searches at sizes from the least to very large."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from time import process_time

import numpy as np

from verify.prover.models.evolution import Population
from verify.prover.models.floats import TooLarge
from verify.prover.models.genes import Layout
from verify.prover.models.lowering import OUTCOMES
from verify.prover.models.operations import Array
from verify.prover.models.plan import Plan

BATCH = 256
_SMALL = {2: 3.0, 3: 3.0, 6: 2.0}
_LARGE = {24: 1.5, 100: 1.5, 500: 1.5, 3000: 1.2, 20_000: 1.2, 120_000: 0.4}
"""How far sizes may exceed their least values, with the share of time that each search gets."""
_CELLS = 100_000
_PATIENCE = 6


@dataclass
class SizedSearch:
    plan: Plan
    caps: dict[str, int]
    share: float
    below: "SizedSearch | None" = None
    spent: float = 0
    last: float = 0
    """Seconds for its latest batch."""
    cells: float = 0
    """For one model."""
    best: float = np.inf
    stale: int = 0
    """Batches since its best score last fell."""
    leaders: Array = None
    """The genes of its parents, the best first."""
    _work: Iterator[Population | None] | None = field(default=None, repr=False)

    @property
    def expected(self) -> float:
        """Seconds for its next batch."""
        return self.last or (4 * self.below.expected if self.below else 0.001)

    @property
    def due(self) -> float:
        """The search with the least goes next. One that has long stood still gets less time."""
        return (self.spent + self.expected) / self.share * min(1 + self.stale / 20, 8)

    def advance(self, goals: Sequence[int], rng: np.random.Generator) -> Population | None:
        """By one batch, which the population then holds."""
        self._work, before = self._work or self._restarts(goals, rng), process_time()
        population = next(self._work)
        self.last = self.last if self.last == np.inf else max(process_time() - before, 1e-4)
        self.spent, self.stale = self.spent + self.last, self.stale + 1
        if population and population.scores.min() < 0.98 * self.best:
            self.best, self.stale = population.scores.min(), 0
        return population

    def _inherited(self, population: Population) -> Array:
        """A fresh draw, with some laws that did well at the next smaller sizes, stretched to the largest here."""
        genes = population.layout.draw(population.rng, population.count)
        if self.below and self.below.below and self.below.leaders is not None:
            leaders = self.below.leaders[:, : max(1, population.count // 4)].copy()
            leaders[population.layout.size_rows] = leaders[population.layout.size_rows].clip(0, 1) ** 0.1
            genes[:, : leaders.shape[1]] = leaders
        return genes

    def _restarts(self, goals: Sequence[int], rng: np.random.Generator) -> Iterator[Population | None]:
        cells = self.below.cells * 5 ** sum(cap > max(_SMALL) for cap in self.caps.values()) if self.below else 0
        population = Population(Layout(self.plan, self.caps), rng, int(np.clip(_CELLS / max(cells, 1), 16, BATCH)))
        for restart in count():
            # A link of a chain that is tight but true would draw the search away from the others.
            turn, link = divmod(restart, len(goals))
            population.goals, population.gross = [goals[link]] if restart else goals, turn % 2 == 1
            try:
                population.start(self._inherited(population) if turn % 3 < 2 and not link else None)
                self.cells, best, idle = population.cells / population.count, np.inf, 0
                yield population
                while idle < _PATIENCE + turn:
                    best, idle = (now, 0) if (now := population.progress) < best - 0.03 else (best, idle + 1)
                    population.step()
                    self.leaders = population.parents[:, np.argsort(population.parent_scores)]
                    yield population
            except TooLarge:
                population.count //= 4
                self.last = self.last if population.count else np.inf
                yield None


def searches_for(plan: Plan, share: float = 1, large: bool = True) -> list[SizedSearch]:
    """All sizes small; then each one large, and all of them together."""
    searches = [SizedSearch(plan, dict.fromkeys(plan.sizes, cap), share * own) for cap, own in _SMALL.items()]
    growing = [[name] for name in plan.stretching] + [plan.sizes] * (len(plan.sizes) > 1)
    for names in growing if large else ():
        below = searches[len(_SMALL) - 1]
        for cap, own in _LARGE.items():
            if cap <= (24 if OUTCOMES.name in names else 500 if names[1:] else cap):
                caps = dict.fromkeys(plan.sizes, 2) | dict.fromkeys(names, cap)
                searches.append(below := SizedSearch(plan, caps, share * own / len(growing), below))
    return searches if plan.stretching else searches[:1]
