"""How terms are read and instantiated. Each case has words, a link and perhaps a lemma, with `;;` between them."""

import pytest

from verify.manuscript.outcomes import Answers, Symbol


@pytest.fixture
def outcome(last_link):
    def run(case):
        words, link, *lemma = case.split(" ;; ")
        proof = rf"\begin{{proof}} {words} Hence \[ {link}. \] \end{{proof}}"
        cited = rf"\begin{{theorem}}\label{{lem}} {''.join(lemma)} \end{{theorem}}"
        return last_link(rf"{cited} \begin{{theorem}} So. \end{{theorem}} {proof}")[0]

    return run


@pytest.mark.parametrize(
    "case",
    [
        r"For every $n$, $\Pr(\hat\mu_{i,n} - \mu_i \ge \sqrt{L/n}) \le \delta$."
        r" ;; \Pr(\hat\mu_{i,N_i(t)} - \mu_i \ge \sqrt{L/N_i(t)}) \le \delta",
        r"For all $t$, $\Pr(|S_t| \ge \sqrt{2 t L}) \le \delta$. Let $\tau$ be a stopping time."
        r" ;; \Pr(|S_\tau| \ge \sqrt{2 \tau L}) \le \delta",
        r"Let $\tau$ be a stopping time. For all $t$, $\mathbb{E}[X_t] = 0$. ;; \mathbb{E}[X_\tau] = 0",
        r"For every arm $i$, $\mathbb{E}_t[\hat\ell_t(i)] = \ell_t(i)$. The learner draws $A_t \sim p_t$."
        r" ;; \mathbb{E}_t[\hat\ell_t(A_t)] = \mathbb{E}_t[\ell_t(A_t)]",
        r"Let $J \in \arg\max_i \hat\mu_i$. For every $i$, $\Pr(\hat\mu_i > \mu_i + \epsilon) \le \delta$."
        r" ;; \Pr(\hat\mu_J > \mu_J + \epsilon) \le \delta",
        r"For every fixed $x$, $\mathbb{E}[\hat f(x)] = f(x)$. Let $\hat x$ minimize $\hat f$."
        r" ;; \mathbb{E}[\hat f(\hat x)] = \mathbb{E}[f(\hat x)]",
        r"For all $s \ge 1$, $\mathbb{P}(\bar X_s > c) \le \delta$. ;; \mathbb{P}(\bar X_{T_k(n)} > c) \le \delta",
        r"For each $k$, $\mathbb{E}[Z_k] \le 1$. ;; \mathbb{E}[Z_{I_t}] \le 1",
        r"For each $k$, $\mathbb{E}[Z_k] \le 1$. ;; \sum_{t=1}^T \mathbb{E}[Z_{a_t}] \le T",
        r"For each $k$, $\mathbb{E}[Z_k] \le 1$. Let $j = \arg\max_k Z_k$. ;; \mathbb{E}[Z_j] \le 1",
        r"For each $k$, $\mathbb{E}[Z_k] \le 1$. Let $j$ be a random index. ;; \mathbb{E}[Z_j] \le 1",
        r"For all $t$, $\mathbb{E}[M_t] \le 1$. Let $N$ be a stopping time. ;; \mathbb{E}[M_N] \le 1",
        r"For all $t$, $\mathbb{E}[M_t] \le 1$. Denote by $m$ the first time that the sum is large."
        r" ;; \mathbb{E}[M_m] \le 1",
        r"For all $u > 0$, $\Pr(X > u) \le e^{-u}$. Let $Y > 0$. ;; \Pr(X > Y) \le e^{-Y}",
        r"For all $w$, $\mathbb{E}[g(w)] \le 1$. ;; \mathbb{E}[g(w_t)] \le 1",
        r"For all $t$, $\mathbb{E}[X_t] \le b$. ;; \mathbb{E}[X_\tau] \le b + 1",
        r"For all $t$, $\mathbb{E}_t[X_t] \le 0$. ;; \mathbb{E}[X_\tau] \le 0",
        r"Define $p_n = \Pr(S_n > 1)$. ;; p_\tau = \Pr(S_\tau > 1)",
        r"By Theorem \ref{lem}, ;; S_{\tau} \le b + 1"
        r" ;; For any fixed $n$, with probability at least $1 - \delta$, $S_n \le b$.",
        r"For every $i$, $\mathbb{E}_t[\hat\ell_t(i)] = \ell_t(i)$."
        r" ;; \mathbb{E}[\hat\ell_t(A_t)] = \mathbb{E}[\ell_t(A_t)]",
        r"By Theorem \ref{lem} with $u = \sqrt{N_t}$, ;; \Pr(X \ge \sqrt{N_t}) \le \delta"
        r" ;; Let $u > 0$. Then $\Pr(X \ge u) \le \delta$.",
        r"By Theorem \ref{lem}, ;; \Pr(S_{N_t} \ge 1) \le \delta ;; For all $n \ge 1$, $\Pr(S_n \ge 1) \le \delta$.",
        r"For all $t$, \[ \mathbb{E}[X_t] \le Y + Z. \] We have $Y + Z \le 1$. ;; \mathbb{E}[X_\tau] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. ;; \mathbb{E}[X_{\hat i}] \le 1",
        r"For every $t$, $\mathbb{E}[X_t] \le 1$. ;; \mathbb{E}[X_{\tau_k}] \le 1",
        r"For every $t$, $\mathbb{E}[X_t] \le 1$. ;; \mathbb{E}[X_{\tau - 1}] \le 1",
        r"For every $t$, $\mathbb{E}[X_t] \le 1$. Let $N = \min\{t : X_t > 1\}$. ;; \mathbb{E}[X_{N}] \le 1",
        r"For every $t$, $\mathbb{E}[X_t] \le 1$. Let $N = \inf\{t \ge 1 \mid X_t > 1\}$. ;; \mathbb{E}[X_{N}] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $j \sim p$. ;; \mathbb{E}[X_{j}] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $j$ be the arm with the largest empirical mean."
        r" ;; \mathbb{E}[X_{j}] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $i^* = \arg\max_i \hat\mu_i$. ;; \mathbb{E}[X_{i^*}] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $j = \arg\max_i \hat\mu_i$. ;; \mathbb{E}[X_{j}] \le 1",
        r"For every $i$, $\mathrm{Var}(X_i) \le 1$. ;; \mathrm{Var}(X_{J}) \le 1",
    ],
)
def test_a_fact_in_expectation_is_not_known_at_a_random_index(outcome, case):
    found = outcome(case)
    assert found.status == "conditional"
    assert any("is not random" in x for x in found.conditions)


