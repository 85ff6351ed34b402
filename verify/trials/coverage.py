"""Seeing to it that a search meets every kind of adversary, or says which it did not."""

from collections.abc import Iterable

from verify.claims.games import Game
from verify.trials.adversaries import in_turns
from verify.trials.candidates import Candidate, is_random, kind_of
from verify.trials.search import RegretSearch

SAMPLE_TRIALS = 12
"""The fewest with which a later audit can be found significantly worse in one game alone."""
_SAMPLES = 8
_GAMES, _RANDOM_GAMES = 4, 8


def cover_each_kind(search: RegretSearch, games: Iterable[Game], *, thoroughly: bool = False) -> None:
    """Play the cheapest games of each kind that could break the bound: one of each, or several if thoroughly."""
    by_kind: dict[str, list[Game]] = {}
    for game in games:
        by_kind.setdefault(kind_of(game), []).append(game)
    for kind, choices in by_kind.items():
        wanted = 1 if not thoroughly else _RANDOM_GAMES if is_random(choices[0]) else _GAMES
        met = {(each.game.decisions, each.game.adversary.name) for each in search.leaders() if each.kind == kind}
        for game in sorted(choices, key=lambda game: game.horizon):
            if len(met) >= wanted or search.refuted:
                break
            candidate = None if (game.decisions, game.adversary.name) in met else search.admit(game)
            if candidate and candidate.terms.breakable:
                if not search.over:
                    search.sample(candidate, 1)
                if not candidate.regrets:
                    search.skipped.append(f"{kind} adversaries")
                    break
                met.add((game.decisions, game.adversary.name))
                search.test_if_cheap(candidate)


def sample_each_kind(search: RegretSearch, allowance: float) -> None:
    """Fresh trials of the hardest games that the allowance pays for. A random kind gets them at any price."""
    most_cost, limit = allowance / _SAMPLES / SAMPLE_TRIALS, search.spent + 2 * allowance

    def preference(leader: Candidate) -> tuple[float, ...]:
        # At a longer horizon learners differ more.
        return max(leader.cost, most_cost), -leader.game.horizon, -leader.share_of_bound()

    kinds: dict[str, dict[str, Candidate]] = {}
    for leader in sorted(search.leaders(), key=preference):
        kinds.setdefault(leader.kind, {}).setdefault(leader.game.adversary.name, leader)
    turns = in_turns(kind.values() for kind in kinds.values())
    for place, candidate in enumerate(turns[: max(_SAMPLES, len(kinds))]):
        needed, before = place < len(kinds) and is_random(candidate.game), len(search.samples)
        if not search.over and (needed or search.spent + candidate.cost * SAMPLE_TRIALS <= limit):
            search.measure(candidate, SAMPLE_TRIALS)
            search.test_if_cheap(candidate)
        if needed and len(search.samples) == before and not search.refuted:
            search.skipped.append(f"{candidate.kind} adversaries")
