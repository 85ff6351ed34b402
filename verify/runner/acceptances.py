"""Which certificates the checker has accepted, so that adding to a large folder does not check all of it again.

The record is in the user's cache, and never in the folder, which may be a stranger's. It knows a certificate by the
digest of all that it says, and holds only for the checker and the predicate that accepted it.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path

import msgspec

from verify.certificates.envelope import Certificate
from verify.certificates.writing import encode, to_plain
from verify.claims.codec import Data, from_plain
from verify.runner.digests import code_digest, digest_of, our_digest
from verify.support.installation import cache_folder


class _Acceptance(Data, frozen=True):
    certificate: str
    code: tuple[str, ...]
    code_digest: str


class Acceptances:
    """Of one folder, for the length of one command. If the cache cannot be used, nothing is remembered."""

    def __init__(self, folder: Path) -> None:
        self._name = f"{digest_of(bytes(folder.resolve()))}.jsonl"
        self._code_digest = cache(partial(code_digest, complete=False))

    def code_of(self, certificate: Certificate) -> tuple[Path, ...] | None:
        """The user's files with which it was accepted. None unless it was, and any predicate is still the same."""
        acceptance = self._recorded.get(digest_of(encode(certificate)))
        if acceptance is None:
            return None
        code = tuple(map(Path, acceptance.code))
        changed = "predicate" in certificate.trusts and self._code_digest(code) != acceptance.code_digest
        return None if changed else code

    def record(self, certificate: Certificate, code: Sequence[Path]) -> None:
        digest = self._code_digest(tuple(code)) if "predicate" in certificate.trusts else ""
        if digest is not None:
            # It is looked up as read from its file, and reading drops a value that equals its default.
            as_read = from_plain(to_plain(certificate), Certificate)
            acceptance = _Acceptance(digest_of(encode(as_read)), tuple(map(str, code)), digest)
            # Appending lets several processes record at once.
            with suppress(OSError, UnicodeError), self._path().open("ab") as file:
                file.write(encode(acceptance) + b"\n")

    @cached_property
    def _recorded(self) -> dict[str, _Acceptance]:
        recorded = {}
        with suppress(OSError):
            for line in self._path().read_bytes().splitlines():
                with suppress(msgspec.MsgspecError):
                    acceptance = msgspec.json.decode(line, type=_Acceptance)
                    recorded[acceptance.certificate] = acceptance
        return recorded

    def _path(self) -> Path:
        return cache_folder("accepted", our_digest()) / self._name
