"""The value of a typed regret bound in one game, beside what that game allows."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, ctx

from verify.checker import games
from verify.checker.curves import comparator_norm
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Contexts, ConvexSet, Game, Space, action_count, dimension_of
from verify.claims.models import Model
from verify.claims.trials import TrialStatement
from verify.maths.asymptotics import check_orders, orders_in, with_constant
from verify.maths.evaluation import Undefined, at_rising_precision
from verify.maths.grammar import NAME, parse_given, parse_term
from verify.maths.models import ModelEvaluator
from verify.maths.operators import is_proposition
from verify.maths.printing import to_text
from verify.maths.problem import written_out_definitions
from verify.maths.reals import ball, rational
from verify.maths.terms import ONE, Definition, Entry, Expression, Sequent
from verify.maths.values import Unknown
from verify.maths.walking import check_size, parts, substitute, variables_of

PRECISION = 128
MAX_GIVEN = 50
MAX_BOUND = 10**300
GAME_VARIABLES = ("T", "K", "n", "d", "D", "D_inf", "Delta", "U")
_NO_CONDITIONS = Sequent((), (), (), {})


@dataclass(frozen=True)
class Formulas:
    """With the definitions substituted."""

    bound: Expression
    failure: Expression | None
    conditions: tuple[Expression, ...]
    order: str
    """`O` or `Otilde` if the bound hides constants, which `bound` takes to be 1. Otherwise empty."""


@dataclass(frozen=True)
class Terms:
    game: Game
    bound: arb
    failure: arb | None
    """How often a trial may exceed the bound. None if the bound is on the mean."""
    least: Fraction
    most: Fraction
    rounding: Fraction
    """Taken off every value before it counts against the bound."""
    vacuous: bool
    breakable: bool
    """Some learner's regret in this game could be above the bound."""
    order: str


def game_variables(statement: TrialStatement) -> tuple[str, ...]:
    """The names that its games give values to."""
    if statement.decisions == "arms" or isinstance(statement.decisions, Arms):
        return "T", "K", "Delta"
    if statement.decisions == "contexts" or isinstance(statement.decisions, Space | Contexts):
        return "T", "n", "d", "U" if isinstance(statement.decisions, Space) else "K"
    is_convex = statement.decisions in ("convex", "balls") or isinstance(statement.decisions, ConvexSet)
    return ("T", "n", "d", "D", "D_inf") if is_convex else ("T", "K", "n", "d", "Delta")


def read_formulas(statement: TrialStatement) -> Formulas:
    if misnamed := [name for name in statement.parameters if not NAME.fullmatch(name)]:
        raise BadInput(f"{misnamed[0]!r:.60} cannot name a parameter")
    if taken := set(statement.parameters) & set(game_variables(statement)):
        raise BadInput(f"{min(taken)} is set by the game, and cannot be a parameter")
    failure = statement.failure if statement.is_high_probability else None
    return _read(statement.bound or "0", failure, statement.given, (*game_variables(statement), *statement.parameters))


@lru_cache(maxsize=64)
def _read(bound: str, failure: str | None, given: tuple[str, ...], names: tuple[str, ...]) -> Formulas:
    if len(given) + len(names) > MAX_GIVEN + len(GAME_VARIABLES):
        raise BadInput(f"a regret bound may have at most {MAX_GIVEN} conditions and parameters")
    values = written_out_definitions([x for x in map(parse_given, given) if isinstance(x, Definition)])
    if twice := values.keys() & set(names):
        raise BadInput(f"{min(twice)} has a value already, and cannot be defined")

    def expanded(text: str, kind: str = "n") -> Expression:
        check_size(term := substitute(parse_term(text, kind), values))
        if unknown := set(variables_of(term)) - set(names):
            raise BadInput(f"in {text:.80}: {min(unknown)} has no value")
        return term

    conditions = tuple(expanded(text, "p") for text in given if not isinstance(parse_given(text), Definition))
    check_orders([term := expanded(bound)], 1)
    chance = None if failure is None else expanded(failure)
    return Formulas(with_constant(term, ONE, ONE), chance, conditions, max(orders_in(term), default=""))


