"""Certificates on disk."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from verify.claims.about import Verdict
from verify.claims.certificate import FORMAT, Certificate
from verify.claims.codec import encode, from_plain
from verify.claims.errors import BadInput, Rejected
from verify.claims.exhibits import Listing
from verify.migration import migrate
from verify.support.files import file_stem, read_text, write_new

if TYPE_CHECKING:
    from verify.report.explain.explanation import Explanation


@dataclass(frozen=True)
class Result:
    """A certificate and where it is."""

    certificate: Certificate
    path: Path

    @property
    def id(self) -> str:
        return self.certificate.id

    @property
    def verdict(self) -> Verdict:
        return self.certificate.verdict

    @cached_property
    def explanation(self) -> "Explanation":
        from verify.report.explain import explain

        return explain(self.certificate)

    @property
    def facts(self) -> dict[str, Any]:
        """What `--json` prints: id, verdict, certificate, trusts and, where they apply, witness and mass."""
        common = {"id": self.id, "verdict": self.verdict, "certificate": str(self.path)}
        common |= {"script": str(self.script)} if self.script else {}
        return common | {"trusts": list(self.certificate.trusts)} | self.explanation.facts

    @property
    def script(self) -> Path | None:
        """The saved script that reproduces a failure."""
        script = self.path.with_name(f"reproduce-{self.path.stem}.py")
        return script if script.is_file() else None

    @property
    def witness(self) -> Any:
        return self.facts.get("witness")

    def __str__(self) -> str:
        from verify.report.terminal import describe

        return describe(self)

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}, {self.path}>"


def save(certificate: Certificate, folder: Path) -> Result:
    path = write_new(folder / f"{file_stem(certificate.id)}.json", _laid_out(certificate))
    result = Result(certificate, path)
    for exhibit in (*result.explanation.details, *certificate.exhibits):
        if isinstance(exhibit, Listing) and exhibit.suffix:
            # The prefix keeps a script from shadowing a module that it imports.
            write_new(folder / f"reproduce-{path.stem}{exhibit.suffix}", exhibit.text.encode())
    return result


def _laid_out(certificate: Certificate) -> bytes:
    """A line for each top-level key: the verdict is easy to see, and long lists of trials stay compact."""
    fields = msgspec.json.decode(encode(certificate), type=dict[str, msgspec.Raw])
    lines = (b'  "%s": %s' % (key.encode(), msgspec.json.format(value, indent=0)) for key, value in fields.items())
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def load(path: Path) -> Result:
    """Read a certificate, without checking its evidence. Raises `Rejected` if the file is not one."""
    try:
        plain = json.loads(read_text(path), object_pairs_hook=_without_repeats)
        version = plain.get("format") if isinstance(plain, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise Rejected(f"it has format {version}, and this release reads up to {FORMAT}: upgrade verify")
        # Through strict JSON once more, which has no NaN and no broken Unicode.
        strict = msgspec.json.decode(json.dumps(plain))
        return Result(from_plain(migrate(strict) if version == 1 else strict, Certificate), path)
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


def load_folder(folder: Path, at_hand: Iterable[Result] = ()) -> list[Result]:
    """The certificates directly in a folder, oldest first. Other files are passed over."""
    results, known = [], {result.path: result for result in at_hand}
    for path in sorted(_json_files(folder.glob("*.json")), key=lambda path: path.stat().st_mtime_ns):
        try:
            results.append(known.get(path) or load(path))
        except Rejected:
            continue
    return results


def _json_files(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("."))
