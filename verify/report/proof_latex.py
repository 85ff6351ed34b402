"""A proof as LaTeX to paste into a paper. It needs only amsmath, and its formulas break to fit any column."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from verify.report.explain.outline import Outline, Phrase
from verify.report.explain.outline_text import Line, lines_of, preamble, written
from verify.report.formulas import latex
from verify.report.markup import latex_text

_OPENING = r"""\begingroup\raggedright\setlength{\parindent}{0pt}\setlength{\parskip}{0.5ex}
\everymath{\displaystyle}\lineskiplimit=2pt\lineskip=3pt\providecommand{\mathbb}{\mathbf}
\def\proofline#1#2{\par\leftskip=\dimexpr 1em*#1+2em\relax\hspace*{-2em}\textbf{#2}\enspace}"""


def as_latex(outlines: Sequence[Outline], depth: int) -> str:
    lines = [line for outline in outlines for line in _block(outline, depth, 0)]
    return "\n".join([_OPENING, *lines, r"\par\endgroup"])


def _block(outline: Outline, depth: int, level: int) -> Iterator[str]:
    labels = {step: _label(label) for step, label in outline.labels.items()}

    def sentence(phrase: Phrase) -> str:
        return written(phrase, labels, _text, lambda term: f"${latex(term)}$".replace(r"\mathbb{1}", r"\mathbf{1}"))

    def steps(lines: Sequence[Line], level: int) -> Iterator[str]:
        for line in lines:
            yield rf"\proofline{{{level}}}{{({_label(line.label)})}}{sentence(line.statement)}"
            yield from steps(line.inner, level + 1)
            again = rf"\proofline{{{level + 1}}}{{For ({_label(line.label)}):}}" if line.inner else r"  \par "
            yield again + sentence(line.reason)

    yield rf"\proofline{{{level}}}{{\emph{{{_text(outline.title)}.}}}}"
    for heading, phrase in preamble(outline, depth):
        yield rf"\proofline{{{level}}}{{{heading}}}{sentence(phrase)}"
    if depth > 0:
        yield from steps(lines_of(outline, depth), level)
        yield rf"\proofline{{{level}}}{{{'Finally:' if outline.steps else 'Why:'}}}{sentence(outline.conclusion)}"
    for lemma in outline.lemmas:
        yield from _block(lemma, depth - 1, level + 1)


def _label(label: str) -> str:
    """A step's number gets a letter, so that it is not taken for one of the paper's equations."""
    return label if label[0] == "H" else f"S{label}"


@lru_cache(maxsize=1_000)
def _text(words: str) -> str:
    """With the spaces at its ends."""
    return latex_text(f".{words}.")[1:-1].replace(r"{\texttimes}", r"$\times$")
