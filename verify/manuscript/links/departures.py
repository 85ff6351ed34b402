"""What a link's problem takes from the conventions of its document."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from verify.manuscript.links.conventions import DIVISIBILITY, Conventions, random_names
from verify.manuscript.links.matrices import NORM, QUASI_NORM
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.terms import NORMS, SIZES, is_index, is_index_letter, is_size, name_of, opaque, text_of
from verify.manuscript.links.vectors import bases, counters
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children, parts, variables_of
from verify.syntax.arithmetic import operands

_ADAPTIVE = re.compile(r"adaptive adversar|adversary is adaptive|non-?oblivious")
"""Against such an adversary, the best point in hindsight is random."""


def under_conventions(problem: Problem, conventions: Conventions, setting: str, near: Sequence[Expression]) -> Problem:
    """`setting` and `near` are the words and formulas of its theorem and proof. Only those make an index random."""
    terms = [problem.goal, *(x.term for x in problem.facts)]
    names = {*filter(None, map(name_of, parts(*terms)))}
    drawn = {x for x in conventions.random if not is_index_letter(x)} | random_names([setting])
    drawn |= {x for x in names if x.endswith("_star") and _ADAPTIVE.search(setting)}
    reals = {x for x in conventions.reals & names if x in SIZES or is_index_letter(x)} - {*counters(terms)}
    used = {getattr(x, "operator", "") for x in parts(problem.goal)}
    divides = conventions.assumes_divisibility or bool(DIVISIBILITY.search(setting))
    functions = _with_several_norms(problem.goal) & conventions.in_function_spaces
    readings = (*(f"{x} is a finite vector" for x in sorted(functions)), *_constant_in_sums(problem.goal, near))
    may_be_misread = bool(readings) or (
        (divides and any(map(_rounds, parts(*terms))))
        or (conventions.names_another_norm and "norm" in used)
        or (len(conventions.bases) > 1 and "log" in used)
    )
    kinds = (*problem.kinds, *((x, "point") for x in sorted(reals)))
    problem = replace(problem, drawn=tuple(sorted(drawn & names)), kinds=kinds, may_be_misread=may_be_misread)
    problem = replace(problem, readings=readings)
    small = {*filter(None, map(_at_most_one, (*terms[1:], *near)))}
    facts = tuple(replace(x, term=_with_quasi_norms(x.term, small)) for x in problem.facts)
    return replace(problem, goal=cast(Relation, _with_quasi_norms(problem.goal, small)), facts=facts)


def _with_several_norms(link: Expression) -> set[str]:
    """The names in its norms, if those are of several kinds. For integrals, these come in the reverse order."""
    norms = [x for x in parts(link) if isinstance(x, Apply) and x.operator in NORMS]
    inside = (y for x in norms for y in bases(x.arguments[0], ()) if isinstance(y, Variable | Entry))
    return {x.name for x in inside} if len({x.operator for x in norms}) > 1 else set()


def _constant_in_sums(link: Expression, near: Sequence[Expression]) -> Iterator[str]:
    """A short name, such as the g of "write g = grad f(x[t])", may hide the index of a sum around it."""
    values = (children(x) for x in near if getattr(x, "sign", "") == "==")
    sums = [x for x in parts(link) if isinstance(x, Binder)]
    for name, value in dict.fromkeys(x for x in values if isinstance(x[0], Variable)):
        hidden = {x.index for x in sums if name in parts(x.body) and x.index != name_of(name)} & {*variables_of(value)}
        yield from (f"{name_of(name)} does not change with {x}" for x in sorted(hidden))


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
