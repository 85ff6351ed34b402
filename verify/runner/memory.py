"""Results that hold for as long as our sources stay the same.

They are kept in the user's cache, and never beside a paper or in a folder of certificates, which may be a stranger's.
"""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from verify.certificates.writing import encode
from verify.claims.codec import decode
from verify.runner.digests import our_digest
from verify.support import files
from verify.support.installation import cache_folder

T = TypeVar("T")


class Memory(Generic[T]):
    """If the cache cannot be used, nothing is remembered."""

    def __init__(self, purpose: str, kind: type[T]) -> None:
        self._purpose, self._kind = purpose, kind

    @cached_property
    def _folder(self) -> Path:
        return cache_folder(self._purpose, our_digest())

    def recall(self, digest: str) -> T | None:
        with suppress(OSError, msgspec.MsgspecError):
            return decode((self._folder / digest).read_bytes(), self._kind)
        return None

    def keep(self, digest: str, value: T) -> None:
        with suppress(OSError, UnicodeError):
            files.replace(self._folder / digest, encode(value))
