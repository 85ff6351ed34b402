"""Links in small documents, from the source to a status whose claims the checker accepts."""

import pytest

from verify.claims.errors import BadInput
from verify.manuscript.outcomes import Answers, Hypothesis, Symbol

PROVED = ("follows", "conditional")


def proof(text, statement="Something holds."):
    return rf"\begin{{theorem}}\label{{thm}} {statement} \end{{theorem}} \begin{{proof}} {text} \end{{proof}}"


@pytest.mark.parametrize(
    ("link", "read"),
    [
        (r"p_t(i) \le \ell_t(i)^2", "p[t, i] <= ell[t, i]^2"),
        (r"\eta(a + b) \le \eta c", "eta*(a + b) <= eta*c"),
        (r"x^\top y \le \|x\|_2 \|y\|", "dot(x, y) <= norm(x)*norm(y)"),
        (r"\int_0^1 f(x) dx + 1 \le V^\pi", r"integral(f(x) for x if ⟦from 0 to 1⟧) + 1 <= V_up[pi]"),
        (r"\sum_{a \in \mathcal{A}} N_a \le T", r"sum(N[a] for a in 1..⟦size of \mathcal{A}⟧) <= T"),
        (r"\frac{d}{\delta} f(x) \le \frac{d}{dx} f(x)", r"d/delta*f(x) <= ⟦\frac{d}{dx}f(x)⟧"),
        (r"\log^+ x \le 2", r"⟦\log^+x⟧ <= 2"),
        (r"\mathop{\mathbb{E}}[X] \le \textbf{E}{\left[Y\right]}", "E(X) <= E(Y)"),
        (
            r"\underset{t=1}{\overset{T}{\sum}} a_t \le \underset{x}{\mathop{\rm sup}} f{\left(x\right)}",
            "sum(a[t] for t in 1..T) <= max(f(x) for x)",
        ),
        (r"\mathop{\mathrm{Reg}}\nolimits_T \le \mathop{\rm ave}_x x", r"Reg[T] <= ⟦\mathop{\rm ave}_xx⟧"),
        (r"\nabla_t^\top (x - u) \le \left|\left|x\right|\right|", "dot(nabla[t], x - u) <= norm(x)"),
        (r"\left|\left|a\right| - \left|b\right|\right| \le e^{-s}(y)", "abs(abs(a) - abs(b)) <= exp(-s)*y"),
    ],
)
def test_what_is_read(last_link, link, read):
    assert last_link(rf"\begin{{theorem}} \[ {link} \] \end{{theorem}}")[0].read == read


@pytest.mark.parametrize("link", [r"(a + b \le c", r"a \approx b", r"a + \le b"])
def test_what_is_unread(last_link, link):
    assert last_link(proof(rf"Hence \[ {link} \]"))[0].status == "unread"


def test_only_the_premises_that_are_needed_are_named(last_link):
    body = r"Let $\eta > 0$ and $\ell_t \in [0,1]$. " + proof(r"Hence \[ \ell_t^2 \le \ell_t. \]")
    outcome, used = last_link(body)
    assert (outcome.status, used) == ("follows", [r"\ell_t \in [0,1]"])


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        (r"Let $u$ take values in $[0, 1]$.", "follows"),
        (r"Suppose that the loss $u$ lies in $(0, 1]$.", "follows"),
        (r"Take $u = 1/2$. Then all is well.", "follows"),
        (r"Against any $u$ with $|2u - 1| \le 1$ all is well.", "follows"),
        (r"Suppose that the mean of $u$ lies in $[0, 1]$.", "open"),
        (r"Then $u$ lies in $[0, 1]$.", "open"),
    ],
)
def test_hypotheses_in_words(last_link, statement, status):
    assert last_link(proof(r"Hence \[ u^3 \le 1. \]", statement))[0].status == status


def test_what_limits_a_variable_is_not_said_of_all(last_link):
    body = proof(r"Hence \[ \|z\| \le U. \]", r"Against any $u$ with $\|u\| \le U$ all is well.")
    assert last_link(body)[0].status == "open"


@pytest.mark.parametrize(("words", "status"), [("On the good event,", "follows"), ("Consider the event", "open")])
def test_what_holds_on_an_event_is_a_premise(last_link, words, status):
    assert last_link(proof(rf"{words} $|u - v| \le 1$. Hence \[ u \le v + 1. \]"))[0].status == status


