"""Inequalities, their proofs and their counterexamples in plain words."""

from contextlib import suppress
from functools import partial

from verify.certificates.exhibits import Exhibit, Note, Table
from verify.claims.errors import BadInput
from verify.claims.inequalities import (
    Computation,
    Contradiction,
    Counterexample,
    InequalityEvidence,
    InequalityStatement,
)
from verify.maths.evaluation import Undefined
from verify.maths.grammar import parse_given, parse_term
from verify.maths.points import ExactPoint, failing_goals, read_point
from verify.maths.printing import to_text
from verify.maths.problem import read_problem
from verify.maths.terms import Apply, Definition, Expression, Problem, Relation, Variable
from verify.maths.values import Unknown
from verify.maths.walking import conjuncts, head_of, parts, variables_of
from verify.report.explain.decimals import DIGITS, decimal, failure, sides
from verify.report.explain.explanation import Explanation, Wording
from verify.report.explain.outline import Outline
from verify.support.points import evaluate, point_text
from verify.support.progress import one_line
from verify.syntax.latex import to_latex


def word(statement: InequalityStatement) -> Wording:
    """What was read, with every bracket shown."""
    try:
        claim, given = parse_term(statement.claim, "p"), list(map(parse_given, statement.given))
    except BadInput:
        return Wording("\n  given ".join([statement.claim, *statement.given]))
    first = max(len(given) - len(statement.assumed), 0)
    given, assumed = given[:first], list(zip(statement.assumed, given[first:], strict=False))
    definitions = [each for each in given if isinstance(each, Definition)]
    conditions = [each for each in given if not isinstance(each, Definition)]
    limited = {*variables_of(*conditions, *(each.head for each in definitions)), *statement.integers, *statement.random}
    limited.update(variables_of(*(each for _, each in assumed if not isinstance(each, Definition))))
    functions = {head_of(part)[0] for part in parts(claim) if head_of(part)[2]}
    unlimited = [x for x in variables_of(claim, *(each.body for each in definitions)) if x not in limited | functions]
    lines = [to_text(claim)]
    lines += [f"  given {', '.join(map(to_text, conditions))}"] if conditions else []
    lines += [f"  where {to_text(each)}" for each in definitions]
    lines += [f"  assuming {one_line(each.id)}: {to_text(conclusion)}" for each, conclusion in assumed]
    for kind, names in (("integer", statement.integers), ("random", statement.random), ("all real", unlimited)):
        lines += [f"  for {kind} {', '.join(names)}"] if names else []
    typeset = list(map(to_latex, conditions))
    for kind, names in ((r"\in \mathbb{Z}", statement.integers), (r"\text{ random}", statement.random)):
        typeset += [f"{', '.join(to_latex(Variable(name)) for name in names)} {kind}"] if names else []
    latex = list(map(to_latex, _links(claim)))
    latex += [r"\text{given } " + r", \quad ".join(typeset)] if typeset else []
    latex += [rf"\text{{where }} {to_latex(Relation(each.head, '==', each.body))}" for each in definitions]
    latex += [rf"\text{{assuming }} {to_latex(each)}" for _, each in assumed if not isinstance(each, Definition)]
    return Wording("\n".join(lines), latex)


def _links(claim: Expression) -> list[Expression]:
    return conjuncts(claim) if isinstance(claim, Apply) else [claim]


def explain(statement: InequalityStatement, evidence: InequalityEvidence) -> Explanation:
    problem = read_problem(statement)
    if isinstance(evidence, Counterexample):
        return _explain_failure(problem, _links(parse_term(statement.claim, "p")), evidence)
    if isinstance(evidence, Computation):
        rows = [_sides(goal, {}, tie=False) for goal in problem.goals]
        table = Table("Values", tuple(rows[0]), tuple(tuple(each.values()) for each in rows))
        return Explanation("True by exact or rigorous interval arithmetic.", [table])

    def proofs(full: bool) -> list[Outline]:
        from verify.report.explain.proofs import outline

        return [outline(problem, evidence.proof, statement)]

    if isinstance(evidence, Contradiction):
        return Explanation("Nothing satisfies the conditions.", proofs=proofs)
    details: list[Exhibit] = []
    if problem.conditions and evidence.example:
        details.append(Note("The conditions can be met", f"For example at {point_text(evidence.example)}."))
    summary = "True wherever the conditions hold." if problem.conditions else "True everywhere."
    return Explanation(summary, details, proofs=proofs)


def _explain_failure(problem: Problem, links: list[Expression], evidence: Counterexample) -> Explanation:
    points = {"simplest": evidence.witness} | ({"worst found": evidence.worst} if evidence.worst else {})
    columns: list[dict[str, str]] = []
    for texts in points.values():
        point = read_point(problem, texts)
        tied = [index for index in range(len(problem.goals)) if not columns and f"goal {index + 1}" in evidence.ties]
        index = (tied or failing_goals(problem, point) or [0])[0]
        column = {name: texts[name] for name in problem.variables}
        column |= {name: _approximately(value, point) for name, value in problem.definitions}
        column |= {"fails": to_text(links[index])} if len(problem.goals) > 1 else {}
        columns.append(column | _sides(problem.goals[index], point, tie=bool(tied)))
    rows = tuple((label, *(column[label] for column in columns)) for label in columns[0])
    summary, values = failure(f" at {point_text(evidence.witness)}" if evidence.witness else "", columns[0])
    facts = {"witness": evidence.witness, **values}
    facts |= {"worst": evidence.worst} if evidence.worst else {}
    return Explanation(summary, [Table("Counterexample", ("", *points), rows)], facts)


def _sides(goal: Relation, point: ExactPoint, tie: bool) -> dict[str, str]:
    difference = "0" if tie else _approximately(Apply("sub", (goal.left, goal.right)), point, 3)
    return sides(partial(_approximately, goal.left, point), partial(_approximately, goal.right, point), difference)


def _approximately(expression: Expression, point: ExactPoint, digits: int = DIGITS) -> str:
    with suppress(Undefined, Unknown):
        return decimal(evaluate(expression, point, bits=4 * digits + 10), digits)
    return "out of reach"
