"""O(x) is C|x| and Omega(x) is |x|/C, for one constant C >= 1 that serves wherever the conditions hold.

With a tilde, C may be multiplied by a power of 1 plus the sizes of the parameters' logarithms.
"""

from collections.abc import Sequence

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import ONE, Apply, Binder, Expression, Relation, Symbol, Variable
from verify.maths.walking import map_children, parts, variables_of

GIVEN_CONSTANT = "C_given"
"""The constant of the conditions' own O and Omega. The claim's constant may depend on it."""
_DIRECTIONS = {"O": 1, "Otilde": 1, "Omega": -1, "Omegatilde": -1}


def orders_in(*terms: Expression) -> set[str]:
    return {node.operator for node in parts(*terms) if isinstance(node, Apply) and node.operator in _DIRECTIONS}


def check_orders(terms: Sequence[Expression], direction: int = 0) -> None:
    """A larger constant must only make each relation easier. It does if it moves these terms in this direction."""
    for term in filter(orders_in, terms):
        match term:
            case Binder("all", _, ends, body, where) if not orders_in(*ends, *where):
                check_orders([body])
            case Relation(left, "<=" | "<" | ">=" | ">" as sign, right):
                check_orders([left], -1 if sign[0] == "<" else 1)
                check_orders([right], 1 if sign[0] == "<" else -1)
            case Apply("add" | "exp" | "max" | "min" | "sub" | "neg" as operator, (*first, last)):
                check_orders(first, direction)
                check_orders([last], -direction if operator in ("sub", "neg") else direction)
            case Apply(operator, arguments) if _DIRECTIONS.get(operator) == direction and not orders_in(*arguments):
                pass
            case _:
                raise BadInput(f"in {to_text(term):.80}: O must be a term of the larger side, and Omega of the smaller")


def with_constant(term: Expression, constant: Expression, with_logarithms: Expression) -> Expression:
    """Neither factor may have a variable that the term binds."""
    if isinstance(term, Apply) and term.operator in _DIRECTIONS:
        size, factor = Apply("abs", term.arguments), with_logarithms if term.operator.endswith("tilde") else constant
        return Apply("mul", (factor, size)) if _DIRECTIONS[term.operator] > 0 else Apply("div", (size, factor))
    if isinstance(term, Binder) and orders_in(term) and term.index in variables_of(constant, with_logarithms):
        raise BadInput(f"{term.index} is both an index and a variable")
    return map_children(lambda child: with_constant(child, constant, with_logarithms), term)


def with_given_constant(conditions: list[Expression], symbols: dict[str, Symbol]) -> list[Expression]:
    """The constant is added to the symbols."""
    if GIVEN_CONSTANT in symbols or any(order.endswith("tilde") for order in orders_in(*conditions)):
        raise BadInput(f"a condition cannot hide logarithms, and no variable can be called {GIVEN_CONSTANT}")
    if not orders_in(*conditions):
        return conditions
    check_orders(conditions)
    symbols[GIVEN_CONSTANT], constant = Symbol(), Variable(GIVEN_CONSTANT)
    return [*(with_constant(each, constant, constant) for each in conditions), Relation(constant, ">=", ONE)]