def test_a_family_may_have_the_letter_of_an_index(last_link):
    body = r"Let $\tau_j = 2^j$. " + proof(r"Hence \[ \sum_{j=1}^J \tau_j = \sum_{j=1}^J 2^j. \]")
    assert last_link(body)[0].status == "follows"


def test_a_guess_is_a_condition_until_the_user_confirms_it(last_link):
    body = proof(r"Hence \[ \sum_{t=1}^T b_t \le \sum_{t=1}^T (b_t + c_t). \]")
    outcome, _ = last_link(body)
    assert (outcome.status, outcome.conditions) == ("conditional", ("all(c[t] >= 0 for t in 1..T)",))
    assert last_link(body, outcome.questions)[0].status == "follows"
    assert last_link(body, Answers((Hypothesis(r"c_t \ge 0"),)))[0].status == "follows"


def test_a_free_index_is_guessed_to_be_in_range(last_link):
    body = r"Let $w_i > 0$ and $W = \sum_{i=1}^N w_i$. " + proof(r"Hence \[ \log W \ge \log w_k. \]")
    outcome, _ = last_link(body)
    assert (outcome.status, set(outcome.conditions)) == ("conditional", {"k >= 1", "k <= N"})


def test_the_user_says_that_a_name_is_a_number(last_link):
    body = r"We call $h(x)$ and $2h$ alike. " + proof(r"Hence \[ h(x + y) + 1 = 1 + h x + h y. \]")
    outcome, _ = last_link(body)
    assert (outcome.status, outcome.conditions) == ("conditional", ("h is a factor, and no function",))
    assert outcome.questions.symbol == (Symbol("h", "real"),)
    assert last_link(body, outcome.questions)[0].status == "follows"


def test_an_answer_that_cannot_be_read_is_refused(last_link):
    with pytest.raises(BadInput, match="cannot be read"):
        last_link(proof(r"Hence \[ a \le b. \]"), Answers((Hypothesis("a is nice"),)))


@pytest.mark.parametrize(
    ("link", "mended"),
    [
        (r"(a + b)^2 = a^2 + 4ab + b^2", "(a + b)^2 == a^2 + 2*a*b + b^2"),
        (r"a^2 + 2ab + b^2 \le 2a^2 + b^2", "a^2 + 2*a*b + b^2 <= 2*a^2 + 2*b^2"),
        (r"e^x \le 1 + x", "exp(x) >= 1 + x"),
        (r"\beta u + (1 - \beta) v - v = (1 - \beta)(u - v)", "beta*u + (1 - beta)*v - v == beta*(u - v)"),
        (r"\sum_{i=1}^T (2t - 1) = T^2", "sum(2*i - 1 for i in 1..T) == T^2"),
        (r"(a + b)^2 - (a - b)^2 = 4ab + 2b^2", "(a + b)^2 - (a - b)^2 == 4*a*b"),
        (r"(1 - \eta_t)^2 = 1 - 2\eta + \eta_t^2", "(1 - eta[t])^2 == 1 - 2*eta[t] + eta[t]^2"),
        (r"\|x - y\|^2 + 2\langle x, y\rangle = \|x\|^2 + \|x\|^2", None),
        (r"\|x - y\|^2 = \|x\|^2 + 2\langle x, y\rangle + \|y\|^2", None),
    ],
)
def test_a_slip_is_suspect(last_link, link, mended):
    outcome, _ = last_link(proof(rf"Hence \[ {link}. \]"))
    assert outcome.status == "suspect"
    assert outcome.witness
    assert outcome.mended == mended or (outcome.mended and not mended)


@pytest.mark.parametrize(
    "link",
    [
        r"\Phi_{t+1} \le \Phi_t",
        r"\mathbb{P}(X_t \ge a) \le t^{-4}",
        r"a + b \le a",
        r"R_T \le 2\sqrt{T}",
        r"q x \le x",
        r"8 \log (T+1)^2 \le 16 \log(T+1)",
        r"m - m^2 \le 1/8",
        r"\max_{t \in [T]} (2 u t - t^2) = u^2",
        r"\mathrm{best}_{p \in S} (2 p) = \mathrm{best}_{p \in S} p",
        r"\Pr(X > 0) \ge 1 - \Pr(X > 0)",
        r"\mathbb{E}[Y^2 + X Y] = \mathbb{E}[Y^2]",
        r"\|x_1\|^2 + \|u\|^2 = \|u\|^2",
        r"\Pr(X_1 > b) \Pr(X_2 > b) = \Pr(X_1 > b)^2",
    ],
)
def test_a_link_that_rests_on_something_else_is_no_alarm(last_link, link):
    assert last_link(proof(rf"Hence \[ {link}. \]"))[0].status == "open"


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"For instance $u \le 1/2$.", r"u^2 \le u^2/2 + 1/8"),
        ("In that case half of it shrinks.", r"2 x^2 + 2 y^2 \le (x + y)^2"),
        ("We look for a contradiction.", r"2 x^2 + 2 y^2 \le (x + y)^2"),
        (r"For instance $\eta = 1$.", r"(1 - \eta) x + y = x + y - x"),
    ],
)
def test_what_was_passed_over_nearby_prevents_an_alarm(last_link, words, link):
    assert last_link(proof(rf"{words} Hence \[ {link}. \]"))[0].status == "open"
    assert last_link(proof(rf"Hence \[ {link}. \]"))[0].status == "suspect"


