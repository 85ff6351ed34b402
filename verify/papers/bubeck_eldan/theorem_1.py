"""Theorem 1 in any dimension. For n ≥ 2 the paper gives no measure, so the sublevel measure stands in."""

from fractions import Fraction
from functools import partial
from random import Random

from flint import arb

from bandit_algorithms.convex.bodies import Polyhedral
from verify import Bracket, Comparison, Effort, Score, above, at_least, ball, log, require
from verify.convex.instance import Instance
from verify.convex.line.strategies import hard_pairs, pair_family
from verify.convex.masses.gap_mass import sublevel_bound, sublevel_threshold
from verify.convex.strategies.instances import Threshold, hard_instances
from verify.convex.worst_case_g.corner_cuts import CornerCut, corner_simplex, cube, hardest_cut
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.exploration.scaling import MassOf, instance_mass
from verify.papers.bubeck_eldan.exploration.wrong_measures import WRONG_MEASURES
from verify.papers.bubeck_eldan.general.strategy import IN_EVERY_ROUND
from verify.papers.bubeck_eldan.theorem_1_figures import constants, picture_and_exponents
from verify.papers.declaring import auxiliary, supported

C = Fraction(1, 12)
FAULTS = {name: {"mass_of": mass_of} for name, mass_of in WRONG_MEASURES.items()}
LATEX = (
    r"\mu\left(\left\{x \in K : |f(x)-g(x)| > \frac{c}{n^{7.5}\log(1+n/\varepsilon)}\max(\varepsilon, f(x))"
    r"\right\}\right) > \frac{c}{n^3\log(1+n/\varepsilon)}"
)


def mass_bound(c: Fraction, n: int, eps: Fraction) -> arb:
    return ball(c) / (n**3 * log(1 + n / eps))


def thresholds(n: int, eps: Fraction) -> tuple[Fraction, Fraction]:
    """Short rationals on either side of c/(n^7.5·log(1 + n/ε))."""
    exact = ball(C) / (n**7 * ball(n).sqrt() * log(1 + n / eps))
    near = Fraction(f"{float(exact):.7g}")
    low, high = near * Fraction(999_999, 1_000_000), near * Fraction(1_000_001, 1_000_000)
    require(ball(low) < exact < ball(high), "the threshold is enclosed")
    return low, high


def lower_threshold(n: int, eps: Fraction) -> Fraction:
    return thresholds(n, eps)[0]


