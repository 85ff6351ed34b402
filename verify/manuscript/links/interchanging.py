"""Moves a sum, an expectation, a supremum, an integral or a limit to the outside of both sides of a link."""

from collections.abc import Iterator

from verify.checker.deductions.keys import key
from verify.manuscript.links.terms import (
    Context,
    bare,
    is_measured,
    is_past,
    occurrences,
    renamed,
)
from verify.maths.terms import ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import body_at, children, map_children, variables_of
from verify.syntax.arithmetic import apply

_LINEAR = ("sum", "integral", "lim")
_MONOTONE = (*_LINEAR, "max", "min", "limsup", "liminf")


def leading_operators(link: Relation, context: Context) -> Iterator[Binder | Apply]:
    """The first on each side, without its body, and with an index that means nothing else here."""
    taken = {*variables_of(link), *(x.index for x in context)}
    for side in (link.left, link.right):
        first = next((x for x, _ in occurrences(side) if isinstance(x, Binder) or is_measured(x)), None)
        if isinstance(first, Binder):
            yield bare(renamed(first, taken))
        elif first is not None:
            yield apply("E", ZERO, *children(first)[1:])


def both_under(link: Relation, operator: Binder | Apply) -> Relation | None:
    name, is_bound = operator.operator, link.sign == "<="
    if is_bound and name not in (*_MONOTONE, "E"):
        return None
    left, right = (_under(side, operator) for side in children(link))
    # What is left must not be the link itself, as it is if both sides are constant for the operator.
    return (
        None if left is None or right is None or (left, right) == children(link) else Relation(left, link.sign, right)
    )


def _under(term: Expression, operator: Binder | Apply) -> Expression | None:
    """What the operator has to be applied to, to give this term."""
    name = operator.operator
    if isinstance(term, Binder) and isinstance(operator, Binder):
        if key(bare(term)) == key(operator):
            return body_at(term, Variable(operator.index))
    elif is_measured(term) and name == "E" and children(term)[1:] == children(operator)[1:]:
        body, *tags = children(term)
        return apply("ind", body) if getattr(term, "operator", "") == "P" else body if tags else _without_past(body)
    if not has_operator(term, name):
        return term if name in ("E", "lim", "limsup", "liminf") or (term == ZERO and name in _LINEAR) else None
    is_linear, holding = name in (*_LINEAR, "E"), [n for n, x in enumerate(children(term)) if has_operator(x, name)]
    match term:
        case Apply("add" | "sub" | "neg") if is_linear:
            holding = list(range(len(children(term))))
        case Apply("mul" | "div") if is_linear and len(holding) == 1 and (term.operator == "mul" or holding == [0]):
            pass
        case Apply("add" | "sub") if name in ("max", "min") and len(holding) == 1:
            if term.operator == "sub" and holding != [0]:
                return None
        case Apply("E", (_, *tags)) if name == "sum" and holding == [0] and not getattr(operator, "where", ()):
            if getattr(operator, "index", "") in variables_of(*tags):
                return None
        case Binder("sum", index, ends) if is_linear and holding == [len(ends)] and (name != "lim" or ends[1:]):
            if index in (*variables_of(operator), getattr(operator, "index", "")):
                return None
        case _:
            return None
    inner = [_under(x, operator) if n in holding else x for n, x in enumerate(children(term))]
    kept = iter([x for x in inner if x is not None])
    return None if None in inner else map_children(lambda _: next(kept), term)


def _without_past(body: Expression) -> Expression:
    """The tower rule, within an expectation."""
    match body:
        case Apply("E", (inner, tag)) if is_past(tag):
            return inner
        case Apply("add" | "sub" | "neg") | Binder("sum", _, (_, Variable()), _, ()):
            return map_children(_without_past, body)
    return body


def has_operator(term: Expression, name: str) -> bool:
    """Has it an operator of this name?"""
    return any(
        is_measured(x) if name == "E" else isinstance(x, Binder) and x.operator == name for x, _ in occurrences(term)
    )
