"""The search for a hard game near promising ones. Regrets are noisy, so a game gets more trials as long as it leads."""

import math
import random
from bisect import insort
from collections.abc import Callable

from verify.claims.games import Game
from verify.claims.trials import TrialStatement
from verify.trials.candidates import Candidate, Rank
from verify.trials.neighbours import varied
from verify.trials.search import RegretSearch

_WIDTHS = (8, 4, 2)
_MOST_TRIALS = 200
_STAGES = ((1 / 16, 0.8), (1 / 6, 0.95), (1 / 2, 1.0), (1, 0.0))
"""A neighbour gets this share of the leader's trials, and goes on if it has that share of its regret."""


def refine(
    search: RegretSearch,
    allowance: float,
    rivals: list[Candidate],
    rank: Callable[[Candidate], Rank],
    *,
    vary: Callable[[TrialStatement, Game, random.Random], Game] = varied,
    tries: int = 12,
) -> Candidate | None:
    """The best game, by successive halving. Before each halving, so many neighbours of the best two try to join in."""
    share, end = allowance / 2 / len(_WIDTHS), search.spent + allowance
    for width in _WIDTHS if rivals else ():
        rivals, limit = sorted(rivals, key=rank), search.spent + share
        for _ in range(tries if search.batch * rivals[0].cost <= share else 0):
            # To refute the leader as it is may cost less than to look further.
            if search.over or search.spent >= limit or rank(rivals[0])[0] < end - search.spent:
                break
            neighbour = search.admit(vary(search.statement, search.chance.choice(rivals[:2]).game, search.chance))
            if neighbour and neighbour not in rivals and _keeps_up(search, neighbour, rivals[0], limit):
                insort(rivals, neighbour, key=rank)
        limit = search.spent + share
        for rival in rivals[:width]:
            if not search.over and search.spent + search.batch * rival.cost <= limit:
                search.sample(rival, min(_MOST_TRIALS, max(1, int(share / width / rival.cost))))
                search.test_if_cheap(rival)
    return min(rivals, key=rank, default=None)


def _keeps_up(search: RegretSearch, neighbour: Candidate, leader: Candidate, limit: float) -> bool:
    """One that fell behind in a few trials gets a further chance once the leader has had more."""
    if leader.terms.breakable and not neighbour.terms.breakable:
        return False
    for part, share in _STAGES:
        wanted = max(min(2, len(leader.regrets)), int(part * len(leader.regrets))) - len(neighbour.regrets)
        if wanted > 0 and search.spent < limit and not search.over:
            search.sample(neighbour, min(wanted, math.ceil((limit - search.spent) / neighbour.cost)))
            search.test_if_cheap(neighbour)
        if not neighbour.regrets or neighbour.share_of_bound() < share * leader.share_of_bound():
            return False
    return True
