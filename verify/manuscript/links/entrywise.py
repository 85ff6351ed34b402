"""Links with positive and negative parts, which are taken entry by entry."""

import re
from collections.abc import Sequence

from verify.manuscript.links.matrices import is_column, is_diagonal_entry, is_number, is_word, letters_of
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import name_of, names_in, occurrences, shown, unknowns
from verify.manuscript.links.vectors import head
from verify.maths.terms import ZERO, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children
from verify.support.terms import signed_addends
from verify.syntax.arithmetic import apply, operands

_PART = re.compile("(.+)_(plus|minus)")


def entrywise(link: Relation, facts: Sequence[Fact]) -> tuple[Relation, tuple[str, ...]] | None:
    """A relation between numbers that implies it, with the conditions in words."""
    names, words = names_in(link), [*dict.fromkeys(x for x, _ in occurrences(link) if is_word(x))]
    # The x^+ of an update or of a confidence bound has an equation of its own.
    equated = {head(children(x.term)[0]) for x in facts if getattr(x.term, "sign", "") == "==" and not _has_max(x)}
    defined = {name_of(x) for x, _ in unknowns(link) if head(x) and head(x) in equated}
    middles = [*dict.fromkeys(y for x in words if _is_form(x) for y in letters_of(x)[1:-1])]
    diagonals = (x for x, _ in unknowns(link) if is_diagonal_entry(x))
    signed = {x for x in names - names_in(*middles, *diagonals) if _PART.fullmatch(x)}
    stems = [_PART.sub(r"\1", x) for x in sorted(signed)]
    is_paired = any(x in names or stems.count(x) > 1 for x in stems)
    if not is_paired or signed & defined or len({x for x, _ in unknowns(link)}) < 3 or not _is_linear(link, words):
        return None

    def entry(term: Expression) -> Expression:
        term = map_children(entry, term)
        if isinstance(term, Variable | Entry) and term.name in signed and (found := _PART.fullmatch(term.name)):
            whole = Entry(found[1], term.indices) if isinstance(term, Entry) else Variable(found[1])
            return apply("max", whole if found[2] == "plus" else apply("neg", whole), ZERO)
        return apply("mul", *children(term)[1:]) if is_word(term) else (*operands(term, "transpose"), term)[0]

    capitals = names_in(*(letters_of(x)[-1] for x in words if not is_column(x)))
    asks = (
        *(f"{x}^+ and {x}^- are the positive and negative parts of {x}" for x in stems),
        *(f"{shown(x)} is diagonal" for x in middles),
        *sorted(f"{_PART.sub(lambda found: found[1], x)} is a vector" for x in capitals if middles),
    )
    return Relation(entry(link.left), link.sign, entry(link.right)), tuple(dict.fromkeys(asks))


def _has_max(fact: Fact) -> bool:
    return any(operands(x, "max") for x, _ in occurrences(fact.term))


def _is_form(word: Expression) -> bool:
    turned = [bool(operands(x, "transpose")) for x in letters_of(word)]
    return len(turned) > 2 and turned[0] and not any(turned[1:])


def _is_linear(link: Relation, words: Sequence[Expression]) -> bool:
    """Is each side a combination of words, all of them x^T D y or all of them A x? Then it is a sum over entries."""
    if not words:
        return not any(operands(x, "transpose") for x, _ in occurrences(link))
    addends = (x for side in children(link) for _, x in signed_addends(side) if x != ZERO)
    shaped = [[y for y in operands(x, "mul") or [x] if is_word(y) or not is_number(y)] for x in addends]
    are_images = all(
        len(letters_of(x)) == 2 and not any(operands(y, "transpose") for y in letters_of(x)) for x in words
    )
    is_plain = all(len(x) == 1 and is_word(x[0]) for x in shaped) and {*words} == {x[0] for x in shaped}
    return is_plain and link.sign in ("<=", ">=", "==") and (are_images or all(map(_is_form, words)))
