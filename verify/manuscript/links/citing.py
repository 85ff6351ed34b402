"""A cited result, in the letters of the step that uses it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from verify.manuscript.links.claims import Said
from verify.manuscript.links.dependence import hides
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.matching import Values
from verify.manuscript.links.randomness import at_fixed_values
from verify.manuscript.links.terms import SIZES, inner_terms, is_index_letter, name_of, unknowns, with_values
from verify.maths.terms import Apply, Expression, Relation, Variable
from verify.maths.walking import children, variables_of

_WITH = re.compile(r"\\ref\{[^{}]*\}.*\b(?:with|to|for|at|taking|setting)\b(?: the choice)?(?: \$[^$]*\$,?| and)* $")


def is_substitution(said: Said) -> bool:
    """As in "by Lemma 2 with y = x^*", where y is the lemma's own."""
    term = said.fact.term
    is_equation = isinstance(term, Relation) and term.sign == "==" and bool(name_of(term.left))
    return is_equation and len(said.links) == 1 and bool(_WITH.search(said.before))


def with_substitutions(cited: Said, hypotheses: Sequence[Said], substitutions: Sequence[Said]) -> Said | None:
    """None if they change nothing."""
    equations = [(children(x.fact.term), x) for x in substitutions]
    values = {name_of(left): right for (left, right), _ in equations if isinstance(left, Variable)}
    if any(hides(cited.fact.term, name) for name in values):
        return None
    values |= {f"{name}_any": value for name, value in values.items()}
    functions = [x.fact for (left, _), x in equations if children(left) and x.fact.kind == "definition"]
    found = _at(cited, hypotheses, values, [Given(x.term, x) for x in functions])
    premises = (*cited.premises, *(x for each in substitutions for x in each.premises))
    return replace(found, premises=premises) if found.fact.term != cited.fact.term else None


def for_all_values(cited: Said, hypotheses: Sequence[Said], letters: Collection[str]) -> Said | None:
    """Of those among `letters` that it takes a function or a probability of. None if there is none."""
    holders = (x for x, _ in unknowns(cited.fact.term) if isinstance(x, Apply) and (name_of(x) or x.operator == "P"))
    names = {name for x in holders for name in variables_of(*inner_terms(x)) if name in letters}
    names = {x for x in names if not (is_index_letter(x) or x in SIZES or x.endswith("_star"))}
    # One that a hypothesis ties to another quantity is free only if that is too.
    tied = {x for each in _about(hypotheses, names) if each.fact.generic for x in variables_of(each.fact.term)}
    if not names or names & tied or any(hides(cited.fact.term, x) for x in names):
        return None
    found = _at(cited, hypotheses, {x: Variable(f"{x}_any") for x in names}, ())
    generic = (*found.fact.generic, *(f"{x}_any" for x in sorted(names)))
    return replace(found, fact=replace_fields(found.fact, generic=generic))


def _about(hypotheses: Sequence[Said], names: Collection[str]) -> Iterator[Said]:
    return (x for x in hypotheses if {*names} & {*variables_of(x.fact.term)} - {*x.fact.generic})


def _at(cited: Said, hypotheses: Sequence[Said], values: Values, functions: Sequence[Given]) -> Said:
    """The hypotheses about these letters become its conditions."""

    def changed(term: Expression) -> Expression:
        return unfolded(with_values(term, values), functions)

    fact, own = cited.fact, [x for x in _about(hypotheses, values) if not x.fact.generic]
    asked = (x.fact.term for x in own if getattr(children(x.fact.term)[1], "operator", "") != "reals")
    found = replace_fields(
        at_fixed_values(fact, values),
        term=changed(fact.term),
        generic=tuple(x for x in fact.generic if x not in values),
        provided=tuple(map(changed, (*fact.provided, *asked))),
        within=tuple(map(changed, fact.within)),
        kind="relation",
    )
    return replace(cited, fact=found, adapted=(*cited.adapted, *own))
