"""Texts that invite a guess. Each gets its usual meaning, or a refusal that says what to write."""

import pytest

import verify
from verify import BadInput
from verify.syntax.statements import read_typed
from verify.syntax.typed import Typed


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("K >= T", ["K >= 2 & T >= 1"], "refuted"),
        ("x^+ + 1 <= x", [], "refuted"),
        ("x >= 0", ["cbrt(x) <= 1"], "refuted"),
        ("x >= 0", [r"\sqrt[5]{x} \le 1"], "refuted"),
        (r"\begin{alignat}{2} \ln(1+x) &\le x \end{alignat}", ["x > -1"], "proved"),
        (r"\eta_{t+1} \le \eta_t", [r"\eta_t = 1/\sqrt{t}"], "proved"),
        ("T^2 >= T", ["T >= 1 integer"], "proved"),
        (r"\Delta^{\text{opt}} \ge 0", [r"\Delta \ge 1"], "refuted"),
        ("x² + y² ≥ 2xy", [], "proved"),
        ("γ0 >= 1", ["gamma0 >= 1"], "proved"),
    ],
)
def test_gets_the_verdict_of_its_usual_meaning(claim, given, verdict):
    assert verify.prove(claim, given=given).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given", "says"),
    [
        ("E[X^2] <= E[X]^2", [], "--random X"),
        ("𝔼[X^2] <= 𝔼[X]^2", [], "--random X"),
        (r"\ell\left(x+y\right) \le \ell\left(x\right)+\ell\left(y\right)", [], "unknown function ell"),
        (r"c(\alpha) \ge 1", [r"c = 2\alpha"], r"write c*(\alpha) for the product"),
        (r"n_k(t) - n_k(s) \ge 0", [r"n_k \ge 1", r"t \ge s"], "write n_k*(t) for the product"),
        (r"\Gamma(n) \le n^n", ["n >= 1"], "unknown function Gamma"),
        (r"\|A\|_2 \le 1", [r"\sigma_{\max}(A) \le 1", r"A \succ 0"], "unknown function sigma_max"),
        ("KL(p, q) >= 0", ["KL(p, q) <= 1"], "unknown function KL"),
        (r"\{x\} < 1", [], "x or x - floor(x)"),
        (r"[n/2] \le n", [], "n/2 or floor(n/2)"),
        ("n!=n*(n-1)!", [], "! = or ≠"),
        (r"\nu \le 1", ["v <= 1"], "one spelling"),
        ("K >= T", ["K >= 2 T >= 1"], "2 and T or 2*T"),
        ("K >= T", ["K >= 2\nT >= 1"], "2 and T or 2*T"),
        ("x > 0", [r"x > 1 \wedge y > 0"], "'and' or min(a, b)"),
        ("x <= 1", ["0 <= x^2, y^2 <= 1"], "0 <= x^2 <= 1 and"),
        (r"\phi \le \varphi", [], "would be one variable"),
        ("ε ≤ ϵ", [], "would be one variable"),
        (r"\ell \le 1", ["l <= 1"], "one spelling"),
        ("x ≤ х", [], "CYRILLIC"),
        (r"\mathbf{x} \le x", [], "would be one variable"),
        ("ln(1 + x) ≤ x, (3)", [], "number of an equation"),
        ("ln(1 + x) ≤ 2 (3)", [], "number of an equation"),
        ("log(1+x) ≥ x − x2", [], "x^2 or x_2"),
        ("(1+x)2 ≥ 0", [], "an operator is missing"),
        ("T^2 >= T", ["T >= 1 always"], "the word always"),
        (r"x \le y \quad \text{(by Jensen)}", [], "the word by"),
        (r"\frac{d}{dx} x^2 = 2x", [], "derivative"),
        (r"\log T/\delta^2 \ge 0", [], "log(T/delta^2) or log(T)/delta^2"),
        ("δp^2 >= 0", [], "delta*p or the one name deltap"),
        (r"x^T y \le 1", [], r"write ^\top"),
        (r"x'y \le 1", [r"x, y \in \mathbb{R}^d"], "a transpose is written"),
        (r"U^+ \ge 0", [], "max(U, 0) or"),
        (r"2{a + b} \ge 0", [], "braces are not printed"),
        (r"x_i + x_j \ge 0", [r"x_i \ge 0"], "for all i"),
        (r"x_{t+1} \le 1", [r"x_t \le 1", r"x_{t+1} \le 2 x_t"], "at t + 1 too"),
        (r"\sum_{k=1}^n a_k \le 2", [r"a_n \le 1/n^2"], "for all n"),
        (r"\sum_{t=1}^T a_t \ge 0", [r"a \ge 0"], "with and without an index"),
        (r"\sum_t a_t \ge 0", [], "range of t is not plain"),
        (r"\sum_{t=1}^T a_t - b_t + c \ge 0", [], "add brackets"),
        (r"\prod_{t=1}^T (1-\eta_t) x \le 1", [], "or prod(1 - eta[t] for t in 1..T)*x"),
        (r"\ln \sum_{i=1}^n e^{x_i}/n \ge 0", [], "or sum(exp(x[i]) for i in 1..n)/n"),
        (r"\max_{x \in [0,1]} x(1-x) \le 1/8", [], "over real numbers"),
        (r"1 + 2 + 4 + \dots + n \ge n", [], "write the general term"),
        (r"\|A\| \le 1", [r"A \in \mathbb{R}^{d \times d}"], r"\|A\|_2 or \|A\|_F"),
        (r"\|Ax\| \le \|x\|", [], "say what A is"),
        (r"\|x\|_1 \le \sqrt{n} \|x\|_2", [], "x in R^n"),
        (r"g \cdot x \le \|x\|", [], "compares a vector with a number"),
        (r"\|g\|_* \le 1", [], "name the dual norm"),
        (r"\lambda_{\max}(AB) \le 1", [r"A, B \succeq 0"], "symmetric"),
        (r"f(y) \ge 0", [r"f(x) \ge 0"], "for all real x"),
        (r"F(x) \le 1", [r"F: \mathbb{R}^d \to \mathbb{R}^d"], "its values are numbers"),
        (r"f(x) \le 1", ["f is convex on K"], "cannot read"),
        ("T = o(T^2)", [], "little o"),
        (r"\log(1+x) \le x, \quad x > -1", [], "x > -1 looks like a condition"),
        (r"\log T \le T \qquad T \in [1, \infty)", [], "1 <= T looks like a condition"),
        ("|2|x| - 1| <= 1", [], "bars are ambiguous"),
        (r"R \le \sqrt{T lnT}", [], "l times n"),
        ("0,5 <= x", [], "comma inside a number"),
        ("$(2e-1)x <= 1$", [], "ambiguous"),
        (r"\log{T}^2 \le T", [], "log(x)^2 or log(x^2)"),
        ("x <= y + z    (12)", [], "number of an equation"),
        (r"\sum_{i=1}^n a_{(i)} \ge 0", [], "order statistic"),
        (r"\sum_{t=1}^T \ell_{ta} \ge 0", [], "t,a or"),
        (r"\sum_{k=1}^n a_k \le 2", ["a_n = 0"], "for all n"),
        (r"\forall t \le T \; \exists i \le K: a_{t,i} \ge 0", [], "with a colon"),
        ("n^2 = O(2^n)", [r"n \to \infty"], "limits are not supported"),
        (r"1/\sum_{n=1}^\infty a_n < \infty", [], "by itself"),
        (r"x^2 \ne 2", [r"x \in \mathbb{Q}"], "expected an interval"),
        (r"x \le 1 \text{ with probability } \ge 1 - \delta", [], "state a probability"),
        ("1 − x ≤ e−x", [], "exp(-x) or e - x"),
        ("(1 − 1/n)n ≤ 1/e", [], "(1 − 1/n)^n or"),
        ("xt+1 ≤ xt", [], "x_{t+1} or xt + 1"),
        ("x_T <= 1", ["x_t = x_t-1/2"], "x_{t-1} or x_t - 1"),
        (r"\log^{(2)} T \le T", [], "log(log(...))"),
        ("exp(x) = 1 + x + O(x^2)", [], "small or large x"),
        ("a = b - O(c)", [], "one side or from both"),
        ("f(y) <= 1", ["0 <= f(x) <= 1", "f is convex"], "for all real x"),
        (r"\sum_{t=1}^T \|\nabla f_t(x_t)\| \le T", [r"\|\nabla f_t(x)\| \le 1"], "for all real x:"),
        (r"\|v - u\| \le D", [r"\|x - y\| \le D", r"x, y, u, v \in K"], "for all real x"),
        (r"f(x) \ge f^*", ["f is convex"], "say what f_star is"),
        (r"\sum_{t=1}^T \eta \le 2\sqrt{T}", [r"\eta = 1/\sqrt{t}"], "t is the index of a sum"),
        (r"\sum_{t=1}^T \eta t \le T", [r"\eta t \le 1"], "t is the index of a sum"),
        (r"\sum_{t=1}^T \ell^t_i \le T", [r"\ell^t_i \in [0,1]"], "ell^{(t)} for an index"),
        (r"\sum_{t \in \mathbb{N}} 2^{-t} \le 1", ["T >= 1"], "t >= 0 or t >= 1"),
        (r"\langle e_i, x \rangle = x_i", [r"x \in \mathbb{R}^d"], "basis vector"),
        (r"\exists x \ge 0: x^2 = 2", [], "name the value"),
        (r"\bigcup_{i=1}^n a_i \le 1", [], "union or an intersection"),
        (r"a_{12} \le 1", [r"a_{i,j} \le 1"], "add 'for all i, j'"),
        (r"a_{1,2} \le 1", [r"a_{ij} \le 1"], "add 'for all i, j'"),
        (r"a_{1,2} \le a_{12}", [], "use one spelling"),
        ("pnorm(1, 1/0) == 1", [], "norm of a number"),
        ("1 + 1/2 + ... + 1/2^n <= 2", [], "write the general term"),
        ("1 + 1/2 + ... + 1/n! <= 2", [], "write the general term"),
        ("2 + ... + 2n = n*(n + 1)", [], "write the general term"),
        ("a_n + ... + a_1 <= n", ["a_i <= 1"], "from 1 up to n"),
        ("a_H <= 1", [r"a_h \le 1 \text{ for } h = H, \dots, 1"], "from 1 up to H"),
        (r"\sum_{t=1}^T a_t \le T", [r"a_T \le \dots \le a_1 \le 1"], "from 1 up to T"),
        (r"\prod_{s=t}^0 a_s \le 1", [], "from 0 up to t"),
        (r"\log \sum_{i=1}^K e^{x_i} - x_i \ge 0", [], "add brackets"),
        (r"\sum_{t=1}^T a_t \max_{i \le K} b_i - c_t \le 0", [], "add brackets"),
        (r"\sum_{2k \le n} a_k \le n", [], "what the index is"),
        (r"\sum_{i+j=n} a_i a_j \le n", [], "what the index is"),
        (r"\ln(1 + 1/n)^n \le 1", [], "(log(x))^n or log(x^n)"),
        ("R <= 2", ["R <= 1/eta + eta whenever eta > 0"], "for all real"),
        ("a = n + O(1) - 1", [], "one side or from both"),
        ("a = exp(n + O(1))", [], "one side or from both"),
        (r"n = 1 + \Theta(n)", [], "write O or Omega"),
        (r"n \le \Theta(n)", [], "write O or Omega"),
        (r"\sum_{t=1}^T \|g_t\|_t^2 \le T", [], "may name a norm"),
        (r"\|g\|_\psi \le \|g\|_2", [], "may name a norm"),
    ],
)
def test_is_refused_with_advice(claim, given, says):
    with pytest.raises(BadInput) as refusal:
        read_typed(Typed(claim, tuple(given)))
    assert says in str(refusal.value)


