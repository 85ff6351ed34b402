"""From which T a regret bound of the form poly(n)·polylog(T)·√T is below the trivial bound T."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from flint import arb

from verify.certificates.exhibits import Exhibit, Plot, Series, Table

Bound = Callable[[Fraction, int, int], arb]
"""Of c, n and T."""

DIMENSIONS = (1, 2, 3, 5, 10)


def informative_from(bound: Bound, c: Fraction, n: int) -> int:
    """To one part in a million. Past T = 3000 the share bound/T only falls, so bisection finds the last crossing."""
    low, high = 3000, 10**100
    while high - low > low // 10**6 + 1:
        middle = math.isqrt(low * high) + 1
        low, high = (low, middle) if bound(c, n, middle) < middle else (middle, high)
    return high


def where_informative(bound: Bound, constants: Mapping[str, Fraction]) -> list[Exhibit]:
    rows = tuple((str(n), *(f"{informative_from(bound, c, n):.3g}" for c in constants.values())) for n in DIMENSIONS)
    starts = {n: informative_from(bound, Fraction(1), n) for n in DIMENSIONS}
    horizons = [10**k for k in range(1, len(str(max(starts.values()))) + 3)]
    bounds = {f"n = {n}: {start:.2g}": {t: bound(Fraction(1), n, t) for t in horizons} for n, start in starts.items()}
    return [Table("The T from which the bound is below T", ("n", *constants), rows), vacuity_plot("c = 1", bounds)]


def vacuity_plot(parameters: str, bounds: Mapping[str, Mapping[int, arb | float]]) -> Plot:
    """Each bound by horizon, under a label that gives the horizon at which it falls below T."""
    shares = [
        Series(label, tuple(map(float, values)), tuple(float(bound / t) for t, bound in values.items()))
        for label, values in bounds.items()
    ]
    trivial = Series("bound = T", (shares[0].x[0], shares[0].x[-1]), (1.0, 1.0), "dashed")
    title = f"With {parameters}, the bound says nothing until the horizon given for each n, where it falls below T"
    return Plot(title, "horizon T", "bound / T", (*shares, trivial), log_x=True, log_y=True)
