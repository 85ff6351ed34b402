"""What a simulation found, as data, a table and plots."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify.certificates.exhibits import Exhibit, Note, Plot, Series, Table
from verify.support.progress import counted

MOST_TRIALS_DRAWN = 5000
MOST_TRIALS_LISTED = 200


@dataclass(frozen=True)
class Outcome:
    """The trials of one algorithm, in the units of the user's gains."""

    algorithm: str
    regrets: list[float]
    parameters: dict[str, float] = field(default_factory=dict)
    bound: float | None = None
    promise: str = ""
    """What the bound says of these trials."""


@dataclass(frozen=True)
class Simulation:
    outcomes: list[Outcome]
    horizon: int
    seed: int
    report: Path | None = None
    game: str = ""
    """In words, unless it is just the given gains in a cycle."""
    shorter: Sequence["Simulation"] = ()
    """If several horizons were played, this is the longest, and these are the others."""

    @property
    def by_horizon(self) -> list["Simulation"]:
        return [*self.shorter, self]

    @property
    def regrets(self) -> list[float]:
        """Of the first algorithm, one for each trial."""
        return self.outcomes[0].regrets

    @property
    def facts(self) -> list[dict[str, Any]]:
        """One object for each horizon and algorithm, as `--json` prints them."""
        shared = {"horizon": self.horizon, "seed": self.seed, "report": self.report and str(self.report)}
        shared |= {"game": self.game} if self.game else {}
        earlier = [facts | {"report": shared["report"]} for run in self.shorter for facts in run.facts]
        return [*earlier, *({**vars(outcome), **shared} for outcome in self.outcomes)]


def size_text(trials: int, horizon: int) -> str:
    return f"{counted(trials, 'trial')} of {counted(horizon, 'round')}"


def summary(outcomes: Sequence[Outcome]) -> Table:
    rows = []
    for outcome in outcomes:
        regrets, bound = outcome.regrets, outcome.bound
        error = _shown(statistics.stdev(regrets) / len(regrets) ** 0.5) if len(regrets) > 1 else "–"
        spread = map(_shown, (min(regrets), statistics.median(regrets), max(regrets)))
        against = ("–", "–") if bound is None else (_shown(bound), str(sum(regret > bound for regret in regrets)))
        rows.append((outcome.algorithm, str(len(regrets)), _shown(statistics.fmean(regrets)), error, *spread, *against))
    columns = ("algorithm", "trials", "mean regret", "std. error", "least", "median", "most", "bound", "above it")
    return Table("Regret", columns, tuple(rows))


def remark(outcome: Outcome) -> str:
    parameters = ", ".join(f"{name} = {value:.6g}" for name, value in outcome.parameters.items())
    return f"{parameters}. {outcome.promise}" if parameters else outcome.promise


def exhibits_of(outcome: Outcome, seeds: Sequence[int]) -> list[Exhibit]:
    worst_first = sorted(range(len(seeds)), key=lambda trial: -outcome.regrets[trial])
    half = MOST_TRIALS_DRAWN // 2
    drawn = worst_first[:half] + worst_first[half :: -(-len(seeds) // half) if len(seeds) > 2 * half else 1]
    series = [Series("regret", tuple(t + 1.0 for t in drawn), tuple(outcome.regrets[t] for t in drawn), "points")]
    if outcome.bound is not None:
        series.append(Series("bound", (0.5, len(seeds) + 0.5), (outcome.bound,) * 2, "dashed"))
    which = "every trial" if len(drawn) == len(seeds) else f"the {half:,} worst trials and a sample of the rest"
    listed = worst_first[:MOST_TRIALS_LISTED]
    return [
        Note(outcome.algorithm, remark(outcome)),
        Plot(f"{outcome.algorithm}: {which} against the bound", "trial", "regret", tuple(series)),
        Table(
            f"{outcome.algorithm}: {'all' if len(listed) == len(seeds) else f'the {len(listed)} worst'} trials",
            ("trial", "seed", "regret"),
            tuple((str(t + 1), str(seeds[t]), _shown(outcome.regrets[t])) for t in listed),
        ),
    ]


def _shown(value: float) -> str:
    return f"{value:,.1f}" if 100 <= abs(value) < 1e12 else f"{value:.4g}"
