"""Cases made from a few parameters. Hypothesis draws the parameters, and a local search can then adjust them."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Generic, TypeVar

from hypothesis import strategies as st

from bandit_algorithms.rationals import with_entry
from verify.support.effort import Effort
from verify.support.local_search import LocalSearch, shrunk

Case = TypeVar("Case")
Parameters = Mapping[str, Fraction]
"""Each lies in [0, 1], and 0 is its simplest value."""

Values = tuple[Fraction, ...]
"""Of all the parameters, in order."""

_FINEST_DRAW = 8
_BITS = st.integers(0, _FINEST_DRAW)
_NUMERATORS = [st.integers(0, 1 << bits) for bits in range(_FINEST_DRAW + 1)]
_FINEST_STEP = 12
_EXPLORING = 0.6
_SIMPLEST = (Fraction(0), Fraction(1), Fraction(1, 2))


@lru_cache(maxsize=4096)
def falling(parameter: Fraction, octaves: int) -> Fraction:
    """From 1 down to 2^-octaves, evenly on a log scale, and rational."""
    whole, part = divmod(parameter * octaves, 1)
    return (1 - part / 2) / (1 << whole)


def rising(parameter: Fraction, octaves: int) -> Fraction:
    """0, and then from 2^-octaves up to 1."""
    return falling(1 - parameter, octaves) if parameter else parameter


@st.composite
def _draw_parameters(draw: st.DrawFn, names: tuple[str, ...]) -> Parameters:
    # The denominator is drawn too, so that the ends are likely and cases shrink to short fractions.
    return {name: Fraction(draw(_NUMERATORS[bits := draw(_BITS)]), 1 << bits) for name in names}


@dataclass(frozen=True)
class Parametrised(Generic[Case]):
    parameters: Mapping[str, Fraction | int]
    """Each with the value that is usually hardest. A descent starts with about half of them there."""
    build: Callable[[Parameters], Case]
    evaluations: tuple[int, int, int] = (150, 600, 10_000)
    """What `improve` spends on each stratum under the quick, standard and deep profiles."""
    strata: Sequence[Parameters] = ({},)
    """Values to hold fixed, for one descent each. Otherwise the search would stay where margins are small anyway."""

    def cases(self) -> st.SearchStrategy[Case]:
        return _draw_parameters(tuple(self.parameters)).map(self.build)

    def holding(self, held: Parameters) -> "Parametrised[Case]":
        """The cases in which some parameters have these values."""
        free = {name: usual for name, usual in self.parameters.items() if name not in held}
        return Parametrised(free, lambda parameters: self.build({**parameters, **held}), self.evaluations)

    def improve(self, start: object, score: Callable[[Case], float], effort: Effort) -> None:
        """For `claim(improve=)`. A case does not tell its parameters, so this starts afresh."""
        for number, held in enumerate(self.strata):
            seed = effort.seed_for(f"descent {number}")
            if score(self.holding(held).descend(score, seed, effort.pick(*self.evaluations))) < 0:
                return

    def descend(self, score: Callable[[Case], float], seed: int, evaluations: int) -> Case:
        """The case with the lowest score found; or, once a score is negative, the simplest such case nearby."""
        rng, usual = random.Random(seed), tuple(map(Fraction, self.parameters.values()))

        def case_at(point: Values) -> Case:
            return self.build(dict(zip(self.parameters, point, strict=True)))

        def starts() -> list[Values]:
            return [tuple(rng.choice((_anywhere(rng), value)) for value in usual) for _ in usual]

        def jump(tries: int) -> None:
            """One parameter at a time, to its usual value and then anywhere. This escapes plateaus."""
            anywhere = ((axis, _anywhere(rng)) for axis in range(len(usual)) for _ in range(tries))
            for axis, value in (*enumerate(usual), *anywhere):
                search.offer(with_entry(search.best, axis, value))

        def creep(precisions: range) -> None:
            """A parameter that stays at an end is left alone at the finer steps."""
            for bits in precisions:
                steps = [Fraction(bits == precisions[0] or 0 < x < 1, 1 << bits) for x in search.best]
                search.along_axes(steps, bounds=(Fraction(0), Fraction(1)))

        search = LocalSearch(
            lambda point: score(case_at(point)), starts(), budget=evaluations, stop=lambda low: low < 0, tolerance=1e-4
        )
        # Most of the budget goes on short descents from fresh starts, and the rest on the best of them.
        while True:
            jump(tries=2)
            creep(range(3, 7))
            if search.over or search.spent >= evaluations * _EXPLORING:
                break
            search.restart(starts())
        search.restart(search.scores)
        while not search.over:
            creep(range(4, _FINEST_STEP))
            jump(tries=4)
        shorter = (partial(_with_shorter, axis) for axis in range(len(usual)) if search.value < 0)
        return case_at(shrunk(search.best, lambda point: search.score(point) < 0, *shorter, rounds=2))


def _anywhere(rng: random.Random) -> Fraction:
    size = 1 << rng.randint(1, _FINEST_DRAW)
    return Fraction(rng.randint(0, size), size)


def _with_shorter(axis: int, point: Values) -> list[Values]:
    values = (*_SIMPLEST, *(Fraction(round(point[axis] * size), size) for size in (4, 16)), point[axis])
    return [with_entry(point, axis, value) for value in values[: values.index(point[axis])]]
