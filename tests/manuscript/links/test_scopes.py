"""A formula is used only for the indices, events, cases and parts of a document for which it is stated."""

import pytest

SUM = r"\sum_{t=1}^T b_t \le T"


def proof(words, link, theorem="It holds."):
    return rf"\begin{{theorem}} {theorem} \end{{theorem}} \begin{{proof}} {words} \[ {link}. \] \end{{proof}}"


@pytest.fixture
def status(last_link):
    return lambda body: last_link(body)[0].status


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"We have \[ b_t \le 1, \quad t \ge t_0. \]", "conditional"),
        (r"We have $b_t \le 1$, where $t \ge t_0$.", "conditional"),
        (r"We have \[ b_t \le 1. \] This holds for all $t \ge t_0$.", "conditional"),
        (r"We have \[ b_t \le 1, \quad 1 \le t \le T. \]", "follows"),
        (r"Suppose that $A_t = i$. Then $b_t \le 1$.", "conditional"),
        (r"Suppose that $a_t > 0$ for all $t$. Then $b_t \le 1$.", "follows"),
        (r"Since $t \in S$, we have $b_t \le 1$.", "conditional"),
        (r"Since $x_t \in S$, we have $b_t \le 1$.", "follows"),
        (r"Since the learner errs in round $t$, we have $b_t \le 1$.", "conditional"),
        (r"Since the rate is decreasing in $t$, we have $b_t \le 1$.", "follows"),
        (r"By the choice of $t$, we have $b_t \le 1$.", "open"),
        (r"By pigeonhole, $b_t \le 1$ for at least one round.", "open"),
        (r"We have $b_t \le 1$ up to time $\tau$.", "conditional"),
        (r"Each time it errs, we have $b_t \le 1$.", "conditional"),
        (r"A mistake means that $b_t \le 1$.", "conditional"),
        (r"After rearranging, we have $b_t \le 1$.", "follows"),
        (r"Round $t$ was not skipped. So $b_t \le 1$.", "conditional"),
        (r"We say that a round is good if it satisfies $b_t \le 1$.", "open"),
        (r"For $t = 1, \dots, N$, set $b_t = 1$.", "conditional"),
        (r"For $t = 1, \dots, T$, set $b_t = 1$.", "follows"),
        (r"Let $b_t = 1$ w.p. $1/2$.", "open"),
        (r"Set $b_t = 2$ if $A_t = i$ and $b_t = 1$ otherwise.", "conditional"),
    ],
)
def test_a_free_index_is_general_only_if_nothing_narrows_it(status, words, expected):
    assert status(proof(f"{words} Hence", SUM)) == expected


def test_a_stopping_time_has_one_value(status):
    theorem = r"Let $\tau$ be the first round in which the budget is exceeded."
    assert status(proof(r"Then $S_{\tau - 1} \le B$. Hence", r"S_\tau \le B + 1", theorem)) == "open"


@pytest.mark.parametrize(
    "words",
    [
        r"Under $\mathcal{E}$, we have $Y \le 2$.",
        r"We have $Y \le 2$ on $G$.",
        r"From now on we work on $\mathcal{E}$. We have $Y \le 2$.",
        r"We have \[ Y \le 2. \] This holds with probability $1 - \delta$.",
        r"When $G$ holds, we have $Y \le 2$.",
        r"Assume the clean event holds. Then $Y \le 2$.",
        r"By \ref{likely}, we have $Y \le 2$.",
    ],
)
def test_what_holds_on_an_event_is_a_condition_under_an_expectation(last_link, words):
    lemma = r"\begin{theorem}\label{likely} With probability $1 - \delta$, all is well. \end{theorem}"
    found, _ = last_link(lemma + proof(f"{words} Hence", r"\mathbb{E}[Y] \le 2"))
    assert found.conditions[-1] == r"“Y \le 2 holds surely”"


