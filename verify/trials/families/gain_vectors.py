"""Legal gain vectors that favour one action or another, on any decision set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from bandit_algorithms.rationals import dot, plus, root_bounds, scale
from verify.checker.games import action_gains, rules_of
from verify.checker.rules import mean_row
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Ball, Box, DecisionSet, Points, Simplex, Vector, dimension_of
from verify.claims.trials import TrialStatement
from verify.maths.reals import fraction, rational
from verify.trials.families.geometry import axis

Bounded = Points | Ball | Box | Simplex

_MAX_DIRECTIONS = 12
_MAX_INNER = 16


@dataclass(frozen=True)
class Rivalry:
    """Two actions to play off against each other."""

    name: str
    gains: Callable[[Fraction, Fraction, Fraction], Vector]
    """A gain vector from levels in [0, 1]: for the favourite, for its rival, and for all other arms."""
    favourite: int = 0


def offset_for(statement: TrialStatement, decisions: DecisionSet) -> Fraction:
    """Zero if linear gains can fill the stated range, and otherwise its middle."""
    low, high = statement.gains
    if not isinstance(decisions, Ball | Box | Simplex):
        return Fraction(0)
    around_origin = isinstance(decisions, Ball) or (isinstance(decisions, Box) and decisions.low < 0 < decisions.high)
    return Fraction(0) if (low < 0 < high if around_origin else low <= 0 <= high) else (low + high) / 2


def rivalries(statement: TrialStatement, decisions: Arms | Bounded) -> list[Rivalry]:
    if isinstance(decisions, Arms):
        last = decisions.count - 1
        pairs = dict.fromkeys([(last, 0), (0, last), *([(last // 2, last // 2 + 1)] if last > 1 else [])])
        return [_on_arms(statement, decisions.count, *pair) for pair in pairs]
    directions = sorted(_directions(statement, decisions), key=lambda row: -_spread(decisions, row))
    if not directions:
        low, high = statement.gains
        raise BadInput(f"no linear gain tells these actions apart and stays in [{low}, {high}]: state a wider range")
    found = []
    for favoured in directions[:3]:
        # The rival direction is the one that agrees least.
        rival = min(directions, key=lambda row: dot(row, favoured))
        found += [_on_vectors(statement, decisions, favoured, rival)]
        found += [_on_vectors(statement, decisions, rival, favoured)]
    return list({rivalry.name: rivalry for rivalry in found}.values())[:4]


def inner_arms(statement: TrialStatement, decisions: DecisionSet) -> list[Rivalry]:
    """For the arms that `rivalries` never favours; of many, those near the ends."""
    count = decisions.count if isinstance(decisions, Arms) else 0
    arms = [arm for arm in range(1, count - 1) if min(arm, count - 1 - arm) <= _MAX_INNER and arm != (count - 1) // 2]
    return [replace(_on_arms(statement, count, arm, 0), name=f"arm {arm + 1} of {count}") for arm in arms]


def _on_arms(statement: TrialStatement, count: int, favourite: int, rival: int) -> Rivalry:
    low, high = statement.gains

    @cache
    def gains(first: Fraction, second: Fraction, rest: Fraction) -> Vector:
        row = [low + rest * (high - low)] * count
        row[rival], row[favourite] = low + second * (high - low), low + first * (high - low)
        return tuple(row)

    place = "last" if favourite == count - 1 else "first" if favourite == 0 else "middle"
    return Rivalry(f"{place} arm", gains, favourite)


def _on_vectors(statement: TrialStatement, decisions: Bounded, favoured: Vector, rival: Vector) -> Rivalry:
    @cache
    def gains(first: Fraction, second: Fraction, rest: Fraction) -> Vector:
        row = plus(scale(first, favoured), rival, second * (rival != favoured))
        return scale(min(Fraction(1), _room(statement, decisions, row)), row)

    paid = action_gains(decisions, [favoured])[0] if isinstance(decisions, Points) else []
    name = ", ".join(f"{float(entry):.3g}" for entry in favoured[:6]) + (", …" if len(favoured) > 6 else "")
    return Rivalry(f"towards ({name})", gains, paid.index(max(paid)) if paid else 0)


def _directions(statement: TrialStatement, decisions: Bounded) -> Iterator[Vector]:
    """Gain vectors that are as long as the statement allows."""
    size = dimension_of(decisions)
    axes = dict.fromkeys([size - 1, *range(min(size, _MAX_DIRECTIONS))])
    rows = [axis(size, index, sign) for sign in (1, -1) for index in axes]
    rows += [tuple(Fraction(sign) for _ in range(size)) for sign in (1, -1)]
    if isinstance(decisions, Points):
        rows += _most_favourable(statement, decisions.points)
    for row in dict.fromkeys(rows):
        stretch = _room(statement, decisions, row)
        if stretch > 0 and _spread(decisions, row) > 0:
            yield scale(stretch, row)


def _most_favourable(statement: TrialStatement, points: Sequence[Vector]) -> Iterator[Vector]:
    """For points far from the centre, the legal gain vector that puts them furthest above the average point."""
    import numpy as np

    from bandit_algorithms.convex.linear_programs import FloatProgram

    matrix, centre = np.array(points, dtype=float), np.array(mean_row(points), dtype=float)
    low, high = map(float, statement.gains)
    program = FloatProgram(np.vstack([matrix, -matrix]), np.repeat([high, -low], len(points)))
    for index in np.argsort(-np.abs(matrix - centre).sum(axis=1), kind="stable")[:4]:
        if (best := program.minimise(centre - matrix[index])) is not None:
            yield tuple(Fraction(entry).limit_denominator(10**6) for entry in best)


def _extremes(decisions: Bounded, row: Vector) -> tuple[Fraction, Fraction]:
    if isinstance(decisions, Ball):
        reach = _norm(row) * decisions.radius
        return -reach, reach
    best, exact = rules_of(decisions).best, list(map(rational, row))
    return -fraction(best([-gain for gain in exact])), fraction(best(exact))


def _spread(decisions: Bounded, row: Vector) -> Fraction:
    least, most = _extremes(decisions, row)
    return most - least


def _room(statement: TrialStatement, decisions: Bounded, row: Vector) -> Fraction:
    """The largest factor by which the row can be multiplied and stay legal."""
    low, high = (end - offset_for(statement, decisions) for end in statement.gains)
    least, most = _extremes(decisions, row)
    limits = [end / gain for end, gain, out in ((low, least, least < 0), (high, most, most > 0)) if out]
    if statement.gradient is not None and any(row):
        limits.append(statement.gradient / _norm(row))
    return min(limits, default=Fraction(1)) if low <= 0 <= high else Fraction(0)


def _norm(row: Vector) -> Fraction:
    """From above, and to few digits, which keeps the gain vectors short."""
    return root_bounds(dot(row, row), 10**6)[1]
