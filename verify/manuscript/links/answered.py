"""The user's hypotheses and symbols, in the document's notation or in plain text."""

import re

from verify.claims.errors import BadInput
from verify.manuscript.links import facts, qualifiers
from verify.manuscript.links.claims import Said
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.rows import Unreadable, row_of
from verify.manuscript.links.usage import Usage
from verify.manuscript.outcomes import Premise
from verify.maths.grammar import parse_given
from verify.maths.terms import Binder, Definition, Expression, Relation
from verify.maths.walking import conjuncts
from verify.syntax.items import find, split

_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "in": r"\in", "==": "="}


def answered(text: str, usage: Usage) -> list[Said]:
    """Raises `BadInput` if it cannot be read."""
    found = _in_plain_text(text) or _in_latex(text, usage)
    if not found:
        raise BadInput(f"the hypothesis {text!r:.80} cannot be read: give a relation, such as '0 < \\eta \\le 1'")
    return [Said(fact, (Premise(text, None, "your answers"),)) for fact in found]


def _in_plain_text(text: str) -> list[Fact]:
    """As the report prints links. There `x_t` would be a name, so it is left to the LaTeX reader."""
    try:
        given = parse_given(text)
    except BadInput:
        return []
    term: Expression = Relation(given.head, "==", given.body) if isinstance(given, Definition) else given
    relations = conjuncts(term)
    if any(len(x) == 1 or x[0] == "{" for x in re.findall(r"_(\{|[A-Za-z0-9]+)", text)):
        return []
    return [facts.general(x) for x in relations if isinstance(x, Relation | Binder)]


def _in_latex(text: str, usage: Usage) -> list[Fact]:
    try:
        row = row_of(text)
    except Unreadable as error:
        raise BadInput(f"the hypothesis {text!r:.80} cannot be read: {error}") from None
    cut, found = find(row, "FOR"), []
    limits = qualifiers.limits(text[row[cut].start :], usage) if cut else ([], [])
    for clause in split(row[:cut], "AND") if limits else ():
        signs, sides = [x for x in clause if x.kind == "RELATION"], split(clause, "RELATION")
        written = [text[x[0].start : x[-1].end] if x else "" for x in sides]
        for left, sign, right in zip(written, signs, written[1:], strict=False):
            if not (stated := facts.stated(left, _SIGNS.get(sign.value, sign.value), right, usage)):
                return []
            found += [qualifiers.limited(x, *limits) for x in stated] if limits else []
    return found


def symbol_name(text: str) -> str:
    try:
        row = row_of(text)
    except Unreadable:
        row = []
    if len(row) != 1 or row[0].kind != "NAME":
        raise BadInput(f"the symbol {text!r:.80} cannot be read: give one name, such as '\\eta' or 'x_t'")
    return row[0].value
