"""Reading users' files, and writing ours whole or not at all."""

import hashlib
import itertools
import os
import re
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from verify.claims.errors import BadInput

RUNS = Path("certificates", "runs")
MAX_FILE_BYTES = 64 * 2**20


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        if Path(path).stat().st_size > limit:
            raise BadInput(f"{path} is larger than the limit of {limit / 2**20:g} MiB")
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


def new_folder(out: str | Path | None) -> Path:
    """The folder asked for, or else one that no other run has."""
    folder = Path(out) if out is not None else RUNS / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}"
    try:
        folder.mkdir(parents=True, exist_ok=out is not None)
    except OSError as error:
        raise BadInput(f"cannot make the folder {folder}: {error.strerror}; choose another with --out") from None
    return folder


def latest_folder() -> Path:
    folders = [folder for folder in RUNS.glob("*") if folder.is_dir()]
    if not folders:
        raise BadInput(f"there is no run in {RUNS}")
    return max(folders, key=lambda folder: folder.stat().st_mtime_ns)


def file_stem(id: str) -> str:
    """A name that stays inside its folder, and differs for different ids even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9]+([-./][a-z0-9]+)*", id) and len(id) <= 100:
        return id.replace("/", "--")
    readable = re.sub(r"[^A-Za-z0-9]+", "-", id).strip("-")[:60] or "claim"
    return f"{readable}_{hashlib.sha256(id.encode()).hexdigest()[:10]}"


def names_for(path: Path) -> Iterator[Path]:
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem}~{number}")


def write_new(path: Path, content: bytes) -> Path:
    """Write under `path`, or under the next free name like it, which is returned."""
    with _draft(path, [content]) as draft:
        for name in names_for(path):
            try:
                # Unlike renaming, linking fails if another run has just taken the name.
                name.hardlink_to(draft)
            except FileExistsError:
                continue
            except OSError:
                # Some file systems have no links.
                if name.exists():
                    continue
                draft.rename(name)
            return name
    raise AssertionError("the names never run out")


def replace(path: Path, content: bytes | Iterable[bytes]) -> None:
    with _draft(path, [content] if isinstance(content, bytes) else content) as draft:
        draft.replace(path)


@contextmanager
def _draft(path: Path, pieces: Iterable[bytes]) -> Iterator[Path]:
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
