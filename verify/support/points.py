"""Values and witnesses as searches and displays need them. The checker only asks whether a relation is certain."""

from collections.abc import Mapping

from flint import arb, ctx

from verify.maths.evaluation import PRECISIONS, Evaluator, Point, refine
from verify.maths.points import ExactPoint, certainly, definitions_exist, failing_goals, is_proper
from verify.maths.printing import to_text
from verify.maths.terms import Expression, Problem, Relation
from verify.maths.values import Unknown, Value


def evaluate(expression: Expression, point: Point | None = None, bits: int | None = 53) -> Value:
    """Exact, or a ball with `bits` good bits if the highest precision gives that many."""

    def accurate(evaluator: Evaluator) -> Value:
        value = evaluator.value(expression)
        if bits and isinstance(value, arb) and value.rel_accuracy_bits() < bits and ctx.prec < PRECISIONS[-1]:
            raise Unknown
        return value

    return refine(accurate, point or {})


def holds(relation: Relation, point: Point | None = None, precisions: tuple[int, ...] = PRECISIONS) -> bool | None:
    """True or False if that is certain, and otherwise None. Raises `Undefined`."""
    try:
        return refine(lambda evaluator: evaluator.holds(relation), point or {}, precisions)
    except Unknown:
        return None


def meets_conditions(problem: Problem, point: ExactPoint) -> bool:
    return all(certainly(condition, point) for condition in problem.conditions) and is_proper(problem, point)


def is_witness(problem: Problem, point: ExactPoint) -> bool:
    return (
        meets_conditions(problem, point) and bool(failing_goals(problem, point)) and definitions_exist(problem, point)
    )


def write_point(problem: Problem, point: ExactPoint) -> dict[str, str]:
    return {name: to_text(point[name]) for name in problem.variables}


def point_text(point: Mapping[str, str], longest: int | None = None) -> str:
    """Values beyond `longest` characters are left out."""
    text = ", ".join(f"{name} = {value}" for name, value in point.items())
    return text if longest is None or len(text) <= longest else text[:longest].rpartition(", ")[0] + ", …"
