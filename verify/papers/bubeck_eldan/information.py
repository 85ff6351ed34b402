"""§2.1: regret, information and their ratio."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from flint import arb
from hypothesis import strategies as st

from bandit_algorithms.arrays import Array, as_fraction, as_point
from bandit_algorithms.bayesian.posterior import Posterior
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.rationals import Point
from verify import Comparison, Comparisons, Effort, Score, at_most, ball, equal, log, require, sqrt
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.cases import BayesianMatch, Position
from verify.papers.bubeck_eldan.bayesian.searches import HARD_MATCHES, simulating, simulations_of, tighten_coins
from verify.papers.bubeck_eldan.bayesian.strategies import coin_matches, matches, points_in, positions
from verify.papers.declaring import supported


@dataclass(frozen=True)
class Query:
    moment: Position
    x: Point

    def in_words(self) -> str:
        return "{moment}. Let x = {x}"


def _queries(moment: Position) -> st.SearchStrategy[Query]:
    assert isinstance(moment.prior.body, Box)
    return st.builds(Query, st.just(moment), points_in(moment.prior.body))


def _by_definition(posterior: Posterior, x: Point) -> tuple[Fraction, Fraction]:
    """(2), as sums over every member and every shock."""
    game, regret = posterior.game, Fraction(0)
    chances: dict[Point, Fraction] = defaultdict(Fraction)
    losses: dict[Point, Fraction] = defaultdict(Fraction)
    for weight, phase, i in zip(posterior.weights, posterior.stage.phases, game.optimum_of, strict=True):
        best = as_point(game.optima[i])
        here, there = phase.loss.bounds(x)[0], phase.loss.bounds(best)[0]
        for shock in phase.shocks if weight else ():
            chance = as_fraction(weight) * shock.probability
            regret += chance * (here - there)
            chances[best] += chance
            losses[best] += chance * (here + shock.size)
    return regret, sum(losses[best] ** 2 / chances[best] for best in chances) - sum(losses.values(), Fraction(0)) ** 2


@supported(
    "be/eq-3",
    title="(3): r and v in terms of f and the f_i",
    source=PAPER.at("(2), (3)"),
    latex=r"r_t(x) = f_t(x) - \sum_i \alpha_{i,t} f_{i,t}(\bar x_i), \quad"
    r" v_t(x) = \sum_i \alpha_{i,t} (f_t(x) - f_{i,t}(x))^2",
    over=positions().flatmap(_queries),
    weight=0.5,
    faults={
        "f in place of f_i": {"at_optima": lambda posterior: posterior.mean_loss(posterior.optima)},
        "α squared in v": {"power": 2},
    },
    sides={"r": ("the expected regret r", "its formula in (3)"), "v": ("the variance v", "its formula in (3)")},
)
def two_forms(
    case: Query, at_optima: Callable[[Posterior], Array] = lambda posterior: posterior.best_losses, power: int = 1
) -> Comparisons:
    """The expected regret r of a point, and the variance v of its mean loss given the optimum, are as in (3)."""
    posterior = case.moment.posterior()
    require(posterior.game.body.contains(case.x), "x is in the body")
    regret, information = _by_definition(posterior, case.x)
    x, alpha = posterior.game.array([case.x]), posterior.alpha
    f, f_i = posterior.mean_loss(x)[0], posterior.conditional_losses(x)[:, 0]
    return equal(regret, f - alpha @ at_optima(posterior), "r"), equal(information, alpha**power @ (f - f_i) ** 2, "v")


def _coins_then_large_games(case: BayesianMatch, score: Score, effort: Effort) -> None:
    tighten_coins(case, score, effort)
    simulating("curious")(case, score, effort)


@supported(
    "be/lemma-3",
    title="Lemma 3: information adds up to at most ½ log K",
    source=PAPER.at("Lemma 3"),
    latex=r"\mathbb{E} \sum_{t=1}^T v_t(x_t) \le \tfrac12 \log K",
    states={"claim": "sum(E(v[t]) for t in 1..T) <= log(K)/2", "random": "v"},
    over=coin_matches("curious", "thompson") | matches("curious", "thompson", "ids", horizons=(64, 36, 25)),
    weight=0.4,
    improve=_coins_then_large_games,
    faults={"0.45 in place of ½": {"factor": Fraction(9, 20)}, "¼ in place of ½": {"factor": Fraction(1, 4)}},
    exhibits=simulations_of("curious"),
    sides=("the expected sum of v_t(x_t)", "½ log K"),
)
def accumulated_information(case: BayesianMatch, factor: Fraction = Fraction(1, 2)) -> Comparison:
    """Whatever the prior and the strategy, the expected sum of v_t(x_t) is at most half the logarithm of the
    number of points in the net.
    """
    played = case.expectations()
    return at_most(played.total_information(), ball(factor) * log(played.game.net.size), "E Σ v ≤ ½ log K")


def regret_bound(constant: arb, horizon: int, size: int, roots: int = 2, power: Fraction = Fraction(1, 2)) -> arb:
    """2√T + C√((T/2) log K)."""
    return roots * sqrt(horizon) + constant * sqrt(log(size) / 2) * ball(horizon) ** ball(power)


regret_step = partial(
    supported,
    weight=0.3,
    examples=HARD_MATCHES,
    faults={"√T in place of 2√T": {"roots": 1}, "Cauchy–Schwarz without its √T": {"power": Fraction(0)}},
    sides=("the expected regret", "2√T + C√((T/2) log K)"),
)
_CONCLUSION = r" \Rightarrow \mathbb{E} R_T \le 2\sqrt{T} + C \sqrt{\tfrac{T}{2} \log K}"


@regret_step(
    "be/eq-4",
    title="(4): regret from information, in sum",
    source=PAPER.at("(4)"),
    latex=r"\mathbb{E} \sum_t r_t(x_t) \le \sqrt{T} + C \sum_t \sqrt{\mathbb{E} v_t(x_t)}" + _CONCLUSION,
    rests_on=["be/eq-1", accumulated_information.id],
    over=matches("thompson", "timid", "ids", "curious"),
    improve=simulating("thompson"),
    exhibits=simulations_of("thompson"),
)
def regret_from_total(case: BayesianMatch, roots: int = 2, power: Fraction = Fraction(1, 2)) -> Comparison:
    """If the expected sum of r_t(x_t) is at most √T + C Σ √(E v_t(x_t)), the expected regret is at most
    2√T + C√((T/2) log K). Each game is tested with the least C ≥ 0 for which the premise holds.
    """
    played = case.expectations()
    regret, constant = sum(played.regrets), arb(0)
    if regret > 0 and regret**2 > case.horizon:
        require(any(played.informations), "some C meets the premise")
        constant = (ball(regret) - sqrt(case.horizon)) / sum(map(sqrt, played.informations))
    bound = regret_bound(constant, case.horizon, played.game.net.size, roots, power)
    return at_most(played.bayesian_regret(), bound, "E R_T ≤ 2√T + C√((T/2) log K)")


@regret_step(
    "be/eq-5",
    title="(5): regret from information, round by round",
    source=PAPER.at("(5)"),
    latex=r"\mathbb{E}_t r_t(x_t) \le \tfrac{1}{\sqrt{T}} + C \sqrt{\mathbb{E}_t v_t(x_t)}\ \forall t" + _CONCLUSION,
    rests_on=[regret_from_total.id],
    over=matches("thompson", "timid", "two-point", "ids"),
    improve=simulating("two-point"),
    exhibits=simulations_of("two-point"),
)
def regret_from_rounds(case: BayesianMatch, roots: int = 2, power: Fraction = Fraction(1, 2)) -> Comparison:
    """If after every history E_t r_t(x_t) is at most 1/√T + C√(E_t v_t(x_t)), the expected regret is at most
    2√T + C√((T/2) log K). Each game is tested with the least C ≥ 0 for which the premise holds.
    """
    played, constant = case.expectations(), arb(0)
    for node in played.nodes:
        if node.regret > 0 and node.regret**2 * case.horizon > 1:
            require(node.information > 0, "some C meets the premise")
            constant = constant.max((ball(node.regret) - 1 / sqrt(case.horizon)) / sqrt(node.information))
    bound = regret_bound(constant, case.horizon, played.game.net.size, roots, power)
    return at_most(played.bayesian_regret(), bound, "E R_T ≤ 2√T + C√((T/2) log K)")
