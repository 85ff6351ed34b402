"""Certificates and claims as plain text."""

from collections.abc import Sequence

from verify.certificates.about import About
from verify.certificates.envelope import Certificate
from verify.certificates.exhibits import Exhibit, Listing, Note, Table
from verify.claims.certificate import Statement
from verify.claims.inequalities import InequalityStatement
from verify.report.counting import tally
from verify.report.entries import Entry, wording_of
from verify.report.explain.outline import Outline
from verify.report.explain.outline_text import as_text, wrapped
from verify.report.verdicts import SIGNS
from verify.support.progress import aligned, one_line, printable

LONGEST_EXHIBIT = 16
_LONGEST_SUMMARY = 110


def describe(entry: Entry, *, longest: int | None = None, full: bool = False) -> str:
    """Exhibits of more than `longest` lines are left to `verify show`. `full` unfolds every step of a proof."""
    parts = [one_line(entry.id), entry.warning and f"Warning: {entry.warning}."]
    parts.append("\n".join([entry.wording.text, *convention_lines(entry)]))
    trusts = f"\nTrusts: {entry.trusts}" if entry.trusts else ""
    word, *given = one_line(entry.verdict_given).partition(" ")
    cites = f"\nCites, and proves too: {one_line(', '.join(entry.lemmas))}" if entry.lemmas else ""
    finding = "\n".join(filter(None, [entry.meaning, one_line(entry.summary)]))
    parts.append(f"{word.upper()}{''.join(given)}. {finding}{cites}{trusts}")
    parts += [_shortened(_proof_text(each, full), longest) for each in (entry.full_proofs if full else entry.proofs)]
    parts += [_shortened(exhibit_text(exhibit), longest) for exhibit in entry.explanation.details]
    notes = _about_lines(entry.about, refuted=entry.verdict == "refuted") + entry.notes
    notes += [_shortened(exhibit_text(exhibit), longest) for exhibit in entry.illustrations]
    parts.append(_unchecked("Notes that came with it, not checked:", notes))
    script = f"Script that reproduces it: {entry.script}\n" if entry.script else ""
    parts.append(f"{script}Re-check: {entry.check_command()}\n{entry.check_advice}".rstrip())
    return printable("\n\n".join(filter(None, parts)))


def describe_rejected(certificate: Certificate, rejection: str) -> str:
    verdict = f"NO VERDICT. The checker does not accept this certificate: {one_line(rejection):.500}"
    statement = _unchecked("The file's statement, not checked:", [wording_of(certificate.statement).text])
    return printable("\n\n".join([one_line(certificate.id), verdict, statement]))


def describe_claim(id: str, statement: Statement, about: About) -> str:
    heading = "\n".join([id, *_about_lines(about, refuted=False)])
    parts = [heading, wording_of(statement).text, f"No certificate yet: `verify run {id}` makes one."]
    return printable("\n\n".join(parts))


def describe_all(entries: Sequence[Entry]) -> str:
    """A table of verdicts, with each inequality as it was read."""
    rows = [("claim", "verdict", "finding"), *map(_row, entries)]
    heading, *lines = aligned([[one_line(cell) for cell in row] for row in rows])
    table = [heading]
    for entry, line in zip(entries, lines, strict=True):
        table.append(line)
        if isinstance(entry.certificate.statement, InequalityStatement):
            table.append(f"  read as {'; '.join(map(one_line, entry.wording.text.splitlines()))}")
            table += convention_lines(entry)
        table += [f"  Warning: {entry.warning}."] if entry.warning else []
    return printable("\n".join([*table, "", tally(entries)]))


def _row(entry: Entry) -> tuple[str, str, str]:
    expected, summary = entry.about.expect, entry.summary
    surprise = f" (expected {expected})" if expected not in (None, entry.verdict) else ""
    cut = summary if len(summary) <= _LONGEST_SUMMARY else f"{summary[: _LONGEST_SUMMARY - 1]}…"
    return entry.id, f"{SIGNS[entry.verdict]} {entry.qualified_verdict}{surprise}", cut


def convention_lines(entry: Entry) -> list[str]:
    return [f"  Convention used in reading it (not checked): {one_line(line)}" for line in entry.conventions]


def _unchecked(heading: str, texts: Sequence[str]) -> str:
    """Set off line by line, so that none can pass for ours."""
    lines = [f"  | {line}" for text in texts for line in text.splitlines()]
    return "\n".join([heading, *lines]) if lines else ""


def exhibit_text(exhibit: Exhibit) -> str:
    """Empty for a plot."""
    match exhibit:
        case Note():
            lines = [line for paragraph in exhibit.text.splitlines() for line in wrapped(paragraph) or [""]]
        case Listing():
            lines = exhibit.text.splitlines()
        case Table():
            lines = aligned([exhibit.columns, *exhibit.rows])
        case _:
            return ""
    return "\n".join([f"{one_line(exhibit.title)}:", *(f"  {line}" for line in lines)])


def _proof_text(outline: Outline, full: bool) -> str:
    more = ["`verify show --full` unfolds the smaller steps."] if not full and outline.has_more(1) else []
    lines = [*as_text(outline, full=full).splitlines(), *more]
    return "\n".join([f"{one_line(outline.title)}:", *(f"  {line}" for line in lines)])


def _shortened(text: str, longest: int | None) -> str:
    lines = text.splitlines()
    if longest is None or len(lines) <= longest:
        return text
    return f"{lines[0]} {len(lines) - 1} lines, which `verify show` prints."


def _about_lines(about: About, *, refuted: bool) -> list[str]:
    lines = [about.title, f"{about.source.paper.title}, {about.source.place}".strip(", ") if about.source else ""]
    lines.append(f"Listed as resting on {', '.join(about.rests_on)}" if about.rests_on else "")
    lines.append(f"It has the same cause as {about.repeats}." if refuted and about.repeats else "")
    lines.append(f"Listed as a counterexample to {about.refutes}." if about.refutes and not refuted else "")
    return list(filter(None, lines))
