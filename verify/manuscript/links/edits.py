"""The slips that one small edit mends: a constant, factor, power, sign, index, name, term or direction."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from itertools import product as cartesian
from math import prod
from typing import Literal, NamedTuple, cast

from verify.manuscript.links.remainders import Signed, total
from verify.manuscript.links.terms import (
    inner_terms,
    is_index,
    is_index_letter,
    is_parameter,
    is_unknown,
    name_of,
    text_of,
    unknowns,
)
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Operator, Relation, Variable
from verify.maths.walking import children, map_children, parts, substitute, variables_of
from verify.support.terms import FLIPPED, signed_addends
from verify.syntax.arithmetic import apply, negative, operands, product, quotient, shifted, whole

Kind = Literal["constant", "odd constant", "sign", "power", "factor", "index", "name", "term", "direction"]
RESIZING = ("constant", "odd constant", "power", "factor")
"""These change how large a term is, and not what the link is about."""
MAX_TERMS = 12
Change = tuple[Kind, Expression]
_SCALES = (Fraction(2), Fraction(1, 2), Fraction(4), Fraction(1, 4))
_ODD_SCALES = tuple(Fraction(x) ** way for x in ("3", "3/2", "8") for way in (1, -1))
_OTHER: dict[Operator, Operator] = {"min": "max", "max": "min", "floor": "ceil", "ceil": "floor"}


class Edit(NamedTuple):
    kind: Kind
    link: Relation


def edits(link: Relation, quantities: Sequence[Expression], kept: Collection[Expression] = ()) -> Iterator[Edit]:
    """`quantities` are those that the link and its premises mention. The terms in `kept` are left alone.

    None weakens an equation to a bound, since a misread equation is often a true bound.
    """
    yield from reversal(link)
    for place in (1, 0):
        side = children(link)[place]
        for kind, edited in (*_inside(side, quantities, kept, True, ()), *_everywhere(side)):
            # To scale a whole bound of several terms makes almost any inequality true.
            if link.sign == "==" or not _wraps_a_sum(edited, side):
                yield Edit(kind, cast(Relation, _with_child(link, place, edited)))


def reversal(link: Relation) -> Iterator[Edit]:
    if link.sign[0] in "<>":
        yield Edit("direction", Relation(link.left, FLIPPED[link.sign], link.right))


def restored_terms(link: Relation, left: Expression) -> Iterator[Edit]:
    """With a term of `left`, which is the left side in any form, added to the right side."""
    terms = list(islice(_multiplied_out(left), MAX_TERMS))
    for sign, term in terms:
        if len(terms) > 1 and _is_seldom_zero(term):
            yield Edit("term", Relation(link.left, link.sign, apply("add" if sign > 0 else "sub", link.right, term)))


def spurious_terms(link: Relation) -> Iterator[Edit]:
    """An equation without one term of its right side."""
    terms = signed_addends(link.right)
    for place, (_, term) in enumerate(terms if link.sign == "==" and len(terms) > 1 else ()):
        if _is_seldom_zero(term) and {*variables_of(term)} <= {*variables_of(link.left)}:
            yield Edit("term", Relation(link.left, link.sign, total(terms[:place] + terms[place + 1 :])))


def renamed_vectors(link: Relation, vectors: Sequence[Expression]) -> Iterator[Edit]:
    """An equation with one of these in the place of another."""
    return (x for x in edits(link, vectors) if x.kind == "name" and link.sign == "==" and len(vectors) > 1)


def _multiplied_out(term: Expression) -> Iterator[Signed]:
    """Of a square, only the squares."""
    if (addends := signed_addends(term)) != [(1, term)]:
        yield from ((sign * inner, x) for sign, each in addends for inner, x in _multiplied_out(each))
        return
    match term:
        case Apply("mul", factors):
            for choice in cartesian(*(islice(_multiplied_out(x), MAX_TERMS) for x in factors)):
                yield prod(sign for sign, _ in choice), _cancelled(product([x for _, x in choice]))
        case Apply("div", (top, bottom)):
            yield from ((sign, _cancelled(apply("div", x, bottom))) for sign, x in _multiplied_out(top))
        case Apply("pow", (Apply("norm", (vector,)), Number(2) as two)):
            yield from ((1, apply("pow", apply("norm", x), two)) for _, x in _multiplied_out(vector))
        case Apply("pow", (base, Number(2) as two)):
            yield from ((1, x if x == ONE else apply("pow", x, two)) for _, x in _multiplied_out(base))
        case Binder("sum", body=body) | Apply("E", (body, *_)):
            place = children(term).index(body)
            yield from ((sign, _with_child(term, place, x)) for sign, x in _multiplied_out(body))
        case _:
            yield 1, term


def _cancelled(term: Expression) -> Expression:
    top, bottom = map(Counter, _fraction(term))
    return _joined([*(top - bottom).elements()], [*(bottom - top).elements()])


def _is_seldom_zero(term: Expression) -> bool:
    """A step rightly drops a product of orthogonal vectors, a centred variable, or a sequence's first member."""
    if any(isinstance(x, Entry) and isinstance(x.indices[0], Number) for x in parts(term)):
        return False
    match term:
        case Apply("pow", (_, Number(2))) | Variable() | Entry():
            return True
        case Apply("E", (body, *_)):
            return bool(operands(body, "pow")) and _is_seldom_zero(body)
    return not is_unknown(term) and all(map(_is_seldom_zero, children(term)))


