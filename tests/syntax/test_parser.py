from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import BadInput
from verify.maths.evaluation import Undefined
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Constant, Number, Variable
from verify.maths.values import Unknown
from verify.support.points import evaluate
from verify.syntax.latex import to_latex
from verify.syntax.parser import parse_clauses, parse_expression

READINGS = {
    "gamma*T + lambda*T + sqrt(N*T) + S*log(K*T) + sqrt(Q*E) + beta*I": None,
    r"\sqrt{d T}": "sqrt(d*T)",
    r"\gamma (e-1) T": "gamma*(e - 1)*T",
    r"d (1+\eta)": "d*(1 + eta)",
    "x(1-x)": "x*(1 - x)",
    "2T": "2*T",
    r"\sqrt{nT}": "sqrt(n*T)",
    r"2\sqrt{T} + {L}_{1} + 5 K": "2*sqrt(T) + L_1 + 5*K",
    r"\min\{1, T\}": "min(1, T)",
    r"\max\left\{1,100\right\}": "max(1, 100)",
    r"d^{3/2}\sqrt{T \ln T}": "d^(3/2)*sqrt(T*log(T))",
    r"\log^2 T": "log(T)^2",
    r"\log^2(T) + \log T^2 + \log(T)^2": "log(T)^2 + log(T^2) + log(T)^2",
    r"\ln \delta^{-1}": "log(delta^(-1))",
    r"\left(1+\frac{1}{T}\right)^T": "(1 + 1/T)^T",
    r"\lceil \log_2 T \rceil + \lfloor x \rfloor": "ceil(log2(T)) + floor(x)",
    r"\ln 4nT": "log(4*n*T)",
    r"\ln 4nT \sqrt{T}": "log(4*n*T)*sqrt(T)",
    r"\log T \sqrt{T}": "log(T)*sqrt(T)",
    r"\log\log T \log K": "log(log(T))*log(K)",
    r"\sqrt{8 \ln K / T}": "sqrt(8*log(K)/T)",
    r"\log 1/\delta": "log(1/delta)",
    r"\log_{10} x + \log_{1+\eta} y + log(z, 2)": "log(x)/log(10) + log(y)/log(1 + eta) + log2(z)",
    r"\ln{(1+x)} + \exp\{-x\} + \ln|x|": "log(1 + x) + exp(-x) + log(abs(x))",
    r"\frac12 x + \tfrac 1T + \dfrac{a}2 + \frac{12}{x}": "(1/2)*x + 1/T + a/2 + 12/x",
    r"2 \cdot 3 \times x": "2*3*x",
    r"\big(x + \Bigl[ y - 1 \Bigr]\big)\,\!z": "(x + (y - 1))*z",
    r"\left| x - \left|y\right| \right| + 2|z|": "abs(x - abs(y)) + 2*abs(z)",
    "||x| - |y||": "abs(abs(x) - abs(y))",
    r"\sqrt[3]{abc} + a + b + c": "(a*b*c)^(1/3) + a + b + c",
    r"\mathrm{e}^{-x} + \operatorname{ln} x + \mathrm{Reg}_T": "exp(-x) + log(x) + Reg_T",
    r"\varepsilon + epsilon + ε + \ell": "epsilon + epsilon + epsilon + ell",
    r"\hat{x}_t + x_{t + 1} + \sigma^2_t + x^* + x' + \Delta_{\min}": (
        "x_hat_t + x_{t+1} + sigma_t^2 + x_star + x_prime + Delta_min"
    ),
    r"\[ x + 1. \]": "x + 1",
    "√(T·ln K)": "sqrt(T*log(K))",
    "x² − 1": "x^2 - 1",
    "δ⁻¹ + x₁ᵃ + log₂T + ⌈x⌉ + ½𝑥 + ηT + Ĝ": "delta^(-1) + x_1^a + log2(T) + ceil(x) + (1/2)*x + eta*T + G_hat",
    "a ** b ** c": "a^(b^c)",
    "-x^2 - 2^-k": "-x^2 - 2^(-k)",
    "a - b - c + a/b/c": None,
    r"1,000 + 10{,}000 x + 1\,000 + \min(x, 2,000)": "1000 + 10000*x + 1000 + min(x, 2000)",
    "2e-1 + 1e3000 + .5 + max_loss": "1/5 + 1e3000 + 1/2 + max_loss",
    "1e-99999": "1*10^(-99999)",
}


