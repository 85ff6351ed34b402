"""What follows from a game alone: its adversary's class, that it is legal, and the range of its regret."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq
from msgspec.structs import replace

from verify.checker import curves, rules
from verify.checker.game_shapes import check_shape, context_ends
from verify.checker.ruling import insist
from verify.claims.adversary import Adversary, AdversaryClass, Phase
from verify.claims.games import (
    Arms,
    Ball,
    Box,
    Contexts,
    ConvexSet,
    DecisionSet,
    Game,
    Points,
    Space,
    action_count,
    dimension_of,
)
from verify.claims.trials import TrialStatement
from verify.maths.reals import ball, fraction, rational

CLASSES: tuple[AdversaryClass, ...] = ("stochastic", "oblivious", "adaptive")
MAX_HORIZON = 10**12
MAX_REGRET_IN_SPACE = 8
"""Times what standing at the origin can cost. A larger regret counts as this."""

Span = tuple[fmpq, fmpq]


def _varies(phase: Phase) -> bool:
    return any(move != other for move, other in pairwise(rules.moves(phase)))


def adversary_class(adversary: Adversary) -> AdversaryClass:
    """The narrowest class that it belongs to."""
    varying = list(filter(_varies, adversary.phases))
    if any(phase.pick not in rules.OBLIVIOUS_PICKS for phase in varying):
        return "adaptive"
    return "stochastic" if len(adversary.phases) == 1 and all(p.pick == "random" for p in varying) else "oblivious"


def is_fixed(adversary: Adversary) -> bool:
    """Is its sequence of gains the same in every trial?"""
    return not any(p.bernoulli or p.contexts or (p.pick != "cycle" and _varies(p)) for p in adversary.phases)


def switches_of(game: Game, *, of_contexts: bool = False) -> float:
    """At least the number of changes in the law of the gain vector. Infinite if a phase is not stochastic."""
    phases = game.adversary.phases
    if any(_varies(phase) and phase.pick != "random" for phase in phases):
        return math.inf
    laws = [(rules.moves(phase), of_contexts and phase.contexts) for phase in phases]
    changes = [law != laws[at - 1] for at, law in enumerate(laws)]
    (passes, _), (_, last) = rules.schedule(phases, game.horizon)
    return passes * sum(changes) + sum(changes[: sum(rounds > 0 for _, rounds in last)]) - changes[0]


def check_game(statement: TrialStatement, game: Game) -> None:
    """Raise `Rejected` unless the statement speaks of this game."""
    insist(1 <= game.horizon <= MAX_HORIZON, f"the horizon is not between 1 and {MAX_HORIZON:,}")
    check_shape(game)
    insist(not game.dynamic or switches_of(game) < math.inf, "dynamic regret needs stochastic phases")
    check_decisions(statement, game.decisions)
    insist(statement.horizon in (None, game.horizon), f"the statement is about the horizon {statement.horizon}")
    same = all(getattr(game, name) == getattr(statement, name) for name in ("dynamic", "noise", "delay"))
    insist(same, "the game's kind of regret, noise or delay is not the statement's")
    actual, phases = adversary_class(game.adversary), game.adversary.phases
    within = CLASSES.index(actual) <= CLASSES.index(statement.adversary)
    insist(within or statement.switches is not None, f"the adversary is {actual}")
    if statement.switches is not None or isinstance(game.decisions, Contexts):
        changes = switches_of(game, of_contexts=statement.adversary == "stochastic")
        insist(changes <= (statement.switches or 0), "the mean gains change too often")
    random = any(phase.pick != "cycle" and _varies(phase) for phase in phases)
    if game.comparators:
        insist(statement.regret != "high probability pseudo" or not random, "this regret is not in mean gains")
    elif game.against is None and not game.dynamic:
        noisy = random or (isinstance(game.decisions, Arms) and not is_fixed(game.adversary))
        insist(not (statement.is_pseudo and noisy), "pseudo-regret needs a fixed comparator")
    else:
        insist(statement.regret != "high probability", "regret in mean gains says nothing of a probability")
    insist(statement.gains[0] < statement.gains[1], "the range of gains is empty")
    for phase in phases:
        free = isinstance(game.decisions, Arms | Contexts) and not statement.bernoulli
        insist(free or phase.bernoulli == statement.bernoulli, "the statement is about other rewards")
        mixed = phase.bernoulli or (phase.pick == "random" and _varies(phase))
        insist(game.noise is None or not mixed, "the rewards are not Gaussian")
        _check_gains(statement, game, phase)


def _check_gains(statement: TrialStatement, game: Game, phase: Phase) -> None:
    insist(statement.curvature is not None or not phase.curves, "the statement is about linear gains")
    low, high = (end - game.offset for end in statement.gains)
    decisions, limit = game.decisions, statement.gradient
    insist(limit is not None or not isinstance(decisions, Space), "gains in space need a limit on their gradient")
    for (row, curve), (least, most) in zip(rules.moves(phase, curves.FLAT), _spans(decisions, phase), strict=True):
        insist(2 * min(curve.weights, default=0) >= max(statement.curvature or 0, 0), "a loss is not convex enough")
        if statement.smoothness is not None:
            insist(
                len(curve.pieces) == 1 and 2 * max(curve.weights, default=0) <= statement.smoothness,
                "a loss is not smooth",
            )
        coins = phase.bernoulli and isinstance(decisions, Arms)
        paid = [max(map(abs, rules.bernoulli_support(mean, low, high))) for mean in row] if coins else row
        insist(limit is None or curves.steepness(decisions, paid, curve) <= limit, "a gain vector is too long")
        legal = isinstance(decisions, Space) or (low <= least and most <= high)
        insist(legal, f"a gain lies outside [{statement.gains[0]}, {statement.gains[1]}]")


def _spans(decisions: DecisionSet, phase: Phase) -> list[tuple[Fraction, Fraction]]:
    """For each row, no action's mean gain is less or more."""
    if isinstance(decisions, ConvexSet):
        return [curves.gain_span(decisions, row, curve) for row, curve in rules.moves(phase, curves.FLAT)]
    actions = Points(context_ends(phase)) if isinstance(decisions, Contexts) else decisions
    return [(fraction(min(gains)), fraction(max(gains))) for gains in action_gains(actions, phase.gains)]


