"""Plots of K, f, g, a measure and the set A, in two dimensions. Importing this imports numba."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from contourpy import contour_generator

from bandit_algorithms.convex.bodies import Polyhedral, Region
from bandit_algorithms.convex.cells import whole
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.convex.programs import flatten
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.sampled import SampledMeasure
from bandit_algorithms.exploration.walk import exits
from bandit_algorithms.rationals import Point, mean, minus
from verify.certificates.exhibits import Plot, Series

DRAWS = 500
GRID = 161
CONTOURS = 4


def draw(measure: SampledMeasure, gap: Gap, alpha: Point, prefix: str = "") -> list[Plot]:
    origin = np.array(measure.origin, float)
    draws = measure.sample(DRAWS)
    hits = gap.holds_at(measure.origin, draws - origin)
    outline = _outline(measure.body)
    body = _series("K", outline)
    marks = (_series("x₀", origin[None], "points"), _series("α", np.array([alpha], float), "points"))
    grid = _Grid(outline, measure, gap)
    drawn = (_series("draws in A", draws[hits], "points"), _series("other draws", draws[~hits], "points"))
    sets = (*grid.gap(), body, *grid.levels(), *marks)
    plots = [
        Plot(f"{prefix}K, level sets of f and g, and the set A", "x₁", "x₂", sets),
        Plot(f"{prefix}{DRAWS} draws from the measure", "x₁", "x₂", (body, *(s for s in drawn if s.x), *marks)),
    ]
    if alpha != measure.origin:
        direction = np.array(minus(alpha, measure.origin), float)
        graphs = _graphs(measure.body, gap, mean((measure.origin, alpha)), direction)
        plots.append(Plot(f"{prefix}f and g on the line through x₀ and α", "0 at x₀, 1 at α", "value", graphs))
    return plots


def _graphs(body: Region, gap: Gap, middle: Point, direction: Floats) -> tuple[Series, ...]:
    """A, f and g along the chord middle + s·direction, against s + 1/2."""
    back, forth = _reach(body, middle, np.array([-direction, direction]))
    steps = np.linspace(-back, forth, 3 * GRID)
    offsets, x = steps[:, None] * direction, 0.5 + steps
    f, g = flatten(gap.f, middle)(offsets), flatten(gap.g, middle)(offsets)
    top, bottom = max(f.max(), g.max()), min(f.min(), g.min())
    changes = np.flatnonzero(np.diff(gap.holds_at(middle, offsets), prepend=0, append=0))
    edges = x[np.minimum(changes, len(x) - 1)].reshape(-1, 2)
    bands = (_series("A", np.array([[a, bottom], [b, bottom], [b, top], [a, top]]), "area") for a, b in edges)
    return (*bands, _series("f", np.column_stack([x, f])), _series("g", np.column_stack([x, g]), "dashed"))


class _Grid:
    def __init__(self, outline: Floats, measure: SampledMeasure, gap: Gap) -> None:
        self.x, self.y = np.meshgrid(*np.linspace(outline.min(axis=0), outline.max(axis=0), GRID).T)
        self.origin, self.of = measure.origin, gap
        self.offsets = np.column_stack([self.x.ravel(), self.y.ravel()]) - np.array(self.origin, float)
        self.outside = self.values(measure.body.gauge) > 0

    def values(self, function: Function) -> Floats:
        return flatten(function, self.origin)(self.offsets).reshape(self.x.shape)

    def gap(self) -> Iterator[Series]:
        shaded = self.of.holds_at(self.origin, self.offsets).reshape(self.x.shape) & ~self.outside
        # Each part comes as its outline and then its holes. Going back to the start after each makes them one polygon.
        parts, offsets = contour_generator(self.x, self.y, shaded, fill_type="OuterOffset").filled(0.5, 2)[:2]
        for points, starts in zip(map(np.asarray, parts), map(np.asarray, offsets), strict=True):
            yield _series("A", np.insert(points, starts[2:].tolist(), points[0], axis=0), "area")

    def levels(self) -> Iterator[Series]:
        for label, function in (("f", self.of.f), ("g", self.of.g)):
            values = np.ma.masked_array(self.values(function), self.outside)
            if values.count():
                contours = contour_generator(self.x, self.y, values, line_type="Separate")
                for level in np.linspace(values.min(), values.max(), CONTOURS + 2)[1:-1]:
                    for line in contours.lines(level):
                        yield _series(label, np.asarray(line), "line" if label == "f" else "dashed")


def _outline(body: Region) -> Floats:
    if isinstance(body, Polyhedral):
        corners = np.array(whole(body).vertices, float)
        offsets = corners - corners.mean(axis=0)
        ring: Floats = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
        return np.vstack([ring, ring[:1]])
    angles = np.linspace(0, 2 * np.pi, GRID)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(np.array(body.centre, float) + _reach(body, body.centre, directions)[:, None] * directions)


def _reach(body: Region, start: Point, directions: Floats) -> Floats:
    """How many times each direction fits between a point of the body and its edge."""
    lengths: Floats = np.linalg.norm(directions, axis=1)
    return exits(flatten(body.gauge, start), np.zeros_like(directions), directions / lengths[:, None]) / lengths


def _series(label: str, points: Floats, style: Literal["line", "dashed", "points", "area"] = "line") -> Series:
    x, y = (tuple(float(f"{value:.12g}") for value in column) for column in points.T)
    return Series(label, x, y, style)
