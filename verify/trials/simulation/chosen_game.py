"""The game that `simulate` plays: the user's gains, or one of ours that suits the options and the algorithms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.learners.learner import ROUNDING
from bandit_algorithms.reference.names import Entry
from verify.checker.curves import FLAT, gain_span
from verify.checker.games import switches_of
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Contexts, ConvexSet, DecisionSet, Game, Points, Space, Vector
from verify.claims.trials import TrialStatement
from verify.trials.adversaries import game_against, pattern_of, stock_games
from verify.trials.families.geometry import centre_of
from verify.trials.families.room import least_bowl, width_and_slope
from verify.trials.options import GameOptions, usual_range, with_game
from verify.trials.simulation.scaled_gains import ScaledGains
from verify.trials.simulation.tables import Numbers

USUAL_ARMS, USUAL_FEATURES, USUAL_SWITCHES, USUAL_NOISE = 5, 3, 3, "gaussian:0.1"
USUAL_MEANS = (0.3, 0.7)


@dataclass(frozen=True)
class ChosenGame:
    """Its gains are in [0, 1], unless every learner sees gradients. Times `unit`, its regrets are the user's."""

    statement: TrialStatement
    """What kind of game it is. It has no bound."""
    horizon: int
    unit: float
    table: ScaledGains | None = None
    """The gains on arms or points. Exact numbers are made from it only if they are needed, as it may be large."""
    ready: Game | None = None

    @property
    def is_cycle(self) -> bool:
        """Are the rows of the table paid in turn, as they are?"""
        statement = self.statement
        return bool(self.table) and not (statement.bernoulli or statement.noise or statement.delay or statement.dynamic)

    @cached_property
    def game(self) -> Game:
        if self.table is None:
            assert self.ready
            return self.ready
        points, gains = (None, self.table.gains) if self.table.points is None else self.table.as_linear()
        decisions = Arms(gains.shape[1]) if points is None else Points(_exact(points))
        return _game_of_rows(self.statement, decisions, _exact(gains[: self.horizon]), self.horizon)


def usual_options(
    learners: Sequence[Entry], options: GameOptions, decisions: DecisionSet, adversary: str | None
) -> GameOptions:
    """For a game without given gains: noise where the algorithms expect it, and curves for bandits and in space."""
    usual = GameOptions()
    if isinstance(decisions, ConvexSet):
        is_curved = isinstance(decisions, Space) or any(entry.sees == "gain" for entry in learners)
        usual["functions"] = "convex" if is_curved else "linear"
    elif isinstance(decisions, Contexts) and all(entry.plays == "contexts" for entry in learners):
        usual["rewards"] = USUAL_NOISE
    elif adversary is None and all(entry.plays in ("arms", "contexts") for entry in learners):
        usual["rewards"] = "bernoulli"
    if adversary is None and any(entry.expects_switches for entry in learners):
        usual["switches"] = USUAL_SWITCHES
    return usual | {name: value for name, value in options.items() if value is not None}  # type: ignore[return-value]


def with_table(table: ScaledGains, horizon: int, unit: float, options: GameOptions) -> ChosenGame:
    statement = _statement("arms" if table.points is None else "points", options, unit)
    return ChosenGame(statement, horizon, unit, table)


def with_gradients(
    body: ConvexSet,
    gains: Numbers,
    horizon: int,
    gain_range: tuple[float, float] | None,
    options: GameOptions,
    *,
    is_scaled: bool,
) -> ChosenGame:
    """Linear gains on a convex set. Without a stated range, theirs is the narrowest that is at least 1 wide."""
    if gains.values.shape[1] != body.dimension:
        raise BadInput(f"the rows of {gains.name} have {gains.values.shape[1]} numbers, and not {body.dimension}")
    rows = _exact(gains.values[:horizon])
    spans = [(Fraction(0), Fraction(0))] if isinstance(body, Space) else [gain_span(body, row, FLAT) for row in rows]
    least, most = float(min(low for low, _ in spans)), float(max(high for _, high in spans))
    low, high = gain_range or (least, max(most, least + 1))
    for row, span in enumerate(spans):
        if not low - ROUNDING * (high - low) <= span[0] <= span[1] <= high + ROUNDING * (high - low):
            raise BadInput(
                f"{gains.place(row)}: the gains on the set run from {float(span[0]):.6g} to {float(span[1]):.6g}, "
                f"outside [{low:g}, {high:g}]. State another range with --gain-range LOW HIGH"
            )
    unit = high - low if is_scaled or gain_range else 1.0
    statement = _statement(body, options, unit, width=(high - low) / unit)
    if statement.curvature is not None:
        raise BadInput("given gains are linear: leave out either the gains or --functions")
    game = _game_of_rows(statement, body, _exact(gains.values[:horizon] / unit), horizon)
    return ChosenGame(statement, horizon, unit, ready=replace(game, offset=_decimal(-low / unit)))


