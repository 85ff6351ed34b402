"""Terms with matrices, whose factors do not commute. A product of them is a word, which is opaque."""

import re
from collections.abc import Collection, Iterator, Sequence

from verify.manuscript.links.terms import NORMS, SIZES, is_parameter, is_unknown, name_of, names_in, opaque, text_of
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.syntax.arithmetic import apply, operands, product, whole

NORM = "‖#0‖_#1"
"""The text of a norm other than the usual three, with its vector and its subscript."""
QUASI_NORM = "quasi-norm #1 of #0"
POWER, TRACE, DETERMINANT = "matrix pow #0 #1", "tr(#0)", "det(#0)"
OPERATOR, FROBENIUS, ANY_NORM = opaque("op"), opaque("F"), opaque("any")
SYMMETRIC, SEMIDEFINITE = opaque("the symmetric matrices"), opaque("the positive semidefinite matrices")
LOEWNER = (r"\succeq", r"\preceq", r"\succ", r"\prec")
IDENTITY = Variable("I")
_PRODUCT = "matrix product"
_DECORATIONS = re.compile(r"^Delta_|(?:_(?:plus|minus|up|star|prime))+$")
_SPECTRAL = re.compile("(?:lambda|sigma)_(?:min|max)")


def word(*factors: Expression) -> Expression:
    return opaque(" ".join([_PRODUCT, *(f"#{number}" for number in range(len(factors)))]), *factors)


def is_word(term: Expression) -> bool:
    return text_of(term).startswith(_PRODUCT)


def letters_of(term: Expression) -> tuple[Expression, ...]:
    return tuple(y for x in children(term)[1:] for y in letters_of(x)) if is_word(term) else (term,)


def is_identity(term: Expression) -> bool:
    """I or I_d, unlike an indicator I_t and an information matrix I(θ)."""
    match term:
        case Entry("I", (size,)):
            return {*variables_of(size)} <= {*SIZES, *"mpk"}
    return term == IDENTITY


def inverse(matrix: Expression) -> Expression:
    is_inverse = text_of(matrix) == POWER and children(matrix)[2] == whole(-1)
    return children(matrix)[1] if is_inverse else opaque(POWER, matrix, whole(-1))


def norm_of(vector: Expression, weight: Expression) -> Expression:
    return apply("abs", opaque(NORM, vector, weight))


def quadratic_form(matrix: Expression) -> Expression:
    """At an arbitrary vector. Matrices are ordered as these are."""
    return word(apply("transpose", Variable("v_arbitrary")), matrix, Variable("v_arbitrary"))


def measured_vector(term: Expression) -> Expression | None:
    """That of which it is a norm."""
    inner = (*operands(term, "abs"), term)[0]
    return children(inner)[1] if text_of(inner) == NORM else (*operands(term, *NORMS), None)[0]


def in_any_norm(term: Expression) -> Expression:
    """With the Euclidean norm as one of which nothing more is known."""
    term = map_children(in_any_norm, term)
    return norm_of(children(term)[0], ANY_NORM) if operands(term, "norm") else term


def is_weight(subscript: Expression) -> bool:
    """Is this subscript of a norm a matrix, and no label?"""
    return not text_of(subscript) or text_of(subscript).startswith("matrix")


def with_matrices(term: Expression, matrices: Collection[str]) -> Expression:
    """`x^T y` is an inner product. Any other product with a matrix is a word."""
    return _with_words(term, {*matrices} - {*_used_as_numbers(term, False)})


def _used_as_numbers(term: Expression, is_scalar: bool) -> Iterator[str]:
    """The L of ‖x‖^2 + L^2 is a number, whatever it is elsewhere. `is_scalar` says that the term is no matrix."""
    match term:
        case Variable(name) if is_scalar:
            yield name
        case Apply("add" | "sub", terms):
            is_scalar |= any(map(_is_measure, terms))
            yield from (name for x in terms for name in _used_as_numbers(x, is_scalar))
        case Apply("mul" | "neg" | "pow", terms):
            yield from (name for x in terms for name in _used_as_numbers(x, is_scalar and _has_no_vector(term)))
        case Apply("div", (top, bottom)):
            yield from (*_used_as_numbers(top, is_scalar), *_used_as_numbers(bottom, True))
        case Binder("sum", _, _, body):
            yield from _used_as_numbers(body, is_scalar)
        case Apply("log", (operand,)):
            yield from _used_as_numbers(operand, True)


def _operands(term: Expression) -> Iterator[Expression]:
    inner = operands(term, "add", "sub", "neg", "mul", "div", "pow")
    yield from (y for x in inner for y in _operands(x)) if inner else [term]


def _is_measure(term: Expression) -> bool:
    """Is it made of norms, inner products and small parameters alone?"""
    found = list(_operands(term))
    is_small = all(is_number(x) and not name_of(x)[:1].isupper() for x in found)
    return is_small and any(operands(x, "dot", *NORMS) for x in found)


def _has_no_vector(term: Expression) -> bool:
    return all(is_number(x) for x in _operands(term))


