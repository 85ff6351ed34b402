"""Inequalities between numbers, which the other lemmas apply to their terms."""

from verify.prover.deductions.library.lemmas import Cases, Lemma, Use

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
        (Cases("a > 0", (Cases("b > 0", (Use("weighted-means", "a = a/U; b = b/V; s = s"),)),)),),
    ),
    "increasing-power": Lemma("a^r <= b^r", "0 <= a <= b; r > 0"),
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
