"""Whether an instance of a fact stays within the range of indices for which the fact is stated."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from msgspec.structs import replace

from verify.manuscript.links.matching import Values
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import (
    SIZES,
    Context,
    inner_terms,
    is_index_letter,
    name_of,
    set_of,
    unknowns,
    with_values,
)
from verify.maths.terms import ONE, Expression, Number, Relation, Variable
from verify.maths.walking import children, variables_of
from verify.syntax.arithmetic import affine, apply, shifted


def indices_in(term: Expression) -> set[Expression]:
    return {shifted(index, 0) for part, _ in unknowns(term) if name_of(part) for index in inner_terms(part)}


def within_ends(
    fact: Fact, values: Values, context: Context, written: Collection[Expression]
) -> tuple[Fact, list[Expression]]:
    """The fact, and what it asks of free indices that may lie beyond its ends. `written` has the link's indices.

    It is borrowed if nothing could be asked, as when it is stated up to T and used at T + 1.
    """
    asked: list[Expression] = []
    for end in (*fact.ends, *_unwritten_starts(fact, values, written)):
        (letter, bound), is_upper = children(end), getattr(end, "sign", "") == "<="
        value = with_values(letter, values)
        excess = _at_worst(apply("sub", *(value, bound)[:: 1 if is_upper else -1]), context)
        if excess is None or _may_be_positive(excess, bound):
            is_bound = any(x.index in variables_of(value) for x in context)
            if excess is None or is_bound or min(affine(excess).values()) > 0:
                fact = replace(fact, borrowed=True)
            else:
                step = affine(value).get(ONE, 0) * (not isinstance(value, Number))
                asked.append(Relation(shifted(value, -step), "<=" if is_upper else ">=", shifted(bound, -step)))
    return fact, asked


def _unwritten_starts(fact: Fact, values: Values, written: Collection[Expression]) -> Iterator[Relation]:
    """What is said of u[n + 1] is not said of the first entry. But a fact about x[t] covers the link's x[t - 1]."""
    limited = variables_of(*fact.provided, *(x for x in fact.ends if getattr(x, "sign", "") == ">="))
    for name, value in values.items():
        looks_back = is_index_letter(name) and name not in limited and affine(value).get(ONE, 0) < 0
        if looks_back and not (value in written and Variable(name) in indices_in(fact.term)):
            yield Relation(Variable(name), ">=", ONE)


def _at_worst(excess: Expression, context: Context) -> Expression | None:
    """At the ends of the sums around it. None if it grows along a series."""
    for binder in reversed(context):
        slope = affine(excess).get(Variable(binder.index), 0)
        if slope > 0 and len(binder.ends) < 2:
            return None
        if slope and binder.ends and not set_of(binder):
            excess = with_values(excess, {binder.index: binder.ends[slope > 0]})
    return excess


def _may_be_positive(excess: Expression, bound: Expression) -> bool:
    """A free index is taken to meet the bound itself. A size may be any number from 1 on."""
    terms = affine(excess)
    constant = terms.pop(ONE, Fraction(0))
    if not isinstance(bound, Number):
        indices = [x for x, slope in terms.items() if slope > 0 and name_of(x) not in SIZES - {"n"}]
        terms[bound] = terms.get(bound, 0) + sum(map(terms.pop, indices), Fraction(0))
    return any(slope > 0 for slope in terms.values()) or constant + sum(terms.values()) > 0
