"""The stock adversaries, and small changes to a promising one."""

import random
from collections.abc import Iterator
from fractions import Fraction
from math import isqrt

from msgspec.structs import replace

from verify.checker.bounds import check_conditions
from verify.checker.games import CLASSES, action_gains, adversary_class, is_fixed, stretches
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput
from verify.claims.games import Arms, ConvexSet, DecisionSet, Game, Vector, action_count
from verify.claims.trials import TrialStatement
from verify.maths.reals import rational
from verify.trials.gain_vectors import Rivalry, inner_arms, offset_for, rivalries

Level = int | str | Fraction
Pattern = tuple[str, list[Phase]]


def stock_games(statement: TrialStatement, decisions: DecisionSet, horizon: int, name: str = "") -> list[Game]:
    """Games against adversaries of the statement's class, the most telling first.

    An adversary's name is the same at every horizon. Each pattern comes once before any comes again with the arms
    permuted, except the constant gap, which opens the list with the last arm best and then the first.
    """
    ranked: list[tuple[tuple[float, int], Game]] = []
    choices = rivalries(statement, decisions)
    for shift, rivalry in enumerate(choices):
        patterns = _Patterns(rivalry, decisions, horizon)
        for place, (pattern, phases) in enumerate(patterns.all()):
            adversary = Adversary(tuple(phases), f"{pattern}, {rivalry.name}")
            if CLASSES.index(adversary_class(adversary)) <= CLASSES.index(statement.adversary):
                turn = 0 if place == 0 and shift < 2 else (shift - place) % len(choices)
                game = game_against(statement, decisions, horizon, adversary, name, rivalry.favourite)
                ranked.append(((turn, place), game))
    # A learner may be blind to any one arm.
    for rivalry in inner_arms(statement, decisions):
        adversary = Adversary((_Patterns(rivalry, decisions, horizon).steady(1, 0),), f"constant gap, {rivalry.name}")
        ranked.append(((0.5, 0), game_against(statement, decisions, horizon, adversary, name)))
    return [game for _, game in sorted(ranked, key=lambda pair: pair[0])]


def meeting_conditions(statement: TrialStatement, games: list[Game]) -> list[Game]:
    """Those that meet the statement's conditions; or all if none does, so that whoever plays them hears why not."""

    def meets(game: Game) -> bool:
        try:
            check_conditions(statement, game)
        except BadInput:
            return False
        return True

    return list(filter(meets, games)) or games


def game_against(
    statement: TrialStatement, decisions: DecisionSet, horizon: int, adversary: Adversary, name: str = "", best: int = 0
) -> Game:
    """The game, measured in the way that tests the statement best. `best` is a guess at the best action."""
    game = Game(decisions, horizon, adversary, offset=offset_for(statement, decisions), name=name)
    if statement.regret == "high probability" or isinstance(decisions, ConvexSet) or is_fixed(adversary):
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