@pytest.mark.parametrize(
    ("claim", "given", "says"),
    [
        (r"\mathbb{E}(X - \mu)^2 \ge 0", [], r"E[(X - \mu)^2] or (E[X - \mu])^2"),
        (r"\mathbb{E}_t[X] \le 1", [], "filtrations"),
        (r"\mathbb{E}[X \mid \mathcal{F}_t] \le 1", [], "filtrations"),
        ("E[X] <= 1", [r"X \sim N(0, 1)"], "distributions"),
        ("E[X] <= 1", ["X and Y are independent"], "independence"),
        ("E[(X - Y)^2] >= Var(X)", [], "--random Y"),
        ("E[X] <= 1", ["P(X > t) <= exp(-t)", "t > 0"], "for all real t"),
        (r"\mathbb{E}\left(\sum_{i=1}^n X_i\right)^2 \le n", [], r"E[(\sum_{i=1}^n X_i)^2] or"),
        (r"\mathbb{E}(X - a)_+ \le 1", [], "E[(X - a)_+] or (E[X - a])_+"),
        ("E[X | Y, X > 0] <= 1", [], "random variables or one event"),
        (r"\|X\|_2^2 = E[X^2]", ["X in R"], "E[|X|^p]"),
    ],
)
def test_what_would_be_ignored_about_random_variables_is_refused(claim, given, says):
    with pytest.raises(BadInput) as refusal:
        read_typed(Typed(claim, tuple(given), random=("X",)))
    assert says in str(refusal.value)


