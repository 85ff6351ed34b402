"""Each kind of condition is met, and each kind of counterexample is found, short, and accepted by the checker."""

from fractions import Fraction

import pytest

from verify.checker.sequents import is_model
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Curve, Model
from verify.maths.problem import read_sequent
from verify.prover.models.search import ModelSearch

AMPLE = 20
"""Seconds. A search stops as soon as it succeeds."""


def sequent(text):
    """From a claim and its conditions. T, K, N, I and d are integers, and X and Y are random."""
    claim, *given = map(str.strip, text.split(";"))
    names = read_sequent(InequalityStatement(claim, tuple(given), ("d",) * ("(d" in text) + ("K",) * ("(K)" in text)))
    integers, random = (tuple(x for x in letters if x in names.symbols) for letters in ("TKNId", "XY"))
    return read_sequent(InequalityStatement(claim, tuple(given), integers, random))


def witness(statement):
    found = ModelSearch(statement, 0).counterexample(AMPLE)
    assert found
    assert is_model(statement, found.model, found.goal)
    return found.model


FALSE = {
    "simplex": "sum(p[i]*log(p[i])^2 for i in 1..K) <= log(K)^2; K >= 2; p in simplex(K); p > 0",
    "tiny probability": "sum(p[i]*log(1/q[i]) for i in 1..2) <= 99; p in simplex(2); q in simplex(2); q > 0",
    "two simplices": "dot(p[1], p[2]) <= 1/2; all(p[t] in simplex(K) for t in 1..2)",
    "sphere": "norm1(u) <= 1.41; u in reals(2); norm(u) == 1",
    "two moments": "E(abs(X)) >= 1/30; E(X) == 0; E(X^2) == 1",
    "unit variance": "E(X^3) <= 10; E(X) == 0; Var(X) == 1",
    "irrational deviation": "E(X^3) <= 10*s^3; E(X) == 0; E(X^2) == s^2; s > 0",
    "rare event": "E(X^4) <= 1000*E(X^2)^2; abs(X) <= 1; E(X) == 0",
    "conditional mean": "E(X^2*Y^2) <= E(X^2)*E(Y^2); E(X, Y) == 0",
    "irrational mean": "E(X) >= log(m) - 1/10; E(exp(X)) == m; X >= 1",
    "no martingale": "E(sum(X[t] for t in 1..T)^2) <= T; T >= 1; all(E(X[t]) == 0 and abs(X[t]) <= 1 for t in 1..T)",
    "matrices": "opnorm(inverse(A)*B) <= 1; A in reals(d, d); B in reals(d, d); psd(A - B); pd(B)",
    "matrix between two": "trace(A*A) <= 3/2; A in reals(d, d); psd(A); psd(identity(d) - A)",
    "design matrix": """sum(dot(x[t], inverse(V[t])*x[t]) for t in 1..T) <= 2*d; x[t] in reals(d); V[t] in reals(d, d);
        V[1] == identity(d); all(V[t + 1] == V[t] + outer(x[t], x[t]) and norm(x[t]) <= 1 for t in 1..T)""",
    "convex": "f(E(X)) >= E(f(X)); convex(f)",
    "any function": "f(x) + f(y) <= 2*f((x + y)/2) + 1",
    "minimiser": """norm(grad(f, x))^2 <= L*(f(x) - f(z)); x in reals(d); z in reals(d); convex(f); smooth(f, L);
        grad(f, z) == 0""",
    "losses": """sum(f[t](x[t]) - f[t](u) for t in 1..T) <= (x[1] - u)^2/(2*eta) + eta*T/4; T >= 1; eta > 0;
        all(convex(f[t]) and lipschitz(f[t], 1) and x[t + 1] == x[t] - eta*grad(f[t], x[t]) for t in 1..T)""",
    "projection": "norm(proj(C, x) - y) <= norm(x - y); x in reals(d); y in reals(d)",
    "tilted set": "maxnorm(proj(C, x) - proj(C, y)) <= maxnorm(x - y); x in reals(d); y in reals(d)",
    "tilted function": "f(x) + f(y) <= f(x + y) + f(0*x); x in reals(d); y in reals(d); x >= 0; y >= 0; convex(f)",
    "counts": """sum(sqrt(N[i]) for i in 1..K) <= sqrt(T) + 1; K >= 1; T >= 5; all(N[i] >= 0 for i in 1..K);
        sum(N[i] for i in 1..K) == T""",
    "arms played": """sum(l[I[t], t] for t in 1..T) <= max(sum(l[i, t] for t in 1..T) for i in 1..K); T >= 1; K >= 1;
        all(1 <= I[t] <= K and all(0 <= l[i, t] <= 1 for i in 1..K) for t in 1..T)""",
    "backwards": "V[1] <= 5; T >= 1; V[T + 1] == 0; all(V[t] == r[t] + 0.9*V[t + 1] and 0 <= r[t] <= 1 for t in 1..T)",
    "coupled": """sum(a[t] for t in 1..T) <= 9*T; T >= 1; S[0] == 1;
        all(0 <= a[t] <= S[t - 1] and S[t] == S[t - 1] + a[t] for t in 1..T)""",
    "implicit": "h[T + 1] <= 1/(T + 1); T >= 1; all(0 <= h[t + 1] <= h[t] - h[t + 1]^2 for t in 1..T)",
    "tie": "sum(a[t] for t in 1..T)^2 < T*sum(a[t]^2 for t in 1..T); T >= 2; all(a[t] > 0 for t in 1..T)",
    "large factorials": "sum(factorial(t)*exp(t)/t^t for t in 1..T) <= 1.6*T^(3/2) + 2*T; T >= 1",
    "squares": "x[T] <= 3; T >= 1; x[0] == 1; all(x[t]^2 == x[t - 1]^2 + 1 and x[t] > 0 for t in 1..T)",
    "forced horizon": "sum(a[t] for t in 1..T) <= 1/c; T >= 4/c^2; 0 < c < 1/10; all(0 <= a[t] <= c for t in 1..T)",
    "real end": "sum(1/t for t in 1..ceil(1/c)) <= 7; 0 < c < 1",
    "long fixed range": "sum(a[t]/t for t in 1..3000) <= 8; all(a[t] <= 1 for t in 1..3000)",
    "multiple of a size": "sum(1/t for t in T..1000*T) <= 7; T >= 1",
    "bound by a quotient": """sum(g[i]*n[i] for i in 1..K) <= c; c > 0;
        all(g[i] > 0 and 0 <= n[i] <= c/g[i]^2 for i in 1..K)""",
    "root above a negative number": "a[1] >= 1/2; c <= -1; all(sqrt(a[t]) >= c for t in 1..2)",
    "equation": "sum(t for t in 1..T) == T^2; T >= 0",
    "at one index": "all(a[t] <= 3*a[1] for t in 1..T); T >= 1; all(0 <= a[t + 1] <= 2*a[t] for t in 1..T)",
}


