"""Steps with suprema, ranges, integrals, norms and matrices, each beside false steps of the same shape."""

import re

import pytest

MATRICES = r"Let $A, B, C \in \mathbb{R}^{d \times d}$ and $X \in \mathbb{R}^{n \times d}$. "


@pytest.fixture
def step(last_link):
    def run(words, link):
        setting = MATRICES * bool(re.search(r"(?<!{)[AB]|{A\^|X\^", words + link))
        proof = rf"\begin{{proof}} {words} Hence \[ {link}. \] \end{{proof}}"
        return last_link(rf"{setting} \begin{{theorem}} It holds. \end{{theorem}} {proof}")[0]

    return run


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("", r"\sup_{f \in F} a(f) - \sup_{f \in F} b(f) \le \sup_{f \in F} (a(f) - b(f))"),
        ("", r"|\sup_{x \in X} f(x) - \sup_{x \in X} g(x)| \le \sup_{x \in X} |f(x) - g(x)|"),
        ("", r"\sup_{x \in X} (-f(x)) = -\inf_{x \in X} f(x)"),
        ("", r"\sup_{x \in X} \inf_{y \in Y} f(x,y) \le \inf_{y \in Y} \sup_{x \in X} f(x,y)"),
        (r"Let $x^* \in \arg\min_{x \in X} f(x)$ and $y \in X$.", r"f(x^*) \le f(y)"),
        (r"Let $x^* = \arg\max_{x \in X} f(x)$.", r"\max_{x \in X} f(x) - f(y) = f(x^*) - f(y)"),
        (r"Let $I_t \in \arg\max_{i \in [K]} U_{i,t}$.", r"U_{1,t} \le U_{I_t,t}"),
        (r"We know that $b_t \le 1$ for all $t$.", r"\liminf_{t \to \infty} b_t \le 1"),
        (
            r"Let $\gamma \in (0,1)$.",
            r"\sum_{t=0}^\infty \gamma^t r_t = r_0 + \gamma \sum_{t=0}^\infty \gamma^t r_{t+1}",
        ),
        (r"Let $\gamma \in (0,1)$.", r"\sum_{t=h}^\infty \gamma^t = \frac{\gamma^h}{1-\gamma}"),
        ("", r"\sum_{h \in H} 2 e^{-n} = 2 |H| e^{-n}"),
        (r"Let $S \subseteq U$ and $x_a \ge 0$.", r"\sum_{a \in S} x_a \le \sum_{a \in U} x_a"),
        ("", r"\sum_{a \in S \cup U} x_a^2 \le \sum_{a \in S} x_a^2 + \sum_{a \in U} x_a^2"),
        ("", r"\int_0^\infty f(t) dt = \int_0^1 f(t) dt + \int_1^\infty f(t) dt"),
        (r"Let $a > 0$.", r"\int_0^\infty e^{-a x} dx = \frac1a"),
        ("", r"\int_0^1 t f(t) dt \le \int_0^1 |f(t)| dt"),
        ("", r"\int_0^1 L t \|x - y\|^2 dt = \frac{L}{2} \|x-y\|^2"),
        ("", r"|\int_0^1 f(t) dt| \le \int_0^1 |f(t)| dt"),
        (
            r"We have $X \zeta = 0$, for $X \in \mathbb{R}^{n \times d}$.",
            r"\|y\|^2 + 2 \langle A y, X \zeta \rangle = \|y\|^2",
        ),
        (
            r"We have $x_{t+1} = x_t - \eta g_t$.",
            r"f(x_{t+1}) - \langle g_t, x_{t+1} - x_t\rangle = f(x_t - \eta g_t) + \eta \|g_t\|^2",
        ),
        ("", r"\|\sum_{t=1}^T g_t\| \le \sum_{t=1}^T \|g_t\|"),
        (r"We know $\|g_t\|_* \le G$ and $\|x_t - u\| \le D$.", r"\sum_{t=1}^T \langle g_t, x_t - u\rangle \le T G D"),
        ("", r"\|x - y\|_A = \|y - x\|_A"),
        ("", r"|Q(s,a) - R(s,a)| \le \|Q - R\|_\infty"),
        ("", r"\langle g, x - z \rangle \le \|g\|_* (\|x - y\| + \|y - z\|)"),
        ("", r"\|A x\| \le \|A\|_{op} \|x\|"),
        ("", r"\|x\|_A^2 \ge \lambda_{\min}(A) \|x\|_2^2"),
        ("", r"\operatorname{tr}(A x x^\top) = x^\top A x"),
        ("", r"\det(A B) = \det(A) \det(B)"),
        ("", r"A + x x^\top = A^{1/2} (I + A^{-1/2} x x^\top A^{-1/2}) A^{1/2}"),
        ("", r"\det(A + x x^\top) = \det(A) (1 + \|x\|_{A^{-1}}^2)"),
        (
            r"Let $V = \lambda I + X^\top X$, $y = X \theta + \eta$ and $\hat\theta = V^{-1} X^\top y$.",
            r"\hat\theta - \theta = V^{-1} X^\top \eta - \lambda V^{-1} \theta",
        ),
        ("", r"\|A - B\|_F^2 = \|A\|_F^2 - 2 \operatorname{tr}(A^\top B) + \|B\|_F^2"),
        ("", r"A^{-1} - B^{-1} = A^{-1} (B - A) B^{-1}"),
        (r"We know $A \succeq B$.", r"\|x\|_A^2 \ge \|x\|_B^2"),
        ("", r"\|A^{-1} y\|_A = \|y\|_{A^{-1}}"),
        ("", r"A + x x^\top \succeq A"),
        ("", r"\delta^\top A \delta + \eta^\top \eta = \|\delta\|_A^2 + \|\eta\|^2"),
        ("", r"\sum_{t=1}^T (x^\top a_t)^2 = x^\top (\sum_{t=1}^T a_t a_t^\top) x"),
    ],
)
def test_what_follows(step, words, link):
    assert step(words, link).status == "follows"


