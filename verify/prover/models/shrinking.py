"""Searches near a counterexample for one whose long families follow plain laws, and then for a smaller one."""

from time import process_time

import numpy as np

from verify.prover.models.evolution import INFEASIBLE, Population
from verify.prover.models.operations import Array


def plainer(found: Population, genes: Array, seconds: float) -> Array:
    """With as few genes as can be that are not zero."""
    layout, near = found.layout, _near(found)
    if layout.basic.all() or not (genes[~layout.basic] != 0).any():
        return genes
    starts = np.repeat(genes, near.count, axis=1)
    kept = near.rng.random(starts.shape) < np.where(layout.noise, 0, 0.35)[:, None]
    starts *= layout.basic[:, None] | kept
    starts[layout.size_rows, 1::2] = 1
    if not _search(near, starts, 10, process_time() + seconds):
        return genes
    return near.tried[
        :, np.lexsort((near.scores, np.count_nonzero(near.tried[~layout.basic], axis=0), near.scores >= 0))[:1]
    ]


def smaller(found: Population, genes: Array, seconds: float) -> Array:
    end, near, rows = process_time() + seconds, _near(found), found.layout.size_rows
    near.most = found.plan.size_of(found.build(genes))[0] - 1
    while rows and process_time() < end:
        starts, draw = np.repeat(genes, near.count, axis=1), near.rng.random((2, len(rows), near.count))
        starts[rows] = starts[rows].clip(0, 1) * np.where(draw[0] > 1 / len(rows), 1, draw[1] ** 0.3)
        if not _search(near, starts, 3 if found.layout.largest < 6 else 12, end):
            break
        best = np.lexsort((near.scores, near.sizes, near.scores >= 0))[0]
        genes, near.most = near.tried[:, [best]], near.sizes[best] - 1
    return genes


def _near(found: Population) -> Population:
    near = Population(found.layout, found.rng, found.count, found.goals)
    near.inventive = 0
    return near


def _search(population: Population, starts: Array, steps: int, end: float) -> bool:
    population.start(starts)
    while steps and 0 <= population.scores.min() < INFEASIBLE and process_time() < end:
        population.step()
        steps -= 1
    return bool(population.scores.min() < 0)