@pytest.mark.parametrize(
    "case",
    [
        r"For all $t$, $X_t \le 1$. ;; X_\tau \le 2",
        r"For all $i$, $X_i \le 1$. ;; \mathbb{E}[X_{A_t}] \le 1",
        r"For all $t$, $\mathbb{E}[X_t] = 0$. ;; \mathbb{E}[X_{T}] = 0",
        r"For all $t$, $\mathbb{E}[X_t] = 0$. ;; \mathbb{E}[X_{s+1}] = 0",
        r"For all $t$, $\mathbb{E}[X_t] = 0$. ;; \sum_{\tau=1}^T \mathbb{E}[X_\tau] = 0",
        r"For all $i$, $\mathbb{E}[X_i] \le 1$. ;; \mathbb{E}[X_{i^*}] \le 2",
        r"We have $\mathbb{E}[X_\tau] \le 1$. ;; 2\mathbb{E}[X_\tau] \le 2",
        r"Define $f(x) = \mathbb{E}[g(x, Z)]$. ;; f(u) = \mathbb{E}[g(u, Z)]",
        r"For all $n$, $\Pr(S_n > 1) \le \delta$. ;; \sum_{n=1}^T \Pr(S_n > 1) \le T \delta",
        r"So. ;; \Pr(\exists n \le T: S_n > 1) \le \sum_{n=1}^T \Pr(S_n > 1)",
        r"By Theorem \ref{lem}, ;; S_{\tau} \le b + 1"
        r" ;; With probability at least $1 - \delta$, for all $n$, $S_n \le b$.",
        r"By Theorem \ref{lem}, ;; S_{m} \le b + 1"
        r" ;; For any $n$, with probability at least $1 - \delta$, $S_n \le b$.",
        r"By Theorem \ref{lem}, ;; S_{\tau} \le b + 1 ;; For any $n$, with probability one, $S_n \le b$.",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $j = \arg\max_i \mu_i$. ;; \mathbb{E}[X_{j}] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $j = \arg\max_i \mathbb{E}[X_i]$. ;; \mathbb{E}[X_{j}] \le 1",
    ],
)
def test_a_fact_holds_at_another_fixed_index_and_a_sure_one_at_any(outcome, case):
    assert outcome(case).status == "follows"


