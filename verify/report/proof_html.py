"""A proof as HTML, in which each step unfolds."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from verify.report.explain.outline import UNLIMITED, Outline, Phrase
from verify.report.explain.outline_text import Line, lines_of, preamble, written
from verify.report.formulas import latex
from verify.report.markup import mathml
from verify.support.progress import printable


def as_html(outline: Outline, most_steps: int) -> Markup:
    """It unfolds as deep as this many steps allow."""
    depth = 1
    while outline.size(depth) < outline.size(UNLIMITED) and outline.size(depth + 1) <= most_steps:
        depth += 1
    note = "<p class=soft><code>verify show --full</code> unfolds the smallest steps too.</p>" * outline.has_more(depth)
    return Markup("".join([*_block(outline, depth), note]))


def _block(outline: Outline, depth: int) -> Iterator[str]:
    def sentence(phrase: Phrase) -> str:
        return written(phrase, outline.labels, _words, lambda term: mathml(latex(term)))

    def row(label: str, content: str) -> str:
        return f"<div class=line><b>{label}</b><div>{content}</div></div>"

    def steps(lines: Sequence[Line]) -> Iterator[str]:
        for line in lines:
            reason = f"<p class=why>{sentence(line.reason)}</p>"
            if line.inner:
                inner = "".join(steps(line.inner))
                reason = f"<details><summary class=why>{sentence(line.gist)}</summary>{inner}{reason}</details>"
            yield row(f"({line.label})", sentence(line.statement) + reason)

    yield from (row(heading, sentence(phrase)) for heading, phrase in preamble(outline, depth))
    if depth > 0 and outline.conclusion:
        yield from steps(lines_of(outline, depth))
        yield row("Finally" if outline.steps else "Why", sentence(outline.conclusion))
    for lemma in outline.lemmas:
        yield f"<details><summary>{_words(lemma.title)}, which the certificate proves too</summary>"
        yield from _block(lemma, depth - 1)
        yield "</details>"


def _words(text: str) -> str:
    return escape(printable(text).replace(" × ", "\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}"))
