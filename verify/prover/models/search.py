"""Looks for an example of a sequent's conditions and for a counterexample: small sizes first, then longer ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from time import process_time

import numpy as np

from verify.checker.sequents import is_model
from verify.claims.deductions import Countermodel
from verify.claims.errors import BadInput
from verify.claims.models import Model
from verify.maths.asymptotics import orders_in
from verify.maths.evaluation import Undefined, Unknown
from verify.maths.terms import Binder, Expression, Relation, Sequent
from verify.maths.walking import parts
from verify.prover.models.equations import reweighted
from verify.prover.models.evolution import INFEASIBLE, UNDEFINED, Population
from verify.prover.models.floats import Array, Batch, TooLarge
from verify.prover.models.genes import LEVEL, Layout
from verify.prover.models.lowering import OUTCOMES
from verify.prover.models.margins import clearly_fails, margin, quantified
from verify.prover.models.plan import plan_for
from verify.prover.models.witnesses import Test, Witness, is_long
from verify.prover.models.writing import write_model

_LADDER = {2: 3.0, 3: 3.0, 6: 2.0, 24: 1.5, 100: 1.5, 500: 1.5, 3000: 1.0, 20_000: 1.0, 120_000: 0.4}
"""How far sizes may exceed their least values, with the share of time that each rung gets."""
_BATCH, _CELLS = 256, 150_000
_PATIENCE = 6
_NOT_CONFIRMED = (Unknown, BadInput, RecursionError)


@dataclass
class _Rung:
    caps: dict[str, int]
    share: float
    below: "_Rung | None" = None
    spent: float = 0
    last: float = 0
    """Seconds for its latest batch."""
    cells: float = 0
    """For one model."""
    work: Iterator[Countermodel | None] | None = field(default=None, repr=False)

    @property
    def expected(self) -> float:
        """Seconds for its next batch."""
        return self.last or (4 * self.below.expected if self.below else 0.001)


class ModelSearch:
    """`start` is a model of a similar sequent, which is tried first. Goals with O or series are left alone."""

    def __init__(self, sequent: Sequent, seed: int = 0, start: Model | None = None) -> None:
        self.sequent, self.plan, self._start = sequent, plan_for(sequent), start
        self.undefined: tuple[Model, Undefined] | None = None
        self._rng, self._seed = np.random.default_rng(seed), seed
        lowered = enumerate(self.plan.sequent.goals)
        self._goals = {number: goal for number, goal in lowered if _is_finite(goal) and not orders_in(goal)}
        self._possible = all(map(_is_finite, sequent.conditions))
        self._sizes = [name for name, part in self.plan.parts.items() if part.size]
        self._rungs = self._ladder()
        self._found: Countermodel | None = None
        self._example: Model | None = None
        self._nearest: tuple[float, Population, Array] | None = None
        self._seconds = self._wasted = 0.0
        self._glanced = False

    def example(self, seconds: float) -> Model | None:
        end, rng = process_time() + seconds, np.random.default_rng(self._seed)
        if self._start and not self._example and self._confirmed(self._start):
            self._example = self._start
        with np.errstate(all="ignore"):
            for attempt in range(10**9 * self._possible):
                if self._example or (attempt and process_time() > end):
                    break
                caps = dict.fromkeys(self._sizes, (2, 3, 6, 2, 24, 3, 200)[attempt % 7])
                with suppress(TooLarge):
                    self._example = self._example_in(Population(Layout(self.plan, caps, attempt < 2), rng, 64, ()), end)
        return self._example

    def counterexample(self, seconds: float) -> Countermodel | None:
        end, self._seconds = process_time() + seconds, seconds
        with np.errstate(all="ignore"):
            if not self._glanced and self._possible:
                self._glanced, self._found = True, self._glance()
            while not self._found and self._goals and self._possible and (left := end - process_time()) > 0:
                affordable = [x for x in self._rungs if x.expected < left + 0.02] or self._rungs[:1]
                if not affordable:
                    break
                rung, before = min(affordable, key=lambda x: (x.spent + x.expected) / x.share), process_time()
                rung.work = rung.work or self._climb(rung)
                try:
                    self._found = next(rung.work)
                except StopIteration:
                    self._rungs.remove(rung)
                rung.last = max(process_time() - before, 1e-4)
                rung.spent += rung.last
        return self._found

    @property
    def closest(self) -> tuple[Model, float] | None:
        """The tightest case at small sizes, and the room that it leaves as a share of the two sides."""
        if not self._nearest:
            return None
        least, population, genes = self._nearest
        with np.errstate(all="ignore"):
            witness = Witness(
                self.plan, population.build(genes), lambda x: self._margins(x, ties=1) <= 1.5 * least + 1e-3, False
            )
            model = next(witness.models(0.05, 4))
            room = float(self._margins(witness.values)[0])
        return (model, 2 * room / (1 + room)) if room >= 0 and self._confirmed(model) else None

    def _margins(self, batch: Batch, ties: float = 0) -> Array:
        values = [0 * batch.value(value) + np.ones(batch.count) for _, value in self.plan.sequent.definitions]
        return np.min(
            [np.ones(batch.count), *values, *(margin(batch, goal, ties) for goal in self._goals.values())], axis=0
        )

    def _ladder(self) -> list[_Rung]:
        caps = [dict.fromkeys(self._sizes, cap) for cap in _LADDER if cap <= 6]
        rungs = [_Rung(each, share) for each, share in zip(caps, _LADDER.values(), strict=False)]
        growing = [[name] for name in self._sizes] + [self._sizes] * (len(self._sizes) > 1)
        for names in growing:
            below = rungs[2]
            for cap, share in _LADDER.items():
                if 6 < cap <= (24 if OUTCOMES.name in names else 500 if names[1:] else cap):
                    below = _Rung(
                        dict.fromkeys(self._sizes, 2) | dict.fromkeys(names, cap), share / len(growing), below
                    )
                    rungs.append(below)
        return rungs if self._sizes else rungs[:1]

    def _glance(self) -> Countermodel | None:
        """At moderate numbers, where a value that floats lack is most likely undefined and has not overflowed."""
        for number in self._goals if self._start else ():
            if self._start and self._confirmed(self._start, number):
                return Countermodel(self._start, number)
        population = self._population(dict.fromkeys(self._sizes, 3), _BATCH, tame=True)
        with suppress(TooLarge):
            genes, scores = population.start()
            if found := self._examine(population, genes, scores):
                return found
            for column in np.flatnonzero(scores == UNDEFINED)[:1]:
                for model in self._models(population.build(genes[:, [column]]), lambda x: np.isnan(self._margins(x))):
                    for number in self._goals:
                        self._confirmed(model, number)
                    if self.undefined:
                        break
            for number, goal in self._goals.items():
                relation = quantified(goal)[1]
                if isinstance(relation, Relation) and relation.sign in ("<", ">", "!="):
                    for column in np.flatnonzero((margin(population.batch, goal) == 0) & (scores < INFEASIBLE))[:3]:
                        tie = partial(_is_tie, goal)
                        for model in self._models(population.build(genes[:, [column]]), tie):
                            if self._confirmed(model, number):
                                return Countermodel(model, number)
        return None

    def _population(self, caps: dict[str, int], count: int, tame: bool = False) -> Population:
        return Population(Layout(self.plan, caps, tame), self._rng, count, list(self._goals.values()))

    def _climb(self, rung: _Rung) -> Iterator[Countermodel | None]:
        """Restarts for ever, and yields after each batch. It ends if the sizes are too large."""
        growth = 5 ** sum(cap > 6 for cap in rung.caps.values())
        count = int(np.clip(_CELLS / max(rung.below.cells * growth, 1), 16, _BATCH)) if rung.below else _BATCH
        population, restarts = self._population(rung.caps, count), 0
        while population.count >= 2:
            try:
                tried, best, idle = population.start(), np.inf, 0
                rung.cells = population.batch.cells / population.count
                while idle < _PATIENCE + restarts:
                    yield self._examine(population, *tried)
                    score = (
                        np.log(population.scores.clip(1e-6) - 2 * (population.scores > INFEASIBLE)).mean()
                        + 20 * (population.scores > INFEASIBLE).mean()
                    )
                    best, idle = (score, 0) if score < best - 0.03 else (best, idle + 1)
                    tried = population.step()
                yield self._examine(population, *tried)
                restarts, population.gross = restarts + 1, not population.gross
            except TooLarge:
                population.count //= 4
                yield None

    def _examine(self, population: Population, genes: Array, scores: Array) -> Countermodel | None:
        fine = np.where(scores > 0, scores, np.inf)
        if population.layout.largest <= 6 and not population.gross and fine.min() < (self._nearest or [1.01])[0]:
            self._nearest = float(fine.min()), population, genes[:, [fine.argmin()]]
        if not (scores < 0).any():
            return None
        genes, scores = genes[:, scores < 0], scores[scores < 0]
        # Searches that have gone astray in rounding errors start again from any better child.
        population.scores = np.where(population.scores < 0, UNDEFINED, population.scores)
        if self._wasted > 0.1 + sum(rung.spent for rung in self._rungs) / 2:
            return None
        before, batch = process_time(), population.build(genes)
        for number, goal in self._goals.items():
            if (failing := clearly_fails(batch, goal)).any():
                # Once the smallest has failed to be confirmed, any is worth a try.
                sizes = self._rng.random(batch.count) if self._wasted else self._size(batch)
                column = np.lexsort((scores, sizes, ~failing))[0]
                for start in self._smaller(population, genes[:, [column]], goal):
                    for model in self._models(start, partial(clearly_fails, goal=goal)):
                        if self._confirmed(model, number):
                            return Countermodel(model, number)
        self._wasted += process_time() - before
        return None

    def _size(self, batch: Batch) -> Array:
        return sum((abs(batch.tables[name]) for name in self._sizes), np.zeros(batch.count))

    def _smaller(self, population: Population, genes: Array, goal: Expression) -> list[Batch]:
        """The smallest counterexample that a brief search finds near this one, and this one."""
        end, first = process_time() + self._polish, population.build(genes)
        best, rows = first, [population.layout.rows[name].start + LEVEL for name in self._sizes]
        near = Population(population.layout, self._rng, population.count, [goal])
        while rows and process_time() < end:
            near.most = self._size(best)[0] - 1
            starts = np.repeat(genes, near.count, axis=1)
            shrunk = self._rng.random((len(rows), near.count))
            starts[rows] = starts[rows].clip(0, 1) * np.where(
                self._rng.random(shrunk.shape) > 1 / len(rows), 1, shrunk**0.3
            )
            tried, scores = near.start(starts)
            for _ in range(3 if population.layout.largest < 6 else 12):
                if (scores < 0).any() or scores.min() >= INFEASIBLE or process_time() > end:
                    break
                tried, scores = near.step()
            if not (failing := (scores < 0) & clearly_fails(near.batch, goal)).any():
                break
            genes = tried[:, np.lexsort((scores, self._size(near.batch), ~failing))[:1]]
            best = population.build(genes)
        return [best] if best is first else [best, first]

    @property
    def _polish(self) -> float:
        """Seconds for each way of shortening a counterexample. They come on top, since the search is then over."""
        return float(np.clip(self._seconds / 4, 0.1, 0.4))

    def _models(self, start: Batch, test: Test, rounds: int = 8) -> Iterator[Model]:
        for on_bounds in (True, False) if is_long(start) else (False, True):
            yield from Witness(self.plan, start, test, on_bounds).models(self._polish, rounds)
        yield from reweighted(self.sequent, write_model(self.plan, start, {}))

    def _example_in(self, population: Population, end: float) -> Model | None:
        genes, scores = population.start()
        for _ in range(30):
            if scores.min() < INFEASIBLE or process_time() > end:
                break
            genes, scores = population.step()
        batch = population.batch
        zeros = _zeros(batch)
        empty = sum((abs(batch.tables[name] - 2) for name in self._sizes), zeros + 9 * np.isnan(self._margins(batch)))
        for column in np.lexsort((empty, scores >= INFEASIBLE))[: min(3, np.count_nonzero(scores < INFEASIBLE))]:
            start = population.build(genes[:, [column]])
            for model in self._models(start, partial(self._is_as_rich, start), rounds=1):
                if self._confirmed(model):
                    return model
        return None

    def _is_as_rich(self, start: Batch, batch: Batch) -> Array:
        defined = np.isnan(self._margins(batch)) <= np.isnan(self._margins(start))
        return defined & (self._size(batch) == self._size(start)) & (_zeros(batch) <= _zeros(start) + 0.5)

    def _confirmed(self, model: Model, failing: int | None = None) -> bool:
        try:
            return is_model(self.sequent, model, failing)
        except _NOT_CONFIRMED:
            return False
        except Undefined as why:
            if failing is not None and not self.undefined and self._confirmed(model):
                self.undefined = model, why
            return False


def _is_finite(term: Expression) -> bool:
    return not any(isinstance(part, Binder) and len(part.ends) == 1 for part in parts(term))


def _zeros(batch: Batch) -> Array:
    shares = ((table == 0).reshape(-1, batch.count).mean(axis=0) for table in batch.tables.values())
    return sum(shares, np.zeros(batch.count))


def _is_tie(goal: Expression, batch: Batch) -> Array:
    return margin(batch, goal) == 0