@pytest.mark.parametrize(("typed", "meant"), READINGS.items())
def test_reads_as_a_mathematician_does(typed, meant):
    assert to_text(parse_expression(typed)) == (meant or typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("η·T ≤ √(T·ln K)", ["eta*T <= sqrt(T*log(K))"]),
        (r"$x \le 1$,", ["x <= 1"]),
        ("0 <= x < 3", ["0 <= x", "x < 3"]),
        (r"K, T \geqslant 2", ["K >= 2", "T >= 2"]),
        ("K >= 2, T >= K", ["K >= 2", "T >= K"]),
        ("0 < p, q < 1", ["0 < p", "0 < q", "p < 1", "q < 1"]),
        (r"x \in (0,1] \text{ and } y \in [1, \infty)", ["0 < x", "x <= 1", "1 <= y"]),
        (r"x > 0 \quad y \neq 0", ["x > 0", "y != 0"]),
        (
            r"\begin{aligned} a &\stackrel{(i)}{\leq} b \\ &\quad + c \\ &= d \end{aligned}",
            ["a <= b + c", "b + c == d"],
        ),
    ],
)
def test_reads_relations(typed, meant):
    assert [to_text(relation) for relation in parse_clauses(typed).relations] == meant


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("sqrt(nT) + n + T", "write n*T"),
        ("T + logT", "write log(T)"),
        ("ln2 * x", "write ln(...)"),
        ("x_1 + x1", "one spelling"),
        (r"\epsilon + eps", "one spelling"),
        (r"\ln KT", "log(K*T) or log(K)*T"),
        (r"\ln\delta^{-1} n^2", "log(delta^(-1)*n^2) or log(delta^(-1))*n^2"),
        (r"\log K/\delta", "log(K/delta) or log(K)/delta"),
        (r"\log^2 1/\delta", "ambiguous"),
        (r"2e-1 + \eta", "2*10^(-1) or 2*e - 1"),
        ("1/2T", "1/(2*T) or (1/2)*T"),
        ("T^1/2", "T^(1/2) or"),
        ("T^-1/2", "T^(-1/2) or"),
        ("e^2x", "exp(2*x) or exp(2)*x"),
        ("√2T", "sqrt(2*T) or sqrt(2)*T"),
        (r"2\frac12", "2*(1/2) or 2 + 1/2"),
        ("sin(x)", "unknown function sin"),
        (r"\sin x", "unknown function sin"),
        (r"\eta \, foo(x)", "unknown function foo"),
        ("f (x)", "unknown function f"),
        ("W(x + 1)", "unknown function W"),
        ("Log(x)", "write log"),
        (r"3\sqrt{T} + (K + 1", "never closed (column 13)"),
        ("x -", "missing after - (column 4)"),
        ("(x + 1]", "does not match"),
        ("x 2", "operator is missing"),
        ("0,5", "with a point"),
        ("min(x)", "two or more"),
        (r"\sum_t x", "not supported"),
        ("\beta + \frac{1}{2}", r"\beta has lost its backslash"),
        ('"abc".upper()', "syntax error"),
        ("x.real", "syntax error"),
        ("__import__('os')", "syntax error|only a name"),
        ("", "nothing to read"),
        ("x <= 1", "expected one expression"),
        pytest.param("(" * 10_000 + "1" + ")" * 10_000, "limit of 60", id="brackets"),
        pytest.param("2^" * 5_000 + "2", "limit of 150", id="tower"),
        pytest.param("log " * 5_000 + "2", "limit of 150", id="logarithms"),
        pytest.param("x+" * 30_000 + "x", "at most 50,000", id="length"),
    ],
)
def test_refuses_and_says_why(typed, says):
    with pytest.raises(BadInput) as refusal:
        parse_expression(typed)
    assert any(each in str(refusal.value) for each in says.split("|"))


def test_named_variables_are_the_only_ones():
    assert to_text(parse_expression(r"\sqrt{KT}", ["K", "T"])) == "sqrt(K*T)"
    with pytest.raises(BadInput, match=r"write K\*T"):
        parse_expression("sqrt(KT)", ["K", "T"])
    with pytest.raises(BadInput, match="unknown name n: the variables here are K, T"):
        parse_expression("n*T", ["K", "T"])


LEAVES = st.one_of(
    st.fractions(max_denominator=1000).map(Number),
    st.integers(-40, 40).map(lambda exponent: Number(3 * Fraction(10) ** exponent)),
    st.sampled_from([Constant("e"), Constant("pi"), *map(Variable, ["x", "T", "delta", "x_{t+1}", "y_hat_star"])]),
)


def grown(children):
    unary = st.sampled_from(["neg", "sqrt", "log", "log2", "exp", "abs", "ceil", "floor"])
    return st.one_of(
        st.builds(Apply, unary, st.tuples(children)),
        st.builds(Apply, st.sampled_from(["sub", "div", "pow"]), st.tuples(children, children)),
        st.builds(Apply, st.sampled_from(["add", "mul", "min", "max"]), st.tuples(children, children, children)),
    )


def value_of(tree):
    point = {name: Fraction(index + 2, 7) for index, name in enumerate(["x", "T", "delta", "x_{t+1}", "y_hat_star"])}
    try:
        return pytest.approx(float(evaluate(tree, point)), abs=1e-200)
    except (Undefined, Unknown, OverflowError):
        return None


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.recursive(LEAVES, grown, max_leaves=8))
def test_printing_keeps_the_meaning_and_text_keeps_the_tree(built):
    tree = parse_expression(to_text(built))
    assert parse_expression(to_text(tree)) == tree
    typeset = parse_expression(r"\," + to_latex(built), ["x", "T", "delta", "x_{t+1}", "y_hat_star"])
    values = [value_of(each) for each in (built, tree, typeset)]
    assert values[0] is None or (values[0].expected == values[1] and values[0].expected == values[2])
