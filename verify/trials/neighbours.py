"""Games that differ a little from a promising one."""

import random
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from bandit_algorithms.rationals import dot, plus, scale
from verify.claims.adversary import Adversary, Curve, Phase
from verify.claims.games import Arms, Game, Points, Space, Vector
from verify.claims.trials import TrialStatement
from verify.trials.adversaries import game_against
from verify.trials.families.geometry import axis, short

_SHORT_PHASE = 20


def varied(statement: TrialStatement, game: Game, chance: random.Random) -> Game:
    """A neighbour: other times, thresholds, gains, order of arms, scale or minimum. It may be illegal."""
    phases = list(game.adversary.phases)
    index = chance.randrange(len(phases))
    phase = phases[index]
    factor = chance.choice([Fraction(1, 3), Fraction(2, 3), Fraction(3, 2), Fraction(3)])
    hints = game.comparators
    if phase.rounds is not None and chance.random() < 0.6:
        phases[index] = replace(phase, rounds=max(1, round(phase.rounds * factor)))
    elif phase.level and chance.random() < 0.6:
        odds = factor * phase.level / (1 - phase.level) if phase.level < 1 else factor
        phases[index] = replace(phase, level=odds / (1 + odds))
    elif phase.contexts:
        feature = chance.randrange(len(phase.gains[0]))
        phases = [_rescale(each, feature, min(factor, 1 / factor)) for each in phases]
    elif isinstance(game.decisions, Space) and not phase.curves:
        hints = tuple(scale(factor, point) for point in hints)
    elif phase.curves:
        size = len(phase.gains[0])
        step = short(max(*map(abs, hints[0]), Fraction(1, 100)) * chance.uniform(-0.3, 0.3))
        shift = scale(step, axis(size, chance.randrange(size)))
        phases[index] = replace(phase, curves=tuple(_moved(curve, shift) for curve in phase.curves))
        hints += tuple(plus(point, shift) for point in hints)
    elif isinstance(game.decisions, Arms) and game.decisions.count > 2 and chance.random() < 0.25:
        turn = chance.randrange(1, game.decisions.count)
        phases = [_rotated(phase, turn) for phase in phases]
    elif isinstance(game.decisions, Arms):
        # One level of gain moves towards or away from another, wherever the phase uses it.
        low, high = statement.gains
        levels = sorted({gain for row in phase.gains for gain in row})
        old = chance.choice(levels)
        anchor = chance.choice([level for level in (*levels, low, high) if level != old])
        new = min(high, max(low, anchor + factor * (old - anchor)))
        phases[index] = replace(phase, gains=tuple(tuple(new if g == old else g for g in row) for row in phase.gains))
    else:
        phases[index] = replace(phase, gains=tuple(tuple(factor * g for g in row) for row in phase.gains))
    return _tuned(statement, game, phases, hints)


def _tuned(statement: TrialStatement, game: Game, phases: Sequence[Phase], hints: Sequence[Vector] = ()) -> Game:
    adversary = Adversary(tuple(phases), game.adversary.name.removesuffix(", tuned") + ", tuned")
    return game_against(statement, game.decisions, game.horizon, adversary, game.name, game.against or 0, hints)


def _rescale(phase: Phase, feature: int, factor: Fraction) -> Phase:
    def shrunk(context: Vector) -> Vector:
        return tuple(factor * x if i == feature else x for i, x in enumerate(context))

    return replace(phase, contexts=tuple(tuple((shrunk(a), shrunk(b)) for a, b in pool) for pool in phase.contexts))


def _moved(curve: Curve, shift: Vector) -> Curve:
    """And made a little flatter above its first piece, since it now reaches further."""
    kept, base = Fraction(4, 5), curve.pieces[0][-1]
    pieces = tuple((*scale(kept, s), base + kept * (h - base - dot(s, shift))) for *s, h in curve.pieces)
    return Curve(pieces, curve.weights, tuple(c + s for c, s in zip(curve.centre, shift, strict=False)))


def _rotated(phase: Phase, turn: int) -> Phase:
    count = len(phase.gains[0])
    rows = tuple(row[-turn:] + row[:-turn] for row in phase.gains)
    if phase.pick == "last action" and len(rows) == count:
        rows = rows[-turn:] + rows[:-turn]
    return replace(phase, gains=rows, watch=(phase.watch + turn) % count)


def at_horizon(statement: TrialStatement, game: Game, horizon: int) -> Game:
    """The same adversary, with all but its shortest phases in proportion."""
    phases = tuple(
        replace(phase, rounds=max(1, phase.rounds * horizon // game.horizon))
        if phase.rounds and phase.rounds > min(_SHORT_PHASE, game.horizon // 25)
        else phase
        for phase in game.adversary.phases
    )
    adversary = replace(game.adversary, phases=phases)
    hints = () if isinstance(game.decisions, Space) else game.comparators
    return game_against(statement, game.decisions, horizon, adversary, game.name, game.against or 0, hints)


def with_other_odds(statement: TrialStatement, game: Game, chance: random.Random) -> Game:
    """Where gains are drawn from a few vectors, their odds and their lengths decide how often a learner gets stuck."""
    phases = list(game.adversary.phases)
    phase = phases[index := chance.randrange(len(phases))]
    if phase.pick != "random" or not isinstance(game.decisions, Arms | Points) or chance.random() < 0.2:
        return varied(statement, game, chance)
    rows = list(phase.gains) * max(1, 12 // len(phase.gains))
    old, other = (chance.choice(list(dict.fromkeys(rows))) for _ in range(2))
    if old != other and chance.random() < 0.3:
        for _ in range(max(1, rows.count(old) // 3)):
            rows[rows.index(old)] = other
    if old == other or chance.random() < 0.8:
        step = (statement.gains[1] - statement.gains[0]) / 100
        new = tuple(g + step * round(chance.gauss(0, 15)) for g in old)
        rows = [new if row == old else row for row in rows]
    phases[index] = replace(phase, gains=tuple(rows))
    return _tuned(statement, game, phases)
