"""Tuning a game in which a learner sometimes gets stuck for good, until that is cheap to show."""

import math
import random

from verify.trials.candidates import Candidate
from verify.trials.neighbours import at_horizon, with_other_odds
from verify.trials.search import RegretSearch

_STAGES = ((16, 0.0), (32, 0.8), (100, 0.95), (150, 1.0))
"""A neighbour gets so many more trials while its mean is this share of the best."""
_HALVING = ((100, 24), (10, 60), (4, 200))
"""So many of the best games get so many more trials."""
_MOST_NEIGHBOURS = 400


def projected(search: RegretSearch, short: Candidate, horizon: int) -> Candidate | None:
    """What it would show at that horizon if its regret is linear. None if the claim does not speak of that game."""
    longer = search.admit(at_horizon(search.statement, short.game, horizon)) if short.regrets else None
    if not (longer and longer.terms.breakable):
        return None
    return Candidate(longer.terms, longer.cost, [regret * horizon / short.game.horizon for regret in short.regrets])


def cheapest_to_refute(search: RegretSearch, rivals: list[Candidate], horizon: int, allowance: float) -> Candidate:
    """The game that would be cheapest to refute at that horizon: by successive halving, and then by hill climbing."""

    def outlook(candidate: Candidate) -> tuple[float, float]:
        longer = projected(search, candidate, horizon)
        return (longer.price(), -longer.share_of_bound()) if longer else (math.inf, math.inf)

    chance, limit = random.Random(search.first_seed), search.spent + allowance
    for width, trials in _HALVING:
        rivals = sorted(rivals, key=outlook)[:width]
        for rival in (each for each in rivals if not search.over):
            search.sample(rival, max(2, min(trials, int(allowance / 5 / len(rivals) / rival.cost))))
            search.test_if_cheap(rival)
    best = min(rivals, key=outlook)
    for _ in range(_MOST_NEIGHBOURS):
        if search.over or search.spent >= limit or outlook(best)[0] < limit - search.spent:
            break
        neighbour = search.admit(with_other_odds(search.statement, best.game, chance))
        if neighbour and not neighbour.regrets and float(neighbour.terms.most) > best.level():
            for trials, share in _STAGES:
                if search.spent >= limit or (neighbour.regrets and neighbour.level() < share * best.level()):
                    break
                search.sample(neighbour, min(trials, 1 + int((limit - search.spent) / neighbour.cost)))
            else:
                best = min(best, neighbour, key=outlook)
    return best
