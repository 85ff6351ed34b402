"""Finding claims in the catalogue and in users' files."""

import hashlib
import importlib
import pkgutil
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

import msgspec
import platformdirs

from verify.claims.about import About
from verify.claims.certificate import Certificate, Statement
from verify.claims.codec import Data, encode, from_plain
from verify.claims.errors import BadInput
from verify.support import files
from verify.support.claim import Claim

_CATALOGUE = "verify.papers"


class Entry(Data, frozen=True):
    """A claim of the catalogue, known without importing its code."""

    id: str
    statement: Statement
    about: About
    module: str

    def load(self) -> Claim:
        return claims_in(importlib.import_module(self.module))[self.id]


def claims_in(module: ModuleType) -> dict[str, Claim]:
    """The claims at a module's top level, alone or in lists."""
    values = (item for value in vars(module).values() for item in (value if type(value) in (list, tuple) else [value]))
    return by_id(value for value in values if isinstance(value, Claim))


def by_id(claims: Iterable[Claim]) -> dict[str, Claim]:
    found: dict[str, Claim] = {}
    for claim in claims:
        if found.setdefault(claim.id, claim) is not claim:
            raise BadInput(f"two claims have the id {claim.id}")
    return found


@cache
def catalogue() -> dict[str, Entry]:
    """Every claim of the catalogue. Importing them all takes seconds, so the list is kept until a source changes."""
    index = _index_path()
    with suppress(OSError, msgspec.MsgspecError):
        return from_plain(msgspec.json.decode(index.read_bytes()), dict[str, Entry])
    entries = _walk_catalogue()
    with suppress(OSError):
        index.parent.mkdir(parents=True, exist_ok=True)
        for stale in index.parent.glob("*.json"):
            stale.unlink()
        files.replace(index, encode(entries))
    return entries


def departure(certificate: Certificate) -> str:
    """A warning if a certificate bears a catalogue id on something else. It may be sound, and of another release."""
    # Every id in the catalogue has a slash, and reading the catalogue takes longer than an easy proof.
    entry = catalogue().get(certificate.id) if "/" in certificate.id else None
    if entry and entry.statement != certificate.statement:
        return f"its statement is NOT that of the catalogue's {entry.id}"
    if entry and entry.about != certificate.about:
        return f"its title, source or other notes are not those of the catalogue's {entry.id}"
    return ""


def _index_path() -> Path:
    import bandit_algorithms
    import verify

    roots = [Path(package.__path__[0]) for package in (verify, bandit_algorithms)]
    sources = sorted(source for root in roots for source in root.rglob("*.py"))
    install = hashlib.sha256(str(roots).encode()).hexdigest()[:16]
    contents = hashlib.sha256(b"".join(bytes(source) + source.read_bytes() for source in sources)).hexdigest()[:16]
    return platformdirs.user_cache_path("bandit-verify") / "catalogue" / install / f"{contents}.json"


def _walk_catalogue() -> dict[str, Entry]:
    names = [
        found.name for found in pkgutil.walk_packages(importlib.import_module(_CATALOGUE).__path__, f"{_CATALOGUE}.")
    ]
    homes = [(claim, name) for name in names for claim in claims_in(importlib.import_module(name)).values()]
    by_id(claim for claim, _ in homes)
    entries = {claim.id: Entry(claim.id, claim.statement, claim.about, name) for claim, name in homes}
    return dict(sorted(entries.items()))


def load_python_file(path: Path) -> dict[str, Claim]:
    """Run a file that the user named, and collect its claims."""
    resolved = path.resolve()
    source = files.read_text(path)
    name = f"verify_claims_{hashlib.sha256(f'{resolved}{source}'.encode()).hexdigest()[:12]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(resolved)
        _offer_neighbours(resolved.parent)
        try:
            with redirect_stdout(sys.stderr):
                exec(compile(source, resolved, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise BadInput(f"{path}{_line_of(error, resolved)}: {type(error).__name__}: {error}") from error
    return claims_in(sys.modules[name])


def _offer_neighbours(folder: Path) -> None:
    """They come first, as when Python runs the file; but last if workers would then take a `verify.py` for us."""
    if str(folder) not in sys.path:
        sys.path.insert(len(sys.path) if PathFinder.find_spec("verify", [str(folder)]) else 0, str(folder))


def _line_of(error: BaseException, file: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    return f", line {lines[-1]}" if lines else ""
