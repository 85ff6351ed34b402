"""How the searches go on after Hypothesis: over the biases of two coins, and into games too large for a tree."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random

from bandit_algorithms.arrays import as_point
from bandit_algorithms.bayesian.game import Game
from bandit_algorithms.bayesian.learner import BayesianLearner, draw
from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.bayesian.two_point import two_point
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.rationals import Point, scale, signed_axes
from verify.cases.definition import Score
from verify.certificates.exhibits import Exhibit, Table
from verify.convex.bayesian import hard_priors
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import BOXES, HALF, UNIT_INTERVAL
from verify.papers.bubeck_eldan.bayesian.cases import BayesianMatch, Position, Sample
from verify.support.effort import Effort
from verify.support.local_search import LocalSearch

HARD_POSITIONS = (
    Position(hard_priors.opposite_dents(), 400),
    Position(hard_priors.nested_kinks(UNIT_INTERVAL, HALF, 7, 4), 10**9),
)
HARD_MATCHES = (
    BayesianMatch(hard_priors.two_slopes(63), 64, "thompson"),
    BayesianMatch(hard_priors.two_slopes(), 100, "timid"),
)


def tighten_coins(start: BayesianMatch, score: Score, effort: Effort) -> None:
    """A pattern search over the horizon, the two coins and the prior. It sets out from `start` if that has coins."""

    def tried(parameters: tuple[Fraction, ...]) -> float:
        length, middle, bias, share = parameters
        if not (0 < bias < middle < 1 - bias and 0 < share < 1 and length * 32 > 4):
            return math.inf
        heads, weights = [middle - bias, middle + bias], [share, 1 - share]
        prior = hard_priors.biased_coins(UNIT_INTERVAL, heads, UNIT_INTERVAL.vertices, weights)
        return score(BayesianMatch(prior, round(32 * length), "curious"))

    first, last = start.prior.members[0], start.prior.members[-1]
    low, high = first.phases[0].mean_shock, last.phases[0].mean_shock
    parameters = [Fraction(1, 4), HALF, Fraction(1, 8), HALF]
    if low < high:
        parameters = [Fraction(start.horizon, 32), (low + high) / 2, (high - low) / 2, HALF]
    search = LocalSearch(tried, [tuple(parameters)])
    for halvings in range(3, effort.pick(6, 8, 12)):
        search.along_axes([Fraction(1, 2**halvings)] * len(parameters))


def noisy_cones(body: Box) -> Prior:
    """Two tilts along each axis, both ways, under noise that keeps them apart for dozens of rounds."""
    axes = signed_axes(body.dimension)
    tilts = [scale(size, axis) for size in (Fraction(7, 8), Fraction(5, 8)) for axis in axes]
    losses = [hard_priors.tilted_cone(body, tilt, Fraction(1, 8), Fraction(1)) for tilt in tilts]
    return hard_priors.with_noise(hard_priors.steady(body, losses, [1] * len(losses)), noise=Fraction(1, 4))


def _large_matches(player: str, effort: Effort) -> Iterator[BayesianMatch]:
    horizon, trials = effort.pick((200, 8), (600, 12), (4000, 64))
    for body in BOXES[: effort.pick(1, 3, 3)]:
        yield BayesianMatch(noisy_cones(body), horizon, player, trials, effort.seed_for("large games") % 2**32)


def simulating(player: str) -> Callable[[BayesianMatch, Score, Effort], None]:
    """Goes on to games with noise, whose trees are infinite."""

    def improve(_: BayesianMatch, score: Score, effort: Effort) -> None:
        for match in _large_matches(player, effort):
            score(match)

    return improve


def simulations_of(player: str) -> Callable[[BayesianMatch, Effort], list[Exhibit]]:
    """A table of the games that `simulating` plays."""

    def row(match: BayesianMatch) -> tuple[str, ...]:
        sample = match.expectations()
        assert isinstance(sample, Sample)
        estimates = (f"{e.value:.3g} ± {e.error:.2g}" for e in (sample.total_information(), sample.bayesian_regret()))
        sizes = match.prior.body.dimension, match.horizon, sample.game.net.size, match.trials
        return *map(str, sizes), *estimates

    def exhibits(_: BayesianMatch, effort: Effort) -> list[Exhibit]:
        title = f"Large games, simulated with the player {player} (± five standard errors)"
        rows = tuple(map(row, _large_matches(player, effort)))
        return [Table(title, ("n", "T", "K", "Trials", "E Σ v", "E R_T"), rows)]

    return exhibits


def _exact_history(game: Game, seed: int, rounds: int) -> list[tuple[Point, Fraction]]:
    """The points and losses of the first rounds of one trial of the two-point strategy, in an exact game."""
    nature = Random(f"nature {seed}")
    member, learner, history = draw(game.weights, nature), BayesianLearner(game, two_point, seed), []
    for _ in range(rounds):
        x, phase = learner.select(), learner.posterior.stage.phases[member]
        shock = phase.shocks[draw([shock.probability for shock in phase.shocks], nature)].size
        noise = game.prior.noise * Fraction(nature.randrange(64) - nature.randrange(64), 64)
        history.append((as_point(x), phase.loss.bounds(as_point(x))[0] + shock + noise))
        learner.update(x, game.array([history[-1][1]])[0])
    return history


def into_large_games(_: Position, score: Score, effort: Effort) -> None:
    """Goes on to exact posteriors that the two-point strategy reaches in games with noise."""
    for body in BOXES[: effort.pick(1, 3, 3)]:
        prior, horizon = noisy_cones(body), 1600
        game = exact_game(prior, horizon)
        for trial in range(effort.pick(1, 1, 20)):
            history = _exact_history(game, effort.seed_for(f"trial {trial}"), effort.pick(4, 4, 24))
            for played in range(2, len(history) + 1, 2):
                score(Position(prior, horizon, tuple(history[:played])))
