"""One row for each certificate that measures how regret grows: what its bound promises, and what was measured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from verify.checker.bounds import read_formulas, value_in
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Game, action_count, dimension_of
from verify.claims.trials import Trials, TrialStatement
from verify.maths.printing import to_text
from verify.report.entries import Entry
from verify.report.explain.letters import scientific
from verify.support.estimates import exponent_text
from verify.support.growth import informative_from, measured_growth

_FAR = (10**150, 10**300)
"""So far out that a power of log T adds less than 0.01 to an exponent."""
_LARGEST_DENOMINATOR = 6


@dataclass(frozen=True)
class GrowthRow:
    entry: Entry
    promised: str
    """The power of T in the bound, and in brackets its slope over these horizons, with its logarithms."""
    measured: str
    horizons: str
    share: str
    """Of the bound, at the most."""
    informative_from: str
    game: str
    is_order: bool


def growth_rows(entries: Sequence[Entry]) -> list[GrowthRow]:
    """From the best promise to the worst. A table needs two rows."""
    rows = [found for entry in entries if (found := _row(entry))]
    return [row for _, row in sorted(rows, key=lambda pair: (pair[0], pair[1].entry.id))] if len(rows) > 1 else []


def _row(entry: Entry) -> tuple[float, GrowthRow] | None:
    statement, trials = entry.certificate.statement, entry.certificate.evidence
    if not (isinstance(statement, TrialStatement) and isinstance(trials, Trials) and statement.bound):
        return None
    if not (growth := measured_growth(statement, trials)):
        return None
    formulas = read_formulas(statement)
    game = (trials.experiments if formulas.order else trials.samples)[-1].game
    power = _power_of_horizon(statement, game)
    start = informative_from(replace(statement, bound=to_text(formulas.bound)), game)
    dimension = 0 if isinstance(game.decisions, Arms) else dimension_of(game.decisions)
    sizes = {"K": action_count(game.decisions), "d": dimension} | statement.parameters
    row = GrowthRow(
        entry,
        promised=f"{'–' if power is None else power} ({growth.promised:z.2f})",
        measured=exponent_text(growth.exponent),
        horizons=f"{_short(min(growth.horizons))} to {_short(max(growth.horizons))}",
        share=f"{growth.constant.value:.2g}",
        informative_from=(f"{start:,}" if start < 10**6 else scientific(start)) if start else "not by 10¹⁸",
        game=", ".join(f"{name}\N{NBSP}=\N{NBSP}{float(x):g}" for name, x in sizes.items() if x),
        is_order=bool(formulas.order),
    )
    return math.inf if power is None else float(power), row


def _short(number: int) -> str:
    return str(number) if number < 1000 else scientific(number)


def _power_of_horizon(statement: TrialStatement, game: Game) -> Fraction | float | None:
    bound = read_formulas(statement).bound
    try:
        near, far = (value_in(statement, replace(game, horizon=horizon), bound) for horizon in _FAR)
    except BadInput:
        return None
    if not (near > 0 and far > 0):
        return None
    slope = float((far / near).log()) / math.log(_FAR[1] // _FAR[0])
    simple = Fraction(slope).limit_denominator(_LARGEST_DENOMINATOR)
    return simple if abs(simple - slope) < 0.01 else round(slope, 2)
