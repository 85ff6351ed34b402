"""Named inequalities, each with the steps from which the search finds its deduction. Nothing here is trusted.

Most bound sums of any terms that meet a condition, so that the sums of a goal can be put in as they stand.
"""

import re
from typing import NamedTuple

from verify.claims.inequalities import InequalityStatement


class Use(NamedTuple):
    """Cite an earlier lemma, with values as in "a[i] = p[i]; h = K"."""

    lemma: str
    values: str


class Cases(NamedTuple):
    on: str
    then: tuple["Hint", ...] = ()
    otherwise: tuple["Hint", ...] = ()


class Termwise(NamedTuple):
    """A relation between sums, each after its multiplier, with steps for their terms at the index i."""

    claim: str
    steps: tuple["Hint", ...]


Hint = str | Use | Cases | Termwise


class Lemma(NamedTuple):
    claim: str
    given: str
    """With semicolons between. The names d, h and l are integers, and `each(...)` is for all i from l to h."""
    steps: tuple[Hint, ...] = ()
    random: tuple[str, ...] = ()

    @property
    def statement(self) -> InequalityStatement:
        given = tuple(map(written_out, filter(None, self.given.split("; "))))
        names = re.findall(r"\w+", " ".join([*given, written_out(self.claim)]))
        return InequalityStatement(written_out(self.claim), given, tuple(x for x in "dhl" if x in names), self.random)


def written_out(text: str) -> str:
    """`each(p)` and `total(x)` abbreviate `all` and `sum` over i from l to h."""
    while found := re.search(r"\b(each|total)\(", text):
        depth, end = 1, found.end()
        while depth:
            depth, end = depth + {"(": 1, ")": -1}.get(text[end], 0), end + 1
        binder = "all" if found[1] == "each" else "sum"
        text = f"{text[: found.start()]}{binder}({text[found.end() : end - 1]} for i in l..h){text[end:]}"
    return text


_ABC = "A = total(a[i]); B = total(b[i]); C = total(c[i]); each(a[i] >= 0); each(b[i] >= 0)"
_WEIGHTS = "each(w[i] >= 0); total(w[i]) == 1"
_PQ = "P = total(p[i]); Q = total(q[i]); each(p[i] > 0); each(q[i] > 0); P == 1; Q == 1"
_KL = f"{_PQ}; K = total(k[i]); each(k[i] >= p[i]*log(p[i]/q[i]))"
_DISTANCE = "A = total(a[i]); each(0 <= a[i] <= abs(p[i] - q[i]))"
_AFFINITY = "total(sqrt(p[i]*q[i]))"
_SAME = "l = l; h = h; p[i] = p[i]; q[i] = q[i]; k[i] = k[i]"
_HOLDER = f"{_ABC}; 0 < s < 1; each(c[i] <= a[i]^s*b[i]^(1 - s))"

_MINKOWSKI = (
    "A = total(a[i]^r); B = total(b[i]^r); C = total(c[i]^r); r >= 1; each(a[i] >= 0); each(b[i] >= 0); "
    "each(0 <= c[i] <= a[i] + b[i])"
)


def _squares(claim: str, values: str) -> Termwise:
    return Termwise(claim, (Use("discriminant", f"a = a[i]; b = b[i]; c = c[i]; {values}"),))


def _holder(values: str) -> Use:
    return Use("holder-bounds", f"l = l; h = h; a[i] = a[i]; b[i] = b[i]; c[i] = c[i]; s = s; {values}")


