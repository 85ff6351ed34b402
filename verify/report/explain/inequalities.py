"""Inequalities, their proofs and their counterexamples in plain words."""

from contextlib import suppress

from flint import arb, ctx, fmpq

from verify.claims.errors import BadInput
from verify.claims.exhibits import Exhibit, Listing, Note, Table
from verify.claims.inequalities import (
    Computation,
    Contradiction,
    Counterexample,
    InequalityEvidence,
    InequalityStatement,
)
from verify.maths.evaluation import Undefined, Unknown, Value, evaluate
from verify.maths.points import ExactPoint, failing_goals, point_text, read_point
from verify.maths.printing import number_text, to_latex, to_text
from verify.maths.problem import read_as_typed, read_problem
from verify.maths.reals import fraction
from verify.maths.terms import Apply, Expression, Problem, Relation, Variable
from verify.maths.walking import variables_of
from verify.report.explain.explanation import Explanation, Wording

_DIGITS = 7
_MAX_DIGITS = 24


def word(statement: InequalityStatement) -> Wording:
    """What was read, with every bracket shown."""
    try:
        typed = read_as_typed(statement)
    except BadInput:
        return Wording("\n  given ".join([statement.claim, *statement.given]))
    definitions = [Relation(Variable(name), "==", value) for name, value in typed.definitions]
    limited = {*variables_of(*typed.conditions), *typed.integers}
    unlimited = [name for name in typed.variables if name not in limited]
    integers = sorted(typed.integers)
    lines = [" and ".join(map(to_text, typed.goals))]
    lines += [f"  given {', '.join(map(to_text, typed.conditions))}"] if typed.conditions else []
    lines += [f"  where {name} = {to_text(value)}" for name, value in typed.definitions]
    lines += [f"  for integer {', '.join(integers)}"] if integers else []
    lines += [f"  for all real {', '.join(unlimited)}"] if unlimited else []
    conditions = [to_latex(condition) for condition in typed.conditions]
    conditions += [", ".join(to_latex(Variable(name)) for name in integers) + r" \in \mathbb{Z}"] if integers else []
    latex = [to_latex(goal) for goal in typed.goals]
    latex += [r"\text{given } " + r", \quad ".join(conditions)] if conditions else []
    return Wording("\n".join(lines), latex + [rf"\text{{where }} {to_latex(each)}" for each in definitions])


def explain(statement: InequalityStatement, evidence: InequalityEvidence) -> Explanation:
    problem = read_problem(statement)
    if isinstance(evidence, Counterexample):
        return _explain_failure(problem, read_as_typed(statement), evidence)
    if isinstance(evidence, Computation):
        sides = [_sides(goal, {}, tie=False) for goal in problem.goals]
        table = Table("Values", tuple(sides[0]), tuple(tuple(each.values()) for each in sides))
        return Explanation("True by exact or ball arithmetic.", [table])

    from verify.report.explain.proofs import describe

    if isinstance(evidence, Contradiction):
        return Explanation("Nothing satisfies the conditions.", [Listing("Why", describe(problem, evidence.proof))])
    details: list[Exhibit] = [Listing("Proof", describe(problem, evidence.proof))]
    if problem.conditions and evidence.example:
        details.append(Note("The conditions can be met", f"For example at {point_text(evidence.example)}."))
    return Explanation("True wherever the conditions hold." if problem.conditions else "True everywhere.", details)


def _explain_failure(problem: Problem, typed: Problem, evidence: Counterexample) -> Explanation:
    points = {"simplest": evidence.witness} | ({"worst found": evidence.worst} if evidence.worst else {})
    columns: list[dict[str, str]] = []
    for texts in points.values():
        point = read_point(problem, texts)
        tied = [index for index in range(len(problem.goals)) if not columns and f"goal {index + 1}" in evidence.ties]
        index = (tied or failing_goals(problem, point) or [0])[0]
        column = {name: texts[name] for name in problem.variables}
        column |= {name: _approximately(value, point) for name, value in problem.definitions}
        column |= {"fails": to_text(typed.goals[index])} if len(problem.goals) > 1 else {}
        columns.append(column | _sides(problem.goals[index], point, tie=bool(tied)))
    first = columns[0]
    rows = tuple((label, *(column[label] for column in columns)) for label in first)
    place = f" at {point_text(evidence.witness)}" if evidence.witness else ""
    summary = f"Fails{place}: the left side is {first['left side']} and the right side is {first['right side']}."
    facts = {"witness": evidence.witness, "left": first["left side"], "right": first["right side"]}
    facts |= {"worst": evidence.worst} if evidence.worst else {}
    return Explanation(summary, [Table("Counterexample", ("", *points), rows)], facts)


def _sides(goal: Relation, point: ExactPoint, tie: bool) -> dict[str, str]:
    """With enough digits to tell the sides apart."""
    digits = _DIGITS
    while digits < _MAX_DIGITS and not tie:
        if _approximately(goal.left, point, digits - 2) != _approximately(goal.right, point, digits - 2):
            break
        digits += 3
    return {
        "left side": _approximately(goal.left, point, digits),
        "right side": _approximately(goal.right, point, digits),
        "left - right": "0" if tie else _approximately(Apply("sub", (goal.left, goal.right)), point, 3),
    }


def _approximately(expression: Expression, point: ExactPoint, digits: int = _DIGITS) -> str:
    with suppress(Undefined, Unknown):
        return _decimal(evaluate(expression, point, bits=4 * digits + 10), digits)
    return "out of reach"


def _decimal(value: Value, digits: int) -> str:
    if isinstance(value, fmpq) and len(exact := number_text(fraction(value))) <= digits + 2:
        return exact
    with ctx.workprec(4 * _MAX_DIGITS + 30):
        ball = arb(value)
        return "0" if ball.contains(0) else str(ball.str(digits, radius=False))
