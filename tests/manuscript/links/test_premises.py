"""Steps that rest on counts, conditioning, events or words, each beside a false step of the same shape."""

import pytest

from verify.manuscript.links.attempts import Attempt

COUNT = r"Let $N_k(t) = \sum_{s=1}^t \mathbb{1}\{A_s = k\}$."
PAST = r"We have $\mathbb{E}[M_t \mid \mathcal{F}_{t-1}] \le M_{t-1}$ for all $t$."
EVENTS = r"Define $E := \{x_t > 1\}$ and $F := \{y_t > 1\}$."
CROWD = " ".join(rf"We have $u + {n} y \le {x}$." for n, x in enumerate("bcpqrvw", 2))


def pulls(test):
    return rf"\sum_{{t=1}}^T \mathbb{{1}}\{{A_t = k, {test}\}}"


@pytest.fixture
def step(last_link):
    def run(words, link, after="."):
        proof = rf"\begin{{proof}} {words} Hence \[ {link} \] {after} \end{{proof}}"
        return last_link(rf"\begin{{theorem}} It holds. \end{{theorem}} {proof}")[0]

    return run


@pytest.mark.parametrize(
    ("words", "link", "right", "wrong"),
    [
        (COUNT, pulls("N_k(@) = 1") + r" \le 1", "t-1", "t-2"),
        (COUNT, pulls(r"N_k(t-1) \le 1") + r" \le @", "2", "1"),
        (COUNT, r"N_k(T) \le @ + " + pulls(r"N_k(t-1) \ge 2"), "2", "1"),
        (
            COUNT,
            r"\sum_{t=1}^T \frac{\mathbb{1}\{A_t = k\}}{\sqrt{N_k(t)}} = \sum_{n=1}^{N_k(@)} \frac{1}{\sqrt{n}}",
            "T",
            "T-1",
        ),
        ("", r"f(x) \left(\frac{a}{b}\right) = \frac{a f(x)}{@}", "b", "a"),
        ("", r"T^{(1 - \frac{1}{@})} = \sqrt{T}", "2", "3"),
        (COUNT, r"\sum_{t=1}^T N_{A_t}(@)^2 = \sum_{k=1}^K \sum_{n=1}^{N_k(T)} n^2", "t", "t-1"),
        (PAST, r"\mathbb{E}[M_{s+1} - M_s \mid \mathcal{F}_s] @ 0", r"\le", r"\ge"),
        ("", r"\sum_{k=1}^K \mathbb{1}\{A_t = k\} \mu_k = @", r"\mu_{A_t}", r"\mu_{A_{t+1}}"),
        ("", r"\Pr(X_t > 1) \le \sum_{k=1}^K \Pr(A_t = k, X_t > @)", "1", "2"),
        ("", r"\Pr(\sum_{t=1}^T X_t \ge @) \le \Pr(\exists t \le T: X_t \ge 1)", "T", "0"),
        (EVENTS, r"\sum_{t=1}^T \Pr(x_t + y_t > @) \le \sum_{t=1}^T (\Pr(E) + \Pr(F))", "2", "1"),
        (r"Note that $X_t > 1 \implies Y_t > 2$.", r"\Pr(X_t > 1) @ \Pr(Y_t > 2)", r"\le", r"\ge"),
        (r"The gap $b$ is at most $c^2$.", r"2 b @ 2 c^2 + 1", r"\le", r"\ge"),
        ("", r"x^\top D x = \sum_{i=1}^d D_{i,i} x_i^@", "2", "3"),
        ("", r"\lambda_{\max}(A^\top A) @ \|A\|_F^2", r"\le", r"\ge"),
        ("By Pinsker's inequality,", r"3 \mathrm{kl}(p, q) \ge @ (p - q)^2", "6", "7"),
        (
            "By Fatou's lemma,",
            r"\mathbb{E}[\liminf_{t \to \infty} X_t] @ \liminf_{t \to \infty} \mathbb{E}[X_t]",
            r"\le",
            r"\ge",
        ),
        ("", r"\frac{g_i}{3} < \frac{g_i}{@}", "2", "4"),
        ("", r"3 \sqrt{T} + 1 \lesssim @", r"\sqrt{T}", r"\log(T)"),
        (r"The matrix is $K_t \succeq 0$.", r"\frac{K^2 b^2}{@} \le K^2 b^2", "2", "0.5"),
        (CROWD + r" Also $z \le 2 x$ and $x \le 3$.", r"z \le @", "6", "5"),
    ],
)
def test_a_step_and_its_false_twin(step, words, link, right, wrong):
    assert step(words, link.replace("@", right)).status in ("follows", "conditional")
    assert step(words, link.replace("@", wrong)).status in ("open", "suspect")