@pytest.mark.parametrize(
    "case",
    [
        r"Let $\eta = 1/\sqrt{\sum_{s=1}^T g_s^2}$. ;; \mathbb{E}[\eta X] = \eta \mathbb{E}[X]",
        r"Let $N$ be the random number of rounds. ;; \mathbb{E}[\sum_{t=1}^N X_t] = \sum_{t=1}^N \mathbb{E}[X_t]",
        r"So. ;; \mathbb{E}_{a \sim \pi}[a X] = a \mathbb{E}_{a \sim \pi}[X]",
        r"Let $\gamma = \max_t |x_t|$. ;; \mathbb{E}[\gamma Y] = \gamma \mathbb{E}[Y]",
        r"Let $\lambda = 1/\hat\sigma$ and $\beta = 2\lambda$. ;; \mathbb{E}[\beta X] = \beta \mathbb{E}[X]",
        r"The random variable $C$ is positive. ;; \mathbb{E}[C X] = C \mathbb{E}[X]",
        r"So. ;; \mathbb{E}_{(s, a) \sim \rho}[s X] = s \mathbb{E}_{(s, a) \sim \rho}[X]",
        r"So. ;; \mathbb{E}_{i \sim p}[i X] = i \mathbb{E}_{i \sim p}[X]",
    ],
)
def test_a_parameter_that_is_said_or_shown_to_be_random_is_no_constant(outcome, case):
    found = outcome(case)
    assert found.status == "conditional"
    assert any("is constant under the expectation" in x for x in found.conditions)


@pytest.mark.parametrize(
    "case",
    [
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. ;; \mathbb{E}[\max_{i} X_{i}] \le 1",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. Let $1 \le J \le K$."
        r" ;; \mathbb{E}[X_J] + \sum_{i=1}^K \mathbb{E}[X_i] \le K + 1",
        r"For every $t$, $\mathbb{E}[X_t] = 0$. ;; \mathbb{E}[\sum_{t=1}^\tau X_t] = 0",
        r"For every $t$, $\mathbb{E}[X_t] = 0$. ;; \mathbb{E}[\sum_{t=1}^{N_i} X_t] = 0",
        r"For every $t$, $\mathbb{E}[X_t] = 0$. ;; \sum_{t=1}^T \mathbb{E}[X_t] + \mathbb{E}[X_\tau] = 0",
        r"By Theorem \ref{lem} with $n = N_i(t)$, ;; \Pr(S_{N_i(t)} \ge 1) \le \delta"
        r" ;; Let $n \ge 1$. Then $\Pr(S_n \ge 1) \le \delta$.",
        r"For every $n$, with probability at least $1 - \delta$, we have $S_n \le b$. ;; S_{N_i(t)} \le b + 1",
        r"For every $i$, $\Pr(X_i > 1) \le \delta$. ;; \mathbb{E}[\mathbb{1}\{X_{J} > 1\}] \le \delta",
        r"For every $i$, $\mathbb{E}[X_i] \le 1$. ;; \mathbb{E}[X_{\hat\imath}] \le 1",
        r"For every $t$, $\mathbb{E}[X_t] \le 1$. Let $\sigma = \min\{t : X_t > 1\}$."
        r" ;; \mathbb{E}[X_{\sigma}] \le 1",
        r"Let $T$ be a stopping time. For all $t$, $\mathbb{E}[X_t] = 0$. ;; \mathbb{E}[\sum_{t=1}^T X_t] = 0",
        r"The step size $\eta$ is random. We have $\mathbb{E}[X] = 0$. ;; \mathbb{E}[\eta X] = 0",
        r"Let $\mathbb{E}_k$ be the expectation under instance $k$, and $\mathbb{E}$ under the null. We have"
        r" $\mathbb{E}_k[N_k] \ge 1$."
        r" ;; \mathbb{E}[N_k] \ge 1",
        r"Let $\mathbb{E}_n$ be the empirical mean. We have $\mathbb{E}_n[f] \le 1$. ;; \mathbb{E}[f] \le 1",
        r"Let $\mathbb{E}_i$ be the expectation under instance $i$. ;; \mathbb{E}[\mathbb{E}_i[N]] = \mathbb{E}[N]",
        r"Write $\mathbb{P}_m$ and $\mathbb{E}_m$ for the law and expectation when arm $m$ is best. We have"
        r" $\mathbb{E}_m[Y] \le 1$."
        r" ;; \mathbb{E}[Y] \le 1",
        r"Let $\mathbb{E}_{k}[\cdot]$ denote expectation in the $k$-th environment."
        r" ;; \mathbb{E}[\mathbb{E}_k[Y]] = \mathbb{E}[Y]",
        r"We denote the sample average by $\mathbb{E}_n$. ;; \mathbb{E}[\mathbb{E}_n[Y]] = \mathbb{E}[Y]",
        r"Let $\mathbb{P}_k$ be the distribution under model $k$. We have $\mathbb{E}_k[Y] \le 1$."
        r" ;; \mathbb{E}[Y] \le 1",
        r"So. ;; \mathbb{E}[\mathbb{E}_j[T]] = \mathbb{E}[T]",
        r"We have $\mathbb{E}_\theta[Y] \le 1$. ;; \mathbb{E}[Y] \le 1",
    ],
)
def test_a_mean_is_not_moved_past_what_is_random_or_under_another_law(outcome, case):
    assert outcome(case).status in ("conditional", "open", "suspect")