def _everywhere(side: Expression) -> Iterator[Change]:
    """One slip that is written several times: a coefficient, or two names that have changed places."""
    terms = signed_addends(side)
    coefficients = {_coefficient(*_fraction(x)) for _, x in terms}
    for scale in (*_SCALES, *_ODD_SCALES) if len(terms) > 1 and len(coefficients) == 1 and {1} != coefficients else ():
        yield "odd constant", total([(sign, _scaled(x, scale)) for sign, x in terms])
    names = [x for x in dict.fromkeys(x for x, _ in unknowns(side)) if isinstance(x, Variable)]
    for one, other in combinations(names, 2):
        if _is_like(one, other):
            yield "name", substitute(side, {one.name: other, other.name: one})


def _wraps_a_sum(edited: Expression, side: Expression) -> bool:
    is_sum = isinstance(side, Apply) and side.operator in ("add", "sub")
    return is_sum and (side in children(edited) or side in _fraction(edited)[0])


def _inside(
    term: Expression,
    quantities: Sequence[Expression],
    kept: Collection[Expression],
    is_addend: bool,
    bound: tuple[str, ...],
) -> Iterator[Change]:
    """Each with the whole term after it. Those of outer parts come first."""
    yield from _of_addend(term, quantities, bound) if is_addend else ()
    yield from _of_part(term, quantities, bound)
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
            for kind, changed in _inside(child, quantities, kept, addend, inner):
                if operator in ("pow", "sqrt") and changed == ONE:
                    continue  # that is said by leaving the power out
                # A power of a power is better said at the outer one.
                if kind != "power" or operator not in ("pow", "sqrt") or children(changed)[:1] != (child,):
                    yield kind, _with_child(term, place, changed)


def _with_child(term: Expression, place: int, child: Expression) -> Expression:
    others = iter([*children(term)[:place], child, *children(term)[place + 1 :]])
    return map_children(lambda _: next(others), term)


def _of_part(term: Expression, quantities: Sequence[Expression], bound: tuple[str, ...]) -> Iterator[Change]:
    match term:
        case Number(value) if value:
            near = [value * each for each in _SCALES] + [value + 1, value - 1]
            yield from (("constant", Number(each)) for each in dict.fromkeys(near) if each not in (0, 1))
            if value < 0:
                yield "sign", Number(-value)
            if 1 in near:
                yield "factor", ONE
        case Apply("neg", (operand,)):
            yield "sign", operand
        case Apply("pow", (base, Number(2))) | Apply("sqrt", (base,)):
            yield "power", base
        case Apply("pow", (base, exponent)) if variables_of(exponent):
            yield from (("constant", apply("pow", base, shifted(exponent, step))) for step in (1, -1))
        case Apply(operator, operands) if operator in _OTHER:
            yield "name", Apply(_OTHER[operator], operands)
        case Apply("sub", (Number(1), operand)) if is_parameter(operand):
            yield "factor", operand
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
        case Binder(_, own, ends, body):
            if own not in variables_of(body):
                strays = (
                    x for x in variables_of(body) if is_index_letter(x) and x not in (*bound, *variables_of(*ends))
                )
                bodies = (substitute(body, {x: Variable(own)}) for x in strays)
                yield from (("index", _with_child(term, children(term).index(body), x)) for x in bodies)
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
    if isinstance(term, Variable) and term.name in (*bound, *"TKNMn"):
        yield from (("index", shifted(term, step)) for step in (1, -1))
    if isinstance(term, Variable | Entry):
        yield from (("name", each) for each in quantities if _is_like(each, term))
        # An index that was left out, or one too many.
        yield from (
            ("index", x) for x in quantities if name_of(x) == term.name and bool(children(x)) != bool(children(term))
        )


