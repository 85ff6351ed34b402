"""Trusted and small: derives a verdict from evidence. It searches for nothing and runs no code of a certificate's."""

from verify.checker.ruling import Oracles, Ruling, Workings, insist
from verify.claims.cases import CaseEvidence, CaseStatement
from verify.claims.certificate import CheckedPart, Evidence, Inconclusive, Statement, Trust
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
    trusts, workings = set[Trust](), Workings()

    def ask_z3(query: str) -> bool:
        trusts.add("z3")
        return oracles.z3(query)

    try:
        if isinstance(statement, InequalityStatement) and isinstance(evidence, InequalityEvidence):
            from verify.checker.inequalities import judge_inequality

            verdict = judge_inequality(statement, evidence, ask_z3)
        elif isinstance(statement, InequalityStatement) and isinstance(evidence, SequentEvidence):
            from verify.checker.sequents import judge_sequent

            verdict = judge_sequent(statement, evidence, ask_z3)
        elif isinstance(statement, CaseStatement) and isinstance(evidence, CaseEvidence):
            from verify.checker.cases import CaseJudge

            trusts.add("predicate")
            verdict = CaseJudge(oracles.predicate(id, statement), workings).judge(statement, evidence, ask_z3)
        elif isinstance(statement, TrialStatement) and isinstance(evidence, TrialEvidence):
            from verify.checker.trials import judge_trials

            trusts.add("trials")
            verdict = judge_trials(statement, evidence, workings)
            if oracles.rerun:
                oracles.rerun(id, statement, evidence)
        else:
            raise Rejected("the evidence is for another kind of statement")
    except BadInput as error:
        raise Rejected(str(error)) from error
    return Ruling(verdict, frozenset(trusts), workings)


def check(certificate: CheckedPart, oracles: Oracles) -> Ruling:
    """Raise `Rejected` unless the evidence establishes the certificate's verdict, trusting only what it lists."""
    ruling = judge(certificate.id, certificate.statement, certificate.evidence, oracles)
    insist(ruling.verdict == certificate.verdict, f"the evidence gives {ruling.verdict}, not {certificate.verdict}")
    needed = sorted(ruling.trusts)
    insist(needed == sorted(certificate.trusts), f"the evidence trusts {needed}, not {list(certificate.trusts)}")
    return ruling