@pytest.mark.parametrize(
    "case",
    [
        r"Let $\eta = 1/\sqrt{T}$. ;; \mathbb{E}[\eta X] = \eta \mathbb{E}[X]",
        r"Let $\eta = \mathbb{E}[Y]$. ;; \mathbb{E}[\eta X] = \eta \mathbb{E}[X]",
        r"Let $N$ be a stopping time. ;; \mathbb{E}[N X + Y] = \mathbb{E}[N X] + \mathbb{E}[Y]",
        r"Let $N$ be the number of random variables. ;; \mathbb{E}[N X] = N \mathbb{E}[X]",
        r"Let $K$ be a non-random number. ;; \mathbb{E}[K X] = K \mathbb{E}[X]",
        r"So. ;; \mathbb{E}_{a \sim \pi_t}[t X] = t \mathbb{E}_{a \sim \pi_t}[X]",
        r"Let $\mathbb{E}_k$ be the expectation given the first $k$ steps. We have $\mathbb{E}_k[Y] \le 1$."
        r" ;; \mathbb{E}[Y] \le 1",
        r"Let $\mathbb{E}_k$ be the expectation under instance $k$. For all $k$, $\mathbb{E}_k[N_k] \le 1$."
        r" ;; \sum_{k=1}^K \mathbb{E}_k[N_k] \le K",
        r"Let $\mathbb{E}_k$ be the expectation under instance $k$. For all $k$, $\mathbb{E}_k[N] \le 1$."
        r" ;; \mathbb{E}_j[N] \le 2",
        r"So. ;; \mathbb{E}[\mathbb{E}_t[N]] = \mathbb{E}[N]",
    ],
)
def test_other_parameters_are_constant_and_other_subscripts_give_the_past(outcome, case):
    assert outcome(case).status == "follows"


@pytest.mark.parametrize(
    "case",
    [
        r"Let $\ell_t \in \{0,1\}$. ;; \sum_{t=1}^T \ell_t^2 = \sum_{t=1}^T \ell_t",
        r"Let $X \in \{0,1\}$. ;; \mathbb{E}[X^2] = \mathbb{E}[X]",
        r"Let $y_t \in \{0,1\}$ and $p_t \in \{0,1\}$. ;; |y_t - p_t| = (y_t - p_t)^2",
        r"Let $X \sim \mathrm{Ber}(p)$. ;; \mathbb{E}[X^2] = \mathbb{E}[X]",
        r"Let $\sigma_t \in \{\pm 1\}$. ;; \sum_{t=1}^T \sigma_t^2 x_t = \sum_{t=1}^T x_t",
        r"Let $y_t \in \{+1,-1\}$. ;; (y_t a)^2 = a^2",
        r"Let $b \in \{1, 0\}$. ;; b (1 - b) = 0",
        r"Let $z \in \{0,1\}^d$. ;; \sum_{i=1}^d z_i^2 = \sum_{i=1}^d z_i",
        r"Let $B_t \sim \text{Bernoulli}(q)$. ;; B_t^3 = B_t",
        r"Let $\epsilon_i$ be independent Rademacher random variables. ;; \epsilon_i^2 = 1",
        r"Consider Bernoulli random variables $Y_t$. ;; Y_t^2 = Y_t",
        r"Let $Y$ be a Bernoulli random variable with mean $p$. ;; \mathbb{E}[Y^2] = \mathbb{E}[Y]",
        r"The label $y$ takes values in $\{0,1\}$. ;; y^2 = y",
        r"Let $y \in \{0,1\}$. ;; y^2 \le 1",
        r"Let $y \in \{-1,1\}$. ;; |y a| = |a|",
    ],
)
def test_a_quantity_with_two_values_has_none_between_them(outcome, case):
    assert outcome(case).status == "follows"


@pytest.mark.parametrize(
    "case",
    [
        r"Let $y_1 \in \{0,1\}$ and $y_2 \in [0,1]$. ;; y_2^2 = y_2",
        r"Let $q$ be a Bernoulli parameter. ;; q^2 = q",
        r"Let $r$ be the Bernoulli mean. ;; r^2 = r",
        r"The mean of $X$ is binary. ;; X^2 = X",
        r"Let $X \sim \mathrm{Beta}(a, b)$. ;; X^2 = X",
        r"For all $y \in \{0,1\}$, $f(y) \le 1$. ;; f(1/2) \le 1",
        r"Let $y \in \{0,1\}$. ;; y^2 = 1",
    ],
)
def test_only_what_is_said_to_have_two_values_has(outcome, case):
    assert outcome(case).status in ("conditional", "open", "suspect")