_SCALARS = {
    "discriminant": Lemma(
        "2*x*y*c <= x^2*a + y^2*b",
        "a >= 0; b >= 0; c^2 <= a*b",
        (Cases("a > 0", ("(x*a - y*c)^2 + y^2*(a*b - c^2) >= 0",), ("a == 0", "c == 0")),),
    ),
    "weighted-means": Lemma("a^s*b^(1 - s) <= s*a + (1 - s)*b", "a >= 0; b >= 0; 0 < s < 1"),
    "young": Lemma(
        "a^s*b^(1 - s) <= U^s*V^(1 - s)*(s*a/U + (1 - s)*b/V)",
        "a >= 0; b >= 0; U > 0; V > 0; 0 < s < 1",
        (Cases("a > 0", (Cases("b > 0", (Use("weighted-means", "a = a/U; b = b/V; s = s"),)),)),),
    ),
    "root-bound": Lemma("a/U^(r - 1) <= U", "a >= 0; U > 0; r > 0; a^(1/r) <= U", (Cases("a > 0"),)),
    "power-tangent": Lemma("m^(r - 1)*(r*a - (r - 1)*m*U) <= a^r/U^(r - 1)", "a >= 0; U > 0; m > 0; r >= 1"),
    "convex-power": Lemma(
        "(a + b)^r <= (U + V)^(r - 1)*(a^r/U^(r - 1) + b^r/V^(r - 1))",
        "a >= 0; b >= 0; U > 0; V > 0; r >= 1",
        (
            Cases(
                "a + b > 0",
                (
                    Use("power-tangent", "a = a; U = U; m = (a + b)/(U + V); r = r"),
                    Use("power-tangent", "a = b; U = V; m = (a + b)/(U + V); r = r"),
                ),
            ),
        ),
    ),
    "hoeffding-bernoulli": Lemma("1 - u + u*exp(s) <= exp(s*u + s^2/8)", "0 <= u <= 1"),
}
_AVERAGES = {
    "cauchy-schwarz": Lemma(
        "C^2 <= A*B",
        f"{_ABC}; each(c[i]^2 <= a[i]*b[i])",
        (
            _squares("2*B*C*C <= B^2*A + C^2*B", "x = B; y = C"),
            Cases("B > 0", otherwise=("B == 0", _squares("2*C*(A + 1)*C <= C^2*A + (A + 1)^2*B", "x = C; y = A + 1"))),
        ),
    ),
    "triangle": Lemma(
        "sqrt(C) <= sqrt(A) + sqrt(B)",
        f"{_ABC}; each(c[i] >= 0); each((c[i] - a[i] - b[i])^2 <= 4*a[i]*b[i])",
        (
            Use("cauchy-schwarz", "l = l; h = h; a[i] = a[i]; b[i] = b[i]; c[i] = (c[i] - a[i] - b[i])/2"),
            "C == A + B + 2*total((c[i] - a[i] - b[i])/2)",
            "total((c[i] - a[i] - b[i])/2) <= sqrt(A)*sqrt(B)",
        ),
    ),
    "holder-bounds": Lemma(
        "C <= U^s*V^(1 - s)",
        f"{_HOLDER}; U > 0; V > 0; A <= U; B <= V",
        (
            Termwise(
                "C <= U^s*V^(1 - s)*s/U*A + U^s*V^(1 - s)*(1 - s)/V*B",
                (Use("young", "a = a[i]; b = b[i]; U = U; V = V; s = s"),),
            ),
            "s/U*A + (1 - s)/V*B <= 1",
        ),
    ),
    "holder-complement": Lemma(
        "C <= A^s*B^(1 - s)",
        _HOLDER,
        (
            Cases(
                "C > 0",
                (
                    Cases(
                        "A > 0",
                        (Cases("B > 0", (_holder("U = A; V = B"),), (_holder("U = A; V = (C/2/A^s)^(1/(1 - s))"),)),),
                        (_holder("U = (C/2/(B + 1)^(1 - s))^(1/s); V = B + 1"),),
                    ),
                ),
            ),
        ),
    ),
    "holder": Lemma(
        "C <= A^s*B^t",
        f"{_ABC}; s > 0; t > 0; s + t == 1; each(c[i] <= a[i]^s*b[i]^t)",
        (Use("holder-complement", "l = l; h = h; a[i] = a[i]; b[i] = b[i]; c[i] = c[i]; s = s"),),
    ),
    "minkowski-bounds": Lemma(
        "C^(1/r) <= U + V",
        f"{_MINKOWSKI}; U > 0; V > 0; A^(1/r) <= U; B^(1/r) <= V",
        (
            Termwise(
                "C <= (U + V)^(r - 1)/U^(r - 1)*A + (U + V)^(r - 1)/V^(r - 1)*B",
                (Use("convex-power", "a = a[i]; b = b[i]; U = U; V = V; r = r"), "c[i]^r <= (a[i] + b[i])^r"),
            ),
            Use("root-bound", "a = A; U = U; r = r"),
            Use("root-bound", "a = B; U = V; r = r"),
            "C <= (U + V)^r",
        ),
    ),
    "minkowski": Lemma(
        "C^(1/r) <= A^(1/r) + B^(1/r)",
        _MINKOWSKI,
        (
            Cases(
                "C^(1/r) > A^(1/r) + B^(1/r)",
                (
                    Use(
                        "minkowski-bounds",
                        "l = l; h = h; a[i] = a[i]; b[i] = b[i]; c[i] = c[i]; r = r; "
                        "U = (C^(1/r) + 2*A^(1/r) - B^(1/r))/3; V = (C^(1/r) + 2*B^(1/r) - A^(1/r))/3",
                    ),
                ),
            ),
        ),
    ),
    "hoeffding": Lemma(
        "Y <= exp(c + s*M + s^2*(b - a)^2/8)",
        f"{_WEIGHTS}; Y = total(y[i]); M = total(w[i]*x[i]); each(a <= x[i] <= b); each(y[i] <= w[i]*exp(c + s*x[i]))",
        (
            "a*total(w[i]) <= M",
            "M <= b*total(w[i])",
            Cases(
                "a < b",
                (
                    "each((b - a)*exp(s*x[i]) <= (b - x[i])*exp(s*a) + (x[i] - a)*exp(s*b))",
                    "(b - a)*exp(-c)*Y <= (b*exp(s*a) - a*exp(s*b))*total(w[i]) + (exp(s*b) - exp(s*a))*M",
                    Use("hoeffding-bernoulli", "u = (M - a)/(b - a); s = s*(b - a)"),
                ),
                ("each(x[i] == a)", "M == a", "Y <= exp(c + s*a)*total(w[i])"),
            ),
        ),
    ),
    "cantelli": Lemma(
        "A <= V/(V + t^2)",
        f"{_WEIGHTS}; A = total(a[i]); V = total(v[i]); t > 0; total(w[i]*x[i]) == m; "
        "each(a[i] <= w[i]*ind(s*(x[i] - m) >= t)); each(v[i] >= w[i]*s^2*(x[i] - m)^2)",
        (
            Termwise(
                "(V + t^2)^2*A <= t^2*V + 2*t*V*s*total(w[i]*x[i]) + (V^2 - 2*t*V*s*m)*total(w[i])",
                ("(V + t^2)^2*ind(s*(x[i] - m) >= t) <= (t*s*(x[i] - m) + V)^2",),
            ),
        ),
    ),
    "paley-zygmund": Lemma(
        "(M - t)^2 <= A*B",
        f"{_WEIGHTS}; A = total(a[i]); B = total(b[i]); M = total(w[i]*x[i]); 0 <= t <= M; "
        "each(a[i] >= w[i]*ind(x[i] > t)); each(b[i] >= w[i]*x[i]^2)",
        (
            "2*M*M <= B + M^2*total(w[i])",
            "M^2 <= B",
            Termwise(
                "2*B*(M - t)*M <= B^2*A + (M - t)^2*B + 2*B*(M - t)*t*total(w[i])",
                ("2*B*(M - t)*(x[i] - t) <= B^2*ind(x[i] > t) + (M - t)^2*x[i]^2",),
            ),
            Cases("B > 0", otherwise=("B == 0", "M == 0", "t == 0")),
        ),
    ),
}
"""Each also holds of expectations, as `NAME-expectation`, where the weights w are 1."""
_SUMS = {
    "maximal": Lemma(
        "E(max(X[i] for i in l..h)) <= log(total(E(exp(s*X[i]))))/s",
        "l <= h; s > 0; M = E(max(X[i] for i in l..h)); S = total(exp(s*X[i]))",
        (
            "finite(E(S))",
            "E(S) == total(E(exp(s*X[i])))",
            "exp(s*max(X[i] for i in l..h)) <= S",
            "s*M + (1 - s*M)*E(1) <= exp(-s*M)*E(S)",
        ),
        ("X",),
    ),
    "hoeffding-weights": Lemma(
        "Y <= W*exp(c + s*M/W + s^2*(b - a)^2/8)",
        "W = total(w[i]); Y = total(y[i]); M = total(w[i]*x[i]); each(w[i] >= 0); W > 0; each(a <= x[i] <= b); "
        "each(y[i] <= w[i]*exp(c + s*x[i]))",
        (
            "total(w[i]/W) == 1/W*W",
            "total(w[i]/W*x[i]) == 1/W*M",
            Use(
                "hoeffding",
                "l = l; h = h; w[i] = w[i]/W; x[i] = x[i]; y[i] = y[i]; a = a; b = b; s = s; c = c + log(W)",
            ),
        ),
    ),
    "abel": Lemma(
        "total(c[i]*(r[i] - r[i + 1])) <= c[h]*R",
        "l <= h; c[l] >= 0; all(c[i] <= c[i + 1] for i in l..h - 1); each(r[i] <= R); r[h + 1] >= 0",
        (
            "all(c[n] >= 0 for n in l..h)",
            "all(sum(c[i]*(r[i] - r[i + 1]) for i in l..n) <= c[n]*(R - r[n + 1]) for n in l..h)",
        ),
    ),
    "pinsker": Lemma(
        "A^2 <= 2*K",
        f"{_KL}; {_DISTANCE}",
        (
            "each(3*(p[i] - q[i])^2/(2*p[i] + 4*q[i]) <= p[i]*log(p[i]/q[i]) - p[i] + q[i])",
            "each(2*A*abs(p[i] - q[i]) <= 3*(p[i] - q[i])^2/(p[i] + 2*q[i]) + A^2*(p[i] + 2*q[i])/3)",
            "2*A*A <= 2*K + (A^2/3 - 2)*P + (2*A^2/3 + 2)*Q",
        ),
    ),
    "affinity": Lemma(
        f"exp(-K/2) <= {_AFFINITY}",
        _KL,
        (f"(2 + K)*P - K <= 2*exp(K/2)*{_AFFINITY}",),
    ),
    "bretagnolle-huber": Lemma(
        "exp(-K) <= 2*M",
        f"{_KL}; M = total(m[i]); each(m[i] >= min(p[i], q[i]))",
        (
            Use("affinity", _SAME),
            f"4*{_AFFINITY}*{_AFFINITY} <= 4*M + {_AFFINITY}^2*P + {_AFFINITY}^2*Q",
        ),
    ),
    "le-cam": Lemma(
        "A^2 + 4*R^2 <= 4",
        f"{_PQ.replace('> 0', '>= 0')}; {_DISTANCE}; R = {_AFFINITY}",
        (
            Termwise(
                "4*A*A + 16*R*R <= (A^2 + 4*R^2 + 4)*P + (A^2 + 4*R^2 + 4)*Q",
                (
                    Use(
                        "discriminant",
                        "a = p[i] + q[i]; b = (A^2 + 4*R^2)*(p[i] + q[i]); c = A*abs(p[i] - q[i]) + 4*R*sqrt(p[i]*q[i]); x = 2; y = 1",
                    ),
                ),
            ),
        ),
    ),
    "bretagnolle-huber-distance": Lemma(
        "A^2 <= 4 - 4*exp(-K)",
        f"{_KL}; {_DISTANCE}",
        (Use("affinity", _SAME), Use("le-cam", "l = l; h = h; p[i] = p[i]; q[i] = q[i]; a[i] = a[i]")),
    ),
    "likelihood-ratio": Lemma(
        "A <= r",
        f"{_PQ}; A = total(abs(p[i] - q[i])); r >= 0; each(abs(log(p[i]/q[i]) - c) <= r)",
        (
            Use(
                "pinsker", "l = l; h = h; p[i] = p[i]; q[i] = q[i]; k[i] = p[i]*log(p[i]/q[i]); a[i] = abs(p[i] - q[i])"
            ),
            Use(
                "pinsker", "l = l; h = h; p[i] = q[i]; q[i] = p[i]; k[i] = q[i]*log(q[i]/p[i]); a[i] = abs(p[i] - q[i])"
            ),
            "total(p[i]*log(p[i]/q[i])) + total(q[i]*log(q[i]/p[i])) <= r*A + c*P - c*Q",
        ),
    ),
}


