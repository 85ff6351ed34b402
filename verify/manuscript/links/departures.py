"""What a link's problem takes from the conventions of its document."""

import re
from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from verify.manuscript.links.conventions import DIVISIBILITY, Conventions, random_names
from verify.manuscript.links.matrices import NORM, QUASI_NORM
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.terms import SIZES, is_index, is_index_letter, is_size, name_of, opaque, text_of
from verify.manuscript.links.vectors import counters
from verify.maths.terms import Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children, parts
from verify.syntax.arithmetic import operands


def under_conventions(problem: Problem, conventions: Conventions, setting: str, near: Sequence[Expression]) -> Problem:
    """`setting` and `near` are the words and formulas of its theorem and proof. Only those make an index random."""
    terms = [problem.goal, *(x.term for x in problem.facts)]
    names = {*filter(None, map(name_of, parts(*terms)))}
    drawn = {x for x in conventions.random if not is_index_letter(x)} | random_names([setting])
    reals = {x for x in conventions.reals & names if x in SIZES or is_index_letter(x)} - {*counters(terms)}
    used = {getattr(x, "operator", "") for x in parts(problem.goal)}
    divides = conventions.assumes_divisibility or bool(DIVISIBILITY.search(setting))
    may_be_misread = (
        (divides and any(map(_rounds, parts(*terms))))
        or (conventions.names_another_norm and "norm" in used)
        or (len(conventions.bases) > 1 and "log" in used)
    )
    kinds = (*problem.kinds, *((x, "point") for x in sorted(reals)))
    problem = replace(problem, drawn=tuple(sorted(drawn & names)), kinds=kinds, may_be_misread=may_be_misread)
    small = {*filter(None, map(_at_most_one, (*terms[1:], *near)))}
    facts = tuple(replace(x, term=_with_quasi_norms(x.term, small)) for x in problem.facts)
    return replace(problem, goal=cast(Relation, _with_quasi_norms(problem.goal, small)), facts=facts)


def _rounds(term: Expression) -> bool:
    """Does its value turn on whether something is an integer, or even?"""
    match term:
        case Binder(_, _, ends):
            return not all(is_index(x) or is_size(x) for x in ends)
        case Apply("pow", (Number(base), _)):
            return base < 0
    return bool(operands(term, "floor", "ceil", "binom", "factorial"))


def _at_most_one(fact: Expression) -> str:
    match fact:
        case Relation(Variable(name), "<" | "<=", Number(bound)) | Relation(Number(bound), ">" | ">=", Variable(name)):
            return name if bound <= 1 else ""
        case Relation(Variable(name), "==", Number(value)) if value < 1:
            return name
    return ""


def _with_quasi_norms(term: Expression, small: set[str]) -> Expression:
    """For p < 1, the p-norm has no triangle inequality."""
    term = map_children(lambda x: _with_quasi_norms(x, small), term) if small else term
    is_small = text_of(term) == NORM and re.split(r"[_^]", text_of(children(term)[2]))[-1].strip("\\{}") in small
    return opaque(QUASI_NORM, *children(term)[1:]) if is_small else term