def search_corners(threshold: Threshold, start: Instance, score: Score, effort: Effort) -> None:
    """Search the corner cuts in each dimension: at a tiny ε, where wrong measures lose most, and at the largest."""
    rng, steps = Random(effort.seed_for("corner cuts")), effort.pick(12, 120, 3000)

    def margin(body: Polyhedral, eps: Fraction, cut: CornerCut) -> float:
        return score(cut.build(body, eps, threshold(body.dimension, eps)))

    for n in effort.pick((2, 3, 5), (2, 3, 5, 10), (2, 3, 4, 5, 7, 10)):
        for eps in (Fraction(1, 10**12), Fraction(1)):
            hardest_cut(partial(margin, cube(n) if n == 3 else corner_simplex(n), eps), steps * 4 // n**2, rng)


def search_corners_and_line(start: Instance, score: Score, effort: Effort) -> None:
    search_corners(lower_threshold, start, score, effort)
    evaluations = effort.pick(100, 600, 10_000)
    pair_family().descend(lambda pair: score(Instance.of_pair(pair)), effort.seed_for("line"), evaluations)


@supported(
    "be/our-measure",
    over=hard_instances(),
    improve=partial(search_corners, sublevel_threshold),
    faults=FAULTS,
    exhibits=picture_and_exponents,
    weight=0.7,
    latex=r"\mu\left(\left\{x \in K : |f(x)-g(x)| > \frac{\max(\varepsilon, f(x))}{8n}\right\}\right)"
    r" \ge \frac{1}{8n^2\log(1+n/\varepsilon)}",
    title="A measure for n ≥ 2 on the sublevel sets of f, without a proof",
    caveat="Its threshold must fall with n: be/cone-measure/ladder-fails shows that 1/8 fails from n = 600.",
    source=PAPER.at("Theorem 1, for which the paper gives no measure if n ≥ 2"),
    ours=True,
    sides=("the mass μ(A)", "1/(8n² log(1 + n/ε))"),
)
def sublevel_measure(case: Instance, mass_of: MassOf | None = None) -> Comparison:
    """This measure and this bound are ours, not the paper's. Let n ≥ 2 and ε ≤ 1. Spread mass evenly over a minimiser
    of f and its sublevel sets, from 1 down to ε/(16n) above the minimum and n to each halving; make each set's share
    half uniform and half cone measure on its boundary. Then for every g of Theorem 1, the set where |f − g| exceeds
    max(ε, f)/(8n) has mass at least 1/(8n² log(1 + n/ε))."""
    case.require_hypotheses()
    n, eps = case.dimension, case.eps
    require(n >= 2 and eps <= 1, "n ≥ 2 and ε ≤ 1")
    mass_of = mass_of or _mass_beside(sublevel_bound(n, eps))
    return at_least(mass_of(case, sublevel_threshold(n, eps)), sublevel_bound(n, eps), "μ(A) ≥ 1/(8n² log(1 + n/ε))")


sublevel_constant = auxiliary(
    "be/our-constant",
    "1/(12 * n^(15/2) * log(1 + n/eps)) < 1/(8*n), 1/(12 * n^3 * log(1 + n/eps)) < 1/(8 * n^2 * log(1 + n/eps))",
    given=["n >= 1", "0 < eps <= 1"],
    title="With c = 1/12, Theorem 1 asks less than §3 and the sublevel measure give",
    source=PAPER.at("Theorem 1, which names no constant"),
)


@supported(
    "be/theorem-1/repaired",
    over=hard_pairs().map(Instance.of_pair) | hard_instances(threshold=lower_threshold),
    improve=search_corners_and_line,
    faults=FAULTS,
    exhibits=constants,
    weight=0.5,
    exists="a constant c and a measure μ",
    latex=LATEX + r", \qquad \varepsilon \le 1",
    title="Theorem 1, for ε ≤ 1",
    source=PAPER.at("Theorem 1"),
    rests_on=["be/cone-measure", "be/cone-measure/theorem-1", "be/n1-mass/repaired", "be/our-constant"],
    headline=True,
    caveat="For n ≥ 2 this paper has no proof. The cone measure has one, whose geometric steps a machine has only "
    "tested. This claim's own search uses the sublevel measure, which has none.",
    adds=["ε ≤ 1"],
    discharges=["be/n1-mass/repaired"],
    states=IN_EVERY_ROUND,
    sides=("the mass μ(A)", "c/(n³ log(1 + n/ε))"),
)
def repaired(case: Instance, mass_of: MassOf | None = None) -> Comparison:
    """Theorem 1 holds for ε ≤ 1. We test it with c = 1/12, the paper's measure for n = 1, and ours for n ≥ 2."""
    case.require_hypotheses()
    n, eps = case.dimension, case.eps
    require(eps <= 1, "ε ≤ 1")
    mass_of = mass_of or (_paper_mass if n == 1 else _mass_beside(mass_bound(C, n, eps)))
    low, high = thresholds(n, eps)
    mass = mass_of(case, high)
    if isinstance(mass, Bracket):
        more = mass_of(case, low)
        mass = Bracket(mass.low, more.high if isinstance(more, Bracket) else Fraction(1))
    return above(mass, mass_bound(C, n, eps), "μ(A) > c/(n³ log(1 + n/ε))")


def _mass_beside(bound: arb) -> MassOf:
    """A sampled mass that is clearly twice the bound needs no more digits."""
    return partial(instance_mass, enough=2 * float(bound))


def _paper_mass(case: Instance, threshold: Fraction) -> Bracket:
    mass = case.pair().mass(threshold=threshold, strict=True)
    return Bracket(mass, mass)
