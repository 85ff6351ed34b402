"""What is left of a link once the terms that both sides have are cancelled."""

from collections.abc import Sequence

from verify.checker.deductions.keys import key
from verify.maths.terms import ZERO, Apply, Expression, Relation
from verify.support.terms import signed_addends
from verify.syntax.arithmetic import operands

Signed = tuple[int, Expression]


def _cancelled(link: Relation) -> tuple[list[Signed], list[Signed], list[Expression]]:
    left, right, common = list[Signed](), signed_addends(link.right), list[Expression]()
    for sign, term in signed_addends(link.left):
        same = next((n for n, (other, x) in enumerate(right) if other == sign and key(x) == key(term)), None)
        if same is None:
            left.append((sign, term))
        else:
            common += [term, right.pop(same)[1]]
    return left, right, common


def common_terms(link: Relation) -> list[Expression]:
    return _cancelled(link)[2]


def remainder(link: Relation) -> Relation:
    """The link itself, if nothing or everything cancels."""
    left, right, common = _cancelled(link)
    return Relation(total(left), link.sign, total(right)) if common and (left or right) else link


def total(terms: Sequence[Signed]) -> Expression:
    if not terms:
        return ZERO
    *before, (sign, last) = terms
    if not before:
        return last if sign > 0 else Apply("neg", (last,))
    rest = total(before)
    return Apply("add", (*(operands(rest, "add") or (rest,)), last)) if sign > 0 else Apply("sub", (rest, last))
