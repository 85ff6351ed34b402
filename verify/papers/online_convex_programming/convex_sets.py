"""Gradient descent against curved losses, on balls, simplices and boxes."""

from functools import partial

from verify import Ball, Box, Effort, Setting, Simplex, regret_bound, simulated
from verify.claims.games import ConvexSet
from verify.papers.online_convex_programming import PAPER
from verify.papers.settings import growing


def settings(effort: Effort) -> list[Setting]:
    others: dict[str, ConvexSet] = {
        "a simplex": Simplex(3),
        "a square": Box(2),
        "a ball": Ball(5),
        "a large simplex": Simplex(8),
    }
    rest = (Setting(body, 2_000, name, cost=body.dimension / 2) for name, body in others.items())
    return [*growing(Ball(2), "the disc", 400, effort), *rest]


on_convex_sets = partial(
    regret_bound,
    parameters={"G": 1},
    regret="expected",
    adversary="oblivious",
    decisions="convex",
    functions="convex",
    gains=(-1, 1),
    gradient=1,
    settings=settings,
    rounds=(1e5, 1e6, 1e8),
    expect="supported",
)


FAULTS = {"gains taken for losses": -1, "η×30": 30, "η/30": 1 / 30}

FIXED_STEP = on_convex_sets(
    "ogd/regret/convex-sets",
    simulated("ogd"),
    text="Online gradient descent from the centre, with η = D/(G√T).",
    bound="D*G*sqrt(T)",
    faults={name: simulated("ogd", times={"eta": factor}) for name, factor in FAULTS.items()},
    title="Gradient descent with a fixed step, on other sets",
    source=PAPER.at("the bound for a fixed step, in its textbook form"),
)

FALLING_STEP = on_convex_sets(
    "zinkevich/theorem-1/search",
    simulated("zinkevich"),
    text="Online gradient descent from the centre, with the step 1/√t.",
    bound="D^2*sqrt(T)/2 + (sqrt(T) - 1/2)*G^2",
    growth=True,
    faults={name: simulated("zinkevich", eta=factor) for name, factor in FAULTS.items()},
    title="Gradient descent with the step 1/√t",
    source=PAPER.at("Theorem 1 (opened)"),
    rests_on=["zinkevich/theorem-1"],
)
