"""Reads any piecewise linear expression on a polytope, cell by cell, so that its convexity is decided exactly."""

from collections.abc import Sequence
from fractions import Fraction

from bandit_algorithms.convex.cells import Cell
from bandit_algorithms.convex.cones import TooComplex
from bandit_algorithms.convex.functions import Affine, MaxAffine
from verify.convex.typed.forms import Space, Unreadable
from verify.maths.terms import Apply, Expression, Number
from verify.maths.walking import parts, variables_of

MOST_PIECES = 1000

Piece = tuple[Affine, Cell]


def pieces_of(node: Expression, cell: Cell, space: Space) -> list[Piece]:
    """Raises `Unreadable` if the expression is curved on the cell, and `TooComplex` if it has too many pieces."""
    if not any(isinstance(part, Apply) and part.operator in ("abs", "max", "min") for part in parts(node)):
        return _pieces_of_form(node, cell, space)
    if not isinstance(node, Apply) or not variables_of(node):
        return [(Affine.constant(space.constant(node), space.dimension), cell)]
    arguments = node.arguments
    if node.operator == "div":
        if variables_of(arguments[1]):
            raise Unreadable(node)
        arguments = (arguments[0], Number(space.constant(Apply("div", (Number(Fraction(1)), arguments[1])))))
    _limit(len(arguments))
    found: list[tuple[tuple[Affine, ...], Cell]] = [((), cell)]
    for argument in arguments:
        found = [((*done, piece), part) for done, each in found for piece, part in pieces_of(argument, each, space)]
        _limit(len(found))
    return [piece for values, part in found for piece in _apply(node, values, part)]


def _pieces_of_form(node: Expression, cell: Cell, space: Space) -> list[Piece]:
    """Affine, but for terms such as sqrt(x^2)."""
    form = space.form(node)
    if any(len(monomial) > 1 for monomial in form.monomials):
        raise Unreadable(node)
    found = [(space.affine(form), cell)]
    for weight, atom in form.atoms:
        if not isinstance(atom, MaxAffine):
            raise Unreadable(node)
        found = [(a + b.transformed(weight), part) for a, each in found for b, part in each.split(atom.pieces)]
        _limit(len(found))
    return found


def _apply(node: Apply, values: Sequence[Affine], cell: Cell) -> list[Piece]:
    first, *others = values
    match node.operator:
        case "add":
            return [(sum(others, first), cell)]
        case "sub":
            return [(first - others[0], cell)]
        case "neg":
            return [(first.transformed(-1), cell)]
        case "abs":
            return list(cell.split((first, first.transformed(-1))))
        case "max":
            return list(cell.split(values))
        case "min":
            return [(piece.transformed(-1), part) for piece, part in cell.split([v.transformed(-1) for v in values])]
        case "mul" | "div" if sum(any(value.slope) for value in values) <= 1:
            *constants, product = sorted(values, key=lambda value: any(value.slope))
            for constant in constants:
                product = product.transformed(constant.offset)
            return [(product, cell)]
    raise Unreadable(node)


def _limit(count: int) -> None:
    if count > MOST_PIECES:
        raise TooComplex(f"more than {MOST_PIECES:,} pieces")
