"""§2: the reduction to a Bayesian game."""

from collections.abc import Callable
from fractions import Fraction

from bandit_algorithms.rationals import Point, identity
from verify import Comparison, Effort, Exhibit, Table, equal, require
from verify.convex.bayesian.limits import require_small
from verify.convex.bayesian.minimax import FiniteGame, Policy, hardest_prior, minimax, safest_policy
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.bayesian.strategies import loss_tables
from verify.papers.declaring import supported

LossTable = tuple[tuple[Point, ...], ...]


def _even(size: int) -> Point:
    return (Fraction(1, size),) * size


def _solution(losses: LossTable, _: Effort) -> list[Exhibit]:
    solved = minimax(losses)
    prior = tuple((str(s), str(weight)) for s, weight in enumerate(solved.prior))
    policy = tuple(
        (str(played + 1), ", ".join(map(str, sequences)), ", ".join(map(str, probabilities)))
        for (played, sequences), probabilities in solved.policy.items()
    )
    return [
        Table(f"The hardest prior: no player has regret below {solved.regret}", ("Sequence", "Probability"), prior),
        Table("The minimax strategy", ("Round", "Sequences still possible", "Probabilities of the actions"), policy),
    ]


@supported(
    "be/minimax",
    title="Minimax regret is Bayesian maximin regret",
    source=PAPER.at("§2"),
    latex=r"\min_{\text{player}} \max_{\ell} \mathbb{E} R_T = \max_{\text{prior}} \min_{\text{player}} \mathbb{E} R_T",
    states={"claim": "R <= sqrt(T) + sum(E(r[t]) for t in 1..T)", "random": "r"},
    rests_on=["be/eq-1", "be/eq-3"],
    caveat="This search tests only that the minimax regret R is a Bayesian regret. Theorem 2 assumes that R is at most "
    "√T + Σ E r_t, for which (1) and (2) are needed too.",
    over=loss_tables(),
    weight=0.5,
    faults={
        "the uniform prior is the hardest": {"adversary": lambda game: _even(len(game.losses))},
        "one sequence is as hard as a prior": {"adversary": lambda game: identity(len(game.losses))[0]},
        "uniform play is minimax": {"player": lambda game: dict.fromkeys(game.states, _even(len(game.actions)))},
    },
    exhibits=_solution,
    sides=("the minimax regret", "the most regret that a prior can force"),
)
def minimax_is_maximin(
    losses: LossTable,
    player: Callable[[FiniteGame], Policy] = safest_policy,
    adversary: Callable[[FiniteGame], Point] = hardest_prior,
) -> Comparison:
    """The least regret that a player can guarantee on every sequence of losses is the most that a prior, known to
    the player, can force. It is tested on finite games: each side solves its own linear program, and its answer is
    then played out exactly.
    """
    require_small(losses)
    require(all(0 <= loss <= 1 for rounds in losses for row in rounds for loss in row), "the losses are in [0, 1]")
    game = FiniteGame(losses)
    return equal(game.worst_regret(player(game)), game.bayes_regret(adversary(game)), "minimax = maximin")
