"""Certificates and claims as plain text."""

from verify.claims.about import About
from verify.claims.certificate import Statement
from verify.claims.exhibits import Exhibit, Listing, Note, Table
from verify.report.explain import word
from verify.report.sheets import Sheet
from verify.report.verdicts import MEANINGS
from verify.runner.store import Result
from verify.support.progress import aligned, printable


def describe(result: Result, *, longest: int | None = None) -> str:
    """Exhibits of more than `longest` lines are left to `verify show`."""
    sheet = Sheet.of(result)
    parts = [_heading(sheet.id, sheet.about), sheet.warning and f"Warning: {sheet.warning}.", sheet.wording.text]
    parts.append(f"{sheet.verdict.upper()}. {MEANINGS[sheet.verdict]}\n{sheet.summary}")
    if sheet.verdict == "refuted":
        parts.append(sheet.about.erratum)
    parts += [_shortened(exhibit_text(exhibit), longest) for exhibit in sheet.exhibits]
    trusts = f"Trusts: {sheet.trusts}\n" if sheet.trusts else ""
    script = f"Script that reproduces it: {result.script}\n" if result.script else ""
    parts.append(f"{trusts}{script}Re-check: {sheet.check_command(str(result.path))}")
    return printable("\n\n".join(filter(None, parts)))


def describe_claim(id: str, statement: Statement, about: About) -> str:
    parts = [_heading(id, about), word(statement).text, f"No certificate yet: `verify run {id}` makes one."]
    return printable("\n\n".join(parts))


def exhibit_text(exhibit: Exhibit) -> str:
    """Empty for a plot."""
    match exhibit:
        case Note() | Listing():
            lines = exhibit.text.splitlines()
        case Table():
            lines = aligned([exhibit.columns, *exhibit.rows])
        case _:
            return ""
    return "\n".join([f"{exhibit.title}:", *(f"  {line}" for line in lines)])


def _shortened(text: str, longest: int | None) -> str:
    lines = text.splitlines()
    if longest is None or len(lines) <= longest:
        return text
    return f"{lines[0]} {len(lines) - 1} lines, which `verify show` prints."


def _heading(id: str, about: About) -> str:
    lines = [f"{id}: {about.title}" if about.title else id]
    if about.source:
        lines.append(f"{about.source.paper.title}, {about.source.place}")
    if about.rests_on:
        lines.append(f"Rests on {', '.join(about.rests_on)}")
    if about.adds:
        lines.append(f"The repair adds: {'; '.join(about.adds)}")
    return "\n".join(lines)