def of_our_own(
    decisions: DecisionSet,
    horizon: int,
    gain_range: tuple[float, float] | None,
    options: GameOptions,
    adversary: str | None,
    *,
    is_scaled: bool,
) -> ChosenGame:
    low, high = gain_range or (map(float, usual_range(decisions)) if isinstance(decisions, Points) else (0.0, 1.0))
    unit, statement = high - low, _statement(decisions, options, high - low)
    if isinstance(decisions, Arms) and adversary is None:
        means = np.linspace(*USUAL_MEANS, decisions.count).round(6)
        turns = range(min(decisions.count, (statement.switches or 0) + 1))
        return with_table(ScaledGains(None, np.array([np.roll(means, k) for k in turns]), 0), horizon, unit, options)
    if isinstance(decisions, ConvexSet) and statement.curvature:
        least_width = float(width_and_slope(decisions, least_bowl(statement, centre_of(decisions)))[0])
        if gain_range and least_width > 1:
            raise BadInput(f"so strongly convex a loss needs a range of gains that is {least_width * unit:.4g} wide")
        width = 1 if gain_range else math.ceil(4 * least_width)
        unit *= width if is_scaled else 1
        statement = _statement(decisions, options, unit, width=1 if is_scaled else width)
    lowest = _decimal(low / unit) if isinstance(decisions, Points) else 0
    shifted = replace(statement, gains=(statement.gains[0] + lowest, statement.gains[1] + lowest))
    game = _named(stock_games(shifted, decisions, horizon), adversary, statement.switches)
    return ChosenGame(statement, horizon, unit, ready=_from_zero(game, lowest) if lowest else game)


def _statement(decisions: DecisionSet | str, options: GameOptions, unit: float, width: float = 1) -> TrialStatement:
    plain = TrialStatement("", "", "pseudo", "adaptive", decisions, gains=(Fraction(0), _decimal(width)))  # type: ignore[arg-type]
    statement = with_game(plain, options, None)
    sizes = {name: getattr(statement, name) for name in ("noise", "curvature", "smoothness")}
    statement = replace(statement, **{name: size and size / _decimal(unit) for name, size in sizes.items()})
    return replace(statement, gradient=Fraction(1)) if isinstance(decisions, Contexts | Space) else statement


def _game_of_rows(statement: TrialStatement, decisions: DecisionSet, rows: tuple[Vector, ...], horizon: int) -> Game:
    """The rows come in turn: one in each round, or with switches one in each of the equal stretches between them."""
    phases = [Phase(rows, bernoulli=statement.bernoulli)]
    if statement.switches is not None:
        stretches = statement.switches + 1
        if not min(2, stretches) <= len(rows) <= stretches:
            raise BadInput(f"{statement.switches} switches need from {min(2, stretches)} to {stretches} rows of gains")
        phases = [Phase((row,), -(-horizon // stretches), bernoulli=statement.bernoulli) for row in rows]
    return game_against(statement, decisions, horizon, Adversary(tuple(phases)))


def _named(games: Sequence[Game], name: str | None, switches: int | None) -> Game:
    """By default one that switches most, or else a steady one, with random gradients if there is such a game."""
    if name is None and switches:
        return max(games, key=switches_of)
    if name is None:
        noisy = (game for game in games if isinstance(game.decisions, ConvexSet) and pattern_of(game) == "noisy gap")
        return next(noisy, games[0])
    for game in games:
        if name.strip().lower() in (game.adversary.name, pattern_of(game)):
            return game
    names = "; ".join(dict.fromkeys(map(pattern_of, games)))
    raise BadInput(f"this game has no adversary {name!r:.60}. It has: {names}")


def _from_zero(game: Game, lowest: Fraction | int) -> Game:
    """A constant coordinate shifts every gain."""
    assert isinstance(game.decisions, Points)
    points = tuple((*point, Fraction(1)) for point in game.decisions.points)
    phases = tuple(replace(p, gains=tuple((*row, Fraction(-lowest)) for row in p.gains)) for p in game.adversary.phases)
    return replace(game, decisions=Points(points), adversary=replace(game.adversary, phases=phases))


def _decimal(number: float) -> Fraction:
    return Fraction(repr(float(number)))


def _exact(table: Floats) -> tuple[Vector, ...]:
    values, places = np.unique(table, return_inverse=True)
    return tuple(map(tuple, np.array(list(map(_decimal, values)))[places.reshape(table.shape)]))