def _with_words(term: Expression, matrices: Collection[str]) -> Expression:
    def is_shaped(node: Expression) -> bool:
        match node:
            case Variable(name) | Entry(name):
                return (name in matrices or _DECORATIONS.sub("", name) in matrices) and not _is_coefficient(node)
            case Apply("add" | "sub" | "neg" | "mul", terms):
                return any(map(is_shaped, terms))
            case Apply("div" | "pow", (first, _)) | Binder("sum", _, _, first):
                return is_shaped(first)
        return bool(operands(node, "transpose")) or (text_of(node).startswith("matrix") and not is_number(node))

    def may_be_shaped(node: Expression) -> bool:
        match node:
            case Apply("E" | "sqrt" | "call", (inner, *_)) | Binder("prod" | "integral", _, _, inner):
                return is_shaped(inner)
        return False

    term = map_children(lambda child: _with_words(child, matrices), term)
    match term:
        case Apply("mul", factors) if any(map(may_be_shaped, factors)) and (
            len({names_in(x) for x in factors if is_shaped(x) or may_be_shaped(x)}) > 1
        ):
            kept = [x for x in factors if not is_number(x) or is_shaped(x) or may_be_shaped(x)]
            letters = (opaque("matrix #0", x) if may_be_shaped(x) else x for x in kept)
            return product([*(x for x in factors if x not in kept), word(*letters)])
        case Apply("mul", factors) if is_shaped(term):
            factors = _with_increments(factors, [is_shaped(x) for x in factors])
            # Numbers are written first, so a Greek letter after a matrix is a vector.
            is_vector = is_parameter(factors[-1]) and any(map(is_shaped, factors[-2:-1]))
            others = [x for x in factors if not is_number(x) or is_shaped(x) or (is_vector and x is factors[-1])]
            if others[1:] and operands(others[0], "div", "pow") and not is_shaped(others[0]) and not is_row(others[1]):
                del others[0]
            numbers = [x for x in factors if not any(x is each for each in others)]
            match others:
                case [Apply("transpose", (left,)), right] if not is_shaped(left) and not is_shaped(right):
                    return product([*numbers, apply("dot", left, right)])
                case [first, *rest]:
                    return product([*numbers, word(*others) if rest or (numbers and is_number(first)) else first])
        case Apply("pow" | "exp" | "abs" as operator, (base, *rest)) if is_shaped(base):
            return opaque(f"matrix {operator} #0{' #1' * len(rest)}", base, *rest)
        case Apply(operator, (matrix,)) if operator in NORMS and is_shaped(matrix) and not is_column(matrix):
            return norm_of(matrix, OPERATOR if operator == "norm" else opaque(f"operator {operator}"))
        case Apply("abs", (norm,)) if text_of(norm) == NORM and re.match(r"0|1/|\\frac", text_of(children(norm)[2])):
            return apply("abs", opaque(QUASI_NORM, *children(norm)[1:]))
        case Apply("dot", (left, right)) if is_shaped(left) and is_shaped(right) and not is_column(left):
            return opaque(TRACE, word(apply("transpose", left), right))
        case Apply("pow", (_, exponent)) if not isinstance(exponent, Number) and "⟦" in "".join(variables_of(exponent)):
            return opaque("#0^#1", *term.arguments)
    return term


def _with_increments(factors: Sequence[Expression], shaped: Sequence[bool]) -> tuple[Expression, ...]:
    """ΔA is one matrix."""
    found: list[Expression] = []
    for factor, is_shaped in zip(factors, shaped, strict=True):
        if found[-1:] == [Variable("Delta")] and is_shaped and isinstance(factor, Variable | Entry):
            name = f"Delta_{factor.name}"
            found[-1] = Entry(name, factor.indices) if isinstance(factor, Entry) else Variable(name)
        else:
            found.append(factor)
    return tuple(found)


def _is_coefficient(term: Expression) -> bool:
    """As A[i, j] is."""
    last = children(term)[-2:] if isinstance(term, Entry) else ()
    return len(last) == 2 and all(isinstance(x, Variable) and x.name in ("i", "j", "k") for x in last)


def is_diagonal_entry(term: Expression) -> bool:
    return _is_coefficient(term) and len({*children(term)}) == 1


def is_column(term: Expression) -> bool:
    """Vectors have small letters, or are written out."""
    if text_of(term).startswith("\\begin"):
        return "&" not in text_of(term)
    match term:
        case Apply("add" | "sub" | "neg", (*_, last)) | Apply("div" | "E", (last, *_)) | Binder("sum", _, _, last):
            return is_column(last)
        case Apply("mul", factors):
            return is_column(next((x for x in reversed(factors) if not is_number(x)), factors[-1]))
        case Apply("grad" | "proj"):
            return True
    return is_column(children(term)[-1]) if is_word(term) else not text_of(term) and name_of(term)[:1].islower()


def is_row(term: Expression) -> bool:
    return any(map(is_column, operands(term, "transpose"))) or (is_word(term) and is_row(children(term)[1]))


def is_number(term: Expression) -> bool:
    if is_word(term):
        return is_row(term) and is_column(term)
    if operands(term, "dot", "abs", "exp", "log", "sqrt", "ind", *NORMS) or text_of(term) in (TRACE, DETERMINANT):
        return True
    if _SPECTRAL.fullmatch(name_of(term)) or _is_coefficient(term):
        return True
    return is_parameter(term) if is_unknown(term) else all(map(is_number, children(term)))
