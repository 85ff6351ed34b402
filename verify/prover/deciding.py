"""Decides a statement by the search that fits it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verify.claims.certificate import Inconclusive
from verify.claims.deductions import Countermodel, Disproof
from verify.claims.inequalities import Counterexample, InequalityStatement
from verify.maths.problem import as_problem, read_sequent
from verify.maths.terms import Relation
from verify.prover.scalars import ScalarAttempt
from verify.prover.steps import read_steps
from verify.support.claim import Finding
from verify.support.effort import Effort

if TYPE_CHECKING:
    from verify.prover.sequents import SequentAttempt


Refutation = Counterexample | Countermodel | Disproof

_SECONDS_A_ROUND = 0.05


def decide(statement: InequalityStatement, steps: Sequence[str], effort: Effort) -> Finding:
    """Raises `BadInput` if the statement cannot be read, or is undefined somewhere and is not refuted."""
    if effort.budget_is_default:
        effort = replace(effort, budget=min(effort.budget, usual_budget(effort, len(steps))))
    attempt = _attempt_at(statement, steps, effort)
    return attempt.finding(attempt.decide())


def usual_budget(effort: Effort, steps: int) -> float:
    """For a claim with so many steps and citations, if nobody has asked for a budget."""
    return effort.pick(10, 10, 120) * (1 + steps)


def refute(statement: InequalityStatement, effort: Effort, rounds: int = 16) -> Refutation | None:
    """Only the search."""
    attempt = _attempt_at(statement, (), effort)
    if isinstance(attempt, ScalarAttempt):
        return attempt.search(rounds, share=1.0)
    found = attempt.refute(min(effort.budget, _SECONDS_A_ROUND * rounds))
    kept = found and attempt.on_both_readings(found)
    return None if isinstance(kept, Inconclusive) else kept


def _attempt_at(
    statement: InequalityStatement, steps: Sequence[str], effort: Effort
) -> "ScalarAttempt | SequentAttempt":
    sequent, propositions = read_sequent(statement), read_steps(statement, steps)
    if (problem := as_problem(replace(sequent, goals=sequent.goals + propositions))) is not None:
        relations = [each for each in propositions if isinstance(each, Relation)]
        return ScalarAttempt(as_problem(sequent) or problem, relations, effort)
    from verify.prover.sequents import SequentAttempt

    return SequentAttempt(sequent, propositions, effort)
