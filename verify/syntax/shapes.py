"""Which names are vectors and matrices, and so what norms, transposes, dots and powers stand for."""

import re
from collections.abc import Iterator, Sequence

from verify.claims.errors import BadInput
from verify.maths.terms import Apply, Binder, Constant, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, head_of, parts
from verify.support.terms import signed_addends
from verify.syntax import notation

Shape = tuple[Expression, ...]
Key = tuple[str, int]
"""A name, and how many indices it has. A defined function's value has -1, and the argument of any function -2."""
DIMENSION = Variable("?dimension")
"""One that the statement does not name."""
VECTOR, MATRIX = (DIMENSION,), (DIMENSION, DIMENSION)

_OF_VECTORS = ("norm", "norm1", "maxnorm", "pnorm", "wnorm")
_OF_MATRICES = ("psd", "pd", "det", "trace", "inverse", "eigmin", "eigmax", "opnorm", "frobenius")
_OF_NUMBERS = ("log", "log2", "exp", "sqrt", "floor", "ceil", "real", "integer", "natural", "factorial", "binom")


def key_of(term: Expression) -> Key:
    return head_of(term)[0], len(children(term))


def nodes(*roots: Expression) -> Iterator[Expression]:
    """With the relations."""
    stack = list(reversed(roots))
    while stack:
        yield (node := stack.pop())
        stack += reversed(children(node))


def is_identity(term: Expression) -> bool:
    return isinstance(term, Variable) and bool(re.fullmatch("I(_[a-zA-Z0-9]+)?|Id", term.name))


