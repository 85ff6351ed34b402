"""Keeps matrices from being taken for numbers."""

from collections.abc import Collection

from verify.manuscript.links.terms import NORMS, is_parameter, opaque, text_of
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Variable
from verify.maths.walking import map_children, parts, variables_of
from verify.syntax.arithmetic import apply, product


def with_matrices(term: Expression, matrices: Collection[str]) -> Expression:
    """`x^T y` is an inner product. Any other product with a matrix is opaque, since its factors do not commute."""

    def is_shaped(node: Expression) -> bool:
        match node:
            case Variable(name) | Entry(name):
                return name in matrices
            case Apply("add" | "sub" | "neg" | "mul", operands):
                return any(map(is_shaped, operands))
            case Apply("div" | "pow", (first, _)) | Binder("sum", _, _, first):
                return is_shaped(first)
        return (isinstance(node, Apply) and node.operator == "transpose") or text_of(node).startswith("matrix")

    def is_number(node: Expression) -> bool:
        scalar = isinstance(node, Apply) and node.operator in ("dot", "abs", *NORMS)
        names = [x for x in parts(node) if isinstance(x, Variable | Entry)]
        return scalar or (all(map(is_parameter, names)) and not is_shaped(node))

    term = map_children(lambda child: with_matrices(child, matrices), term)
    match term:
        case Apply("mul", factors) if is_shaped(term):
            numbers, others = [x for x in factors if is_number(x)], [x for x in factors if not is_number(x)]
            match others:
                case [Apply("transpose", (left,)), right] if not is_shaped(left) and not is_shaped(right):
                    return product([*numbers, apply("dot", left, right)])
                case [_, _, *_]:
                    holes = " ".join(f"#{number}" for number in range(len(others)))
                    return product([*numbers, opaque(f"matrix product {holes}", *others)])
        case Apply("pow" | "exp" | "abs" as operator, (base, *rest)) if is_shaped(base):
            return opaque(f"matrix {operator} #0{' #1' * len(rest)}", base, *rest)
        case Apply("pow", (_, exponent)) if not isinstance(exponent, Number) and "⟦" in "".join(variables_of(exponent)):
            return opaque("#0^#1", *term.arguments)
    return term
