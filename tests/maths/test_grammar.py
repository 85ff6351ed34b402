from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from verify import BadInput
from verify.maths.grammar import parse_given, parse_term
from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Binder, Constant, Entry, Number, Relation, Variable

NAMES = st.sampled_from(["x", "t", "eta_1", "x_{t+1}", "E", "max", "O"])
LEAVES = st.one_of(
    st.builds(Number, st.one_of(st.integers(-3, 3).map(Fraction), st.fractions(), st.just(Fraction(10) ** -30))),
    st.builds(Variable, NAMES),
    st.builds(Constant, st.sampled_from(["e", "pi"])),
)


@st.composite
def terms(draw, kind="n", depth=3):
    def below(kind):
        return draw(terms(kind, depth - 1))

    form = draw(st.sampled_from(["plain", "operator", "operator", "binder"])) if depth > 0 else "plain"
    if form == "operator":
        names = [name for name, row in OPERATORS.items() if row.proposition == (kind == "p")]
        name = draw(st.sampled_from(names[:6] * 8 + names))
        takes = OPERATORS[name].takes
        takes = takes[:-2] + takes[-2] * draw(st.integers(0, 1)) if takes[-1] == "*" else takes
        return Apply(name, tuple(below("p" if each == "p" else "n") for each in takes))
    if form == "binder":
        operator = "all" if kind == "p" else draw(st.sampled_from(["sum", "prod", "max", "min", "E"]))
        ends = draw(st.sampled_from({"all": [0, 1, 2], "E": [0], "sum": [1, 2]}.get(operator, [2])))
        where = tuple(below("p") for _ in range(draw(st.integers(0, 1))))
        return Binder(operator, draw(NAMES), tuple(below("n") for _ in range(ends)), below(kind), where)
    if kind == "p":
        return Relation(below("n"), draw(st.sampled_from(["<=", "<", ">=", ">", "==", "!="])), below("n"))
    return Entry(draw(NAMES), (below("n"),)) if depth > 0 and draw(st.booleans()) else draw(LEAVES)


@seed(0)
@settings(max_examples=400, deadline=None, database=None)
@given(st.one_of(terms("n"), terms("p")))
def test_any_term_is_read_back_from_its_text(term):
    assert parse_given(to_text(term)) == term


@pytest.mark.parametrize(
    "text",
    [
        "2x",
        "x y",
        "2(x)",
        "η",
        "x +",
        "(x",
        "log(x, 2)",
        "sqrt(x > 0)",
        "(x < 1) + 1",
        "inf",
        "sum(x)",
        "sum(x for t)",
        "max(x for t in 1..inf)",
        "sum(x for e in 1..2)",
        "vector(x for i in 1..d) + 1",
        "x = 1",
        "x > 1",
        "1e99999",
        "x\x1b",
        "(" * 5000 + "x" + ")" * 5000,
        "+".join(["x"] * 60_000),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_what_is_no_strict_number_is_refused(text):
    with pytest.raises(BadInput):
        parse_term(text)
