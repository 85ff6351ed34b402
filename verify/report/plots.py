"""Draws a plot as SVG."""

import io
import re
import warnings
from itertools import cycle
from typing import Any

from verify.certificates.exhibits import Plot
from verify.report.explain.letters import scientific
from verify.support.progress import printable

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_MARKERS = "os^vDP*X"
# Paul Tol's, which are kept for the lines of n = 1, 2, 3 and so on, so that each n looks the same in every plot.
_COLOURS_OF_N: tuple[str, ...] = ("#332288", "#cc6677", "#117733", "#999933", "#44aa99")
_COLOURS_OF_N += ("#aa4499", "#88ccee", "#ddcc77", "#661100", "#882255")
_MARKERS_OF_N = "os^vDP*X<>h"
_GREYS = ("#555555", "#000000", "#999999")
_MARKS_ON_A_LINE = 10
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "verify",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10.5,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def _dimension(label: str) -> int | None:
    return int(match[1]) if (match := re.match(r"n = (\d{1,9})(?:$|[:,] )", label)) else None


def _looks(plot: Plot) -> dict[str, tuple[str, str]]:
    """Each label's colour and marker."""
    dimensions = {series.label: _dimension(series.label) for series in plot.series}
    others = [label for label, n in dimensions.items() if n is None]
    colours = _COLOURS if len(others) == len(dimensions) else _GREYS
    looks = dict(zip(others, zip(cycle(colours), cycle(_MARKERS)), strict=False))
    for label, n in dimensions.items():
        if n is not None:
            looks[label] = _COLOURS_OF_N[(n - 1) % len(_COLOURS_OF_N)], _MARKERS_OF_N[(n - 1) % len(_MARKERS_OF_N)]
    return looks


def _tick(value: float, _: object) -> str:
    """Long powers of ten would run into each other."""
    return f"{value:g}" if 0.001 <= value <= 1000 else scientific(value)


def draw(plot: Plot) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, NullLocator

    looks = _looks(plot)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(4.4, 2.9))
        axes = figure.add_subplot(xlabel=printable(plot.x_label), ylabel=printable(plot.y_label))
        handles: dict[str, Any] = {}
        for series in plot.series:
            colour, marker = looks[series.label]
            if series.style == "area":
                [handles[series.label]] = axes.fill(series.x, series.y, color=colour, alpha=0.25, linewidth=0)
            else:
                is_marked = series.style == "points" or _dimension(series.label) is not None
                [handles[series.label]] = axes.plot(
                    series.x,
                    series.y,
                    linestyle={"line": "-", "dashed": "--", "points": ""}[series.style],
                    marker=marker if is_marked else "",
                    markevery=1 if series.style == "points" else 1 + len(series.x) // _MARKS_ON_A_LINE,
                    color=colour,
                    ms=3 if series.style == "points" else 4.5,
                    lw=1.4,
                )
        for logarithmic, set_scale, axis in (
            (plot.log_x, axes.set_xscale, axes.xaxis),
            (plot.log_y, axes.set_yscale, axes.yaxis),
        ):
            if logarithmic:
                set_scale("log")
                axis.set_major_formatter(FuncFormatter(_tick))
                axis.set_minor_locator(NullLocator())
            elif axis is axes.yaxis and max(map(abs, axes.get_ylim())) >= 10_000:
                # A common factor in the corner, such as 1e6, is easily missed.
                axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        handles.pop("", None)
        if handles:
            columns = 1 if max(map(len, handles)) > 22 else 2 if max(map(len, handles)) > 11 else 3
            labels = list(map(printable, handles))
            axes.legend(handles.values(), labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False)
        image = io.BytesIO()
        # Asking for a "tight" box would draw the figure twice.
        box = figure.get_tightbbox().padded(0.1)
        figure.savefig(image, format="svg", bbox_inches=box, metadata={"Date": None, "Creator": None})
    return image.getvalue()
