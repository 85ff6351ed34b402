"""Hedge and Exp3. One round moves log W, the logarithm of the total weight, by about the learner's loss."""

from verify.papers import prediction_learning_games
from verify.papers.declaring import auxiliary, proved
from verify.papers.whole_proofs import PAPER

_ONE_ROUND = ["K >= 1", "eta > 0", "all(w[i] > 0 for i in 1..K)", "W = sum(w[k] for k in 1..K)"]
_NEXT_TOTAL = "sum(w[i]*exp(-eta*l[i]) for i in 1..K)"
_NORMALISED = [
    "W > 0",
    "sum(w[i]/W for i in 1..K) == 1",
    f"sum(w[i]/W*exp(-eta*l[i]) for i in 1..K) == {_NEXT_TOTAL}/W",
]
_LOSS = "sum(w[i]/W*l[i] for i in 1..K)"
_SQUARES = "sum(w[i]/W*l[i]^2 for i in 1..K)"

bounded_round = auxiliary(
    "whole/hedge-round",
    f"log({_NEXT_TOTAL}) - log(W) <= -eta*{_LOSS} + eta^2/8",
    given=[*_ONE_ROUND, "all(0 <= l[i] <= 1 for i in 1..K)"],
    steps=_NORMALISED,
    uses="hoeffding-lemma-weights with p[i] = w[i]/W; x[i] = l[i]; s = -eta; a = 0; b = 1; n = K",
    title="One round of exponential weights, with losses in [0, 1]",
    source=PAPER.at("Hedge"),
)

second_order_round = auxiliary(
    "whole/exp3-round",
    f"log({_NEXT_TOTAL}) - log(W) <= -eta*{_LOSS} + eta^2/2*{_SQUARES}",
    given=[*_ONE_ROUND, "all(l[i] >= 0 for i in 1..K)"],
    steps=[
        *_NORMALISED,
        f"{_NEXT_TOTAL} > 0",
        f"sum(w[i]/W*exp(-eta*l[i]) for i in 1..K) <= sum(w[i]/W for i in 1..K) - eta*{_LOSS} + eta^2/2*{_SQUARES}",
    ],
    title="One round of exponential weights, with losses of any size",
    source=PAPER.at("Exp3"),
)


def _weights(loss: str) -> list[str]:
    return [
        "T >= 1",
        "K >= 1",
        "eta > 0",
        "1 <= j <= K",
        "all(w[1, i] == 1 for i in 1..K)",
        f"all(all(w[t + 1, i] == w[t, i]*exp(-eta*{loss}[t, i]) for i in 1..K) for t in 1..T)",
        "W[t] = sum(w[t, k] for k in 1..K)",
        "p[t, i] = w[t, i]/W[t]",
    ]


_POSITIVE = ["all(all(w[t, i] > 0 for t in 1..T + 1) for i in 1..K)", "all(W[t] > 0 for t in 1..T + 1)"]
_TOTAL_LOSS = "sum(sum(p[t, i]*l[t, i] for i in 1..K) for t in 1..T)"
_TOTAL_SQUARES = "sum(sum(p[t, i]*l[t, i]^2 for i in 1..K) for t in 1..T)"
_REGRET = f"{_TOTAL_LOSS} - sum(l[t, j] for t in 1..T)"
_EACH_ROUND = "w[i] = w[t, i]; l[i] = l[t, i]"


def _potential(in_a_round: str, in_all: str) -> list[str]:
    return [
        *_POSITIVE,
        "all(W[t + 1] == sum(w[t, i]*exp(-eta*l[t, i]) for i in 1..K) for t in 1..T)",
        f"all(log(W[t + 1]) - log(W[t]) <= -eta*sum(p[t, i]*l[t, i] for i in 1..K) + {in_a_round} for t in 1..T)",
        f"log(W[T + 1]) - log(W[1]) <= -eta*{_TOTAL_LOSS} + {in_all}",
        "W[1] == K",
        "log(w[T + 1, j]) == -eta*sum(l[t, j] for t in 1..T)",
        "log(w[T + 1, j]) <= log(W[T + 1])",
    ]


