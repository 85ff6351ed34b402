"""How the regret in a certificate's trials grows with the horizon, beside what its bound promises."""

from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from verify.checker.bounds import read_formulas, terms_of, value_in
from verify.checker.trials import FAR_HORIZONS
from verify.claims.errors import BadInput
from verify.claims.games import Game
from verify.claims.trials import Experiment, Sample, Trials, TrialStatement
from verify.support.estimates import Estimate, growth_exponent, mean_of
from verify.support.local_search import bisected


@dataclass(frozen=True)
class Growth:
    horizons: tuple[int, ...]
    promised: float
    """The bound's own exponent of T over these horizons, which its logarithms raise a little."""
    exponent: Estimate
    constant: Estimate
    """The largest ratio of the mean regret to the bound, in which O hides a constant of 1."""


def measured_growth(statement: TrialStatement, trials: Trials) -> Growth | None:
    """For a bound in O, or one that was declared with `growth`. None unless regret is positive at two horizons."""
    formulas = read_formulas(statement)
    runs: tuple[Experiment | Sample, ...] = (
        trials.experiments if formulas.order else () if statement.subject else trials.samples
    )
    if not runs:
        return None

    def bound(game: Game) -> float:
        return float(statement.scale) * float(value_in(statement, game, formulas.bound))

    horizons = tuple(run.game.horizon for run in runs)
    try:
        ratios = [[float(regret) / bound(run.game) for regret in run.regrets] for run in runs]
        # The hardest game, and so a gap in the bound, may differ between horizons. The last game's stands for all.
        promised = growth_exponent(horizons, [[bound(replace(runs[-1].game, horizon=each))] for each in horizons])
    except (BadInput, ZeroDivisionError):
        return None
    if not (promised and (excess := growth_exponent(horizons, ratios))):
        return None
    constant = max(map(mean_of, ratios), key=lambda ratio: ratio.value)
    return Growth(horizons, promised.value, Estimate(promised.value + excess.value, excess.error), constant)


def informative_from(statement: TrialStatement, game: Game, share: float = 1.0) -> int | None:
    """The horizon past which the bound stays below this share of the trivial one, as far as bisection can tell."""

    def says_something(horizon: int) -> bool:
        try:
            scaled = replace(statement, scale=statement.scale / Fraction(share))
            return not terms_of(scaled, replace(game, horizon=horizon)).vacuous
        except BadInput:
            return False

    high: int = next((horizon for horizon in FAR_HORIZONS if says_something(horizon)), 0)
    if not high:
        return None
    low = high // 2
    while low and says_something(low):
        low, high = low // 2, low
    return bisected(says_something, high, low)