def _for_expectations(lemma: Lemma) -> Lemma:
    def changed(text: str) -> str:
        text = text.replace(f"{_WEIGHTS}; ", "").replace("w[i]*", "").replace("w[i]", "1").replace("[i]", "")
        return text.replace("total(", "E(").replace("each(", "(")

    def hint(step: Hint) -> Hint:
        if isinstance(step, Cases):
            return Cases(step.on, tuple(map(hint, step.then)), tuple(map(hint, step.otherwise)))
        if isinstance(step, Termwise):
            return Termwise(changed(step.claim), tuple(map(hint, step.steps)))
        if isinstance(step, Use) and step.lemma in _AVERAGES:
            values = step.values.replace("l = l; h = h; ", "").replace("[i] =", "[w] =")
            return Use(f"{step.lemma}-expectation", changed(values))
        return changed(step) if isinstance(step, str) else Use(step.lemma, changed(step.values))

    random = tuple(sorted(set(re.findall(r"(\w+)\[i\]", lemma.given)) - {"w"}))
    return Lemma(changed(lemma.claim), changed(lemma.given), tuple(map(hint, lemma.steps)), random)


LIBRARY = _SCALARS | _AVERAGES | {f"{name}-expectation": _for_expectations(x) for name, x in _AVERAGES.items()} | _SUMS
