"""Small models that meet a sequent's conditions, in floats. The proof search drops what is false in one of them."""

from copy import copy

import numpy as np

from verify.maths.terms import ZERO, Binder, Expression, Sequent
from verify.maths.walking import conjuncts
from verify.prover.models.evolution import Population
from verify.prover.models.floats import Array, Batch, TooLarge
from verify.prover.models.genes import Layout
from verify.prover.models.margins import clearly_fails
from verify.prover.models.plan import plan_for

COUNT = 70
MAX_PAIRS = 300


class Samples:
    """Immutable. There may be none, if the conditions are hard to meet. A name that they lack is undefined."""

    def __init__(self, sequent: Sequent, seed: int = 0) -> None:
        plan = plan_for(sequent)
        self._lower, self._seed = plan.lowering.term, seed
        self._values: dict[Expression, Array] = {}
        sizes = [name for name, part in plan.parts.items() if part.size]
        layout = Layout(plan, dict.fromkeys(sizes, 7 if len(sizes) < 2 else 4), tame=True)
        with np.errstate(all="ignore"):
            try:
                self._batch = _varied(Population(layout, np.random.default_rng(seed), 3 * COUNT))
            except TooLarge:
                self._batch = Batch(0, 0)

    def __len__(self) -> int:
        return self._batch.count

    def values(self, term: Expression) -> Array:
        """One for each sample, and nan where the term is undefined. Series are approximate."""
        if term not in self._values:
            with np.errstate(all="ignore"):
                try:
                    found = self._batch.value(self._lower(term)) if len(self) else np.nan
                except (TooLarge, KeyError):
                    found = np.nan
                self._values[term] = np.zeros(len(self)) + found + 0 * found
        return self._values[term]

    def refutes(self, proposition: Expression) -> bool:
        """Whether it is false in some sample, by more than rounding could explain."""
        with np.errstate(all="ignore"):
            try:
                each = conjuncts(self._lower(proposition)) if len(self) else []
                return any(clearly_fails(self._batch, part).any() for part in each)
            except (TooLarge, KeyError):
                return False

    def where(self, relation: Expression) -> "Samples":
        return self._of(self._batch.take(np.flatnonzero(self.values(relation) > 0)))

    def inside(self, binder: Binder, name: str) -> "Samples":
        """Each sample, paired with values of `name` that the binder's index takes."""
        bare = self._lower(Binder("all", binder.index, binder.ends, ZERO, binder.where))
        assert isinstance(bare, Binder)
        with np.errstate(all="ignore"):
            try:
                indices, inside = self._batch.grid([bare]) if len(self) else ({}, None)
            except (TooLarge, KeyError):
                inside = None
        if inside is None:
            return self._of(Batch(0, 0))
        inside = inside & np.ones(len(self), bool)
        places, rows = np.nonzero(inside)
        if len(rows) > MAX_PAIRS:
            # The first indices of a long range are where claims fail most.
            order = np.random.default_rng(self._seed).random(len(rows)) * (inside.cumsum(axis=0)[places, rows] + 4)
            places, rows = (x[np.argsort(order)[:MAX_PAIRS]] for x in (places, rows))
        batch = self._batch.take(rows)
        batch.put(name, indices[binder.index].ravel()[places])
        return self._of(batch)

    def _of(self, batch: Batch) -> "Samples":
        other = copy(self)
        other._batch, other._values = batch, {}
        return other


def _varied(population: Population) -> Batch:
    """Mostly as drawn, with some in which the goals are nearly tight."""
    drawn = [population.start()]
    while sum(np.count_nonzero(scores < 2) for _, scores in drawn) < COUNT and len(drawn) < 12:
        drawn.append(population.start() if len(drawn) < 3 else population.step())
    genes = np.hstack([genes[:, scores < 2] for genes, scores in drawn])[:, : COUNT - COUNT // 7]
    for _ in range(2):
        population.step()
    tight = population.parents[:, population.scores < 2][:, : COUNT // 7]
    genes = np.hstack([genes, tight])
    return population.build(genes, padding=2) if genes.shape[1] else Batch(0, 0)
