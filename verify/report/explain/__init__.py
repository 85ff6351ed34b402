"""Statements and evidence in plain words, with a module for each kind of statement."""

from collections.abc import Callable
from typing import Any, assert_never

from verify.certificates.envelope import Certificate
from verify.certificates.exhibits import Exhibit, Listing, Note
from verify.claims.cases import CaseEvidence, CaseStatement
from verify.claims.certificate import Inconclusive, Statement
from verify.claims.deductions import SequentEvidence
from verify.claims.inequalities import InequalityEvidence, InequalityStatement
from verify.claims.trials import TrialEvidence, TrialStatement
from verify.report.explain.explanation import Explanation, Wording


def word(statement: Statement) -> Wording:
    """Each kind's module is imported only when it is needed, since start-up time counts."""
    match statement:
        case InequalityStatement():
            from verify.report.explain import inequalities

            return inequalities.word(statement)
        case CaseStatement():
            from verify.report.explain import cases

            return cases.word(statement)
        case TrialStatement():
            from verify.report.explain import trial_statements

            return trial_statements.word(statement)
        case _:
            assert_never(statement)


def explain(certificate: Certificate, claim: Callable[[], Any] = lambda: None) -> Explanation:
    """`claim` finds the claim that the checker used, if it is at hand. One about cases knows the paper's terms."""
    statement, evidence = certificate.statement, certificate.evidence
    if isinstance(evidence, Inconclusive):
        return _explain_inconclusive(statement, evidence)
    if isinstance(statement, InequalityStatement) and isinstance(evidence, InequalityEvidence):
        from verify.report.explain import inequalities

        return inequalities.explain(statement, evidence)
    if isinstance(statement, InequalityStatement) and isinstance(evidence, SequentEvidence):
        from verify.report.explain import sequents

        return sequents.explain(statement, evidence)
    if isinstance(statement, CaseStatement) and isinstance(evidence, CaseEvidence):
        from verify.report.explain import cases

        return cases.explain(statement, evidence, claim())
    if isinstance(statement, TrialStatement) and isinstance(evidence, TrialEvidence):
        from verify.report.explain import trials

        return trials.explain(statement, evidence)
    raise ValueError("the evidence is for another kind of statement")


def _explain_inconclusive(statement: Statement, evidence: Inconclusive) -> Explanation:
    details: list[Exhibit] = [Note("Tried", "; ".join(evidence.tried))] if evidence.tried else []
    if evidence.closest and isinstance(statement, InequalityStatement):
        from verify.report.explain import sequents

        details += sequents.closest_case(statement, evidence.closest)
    if evidence.traceback:
        details.append(Listing("Traceback", evidence.traceback))
    return Explanation(evidence.reason[:1].upper() + evidence.reason[1:], details)
