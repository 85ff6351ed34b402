"""§2.2, Step 3: the regret and the information of the two points."""

from collections.abc import Callable

from bandit_algorithms.bayesian.posterior import Play
from bandit_algorithms.bayesian.two_point import Outlook, Probe, find_probe, step_1, step_3
from verify import Comparison, Comparisons, at_least, equal
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.cases import Position
from verify.papers.bubeck_eldan.bayesian.searches import HARD_POSITIONS
from verify.papers.bubeck_eldan.bayesian.strategies import positions
from verify.papers.bubeck_eldan.two_point import exploring, on_positions
from verify.papers.declaring import proved, supported

STEP_3 = PAPER.at("§2.2, Step 3")
Mixing = Callable[[Outlook, Probe], Play]


def _half_as_often(outlook: Outlook, probe: Probe) -> Play:
    return step_3(outlook, Probe(probe.point, probe.good_for, probe.mass / 2))


@supported(
    "be/step-3-regret",
    title="Step 3: the regret of the two points",
    source=STEP_3,
    latex=r"\mathbb{E}\, r(X) = |L| + \alpha(J) f(\bar x)",
    rests_on=["be/eq-3"],
    over=positions(),
    examples=HARD_POSITIONS,
    weight=0.4,
    faults={"x̄ is played half as often": {"mix": _half_as_often}, "L in place of |L|": {"sign": -1}},
    sides=("the expected regret", "|L| + α(J) f(x̄)"),
)
def regret_of_two_points(case: Position, mix: Mixing = step_3, sign: int = 1) -> Comparison:
    """Playing x̄ with probability α(J), and otherwise x*, has expected regret |L| + α(J) f(x̄)."""
    outlook = exploring(case)
    posterior, probe = outlook.posterior, find_probe(outlook, step_1(outlook))
    height = posterior.mean_loss(probe.point[None])[0] - outlook.floor
    regret = posterior.appraise(mix(outlook, probe))[0]
    return equal(regret, sign * outlook.shortfall + probe.mass * height, "E r = |L| + α(J) f(x̄)")


@on_positions(
    "be/step-3-information",
    title="Step 3: the information of the two points",
    source=STEP_3,
    latex=r"\sqrt{\mathbb{E} v(X)} \ge \sqrt{\alpha(J) v(\bar x)} \ge \sqrt{\alpha(J) \sum_{i \in J} \alpha_i"
    r" (f_i(\bar x) - f(\bar x))^2} \ge \frac{c\, \alpha(J) \max(\varepsilon, f(\bar x))}"
    r"{n^{7.5} \log(1 + n/\varepsilon)}",
    rests_on=["be/eq-3", "be/eq-8"],
    weight=0.4,
    faults={"x̄ is played half as often": {"mix": _half_as_often}, "√α(J) in the last term": {"power": 1}},
    sides={
        "the first relation": ("the expected information", "α(J)·v(x̄)"),
        "the second relation": ("α(J)·v(x̄)", "the part of it that comes from J"),
        "the third relation": ("the part of α(J)·v(x̄) that comes from J", "α(J)² times the least squared gap in J"),
    },
)
def information_of_two_points(case: Position, mix: Mixing = step_3, power: int = 2) -> Comparisons:
    """The root of the expected information is at least α(J) max(ε, f(x̄)) times the threshold of (8), by way of the
    two middle terms of the display. The test compares their squares, with the largest c for which (8) holds.
    """
    outlook = exploring(case)
    posterior, eps = outlook.posterior, step_1(outlook)
    probe = find_probe(outlook, eps)
    x = probe.point[None]
    gaps = (posterior.conditional_losses(x)[:, 0] - posterior.mean_loss(x)[0])[probe.good_for]
    expected = posterior.appraise(mix(outlook, probe))[1]
    at_probe = probe.mass * posterior.regret_and_information(x)[1][0]
    within = probe.mass * (posterior.alpha[probe.good_for] @ gaps**2)
    return (
        at_least(expected, at_probe, "the first relation"),
        at_least(at_probe, within, "the second relation"),
        at_least(within, probe.mass**power * abs(gaps).min() ** 2, "the third relation"),
    )


mass_repaired = proved(
    "be/step-3-mass/repaired",
    "alpha_J >= c*L/(2*epsilon*n^3*log(1 + n/epsilon)*log(2/L))",
    given=[
        "n >= 1",
        "c > 0",
        "0 < L",
        "L <= 1",
        "L/2 <= epsilon",
        "epsilon <= 1",
        "alpha_I >= L/(2*log(2/L)*epsilon)",
        "alpha_J >= c*alpha_I/(n^3*log(1 + n/epsilon))",
    ],
    integers=["n"],
    title="Step 3: the lower bound on α(J), with log(2/|L|) as one of its logarithms",
    source=STEP_3,
    rests_on=["be/eq-7", "be/eq-8"],
)
