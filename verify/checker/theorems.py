"""The theorems that any proof may cite. Each holds wherever its premises do and its conclusion is defined."""

import re
from typing import NamedTuple

from verify.claims.inequalities import InequalityStatement


class Lemma(NamedTuple):
    variables: str
    premises: tuple[str, ...]
    conclusion: str

    @property
    def statement(self) -> InequalityStatement:
        return InequalityStatement(self.conclusion, self.premises)


LEMMAS = {
    "compare-powers": Lemma("a b p", ("p > 0", "a >= 0", "b >= 0", "b^p >= a^p"), "b >= a"),
    "compare-logs": Lemma("a b", ("a > 0", "b > 0", "log(b) >= log(a)"), "b >= a"),
    "compare-exps": Lemma("a b", ("exp(b) >= exp(a)",), "b >= a"),
    "compare-powers-strictly": Lemma("a b p", ("p > 0", "a >= 0", "b >= 0", "b^p > a^p"), "b > a"),
    "compare-logs-strictly": Lemma("a b", ("a > 0", "b > 0", "log(b) > log(a)"), "b > a"),
    "compare-exps-strictly": Lemma("a b", ("exp(b) > exp(a)",), "b > a"),
    "square": Lemma("x", (), "x^2 >= 0"),
    "log-tangent": Lemma("x", ("x > 0",), "log(x) <= x - 1"),
    "log-pade": Lemma("x", ("x >= 1",), "log(x) >= 2*(x - 1)/(x + 1)"),
    "log-geometric-mean": Lemma("x", ("x >= 1",), "log(x) <= (x - 1)/sqrt(x)"),
    "exp-tangent": Lemma("x", (), "exp(x) >= 1 + x"),
    "exp-quadratic": Lemma("x", ("x <= 0",), "exp(x) <= 1 + x + x^2/2"),
    "exp-cubic": Lemma("x", (), "exp(x) >= 1 + x + x^2/2 + x^3/6"),
    "root-tangent": Lemma("x p", ("x >= 0", "p > 0", "p <= 1"), "x^p <= 1 + p*(x - 1)"),
    "root-subadditive": Lemma("a b p", ("a >= 0", "b >= 0", "p > 0", "p <= 1"), "(a + b)^p <= a^p + b^p"),
    "ceil-above": Lemma("x", (), "ceil(x) >= x"),
    "ceil-within-one": Lemma("x", (), "ceil(x) < x + 1"),
    "floor-below": Lemma("x", (), "floor(x) <= x"),
    "floor-within-one": Lemma("x", (), "floor(x) > x - 1"),
    "max-above": Lemma("a b", (), "max(a, b) >= a"),
    "min-below": Lemma("a b", (), "min(a, b) <= a"),
}
"""Those that a scalar proof cites, by giving values to the variables in order."""

_SUM, _PRODUCT, _SERIES = "sum(a[i] for i in l..h)", "prod(a[i] for i in l..h)", "sum(a[i] for i in l..inf)"
_TAIL, _EXPECTED = "sum(a[i] for i in h + 1..inf)", "E(sum(X[i] for i in l..h))"
_BASEL, _EXP = "sum(1/i^2 for i in 1..inf)", "sum(x^i/factorial(i) for i in 0..inf)"
_RISE = "f(y) - f(x) - dot(grad(f, x), y - x)"
_GRADIENTS = "norm(grad(f, y) - grad(f, x))^2"

