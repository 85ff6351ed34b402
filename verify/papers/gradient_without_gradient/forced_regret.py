"""A lower bound on the one-point method's regret, from its update rule, for the loss c(x) = x on [−1, 1].

The signs u are fair and independent of the past. The statements ask only for two moments that this implies. A step
moves y by −νδ − ν·y·u: a slow drift to the best point, under noise that is far larger. Three costs add up: the
shrinking by 1 − α, the time that the drift takes, and the noise, which keeps y away from the end of the interval.

A round's expected regret is E y + 1, since the point played is y + δu.
With b = 1 − α, the proof follows two squared distances. Projection can only lower the one from −b, and can only raise
the one from −b − ν.
"""

from functools import partial

from verify.papers.declaring import auxiliary
from verify.papers.gradient_without_gradient import PAPER
from verify.papers.steps import ROUNDS, each

step = partial(auxiliary, source=PAPER.at("Theorem 1"))

RANGES = ["0 < nu <= 1/2", "0 < delta <= 1 - b", "b > 0"]
FORCED = "(b^2 - 1/(1 + 2*nu*delta*T) - nu/(2*delta) - 3*nu + 2*nu*delta*T*(1 - b - nu) + nu^2*T)/(2*nu*(delta + nu))"


def _falls_slowly(now: str, following: str, regret: str) -> str:
    return f"{following} >= {now} - 2*nu*(delta + nu)*{regret} + 2*nu*delta*(1 - b - nu) + nu^2"


def _contracts(now: str, following: str) -> str:
    return f"{following} <= (1 - 2*nu*delta)*{now} + nu^2"


def _one_round(far: list[str], near: list[str], y: str, noises: list[str]) -> list[str]:
    """`far` and `near` are the squared distances before and after, and `noises` are u·y and u·y²."""
    noise = f" - 2*nu*({{}} - nu*delta)*{noises[0]} - 2*nu*{noises[1]}"
    return [_falls_slowly(far[0], far[1], f"({y} + 1)") + noise.format("b + nu"), _contracts(*near) + noise.format("b")]


def _moving_to(z: str) -> list[str]:
    far, near = ([f"({x} + {offset})^2" for x in ("y[t]", z)] for offset in ("b + nu", "b"))
    return each(ROUNDS, *_one_round(far, near, "y[t]", ["(u[t]*y[t])", "(u[t]*y[t]^2)"]))


def _ends(first: list[str], last: list[str]) -> list[str]:
    return [f"{first[0]} >= b^2", f"{first[1]} <= 1", f"{last[0]} <= {last[1]} + 3*nu"]


_MOVE = "y[t] - nu*(y[t] + delta*u[t])*u[t]"
_PLAY = [
    *RANGES,
    "T >= 1",
    "y[1] == 0",
    *each(ROUNDS, "abs(u[t]) == 1", f"s[t] == {_MOVE}", "y[t + 1] == min(max(s[t], -b), b)"),
]
_STAYS_LEFT = each("t in 1..T + 1", "y[t] >= -b", "y[t] <= 0")

stays_left = step(
    "fkm/forced-regret/range",
    " and ".join(_STAYS_LEFT),
    given=_PLAY,
    steps=each(
        ROUNDS,
        "y[t + 1] >= -b",
        "u[t]^2 == 1",
        "nu*u[t] <= 1",
        "s[t] <= (1 - nu*u[t])*y[t]",
        "y[t + 1] <= max(s[t], 0)",
    ),
    title="On the loss x, the iterates never go right of 0",
)

along_a_path = step(
    "fkm/forced-regret/path",
    " and ".join(
        [*_moving_to("y[t + 1]"), *_ends(*([f"(y[{t}] + b + nu)^2", f"(y[{t}] + b)^2"] for t in ("1", "T + 1")))]
    ),
    given=[*_PLAY, *_STAYS_LEFT],
    steps=[
        "y[T + 1] <= 0",
        "nu*(2*(y[T + 1] + b) + nu) <= 3*nu",
        *each(
            ROUNDS,
            "s[t] >= -b - nu",
            "s[t] <= 0",
            "y[t + 1] == max(s[t], -b)",
            "(y[t + 1] + b)*(y[t + 1] - s[t]) == 0",
            "(y[t + 1] - s[t])^2 >= 0",
        ),
        *_moving_to("s[t]"),
        *each(ROUNDS, "(y[t + 1] + b + nu)^2 >= (s[t] + b + nu)^2", "(y[t + 1] + b)^2 <= (s[t] + b)^2"),
    ],
    title="How the two squared distances move, for any signs",
)


