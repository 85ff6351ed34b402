"""Certificates on disk."""

import json
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from verify.certificates.envelope import FORMAT, Certificate
from verify.certificates.exhibits import Listing
from verify.certificates.writing import encode
from verify.claims.codec import from_plain
from verify.claims.errors import BadInput, Rejected
from verify.support.files import file_stem, names_for, read_text, write_new


def save(certificate: Certificate, folder: Path) -> Path:
    path = write_new(folder / f"{file_stem(certificate.id)}.json", _laid_out(certificate))
    for exhibit in certificate.exhibits:
        if isinstance(exhibit, Listing) and exhibit.suffix:
            write_new(script_beside(path), exhibit.text.encode())
    return path


def save_only(certificates: Iterable[Certificate], folder: Path, replacing: Iterable[Path]) -> dict[str, Path]:
    """Files among `replacing` that hold one of these certificates stay as they are. The others are set aside."""
    waiting = {_laid_out(certificate): certificate for certificate in certificates}
    paths = {}
    for path in replacing:
        if same := waiting.pop(path.read_bytes(), None):
            paths[same.id] = path
        else:
            set_aside(path)
    return paths | {certificate.id: save(certificate, folder) for certificate in waiting.values()}


def script_beside(path: Path) -> Path:
    """Where the script that reproduces a failure goes. The prefix keeps it from shadowing a module that it imports."""
    return path.with_name(f"reproduce-{path.stem}.py")


def set_aside(path: Path) -> None:
    """Keep a certificate that another replaces, and its script, under names that no command reads."""
    for file in (script_beside(path), path):
        if file.is_file():
            file.rename(next(name for name in names_for(Path(f"{file}.superseded")) if not name.exists()))


def _laid_out(certificate: Certificate) -> bytes:
    """A line for each top-level key: the verdict is easy to see, and long lists of trials stay compact."""
    fields = msgspec.json.decode(encode(certificate), type=dict[str, msgspec.Raw])
    lines = (b'  "%s": %s' % (key.encode(), msgspec.json.format(value, indent=0)) for key, value in fields.items())
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def load(path: Path) -> Certificate:
    """Read a certificate, without checking its evidence. Raises `Rejected` if the file is not one."""
    try:
        plain = json.loads(read_text(path), object_pairs_hook=_without_repeats)
        version = plain.get("format") if isinstance(plain, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise Rejected(f"it has format {version}, and this release reads up to {FORMAT}: upgrade verify")
        # Through strict JSON once more, which has no NaN and no broken Unicode.
        strict = msgspec.json.decode(json.dumps(plain))
        if version == 1:
            from verify.migration import migrate

            strict = migrate(strict)
        return from_plain(strict, Certificate)
    except RecursionError:
        raise Rejected("it is nested too deeply to be a certificate") from None
    except (ValueError, msgspec.MsgspecError) as error:
        raise Rejected(f"it is not a certificate: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key would let a file show a person one verdict and the checker another."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def certificate_paths(places: Iterable[str | Path]) -> list[Path]:
    """The files named, and the JSON files in and below the folders named."""
    paths: list[Path] = []
    for place in map(Path, places):
        if not place.exists():
            raise BadInput(f"there is no file or folder {place}")
        found = _json_files(place.rglob("*.json")) if place.is_dir() else [place]
        if not found:
            raise BadInput(f"there is no certificate in {place}")
        paths += found
    return paths


def load_folder(folder: Path, but: Container[Path] = ()) -> dict[Path, Certificate]:
    """The certificates directly in a folder, unchecked. Other files are passed over."""
    certificates = {}
    for path in _json_files(path for path in folder.glob("*.json") if path not in but):
        with suppress(Rejected):
            certificates[path] = load(path)
    return certificates


def _json_files(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("."))
