"""The moves of the search, by family. Beside each family is the least that one of its moves costs."""

from verify.prover.proving.goals import Family, Goal
from verify.prover.proving.moves import (
    bounding,
    comparing,
    linear,
    monotonicity,
    one_variable,
    polynomial,
    renaming,
    replacing,
    sharing,
    splitting,
    tangents,
)

FAMILIES: list[tuple[float, Family]] = [
    (-0.6, linear.combinations),
    (-0.5, splitting.simplify),
    (-0.5, renaming.equations),
    (-0.5, one_variable.polynomials),
    (-0.4, bounding.by_facts),
    (-0.4, splitting.factors),
    (-0.4, splitting.common_roots),
    (-0.3, one_variable.subdivision),
    (-0.3, bounding.variable_powers),
    (-0.2, splitting.kinks),
    (-0.2, renaming.wrapped_variables),
    (-0.1, sharing.groups),
    (-0.4, comparing.sides),
    (0.0, monotonicity.to_limits),
    (0.0, splitting.disequations),
    (0.1, polynomial.squares),
    (0.1, bounding.roots),
    (0.1, replacing.kinks),
    (0.1, one_variable.pieces),
    (0.1, splitting.integers),
    (0.2, monotonicity.turning_points),
    (0.2, renaming.ratios),
    (0.2, replacing.logarithms),
    (0.0, replacing.magnitudes),
    (0.0, sharing.allotments),
    (0.3, sharing.pairs),
    (0.3, linear.certificates),
    (0.3, splitting.rounding),
    (0.4, bounding.by_lemmas),
    (0.4, monotonicity.concavity),
    (0.5, splitting.contraposition),
    (1.0, splitting.ranges),
]

WITHOUT_POINTS: list[tuple[float, Family]] = [
    (-0.6, linear.combinations),
    (-0.5, renaming.equations),
    (-0.2, splitting.kinks),
    (0.0, splitting.disequations),
    (0.0, splitting.contraposition),
    (0.0, linear.certificates),
    (0.5, splitting.integers),
]
"""Where no sample meets the facts, they most likely contradict one another."""


def families(goal: Goal) -> list[tuple[float, Family]]:
    if not goal.points.count:
        return WITHOUT_POINTS
    special = ((tangents.least_cost(goal), tangents.lines), (polynomial.least_cost(goal), polynomial.moves))
    return [*FAMILIES, *((cost, family) for cost, family in special if cost is not None)]
