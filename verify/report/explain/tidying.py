"""Terms without what a machine leaves in them: factors of 1, sums with 0, and signs in brackets."""

from fractions import Fraction
from functools import lru_cache

from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Number, Variable
from verify.maths.walking import fresh_name, joined, map_children, substitute, variables_of
from verify.syntax.arithmetic import signed_sum

_VALUES: dict[tuple[str, Expression], Expression] = {("sqrt", ZERO): ZERO, ("sqrt", ONE): ONE}
_VALUES |= {("log", ONE): ZERO, ("exp", ZERO): ONE}


@lru_cache(maxsize=2_000)
def tidy(term: Expression) -> Expression:
    """It has the same value wherever the term is defined."""
    term = map_children(tidy, term)
    match term:
        case Apply("mul", factors):
            return _product(factors)
        case Apply("add" | "sub" | "neg"):
            return _sum(signed_terms(term))
        case Apply("div" | "pow", (top, bottom)) if bottom == ONE:
            return top
        case Apply(operator, (argument,)) if (operator, argument) in _VALUES:
            return _VALUES[operator, argument]
        case Apply("div", (Number(top), Number(bottom))) if bottom and top % bottom == 0:
            return Number(top / bottom)
        case Apply("div", (Apply("neg", (top,)), bottom)):
            return Apply("neg", (Apply("div", (top, bottom)),))
        case Binder(operator, index, ends, body, where) if index in variables_of(*ends):
            # A sum over t from 1 to t has one reading, but not for a person.
            new = fresh_name("s", variables_of(term))
            body, *conditions = (substitute(each, {index: Variable(new)}) for each in (body, *where))
            return Binder(operator, new, ends, body, tuple(conditions))
    return term


def signed_terms(term: Expression) -> list[tuple[int, Expression]]:
    """The terms of a sum. What is in brackets stays one term."""
    match term:
        case Apply("add" | "sub" as operator, (first, *rest)):
            sign = 1 if operator == "add" else -1
            return signed_terms(first) + [(sign * own, size) for own, size in map(_signed, rest)]
    return [_signed(term)]


def _signed(term: Expression) -> tuple[int, Expression]:
    match term:
        case Apply("neg", (inner,)):
            sign, size = _signed(inner)
            return -sign, size
        case Number(value) if value < 0:
            return -1, Number(-value)
    return 1, term


def _sum(terms: list[tuple[int, Expression]]) -> Expression:
    whole = [sign * x.value for sign, x in terms if isinstance(x, Number) and x.value.denominator == 1]
    if len(whole) > 1:
        others = [(sign, x) for sign, x in terms if not (isinstance(x, Number) and x.value.denominator == 1)]
        terms = [*others, _signed(Number(sum(whole, Fraction(0))))]
    return signed_sum([term for term in terms if term[1] != ZERO])


def _product(factors: tuple[Expression, ...]) -> Expression:
    sign, kept = 1, list[Expression]()
    for own, factor in map(_signed, factors):
        sign *= own
        kept += factor.arguments if isinstance(factor, Apply) and factor.operator == "mul" else [factor]
    if ZERO in kept:
        return ZERO
    *before, last = [factor for factor in kept if factor != ONE] or [ONE]
    if before and isinstance(last, Apply) and last.operator == "div" and last.arguments[0] == ONE:
        return _sum([(sign, Apply("div", (joined("mul", before), last.arguments[1])))])
    return _sum([(sign, joined("mul", [*before, last]))])
