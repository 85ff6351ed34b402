"""The regret of Awerbuch and Kleinberg's method. The rate is restated, the method recalled, and the constant derived.

The estimates are in [0, 1]ᵈ and the points in [−1, 1]ᵈ. So over N = T/τ phases the leader loses at most 2εd²N + 2d/ε
for each round of a phase. Exploring costs d a phase, and the last phase, if it is cut short, at most τ.
"""

from numpy.typing import ArrayLike

from bandit_algorithms.reference.spanners import AwerbuchKleinberg
from verify import Paper, regret_bound, simulated
from verify.papers.settings import on_points

PAPER = Paper(
    title="Adaptive routing with end-to-end feedback: distributed learning and geometric approaches",
    authors="Baruch Awerbuch and Robert Kleinberg",
    venue="STOC 2004",
)


class FollowingTheLaggard(AwerbuchKleinberg):
    def __init__(self, points: ArrayLike, horizon: int, seed: int) -> None:
        super().__init__(points, horizon, seed)
        self.leader.points *= -1


REGRET = regret_bound(
    "awerbuch-kleinberg/regret",
    simulated("awerbuch-kleinberg"),
    text="Awerbuch and Kleinberg's method, with phases of τ = ⌈x⌉ rounds and ε = √(τ/dT). The constant is derived.",
    bound="4*d^(3/2)*sqrt(T*(x + 1)) + d*T/x + x + 1",
    given=["x = (d*T)^(1/3)", "T >= d^2"],
    regret="expected",
    adversary="oblivious",
    decisions="points",
    settings=lambda effort: on_points(10_000, effort),
    rounds=(1e7, 5e7, 5e9),
    growth=True,
    faults={
        "a perturbation that drowns the gains": simulated("awerbuch-kleinberg", epsilon=1e-6),
        "gains taken for losses": simulated(FollowingTheLaggard),
    },
    title="Awerbuch and Kleinberg's method",
    source=PAPER.at("the rate d^(5/3)·T^(2/3) (restated), with a derived constant"),
    headline=True,
    caveat="The paper was not opened: the method is recalled. The derivation of the constant is not checked.",
    expect="supported",
)
