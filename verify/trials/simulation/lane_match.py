"""The compiled game for the classes in `bandit_algorithms.learners`, in up to eight trials at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bandit_algorithms.compiled import compiled
from bandit_algorithms.decision_sets import Floats, Integers
from bandit_algorithms.learners.lanes import WIDTH, aligned, as_lanes, do_not_unroll, every_lane, with_lane
from bandit_algorithms.learners.learner import Learner, Round, gain_of, part
from bandit_algorithms.learners.weights import ExponentialWeights
from verify.trials.simulation.phase_tables import CYCLE, PROBABILITY, RANDOM, PhaseTable, adaptive_choice, kahan_sum

MOST_ROUNDS_A_CALL = 32_003
"""Not a power of two, or the games' random numbers would compete for the same cache lines."""
WORK_A_CALL = 2**26
"""Between calls Python reports progress and notices an interrupt."""


class Score(NamedTuple):
    """What is kept of the past. All but `clock` have an entry for each game, and none grows with the horizon."""

    clock: Integers
    """Rounds played, the phase, and rounds played in it."""
    last_action: Floats
    plays: Integers
    """Of each action."""
    uses: Integers
    """Of each gain vector. Counts, unlike sums of floats, stay exact."""
    paid: Floats
    """By each Bernoulli arm."""
    earned: Floats
    lost_to_rounding: Floats


@part
def _pick_rows(phase: Any, turn: int, now: int, score: Score, p: Floats, uniforms: Floats, rows: Integers) -> None:
    """The adversary's move in each game, made before the learner's."""
    first = phase.first_row
    if phase.pick == CYCLE:
        for game in range(WIDTH):
            rows[game] = first + turn
    elif phase.pick == RANDOM:
        for game in range(len(uniforms)):
            rows[game] = first + int(uniforms[game, 0] * phase.rows)
    else:
        for game in range(len(uniforms)):
            shown = p[phase.place + game] if phase.pick == PROBABILITY else 0.0
            rows[game] = first + adaptive_choice(phase, int(score.last_action[game]), score.plays[game], now, shown)


@part
def _toss_coins(round: Round, uniforms: Floats) -> None:
    """Each game gets a gain vector of its own, in the last rows of the table."""
    for game in range(len(uniforms)):
        row = len(round.vectors) - WIDTH + game
        for arm in range(round.vectors.shape[1]):
            round.vectors[row, arm] = uniforms[game, 1 + arm] < round.vectors[round.rows[game], arm]
        round.rows[game] = row


@part
def _gain(round: Round, points: Floats, game: int) -> float:
    """Unsigned indices spare the test for negative ones."""
    return gain_of(np.uint64(round.actions[game]), points, round.vectors[np.uint64(round.rows[game])])


@part
def _pay(round: Round, points: Floats, games: int) -> None:
    """In one store: lanes that were stored one by one are slow to load."""
    gains = every_lane(_gain(round, points, 0))
    for game in range(1, games):
        do_not_unroll()
        gains = with_lane(gains, game, _gain(round, points, game))
    as_lanes(round.gains)[0] = gains


@part
def _keep_score(score: Score, round: Round, coins: bool) -> None:
    for game in range(len(score.plays)):
        do_not_unroll()
        action, row = np.uint64(round.actions[game]), np.uint64(round.rows[game])
        score.plays[game, action] += 1
        score.uses[game, row] += 1
        for arm in range(round.vectors.shape[1] if coins else 0):
            score.paid[game, arm] += round.vectors[row, arm]
    as_lanes(score.last_action)[0] = as_lanes(round.actions)[0]
    earned, lost = as_lanes(score.earned), as_lanes(score.lost_to_rounding)
    earned[0], lost[0] = kahan_sum(earned[0], lost[0], as_lanes(round.gains)[0])


@part
def _keep_score_in_means(score: Score, round: Round, points: Floats, phase: Any, means: Round) -> None:
    for game in range(len(score.plays)):
        means.rows[game] = phase.first_row + phase.rows if phase.pick == RANDOM else round.rows[game]
    _pay(means, points, len(score.plays))
    _keep_score(score, means, False)


