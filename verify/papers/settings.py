"""Decision sets and horizons that the regret claims of several papers search."""

from fractions import Fraction

from bandit_algorithms.rationals import point
from verify import Ball, Effort, Points, Setting
from verify.claims.games import DecisionSet

HALF = Fraction(1, 2)


def _points(*points: tuple[Fraction | int, ...]) -> Points:
    return Points(tuple(point(*each) for each in points))


POINT_SETS = {
    "the basis of the plane": _points((1, 0), (0, 1)),
    "a lopsided set": _points((1, 0), (0, 1), *((Fraction(j, 1000), 0) for j in range(30))),
    "a set with a negative coordinate": _points((1, 0), (0, 1), (HALF, -1), (1, 1)),
    "corners of a cube": _points((1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (0, 1, -1), (1, -1, 1), (0, 0, 0)),
}
"""Each lies in [−1, 1]ⁿ and holds the standard basis."""


def growing(decisions: DecisionSet, name: str, shortest: int, effort: Effort) -> list[Setting]:
    """At horizons far enough apart to measure an exponent of T."""
    factors = effort.pick((1, 10), (1, 5, 25, 100), (1, 10, 100, 1000))
    return [Setting(decisions, shortest * factor, name) for factor in factors]


def balls(effort: Effort) -> list[Setting]:
    stock = effort.pick(6, None, None)  # A quick search reaches no more, and many take a solver to set up.
    larger = (Setting(Ball(d), 100_000, f"the ball in {d} dimensions", stock=stock, cost=d / 2) for d in (2, 3, 5))
    return [*growing(Ball(1), "[−1, 1]", 10_000, effort), *larger]


def on_points(shortest: int, effort: Effort, main: str = "a set with a negative coordinate") -> list[Setting]:
    """The main set at several horizons, and the other sets at one."""
    others = dict(POINT_SETS)
    first = growing(others.pop(main), main, shortest, effort)
    rest = (Setting(each, 5 * shortest, name, cost=max(1, len(each.points) / 4)) for name, each in others.items())
    return [*first, *rest]
