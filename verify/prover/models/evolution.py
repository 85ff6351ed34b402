"""Many local searches at once for models in which a goal fails. Scoring a whole batch costs little more than one."""

from collections.abc import Sequence

import numpy as np

from verify.maths.terms import Expression, Number
from verify.prover.models.floats import Array, Batch
from verify.prover.models.generation import generate
from verify.prover.models.genes import Genomes, Layout
from verify.prover.models.margins import margin, violation

UNDEFINED, INFEASIBLE = 1.5, 2
"""Scores from -1 to 1 are margins. Those above `INFEASIBLE` say how badly the conditions are broken."""
CHILDREN = 16


class Population:
    def __init__(
        self, layout: Layout, rng: np.random.Generator, count: int, goals: Sequence[Expression] | None = None
    ) -> None:
        self.layout, self.rng, self.count, self.sequent = layout, rng, count, layout.plan.sequent
        self.goals = self.sequent.goals if goals is None else goals
        self.gross = False
        """Whether margins are shares of all the terms of the two sides, and not of their totals."""
        self.most = np.inf
        """A bound on the sum of the sizes."""
        least = (x.limit for part in layout.plan.parts.values() if part.size for x in part.bounds if x.sign[0] != "<")
        self.reach = (
            3 * layout.largest + 64 + 2 * int(max((abs(x.value) for x in least if isinstance(x, Number)), default=0))
        )

    def build(self, genes: Array, padding: int = 0) -> Batch:
        return generate(self.layout.plan, Genomes(self.layout, genes), self.reach, padding)

    def score(self, genes: Array) -> Array:
        self.batch = batch = self.build(genes)
        margins = np.ones(batch.count)
        for goal in self.goals:
            margins = np.minimum(margins, margin(batch, goal, ties=1, gross=self.gross))
        for _, value in self.sequent.definitions:
            margins = margins + 0 * batch.value(value)
        broken = violation(batch, self.sequent.conditions)
        for name, part in self.layout.plan.parts.items():
            if part.integer:
                broken += (batch.tables[name] % 1 > 0).reshape(-1, batch.count).any(axis=0)
            if not part.extents:
                broken += ~(abs(batch.tables[name]) <= (self.reach if part.size else 1e300))
        broken += sum(abs(batch.tables[name]) for name in self.layout.caps) > self.most
        return np.where(broken > 0, INFEASIBLE + broken, np.fmin(margins, UNDEFINED))

    def start(self, genes: Array = None) -> tuple[Array, Array]:
        """Draws afresh. Like `step`, it returns all that it tried, with their scores."""
        genes = self.layout.draw(self.rng, self.count) if genes is None else genes
        scores = self.score(genes)
        count = max(1, self.count // CHILDREN)
        # The best are often near a trivial equality, so some others go on too.
        order = np.argsort(scores)
        chosen = order[np.minimum(np.arange(count) ** 1.8, len(order) - 1).astype(int)]
        self.parents, self.scores = genes[:, chosen], scores[chosen]
        self.momentum, self.pace = np.zeros_like(self.parents), np.ones(count)
        self.pool = genes if genes.shape[1] >= self.count else self.layout.draw(self.rng, self.count)
        return genes, scores

    def step(self) -> tuple[Array, Array]:
        rng, (length, count) = self.rng, self.parents.shape
        shape = (length, count, children := max(self.count // count, 1))
        parents, chance = self.parents[..., None], rng.random(shape, np.float32)
        kind, density = rng.random(shape[1:]), (1.5 / max(length, 2)) ** rng.random(shape[1:]) ** 0.6
        pace = np.where(rng.random(shape[1:]) < 0.3, 1, self.pace[:, None]) * np.exp(rng.standard_normal(shape[1:]))
        touched = chance < density
        moves = touched * rng.standard_normal(shape, np.float32) * pace
        moves += self.momentum[..., None] * np.where(kind > 0.7, 4 * rng.random(shape[1:]), 0)
        genes = parents + moves
        fresh = self.pool[:, rng.integers(self.pool.shape[1], size=shape[1:])]
        genes = np.where(touched & (kind < 0.2), fresh, genes)
        scores = self.score(flat := genes.reshape(length, count * children))
        rows, best = np.arange(count), scores.reshape(count, children).argmin(axis=1)
        winners, lowest = genes[:, rows, best], scores.reshape(count, children)[rows, best]
        better, jumped = lowest < self.scores, kind[rows, best] < 0.2
        self.momentum = 0.5 * self.momentum + (winners - self.parents) * (better & ~jumped) * 0.5
        self.pace = np.where(better, np.sqrt(self.pace * pace[rows, best]), self.pace * 0.6).clip(1e-4, 10)
        taken = lowest <= self.scores
        self.parents, self.scores = np.where(taken, winners, self.parents), np.minimum(lowest, self.scores)
        return flat, scores
