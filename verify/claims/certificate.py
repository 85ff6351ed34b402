"""The certificate: a statement, a verdict and the evidence for it."""

from typing import Literal

from verify.claims.about import About, ProfileName, Verdict
from verify.claims.cases import CaseEvidence, CaseStatement
from verify.claims.codec import Data, Tagged
from verify.claims.deductions import SequentEvidence
from verify.claims.exhibits import Exhibit
from verify.claims.inequalities import InequalityEvidence, InequalityStatement
from verify.claims.models import Model
from verify.claims.trials import TrialEvidence, TrialStatement

FORMAT = 2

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


class Certificate(Data, frozen=True):
    format: Literal[2]
    id: str
    verdict: Verdict
    statement: Statement
    evidence: Evidence
    trusts: tuple[Trust, ...]
    seed: int
    profile: ProfileName
    versions: dict[str, str]
    cpu_seconds: float
    typed: tuple[str, ...] = ()
    """The maths as the user typed it. It is not checked, so it is never shown in place of the statement."""
    digest: str = ""
    """Of the inputs and the code that the search was given, so that `--resume` can tell when they have changed."""
    about: About = About()
    exhibits: tuple[Exhibit, ...] = ()