@pytest.mark.parametrize(
    "case",
    [
        r"Let $P$ and $Q$ be probability measures. ;; \int f \, dP = \int f \, dQ",
        r"Let $\mu$ and $\nu$ be measures. ;; \int_A f \, \mathrm{d}\mu - \int_A f \, \mathrm{d}\nu = 0",
        r"So. ;; \int g h \, d\pi = \int g h \, d\rho",
        r"So. ;; \int X Y \, dP = X \int Y \, dP",
        r"So. ;; \int_0^1 f \, dF = \int_0^1 f \, dG",
        r"So. ;; \int f(x) \, d\mu = \int f(x) \, d\nu",
        r"So. ;; \int f \, d\mathbb{P} = \int f \, d\mathbb{Q}",
        r"So. ;; \int f \, d\mu_1 = \int f \, d\mu_2",
        r"So. ;; \int f \, d\hat\mu \le \int f \, d\mu",
        r"Let $w, x \in \mathbb{R}^d$. ;; |w \cdot x| = |w| |x|",
        r"Let $p_t \in \Delta_K$ and $\ell_t \in [0,1]^K$. ;; (p_t \cdot \ell_t)^2 = p_t^2 \cdot \ell_t^2",
        r"Let $w, x, u \in \mathbb{R}^d$. ;; (w \cdot x)(u \cdot u) = (w \cdot u)(x \cdot u)",
        r"Let $u$ and $v$ be unit vectors. ;; (u \cdot v)^2 = (u \cdot u)(v \cdot v)",
        r"Let $a, b, c \in \mathbb{R}^n$. ;; (a \cdot b) c = a (b \cdot c)",
        r"Let $a, b \in \mathbb{R}^n$. ;; ((a - b) \cdot a)^2 = ((a - b) \cdot (a - b)) (a \cdot a)",
        r"Let $\theta, x_t \in \mathbb{R}^d$. ;; (\theta \cdot x_t)^2 = (\theta \cdot \theta)(x_t \cdot x_t)",
        r"Let $w^* \in \mathbb{R}^d$ and $x \in \{0,1\}^d$. ;; (w^* \cdot x)^2 = (w^* \cdot w^*)(x \cdot x)",
    ],
)
def test_a_measure_is_no_variable_and_a_dot_between_vectors_no_product_of_numbers(outcome, case):
    assert outcome(case).status in ("conditional", "open", "suspect")


@pytest.mark.parametrize(
    "case",
    [
        r"So. ;; \int (f + g) \, dP = \int f \, dP + \int g \, dP",
        r"So. ;; \int 2 f \, d\mu = 2 \int f \, d\mu",
        r"So. ;; \int f(\lambda) \, d\lambda = \int f(\mu) \, d\mu",
        r"So. ;; \int f^2 \, d\mu \le \int (f^2 + g^2) \, d\mu",
        r"Let $w, x \in \mathbb{R}^d$. ;; w \cdot x \le \|w\| \|x\|",
        r"Let $w, x, u \in \mathbb{R}^d$. ;; (w - u) \cdot x = w \cdot x - u \cdot x",
        r"Let $w, x \in \mathbb{R}^d$. ;; \|w + \eta x\|^2 = \|w\|^2 + 2 \eta w \cdot x + \eta^2 \|x\|^2",
        r"Let $w, x \in \mathbb{R}^d$. ;; -w \cdot x / 2 = -\frac{1}{2} \langle x, w \rangle",
        r"Let $w, x \in \mathbb{R}^+$. ;; |w \cdot x| = |w| |x|",
        r"Let $w, x \in \mathbb{R}^d$. ;; (w_i \cdot x_i)^2 = w_i^2 x_i^2",
    ],
)
def test_integrals_under_one_measure_and_inner_products_keep_their_laws(outcome, case):
    assert outcome(case).status == "follows"


