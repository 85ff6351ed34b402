"""False steps that would be proved if a term or a premise were taken for more than it says."""

import pytest

LINK = r"u + 1 \le v + 2"


@pytest.fixture
def outcome(last_link):
    def run(words, link, lemma="It holds."):
        proof = rf"\begin{{proof}} {words} Hence \[ {link}. \] \end{{proof}}"
        theorems = rf"\begin{{theorem}}\label{{lem}} {lemma} \end{{theorem}} \begin{{theorem}} So. \end{{theorem}}"
        return last_link(theorems + proof)[0]

    return run


@pytest.fixture
def status(outcome):
    return lambda *arguments: outcome(*arguments).status


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("", r"\sup_{x \in X} x_1 \le \inf_{x \in X} x_1"),
        ("", r"\sum_{x \in X} x_1 = |X| x_1"),
        ("Define $f(x) = x_1$.", r"\sum_{x \in X} f(x) \sum_{x \in X} f(x) = |X| \sum_{x \in X} f(x)^2"),
        ("", r"\sup_{\pi} R_T \le \inf_{\pi} R_T"),
        ("", r"\int_0^1 f g \, dx = (\int_0^1 f \, dx) (\int_0^1 g \, dx)"),
        (r"We know that $f(x) \ge \sin x$ for all $x$.", r"f(y) + 1 \ge \sin x"),
        (r"We know that $f(x) \ge x_1$ for all $x$.", r"f(y) + 1 \ge x_1"),
    ],
)
def test_what_depends_on_a_bound_variable_is_no_constant(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("", r"\sum_{a \in \mathcal{A}} a = \frac{|\mathcal{A}| (|\mathcal{A}| + 1)}{2}"),
        ("", r"\sum_{i \in \mathcal{S}} x_i = \sum_{i=1}^{|\mathcal{S}|} x_i"),
        ("", r"\max_{i \in \mathcal{S}} i \le |\mathcal{S}|"),
    ],
)
def test_the_members_of_a_set_are_not_1_2_and_so_on(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("", r"\sum_{t=1}^\infty \lim_{n \to \infty} a_{n,t} = \lim_{n \to \infty} \sum_{t=1}^\infty a_{n,t}"),
        (r"Let $x_t > 0$.", r"\prod_{t=1}^\infty x_t > 0"),
        (r"Let $u \le 0$.", r"-1 \lesssim u"),
        ("", r"\int_0^T X_t^2 dW_t \ge 0"),
        ("", r"\log(2^T) = \tilde{O}(1)"),
        ("", "u + O(T) - O(T) = u"),
        ("Let $b_t > 0$.", r"\sum_{t=1}^\infty (b_t - b_{t+1}) < b_1"),
        ("", r"\frac{d}{dx} f(x) g(x) = g(x) \frac{d}{dx} f(x)"),
        (r"We know $b_n \le 1$ for all $n \le N$.", r"\lim_{n \to \infty} b_n \le 1"),
    ],
)
def test_limits_and_orders_are_no_numbers(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"We know $\mathbb{E}_i[N_i] \le 1$.", r"\mathbb{E}[N_i] \le 1"),
        ("", r"\mathbb{E}[\epsilon X] \mathbb{E}[Y] = \mathbb{E}[\epsilon Y] \mathbb{E}[X]"),
        ("", r"\overline{x^2} = \bar{x}^2"),
        ("", r"\mathbb{E}(X)^2 = \mathbb{E}[X^2]"),
    ],
)
def test_expectations_differ(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"Let $x = \Pi_K^{A}(y)$ and $u \in K$.", r"\|x - u\|^2 \le \|y - u\|^2"),
        ("", r"\|p + q\|_{TV}^2 + \|p - q\|_{TV}^2 = 2 \|p\|_{TV}^2 + 2 \|q\|_{TV}^2"),
        (r"Let $x \in \mathbb{R}^d$.", r"\sum_{i=1}^k x_i^2 = \|x\|^2"),
        (
            r"Let $x \in \mathbb{R}^d$ and $y \in \mathbb{R}^n$.",
            r"\|x\|_1 + \|y\|_1 \le d \|x\|_\infty + d \|y\|_\infty",
        ),
        ("Let $M$ be a matrix.", r"\langle M x, y \rangle = \langle x, M y \rangle"),
        ("", r"\operatorname{tr}(I_n) = \operatorname{tr}(I_d)"),
        ("", r"\lambda_{\min}(A - B) = -\lambda_{\min}(B - A)"),
        ("", r"x^\top I(\theta) x = x^\top x"),
        ("", r"\sum_{t=1}^T I_t x_t x_t^\top = \sum_{t=1}^T x_t x_t^\top"),
        (r"Let $A, B \in \mathbb{R}^{d \times d}$.", r"\mathbb{E}[A] \mathbb{E}[B] = \mathbb{E}[B] \mathbb{E}[A]"),
    ],
)
def test_vectors_and_matrices_keep_their_kinds(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"The function $f$ is increasing in its first argument, and $u \le v$.", r"f(w, u) \le f(w, v)"),
        ("The gap between $u$ and $v$ is positive.", "|v| = v"),
        ("The function $f$ is convex or concave.", r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"),
        (r"We know that $\nabla^2 f$ is $L$-Lipschitz.", r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|"),
        ("We know that $f(x^2)$ is convex.", r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"),
        (r"We know that $f$ is $\alpha$-concave.", r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle"),
    ],
)
def test_a_quality_is_taken_as_it_is_said(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"We know that $b_t \le 1$ for all $t \le T$.", r"b_{T+1} \le 1"),
        (r"We know that $b_t \le 1$ for all $t > 1$.", r"b_1 \le 1"),
        (r"We know that $b_t \le 1$ for some $t$.", r"\sum_{t=1}^T b_t \le T"),
        (r"We know that $X \le 1$ in expectation.", r"X^3 \le 1"),
        (r"We have \[ u \le v \] or \[ v \le 0. \]", r"u + 1 \le v + 2"),
        (r"We know $x_t > 0 \implies y_t > 0$ for some $t$.", r"\mathbb{1}\{x_1 > 0\} \le \mathbb{1}\{y_1 > 0\}"),
        ("We know that $f(x) = 0$.", "f(y) + 1 = 1"),
        (r"We know that $\mu_i \le \mu_j$.", r"\mu_j - \mu_i \le 0"),
        ("", r"H(X \mid Y) = H(X, Y)"),
        (r"We have \[ u \overset{?}{\le} v. \]", r"u + 1 \le v + 2"),
        (r"We have \[ X =_d Y. \]", "X - Y = 0"),
        (r"We have \[ u = v \quad (\text{mod } 2). \]", "u + 1 = v + 1"),
        (r"We test whether $u \le v$.", r"u + 1 \le v + 1"),
        (r"The bound $u \le v$ need not hold.", r"u + 1 \le v + 1"),
        (r"Let $N$ be the number of rounds where $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For the optimal arm $i$ we have $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"If $u \le v$, we are done. So assume the opposite.", r"u + 1 \le v + 1"),
        ("Equality holds for $u = v$.", "u + 1 = v + 1"),
        (r"We know $f(x, y) \le 1$ for all $x, y \ge 0$.", r"f(-1, 1) + 1 \le 2"),
    ],
)
def test_a_formula_is_no_more_general_than_it_is_stated(status, words, link):
    assert status(words, link) in ("open", "suspect")


@pytest.mark.parametrize(
    ("words", "link", "condition"),
    [
        (
            r"We know that $b_t \le 1$ for all $t \in [T]$.",
            r"\sum_{t=1}^{T} b_{t+1} \le T",
            "all(b[t + 1] <= 1 for t in 1..T)",
        ),
        (r"We know that $b_i \le 1$ for all $i \in S$.", r"\sum_{i=1}^K b_i \le K", "all(i in ⟦S⟧ for i in 1..K)"),
        (r"We know that $b_t \le 1$ for $t$ large enough.", r"b_1 \le 1", "“it is used only where t is large enough”"),
        (r"We know that $u \le v$ unless $w > 0$.", r"u + 1 \le v + 2", "“it is used only as stated: unless $w > 0$”"),
        ("The function $f$ is increasing on $[0,1]$.", r"f(2) \le f(3)", "“it is used only on $[0,1]$”"),
        ("Let $t > 0$.", r"e^{-t^2} \le e^{-t}", "t >= 1"),
        ("", r"\mathbb{E}[N] = N", "N is constant under the expectation"),
        (r"Let $\|\cdot\|_*$ be the dual of $\|\cdot\|$.", r"\|x\| \le \|x\|_2", "‖·‖ is the Euclidean norm"),
        (r"Let $b_i = 0$ for $i \in S$.", r"\sum_{i=1}^K b_i = 0", "all(i in ⟦S⟧ for i in 1..K)"),
        ("", r"\mathcal{T}(Q - R) = \mathcal{T} Q - \mathcal{T} R", "T_cal is a number, and no operator"),
        ("", r"\phi(\mathbb{1}\{X > 2\}) \le \phi(\mathbb{1}\{X > 1\})", "phi(·) is increasing"),
        (
            r"We know $\mathbb{E}_\nu[X] = 0$.",
            r"\mathbb{E}[X] = 0",
            r"“⟦\nu⟧ is a σ-field or a variable, and no event or law”",
        ),
        (r"Let $\eta = 1/X$.", r"\mathbb{E}[\eta Y] = \eta \mathbb{E}[Y]", "eta is constant under the expectation"),
        (r"We know $b_i \le 1$ for $i \in [K]$.", r"\sum_{i=1}^N b_i \le N", "all(b[i] <= 1 for i in 1..N)"),
        (r"We hope that $u \le v$.", LINK, r"“u \le v holds here”"),
        (r"Fix $i \in S$. Then $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K", "all(i in ⟦S⟧ for i in 1..K)"),
        (r"During exploration, $b_t \le 1$.", r"b_1 + 1 \le 2", r"“b_t \le 1 holds at these indices too”"),
        (r"On $G$, we have $Y \le 1$.", r"\mathbb{E}[Y] \le 1", r"“Y \le 1 holds surely”"),
        (r"We have \[ u \le v \quad \text{if } w > 0. \]", LINK, "w > 0"),
    ],
)
def test_what_would_make_it_true_is_a_condition(outcome, words, link, condition):
    assert outcome(words, link).conditions == (condition,)


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"For any $u$ with $\|u\| \le U$, we have $f(u) \le 1$.", r"f(w) \le 1"),
        (r"For every $t$ with $a_t > 0$, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For any $x$ satisfying $g(x) \le 0$, we have $f(x) \le 1$.", r"f(y) \le 1"),
        (r"For any $x$ of norm one, we have $f(x) \le 1$.", r"f(y) \le 1"),
        (r"For all $t$ where $a_t > 0$, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For each $i$ whose gap is large, we have $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"We have $b_i \le 1$ for every $i$ with $\Delta_i > 0$.", r"\sum_{i=1}^K b_i \le K"),
        (r"We have \[ b_i \le 1 \] for every $i$ with $\Delta_i > 0$.", r"\sum_{i=1}^K b_i \le K"),
        (r"For those $t$ with $a_t > 0$, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For all $t \in [T]$ in which we explore, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For all $t \ge 2$ with $a_t > 0$, we have $b_t \le 1$.", r"\sum_{t=2}^T b_t \le T"),
        (r"For all rounds in which $a_t > 0$, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"In all exploration rounds, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For arms that are eliminated, we have $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"In the first phase, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For suboptimal arms, $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"We have $b_i \le 1$ for the suboptimal arms.", r"\sum_{i=1}^K b_i \le K"),
        (r"Let $i$ be a suboptimal arm. Then $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"Fix an arm $i$ with $\Delta_i > 0$. Then $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"Consider a round $t$ in which we explore. We have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"Suppose that arm $i$ is eliminated. Then $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"Once the good arms are found, $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"Any eliminated arm satisfies $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"Since arm $i$ was chosen, we have $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"In the stochastic setting we have $u \le v$. In the adversarial setting,", r"u + 1 \le v + 1"),
        (r"Under $\nu$ we have $X \le 1$. Under $\nu'$,", r"X + 1 \le 2"),
        (r"For $t = 2, 4, \dots, T$ we have $b_t \le 1$.", r"\sum_{t=2}^T b_t \le T"),
        (r"For $t \in \{1, T\}$ we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For $i = 1, 2$ we have $b_i \le 1$.", r"\sum_{i=1}^K b_i \le K"),
        (r"For $t = 1$ we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For $i \ne j$ we have $a_{i,j} = 0$.", r"a_{1,1} + 1 = 1"),
    ],
)
def test_what_is_said_of_some_members_is_not_known_of_the_others(status, words, link):
    assert status(words, link) != "follows"


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"For all $t$ in $[T]$, $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"In every round, we have $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"Fix a round $t$. Then $b_t \le 1$.", r"\sum_{t=1}^T b_t \le T"),
        (r"For every $t$ with $a_t > 0$, we have $b_t \le 1$.", r"2 b_t \le 2"),
        (r"Let $i$ be a suboptimal arm. Then $b_i \le 1$.", r"2 b_i \le 2"),
    ],
)
def test_words_that_leave_no_member_out_add_no_condition(status, words, link):
    assert status(words, link) == "follows"


