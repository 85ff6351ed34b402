"""Many local searches at once for models in which a goal fails. Scoring a whole batch costs little more than one."""

from collections.abc import Sequence

import numpy as np

from verify.prover.models.floats import Batch
from verify.prover.models.generation import generate
from verify.prover.models.genes import Genomes, Layout
from verify.prover.models.margins import clearly_fails, margin, violation
from verify.prover.models.operations import Array

UNDEFINED, INFEASIBLE = 1.5, 2
"""Scores from -1 to 1 are margins. Those above `INFEASIBLE` say how badly the conditions are broken."""
_CHILDREN = 16


class Population:
    tried: Array
    """The genes of the latest batch, with their `scores` and the sums of their `sizes`."""

    def __init__(
        self, layout: Layout, rng: np.random.Generator, count: int, goals: Sequence[int] | None = None
    ) -> None:
        self.layout, self.rng, self.count, self.plan = layout, rng, count, layout.plan
        self.goals = range(len(self.plan.sequent.goals)) if goals is None else goals
        self.gross = False
        """Whether margins are shares of all the terms of the two sides, and not of their totals."""
        self.most = np.inf
        """A bound on the sum of the sizes."""
        self.inventive = 0.5
        """The share of the searches that may give a long family a feature that it lacks."""

    def build(self, genes: Array, padding: int = 0) -> Batch:
        return generate(self.plan, Genomes(self.layout, genes), 3 * self.layout.largest + 64, padding)

    def start(self, genes: Array = None) -> None:
        """From these genes, or from a fresh draw."""
        self._pool = self.layout.draw(self.rng, self.count)
        self._score(self._pool if genes is None else genes)
        # The best are often near a trivial equality, so some others go on too.
        ranks = np.arange(max(1, self.count // _CHILDREN)) ** 1.8
        chosen = np.argsort(self.scores)[np.minimum(ranks, len(self.scores) - 1).astype(int)]
        self.parents, self.parent_scores = self.tried[:, chosen], self.scores[chosen]
        self._momentum, self._pace = np.zeros_like(self.parents), np.ones(len(chosen))

    def step(self) -> None:
        """Each parent gives way to its best child, if that is no worse."""
        rng, (length, count) = self.rng, self.parents.shape
        offspring, parents = (count, max(self.count // count, 1)), self.parents[..., None]
        free = self.layout.basic[:, None] | (self.parents != 0) | (rng.random(count) < self.inventive / 2)
        density = (1.5 / np.maximum(free.sum(axis=0), 2))[:, None] ** (rng.random(offspring) ** 0.6)
        touched = free[..., None] & (rng.random((length, *offspring), np.float32) < density)
        pace = np.where(rng.random(offspring) < 0.3, 1, self._pace[:, None]) * np.exp(rng.standard_normal(offspring))
        kind = rng.random(offspring)
        onward, redrawn = np.where(kind > 0.7, 4 * rng.random(offspring), 0), kind < 0.2
        genes = parents + touched * rng.standard_normal(touched.shape, np.float32) * pace
        genes += self._momentum[..., None] * onward
        genes = np.where(touched & redrawn, self._pool[:, rng.integers(self._pool.shape[1], size=offspring)], genes)
        self._score(genes.reshape(length, offspring[0] * offspring[1]))
        best = np.arange(count), self.scores.reshape(offspring).argmin(axis=1)
        winners, lowest = genes[:, best[0], best[1]], self.scores.reshape(offspring)[best]
        better = lowest < self.parent_scores
        self._momentum = (self._momentum + (winners - self.parents) * (better & ~redrawn[best])) / 2
        self._pace = np.where(better, np.sqrt(self._pace * pace[best]), self._pace * 0.6).clip(1e-4, 10)
        self.parents = np.where(lowest <= self.parent_scores, winners, self.parents)
        self.parent_scores = np.minimum(lowest, self.parent_scores)

    @property
    def progress(self) -> float:
        """It falls as the parents near the conditions, and then as their margins shrink by any factor."""
        infeasible = self.parent_scores > INFEASIBLE
        return float(np.mean(np.log((self.parent_scores - INFEASIBLE * infeasible).clip(1e-6)) + 20 * infeasible))

    def _score(self, genes: Array) -> None:
        batch, sequent = self.build(genes), self.plan.sequent
        self.tried, self.sizes = genes, self.plan.size_of(batch)
        broken = violation(batch, sequent.conditions) + (self.sizes > self.most)
        for name, part in self.plan.parts.items():
            if part.integer:
                broken += (batch.tables[name] % 1 > 0).reshape(-1, batch.count).any(axis=0)
            if not part.extents:
                broken += ~(abs(batch.tables[name]) <= 1e300)
        margins = sum((0 * batch.value(value) for _, value in sequent.definitions), np.ones(batch.count))
        for goal in (sequent.goals[number] for number in self.goals):
            own = margin(batch, goal, ties=1, gross=self.gross)
            if len(failing := np.flatnonzero((own < 0) & (broken == 0))):
                own[failing] = np.where(clearly_fails(batch.take(failing), goal), own[failing], 1)
            margins = np.minimum(margins, own)
        self.scores, self.cells = np.where(broken > 0, INFEASIBLE + broken, np.fmin(margins, UNDEFINED)), batch.cells
