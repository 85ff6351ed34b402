"""Inequalities for sums that also hold for expectations, as `NAME-expectation`, where the weights w are 1."""

import re

from verify.prover.deductions.library.lemmas import Cases, Hint, Lemma, Termwise, Use

_ABC = "A = total(a[i]); B = total(b[i]); C = total(c[i]); each(a[i] >= 0); each(b[i] >= 0)"
_WEIGHTS = "each(w[i] >= 0); total(w[i]) == 1"
_HOLDER = f"{_ABC}; 0 < s < 1; each(c[i] <= a[i]^s*b[i]^(1 - s))"
_MINKOWSKI = (
    "A = total(a[i]^r); B = total(b[i]^r); C = total(c[i]^r); r >= 1; each(a[i] >= 0); each(b[i] >= 0); "
    "each(0 <= c[i] <= a[i] + b[i])"
)
_BEYOND_THE_NORMS = "U = (C^(1/r) + 2*A^(1/r) - B^(1/r))/3; V = (C^(1/r) + 2*B^(1/r) - A^(1/r))/3"


def _squares(claim: str, values: str) -> Termwise:
    return Termwise(claim, (Use("discriminant", f"a = a[i]; b = b[i]; c = c[i]; {values}"),))


def _holder(values: str) -> Use:
    return Use("holder-bounds", values)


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
            Use("cauchy-schwarz", "c[i] = (c[i] - a[i] - b[i])/2"),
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
                (Use("young", "a = a[i]; b = b[i]"),),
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
        (Use("holder-complement"),),
    ),
    "minkowski-bounds": Lemma(
        "C^(1/r) <= U + V",
        f"{_MINKOWSKI}; U > 0; V > 0; A^(1/r) <= U; B^(1/r) <= V",
        (
            Termwise(
                "C <= (U + V)^(r - 1)/U^(r - 1)*A + (U + V)^(r - 1)/V^(r - 1)*B",
                (Use("increasing-power", "a = c[i]; b = a[i] + b[i]"), Use("convex-power", "a = a[i]; b = b[i]")),
            ),
            Use("root-bound", "a = A"),
            Use("root-bound", "a = B; U = V"),
            "C <= (U + V)^r",
            Use("root-of-bound", "a = C; U = U + V"),
        ),
    ),
    "minkowski": Lemma(
        "C^(1/r) <= A^(1/r) + B^(1/r)",
        _MINKOWSKI,
        (Cases("C^(1/r) > A^(1/r) + B^(1/r)", (Use("minkowski-bounds", _BEYOND_THE_NORMS),)),),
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
            return Use(f"{step.lemma}-expectation", changed(step.values.replace("[i] =", "[w] =")))
        return changed(step) if isinstance(step, str) else Use(step.lemma, changed(step.values))

    random = tuple(sorted(set(re.findall(r"(\w+)\[i\]", lemma.claim + lemma.given)) - {"w"}))
    return Lemma(changed(lemma.claim), changed(lemma.given), tuple(map(hint, lemma.steps)), random)


AVERAGES = _AVERAGES | {f"{name}-expectation": _for_expectations(lemma) for name, lemma in _AVERAGES.items()}
