"""What is typed, and the statement that it is read as. Texts are parted by ##, and strict ones by semicolons."""

import pytest

from verify.syntax.statements import read_typed
from verify.syntax.typed import Typed

READINGS = {
    r"\|A^{-1} B\|_2 \le 1 ## A, B \succ 0": (
        "opnorm(inverse(A)*B) <= 1; pd(A); pd(B); A in reals(d, d); B in reals(d, d); --int d"
    ),
    r"a_n \le n a_1 ## a_{m+n} \le a_m + a_n": (
        "a[n] <= n*a[1]; all(all(a[m + s] <= a[m] + a[s] for s in 1..n) for m in 1..n); n >= 1; --int n"
    ),
    r"x_{T-1} \ge 0 ## x_t \ge 0": "x[T - 1] >= 0; all(x[t] >= 0 for t in 0..T); T >= 1; --int T",
    r"V_h \le H ## V_h \le 1 + V_{h+1} ## V_{H+1} = 0": (
        "all(V[h] <= H for h in 1..H); all(V[h] <= 1 + V[h + 1] for h in 1..H); V[H + 1] == 0; H >= 1; --int H"
    ),
    r"\sum_{k=1}^n d_{k+1} \ge 0 ## d_{n+1} \ge 0": (
        "sum(d[k + 1] for k in 1..n) >= 0; d[n + 1] >= 0; n >= 1; --int n"
    ),
    r"\sum_{t=1}^T \eta t \le T ## \eta t \le 1 \text{ for } 1 \le t \le T": (
        "sum(eta*t for t in 1..T) <= T; all(eta*t <= 1 for t in 1..T); T >= 1; --int T"
    ),
    "(1 + x)^n >= 1 for any positive integer n and x >= 0": "(1 + x)^n >= 1; x >= 0; n > 0; --int n",
    r"\sum_{t=1}^T g(p_t) \ge 0 ## g(p) = p^2": (
        "sum(g(p[t]) for t in 1..T) >= 0; g(p_fixed) = p_fixed^2; T >= 1; --int T"
    ),
    r"\sum_{i=1}^n a_i/a_{i+1} \ge n ## a_{n+1} = a_1": (
        "sum(a[i]/a[i + 1] for i in 1..n) >= n; a[n + 1] == a[1]; n >= 1; --int n"
    ),
    r"\sum_{k=1}^n b_k \ge 0 ## b_1 \ge \dots \ge b_n \ge 0": (
        "sum(b[k] for k in 1..n) >= 0; all(b[i] >= b[i + 1] for i in 1..n - 1); b[n] >= 0; n >= 1; --int n"
    ),
    r"\sum_{t=1}^T x_t \le T \text{ if } x_t \le 1 \text{ for all } t": (
        "sum(x[t] for t in 1..T) <= T; all(x[t] <= 1 for t in 1..T); T >= 1; --int T"
    ),
    r"x_t \le 1 \text{ for all } t \ge 1 \implies x_T \le 1": (
        "x[T] <= 1; all(x[t] <= 1 for t in 1..inf); T >= 1; --int T"
    ),
    r"x_T \le 1 ## x_t \le y_t \text{ where } y_t = 1/t": (
        "x[T] <= 1; all(x[t] <= y[t] for t in 1..T); y[t] = 1/t; T >= 1; --int T"
    ),
    r"\sum_{j=1}^n P_{ij} \ge 0 ## P_{ij} \ge 0": (
        "all(sum(P[i, j] for j in 1..n) >= 0 for i in 1..n); all(all(P[i, j] >= 0 for j in 1..n) for i in 1..n); "
        "n >= 1; --int n"
    ),
    r"K = O(K \log T)": "K <= O(K*log(T)); K >= 1; T >= 2",
    r"\sum_{t=1}^T a_t/t \le T ## \sum_{s=1}^t a_s \le c t": (
        "sum(a[t]/t for t in 1..T) <= T; all(sum(a[s] for s in 1..t) <= c*t for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{k=1}^K \sum_{t=1}^{n_k} 1 = \sum_{k=1}^K n_k": (
        "sum(sum(1 for t in 1..n[k]) for k in 1..K) == sum(n[k] for k in 1..K); all(n[k] >= 0 for k in 1..K); "
        "K >= 1; --int K n"
    ),
    "f(x) <= 1 ## f(z) = 0": "f(x) <= 1; f(z) = 0",
    "E f(X) >= 0 ## f convex ## X >= 0 with probability 1 ## --random X": "E(f(X)) >= 0; convex(f); X >= 0",
    r"\|x + t v\| \ge 0 ## t > 0": "norm(x + t*v) >= 0; t > 0; x in reals(d); v in reals(d); --int d",
    r"\det A \le 1 ## A = A^\top": "det(A) <= 1; A == transpose(A); A in reals(d, d); --int d",
    r"\forall x > 0,\; \ln x \le x - 1": "log(x) <= x - 1; x > 0",
    "n^2 >= n + m - m^2 for all positive integers n, m": "n^2 >= n + m - m^2; n > 0; m > 0; --int m n",
    "(x if x > 0 else 0) >= 0": "if(x > 0, x, 0) >= 0",
    r"P(\bigcup_{i=1}^n \{X_i > a\}) \le P(\exists i \le n: X_i > a) + P(X_1 > a, X_2 > b) ## --random X": (
        "P(sum(ind(X[i] > a) for i in 1..n) >= 1) <= P(sum(ind(X[i] > a) for i in 1..n) >= 1) + P(X[1] > a and "
        "X[2] > b); n >= 1; --int n"
    ),
    r"\Pr(\bigcap_{i=1}^n \{X_i > a\}) \le 1 ## --random X": "P(all(X[i] > a for i in 1..n)) <= 1; n >= 1; --int n",
    r"E[X^2] < \infty ## 2 E[X] < \infty ## --random X": "finite(E(X^2)); finite(E(X))",
    "sum(np.sqrt(t) for t in range(T)) <= T**2": "sum(sqrt(t) for t in 0..T - 1) <= T^2; T >= 1; --int T",
    "sum(1 for t in 1..T) <= T": "sum(1 for t in 1..T) <= T; T >= 1; --int T",
    "∑ₜ₌₁ᵀ 1 ≤ T": "sum(1 for t in 1..T) <= T; T >= 1; --int T",
    r"\sum_{k=1}^{2^n} 1/k \ge 1 + n/2": "sum(1/k for k in 1..2^n) >= 1 + n/2; n >= 1; --int n",
    r"\sum_{t=m}^n 1 = n - m + 1": "sum(1 for t in m..n) == n - m + 1; m >= 1; n >= 1; m <= n; --int m n",
    r"a_n \le a_m ## a_k is decreasing ## m \le n": (
        "a[n] <= a[m]; all(a[k + 1] <= a[k] for k in 1..n - 1); m <= n; m >= 1; --int m n"
    ),
    r"a_T \ge 0 ## a_t \ge 0 ## T \ge 0": "a[T] >= 0; all(a[t] >= 0 for t in 0..T); T >= 0; --int T",
    r"a_2 + a_T \ge 0 ## a_h \ge 0 ## \sum_{t=1}^T a_t \le 1": (
        "a[2] + a[T] >= 0; all(a[h] >= 0 for h in 1..T); all(a[h] >= 0 for h in 1..2); "
        "sum(a[t] for t in 1..T) <= 1; T >= 1; --int T"
    ),
    r"x_T \le 1/T ## x_t \le (1 - 1/t) x_{t-1} ## x_1 \le 1": (
        "x[T] <= 1/T; all(x[t] <= (1 - 1/t)*x[t - 1] for t in 2..T); x[1] <= 1; T >= 1; --int T"
    ),
    r"x_n \le 2 ## x_n = x_{n-1}/2 \text{ for } n \ge 2 ## x_1 = 3": (
        "all(x[n] <= 2 for n in 1..inf); all(x[n] == x[n - 1]/2 for n in 2..inf); x[1] == 3"
    ),
    r"\sum_{i=1}^K a_{ii} \ge 0 ## a_{ij} \ge 0": (
        "sum(a[i, i] for i in 1..K) >= 0; all(all(a[i, j] >= 0 for j in 1..K) for i in 1..K); K >= 1; --int K"
    ),
    r"\sum_{t=1}^T \ell_t(I_t) \le T ## \ell_t(i) \le 1": (
        "sum(ell[t, I[t]] for t in 1..T) <= T; all(ell[t, I[t]] <= 1 for t in 1..T); T >= 1; --int I T"
    ),
    r"\sum_{t=1}^T \mu_{A_t} \le T \max_{i \in [K]} \mu_i": (
        "sum(mu[A[t]] for t in 1..T) <= T*max(mu[i] for i in 1..K); all(A[t] >= 1 for t in 1..T); "
        "all(A[t] <= K for t in 1..T); T >= 1; K >= 1; --int A K T"
    ),
    r"1 + q + q^2 + \dots + q^n \le 2 ## q \equiv 1/2": "sum(q^i for i in 0..n) <= 2; q = 1/2; n >= 0; --int n",
    r"x^T A x \ge 0 ## A \succeq 0": "dot(x, A*x) >= 0; psd(A); A in reals(d, d); x in reals(d); --int d",
    "x^+ <= x ## x^+ = x - 1": "x_plus <= x; x_plus = x - 1",
    "n^2 + n = O(n^2)": "n^2 + n <= O(n^2); n >= 1",
    r"f(0) \le f(x) ## f is convex ## x \in \mathbb{R}^d": "f(0*x) <= f(x); convex(f); x in reals(d); --int d",
    r"\sum_{t=1}^T a_t \le S_T ## a_t \le S_{t-1}": (
        "sum(a[t] for t in 1..T) <= S[T]; all(a[t] <= S[t - 1] for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t \le T} \frac{1}{\sqrt t} \le 2\sqrt T": "sum(1/sqrt(t) for t in 1..T) <= 2*sqrt(T); T >= 1; --int T",
    r"\sum_{i \ne j} x_i x_j \le (n-1) \sum_{i=1}^n x_i^2 ## n \ge 2": (
        "sum(sum(x[i]*x[j] for j in 1..n if i != j) for i in 1..n) <= (n - 1)*sum(x[i]^2 for i in 1..n); n >= "
        "2; --int n"
    ),
    r"\sum_{1 \le i < j \le n} (x_i - x_j)^2 \le n \sum_i x_i^2": (
        "sum(sum((x[i] - x[j])^2 for j in i + 1..n) for i in 1..n) <= n*sum(x[i]^2 for i in 1..n); n >= 1; --int n"
    ),
    r"\sum_i p_i^2 \ge 1/K ## p \in \Delta_K": "sum(p[i]^2 for i in 1..K) >= 1/K; p in simplex(K); --int K",
    "sum(t=1..T, 1/t^2) <= 2": "sum(1/t^2 for t in 1..T) <= 2; T >= 1; --int T",
    "Σ_{t=1}^T 1/√t ≤ 2√T ## T ≥ 1": "sum(1/sqrt(t) for t in 1..T) <= 2*sqrt(T); T >= 1; --int T",
    "∑ₜ aₜ² ≤ T ## |aₜ| ≤ 1 ## T ≥ 1": (
        "sum(a[t]^2 for t in 1..T) <= T; all(abs(a[t]) <= 1 for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t=1}^T a_t \le T \max_t a_t": "sum(a[t] for t in 1..T) <= T*max(a[t] for t in 1..T); T >= 1; --int T",
    r"\sum_{i=1}^K \sqrt{N_i(T)} \le \sqrt{KT} ## \sum_{i=1}^K N_i(T) = T ## N_i(T) \ge 0": (
        "sum(sqrt(N[i, T]) for i in 1..K) <= sqrt(K*T); sum(N[i, T] for i in 1..K) == T; all(N[i, T] >= 0 for "
        "i in 1..K); K >= 1; T >= 1; --int K T"
    ),
    r"x^{(T+1)} \le x^{(1)} ## x^{(t+1)} \le x^{(t)}": (
        "x[T + 1] <= x[1]; all(x[t + 1] <= x[t] for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t=1}^T \sum_{i=1}^K p_t(i) \ell_t(i)^2 \le T ## p_t \in \Delta_K ## \ell_t \in [0,1]^K": (
        "sum(sum(p[t, i]*ell[t, i]^2 for i in 1..K) for t in 1..T) <= T; all(p[t] in simplex(K) for t in "
        "1..T); ell[t] in reals(K); all(0 <= ell[t] for t in 1..T); all(ell[t] <= 1 for t in 1..T); T >= 1; "
        "--int K T"
    ),
    "1_{x>0} x = (x)_+": "ind(x > 0)*x == max(x, 0)",
    r"\frac{1}{1 \vee n} \le \frac{2}{n+1} ## n \in \mathbb{N}_0": "1/max(1, n) <= 2/(n + 1); n >= 0; --int n",
    (
        r"h(x) \le x^2/2 ## h(x) = \begin{cases} x^2/2 & \text{if } |x| \le 1 \\ |x| - 1/2 & \text{otherwise} "
        r"\end{cases}"
    ): ("h(x) <= x^2/2; h(x) = if(abs(x) <= 1, x^2/2, abs(x) - 1/2)"),
    r"\Pr[X \ge a] \le \mathbb{E}[X^2]/a^2 ## a > 0 ## --random X": "P(X >= a) <= E(X^2)/a^2; a > 0",
    r"\mathrm{Var}[X] \le \mathbb{E} X^2 ## --random X": "Var(X) <= E(X^2)",
    r"\mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E} X ## --random X, Y": "E(E(X, Y)) == E(X)",
    "E[X | X > 0] >= E[X] ## P(X > 0) > 0 ## --random X": "E(X*ind(X > 0))/P(X > 0) >= E(X); P(X > 0) > 0",
    r"\mathbb{E}\max_{i \in [n]} X_i \le \sum_{i=1}^n \mathbb{E}|X_i| ## --random X_i": (
        "E(max(X[i] for i in 1..n)) <= sum(E(abs(X[i])) for i in 1..n); n >= 1; --int n"
    ),
    r"x^\top A y \le \|x\|_A \|y\|_A ## A \succ 0": (
        "dot(x, A*y) <= wnorm(x, A)*wnorm(y, A); pd(A); x in reals(d); A in reals(d, d); y in reals(d); --int d"
    ),
    r"x^T A x \ge \lambda_{\min}(A) \|x\|^2 ## x \in \mathbb{R}^d ## A \in \mathbb{R}^{d \times d}": (
        "dot(x, A*x) >= eigmin(A)*norm(x)^2; x in reals(d); A in reals(d, d); A == transpose(A); --int d"
    ),
    r"\|A^{-1} B\|_2 \le 1 ## A \succeq B \succ 0 ## A, B \in \mathbb{R}^{d\times d}": (
        "opnorm(inverse(A)*B) <= 1; psd(A - B); pd(B); A in reals(d, d); B in reals(d, d); A == transpose(A); --int d"
    ),
    r"\det(V + x x^\top) = \det(V)(1 + \|x\|_{V^{-1}}^2) ## V \succ 0": (
        "det(V + outer(x, x)) == det(V)*(1 + wnorm(x, inverse(V))^2); pd(V); V in reals(d, d); x in reals(d); --int d"
    ),
    r"\log\det(I + A) \le \operatorname{tr} A ## A \succeq 0": (
        "log(det(identity(d) + A)) <= trace(A); psd(A); A in reals(d, d); --int d"
    ),
    (
        r"\sum_{t=1}^T (f_t(x_t) - f_t(u)) \le \sum_{t=1}^T \nabla f_t(x_t)^\top (x_t - u) ## f_t \text{ is "
        r"convex} ## x_t, u \in \mathbb{R}^d"
    ): (
        "sum(f[t](x[t]) - f[t](u) for t in 1..T) <= sum(dot(grad(f[t], x[t]), x[t] - u) for t in 1..T); "
        "all(convex(f[t]) for t in 1..T); x[t] in reals(d); u in reals(d); T >= 1; --int T d"
    ),
    r"f(y) \ge f(x) + f'(x)(y - x) ## f is convex": "f(y) >= f(x) + grad(f, x)*(y - x); convex(f)",
    (
        r"f(x - \eta \nabla f(x)) \le f(x) - \frac{\eta}{2}\|\nabla f(x)\|^2 ## f is convex and L-smooth ## 0 "
        r"< \eta \le 1/L"
    ): (
        "f(x - eta*grad(f, x)) <= f(x) - eta/2*norm(grad(f, x))^2; convex(f); smooth(f, L); 0 < eta; eta <= "
        "1/L; x in reals(d); --int d"
    ),
    r"\|\Pi_K(y) - x\| \le \|y - x\| ## x \in K ## K is a convex set": (
        "norm(proj(K, y) - x) <= norm(y - x); x in K; y in reals(d); x in reals(d); --int d"
    ),
    r"\sum_{t=1}^T b_t \ge 0 ## b_t >= 0 for 1 <= t <= T": (
        "sum(b[t] for t in 1..T) >= 0; all(b[t] >= 0 for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t=1}^T b_t \le T ## \forall t \in [T]: b_t \le 1": (
        "sum(b[t] for t in 1..T) <= T; all(b[t] <= 1 for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t=1}^T b_t \le T ## b_t \le 1, \quad t = 1, \dots, T": (
        "sum(b[t] for t in 1..T) <= T; all(b[t] <= 1 for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t=1}^T b_t \le T ## b_t \le 1 \quad \forall t": (
        "sum(b[t] for t in 1..T) <= T; all(b[t] <= 1 for t in 1..T); T >= 1; --int T"
    ),
    r"\sum_{t=1}^T a_t \le T a_1 ## a_t is nonincreasing": (
        "sum(a[t] for t in 1..T) <= T*a[1]; all(a[t + 1] <= a[t] for t in 1..T); T >= 1; --int T"
    ),
    r"R_T \lesssim \sqrt{KT} ## R_T = K + \sqrt{KT} ## 1 \le K \le T": (
        "R_T <= O(sqrt(K*T)); R_T = K + sqrt(K*T); 1 <= K; K <= T"
    ),
    r"\sqrt{T}\log T \in \widetilde{\mathcal{O}}(\sqrt{T}) ## T \ge 2": "sqrt(T)*log(T) <= Otilde(sqrt(T)); T >= 2",
    r"\ln(1+x) = x + O(x^2) ## |x| \le 1/2": "log(1 + x) <= x + O(x^2) and log(1 + x) >= x - O(x^2); abs(x) <= 1/2",
    r"\mathrm{KL}(p \| q) \ge 0 ## \mathrm{KL}(p \| q) = \sum_{i=1}^K p_i \log(p_i/q_i) ## p, q \in \Delta_K": (
        "KL(p, q) >= 0; KL(p, q) = sum(p[i]*log(p[i]/q[i]) for i in 1..K); p in simplex(K); q in simplex(K); --int K"
    ),
    r"{n \choose k} \le n^k/k! ## 0 \le k \le n": "binom(n, k) <= n^k/factorial(k); 0 <= k; k <= n; --int k n",
    (
        r"\sum_{i:\Delta_i>0} \frac{1}{\Delta_i} \le K/\Delta_{\min} ## \Delta_i \ge \Delta_{\min} > 0 for i "
        r"\in [K]"
    ): (
        "sum(1/Delta[i] for i in 1..K if Delta[i] > 0) <= K/Delta_min; all(Delta[i] >= Delta_min for i in "
        "1..K); Delta_min > 0; K >= 1; --int K"
    ),
    r"\sum_{i=1, i \ne j}^K p_i = 1 - p_j ## p \in \Delta_K": (
        "all(sum(p[i] for i in 1..K if i != j) == 1 - p[j] for j in 1..K); p in simplex(K); --int K"
    ),
    "1 + 1/2 + ... + 1/n <= 1 + log(n) ## n >= 1": "sum(1/i for i in 1..n) <= 1 + log(n); n >= 1; --int n",
    r"x_1 + \dots + x_n \ge n (x_1 \cdots x_n)^{1/n} ## x_1, \dots, x_n > 0": (
        "sum(x[i] for i in 1..n) >= n*prod(x[i] for i in 1..n)^(1/n); all(x[i] > 0 for i in 1..n); n >= 1; --int n"
    ),
    "<x, y> <= ||x|| * ||y|| ## x, y in R^d": ("dot(x, y) <= norm(x)*norm(y); x in reals(d); y in reals(d); --int d"),
    "‖x‖∞ ≤ ‖x‖₂ ## x ∈ ℝᵈ": "maxnorm(x) <= norm(x); x in reals(d); --int d",
    r"\mathbf{x} \cdot \mathbf{y} \le \|\mathbf{x}\| \|\mathbf{y}\|": (
        "dot(x, y) <= norm(x)*norm(y); x in reals(d); y in reals(d); --int d"
    ),
    r"x_T \le (1-\eta)^T x_0 ## x_{t+1} \le (1-\eta) x_t ## 0<\eta<1": (
        "x[T] <= (1 - eta)^T*x[0]; all(x[t + 1] <= (1 - eta)*x[t] for t in 0..T); 0 < eta; eta < 1; T >= 1; --int T"
    ),
    r"F_n \le 2^n ## F_0 = 0 ## F_1 = 1 ## F_n = F_{n-1} + F_{n-2}": (
        "F[n] <= 2^n; F[0] == 0; F[1] == 1; all(F[s] == F[s - 1] + F[s - 2] for s in 2..n); n >= 1; --int n"
    ),
    r"\sum_{t=1}^T \eta_t \le 2\eta\sqrt{T} ## \eta_t = \eta/\sqrt{t} ## \eta > 0": (
        "sum(eta[t] for t in 1..T) <= 2*eta_fixed*sqrt(T); eta[t] = eta_fixed/sqrt(t); eta_fixed > 0; T >= 1; --int T"
    ),
    r"\sum_{n=1}^\infty a_n^2 < \infty ## \sum_{n=1}^\infty a_n < \infty ## a_n \ge 0": (
        "finite(sum(a[n]^2 for n in 1..inf)); finite(sum(a[n] for n in 1..inf)); all(a[n] >= 0 for n in 1..inf)"
    ),
    r"\sum_{t=1}^T \ell_t - \ell_t^2 \le T/4": "sum(ell[t] - ell[t]^2 for t in 1..T) <= T/4; T >= 1; --int T",
    r"\sum_{t=1}^T \ell_{t,A_t} \le T ## \ell_{t,i} \in [0,1] ## A_t \in [K]": (
        "sum(ell[t, A[t]] for t in 1..T) <= T; all(0 <= ell[t, A[t]] for t in 1..T); all(ell[t, A[t]] <= 1 for t in "
        "1..T); all(1 <= A[t] for t in 1..T); all(A[t] <= K for t in 1..T); T >= 1; --int A K T"
    ),
    (
        "sum_t g_t*(x_t - u) <= D^2/(2*eta) + eta/2 * sum_t g_t^2 ## x_{t+1} = x_t - eta*g_t ## |x_1 - u| <= "
        "D ## --int T ## T >= 1"
    ): (
        "sum(g[t]*(x[t] - u) for t in 1..T) <= D^2/(2*eta) + eta/2*sum(g[t]^2 for t in 1..T); all(x[t + 1] == "
        "x[t] - eta*g[t] for t in 1..T); abs(x[1] - u) <= D; T >= 1; --int T"
    ),
    r"\log(1+x) \le x \text{ for all } x > -1": "log(1 + x) <= x; x > -1",
    (
        r"\sum_{t=1}^T 1/\sqrt{t} \le 2\sqrt{T} ## T \in \mathbb{N} ## T \ge 1 ## --step 1/\sqrt{t} \le "
        r"2(\sqrt{t} - \sqrt{t-1})"
    ): (
        "sum(1/sqrt(t) for t in 1..T) <= 2*sqrt(T); T >= 1; --int T; --step all(1/sqrt(t) <= 2*(sqrt(t) - "
        "sqrt(t - 1)) for t in 1..T)"
    ),
    r"x_{T+1} \le 2 ## x_1 = 0 ## x_{t+1} = x_t/2 + 1 ## --step x_t \le 2": (
        "x[T + 1] <= 2; x[1] == 0; all(x[t + 1] == x[t]/2 + 1 for t in 1..T); T >= 1; --int T; --step "
        "all(x[t] <= 2 for t in 1..T + 1)"
    ),
    r"\sum_{t=1}^T w_{i,t} \le T ## w_t \in \Delta_K": (
        "all(sum(w[t, i] for t in 1..T) <= T for i in 1..K); all(w[t] in simplex(K) for t in 1..T); T >= 1; --int K T"
    ),
    r"\sum_{s<t} a_s \le S_t ## S_t = \sum_{s \le t} a_s ## a_t \ge 0 ## T \ge 1": (
        "all(sum(a[s] for s in 1..t - 1) <= S[t] for t in 1..T); S[t] = sum(a[s] for s in 1..t); all(a[t] >= "
        "0 for t in 1..T); T >= 1; --int T"
    ),
    (
        r"\sum_{t=1}^T \left(\frac{1}{\eta_t} - \frac{1}{\eta_{t-1}}\right) D_t \le \frac{D}{\eta_T} ## 0 \le "
        r"D_t \le D ## \eta_t \le \eta_{t-1} ## \eta_t > 0"
    ): (
        "sum((1/eta[t] - 1/eta[t - 1])*D[t] for t in 1..T) <= D_fixed/eta[T]; all(0 <= D[t] for t in 1..T); "
        "all(D[t] <= D_fixed for t in 1..T); all(eta[t] <= eta[t - 1] for t in 1..T); all(eta[t] > 0 for t in "
        "0..T); T >= 1; --int T"
    ),
    (
        r"\sum_{i \neq i^*} \Delta_i \ge 0 ## \Delta_i = \mu_{i^*} - \mu_i ## \mu_i \le \mu_{i^*} ## \mu \in "
        r"\mathbb{R}^K"
    ): (
        "sum(Delta[i] for i in 1..K if i != i_star) >= 0; Delta[i] = mu[i_star] - mu[i]; all(mu[i] <= "
        "mu[i_star] for i in 1..K); mu in reals(K); i_star >= 1; i_star <= K; --int K i_star"
    ),
    r"\sum_{t=1}^T a_t \le T a_T ## a_1 \le a_2 \le \dots \le a_T": (
        "sum(a[t] for t in 1..T) <= T*a[T]; all(a[i] <= a[i + 1] for i in 1..T - 1); T >= 1; --int T"
    ),
    r"\sum_{a=1}^K \pi_a \le 1 ## \pi \in \Delta_K": (
        "sum(pi_var[a] for a in 1..K) <= 1; pi_var in simplex(K); --int K"
    ),
    r"\sum_{t=1}^T a_t \le T ## a_t \le 1 \text{ if } t \ge 2 ## a_1 = 0": (
        "sum(a[t] for t in 1..T) <= T; all(t < 2 or a[t] <= 1 for t in 1..T); a[1] == 0; T >= 1; --int T"
    ),
}


def typed(line):
    claim, *others = line.split(" ## ")
    options = (
        tuple(x.removeprefix(key) for x in others if x.startswith(key)) for key in ("--int ", "--random ", "--step ")
    )
    return Typed(claim, tuple(x for x in others if not x.startswith("--")), *options)


@pytest.mark.parametrize(("line", "meant"), READINGS.items())
def test_reads_as_a_mathematician_does_and_takes_its_own_echo_back(line, meant):
    read = read_typed(typed(line))
    statement = read.statement
    integers = [f"--int {' '.join(statement.integers)}"] if statement.integers else []
    assert "; ".join([statement.claim, *statement.given, *integers, *(f"--step {x}" for x in read.steps)]) == meant
    again = read_typed(Typed(statement.claim, statement.given, statement.integers, statement.random, read.steps))
    assert (again.statement, again.steps) == (statement, read.steps)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        (r"\sum_{t=1}^T (b_t - b_{t+1}) \le b_1 ## b_t \ge 0", "holds for t in 1..T + 1"),
        (r"\sum_{t=1}^T 1 \le T", "T is an integer"),
        (r"\sum_{t=1}^T 1 \le T", "T >= 1"),
        (r"\|x\| \ge 0", "x is a vector, in dimension d"),
        (r"A \succeq B ## A, B \in \mathbb{R}^{d \times d}", "B is symmetric"),
        ("f(x) <= f(x + 1) ## f is increasing", "function of one number"),
        ("x = O(1) ## 0 < x < 1", "not only for large ones"),
        (r"a_1 \le 1 ## \sum_{t=1}^\infty a_t < \infty", "converges absolutely"),
    ],
)
def test_a_convention_that_is_used_is_stated(line, says):
    assert any(says in sentence for sentence in read_typed(typed(line)).conventions)


def test_a_plain_claim_uses_no_convention():
    assert not read_typed(Typed("log(1 + x_1) <= x_1", ("x_1 > 0",))).conventions