@pytest.mark.parametrize(
    ("words", "link", "conditions"),
    [
        (
            r"Let $a_t = \arg\max_{a \in \mathcal{A}} U_t(a)$.",
            r"U_t(a^*) - \mu(a_t) \le U_t(a_t) - \mu(a_t)",
            ("a_star in ⟦\\mathcal{A}⟧",),
        ),
        ("", r"\sum_{d=0}^{D} n_d = \sum_{d=0}^{d_0-1} n_d + \sum_{d=d_0}^{D} n_d", ("d[0] >= 0", "D >= d[0] - 1")),
        ("", r"\sum_{a \in U} x_a = \sum_{a \in S} x_a + \sum_{a \in U \setminus S} x_a", ("⟦S⟧ is a subset of ⟦U⟧",)),
        ("", r"\int_1^T \frac{1}{\sqrt{x}} dx = 2 \sqrt{T} - 2", ("T >= 1",)),
        (r"We have $u \le v$.", r"\phi(u) + 1 \le \phi(v) + 1", ("phi(·) is increasing",)),
        (r"We know $u \le w$.", r"(V - W) u \le w (V - W)", ("V - W >= 0",)),
        ("", r"x^\top A x \le \lambda_{\max}(A) \|x\|^2", ("A in ⟦the symmetric matrices⟧",)),
        (
            r"Let $\|\cdot\|$ be a norm with dual $\|\cdot\|_\star$.",
            r"\|x+y\|^2 + \|x-y\|^2 = 2\|x\|^2 + 2\|y\|^2",
            ("‖·‖ is the Euclidean norm",),
        ),
        ("", r"x = x^+ - x^-", ("x^+ and x^- are the positive and negative parts of x",)),
    ],
)
def test_what_needs_a_condition(step, words, link, conditions):
    outcome = step(words, link)
    assert (outcome.status, outcome.conditions) == ("conditional", conditions)


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("", r"\sup_{f \in F} a(f) - \sup_{f \in F} b(f) \ge \sup_{f \in F} (a(f) - b(f))"),
        ("", r"|\sup_{x \in X} f(x) - \sup_{x \in X} g(x)| \le \sup_{x \in X} (f(x) - g(x))"),
        ("", r"\sup_{u} \mathbb{E}_v[g(u,v)] \ge \mathbb{E}_v[\sup_u g(u,v)]"),
        ("", r"\sup_{x \in X} \inf_{y \in Y} f(x,y) \ge \inf_{y \in Y} \sup_{x \in X} f(x,y)"),
        ("", r"\sup_{x \in X} \sum_{t=1}^T f_t(x) \ge \sum_{t=1}^T \sup_{x \in X} f_t(x)"),
        (r"We know that $f(x) < 1$ for all $x \in X$.", r"\sup_{x \in X} f(x) < 1"),
        (r"Let $a_t = \arg\max_{a \in \mathcal{A}} U_t(a)$.", r"U_{t+1}(a^*) \le U_{t+1}(a_t)"),
        ("", r"\sup_{x \in X} (-2 f(x)) \le -2 \sup_{x \in X} f(x)"),
        (r"We have $u \le v$.", r"\phi(u) \ge \phi(v)"),
        (r"We have $u \le v$.", r"\phi(u) = \phi(v)"),
        (r"The function $g$ is decreasing and $u \le v$.", r"g(u) \le g(v)"),
        ("", r"\int_{-1}^1 \frac{1}{x^2} dx = -2"),
        ("", r"\int_0^\infty e^{x} dx = -1"),
        ("", r"\int_0^\infty f(t) dt = \int_0^2 f(t) dt + \int_1^\infty f(t) dt"),
        ("", r"\int_0^2 t f(t) dt \le \int_0^2 |f(t)| dt"),
        ("", r"\int_1^\infty \frac{1}{\sqrt{x}} dx = -2"),
        ("", r"\int_1^0 t^2 dt \ge 0"),
        (r"Let $t \in [0,1]$.", r"t^2 x = t x"),
        (r"Let $x_t \ge 0$.", r"\sum_{t \in S} x_t \ge \sum_{t=1}^T x_t"),
        (r"Let $S \subseteq U$ and $x_a \ge 0$.", r"\sum_{a \in S} x_a \ge \sum_{a \in U} x_a"),
        ("", r"\sum_{a \in S \cup U} x_a = \sum_{a \in S} x_a + \sum_{a \in U} x_a"),
        (r"Let $\gamma \in (0,1)$.", r"\sum_{t=0}^\infty \gamma^t r_t = r_0 + \sum_{t=0}^\infty \gamma^t r_{t+1}"),
        ("", r"\sum_{t=1}^n x_t^2 \le \sum_{t=1}^m x_t^2"),
        (r"We know $u \le w$ and $V < W$.", r"(V - W) u \le w (V - W)"),
        (r"We know $u \le w$.", r"(V - W) u \ge w (V - W)"),
        ("", r"\mu \le \mu^+"),
        ("", r"x = x^+ + x^-"),
        ("", r"(x^+)^\top A x^+ = (x^+)^\top A x^-"),
        (r"Let $x^+ = x - \eta g$.", r"x^+ + g^2 \ge x"),
        ("", r"\|x - y\|_* = \|x + y\|_*"),
        ("", r"|\langle x, y \rangle| \le \|x\|_\infty \|y\|_\infty"),
        ("", r"\|x + y\|_*^2 + \|x - y\|_*^2 = 2 \|x\|_*^2 + 2 \|y\|_*^2"),
        ("", r"|Q(s,a) - R(s,b)| \le \|Q - R\|_\infty"),
        ("", r"\|2 x\|_0 = 2 \|x\|_0"),
        ("", r"\|f + g\|_{L_1}^2 + \|f - g\|_{L_1}^2 = 2 \|f\|_{L_1}^2 + 2 \|g\|_{L_1}^2"),
        ("", r"\|\int_1^0 g(t) dt\|_* \le \int_1^0 \|g(t)\|_* dt"),
        ("", r"\|A x\| \ge \|A\|_{op} \|x\|"),
        ("", r"\|x\|_A^2 \le \lambda_{\min}(A) \|x\|_2^2"),
        ("", r"\|x\|_{A^{-1}}^2 \le \frac{1}{\lambda_{\max}(A)} \|x\|^2"),
        ("", r"\operatorname{tr}(A B C) = \operatorname{tr}(B A C)"),
        ("", r"\det(X^\top X) = \det(X X^\top)"),
        ("", r"\det(A + x x^\top) = \det(A) (1 + \|x\|_{A}^2)"),
        ("", r"\det(A - x x^\top) = \det(A) (1 + \|x\|_{A^{-1}}^2)"),
        (
            r"Let $V = \lambda I + X^\top X$, $y = X \theta + \eta$ and $\hat\theta = V^{-1} X^\top y$.",
            r"\hat\theta - \theta = V^{-1} X^\top \eta + \lambda V^{-1} \theta",
        ),
        ("", r"A^{-1} - B^{-1} = A^{-1} (A - B) B^{-1}"),
        (r"We know $A \succeq B$.", r"\|x\|_{A^{-1}}^2 \ge \|x\|_{B^{-1}}^2"),
        ("", r"A - x x^\top \succeq A"),
        ("", r"(A + B)^2 = A^2 + 2 A B + B^2"),
        ("", r"\operatorname{tr}(A B) = \operatorname{tr}(A^\top B)"),
        ("", r"(A B)^\top = A^\top B^\top"),
        ("", r"\|A\|_F \le \|A\|_{op}"),
        ("", r"\det(2 A) = 2 \det(A)"),
        ("", r"x y^\top = y x^\top"),
        ("", r"(A B)^{-1} = A^{-1} B^{-1}"),
        ("", r"A^2 \succeq 0"),
        ("", r"\|A x\| = \|A^\top x\|"),
        ("", r"(2 C) B = B (2 C)"),
        ("", r"(A^2)^{1/2} = A"),
    ],
)
def test_what_is_false(step, words, link):
    assert step(words, link).status in ("open", "suspect")


def test_a_letter_that_is_a_matrix_elsewhere_can_be_a_number(step):
    words = r"The Laplacian is $L \in \mathbb{R}^{d \times d}$."
    assert step(words, r"\|x\|^2 + L^2 \ge \|x\|^2").status == "follows"


def test_a_positive_number_is_no_vector(step):
    assert step(r"Let $\lambda \in \mathbb{R}^+$.", r"\lambda \|x\| \ge 0").status == "follows"
