"""A model is shown with what its equations imply, and with both sides of the goal that fails."""

from fractions import Fraction

from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Curve, Model
from verify.maths.problem import read_sequent
from verify.report.explain.models import describe

HALF = Fraction(1, 2)
PARTIAL_SUMS = read_sequent(
    InequalityStatement(
        "all(S[t] <= 1 for t in 1..T)", ("S[0] == 0", "all(S[t] == S[t - 1] + a[t] for t in 1..T)"), ("T",)
    )
)


def test_solved_entries_and_the_failing_index_are_shown():
    sentence, _, facts = describe(PARTIAL_SUMS, Model({"T": "3", "a[t]": "1/2"}), 0)
    assert facts["witness"] == {"T": "3", "S[0..3]": "(0, 1/2, 1, 3/2)", "a": "(1/2, 1/2, 1/2)"}
    assert sentence.endswith("for t = 3: the left side is 3/2 and the right side is 1.")


def test_a_long_sequence_is_shown_by_its_formula():
    witness = describe(PARTIAL_SUMS, Model({"T": "100", "a[t]": "1/sqrt(t)", "a[1]": "0"}))[2]["witness"]
    assert (witness["a[t]"], witness["a[1]"]) == ("1/sqrt(t)", "0")


def test_a_distribution_is_a_table_and_a_function_a_formula():
    sequent = read_sequent(InequalityStatement("E(f(X)) <= f(E(X))", ("convex(f)",), random=("X",)))
    absolute = Curve((Fraction(0), Fraction(-1), Fraction(0)), ((Fraction(0), Fraction(2), Fraction(0)),))
    _, exhibits, facts = describe(sequent, Model({"X[1]": "1", "X[2]": "-1"}, (HALF, HALF), {"f": (absolute,)}), 0)
    assert facts["witness"]["f(x)"] == "-x + 2*max(x, 0)"
    assert exhibits[1].rows == (("1", "1/2", "1"), ("2", "1/2", "-1"))
