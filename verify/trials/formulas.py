"""From a regret bound as the user typed it to the strict text that a statement stores."""

from collections.abc import Sequence

from msgspec.structs import replace

from verify.checker.bounds import GAME_VARIABLES, game_variables
from verify.claims.errors import BadInput
from verify.claims.trials import TrialStatement
from verify.maths.printing import to_text
from verify.maths.terms import Expression, Variable
from verify.maths.walking import variables_of
from verify.syntax.parser import parse_clauses, parse_expression

_INSTEAD = {
    "n": "on arms, write T for the horizon and K for the number of arms",
    "d": "on arms, write K for the number of arms",
    "K": "a convex set has no number of actions; its dimension is n",
    "D": "it is the diameter of a convex set",
    "Delta": "it is the least gap between the actions of a finite set",
}


def with_strict_text(statement: TrialStatement) -> TrialStatement:
    """For a statement whose `bound`, `failure` and `given` are as typed."""
    taken, given = [*game_variables(statement), *statement.parameters], []
    names = list(dict.fromkeys([*GAME_VARIABLES, *taken]))
    for text in statement.given:
        clauses = parse_clauses(text, standing=names, declared=names)
        for relation in clauses.relations:
            name = relation.left.name if isinstance(relation.left, Variable) else None
            if name and relation in clauses.definitions and name not in taken:
                names, taken = [*names, name], [*taken, name]
                given.append(f"{name} = {to_text(relation.right)}")
            else:
                given.append(to_text(relation))
    bound = parse_expression(statement.bound, names)
    check_variables(statement, bound, defined=taken[len(game_variables(statement)) :])
    failure = to_text(parse_expression(statement.failure, [*names, "delta"]))
    return replace(statement, bound=to_text(bound), failure=failure, given=tuple(given))


def check_variables(statement: TrialStatement, term: Expression, defined: Sequence[str] = ()) -> None:
    for name in variables_of(term):
        if name in _INSTEAD and name not in (*game_variables(statement), *defined):
            raise BadInput(f"{name} has no value here: {_INSTEAD[name]}")