def check_decisions(statement: TrialStatement, decisions: DecisionSet) -> None:
    family = statement.decisions
    insist(not isinstance(decisions, Ball) or decisions.radius > 0, "the ball's radius is not positive")
    insist(not isinstance(decisions, Box) or decisions.low < decisions.high, "the box is empty")
    if isinstance(decisions, Points) and decisions.copies:
        insist(statement.subject is None, "an audited learner is not told of clusters")
        insist(len(decisions.copies) == len(decisions.points) and min(decisions.copies) >= 1, "a cluster has no size")
    if not isinstance(family, str):
        allowed = decisions == family
    elif isinstance(decisions, Points) and family == "points with basis":
        units = {point.index(1) for point in decisions.points if 1 in point and sum(map(bool, point)) == 1}
        allowed = len(units) == dimension_of(decisions) and all(abs(x) <= 1 for p in decisions.points for x in p)
    else:
        own = {Arms: "arms", Points: "points", Contexts: "contexts", Space: ""}.get(type(decisions), "convex")
        is_round = isinstance(decisions, Ball) or (isinstance(decisions, Box) and decisions.dimension == 1)
        allowed = family == own or (family == "balls" and is_round)
    insist(allowed, "the statement does not speak of this decision set")


def rules_of(decisions: DecisionSet) -> Any:
    """The decision set in exact numbers."""
    match decisions:
        case Arms(count):
            return rules.ArmSet(count)
        case Points(points):
            return rules.PointSet([_exact(point) for point in points])
        case Ball(_, radius):
            return rules.BallSet(rational(radius), lambda square: ball(square).sqrt())
        case Box(_, low, high):
            return rules.BoxSet(rational(low), rational(high))
    return rules.SimplexSet()


def _exact(row: rules.Row) -> list[fmpq]:
    return [rational(entry) for entry in row]


def action_gains(decisions: Arms | Points, rows: Sequence[rules.Row]) -> list[list[fmpq]]:
    """For each row, the gain of every action."""
    gains = rules_of(decisions).gains
    return [gains(_exact(row)) for row in rows]


def stretches(game: Game) -> Iterator[tuple[int, Sequence[rules.Row], bool]]:
    """A number of rounds, the rows that are possible in them, and whether coins then count in the regret."""
    in_means = game.against is not None or game.dynamic
    for rounds, rows, phase in rules.stretches(game.adversary.phases, game.horizon, in_means):
        yield rounds, rows, phase.bernoulli and not in_means and isinstance(game.decisions, Arms)


def least_gap(game: Game) -> Fraction | None:
    """The least positive shortfall of an action's mean gain from the best, if stochastic between switches."""
    steady = game.dynamic or adversary_class(game.adversary) == "stochastic"
    if not (isinstance(game.decisions, Arms | Points) and steady):
        return None
    rows = [rules.mean_row(phase.gains) for phase in game.adversary.phases]
    levels = [sorted(set(means)) for means in action_gains(game.decisions, rows)]
    return min((fraction(means[-1] - means[-2]) for means in levels if len(means) > 1), default=None)


def mean_gains(game: Game) -> list[Fraction]:
    """Of each action in a stochastic game, from the best down. Empty for any other game."""
    if adversary_class(game.adversary) != "stochastic" or not isinstance(game.decisions, Arms | Points):
        return []
    [means] = action_gains(game.decisions, [rules.mean_row(game.adversary.phases[0].gains)])
    return [] if getattr(game.decisions, "copies", ()) else sorted(map(fraction, means), reverse=True)


def gradient_squares(game: Game) -> list[Fraction]:
    """For each coordinate of the gain vectors, the sum of its squares. Empty unless that is the same in every trial."""
    totals = [Fraction(0)] * dimension_of(game.decisions)
    for rounds, rows, phase in rules.stretches(game.adversary.phases, game.horizon, False):
        coins = phase.bernoulli and isinstance(game.decisions, Arms)
        if phase.curves or coins or game.noise or len({tuple(map(abs, row)) for row in rows}) > 1:
            return []
        totals = [total + rounds * g**2 for total, g in zip(totals, rows[0], strict=True)]
    return totals


