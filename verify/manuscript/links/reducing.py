"""Takes off what stands around both sides of a link: a sum, an expectation, a supremum, an integral or a function.

What is left implies the link. It is mostly about plain numbers, and so is quick to decide.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, cast

from verify.checker.deductions.keys import key
from verify.manuscript.links.bindings import needed
from verify.manuscript.links.congruence import aligned, shape
from verify.manuscript.links.entrywise import entrywise
from verify.manuscript.links.extremes import at_points
from verify.manuscript.links.inclusions import at_chosen, cases
from verify.manuscript.links.integrals import between_ends, evaluations, upwards
from verify.manuscript.links.interchanging import both_under, has_operator, leading_operators
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.ranges import over_one_set, split, stated_subsets
from verify.manuscript.links.remainders import remainder, total
from verify.manuscript.links.terms import (
    ORDER,
    SOFT_ORDER,
    Context,
    factors_of,
    inner_terms,
    is_indefinite,
    is_index,
    is_measured,
    is_parameter,
    name_of,
    occurrences,
    outside_expectations,
    random_parameters,
    shown,
    text_of,
)
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.prover.deductions.atoms import replaced
from verify.support.terms import all_names, flipped, signed_addends
from verify.syntax.arithmetic import apply, difference, operands, product, whole

_MAX_PARTS = 6
_CONSTANT = whole(100)


class Part(NamedTuple):
    goal: Relation
    context: Context = ()
    """It has to hold wherever these indices go."""
    is_sign: bool = False
    """It only gives the sign of a common factor, or the range of an index, which the user may be asked for."""
    increasing: Expression | None = None
    """A value of the function that has to be increasing, with a dot for the argument."""
    supposed: tuple[Expression, ...] = ()
    """It has to hold only where these happen."""
    asks: tuple[str, ...] = ()
    """The conditions, in words, on which the step to it rests."""
    rests_on: tuple[int, ...] = ()
    """The premises of that step."""


def reductions(link: Relation, termwise: bool, facts: Sequence[Fact]) -> list[tuple[Part, ...]]:
    """Each is enough for the link, and the deepest comes first.

    Unless `termwise`, they only take off what hides something from the prover, which knows sums and one expectation.
    """
    equations = [x.term for x in facts if getattr(x.term, "sign", "") == "=="]
    kinds = {children(x)[1:] for x, _ in occurrences(link) if is_measured(x)}
    hiding = ("E",) if len(kinds) > 1 or any("sim" in text_of(x) for tags in kinds for x in tags) else ()
    termwise |= any(operands(x.left, "sub") for x in _paired(remainder(link))[1])
    found = [_inside(link, (), depth) for depth in [("sum", "E"), ("sum",)] * termwise + [hiding]]
    if kinds or _has_indicator(link):
        found.insert(0, _by_events(link))
    found += [*_by_ranges(remainder(link), facts), _by_congruence(link, {*all_names(*equations)})]
    if entries := entrywise(remainder(link), facts):
        found += [[x._replace(asks=entries[1]) for x in _inside(entries[0], (), ("sum",)) or [Part(entries[0])]]]
    found.append(_without_factor(remainder(flipped(link) if link.sign == ">=" else link)))
    found.append([Part(bound) for bound in _with_constant(link)])
    return list(dict.fromkeys(parts for x in found if 0 < len(parts := tuple(dict.fromkeys(x))) <= _MAX_PARTS))


def _by_events(link: Relation) -> list[Part]:
    inner = _inside(link, (), ("sum", "E")) or [Part(remainder(flipped(link) if link.sign == ">=" else link))]
    split = [cases(x.goal, x.context) or at_chosen(x.goal, x.context) for x in inner]
    each = (
        [Part(y.goal, y.context, y.is_range, x.increasing, y.supposed) for y in found] or [x]
        for x, found in zip(inner, split, strict=True)
    )
    return [x for parts in each for x in parts] if any(split) else []


def _has_indicator(link: Relation) -> bool:
    return any(operands(x, "ind") for x, _ in occurrences(link))


def _sign(relation: Relation, context: Context) -> Part:
    return Part(relation, needed(context, variables_of(relation)), is_sign=True)


def _by_ranges(link: Relation, facts: Sequence[Fact]) -> Iterator[list[Part]]:
    if pieces := split(link):
        rest, order = pieces[0], [_sign(x, ()) for x in pieces[1]]
        yield from (_unless_settled(rest, depth) + order or [Part(rest)] for depth in [("sum",), ()])
    stated = stated_subsets(facts)
    if common := over_one_set(link, stated):
        asks = tuple(f"{shown(x)} is a subset of {shown(y)}" for x, y in common[1] if (x, y) not in stated)
        used = tuple(stated[pair] for pair in common[1] if pair in stated)
        yield [Part(common[0], asks=asks, rests_on=tuple(number for x in used for number in x.premises))]
    if found := evaluations(link):
        rest = link
        for x in found:
            rest = cast(Relation, replaced(rest, x.integral, x.value))
        slopes = (Part(x.slope, (between_ends(x.integral),)) for x in found)
        yield [Part(rest), *slopes, *(_sign(sign, ()) for x in found for sign in x.signs)]


def _by_congruence(link: Relation, equated: Collection[str]) -> list[Part]:
    equations, rest = aligned(remainder(link), equated)
    found = [part for x, around in equations for part in _inside(x, around, ("sum",)) or [Part(x, around)]]
    return [*found, *_unless_settled(rest)] if found else []


def _unless_settled(link: Relation, depth: Sequence[str] = ()) -> list[Part]:
    if key(link.left) == key(link.right) and link.sign in ("<=", ">=", "=="):
        return []
    return _inside(link, (), depth) or [Part(remainder(link))]


def _without_factor(link: Relation) -> list[Part]:
    """The sign of a difference that multiplies both sides is seldom stated."""
    pairs, signs = _paired(link) if link.sign == "<=" else ([], [])
    is_difference = any(operands(x, "sub") for sign in signs for x in factors_of(sign.left))
    return [*map(Part, pairs), *(_sign(x, ()) for x in signs)] * is_difference


def _with_constant(link: Relation) -> Iterator[Relation]:
    """A bound on an order of growth, with a number for its constant. The tilde hides the logarithms on the left."""
    left, right = children(remainder(link))
    left = children(left)[1] if text_of(left) in (ORDER, SOFT_ORDER) else left
    orders = [x for sign, x in signed_addends(right) if sign > 0 and text_of(x) in (ORDER, SOFT_ORDER)]
    if len(orders) != 1 or link.sign not in ("<=", "==") or (text_of(link.left) == SOFT_ORDER != text_of(orders[0])):
        return
    logarithms = dict.fromkeys(x for x, around in occurrences(left) if _is_logarithmic(x) and not around)
    hidden = [apply("add", ONE, apply("abs", x)) for x in logarithms if text_of(orders[0]) == SOFT_ORDER]
    bound = product([_CONSTANT, children(orders[0])[1], *hidden])
    gap = total([(1, left), *((-sign, x) for sign, x in signed_addends(right) if x is not orders[0])])
    if not is_indefinite(
        found := Relation(apply("abs", gap) if link.sign == "==" and gap != left else gap, "<=", bound)
    ):
        yield found


def _is_logarithmic(term: Expression) -> bool:
    """Unlike log(2^T) and log(T!)."""
    inner = [x for operand in operands(term, "log") for x, _ in occurrences(operand)]
    growing = (y for x in inner for y in (*operands(x, "exp", "factorial", "binom"), *operands(x, "pow")[1:]))
    return bool(inner) and not any(map(variables_of, growing)) and not has_operator(term, "prod")


def _inside(link: Relation, context: Context, depth: Sequence[str], is_random: bool = False) -> list[Part]:
    """Nothing, if only arithmetic could be taken off. Finite sums and expectations count as that, unless in `depth`."""
    link = remainder(flipped(link) if link.sign == ">=" else link)
    if link.sign not in ("<=", "==") or key(link.left) == key(link.right):
        return []
    pairs, signs = _paired(link)
    is_mixed = any(operands(x.left, "sub") for x in signs)
    for operator in () if is_mixed else leading_operators(link, context):
        kind = "E" if isinstance(operator, Apply) else "sum" if len(operator.ends) == 2 else ""
        if kind == "E" and is_random and _has_random_outside(link):
            continue  # what stood in the outer expectation is no constant for this one
        if sides := both_under(link, operator):
            bounded = [operator] if isinstance(operator, Binder) else []
            within = (*context, *(between_ends(x) if link.sign == "<=" else x for x in bounded))
            if (deeper := _inside(sides, within, depth, is_random or kind == "E")) or not kind or kind in depth:
                order = (_sign(y, context) for x in bounded if link.sign == "<=" for y in upwards(x))
                return [*(deeper or [Part(sides, within)]), *order]
    if found := _at_points(link, context, depth, is_random):
        return found
    if found := _by_monotony(link, context):
        return found
    inner = [_inside(pair, context, depth, is_random) for pair in pairs]
    is_logarithm = "sum" in depth and getattr(link.left, "operator", "") == "log" and has_operator(link, "sum")
    if not any(inner) and not (pairs and (_is_function(link.left) or is_logarithm or is_mixed)):
        return []
    found = [part for pair, parts in zip(pairs, inner, strict=True) for part in parts or [Part(pair, context)]]
    return [*found, *(Part(sign, context, is_sign=True) for sign in signs)]


def _has_random_outside(link: Relation) -> bool:
    drawn = random_parameters(link)
    return any(name_of(x) in drawn or (name_of(x) and not is_parameter(x)) for x in outside_expectations(link))


def _at_points(link: Relation, context: Context, depth: Sequence[str], is_random: bool) -> list[Part]:
    """An equation is two bounds, and so is a bound on an absolute value."""
    if link.sign == "==":
        bounds = [Relation(link.left, "<=", link.right), Relation(link.right, "<=", link.left)]
    else:
        inner = [y for x in operands(link.left, "abs") for y in (x, apply("neg", x))]
        bounds = [Relation(x, "<=", link.right) for x in inner or [link.left]]
        if inner and has_operator(link.left, "integral"):
            halves = [_inside(x, context, depth, is_random) for x in bounds]
            return [*halves[0], *halves[1]] * all(halves)
    found = [at_points(x, context) for x in bounds]
    parts = [
        part
        for bound, around, _ in filter(None, found)
        for part in _inside(bound, around, depth, is_random) or [Part(bound, around)]
    ]
    signs = (
        Part(Relation(y, ">=", ZERO), needed(x.context, variables_of(y)), True) for x in found if x for y in x.signs
    )
    return [*parts, *signs] if all(found) else []


def _by_monotony(link: Relation, context: Context) -> list[Part]:
    """A bound between two values of a named function, which differ in one argument and by more than a number."""
    left, right = children(link)
    if link.sign != "<=" or not operands(left, "call") or text_of(left) or shape(left) != shape(right):
        return []
    match [(x, y) for x, y in zip(inner_terms(left), inner_terms(right), strict=True) if x != y]:
        case [(low, high)] if difference(low, high) is None:
            function = map_children(lambda x: Variable("·") if x is low else x, left)
            return [Part(Relation(low, "<=", high), context, increasing=function)]
    return []


def _paired(link: Relation) -> tuple[list[Relation], list[Relation]]:
    """Relations between the parts in which the two sides differ, and the signs that this needs."""
    left, sign, right = link.left, link.sign, link.right
    ones, others = signed_addends(left), signed_addends(right)
    if len(ones) > 1 or ones[0][0] < 0:
        if [x for x, _ in ones] != [x for x, _ in others]:
            return [], []
        return [
            Relation(x, sign, y) if n > 0 else Relation(y, sign, x) for (n, x), (_, y) in zip(ones, others, strict=True)
        ], []
    above, below = factors_of(left), factors_of(right)
    if common := [x for x in above if x in below and above.count(x) == below.count(x) == 1]:
        rest = (product([x for x in factors if x not in common] or [ONE]) for factors in (above, below))
        return [Relation(next(rest), sign, next(rest))], [Relation(product(common), ">=", ZERO)] * (sign != "==")
    if not isinstance(left, Apply | Entry) or shape(left) != shape(right) or is_indefinite(left):
        return [], []
    if sign != "==" and getattr(left, "operator", "") not in ("exp", "log", "sqrt"):
        return [], []
    pairs = [Relation(x, sign, y) for x, y in zip(inner_terms(left), inner_terms(right), strict=True) if x != y]
    return ([], []) if any(isinstance(x.left, Relation) for x in pairs) else (pairs, [])


def _is_function(term: Expression) -> bool:
    """One of which the prover knows nothing."""
    if isinstance(term, Entry):
        return not all(map(is_index, term.indices))
    return isinstance(term, Apply) and term.operator in ("call", "grad", "proj")
