"""A user's decision set and gains, checked, and brought to the range [0, 1] that the learners' theorems assume."""

from dataclasses import dataclass

import numpy as np

from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.learners.learner import ROUNDING
from verify.claims.errors import BadInput
from verify.trials.simulation.tables import Numbers, Source, read_numbers

MAX_DIMENSION = 256
MAX_PRODUCTS = 10**10
MAX_GAINS = 2**25
_GAINS_AT_ONCE = 2**20


@dataclass(frozen=True)
class ScaledGains:
    points: Floats | None
    """None for arms."""
    gains: Floats
    """In units of the range's width. Arms' gains are also shifted to start at 0."""
    lowest: float
    """The least gain allowed, in those units."""

    def as_arms(self) -> Floats:
        """The gain of each action in each row, in [0, 1]."""
        if self.points is None:
            return self.gains
        if len(self.gains) * len(self.points) > MAX_GAINS:
            raise BadInput(f"treating each point as an arm would take more than the limit of {MAX_GAINS:,} gains")
        return np.clip(self.gains @ self.points.T - self.lowest, 0, 1)

    def as_linear(self) -> tuple[Floats, Floats]:
        """Points and gain vectors whose products are in [0, 1]. A shift of the range takes one more coordinate."""
        _limit_dimension(self.gains.shape[1])
        if self.points is None:
            return np.eye(self.gains.shape[1]), self.gains
        if self.lowest == 0:
            return self.points, self.gains
        return _with_column(self.points, 1), _with_column(self.gains, -self.lowest)


def read_gains(points: Source | None, arms: int | None, gains: Source, gain_range: tuple[float, float]) -> ScaledGains:
    if (points is None) == (arms is None):
        raise BadInput("give either the points of a decision set or a number of arms")
    low, high = gain_range
    decisions = None if points is None else read_numbers(points, "points")
    vectors = read_numbers(gains, "gains")
    size = arms if decisions is None else decisions.values.shape[1]
    if vectors.values.shape[1] != size:
        wanted = f"there are {arms} arms" if decisions is None else f"those of {decisions.name} have {size}"
        raise BadInput(f"the rows of {vectors.name} have {vectors.values.shape[1]} numbers, but {wanted}")
    vectors = vectors.ordered_like(decisions) if decisions else vectors
    _check_range(decisions, vectors, low, high)
    if decisions is None:
        return ScaledGains(None, np.clip((vectors.values - low) / (high - low), 0, 1), 0)
    return ScaledGains(decisions.values, vectors.values / (high - low), low / (high - low))


def _check_range(decisions: Numbers | None, vectors: Numbers, low: float, high: float) -> None:
    actions = vectors.values.shape[1] if decisions is None else len(decisions.values)
    if decisions is not None:
        _limit_dimension(decisions.values.shape[1])
        if vectors.values.size * actions > MAX_PRODUCTS:
            raise BadInput(
                f"checking every gain of every point would take more than the limit of {MAX_PRODUCTS:,} steps"
            )
    stride, slack = max(1, _GAINS_AT_ONCE // actions), ROUNDING * (high - low)
    for first in range(0, len(vectors.values), stride):
        gains = vectors.values[first : first + stride]
        with np.errstate(all="ignore"):
            gains = gains if decisions is None else gains @ decisions.values.T
        for row, action in np.argwhere(~((low - slack <= gains) & (gains <= high + slack)))[:1]:
            whose = f"in column {action + 1}" if decisions is None else f"of the point in {decisions.place(action)},"
            raise BadInput(
                f"{vectors.place(first + row)}: the gain {whose} is {gains[row, action]:.15g}, outside "
                f"[{low:g}, {high:g}]. State another range with --gain-range LOW HIGH"
            )


def _limit_dimension(size: int) -> None:
    if size > MAX_DIMENSION:
        raise BadInput(f"the points have {size:,} coordinates, and the limit is {MAX_DIMENSION}")


def _with_column(table: Floats, value: float) -> Floats:
    return np.column_stack([table, np.full(len(table), value)])
