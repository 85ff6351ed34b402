"""Theorem 5.1, the lower bound, whose adversary meets the best learner and five common ones. The paper was opened.

Every arm pays a fair coin, but for one, drawn uniformly, whose coin has the mean 1/2 + ε, with ε = min(√(K/T), 1)/4.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from flint import arb
from hypothesis import strategies as st

from verify import (
    Adversary,
    Arms,
    Comparison,
    Effort,
    Estimate,
    Exhibit,
    Game,
    Phase,
    Table,
    at_least,
    ball,
    require,
    simulated,
    sqrt,
)
from verify.cases.definition import Score
from verify.papers.declaring import proved, supported
from verify.papers.nonstochastic_bandit import PAPER
from verify.support.estimates import mean_of

BEST = "the best learner"
COMMON = ("Exp3", "Exp3P", "ucb1", "beta-thompson", "tsallis-inf")
MOST_HISTORIES = 20_000
TRIALS = 48

scalar_step = proved(
    "exp3/lower-bound/step",
    "eps*(T - T/K - (T/2)*sqrt(-(T/K)*log(1 - 4*eps^2))) >= min(sqrt(K*T), T)/20",
    given=["K >= 2", "T >= 1", "eps = min(sqrt(K/T), 1)/4"],
    steps=["-log(1 - 4*eps^2) <= 5*eps^2", "-(T/K)*log(1 - 4*eps^2) <= 9/25", "eps*T == min(sqrt(K*T), T)/4"],
    title="With the adversary's ε, the bound of Theorem A.2 is at least that of Theorem 5.1",
    source=PAPER.at("Theorem 5.1, from Theorem A.2 (opened)"),
)


@dataclass(frozen=True)
class Duel:
    arms: int
    horizon: int
    learner: str = BEST

    def in_words(self) -> str:
        return "K = {arms}, T = {horizon} and {learner}"


def least_regret(K: int, T: int, eps: arb) -> arb:
    """Of any learner, by backward induction over the heads and tails that each arm has shown."""

    @cache
    def good_plays(seen: tuple[tuple[int, int], ...], left: int) -> arb:
        """The most that can be expected, times the chance of the history over its chance with fair coins alone."""
        most = arb(0)
        for i in range(K if left else 0):
            heads, tails = seen[i]
            outcomes = ((heads + 1, tails), (heads, tails + 1))
            later = sum(good_plays(tuple(sorted((*seen[:i], each, *seen[i + 1 :]))), left - 1) for each in outcomes)
            most = most.max((1 + 2 * eps) ** heads * (1 - 2 * eps) ** tails / K + later / 2)
        return most

    return eps * (T - good_plays(((0, 0),) * K, T))


@lru_cache(maxsize=64)
def simulated_regret(duel: Duel) -> Estimate:
    """Each arm is the good one equally often."""
    K, regrets = duel.arms, list[float]()
    eps = Fraction(min(math.sqrt(K / duel.horizon), 1) / 4)
    for good in range(K):
        means = tuple(Fraction(1, 2) + eps * (arm == good) for arm in range(K))
        game = Game(Arms(K), duel.horizon, Adversary((Phase((means,), bernoulli=True),)), against=good)
        regrets += simulated(duel.learner)(game, range(good, TRIALS, K), Effort())
    mean = mean_of(regrets)
    return Estimate(mean.value, mean.error)


def _long_duels(effort: Effort) -> list[Duel]:
    sizes = effort.pick([(2, 500)], [(2, 1_000), (8, 4_000)], [(2, 1_000), (8, 4_000), (2, 10**5), (16, 10**5)])
    return [Duel(*size, learner) for size in sizes for learner in COMMON[: effort.pick(3, None, None)]]


def _against_common_learners(_: Duel, score: Score, effort: Effort) -> None:
    for duel in _long_duels(effort):
        score(duel)


def _table(_: Duel, effort: Effort) -> list[Exhibit]:
    def row(duel: Duel) -> tuple[str, ...]:
        regret, bound = simulated_regret(duel), f"{math.sqrt(duel.arms * duel.horizon) / 20:.1f}"
        return duel.learner, str(duel.arms), f"{duel.horizon:,}", f"{regret.value:.1f} ± {regret.error:.1f}", bound

    columns = ("Learner", "K", "T", "Mean regret, with a 95% interval", "√(KT)/20")
    return [Table("The adversary against common learners", columns, tuple(map(row, _long_duels(effort))))]


@supported(
    "exp3/lower-bound",
    over=st.builds(Duel, st.integers(2, 5), st.integers(1, 14)).filter(
        lambda duel: math.comb(duel.horizon + 2 * duel.arms, duel.horizon) <= MOST_HISTORIES // 6
    ),
    improve=_against_common_learners,
    exhibits=_table,
    weight=0.1,
    faults={"ε/4": {"bias": Fraction(1, 4)}, "√(KT)/8": {"share": Fraction(1, 8)}},
    latex=r"\mathbb{E} R_T \ge \tfrac{1}{20} \min(\sqrt{KT}, T)",
    sides=("the expected regret", "min(√(KT), T)/20"),
    title="Theorem 5.1: no learner does better than √(KT)/20",
    source=PAPER.at("Theorem 5.1 (opened)"),
    headline=True,
    caveat="The best learner's regret is exact, in games of up to 14 rounds. Longer ones simulate common learners.",
    rests_on=[scalar_step.id],
)
def lower_bound(case: Duel, bias: Fraction = Fraction(1), share: Fraction = Fraction(1, 20)) -> Comparison:
    """Against the theorem's adversary, every learner expects to gain min(√(KT), T)/20 less than the good arm does."""
    K, T = case.arms, case.horizon
    require(2 <= K <= 16 and 1 <= T <= 10**5, "K ≥ 2, and the game is small")
    size = sqrt(K * T).min(ball(T))
    if case.learner == BEST:
        require(math.comb(T + 2 * K, 2 * K) <= MOST_HISTORIES, "the histories are few enough to list")
        return at_least(least_regret(K, T, ball(bias) * size / (4 * T)), ball(share) * size)
    require(case.learner in COMMON, f"the learner is one of {', '.join(COMMON)}")
    return at_least(simulated_regret(case), ball(share) * size)
