"""Exact linear algebra on small rational vectors and matrices."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations

Point = tuple[Fraction, ...]
Matrix = tuple[Point, ...]

ROOT_PRECISION = 2**128


def point(*coordinates: int | str | Fraction) -> Point:
    return tuple(Fraction(coordinate) for coordinate in coordinates)


def dot(a: Iterable[Fraction], b: Iterable[Fraction]) -> Fraction:
    # In integers, since a Fraction is reduced after every operation.
    top, bottom = 0, 1
    for p, q in zip(a, b, strict=True):
        if above := p.numerator * q.numerator:
            below = p.denominator * q.denominator
            shared = math.gcd(bottom, below)
            top, bottom = top * (below // shared) + above * (bottom // shared), bottom // shared * below
    return Fraction(top, bottom)


def plus(a: Point, b: Point, times: Fraction | int = 1) -> Point:
    """a + times·b."""
    return tuple(p + q for p, q in zip(a, b if times == 1 else scale(times, b), strict=True))


def minus(a: Point, b: Point) -> Point:
    return tuple(p - q for p, q in zip(a, b, strict=True))


def scale(factor: Fraction | int, a: Iterable[Fraction]) -> Point:
    return tuple(factor * p for p in a)


def mean(points: Sequence[Point]) -> Point:
    return tuple(sum(column, Fraction(0)) / len(points) for column in zip(*points, strict=True))


def squared_length(a: Point) -> Fraction:
    return dot(a, a)


def squared_diameter(points: Iterable[Point]) -> Fraction:
    return max(squared_length(minus(a, b)) for a, b in combinations(points, 2))


def with_entry(a: Point, axis: int, value: Fraction) -> Point:
    return (*a[:axis], value, *a[axis + 1 :])


def identity(size: int, diagonal: Fraction | int = 1) -> Matrix:
    zeros = (Fraction(0),) * size
    return tuple(with_entry(zeros, i, Fraction(diagonal)) for i in range(size))


def signed_axes(size: int) -> Matrix:
    return identity(size) + identity(size, -1)


def apply(matrix: Matrix, x: Point) -> Point:
    return tuple(dot(row, x) for row in matrix)


def root_bounds(square: Fraction, precision: int = ROOT_PRECISION) -> tuple[Fraction, Fraction]:
    """Rationals on either side of a square root, within a factor 1 + 1/precision. They are equal if it is rational."""
    radicand = square.numerator * square.denominator * precision**2
    root = math.isqrt(radicand)
    denominator = square.denominator * precision
    return Fraction(root, denominator), Fraction(root + (root * root != radicand), denominator)


def solve(matrix: Matrix, right: Point) -> Point:
    """Raises ZeroDivisionError if the matrix is singular."""
    from flint import fmpq, fmpq_mat

    def convert(rows: Iterable[Point]) -> fmpq_mat:
        return fmpq_mat([[fmpq(value.numerator, value.denominator) for value in row] for row in rows])

    solution = convert(matrix).solve(convert((value,) for value in right))
    return tuple(Fraction(int(value.p), int(value.q)) for value in solution.entries())


def complete_squares(matrix: Matrix) -> list[tuple[Fraction, Point]] | None:
    """Write xᵀMx as Σ weight·(row·x)² with positive weights, or return None if M is not positive semidefinite."""
    rest = list(matrix)
    squares = []
    for i in range(len(rest)):
        pivot = rest[i][i]
        if pivot < 0 or (pivot == 0 and any(rest[i])):
            return None
        if pivot > 0:
            row = scale(1 / Fraction(pivot), rest[i])
            squares.append((pivot, row))
            rest = [plus(other, row, -other[i]) if other[i] else other for other in rest]
    return squares


def is_below(small: Matrix, large: Matrix) -> bool:
    """Whether large − small is positive semidefinite."""
    return complete_squares(tuple(minus(a, b) for a, b in zip(large, small, strict=True))) is not None


def integer_row(row: Sequence[Fraction]) -> tuple[int, ...]:
    """The shortest integer vector in the same direction."""
    common = math.lcm(*(value.denominator for value in row))
    return reduced([value.numerator * (common // value.denominator) for value in row])


def reduced(row: Sequence[int]) -> tuple[int, ...]:
    divisor = math.gcd(*row) or 1
    return tuple(value // divisor for value in row)
