"""The report on a manuscript."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from verify.manuscript.document import Display, Document, Environment, Sentence
from verify.manuscript.outcomes import Premise, Status
from verify.manuscript.review import Review
from verify.report import manuscript_text
from verify.report.writing import rewrite, templates
from verify.support.progress import printable

_STAMP = "Written by verify paper, and rewritten when it runs again."
_SIGNS: dict[Status, str] = {
    "suspect": "✗",
    "conditional": "if",
    "follows": "✓",
    "open": "?",
    "statement": "§",
    "unread": "–",
}
_MEANINGS: dict[Status, str] = {
    "suspect": "False under every premise found, and either one edit mends it or every symbol is defined.",
    "conditional": "Proved under conditions that the document was not seen to state.",
    "follows": "Proved, alone or from premises that the document states.",
    "open": "Read, but it rests on something else. It may be right or wrong.",
    "statement": "A definition, an assumption or a theorem's statement.",
    "unread": "Not understood. It may be right or wrong.",
}
_LONGEST_LEAD = 400
_PLAINER = (
    (r"\\math(bbm?|ds) ?(\{1\}|1)", r"\\mathbb{1}"),
    (r"\\(mathbbm|mathds)\b", r"\\mathbb"),
    (r"\\(bm|pmb)\b", r"\\boldsymbol"),
    (r"\\(coloneqq|coloneq|defeq|eqdef)\b", ":="),
    (r"\\eqqcolon\b", "=:"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"\\(textnormal|textup|textsc|emph)\b", r"\\text"),
    (r"\\mathop\{\}|\\scriptscriptstyle\b", ""),
    (r"\{dcases\}", "{cases}"),
)
"""Commands that the typesetter lacks, and what looks the same."""


def write(folder: Path, review: Review, to_mathml: Callable[[str], str]) -> Path:
    document, comments = review.document, manuscript_text.comments(review)
    typeset = partial(_typeset, document, to_mathml)
    page = templates().get_template("manuscript.html")
    text = page.generate(
        review=review,
        parts=list(_parts(review)),
        statuses={step.link.id: step.status for step in review.steps},
        comments=comments,
        coverage=manuscript_text.coverage(review).splitlines(),
        details=manuscript_text.details,
        use_of_premises=manuscript_text.use_of_premises,
        is_formula=_is_formula,
        displayed=partial(_displayed, typeset),
        typeset=typeset,
        prose=partial(_prose, document, typeset),
        lead=partial(_lead, document),
        href=lambda path: quote(path.name),
        SIGNS=_SIGNS,
        MEANINGS=_MEANINGS,
        stamp=_STAMP,
    )
    listed = (f"{number}. {comment}" for number, comment in enumerate(comments, 1))
    rewrite(folder / "comments.txt", ["\n\n".join([f"({_STAMP})", *listed]), "\n"], _STAMP)
    return rewrite(folder / "report.html", text, _STAMP)


def _parts(review: Review) -> Iterator[tuple[list[Environment], Display]]:
    """Each display, with the headings that are new since the one before."""
    before: tuple[Environment, ...] = ()
    for display in review.by_display:
        headings = [each for each in display.within if each not in before]
        left = [each for each in before if each not in display.within]
        yield headings or (list(display.within[-1:]) if left else []), display
        before = display.within


def _lead(document: Document, display: Display) -> str:
    before = document.blocks[display.index - 1] if display.index else None
    is_lead = isinstance(before, Sentence) and before.within == display.within and len(before.text) <= _LONGEST_LEAD
    return before.text if is_lead and isinstance(before, Sentence) else ""


def _is_formula(premise: Premise) -> bool:
    """A premise may also be a sentence, or an answer in plain text."""
    words = re.sub(r"\\[A-Za-z]+(\{[^{}]*\})?", "", premise.text)
    return premise.place is not None and not re.search(r"\$|[a-z]{2} [a-z]{2}|: [a-z]{3}", words)


def _numbered(document: Document, text: str) -> str:
    """With references as they are printed."""

    def number(match: re.Match[str]) -> str:
        target = document.labelled.get(match[1])
        if isinstance(target, Display):
            numbers = [link.number for link in target.links if match[1] in link.labels and link.number]
            return f"({(numbers or [row.number for row in target.rows if row.number] or [match[1]])[0]})"
        return target.number if target and target.number else match[1]

    text = re.sub(r"\\(?:eq|c|C|auto)?ref\{([^{}]*)\}", number, text)
    return re.sub(r"\(\(([^()]*)\)\)", r"(\1)", re.sub(r"\\cite[a-z]*\{([^{}]*)\}", r"[\1]", text))


def _prose(document: Document, typeset: Callable[[str], Markup], text: str) -> Markup:
    parts = _numbered(document, text).split("$")
    return Markup().join(typeset(part) if index % 2 else printable(part) for index, part in enumerate(parts))


def _displayed(typeset: Callable[[str], Markup], latex: str) -> Markup:
    """Between sized brackets, the typesetter would move a sum's limits to its side."""
    return typeset(re.sub(r"\\(sum|prod)(?=\s*[_^])", r"\\\1\\limits", latex))


def _typeset(document: Document, to_mathml: Callable[[str], str], latex: str) -> Markup:
    """A piece of a display may open a bracket that a later piece closes."""
    latex = _numbered(document, latex) if "ref{" in latex or r"\cite" in latex else latex
    for pattern, plainer in _PLAINER:
        latex = re.sub(pattern, plainer, latex)
    latex = re.sub(r"\\text\w*\{([^{}$]*\$(?:[^{}]|\{[^{}]*\})*)\}", _maths_out_of_text, latex)
    depth = least = 0
    for side in re.findall(r"\\(left|right)(?![A-Za-z])", latex):
        depth += 1 if side == "left" else -1
        least = min(least, depth)
    return Markup(to_mathml(r"\left. " * -least + latex + r" \right." * (depth - least)))


def _maths_out_of_text(match: re.Match[str]) -> str:
    return "".join(
        f"{{{part}}}" if index % 2 else rf"\text{{{part}}}" for index, part in enumerate(match[1].split("$")) if part
    )