@pytest.mark.parametrize(
    "lemma",
    [
        r"We have $u \le v$ if and only if $w \le 0$.",
        r"One of the following holds. First, $u \le v$. Second, $w \le 0$.",
    ],
)
def test_a_lemma_need_not_assert_its_formulas(status, lemma):
    assert status(r"We use \ref{lem}.", LINK, lemma) == "open"


def test_one_case_of_a_lemma_needs_only_its_own_hypothesis(outcome):
    lemma = r"If $w > 3$, then $u \le v$. If $w \le 3$, then $z \le 0$."
    assert outcome(r"We use \ref{lem}.", LINK, lemma).conditions == ("w > 3",)


@pytest.mark.parametrize("elsewhere", ["otherwise", "in general"])
def test_what_holds_on_an_event_is_not_known_off_it(last_link, elsewhere):
    words = rf"Let $G = \{{X \le 1\}}$. On $G$, all is well, and {elsewhere} \[ X + 1 \le 2. \]"
    assert last_link(rf"\begin{{proof}} {words} \end{{proof}}")[0].status == "open"


@pytest.mark.parametrize(
    ("words", "setting"),
    [
        (r"For linear losses, $u \le v$.", "for linear losses"),
        (r"We have $u \le v$ for linear losses.", "for linear losses"),
        (r"We have, in one dimension, \[ u \le v. \]", "in one dimension"),
        (r"Without noise, $u = v$.", "without noise"),
        (r"The bound $u \le v$ holds with full information.", "with full information"),
        (r"For a fixed learning rate we set $\eta = 1$. Also $u \le \eta v$.", "for a fixed learning rate"),
        (r"Every greedy learner has $u \le v$.", "every greedy learner"),
        (r"When the losses are linear, $u \le v$. For convex losses we do more.", "when the losses are linear"),
        (r"Consider linear losses. Then $u \le v$. Now consider convex losses.", "consider linear losses"),
    ],
)
def test_a_setting_in_words_is_a_condition(outcome, words, setting):
    assert outcome(words, LINK).conditions == (f"“it is used only as stated: {setting}”",)