def test_an_edit_that_rests_on_a_premise_read_in_part_is_no_alarm(last_link):
    link = r"Hence \[ u \le v. \]"
    assert last_link(proof(rf"We know that $u \le 2v$ and $v \ge 0$. {link}"))[0].status == "suspect"
    partly_read = r"We know that $u \le a \odot v$, $a \odot v \le 2v$ and $v \ge 0$."
    assert last_link(proof(f"{partly_read} {link}"))[0].status == "open"


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"Let $u \ge 1$ and $v \ge 1$.", r"\frac{u}{2v} \le 2"),
        (r"Let $Q > 0$.", r"\frac{1}{1 + 1/Q^2} \ge \frac14"),
        (r"We know that $u \ge b\sqrt{T \log N}$.", r"u \ge b\sqrt{T}"),
        (r"Set $g = 0$.", r"g = 1 - \lambda_n"),
        (r"Let $c_i > 0$.", r"r - 2 c_i \le r - 2 c^*"),
    ],
)
def test_an_edit_that_absorbs_an_unknown_is_no_alarm(last_link, words, link):
    assert last_link(proof(rf"{words} Hence \[ {link}. \]"))[0].status == "open"


def test_a_false_equation_between_parameters_needs_no_edit(last_link):
    link = r"Hence \[ \log(a + b) = \log a + \log b. \]"
    assert last_link(proof(link, "Let $a, b > 0$."))[0].status == "suspect"
    assert last_link(proof(link))[0].status == "open"


def test_a_chain_that_goes_both_ways_is_suspect(last_link):
    words = r"By Hoeffding's inequality, and since $u \le v$,"
    assert last_link(proof(rf"{words} \[ w \le u \ge v. \]"))[0].edit == r"$\ge$ should be $\le$"
    assert last_link(proof(rf"{words} \[ w \ge u \ge v. \]"))[0].status == "open"


def test_a_weighted_norm_on_both_sides_is_a_number(last_link):
    link = r"\|x\|_{A^{-1}} + \|x\|_{A^{-1}} = 3 \|x\|_{A^{-1}}"
    assert last_link(proof(rf"Hence \[ {link}. \]"))[0].edit.endswith(r"should be $2 \|x\|_{A^{-1}}$")


def test_an_exact_edit_stands_beside_what_was_passed_over(last_link):
    body = proof(r"For instance $x \le y$. Hence \[ (x + y)^2 = x^2 + 4xy + y^2. \]")
    assert last_link(body)[0].status == "suspect"


LINK = r"Hence \[ u + 1 \le v + 2. \]"


@pytest.mark.parametrize(
    "body",
    [
        proof(rf"It suffices to show that $u \le v$. {LINK}"),
        proof(rf"We claim that $u \le v$. {LINK}"),
        proof(rf"Either $u \le v$ or $v \le 0$. {LINK}"),
        proof(rf"Suppose that $u \le v$, which is the easy case. Otherwise we go on. {LINK}"),
        proof(rf"Case 1: $w > 0$. Then $u \le v$. Case 2: $w \le 0$. {LINK}"),
        proof(rf"With probability one half, $u \le v$. {LINK}"),
        proof(r"With probability $1 - \delta$, \[ X \le 1. \] Hence \[ \mathbb{E}[X] \le 1. \]"),
        proof(r"For $g = 1$ it is clear. We go on. Hence \[ g^2 = g. \]"),
        proof(rf"{LINK} Hence $u \le v$."),
        proof(r"Using $\sum_{t=1}^T 1/t \le 1$, \[ \sum_{t=1}^T \frac{2}{t} \le 2. \]"),
        proof(rf"We know that $u = O(T)$ and $v = O(T)$. {LINK}"),
        proof(rf"We know that $u = \mathcal{{O}}(\log T)$ and $v = \mathcal{{O}}(\log T)$. {LINK}"),
        proof(rf"We prove Theorem \ref{{thm}}. {LINK}", r"We have $u \le v$."),
        proof(rf"We know that $u \le v$, $w \le 0$ and $w \ge 1$. Hence \[ u + w + 5 \le v. \]"),  # noqa: F541
        r"\begin{theorem} Let $u \le v$. \end{theorem}" + proof(LINK),
        r"\begin{proof} Here $u \le v$. \end{proof}" + proof(LINK),
    ],
)
def test_what_is_no_premise(last_link, body):
    assert last_link(body)[0].status not in PROVED


