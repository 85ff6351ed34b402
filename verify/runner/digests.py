"""Telling whether code has changed: ours, or a user's files and the modules that they import from beside them."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from verify.support.installation import is_ours, roots

_INSTALLED = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = Path(ast.__file__).resolve().parent
_IMPORTERS = {"addsitedir", "import_module", "__import__", "spec_from_file_location", "runpy", "exec"}


def digest_of(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]


@cache
def our_digest() -> str:
    sources = {str(path).removeprefix(str(root.parent)): path for root in roots() for path in root.rglob("*.py")}
    return digest_of(*(hashlib.sha256(name.encode() + sources[name].read_bytes()).digest() for name in sorted(sources)))


def code_digest(files: Iterable[Path], *, complete: bool = True) -> str | None:
    """It depends on no path, so a project may be moved.

    None if a file cannot be read, or if the digest is to be complete and a file's imports cannot be told.
    """
    contents: dict[Path, bytes] = {}
    waiting = [file.resolve() for file in files]
    folders = {folder for file in waiting for folder in (file.parent, _import_root(file))}
    folders |= {Path(entry).resolve() for entry in sys.path if not entry.startswith((sys.prefix, sys.base_prefix))}
    try:
        while waiting:
            if (file := waiting.pop()) not in contents:
                contents[file] = file.read_bytes()
                if not (is_ours(file) or _INSTALLED & set(file.parts) or file.is_relative_to(_STANDARD_LIBRARY)):
                    nodes = _nodes_of(contents[file])
                    if complete and (not nodes or any(map(_computes_imports, nodes))):
                        return None
                    waiting += _imported(file, nodes, folders | {Path.cwd()})
    except OSError:
        return None
    return digest_of(our_digest().encode(), *sorted(contents.values()))


def _import_root(file: Path) -> Path:
    return next((folder for folder in file.parents if not (folder / "__init__.py").is_file()), file.parent)


def _nodes_of(source: bytes) -> list[ast.AST]:
    """There are none if this Python cannot parse it, though a learner's own interpreter may."""
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _computes_imports(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("sys") | ast.Attribute(attr="sys"), "path"):
            return True
        case ast.ImportFrom("sys", names):
            return any(alias.name == "path" for alias in names)
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) | ast.ImportFrom(name):
            return name in _IMPORTERS
    return False


def _imported(file: Path, nodes: Iterable[ast.AST], folders: set[Path]) -> Iterator[Path]:
    """The files that its import statements can load from these folders, wherever in it they stand.

    `sys.modules` lacks what a function imports, and `modulefinder` fails on a folder without `__init__.py`.
    """
    for node in nodes:
        if isinstance(node, ast.Import):
            starts, names = list(folders), [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            starts = list(file.parents[node.level - 1 : node.level] if node.level else folders)
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        # Our own sources are in `our_digest`, even where another copy of them is on the path.
        ours = () if getattr(node, "level", 0) else {root.name for root in roots()}
        names = [name for name in names if name.partition(".")[0] not in ours]
        yield from (found for start in starts for name in names for found in _files_along(start, name))


def _files_along(place: Path, dotted_name: str) -> Iterator[Path]:
    for name in filter(None, dotted_name.split(".")):
        place /= name
        yield from (file for file in (place / "__init__.py", place.with_name(f"{name}.py")) if file.is_file())
