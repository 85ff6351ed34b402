"""Linear algebra as it is typed, in the operators of the strict grammar."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, fresh_name, map_children, variables_of
from verify.support.terms import all_names, innermost
from verify.syntax.arithmetic import apply, operands, product, whole
from verify.syntax.entries import mentions
from verify.syntax.ranges import UNWRITTEN
from verify.syntax.reader import Reader
from verify.syntax.shapes import DIMENSION, Key, Shapes, is_identity, key_of, nodes

_DIMENSION_LETTERS = ("d", "n", "N", "K", "m", "k")
_MAX_MATRIX_POWER = 8


class Algebra:
    def __init__(self, shapes: Shapes, reader: Reader, terms: Sequence[Expression]) -> None:
        self.shapes, self.notes, self.terms, self.sets = shapes, reader.notes, terms, reader.vocabulary.sets
        self.indices, self.everything = reader.vocabulary.indices, list(nodes(*terms))
        self.used = {key_of(x): x for x in reversed(self.everything) if isinstance(x, Variable | Entry)}
        self._dimension: Expression | None = None

    def dimension(self) -> Expression:
        """For what is not declared: that of its coordinates' sums, the only one that is declared, or a new one."""
        if self._dimension is None:
            sizes = self._summed_to() or {size for shape in self.shapes.declared.values() for size in shape}
            ends = variables_of(*(end for x in self.everything if isinstance(x, Binder) for end in x.ends))
            rivals = {x for x in variables_of(*self.terms) if x in _DIMENSION_LETTERS and x not in (*ends, *self.sets)}
            if len(sizes) > 1 or (rivals and not sizes):
                name = next(
                    (name for (name, count), x in self.shapes.known.items() if DIMENSION in x and count >= 0), "x"
                )
                raise BadInput(
                    f"the dimension of {name} is not plain: declare it, as in '{name} in R^{min(rivals or 'd')}'"
                )
            taken = {name for name, _ in self.used}
            self._dimension = next(iter(sizes), Variable(fresh_name("d", taken)))
            self.notes.whole |= set(variables_of(self._dimension)) if not sizes else set()
        return self._dimension

    def _summed_to(self) -> set[Expression]:
        found = set()
        for entry, binders in (x for term in self.terms for x in mentions(term)):
            vector = self.shapes.known.get((entry.name, len(entry.indices) - 1))
            if vector == (DIMENSION,) and key_of(entry) not in self.shapes.known:
                found |= {x.ends[1] for x in binders if len(x.ends) == 2 and entry.indices[-1] == Variable(x.index)}
        return {end for end in found if end != UNWRITTEN and {*variables_of(end)} <= {*variables_of(*self.terms)}}

    def sized(self, shape: Sequence[Expression]) -> tuple[Expression, ...]:
        return tuple(self.dimension() if size == DIMENSION else size for size in shape)

    def declarations(self, defined: Collection[str]) -> list[Expression]:
        """Of the vectors and matrices that were not declared."""
        found: list[Expression] = []
        for (name, count), shape in self.shapes.known.items():
            if count >= 0 and (name, count) not in self.shapes.declared and name not in defined:
                head = _at_any_index(name, count)
                found.append(apply("in", head, apply("reals", *self.sized(shape))))
                kind = "matrix" if len(shape) == 2 else "vector"
                self.notes.use(f"{to_text(head)} is a {kind}, in dimension {to_text(self.sized(shape)[0])}.")
        return found

    def check_marked_names(self, defined: Collection[str]) -> None:
        """Beside a vector x, neither x_1 nor x' is taken for a number of its own."""
        known = self.shapes.known
        for name, count in self.used:
            stem, _, label = name.rpartition("_")
            guessed = (name, count) in known and (name, count) not in self.shapes.declared and name not in defined
            if guessed and stem == "e" and not {*variables_of(self.used[name, count])} & {"t", "s"} and label != "t":
                raise BadInput("a basis vector cannot be named: write the coordinate x_i, or declare e_i in R^d")
            if (stem, count) in known and (name, count) not in known and name not in defined:
                what = "a transpose is written ^T, and " if label == "prime" else ""
                raise BadInput(
                    f"{stem} is a vector or a matrix, and it is not plain what {name} is: {what}a vector is "
                    f"declared as in '{stem} in R^d'"
                )

    def typed(self, term: Expression) -> Expression:
        shapes = self.shapes
        if (operand := shapes.transposed(term)) is not None:
            if len(shapes.of(operand)) != 2:
                raise _unclear(term, "a transposed vector belongs in x^T y, x^T A y or x y^T, of declared vectors")
            return apply("transpose", self.typed(operand))
        match term:
            case Variable(name) if is_identity(term) and shapes.of(term) and key_of(term) not in shapes.known:
                size = name.partition("_")[2]
                return apply(
                    "identity", whole(int(size)) if size.isdigit() else Variable(size) if size else self.dimension()
                )
            case Entry():
                return self._coordinate_last(term)
            case Apply("mul", factors):
                return self._product(term, list(factors))
            case Apply("pow", (base, exponent)) if shapes.of(base):
                return self._power(term, self.typed(base), exponent)
            case Apply("norm" | "pnorm" | "norm1" | "maxnorm"):
                return self._norm(term)
            case Apply("dot", vectors) if not any(map(shapes.of, vectors)):
                raise _unclear(term, "declare the vectors, as in 'x, y in R^d'")
            case Relation(left, _, right) if bool(shapes.of(left)) != bool(shapes.of(right)):
                vector = left if shapes.of(left) else right
                if vector in self.notes.dotted or (ZERO not in (left, right) and _has_two_names(vector)):
                    raise _unclear(term, "this compares a vector with a number: declare every vector, as in 'x in R^d'")
            case Apply("call" | "grad" | "proj" as operator, (name, Number(0))):
                return apply(operator, self.typed(name), self._origin(name))
            case Apply("in", (Number(0), name)):
                return apply("in", self._origin(name), self.typed(name))
            case Apply("abs", (operand,)) if shapes.of(operand):
                raise _unclear(term, r"single bars are ambiguous here: write \|x\|_2, or \det(A)")
        return map_children(self.typed, term)

    def _origin(self, name: Expression) -> Expression:
        """The 0 of f(0), which is a vector if f takes vectors."""
        shape = self.shapes.known.get((key_of(name)[0], -2))
        for (vector, count), other in sorted(self.shapes.known.items(), key=lambda each: each[0][1]):
            if other == shape and count >= 0:
                return apply("mul", ZERO, Entry(vector, (whole(1),) * count) if count else Variable(vector))
        return ZERO

    def _coordinate_last(self, entry: Entry) -> Expression:
        """x_{i,t} is a coordinate of the vector x_t."""
        indices = entry.indices
        if len(indices) == 2 and len(self.shapes.known.get((entry.name, 1), ())) == 1:
            own = {
                *variables_of(*(x for x in self.everything if isinstance(x, Entry) and key_of(x) == (entry.name, 1)))
            }
            if own & {*variables_of(indices[1])} and not own & {*variables_of(indices[0])}:
                self.notes.use(f"In {entry.name} with two indices, the first is the coordinate.")
                indices = indices[::-1]
        return Entry(entry.name, tuple(map(self.typed, indices)))

    def _product(self, term: Expression, factors: list[Expression]) -> Expression:
        shapes = self.shapes
        for left, right in pairwise(factors):
            match left:
                case Apply("pow", (base, Variable("T"))) if shapes.transposes and not shapes.of(left):
                    if _is_named(base) and _is_named(right):
                        advice = r"for a transpose write ^\top; for a power, give T a condition"
                        raise _unclear(term, f"^T is ambiguous: {advice}")
        vectors = [place for place, factor in enumerate(factors) if len(shapes.of(factor)) == 1]
        for factor in factors[: max(vectors, default=0)]:
            capital = isinstance(factor, Variable | Entry) and factor.name[0].isupper() and not shapes.of(factor)
            if capital and key_of(factor) not in {*shapes.numbers, *shapes.compared}:
                name = to_text(factor)
                raise _unclear(term, f"say what {name} is, as in '{name} in R^{{d x d}}' or '{name} in R'")
        rows = [place for place in vectors if shapes.is_row(factors[place])]
        if term in self.notes.dotted and len(vectors) == 2 and not rows:
            factors[vectors[0]], rows = apply("transpose", factors[vectors[0]]), vectors[:1]
        done: list[Expression] = []
        place = 0
        while place < len(factors):
            row = shapes.transposed(factors[place]) if place in rows else None
            column = next((later for later in vectors if later > place), None)
            if row is None:
                done.append(self.typed(factors[place]))
            elif column is not None and column not in rows:
                done.append(apply("dot", self.typed(row), self.typed(product(factors[place + 1 : column + 1]))))
                place = column
            elif place - 1 in vectors and len(shapes.of(done[-1])) == 1:
                done[-1] = apply("outer", done[-1], self.typed(row))
            else:
                raise _unclear(term, "a transposed vector belongs in x^T y, x^T A y or x y^T")
            place += 1
        return product(done)

    def _power(self, term: Expression, base: Expression, exponent: Expression) -> Expression:
        count = int(exponent.value) if isinstance(exponent, Number) and exponent.value.denominator == 1 else 0
        if len(self.shapes.of(term)) != 2 or not 0 < abs(count) <= _MAX_MATRIX_POWER:
            raise _unclear(term, r"a vector has no powers, and a matrix only small whole ones; a transpose is ^\top")
        return product([apply("inverse", base) if count < 0 else base] * abs(count))

    def _norm(self, term: Apply) -> Expression:
        (operand, *order), rank = map(self.typed, term.arguments), len(self.shapes.of(term.arguments[0]))
        if not rank and any(
            key_of(x) not in self.shapes.numbers and (x.name, len(children(x)) - 1) not in self.shapes.known
            for x in nodes(operand)
            if isinstance(x, Variable | Entry)
        ):
            raise _unclear(term, "say what is a vector or a matrix, as in 'x in R^d' or 'A in R^{d x d}'")
        if not rank:
            if term.operator != "norm" and not self.shapes.random.isdisjoint(all_names(operand)):
                raise _unclear(term, "write a norm of a random variable out, as in E[|X|^p]^(1/p)")
            if not all(isinstance(x, Variable | Entry) or (isinstance(x, Number) and x.value > 0) for x in order):
                raise _unclear(term, "write the norm of a number as |x|")
            return apply("abs", operand)
        if rank == 2:
            if order != [whole(2)]:
                raise _unclear(term, r"this norm of a matrix is ambiguous: write \|A\|_2 or \|A\|_F")
            return apply("opnorm", operand)
        if order and self.shapes.of(term.arguments[1]):
            return apply("wnorm", operand, *order)
        if order and self._names_a_norm(order[0]):
            raise _unclear(term, r"this subscript may name a norm: write \|x\|_p with a condition on p, or \|x\|_A")
        if term.operator == "norm":
            self.notes.use("A norm without a subscript is Euclidean.")
        return apply("norm", operand) if order == [whole(2)] else apply(term.operator, operand, *order)

    def _names_a_norm(self, order: Expression) -> bool:
        """As the t of a local norm does, unlike an exponent that has a usual letter or a condition."""
        if not isinstance(order, Variable | Entry) or order.name.split("_")[0] in ("p", "q", "r"):
            return False
        return key_of(order) not in self.shapes.compared or order.name in self.indices

    def symmetries(self, terms: Sequence[Expression], definitions: dict[str, Expression]) -> list[Expression]:
        """Matrices that are ordered, or whose eigenvalues are taken, are symmetric. The terms are typed."""
        found: dict[Key, Expression] = {}
        stated = {
            key_of(x) for term in terms[1:] if (x := _said_symmetric(term)) and not any(map(_is_fixed, children(x)))
        }
        for node in nodes(*terms):
            for matrix in operands(node, "psd", "pd", "eigmin", "eigmax"):
                if not self._symmetric(matrix, definitions, found, 0) and operands(node, "eigmin", "eigmax"):
                    raise _unclear(node, "eigenvalues are only supported for matrices that are symmetric by their form")
        matrices = [x for key, x in found.items() if key not in stated]
        for matrix in matrices:
            self.notes.use(f"{key_of(matrix)[0]} is symmetric, since it is ordered or has eigenvalues.")
        return [Relation(x, "==", apply("transpose", x)) for x in matrices]

    def _symmetric(
        self, term: Expression, definitions: dict[str, Expression], found: dict[Key, Expression], depth: int
    ) -> bool:
        match term:
            case Variable(name) | Entry(name) if name in definitions:
                return depth < 9 and self._symmetric(definitions[name], definitions, found, depth + 1)
            case Variable(name) | Entry(name):
                found.setdefault(key_of(term), _at_any_index(*key_of(term)))
                return True
            case Binder("sum", _, _, body) | Apply("neg" | "div" | "E" | "inverse", (body, *_)):
                return self._symmetric(body, definitions, found, depth)
            case Apply("add" | "sub", addends):
                return all([self._symmetric(x, definitions, found, depth) for x in addends if self.shapes.of(x)])  # noqa: C419
            case Apply("outer", (left, right)):
                return left == right
            case Apply("mul", factors):
                shaped = [x for x in factors if self.shapes.of(x)]
                pairs = list(zip(shaped, shaped[::-1], strict=True))
                mirrored = [x == y or apply("transpose", x) == y or x == apply("transpose", y) for x, y in pairs]
                middles = [self._symmetric(x, definitions, found, depth) for x, y in pairs if x == y and all(mirrored)]
                return all(mirrored + middles)
        return isinstance(term, Apply) and term.operator == "identity"


def _at_any_index(name: str, count: int) -> Expression:
    return Entry(name, tuple(map(Variable, "tsr"[:count]))) if count else Variable(name)


def _said_symmetric(condition: Expression) -> Expression | None:
    match innermost(condition):
        case Apply("psd" | "pd", (matrix,)):
            return matrix
        case Relation(matrix, "==", other) if other == apply("transpose", matrix):
            return matrix
    return None


def _is_fixed(index: Expression) -> bool:
    return not (isinstance(index, Variable) and index.name.islower())


def _has_two_names(term: Expression) -> bool:
    """Is it a product that may be meant as an inner product?"""
    return isinstance(term, Apply) and term.operator == "mul" and sum(map(_is_named, term.arguments)) > 1


def _is_named(term: Expression) -> bool:
    return isinstance(term, Variable | Entry) or (
        isinstance(term, Apply)
        and term.operator in ("add", "sub", "grad", "pow")
        and all(map(_is_named, term.arguments[: 1 if term.operator == "pow" else None]))
    )


def _unclear(term: Expression, advice: str) -> BadInput:
    return BadInput(f"in {to_text(term):.80}: {advice}")