@pytest.mark.parametrize(
    "case",
    [
        r"Let $n = \frac{8 \log T}{\Delta^2}$. ;; \lceil n \rceil \le \frac{8 \log T}{\Delta^2}",
        r"Let $K > 0$ be the Lipschitz constant. ;; K \le K^2",
        r"Let $d > 0$ denote the diameter. ;; d \le d^2",
        r"Let $K = \sqrt{T}$ and $T \ge 1$. ;; \lfloor K \rfloor \ge \sqrt{T}",
        r"Let $N \in \mathbb{R}$. ;; \lceil N \rceil = N",
        r"Fix a real number $n$. ;; n^2 \ge n",
        r"Let $d \in \mathbb{R}_+$. ;; \lceil d \rceil \le d",
        r"Let $\|\cdot\|$ be an arbitrary norm. ;; \|x + y\|^2 = \|x\|^2 + 2\langle x, y\rangle + \|y\|^2",
        r"Let $\|\cdot\| = \|\cdot\|_\infty$. ;; \langle x, y\rangle \le \|x\| \|y\|",
        r"Let $0 < p < 1$. ;; \|x + y\|_p \le \|x\|_p + \|y\|_p",
        r"Fix a norm $\|\cdot\|$ on the space. ;; \|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2",
        r"Here $\lVert \cdot \rVert$ denotes the $\ell_1$ norm. ;; \|x\|^2 = \langle x, x \rangle",
        r"Write $\|x\| = \max_i |x_i|$. ;; \|y\|^2 = \langle y, y \rangle",
        r"All norms are sup norms. ;; \langle x, y\rangle \le \|x\| \|y\|",
        r"We work in a Banach space. ;; \|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2",
        r"Let $q \in (0,1)$. ;; \|x + y\|_q \le \|x\|_q + \|y\|_q",
        r"Let $0 < p < 1$. ;; \|x + y\|_{\ell_p} \le \|x\|_{\ell_p} + \|y\|_{\ell_p}",
        r"Let $\Delta_{(1)} \le \dots \le \Delta_{(K)}$ be the sorted gaps. ;; \Delta_{(i)} = \Delta_i",
        r"Let $\mu^*$ be the best mean and $\mu_*$ the second best. ;; \mu^* - \mu_i = \mu_* - \mu_i",
        r"So. ;; \hat{x}^2 = \widehat{x^2}",
        r"Let $\varepsilon = \epsilon/2$. ;; 4\varepsilon \le \epsilon",
        r"So. ;; X_{(1)} = X_1",
        r"So. ;; \mu_{(k+1)} - \mu_{(k)} = \mu_{k+1} - \mu_{(k)}",
        r"Let $\epsilon, \varepsilon > 0$. ;; \epsilon + \varepsilon = 2 \epsilon",
        r"Let $\phi$ be the angle and $\varphi$ the phase. ;; \phi - \varphi = 0",
        r"Write $v^\star$ for the largest value and $v_\star$ for the smallest. ;; v^\star \le v_\star",
        r"So. ;; \widetilde{y^2} = \tilde{y}^2",
        r"Let $V_t = \lambda I + \sum_{s=1}^t x_s x_s^\top$. ;; V_t V_{t+1} = V_{t+1} V_t",
        r"Let $V$ be a $d \times d$ matrix, and write $|V|$ for its determinant. ;; |2V| = 2|V|",
        r"Let $\sigma$ be the sigmoid function. ;; \sigma(a - b) = -\sigma(b - a)",
        r"Let $A = u u^\top$ and $B = v v^T$. ;; A B = B A",
        r"Define \[ \Sigma_n = \frac{1}{n} \sum_{i=1}^n (x_i - m)(x_i - m)^\top. \]"
        r" ;; \Sigma_n \Sigma_{n+1} = \Sigma_{n+1} \Sigma_n",
        r"Let $A$ and $B$ be symmetric $n \times n$ matrices. ;; A B = B A",
        r"Let $\rho$ denote the link function. ;; \rho(a + b) + \rho(a - b) = \rho(2a + 0)",
        r"Consider the activation function $\alpha$. ;; \alpha(x - y) = -\alpha(y - x)",
        r"Write $\lambda$ for the logistic map. ;; \lambda(x - y) + \lambda(y - x) = 0",
        r"Let $\sigma: \mathbb{R} \to [0,1]$. ;; \sigma(a - b) = -\sigma(b - a)",
        r"All logarithms are to base 2. Let $x > 0$. ;; \log(1 + x) \le x",
        r"Let $[n] = \{0, \dots, n-1\}$. ;; \sum_{i \in [K]} a_i = \sum_{i=1}^{K} a_i",
        r"Let $[n] = \{0, \dots, n-1\}$. Let $i \in [K]$. ;; i + 1 \ge 2",
    ],
)
def test_the_usual_reading_gives_way_to_what_the_document_says(outcome, case):
    assert outcome(case).status in ("conditional", "open", "suspect")


