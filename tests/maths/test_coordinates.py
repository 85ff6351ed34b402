"""Vectors, matrices and random variables in coordinates, against NumPy."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from numpy.linalg import det, eigvalsh, inv, norm

from verify import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Curve, Model
from verify.maths.evaluation import Undefined, at_rising_precision
from verify.maths.models import ModelEvaluator
from verify.maths.problem import read_sequent

x, y = np.array([1, -2, 3]), np.array([2, 5, -1])
A, B = np.array([[4, 1, 0], [1, 3, -1], [0, -1, 2]]), np.array([[1, 2, 3], [0, 1, 5], [-2, 0, 1]])
X, Y, p = np.array([1, 2, 6]), np.array([0, 1, 1]), np.array([1 / 2, 1 / 3, 1 / 6])
ARRAYS = {"x": x, "y": y, "A": A, "B": B, "X": X, "Y": Y}
VALUES = {f"{name}{[i + 1 for i in at]}": str(v) for name, each in ARRAYS.items() for at, v in np.ndenumerate(each)}
MODEL = Model(
    VALUES | {"d": "3", "i": "7", "w": "5", "z[t, j]": "t*j"},
    (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)),
    {"f": (Curve((0, 0, 2)),) * 3},
    {"K": ((0, 2),) * 3},
)
DECLARED = ("x in reals(d)", "y in reals(d)", "z[t] in reals(d)", "A in reals(d, d)", "B in reals(d, d)")


def value(text, *given):
    random = tuple(name for name in "XY" if name in text)
    sequent = read_sequent(InequalityStatement(f"{text} >= 0", DECLARED + given, ("d",), random))
    return float(arb(at_rising_precision(lambda: ModelEvaluator(sequent, MODEL).value(sequent.goals[0].left))).mid())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dot(2*x - y/2, -y)", (2 * x - y / 2) @ -y),
        ("norm(x) + norm1(x - y) + maxnorm(y) + pnorm(x, 3)", norm(x) + norm(x - y, 1) + 5 + norm(x, 3)),
        ("norm(i*x)^2 + w", 49 * 14 + 5),
        ("wnorm(x, inverse(A))", np.sqrt(x @ inv(A) @ x)),
        ("dot(x, A*2*B*transpose(B)*y)", x @ A @ B @ B.T @ y * 2),
        (
            "det(A + outer(x, y)) + trace(A*B) + entry(B*A, 1, 2)",
            det(A + np.outer(x, y)) + np.trace(A @ B) + (B @ A)[0, 1],
        ),
        ("eigmin(A) + 2*eigmax(A - sqrt(2)*identity(d))", eigvalsh(A)[0] + 2 * (eigvalsh(A)[-1] - 2**0.5)),
        ("opnorm(inverse(A)*B) + frobenius(B)", norm(inv(A) @ B, 2) + norm(B)),
        ("norm(sum(i*z[i] for i in 1..2)) + z[2, 3]", 5 * norm([1, 2, 3]) + 6),
        ("sum(norm(z[i])*x[i] for i in 1..d if x[i] > 0)", 10 * norm([1, 2, 3])),
        ("max(x[j] for j in 1..d if j != 3) + prod(y[j] for j in 1..d if y[j] > 0 and j < 9)", 11),
        ("f(x - y) + dot(grad(f, x), proj(K, y))", norm(x - y) ** 2 + 2 * x @ y.clip(0, 2)),
        ("Var(X) + Cov(X, Y) + P(X > 1 and Y < 2 or X < 0)", p @ X**2 - (p @ X) ** 2 + p @ (X * Y) - p @ X / 2 + 1 / 2),
        ("E(E(X, Y)^2) + E(Var(X, Y))", p @ X**2),
        ("E(E(X, Y)^2) + norm(E(X*x))", 1 / 2 + (10 / 3) ** 2 / 2 + p @ X * norm(x)),
        ("P(all(X > j for j in 0..1)) + binom(5, 2) + factorial(4) + cbrt(-8)", 1 / 2 + 32),
    ],
)
def test_values(text, expected):
    assert value(text) == pytest.approx(expected)


def test_definitions_take_vectors_and_capture_nothing():
    given = ("g(x) = x[1] + i", "v = x - y", "s[t] = sum(t*i for i in 1..2)")
    assert value("g(y) + v[2] + sum(g(z[i]) + s[i] for i in 1..2)", *given) == 9 - 7 + (1 + 7 + 3) + (2 + 7 + 6)


@pytest.mark.parametrize(
    "text", ["x[4]", "x[0]", "z[1/2, 1]", "max(j for j in 1..0)", "factorial(1/2)", "det(inverse(0*A))"]
)
def test_what_is_undefined(text):
    with pytest.raises(Undefined):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        "norm(x + 1)",
        "norm(x*y)",
        "log(x)",
        "dot(x, 1)",
        "dot(A, B)",
        "norm(A)",
        "det(x)",
        "norm(1/x)",
        "trace(x*A)",
        "a + a[1]",
        "f + f(1)",
        "f(x) + f(0)",
        "sum(x[d] for d in 1..2)",
        "norm(z)",
        "pnorm(1, 1/0)",
        "E(X) + O(1)*i",
    ],
)
def test_what_has_no_type(text):
    with pytest.raises(BadInput):
        value(text)