@pytest.mark.parametrize(
    "words",
    [
        r"On the event $G$, we have $u \le v$. On $G^c$, we get",
        r"On the event $G$, we have $u \le v$. Now consider the bad event. Then",
        r"We first assume that $u \le v$. We now remove this restriction. Then",
        r"The claim is trivial for $u \le v$. So",
        r"Suppose first that $u \le v$. The claim is clear. Suppose this fails. Then",
        r"Setting $u = v$ recovers the greedy rule. So",
        r"The desired inequality is \[ u \le v. \] So",
        r"\sout{We have $u \le v$.} So",
        r"Let $u = v$. Now let $u$ be any number. Then",
    ],
)
def test_a_case_ends(status, words):
    assert status(proof(words, r"u + 1 \le v + 2")) == "open"


@pytest.mark.parametrize(
    ("theorem", "expected"),
    [
        (r"Let $\eta = 1/L$. Then $R \le 1$.", "follows"),
        (r"We have $R \le \eta$, where $\eta = 1/L$.", "follows"),
        (r"We have $R \le \eta$. In particular, with $\eta = 1/L$ it is small.", "conditional"),
        (r"(i) If $\eta = 2/L$, then A holds. (ii) If $\eta = 1/L$, then B holds.", "open"),
        (r"(i) If $\eta = 1/L$, then A holds. (ii) If $\eta = 2/L$, then B holds.", "open"),
    ],
)
def test_a_hypothesis_of_one_part_is_not_one_of_the_whole_proof(status, theorem, expected):
    assert status(proof("Let $L > 0$. Then", r"\eta L + 1 = 2", theorem)) == expected


@pytest.mark.parametrize(
    ("before", "theorem", "expected"),
    [
        (r"\section{A} We assume $u \le 1$. \section{B}", "So.", "follows"),
        (r"\section{A} In this section, we assume $u \le 1$. \section{B}", "So.", "conditional"),
        (r"\section{A} In this section, we assume $u \le 1$. \subsection{B}", "So.", "follows"),
        (r"\section{A} We assume $u \le 1$. \section{B} Now let $u \in \mathbb{R}$.", "So.", "conditional"),
        (r"\section{A} We set $u = 1/L$, where $L \ge 1$.", "Let $u > 0$.", "conditional"),
        ("@", r"Under \ref{a}, it holds.", "conditional"),
        ("@", r"Under \ref{b}, it holds.", "follows"),
        ("@", r"Under \ref{a}--\ref{c}, it holds.", "follows"),
        ("@", r"Without Assumption \ref{b}, it holds.", "conditional"),
    ],
)
def test_an_earlier_statement_may_have_lapsed(status, before, theorem, expected):
    each = (
        rf"\begin{{assumption}}\label{{{x}}} We have ${y} \le 1$. \end{{assumption}}" for x, y in ("aw", "bu", "cz")
    )
    assert status(before.replace("@", "".join(each)) + proof("Hence", r"u + 1 \le 3", theorem)) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\If{$z > 0$} \State Wait \EndIf \State $w_{t+1} \gets w_t$", "follows"),
        (r"\If{$z > 0$} \State $w_{t+1} \gets w_t$ \EndIf", "conditional"),
        (r"\uIf{$z > 0$}{$w_{t+1} \gets w_t$}", "conditional"),
        (r"\While{$w_{t+1} \le w_t$} \State Wait \EndWhile", "open"),
        (r"\REPEAT \STATE Wait \UNTIL{$w_{t+1} \le w_t$}", "open"),
        (r"\If{$z > 0$} \State Wait \ElsIf{$w_{t+1} \le w_t$} \State Go \EndIf", "open"),
    ],
)
def test_a_line_of_an_algorithm_holds_only_if_it_is_always_executed(status, lines, expected):
    algorithm = rf"\begin{{algorithm}} {lines} \end{{algorithm}}"
    assert status(algorithm + proof("Hence", r"w_{t+1} - w_t \le 1")) == expected


