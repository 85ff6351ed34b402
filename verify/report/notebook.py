"""Results as HTML for a notebook's cell."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from verify.certificates.exhibits import Exhibit
from verify.report.entries import Entry
from verify.report.writing import templates

_MOST_IN_FULL = 3


def cell(
    entries: Sequence[Entry] = (),
    *,
    formulas: Sequence[str] = (),
    exhibits: Sequence[Exhibit] = (),
    faults: Mapping[str, str] | None = None,
    report: Path | None = None,
) -> str:
    """A few entries are shown in full, and many as a table. `faults` says what has no verdict, and why."""
    # The pages' styles, nested in the cell so that they leave the rest of the notebook alone.
    style = re.sub(r"(?m)^(\s*)(:root|body)\b", r"\1&", templates().get_template("style.css").render())
    values = {"entries": entries, "formulas": formulas, "exhibits": exhibits, "faults": faults or {}, "report": report}
    return (
        templates().get_template("cell.html").render(values, style=Markup(style), in_full=len(entries) <= _MOST_IN_FULL)
    )


def framed(page: Path) -> str | None:
    """A whole page of ours, in a frame where nothing runs. None if the file is gone, so that plain text is shown."""
    if not page.is_file():
        return None
    source = page.read_text(encoding="utf-8").replace("<head>", '<head><base href="about:srcdoc">', 1)
    frame = '<iframe sandbox srcdoc="{}" style="width: 100%; height: 40em; border: 0; resize: vertical"></iframe>'
    return str(Markup(frame).format(source))
