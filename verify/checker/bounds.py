"""The value of a typed regret bound in one game, beside what that game allows."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb, ctx

from verify.checker.games import least_gap, regret_range, rounding_allowance, squared_diameter, trivial_bound
from verify.claims.errors import BadInput
from verify.claims.games import ConvexSet, Game, action_count, dimension_of
from verify.claims.trials import TrialStatement
from verify.maths.evaluation import Undefined, Unknown, evaluate, holds
from verify.maths.printing import to_text
from verify.maths.reals import ball
from verify.maths.terms import Apply, Expression, Number, Relation, Variable
from verify.maths.walking import check_size, substitute, substitute_in, variables_of
from verify.syntax.parser import parse_clauses, parse_expression

PRECISION = 128
MAX_GIVEN = 50
MAX_BOUND = 10**300
GAME_VARIABLES = ("T", "K", "n", "d", "D", "Delta")


@dataclass(frozen=True)
class Formulas:
    """With the definitions substituted."""

    bound: Expression
    failure: Expression | None
    conditions: tuple[Relation, ...]
    names: tuple[str, ...]
    """All that may be typed."""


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


def read_formulas(statement: TrialStatement) -> Formulas:
    failure = statement.failure if statement.regret == "high probability" else None
    return _read(statement.bound, failure, statement.given, tuple(statement.parameters))


@lru_cache(maxsize=64)
def _read(bound: str, failure: str | None, given: tuple[str, ...], parameters: tuple[str, ...]) -> Formulas:
    if len(given) + len(parameters) > MAX_GIVEN:
        raise BadInput(f"a regret bound may have at most {MAX_GIVEN} conditions and parameters")
    if taken := set(parameters) & set(GAME_VARIABLES):
        raise BadInput(f"{min(taken)} is set by the game, and cannot be a parameter")
    names = [*GAME_VARIABLES, *parameters]
    values: dict[str, Expression] = {}
    conditions = []
    for text in given:
        clauses = parse_clauses(text, standing=names, declared=names)
        for relation in clauses.relations:
            new = to_text(relation.left) if isinstance(relation.left, Variable) else ""
            defines = relation in clauses.definitions and new and new not in names
            if unknown := set(variables_of(relation.right if defines else relation)) - set(names):
                raise BadInput(f"in {text!r}: {min(unknown)} is not defined before it is used")
            if defines:
                names.append(new)
                values[new] = substitute(relation.right, values)
                check_size(values[new])
            else:
                conditions.append(substitute_in(relation, values))
    limit = substitute(parse_expression(bound, names), values)
    chance = None if failure is None else substitute(parse_expression(failure, names), values)
    check_size(limit, chance or limit, *(side for each in conditions for side in (each.left, each.right)))
    return Formulas(limit, chance, tuple(conditions), tuple(names))


def variables_in(statement: TrialStatement, game: Game) -> dict[str, int | Fraction | Expression]:
    size = dimension_of(game.decisions)
    point: dict[str, int | Fraction | Expression] = {**statement.parameters, "T": game.horizon, "n": size, "d": size}
    if isinstance(game.decisions, ConvexSet):
        point["D"] = Apply("sqrt", (Number(squared_diameter(game.decisions)),))
    else:
        point["K"] = sum(getattr(game.decisions, "copies", ())) or action_count(game.decisions)
    if gap := least_gap(game):
        point["Delta"] = gap
    return point


def terms_of(statement: TrialStatement, game: Game) -> Terms:
    """For a game that `check_game` has passed. Raises `BadInput` if the bound does not apply to it."""
    formulas, point = read_formulas(statement), variables_in(statement, game)
    where = f"at T = {game.horizon:,}"
    if lacking := set(variables_of(formulas.bound, formulas.failure or formulas.bound, *formulas.conditions)) - set(
        point
    ):
        raise BadInput(
            f"{min(lacking)} has no value here: K needs a finite set, D a convex one, Delta a stochastic gap"
        )
    with ctx.workprec(PRECISION):
        try:
            for condition in formulas.conditions:
                if not holds(condition, point):
                    raise BadInput(f"the condition {to_text(condition)} is not met {where}")
            bound = ball(statement.scale) * arb(evaluate(formulas.bound, point, bits=80))
            failure = None if formulas.failure is None else arb(evaluate(formulas.failure, point, bits=80))
        except (Undefined, Unknown) as error:
            raise BadInput(f"the bound has no value {where}: {error}") from None
        if not (statement.scale > 0 and abs(bound) < MAX_BOUND and (failure is None or failure >= 0)):
            raise BadInput(f"{where} the bound is beyond {MAX_BOUND:.0e}, or its scale or probability is negative")
        least, most = regret_range(statement, game)
        rounding = rounding_allowance(statement, game)
        vacuous = not (bound < trivial_bound(statement, game) and (failure is None or failure < 1))
        return Terms(
            game, bound, failure, least, most, rounding, vacuous, not vacuous and bound < ball(most - rounding)
        )
