"""Making the most of a game in which a learner sometimes never recovers."""

import math
import random

from msgspec.structs import replace

from verify.claims.games import Arms, Game, Points
from verify.claims.trials import TrialStatement
from verify.trials.adversaries import game_against, tuned, varied
from verify.trials.candidates import Candidate
from verify.trials.search import RegretSearch

_RACE = ((16, 0.0), (32, 0.8), (100, 0.95), (150, 1.0))
"""A neighbour gets so many more trials while its mean is this share of the best."""
_HALVING = ((100, 24), (10, 60), (4, 200))
"""So many of the best games get so many more trials."""
_MOST_NEIGHBOURS = 400
_SHORT_PHASE = 20


def at_horizon(statement: TrialStatement, game: Game, horizon: int) -> Game:
    """The same adversary, with all but its shortest phases in proportion."""
    phases = tuple(
        replace(phase, rounds=max(1, phase.rounds * horizon // game.horizon))
        if phase.rounds and phase.rounds > min(_SHORT_PHASE, game.horizon // 25)
        else phase
        for phase in game.adversary.phases
    )
    adversary = replace(game.adversary, phases=phases)
    return game_against(statement, game.decisions, horizon, adversary, game.name, game.against or 0)


def projected(search: RegretSearch, trap: Candidate, horizon: int) -> Candidate | None:
    """What it would show at that horizon if its regret is linear. None if the claim does not speak of that game."""
    longer = search.admit(at_horizon(search.statement, trap.game, horizon)) if trap.regrets else None
    if not (longer and longer.terms.breakable):
        return None
    return Candidate(longer.terms, longer.cost, [regret * horizon / trap.game.horizon for regret in trap.regrets])


def cheapest_to_refute(search: RegretSearch, rivals: list[Candidate], horizon: int, allowance: float) -> Candidate:
    """The game that would be cheapest to refute at that horizon: by successive halving, and then by hill climbing."""

    def outlook(trap: Candidate) -> tuple[float, float]:
        longer = projected(search, trap, horizon)
        return (longer.price(), -longer.share_of_bound()) if longer else (math.inf, math.inf)

    chance, limit = random.Random(search.first_seed), search.spent + allowance
    for width, trials in _HALVING:
        rivals = sorted(rivals, key=outlook)[:width]
        for rival in (each for each in rivals if not search.over):
            search.sample(rival, max(2, min(trials, int(allowance / 5 / len(rivals) / rival.cost))))
            search.test_if_cheap(rival)
    trap = min(rivals, key=outlook)
    for _ in range(_MOST_NEIGHBOURS):
        if search.over or search.spent >= limit or outlook(trap)[0] < limit - search.spent:
            break
        neighbour = search.admit(_neighbour(search.statement, trap.game, chance))
        if neighbour and not neighbour.regrets and float(neighbour.terms.most) > trap.level():
            for trials, share in _RACE:
                if search.spent >= limit or (neighbour.regrets and neighbour.level() < share * trap.level()):
                    break
                search.sample(neighbour, min(trials, 1 + int((limit - search.spent) / neighbour.cost)))
            else:
                trap = min(trap, neighbour, key=outlook)
    return trap


def _neighbour(statement: TrialStatement, game: Game, chance: random.Random) -> Game:
    """Where gains are drawn from a few vectors, their odds and their lengths are what springs a trap."""
    phases = list(game.adversary.phases)
    phase = phases[index := chance.randrange(len(phases))]
    if phase.pick != "random" or not isinstance(game.decisions, Arms | Points) or chance.random() < 0.2:
        return varied(statement, game, chance)
    rows = list(phase.gains) * max(1, 12 // len(phase.gains))
    old, other = (chance.choice(list(dict.fromkeys(rows))) for _ in range(2))
    if old != other and chance.random() < 0.3:
        for _ in range(max(1, rows.count(old) // 3)):
            rows[rows.index(old)] = other
    if old == other or chance.random() < 0.8:
        step = (statement.gains[1] - statement.gains[0]) / 100
        new = tuple(g + step * round(chance.gauss(0, 15)) for g in old)
        rows = [new if row == old else row for row in rows]
    phases[index] = replace(phase, gains=tuple(rows))
    return tuned(statement, game, phases)
