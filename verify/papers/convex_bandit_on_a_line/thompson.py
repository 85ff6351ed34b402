"""Theorem 7: the Bayesian regret of the modified Thompson sampling, with ε = 1/√T. The paper was opened."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np
from hypothesis import strategies as st

from bandit_algorithms.bayesian.modified_thompson import Grid, modified_thompson
from bandit_algorithms.bayesian.posterior import Play, Posterior, Strategy
from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.convex.bodies import Body
from bandit_algorithms.reference.domains import DomainLike
from bandit_algorithms.reference.line import ModifiedThompson
from verify import Box, Comparison, Effort, Game, at_most, ball, below, regret_bound, require, simulated
from verify.convex.bayesian.certified import exact_game
from verify.convex.bayesian.hard_priors import UNIT_INTERVAL, nested_kinks, opposite_dents
from verify.convex.bayesian.limits import require_prior, require_small
from verify.convex.bayesian.long_games import long_game_regret
from verify.maths.grammar import parse_term
from verify.papers.bubeck_eldan.bayesian.strategies import tilted_cones
from verify.papers.convex_bandit_on_a_line import PAPER
from verify.papers.declaring import supported
from verify.papers.mirrored import dents, loss_and_mirror_image
from verify.support.points import evaluate

THEOREM = PAPER.at("Theorem 7 (opened)")
BOUND = "10*sqrt(T)*log(2*T^(3/2)) + 10*sqrt(T*log(2*T^(3/2))) + 2*sqrt(T)"
"""10√T·ln(2K/ε) + 10εT·√ln(2K/ε) on the grid, and 2εT more on the interval."""
MOST_MEMBERS = 6


@dataclass(frozen=True)
class LongGame:
    prior: Prior
    horizon: int

    def in_words(self) -> str:
        return "T = {horizon} and {prior}"


def _always_the_best_guess(posterior: Posterior) -> Play:
    return posterior.surely(modified_thompson(posterior).points[-1])


class ThreePoints(Grid):
    def __init__(self, body: Body, horizon: int) -> None:
        super().__init__(body, 3)


_SLOPES = st.sampled_from((Fraction(1, 2), Fraction(1, 4)))
_KINKS = st.builds(nested_kinks, st.just(UNIT_INTERVAL), _SLOPES, st.integers(2, 4), st.integers(1, 4))


@supported(
    "bdkp/thompson",
    over=st.builds(LongGame, tilted_cones(UNIT_INTERVAL) | _KINKS, st.sampled_from((10**8, 10**6, 10**5))),
    examples=[LongGame(opposite_dents(), 10**8)],
    weight=0.2,
    faults={"S is empty": {"strategy": _always_the_best_guess}, "K = 3": {"grid": ThreePoints}},
    latex=r"\mathbb{E} R_T \le 10\sqrt{T}\log\frac{2K}{\epsilon} + 10\epsilon T\sqrt{\log\frac{2K}{\epsilon}}"
    r" + 2\epsilon T",
    sides=("the Bayesian regret", "the bound"),
    title="Theorem 7: the Bayesian regret of the modified Thompson sampling",
    source=THEOREM,
    headline=True,
    caveat="The regret is enclosed exactly, for priors whose members each keep one Lipschitz loss, without noise. "
    "bdkp/thompson/growth plays games with noise.",
    rests_on=["bdkp/local-to-global"],
)
def theorem_7(case: LongGame, strategy: Strategy = modified_thompson, grid: type[Grid] = Grid) -> Comparison:
    """For every prior on convex losses from [0, 1] to [0, 1], the modified Thompson sampling with ε = 1/√T and K = T
    has Bayesian regret at most 10√T·ln(2K/ε) + 10εT·√ln(2K/ε) + 2εT.
    """
    require_small(case)
    require_prior(prior := case.prior, case.horizon)
    require(prior.body == UNIT_INTERVAL, "the body is [0, 1]")
    require(prior.is_steady and len(prior.members) <= MOST_MEMBERS, "a few members each keep one loss")
    bound = ball(evaluate(parse_term(BOUND), {"T": case.horizon}))
    require(below(bound, case.horizon), "the bound is below T")
    return at_most(long_game_regret(exact_game(prior, case.horizon, grid), strategy), bound)


class MirroredByACoin(ModifiedThompson):
    def __init__(self, domain: DomainLike, horizon: int, seed: int, losses: list[list[float]], *, sigma: float) -> None:
        super().__init__(domain, horizon, seed, losses, sigma=sigma)
        if Random(f"mirror {seed}").random() < 1 / 2:
            self.line.start, self.line.span = self.line.start + self.line.span, -self.line.span


def _knowing_the_prior(game: Game, seeds: range, effort: Effort) -> list[float]:
    knots = [(Fraction(k, 4),) for k in range(5)]
    losses = np.array([[loss.bounds(knot)[0] for knot in knots] for loss in loss_and_mirror_image(game)], float)
    return simulated(MirroredByACoin, losses=losses)(game, seeds, effort)


GROWTH = regret_bound(
    "bdkp/thompson/growth",
    _knowing_the_prior,
    text="The modified Thompson sampling, whose prior is the loss and its mirror image. A fair coin mirrors its view. "
    "Inside the O stands the bound of Theorem 7.",
    bound=f"O({BOUND})",
    regret="expected",
    adversary="stochastic",
    decisions=Box(1),
    functions="convex",
    rewards="gaussian:1/4",
    settings=lambda effort: map(dents, effort.pick((1_600, 16_900), (400, 4_900, 62_500), (10**4, 10**5, 10**6))),
    rounds=(8e6, 3e7, 2e9),
    batch=48,
    title="The modified Thompson sampling",
    source=THEOREM,
    caveat="The theorem has bounded losses, and these games have Gaussian noise.",
    ours=True,
    expect="supported",
)