def regret_range(statement: TrialStatement, game: Game) -> tuple[Fraction, Fraction]:
    """The least and the most that a trial's value can be, whatever the learner does."""
    if isinstance(game.decisions, Space):
        return Fraction(0), MAX_REGRET_IN_SPACE * game.horizon * _reach(statement, game)
    if isinstance(game.decisions, ConvexSet):
        return (curves.regret_range if game.comparators else _convex_range)(game.decisions, game)
    if game.dynamic:
        phases = rules.stretches(game.adversary.phases, game.horizon, in_means=True)
        extremes = ((rounds, _spans(game.decisions, replace(p, gains=tuple(rows)))[0]) for rounds, rows, p in phases)
        return Fraction(0), sum((rounds * (high - low) for rounds, (low, high) in extremes), Fraction(0))
    count = action_count(game.decisions)
    ends, gains_of = _exact(statement.gains), rules_of(game.decisions).gains
    # The comparators are the actions and, last, their even mixture, which is never better than the best of them.
    least, most = [fmpq(0)] * (count + 1), [fmpq(0)] * (count + 1)
    for rounds, rows, coins in stretches(game):
        if rounds:
            leads = [
                _leads([rules.bernoulli_support(g, *ends) if coins else (g, g) for g in gains_of(_exact(row))])
                for row in rows
            ]
            for action, spans in enumerate(zip(*leads, strict=True)):
                least[action] += rounds * min(low for low, _ in spans)
                most[action] += rounds * max(high for _, high in spans)
    if game.against is None:
        return fraction(max(least)), fraction(max(most))
    return fraction(least[game.against]), fraction(most[game.against])


def _leads(gains: list[Span]) -> list[Span]:
    """How much more than the learner each comparator can gain in one round, at least and at most."""
    lows, highs = zip(*gains, strict=True)
    # A comparator's own coin is not tossed a second time for the learner, who does best or worst on another action.
    tops, bottoms = sorted(highs)[-2:], sorted(lows)[:2]
    even = fmpq(0)
    leads = [
        (
            min(even, low - tops[0 if high == tops[-1] else -1]),
            max(even, high - bottoms[-1 if low == bottoms[0] else 0]),
        )
        for low, high in gains
    ]
    return [*leads, (sum(lows, even) / len(lows) - tops[-1], even)]


def _convex_range(decisions: ConvexSet, game: Game) -> tuple[Fraction, Fraction]:
    def best(row: rules.Row) -> arb:
        return arb(rules_of(decisions).best(_exact(row)))

    with ctx.workprec(128):
        known = [Fraction(0)] * decisions.dimension
        least = most = arb(0)
        for rounds, rows, _ in stretches(game):
            ups, downs = [best(row) for row in rows], [best([-g for g in row]) for row in rows]
            if len(rows) == 1:
                known = [total + rounds * g for total, g in zip(known, rows[0], strict=True)]
                least, most = least - rounds * ups[0], most + rounds * downs[0]
            else:
                width = rounds * max((up + down).upper() for up, down in zip(ups, downs, strict=True))
                least, most = least - width, most + width
        return fraction((best(known) + least).lower().fmpq()), fraction((best(known) + most).upper().fmpq())


def trivial_bound(statement: TrialStatement, game: Game) -> arb:
    """What the regret of any learner is at most, against any adversary."""
    if isinstance(game.decisions, Space):
        return arb.pos_inf()
    per_round = ball(statement.gains[1] - statement.gains[0])
    if statement.gradient is not None and isinstance(game.decisions, ConvexSet):
        per_round = per_round.min(ball(statement.gradient**2 * squared_diameter(game.decisions)).sqrt())
    return game.horizon * per_round


def width_of(decisions: ConvexSet) -> Fraction:
    """Its diameter in the maximum norm."""
    if isinstance(decisions, Ball):
        return 2 * decisions.radius
    return decisions.high - decisions.low if isinstance(decisions, Box) else Fraction(decisions.dimension > 1)


def squared_diameter(decisions: ConvexSet) -> Fraction:
    """Two farthest points differ by the set's width in one coordinate of a ball, two of a simplex or all of a box."""
    coordinates = 1 if isinstance(decisions, Ball) else decisions.dimension if isinstance(decisions, Box) else 2
    return coordinates * width_of(decisions) ** 2


def rounding_allowance(statement: TrialStatement, game: Game) -> Fraction:
    """More than floating point can move a regret: by summing T terms, and by actions a hair outside a convex set."""
    return _reach(statement, game) * game.horizon * (Fraction(game.horizon, 2**50) + Fraction(1, 2**26))


def _reach(statement: TrialStatement, game: Game) -> Fraction:
    """The size of the gains that are added up."""
    if isinstance(game.decisions, Space):
        return (statement.gradient or 0) * (1 + curves.comparator_norm(game))
    return max(map(abs, statement.gains)) + abs(game.offset)