@pytest.mark.parametrize(
    "body", [proof(rf"We know that $u \le v$. {LINK}"), proof(LINK, r"Suppose that $u \le v$. Then all is well.")]
)
def test_what_is_a_premise(last_link, body):
    outcome, used = last_link(body)
    assert (outcome.status, used) == ("follows", [r"u \le v"])


@pytest.mark.parametrize(
    ("hypothesis", "condition"),
    [(r"If $w \ge 3$, then", r"w \ge 3"), ("Suppose that $w$ is prime. Then", "“Suppose that $w$ is prime”")],
)
def test_a_cited_lemma_needs_its_hypotheses(last_link, hypothesis, condition):
    lemma, text = (
        rf"\begin{{theorem}}\label{{lem}} {hypothesis} $u \le v$. \end{{theorem}}",
        rf"Use \ref{{lem}}. {LINK}",
    )
    outcome, _ = last_link(lemma + proof(text))
    assert (outcome.status, outcome.conditions) == ("conditional", (condition,))
    assert last_link(lemma + proof(text, f"{hypothesis} all is well."))[0].status == "follows"
    confirmed = last_link(lemma + proof(text), outcome.questions)[0]
    assert confirmed.status == ("conditional" if "prime" in hypothesis else "follows")


@pytest.mark.parametrize(("region", "status"), [("S", "follows"), ("U", "conditional")])
def test_a_bound_on_one_set_is_none_on_another(last_link, region, status):
    body = proof(rf"We know that $f(x) \le 1$ for all $x \in S$. Hence \[ \sup_{{x \in {region}}} f(x) \le 1. \]")
    assert last_link(body)[0].status == status


def test_a_bound_for_all_large_values_is_none_for_others(last_link):
    body = proof(r"We know that $f(x) \le 1$ for all $x \ge 3$. Hence \[ f(y) + 1 \le 2. \]")
    outcome, _ = last_link(body)
    assert (outcome.status, outcome.conditions) == ("conditional", ("y >= 3",))


def test_a_definition_for_some_values_is_put_in(last_link):
    body = proof(r"Write any $g \in [0, 2]$ as $g = 2 \lambda$. Hence \[ F(g) = F(\lambda + \lambda). \]")
    assert last_link(body)[0].status == "follows"


def test_an_earlier_slip_that_contradicts_a_range_is_no_premise(last_link):
    steps = r"We have \[ \frac{1}{1 - \gamma} \le 1 + \gamma. \] Hence \[ u + \gamma^2 \le u + \gamma^2/2. \]"
    assert last_link(r"Let $\gamma \in (0, 1/2]$. " + proof(steps))[0].status not in PROVED


def test_a_distrusted_link_is_no_premise(last_link):
    body = proof(rf"We have \[ u \le v. \] {LINK}")
    assert last_link(body)[0].status == "follows"
    assert last_link(body, distrust_first=True)[0].status == "open"


def test_a_later_definition_replaces_an_earlier_one(last_link):
    body = r"\section{A} Let $\eta = 1/T$. \section{B} Let $\eta = 2/T$. " + proof(r"Hence \[ \eta T = 1. \]")
    assert last_link(body)[0].status == "suspect"


@pytest.mark.parametrize(
    "body",
    [
        r"Let $A, B \in \mathbb{R}^{d \times d}$. " + proof(r"Hence \[ A B + A = A + B A. \]"),
        proof(r"Hence \[ \mathbb{E}[X_t^2] \le \mathbb{E}[X_t]^2. \]"),
        proof(r"Hence \[ \mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]. \]"),
        proof(r"Hence \[ \langle x, y \rangle^2 = \|x\|^2 \|y\|^2. \]"),
    ],
)
def test_matrices_vectors_and_random_variables_are_not_numbers(last_link, body):
    assert last_link(body)[0].status not in PROVED


