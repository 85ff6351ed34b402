"""Random points on every scale, drawn to meet the conditions and to lie where claims tend to break."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from flint import arb, ctx

from verify.maths.terms import Problem, Relation
from verify.maths.walking import variables_of
from verify.prover.counterexamples.coordinates import Axes, Axis, Coordinates
from verify.prover.counterexamples.critical_values import (
    ORIGIN,
    CriticalValue,
    Jump,
    bounds_on,
    features_of,
    jumps_of,
    lone_variables,
)
from verify.prover.counterexamples.programs import Program, Values, may_hold

_ATTEMPTS = 6
_ORDERS = 12
_ROUND_COORDINATES = [0.0, 0.0, 0.0, *(sign * math.log(ratio) for ratio in (2, 3, 9) for sign in (1, -1))]


@dataclass(frozen=True)
class _Turn:
    """One variable's turn in an order, with the critical values and conditions that earlier variables settle."""

    name: str
    bounds: list[CriticalValue]
    features: list[CriticalValue]
    jumps: list[Jump]
    conditions: Sequence[tuple[str, Program]]


class Sampler:
    def __init__(self, problem: Problem, random: Random) -> None:
        self.problem = problem
        self.random = random
        self._conditions = [
            (each, set(variables_of(each)), Program([each.left, each.right])) for each in problem.conditions
        ]
        self._bounds = {name: list(bounds_on(name, problem)) for name in problem.variables}
        self.features = features_of(problem)
        self._jumps = {name: jumps_of(name, problem) for name in problem.variables}
        as_given = tuple(dict.fromkeys(variables_of(*problem.conditions) + problem.variables))
        orders = [as_given, *(self._order(natural=index % 3 < 2) for index in range(_ORDERS))]
        plans = {order: list(self._turns(order)) for order in dict.fromkeys(orders)}
        self._plans = [plans[order] for order in orders]

    def draw(self, spread: int) -> tuple[Axes, Coordinates]:
        """Spread runs from 0, for round numbers, to 5, for numbers like exp(-10^12). Conditions may yet fail."""
        values: dict[str, arb] = {}
        axes, coordinates = [], []
        plan = self.random.choice(self._plans)
        # Claims in many variables tend to be tight where all are alike, which independent draws would never find.
        alike = self.random.getstate() if self.random.random() < min(0.04 * len(plan), 0.3) else None
        with ctx.workprec(128):
            for turn in plan:
                if alike:
                    self.random.setstate(alike)
                for attempt in range(_ATTEMPTS):
                    axis, coordinate = self._propose(turn, values, spread + (attempt > 2))
                    values[turn.name] = _rough_value(axis, coordinate, values)
                    met = (may_hold(sign, *sides(values)) for sign, sides in turn.conditions)
                    if values[turn.name].is_finite() and all(met):
                        break
                axes.append(axis)
                coordinates.append(coordinate)
        return tuple(axes), tuple(coordinates)

    def _propose(self, turn: _Turn, values: dict[str, arb], spread: int) -> tuple[Axis, float]:
        axis = self._axis(turn, values)
        if axis.fixed:
            return axis, -math.inf
        if spread <= 1 and self.random.random() < 0.25 / len(self.problem.variables):
            return replace(axis, low=self.random.choice(turn.features), high=None), -math.inf
        coordinate = self._coordinate(axis, values, spread)
        if turn.jumps and self.random.random() < 0.3:
            values[turn.name] = _rough_value(axis, coordinate, values)
            return self._beside_jump(turn, axis, values) or (axis, coordinate)
        return axis, coordinate

    def _order(self, natural: bool) -> tuple[str, ...]:
        """In a natural order, the T of `T >= K*log(K)` comes after K."""
        order = self.random.sample(self.problem.variables, len(self.problem.variables))
        for condition, names, _ in self._conditions * 2 if natural else ():
            if len(names) > 1 and (last := self._last_of(condition, names)):
                position = max(map(order.index, names))
                order.remove(last)
                order.insert(position, last)
        return tuple(order)

    def _last_of(self, condition: Relation, names: set[str]) -> str | None:
        solvable = [
            name for name in sorted(names) if any(critical.needs == names - {name} for critical in self._bounds[name])
        ]
        lone = [name for name in lone_variables(condition) if name in solvable]
        return self.random.choice(lone or solvable) if solvable else None

    def _turns(self, order: Sequence[str]) -> Iterator[_Turn]:
        placed: set[str] = set()
        for name in order:
            bounds = [critical for critical in self._bounds[name] if critical.needs <= placed]
            features = [critical for critical in self.features[name] if critical.needs <= placed]
            placed.add(name)
            due = [(each.sign, sides) for each, names, sides in self._conditions if name in names and names <= placed]
            yield _Turn(name, bounds, features, [jump for jump in self._jumps[name] if jump.needs <= placed], due)

    def _axis(self, turn: _Turn, values: Values) -> Axis:
        integer = turn.name in self.problem.integers
        if equal := [
            critical for critical in turn.bounds if critical.role == "equal" and critical.program(values)[0].is_finite()
        ]:
            critical = self.random.choice(equal)
            return Axis(turn.name, integer, critical, critical)
        criticals = [*turn.bounds, ORIGIN]
        criticals += [self.random.choice(turn.features)] if self.random.random() < 0.2 else []
        found = [
            (value.mid(), critical) for critical in criticals if (value := critical.program(values)[0]).is_finite()
        ]
        low = max((pair for pair in found if pair[1].role == "lower"), key=lambda pair: pair[0], default=None)
        high = min((pair for pair in found if pair[1].role == "upper"), key=lambda pair: pair[0], default=None)
        between = [pair for pair in found if (not low or low[0] < pair[0]) and (not high or pair[0] < high[0])]
        ends = [low, *sorted(between, key=lambda pair: pair[0]), high]
        cells = [(a, b) for a, b in pairwise(ends) if not (a and b and a[0] == b[0])] or [(low, low)]
        start, end = self.random.choice(cells)
        return Axis(turn.name, integer, start and start[1], end and end[1])

    def _beside_jump(self, turn: _Turn, axis: Axis, values: Values) -> tuple[Axis, float] | None:
        """Just to one side of the next place where a ceiling or a floor changes."""
        critical = self.random.choice(turn.jumps).near(values, self.random.randint(0, 1), self.random.random() < 0.4)
        if critical is None:
            return None
        low, high = self.random.choice(((critical, None), (None, critical)))
        on_it = (critical.attained or axis.integer) and self.random.random() < 0.6
        return Axis(axis.name, axis.integer, low, high), -math.inf if on_it else -self.random.uniform(3, 30)

    def _coordinate(self, axis: Axis, values: Values, spread: int) -> float:
        random = self.random
        bounded = axis.low is not None and axis.high is not None
        end = -1 if not bounded else random.choice((-1, 1))
        critical = axis.high if end > 0 else axis.low or axis.high
        if random.random() < 0.22 and critical and (critical.attained or axis.integer):
            return end * math.inf
        scale = spread if random.random() < 0.6 else random.randint(min(spread, 1), max(spread, 1))
        if axis.integer and scale <= 1:
            steps = int(random.expovariate(1 / random.choice((2, 2, 10, 60)))) + 1
            return axis.coordinate_after(steps if spread else min(steps, 3), values, end)
        if scale == 0:
            return random.choice(_ROUND_COORDINATES)
        if scale <= 3:
            return random.gauss(0, (1.5, 5, 25)[scale - 1])
        return random.choice((-1, 1)) * math.exp(random.uniform(2, 7.5 if scale == 4 else 40))


def _rough_value(axis: Axis, coordinate: float, values: Values) -> arb:
    """No nearer to a critical value than the working precision can show. It meets the same conditions."""
    towards_end = coordinate < 0 or None not in (axis.low, axis.high)
    if towards_end and 60 < abs(coordinate) < math.inf and not axis.locate(coordinate, values)[1].is_zero():
        coordinate = math.copysign(60, coordinate)
    return axis.value(coordinate, values)
