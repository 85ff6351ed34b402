"""Writes a folder's report, summary and errata."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2

from verify import __version__
from verify.certificates.exhibits import Exhibit, Plot
from verify.report import counting, errata, fitting, graph, markup, navigation, plots, verdicts
from verify.report.entries import Entry
from verify.report.growth import growth_rows
from verify.report.proof_html import as_html
from verify.report.proof_status import audits_of
from verify.support import files
from verify.support.installation import cache_folder
from verify.support.limits import seldom_collecting
from verify.support.progress import printable

_STAMP = "Written by verify from the certificates in this folder, and rewritten when they change."


def write_pages(folder: Path, entries: Sequence[Entry]) -> Path:
    """Write `report.html` and `summary.md`, and errata if a paper has errors."""
    audits = audits_of(entries)
    anchors = {entry: navigation.anchor_of(entry, folder) for entry in entries}
    names = ["report.html", "summary.md"]
    for name in ("errata.md", "errata.tex"):
        if any(audit.paper and audit.errors for audit in audits):
            names.append(name)
        elif _is_ours(folder / name, _STAMP):
            # No certificate stands behind it any more.
            (folder / name).unlink()
    values = {"audits": audits, "anchors": anchors, "folder": folder, "stamp": _STAMP, "growth": growth_rows(entries)}
    values |= {"users": navigation.users_of(audits), "graphs": {audit: graph.graph_of(audit) for audit in audits}}
    with seldom_collecting():
        written = [rewrite(folder / name, templates().get_template(name).generate(values), _STAMP) for name in names]
    return written[0]


def write_exhibits(folder: str | Path, title: str, exhibits: Sequence[Exhibit]) -> Path:
    """Write a `report.html` of tables and plots alone, for work that has no verdict."""
    page = templates().get_template("exhibits.html").render(title=title, exhibits=exhibits)
    return files.write_new(Path(folder) / "report.html", page.encode())


def rewrite(path: Path, pieces: Iterable[str], stamp: str) -> Path:
    """A page of ours is replaced, since its certificates stay. Anyone else's file of that name is left alone."""
    name = next(name for name in files.names_for(path) if not name.exists() or _is_ours(name, stamp))
    files.replace(name, map(str.encode, pieces))
    return name


def _is_ours(path: Path, stamp: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return stamp.encode() in file.read(400)


def _image(plot: Plot) -> str:
    try:
        return f"data:image/svg+xml;base64,{base64.b64encode(plots.draw(plot)).decode()}"
    except (ValueError, OverflowError):
        # Numbers that cannot be drawn must not cost the report.
        return ""


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than an easy proof. If the cache cannot be used, nothing is kept."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _CompiledTemplates | None:
    # Jinja notices a change in a template, but not in its own release or in the settings below.
    settings = hashlib.sha256(Path(__file__).read_bytes() + jinja2.__version__.encode()).hexdigest()[:16]
    with suppress(OSError):
        return _CompiledTemplates(str(cache_folder("templates", settings)))
    return None


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("verify.report"),
        bytecode_cache=_compiled_templates(),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "SIGNS": verdicts.SIGNS,
        "MEANINGS": verdicts.MEANINGS,
        "TRUSTS": verdicts.TRUSTS,
        "CLASSES": errata.CLASSES,
        "by_verdict": counting.by_verdict,
        "tally": counting.tally,
        "paper_anchor": navigation.paper_anchor,
        "width_class": fitting.width_class,
        "version": __version__,
    }
    environment.filters |= {
        "kind": lambda exhibit: exhibit.__struct_config__.tag,
        "command": Entry.check_command,
        "image": _image,
        "mathml": markup.mathml,
        "whole_numbers": fitting.whole_numbers,
        "table_cell": fitting.table_cell,
        "proof_html": as_html,
        "md": markup.markdown_text,
        "md_code": markup.markdown_code,
        "md_block": markup.markdown_block,
        "tex": markup.latex_text,
    }
    return environment
