"""Qualifiers such as `for all t >= 2`, and the facts that they limit."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.manuscript.links.dependence import hides
from verify.manuscript.links.facts import membership
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.reading import PaperReader, read_row
from verify.manuscript.links.rows import row_of
from verify.manuscript.links.terms import (
    SIZES,
    is_index_letter,
    name_of,
    text_of,
)
from verify.manuscript.links.transcribing import transcribed
from verify.manuscript.links.usage import Usage
from verify.manuscript.links.vectors import COORDINATE
from verify.maths.terms import ONE, Expression, Number, Relation, Variable
from verify.maths.walking import children, conjuncts, substitute, variables_of
from verify.support.terms import flipped
from verify.syntax.arithmetic import apply
from verify.syntax.items import Row, at, has, lone, split


def limits(latex: str, usage: Usage) -> tuple[list[str], list[Expression]] | None:
    """The names that a qualifier such as `for all t >= 2` runs over, and their conditions. None if it is not read."""
    with suppress(BadInput):
        if any(x.kind == "FOR" and x.value == "some" for x in row_of(latex)):
            return None
        row = [x for x in row_of(latex) if x.kind not in ("FOR", "IF", "SURELY", "STOP")]
        while (bracket := lone(row, "GROUP")) and bracket.opens("(", "{"):
            row = bracket.rows[0]
        is_proviso = at(row_of(latex), 0).kind == "IF"
        if (
            (is_proviso and not row)
            or has(row, "OTHER", "OR", "ELSE")
            or any(x.style == "upright" and x.kind == "NAME" for x in row)
        ):
            return None
        names: list[str] = []
        conditions: list[Expression] = []
        for clause in filter(None, split(row, "AND", "COLON")):
            for piece in [clause] if has(clause, "DOTS") else _one_for_each_name(clause):
                sides = split(piece, "RELATION")
                subject = sides[len(sides) > 2]
                names += variables_of(read_row(subject, usage))[:1] if lone(subject) else ()
                if at(piece, 1).value == "in" or (at(piece, 1).value == "=" and has(piece, "DOTS")):
                    conditions += _as_conditions(read_row(piece[:1], usage), piece[2:], usage) if piece[2:] else ()
                elif len(sides) > 1:
                    conditions += conjuncts(PaperReader(usage).event(piece))
        return [] if is_proviso else names, conditions
    return None


def _one_for_each_name(clause: Row) -> list[Row]:
    """In `x, y >= 0` the bound is on both. An index and a point share none."""
    found: list[Row] = []
    for piece in filter(None, reversed(split(clause, "COMMA"))):
        later = found[0] if found and at(found[0], 1).kind == "RELATION" else []
        names = [x.value for x in (lone(piece), lone(later[:1])) if x]
        shares = len(names) == 2 and is_index_letter(names[0]) == is_index_letter(names[1])
        found.insert(0, [*piece, *later[1:]] if shares else piece)
    return found


def _as_conditions(member: Expression, space: Row, usage: Usage) -> list[Expression]:
    """A cube, a simplex or a list of members counts as a set of which nothing is known."""
    stated = (x for x in membership(member, space, usage) if not isinstance(x, Fact) or x.is_about_one)
    found = [x.term if isinstance(x, Fact) else x for x in stated]
    if COORDINATE.name in variables_of(*found) or (not found and space[0].kind != "SET"):
        return [apply("in", member, transcribed(space, ()))]
    return [x for x in found if isinstance(x, Relation) or _is_in_a_set(x)]


def _is_in_a_set(condition: Expression) -> bool:
    return getattr(condition, "operator", "") == "in" and bool(text_of(children(condition)[1]))


def as_usual_end(condition: Expression) -> Relation | None:
    """If it is an end that an index has by convention, such as t >= 1 or t <= T."""
    for each in (condition, flipped(condition)) if isinstance(condition, Relation) else ():
        match each:
            case Relation(Variable(name), ">=", Number(0 | 1)) | Relation(
                Variable(name), "<=", Variable("T" | "K" | "N" | "d" | "n")
            ) if is_index_letter(name):
                return each
            case Relation(Variable(name) as index, ">", Number(0)) if is_index_letter(name):
                return Relation(index, ">=", ONE)
    return None


def _is_about_a_point(condition: Expression, generic: Sequence[str]) -> bool:
    """A fact without that point does not need it. But a quantity may depend on T without showing it."""
    return not {*variables_of(condition)}.isdisjoint({*generic} - SIZES)


def limited(fact: Fact, generic: Sequence[str], provided: Sequence[Expression]) -> Fact:
    """For all values of `generic` that meet these conditions."""
    own = {*variables_of(fact.term)}
    sets = [x for x in provided if _is_in_a_set(x)]
    ends = {x: end for x in provided if (end := as_usual_end(x))}
    provided = [
        x
        for x in provided
        if x not in sets and x not in ends and (own & {*generic} or not _is_about_a_point(x, generic))
    ]
    # A value for the members of a set, such as 0, is seldom that of all.
    if fact.kind == "definition" and not provided and not (sets and isinstance(children(fact.term)[1], Number)):
        upper = (x for x in ends.values() if x.sign == "<=" and x.right != Variable("T"))
        return replace(fact, ends=(*fact.ends, *(x for x in upper if name_of(x.left) in fact.generic)))
    added = {x for x in own & {*generic} if x not in (*fact.generic, *SIZES) and not hides(fact.term, x)}
    # The x of "for all x" has nothing to do with any other.
    apart = {x: Variable(f"{x}_any") for x in added if not is_index_letter(x)}
    members = {*fact.generic, *added}
    names = sorted(apart[x].name if x in apart else x for x in members)
    return replace(
        fact,
        term=substitute(fact.term, apart),
        generic=tuple(names),
        provided=tuple(substitute(x, apart) for x in (*fact.provided, *provided)),
        within=tuple(substitute(x, apart) for x in (*fact.within, *sets) if members & {*variables_of(children(x)[0])}),
        ends=tuple(x for x in (*fact.ends, *ends.values()) if name_of(children(x)[0]) in names),
        kind="equation" if fact.kind == "definition" else fact.kind,
    )
