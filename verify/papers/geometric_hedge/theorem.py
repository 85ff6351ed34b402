"""§2: Theorem 2.1."""

import math
from fractions import Fraction
from functools import lru_cache

from bandit_algorithms.rationals import identity
from verify import Adversary, Effort, Exhibit, Game, Phase, Plot, Points, Setting, regret_bound, simulated
from verify.papers.geometric_hedge import PAPER
from verify.papers.geometric_hedge.horizons import TABLE
from verify.papers.geometric_hedge.support.shapes import Shape, confirmation, hardest_shape
from verify.papers.vacuity import vacuity_plot
from verify.trials.simulation.players import Simulated

DELTA = Fraction(1, 20)
DEFINITIONS = ("L = log(4*n*T)", "ell = log(1/delta)")
GAMMA = "3*n^(3/2)*sqrt(L)/(2*sqrt(T))"
BOUND = "9*n*sqrt(ell)*sqrt(T) + 12*n^(3/2)*sqrt(L)*sqrt(T) + 4*n^(3/2)*ell*(T/L)^(1/4) + 3*n*log(T) + 2*n^2*L"

GHP = Simulated("GHP", times={}, keywords={"delta": float(DELTA)})

E1, E2, BOTH = ((Fraction(x), Fraction(y)) for x, y in [(1, 0), (0, 1), (1, 1)])
BASIS = Points((E1, E2))
NEAR_ZERO = Points((E1, E2, (Fraction(0), Fraction(0))), copies=(1, 1, 100))
LOPSIDED = Points((E1, E2), copies=(100_000, 1))
SKEWED = Points((E1, E2, (Fraction(1, 2), Fraction(-1)), BOTH))


def switch(horizon: int) -> Adversary:
    return Adversary((Phase((E2,), horizon // 20), Phase((E1,))), "e₂ for 5% of the rounds, then e₁")


def tease(horizon: int) -> Adversary:
    """Punishes a learner whose weights swing too fast."""
    level = 1 - Fraction(1.5 * 1.5 * math.sqrt(8 * math.log(8 * horizon) / horizon)).limit_denominator(1000)
    return Adversary((Phase((E1, BOTH), pick="probability", level=level),), "e₁ while p(e₁) < 1 − 1.5γ, else (1, 1)")


@lru_cache(maxsize=1)
def hardest_shapes(effort: Effort) -> list[Shape]:
    dimensions, horizon = effort.pick([2], [2, 3, 5], [1, 2, 3, 4, 5]), effort.pick(50_000, 200_000, 10**6)
    return [hardest_shape(GHP, n, horizon, effort) for n in dimensions]


def setting_of(game: Game, stock: int) -> Setting:
    assert isinstance(game.decisions, Points)
    cost = 1 + len(game.decisions.points) * len(game.decisions.points[0]) / 40
    return Setting(game.decisions, game.horizon, game.name, [game.adversary], stock, cost)


def settings(effort: Effort) -> list[Setting]:
    """All at horizons where the bound is below T. Those that expose the planted faults come first."""
    shapes, longest = hardest_shapes(effort), effort.pick(500_000, 10**7, 10**7)
    return [
        Setting(BASIS, 50_000, "the basis", [switch(50_000)]),
        Setting(NEAR_ZERO, 50_000, "100 points near 0", [Adversary((Phase((E1,)),), "constant e₁")]),
        Setting(LOPSIDED, 50_000, "a lopsided set", [Adversary((Phase((E1,)),), "constant e₁")]),
        Setting(BASIS, 500_000, "the basis", [tease(500_000)], stock=effort.pick(0, 8, None)),
        Setting(SKEWED, 50_000, "a set with a negative coordinate"),
        *(setting_of(shape.game(longest), stock=0) for shape in shapes),
        *(setting_of(shape.game(20_000 * shape.dimension**2), stock=effort.pick(4, 12, 100)) for shape in shapes),
    ]


def exhibits(effort: Effort) -> list[Exhibit]:
    horizons = [10**power for power in range(4, effort.pick(7, 8, 9))]
    confirmed = confirmation(GHP, hardest_shapes(effort), horizons, effort) if effort.seconds_left() > 0 else []
    return [*confirmed, where_it_is_vacuous()]


def where_it_is_vacuous() -> Plot:
    """Each line starts where γ ≤ 1."""
    bounds = {}
    for row in TABLE:
        horizons = [t for power in range(8, 33) if (t := round(10 ** (power / 4))) >= row.runnable]
        learners = {t: GHP.learner_for(Game(Points(identity(row.n)), t, Adversary(()))) for t in horizons}
        bounds[f"n = {row.n}: {row.informative:,}"] = {t: each.tuned_bound or 0 for t, each in learners.items()}
    return vacuity_plot(f"δ = {float(DELTA)}", bounds)


THEOREM = regret_bound(
    "ghp/theorem-2.1",
    GHP,
    text="GeometricHedge.P, with α = 2√(ln(T/δ) + (n/2) ln 4nT), γ = 3n^(3/2)√(ln 4nT) / (2√T) and η = γ/3n².",
    bound=BOUND,
    given=[*DEFINITIONS, f"{GAMMA} < 1", "K^2 <= (4*n*T)^n"],
    regret="high probability",
    failure="4*delta",
    parameters={"delta": DELTA},
    adversary="adaptive",
    decisions="points with basis",
    settings=settings,
    rounds=(1e8, 3.2e9, 6e10),
    batch=8,
    growth=True,
    faults={
        "bonus sign flipped": simulated("GHP", times={"alpha": -1}),
        "identity for C⁻¹": simulated("GHP", identity_for_inverse=True),
        "η/100": simulated("GHP", times={"eta": 1 / 100}),
        "η×100": simulated("GHP", times={"eta": 100}),
        "γ = 0, and with it η = 0": simulated("GHP", gamma=0),
        "γ = 0, with η as it was": simulated("GHP", times={"gamma": 0}),
        "uniform play on the basis": simulated("GHP", gamma=1),
    },
    exhibits=exhibits,
    title="Theorem 2.1: the regret of GeometricHedge.P",
    source=PAPER.at("Theorem 2.1"),
    headline=True,
    caveat="This is the 2007 report: its COLT 2008 successor keeps the spanner's term and replaces Lemma 3.2. The "
    "simulations have δ = 0.05 and n ≤ 5. D is finite; a continuous one costs the grid's √(nT) more.",
    rests_on=[
        "ghp/theorem-2.1/general",
        "ghp/discretisation",
        "ghp/distribution",
        "ghp/eq-15",
        "ghp/eq-16",
        "ghp/alpha-choice",
        "ghp/combined",
        "ghp/plug-eta-alpha",
        "ghp/plug-gamma",
        "ghp/final-step",
    ],
    expect="supported",
)
