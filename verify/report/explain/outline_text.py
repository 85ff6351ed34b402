"""A proof's sentences, which every format shares, and the proof as plain text."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import head_of, map_children, parts
from verify.report.explain.letters import with_symbols
from verify.report.explain.outline import UNLIMITED, Outline, Phrase, Step, listed
from verify.support.progress import one_line

WIDTH = 98

_IN_PRINT = {"dot": "⟨{}, {}⟩", "norm": "‖{}‖", "abs": "|{}|", "grad": "∇{}({})", "in": "{} ∈ {}", "ceil": "⌈{}⌉"}
_IN_PRINT |= {"floor": "⌊{}⌋"} | {name: f"{{}} is {name}" for name in ("convex", "concave", "increasing", "decreasing")}


class Line(NamedTuple):
    """A step as it is shown."""

    label: str
    statement: Phrase
    reason: Phrase
    inner: list["Line"]
    """Empty if the step is folded."""
    gist: Phrase
    """The reason in short, for a step that has smaller ones."""


def lines_of(outline: Outline, depth: int) -> list[Line]:
    def line(step: Step, above: Expression | None, levels: int) -> Line:
        inner = [line(each, step.claim, levels - 1) for each in step.steps] if levels > 1 else []
        gist = outline.gist(step) if step.steps else ()
        reason = step.reason if inner else gist or step.reason
        return Line(outline.labels[step], _statement(step, above), reason, inner, gist)

    goal = outline.goals[0] if len(outline.goals) == 1 else None
    return [line(step, goal, depth) for step in outline.steps] if depth > 0 else []


def _statement(step: Step, above: Expression | None) -> Phrase:
    if step.claim == above and step.given and not step.over:
        return ("The case ", *listed(map(stated, step.given)), ".")
    over = ("For ", *listed(map(_span, step.over))) if step.over else ()
    given = (", if " if over else "If ", *listed(map(stated, step.given))) if step.given else ()
    return (*over, *given, *((": ",) if over or given else ()), *stated(step.claim), ".")


def _span(binder: Binder) -> Expression:
    index, (low, *high) = Variable(binder.index), binder.ends
    if not high:
        return Relation(index, ">=", low)
    return Apply("and", (Relation(low, "<=", index), Relation(index, "<=", high[0])))


def stated(claim: Expression) -> Phrase:
    """With its quantifiers and conjunctions in words."""
    match claim:
        case Binder("all", index, ends, body, where):
            word = " and " if isinstance(body, Binder) and body.ends and not body.where else " for "
            span = (word, _span(claim)) if ends else (" at each outcome ", Variable(index))
            return (*stated(body), *span, *((" with ", *listed(where)) if where else ()))
        case Apply("and", operands) if not chain_of(claim):
            return listed(map(stated, operands), ", and ")
    return ("a contradiction",) if claim == Relation(ZERO, ">", ZERO) else (claim,)


def chain_of(claim: Expression) -> list[Relation]:
    """Its links, if it reads as a ≤ b ≤ c."""
    links = claim.arguments if isinstance(claim, Apply) and claim.operator == "and" else ()
    relations = [each for each in links if isinstance(each, Relation)]
    is_joined = all(a.right == b.left and a.sign[0] == b.sign[0] for a, b in pairwise(relations))
    return relations if is_joined and len(relations) == len(links) else []


def preamble(outline: Outline, depth: int) -> Iterator[tuple[str, Phrase]]:
    """The goal, and then all that the steps take for granted: each a heading or a label, and a sentence."""
    for place, goal in enumerate(outline.goals):
        yield "and" if place else "To show", stated(goal)
    if outline.definitions:
        yield "where", listed(Relation(head, "==", body) for head, body in outline.definitions)
    if outline.declarations:
        yield "Here", listed(outline.declarations, "; ")
    for step in outline.hypotheses:
        yield f"({outline.labels[step]})", stated(step.claim)
    for place, (head, body) in enumerate(_abbreviations_used(outline, depth)):
        yield "and" if place else "Write", (Relation(head, "==", body),)


def _abbreviations_used(outline: Outline, depth: int) -> list[tuple[Expression, Expression]]:
    shown = [step for step in outline.walk() if outline.labels[step].count(".") < depth]
    unfolded = [step.reason for step in shown if not step.steps or outline.labels[step].count(".") < depth - 1]
    phrases = [*unfolded, *((step.claim, *step.given) for step in shown), outline.conclusion if depth > 0 else ()]
    formulas = [part for phrase in phrases for part in phrase if not isinstance(part, str | Step)]
    used, names = [], {head_of(part)[0] for part in parts(*formulas)} if outline.abbreviations else set()
    for head, body in reversed(outline.abbreviations):
        if head_of(head)[0] in names:
            used.append((head, body))
            names.update(head_of(part)[0] for part in parts(body))
    return used[::-1]


def written(
    phrase: Phrase, labels: Mapping[Step, str], words: Callable[[str], str], formula: Callable[[Expression], str]
) -> str:
    """In the format to which `words` and `formula` belong."""
    cited = (f"({labels[part]})" if isinstance(part, Step) else part for part in phrase)
    return "".join(words(part) if isinstance(part, str) else formula(part) for part in cited)


def as_text(outline: Outline, *, full: bool) -> str:
    return "\n".join(_block(outline, UNLIMITED if full else 1, ""))


def wrapped(text: str, first: str = "", later: str = "") -> list[str]:
    """With these margins. No number or name is broken."""
    return textwrap.wrap(
        text, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def _block(outline: Outline, depth: int, indent: str) -> Iterator[str]:
    def paragraph(label: str, phrase: Phrase, margin: str) -> list[str]:
        text = written(phrase, outline.labels, str, lambda term: with_symbols(_text(term)))
        lead = f"{margin}{label} " if label else margin
        return wrapped(text, lead, " " * (len(lead) + 2))

    def steps(lines: Sequence[Line], margin: str) -> Iterator[str]:
        for line in lines:
            inside = margin + " " * min(len(line.label) + 3, 4)
            yield from paragraph(f"({line.label})", line.statement, margin)
            yield from steps(line.inner, inside)
            yield from paragraph("", line.reason, inside)

    for heading, phrase in preamble(outline, depth):
        yield from paragraph(heading.ljust(7), phrase, indent)
    if depth > 0:
        yield from steps(lines_of(outline, depth), indent)
        yield from paragraph("Finally:" if outline.steps else "", outline.conclusion, indent)
    for lemma in outline.lemmas:
        yield f"{indent}{one_line(lemma.title)}, which the certificate proves too:"
        yield from _block(lemma, depth - 1, indent + "    ")


def _text(term: Expression) -> str:
    if links := chain_of(term):
        return " ".join([_text(links[0].left), *(f"{link.sign} {_text(link.right)}" for link in links)])
    return to_text(_as_in_print(term))


def _as_in_print(term: Expression) -> Expression:
    """What has a sign of its own in print is written out, and stands in the tree as a name."""
    term = map_children(_as_in_print, term)
    match term:
        case Apply("sqrt", (Variable() | Number() as radicand,)) if to_text(radicand).isalnum():
            return Variable(f"√{to_text(radicand)}")
        case Apply("E" | "P" as operator, (body, *given)) if given:
            return Variable(f"{operator}({to_text(body)} | {', '.join(map(to_text, given))})")
        case Apply(operator, operands) if operator in _IN_PRINT and len(operands) == _IN_PRINT[operator].count("{}"):
            return Variable(_IN_PRINT[operator].format(*map(to_text, operands)))
    return term
