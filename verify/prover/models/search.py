"""Looks for an example of a sequent's conditions and for a counterexample: small sizes first, then longer ones."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, cycle
from time import process_time

import numpy as np

from verify.checker.sequents import is_model
from verify.claims.deductions import Countermodel
from verify.claims.errors import BadInput
from verify.claims.models import Model
from verify.maths.asymptotics import orders_in
from verify.maths.evaluation import Undefined
from verify.maths.terms import Expression, Relation, Sequent
from verify.maths.values import Unknown
from verify.prover.models.equations import reweighted
from verify.prover.models.evolution import INFEASIBLE, UNDEFINED, Population
from verify.prover.models.floats import Batch, TooLarge
from verify.prover.models.genes import Layout
from verify.prover.models.margins import clearly_fails, margin
from verify.prover.models.operations import Array
from verify.prover.models.plan import Plan, plan_for
from verify.prover.models.shrinking import plainer, smaller
from verify.prover.models.sizes import BATCH, searches_for
from verify.prover.models.witnesses import Test, Witness, is_long
from verify.prover.models.writing import LONG, write_model
from verify.support.terms import has_infinite_range, is_strict, quantified

UNCONFIRMED = (Undefined, Unknown, BadInput, RecursionError)
"""What the evaluation of a model may raise."""
_MAX_CONFIRMED = 150_000
"""Terms of one sum, or of nested ones. The checker takes seconds over so many."""
_EXAMPLE_CAPS = (2, 3, 2, 6, 24, 3, 200, 5000)


class ModelSearch:
    """Goals with O or series are left alone."""

    def __init__(self, sequent: Sequent, seed: int = 0) -> None:
        self.sequent, self.plan = sequent, plan_for(sequent)
        self.undefined: tuple[Model, Undefined] | None = None
        """A model of the conditions at which a goal or a definition is undefined."""
        self._rng, self._seed = np.random.default_rng(seed), seed
        self._possible = not has_infinite_range(*sequent.conditions)
        self._goals = [number for number, x in enumerate(sequent.goals) if not (has_infinite_range(x) or orders_in(x))]
        self._searches = searches_for(self.plan)
        self._found: Countermodel | None = None
        self._example: Model | None = None
        self._nearest: tuple[float, Population, Array] | None = None
        self._polish = 0.1
        """Seconds for each way of shortening a counterexample. They come on top, since the search is then over."""
        self._searched = self._wasted = 0.0
        self._started = self._mirrored = False

    @np.errstate(all="ignore")
    def example(self, seconds: float) -> Model | None:
        end, rng, counts = process_time() + seconds, np.random.default_rng(self._seed), dict.fromkeys(_EXAMPLE_CAPS, 64)
        for attempt, cap in enumerate(cycle(_EXAMPLE_CAPS)):
            if self._example or not self._possible or (attempt and process_time() > end):
                break
            layout = Layout(self.plan, dict.fromkeys(self.plan.sizes, cap), tame=attempt < 2)
            try:
                self._example = self._example_in(Population(layout, rng, counts[cap], ()), end, plain=attempt > 1)
            except TooLarge:
                counts[cap] = max(counts[cap] // 8, 1)
        return self._example

    @np.errstate(all="ignore")
    def counterexample(self, seconds: float) -> Countermodel | None:
        """Each call goes on where the last one stopped."""
        end, self._polish = process_time() + seconds, min(max(seconds / 4, 0.1), 0.3)
        if not self._started and self._possible:
            with suppress(TooLarge):
                self._started = True
                self._found = self._first_batch()
        while not self._found and self._goals and self._possible and (left := end - process_time()) > 0:
            if self._searched > 0.1 and self.plan.lowering.space and not self._mirrored:
                self._searches += searches_for(plan_for(self.sequent, mirrored=True), 0.5, large=False)
                self._mirrored = True
            affordable = [x for x in self._searches if x.expected < left + 0.02] or self._searches[:1]
            search = min(affordable, key=lambda x: x.due)
            if search.expected == np.inf:
                break
            if population := search.advance(self._goals, self._rng):
                self._searched += search.last
                self._found = self._examine(population)
        return self._found

    @property
    @np.errstate(all="ignore")
    def closest(self) -> tuple[Model, float] | None:
        """The tightest case at small sizes that is no tie, and its room as a share of the larger side."""
        if not self._nearest:
            return None
        least, population, genes = self._nearest
        margins = partial(self._margins, population.plan)
        witness = Witness(
            population.plan, population.build(genes), lambda x: margins(x, 1) <= 1.5 * least + 1e-3, False
        )
        model, room = next(witness.models(0.05, 4)), float(margins(witness.values)[0])
        return (model, 2 * room / (1 + room)) if room >= 0 and self._confirmed(model) else None

    def _margins(self, plan: Plan, batch: Batch, ties: float = 0) -> Array:
        defined = sum((0 * batch.value(value) for _, value in plan.sequent.definitions), np.ones(batch.count))
        return np.min([defined, *(margin(batch, plan.sequent.goals[x], ties) for x in self._goals)], axis=0)

    def _first_batch(self) -> Countermodel | None:
        """At moderate numbers, where a value that floats lack is most likely undefined and has not overflowed."""
        plan = self.plan
        population = Population(Layout(plan, dict.fromkeys(plan.sizes, 3), tame=True), self._rng, BATCH, self._goals)
        population.start()
        if found := self._examine(population):
            return found
        for genes in population.tried[:, population.scores == UNDEFINED].T[:1]:
            models = self._models(plan, population.build(genes[:, None]), lambda x: np.isnan(self._margins(plan, x)))
            if found := self._first_confirmed(models, self._goals):
                return found
        for number in self._goals:
            goal = plan.sequent.goals[number]
            if isinstance(relation := quantified(goal)[1], Relation) and is_strict(relation):
                batch, is_tie = population.build(population.tried), partial(_is_tie, goal)
                for column in np.flatnonzero(is_tie(batch) & (population.scores < INFEASIBLE))[:3]:
                    start = population.build(population.tried[:, [column]])
                    if found := self._first_confirmed(self._models(plan, start, is_tie), [number]):
                        return found
        return None

    def _examine(self, population: Population) -> Countermodel | None:
        genes, scores = population.tried, population.scores
        if scores.min() > 0:
            if population.layout.largest <= 6 and not population.gross and scores.min() < (self._nearest or [1.01])[0]:
                self._nearest = float(scores.min()), population, genes[:, [scores.argmin()]]
            return None
        # Should these fail to be confirmed, their searches move on.
        population.parent_scores = np.where(population.parent_scores < 0, UNDEFINED, population.parent_scores)
        if self._wasted > 0.05 + self._searched / 3:
            return None
        before, order = process_time(), population.sizes
        if self._wasted:
            # The smallest have failed to be confirmed, and larger ones have more room to meet equations.
            order = -order * self._rng.random(len(scores))
        with suppress(TooLarge):
            if found := self._witness(population, genes[:, np.lexsort((scores, order, scores >= 0))[:1]]):
                return found
        self._wasted += process_time() - before
        return None

    def _witness(self, population: Population, genes: Array) -> Countermodel | None:
        plan, raw = population.plan, population.build(genes)
        number = next(
            (x for x in population.goals if clearly_fails(raw, plan.sequent.goals[x])[0]), population.goals[0]
        )
        fails = partial(clearly_fails, goal=plan.sequent.goals[number])
        population.goals = [number]
        plain = plainer(population, genes, self._polish)
        starts = [population.build(x) for x in (smaller(population, plain, self._polish), plain)]
        if not fails(starts[0])[0] or starts[0].cells > _MAX_CONFIRMED:
            return None
        shortest = next(models := self._models(plan, starts[0], fails))
        others = self._models(plan, starts[1], fails) if plan.size_of(starts[1]) > plan.size_of(starts[0]) else iter([])
        # The smallest leaves no room for rounding, so a larger one may have a much shorter formula.
        firsts = (
            [shortest, next(others, shortest)] if is_long(starts[0]) and _count(shortest) > 2 * LONG else [shortest]
        )
        ranked = sorted(firsts[: 1 + (firsts[-1] is not shortest)], key=_count)
        return self._first_confirmed(chain(ranked, models, others), [number])

    def _models(self, plan: Plan, start: Batch, test: Test, rounds: int = 8) -> Iterator[Model]:
        for on_bounds in (True, False) if is_long(start) else (False, True):
            yield from Witness(plan, start, test, on_bounds).models(self._polish, rounds)
        yield from reweighted(self.sequent, write_model(plan, start, {}))

    def _first_confirmed(self, models: Iterator[Model], goals: list[int]) -> Countermodel | None:
        end, seen = process_time() + 2 * self._polish, list[Model]()
        for model in models:
            for number in goals if model not in seen else ():
                if self._confirmed(model, number):
                    return Countermodel(model, number)
            seen.append(model)
            if (self.undefined and self.undefined[0] is model) or (process_time() > end and len(seen) > 1):
                break
        return None

    def _example_in(self, population: Population, end: float, plain: bool) -> Model | None:
        """A `plain` one may be all zeros, which meet equations that are otherwise ties between irrational numbers."""
        population.start()
        for _ in range(30):
            if population.scores.min() > INFEASIBLE and process_time() < end:
                population.step()
        genes = population.tried[:, population.scores < INFEASIBLE]
        if not genes.shape[1]:
            return None
        batch = population.build(genes)
        degeneracy = _zeros(batch) + 9 * np.isnan(self._margins(self.plan, batch))
        for column in np.argsort(sum((abs(batch.tables[name] - 2) for name in self.plan.sizes), degeneracy))[:3]:
            start = population.build(genes[:, [column]])
            test: Test = (lambda x: np.ones(x.count, bool)) if plain else partial(self._is_as_generic, start)
            models = self._models(self.plan, start, test, rounds=4 if plain else 1)
            if model := next(filter(self._confirmed, models), None):
                return model
        return None

    def _is_as_generic(self, start: Batch, batch: Batch) -> Array:
        defined = np.isnan(self._margins(self.plan, batch)) <= np.isnan(self._margins(self.plan, start))
        return defined & (self.plan.size_of(batch) == self.plan.size_of(start)) & (_zeros(batch) <= _zeros(start) + 0.4)

    def _confirmed(self, model: Model, failing: int | None = None) -> bool:
        try:
            return is_model(self.sequent, model, failing)
        except (Unknown, BadInput, RecursionError):
            return False
        except Undefined as why:
            if failing is not None and not self.undefined and self._confirmed(model):
                self.undefined = model, why
            return False


def _is_tie(goal: Expression, batch: Batch) -> Array:
    return margin(batch, goal) == 0


def _count(model: Model) -> int:
    return len(model.values)


def _zeros(batch: Batch) -> Array:
    shares = ((table == 0).reshape(-1, batch.count).mean(axis=0) for table in batch.tables.values())
    return sum(shares, np.zeros(batch.count))


def is_confirmed(sequent: Sequent, model: Model, failing: int | None = None) -> bool:
    with suppress(*UNCONFIRMED):
        return is_model(sequent, model, failing)
    return False
