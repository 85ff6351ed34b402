"""Which games an audit plays, and for how long."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from verify.claims.games import DecisionSet, Game
from verify.trials.adversaries import pattern_of
from verify.trials.auditing.probes import Speed
from verify.trials.candidates import Candidate

HORIZONS = 4

_GAMES_AT_THE_LONGEST = 10
_ROUND_NUMBERS = (1, 1.5, 2, 3, 4, 5, 7, 10)
_EARLY_PLACE = 6


def round_number(horizon: float, *, up: bool = False) -> int:
    horizon = max(horizon, 1)
    choices = [int(step * 10 ** int(math.log10(horizon))) for step in _ROUND_NUMBERS]
    return min(c for c in choices if c >= horizon) if up else max(c for c in choices if c <= horizon * 1.001)


def nth_horizon(step: int, start: int, speed: Speed, seconds: float, longest: int) -> int:
    """Horizons rise geometrically from `start`, to where these seconds pay for a few games."""
    bottom, top = min(start, longest), min(speed.horizon_within(seconds / _GAMES_AT_THE_LONGEST), longest)
    return round_number(bottom * max(top / bottom, 1) ** (step / (HORIZONS - 1)))


def _histories(leaders: Sequence[Candidate]) -> dict[tuple[DecisionSet, str], list[Candidate]]:
    """Each adversary's games, from the shortest to the longest."""
    histories: dict[tuple[DecisionSet, str], list[Candidate]] = {}
    for leader in sorted(leaders, key=lambda leader: leader.game.horizon):
        histories.setdefault((leader.game.decisions, leader.game.adversary.name), []).append(leader)
    return histories


def by_promise(games: list[Game], leaders: Sequence[Candidate]) -> list[Game]:
    """By how each adversary has done so far, but each pattern once before any comes again."""
    decisions, horizon = games[0].decisions, games[0].horizon
    histories = {
        name: history
        for (played_on, name), whole in _histories(leaders).items()
        if played_on == decisions and (history := [leader for leader in whole if leader.game.horizon <= horizon])
    }
    if len(histories) < _EARLY_PLACE:
        # Equal gains cannot break a bound, but they do break learners.
        level = list({pattern_of(game): game for game in games if pattern_of(game).startswith("all pay")}.values())
        rest = [game for game in games if all(game is not other for other in level)]
        return rest[:_EARLY_PLACE] + level + rest[_EARLY_PLACE:]
    turns: Counter[str] = Counter()

    def promise(game: Game) -> float:
        if not (history := histories.get(game.adversary.name)):
            return 0
        # An adversary that defeats the learner only now and then keeps the place that it has once earned.
        return max(each.share_of_bound() for each in (history if _is_sometimes_stuck(history) else history[-1:]))

    def turn(game: Game) -> tuple[bool, int]:
        turns[pattern_of(game)] += 1
        played = any(leader.game.horizon == horizon for leader in histories.get(game.adversary.name, ()))
        return played, turns[pattern_of(game)]

    return sorted(sorted(games, key=promise, reverse=True), key=turn)


def is_gaining(shorter: Candidate, longer: Candidate) -> bool:
    """Linear regret gains on a bound of √T by the root of the ratio of horizons. A third of that will do."""
    growth = max(1.2, (longer.game.horizon / shorter.game.horizon) ** (1 / 6))
    return longer.share_of_bound() > max(0.2, growth * shorter.share_of_bound())


def rising(leaders: Sequence[Candidate]) -> list[Candidate]:
    """Games, each at its longest horizon, whose regret is gaining on the bound or is near it; the nearest first."""
    found = [
        last
        for *earlier, last in _histories(leaders).values()
        if last.share_of_bound() > 0.9 or (earlier and is_gaining(earlier[-1], last))
    ]
    return sorted(found, key=lambda leader: -leader.share_of_bound())


def stuck_in(leaders: Sequence[Candidate]) -> list[Candidate]:
    """Games in which the learner mostly does well, but sometimes never recovers; the most costly first."""

    def regret_a_round(history: list[Candidate]) -> float:
        return fmean(regret / leader.game.horizon for leader in history for regret in leader.regrets)

    found = sorted(filter(_is_sometimes_stuck, _histories(leaders).values()), key=regret_a_round, reverse=True)
    return [next(filter(_is_stuck, history)) for history in found]


def _is_stuck(leader: Candidate) -> bool:
    return max(leader.regrets) > max(0.3 * leader.terms.most, 0.25 * float(leader.terms.bound))


def _is_sometimes_stuck(history: Sequence[Candidate]) -> bool:
    def spared(leader: Candidate) -> bool:
        return min(leader.regrets) < 0.1 * leader.terms.most

    if history[0].is_two_sided:
        return False
    # Doing well in a longer game only is learning, and does not count.
    return any(_is_stuck(leader) and any(map(spared, history[: at + 1])) for at, leader in enumerate(history))