def value_in(statement: TrialStatement, game: Game, term: Expression) -> Any:
    """A ball, or for a proposition whether it holds. Raises `BadInput` if there is none."""
    names = {*variables_of(term), *(f"{part.name}[]" for part in parts(term) if isinstance(part, Entry))}
    model = Model(_values(statement, game, names))
    if lacking := names - {head.replace("[1]", "[]") for head in model.values}:
        needs = "a stochastic game with a gap" if "g_norm[]" not in lacking else "a game that fixes it"
        raise BadInput(f"{min(lacking)} has no value here: it needs {needs}")
    question = ModelEvaluator.holds if is_proposition(term) else lambda evaluator, x: arb(evaluator.value(x))
    try:
        return at_rising_precision(lambda: question(ModelEvaluator(_NO_CONDITIONS, model), term), (256, 4096))
    except (Undefined, Unknown) as error:
        raise BadInput(f"{to_text(term):.80} has no value at T = {game.horizon:,}: {error}") from None


def _values(statement: TrialStatement, game: Game, names: set[str]) -> dict[str, str]:
    """Of a game's variables and families, as far as they are asked for. Actions are numbered from the best down."""
    decisions = game.decisions
    numbers: dict[str, int | Fraction] = {**statement.parameters, "T": game.horizon}
    values: dict[str, str] = {}
    if not isinstance(decisions, Arms):
        numbers["n"] = numbers["d"] = dimension_of(decisions)
    if isinstance(decisions, Space):
        numbers["U"] = comparator_norm(game)
    elif isinstance(decisions, ConvexSet):
        values["D"] = f"sqrt({rational(games.squared_diameter(decisions))})"
        numbers["D_inf"] = games.width_of(decisions)
    else:
        numbers["K"] = sum(getattr(decisions, "copies", ())) or action_count(decisions)
    if "Delta" in names and (gap := games.least_gap(game)):
        numbers["Delta"] = gap
    for i, mean in enumerate(means := games.mean_gains(game) if names & {"Delta[]", "mu[]"} else [], 1):
        numbers |= {f"mu[{i}]": mean, f"Delta[{i}]": means[0] - mean}
    for i, square in enumerate(games.gradient_squares(game) if "g_norm[]" in names else [], 1):
        values[f"g_norm[{i}]"] = f"sqrt({rational(square)})"
    return values | {name: str(rational(x)) for name, x in numbers.items()}


def check_conditions(statement: TrialStatement, game: Game) -> None:
    """Raises `BadInput` unless the game meets them."""
    for condition in read_formulas(statement).conditions:
        if not value_in(statement, game, condition):
            raise BadInput(f"the condition {to_text(condition)} is not met at T = {game.horizon:,}")


def terms_of(statement: TrialStatement, game: Game, sizes: Mapping[str, Expression] | None = None) -> Terms:
    """For a game that `check_game` has passed. Raises `BadInput` if the bound does not apply to it.

    `sizes` stand in the bound in place of the game's own.
    """

    def value(term: Expression) -> Any:
        return value_in(statement, game, substitute(term, sizes) if sizes else term)

    check_conditions(statement, game)
    formulas, where = read_formulas(statement), f"at T = {game.horizon:,}"
    with ctx.workprec(PRECISION):
        bound = ball(statement.scale) * value(formulas.bound)
        failure = None if formulas.failure is None else value(formulas.failure)
        if not (statement.scale > 0 and abs(bound) < MAX_BOUND and (failure is None or failure >= 0)):
            raise BadInput(f"{where} the bound is beyond {MAX_BOUND:.0e}, or its scale or probability is negative")
        least, most = games.regret_range(statement, game)
        rounding = games.rounding_allowance(statement, game)
        says_something = bound < games.trivial_bound(statement, game) and (failure is None or failure < 1)
        vacuous = not (says_something or formulas.order)
        breakable = not vacuous and (0 if formulas.order else bound) < ball(most - rounding)
        return Terms(game, bound, failure, least, most, rounding, vacuous, breakable, formulas.order)
