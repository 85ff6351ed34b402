"""How far a slash reaches, as in a/bc, x^1/2 and log K/T."""

from verify.maths.terms import ONE, Apply, Expression, Number
from verify.maths.walking import head_of, variables_of
from verify.syntax.arithmetic import apply, product, quotient, whole
from verify.syntax.items import BRACKETS, Row, ambiguous, at, error_at, has

_SMALL = {"delta", "epsilon", "eps"}
_RATIOS = frozenset("abpquvwxyz")


def divided(top: list[Expression], bottom: list[Expression], before: Row, after: Row) -> list[Expression]:
    """The factors once `top` is divided by `bottom`, which were typed as `before` and `after`."""
    result = quotient(product(top), product(bottom))
    if len(bottom) > 1:
        raise ambiguous(before[0], after[-1], result, product([quotient(product(top), bottom[0]), *bottom[1:]]))
    last, typed_last = top[-1], before[-1]
    while typed_last.upper:
        typed_last = typed_last.upper[-1]
    if not isinstance(last, Apply):
        return [result]
    *others, final = last.arguments
    inside = [*top[:-1], apply(last.operator, *others, quotient(final, bottom[0]))]
    unbracketed = at(before, len(before) - 2).kind == "FUNCTION" and not before[-1].opens(*BRACKETS)
    unbracketed |= before[-1].kind == "NAME" and has(before, "FUNCTION") and last.operator in ("log", "log2")
    logarithm = unbracketed and last.operator in ("log", "log2")
    if logarithm and final == ONE:
        return inside
    # Papers write log K/T for (log K)/T, but often log K/δ for log(K/δ).
    small = logarithm and bool(_SMALL & {name.split("_")[0] for name in variables_of(bottom[0])})
    # And log p/q for log(p/q).
    over, under = (head_of(x)[0].split("_")[0] for x in (final, bottom[0]))
    small |= logarithm and under in _RATIOS and final != bottom[0] and (over in _RATIOS or isinstance(final, Number))
    pointless = last.operator in ("pow", "exp") and final in (ONE, whole(-1)) and typed_last.kind == "NUMBER"
    if small or pointless or (unbracketed and before[-2].value in ("exp", "sqrt")):
        raise ambiguous(before[0], after[-1], product(inside), result)
    if unbracketed and (before[-1].value == "1" or _SMALL & {*variables_of(bottom[0])}):
        raise error_at(before[-2], "this is ambiguous: put the function's argument in brackets")
    return [result]