def _recursions(regret: str) -> list[str]:
    return [
        *each(ROUNDS, _falls_slowly("v[t]", "v[t + 1]", regret), _contracts("w[t]", "w[t + 1]")),
        *_ends(["v[1]", "w[1]"], ["v[T + 1]", "w[T + 1]"]),
    ]


adding_up = step(
    "fkm/forced-regret/adding-up",
    f"sum(r[t] for t in 1..T) >= {FORCED}",
    given=[*RANGES, "T >= 1", *_recursions("r[t]")],
    steps=[
        "1 - 2*nu*delta >= 0",
        *each(ROUNDS, "(1 - 2*nu*delta)/(1 + 2*nu*delta*(t - 1)) <= 1/(1 + 2*nu*delta*t)"),
        *each("t in 0..T", "w[t + 1] <= 1/(1 + 2*nu*delta*t) + nu/(2*delta)"),
        "w[T + 1] <= 1/(1 + 2*nu*delta*T) + nu/(2*delta)",
        "2*nu*(delta + nu)*sum(r[t] for t in 1..T) >= v[1] - v[T + 1] + 2*nu*delta*T*(1 - b - nu) + nu^2*T",
    ],
    title="Adding up the rounds: r is the expected regret of a round, and v and w are the mean squared distances",
)


def _abstractly(mean: str) -> list[str]:
    """The same, for the distances A and B and the noises U and V: along a path, or with "E" in expectation."""

    def at(name: str, *times: str) -> list[str]:
        return [f"{mean}({name}[{t}])" for t in times]

    far, near = at("A", "t", "t + 1"), at("B", "t", "t + 1")
    ends = _ends(*(at("A", t) + at("B", t) for t in ("1", "T + 1")))
    return [*each(ROUNDS, *_one_round(far, near, f"{mean}(y[t])", at("U", "t") + at("V", "t"))), *ends]


def _means(far: str, near: str) -> list[str]:
    """Names for the mean squared distances. Each time that the proof needs is written, so that the mean is finite."""

    def at(*times: str) -> list[str]:
        return [f"{name}[{t}] == E({term.format(t)})" for t in times for name, term in (("v", far), ("w", near))]

    return [*at("1", "T + 1"), *each(ROUNDS, *at("t", "t + 1"))]


in_expectation = step(
    "fkm/forced-regret/means",
    " and ".join(_recursions("(E(y[t]) + 1)")),
    given=["T >= 1", *_abstractly(""), *each(ROUNDS, "E(U[t]) == 0", "E(V[t]) == 0"), *_means("A[{}]", "B[{}]")],
    random=["y", "A", "B", "U", "V"],
    steps=_abstractly("E"),
    title="From the paths to the expected regret",
)

# With every value given, no time goes into guessing others.
_SAME = "T = T; b = b; nu = nu; delta = delta"
_ONE_PATH = f"{_SAME}; y[t] = y[t]; u[t] = u[t]; s[t] = s[t]"
_MEANS = f"{_SAME}; v[t] = v[t]; w[t] = w[t]"

forced_regret = step(
    "fkm/forced-regret",
    f"sum(E(y[t]) + 1 for t in 1..T) >= {FORCED}",
    given=[
        *_PLAY,
        *each(ROUNDS, "E(u[t]*y[t]) == 0", "E(u[t]*y[t]^2) == 0"),
        *_means("(y[{}] + b + nu)^2", "(y[{}] + b)^2"),
    ],
    random=["y", "u", "s"],
    uses=[
        (stays_left, _ONE_PATH),
        (along_a_path, _ONE_PATH),
        (
            in_expectation,
            f"{_MEANS}; y[t] = y[t]; A[t] = (y[t] + b + nu)^2; B[t] = (y[t] + b)^2; "
            "U[t] = u[t]*y[t]; V[t] = u[t]*y[t]^2",
        ),
        (adding_up, f"{_MEANS}; r[t] = E(y[t]) + 1"),
    ],
    title="The least expected regret of the one-point method on the loss x, for every horizon and tuning",
)