class Shapes:
    """An undeclared name gets the shape that its uses call for."""

    def __init__(self, terms: Sequence[Expression], bold: set[str], random: set[str]) -> None:
        self.declared: dict[Key, Shape] = {}
        self.numbers: set[Key] = set()
        self.compared: set[Key] = set()
        """The names that are a side of a relation."""
        self.random, self.found = random, dict[Expression, Shape]()
        everything = list(nodes(*terms))
        for node in everything:
            self._note(node)
        self.known = dict(self.declared)
        self.transposes = not any(x == Variable("T") for node in everything for x in _apart_from_exponents(node))
        """Whether an exponent T can only be a transpose."""
        self.matrices = any(len(x) == 2 for x in self.known.values()) or any(
            isinstance(node, Apply) and node.operator in (*_OF_MATRICES, "transpose") for node in everything
        )
        for guess in (False, True):
            for _ in range(20):
                size = len(self.known)
                for node in everything:
                    self._infer(node, guess)
                    if guess and isinstance(node, Variable | Entry) and node.name in bold and not self.of(node):
                        self.want(node, MATRIX if node.name[0].isupper() and node.name not in random else VECTOR)
                if size == len(self.known):
                    break

    def _note(self, node: Expression) -> None:
        numbers: Sequence[Expression] = ()
        match node:
            case Apply("in", (Variable() | Entry() as name, Apply("reals" | "simplex", sizes))):
                if self.declared.setdefault(key_of(name), sizes) != sizes:
                    raise BadInput(f"{name.name} is declared with two different dimensions")
                numbers = sizes
            case Apply("domain", (name, size)):
                self.declared[head_of(name)[0], -2] = (size,)
            case Apply("div" | "pow" | "lipschitz" | "smooth" | "strongly_convex", (_, last)):
                numbers = [last]
            case Apply(operator, arguments) if operator in _OF_NUMBERS:
                numbers = arguments
            case Relation():
                self.compared |= {key_of(side) for side in children(node) if isinstance(side, Variable | Entry)}
            case Binder(_, index, ends):
                numbers = [Variable(index), *ends]
            case Entry(_, indices):
                numbers = indices
        self.numbers |= {key_of(x) for x in numbers if isinstance(x, Variable | Entry)}

    def of(self, term: Expression) -> Shape:
        """As far as is known. A transposed vector counts as that vector."""
        if not self.known and not self.matrices:
            return ()
        if term not in self.found:
            self.found[term] = self._of(term)
        return self.found[term]

    def _learn(self, key: Key, shape: Shape) -> None:
        if key not in self.known:
            self.known[key] = shape
            self.found.clear()

    def _of(self, term: Expression) -> Shape:
        match term:
            case Variable() | Entry():
                return self.known.get(key_of(term), MATRIX if self.matrices and is_identity(term) else ())
            case Binder("sum", _, _, body) | Apply("neg" | "div" | "E" | "inverse", (body, *_)):
                return self.of(body)
            case Apply("add" | "sub", operands) | Apply("if", (_, *operands)):
                return next(filter(None, map(self.of, operands)), ())
            case Apply("transpose", (operand,)):
                return self.of(operand)[::-1]
            case Apply("pow", (base, exponent)):
                return self.of(base)[:: -1 if exponent == Variable("T") else 1]
            case Apply("grad" | "proj", (name, point)):
                return self.of(point) or self.known.get((head_of(name)[0], -2), ())
            case Apply("call", (name, *_)):
                return self.known.get((head_of(name)[0], -1), ())
            case Apply("outer", (left, right)):
                return self.of(left) + self.of(right)
            case Apply("identity", (size,)):
                return size, size
            case Apply("mul", factors):
                return self._of_product(factors)
        return ()

    def _of_product(self, factors: Sequence[Expression]) -> Shape:
        shaped = [(factor, shape) for factor in factors if (shape := self.of(factor))]
        if not shaped:
            return ()
        (first, left), (last, right) = shaped[0], shaped[-1]
        if len(shaped) == 1:
            return left
        if len(shaped) == 2 and len(left) == len(right) == 1 and not self.is_row(last):
            return ()
        rows = () if self.is_row(first) else left[:1]
        return rows + (right[-1:] if len(right) == 2 or self.is_row(last) else ())

    def transposed(self, term: Expression) -> Expression | None:
        match term:
            case Apply("transpose", (operand,)):
                return operand
            case Apply("pow", (operand, Variable("T"))) if len(shape := self.of(operand)) == 1 or (
                shape and self.transposes
            ):
                return operand
        return None

    def is_row(self, term: Expression) -> bool:
        return (operand := self.transposed(term)) is not None and len(self.of(operand)) == 1

    def want(self, term: Expression, shape: Shape) -> None:
        if not shape:
            return
        match term:
            case Variable() | Entry() if not self.of(term) and not self._is_number(term):
                self._learn(key_of(term), shape)
            case Binder("sum", _, _, body) | Apply("neg" | "div" | "E" | "inverse", (body, *_)):
                self.want(body, shape)
            case Apply("add" | "sub", operands) | Apply("if" | "grad" | "proj", (_, *operands)):
                for operand in operands:
                    self.want(operand, self.of(term) or shape)
            case Apply("transpose", (base,)) | Apply("pow", (base, Number())) if len(shape) == 2:
                self.want(base, shape[::-1])
            case Apply("mul", factors):
                self._want_product(factors, shape)

    def _is_number(self, term: Expression) -> bool:
        if not isinstance(term, Variable | Entry):
            return isinstance(term, Number | Constant)
        name, count = key_of(term)
        whole = any((name, fewer) in self.known for fewer in range(count) if fewer or (name, 0) in self.declared)
        return (name, count) in self.numbers or (whole and (name, count) not in self.declared)

    def _may_be_shaped(self, term: Expression) -> bool:
        if isinstance(term, Variable | Entry):
            return not self._is_number(term) and not (
                term.name.split("_")[0] in notation.WORDS - {"theta", "xi", "ell"} and term.name.islower()
            )
        match term:
            case (
                Binder("sum", _, _, body)
                | Apply("neg" | "div" | "E" | "transpose", (body, *_))
                | Apply("pow", (body, Number(-1)))
            ):
                return self._may_be_shaped(body)
            case Apply("add" | "sub", operands):
                return all(map(self._may_be_shaped, operands))
            case Apply("mul", operands):
                return any(map(self._may_be_shaped, operands))
        return isinstance(term, Apply) and term.operator in ("grad", "proj")

    def _want_product(self, factors: Sequence[Expression], shape: Shape) -> None:
        ranks = [len(self.of(factor)) for factor in factors]
        open_ = [x for x, rank in zip(factors, ranks, strict=True) if not rank and self._may_be_shaped(x)]
        if len(shape) == 1 < len(open_):
            open_ = [x for x in open_ if key_of(x) not in self.compared]  # as the t of x + t v, given t > 0
        if len(shape) == 2 and (len(open_) > 1 or any(ranks)):
            for factor in open_ if all(map(_is_capital, open_)) and len(open_) > 1 and 2 not in ranks else ():
                self.want(factor, shape)
        elif len(open_) == 1 and 1 not in ranks:
            self.want(open_[0], next((self.of(x)[1:] for x in factors[::-1] if self.of(x)), shape))

    def _infer(self, node: Expression, guess: bool) -> None:
        """With `guess`, a name under a norm or the like is a vector or a matrix, in a dimension of its own."""
        match node:
            case Apply("add" | "sub"):
                self.want(node, self.of(node))
            case Relation(left, "==", right) | Apply("dot", (left, right)):
                shape = self.of(left) or self.of(right) or (VECTOR if guess and isinstance(node, Apply) else ())
                if isinstance(left, Apply) and left.operator == "call" and isinstance(node, Relation) and shape:
                    self._learn((head_of(left)[0], -1), shape)
                if guess and right == Apply("transpose", (left,)):
                    shape = shape or MATRIX
                self.want(left, shape)
                self.want(right, shape)
            case Apply("call" | "grad" | "proj", (name, point)) | Apply("in", (point, Variable() | Entry() as name)):
                if shape := self.of(point):
                    self._learn((head_of(name)[0], -2), shape)
                self.want(point, self.known.get((head_of(name)[0], -2), ()))
            case Apply("mul", factors):
                self._infer_transposes(factors, guess)
            case Apply(operator, (operand, *weight)) if guess and operator in (*_OF_VECTORS, *_OF_MATRICES):
                if weight and (operator == "wnorm" or any(map(_is_capital, parts(*weight)))):
                    self.want(weight[0], (self.of(operand) or VECTOR) * 2)
                if operator in _OF_MATRICES:
                    self.want(operand, MATRIX)
                elif all(map(self._is_number, self._capitals(operand))):
                    self.want(operand, self.of(weight[0])[:1] if weight and self.of(weight[0]) else VECTOR)

    def _capitals(self, term: Expression) -> list[Expression]:
        """Its addends that look like matrices."""
        return [x for _, x in signed_addends(term) if _is_capital(x) and head_of(x)[0] not in self.random]

    def _infer_transposes(self, factors: Sequence[Expression], guess: bool) -> None:
        """In x^T A y and x y^T, small letters are vectors and capitals are matrices."""
        for place, factor in enumerate(factors):
            match factor:
                case Apply("pow", (base, Variable("T"))) if self.transposes and not _is_capital(base):
                    self.want(base, next(map(self.of, factors[place + 1 :]), ())[:1])
            if (operand := self.transposed(factor)) is None:
                continue
            after, before = (
                [x for x in each if self.of(x) or self._may_be_shaped(x)]
                for each in (factors[place + 1 :], factors[:place])
            )
            size = next((shape[0] for x in (operand, *after) if (shape := self.of(x))), DIMENSION if guess else None)
            if size is None or len(self.of(operand)) == 2:
                continue
            neighbours = [operand, *after] if after else [operand, *before[-1:]]
            for each in neighbours:
                matrix = self._capitals(each)
                has_column = any(len(self.of(x)) == 1 and not self.is_row(x) for x in after)
                if has_column and not matrix and each is not operand:
                    break
                is_last = after and each is after[-1] and each is not operand
                if not (matrix and is_last) or len(self.of(operand)) == 2:
                    self.want(each, (size, size) if matrix else (size,))


def _is_capital(term: Expression) -> bool:
    if isinstance(term, Apply) and term.operator in ("pow", "transpose", "inverse"):
        return _is_capital(term.arguments[0])
    return isinstance(term, Variable | Entry) and term.name[0].isupper()


def _apart_from_exponents(node: Expression) -> Sequence[Expression]:
    return children(node)[:1] if isinstance(node, Apply) and node.operator == "pow" else children(node)