class _Patterns:
    """Levels are for the favourite, its rival and (as the rival's, unless given) the other arms."""

    def __init__(self, rivalry: Rivalry, decisions: DecisionSet, horizon: int) -> None:
        self.rivalry, self.decisions, self.horizon = rivalry, decisions, horizon
        self.actions = 2 if isinstance(decisions, ConvexSet) else action_count(decisions)

    def row(self, first: Level, second: Level, rest: Level | None = None) -> Vector:
        return self.rivalry.gains(Fraction(first), Fraction(second), Fraction(second if rest is None else rest))

    def steady(self, first: Level, second: Level, rest: Level | None = None, share: float | None = None) -> Phase:
        rounds = None if share is None else max(1, round(share * self.horizon))
        return Phase((self.row(first, second, rest),), rounds)

    def noisy(self, first: Level, second: Level) -> Phase:
        if isinstance(self.decisions, Arms):
            return Phase((self.row(first, second),), bernoulli=True)
        ups, downs = round(20 * Fraction(first)), round(20 * Fraction(second))
        return Phase((self.row(1, 0),) * ups + (self.row(0, 1),) * downs, pick="random")

    def all(self) -> Iterator[Pattern]:
        steady, noisy, row, horizon = self.steady, self.noisy, self.row, self.horizon
        # About the gap that is hardest for a learner whose regret is √(KT).
        small = min(Fraction(1, 4), Fraction(max(1, isqrt(16 * 10**6 * min(self.actions, 16) // horizon)), 1000))
        yield "constant gap", [steady(1, 0)]
        yield "switch after 5%", [steady(0, 1, 0, share=0.05), steady(1, 0)]
        yield "switch after a third", [steady(0, 1, 0, share=1 / 3), steady(1, 0)]
        yield from self._adaptive()
        yield "noisy gap", [noisy("0.7", "0.3")]
        yield "quiet rise", [steady(0, "1/2", 0, share=0.1), steady(1, "1/2", 0)]
        yield "decoy", [steady(0, 0, share=0.1), steady(0, 1, 0, share=0.02), steady(1, "1/4", 0)]
        yield "half gap, high gains", [steady(1, "1/2")]
        yield "small gap", [steady(Fraction(1, 2) + small, "1/2")]
        yield "gap with drifting level", list(self._drifting(Fraction(1, 4)))
        yield "bad first impression", [Phase((row(0, "1/4"),), 3 * min(self.actions, 100)), steady(1, "1/4")]
        yield "noisy best, steady rest", [Phase((row(1, "1/5"), row(1, "1/5"), row(0, "1/5")), pick="random")]
        yield "quarter gap, low gains", [steady("1/4", 0)]
        yield "quarter gap, high gains", [steady(1, "3/4")]
        yield "alternation", [Phase((row("1/2", 0),), 1), Phase((row(0, 1, 0), row(1, 0)))]
        yield "switch after 15%", [steady(0, 1, share=0.15), steady(1, 0)]
        yield "late switch", [steady(0, "1/4", 0, share=0.7), steady(1, 0)]
        yield "noisy low gains", [noisy("0.3", "0.05")]
        yield "noisy high gains", [noisy("0.95", "0.7")]
        yield "noisy small gap", [noisy((1 + small) / 2, (1 - small) / 2)]
        yield "fair coins", [noisy("1/2", "1/2")]
        yield "switch after 1%", [steady(0, 1, share=0.01), steady(1, "1/10")]
        yield "quiet rise after a quarter", [steady(0, "1/4", share=0.25), steady(1, "1/4")]
        yield "silence, then a gap", [steady(0, 0, share=0.2), steady(1, "1/4")]
        yield "plenty, then a gap", [steady(1, 1, share=0.5), steady(1, 0)]
        yield "switch and back", [steady(1, 0, share=0.2), steady(0, 1, 0, share=0.3), steady(1, 0)]
        yield "blocks", [Phase((row(1, 0),), 2 * isqrt(horizon)), Phase((row(0, 1, 0),), isqrt(horizon))]
        yield "rare jackpot", [Phase((row(1, "1/20"),) + (row(0, "1/20"),) * 3, pick="random")]
        yield "even odds, steady crumbs", [Phase((row(1, "1/50"), row(0, "1/50")), pick="random")]
        yield "noisy best, fair rest", [Phase((row(1, "2/5"), row(1, "2/5"), row(0, "2/5")), pick="random")]
        yield "close second", [steady(1, 1 - small, 0)]
        yield "all pay most", [steady(1, 1)]
        yield "all pay least", [steady(0, 0)]

    def _drifting(self, gap: Fraction) -> Iterator[Phase]:
        """The gap stays, while all gains rise and fall in ever longer phases, which misleads sample means."""
        for step in range(7):
            level = (1 - gap) * (step % 2 == 0)
            yield self.steady(level + gap, level, share=2 / 3 ** (7 - step) if step < 6 else None)

    def _adaptive(self) -> Iterator[Pattern]:
        if isinstance(self.decisions, ConvexSet):
            return
        row, watch = self.row, self.rivalry.favourite
        if self.actions <= 128:
            punishing = tuple(row(0, 1) if action == watch else row(1, 0) for action in range(self.actions))
            yield "shuns the last action", [Phase(punishing, pick="last action")]
        rare, common = Fraction(1, 4 * self.actions), Fraction(9, 10)
        for name, pick in (("seldom played", "frequency"), ("unlikely", "probability")):
            lure = Phase((row(1, "1/2"), row(0, "1/2")), watch=watch, level=rare)
            yield f"pays while {name}", [replace(lure, pick=pick)]
            tease = Phase((row(1, 0), row(1, 1)), watch=watch, level=common)
            yield f"has a gap while {name}", [replace(tease, pick=pick)]
        yield "pays until trusted", [Phase((row(1, 0), row(0, 1, 0)), None, "frequency", watch, Fraction(2, 3))]


def varied(statement: TrialStatement, game: Game, chance: random.Random) -> Game:
    """A neighbour: another switching time, threshold, level of gains or order of arms. It may be illegal."""
    phases = list(game.adversary.phases)
    index = chance.randrange(len(phases))
    phase = phases[index]
    factor = chance.choice([Fraction(1, 3), Fraction(2, 3), Fraction(3, 2), Fraction(3)])
    if phase.rounds is not None and chance.random() < 0.6:
        phases[index] = replace(phase, rounds=max(1, round(phase.rounds * factor)))
    elif phase.level and chance.random() < 0.6:
        odds = factor * phase.level / (1 - phase.level) if phase.level < 1 else factor
        phases[index] = replace(phase, level=odds / (1 + odds))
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
    name = game.adversary.name.removesuffix(", tuned") + ", tuned"
    adversary = Adversary(tuple(phases), name)
    return game_against(statement, game.decisions, game.horizon, adversary, game.name, game.against or 0)


def _rotated(phase: Phase, turn: int) -> Phase:
    count = len(phase.gains[0])
    rows = tuple(row[-turn:] + row[:-turn] for row in phase.gains)
    if phase.pick == "last action" and len(rows) == count:
        rows = rows[-turn:] + rows[:-turn]
    return replace(phase, gains=rows, watch=(phase.watch + turn) % count)
