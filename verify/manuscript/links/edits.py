"""The slips that one small edit mends: a constant, a factor, a power, a sign, an index, a name or the direction."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from verify.manuscript.links.terms import (
    inner_terms,
    is_index,
    is_parameter,
    is_unknown,
    name_of,
    shown,
    text_of,
)
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sign, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.syntax.arithmetic import apply, negative, product, shifted, whole
from verify.syntax.links import FLIPPED

Kind = Literal["constant", "sign", "power", "factor", "index", "name", "direction", "relation"]
Change = tuple[Kind, Expression]
_SCALES = (Fraction(2), Fraction(1, 2), Fraction(4), Fraction(1, 4))


class Edit(NamedTuple):
    kind: Kind
    link: Relation
    words: str


def edits(link: Relation, quantities: Sequence[Expression], kept: Collection[Expression] = ()) -> Iterator[Edit]:
    """`quantities` are those that the link and its premises mention. The terms in `kept` are left alone."""
    if link.sign in ("<", "<=", ">", ">="):
        yield Edit("direction", Relation(link.left, FLIPPED[link.sign], link.right), "reverse the inequality")
    for place, side in ((1, "right"), (0, "left")):
        for kind, words, edited in _inside(children(link)[place], quantities, kept, True, ()):
            # To scale a whole bound of several terms makes almost any inequality true.
            if link.sign == "==" or not _wraps_a_sum(edited, children(link)[place]):
                yield Edit(kind, cast(Relation, _with_child(link, place, edited)), f"on the {side}, {words}")
    signs: tuple[Sign, ...] = ("<=", ">=") if link.sign == "==" else ()
    for sign in signs:
        yield Edit("relation", Relation(link.left, sign, link.right), f"write {sign} for =")


def _wraps_a_sum(edited: Expression, side: Expression) -> bool:
    return isinstance(side, Apply) and side.operator in ("add", "sub") and side in children(edited)


def _inside(
    term: Expression,
    quantities: Sequence[Expression],
    kept: Collection[Expression],
    is_addend: bool,
    bound: tuple[str, ...],
) -> Iterator[tuple[Kind, str, Expression]]:
    """Each in words, with the whole term after it. The smallest parts come first."""
    operator = getattr(term, "operator", "")
    inner = (*bound, term.index) if isinstance(term, Binder) else bound
    closed = isinstance(term, Entry) or text_of(term)
    for place, child in enumerate(() if closed else children(term)):
        if (
            child in inner_terms(term)
            and not any(child is x for x in kept)
            and not (isinstance(term, Binder) and child is not term.body)
        ):
            addend = operator not in ("mul", "div", "pow", "neg", "call", "grad", "P", "ind", "")
            for kind, words, changed in _inside(child, quantities, kept, addend, inner):
                if kind == "power" and operator in ("pow", "sqrt") and children(changed)[:1] == (child,):
                    continue  # a power of a power is better said at the outer one
                edited = _with_child(term, place, changed)
                # A number or a letter may occur often, so it is shown with what holds it.
                yield kind, _rewriting(term, edited) if not children(child) and len(shown(term)) < 60 else words, edited
    yield from ((kind, _rewriting(term, new), new) for kind, new in _of_part(term, quantities, bound))
    yield from _of_addend(term, quantities, bound) if is_addend else ()


def _rewriting(old: Expression, new: Expression) -> str:
    return f"write {shown(new)} for {shown(old)}"


def _with_child(term: Expression, place: int, child: Expression) -> Expression:
    others = iter([*children(term)[:place], child, *children(term)[place + 1 :]])
    return map_children(lambda _: next(others), term)


def _of_part(term: Expression, quantities: Sequence[Expression], bound: tuple[str, ...]) -> Iterator[Change]:
    match term:
        case Number(value) if value:
            near = [value * each for each in _SCALES] + [value + 1, value - 1] * (value.denominator == 1)
            yield from (("constant", Number(each)) for each in dict.fromkeys(near) if each not in (0, 1))
            if value < 0:
                yield "sign", Number(-value)
            if 1 in near:
                yield "factor", ONE
        case Apply("neg", (operand,)):
            yield "sign", operand
        case Apply("pow", (base, Number(2))) | Apply("sqrt", (base,)):
            yield "power", base
        case Apply("div", (top, bottom)):
            yield "constant" if isinstance(bottom, Number) else "factor", top
            yield "factor", apply("mul", top, bottom)
            yield "factor", apply("div", bottom, top)
        case Apply("mul", factors):
            for place, factor in enumerate(factors):
                if is_parameter(factor) or isinstance(factor, Number):
                    yield (
                        "factor" if is_parameter(factor) else "constant",
                        product([*factors[:place], *factors[place + 1 :]]),
                    )
        case Binder(_, _, ends):
            for place, end in enumerate(ends):
                yield from (("index", _with_child(term, place, shifted(end, step))) for step in (1, -1))
                if isinstance(end, Variable):
                    yield from (("name", _with_child(term, place, x)) for x in quantities if _is_like(x, end))
        case Entry(_, indices) | Apply("call", (_, *indices)):
            first = len(children(term)) - len(indices)
            for place, index in enumerate(indices, first):
                if is_index(index) and not isinstance(index, Entry):
                    others = [
                        shifted(index, 1),
                        shifted(index, -1),
                        *(Variable(x) for x in bound if Variable(x) != index),
                    ]
                    yield from (("index", _with_child(term, place, x)) for x in others)
    if is_unknown(term) or (isinstance(term, Apply) and term.operator in ("log", "add", "sub", "abs")):
        yield "power", apply("pow", term, whole(2))
        yield "power", apply("sqrt", term)
    if isinstance(term, Variable) and term.name in bound:
        yield from (("index", shifted(term, step)) for step in (1, -1))
    if isinstance(term, Variable | Entry):
        yield from (("name", each) for each in quantities if _is_like(each, term))


def _is_like(other: Expression, term: Variable | Entry) -> bool:
    return (
        type(other) is type(term)
        and other != term
        and children(other) == children(term)
        and is_parameter(other) == is_parameter(term)
    )


def _of_addend(
    term: Expression, quantities: Sequence[Expression], bound: tuple[str, ...]
) -> Iterator[tuple[Kind, str, Expression]]:
    if term == ZERO or isinstance(term, Relation):
        return
    text = shown(term)
    for scale in (*_SCALES, Fraction(3)) if not isinstance(term, Number) else ():
        yield "constant", f"multiply {text} by {scale}", apply("mul", Number(scale), term)
    if not (isinstance(term, Apply) and term.operator == "neg"):
        yield "sign", f"change the sign of {text}", negative(term)
    for each in quantities:
        indexed = isinstance(each, Entry) and {*variables_of(each)} & {*bound}
        if indexed or (is_parameter(each) and name_of(each) not in "ijs"):
            yield "factor", f"multiply {text} by {shown(each)}", apply("mul", each, term) if term != ONE else each
            yield "factor", f"divide {text} by {shown(each)}", apply("div", term, each)