@pytest.mark.parametrize(
    "case",
    [
        r"Let $K > 0$ be the number of arms. ;; K \le K^2",
        r"Let $n = \lceil T/2 \rceil$. ;; \lceil n \rceil = n",
        r"Let $K$ be an integer constant. ;; K \le K^2",
        r"Let $x \in \mathbb{R}^d$. ;; d \le d^2",
        r"Let $\|\cdot\|$ be an arbitrary norm. ;; \|x + y\| \le \|x\| + \|y\|",
        r"Let $\|\cdot\|$ be the Euclidean norm. ;; \langle x, y\rangle \le \|x\| \|y\|",
        r"Let $\|\cdot\|$ denote the $\ell_2$ norm. ;; \langle x, y\rangle \le \|x\| \|y\|",
        r"We have $\|x\| = \sup_{u} \langle u, x \rangle$. ;; \langle x, y\rangle \le \|x\| \|y\|",
        r"If $\|x\|$ is small, the norm of the gradient is small. ;; \langle x, y\rangle \le \|x\| \|y\|",
        r"Let $p > 1$. ;; \|x + y\|_p \le \|x\|_p + \|y\|_p",
        r"Let $\varepsilon = \epsilon/2$. ;; 2\varepsilon = \epsilon",
        r"Let $\epsilon > 0$. ;; \varepsilon + \epsilon = 2\epsilon",
        r"For any $\epsilon > 0$, we have $x \le \varepsilon$. ;; x \le \epsilon + 1",
        r"So. ;; \sum_{i=1}^K 2\Delta_{(i)} = 2\sum_{j=1}^K \Delta_{(j)}",
        r"So. ;; x^* + x_* = 2 x^*",
        r"Let $\sigma$ be the noise level. ;; \sigma(a - b) = -\sigma(b - a)",
        r"The rate $\eta$ is a function of $T$. ;; \eta(a - b) = \eta a - \eta b",
        r"Let $S = x^\top y$ and $R = y^\top y$. ;; S R = R S",
        r"Let $[n] = \{0, \dots, n-1\}$. ;; \sum_{i \in [n]} i = n(n-1)/2",
        r"Throughout, $\log$ denotes the base-2 logarithm. ;; \log 8 = 3",
        r"Logarithms are taken in base $10$. ;; \log 100 = 2",
        r"We write $\log$ for the binary logarithm and $\ln$ for the natural one. ;; \log 4 + \ln e = 3",
        r"Here $\log = \log_2$. ;; \log 2 = 1",
        r"All logs are base two. ;; \log(4) = 2",
        r"Let $\log_2$ be the logarithm to base 2. ;; \log e = 1",
        r"All logarithms are natural, and not to base 2. ;; \log e = 1",
        r"Write $[m] := \{0, 1, \ldots, m\}$. Let $n \ge 1$. ;; \sum_{i \in [n]} 1 = n + 1",
        r"Let $[k]$ denote the set $\{0, \dots, k - 1\}$. Let $i \in [n]$. ;; i + 1 \le n",
        r"Let $[n] = \{0, \dots, n-1\}$ and $K \ge 1$. ;; \sum_{i \in [K]} a_i = \sum_{i=0}^{K-1} a_i",
        r"Let $[n] = \{1, \dots, n\}$. ;; \sum_{i \in [K]} a_i = \sum_{i=1}^{K} a_i",
    ],
)
def test_true_steps_follow_in_the_notation_that_the_document_has(outcome, case):
    assert outcome(case).status == "follows"


@pytest.mark.parametrize(
    "case",
    [
        r"Assume that $K$ divides $T$. Let $\Delta > 0$. ;; \sum_{t=1}^{T/K} \Delta = \frac{T \Delta}{K}",
        r"Assume that $T$ is even. ;; \sum_{t=1}^{T/2} 1 = T/2",
        r"Assume that $T$ is a power of two. ;; \sum_{k=0}^{\log_2 T} 2^k = 2T - 1",
        r"Assume that $\sqrt{T} \in \mathbb{N}$. ;; \sum_{t=1}^{\sqrt{T}} 1 = \sqrt{T}",
        r"Let $T$ be a multiple of $K$. ;; \lfloor T/K \rfloor = T/K",
        r"For simplicity $T/2$ is an integer. ;; \lceil T/2 \rceil = T/2",
        r"Suppose $K \mid T$. ;; \sum_{t=1}^{T/K} 1 = T/K",
        r"Let $n$ be odd. ;; (-1)^n + 1 = 0",
        r"We ignore rounding issues. Let $T \ge 1$. ;; \sum_{t=1}^{\sqrt{T}} 1 = \sqrt{T}",
        r"Assume that $T$ is even. Let $m = T/2$. ;; \sum_{t=1}^{m} 1 = T/2",
        r"Since $u$ is uniform on the sphere, ;; \mathbb{E}[f(x + \delta u)] = \mathbb{E}[f(x - \delta u)]",
        r"The noise is centred. ;; \mathbb{E}[(a - \xi)^2] = \mathbb{E}[(a + \xi)^2]",
        r"By symmetry,"
        r" ;; \mathbb{E}[\sup_f \sum_{i=1}^n \sigma_i f(x_i)] = \mathbb{E}[\sup_f \sum_{i=1}^n -\sigma_i f(x_i)]",
        r"So. ;; \Pr(Z > a) = \Pr(-Z > a)",
        r"So. ;; \Pr(Z > a) = \Pr(Z < -a)",
        r"So. ;; \mathbb{E}[e^{\lambda Z}] = \mathbb{E}[e^{-\lambda Z}]",
        r"So. ;; \mathbb{E}[|X + Y|] = \mathbb{E}[|X - Y|]",
        r"So. ;; \mathbb{E}[\|x + \xi\|^2] = \mathbb{E}[\|x - \xi\|^2]",
        r"All logarithms are to base 2. ;; \log(2T) = 1 + \log T",
        r"Since $\sigma$ is the sigmoid, ;; \sigma(a - b) = 1 - \sigma(b - a)",
        r"Let $\|\cdot\| = \|\cdot\|_1$. ;; \|x\| = \|x\|_1",
    ],
)
def test_a_witness_that_ignores_what_the_document_says_makes_no_suspect(outcome, case):
    assert outcome(case).status in ("follows", "conditional", "open")


