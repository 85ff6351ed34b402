"""Exact points as text, and what a problem says at one."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from flint import ctx

from verify.claims.errors import BadInput
from verify.maths.definedness import integrality
from verify.maths.evaluation import PRECISIONS, Point, Undefined, refine
from verify.maths.grammar import parse_term
from verify.maths.operators import is_scalar_operation
from verify.maths.reals import ball
from verify.maths.terms import ZERO, Apply, Constant, Expression, Number, Problem, Relation
from verify.maths.values import Unknown
from verify.maths.walking import always_integer, check_size, negate, parts, substitute_in, variables_of

ExactPoint = dict[str, Expression]

TO = " .. "
"""Between the ends of a span."""


def read_value(text: str) -> Expression:
    value = parse_term(text)
    if not all(isinstance(part, Number | Constant) or is_scalar_operation(part) for part in parts(value)):
        raise BadInput(f"expected a number, not {text:.80}")
    return value


def read_point(problem: Problem, texts: Mapping[str, str], end: int = 0) -> ExactPoint:
    """Of a span, this takes the end with that index."""
    if set(texts) != set(problem.variables):
        raise BadInput(f"a point gives a value to each of the variables ({', '.join(problem.variables)}) and no other")
    return {name: read_value(texts[name].split(TO, 1)[end]) for name in problem.variables}


def requirements(problem: Problem, failing: int | None = None) -> dict[str, Relation]:
    """What must hold at a point, by name: the conditions, and the opposite of the goal with index `failing`."""
    named = {f"condition {number}": condition for number, condition in enumerate(problem.conditions, 1)}
    return named if failing is None else named | {f"goal {failing + 1}": negate(problem.goals[failing])}


def certainly(relation: Relation, point: Point) -> bool:
    with suppress(Undefined, Unknown):
        return refine(lambda evaluator: evaluator.holds(relation), point)
    return False


def is_proper(problem: Problem, point: ExactPoint) -> bool:
    """Is every value certainly defined, and an integer where it must be?"""
    in_doubt = (point[name] for name in problem.integers if not always_integer(point[name]))
    return are_defined(point.values(), {}) and all(certainly(integrality(value), {}) for value in in_doubt)


def are_defined(terms: Iterable[Expression], point: Point) -> bool:
    """A relation holds only where its sides are defined."""
    return all(isinstance(term, Number) or certainly(Relation(term, "==", term), point) for term in terms)


def definitions_exist(problem: Problem, point: Point) -> bool:
    return are_defined((definition for _, definition in problem.definitions), point)


def failing_goals(problem: Problem, point: ExactPoint) -> list[int]:
    return [index for index, goal in enumerate(problem.goals) if certainly(negate(goal), point)]


def holds_between(problem: Problem, first: ExactPoint, last: ExactPoint, failing: int | None) -> bool:
    """Do the requirements hold somewhere between two points that differ in the rational value of one real variable?

    All but one equation must hold on the whole of that span. The equation is continuous there and its sides change
    order, so the intermediate value theorem applies.
    """
    match [(name, first[name], last[name]) for name in problem.variables if first[name] != last[name]]:
        case [(name, Number(low), Number(high))] if name not in problem.integers and is_proper(problem, first):
            with ctx.workprec(PRECISIONS[1]):
                whole: Point = {**first, name: ball(low).union(ball(high))}
        case _:
            return False
    needed = set(requirements(problem, failing).values())
    equations = [each for each in needed if each.sign == "==" and name in variables_of(each)]
    if len(equations) != 1 or not all(certainly(each, whole) for each in needed - {*equations}):
        return False
    gap = Apply("sub", (equations[0].left, equations[0].right))
    rounded = [part for part in parts(gap) if isinstance(part, Apply) and part.operator in ("floor", "ceil")]
    continuous = name not in variables_of(*rounded) and are_defined([gap], whole)
    sides = Relation(gap, "<=", ZERO), Relation(gap, ">=", ZERO)
    crosses = all(certainly(side, first) or certainly(side, last) for side in sides)
    return continuous and crosses and (failing is None or definitions_exist(problem, whole))


def holds_by_evaluation(problem: Problem) -> bool:
    """Only a problem without variables can."""
    relations = problem.conditions + problem.goals
    return not problem.variables and all(certainly(each, {}) for each in relations) and definitions_exist(problem, {})


def at_point(relation: Relation, point: ExactPoint) -> Problem:
    """That the relation holds at the point, as a problem without variables."""
    closed = substitute_in(relation, point)
    check_size(closed.left, closed.right)
    return Problem((closed,), (), (), (), frozenset())