@pytest.mark.parametrize("words", ["For the bias term,", "In particular,", "By convexity,", "For any fixed arm,"])
def test_words_that_name_no_setting_add_no_condition(status, words):
    assert status(rf"{words} $u \le v$.", LINK) == "follows"


@pytest.mark.parametrize(
    ("theorem", "lead", "expected"),
    [
        (r"For linear losses, $a \le b$.", "Hence", "follows"),
        ("It holds.", r"For linear losses we get \[ a \le b \] and so", "follows"),
        (r"For linear losses, $a \le b$. For convex losses, $a \le c$.", "Hence", "conditional"),
    ],
)
def test_a_link_may_stand_in_the_setting_of_its_premise(last_link, theorem, lead, expected):
    proof = rf"\begin{{proof}} For linear losses, $u \le v$. {lead} \[ {LINK}. \] \end{{proof}}"
    assert last_link(rf"\begin{{theorem}} {theorem} \end{{theorem}} {proof}")[0].status == expected


@pytest.mark.parametrize(
    ("opening", "conditions"),
    [
        ("Let the losses be linear.", ("“Let the losses be linear”",)),
        (r"Suppose that $w > 0$ and that the losses are linear.", ("“the losses are linear”",)),
        ("Let $u$ be the regret.", ()),
    ],
)
def test_a_lemma_may_suppose_a_setting(outcome, opening, conditions):
    assert outcome(r"Let $w > 0$. We use \ref{lem}.", LINK, rf"{opening} Then $u \le v$.").conditions == conditions


