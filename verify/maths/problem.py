"""From a statement as typed to the problem that it poses."""

import re
from collections.abc import Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from verify.claims.errors import BadInput, located
from verify.claims.inequalities import InequalityStatement
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Constant, Expression, Problem, Relation, Variable
from verify.maths.walking import always_integer, substitute, substitute_in, variables_of
from verify.syntax.names import standing_names
from verify.syntax.parser import MAX_RELATIONS, Clauses, check_size, parse_clauses, parse_expression
from verify.syntax.tokens import MAX_LENGTH, tokenize

MAX_VARIABLES = 200


@lru_cache(maxsize=64)
def read_as_typed(statement: InequalityStatement) -> Problem:
    """The problem before substitution, for showing to people. Each definition comes after those that it uses."""
    if len(statement.given) + len(statement.integers) > MAX_RELATIONS:
        raise BadInput(f"there are more conditions than the limit of {MAX_RELATIONS:,}")
    if sum(map(len, (statement.claim, *statement.given, *statement.integers))) > 2 * MAX_LENGTH:
        raise BadInput(f"a claim and its conditions may have at most {2 * MAX_LENGTH:,} characters")
    integers = _integer_names(statement.integers)
    claim, *given = _parse_together(statement, integers)
    if claim.integers or not claim.relations:
        raise BadInput("the claim must be a relation such as a <= b: say among the conditions what a variable is")
    for aside in claim.asides:
        # Papers print the range beside the claim, as in "log(1+x) <= x, x > -1".
        if isinstance(aside.left, Variable) or isinstance(aside.right, Variable):
            raise BadInput(f"{to_text(aside):.80} looks like a condition: give it as one, or join it with 'and'")
    definitions = _ordered([definition for clauses in given for definition in clauses.definitions])
    conditions = [each for clauses in given for each in clauses.relations if each not in clauses.definitions]
    for condition in conditions:
        for side in (condition.left, condition.right):
            if isinstance(side, Constant) and not variables_of(condition):
                raise _constant_as_variable(side.name)
    names = variables_of(*claim.relations, *conditions, *definitions.values())
    integers += [name for clauses in given for name in clauses.integers]
    for name in integers:
        if name not in names and name not in definitions:
            listed = f"the variables are {', '.join(names)}" if names else "there are no variables"
            raise BadInput(f"{name} is declared an integer but does not occur: {listed}")
    free = tuple(name for name in names if name not in definitions)
    if len(free) > MAX_VARIABLES:
        raise BadInput(f"there are {len(free)} variables, more than the limit of {MAX_VARIABLES}")
    return Problem(tuple(claim.relations), tuple(conditions), tuple(definitions.items()), free, frozenset(integers))


@lru_cache(maxsize=64)
def read_problem(statement: InequalityStatement) -> Problem:
    """Raises `BadInput` if the statement cannot be read."""
    typed = read_as_typed(statement)
    values: dict[str, Expression] = {}
    size = 0
    for name, definition in typed.definitions:
        values[name] = substitute(definition, values)
        size = check_size(values[name], size=size)
    goals = [substitute_in(goal, values) for goal in typed.goals]
    conditions = [substitute_in(condition, values) for condition in typed.conditions]
    integers = typed.integers.difference(values)
    for name, value in values.items():
        if name in typed.integers and not always_integer(value, integers):
            conditions.append(Relation(Apply("floor", (value,)), "==", value))
    check_size(*(side for each in goals + conditions for side in (each.left, each.right)), size=size)
    return Problem(tuple(goals), tuple(conditions), tuple(values.items()), typed.variables, integers)


def read_steps(statement: InequalityStatement, steps: Sequence[str]) -> tuple[Relation, ...]:
    """Intermediate relations in the statement's names, with its definitions substituted."""
    problem = read_problem(statement)
    values = dict(problem.definitions)
    relations: list[Relation] = []
    for number, step in enumerate(steps, 1):
        with located(f"in step {number}"):
            relations += parse_clauses(step, [*problem.variables, *values]).relations
    substituted = tuple(substitute_in(relation, values) for relation in relations)
    check_size(*(side for each in substituted for side in (each.left, each.right)))
    return substituted


def read_name(text: str) -> str:
    r"""The one spelling of a variable: `eta` for `η` and `\eta`."""
    name = parse_expression(text)
    if isinstance(name, Constant):
        raise _constant_as_variable(name.name)
    if not isinstance(name, Variable):
        raise BadInput(f"expected the name of a variable, not {text!r:.80}")
    return name.name


def _integer_names(texts: Sequence[str]) -> list[str]:
    with located("in the integers"):
        return [read_name(word) for text in texts for word in re.findall(r"(?:\{[^{}]*\}|[^\s,;])+", text)]


def _parse_together(statement: InequalityStatement, integers: Sequence[str]) -> list[Clauses]:
    texts = {"the claim": statement.claim}
    texts |= {f"condition {number}": text for number, text in enumerate(statement.given, 1) if text.strip()}
    standing, declared = set(integers), set(integers)
    for place, text in texts.items():
        with located(f"in {place}"):
            standing |= standing_names([text])
            tokens = tokenize(text)
        if place != "the claim" and len(tokens) > 2 and tokens[0].kind == "NAME" and tokens[1].value == "=":
            declared.add(tokens[0].value)
    parsed = []
    for place, text in texts.items():
        with located(f"in {place}"):
            parsed.append(parse_clauses(text, standing=standing, declared=declared))
    return parsed


def _constant_as_variable(name: str) -> BadInput:
    return BadInput(
        f"{name} is a constant, and cannot be defined or restricted: call the variable {name}_0 or the like"
    )


def _ordered(definitions: Sequence[Relation]) -> dict[str, Expression]:
    values: dict[str, Expression] = {}
    for definition in definitions:
        name = to_text(definition.left)
        if isinstance(definition.left, Constant):
            raise _constant_as_variable(name)
        if values.setdefault(name, definition.right) != definition.right:
            raise BadInput(f"{name} is defined twice: for an equation that must also hold, write {to_text(definition)}")
    uses = {name: [used for used in variables_of(value) if used in values] for name, value in values.items()}
    try:
        return {name: values[name] for name in TopologicalSorter(uses).static_order()}
    except CycleError as error:
        cycle = error.args[1]
        advice = f"for an equation, write {cycle[0]} == {to_text(values[cycle[0]])}"
        raise BadInput(f"{cycle[0]} is defined in terms of itself ({' -> '.join(cycle)}): {advice}") from None
