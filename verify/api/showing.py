"""`verify show`."""

from pathlib import Path

from verify.api.catalogue import entry_of, list_claims
from verify.api.checking import Code, check_file, known_claims
from verify.claims.errors import BadInput
from verify.report.terminal import describe, describe_claim, describe_rejected
from verify.runner.acceptances import Acceptances
from verify.support.errors import located
from verify.support.files import RUNS, file_stem


def show(what: str | Path, *, claims: Code = (), full: bool = False, latex: bool = False) -> str:
    """Check a certificate, and put it in words. Given an id: its latest certificate, or else the catalogue's statement.

    `claims` is as for `check`. It is not needed where the checker has accepted the certificate with the same code.
    `full` unfolds every step of a proof. `latex` gives the proof alone, to paste into a paper that loads amsmath.
    """
    path = Path(what) if isinstance(what, Path) or what.endswith(".json") else _latest_certificate(what)
    if path is None:
        entry = entry_of(str(what))
        if entry is None:
            with located(f"{RUNS} has no certificate of {what} (for one elsewhere, give its path)"):
                ids = [entry.id for entry in list_claims(str(what))]
            raise BadInput(f"{what} is only the start of an id, such as {', '.join(ids[:3])}")
        if latex:
            raise BadInput(f"{entry.id} has no certificate yet: `verify run {entry.id}` makes one")
        return describe_claim(entry.id, entry.statement, entry.about)
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    checked = check_file(path, known_claims(claims))
    certificate = checked.certificate
    if certificate is None:
        raise BadInput(f"{path}: {checked.rejection}")
    remembered = Acceptances(path.parent).code_of(certificate) if certificate.trusts and not claims else None
    if checked.accepted or remembered is not None:
        result = checked.result(remembered or ())
        return result.latex(full=full) if latex else describe(result, full=full)
    if latex:
        raise BadInput(f"{path}: the checker does not accept this certificate: {checked.rejection:.500}")
    return describe_rejected(certificate, checked.rejection)


def _latest_certificate(id: str) -> Path | None:
    stem = file_stem(id)
    found = [*RUNS.glob(f"*/{stem}.json"), *RUNS.glob(f"*/{stem}~*.json")]
    found = found or list(RUNS.parent.glob(f"published/{stem}.json"))
    return max(found, key=lambda path: path.stat().st_mtime_ns, default=None)