@pytest.mark.parametrize(
    ("words", "link", "conditions"),
    [
        (r"We know $V \le U_{n+1}$.", r"2 V \le 2 U_n", ("n >= 2",)),
        (r"We know $V \le U_{n+1}$. Let $n \ge 2$.", r"2 V \le 2 U_n", ()),
        (r"We know $V \le U_{n+1}$.", r"(N + 1) V \le \sum_{n=0}^N U_n", ("all(V <= U[n] for n in 0..N)",)),
        (r"We know $V \le U_{n+1}$.", r"N V \le \sum_{n=2}^{N+1} U_n", ()),
        (r"Let $x_{t+1} = 3$.", "2 x_t = 6", ("t >= 2",)),
        (r"Let $x_{t+1} = x_t - g_t$.", "x_t - x_{t-1} = -g_{t-1}", ()),
        (r"We know $b_t \le 1$ for all $t \le T$.", r"2 b_{t+1} \le 2", ("t <= T - 1",)),
        (r"We know $b_t \le 1$ for all $t \le T$.", r"2 b_{t+s} \le 2", ("t + s <= T",)),
        (r"We know $b_t \le 1$ for all $t \le T$.", r"2 b_N \le 2", ("N <= T",)),
        (r"We know $b_t \le 1$ for all $t \le T$.", r"2 b_{T-1} \le 2", ()),
        (r"We know $b_t \le 1$ for all $t \ge 1$.", r"2 b_{t-1} \le 2", ("t >= 2",)),
    ],
)
def test_an_index_has_to_be_in_the_range_of_its_fact(outcome, words, link, conditions):
    found = outcome(words, link)
    assert (found.status, found.conditions) == ("conditional" if conditions else "follows", conditions)


