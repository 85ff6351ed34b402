"""Looks, in floats, for multiples of hypotheses that leave a polynomial a sum of squares."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from verify.maths.terms import ZERO, Expression
from verify.maths.walking import parts
from verify.prover.deductions.algebra import add, div, mul
from verify.prover.deductions.collecting import expand
from verify.prover.deductions.frames import Facts
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.vectors.expanding import Monomial, Polynomial
from verify.prover.models.operations import Array

MAX_HYPOTHESES_USED = 6
MIN_GENERIC = 12
"""With this many samples in which no coefficient vanishes by chance, the others are left out."""
TOLERANCE = 1e-9
LARGEST = 1e5
"""Samples with larger coefficients are left out, as rounding would hide what cancels."""

Cancellation = tuple[int, int, int]
"""A hypothesis, a monomial, and how many times over the one is to cancel the other."""


class Cancellations:
    """A table has a row for each monomial, a last one for the value in the models, and a column for each sample."""

    def __init__(
        self, task: Task, excesses: Facts, polynomials: Sequence[Polynomial], monomials: list[Monomial]
    ) -> None:
        samples, self.task = task.frame.samples, task
        tables = np.array([[samples.values(each.get(x, ZERO)) for x in monomials] for each in polynomials])
        values = np.array([samples.values(each) for each in excesses])
        # A sample need not have the right gradients, if the statement does not mention them.
        values[:, (values[1:] < -1e-6).any(axis=0)] = np.nan
        tables = tables.reshape(len(polynomials), len(monomials), len(samples))
        usable = (np.abs(tables) < LARGEST).all(axis=(0, 1)) & ~(values[0] < -TOLERANCE)
        vanishing = np.abs(tables) < TOLERANCE
        generic = usable & ~(vanishing & ~vanishing.all(axis=2, keepdims=True)).any(axis=(0, 1))
        usable = generic if generic.sum() >= MIN_GENERIC else usable
        self.tables = np.concatenate([tables, values[:, None]], axis=1)[:, :, usable]
        names = list(dict.fromkeys((domain, name) for domain, *pair in monomials for name in pair))
        self.size = len(names)
        self.lengths = np.array([[len(list(parts(each.get(x, ZERO)))) for x in monomials] for each in polynomials])
        """A short coefficient is the best to divide by, as it is the least likely to vanish."""
        self.rows, self.columns = (np.array([names.index((x[0], x[side])) for x in monomials], int) for side in (1, 2))

    def solutions(self, limit: int) -> Iterator[tuple[Cancellation, ...]]:
        serial, seen = count(), set()
        queue: list[tuple[float, int, Array, tuple[Cancellation, ...]]] = [(0, 0, self.tables[0], ())]
        for _ in range(limit if self.tables.size else 0):
            if not queue:
                return
            self.task.frame.search.seconds_left()
            _, _, table, path = heapq.heappop(queue)
            blocked = self._blocked(table)
            if not blocked.any() and self._is_semidefinite(table):
                yield path
            elif len(path) < MAX_HYPOTHESES_USED:
                for step, following in sorted(
                    self._cancellations(table, blocked), key=lambda x: self.lengths[x[0][:2]]
                ):
                    if (mark := following[:-1].sum(axis=1).astype(np.float32).tobytes()) not in seen:
                        seen.add(mark)
                        cost = len(path) + 0.5 * step[2] + 0.3 * self._blocked(following).sum()
                        heapq.heappush(queue, (cost, next(serial) + 1, following, (*path, step)))

    def _blocked(self, table: Array) -> Array:
        """The negative squares, and the products of a factor that has no positive square."""
        terms, is_square = table[:-1], self.rows == self.columns
        diagonal = np.zeros((self.size, table.shape[1]))
        diagonal[self.rows[is_square]] = terms[is_square]
        lacking = (diagonal[self.rows] <= 0) | (diagonal[self.columns] <= 0)
        return np.asarray(_often(lacking & (terms != 0)))

    def _is_semidefinite(self, table: Array) -> bool:
        forms = np.zeros((table.shape[1], self.size, self.size))
        forms[:, self.rows, self.columns] += table[:-1].T
        forms += forms.transpose(0, 2, 1)
        scale = np.sqrt(np.abs(np.diagonal(forms, axis1=1, axis2=2))) + 1e-30
        return not _often(np.linalg.eigvalsh(forms / scale[:, :, None] / scale[:, None, :])[:, 0] < -1e-7)

    def _cancellations(self, table: Array, blocked: Array) -> Iterator[tuple[Cancellation, Array]]:
        is_wanted = blocked | (self.rows == self.columns) | ~blocked.any()
        for monomial in np.flatnonzero(is_wanted & table[:-1].any(axis=1)):
            with np.errstate(all="ignore"):
                weights = np.where(table[monomial] == 0, 0, table[monomial] / self.tables[:, monomial])
            unfit = ~(np.isfinite(weights) & (weights >= 0))
            fitting, weights = (
                np.flatnonzero(~_often(unfit) & self.tables[:, monomial].any(axis=1)),
                np.where(unfit, 0, weights),
            )
            for times in (1, 2) if self.rows[monomial] == self.columns[monomial] else (1,):
                for row in fitting[fitting > 0]:
                    taken = times * weights[row] * self.tables[row]
                    following, sizes = table - taken, np.abs(table) + np.abs(taken)
                    if not _often(following[-1] < -1e-6 * (sizes[-1] + sizes[:-1].max(axis=0))):
                        following[np.abs(following) <= TOLERANCE * sizes] = 0
                        yield (int(row), int(monomial), times), following


def _often(marks: Array) -> Array:
    """In more samples than rounding and degenerate parameters explain."""
    return np.asarray(marks.mean(axis=-1) > 0.04)


def weights_of(
    polynomials: Sequence[Polynomial], monomials: list[Monomial], path: Sequence[Cancellation]
) -> dict[int, Expression]:
    weights: dict[int, Expression] = {}
    for row, position, times in path:
        monomial = monomials[position]
        taken = (mul(-1, weight, polynomials[other].get(monomial, ZERO)) for other, weight in weights.items())
        left = add(*expand(add(polynomials[0].get(monomial, ZERO), *taken)))
        weights[row] = add(weights.get(row, ZERO), div(mul(times, left), polynomials[row][monomial]))
    return weights
