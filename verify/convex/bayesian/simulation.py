"""`verify simulate` for the Bayesian strategies: their regret, information and information ratio, side by side."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from bandit_algorithms.arrays import Array
from bandit_algorithms.bayesian.learner import STRATEGIES
from bandit_algorithms.bayesian.modified_thompson import Grid, modified_thompson
from bandit_algorithms.bayesian.net import Net
from bandit_algorithms.bayesian.priors import Prior
from verify.certificates.exhibits import Exhibit, Note, Plot, Series, Table
from verify.claims.errors import BadInput
from verify.convex.bayesian.hypotheses import flaw_of_prior
from verify.convex.bayesian.playing import Simulator, Trace
from verify.convex.bayesian.prior_files import read_prior
from verify.support.parallel import spread
from verify.support.progress import say

METHODS = {name: (strategy, Net) for name, strategy in STRATEGIES.items()} | {"bdkp": (modified_thompson, Grid)}
"""Each strategy, with the net that it is defined on."""
MAX_ROUNDS = 10**9
"""In all the trials of one algorithm."""
STRETCHES = 120
SEEDS_APART = 2**32
_SECONDS_BETWEEN_REPORTS = 5
_FEWEST_ROUNDS_TO_SHARE = 10_000
"""Below this, starting workers costs more than it saves."""


class Totals:
    """One algorithm's trials, added up as they arrive."""

    def __init__(self, traces: Iterable[Trace], ends: Sequence[int]) -> None:
        self.regrets: list[float] = []
        self.largest_constant = 0.0
        sums = np.zeros((4, len(ends)))
        for trace in traces:
            self.regrets.append(float(trace.regret.sum()))
            sums += trace.regret, trace.information, trace.costly_rounds, trace.ratio
            self.largest_constant = max(self.largest_constant, trace.constant)
        self.regret, self.information, self.costly_rounds = sums[:3].cumsum(axis=1) / len(self.regrets)
        self.ratio = sums[3] / np.where(sums[2] > 0, sums[2], np.nan)


def simulate_bayesian(
    algorithms: Sequence[str], prior: Path | Prior, *, horizon: int, trials: int, seed: int, jobs: int
) -> tuple[dict[str, list[float]], list[Exhibit]]:
    """Each algorithm's regret in each trial, and the plots. In a trial, all of them meet the same losses."""
    if unknown := [name for name in algorithms if name not in METHODS]:
        raise BadInput(f"{unknown[0]!r:.60} is not a Bayesian algorithm. They are {', '.join(METHODS)}")
    if min(horizon, trials) < 1 or horizon * trials > MAX_ROUNDS:
        raise BadInput(f"horizon × trials must be from 1 to {MAX_ROUNDS:,} for a Bayesian algorithm")
    if not isinstance(prior, Prior):
        prior = read_prior(prior, horizon)
    elif flaw := flaw_of_prior(prior):
        raise BadInput(flaw)
    try:
        simulators = {net: Simulator(prior, horizon, net) for net in {METHODS[name][1] for name in algorithms}}
    except ValueError as error:
        raise BadInput(str(error)) from None

    ends = sorted({round(horizon ** (k / STRETCHES)) for k in range(STRETCHES + 1)})
    seeds = range(seed * SEEDS_APART, seed * SEEDS_APART + trials)
    totals = {}
    jobs = jobs if horizon * trials >= _FEWEST_ROUNDS_TO_SHARE else 1
    for name in algorithms:
        strategy, net = METHODS[name]
        traces = spread(partial(simulators[net].play, strategy, ends=ends), seeds, jobs=jobs)
        totals[name] = Totals(_with_progress(traces, name, trials), ends)
    net_size = max(simulator.game.net.size for simulator in simulators.values())
    return {name: total.regrets for name, total in totals.items()}, _exhibits(totals, ends, net_size)


def _with_progress(traces: Iterable[Trace], name: str, trials: int) -> Iterator[Trace]:
    said = time.monotonic()
    for done, trace in enumerate(traces, 1):
        if done == trials or time.monotonic() > said + _SECONDS_BETWEEN_REPORTS:
            say(f"{name}: {done:,} of {trials:,} trials")
            said = time.monotonic()
        yield trace


def _exhibits(totals: dict[str, Totals], ends: list[int], net_size: int) -> list[Exhibit]:
    def curve(label: str, values: Array) -> Series:
        known = np.isfinite(values)
        return Series(label, tuple(np.array(ends, float)[known].tolist()), tuple(values[known].tolist()))

    def plot(title: str, y_label: str, quantity: str, *more: Series) -> Plot:
        curves = (curve(name, getattr(total, quantity)) for name, total in totals.items())
        return Plot(title, "round", y_label, (*(series for series in curves if series.x), *more), log_x=True)

    most = math.log(net_size) / 2
    lemma_3 = Series("Lemma 3: ½ log K", (1.0, float(ends[-1])), (most, most), "dashed")
    ratios = plot("Information ratio, in the rounds whose expected regret is above 1/√T", "mean of r / √v", "ratio")
    every_trial = tuple(
        Series(name, tuple(map(float, range(len(total.regrets)))), tuple(total.regrets), "points")
        for name, total in totals.items()
    )
    rows = tuple(
        (name, f"{total.information[-1]:.3g}", f"{total.costly_rounds[-1]:.4g}", f"{total.largest_constant:.3g}")
        for name, total in totals.items()
    )
    columns = ("Algorithm", "Mean information", "Mean rounds with regret above 1/√T", "Largest C that (6) needed")
    return [
        plot("Mean regret, against the best point for the whole game", "regret", "regret"),
        ratios if ratios.series else Note("Information ratio", "No round had an expected regret above 1/√T."),
        plot("Mean information gathered", "sum of v", "information", lemma_3),
        Plot("Every trial's regret", "trial", "regret", every_trial),
        Table(f"Information, on a net of at most {net_size:,} points", columns, rows),
    ]