@pytest.mark.parametrize(
    "case",
    [
        r"Assume that $T$ is even. Let $T \ge 1$. ;; \sum_{t=1}^{T} t = T(T-1)/2",
        r"So. ;; \mathbb{E}[X - Y] = \mathbb{E}[X] + \mathbb{E}[Y]",
    ],
)
def test_other_slips_beside_such_words_are_still_found(outcome, case):
    assert outcome(case).status == "suspect"


def test_the_user_can_say_that_an_index_is_not_random(last_link):
    body = r"\begin{proof} For all $i$, $\mathbb{E}[X_i] \le 1$. Hence \[ \mathbb{E}[X_J] \le 2. \] \end{proof}"
    assert last_link(body)[0].status == "conditional"
    assert last_link(body, Answers(symbol=(Symbol("J", "integer"),)))[0].status == "follows"


@pytest.mark.parametrize(("scope", "is_binary"), [("Throughout this thesis", True), ("In this chapter", False)])
def test_a_convention_reaches_other_chapters_only_if_it_says_so(last_link, scope, is_binary):
    body = rf"\chapter{{A}} {scope}, logarithms are to base 2. \chapter{{B}} Hence \[ \log 8 = 3. \]"
    assert (last_link(body)[0].status == "follows") == is_binary


@pytest.mark.parametrize(
    ("words", "status"),
    [("We assume that $T$ is even.", "open"), ("The plot has an even number of curves.", "suspect")],
)
def test_divisibility_counts_outside_the_proof_only_if_it_is_assumed(last_link, words, status):
    body = rf"{words} \begin{{proof}} Let $T \ge 1$. Hence \[ \sum_{{t=1}}^{{T/2}} 1 = T/2. \] \end{{proof}}"
    assert last_link(body)[0].status == status


@pytest.mark.parametrize(
    ("words", "link", "follows"),
    [
        ("", r"\mathrm{Var}(X) \le \mathbb{E}[X^2]", True),
        ("", r"\mathrm{Var}(X) \ge \mathbb{E}[X^2]", False),
        ("", r"\operatorname{Var}[2 X + 1] = 4 \operatorname{Var}[X]", True),
        ("", r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)", False),
        ("", r"\mathrm{Var}(X \mid Y) \le \mathbb{E}[X^2]", False),
        ("", r"\mathrm{Var}(X Y) = Y^2 \mathrm{Var}(X)", False),
        ("Let $k = T/2$.", r"\lceil k \rceil = k", False),
        (
            r"Let $j$ be the arm with the best empirical mean. For all $j$, $\mathbb{E}[X_j] \le 1$.",
            r"2 \mathbb{E}[X_j] \le 2",
            False,
        ),
    ],
)
def test_variances_quotients_and_random_indices_are_what_they_are_said_to_be(last_link, words, link, follows):
    found, _ = last_link(rf"\begin{{proof}} {words} Hence \[ {link}. \] \end{{proof}}")
    assert (found.status == "follows") == follows


def test_a_formula_that_is_too_long_to_normalise_costs_no_later_link(last_link):
    long = r" \cdot ".join(f"(a_{n} + b_{n} + c_{n})" for n in range(1, 7))
    lemma = r"\begin{theorem}\label{lem} Let $w > 0$. Then $u \le v$. \end{theorem}"
    steps = rf"We have \[ z \le {long}. \] By \ref{{lem}}, \[ u + 1 \le v + 2. \]"
    assert last_link(rf"{lemma} \begin{{theorem}} So. \end{{theorem}} \begin{{proof}} {steps} \end{{proof}}")[
        0
    ].conditions