@pytest.mark.parametrize(("event", "status"), [("G", "follows"), ("G^c", "open"), (r"G \cup F", "open"), ("F", "open")])
def test_what_holds_on_an_event(last_link, event, status):
    setting = r"Let $G := \{\forall t \ge 1: |x_t - y_t| \le c\}$."
    proof = rf"\begin{{proof}} On ${event}$, we have \[ x_t \le y_t + c. \] \end{{proof}}"
    assert last_link(rf"{setting} \begin{{theorem}} It holds. \end{{theorem}} {proof}")[0].status == status


def test_a_proviso_after_a_display_is_its_premise(step):
    assert step("", r"x^2 \le 4", r"provided that $-2 \le x \le 2$.").status == "follows"


def test_no_sign_is_guessed_against_a_definition(step):
    assert step(CROWD + r" Let $z = -1 - x^2$.", r"u + 2 y \le b + z").status in ("open", "suspect")


def test_a_definition_in_the_same_letters_is_preferred_on_a_condition(last_link):
    defined = r"Define \[ U_a(m) := a + 2m. \] \section{Next} Define \[ U_h(s) := h s. \] \section{Proofs}"

    def step(link):
        return last_link(rf"{defined} \begin{{proof}} Hence \[ {link}. \] \end{{proof}}")[0]

    assert step("U_a(m) - a = 2m").conditions == ("“U[a, m] keeps its earlier definition”",)
    assert step("U_h(s) - h s = 0").status == "follows"


def test_a_sum_over_the_set_of_arms_is_its_term_at_the_chosen_one(step):
    link = r"\sum_{a \in \mathcal{A}} \mathbb{1}\{A_t = a\} f(a) = f(A_@)"
    assert step("", link.replace("@", "t")).status == "conditional"
    assert step("", link.replace("@", "{t+1}")).status not in ("follows", "conditional")


def test_a_proof_that_was_cut_short_gets_a_longer_turn(step, monkeypatch):
    decide = Attempt.decide
    monkeypatch.setattr(Attempt, "decide", lambda self, x, effort: decide(self, x, effort) if x > 2 else None)
    assert step("", r"2xy \le x^2 + y^2").status in ("follows", "conditional")


def test_a_bound_between_two_names_is_not_doubted_for_one_that_was_said_elsewhere(last_link):
    setting = r"We assume \[ V \le U. \] \section{Proofs}"
    assert last_link(rf"{setting} \begin{{proof}} Hence \[ V \le U_n. \] \end{{proof}}")[0].status == "open"


@pytest.mark.parametrize("name", ["A", r"\mathcal F", "h"])
@pytest.mark.parametrize(
    "value",
    [
        r"\max_{a \in @} g(a)",
        r"\sum_{a \in @} g(a)",
        "|@|",
        r"\mathbb P(X \in @)",
        r"\mathbb P(@^c)",
        r"\mathbb E_{x \sim @}[g(x)]",
        r"\int g \, d@",
        "@'(x)",
        "w^2 + b",
        r"\|@^+\|",
    ],
)
def test_a_definition_depends_on_a_parameter_that_is_a_set_a_measure_or_a_function(last_link, name, value):
    setting = rf"Define \[ M({name}) := {value.replace('@', name)}. \]"
    assert last_link(rf"{setting} \begin{{proof}} Hence \[ M(U) \le M(V). \] \end{{proof}}")[0].status == "open"


@pytest.mark.parametrize(
    ("setting", "link"),
    [
        (r"f_\theta(x) := w x", r"\sup_\theta f_\theta(x) + \sup_\theta (-f_\theta(x)) \le 0"),
        (r"Z_t := \sum_{i=1}^K w_i", r"Z_{t+1} \le Z_t"),
    ],
)
def test_a_definition_that_leaves_out_its_parameter_is_no_constant(last_link, setting, link):
    assert last_link(rf"Define \[ {setting}. \] \begin{{proof}} Hence \[ {link}. \] \end{{proof}}")[0].status == "open"


def test_a_definition_holds_at_every_point_though_it_names_an_optimal_one(last_link):
    proof = r"\begin{proof} Hence \[ D(u) - D(v) = f(u) - f(v). \] \end{proof}"
    assert last_link(rf"Define \[ D(x) := f(x) - f(x^*). \] {proof}")[0].status == "follows"