@pytest.mark.parametrize(
    ("condition", "meant"),
    [
        (r"\mathrm{Var}(X) = 1", "Var(X) == 1"),
        ("Cov(X, X) = E[X]", "Cov(X, X) == E(X)"),
        ("P(X > 0) = 1", "P(X > 0) == 1"),
        ("tr(A) = det(A)", "trace(A) == det(A)"),
        (r"\lambda_{\min}(A) = 1", "eigmin(A) == 1"),
    ],
)
def test_an_equation_does_not_define_an_operator(condition, meant):
    assert read_typed(Typed("E[X] <= 1", (condition,), random=("X",))).statement.given[0] == meant


@pytest.mark.parametrize(
    ("claim", "meant"),
    [
        (r"E \sum_{t=1}^T X_t - b_t \le 0", "E(sum(X[t] - b[t] for t in 1..T)) <= 0"),
        (
            r"\max_{i \le K} \sum_{t=1}^T X_{t,i} - b_t \le 0",
            "max(sum(X[t, i] - b[t] for t in 1..T) for i in 1..K) <= 0",
        ),
        ("X >= 1 + 1/2 + ... + 1/(2^n - 1)", "X >= sum(1/i for i in 1..2^n - 1)"),
    ],
)
def test_a_sum_keeps_its_terms(claim, meant):
    assert read_typed(Typed(claim, random=("X",))).statement.claim == meant


