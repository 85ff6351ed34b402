"""§1: with convexity, one noisy measurement tells g from f."""

from fractions import Fraction

from hypothesis import strategies as st

from verify import Comparison, Effort, Exhibit, Score, Table, at_least, ball, log, require
from verify.convex.instance import Instance
from verify.convex.line.pairs import Pair
from verify.convex.line.picture import picture
from verify.convex.line.strategies import for_narrow_dips, pair_family
from verify.convex.strategies import hard_instances
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.exploration.total_variation import total_variation, total_variation_bounds
from verify.papers.bubeck_eldan.n1_setting import SMALL_EPS, WRONG_MEASURES, Explore
from verify.papers.declaring import auxiliary, supported

DIVISOR = 161


def _improve(start: Instance, score: Score, effort: Effort) -> None:
    for_narrow_dips(SMALL_EPS).improve(start, lambda pair: score(Instance.of_pair(pair)), effort)


def _distance(pair: Pair) -> float:
    return float(total_variation(pair.measure(), *pair.graphs))


def _smallest_distances(case: Instance, effort: Effort) -> list[Exhibit]:
    rows = []
    for text in effort.pick(("1e-1", "1e-4"), ("1e-1", "1e-2", "1e-4", "1e-8"), ("1e-1", "1e-2", "1e-4", "1e-8")):
        eps = Fraction(text)
        family = for_narrow_dips(pair_family(eps=eps, interval=(Fraction(0), Fraction(1))))
        distance = _distance(family.descend(_distance, effort.seed_for(text), effort.pick(120, 300, 10_000)))
        rows.append((text, f"{distance:.4g}", f"{distance * float(log(1 + 1 / eps)) / eps:.3g}"))
    table = Table("The smallest distances found on [0, 1]", ("ε", "distance", "distance·log(1 + 1/ε)/ε"), tuple(rows))
    return [*(picture(case.pair()) if case.dimension == 1 else ()), table]


@supported(
    "be/one-measurement/repaired",
    title="One measurement gives total variation ε/poly(n), for ε ≤ 1",
    source=PAPER.at("§1"),
    latex=r"\mathrm{TV} \ge \frac{\varepsilon}{161\,n^3\log(1+n/\varepsilon)}, \qquad \varepsilon \le 1",
    exists="such a way to choose x",
    adds=["ε ≤ 1"],
    rests_on=["be/theorem-1/any-epsilon", "be/n1-mass", "be/one-measurement/constant"],
    ours=True,
    over=SMALL_EPS.cases().map(Instance.of_pair) | hard_instances(st.integers(2, 3)),
    weight=0.3,
    improve=_improve,
    exhibits=_smallest_distances,
    faults=WRONG_MEASURES,
    sides={"the distance": ("the total variation distance", "the promised distance")},
)
def one_measurement(case: Instance, explore: Explore | None = None) -> Comparison:
    """There is a way to choose x such that, for every convex g that dips below −ε, x and g(x) + ξ are at total
    variation distance at least ε/poly(n) from x and f(x) + ξ, up to logarithms, for a standard normal ξ and ε ≤ 1. We
    test ε/(161·n³·log(1 + n/ε)) on 1-Lipschitz f and g, as in Theorem 1, with the paper's measure if n = 1 and
    otherwise ours."""
    case.require_hypotheses()
    n, eps = case.dimension, case.eps
    require(eps <= 1, "ε ≤ 1")
    bound = ball(eps) / (DIVISOR * n**3 * log(1 + n / eps))
    if n == 1 or explore:
        pair = case.pair()
        return at_least(total_variation((explore or Pair.measure)(pair), *pair.graphs), bound, "the distance")
    low, _ = total_variation_bounds(case, (eps / (8 * n), eps))
    return at_least(low, bound, "the distance, from below")


# N(0, 1) and N(t, 1) are as far apart as N(0, 1) has mass on [−t/2, t/2], where its density is at least that at t/2.
CONSTANT = auxiliary(
    "be/one-measurement/constant",
    f"t*exp(-t^2/8)/sqrt(2*pi) * 1/(8*n^2) >= eps/({DIVISOR}*n^3)",
    given=["0 < eps <= 1", "n >= 1", "t = eps/(8*n)"],
    title="From Theorem 1's gap and mass to the distance",
    source=PAPER.at("§1"),
)
