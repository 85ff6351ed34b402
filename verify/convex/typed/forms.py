"""Reads an expression as a convex function, by the rules of composition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

from flint import arb

from bandit_algorithms.convex.functions import Affine, Function, MaxAffine, Maximum, Norm, Quadratic, Square, Sum
from bandit_algorithms.rationals import Point, complete_squares, root_bounds
from verify.claims.errors import BadInput
from verify.convex.limits import MAX_BITS
from verify.maths.evaluation import Undefined
from verify.maths.printing import number_text, to_text
from verify.maths.reals import fraction
from verify.maths.terms import Apply, Expression, Number, Variable
from verify.maths.values import Unknown
from verify.maths.walking import variables_of
from verify.support.points import evaluate

ROUNDING_BITS = 80
SLACK = Fraction(1, 10**18)
"""By how much input whose constants were rounded may miss a hypothesis."""
LARGEST = 10**50


class Unreadable(Exception):
    """This part is not convex by its form. It may be convex all the same."""

    def __init__(self, part: Expression) -> None:
        self.part = part


@dataclass(frozen=True)
class Form:
    """A polynomial of degree at most 2, plus multiples of convex functions."""

    monomials: dict[tuple[int, ...], Fraction] = field(default_factory=dict)
    atoms: tuple[tuple[Fraction, Function], ...] = ()

    def __add__(self, other: "Form") -> "Form":
        total = {key: self.monomials.get(key, 0) + value for key, value in other.monomials.items()}
        return Form({key: value for key, value in (self.monomials | total).items() if value}, self.atoms + other.atoms)

    def times(self, factor: Fraction | int) -> "Form":
        scaled = tuple((factor * weight, atom) for weight, atom in self.atoms)
        return Form({key: factor * value for key, value in self.monomials.items()}, scaled) if factor else Form()

    @property
    def degree(self) -> int:
        """3 stands for anything that is not a polynomial."""
        return 3 if self.atoms else max(map(len, self.monomials), default=0)

    def coefficient(self, *key: int) -> Fraction:
        return self.monomials.get(tuple(sorted(key)), Fraction(0))


class Space:
    """The variables, in order. It remembers whether an irrational constant had to be rounded."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, self.dimension, self.rounded = tuple(names), len(names), False
        self.origin: Point = (Fraction(0),) * len(names)
        """Quadratics are written around it: the body's centre, once that is known."""

    @property
    def slack(self) -> Fraction:
        return SLACK if self.rounded else Fraction(0)

    def show(self, x: Point) -> str:
        return ", ".join(f"{name} = {show_number(value)}" for name, value in zip(self.names, x, strict=True))

    def constant(self, node: Expression) -> Fraction:
        try:
            value = evaluate(node, bits=ROUNDING_BITS)
        except (Undefined, Unknown):
            raise BadInput(f"{to_text(node):.80} is undefined, or too large to work out") from None
        if not (value == 0 or 1 / arb(LARGEST) < abs(arb(value)) < LARGEST):
            raise BadInput(f"{to_text(node):.80} is outside the limits: numbers are 0, or from 1e-50 to 1e50 in size")
        if isinstance(value, arb) or value.height_bits() > MAX_BITS:
            self.rounded = True
            return Fraction(arb(value).mid().str(24, radius=False))
        return fraction(value)

    def affine(self, form: Form) -> Affine:
        return Affine(tuple(form.coefficient(i) for i in range(self.dimension)), form.coefficient())

    def convex(self, node: Expression) -> Function:
        return self._function(self.form(node), node)

    def form(self, node: Expression) -> Form:
        if not variables_of(node):
            return Form() + Form({(): self.constant(node)})
        match node:
            case Variable(name):
                return Form({(self.names.index(name),): Fraction(1)})
            case Apply("add", terms):
                return sum(map(self.form, terms), Form())
            case Apply("sub", (left, right)):
                return self.form(left) + self.form(right).times(-1)
            case Apply("neg", (inside,)):
                return self.form(inside).times(-1)
            case Apply("mul", factors):
                return reduce(lambda a, b: _product(a, b, node), map(self.form, factors))
            case Apply("div", (top, bottom)) if not variables_of(bottom):
                return self.form(top).times(self.constant(Apply("div", (Number(Fraction(1)), bottom))))
            case Apply("pow", (base, exponent)) if not variables_of(exponent):
                return self._power(base, self.constant(exponent), node)
            case Apply("sqrt", (inside,)):
                return self._power(inside, Fraction(1, 2), node)
            case Apply("abs", (inside,)):
                return self._maximum([(form := self.form(inside)), form.times(-1)], node)
            case Apply("max", terms):
                return self._maximum(list(map(self.form, terms)), node)
            case Apply("min", terms):
                return self._maximum([self.form(term).times(-1) for term in terms], node).times(-1)
        raise Unreadable(node)

    def _power(self, base: Expression, exponent: Fraction, node: Expression) -> Form:
        if exponent == 2 and isinstance(base, Apply) and base.operator == "abs":
            base = base.arguments[0]
        form = self.form(base)
        if exponent in (1, 2):
            return form if exponent == 1 else _product(form, form, node)
        if exponent != Fraction(1, 2) or form.atoms:
            raise Unreadable(node)
        squares, zero = self._squares(form, node, with_constant=True), Affine.constant(0, self.dimension)
        if len(squares) == 1 and len(set(roots := root_bounds(squares[0].weight))) == 1:
            return Form({}, ((roots[0], MaxAffine((squares[0].inside, squares[0].inside.transformed(-1)))),))
        return Form({}, ((Fraction(1), Norm(squares, zero)),))

    def _maximum(self, forms: list[Form], node: Expression) -> Form:
        terms = [self._function(form, node) for form in forms]
        pieces = tuple(piece for term in terms if isinstance(term, MaxAffine) for piece in term.pieces)
        parts = [term for term in terms if not isinstance(term, MaxAffine)] + ([MaxAffine(pieces)] if pieces else [])
        return Form({}, ((Fraction(1), parts[0] if len(parts) == 1 else Maximum(tuple(parts))),))

    def _function(self, form: Form, node: Expression) -> Function:
        if any(weight < 0 for weight, _ in form.atoms):
            raise Unreadable(node)
        terms = [atom.transformed(weight) for weight, atom in form.atoms]
        squares, linear = self._squares(form, node, with_constant=False), self.affine(form)
        match terms:
            case [MaxAffine(pieces)] if not squares:
                return MaxAffine(tuple(piece + linear for piece in pieces))
            case [Norm(roots, tilt)] if not squares:
                return Norm(roots, tilt + linear)
        terms.append(Quadratic(squares, linear).around(self.origin) if squares else MaxAffine((linear,)))
        return terms[0] if len(terms) == 1 else Sum(tuple(terms))

    def _squares(self, form: Form, node: Expression, *, with_constant: bool) -> tuple[Square, ...]:
        """The polynomial, or only its terms of degree 2, as a sum of squares."""
        keys = [*((i,) for i in range(self.dimension)), *([()] if with_constant else [])]
        squares = complete_squares(
            tuple(tuple(form.coefficient(*a, *b) / (1 if a == b else 2) for b in keys) for a in keys)
        )
        if squares is None:
            raise Unreadable(node)
        n = self.dimension
        return tuple(Square(weight, Affine(row[:n], sum(row[n:], Fraction(0)))) for weight, row in squares)


def show_number(value: Fraction) -> str:
    """Exact if that is short."""
    return text if len(text := number_text(value)) <= 16 else f"{float(value):.16g}"


def _product(first: Form, second: Form, node: Expression) -> Form:
    low, high = sorted((first, second), key=lambda form: form.degree)
    if low.degree == 0:
        return high.times(low.coefficient())
    if high.degree > 1:
        raise Unreadable(node)
    monomials: dict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    for a, p in low.monomials.items():
        for b, q in high.monomials.items():
            monomials[tuple(sorted(a + b))] += p * q
    return Form() + Form(monomials)
