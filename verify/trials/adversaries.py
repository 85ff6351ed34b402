"""The stock adversaries, and small changes to a promising one."""

import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from bandit_algorithms.rationals import dot, plus, scale
from verify.checker.games import CLASSES, action_gains, adversary_class, is_fixed, stretches, switches_of
from verify.checker.rules import mean_row
from verify.claims.adversary import Adversary, Curve, Phase
from verify.claims.games import Arms, Contexts, ConvexSet, DecisionSet, Game, Space, Vector, action_count
from verify.claims.trials import TrialStatement
from verify.maths.reals import rational
from verify.trials.families.comparators import comparators_for
from verify.trials.families.contexts import contexts_family
from verify.trials.families.curved import curved_family
from verify.trials.families.gain_vectors import inner_arms, offset_for
from verify.trials.families.geometry import axis, short
from verify.trials.families.patterns import Family, Levels, Pattern, linear_family
from verify.trials.families.unbounded import unbounded_family

Item = TypeVar("Item")


def stock_games(statement: TrialStatement, decisions: DecisionSet, horizon: int, name: str = "") -> list[Game]:
    """Games against adversaries of the statement's class, the most telling first.

    An adversary's name is the same at every horizon. Each pattern comes once before any comes again with the arms
    permuted, except the first, which is steady: on arms it opens the list with the last arm best and then the first.
    """
    family = _family(statement, decisions, horizon)
    ranked: list[tuple[tuple[float, int], str, int, Pattern]] = [
        ((0 if place == 0 and shift < 2 else (shift - place) % len(family), place), variant, favourite, pattern)
        for shift, (variant, favourite, patterns) in enumerate(family)
        for place, pattern in enumerate(patterns)
    ]
    # A learner may be blind to any one arm.
    for rivalry in inner_arms(statement, decisions):
        gap = Pattern("constant gap", [Levels(rivalry, decisions, horizon).steady(1, 0)])
        ranked.append(((0.5, 0), rivalry.name, 0, gap))
    games = []
    for _, variant, favourite, pattern in sorted(ranked, key=lambda entry: entry[0]):
        adversary = Adversary(tuple(_with_rewards(statement, p) for p in pattern.phases), f"{pattern.name}, {variant}")
        if _is_allowed(statement, Game(decisions, horizon, adversary)):
            games.append(game_against(statement, decisions, horizon, adversary, name, favourite, pattern.hints))
    return games


def pattern_of(game: Game) -> str:
    """The name of a stock adversary without its variant."""
    return game.adversary.name.partition(" (")[0].rpartition(", ")[0]


def in_turns(lists: Iterable[Iterable[Item]]) -> list[Item]:
    """The first of each, then the second of each, and so on."""
    return [item for turn in zip_longest(*lists) for item in turn if item is not None]


def without_watchers(games: Iterable[Game]) -> list[Game]:
    """Those that a learner can play without showing its probabilities."""
    return [game for game in games if all(phase.pick != "probability" for phase in game.adversary.phases)]


def _family(statement: TrialStatement, decisions: DecisionSet, horizon: int) -> Family:
    if isinstance(decisions, Contexts):
        return contexts_family(statement, decisions, horizon)
    if isinstance(decisions, Space):
        return unbounded_family(statement, decisions, horizon)
    if isinstance(decisions, ConvexSet) and statement.curvature is not None:
        return curved_family(statement, decisions, horizon)
    return linear_family(statement, decisions, horizon)


def _with_rewards(statement: TrialStatement, phase: Phase) -> Phase:
    """Where the statement names the law of the rewards, a pattern gives only their means."""
    if not (statement.bernoulli or statement.noise):
        return phase
    if phase.pick == "random" and not phase.curves:
        phase = replace(phase, gains=(tuple(mean_row(phase.gains)),), pick="cycle")
    return replace(phase, bernoulli=statement.bernoulli)


def _is_allowed(statement: TrialStatement, game: Game) -> bool:
    """In the respects in which a family does not see to it."""
    curves = [(phase, curve) for phase in game.adversary.phases for curve in phase.curves]
    if statement.smoothness is not None and any(curve.pieces[1:] for _, curve in curves):
        return False
    in_means = statement.noise or statement.regret == "high probability pseudo"
    if isinstance(game.decisions, ConvexSet) and in_means and any(p.pick == "random" for p in game.adversary.phases):
        return False
    if statement.switches is not None:
        return switches_of(game, of_contexts=statement.adversary == "stochastic") <= statement.switches
    return CLASSES.index(adversary_class(game.adversary)) <= CLASSES.index(statement.adversary)


def game_against(
    statement: TrialStatement,
    decisions: DecisionSet,
    horizon: int,
    adversary: Adversary,
    name: str = "",
    best: int = 0,
    hints: Sequence[Vector] = (),
) -> Game:
    """The game, measured in the way that tests the statement best. `best` and `hints` guess at the best action."""
    game = Game(decisions, horizon, adversary, offset=offset_for(statement, decisions), name=name)
    game = replace(game, dynamic=statement.dynamic, noise=statement.noise, delay=statement.delay)
    if isinstance(decisions, ConvexSet):
        is_curved = any(phase.curves for phase in adversary.phases)
        in_means = statement.is_pseudo and any(phase.pick == "random" for phase in adversary.phases)
        if is_curved or in_means or game.dynamic or isinstance(decisions, Space):
            return replace(game, comparators=comparators_for(decisions, game, hints))
        return game
    if statement.regret == "high probability" or game.dynamic or isinstance(decisions, Contexts) or is_fixed(adversary):
        return game
    if adversary_class(adversary) == "adaptive":
        return replace(game, against=best) if statement.is_pseudo else game
    # Regret in mean gains has no noise of the adversary's in it, so its range is narrow.
    totals = [rational(0)] * action_count(decisions)
    for rounds, rows, _ in stretches(replace(game, against=0)):
        totals = [total + rounds * gain for total, gain in zip(totals, action_gains(decisions, rows)[0], strict=True)]
    if len(set(totals)) == 1 and statement.regret == "expected":
        return game
    return replace(game, against=totals.index(max(totals)))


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
    return tuned(statement, game, phases, hints)


def tuned(statement: TrialStatement, game: Game, phases: Sequence[Phase], hints: Sequence[Vector] = ()) -> Game:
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
