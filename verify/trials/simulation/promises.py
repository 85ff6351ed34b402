"""What an algorithm's theorem promises in the game that is simulated."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from bandit_algorithms.rationals import identity
from verify.checker.bounds import terms_of
from verify.checker.games import check_game, is_fixed
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Arms, ConvexSet, Game, Points, action_count
from verify.claims.trials import TrialStatement
from verify.trials.families.room import steepest_gradient
from verify.trials.options import game_constants, tied_constants
from verify.trials.simulation.chosen_game import ChosenGame

Theorems = Callable[[str], TrialStatement | None]
"""The catalogue's regret bound of this id."""

NOT_TUNED = "The bound is for the theorem's parameters, and does not cover these."
SIGMA_IN_RANGE = Fraction(1, 2)
"""Any gain in [0, 1] is subgaussian with this σ."""


def bound_and_promise(
    theorem: TrialStatement, chosen: ChosenGame, rank: int, *, is_random: bool
) -> tuple[float | None, str]:
    """A learner with a `rank` plays any finite set in the coordinates of a spanner, and its theorem speaks of those."""
    game = chosen.game
    if rank:
        theorem = replace(theorem, decisions=game.decisions, gains=chosen.statement.gains)
        theorem = replace(theorem, bernoulli=chosen.statement.bernoulli)
    try:
        _check_kind(theorem, game)
        # A bound on the whole regret covers the regret against one action, which is what is played.
        check_game(theorem, replace(game, against=None) if theorem.regret == "high probability" else game)
        terms = (
            terms_of(replace(theorem, decisions="points"), _spanned(game, rank)) if rank else terms_of(theorem, game)
        )
    except (Rejected, BadInput) as objection:
        return None, f"The bound does not cover this game: {objection}."
    if terms.order:
        return None, "Its bound gives only an order of growth."
    is_random = is_random or bool(game.noise) or not is_fixed(game.adversary)
    return float(terms.bound), promise_of(terms.vacuous, float(terms.failure or 0), is_random=is_random)


def _spanned(game: Game, rank: int) -> Game:
    """With the sizes that a bound may name: as many points, in this many dimensions."""
    basis, copies = identity(rank), (action_count(game.decisions) - rank + 1, *[1] * (rank - 1))
    return Game(Points(basis, copies), game.horizon, Adversary((Phase(basis[:1]),)))


def for_this_game(theorem: TrialStatement, chosen: ChosenGame, values: Mapping[str, Any]) -> TrialStatement:
    """Where a theorem holds for any noise, switches, gradients or parameters, the catalogue tests one value of each."""
    game, played = chosen.game, chosen.statement
    changes: dict[str, Any] = {"noise": theorem.noise and played.noise}
    if theorem.switches is not None:
        changes["switches"] = played.switches or theorem.switches
    if isinstance(game.decisions, ConvexSet) and "G" in theorem.parameters:
        changes["gradient"] = steepest_gradient(game) or Fraction(1)
    if not isinstance(game.decisions, Arms):
        changes["bernoulli"] = played.bernoulli
        changes["gains"] = min(theorem.gains[0], played.gains[0]), max(theorem.gains[1], played.gains[1])
    statement = replace(theorem, **changes)
    numbers = {key: Fraction(repr(float(value))) for key, value in values.items()}
    numbers |= {key: ({"sigma": SIGMA_IN_RANGE} | game_constants(statement))[key] for key in tied_constants(theorem)}
    return replace(statement, parameters={key: numbers.get(key, x) for key, x in theorem.parameters.items()})


def _check_kind(theorem: TrialStatement, game: Game) -> None:
    for differs, reason in (
        (theorem.noise != game.noise, "it is not for Gaussian rewards"),
        (theorem.delay != game.delay, "it allows no delay"),
        (theorem.dynamic != game.dynamic, f"it is {'for' if theorem.dynamic else 'not for'} dynamic regret"),
    ):
        if differs:
            raise Rejected(reason)


def promise_of(is_vacuous: bool, failure: float, *, is_random: bool) -> str:
    if is_vacuous or failure >= 1:
        return f"The bound says nothing {'at this horizon' if failure < 1 else 'for this delta'}."
    if failure:
        return f"The bound holds in each trial with probability at least {1 - failure:.12g}."
    if not is_random:
        return "It draws no random numbers, and the bound always holds."
    return "The bound is on the expected regret, so single trials may exceed it."
