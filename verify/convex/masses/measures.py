"""The measures of `verify mass`: for each, its threshold, the mass claimed for it, and how far it goes."""

from fractions import Fraction
from typing import Literal

from bandit_algorithms.convex.bodies import Region
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.exploration.cone import ConeMeasure, cone_threshold
from bandit_algorithms.exploration.ladder import SublevelMeasure, explore
from bandit_algorithms.rationals import Point
from verify.claims.errors import BadInput
from verify.convex.limits import MAX_DIMENSION

MeasureName = Literal["cone", "ladder", "paper"]

MOST_VARIABLES: dict[MeasureName, int] = {"cone": 50, "ladder": MAX_DIMENSION, "paper": 1}
SUBJECTS: dict[MeasureName, str] = {
    "cone": "the cone measure (not the paper's)",
    "ladder": "our measure (not the paper's)",
    "paper": "the paper's measure",
}
"""Stored statements hold these words."""


def chosen_measure(name: MeasureName | None, n: int) -> MeasureName:
    if name is None:
        return "paper" if n == 1 else "cone"
    if name not in MOST_VARIABLES:
        raise BadInput(f"--measure is one of {', '.join(MOST_VARIABLES)}, and not {name!r:.60}")
    if n > MOST_VARIABLES[name]:
        raise BadInput(f"the body has {n} variables, but --measure {name} takes at most {MOST_VARIABLES[name]}")
    return name


def default_threshold(name: MeasureName, n: int) -> Fraction:
    return cone_threshold(n) if name == "cone" else Fraction(1, 8)


def build(name: MeasureName, body: Region, f: Function, eps: Fraction, x0: Point) -> ConeMeasure | SublevelMeasure:
    """One of the two measures for any dimension."""
    if name != "cone":
        return explore(body, f, eps, x0)
    # A rounded constant may leave f a hair below 0.
    return ConeMeasure(body, f if (least := f.bounds(x0)[1]) >= 0 else f.transformed(1, -least), eps, x0)