MATRICES = r"Let $A \in \mathbb{R}^{d \times d}$. "


@pytest.mark.parametrize(
    "link",
    [
        r"\sup_{x \in X} (f(x) + 1)^2 \ge \sup_{x \in X} 4 f(x)",
        r"\int_0^1 2 f(x) dx + \int_0^1 g(y) dy = \int_0^1 (g(x) + 2 f(x)) dx",
        r"F(\|u + (v - u)\|) = F(\|v\|)",
        r"\mathbb{E}[\mathbb{E}_t[X_t]] + \mathbb{E}[Y] = \mathbb{E}[X_t + Y]",
        r"\Pr(\exists t \le T : X_t > a) \le \sum_{t=1}^T \Pr(X_t > a)",
        r"\Pr(G \cap B) + \Pr(G \cap B^c) = \Pr(G)",
        r"\{X > 2\} \subseteq \{X^2 > 1\}",
        r"\|x + y\|_A^2 = x^\top A x + 2 y^\top A x + \|y\|_A^2",
        r"x^\top A^{-1} (A y) = y^\top x",
        r"\langle g, x \rangle \le \|g\|_* \|x\|",
        r"(\underbrace{U_t}_{\le 1} - 1) x^2 \le 0",
        r"2 x \le y \implies x \le y/2",
    ],
)
def test_what_follows_through_an_operator(last_link, link):
    assert last_link(MATRICES + proof(rf"Hence \[ {link}. \]"))[0].status == "follows"


@pytest.mark.parametrize(
    ("link", "conditions"),
    [
        (r"\max_{x \in X} f(x) \ge f(u)", ("u in ⟦X⟧",)),
        (r"\sup_{x \in X} f(x) \le \sup_{x \in Y} f(x)", ("all(x in ⟦Y⟧ for x if x in ⟦X⟧)",)),
        (r"3 \sqrt{T} + 1 = O(\sqrt{T})", ("T >= 1",)),
        (r"\mathbb{E}[X Y] = X \mathbb{E}[Y]", ("X is constant under the expectation",)),
        (r"\mathbb{E}[\eta_t Y] = \eta_t \mathbb{E}[Y]", ("eta is constant under the expectation",)),
        (
            r"\mathbb{E}[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \mathbb{E}[X_t]",
            ("tau is constant under the expectation",),
        ),
        (r"\mathbb{E}_\sigma[\sigma] = \sigma", ("sigma is constant under the expectation",)),
        (r"\int_0^u f(x) dx \le \int_0^u (f(x) + 1) dx", ("u >= 0",)),
        (r"c \sup_x f(x) \le c \sup_x (f(x) + 1)", ("c > 0",)),
    ],
)
def test_what_an_operator_needs(last_link, link, conditions):
    outcome, _ = last_link(proof(rf"Hence \[ {link}. \]"))
    assert (outcome.status, outcome.conditions) == ("conditional", conditions)


@pytest.mark.parametrize(
    "link",
    [
        r"\sup_x f(x) + \sup_x g(x) = \sup_x (f(x) + g(x))",
        r"\sup_x (-f(x)) = -\sup_x f(x)",
        r"\int_0^1 f(x) dx = \int_0^2 f(x) dx",
        r"\int_1^0 f(x) dx \le \int_1^0 (f(x) + 1) dx",
        r"\|A + I\|^2 + \|A - I\|^2 = 2 \|A\|^2 + 2 \|I\|^2",
        r"F(x) \le F(x + 1)",
        r"\mathbb{E}[\mathbb{E}_t[X]^2] = \mathbb{E}[X^2]",
        r"\mathbb{E}[\mathbb{E}[X \mid A_t = a]] = \mathbb{E}[X]",
        r"\sum_{t=1}^T 2 \le \sum_{t=1}^T t",
        r"\Pr(G \cup B) \le \Pr(G)",
        r"x^\top A y = y^\top A x",
        r"\langle g, x \rangle \le \|g\|_A \|x\|_A",
        r"T = O(\sqrt{T})",
    ],
)
def test_what_does_not_pass_through_an_operator(last_link, link):
    assert last_link(MATRICES + proof(rf"Hence \[ {link}. \]"))[0].status not in PROVED


