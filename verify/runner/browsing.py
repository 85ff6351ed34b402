"""Looking at the catalogue and at stored certificates."""

from pathlib import Path

from verify.claims.errors import BadInput, Rejected, located
from verify.runner.selection import entries_under
from verify.runner.sources import Entry, catalogue
from verify.support.files import RUNS, file_stem


def list_claims(prefix: str = "") -> list[Entry]:
    """The catalogue's claims, each with its `id`, `statement` and `about`."""
    return entries_under(prefix)


def show(what: str | Path) -> str:
    """A certificate, for a person to read. Given an id: its latest certificate, or else the catalogue's statement."""
    from verify.report.terminal import describe, describe_claim
    from verify.runner.store import load

    path = Path(what) if isinstance(what, Path) or what.endswith(".json") else _latest_certificate(what)
    if path is None:
        entry = catalogue().get(str(what))
        if entry is None:
            with located(f"{RUNS} has no certificate of {what} (for one elsewhere, give its path)"):
                ids = [entry.id for entry in entries_under(str(what))]
            raise BadInput(f"{what} is only the start of an id, such as {', '.join(ids[:3])}")
        return describe_claim(entry.id, entry.statement, entry.about)
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    try:
        return describe(load(path))
    except Rejected as error:
        raise BadInput(f"{path}: {error}") from None


def _latest_certificate(id: str) -> Path | None:
    stem = file_stem(id)
    found = [*RUNS.glob(f"*/{stem}.json"), *RUNS.glob(f"*/{stem}~*.json")]
    found = found or list(RUNS.parent.glob(f"published/{stem}.json"))
    return max(found, key=lambda path: path.stat().st_mtime_ns, default=None)
