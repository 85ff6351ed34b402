"""The stock adversaries, and how regret against each is measured."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from msgspec.structs import replace

from verify.checker.games import CLASSES, action_gains, adversary_class, is_fixed, stretches, switches_of
from verify.checker.rules import mean_row
from verify.claims.adversary import Adversary, Phase
from verify.claims.games import Contexts, ConvexSet, DecisionSet, Game, Space, Vector, action_count
from verify.claims.trials import TrialStatement
from verify.maths.reals import rational
from verify.trials.families.comparators import comparators_for
from verify.trials.families.contexts import contexts_family
from verify.trials.families.curved import curved_family
from verify.trials.families.gain_vectors import inner_arms, offset_for
from verify.trials.families.patterns import Family, Levels, Pattern, linear_family
from verify.trials.families.unbounded import unbounded_family

Item = TypeVar("Item")


def stock_games(
    statement: TrialStatement, decisions: DecisionSet, horizon: int, name: str = "", most: int | None = None
) -> list[Game]:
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
    games: list[Game] = []
    for _, variant, favourite, pattern in sorted(ranked, key=lambda entry: entry[0]):
        adversary = Adversary(tuple(_with_rewards(statement, p) for p in pattern.phases), f"{pattern.name}, {variant}")
        if len(games) != most and _is_allowed(statement, Game(decisions, horizon, adversary)):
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
