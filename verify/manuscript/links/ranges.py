"""Sums and integrals over different ranges or sets, written over the same ones so that they can be compared."""

import re
from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, permutations

from verify.manuscript.links.events import complement
from verify.manuscript.links.integrals import ends_of, over
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import INFINITY, PART_OF, occurrences, opaque, set_of, text_of
from verify.maths.terms import ONE, ZERO, Binder, Expression, Relation, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.syntax.arithmetic import affine, apply, difference, operands, shifted

Span = tuple[Expression, Expression]
_COMBINED = re.compile(r"([^(){}]*(?:\{[^{}]*\}[^(){}]*)*?)\\(setminus|backslash|cap|cup)(?![a-z_]) ?(.+)")
_EVERYTHING = opaque("the number of all members")


def split(link: Relation) -> tuple[Relation, list[Relation]] | None:
    """With each sum cut where another starts or ends, and the order of the cuts. Each written range runs upwards."""
    found = {x: span for x, around in occurrences(link) if not around and (span := _span(x))}
    spans = {*found.values()}
    cuts = _in_order(spans) if len({x.operator for x in found if isinstance(x, Binder)}) == 1 else []
    is_finite = INFINITY not in cuts and not any(map(ends_of, found))
    # The prover itself splits off a few terms of a finite sum.
    if not cuts or spans <= {*pairwise(cuts)} or (is_finite and any(_is_before(*x) for x in pairwise(cuts))):
        return None

    def cut(term: Expression) -> Expression:
        if term not in found or not isinstance(term, Binder):
            return term if isinstance(term, Binder) else map_children(cut, term)
        low, high = map(cuts.index, found[term])
        pieces = [_piece(term, *each) for each in pairwise(cuts[low : high + 1])]
        return apply("add", *pieces) if len(pieces) > 1 else term

    order = [_at_least(high, low) for low, high in pairwise(cuts) if not _is_before(low, high)]
    return Relation(cut(link.left), link.sign, cut(link.right)), order


def _at_least(high: Expression, low: Expression) -> Relation:
    step = affine(high).get(ONE, 0)
    return Relation(shifted(high, -step), ">=", shifted(low, -step))


def _span(term: Expression) -> Span | None:
    """A sum's ends as its first index and the first beyond it."""
    if not isinstance(term, Binder) or term.operator != "sum" or not term.ends or set_of(term):
        return ends_of(term)
    return shifted(term.ends[0], 0), shifted(term.ends[1], 1) if term.ends[1:] else INFINITY


def _piece(whole: Binder, low: Expression, high: Expression) -> Binder:
    if whole.operator == "integral":
        return over(whole, low, high)
    return Binder("sum", whole.index, (low, *[shifted(high, -1)] * (high != INFINITY)), whole.body, whole.where)


def _is_before(low: Expression, high: Expression) -> bool:
    return high == INFINITY or (difference(high, low) or 0) > 0


def _in_order(spans: Collection[Span]) -> list[Expression]:
    """Nothing, unless the ranges themselves settle the order."""
    cuts = {x for span in spans for x in span}
    steps = {*spans, *(pair for pair in permutations(cuts, 2) if _is_before(*pair))}
    try:
        order = list(TopologicalSorter({x: {low for low, high in steps if high == x} for x in cuts}).static_order())
    except CycleError:
        return []
    return order if steps >= {*pairwise(order)} else []


def stated_subsets(facts: Sequence[Fact]) -> dict[Span, Fact]:
    """The pairs of sets of which the first is stated to lie in the second."""
    pairs = ((children(x.term), x) for x in facts if not (x.borrowed or x.provided or x.unmet))
    return {
        (opaque(text_of(size).removeprefix("size of "), *children(size)[1:]), children(larger)[1]): fact
        for (size, larger), fact in pairs
        if text_of(larger) == PART_OF
    }


def over_one_set(link: Relation, stated: Collection[Span]) -> tuple[Relation, list[Span]] | None:
    """With each sum over a set as one over a larger set or range, and the inclusions that this needs.

    None is guessed between two sets that neither the link nor a `stated` inclusion relates.
    """
    sums = [x for x, _ in occurrences(link) if isinstance(x, Binder) and x.operator == "sum" and len(x.ends) == 2]
    bound = {x.index for x in sums}
    sets = [*dict.fromkeys(y for x in sums if (y := set_of(x)) and bound.isdisjoint(variables_of(y)))]
    named = {x.index for x in sums if set_of(x)}
    plain = {x.ends for x in sums if not set_of(x) and x.index in named and bound.isdisjoint(variables_of(*x.ends))}
    related = [pair for pair in permutations(sets, 2) if pair in stated or _is_removed(*pair, sets)]
    if not sets or len(plain) > 1 or not (plain or related or any(map(_parts, sets))):
        return None
    ends = plain.pop() if plain else (ONE, _EVERYTHING)
    needed = [(x, opaque(r"\{#0, ..., #1\}", *ends)) for x in sets if ends[1] != _EVERYTHING]

    def membership(member: Expression, members: Expression) -> Expression:
        if combined := _parts(members):
            first, operator, second = combined
            inside = membership(member, second)
            outside = inside if operator in ("cap", "cup") else complement(inside)
            return apply("or" if operator == "cup" else "and", membership(member, first), outside)
        larger = (_is_in(member, y) for x, y in related if x == members)
        return apply("and", _is_in(member, members), *larger) if members in dict(related) else _is_in(member, members)

    def rewritten(term: Expression) -> Expression:
        if isinstance(term, Binder) and term.operator == "sum" and (members := set_of(term)) in sets and members:
            where = (membership(Variable(term.index), members), *map(rewritten, term.where))
            return Binder("sum", term.index, ends, rewritten(term.body), where)
        if isinstance(term, Binder):
            return Binder(term.operator, term.index, term.ends, rewritten(term.body), tuple(map(rewritten, term.where)))
        if counted := next((x for x in sums if x.ends[1] == term and set_of(x) in sets), None):
            return rewritten(Binder("sum", counted.index, counted.ends, ONE))
        if operands(term, "in")[1:] and children(term)[1] in sets:
            return membership(*children(term))
        return map_children(rewritten, term)

    return Relation(rewritten(link.left), link.sign, rewritten(link.right)), [*needed, *related]


def _is_in(member: Expression, members: Expression) -> Relation:
    known = children(members)[1:]
    return Relation(opaque(rf"#{len(known)}\in {text_of(members)}", *known, member), ">", ZERO)


def _parts(members: Expression) -> tuple[Expression, str, Expression] | None:
    """Those of a difference, an intersection or a union of two sets."""
    found = _COMBINED.fullmatch(text_of(members))
    if not found or _COMBINED.fullmatch(found[3]) or re.search(r"\\\{|:|\\cup|\\cap|\\setminus", found[1] + found[3]):
        return None
    return _operand(found[1], members), found[2], _operand(found[3], members)


def _operand(text: str, members: Expression) -> Expression:
    """With its own numbering of the arguments."""
    holes = [*dict.fromkeys(re.findall("#([0-9]+)", text))]
    own = re.sub("#([0-9]+)", lambda hole: f"#{holes.index(hole[1])}", text.strip())
    return opaque(own, *(children(members)[1 + int(x)] for x in holes))


def _is_removed(smaller: Expression, larger: Expression, sets: Sequence[Expression]) -> bool:
    return any(x and x[1] not in ("cap", "cup") and (x[0], x[2]) == (larger, smaller) for x in map(_parts, sets))
