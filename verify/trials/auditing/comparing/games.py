"""The games in which learners are compared. A fault that costs little regret may show only on irregular gains."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.claims.adversary import Adversary, Phase
from verify.claims.games import Arms, ConvexSet, DecisionSet, Game, Vector
from verify.claims.trials import TrialStatement
from verify.trials.adversaries import game_against, in_turns, without_watchers
from verify.trials.hypotheses import games_within, is_legal

_ROWS = 23


def games_for(statement: TrialStatement, decisions: DecisionSet, horizon: int) -> list[Game]:
    """Irregular games and stock ones in turn, none of which watches the learner's probabilities."""
    stock = without_watchers(games_within(statement, decisions, horizon))
    return in_turns([[game for game in _irregular(statement, stock) if is_legal(statement, game)], stock])


def _irregular(statement: TrialStatement, stock: Sequence[Game]) -> Iterator[Game]:
    decisions, horizon, chance = stock[0].decisions, stock[0].horizon, random.Random(0)
    if isinstance(decisions, Arms):
        patterns = _on_arms(statement, decisions.count, horizon, chance)
    else:
        phases = [phase for game in stock for phase in game.adversary.phases if not (phase.curves or phase.contexts)]
        rows = list(dict.fromkeys(row for phase in phases for row in phase.gains))
        patterns = _on_vectors(rows, isinstance(decisions, ConvexSet), chance) if rows else iter(())
    for name, pattern in patterns:
        yield game_against(statement, decisions, horizon, Adversary(tuple(pattern), name))


def _on_arms(
    statement: TrialStatement, count: int, horizon: int, chance: random.Random
) -> Iterator[tuple[str, list[Phase]]]:
    low, high = statement.gains

    def row(levels: Sequence[float]) -> Vector:
        return tuple(low + (high - low) * Fraction(round(1000 * min(max(level, 0), 1)), 1000) for level in levels)

    for name, least, most in (("spread", 0.2, 0.8), ("close", 0.45, 0.55), ("low", 0.02, 0.2), ("high", 0.8, 0.98)):
        means = [least + (most - least) * rank / (count - 1) for rank in chance.sample(range(count), count)]
        rows = tuple(row([mean + chance.uniform(-0.2, 0.2) for mean in means]) for _ in range(_ROWS))
        yield f"fractional gains, {name} means", [Phase(rows, pick="random")]
        yield f"coins, {name} means", [Phase((row(means),), bernoulli=True)]
        if name == "spread":
            yield "steady gains, spread means", [Phase((row(means),))]
            turned = row([1 - mean for mean in means])
            before = Phase((row(means),), max(1, horizon // 8), bernoulli=True)
            yield "coins, means turned round", [before, Phase((turned,), bernoulli=True)]


def _on_vectors(legal: Sequence[Vector], convex: bool, chance: random.Random) -> Iterator[tuple[str, list[Phase]]]:
    def row(size: Fraction, sparse: bool) -> Vector:
        share, first, second = Fraction(chance.randint(1, 99), 100), chance.choice(legal), chance.choice(legal)
        mixture = (share * a + (1 - share) * b for a, b in zip(first, second, strict=True))
        return tuple(size * entry * (not sparse or chance.random() < 0.4) for entry in mixture)

    def rows(size: Fraction, sparse: bool = False) -> tuple[Vector, ...]:
        return tuple(row(size, sparse) for _ in range(_ROWS))

    yield "irregular gains", [Phase(rows(Fraction(1)), pick="random")]
    if convex:
        loud, faint, silent = rows(Fraction(1)), rows(Fraction(1, 20)), rows(Fraction(0))[:1]
        yield "sparse gains", [Phase(rows(Fraction(1), sparse=True), pick="random")]
        yield "loud, then faint", [Phase(loud, 10), Phase(faint)]
        yield "silences", [Phase(silent, 3), Phase(loud, 7), Phase(silent, 10), Phase(faint, 20)]