@pytest.mark.parametrize("name", FALSE)
def test_it_finds_an_example_and_a_counterexample(name):
    statement = sequent(FALSE[name])
    assert is_model(statement, ModelSearch(statement, 0).example(AMPLE))
    witness(statement)


def test_a_witness_is_short():
    text = "sum(sqrt(t)*(b[t] - b[t + 1]) for t in 1..T) <= sqrt(T)*b[1]; T >= 1; all(b[t] >= 0 for t in 1..T + 1)"
    assert witness(sequent(text)).values == {"T": "2", "b[1]": "0", "b[2]": "1", "b[3]": "0"}


def test_a_long_sequence_is_a_formula():
    text = "sum(a[t]/sum(a[s] for s in 1..t) for t in 1..T) <= 4*(1 + log(T)); T >= 1; all(0 < a[t] <= 1 for t in 1..T)"
    assert set(witness(sequent(text)).values) == {"T", "a[t]"}


def test_an_irrational_recursion_is_followed_at_equality():
    model = witness(sequent("x[T + 1] <= 15; T >= 1; x[1] == 0; all(x[t + 1] <= x[t] + 1/sqrt(t) for t in 1..T)"))
    assert model.values["x[t + 1]"] == "x[t] + 1/sqrt(t)"


@pytest.mark.parametrize(("sign", "met"), [("<=", True), ("==", True), ("<", False), ("!=", False)])
def test_a_value_taken_from_the_other_side_is_equal_to_it(sign, met):
    statement = sequent(f"x[1] <= 0; all(x[t] {sign} log(t + 1) for t in 1..3)")
    assert is_model(statement, Model({"x[t]": "log(t + 1)"})) == met
    assert not is_model(sequent("x[1] <= 0; all(x[t + 1] <= log(t) for t in 1..3)"), Model({"x[t]": "log(t)"}))


