"""What each kind of evidence about a sequent must show."""

from fractions import Fraction

import pytest

from verify.checker import judge
from verify.checker.ruling import Oracles
from verify.checker.sequents import to_disprove, to_prove
from verify.claims.deductions import Construction, Countermodel, Deduction, Disproof, Known, Reasoning
from verify.claims.errors import BadInput, Rejected
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Curve, Model
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent

HALVES = (Fraction(1, 2),) * 2
NOTHING = Reasoning(())


def statement(claim, given="", integers="", random=""):
    return InequalityStatement(claim, tuple(filter(None, given.split("; "))), (*integers.split(),), (*random.split(),))


def verdict(stated, evidence):
    try:
        return judge("claim", stated, evidence, Oracles(lambda query: False, lambda *_: None)).verdict
    except Rejected:
        return None


def curve(slope=0, bend=0, *knots):
    return {
        "f": (Curve((Fraction(0), Fraction(slope), Fraction(bend)), tuple(tuple(map(Fraction, k)) for k in knots)),)
    }


DESCENT = statement("x[T + 1] >= 0", "T >= 1; x[1] == 1; all(x[t + 1] == x[t] - 1/sqrt(t + 1) for t in 1..T)", "T")
JENSEN = statement("E(X^2) <= E(X)^2", "0 <= X <= 1", random="X")
ANY = {"x": "-1", "y": "1"}
CORNER = "f(1) + f(-1) - 2*f(0) < 2"


@pytest.mark.parametrize(
    ("stated", "model", "refutes"),
    [
        (DESCENT, Model({"T": "2"}), True),
        (DESCENT, Model({"T": "1"}), False),
        (DESCENT, Model({"T": "5/2"}), False),
        (DESCENT, Model({"T": "1", "x[2]": "-1"}), False),
        (DESCENT, Model({"T": "1", "x[t]": "2 - t^2"}), False),
        (statement("x[1] >= 5", "x[1] == x[1] + 1"), Model({}), False),
        (statement("x[1] >= 5", "x[1] == 1; x[1] == 2"), Model({}), False),
        (statement("sum(1/(t*log(t)) for t in 2..T) <= 3", "", "T"), Model({"T": "10000"}), True),
        (statement("sum(1/t for t in 1..T) <= 3", "", "T"), Model({"T": "10^9"}), False),
        (statement("sum(1/a[t] for t in 1..2) >= 9"), Model({"a[t]": "t - 1"}), False),
        (statement("n[1]^2 >= n[1]", "", "n"), Model({"n[t]": "1/2"}), False),
        (JENSEN, Model({"X[w]": "w - 1"}, HALVES), True),
        (JENSEN, Model({"X[w]": "w"}, HALVES), False),
        (JENSEN, Model({"X[w]": "w - 1"}, (Fraction(1, 2), Fraction(1, 3))), False),
        (statement("E(X) >= 0", "X >= 0", random="X"), Model({"X[w]": "w - 1"}, (Fraction(2), Fraction(-1))), False),
        (statement("f(x) <= f(0)", "convex(f); x < y"), Model(ANY, functions=curve(-1, 0, (0, 2, 0))), True),
        (statement("f(x) >= f(0)", "convex(f); x < y"), Model(ANY, functions=curve(1, 0, (0, -2, 0))), False),
        (statement("grad(f, x) >= 0", "convex(f); x < y"), Model(ANY, functions=curve(-1, 0, (0, 2, 0))), False),
        (statement("f(x) < f(y)", "increasing(f); x < y"), Model(ANY, functions=curve()), False),
        (statement("f(x) <= f(y)", "increasing(f); x < y"), Model(ANY, functions=curve(-1, 9)), False),
        (statement("f(x) <= f(y) - 3", "lipschitz(f, 1)"), Model(ANY, functions=curve(1)), True),
        (statement("f(x) <= f(y) - 3", "lipschitz(f, 9)"), Model(ANY, functions=curve(1, 1)), False),
        (statement("f(x) <= f(y) - 3", "lipschitz(f, -1)"), Model(ANY, functions=curve(1)), False),
        (statement("f(x) <= f(y) - 3", "smooth(f, 1)"), Model(ANY, functions=curve(0, 1, (5, 0, 1))), False),
        (statement("f(x) >= 9*y", "strongly_convex(f, 1)"), Model(ANY, functions=curve(0, 1, (5, 0, -1))), False),
        (statement("f(x) >= 9*y", "convex(f)"), Model(ANY, functions=curve(0, 0, (5, 0, 1), (4, 0, -1))), False),
        (statement("proj(K, x) >= y"), Model(ANY, boxes={"K": ((Fraction(0), Fraction(1)),)}), True),
        (statement("proj(K, x) >= y"), Model(ANY, boxes={"K": ((Fraction(1), Fraction(0)),)}), False),
        (statement("x[2] >= 1", "x in reals(d)", "d"), Model({"d": "1", "x[i]": "0"}), False),
        (statement("T <= O(1)"), Model({"T": "10^9"}), False),
        (statement("X > 0", "X >= 0; finite(E(1/X))", random="X"), Model({"X[w]": "0"}), False),
        (statement("X > 1", "X >= 0; finite(E(1/X))", random="X"), Model({"X[w]": "1"}), True),
        (statement("X > 0 and E(1/X) > 0", "X >= 0; finite(E(1/X))", random="X"), Model({"X[w]": "0"}), False),
        (statement(CORNER, "lipschitz(f, 1)"), Model({}, functions=curve(-1, 0, (0, 2, 0))), True),
        (
            statement(f"{CORNER} and grad(f, 0) <= 1", "lipschitz(f, 1)"),
            Model({}, functions=curve(-1, 0, (0, 2, 0))),
            False,
        ),
        (statement("sum(1/t^2 for t in 1..inf) >= 3/2"), Model({}), False),
    ],
)
def test_a_countermodel(stated, model, refutes):
    assert verdict(stated, Countermodel(model)) == ("refuted" if refutes else None)


