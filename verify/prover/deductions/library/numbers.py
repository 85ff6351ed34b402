"""Inequalities between numbers, which the other lemmas apply to their terms."""

from verify.prover.deductions.library.lemmas import Cases, Lemma, Use

_MEAN = "m = (a + b)/(U + V)"
_TWO_SIZES = "abs(a) <= A; abs(b) <= B"

NUMBERS = {
    "discriminant": Lemma(
        "2*x*y*c <= x^2*a + y^2*b",
        "a >= 0; b >= 0; c^2 <= a*b",
        (Cases("a > 0", ("(x*a - y*c)^2 + y^2*(a*b - c^2) >= 0",), ("a == 0", "c == 0")),),
    ),
    "weighted-means": Lemma("a^s*b^(1 - s) <= s*a + (1 - s)*b", "a >= 0; b >= 0; 0 < s < 1"),
    "young": Lemma(
        "a^s*b^(1 - s) <= U^s*V^(1 - s)*(s*a/U + (1 - s)*b/V)",
        "a >= 0; b >= 0; U > 0; V > 0; 0 < s < 1",
        (Cases("a > 0", (Cases("b > 0", (Use("weighted-means", "a = a/U; b = b/V"),)),)),),
    ),
    "increasing-power": Lemma("a^r <= b^r", "0 <= a <= b; r > 0"),
    "root-bound": Lemma("a/U^(r - 1) <= U", "a >= 0; U > 0; r > 0; a^(1/r) <= U", (Cases("a > 0"),)),
    "power-tangent": Lemma("m^(r - 1)*(r*a - (r - 1)*m*U) <= a^r/U^(r - 1)", "a >= 0; U > 0; m > 0; r >= 1"),
    "root-of-bound": Lemma("a^(1/r) <= U", "0 <= a <= U^r; U > 0; r > 0"),
    "convex-power": Lemma(
        "(a + b)^r <= (U + V)^(r - 1)/U^(r - 1)*a^r + (U + V)^(r - 1)/V^(r - 1)*b^r",
        "a >= 0; b >= 0; U > 0; V > 0; r >= 1",
        (Cases("a + b > 0", (Use("power-tangent", _MEAN), Use("power-tangent", f"a = b; U = V; {_MEAN}"))),),
    ),
    "hoeffding-bernoulli": Lemma("1 - u + u*exp(s) <= exp(s*u + s^2/8)", "0 <= u <= 1"),
    "size-of-add": Lemma("abs(a + b) <= A + B", _TWO_SIZES),
    "size-of-sub": Lemma("abs(a - b) <= A + B", _TWO_SIZES),
    "size-of-mul": Lemma("abs(a*b) <= A*B", _TWO_SIZES),
    "size-of-min": Lemma("abs(min(a, b)) <= A + B", _TWO_SIZES),
    "size-of-max": Lemma("abs(max(a, b)) <= A + B", _TWO_SIZES),
    "size-of-div": Lemma("abs(a/b) <= A/abs(b)", "abs(a) <= A; b != 0", (Cases("b >= 0"),)),
    "size-of-neg": Lemma("abs(-a) <= A", "abs(a) <= A"),
    "size-of-abs": Lemma("abs(abs(a)) <= A", "abs(a) <= A"),
    "size-of-exp": Lemma("abs(exp(a)) <= exp(A)", "abs(a) <= A"),
    "size-of-square": Lemma("abs(a^2) <= A^2", "abs(a) <= A"),
    "size-of-bound": Lemma("abs(a) <= abs(A)", "abs(a) <= A"),
    "size-of-itself": Lemma("abs(a) <= abs(a)", ""),
    **{
        f"size-of-if-{sign}": Lemma(f"abs(if(x {sign} y, a, b)) <= A + B", _TWO_SIZES)
        for sign in (">", ">=", "==", "!=")
    },
}
