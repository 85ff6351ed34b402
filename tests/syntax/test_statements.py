import pytest

from verify import BadInput
from verify.maths.printing import to_text
from verify.maths.problem import read_problem
from verify.syntax.statements import read_typed
from verify.syntax.typed import Typed


def read(claim, *given, integers=()):
    return read_problem(read_typed(Typed(claim, given, integers)).statement)


def test_definitions_are_substituted_in_any_order():
    problem = read(r"\gamma \le 1", "gamma = η/2", r"\eta := 1/T", "T >= 1", integers=("T",))
    assert to_text(problem.goals[0]) == "1/T/2 <= 1"
    assert (problem.variables, problem.integers) == (("T",), {"T"})
    assert [name for name, _ in problem.definitions] == ["eta", "gamma"]


def test_only_a_name_and_a_single_sign_define():
    problem = read("x <= 1", "x == y", "x + y = 1")
    assert not problem.definitions
    assert [to_text(each) for each in problem.conditions] == ["x == y", "x + y == 1"]


def test_a_definition_that_must_be_an_integer_is_a_condition_unless_it_always_is_one():
    assert [to_text(each) for each in read("m >= 1", "m = T/2", integers=("m, T",)).conditions] == ["floor(T/2) == T/2"]
    assert not read("m >= 1", "m = 2*ceil(x)", integers=("m",)).conditions


def test_names_are_shared_between_the_texts():
    assert read(r"\sqrt{lam T} \ge d(1+T)", "lam > 0", r"d \in \mathbb{Z}").variables == ("lam", "T", "d")
    assert read("d >= 1", r"d \in \mathbb{Z}").integers == {"d"}
    assert read("KT >= K", "KT = K*T").variables == ("K", "T")


@pytest.mark.parametrize(
    ("claim", "given", "integers", "says"),
    [
        ("sqrt(nT) >= 1", ["n >= 1", "T >= 1"], [], "in the claim: nT would be a new variable"),
        ("a <= 1", ["a = b", "b = a + 1"], [], "defined in terms of itself"),
        ("a <= 1", ["a = 1", "a = 2"], [], "defined twice"),
        ("e <= 1", ["e = 1/2"], [], "e is a constant"),
        ("pi <= 1", ["0 < pi < 1"], [], "pi is a constant"),
        ("T >= 1", [], ["t"], "t is declared an integer but does not occur"),
        ("n >= 1", [r"n \in \mathbb{N}"], [], "N is ambiguous"),
        ("k <= T", ["1 <= k, d <= T"], [], "k, d is ambiguous"),
        ("x + 1", [], [], "expected a relation"),
        ("x <= 1", ["x > 0", "x <"], [], "in condition 2"),
        ("a0 > 0", [f"a{i} = a{i + 1}*a{i + 1}" for i in range(60)], [], "limit of 50,000 terms"),
    ],
)
def test_refuses_and_says_why(claim, given, integers, says):
    with pytest.raises(BadInput, match=says):
        read(claim, *given, integers=tuple(integers))


def test_a_step_is_read_the_same_whatever_was_read_before_it():
    theorem = ("sum(a[t] for t in 1..T) >= 0", ("a[t] >= 0", "x > 0"))
    assert len(read_typed(Typed(*theorem, steps=("all(x^+ >= 0 for k in 1..T)",))).conventions) > len(
        read_typed(Typed(*theorem, steps=("x >= 0",))).conventions
    )
    assert read_typed(Typed(*theorem, steps=("a[t] >= -x",))).steps == ("all(a[t] >= -x for t in 1..T)",)
