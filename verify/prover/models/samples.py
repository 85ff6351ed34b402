"""Models that meet a sequent's conditions, in floats. The proof search drops what is false in one of them."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import TypeVar

import numpy as np

from verify.maths.terms import ZERO, Binder, Expression, Sequent
from verify.maths.walking import conjuncts
from verify.prover.models.evolution import INFEASIBLE, Population
from verify.prover.models.floats import Batch, TooLarge
from verify.prover.models.genes import Layout
from verify.prover.models.lowering import OUTCOMES
from verify.prover.models.margins import clearly_fails
from verify.prover.models.operations import Array
from verify.prover.models.plan import Plan, plan_for

T = TypeVar("T")

SHORT, LONG = 64, 8
"""How many have small sizes, and how many a large one."""
PAIRS = 5
"""Values of a new index for each sample, on average."""
_MAX_PAIRS = 300
_LEAST_GAP = 1e-7
"""Equations hold only up to rounding, and this is above the root of a rounding error."""


class Samples:
    """Immutable. There may be none, if the conditions are hard to meet. A name that they lack is undefined."""

    def __init__(self, sequent: Sequent, seed: int = 0, *, quick: bool = False) -> None:
        """If `quick`, all sizes are small, and conditions that are hard to meet are soon given up."""
        plan, rng = plan_for(sequent), np.random.default_rng(seed)
        self._lower, self._seed = plan.lowering.term, seed
        self._values: dict[Expression, Array] = {}
        self._batches: list[Batch] = []
        for caps, count in _sizes(plan)[: 1 if quick else None]:
            with np.errstate(all="ignore"), suppress(TooLarge):
                self._batches += _varied(Population(Layout(plan, caps, tame=True), rng, 3 * count), count, quick)

    def __len__(self) -> int:
        return sum(batch.count for batch in self._batches)

    def values(self, term: Expression) -> Array:
        """One for each sample, and nan where the term is undefined. Series are approximate."""
        if term not in self._values:
            found = np.hstack([[], *(_values(batch, self._lower, term) for batch in self._batches)])
            self._values[term] = np.where(np.isfinite(found), found, np.nan)
        return self._values[term]

    def refutes(self, proposition: Expression) -> bool:
        """Whether it is false in some sample, by more than rounding could explain."""

        def fails(batch: Batch) -> bool:
            return any(clearly_fails(batch, x, _LEAST_GAP).any() for x in conjuncts(self._lower(proposition)))

        return any(_attempt(fails, batch, False) for batch in self._batches)

    def where(self, relation: Expression) -> "Samples":
        return self._of([x.take(np.flatnonzero(_values(x, self._lower, relation) > 0)) for x in self._batches])

    def inside(self, binder: Binder, name: str) -> "Samples":
        """Each sample, paired with values of `name` that the binder's index takes."""

        def paired(batch: Batch) -> Batch:
            bare = self._lower(Binder("all", binder.index, binder.ends, ZERO, binder.where))
            assert isinstance(bare, Binder)
            indices, inside = batch.grid([bare])
            inside = inside & np.ones(batch.count, bool)
            places, rows = np.nonzero(inside)
            if len(rows) > (most := min(PAIRS * batch.count, _MAX_PAIRS)):
                # Claims fail most at the ends of a range.
                depth = np.minimum(inside.cumsum(axis=0), inside[::-1].cumsum(axis=0)[::-1])[places, rows]
                kept = np.argsort(np.random.default_rng(self._seed).random(len(rows)) * depth)[:most]
                places, rows = places[kept], rows[kept]
            pairs = batch.take(rows)
            pairs.put(name, indices[binder.index].ravel()[places])
            return pairs

        return self._of([_attempt(paired, batch, Batch(0, 0)) for batch in self._batches])

    def _of(self, batches: list[Batch]) -> "Samples":
        other = copy(self)
        other._batches, other._values = [batch for batch in batches if batch.count], {}
        return other


def _attempt(compute: Callable[[Batch], T], batch: Batch, otherwise: T) -> T:
    with np.errstate(all="ignore"), suppress(TooLarge, KeyError):
        return compute(batch)
    return otherwise


def _values(batch: Batch, lower: Callable[[Expression], Expression], term: Expression) -> Array:
    return np.zeros(batch.count) + _attempt(lambda x: x.value(lower(term)), batch, np.nan)


def _sizes(plan: Plan) -> list[tuple[dict[str, int], int]]:
    sizes = plan.sizes
    small = dict.fromkeys(sizes, 7 if len(sizes) < 2 else 4)
    rank = max((len(part.extents) for part in plan.parts.values()), default=0)
    large = {name: (300, 30)[rank] for name in sizes if name != OUTCOMES.name} if rank < 2 else {}
    return [(small, SHORT), *[(small | large, LONG)] * bool(large)]


def _varied(population: Population, count: int, quick: bool) -> list[Batch]:
    """Mostly as drawn, with some in which the goals are nearly tight."""
    drawn = []
    for attempt in range(5 if quick else max(count // 5, 1)):
        population.start() if attempt < 3 else population.step()
        drawn.append(population.tried[:, population.scores < INFEASIBLE])
        if sum(genes.shape[1] for genes in drawn) >= (count // 3 if quick else count):
            break
    drawn = [np.hstack(drawn)[:, : count - count // 9]]
    if count // 9:
        population.step()
        population.step()
        drawn.append(population.parents[:, population.parent_scores < INFEASIBLE][:, : count // 9])
    return [population.build(genes, padding=2)] if (genes := np.hstack(drawn)).shape[1] else []
