"""§2.1, for every net, prior and horizon."""

from verify.papers.bubeck_eldan import PAPER
from verify.papers.declaring import proved

cost_of_net = proved(
    "be/eq-1/general",
    "sum(l[t](x[t]) - l[t](u) for t in 1..T) <= sqrt(T) + sum(l[t](x[t]) - l[t](y) for t in 1..T)",
    given=[
        "x[t] in reals(n)",
        "u in reals(n)",
        "y in reals(n)",
        "z in reals(n)",
        "T >= 1",
        "all(lipschitz(l[t], 1) for t in 1..T)",
        "norm(z - u) <= 1/sqrt(T)",
        "sum(l[t](y) for t in 1..T) <= sum(l[t](z) for t in 1..T)",
    ],
    steps=[
        "all(l[t](z) - l[t](u) <= 1/sqrt(T) for t in 1..T)",
        "sum(l[t](z) for t in 1..T) - sum(l[t](u) for t in 1..T) <= sqrt(T)",
    ],
    title="(1) against any point u, where z is a point of the net near u, and y is the best point of the net",
    source=PAPER.at("(1)"),
)

two_forms = proved(
    "be/eq-3/general",
    "E(Y - Z) == E(Y) - E(E(Z, I)) and Var(E(Y, I)) == E((E(Y) - E(Y, I))^2)",
    random=["Y", "Z", "I"],
    title="(3), for the losses Y at x and Z at the optimum, whose index I has the law α",
    source=PAPER.at("(2), (3)"),
)

thompson_ratio = proved(
    "be/thompson-ratio/general",
    "sum(alpha[i]*(f[i] - F[i, i]) for i in 1..K) <= K*sqrt(sum(alpha[j]*v[j] for j in 1..K))",
    given=["alpha in simplex(K)", "K >= 1", "v[j] = sum(alpha[i]*(f[j] - F[i, j])^2 for i in 1..K)"],
    steps=[
        "all(all(alpha[i]*(f[j] - F[i, j])^2 >= 0 for i in 1..K) for j in 1..K)",
        "all(alpha[j]*(f[j] - F[j, j])^2 <= v[j] for j in 1..K)",
        "sum(alpha[j]^2*(f[j] - F[j, j])^2 for j in 1..K) <= sum(alpha[j]*v[j] for j in 1..K)",
        "sum(alpha[i]*(f[i] - F[i, i]) for i in 1..K)^2 <= K*sum(alpha[j]^2*(f[j] - F[j, j])^2 for j in 1..K)",
    ],
    title="The information ratio of Thompson sampling, where f[j] and F[i, j] are f and f_i at the net's point j",
    source=PAPER.at("§2.1"),
)

BOUND = "2*sqrt(T) + C*sqrt(T/2*log(K))"
regret_from_total = proved(
    "be/eq-4/general",
    f"R <= {BOUND}",
    given=[
        "T >= 1",
        "K >= 1",
        "C >= 0",
        "all(v[t] >= 0 for t in 1..T)",
        "R <= sqrt(T) + sum(r[t] for t in 1..T)",
        "sum(v[t] for t in 1..T) <= log(K)/2",
        "sum(r[t] for t in 1..T) <= sqrt(T) + C*sum(sqrt(v[t]) for t in 1..T)",
    ],
    steps=[
        "sum(sqrt(v[t]) for t in 1..T)^2 <= T*sum(v[t] for t in 1..T)",
        "sum(sqrt(v[t]) for t in 1..T) <= sqrt(T/2*log(K))",
    ],
    title="(4) from (1) and Lemma 3, for the expectations R of the regret, r of r_t(x_t) and v of v_t(x_t)",
    source=PAPER.at("(4)"),
)

regret_from_rounds = proved(
    "be/eq-5/general",
    f"R <= {BOUND}",
    given=[
        "T >= 1",
        "K >= 1",
        "C >= 0",
        "all(v[t] >= 0 for t in 1..T)",
        "R <= sqrt(T) + sum(E(r[t]) for t in 1..T)",
        "sum(E(v[t]) for t in 1..T) <= log(K)/2",
        "all(r[t] <= 1/sqrt(T) + C*sqrt(v[t]) for t in 1..T)",
    ],
    random=["r", "v"],
    steps=[
        "all(E(sqrt(v[t])) <= sqrt(E(v[t])) for t in 1..T)",
        "all(E(r[t]) <= 1/sqrt(T) + C*E(sqrt(v[t])) for t in 1..T)",
        "all(E(r[t]) <= 1/sqrt(T) + C*sqrt(E(v[t])) for t in 1..T)",
        "sum(E(r[t]) for t in 1..T) <= sqrt(T) + C*sum(sqrt(E(v[t])) for t in 1..T)",
    ],
    uses=[(regret_from_total, "r[t] = E(r[t]); v[t] = E(v[t])")],
    title="(5) from (4), for the expected regret R, and the random r = E_t r_t(x_t) and v = E_t v_t(x_t)",
    source=PAPER.at("(5)"),
)