@pytest.mark.parametrize(
    ("stated", "why"),
    [
        (statement("size(x[1]) == size(x[2])", "x[t] in reals(t)", "t"), "cannot depend on its index"),
        (statement("size(x[1]) == size(x[2])", "x[t] in reals(n[t])", "t n"), "cannot depend on its index"),
        (statement("size(x[1]) >= 1", "x[t] in reals(N[1])", "N", "N"), "not random"),
        (
            statement("size(x[1]) == 2", "y in reals(1); y >= 0; x[t] in reals(if(y >= 0, 2, 1))"),
            "a formula in numbers",
        ),
        (statement("trace(E(identity(N), X)) >= 0", "", "N", "N X"), "not random"),
        (statement("trace(identity(N)) >= 0", "", "N", "N"), "not random"),
        (statement("trace(identity(1/2)) == 0"), "must be an integer"),
        (statement("f(y) >= 1", "f(x) = x; f(y) > 0", "f"), "declared an integer"),
    ],
)
def test_a_declaration_that_would_be_lost_is_refused(stated, why):
    with pytest.raises(BadInput, match=why):
        read_sequent(stated)


def test_order_is_not_kept_by_inverse_times_matrix():
    stated = statement("opnorm(inverse(A)*B) <= 1", "A in reals(2, 2); B in reals(2, 2); pd(B); psd(A - B)")
    values = {"B[1, 1]": "1", "B[2, 2]": "1/100", "B[i, j]": "0", "A[i, j]": "B[i, j] + 1"}
    assert verdict(stated, Countermodel(Model(values | {"A[i, j]": "2*B[i, j]"}))) is None
    assert verdict(stated, Countermodel(Model(values))) == "refuted"


def test_a_deduction_needs_an_example():
    stated, proof = statement("a[1] > 0", "a[1] > 0"), Reasoning((Known(),))
    assert verdict(stated, Deduction(proof, Model({"a[1]": "1"}))) == "proved"
    assert verdict(stated, Deduction(proof, Model({"a[1]": "0"}))) is verdict(stated, Deduction(proof)) is None


def goals(sequent):
    return [to_text(goal) for goal in sequent.goals]


@pytest.mark.parametrize(
    ("claim", "demand"),
    [
        ("sum(a[t]/a[t] for t in 1..T) >= 0", "all(defined(a[t]/a[t]) for t in 1..T)"),
        ("sum(1/a[t] for t in 1..T if t > 1) >= 0", "all(all(defined(1/a[t]) for k in 1..1 if t > 1) for t in 1..T)"),
        ("max(a[t] for t in 1..T) >= 0", "ceil(1) <= T"),
        ("a[T/2] >= 0", "floor(T/2) == T/2"),
        ("sum(a[t] for t in T..inf) >= 0", "finite(sum(a[t] for t in T..inf))"),
        ("factorial(T) >= 0", "T >= 0"),
    ],
)
def test_a_proof_must_show_the_claim_defined(claim, demand):
    assert demand in goals(to_prove(read_sequent(statement(claim, "", "T")), Deduction(NOTHING)))


