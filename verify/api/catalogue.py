"""The catalogue: every claim under `verify.papers`."""

import difflib
import hashlib
import importlib
import pkgutil
from functools import cache
from pathlib import Path

import msgspec

from verify.certificates.about import About
from verify.certificates.envelope import Certificate
from verify.claims.certificate import Statement
from verify.claims.codec import Data
from verify.claims.errors import BadInput
from verify.prover.claim import InequalityClaim, inequality
from verify.prover.composing.citations import Citing, among
from verify.prover.composing.textbook import TEXTBOOK
from verify.runner.loading import by_id, claims_in
from verify.runner.memory import Memory
from verify.support.claim import Claim


class CatalogueEntry(Data, frozen=True):
    """A claim of the catalogue, known without importing its code."""

    id: str
    statement: Statement
    about: About
    module: str

    @property
    def is_retired(self) -> bool:
        """Its code is kept only so that released certificates can be checked."""
        return self.module.endswith(".retired")

    def load(self) -> Claim:
        return among(self.declared(), declared_in_catalogue)

    def __repr__(self) -> str:
        return f"<{self.id}: {self.about.title}>"

    def declared(self) -> Claim:
        return claims_in(importlib.import_module(self.module))[self.id]


def catalogue() -> dict[str, CatalogueEntry]:
    return {id: entry for id, entry in _entries().items() if not entry.is_retired}


@cache
def _entries() -> dict[str, CatalogueEntry]:
    """The retired ones too. Importing them all takes seconds, so the list is kept until a source changes."""
    memory = Memory("catalogue", dict[str, CatalogueEntry])
    if (entries := memory.recall("index")) is None:
        memory.keep("index", entries := _walk_catalogue())
    return entries


def entry_of(id: str) -> CatalogueEntry | None:
    # Every id in the catalogue has a slash, and reading the catalogue takes longer than an easy proof.
    return _entries().get(id) if "/" in id else None


def declared_in_catalogue(id: str) -> Claim | None:
    entry = entry_of(id)
    return entry.declared() if entry else None


def list_claims(prefix: str = "") -> list[CatalogueEntry]:
    """The claim with this id and its repairs, or else all whose ids start so; each with `id`, `statement`, `about`."""
    entries = catalogue()
    start = f"{prefix}/" if prefix in entries else prefix
    found = [entry for id, entry in entries.items() if id == prefix or id.startswith(start)]
    if not found:
        close = difflib.get_close_matches(prefix.lower(), entries, n=3)
        hint = f"did you mean {' or '.join(close)}?" if close else "`verify list` shows the catalogue"
        raise BadInput(f"no claim has an id that starts with {prefix!r}; {hint}")
    return found


def library(prefix: str = "") -> list[InequalityClaim]:
    """The lemmas that any proof may use by name, as claims."""
    found = [
        inequality(name, s.claim, given=s.given, integers=s.integers, random=s.random, steps=x.steps, title=x.title)
        for name, x in TEXTBOOK.items()
        if name.startswith(prefix) and (s := x.statement)
    ]
    if not found:
        raise BadInput(f"no lemma of the library has a name that starts with {prefix!r}")
    return found


def departure(certificate: Certificate) -> str:
    """A warning if a certificate bears a catalogue id on what no release of the catalogue gave that id."""
    entry = entry_of(certificate.id)
    if entry and entry.statement != certificate.statement:
        return f"its statement is NOT that of the catalogue's {entry.id}"
    if entry and entry.about != certificate.about and notes_digest(certificate) not in _released_notes():
        return f"its title, source or other notes are not those of the catalogue's {entry.id}"
    return ""


def notes_digest(certificate: Certificate) -> str:
    return hashlib.sha256(msgspec.json.encode((certificate.id, certificate.about), order="sorted")).hexdigest()[:32]


@cache
def _released_notes() -> frozenset[str]:
    """The digests of the notes that earlier releases gave their claims."""
    return frozenset(Path(__file__).with_name("released_notes.txt").read_text(encoding="ascii").split())


def _walk_catalogue() -> dict[str, CatalogueEntry]:
    from verify import papers

    names = [found.name for found in pkgutil.walk_packages(papers.__path__, f"{papers.__name__}.")]
    homes = [(claim, name) for name in names for claim in claims_in(importlib.import_module(name)).values()]
    find = by_id(claim for claim, _ in homes).get
    entries = {x.id: CatalogueEntry(x.id, _stated(among(x, find)), x.about, name) for x, name in homes}
    return dict(sorted(entries.items()))


def _stated(claim: Claim) -> Statement:
    return claim.statement_alone() if isinstance(claim, Citing) else claim.statement
