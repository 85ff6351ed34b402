"""Simulations of one game at several horizons: each algorithm's regret against T, beside its bound."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from verify.certificates.exhibits import Exhibit, Plot, Series, Table
from verify.support.estimates import exponent_text, growth_exponent, rounded
from verify.trials.simulation.outcomes import Outcome, Simulation


def _by_algorithm(runs: Sequence[Simulation]) -> Iterator[tuple[Outcome, ...]]:
    return zip(*(run.outcomes for run in runs), strict=True)


def growth_table(runs: Sequence[Simulation]) -> Table:
    horizons, rows = [run.horizon for run in runs], []
    for outcomes in _by_algorithm(runs):
        measured = growth_exponent(horizons, [outcome.regrets for outcome in outcomes])
        promised = growth_exponent(horizons, [[outcome.bound or 0] for outcome in outcomes])
        exponents = exponent_text(measured), f"{promised.value:.2f}" if promised else "–"
        rows.append((outcomes[0].algorithm, *(rounded(fmean(outcome.regrets)) for outcome in outcomes), *exponents))
    columns = ("algorithm", *(f"T = {horizon:,}" for horizon in horizons), "exponent of T", "its bound's")
    return Table("Mean regret at each horizon", columns, tuple(rows))


def growth_plot(runs: Sequence[Simulation]) -> Plot:
    def curve(label: str, values: Sequence[float | None], style: Literal["line", "dashed", "points"]) -> Series:
        """Logarithmic axes have no place for a value that is not positive."""
        shown = [(float(run.horizon), y) for run, y in zip(runs, values, strict=True) if y and y > 0]
        return Series(label, tuple(x for x, _ in shown), tuple(y for _, y in shown), style)

    series = []
    for outcomes in _by_algorithm(runs):
        name, means = outcomes[0].algorithm, [fmean(outcome.regrets) for outcome in outcomes]
        bounds = curve(name, [outcome.bound for outcome in outcomes], "dashed")
        series += [bounds, curve(name, means, "points"), curve(name, means, "line")]
    title = "Mean regret (solid) and the bound (dashed), with each algorithm tuned to each horizon"
    return Plot(title, "horizon T", "regret", tuple(each for each in series if each.x), log_x=True, log_y=True)


def growth_exhibits(runs: Sequence[Simulation]) -> list[Exhibit]:
    return [growth_plot(runs), growth_table(runs)] if len(runs) > 1 else []
