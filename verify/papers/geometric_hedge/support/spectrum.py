"""Eigenvalues and orthonormal eigenvectors of a symmetric matrix, enclosed rigorously."""

import numpy as np
from flint import acb_mat

from bandit_algorithms.arrays import Array, as_array, is_float
from verify.maths.comparison import OutsideHypotheses


def spectrum(matrix: Array) -> tuple[Array, Array]:
    """The eigenvalues, and the eigenvectors as columns."""
    if is_float(matrix):
        values, vectors = np.linalg.eigh(matrix)
        return values, vectors
    n = len(matrix)
    if all(matrix[i, j] == 0 for i in range(n) for j in range(i)):
        return matrix.diagonal(), as_array(np.eye(n, dtype=int))
    try:
        roots, columns = acb_mat(matrix.tolist()).eig(right=True)
    except ValueError:
        raise OutsideHypotheses("the matrix is diagonal, or its eigenvalues can be told apart") from None
    units = []
    for column in columns.transpose().tolist():
        # The column is a complex multiple of a real eigenvector.
        pivot = max(column, key=lambda entry: abs(entry).mid())
        real = np.array([(entry / pivot).real for entry in column])
        units.append(real / (real @ real).sqrt())
    return np.array([root.real for root in roots]), np.array(units).T
