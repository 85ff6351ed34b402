"""What the checker reads of a certificate: a statement, a verdict and the evidence for it."""

from typing import Literal

from verify.claims.cases import CaseEvidence, CaseStatement
from verify.claims.codec import Data, Tagged
from verify.claims.deductions import SequentEvidence
from verify.claims.inequalities import InequalityEvidence, InequalityStatement
from verify.claims.models import Model
from verify.claims.trials import TrialEvidence, TrialStatement

Verdict = Literal["proved", "refuted", "supported", "vacuous", "undecided", "crashed"]
Trust = Literal["predicate", "trials", "z3"]


class Inconclusive(Tagged, frozen=True, tag="inconclusive"):
    """Evidence for `undecided`, whatever the kind of statement."""

    reason: str
    tried: tuple[str, ...] = ()
    traceback: str = ""
    closest: Model | None = None
    """Where a statement with families came closest to failing."""


Statement = InequalityStatement | CaseStatement | TrialStatement
Evidence = Inconclusive | InequalityEvidence | SequentEvidence | CaseEvidence | TrialEvidence


class CheckedPart(Data, frozen=True):
    format: Literal[2]
    id: str
    verdict: Verdict
    statement: Statement
    evidence: Evidence
    trusts: tuple[Trust, ...]