hedge = auxiliary(
    "whole/hedge",
    f"{_REGRET} <= log(K)/eta + eta*T/8",
    given=[*_weights("l"), "all(all(0 <= l[t, i] <= 1 for i in 1..K) for t in 1..T)"],
    steps=_potential("eta^2/8", "T*eta^2/8"),
    uses=[(bounded_round, _EACH_ROUND)],
    title="Hedge's regret against any expert j",
    source=PAPER.at("Hedge"),
    headline=True,
)

_GAIN = "sum(p[t, i]*g[t, i] for i in 1..K)"

hedge_with_gains = proved(
    "hedge/regret/general",
    f"sum(g[t, j] for t in 1..T) - sum({_GAIN} for t in 1..T) <= log(K)/eta + eta*T/8",
    given=[*_weights("l"), "l[t, i] = 1 - g[t, i]", "all(all(0 <= g[t, i] <= 1 for i in 1..K) for t in 1..T)"],
    steps=[
        *_POSITIVE,
        "all(sum(p[t, i] for i in 1..K) == 1 for t in 1..T)",
        f"all(sum(p[t, i]*l[t, i] for i in 1..K) == sum(p[t, i] for i in 1..K) - {_GAIN} for t in 1..T)",
        f"{_TOTAL_LOSS} == T - sum({_GAIN} for t in 1..T)",
        "sum(l[t, j] for t in 1..T) == T - sum(g[t, j] for t in 1..T)",
    ],
    uses=[(hedge, "j = j")],
    title="Hedge's regret with the gains g, which are the losses 1 − g",
    source=prediction_learning_games.PAPER.at("the bound for exponential weights"),
)

second_order = auxiliary(
    "whole/exp3-second-order",
    f"{_REGRET} <= log(K)/eta + eta/2*{_TOTAL_SQUARES}",
    given=[*_weights("l"), "all(all(l[t, i] >= 0 for i in 1..K) for t in 1..T)"],
    steps=_potential("eta^2/2*sum(p[t, i]*l[t, i]^2 for i in 1..K)", f"eta^2/2*{_TOTAL_SQUARES}"),
    uses=[(second_order_round, _EACH_ROUND)],
    title="The regret of exponential weights on any estimates that are not negative",
    source=PAPER.at("Exp3"),
)

estimate = auxiliary(
    "whole/exp3-estimate",
    "sum(p[i]*h[i] for i in 1..K) == c and sum(p[i]*h[i]^2 for i in 1..K) == c^2/p[m]",
    given=["1 <= m <= K", "p[m] > 0", "h[i] = if(i == m, c/p[m], 0)"],
    steps=[
        f"sum(p[i]*h[i]{power} for i in {others}) == 0" for power in ("", "^2") for others in ("1..m - 1", "m + 1..K")
    ],
    title="The moments of an estimate that is 0 except at the arm m",
    source=PAPER.at("Exp3"),
)

exp3 = auxiliary(
    "whole/exp3",
    "sum(c[t] for t in 1..T) - sum(h[t, j] for t in 1..T) <= log(K)/eta + eta/2*sum(c[t]^2/p[t, I[t]] for t in 1..T)",
    given=[
        *_weights("h"),
        "all(1 <= I[t] <= K for t in 1..T)",
        "all(c[t] >= 0 for t in 1..T)",
        "h[t, i] = if(i == I[t], c[t]/p[t, I[t]], 0)",
    ],
    integers="I",
    steps=[
        *_POSITIVE,
        "all(p[t, I[t]] > 0 for t in 1..T)",
        "all(all(h[t, i] >= 0 for i in 1..K) for t in 1..T)",
        "sum(sum(p[t, i]*h[t, i] for i in 1..K) for t in 1..T) == sum(c[t] for t in 1..T)",
        "sum(sum(p[t, i]*h[t, i]^2 for i in 1..K) for t in 1..T) == sum(c[t]^2/p[t, I[t]] for t in 1..T)",
    ],
    uses=[(estimate, "p[i] = p[t, i]; c = c[t]; m = I[t]"), (second_order, "l[t, i] = h[t, i]")],
    title="Exp3 along any path: it plays I[t], loses c[t], and estimates the losses by h[t, i]",
    source=PAPER.at("Exp3"),
    headline=True,
)
