"""Probabilities in long games, estimated from random plays. An estimate can cast doubt, but never refutes."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from verify.cases.definition import Score
from verify.maths.comparison import Comparison, Estimate, at_most, require
from verify.maths.reals import Real, ball
from verify.papers.geometric_hedge.support.confidence_levels import MatchWithDelta
from verify.papers.geometric_hedge.support.trees import Event, Tree
from verify.support.effort import Effort
from verify.support.estimates import share_interval
from verify.trials.rounds.games import Match, Sample
from verify.trials.rounds.long_games import float_sides, long_matches, picked
from verify.trials.rounds.replay import AS_PRINTED, GameConstants, Round, Rules, State

MAX_HORIZON = 4_000
MAX_ROUNDS = 4 * 10**6
MAX_WORK = 10**8
STANDARD_ERRORS = 5
"""The width of an error bar."""


class Plays:
    """Independent plays of a match, side by side."""

    def __init__(self, match: Match, sample: Sample, rules: Rules = AS_PRINTED) -> None:
        match.require_valid()
        require(match.game.horizon <= MAX_HORIZON, f"a sampled game has at most {MAX_HORIZON:,} rounds")
        require(1 <= sample.trials <= 10_000 and sample.seed >= 0, "there are 1 to 10,000 trials, and the seed is ≥ 0")
        rounds = match.game.horizon * sample.trials
        require(rounds <= MAX_ROUNDS, f"T × trials is at most {MAX_ROUNDS:,}")
        work = rounds * match.game.decisions.size * match.game.decisions.dimension
        require(work <= MAX_WORK, f"T × trials × |D| × n is at most {MAX_WORK:,}")
        self.constants = constants = GameConstants.of(match.game.spelt_out(), rules).in_floats()
        points, gains = constants.cells.points, np.array(match.gains, dtype=float)
        chance, draws = np.random.default_rng(sample.seed), np.zeros(sample.trials, dtype=int)
        state = State.first(constants)
        state = replace(state, p=np.tile(state.p, (sample.trials, 1)))
        for t in range(constants.horizon):
            rows = picked(sample.pick, gains @ points.T, t, state.p, draws, chance)
            draws = (state.p.cumsum(axis=1)[:, :-1] <= chance.random((sample.trials, 1))).sum(axis=1)
            self.last = Round(state, gains[rows], points[draws])
            state = self.last.next_state()
        self.trials = sample.trials

    def rarely_fails(self, event: Event, allowed: Real, about: str = "") -> list[Comparison]:
        """As `Tree.rarely_fails`, with estimates for sides."""
        relations = event(self.last)
        sides = np.array([np.broadcast_arrays(*float_sides(each), np.zeros(self.trials))[:2] for each in relations])
        room = (sides[:, 1] - sides[:, 0]) / np.abs(sides).max(axis=1).clip(min=1e-300)
        least_room = room.min(axis=0)
        # Rounding must not turn a tie into a failure.
        share = (failures := int((least_room < -1e-9).sum())) / self.trials
        name = f"the share of failures{about}, in {self.trials} plays"
        # Unlike a multiple of the standard error, Wilson's interval is not 0 when nothing was seen.
        low, high = share_interval(failures, self.trials, STANDARD_ERRORS)
        claimed = at_most(Estimate(share, max(share - low, high - share)), allowed, name)

        place = int(float(ball(allowed)) * self.trials)
        if place >= self.trials or least_room[play := least_room.argsort()[place]] <= 0:
            return [claimed]
        closest = room[:, play].argmin()
        small, large = (
            Estimate(float(side[play]), float(side.std() + 1e-9 * abs(side[play]))) for side in sides[closest]
        )
        return [claimed, at_most(small, large, f"{relations[closest].name}, at the quantile of {self.trials} plays")]


Outcomes = Tree | Plays


def outcomes_of(match: Match, rules: Rules = AS_PRINTED) -> Outcomes:
    """Enumerated, or sampled if the match says so."""
    return Plays(match, match.sample, rules) if match.sample else Tree(match, rules)


def sample_long_games(case_of: Callable[[Match], Any]) -> Callable[[Any, Score, Effort], None]:
    """An `improve` for a claim about probabilities: estimate them in long games, each made a case by `case_of`."""

    def improve(_tightest: Any, score: Score, effort: Effort) -> None:
        games, horizon, trials = effort.pick((2, 500, 100), (5, 2_000, 200), (50, 4_000, 500))
        for match in long_matches(games, horizon, trials, effort.seed_for("sample")):
            score(case_of(match))

    return improve


sample_long_games_with_delta = sample_long_games(lambda match: MatchWithDelta(match, Fraction(1, 20)))
