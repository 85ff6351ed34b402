"""Games that lie inside a bound's hypotheses, and on their edge."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from msgspec.structs import replace

from verify.checker.bounds import check_conditions, read_formulas, value_in
from verify.checker.games import MAX_HORIZON, check_game, least_gap
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Arms, DecisionSet, Game
from verify.claims.trials import TrialStatement
from verify.maths.terms import Entry, Expression, Number, Relation
from verify.maths.walking import children, parts, variables_of
from verify.support.local_search import bisected
from verify.trials.adversaries import game_against, stock_games
from verify.trials.candidates import is_random
from verify.trials.formulas import speaks_of_every_arm

_MOST_LIMITS = 6
_RESCALED = 4
"""How many stock games of each sort are moved to a limit on the gap."""


def is_within(statement: TrialStatement, game: Game) -> bool:
    """Does it meet the conditions, and give the bound a value?"""
    try:
        check_conditions(statement, game)
        value_in(statement, game, read_formulas(statement).bound)
    except BadInput:
        return False
    return True


def games_within(
    statement: TrialStatement, decisions: DecisionSet, horizon: int, name: str = "", most: int | None = None
) -> list[Game]:
    """The stock games that are within, and more on the edge. If none is, all: whoever plays them hears why not."""
    formulas = read_formulas(statement)
    if not any(map(_varies_with_the_adversary, (formulas.bound, *formulas.conditions))):
        return stock_games(statement, decisions, horizon, name, most)
    stock = stock_games(statement, decisions, horizon, name)
    inside = [game for game in stock if is_within(statement, game)]
    more = [game for game in _on_the_edge(statement, stock) if is_legal(statement, game) and is_within(statement, game)]
    return ([*inside[:4], *more[:8], *inside[4:], *more[8:]] or stock)[:most]


def nearest_horizon(statement: TrialStatement, game: Game, wanted: int) -> int:
    """That the conditions allow, of those that do not depend on the adversary. If they allow none, the wanted one."""
    conditions = [each for each in read_formulas(statement).conditions if not _varies_with_the_adversary(each)]

    def allows(horizon: int) -> bool:
        with suppress(BadInput):
            return all(value_in(statement, replace(game, horizon=horizon), each) for each in conditions)
        return False

    if allows(wanted):
        return wanted
    named = [int(x.value) + step for x in parts(*conditions) if isinstance(x, Number) for step in (-1, 0, 1)]
    anchors = [x for x in (*named, *(2**power for power in range(40))) if 1 <= x <= MAX_HORIZON]
    inside = next(filter(allows, sorted(anchors, key=lambda x: abs(x - wanted))), wanted)
    return bisected(allows, inside, wanted)


def is_legal(statement: TrialStatement, game: Game) -> bool:
    """Does the statement speak of it, whether or not the bound has a value there?"""
    with suppress(Rejected, BadInput):
        check_game(statement, game)
        check_conditions(statement, game)
        return True
    return False


def _varies_with_the_adversary(term: Expression) -> bool:
    return bool({"Delta", "U"} & {*variables_of(term)}) or any(isinstance(part, Entry) for part in parts(term))


def _on_the_edge(statement: TrialStatement, stock: list[Game]) -> Iterator[Game]:
    """Games whose gap or means are the limits in the hypotheses; and for a sum over arms, one with unequal gaps."""
    first, (low, high) = stock[0], statement.gains

    def against(phases: tuple[Phase, ...], name: str) -> Game:
        return game_against(statement, first.decisions, first.horizon, Adversary(phases, name), first.name)

    limits, middle = _limits(statement, first), (low + high) / 2 if isinstance(first.decisions, Arms) else 0
    gapped = [(game, gap) for game in stock if (gap := least_gap(game))] if limits else []
    for sort in (True, False):
        for game, gap in [pair for pair in gapped if is_random(pair[0]) == sort][:_RESCALED]:
            for limit in (limit * factor for factor in (1, Fraction(21, 20), Fraction(1, 2)) for limit in limits):
                if limit > 0:
                    phases = tuple(_stretched(phase, middle, limit / gap) for phase in game.adversary.phases)
                    yield against(phases, f"gap {float(limit):.3g} in {game.adversary.name}")
    if isinstance(first.decisions, Arms) and speaks_of_every_arm(statement):
        count, coins = first.decisions.count, not statement.noise
        rows = {"graded means": [low + (high - low) * Fraction(arm + 1, count + 1) for arm in range(count)]}
        for best, rest in permutations([*limits, *(limit / 2 for limit in limits)], 2):
            if best > rest:
                rows[f"means {float(best):.3g} and {float(rest):.3g}"] = [rest] * (count - 1) + [best]
        for pattern, row in rows.items():
            yield against((Phase((tuple(row),), bernoulli=coins),), f"{pattern}, last arm")
            yield against((Phase((tuple(row[::-1]),), bernoulli=coins),), f"{pattern}, first arm")


def _stretched(phase: Phase, middle: Fraction | int, factor: Fraction) -> Phase:
    return replace(phase, gains=tuple(tuple(middle + factor * (g - middle) for g in row) for row in phase.gains))


def _limits(statement: TrialStatement, game: Game) -> list[Fraction]:
    """What the conditions compare gaps or means with."""
    limits: dict[Fraction, None] = {}
    waiting = list(read_formulas(statement).conditions)
    for term in waiting:
        if not isinstance(term, Relation):
            waiting += children(term)
            continue
        for side, other in permutations((term.left, term.right)):
            if _varies_with_the_adversary(other) and not _varies_with_the_adversary(side):
                with suppress(BadInput):
                    exact = side.value if isinstance(side, Number) else f"{float(value_in(statement, game, side)):.6g}"
                    limits[Fraction(exact)] = None
    return [limit for limit in limits if limit][:_MOST_LIMITS]
