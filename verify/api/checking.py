"""Re-checking stored certificates."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

from verify.api.catalogue import departure
from verify.api.oracles import KnownClaims
from verify.api.results import Result
from verify.certificates.envelope import Certificate
from verify.claims.cases import CaseStatement, Survey
from verify.claims.certificate import Inconclusive
from verify.claims.errors import BadInput, Rejected
from verify.claims.trials import TrialStatement
from verify.runner.certifying import certify
from verify.runner.checking import rejection_of
from verify.runner.store import certificate_paths, load
from verify.support.claim import Claim
from verify.support.effort import PROFILES, Effort
from verify.support.progress import say


@dataclass(frozen=True)
class Checked:
    path: Path
    certificate: Certificate | None
    """None if the file is not a certificate at all."""
    rejection: str = ""
    code: tuple[Path, ...] = ()
    """The user's files in which its claim was found."""
    claim: Claim | None = field(default=None, repr=False, compare=False)
    """The claim about cases whose code the checker ran."""

    @property
    def accepted(self) -> bool:
        return not self.rejection

    @property
    def warning(self) -> str:
        return departure(self.certificate) if self.certificate else ""

    def result(self, code: Sequence[Path] = ()) -> Result:
        """Of a certificate that is accepted, here or earlier with this code."""
        assert self.certificate
        claim = self.claim
        return Result.accepted(self.certificate, self.path, code or self.code, (lambda: claim) if claim else None)

    def __bool__(self) -> bool:
        return self.accepted

    def _repr_html_(self) -> str:
        return Checks((self,))._repr_html_()


@dataclass(frozen=True)
class Checks:
    """True if every certificate was accepted."""

    checked: tuple[Checked, ...]

    def __bool__(self) -> bool:
        return all(self.checked)

    def __iter__(self) -> Iterator[Checked]:
        return iter(self.checked)

    def _repr_html_(self) -> str:
        from verify.report.notebook import cell

        rejected = {str(each.path): f"the checker rejects it: {each.rejection:.500}" for each in self if not each}
        return cell([each.result() for each in self if each], faults=rejected)


Code = Sequence[Claim | str | Path] | str | Path


def check(*places: str | Path, claims: Code = (), rerun: bool = False, python: str | None = None) -> Checks:
    """Re-check certificates, or folders of them.

    `claims` gives the code of claims outside the catalogue, as objects or Python files, which are run.
    `rerun` also plays stored trials again, and repeats the searches behind `supported`.
    With `python`, the files hold audited learners, and only that interpreter runs them.
    """
    if not places:
        raise BadInput("name a certificate, or a folder of them")
    known = known_claims(claims, python)
    paths = certificate_paths(places)
    checked = []
    for number, path in enumerate(paths, 1):
        if rerun:
            say(f"[{number}/{len(paths)}] {path}")
        checked.append(check_file(path, known, rerun=rerun))
    return Checks(tuple(checked))


def known_claims(claims: Code, python: str | None = None) -> KnownClaims:
    given = [claims] if isinstance(claims, str | Path | Claim) else claims
    files = [Path(each) for each in given if not isinstance(each, Claim)]
    for file in files:
        if not file.is_file():
            raise BadInput(f"there is no file {file}")
    return KnownClaims([each for each in given if isinstance(each, Claim)], files, python)


def check_file(path: Path, known: KnownClaims, *, rerun: bool = False) -> Checked:
    try:
        certificate = load(path)
    except Rejected as error:
        return Checked(path, None, str(error))
    id, statement, code = certificate.id, certificate.statement, None
    needs_code = isinstance(statement, CaseStatement) or (rerun and isinstance(statement, TrialStatement))
    needs_code &= not isinstance(certificate.evidence, Inconclusive)
    if needs_code:
        # Here, and not inside the checker: a file that cannot be run is bad input, and no fault of the certificate.
        code = next((file for file, claim in known.declared(id, statement) if claim.statement == statement), None)
    rejection = rejection_of(certificate, known.oracles(rerun=rerun))
    if rerun and not rejection and isinstance(certificate.evidence, Survey):
        rejection = _search_again(certificate, known)
    claim = known.find(id, statement) if needs_code and isinstance(statement, CaseStatement) and not rejection else None
    return Checked(path, certificate, rejection, (code.resolve(),) if code else (), claim)


def _search_again(certificate: Certificate, known: KnownClaims) -> str:
    claim = known.find(certificate.id, certificate.statement)
    assert claim, "the checker has just used it"
    effort = Effort(certificate.profile, certificate.seed, PROFILES[certificate.profile].budget)
    try:
        with redirect_stdout(sys.stderr):
            verdict = certify(claim, effort, known.oracles()).verdict
    except BadInput as error:
        return f"the same search now fails: {error}"
    return "" if verdict == certificate.verdict else f"the same search now gives {verdict}"