@pytest.mark.parametrize(
    ("condition", "value"), [("x <= t + 1", "t + 1"), ("log(x) <= 3", "exp(t)"), ("x^2 <= 3", "sqrt(t)")]
)
def test_an_index_does_not_capture_a_name_in_a_value(condition, value):
    statement = sequent(f"x <= 0; all({condition} for t in 1..3)")
    assert not is_model(statement, Model({"x": value, "t": "100"}))


@pytest.mark.parametrize("normal", [(), (0, 0), (1,), (1, 2), (-3, 1), (1, 1, 1)])
def test_no_mirror_breaks_what_is_true_of_functions_and_sets(normal):
    curve = Curve((Fraction(0), Fraction(1), Fraction(0)), ((Fraction(0), Fraction(0), Fraction(2)),))
    values = {"x[1]": "3", "x[2]": "-1", "y[1]": "-2", "y[2]": "4"}
    box = ((Fraction(0), Fraction(1)),) * 2
    model = Model(values, (), {"f": (curve, curve), "g": (curve,)}, {"C": box}, tuple(map(Fraction, normal)))
    for claim in (
        "f(y) >= f(x) + dot(grad(f, x), y - x)",
        "f(y) <= f(x) + dot(grad(f, x), y - x) + norm(y - x)^2",
        "dot(x - proj(C, x), proj(C, y) - proj(C, x)) <= 0",
        "g(0) < g(1)",
    ):
        statement = sequent(f"{claim}; x in reals(2); y in reals(2); convex(f); smooth(f, 2); increasing(g)")
        assert is_model(statement, model)
        assert not is_model(statement, model, 0)


def test_a_true_claim_gives_its_closest_case():
    search = ModelSearch(sequent("sum(1/t^2 for t in 1..T) >= 1/2; T >= 1"), 0)
    assert search.counterexample(0.05) is None
    model, room = search.closest
    assert (model.values, room) == ({"T": "1"}, pytest.approx(0.5))


def test_an_undefined_goal_is_no_counterexample():
    search = ModelSearch(sequent("sum(1/a[t] for t in 1..T) > 0; T >= 1; all(a[t] >= 0 for t in 1..T)"))
    assert search.counterexample(0.05) is None
    model, why = search.undefined
    assert model.values == {"T": "1", "a[1]": "0"}
    assert "1/a[t]" in str(why)


def test_an_example_may_be_too_long_to_add_up():
    assert ModelSearch(sequent("sum(1/t for t in 1..T) >= 20; T >= 10^9")).example(AMPLE).values == {"T": "1e9"}


def test_contradictory_conditions_have_no_example():
    statement = sequent("a[1] >= 0; T >= 1; all(a[t] > 0 for t in 1..T); sum(a[t] for t in 1..T) <= 0")
    assert ModelSearch(statement).example(0.05) is None
