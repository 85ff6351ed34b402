"""What an equals sign before O, Omega or Theta says."""

from verify.claims.errors import BadInput
from verify.maths.asymptotics import orders_in
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Expression, Relation
from verify.maths.walking import joined, parts
from verify.syntax.arithmetic import apply, operands
from verify.syntax.reader import Reader


def asymptotic_bounds(reader: Reader, left: Expression, right: Expression) -> list[Expression]:
    """What `left = right` says, if the right has an O, an Omega or a Theta."""
    if isinstance(right, Apply) and right.operator.startswith("Theta"):
        lower, upper = (apply(name + right.operator[5:], *right.arguments) for name in ("Omega", "O"))
        return [Relation(lower, "<=", left), Relation(left, "<=", upper)]
    if not (orders := orders_in(right)):
        return []
    if all(order.startswith("Omega") for order in orders):
        return [Relation(left, ">=", right)]
    if isinstance(right, Apply) and right.operator == "sub" and not orders_in(right.arguments[0]):
        raise BadInput("a = c - O(b) may bound a from one side or from both: write a >= c - O(b), or a = c + O(b)")
    terms = operands(right, "add") or (right,)
    exact, errors = [x for x in terms if not orders_in(x)], [x for x in terms if orders_in(x)]
    if not all(orders_in(y) for x in parts(*errors) if orders_in(x) for y in operands(x, "add", "sub")):
        raise BadInput(f"{to_text(right):.80} may be a bound from one side or from both: write <=, or a = c + O(b)")
    if not exact:
        reader.notes.use("a = O(b) bounds a from above only.")
        return [Relation(left, "<=", right)]
    reader.notes.use("a = c + O(b) bounds a - c from both sides.")
    return [
        Relation(left, "<=", right),
        Relation(left, ">=", apply("sub", joined("add", exact), joined("add", errors))),
    ]
