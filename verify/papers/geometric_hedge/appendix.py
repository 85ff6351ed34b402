"""Appendix A: two inequalities for martingales, against the worst adversary with a few laws to choose from."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from hypothesis import strategies as st

from verify import Comparisons, at_most, sqrt
from verify.papers.declaring import supported
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.support.confidence_levels import log_odds
from verify.papers.geometric_hedge.support.martingales import Step, Walk
from verify.papers.geometric_hedge.support.strategies import DELTAS, walks


@dataclass(frozen=True)
class Tail:
    walk: Walk
    delta: Fraction

    def in_words(self) -> str:
        return "δ = {delta} and {walk}"


TAILS = st.builds(Tail, walks(), st.sampled_from(DELTAS) | st.integers(1, 99).map(lambda k: Fraction(k, 100)))


tail_bound = partial(
    supported,
    over=TAILS,
    weight=3,
    sides=("the probability that the sum exceeds the bound", "δ"),
)


@tail_bound(
    "ghp/lemma-a.1",
    title="Lemma A.1: Bernstein's inequality for martingales",
    source=PAPER.at("Lemma A.1"),
    latex=r"\Pr\Big(\sum_{t=1}^T Y_t > \sqrt{2T\sigma^2 \ln\delta^{-1}} + 2\ln(\delta^{-1})(b-a)/3\Big) \le \delta",
    examples=[Tail(Walk((Step(1, 30),), 1), Fraction(1, 100)), Tail(Walk((Step(1, 1),), 60), Fraction(1, 20))],
    faults={"no term for the range": {"span": 0}, "no term for the variance": {"spread": 0}},
)
def bernstein(tail: Tail, spread: int = 1, span: int = 1) -> Comparisons:
    """If martingale differences lie in [a, b] and have conditional second moments of at most σ², then for 0 < δ < 1
    their sum exceeds √(2Tσ² ln δ⁻¹) + 2 ln(δ⁻¹)(b − a)/3 with probability at most δ."""
    walk, odds = tail.walk, log_odds(tail.delta)
    walk.require_valid()
    variance = max(step.variance for step in walk.steps)
    bound = spread * sqrt(2 * walk.horizon * variance * odds) + span * 2 * odds * (walk.highest - walk.lowest) / 3
    return at_most(walk.chance_above(bound), tail.delta)


@tail_bound(
    "ghp/lemma-a.2",
    title="Lemma A.2: the Azuma–Hoeffding inequality",
    source=PAPER.at("Lemma A.2"),
    latex=r"\Pr\Big(\sum_{t=1}^T Y_t > \sqrt{2Tc^2 \ln\delta^{-1}}\Big) \le \delta",
    examples=[Tail(Walk((Step(1, 1),), 1), Fraction(2, 5))],
    faults={"no factor 2": {"factor": 1}},
)
def azuma(tail: Tail, factor: int = 2) -> Comparisons:
    """If martingale differences are at most c in size, then for 0 < δ < 1 their sum exceeds √(2Tc² ln δ⁻¹) with
    probability at most δ."""
    walk, odds = tail.walk, log_odds(tail.delta)
    walk.require_valid()
    size = max(walk.highest, -walk.lowest)
    return at_most(walk.chance_above(sqrt(factor * walk.horizon * size**2 * odds)), tail.delta)
