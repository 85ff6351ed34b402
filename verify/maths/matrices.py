"""Determinants, inverses and least eigenvalues of square matrices of values."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from verify.maths.values import Unknown, Value, smaller

MAX_SIZE = 64


def as_matrix(rows: Sequence[Sequence[Any]]) -> fmpq_mat | arb_mat:
    if not 0 < len(rows) <= MAX_SIZE:
        raise Unknown(f"a matrix may have at most {MAX_SIZE} rows")
    return (fmpq_mat if all(isinstance(x, fmpq) for row in rows for x in row) else arb_mat)(rows)


def least_eigenvalue(matrix: fmpq_mat | arb_mat) -> Value:
    """Of the symmetric part."""
    symmetric, size = (matrix + matrix.transpose()) / 2, matrix.nrows()
    if isinstance(symmetric, arb_mat):
        # By Weyl's inequality, no eigenvalue moves further than the sum of the entries' errors.
        error = sum((entry.rad() for entry in symmetric.entries()), arb(0))
        middles = [fmpq(man) * fmpq(2) ** int(exp) for man, exp in (x.mid().man_exp() for x in symmetric.entries())]
        return least_eigenvalue(fmpq_mat(size, size, middles)) + error.union(-error)
    roots: list[Value] = []
    for factor, _ in symmetric.charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            with_multiplicities: Any = factor.numer().complex_roots()  # flint's stub leaves the multiplicities out
            roots += [root.real for root, _ in with_multiplicities]
    return reduce(smaller, roots)
