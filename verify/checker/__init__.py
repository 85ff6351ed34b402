"""Trusted and small: derives a verdict from evidence. It searches for nothing and runs no code of a certificate's."""

from verify.checker.ruling import Oracles, Ruling, insist
from verify.claims.cases import CaseEvidence, CaseStatement
from verify.claims.certificate import CheckedPart, Evidence, Inconclusive, Statement
from verify.claims.deductions import Deduction, SequentEvidence
from verify.claims.errors import BadInput, Rejected
from verify.claims.inequalities import InequalityEvidence, InequalityStatement
from verify.claims.trials import TrialEvidence, TrialStatement


def judge(id: str, statement: Statement, evidence: Evidence, oracles: Oracles) -> Ruling:
    """The verdict that the evidence establishes. Raises `Rejected` if it establishes none."""
    if isinstance(evidence, Inconclusive):
        return Ruling("undecided")
    if isinstance(statement, InequalityStatement) and statement.assumed:
        insist(isinstance(evidence, Deduction), "what rests on assumed claims can only be proved, by a deduction")
    try:
        if isinstance(statement, InequalityStatement) and isinstance(evidence, InequalityEvidence):
            from verify.checker.inequalities import judge_inequality

            return judge_inequality(statement, evidence, oracles)
        if isinstance(statement, InequalityStatement) and isinstance(evidence, SequentEvidence):
            from verify.checker.sequents import judge_sequent

            return judge_sequent(statement, evidence, oracles)
        if isinstance(statement, CaseStatement) and isinstance(evidence, CaseEvidence):
            from verify.checker.cases import judge_cases

            return judge_cases(id, statement, evidence, oracles)
        if isinstance(statement, TrialStatement) and isinstance(evidence, TrialEvidence):
            from verify.checker.trials import judge_trials

            return judge_trials(id, statement, evidence, oracles)
    except BadInput as error:
        raise Rejected(str(error)) from error
    raise Rejected("the evidence is for another kind of statement")


def check(certificate: CheckedPart, oracles: Oracles) -> Ruling:
    """Raise `Rejected` unless the evidence establishes the certificate's verdict, trusting only what it lists."""
    ruling = judge(certificate.id, certificate.statement, certificate.evidence, oracles)
    insist(ruling.verdict == certificate.verdict, f"the evidence gives {ruling.verdict}, not {certificate.verdict}")
    needed = sorted(ruling.trusts)
    insist(needed == sorted(certificate.trusts), f"the evidence trusts {needed}, not {list(certificate.trusts)}")
    return ruling
