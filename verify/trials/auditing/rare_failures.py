"""Tuning a game in which a learner sometimes gets stuck for good, until that is cheap to show."""

import math

from verify.trials.candidates import Candidate, Rank
from verify.trials.neighbours import at_horizon, with_other_odds
from verify.trials.refining import refine
from verify.trials.search import RegretSearch

_FIRST_TRIALS = 24
_TRIES = 130


def projected(search: RegretSearch, short: Candidate, horizon: int) -> Candidate | None:
    """What it would show at that horizon if its regret is linear. None if the claim does not speak of that game."""
    longer = search.admit(at_horizon(search.statement, short.game, horizon)) if short.regrets else None
    if not (longer and longer.terms.breakable):
        return None
    return Candidate(longer.terms, longer.cost, [regret * horizon / short.game.horizon for regret in short.regrets])


def cheapest_to_refute(search: RegretSearch, rivals: list[Candidate], horizon: int, allowance: float) -> Candidate:
    """The game that would be cheapest to refute at that horizon."""

    def outlook(candidate: Candidate) -> Rank:
        longer = projected(search, candidate, horizon)
        return (longer.price(), -longer.share_of_bound()) if longer else (math.inf, math.inf)

    for rival in (each for each in rivals if not search.over):
        search.sample(rival, max(2, min(_FIRST_TRIALS, int(allowance / 5 / len(rivals) / rival.cost))))
        search.test_if_cheap(rival)
    played = [rival for rival in rivals if rival.regrets]
    return refine(search, allowance, played, outlook, vary=with_other_odds, tries=_TRIES) or rivals[0]
