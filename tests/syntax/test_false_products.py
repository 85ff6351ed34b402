"""Notation that only looks like a product or a power is refused, and its plain neighbours are read."""

import pytest

from verify import BadInput
from verify.syntax.statements import read_typed
from verify.syntax.typed import Typed


@pytest.mark.parametrize(
    ("claim", "given", "says"),
    [
        ("V[X^2] <= V[X]^2", [], "where an integer must"),
        (r"E X^2 \le (E X)^2", [], "--random X"),
        (r"\mathrm{Var}\, W \ge 0", [], "--random W"),
        (r"\ell\{x+y\} \le \ell\{x-y\}", [], "unknown function ell"),
        (r"\ell (x+y) \le \ell (x-y)", [], "unknown function ell"),
        (r"f^{-1}(x+y) \le 1", [], "unknown function f"),
        ("T^2 >= T", ["T >= 2 s"], "a unit"),
        ("T^2 >= T", [r"T \ge 10 ms"], "a unit"),
        ("T^2 >= T", ["T >= 2int"], "a unit"),
        (r"E x^2 \le (E x)^2", [], "--random x"),
        ("Ent[f^2] <= Ent[f]^2", [], "where an integer must"),
        (r"V (x+y) \le V (x-y)", [], "unknown function V"),
        ("K >= T", ["K >= 2 • T >= 1"], "'and' or *"),
        ("x ≤ x^2 [3a]", [], "number of an equation"),
        (r"\begin{gather} x \le y \\ -z \le w \end{gather}", [], "another relation"),
        ("Lt ≤ L", [], "L_t or L*t"),
        (r"R_T^{\mathcal{A}} \ge 0", [], "ambiguous"),
        (r"p \log p/q \ge p - q", [], "log(p/q) or"),
        (r"\sum_{i=1}^n p_i \log p_i/q_i \ge 0", [], "log(p[i]/q[i]) or"),
        ("x <= 3000", ["x <= 2k"], "a unit"),
        ("ln(1+x) ≤ x (3a)", [], "number of an equation"),
        ("ln(1+x) ≤ x (2-1)", [], "number of an equation"),
        ("(i) -x ≤ x", [], "number of an equation"),
        ("ln(1+x) ≤ x -- (3)", [], "number of an equation"),
        (r"\begin{align} x &\le y \\ -z &\le w \end{align}", [], "another relation"),
        ("x + y >= -1", [r"x \ge 0 \quad -1 \le y"], "another relation"),
        ("T1/2 ≤ T", [], "T^(1...)"),
        ("T −1/2 ≤ 1", [], "T^(-1) or T - 1"),
        ("x ≤ 10−3", [], "10^(-3) or 10 - 3"),
        ("(1 + x)−1 ≤ 1", [], "(1 + x)^(-1)"),
        ("e−2x ≤ 1", [], "exp(-2)"),
        ("eλ ≥ 1 + λ", [], "e^λ or e*λ"),
        ("e2x ≥ 1 + 2x", [], "e^(2x...)"),
        ("(1 + x)r ≥ 1 + r x", [], "(1 + x)^r"),
        ("a2 + b2 >= 2ab", [], "a^2 or a_2"),
        ("ηt ≤ η1", ["ηt = 1/√t"], "eta_t or eta*t"),
        ("µ* - µ ≥ 0", [], "µ^* - ..."),
        ("x'x >= 0", [], "transpose"),
        (r"y' \ge 0", ["y = x^3"], "derivative"),
        ("dy/dx >= 0", ["y = x^2"], "derivative"),
        ("D_x x^2 = 2x", [], "derivative"),
        (r"\mathsf{T} \le T", [], "one variable"),
        (r"\mathcal{L} \le \mathscr{L}", [], "one variable"),
        (r"x^{ub} \ge x^{lb}", [], r"x^{\text{ub}}"),
        (r"V^\pi \le V^*", [], "V_pi"),
        (r"\log 1+x \le x", [], "log(1 + ...)"),
        (r"g(y) \ge 0", ["g(x) = x^3", "x >= 0"], "for all real x"),
        ("x^H x >= 0", [], "transpose"),
        ("x^H x <= y^H y", [], "transpose"),
        (r"\frac{\Delta y}{\Delta x} \le 1", ["y <= x"], "increments"),
        ("K*T >= 2", ["K >= 2 v T >= 1"], "write 'or'"),
        ("a^2 <= b", ["a >= 0 ^ b >= 1"], "write 'and'"),
        ("KL[p] >= 0", ["p > 0"], "where an integer must"),
        ("H[q] >= 0", ["q > 0"], "where an integer must"),
    ],
)
def test_is_refused(claim, given, says):
    with pytest.raises(BadInput) as refusal:
        read_typed(Typed(claim, tuple(given)))
    assert says in str(refusal.value)


@pytest.mark.parametrize(
    ("claim", "given", "meant"),
    [
        ("λx + (1 − λ)y ≤ 1", ["0 ≤ λ ≤ 1"], "lambda*x + (1 - lambda)*y <= 1"),
        ("ln(x) ≤ x−1", [], "log(x) <= x - 1"),
        (r"\sigma (1+x) \le 2\sigma", [], "sigma*(1 + x) <= 2*sigma"),
        (r"x^{ab} \ge 1", ["a, b > 0"], "x^(a*b) >= 1"),
        (r"a \le \sqrt{a} (2a)", [], "a <= sqrt(a)*(2*a)"),
        (r"E X \ge 0", ["E > 0"], "E*X >= 0"),
        (r"\log x/x \le 1", [], "log(x)/x <= 1"),
        (r"\sum_{t=1}^T \nabla_t^\top x \le 1", [], "sum(dot(nabla[t], x) for t in 1..T) <= 1"),
        (r"\sum_{t=1}^T \|\nabla_t\| \le T", [r"\|\nabla_t\| \le 1"], "sum(norm(nabla[t]) for t in 1..T) <= T"),
        ("x-1 + y ≤ 2", [], "x - 1 + y <= 2"),
        (r"T \ge 2", [r"T \ge 2K", r"T \ge 2SA"], "T >= 2"),
        (r"d (1+x) \le d (1+y)", [], "d*(1 + x) <= d*(1 + y)"),
        (r"\nabla_t^\top (x - u) \le 1", [], "dot(nabla_t, x - u) <= 1"),
        (r"\ell^\top (p - q) \le \ell^\top (p - u)", [], "dot(ell, p - q) <= dot(ell, p - u)"),
        (r"g^\top(x - u) \le 1", [], "dot(g, x - u) <= 1"),
        ("n >= k", ["n >= 2k"], "n >= k"),
    ],
)
def test_is_read(claim, given, meant):
    assert read_typed(Typed(claim, tuple(given))).statement.claim == meant