@cache
def _game_loop(choose: Any, learn: Any) -> Callable[..., None]:
    @compiled(_nrt=learn.targetoptions["_nrt"])
    def play(
        state: Any,
        points: Floats,
        p: Floats,
        phases: Any,
        round: Round,
        means: Round | None,
        score: Score,
        draws: Floats,
        uniforms: Floats,
        rounds: int,
    ) -> None:
        now, stage, elapsed = score.clock[0], score.clock[1], score.clock[2]
        turn = elapsed % phases[stage].rows
        for t in range(rounds):
            phase = phases[stage]
            _pick_rows(phase, turn, now, score, p, uniforms[:, t], round.rows)
            choose(state, draws, t, round)
            if means is not None:
                _keep_score_in_means(score, round, points, phase, means)
            if phase.bernoulli:
                _toss_coins(round, uniforms[:, t])
            _pay(round, points, len(uniforms))
            learn(state, round)
            if means is None:
                _keep_score(score, round, phase.bernoulli)

            now, elapsed, turn = now + 1, elapsed + 1, turn + 1 if turn + 1 < phase.rows else 0
            if elapsed == phase.rounds:
                stage, elapsed, turn = stage + 1 if stage + 1 < len(phases) else 0, 0, 0
        score.clock[0], score.clock[1], score.clock[2] = now, stage, elapsed

    return play


@dataclass(frozen=True)
class LaneMatch:
    """A learner, an adversary and a horizon. A trial depends on these and on its seed, and on nothing else.

    The learner draws from `numpy.random.default_rng(seed)`, as it does when it plays one round at a time.
    """

    learner: Learner
    phase_table: PhaseTable
    horizon: int
    against: int | None = None
    """As in `Game`: the regret against this action, in mean gains."""

    @property
    def games(self) -> int:
        """How many trials it plays at once."""
        return self.learner.games

    def regrets(self, seeds: Sequence[int], played: Callable[[int], None] = lambda rounds: None) -> list[float]:
        """NaN for a trial in which the learner's state stopped being finite."""
        starts = range(0, len(seeds), self.games)
        return [regret for start in starts for regret in self._together(seeds[start : start + self.games], played)]

    def _together(self, seeds: Sequence[int], played: Callable[[int], None]) -> list[float]:
        learner, phase_table, games = self.learner, self.phase_table, len(seeds)
        own = [np.random.default_rng(seed) for seed in seeds]
        state, score = learner.start(own[0], specialised=True), self._no_score(games)
        p = learner.weights_in(state).p.reshape(-1) if isinstance(learner, ExponentialWeights) else np.zeros(0)
        round = Round.over(aligned(np.vstack([phase_table.vectors, np.zeros((WIDTH, learner.dimension))])))
        means = None if self.against is None else Round.over(round.vectors)._replace(actions=round.actions)
        others = [random.spawn(1)[0] for random in own] if phase_table.draws_a_round else []

        stride = self._rounds_a_call()
        draws = np.zeros((games, stride, learner.draws_a_round))
        uniforms = np.zeros((games, stride, phase_table.draws_a_round))
        play, points = _game_loop(learner.choose, learner.learn), learner.points_in(state)
        for done in range(0, self.horizon, stride):
            rounds = min(stride, self.horizon - done)
            for game, random in enumerate(own):
                random.random(out=draws[game, :rounds])
            for game, random in enumerate(others):
                random.random(out=uniforms[game, :rounds])
            play(state, points, p, phase_table.phases, round, means, score, draws, uniforms, rounds)
            played(rounds * games)
        finite = np.isfinite(p.reshape(-1, learner.games))
        return [self._regret(score, game) if finite[:, game].all() else np.nan for game in range(games)]

    def _no_score(self, games: int) -> Score:
        def counts(*shape: int) -> Integers:
            return aligned(np.zeros(shape, np.int64))

        return Score(
            clock=counts(3),
            last_action=aligned(np.zeros(WIDTH)),
            plays=counts(games, max(self.learner.actions, 1)),
            uses=counts(games, len(self.phase_table.vectors) + WIDTH),
            paid=aligned(np.zeros((games, self.learner.dimension))),
            earned=aligned(np.zeros(WIDTH)),
            lost_to_rounding=aligned(np.zeros(WIDTH)),
        )

    def _rounds_a_call(self) -> int:
        learner = self.learner
        work = max(learner.actions, 1) * (1 if learner.points is None else learner.dimension**2)
        draws = learner.games * (learner.draws_a_round + self.phase_table.draws_a_round)
        return max(1, min(self.horizon, MOST_ROUNDS_A_CALL, WORK_A_CALL // work, 2**19 // max(draws, 1)))

    def _regret(self, score: Score, game: int) -> float:
        total = (
            np.ascontiguousarray(self.phase_table.vectors.T * score.uses[game, :-WIDTH]).sum(axis=1) + score.paid[game]
        )
        learner = self.learner
        best = learner.best_gain(total) if self.against is None else learner.gains_of_actions(total)[self.against]
        return float(best - score.earned[game])
