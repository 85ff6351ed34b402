"""Convex functions with rational coefficients.

Each is convex by its form. `bounds(x)` brackets its value, exactly if that is rational; `lipschitz_bound(body)` is
never below its Lipschitz constant on the body; and `to_cvxpy(x)` gives it as an expression in a vector variable.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Protocol

from msgspec import Struct

from bandit_algorithms.rationals import (
    Matrix,
    Point,
    dot,
    identity,
    is_below,
    minus,
    plus,
    root_bounds,
    scale,
    squared_length,
)

Bounds = tuple[Fraction, Fraction]


class Affine(Struct, frozen=True, cache_hash=True):
    slope: Point
    offset: Fraction

    def __call__(self, x: Point) -> Fraction:
        return sum((a * b for a, b in zip(self.slope, x, strict=True) if a and b), self.offset)

    def __add__(self, other: "Affine") -> "Affine":
        return Affine(plus(self.slope, other.slope), self.offset + other.offset)

    def __sub__(self, other: "Affine") -> "Affine":
        return Affine(minus(self.slope, other.slope), self.offset - other.offset)

    def transformed(self, factor: Fraction | int = 1, shift: Fraction | int = 0) -> "Affine":
        """factor·self + shift. Every function has this method, for a factor that is not negative."""
        return Affine(self.slope if factor == 1 else scale(factor, self.slope), factor * self.offset + shift)

    @classmethod
    def through(cls, x: Point, value: Fraction | int, slope: Point) -> "Affine":
        return cls(slope, value - dot(slope, x))

    @classmethod
    def constant(cls, value: Fraction | int, dimension: int) -> "Affine":
        return cls((Fraction(0),) * dimension, Fraction(value))


class Domain(Protocol):
    """What a function needs to know of a body."""

    def largest_squared_length(self, rows: Sequence[Affine]) -> Fraction: ...


class MaxAffine(Struct, frozen=True, cache_hash=True, tag="max-affine", tag_field="kind"):
    pieces: tuple[Affine, ...]

    @classmethod
    def constant(cls, value: Fraction | int, dimension: int) -> "MaxAffine":
        return cls((Affine.constant(value, dimension),))

    def __call__(self, x: Point) -> Fraction:
        return max(piece(x) for piece in self.pieces)

    def bounds(self, x: Point) -> Bounds:
        value = self(x)
        return value, value

    def transformed(self, factor: Fraction | int = 1, shift: Fraction | int = 0) -> "MaxAffine":
        return MaxAffine(tuple(piece.transformed(factor, shift) for piece in self.pieces))

    def lipschitz_bound(self, body: Domain) -> Fraction:
        return root_bounds(max(squared_length(piece.slope) for piece in self.pieces))[1]

    def to_cvxpy(self, x: Any) -> Any:
        import cvxpy

        return cvxpy.max(affine_to_cvxpy(self.pieces, x))


class Square(Struct, frozen=True):
    """weight·inside(x)²."""

    weight: Fraction
    inside: Affine

    def __post_init__(self) -> None:
        if self.weight < 0:
            raise ValueError(f"a square with the weight {self.weight} is not convex")

    def __call__(self, x: Point) -> Fraction:
        return self.weight * self.inside(x) ** 2

    def root(self) -> Affine:
        """√weight·inside, with the root rounded down."""
        return self.inside.transformed(root_bounds(self.weight)[0])


class Quadratic(Struct, frozen=True, tag="quadratic", tag_field="kind"):
    """A sum of squares, plus an affine function."""

    squares: tuple[Square, ...]
    linear: Affine

    def __call__(self, x: Point) -> Fraction:
        return sum((square(x) for square in self.squares), self.linear(x))

    def bounds(self, x: Point) -> Bounds:
        value = self(x)
        return value, value

    def transformed(self, factor: Fraction | int = 1, shift: Fraction | int = 0) -> "Quadratic":
        return Quadratic(_reweighted(self.squares, factor), self.linear.transformed(factor, shift))

    def around(self, x: Point) -> "Quadratic":
        """The same function, with squares that vanish at x. Near x, floats then lose nothing to cancellation."""
        squares = tuple(Square(square.weight, Affine.through(x, 0, square.inside.slope)) for square in self.squares)
        return Quadratic(squares, Affine.through(x, self(x), tuple(partial(x) for partial in self.gradient())))

    def gradient(self) -> tuple[Affine, ...]:
        """The partial derivatives."""
        partials = [Affine.constant(slope, len(self.linear.slope)) for slope in self.linear.slope]
        for square in self.squares:
            for i, slope in enumerate(square.inside.slope):
                if slope:
                    partials[i] += square.inside.transformed(2 * square.weight * slope)
        return tuple(partials)

    def lipschitz_bound(self, body: Domain) -> Fraction:
        return root_bounds(body.largest_squared_length(self.gradient()))[1]

    def to_cvxpy(self, x: Any) -> Any:
        import cvxpy

        linear = affine_to_cvxpy((self.linear,), x)[0]
        return linear + cvxpy.sum_squares(_roots_to_cvxpy(self.squares, x)) if self.squares else linear


class Norm(Struct, frozen=True, tag="norm", tag_field="kind"):
    """The root of a sum of squares, plus an affine function."""

    squares: tuple[Square, ...]
    linear: Affine

    def bounds(self, x: Point) -> Bounds:
        low, high = root_bounds(sum((square(x) for square in self.squares), Fraction(0)))
        return low + self.linear(x), high + self.linear(x)

    def transformed(self, factor: Fraction | int = 1, shift: Fraction | int = 0) -> "Norm":
        return Norm(_reweighted(self.squares, factor**2), self.linear.transformed(factor, shift))

    def lipschitz_bound(self, body: Domain) -> Fraction:
        stretch = largest_eigenvalue_bound(gram_matrix(self.squares, len(self.linear.slope)))
        return root_bounds(stretch)[1] + root_bounds(squared_length(self.linear.slope))[1]

    def to_cvxpy(self, x: Any) -> Any:
        import cvxpy

        linear = affine_to_cvxpy((self.linear,), x)[0]
        return linear + cvxpy.norm(_roots_to_cvxpy(self.squares, x), 2) if self.squares else linear


class Sum(Struct, frozen=True, tag="sum", tag_field="kind"):
    terms: "tuple[Function, ...]"

    def bounds(self, x: Point) -> Bounds:
        lows, highs = zip(*(term.bounds(x) for term in self.terms), strict=True)
        return sum(lows, Fraction(0)), sum(highs, Fraction(0))

    def transformed(self, factor: Fraction | int = 1, shift: Fraction | int = 0) -> "Sum":
        first, *others = self.terms
        return Sum((first.transformed(factor, shift), *(term.transformed(factor) for term in others)))

    def lipschitz_bound(self, body: Domain) -> Fraction:
        return sum((term.lipschitz_bound(body) for term in self.terms), Fraction(0))

    def to_cvxpy(self, x: Any) -> Any:
        return sum(term.to_cvxpy(x) for term in self.terms)


class Maximum(Struct, frozen=True, tag="maximum", tag_field="kind"):
    terms: "tuple[Function, ...]"

    def bounds(self, x: Point) -> Bounds:
        lows, highs = zip(*(term.bounds(x) for term in self.terms), strict=True)
        return max(lows), max(highs)

    def transformed(self, factor: Fraction | int = 1, shift: Fraction | int = 0) -> "Maximum":
        return Maximum(tuple(term.transformed(factor, shift) for term in self.terms))

    def lipschitz_bound(self, body: Domain) -> Fraction:
        return max(term.lipschitz_bound(body) for term in self.terms)

    def to_cvxpy(self, x: Any) -> Any:
        import cvxpy

        return cvxpy.max(cvxpy.hstack([term.to_cvxpy(x) for term in self.terms]))


Function = MaxAffine | Quadratic | Norm | Sum | Maximum


def positive_part(pieces: Sequence[Affine]) -> MaxAffine:
    """max(0, pieces). The piece 0 comes first, so that a lower bound can be read off."""
    return MaxAffine(tuple(dict.fromkeys([Affine.constant(0, len(pieces[0].slope)), *pieces])))


def gram_matrix(squares: tuple[Square, ...], dimension: int) -> Matrix:
    """The matrix M for which the squares add up to xᵀMx, but for terms of lower degree."""
    rows = list(identity(dimension, 0))
    for square in squares:
        for i, slope in enumerate(square.inside.slope):
            if slope:
                rows[i] = plus(rows[i], square.inside.slope, square.weight * slope)
    return tuple(rows)


def largest_eigenvalue_bound(matrix: Matrix) -> Fraction:
    """Of a positive semidefinite matrix. Floats propose it, first as a simple fraction, and rationals confirm it."""
    import numpy as np

    proposed = Fraction(np.linalg.eigvalsh(np.array(matrix, float))[-1])
    for bound in (proposed.limit_denominator(10**6), proposed * (1 + Fraction(1, 2**40))):
        if bound <= 2 * proposed and is_below(matrix, identity(len(matrix), bound)):
            return bound
    return sum((row[i] for i, row in enumerate(matrix)), Fraction(0))


def affine_to_cvxpy(pieces: tuple[Affine, ...], x: Any) -> Any:
    """The vector of the pieces' values."""
    import numpy as np

    return np.array([piece.slope for piece in pieces], float) @ x + np.array([piece.offset for piece in pieces], float)


def _roots_to_cvxpy(squares: tuple[Square, ...], x: Any) -> Any:
    return affine_to_cvxpy(tuple(square.root() for square in squares), x)


def _reweighted(squares: tuple[Square, ...], factor: Fraction | int) -> tuple[Square, ...]:
    return tuple(Square(square.weight * factor, square.inside) for square in squares)