def test_an_ambiguity_carries_its_place_and_its_readings():
    with pytest.raises(BadInput) as refusal:
        read_typed(Typed("x <= 1", ("x > 0", "x <= 3 + 1/2T")))
    assert str(refusal.value).startswith("in condition 2: 1/2T is ambiguous: write 1/(2*T) or (1/2)*T (column 10)")


@pytest.mark.parametrize(
    ("claim", "given", "says"),
    [
        pytest.param("x " * 300 + "<= 1", [], "limit of 200", id="factors"),
        pytest.param(r"\sum_{t=1}^T a_t + " * 101 + r"1 \le 1", [], "limit of 100", id="sums"),
        pytest.param("x <= " * 1_001 + "1", [], "limit of 1,000", id="relations"),
        pytest.param(r"\sum_{t=1}^T a_t \le 1", [f"a_t <= {n}" for n in range(61)], "limit of 60", id="free indices"),
        pytest.param("+".join(f"a_{{T+{n}}}" for n in range(101)) + "<= 1", ["a_t > 0"], "limit of 100", id="entries"),
    ],
)
def test_input_past_a_limit_is_refused(claim, given, says):
    with pytest.raises(BadInput, match=says):
        read_typed(Typed(claim, tuple(given)))


@pytest.mark.parametrize(("least", "start"), [("T >= 2", 3), ("T >= 1", 1)])
def test_a_recursion_starts_after_its_first_value_unless_earlier_entries_are_claimed(least, start):
    given = read_typed(Typed("x_T <= 1", ("x_2 <= 1", "x_t = x_{t-1}^2 + 2", least))).statement.given
    assert given[1] == f"all(x[t] == x[t - 1]^2 + 2 for t in {start}..T)"
