"""Judges the evidence for a statement in typed maths, which it reads afresh."""

from collections.abc import Mapping

from verify.checker.ruling import AskZ3, insist
from verify.claims.certificate import Verdict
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
    holds_between,
    holds_by_evaluation,
    is_proper,
    read_point,
    requirements,
)
from verify.maths.printing import to_text
from verify.maths.problem import read_problem
from verify.maths.terms import Problem


def judge_inequality(statement: InequalityStatement, evidence: InequalityEvidence, ask_z3: AskZ3) -> Verdict:
    problem = read_problem(statement)
    match evidence:
        case Counterexample(witness, worst, ties):
            _check_point(problem, witness, ties, ask_z3, refutes=True)
            if worst is not None:
                _check_point(problem, worst, {}, ask_z3, refutes=True)
            return "refuted"
        case Contradiction(proof):
            insist(not proof.goals, "this is no proof of a contradiction")
            _replay(problem, proof, ask_z3)
            return "vacuous"
        case Computation():
            insist(holds_by_evaluation(problem), "evaluation alone does not establish the claim")
        case _:
            _check_point(problem, evidence.example, evidence.ties, ask_z3, refutes=False)
            _replay(problem, evidence.proof, ask_z3)
    return "proved"


def _replay(problem: Problem, proof: Proof, ask_z3: AskZ3) -> None:
    # Most witnesses need no proof, and need not pay for loading the rules.
    from verify.checker.proofs import replay

    replay(problem, proof, ask_z3)


def _check_point(
    problem: Problem, texts: Mapping[str, str], ties: Mapping[str, Proof], ask_z3: AskZ3, *, refutes: bool
) -> None:
    """The conditions hold there, and if it refutes, some goal fails."""
    point, far_end, goals = read_point(problem, texts), read_point(problem, texts, -1), range(len(problem.goals))
    insist(is_proper(problem, point), "a value of the point is undefined, or is not the integer that it must be")
    if far_end != point:
        holds = any(holds_between(problem, point, far_end, index) for index in (goals if refutes else [None]))
        insist(holds and not ties, f"the span need not hold {'a witness' if refutes else 'an example'}")
        return
    failing = None
    if refutes:
        insist(definitions_exist(problem, point), "a definition is undefined at the witness")
        failed = [index for index in goals if f"goal {index + 1}" in ties] or failing_goals(problem, point)
        insist(failed, "the claim does not fail at the witness")
        failing = failed[0]
    needed = requirements(problem, failing)
    insist(ties.keys() <= needed.keys(), "a tie names no condition or goal")
    for name, relation in needed.items():
        if name in ties:
            _replay(at_point(relation, point), ties[name], ask_z3)
        else:
            insist(certainly(relation, point), f"{name} is not met at the point: {to_text(relation):.200}")
