"""Everything that is shown about one certificate, whatever the format."""

import shlex
from dataclasses import dataclass

from verify.claims.about import About, Verdict
from verify.claims.cases import CaseStatement
from verify.claims.certificate import Certificate
from verify.claims.codec import encode
from verify.claims.errors import BadInput
from verify.claims.exhibits import Exhibit, Listing, Table
from verify.claims.inequalities import InequalityStatement
from verify.report.explain import word
from verify.report.explain.explanation import Wording
from verify.report.markup import is_plain_formula
from verify.report.verdicts import TRUSTS
from verify.runner.sources import catalogue, departure
from verify.runner.store import Result
from verify.support.progress import aligned

REPAIRED = "/repaired"


@dataclass(frozen=True, eq=False)
class Sheet:
    certificate: Certificate
    file_name: str
    wording: Wording
    summary: str
    exhibits: tuple[Exhibit, ...]

    @classmethod
    def of(cls, result: Result) -> "Sheet":
        certificate = result.certificate
        try:
            wording, explanation = _word(certificate), result.explanation
        except Exception as error:
            raise BadInput(f"{result.path}: its evidence is malformed ({error}); try `verify check`") from error
        exhibits = (*explanation.details, *certificate.exhibits)
        return cls(certificate, result.path.name, wording, explanation.summary, exhibits)

    @property
    def id(self) -> str:
        return self.certificate.id

    @property
    def verdict(self) -> Verdict:
        return self.certificate.verdict

    @property
    def about(self) -> About:
        return self.certificate.about

    @property
    def stands(self) -> bool:
        return self.verdict in ("proved", "supported")

    @property
    def title(self) -> str:
        return self.about.title or self.id

    @property
    def place(self) -> str:
        return self.about.source.place if self.about.source else ""

    @property
    def heading(self) -> str:
        return self.title if self.place in self.title else f"{self.title} [{self.place}]"

    @property
    def formulas(self) -> list[str]:
        """Those that are safe to hand to LaTeX."""
        return [formula for formula in self.wording.latex if is_plain_formula(formula)]

    @property
    def prose(self) -> str:
        """The statement in words. Empty where the formulas say it all."""
        typeset = len(self.formulas) == len(self.wording.latex)
        return "" if typeset and isinstance(self.certificate.statement, InequalityStatement) else self.wording.text

    @property
    def warning(self) -> str:
        return departure(self.certificate)

    @property
    def trusts(self) -> str:
        return "; ".join(TRUSTS[trust] for trust in self.certificate.trusts)

    @property
    def witness(self) -> Listing | None:
        """For a letter: the first piece of evidence that is not prose."""
        exhibit = next((exhibit for exhibit in self.exhibits if isinstance(exhibit, Listing | Table)), None)
        if isinstance(exhibit, Table):
            return Listing(exhibit.title, "\n".join(aligned([exhibit.columns, *exhibit.rows])))
        return exhibit

    def check_command(self, path: str = "") -> str:
        statement = self.certificate.statement
        own_code = isinstance(statement, CaseStatement) and statement.inputs is None and self.id not in catalogue()
        path = path or self.file_name
        quoted = shlex.quote(f"./{path}" if path.startswith("-") else path)
        return f"verify check {quoted}{' --claims YOUR_CLAIMS.py' if own_code else ''}"


def _word(certificate: Certificate) -> Wording:
    try:
        return word(certificate.statement)
    except BadInput:
        # Only an undecided certificate can have a statement that does not parse.
        return Wording(encode(certificate.statement).decode())