# Each is its premises and then its conclusion. The names d, h, k, l, m and n are integers, and X is random.
_FAMILIES = {
    "sum-empty": f"h < l; {_SUM} == 0",
    "sum-last": f"l <= h; {_SUM} == sum(a[i] for i in l..h - 1) + a[h]",
    "sum-first": f"l <= h; {_SUM} == a[l] + sum(a[i] for i in l + 1..h)",
    "sum-split": f"l - 1 <= m <= h; {_SUM} == sum(a[i] for i in l..m) + sum(a[i] for i in m + 1..h)",
    "sum-ends": "sum(a[i] for i in x..y) == sum(a[i] for i in ceil(x)..floor(y))",
    "sum-shift": f"{_SUM} == sum(a[i - m] for i in l + m..h + m)",
    "sum-reflect": f"{_SUM} == sum(a[l + h - i] for i in l..h)",
    "sum-telescope": "l - 1 <= h; sum(a[i + 1] - a[i] for i in l..h) == a[h + 1] - a[l]",
    "sum-term": f"all(a[i] >= 0 for i in l..h); l <= m <= h; a[m] <= {_SUM}",
    "sum-pick": "l <= m <= h; sum(if(i == m, a[i], 0) for i in l..h) == a[m]",
    "sum-exchange": "sum(sum(a[i, j] for j in m..n) for i in l..h) == sum(sum(a[i, j] for i in l..h) for j in m..n)",
    "sum-triangle": "sum(sum(a[i, j] for j in l..i) for i in l..h) == sum(sum(a[i, j] for i in j..h) for j in l..h)",
    "sum-of-expectations": f"finite({_EXPECTED}) and {_EXPECTED} == sum(E(X[i]) for i in l..h)",
    "product-empty": f"h < l; {_PRODUCT} == 1",
    "product-last": f"l <= h; {_PRODUCT} == prod(a[i] for i in l..h - 1)*a[h]",
    "product-first": f"l <= h; {_PRODUCT} == a[l]*prod(a[i] for i in l + 1..h)",
    "product-log": f"all(a[i] > 0 for i in l..h); {_PRODUCT} == exp(sum(log(a[i]) for i in l..h))",
    "product-compare": f"all(0 <= a[i] <= b[i] for i in l..h); 0 <= {_PRODUCT} <= prod(b[i] for i in l..h)",
    "series-bound": f"all(a[h] >= 0 and {_SUM} <= b for h in l..inf); finite({_SERIES}) and {_SERIES} <= b",
    "series-split": f"finite({_SERIES}); h >= l - 1; finite({_TAIL}) and {_SERIES} == {_SUM} + {_TAIL}",
    # Of terms that are not negative and have a finite sum, some are far below 1/h.
    "series-limit": f"finite({_SERIES}); all(a[h] >= 0 and {_SUM} + c*(h - l + 1)*a[h] >= b for h in l..inf); "
    f"{_SERIES} >= b",
    "series-tail": f"finite({_TAIL}); finite({_SERIES})",
    "series-of-squares": f"finite({_BASEL}) and {_BASEL} == pi^2/6",
    "series-of-exp": f"finite({_EXP}) and {_EXP} == exp(x)",
    "factorial": "n >= 0; factorial(n) == prod(i for i in 1..n) and factorial(n) >= 1",
    "binomial": "0 <= k <= n; binom(n, k) == factorial(n)/(factorial(k)*factorial(n - k)) and binom(n, k) >= 1",
    "binomial-outside": "n >= 0; k*(n - k) < 0; binom(n, k) == 0",
    "binomial-pascal": "n >= 0; binom(n + 1, k + 1) == binom(n, k) + binom(n, k + 1) and binom(n, k) >= 0",
    "binomial-theorem": "n >= 0; sum(binom(n, i)*x^i*y^(n - i) for i in 0..n) == (x + y)^n",
    "increasing": "increasing(f); x <= y; f(x) <= f(y) and grad(f, x) >= 0",
    "decreasing": "decreasing(f); x <= y; f(x) >= f(y) and grad(f, x) <= 0",
    "convex-if-strongly": "strongly_convex(f, mu); mu >= 0; convex(f)",
}
_POINTS = {
    "convex": f"convex(f); {_RISE} >= 0",
    "concave": f"concave(f); {_RISE} <= 0",
    "strongly-convex": f"strongly_convex(f, mu); {_RISE} >= mu/2*norm(y - x)^2",
    "smooth": f"smooth(f, L); -L/2*norm(y - x)^2 <= {_RISE} <= L/2*norm(y - x)^2 and L >= 0",
    "smooth-gradient": f"smooth(f, L); {_GRADIENTS} <= L^2*norm(y - x)^2",
    "convex-smooth": f"convex(f); smooth(f, L); 2*L*({_RISE}) >= {_GRADIENTS}",
    "lipschitz": "lipschitz(f, L); abs(f(y) - f(x)) <= L*norm(y - x) and norm(grad(f, x))^2 <= L^2 and L >= 0",
    "projection": "proj(K, x) in K",
    "projection-angle": "y in K; dot(x - proj(K, x), y - proj(K, x)) <= 0",
    "convex-set": "x in K; y in K; 0 <= p <= 1; p*x + (1 - p)*y in K",
}
"""Each is there for vectors x and y, and for numbers as `NAME-on-line`."""
_MATRICES = {
    "quadratic-form": "eigmin(A)*norm(x)^2 <= dot(x, A*x) <= eigmax(A)*norm(x)^2",
    "diagonal": "1 <= k <= d; eigmin(A) <= A[k, k] <= eigmax(A)",
    "positive-definite": "eigmin(A) > 0; det(A) > 0 and eigmin(inverse(A)) > 0",
    "positive-semidefinite": "eigmin(A) >= 0; det(A) >= 0",
    "gram": "eigmin(transpose(A)*A) >= 0",
}


def _stated(text: str, **spaces: str) -> InequalityStatement:
    bound = re.findall(r"for (\w+) in l\.\.inf", text)
    *premises, conclusion = text.split("; ")
    premises += [f"{name} in reals({sizes})" for name, sizes in spaces.items() if re.search(rf"\b{name}\b", text)]
    names = sorted(set(re.findall(r"\w+", " ".join([*premises, conclusion]))) - set(bound))
    return InequalityStatement(
        conclusion, tuple(premises), tuple(x for x in names if x in set("dhklmn")), ("X",) * ("X" in names)
    )


THEOREMS = {name: lemma.statement for name, lemma in LEMMAS.items()}
THEOREMS |= {name: _stated(text) for name, text in _FAMILIES.items()}
THEOREMS |= {f"{name}-on-line": _stated(text) for name, text in _POINTS.items()}
THEOREMS |= {name: _stated(text, x="d", y="d", A="d, d") for name, text in (_POINTS | _MATRICES).items()}
