"""The code that released certificates of these four ids need to be checked. constants.py has what replaces them."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.bayesian.two_point import Outlook
from bandit_algorithms.convex.functions import MaxAffine
from verify import Comparison, Family, above, at_least, at_most, ball, claim, log, require
from verify.convex.bayesian.certified import comparator, exact_game
from verify.convex.bayesian.hard_priors import rare_windfall, two_slopes
from verify.convex.instance import Instance
from verify.convex.worst_case_g.corner_cuts import cube
from verify.maths.reals import rational
from verify.papers.bubeck_eldan.bayesian.cases import Position
from verify.papers.bubeck_eldan.theorem_1 import LATEX as THEOREM_1
from verify.papers.bubeck_eldan.theorem_1 import mass_bound
from verify.papers.bubeck_eldan.theorem_2 import LATEX as THEOREM_2
from verify.papers.bubeck_eldan.theorem_2 import printed_bound
from verify.papers.bubeck_eldan.two_point import least_mass

retired = partial(claim, title="Replaced by the claims whose ids start with this one", expect="refuted")


@dataclass(frozen=True)
class Attempt:
    """A constant, and a case for it."""

    c: Fraction
    case: Instance

    def in_words(self) -> str:
        return "c = {c}, {case}"


def too_deep(c: Fraction) -> Attempt:
    eps, zero = 1 / c, MaxAffine.constant(0, 1)
    return Attempt(c, Instance(cube(1), zero, zero.transformed(1, -eps - 1), eps, (Fraction(0),), (Fraction(0),)))


@retired(
    "be/theorem-1",
    family=Family(
        member=too_deep,
        argument="Given c, take n = 1, K = [0, 1], ε = 1/c, f = 0 and g = −ε − 1. The mass that the theorem asks for "
        "is then more than c/log(1 + c), which is at least 1: no probability measure has it.",
        claim="c / log(1 + c) >= 1",
        given=["c > 0"],
    ),
    exists="a constant c and a measure μ",
    latex=THEOREM_1,
    sides=("the most mass that μ can have", "c/(n³ log(1 + n/ε))"),
)
def theorem_1(attempt: Attempt) -> Comparison:
    """There is a c > 0 with this property. For every convex body K of diameter at most 1, every convex 1-Lipschitz
    f ≥ 0 and every ε > 0, some probability measure μ gives more than c/(n³ log(1 + n/ε)) to the set where |f − g|
    exceeds c·max(ε, f)/(n^7.5 log(1 + n/ε)), whichever convex 1-Lipschitz g dips below −ε on K."""
    require(attempt.c > 0, "c > 0")
    attempt.case.require_hypotheses()
    return above(1, mass_bound(attempt.c, attempt.case.dimension, attempt.case.eps), "the most mass that μ can have")


@dataclass(frozen=True)
class OneRound:
    c: Fraction
    horizon: int
    prior: Prior

    def in_words(self) -> str:
        return "c = {c}, T = {horizon}, {prior}"


@retired(
    "be/theorem-2",
    latex=THEOREM_2,
    exists="a constant c",
    family=Family(
        member=lambda c: OneRound(c, 1, two_slopes()),
        argument="Let n = T = 1, and the loss on [0, 1] be x or 1 − x with equal chances. Every point has mean loss "
        "1/2 and the best has loss 0, so every player has expected regret at least 1/2 on one of the two.",
        claim="1/2 > c*n^11*log(T)^4*sqrt(T)",
        given=["c > 0", "n = 1", "T = 1"],
    ),
    sides=("the regret of the best player", "c n¹¹ log⁴(T) √T"),
)
def theorem_2(case: OneRound) -> Comparison:
    """Some strategy has expected regret at most c n¹¹ log⁴(T) √T on every sequence of convex, 1-Lipschitz losses."""
    require(case.c > 0 and case.horizon == 1, "c is positive, and the game has one round")
    posterior: Posterior = Position(case.prior, case.horizon).posterior()
    game, weights = posterior.game, posterior.weights
    least_loss = weights @ posterior.stage.losses(posterior.minimiser[None])[:, 0]
    regret = least_loss - sum(weight * rational(comparator(game, j).loss) for j, weight in enumerate(weights))
    return at_most(regret, printed_bound(case.c, game.body.dimension, case.horizon), "the regret of the best player")


@dataclass(frozen=True)
class Windfall:
    """With probability p = s/k the first loss on [0, 1] is 0; otherwise all are 1/2 ± s(x − 1/2), where s = 2^−k."""

    c: Fraction
    k: int


@retired(
    "be/step-3-mass",
    latex=r"\alpha(J) \ge \frac{c\, |L|}{\varepsilon n^3 \log^2(1 + n/\varepsilon)}",
    exists="a constant c",
    family=Family(
        member=lambda c: Windfall(c, max(2, math.ceil(2 / c))),
        argument="Take an integer k ≥ max(2, 2/c), s = 2^−k, p = s/k and T = 64/s², so that a smallest net of [0, 1] "
        "has its outer points h = s/8 from the ends. With probability p the first loss is 0 and the rest are "
        "|x − 1/2|; otherwise all are 1/2 + s(x − 1/2), or all are 1/2 − s(x − 1/2), with equal chances. In the first "
        "round f is constant, |L| = (1 − p)s(1/2 − h) ≥ h = 1/√T, and ε = (1 − p)/2 gives α(I) = p. As |L| ≤ s/2, "
        "log(2/|L|) ≥ (k + 2) log 2 ≥ k/2, so (7) holds. But α(J) ≤ p, and the inequality, which is the claimed "
        "bound divided by s, shows that this is too little.",
        claim="1/k < c*(1 - s/4)/log(1 + 2/(1 - p))^2",
        given=["c > 0", "k >= 2", "k*c >= 2", "0 < s", "s <= 1/4", "0 < p", "p <= 1/8"],
        steps=["log(1 + 2/(1 - p)) <= 6/5", "log(1 + 2/(1 - p))^2 <= 3/2"],
        constants=(Fraction(1), Fraction(1, 10), Fraction(1, 100)),
    ),
    sides=("α(I), which no α(J) exceeds,", "c|L|/(ε n³ log²(1 + n/ε))"),
)
def mass_of_good_set(case: Windfall) -> Comparison:
    """For an ε that Step 1 allows, the set J of Step 2 has mass at least c|L| / (ε n³ log²(1 + n/ε))."""
    require(case.c > 0 and 1 <= case.k <= 2000, "c is positive, and k is from 1 to 2000")
    slope = Fraction(1, 2**case.k)
    chance, horizon = slope / case.k, 64 * 4**case.k
    outlook = Outlook.of(Posterior(exact_game(rare_windfall(slope, chance), horizon)))
    shortfall, eps = outlook.shortfall, rational((1 - chance) / 2)
    require(outlook.must_explore, "L ≤ −1/√T")
    require(shortfall / 2 <= eps <= 1, "ε is between |L|/2 and 1")
    require(at_least(outlook.mass_at_depth(eps), least_mass(shortfall, eps)), "ε satisfies (7)")
    bound = ball(case.c) * ball(shortfall / eps) / log(1 + 1 / eps) ** 2
    return at_least(outlook.mass_at_depth(eps), bound, "α(I), which no α(J) exceeds")


@dataclass(frozen=True)
class Rate:
    """c·ε/log(ε)^(1/c), for n = 1. A smaller c stands for a larger polynomial and more logarithms."""

    c: Fraction
    log_eps: Fraction

    def in_words(self) -> str:
        return "c = {c} and log ε = {log_eps}"


@retired(
    "be/one-measurement",
    latex=r"\mathrm{TV} \ge \tilde\Omega(\varepsilon/\mathrm{poly}(n))",
    exists="a polynomial and a power of the logarithm",
    family=Family(
        member=lambda c: Rate(min(c, Fraction(1)), 4 / min(c, Fraction(1)) ** 2),
        argument="For n = 1 and large ε, whatever the polynomial and the logarithms, the promised distance is at least "
        "c·ε/log(ε)^(1/c) for all small c. Take ε = exp(t) with t = 4/c², f = 0 and g = −2ε on [0, 1]. The inequality "
        "says that the logarithm of the promised distance is then positive, but no distance exceeds 1.",
        claim="log(c) + t - log(t)/c > 0",
        given=["0 < c <= 1", "t = 4/c^2"],
    ),
    sides=("the logarithm of the largest possible distance", "the logarithm of the promised distance"),
)
def any_depth(case: Rate) -> Comparison:
    """For any ε > 0 there is a way to choose x such that, for every convex g that dips below −ε, x and g(x) + ξ are at
    total variation distance at least ε/poly(n) from x and f(x) + ξ, up to logarithms."""
    require(0 < case.c <= 1 and case.log_eps >= 1, "0 < c ≤ 1 and ε ≥ e")
    c, t = ball(case.c), ball(case.log_eps)
    return at_least(0, c.log() + t - t.log() / c, "log 1 ≥ log(the promised distance)")
