"""Inequalities between distributions, and others for sums that have no form for expectations."""

from verify.prover.deductions.library.lemmas import Cases, Lemma, Termwise, Use

_PQ = "P = total(p[i]); Q = total(q[i]); each(p[i] > 0); each(q[i] > 0); P == 1; Q == 1"
_KL = f"{_PQ}; K = total(k[i]); each(k[i] >= p[i]*log(p[i]/q[i]))"
_DISTANCE = "A = total(a[i]); each(0 <= a[i] <= abs(p[i] - q[i]))"
_AFFINITY = "total(sqrt(p[i]*q[i]))"

SUMS = {
    "maximal": Lemma(
        "E(max(X[i] for i in l..h)) <= log(total(E(exp(s*X[i]))))/s",
        "l <= h; s > 0; M = E(max(X[i] for i in l..h)); S = total(exp(s*X[i]))",
        (
            "finite(E(S))",
            "E(S) == total(E(exp(s*X[i])))",
            "exp(s*max(X[i] for i in l..h)) <= S",
            "s*M + (1 - s*M)*E(1) <= exp(-s*M)*E(S)",
        ),
        ("X",),
    ),
    "norm-of-mean": Lemma(
        "sqrt(A) <= E(sqrt(B))",
        "A = total(E(X[i])^2); B = total(X[i]^2); C = total(E(X[i])*X[i])",
        (
            "finite(E(C))",
            "E(C) == A",
            Termwise(
                "E(C) <= sqrt(A)*E(sqrt(B))",
                (Use("cauchy-schwarz", "a[j] = E(X[j])^2; b[j] = X[j]^2; c[j] = E(X[j])*X[j]"),),
            ),
            "A <= sqrt(A)*E(sqrt(B))",
            "E(sqrt(B)) >= 0",
            Cases("A > 0"),
        ),
        ("X",),
    ),
    "hoeffding-weights": Lemma(
        "Y <= W*exp(c + s*M/W + s^2*(b - a)^2/8)",
        "W = total(w[i]); Y = total(y[i]); M = total(w[i]*x[i]); each(w[i] >= 0); W > 0; each(a <= x[i] <= b); "
        "each(y[i] <= w[i]*exp(c + s*x[i]))",
        (
            "total(w[i]/W) == 1/W*W",
            "total(w[i]/W*x[i]) == 1/W*M",
            Use("hoeffding", "w[i] = w[i]/W; c = c + log(W)"),
        ),
    ),
    "abel": Lemma(
        "total(c[i]*(r[i] - r[i + 1])) <= c[h]*R",
        "l <= h; c[l] >= 0; all(c[i] <= c[i + 1] for i in l..h - 1); each(r[i] <= R); r[h + 1] >= 0",
        (
            "all(c[n] >= 0 for n in l..h)",
            "all(sum(c[i]*(r[i] - r[i + 1]) for i in l..n) <= c[n]*(R - r[n + 1]) for n in l..h)",
        ),
    ),
    "pinsker": Lemma(
        "A^2 <= 2*K",
        f"{_KL}; {_DISTANCE}",
        (
            "each(3*(p[i] - q[i])^2/(2*p[i] + 4*q[i]) <= p[i]*log(p[i]/q[i]) - p[i] + q[i])",
            "each(2*A*abs(p[i] - q[i]) <= 3*(p[i] - q[i])^2/(p[i] + 2*q[i]) + A^2*(p[i] + 2*q[i])/3)",
            "2*A*A <= 2*K + (A^2/3 - 2)*P + (2*A^2/3 + 2)*Q",
        ),
    ),
    "affinity": Lemma(
        f"exp(-K/2) <= {_AFFINITY}",
        _KL,
        (f"(2 + K)*P - K <= 2*exp(K/2)*{_AFFINITY}",),
    ),
    "bretagnolle-huber": Lemma(
        "exp(-K) <= 2*M",
        f"{_KL}; M = total(m[i]); each(m[i] >= min(p[i], q[i]))",
        (
            Use("affinity"),
            f"4*{_AFFINITY}*{_AFFINITY} <= 4*M + {_AFFINITY}^2*P + {_AFFINITY}^2*Q",
        ),
    ),
    "le-cam": Lemma(
        "A^2 + 4*R^2 <= 4",
        f"{_PQ.replace('> 0', '>= 0')}; {_DISTANCE}; R = {_AFFINITY}",
        (
            Termwise(
                "4*A*A + 16*R*R <= (A^2 + 4*R^2 + 4)*P + (A^2 + 4*R^2 + 4)*Q",
                (
                    Use(
                        "discriminant",
                        "a = p[i] + q[i]; b = (A^2 + 4*R^2)*(p[i] + q[i]); "
                        "c = A*abs(p[i] - q[i]) + 4*R*sqrt(p[i]*q[i]); x = 2; y = 1",
                    ),
                ),
            ),
        ),
    ),
    "bretagnolle-huber-distance": Lemma(
        "A^2 <= 4 - 4*exp(-K)",
        f"{_KL}; {_DISTANCE}",
        (Use("affinity"), Use("le-cam")),
    ),
    "likelihood-ratio": Lemma(
        "A <= r",
        f"{_PQ}; A = total(abs(p[i] - q[i])); r >= 0; each(abs(log(p[i]/q[i]) - c) <= r)",
        (
            Use("pinsker", "k[i] = p[i]*log(p[i]/q[i]); a[i] = abs(p[i] - q[i])"),
            Use("pinsker", "p[i] = q[i]; q[i] = p[i]; k[i] = q[i]*log(q[i]/p[i]); a[i] = abs(p[i] - q[i])"),
            "total(p[i]*log(p[i]/q[i])) + total(q[i]*log(q[i]/p[i])) <= r*A + c*P - c*Q",
        ),
    ),
}
