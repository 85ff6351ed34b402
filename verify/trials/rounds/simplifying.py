"""Shortening a witness for a letter. Hypothesis cannot shrink below the least case that its strategy makes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from bandit_algorithms.rationals import identity
from verify.cases.definition import Score
from verify.claims.games import Vector
from verify.support.effort import Effort
from verify.support.local_search import shrunk
from verify.trials.rounds.games import Cluster, DecisionSet, History, Match, Turn

Case = History | Match


def simplify(case: Case, score: Score, _effort: Effort) -> None:
    """An `improve` for a refuted claim: take simpler cases for as long as they break it. `score` keeps the shortest."""
    if score(case) < 0:
        shrunk(case, lambda simpler: score(simpler) < 0, _simpler)


def _simpler(case: Case) -> Iterator[Case]:
    decisions, n = case.game.decisions, case.game.decisions.dimension
    if isinstance(case, History):
        yield replace(case, turns=tuple(Turn(turn.gain, identity(n)[0]) for turn in case.turns))
    sets = [replace(decisions, cluster=None)]
    points = decisions.beside_basis
    sets += [replace(decisions, beside_basis=tuple(x for x in points if x != gone)) for gone in points]
    if decisions.cluster:
        sets.append(replace(decisions, cluster=replace(decisions.cluster, count=decisions.cluster.count // 10)))
    for smaller in sets:
        yield replace(case, game=replace(case.game, decisions=smaller))
    for root in range(1, 11):
        if root**2 < case.game.horizon:
            yield replace(
                case, game=replace(case.game, horizon=root**2, alpha=min(case.game.alpha, Fraction(2 * root)))
            )
    for axis in range(n):
        yield _without_axis(case, axis)
    yield _with_gains(case, lambda gain: tuple(Fraction(g == max(gain)) for g in gain))


def _with_gains(case: Case, change: Callable[[Vector], Vector]) -> Case:
    if isinstance(case, Match):
        return replace(case, gains=tuple(map(change, case.gains)))
    return replace(case, turns=tuple(Turn(change(turn.gain), turn.draw) for turn in case.turns))


def _without_axis(case: Case, axis: int) -> Case:
    def cut(point: Vector) -> Vector:
        return point[:axis] + point[axis + 1 :]

    old = case.game.decisions
    cluster = old.cluster and Cluster(cut(old.cluster.start), cut(old.cluster.step), old.cluster.count)
    game = replace(case.game, decisions=DecisionSet(old.dimension - 1, tuple(map(cut, old.beside_basis)), cluster))
    if isinstance(case, History):
        return History(game, tuple(Turn(cut(turn.gain), cut(turn.draw)) for turn in case.turns))
    return replace(case, game=game, gains=tuple(map(cut, case.gains)))
