"""The files of a paper: in a folder, or in an archive that is read in memory. Nothing outside them is opened."""

import gzip
import io
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from verify.claims.errors import BadInput

MAX_SOURCE_BYTES = 4 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_MEMBERS = 10_000

LATEX, MARKDOWN = (".tex", ".ltx", ".latex"), (".md", ".markdown", ".qmd", ".rmd")
_USUAL_NAMES = ("main", "ms", "paper")
_CLASS = re.compile(r"^[^%\n]{0,200}\\document(?:class|style)\b\s*(?:\[[^\]]{0,2000}\])?\s*\{?([\w-]*)", re.MULTILINE)
_BODY = re.compile(r"^[^%\n]{0,200}\\begin\{document\}", re.MULTILINE)
_INCLUDE = re.compile(r"^[^%\n]{0,200}\\(?:input|include|subfile)\s*\{([^{}]{1,200})\}", re.MULTILINE)


@dataclass(frozen=True)
class Files:
    main: str
    """From the top of the folder or archive, as all names here are."""
    read: Callable[[str], str | None]
    """None if the paper has no such file. Raises `BadInput` if it is too large."""
    other_mains: tuple[str, ...] = ()
    top: Path | None = None
    """None for an archive."""

    def beside_main(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.main), name))

    def shown(self, name: str) -> str:
        return posixpath.relpath(f"/{name}", f"/{posixpath.dirname(self.main)}")


def open_paper(path: Path, main: str | None = None) -> Files:
    """`main` names the main file of a folder or archive that has several."""
    if path.is_dir():
        return replace(_with_main(path, _names_in(path), _folder_reader(path), main), top=path)
    if not path.is_file():
        raise BadInput(f"there is no file or folder {path}")
    if path.suffix.lower() in LATEX + MARKDOWN:
        if main:
            raise BadInput(f"--main is for a folder or an archive, and {path} is one file")
        path = path.resolve() if path.is_symlink() else path
        return Files(path.name, _folder_reader(path.parent), top=path.parent)
    try:
        members = _unpack(path)
    except BadInput:
        raise
    except (OSError, EOFError, zlib.error, tarfile.TarError, zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise BadInput(
            f"cannot read {path} ({error}): a paper is a .tex or .md file, a folder, a .tar.gz or a .zip"
        ) from None
    return _with_main(path, list(members), lambda name: _text(name, members[name]) if name in members else None, main)


def _text(name: str, content: bytes) -> str:
    if len(content) > MAX_SOURCE_BYTES:
        raise BadInput(f"{name} is larger than the limit of {MAX_SOURCE_BYTES // 2**20} MiB for one source file")
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace").read()


def _folder_reader(folder: Path) -> Callable[[str], str | None]:
    top = folder.resolve()

    def read(name: str) -> str | None:
        try:
            file = (top / name).resolve()
            if not file.is_relative_to(top) or not file.is_file():
                return None
            with file.open("rb") as source:
                content = source.read(MAX_SOURCE_BYTES + 1)
        except (OSError, ValueError, RuntimeError):
            return None
        return _text(name, content)

    return read


def _names_in(folder: Path) -> list[str]:
    names: list[str] = []
    for visited, (parent, folders, files) in enumerate(os.walk(folder)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        sources = (name for name in files if name.lower().endswith(LATEX + MARKDOWN))
        names += (Path(parent, name).relative_to(folder).as_posix() for name in sources)
        if visited + len(names) > MAX_MEMBERS:
            raise BadInput(f"{folder} has more than {MAX_MEMBERS:,} sources and folders: name the paper's main file")
    return names


def _unpack(path: Path) -> dict[str, bytes]:
    """Links and devices are left out. arXiv's downloads often have no suffix, so the content decides."""
    members: dict[str, bytes] = {}
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(entry.file_size for entry in archive.infolist()), len(archive.infolist()))
            for entry in archive.infolist():
                with archive.open(entry) as member:
                    members[entry.filename] = member.read(MAX_SOURCE_BYTES + 1)
    else:
        with path.open("rb") if path.suffix == ".tar" else gzip.open(path) as packed:
            content = packed.read(MAX_UNPACKED_BYTES + 1)
        _check_size(path, len(content), 1)
        if content[257:262] != b"ustar":
            name = path.name.removesuffix(".gz").removesuffix(".tar")
            return {name if name.lower().endswith(LATEX + MARKDOWN) else f"{name}.tex": content}
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
            total = 0
            for count, header in enumerate(tar, 1):
                _check_size(path, total := total + header.size, count)
                if header.isfile() and (file := tar.extractfile(header)):
                    members[header.name] = file.read(MAX_SOURCE_BYTES + 1)
    named = {posixpath.normpath(name): content for name, content in members.items()}
    return {name: content for name, content in named.items() if not name.startswith(("/", "../"))}


def _check_size(path: Path, size: int, count: int) -> None:
    if size > MAX_UNPACKED_BYTES or count > MAX_MEMBERS:
        limits = f"{MAX_UNPACKED_BYTES // 2**20} MiB or {MAX_MEMBERS:,} files"
        raise BadInput(f"{path} unpacks to more than the limit of {limits}")


def _with_main(path: Path, names: list[str], read: Callable[[str], str | None], main: str | None) -> Files:
    if main:
        if read(main := posixpath.normpath(main)) is None:
            raise BadInput(f"{path} has no file {main}")
        return Files(main, read)
    names = sorted(name for name in names if not posixpath.basename(name).startswith("."))
    sources, latex = {}, [name for name in names if name.lower().endswith(LATEX)]
    for name in latex:
        with suppress(BadInput):
            sources[name] = read(name) or ""
    included = {
        name: {Files(name, read).beside_main(each.removesuffix(".tex") + ".tex") for each in _INCLUDE.findall(text)}
        for name, text in sources.items()
        if _may_be_main(text)
    }
    mains = sorted(set(included).difference(*(parts - {name} for name, parts in included.items())))
    if not mains:
        mains = latex or [name for name in names if name.lower().endswith(MARKDOWN)]
        mains = [name for name in mains if posixpath.basename(name).lower() != "readme.md"] or mains
        if len(mains) != 1:
            found = f"it may be {', '.join(mains[:5])}: name it with --main" if mains else "it has no .tex or .md file"
            raise BadInput(f"cannot tell the main file of {path}: {found}")

    def size(name: str) -> int:
        return sum(len(sources.get(each, "")) for each in (name, *included.get(name, ())))

    mains.sort(key=lambda name: (name.count("/"), Path(name).stem.lower() not in _USUAL_NAMES, -size(name)))
    return Files(mains[0], read, tuple(mains[1:]))


def _may_be_main(text: str) -> bool:
    match = _CLASS.search(text)
    return match[1] not in ("standalone", "subfiles") if match else bool(_BODY.search(text))
