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
from verify.maths.terms import Problem


def judge_inequality(statement: InequalityStatement, evidence: InequalityEvidence, oracles: Oracles) -> Ruling:
    problem = read_problem(statement)
    if isinstance(evidence, Counterexample):
        used_z3 = _check_point(problem, evidence.witness, evidence.ties, oracles, refutes=True)
        if evidence.worst is not None:
            _check_point(problem, evidence.worst, {}, oracles, refutes=True)
        return Ruling("refuted", _trusts(used_z3))
    if isinstance(evidence, Computation):
        insist(holds_by_evaluation(problem), "evaluation alone does not establish the claim")
        return Ruling("proved")

    from verify.checker.proofs import replay, replay_contradiction

    if isinstance(evidence, Contradiction):
        return Ruling("vacuous", _trusts(replay_contradiction(problem, evidence.proof, oracles.z3)))
    used_z3 = _check_point(problem, evidence.example, evidence.ties, oracles, refutes=False)
    return Ruling("proved", _trusts(replay(problem, evidence.proof, oracles.z3) or used_z3))


def _trusts(used_z3: bool) -> frozenset[Trust]:
    return frozenset(["z3"] if used_z3 else [])


def _check_point(
    problem: Problem, texts: Mapping[str, str], ties: Mapping[str, Proof], oracles: Oracles, *, refutes: bool
) -> bool:
    """The conditions hold there, and if it refutes, some goal fails. True if z3 was trusted."""
    point, goals = read_point(problem, texts), range(len(problem.goals))
    insist(is_proper(problem, point), "a value of the point is undefined, or is not the integer that it must be")
    if span := read_span(texts):
        holds = any(holds_within(problem, point, span, index) for index in (goals if refutes else [None]))
        insist(holds and not ties, f"the span need not hold {'a witness' if refutes else 'an example'}")
        return False
    failing = None
    if refutes:
        insist(definitions_exist(problem, point), "a definition is undefined at the witness")
        failed = [index for index in goals if f"goal {index + 1}" in ties] or failing_goals(problem, point)
        insist(failed, "the claim does not fail at the witness")
        failing = failed[0]
    needed = requirements(problem, failing)
    insist(ties.keys() <= needed.keys(), "a tie names no condition or goal")
    used_z3 = False
    for name, relation in needed.items():
        if name in ties:
            from verify.checker.proofs import replay

            used_z3 |= replay(at_point(relation, point), ties[name], oracles.z3)
        else:
            insist(certainly(relation, point), f"{name} is not met at the point: {to_text(relation):.200}")
    return used_z3
