"""Re-checking stored certificates."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from verify import checker
from verify.claims.cases import Survey
from verify.claims.certificate import Certificate
from verify.claims.errors import BadInput, Rejected
from verify.runner.oracles import KnownClaims
from verify.runner.sources import departure
from verify.runner.store import certificate_paths, load
from verify.support.claim import Claim
from verify.support.effort import PROFILES, Effort
from verify.support.limits import Overrun, cpu_limit
from verify.support.progress import say

CHECK_SECONDS = 120
"""CPU time for one certificate, unless it is run again."""


@dataclass(frozen=True)
class Checked:
    path: Path
    certificate: Certificate | None
    """None if the file is not a certificate at all."""
    rejection: str = ""

    @property
    def accepted(self) -> bool:
        return not self.rejection

    @property
    def warning(self) -> str:
        return departure(self.certificate) if self.certificate else ""

    def __bool__(self) -> bool:
        return self.accepted


@dataclass(frozen=True)
class Checks:
    """True if every certificate was accepted."""

    checked: tuple[Checked, ...]

    def __bool__(self) -> bool:
        return all(self.checked)

    def __iter__(self) -> Iterator[Checked]:
        return iter(self.checked)


Code = Sequence[Claim | str | Path] | str | Path


def check(*places: str | Path, claims: Code = (), rerun: bool = False, python: str | None = None) -> Checks:
    """Re-check certificates, or folders of them.

    `claims` gives the code of claims outside the catalogue, as objects or Python files, which are run.
    `rerun` also plays stored trials again, and repeats the searches behind `supported`.
    With `python`, the files hold audited learners, and only that interpreter runs them.
    """
    if not places:
        raise BadInput("name a certificate, or a folder of them")
    given = [claims] if isinstance(claims, str | Path) else claims
    known = KnownClaims(
        [c for c in given if isinstance(c, Claim)], [Path(c) for c in given if not isinstance(c, Claim)], python
    )
    paths = certificate_paths(places)
    checked = []
    for number, path in enumerate(paths, 1):
        if rerun:
            say(f"[{number}/{len(paths)}] {path}")
        checked.append(check_file(path, known, rerun=rerun))
    return Checks(tuple(checked))


def check_file(path: Path, known: KnownClaims, *, rerun: bool = False) -> Checked:
    certificate = None
    try:
        certificate = load(path).certificate
        with cpu_limit(PROFILES["deep"].budget if rerun else CHECK_SECONDS), redirect_stdout(sys.stderr):
            checker.check(certificate, known.oracles(rerun=rerun))
        if rerun and isinstance(certificate.evidence, Survey):
            _search_again(certificate, known)
    except Rejected as error:
        return Checked(path, certificate, str(error) or "rejected")
    except Overrun:
        return Checked(path, certificate, "checking it takes longer than the limit")
    except Exception as error:
        return Checked(path, certificate, f"its evidence is malformed ({type(error).__name__}: {error})")
    return Checked(path, certificate)


def _search_again(certificate: Certificate, known: KnownClaims) -> None:
    from verify.runner.certifying import certify

    claim = known.find(certificate.id, certificate.statement)
    assert claim, "the checker has just used it"
    fresh = certify(claim, Effort(certificate.profile, certificate.seed, PROFILES[certificate.profile].budget))
    if fresh.verdict != certificate.verdict:
        raise Rejected(f"the same search now gives {fresh.verdict}")
