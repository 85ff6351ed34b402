"""One event lies in a union of others if the last of them happens whenever it does and the rest do not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.manuscript.links.bindings import needed
from verify.manuscript.links.events import complement
from verify.manuscript.links.numbering import own_numbering
from verify.manuscript.links.terms import Context, is_index, is_index_letter, occurrences, range_of, renamed, set_of
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import (
    body_at,
    children,
    conjuncts,
    joined,
    map_children,
    negate,
    parts,
    range_at,
    substitute,
    variables_of,
)
from verify.support.terms import flipped, signed_addends
from verify.syntax.arithmetic import apply, operands, product, shifted


class Case(NamedTuple):
    goal: Relation
    context: Context
    supposed: tuple[Expression, ...]
    is_range: bool = False
    """It says that a chosen index, such as the arm of a round, is one of those that are counted."""


def cases(link: Relation, context: Context) -> list[Case]:
    """What a bound between indicators comes to. Nothing, if it is no such bound."""
    if link.sign == "==":
        both = [cases(Relation(a, "<=", b), context) for a, b in (children(link), children(link)[::-1])]
        # The prover compares two plain relations better at once.
        is_quantified = any(x.context != context for each in both for x in each)
        return [x for each in both for x in each] if all(both) and is_quantified else []
    one, addends = _event_of(link.left) if link.sign == "<=" else None, signed_addends(link.right)
    others = [x for sign, term in addends if sign > 0 and (x := _event_of(term, counted=True))]
    if one is None or len(others) < len(addends):
        return []
    taken = {*variables_of(link), *(x.index for x in context)}
    found = list(_shown([one], joined("or", others), context, taken))
    if any(_existence(x.goal) for x in found):
        return _by_contraposition(one, others, context)
    ends = {x for part in parts(link) if isinstance(part, Binder) for x in part.ends}
    equations = (x for x, _ in occurrences(link) if getattr(x, "sign", "") == "==")
    chosen = {y for x in equations for y in children(x) if isinstance(y, Entry)}
    found = [x._replace(is_range=x.goal.left in chosen and x.goal.right in ends and x.goal.sign != "==") for x in found]
    return [x for x in found if x.goal not in x.supposed] or found[:1]


def _by_contraposition(one: Expression, others: Sequence[Expression], context: Context) -> list[Case]:
    """If one sum is below another, so is some term. No witness can be named, but the converse is about all terms."""
    some = _existence(others[0]) if len(others) == 1 else None
    if not some or len(some.ends) != 2 or not isinstance(one, Relation) or _existence(one):
        return []
    none = Binder("all", some.index, some.ends, complement(some.body), some.where)
    return [Case(negate(one), context, (none,))] if isinstance(none.body, Relation) else []


def at_chosen(link: Relation, context: Context) -> list[Case]:
    """A sum over k of terms with the factor 1(A = k) is its term at A, if A is in its range."""
    for total, around in occurrences(link):
        is_sum = isinstance(total, Binder) and total.operator == "sum" and not total.where
        if isinstance(total, Binder) and is_sum and (not set_of(total) or total.ends[1] == own_numbering([link])):
            index, factors = Variable(total.index), operands(total.body, "mul") or (total.body,)
            tests = (y for x in factors for y in operands(x, "ind") if getattr(y, "sign", "") == "==")
            for test in (x for x in tests if index in children(x)):
                chosen = next((x for x in children(test) if total.index not in variables_of(x)), None)
                if isinstance(chosen, Entry) and is_index(chosen) and all(x.ends for x in around):
                    rest = product([x for x in factors if x != apply("ind", test)] or [ONE])
                    found = _put(link, total, substitute(rest, {total.index: chosen}))
                    inner = (*context, *needed(around, variables_of(total)))
                    ends = (y for x in range_at(total, chosen) for y in conjuncts(x) if isinstance(y, Relation))
                    if sum(x == total for x, _ in occurrences(link)) == 1 and isinstance(found, Relation):
                        return [Case(found, context, ()), *(Case(x, inner, (), is_range=True) for x in ends)]
    return []


def _put(term: Expression, old: Expression, new: Expression) -> Expression:
    return new if term == old else map_children(lambda x: _put(x, old, new), term)


def _event_of(term: Expression, counted: bool = False) -> Expression | None:
    """The one of which it is the indicator. If `counted`, it may be larger, as a sum of indicators is."""
    match term:
        case Apply("ind", (event,)):
            return event
        case Apply("mul", factors) if all(events := [_event_of(x, counted) for x in factors]):
            return joined("and", [x for x in events if x])
        case Binder("sum" | "max" as operator, index, ends, body, where) if counted and (each := _event_of(body, True)):
            return Relation(Binder(operator, index, ends, apply("ind", each), where), ">", ZERO)
    return None


def _existence(event: Expression) -> Binder | None:
    """If it says that some member of a range meets a condition: that range, with the condition as its body."""
    for each in (event, flipped(event)) if isinstance(event, Relation) else ():
        match each:
            case Relation(Binder("sum" | "max", index, ends, body, where), ">", Number(0)) if met := _event_of(
                body, counted=True
            ):
                return Binder("max", index, ends, met, where)
            case Relation(Binder("max" | "min" as extreme, index, ends, body, where), sign, bound):
                # A supremum over an endless set need not be reached.
                signs = (">", ">=") if extreme == "max" else ("<", "<=")
                if sign in signs[: 2 if len(ends) == 2 else 1] and index not in variables_of(bound):
                    return Binder("max", index, ends, Relation(body, sign, bound), where)
    return None


def _shown(known: Sequence[Expression], target: Expression, context: Context, taken: set[str]) -> Iterator[Case]:
    known = [x for each in known for x in conjuncts(each)]
    for event in known:
        rest = [x for x in known if x is not event]
        if some := _existence(event):
            member = renamed(some, taken)
            yield from _shown([*rest, member.body], target, (*context, _over_integers(member)), {*taken, member.index})
            return
        if alternatives := operands(event, "or"):
            yield from (x for each in alternatives for x in _shown([*rest, each], target, context, taken))
            return
    if alternatives := operands(target, "or"):
        *others, last = [_at_witness(x, context) for x in alternatives]
        # Where one of them is known already, the others are no help.
        last = next((x for x in others if {*conjuncts(x)} <= {*known}), last)
        denied = [complement(x) for x in others if not {*conjuncts(last)} <= {*known}]
        yield from _shown([*known, *denied], last, context, taken)
    elif len(each := conjuncts(_at_witness(target, context))) > 1:
        yield from (x for part in each for x in _shown(known, part, context, taken))
    elif some := _existence(complement(each[0])):
        member = renamed(some, taken)
        yield from _shown(known, complement(member.body), (*context, _over_integers(member)), {*taken, member.index})
    else:
        supposed = tuple(x for event in known for x in _at_members(event, context))
        yield Case(
            each[0] if isinstance(each[0], Relation) else _happens(each[0]), context, tuple(map(_plain, supposed))
        )


def _plain(event: Expression) -> Expression:
    return _happens(event) if operands(event, "in") else event


def _happens(event: Expression) -> Relation:
    return Relation(apply("ind", event), ">", ZERO)


def _over_integers(binder: Binder) -> Binder:
    """Its range, in which a < b between indices is a + 1 <= b."""
    where = (
        Relation(shifted(x.left, 1), "<=", x.right)
        if isinstance(x, Relation) and x.sign == "<" and all(map(_is_counted, children(x)))
        else x
        for each in binder.where
        for x in conjuncts(each)
    )
    return Binder("max", binder.index, binder.ends, ZERO, tuple(where))


def _is_counted(term: Expression) -> bool:
    return term == ZERO or (isinstance(term, Variable) and is_index_letter(term.name.partition("_")[0]))


def _members(binder: Binder, context: Context) -> list[Binder]:
    """The indices at hand that run over the same range, or have the same name."""
    same = [x for x in context if key(_over_integers(x)) == key(_over_integers(binder))]
    named = (x for x in context if x.index == binder.index and not set_of(x) and not set_of(binder))
    return (
        [x for x in same if x.index == binder.index]
        or [x for x in named if x.ends or not binder.ends or _is_counted(Variable(x.index))]
        or same
    )


def _at_witness(event: Expression, context: Context) -> Expression:
    """A stronger event, which names the member that exists."""
    if len(pieces := conjuncts(event)) > 1:
        return joined("and", [_at_witness(x, context) for x in pieces])
    if not (some := _existence(event)):
        return event
    index, tests = Variable(some.index), conjuncts(some.body)
    equated = (x for x in tests if getattr(x, "sign", "") == "==" and index in children(x) and not set_of(some))
    values = {x: y for x in equated for y in children(x) if some.index not in variables_of(y)}
    picked = next(iter(values), None)
    points = [values[picked]] if picked else [Variable(x.index) for x in _members(some, context)]
    if not points:
        return event
    granted = {key(y) for x in context for each in range_of(x, Variable(x.index)) for y in conjuncts(each)}
    asked = [y for x in range_of(some, points[-1]) for y in conjuncts(x) if key(y) not in granted]
    met = (substitute(x, {some.index: points[-1]}) for x in tests if x != picked)
    return joined("and", [*asked, *(_at_witness(x, context) for x in met)] or [event])


def _at_members(event: Expression, context: Context) -> list[Expression]:
    """What holds for all members of a range holds for those at hand."""
    some = _existence(complement(event))
    same = [x for x in context if some and key(_over_integers(x)) == key(_over_integers(some))]
    return [complement(body_at(some, Variable(x.index))) for x in same if some] or [event]