@pytest.mark.parametrize(
    "term",
    [r"\int_0^1 \frac{dx}{x}", r"\int_0^\infty \sin x \, dx", r"\sum_{t=1}^\infty \frac{1}{t}", r"\sup_{x > 0} x"],
)
def test_a_limit_that_cancels_has_to_be_finite(outcome, term):
    for words, link in (("", f"{term} + 1 > {term}"), (f"Let $I = {term}$.", "I + 1 > I")):
        (condition,) = outcome(words, link).conditions
        assert condition.endswith("is finite")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (r"\log(-1)", "open"),
        (r"\frac{1}{1 - \gamma}", "open"),
        (r"\sum_{t=0}^T \frac{1}{t}", "open"),
        (r"\sum_{t=1}^T \frac{1}{t}", "follows"),
        (r"\int_0^1 x^2 dx", "follows"),
        (r"\log(1 - x)", "follows"),
    ],
)
def test_a_term_that_cancels_must_not_be_undefined(status, term, expected):
    assert status(r"Let $\gamma = 1$.", f"{term} + 1 > {term}") == expected


@pytest.mark.parametrize(
    ("declared", "vector", "conditions"),
    [
        ("x", "x", ()),
        ("x", "x - y", ()),
        ("x", r"\nabla f(x)", ()),
        ("x", r"\phi(x)", ("phi(x) in reals(d)",)),
        ("z", "x", ("x in reals(d)",)),
    ],
)
def test_each_vector_has_its_own_dimension(outcome, declared, vector, conditions):
    found = outcome(rf"Let ${declared} \in \mathbb{{R}}^d$.", rf"\|{vector}\|_1 \le d \|{vector}\|_\infty")
    assert (found.status, found.conditions) == ("conditional" if conditions else "follows", conditions)


def test_a_declared_dimension_is_not_guessed_to_be_another(status):
    assert status(r"Let $x \in \mathbb{R}^m$.", r"\|x\|_1 \le d \|x\|_\infty") == "open"