def test_the_constant_of_an_order_is_a_constant():
    sequent = read_sequent(statement("Omega(T) <= a <= Otilde(T)"))
    shown = goals(to_prove(sequent, Deduction(NOTHING, constant="3", logarithms=(0,), power=2)))
    assert shown == ["3 >= 1", "abs(T)/3 <= a", "a <= (3*(1 + abs(log(T)))^2)*abs(T)"]
    with pytest.raises(Rejected, match="not known"):
        to_prove(sequent, Deduction(NOTHING, constant="T"))


@pytest.mark.parametrize(
    "claim", ["O(x) <= y", "x == O(y)", "x <= y - O(1)", "x <= y*O(1)", "x <= Omega(y)", "x <= O(O(y))"]
)
def test_an_order_stands_only_where_a_larger_constant_helps(claim):
    with pytest.raises(BadInput, match="larger side"):
        read_sequent(statement(claim))


def disproof(stated, values, **options):
    return goals(to_disprove(read_sequent(stated), Disproof(Construction(values, NOTHING), **options)))


def test_a_path_against_a_tilde_is_polynomial():
    shown = disproof(statement("log(T) <= Otilde(1)", "T >= 1"), {"T": "exp(2*C)"}, degree=5)
    assert "exp(2*C) <= C^5" in shown


def test_a_path_keeps_the_constant_of_the_conditions():
    with pytest.raises(Rejected, match="cannot vary"):
        disproof(statement("a <= O(b)", "a <= O(b)"), {"a": "2*C", "b": "1", "C_given": "2*C"})


def test_a_partial_sum_refutes_only_on_the_smaller_side_and_without_negative_terms():
    series = "sum(x/t for t in 1..inf)"
    shown = disproof(statement(f"{series} <= 1"), {"x": "1"}, until="9")
    assert {"all(1/t >= 0 for t in 1..inf)", "sum(1/t for t in 1..9) > 1"} <= set(shown)
    for claim in (f"{series} >= 9", f"-{series} <= -9", f"1/{series} <= 1/9"):
        assert "finite(sum(1/t for t in 1..inf))" in disproof(statement(claim), {"x": "1"}, until="1")
    assert "-1 > 0" in disproof(statement(f"y*{series} <= -9"), {"x": "1", "y": "-1"}, until="1")


def test_a_recursion_over_all_earlier_entries_may_be_solved_from_its_end():
    given = "all(y[t] == x[5] for t in 1..1); x[1] == 1; all(x[t] == sum(x[s] for s in 1..t - 1) for t in 2..5)"
    assert verdict(statement("x[5] == 8", given), Countermodel(Model({}))) is None
    assert verdict(statement("x[5] != 8", given), Countermodel(Model({}))) == "refuted"


def test_a_claim_that_an_expectation_is_finite_does_not_assume_it():
    evidence = Deduction(Reasoning((Known(),)), Model({"X[w]": "0"}))
    assert verdict(statement("finite(E(X^2))", "E(X) == 0", random="X"), evidence) is None
    assert verdict(statement("finite(E(X^2))", "E(X^2) <= 1", random="X"), evidence) == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "goal"),
    [
        ("if(c > 0, x[2], 0)^2 >= 0", "x in reals(k)", "all(2 <= k for k_1 in 1..1 if c > 0)"),
        ("entry(grad(f, x), k + 1)^2 >= 0", "x in reals(k)", "k + 1 <= k"),
        ("entry(inverse(A), 1, 2)^2 >= 0", "A in reals(k, k)", "2 <= k"),
    ],
)
def test_each_coordinate_must_exist(claim, given, goal):
    assert goal in map(to_text, to_prove(read_sequent(statement(claim, given, "k")), Deduction(NOTHING)).goals)


@pytest.mark.parametrize(
    "stated",
    [
        statement("f(0)^2 >= f(0)", integers="f"),
        statement("norm(x[1]) >= d - m", "x[t] in reals(d); x[t] in reals(m)", "d m"),
        statement("trace(sum(identity(u) for u in 1..2)) >= 0"),
        statement("finite(E(X) + 1)", random="X"),
    ],
)
def test_nothing_that_a_statement_says_is_dropped(stated):
    with pytest.raises(BadInput):
        read_sequent(stated)
