"""Which quantities may be random. What holds in expectation at each fixed index need not hold at a random one."""

import re
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from verify.manuscript.links.matching import Values
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.terms import (
    inner_terms,
    is_calligraphic,
    is_index_letter,
    is_measured,
    is_parameter,
    is_past,
    name_of,
    occurrences,
    shown,
    text_of,
    with_values,
)
from verify.maths.terms import Binder, Entry, Expression, Variable
from verify.maths.walking import children, variables_of
from verify.syntax.arithmetic import operands

_ESTIMATE = re.compile(r"_(?:hat|tilde)")
_VARIANCE = re.compile(r"\b(?:Var|Cov)\b|^V_bb$")
_EACH_THEN_LIKELY = re.compile(
    r"(?i)\b(?:any|all|every|each|fix) (?:\w+ ){0,2}\$\\?([a-z]+)(?=.*\bwith (?:\w+ )?probability(?! one| \$1\$))"
)


def fixed_beforehand(before: str) -> tuple[str, ...]:
    """The n of "for every n, with probability 1 - δ", unlike that of "with probability 1 - δ, for every n"."""
    return tuple(x for x in _EACH_THEN_LIKELY.findall(before) if x != "delta")


def _looks_random(quantity: Expression) -> bool:
    """As an estimate, a capital such as J or N[i], and what changes with the round do."""
    name = name_of(quantity)
    if _ESTIMATE.search(name) or name.split("_")[0] == "tau":
        return True
    if not name or text_of(quantity) or is_parameter(quantity) or is_calligraphic(quantity) or name.endswith("_star"):
        return False
    return name.split("_")[0] in {*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"} or bool({*"ts"} & {*variables_of(*children(quantity))})


def _outside_means(term: Expression, bound: Collection[str] = ()) -> Iterator[Expression]:
    """Its quantities, but not those of which it only takes the mean."""
    if not is_measured(term):
        yield from [term] * (bool(name_of(term)) and not (isinstance(term, Variable) and term.name in bound))
        inside = (*bound, term.index) if isinstance(term, Binder) else bound
        yield from (x for child in inner_terms(term) for x in _outside_means(child, inside))


def with_derived(problem: Problem) -> Problem:
    """A name that is given by random quantities is random too. What the user says overrides all."""
    drawn = {*problem.drawn, *(name for name, kind in problem.kinds if kind == "random")}
    for fact in reversed(problem.facts):
        sides = children(fact.term) if getattr(fact.term, "sign", "") == "==" else operands(fact.term, "in")
        if sides and fact.is_about_one and (isinstance(sides[0], Variable) or is_parameter(sides[0])):
            name, sources = name_of(sides[0]), [*_outside_means(sides[1])]
            if name.endswith("_star"):  # a comparator is fixed, unless it is said to be an estimate's optimum
                sources = [x for x in sources if _ESTIMATE.search(name_of(x))]
            drawn |= {name for x in sources if _looks_random(x) or name_of(x) in drawn}
    return replace(problem, drawn=tuple(sorted(drawn - _told_fixed(problem))))


def _told_fixed(problem: Problem) -> set[str]:
    return {name for name, kind in problem.kinds if kind in ("real", "integer", "vector")}


def random_in(value: Expression, drawn: Collection[str], bound: Collection[str], is_index: bool) -> list[Expression]:
    """As an index, any entry such as a[k] may be random. `bound` has the indices of the sums around it."""
    return [
        x
        for x in _outside_means(value, bound)
        if _looks_random(x) or name_of(x) in drawn or (is_index and isinstance(x, Entry) and not is_parameter(x))
    ]


def means_over(term: Expression, name: str) -> list[Sequence[Expression]]:
    """The tags of its means that have this variable inside. One that is given the variable does not count."""
    means = [(children(x)[0], children(x)[1:]) for x, _ in occurrences(term) if is_measured(x)]
    means += [(x, ()) for x, _ in occurrences(term) if _VARIANCE.search(name_of(x))]
    return [tags for body, tags in means if name in variables_of(body) and name not in variables_of(*tags)]


def at_fixed_values(fact: Fact, values: Values, problem: Problem | None = None, bound: Collection[str] = ()) -> Fact:
    """With the condition that what it puts under an expectation or a probability is not random."""
    drawn, fixed = (problem.drawn, _told_fixed(problem)) if problem else ((), set())
    asked: list[str] = []
    for name, value in values.items():
        letter = name.removesuffix("_any")
        found = random_in(value, drawn, (*bound, *{letter}.difference(drawn)), is_index_letter(name))
        found = [x for x in found if name_of(x) not in fixed]
        if found and (means := means_over(fact.term, name) + [()] * (letter in fact.fixed)):
            past = [x for tags in means for x in tags if is_past(x) and all(means)]
            given = f" given {shown(with_values(past[0], values))}" if past else ""
            asked += (f"“{shown(x)} is not random{given}”" for x in found)
    return fact.supposing(*asked)
