"""Exact points as text, and what a problem says at one."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import ctx, fmpq

from verify.claims.errors import BadInput
from verify.maths.evaluation import PRECISIONS, Point, Undefined, refine
from verify.maths.grammar import parse_term
from verify.maths.operators import is_scalar_operation
from verify.maths.printing import number_text
from verify.maths.reals import ball
from verify.maths.terms import ZERO, Apply, Constant, Expression, Number, Problem, Relation
from verify.maths.values import Unknown
from verify.maths.walking import always_integer, check_size, negate, parts, substitute_in, variables_of

ExactPoint = dict[str, Expression]

_TO = " .. "


class Span(NamedTuple):
    """Stands for a solution of an equation, by two rationals between which its sides cross."""

    name: str
    low: Fraction
    high: Fraction

    def __str__(self) -> str:
        return f"{number_text(self.low)}{_TO}{number_text(self.high)}"


def read_value(text: str) -> Expression:
    value = parse_term(text)
    if not all(isinstance(part, Number | Constant) or is_scalar_operation(part) for part in parts(value)):
        raise BadInput(f"expected a number, not {text:.80}")
    return value


def read_span(texts: Mapping[str, str]) -> Span | None:
    spans = [(name, text.split(_TO, 1)) for name, text in texts.items() if _TO in text]
    match [(name, *(read_value(end) for end in ends)) for name, ends in spans]:
        case []:
            return None
        case [(str(name), Number(low), Number(high))]:
            return Span(name, low, high)
    raise BadInput("a point may have one span, whose ends are rational numbers")


def read_point(problem: Problem, texts: Mapping[str, str]) -> ExactPoint:
    """Of a span, this takes the low end."""
    if set(texts) != set(problem.variables):
        raise BadInput(f"a point gives a value to each of the variables ({', '.join(problem.variables)}) and no other")
    return {name: read_value(texts[name].partition(_TO)[0]) for name in problem.variables}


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
    try:
        values = refine(lambda evaluator: {name: evaluator.value(value) for name, value in point.items()}, {})
    except (Undefined, Unknown):
        return False
    whole = {name for name, value in values.items() if isinstance(value, fmpq) and value.q == 1}
    return all(name in whole or always_integer(point[name]) for name in problem.integers)


def definitions_exist(problem: Problem, point: Point) -> bool:
    return all(_is_defined(definition, point) for _, definition in problem.definitions)


def _is_defined(term: Expression, point: Point) -> bool:
    """A relation holds only where its sides are defined."""
    return certainly(Relation(term, "==", term), point)


def failing_goals(problem: Problem, point: ExactPoint) -> list[int]:
    return [index for index, goal in enumerate(problem.goals) if certainly(negate(goal), point)]


def holds_within(problem: Problem, point: ExactPoint, span: Span, failing: int | None) -> bool:
    """Do the requirements hold somewhere in the span? All but one equation must hold on the whole of it.

    That equation is continuous there and its sides change order, so the intermediate value theorem applies.
    """
    needed = set(requirements(problem, failing).values())
    equations = [each for each in needed if each.sign == "==" and span.name in variables_of(each)]
    if len(equations) != 1 or span.name in problem.integers or not is_proper(problem, point):
        return False
    gap = Apply("sub", (equations[0].left, equations[0].right))
    rounded = [part for part in parts(gap) if isinstance(part, Apply) and part.operator in ("floor", "ceil")]
    with ctx.workprec(PRECISIONS[1]):
        whole: Point = {**point, span.name: ball(span.low).union(ball(span.high))}
    if span.name in variables_of(*rounded) or not all(certainly(each, whole) for each in needed - {*equations}):
        return False
    ends = [point | {span.name: Number(end)} for end in (span.low, span.high)]
    crosses = all(
        any(certainly(side, end) for end in ends) for side in (Relation(gap, "<=", ZERO), Relation(gap, ">=", ZERO))
    )
    return crosses and _is_defined(gap, whole) and (failing is None or definitions_exist(problem, whole))


def holds_by_evaluation(problem: Problem) -> bool:
    """Only a problem without variables can."""
    relations = problem.conditions + problem.goals
    return not problem.variables and all(certainly(each, {}) for each in relations) and definitions_exist(problem, {})


def at_point(relation: Relation, point: ExactPoint) -> Problem:
    """That the relation holds at the point, as a problem without variables."""
    closed = substitute_in(relation, point)
    check_size(closed.left, closed.right)
    return Problem((closed,), (), (), (), frozenset())