def test_a_restated_theorem_is_no_premise_of_its_own_proof(status):
    first = r"\begin{theorem}\label{a} We have $u \le v$. \end{theorem}"
    assert status(first + proof(r"To prove \ref{a}, note", r"u + 1 \le v + 2", r"We have $u \le v$.")) == "open"


def test_a_false_law_in_running_text_is_a_condition(last_link):
    found, _ = last_link(proof(r"We use the inequality $(a+b)^2 \le a^2 + b^2$. So", r"(a+b)^2 + c \le a^2 + b^2 + c"))
    assert found.conditions == ("(a + b)^2 <= a^2 + b^2",)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Hence", "suspect"),
        ("For $T$ large enough,", "open"),
        (r"For $T \ge T_0$,", "open"),
        ("It suffices that", "open"),
        ("We choose $T$ so that", "open"),
        ("Ignoring constants,", "open"),
        ("This holds as long as", "open"),
        ("Take $T$ so large that", "open"),
        (r"For $T \gg 1$,", "open"),
        ("By our assumption on $T$,", "open"),
        ("The claim is trivial for $T < 25$. Hence", "open"),
        ("Suppose first that $T < 25$. It is clear. It is easy. It remains to treat the rest. Then", "open"),
        ("We may assume that the horizon is long. Hence", "open"),
        ("If $T < 25$ there is nothing to prove. We go on. We go on. We go on. Hence", "open"),
    ],
)
def test_words_that_a_witness_cannot_meet_stop_an_alarm(status, words, expected):
    assert status(proof(rf"Let $T \ge 1$. {words}", r"2 \sqrt{T} + 5 \le 3 \sqrt{T}")) == expected


def test_a_name_in_words_may_give_a_range(status):
    assert (
        status(proof(r"Let $\kappa$ be the condition number. Then", r"\kappa + \sqrt{\kappa} \le 2 \kappa")) == "open"
    )


@pytest.mark.parametrize(("words", "expected"), [(r"Take $\eta$ as in Lemma \ref{a}.", "follows"), ("", "open")])
def test_a_value_may_be_given_by_reference(status, words, expected):
    lemma = r"\begin{theorem}\label{a} Let $\eta = 1/4$. Then all is well. \end{theorem}"
    assert status(lemma + proof(f"{words} Then", r"4 \eta w = w")) == expected


def test_a_setting_ends_where_the_main_clause_starts(status):
    assert status(proof(r"In round $t$ the learner picks $x_t \in [0, 1]$. So", r"x_t^2 \le 1")) == "follows"


@pytest.mark.parametrize(
    "definition",
    [
        r"Let $G$ be the event that $X_k \le 1$ for all $k$.",
        r"Let $G$ be the event that \[ X_k \le 1 \quad \forall k. \]",
    ],
)
@pytest.mark.parametrize(("lead", "expected"), [("On $G$,", "follows"), ("Always", "open")])
def test_an_event_may_be_named_in_words(status, definition, lead, expected):
    assert status(proof(f"{definition} {lead}", r"X_1 + X_2 \le 3")) == expected


@pytest.mark.parametrize(("words", "expected"), [("$p = 1/2$ loses little", "follows"), ("is $p = 1/2$", "open")])
def test_a_conclusion_may_name_a_quantity(status, words, expected):
    assert status(proof("So", "2 p w = w", f"Let $w > 0$. Then the price {words}.")) == expected


@pytest.mark.parametrize(("words", "expected"), [("Let $C > 0$ be a constant.", "open"), ("Let $C > 0$.", "suspect")])
def test_a_bound_may_absorb_a_factor_into_a_constant(status, words, expected):
    assert status(proof(rf"{words} Let $T \ge 1$. Then", r"C T + C \sqrt{T} \le C T")) == expected


