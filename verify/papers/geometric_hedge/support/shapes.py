"""A search over the shape of the decision set for the largest regret of a linear bandit.

The gain vector is e₁ throughout. Beside the basis, a shape has one large cluster on the first axis, which the best
point takes long to outweigh, and corners of the cube, which gain little but draw a large bonus.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import isqrt
from statistics import fmean
from typing import Any

from bandit_algorithms.rationals import identity
from verify.certificates.exhibits import Exhibit, Plot, Series, Table
from verify.claims.adversary import Adversary, Phase
from verify.claims.games import Game, Points, Vector
from verify.support.effort import Effort
from verify.support.local_search import LocalSearch
from verify.trials.simulation.players import Simulated

_TRIALS = 8
_CHOICES: dict[str, Sequence[Any]] = {
    "size": [Fraction(k, 2) for k in range(3)],
    "corners": [0, Fraction(1, 2), 1],
    "place": [Fraction(k, 4) for k in range(4)],
    "lean": [Fraction(k, 4) for k in range(4)],
}


@dataclass(frozen=True)
class Shape:
    dimension: int
    size: Fraction
    """The cluster fills the set up to this power of (4nT)^(n/2) points."""
    corners: Fraction
    """The share of the points (lean, ±1, …, ±1) that it holds."""
    place: Fraction
    """The cluster is at this multiple of e₁."""
    lean: Fraction

    def game(self, horizon: int) -> Game:
        n = self.dimension
        basis = list(identity(n))
        corners = [(self.lean, *map(Fraction, signs)) for signs in product((1, -1), repeat=n - 1)]
        singles: list[Vector] = list(dict.fromkeys(basis + corners[: int(self.corners * len(corners))]))
        most = isqrt((4 * n * horizon) ** n)
        cluster = max(1, min(most - len(singles), round(most**self.size)))
        points = Points((*singles, tuple(self.place * x for x in basis[0])), (1,) * len(singles) + (cluster,))
        name = (
            f"n = {n}, {len(singles) - n} corners at height {self.lean}, a cluster of {cluster:.3g} at {self.place}·e₁"
        )
        return Game(points, horizon, Adversary((Phase((basis[0],)),), "constant e₁"), name=name)

    def neighbours(self, field: str) -> Iterator["Shape"]:
        return (replace(self, **{field: value}) for value in _CHOICES[field])


def hardest_shape(player: Simulated, dimension: int, horizon: int, effort: Effort) -> Shape:
    """Improve one feature at a time, from a random start, until none helps."""
    seeds, chance = _seeds("search", effort), random.Random(effort.seed_for(f"shape/{dimension}"))
    search = LocalSearch(
        lambda shape: -fmean(player(shape.game(horizon), seeds, effort)),
        [Shape(dimension, **{field: chance.choice(values) for field, values in _CHOICES.items()})],
        stop=lambda _: effort.seconds_left() <= 0,
    )
    search.descend(*(partial(Shape.neighbours, field=field) for field in _CHOICES))
    return search.best


def confirmation(player: Simulated, shapes: Sequence[Shape], horizons: Sequence[int], effort: Effort) -> list[Exhibit]:
    """The shapes' regret against the player's published bound, on seeds that no search has used."""
    rows, series = [], []
    for shape in shapes:
        games = [shape.game(horizon) for horizon in horizons]
        regrets = [player(game, _seeds("confirmation", effort), effort) for game in games]
        bounds = [player.learner_for(game).tuned_bound or 0.0 for game in games]
        label, along = f"n = {shape.dimension}", tuple(map(float, horizons))
        series += [Series(label, along, tuple(bounds), "dashed"), Series(label, along, tuple(map(fmean, regrets)))]
        shares = (f"{measure(regrets[-1]) / bounds[-1]:.3f}" for measure in (min, fmean, max))
        rows.append((games[-1].name, *shares))
    title = f"The hardest decision sets found: regret / bound in {_TRIALS} fresh trials at T = {horizons[-1]:,}"
    return [
        Table(title, ("Decision set", "Least", "Mean", "Most"), tuple(rows)),
        Plot("Regret on those sets (solid) and the bound (dashed)", "horizon T", "regret", tuple(series), True, True),
    ]


def _seeds(purpose: str, effort: Effort) -> range:
    """Far above those with which a bound is tested."""
    first = 2**63 + effort.seed_for(f"shape/{purpose}")
    return range(first, first + _TRIALS)
