"""Judges the evidence for a statement in typed maths, which it reads afresh."""

from collections.abc import Mapping

from verify.checker.ruling import Oracles, Ruling, insist
from verify.claims.certificate import Trust
from verify.claims.inequalities import (
    Computation,
    Contradiction,
    Counterexample,
    InequalityEvidence,
    InequalityStatement,
)
from verify.claims.proofs import Proof
from verify.maths.points import (
    ExactPoint,
    at_point,
    certainly,
    definitions_exist,
    failing_goals,
    holds_by_evaluation,
    holds_within,
    is_proper,
    read_point,
    read_span,
    requirements,
)
from verify.maths.printing import to_text
from verify.maths.problem import read_problem
from verify.maths.terms import Problem, Relation


def judge_inequality(statement: InequalityStatement, evidence: InequalityEvidence, oracles: Oracles) -> Ruling:
    problem = read_problem(statement)
    if isinstance(evidence, Counterexample):
        used_z3 = _check_witness(problem, evidence.witness, evidence.ties, oracles)
        if evidence.worst is not None:
            _check_witness(problem, evidence.worst, {}, oracles)
        return Ruling("refuted", _trusts(used_z3))
    if isinstance(evidence, Computation):
        insist(holds_by_evaluation(problem), "evaluation alone does not establish the claim")
        return Ruling("proved")

    from verify.checker.proofs import replay, replay_contradiction

    if isinstance(evidence, Contradiction):
        return Ruling("vacuous", _trusts(replay_contradiction(problem, evidence.proof, oracles.z3)))
    used_z3 = _check_example(problem, evidence.example, evidence.ties, oracles)
    return Ruling("proved", _trusts(replay(problem, evidence.proof, oracles.z3) or used_z3))


def _trusts(used_z3: bool) -> frozenset[Trust]:
    return frozenset(["z3"] if used_z3 else [])


def _point(problem: Problem, texts: Mapping[str, str]) -> ExactPoint:
    point = read_point(problem, texts)
    insist(is_proper(problem, point), "a value of the point is undefined, or is not the integer that it must be")
    return point


def _check_example(problem: Problem, texts: Mapping[str, str], ties: Mapping[str, Proof], oracles: Oracles) -> bool:
    point = _point(problem, texts)
    if span := read_span(texts):
        insist(not ties and holds_within(problem, point, span, None), "the conditions need not hold in the span")
        return False
    return _check_all(requirements(problem), point, ties, oracles)


def _check_witness(problem: Problem, texts: Mapping[str, str], ties: Mapping[str, Proof], oracles: Oracles) -> bool:
    point = _point(problem, texts)
    if span := read_span(texts):
        fails = any(holds_within(problem, point, span, index) for index in range(len(problem.goals)))
        insist(fails and not ties, "the span need not hold a witness")
        return False
    insist(definitions_exist(problem, point), "a definition is undefined at the witness")
    tied = [index for index in range(len(problem.goals)) if f"goal {index + 1}" in ties]
    failing = tied or failing_goals(problem, point)
    insist(failing, "the claim does not fail at the witness")
    return _check_all(requirements(problem, failing[0]), point, ties, oracles)


def _check_all(needed: Mapping[str, Relation], point: ExactPoint, ties: Mapping[str, Proof], oracles: Oracles) -> bool:
    """True if z3 was trusted."""
    insist(ties.keys() <= needed.keys(), "a tie names no condition or goal")
    used_z3 = False
    for name, relation in needed.items():
        if name in ties:
            from verify.checker.proofs import replay

            used_z3 |= replay(at_point(relation, point), ties[name], oracles.z3)
        else:
            insist(certainly(relation, point), f"{name} is not met at the point: {to_text(relation):.200}")
    return used_z3