@pytest.mark.parametrize(("words", "expected"), [(", where $h$ is the height of the task", "open"), ("", "follows")])
def test_a_letter_that_is_explained_in_words_may_change_with_the_index(status, words, expected):
    assert status(proof(f"Define $s_k = 2^h${words}. Then", "s_{k+1} - s_k = 0")) == expected


@pytest.mark.parametrize(
    ("words", "link", "condition"),
    [
        (r"For all $x \in K$, $f(x) \le B$.", r"2 f(y) \le 2 B", "y in ⟦K⟧"),
        (r"For every $i \in S$, we have $b_i \le 1$. Let $i \in U$.", r"2 b_i \le 2", "i in ⟦S⟧"),
        (r"In round $t$ we play $i = A_t$.", r"\sum_{t=1}^T b_i = T b_i", "i does not change with t"),
        (
            r"The adversary is adaptive. For every $u$, $\mathbb{E}[R(u)] \le B$.",
            r"2 \mathbb{E}[R(u^*)] \le 2 B",
            "“u_star is not random”",
        ),
        (r"Let $f : [0, 1] \to \mathbb{R}$.", r"\|f\|_\infty \le \|f\|_2", "f is a finite vector"),
        (r"In round $t$ we use $\eta = 1/t$.", r"\sum_{t=1}^T \eta = T \eta", "eta does not change with t"),
        (r"One of the following is true. \[ u \le v \]", r"u + 1 \le v + 2", r"“u \le v holds here”"),
        (
            r"Let $M$ be the number of mistakes.",
            r"\mathbb{E}[\sum_{t=1}^M X_t] = \sum_{t=1}^M \mathbb{E}[X_t]",
            "M is constant under the expectation",
        ),
    ],
)
def test_what_the_text_puts_in_doubt_is_asked(last_link, words, link, condition):
    assert condition in last_link(proof(f"{words} Hence", link))[0].conditions


@pytest.mark.parametrize(
    ("words", "link", "wrong"),
    [
        (r"Let $\pi$ be the prior probability.", r"\pi (1 - \pi) \le 0", "follows"),
        ("Let $A$ and $B$ be positive definite.", "A B = B A", "follows"),
        (
            r"Let $\mathcal{F}_t$ be the event of failure. We have $\mathbb{E}[r_t \mid \mathcal{F}_t] \le 1$.",
            r"\mathbb{E}[r_t] \le 1",
            "follows",
        ),
        ("Let $f$ be convex in expectation.", r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle", "follows"),
        (r"Let $T \ge 2$.", r"\sum_{t=1}^T (f(x_t) - f^*) = \sum_{t=1}^T f(x_t) - f^*", "suspect"),
        ("", r"\sum_{k < n} 2^k = 2^n - 1", "suspect"),
        ("", r"\frac{\pi^2}{6} = 1.645", "suspect"),
        ("The labels are binary.", r"\sum_{t=1}^T y_t^2 = \sum_{t=1}^T y_t", "suspect"),
    ],
)
def test_usual_notation_gets_no_wrong_verdict(status, words, link, wrong):
    assert status(proof(f"{words} Hence", link)) != wrong


@pytest.mark.parametrize("aside", [r"\citet{a} set $\eta = 2$.", r"Alternatively, set $\eta = 2$."])
def test_an_aside_does_not_replace_a_value(status, aside):
    assert (
        status(rf"\section{{A}} Let $\eta = 1/L$. {aside}" + proof("Let $L > 0$. So", r"\eta L + 1 = 2")) == "follows"
    )


def test_a_theorem_has_the_values_of_the_algorithm_that_it_names(status):
    each = (rf"\begin{{algorithm}}\label{{{x}}} Set $\eta = {x}/L$ \end{{algorithm}}" for x in "12")
    assert status("".join(each) + proof("So", r"\eta L + 1 = 2", r"Let $L > 0$. Then \ref{1} is good.")) == "follows"