def _is_like(other: Expression, term: Variable | Entry) -> bool:
    return (
        type(other) is type(term)
        and other != term
        and children(other) == children(term)
        and is_parameter(other) == is_parameter(term)
    )


def _of_addend(term: Expression, quantities: Sequence[Expression], bound: tuple[str, ...]) -> Iterator[Change]:
    if term == ZERO or isinstance(term, Relation):
        return
    yield from (("constant", _scaled(term, each)) for each in _SCALES)
    yield from (("odd constant", _scaled(term, each)) for each in _ODD_SCALES)
    if not (isinstance(term, Apply) and term.operator == "neg"):
        yield "sign", negative(term)
    top, bottom = _fraction(term)
    if sum(not isinstance(x, Number) for x in (*top, *bottom)) > 1:
        yield "power", apply("sqrt", term)
    for each in filter(is_parameter, (*top, *bottom)):
        above, below = (_without(factors, each) + [each] * (each not in factors) for factors in (top, bottom))
        yield "factor", _joined(above, below)
    for each in quantities:
        indexed = isinstance(each, Entry) and {*variables_of(each)} & {*bound}
        if indexed or (is_parameter(each) and name_of(each) not in "ijs"):
            yield (
                "factor",
                _joined([each, *top], bottom) if each not in bottom else _joined(top, _without(bottom, each)),
            )
            yield "factor", _joined(top, [*bottom, each]) if each not in top else _joined(_without(top, each), bottom)


def _without(factors: Sequence[Expression], factor: Expression) -> list[Expression]:
    return [x for x in factors if x != factor]


def _fraction(term: Expression) -> tuple[list[Expression], list[Expression]]:
    """The factors above the line, and those below it."""
    match term:
        case Apply("div", (top, bottom)):
            return [*_fraction(top)[0], *_fraction(bottom)[1]], [*_fraction(top)[1], *_fraction(bottom)[0]]
        case Apply("mul", factors):
            return [y for x in factors for y in _fraction(x)[0]], [y for x in factors for y in _fraction(x)[1]]
        case Number(value) if value:
            return [whole(value.numerator)], [whole(value.denominator)]
    return [term], []


def _coefficient(top: Sequence[Expression], bottom: Sequence[Expression]) -> Fraction:
    above, below = (prod((x.value for x in each if isinstance(x, Number)), start=Fraction(1)) for each in (top, bottom))
    return above / (below or 1)


def _joined(top: Sequence[Expression], bottom: Sequence[Expression]) -> Expression:
    """As an author writes it: with one number in lowest terms, and with a sum after the fraction."""
    ratio = _coefficient(top, bottom)
    above, below = (
        [whole(number)] * (number != 1) + _as_powers([x for x in factors if not isinstance(x, Number)])
        for number, factors in ((ratio.numerator, top), (ratio.denominator, bottom))
    )
    after = [x for x in above if below and isinstance(x, Binder)]
    front = product([x for x in above if x not in after] or [ONE])
    return product([quotient(front, product(below)) if below else front, *after])


def _as_powers(factors: Sequence[Expression]) -> list[Expression]:
    return [x if count == 1 else apply("pow", x, whole(count)) for x, count in Counter(factors).items()]


def _scaled(term: Expression, scale: Fraction) -> Expression:
    if isinstance(term, Apply) and term.operator == "neg":
        return negative(_scaled(term.arguments[0], scale))
    top, bottom = _fraction(term)
    return _joined([whole(scale.numerator), *top], [whole(scale.denominator), *bottom])
