"""When two terms count as the same: up to the names of indices, and the laws of sums and products.

Here, as in every rule, an undefined operation is taken to be 0. So the laws hold without exception, and definedness
is shown apart.
"""

from functools import lru_cache

from verify.checker.proofs.forms import Form, number, product, total, variable
from verify.maths.definedness import partial_operations
from verify.maths.terms import ONE, Apply, Binder, Constant, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import variables_of

MAX_EXPANDED_POWER = 4

Bound = tuple[str, ...]


def key(term: Expression, bound: Bound = ()) -> str:
    """Terms with one key have one value. Propositions with one key are also defined together."""
    return str(_form(term, bound))


@lru_cache(maxsize=50_000)
def _form(term: Expression, bound: Bound) -> Form:
    match term:
        case Number(value):
            return number(value)
        case Variable(name) if name in bound:
            return _atom(f"#{bound[::-1].index(name)}")
        case Variable(name) | Constant(name):
            return _atom(name)
        case _ if bound and set(bound).isdisjoint(variables_of(term)):
            return _form(term, ())
        case Apply("add" | "mul" as operator, operands):
            return (total if operator == "add" else product)(_form(each, bound) for each in operands)
        case Apply("sub", (left, right)):
            return _form(left, bound) - _form(right, bound)
        case Apply("neg", (operand,)):
            return -_form(operand, bound)
        case Apply("div", (top, Number(value))) if value:
            return _form(top, bound) * number(1 / value)
        case Apply("div", (top, bottom)) if top != ONE:
            return _form(top, bound) * _form(Apply("div", (ONE, bottom)), bound)
        case Apply("pow", (base, Number(value))) if value in range(MAX_EXPANDED_POWER + 1):
            return _form(base, bound) ** int(value)
        case Apply("defined", operands):
            return _atom(f"defined({_needs(operands, bound)})")
        case Apply(name, parts) | Entry(name, parts):
            return _atom(f"{name}{'[]' * isinstance(term, Entry)}({_keys(parts, bound)})")
        case Binder(operator, index, ends, body, where):
            return _atom(f"{operator}:({_keys(ends, bound)}; {_keys((body, *where), (*bound, index))})")
    assert isinstance(term, Relation)
    excess = _form(term.left, bound) - _form(term.right, bound)
    side = {">": excess, "<": -excess}.get(term.sign[0]) or min(excess, -excess, key=str)
    return _atom(f"({side} {term.sign.replace('<', '>')} 0; {_needs((term,), bound)})")


def _atom(text: str) -> Form:
    # Atoms are cached by their text, so none of these may have the text of an atom of the normal form.
    return variable(f"<{text}>")


def _needs(terms: tuple[Expression, ...], bound: Bound) -> str:
    """The operations that may be undefined, even those that cancel."""
    operations = (each for term in terms for each in partial_operations(term))
    return ", ".join(
        sorted({f"{x.operator}({_keys(x.arguments, bound)}; {_needs(x.arguments, bound)})" for x in operations})
    )


def _keys(terms: tuple[Expression, ...], bound: Bound) -> str:
    return ", ".join(key(term, bound) for term in terms)
