"""Plots of f, g, the measure and the set A."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from flint import fmpq

from verify.certificates.exhibits import Plot, Series
from verify.convex.line.mass import THRESHOLD, Distribution
from verify.convex.line.pairs import Pair
from verify.convex.line.polyline import Interval, Polyline, distinct
from verify.maths.reals import rational

_ZOOM_BELOW = 20
"""A close-up follows if the dip is this many times shallower than the graphs are tall."""


def picture(pair: Pair, threshold: Fraction = THRESHOLD) -> list[Plot]:
    """f, g and A; a close-up if the dip would not show; and the measure with A."""
    f, g = pair.graphs
    gap, distribution = pair.gap(threshold), Distribution(pair.measure())
    marks = {"x₀": (rational(pair.x0), f), "α": (rational(pair.alpha), g)}
    points = [_series(label, [x], [graph(x)], "points") for label, (x, graph) in marks.items()]
    plots = [graphs_plot("f, g and the set A on which they differ", {"f": f, "g": g}, gap, points)]

    depth = -g(rational(pair.alpha))
    if max(f.values + g.values) > _ZOOM_BELOW * depth:
        highest = Polyline.highest(f.lines() + g.lines(), f.knots[0], f.knots[-1])
        near = highest.bend(4 * depth, lambda value: 4 * depth - value).above_zero(strict=True)
        if near:
            low, high = near[0].low, near[0].high
            windows = {"f": f.between(low, high), "g": g.between(low, high)}
            shown = [point for point in points if low <= rational(Fraction(point.x[0])) <= high]
            plots.append(graphs_plot("The same, near the bottom", windows, gap, shown))
    return [*plots, _measure_plot(distribution, gap, f.knots[0], f.knots[-1])]


def graphs_plot(
    title: str,
    graphs: dict[str, Polyline],
    gap: Sequence[Interval] = (),
    points: Sequence[Series] = (),
    shaded: str = "A",
) -> Plot:
    """Graphs over one interval, with a set shaded behind them."""
    values = [value for graph in graphs.values() for value in graph.values]
    knots = next(iter(graphs.values())).knots
    curves = (_series(name, graph.knots, graph.values) for name, graph in graphs.items())
    bands = _bands(gap, knots[0], knots[-1], min(values), max(values), shaded)
    return Plot(title, "x", "value", (*bands, *curves, *points))


def _measure_plot(distribution: Distribution, gap: Sequence[Interval], low: fmpq, high: fmpq) -> Plot:
    """The distribution function, since it shows atoms and densities of any size on one axis."""
    ends = [end for *part, _ in (*distribution.atoms, *distribution.densities) for end in part]
    knots = distinct([low, high, *ends])
    xs, ys = [low, low], [fmpq(0), distribution.mass([Interval(low, low)])]
    for a, b in pairwise(knots):
        xs += [b, b]
        ys += [ys[-1] + distribution.mass([Interval(a, b, False, closed)]) for closed in (False, True)]
    series = (*_bands(gap, low, high, fmpq(0), fmpq(1)), _series("μ", xs, ys))
    return Plot(f"The measure: μ(A) = {float(distribution.mass(gap)):.6g}", "x", "mass up to x", series)


def _bands(
    gap: Sequence[Interval], low: fmpq, high: fmpq, bottom: fmpq, top: fmpq, label: str = "A"
) -> Iterator[Series]:
    for interval in gap:
        left, right = max(low, interval.low), min(high, interval.high)
        if left <= right:
            yield _series(label, [left, right, right, left], [bottom, bottom, top, top], "area")


def _series(
    label: str, xs: Sequence[fmpq], ys: Sequence[fmpq], style: Literal["line", "points", "area"] = "line"
) -> Series:
    return Series(label, tuple(map(float, xs)), tuple(map(float, ys)), style)