@pytest.mark.parametrize(
    "setting",
    [
        r"An arm $k$ with $w_k = v$ is called optimal.",
        r"\begin{algorithm} If it is early, $w_k = v$. Later, $w_k = 2 v$. \end{algorithm}",
        r"\begin{assumption} \[ \exists k : \quad w_k = v \] \end{assumption}",
    ],
)
def test_what_is_said_of_some_indices_is_not_said_of_all(last_link, setting):
    assert last_link(setting + proof(r"Hence \[ (w_1 - w_2) v = 0. \]"))[0].status != "follows"


def test_a_bound_on_a_parameter_elsewhere_prevents_an_alarm(last_link):
    body = r"A step $\alpha \le 1/L$ is usual, for $L > 0$. " + proof(r"So \[ 1 - L \alpha / 2 \ge 1/2. \]")
    outcome, _ = last_link(body)
    assert (outcome.status, outcome.conditions) == ("conditional", ("alpha <= 1/L",))


@pytest.mark.parametrize(
    ("link", "edit"),
    [
        (r"\hat\ell_t(i)/2 + \hat\ell_t(i) = \frac{3\hat\ell_t(i)}{4}", r"$\frac{3 \hat\ell_t(i)}{2}$"),
        (r"\sum_{t=1}^T (\Phi_{t} - \Phi_{t+1}) = \Phi_1 - \Phi_T", r"$\Phi_T$ should be $\Phi_{T+1}$"),
        (r"e^x \le 1 + x", r"$\le$ should be $\ge$"),
        (r"1 + \int_1^T \frac{dx}{\sqrt{x}} = 2\sqrt{T} + 1", r"$2 \sqrt{T} - 1$"),
        (r"\sum_{t=1}^T t = \frac{T(T-1)}{2}", r"$\frac{T (T + 1)}{2}$"),
        (
            r"\|x - \eta g\|^2 = \|x\|^2 - 2 \eta \langle g, x \rangle",
            r"the term $\|\eta g\|_{2}^{2}$ is missing",
        ),
        (r"(x + y + z)^2 \le 2x^2 + 2y^2 + 2z^2", "$3 x^{2} + 3 y^{2} + 3 z^{2}$"),
        (r"\sum_{t=1}^\infty \frac{2}{t^2} \le \frac{\pi^2}{6}", r"$\frac{\pi^{2}}{3}$"),
    ],
)
def test_an_edit_is_in_the_documents_symbols(last_link, link, edit):
    assert last_link(proof(rf"Hence \[ {link}. \]"))[0].edit.endswith(edit)


@pytest.mark.parametrize("body", [r"\sum_{i=1}^d x_i^2", r"\sin x"])
def test_a_definition_depends_on_its_argument(last_link, body):
    setting = rf"Define $F(x) = {body}$. "
    assert last_link(setting + proof(r"Hence \[ F(u) = F(v). \]"))[0].status not in PROVED
    assert last_link(setting + proof(rf"Hence \[ F(x) = {body}. \]"))[0].status == "follows"


@pytest.mark.parametrize("link", [r"\sqrt{f_t} + \sqrt{f_t} = \sqrt{-4 f_t}", r"U_a \ge -U_b"])
def test_conditions_do_not_make_a_link_trivial(last_link, link):
    assert last_link(proof(rf"Hence \[ {link}. \]"))[0].status not in PROVED


def test_a_listed_event_is_a_statement_and_no_premise(last_link):
    events = r"It is dropped on the following event: \[ u \le v. \]"
    assert last_link(proof(events))[0].status == "statement"
    assert last_link(proof(f"{events} {LINK}"))[0].status == "open"


@pytest.mark.parametrize(
    ("link", "status"),
    [
        (r"g(x) = 0 \implies \langle x, z \rangle^2 = \|x\|^4", "open"),
        (r"a \le b \implies 2a + 1 \le 2b - 1", "suspect"),
        (r"\mathbb{E}[\sum_{i=1}^n \sigma_i y_i x_i] = \mathbb{E}[\sum_{i=1}^n \sigma_i x_i]", "open"),
        (r"\mathbb{E}[\sum_{i=1}^n \eta y_i x_i] = \mathbb{E}[\sum_{i=1}^n y_i x_i]", "suspect"),
    ],
)
def test_an_identity_is_no_likely_edit_of_a_consequence_or_of_an_equality_in_law(last_link, link, status):
    assert last_link(proof(rf"Hence \[ {link}. \]"))[0].status == status
