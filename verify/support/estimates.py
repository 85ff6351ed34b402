"""Means and exponents of growth, with 95% confidence intervals. They inform readers, and decide nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean, stdev

Values = Sequence[float | Fraction]

_NORMAL = 1.96
_STUDENT = (12.706, 4.303, 3.182, 2.776, 2.571)
"""The 97.5% quantile, from one degree of freedom on."""


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    """Half the width of the interval. Infinite if there is only one value."""

    @property
    def high(self) -> float:
        return self.value + self.error

    def __str__(self) -> str:
        if not 1e-9 * abs(self.value) < self.error < math.inf:
            return rounded(self.value) + (" (one trial)" if self.error == math.inf else " ± 0")
        places = max(0, 1 - math.floor(math.log10(self.error)))
        return f"{self.value:,.{places}f} ± {self.error:,.{places}f}"

    def facts(self) -> dict[str, float | None]:
        return {"value": self.value, "error": self.error if math.isfinite(self.error) else None}


def rounded(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def _student(freedom: int) -> float:
    """Beyond the table, by the Cornish-Fisher expansion."""
    return _STUDENT[freedom - 1] if freedom <= len(_STUDENT) else _NORMAL + 2.372 / freedom + 3.1 / freedom**2


def mean_of(values: Values) -> Estimate:
    floats = list(map(float, values))
    count = len(floats)
    return Estimate(fmean(floats), _student(count - 1) * stdev(floats) / math.sqrt(count) if count > 1 else math.inf)


def share_interval(count: int, trials: int, z: float = _NORMAL) -> tuple[float, float]:
    """Wilson's, for the probability of an event that came `count` times, at z standard errors."""
    middle = (count + z**2 / 2) / (trials + z**2)
    error = z * math.sqrt(count * (trials - count) / trials + z**2 / 4) / (trials + z**2)
    return (middle - error if count else 0.0), min(1.0, middle + error)


def growth_exponent(horizons: Sequence[int], regrets: Sequence[Values]) -> Estimate | None:
    """The slope of log(mean regret) in log T, from the trials at each horizon. None without two positive means.

    The error is the larger of what the trials' noise and the scatter about the line give.
    """
    means = [(math.log(horizon), mean_of(values)) for horizon, values in zip(horizons, regrets, strict=True)]
    points = [(x, math.log(mean.value), mean.error / mean.value) for x, mean in means if mean.value > 0]
    if len({x for x, _, _ in points}) < 2:
        return None
    xs, ys, errors = zip(*points, strict=True)
    xs, ys = (tuple(value - fmean(values) for value in values) for values in (xs, ys))
    spread, freedom = sum(x * x for x in xs), len(xs) - 2
    slope = sum(x * y for x, y in zip(xs, ys, strict=True)) / spread
    noise = math.hypot(*(x * error for x, error in zip(xs, errors, strict=True) if x)) / spread
    residue = sum((y - slope * x) ** 2 for x, y in zip(xs, ys, strict=True))
    return Estimate(slope, max(noise, _NORMAL * math.sqrt(residue / freedom / spread) if freedom else 0))


def exponent_text(exponent: Estimate | None) -> str:
    """To two places, with the error rounded up. Single trials give none."""
    if exponent is None:
        return "–"
    error = f" ± {math.ceil(100 * exponent.error - 1e-6) / 100:.2f}" if math.isfinite(exponent.error) else ""
    return f"{exponent.value:z.2f}{error}"
