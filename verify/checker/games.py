"""What follows from a game alone: its adversary's class, that it is legal, and the range of its regret."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from verify.checker import rules
from verify.checker.ruling import insist
from verify.claims.adversary import Adversary, AdversaryClass
from verify.claims.games import Arms, Ball, Box, ConvexSet, DecisionSet, Game, Points, action_count, dimension_of
from verify.claims.trials import TrialStatement
from verify.maths.reals import ball, fraction, rational

CLASSES: tuple[AdversaryClass, ...] = ("stochastic", "oblivious", "adaptive")
MAX_HORIZON = 10**12
MAX_BITS = 100_000
"""Of a common denominator of a game's numbers."""
MAX_PRODUCTS = 2 * 10**6
"""Coordinates of the decision set, times rows of gains."""

Span = tuple[fmpq, fmpq]


def adversary_class(adversary: Adversary) -> AdversaryClass:
    """The narrowest class that it belongs to."""
    varying = [phase for phase in adversary.phases if len(set(phase.gains)) > 1]
    if any(phase.pick not in rules.OBLIVIOUS_PICKS for phase in varying):
        return "adaptive"
    return "stochastic" if len(adversary.phases) == 1 and all(p.pick == "random" for p in varying) else "oblivious"


def is_fixed(adversary: Adversary) -> bool:
    """Is its sequence of gains the same in every trial?"""
    return all(not p.bernoulli and (p.pick == "cycle" or len(set(p.gains)) == 1) for p in adversary.phases)


def check_game(statement: TrialStatement, game: Game) -> None:
    """Raise `Rejected` unless the statement speaks of this game."""
    _check_shape(game)
    _check_decisions(statement, game)
    insist(statement.horizon in (None, game.horizon), f"the statement is about the horizon {statement.horizon}")
    actual = adversary_class(game.adversary)
    insist(CLASSES.index(actual) <= CLASSES.index(statement.adversary), f"the adversary is {actual}")
    if game.against is None:
        insist(not statement.is_pseudo or is_fixed(game.adversary), "pseudo-regret needs a fixed comparator")
    else:
        insist(statement.regret != "high probability", "regret in mean gains says nothing of a probability")
    low, high = (end - game.offset for end in statement.gains)
    insist(low < high, "the range of gains is empty")
    decisions = rules_of(game.decisions)
    for row in (row for phase in game.adversary.phases for row in phase.gains):
        square = rules.dot(row, row)
        insist(statement.gradient is None or square <= statement.gradient**2, "a gain vector is too long")
        if isinstance(game.decisions, Ball):
            legal = low <= 0 <= high and square * game.decisions.radius**2 <= min(-low, high) ** 2
        else:
            least, most = gain_span(decisions, row)
            legal = rational(low) <= least and most <= rational(high)
        insist(legal, f"a gain lies outside [{statement.gains[0]}, {statement.gains[1]}]")


def _check_shape(game: Game) -> None:
    decisions, phases, size = game.decisions, game.adversary.phases, dimension_of(game.decisions)
    insist(1 <= game.horizon <= MAX_HORIZON, f"the horizon is not between 1 and {MAX_HORIZON:,}")
    insist(size >= 1 and phases and all(phase.gains for phase in phases), "the game has no actions or no gains")
    points = decisions.points if isinstance(decisions, Points) else ()
    rows = [row for phase in phases for row in phase.gains]
    insist(size * max(len(points), 1) * len(rows) <= MAX_PRODUCTS, f"the game needs over {MAX_PRODUCTS:,} products")
    insist(all(len(vector) == size for vector in (*rows, *points)), f"a vector does not have {size} entries")
    common = 1
    for denominator in {entry.denominator for vector in (*rows, *points) for entry in vector}:
        common = math.lcm(common, denominator)
        insist(common.bit_length() <= MAX_BITS, f"the game's numbers need more than {MAX_BITS:,} bits")
    insist(not isinstance(decisions, Ball) or decisions.radius > 0, "the ball's radius is not positive")
    insist(not isinstance(decisions, Box) or decisions.low < decisions.high, "the box is empty")
    actions = 0 if isinstance(decisions, ConvexSet) else action_count(decisions)
    insist(game.against is None or 0 <= game.against < actions, "the comparator is not an action")
    insist(game.offset == 0 or isinstance(decisions, ConvexSet), "only gains on a convex set have an offset")
    for phase in phases:
        insist(phase.rounds is None or phase.rounds >= 1, "a phase has no rounds")
        insist(not phase.bernoulli or isinstance(decisions, Arms), "only arms have Bernoulli gains")
        insist(phase.pick in rules.OBLIVIOUS_PICKS or 0 <= phase.watch < actions, "a phase watches no action")
        insist(phase.pick not in ("frequency", "probability") or len(phase.gains) == 2, "a rule needs two rows")


def _check_decisions(statement: TrialStatement, game: Game) -> None:
    decisions, family = game.decisions, statement.decisions
    if isinstance(decisions, Points) and decisions.copies:
        insist(statement.subject is None, "an audited learner is not told of clusters")
        insist(len(decisions.copies) == len(decisions.points) and min(decisions.copies) >= 1, "a cluster has no size")
    if not isinstance(family, str):
        allowed = decisions == family
    elif isinstance(decisions, Points) and family == "points with basis":
        units = {point.index(1) for point in decisions.points if 1 in point and sum(map(bool, point)) == 1}
        allowed = len(units) == dimension_of(decisions) and all(abs(x) <= 1 for p in decisions.points for x in p)
    else:
        allowed = family == {Arms: "arms", Points: "points"}.get(type(decisions), "convex")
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


def gain_span(decisions: Any, row: rules.Row) -> tuple[Any, Any]:
    """The gains of the worst action and of the best, on a set from `rules_of`."""
    exact = _exact(row)
    return -decisions.best([-gain for gain in exact]), decisions.best(exact)


def action_gains(decisions: Arms | Points, rows: Sequence[rules.Row]) -> list[list[fmpq]]:
    """For each row, the gain of every action."""
    gains = rules_of(decisions).gains
    return [gains(_exact(row)) for row in rows]


def stretches(game: Game) -> Iterator[tuple[int, Sequence[rules.Row], bool]]:
    """A number of rounds, the rows that are possible in them, and whether coins are then tossed."""
    in_means = game.against is not None
    for passes, phases in rules.schedule(game.adversary.phases, game.horizon):
        for phase, length in phases:
            for rounds, rows in rules.possible_rows(phase, length, in_means):
                yield passes * rounds, rows, phase.bernoulli and not in_means


def least_gap(game: Game) -> Fraction | None:
    """Of a stochastic game: the least positive shortfall of an action's mean gain from the best."""
    if isinstance(game.decisions, ConvexSet) or adversary_class(game.adversary) != "stochastic":
        return None
    means = sorted(set(action_gains(game.decisions, [rules.mean_row(game.adversary.phases[0].gains)])[0]))
    return fraction(means[-1] - means[-2]) if len(means) > 1 else None


def regret_range(statement: TrialStatement, game: Game) -> tuple[Fraction, Fraction]:
    """The least and the most that a trial's value can be, whatever the learner does."""
    if isinstance(game.decisions, ConvexSet):
        return _convex_range(game.decisions, game)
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
    per_round = ball(statement.gains[1] - statement.gains[0])
    if statement.gradient is not None and isinstance(game.decisions, ConvexSet):
        per_round = per_round.min(ball(statement.gradient**2 * squared_diameter(game.decisions)).sqrt())
    return game.horizon * per_round


def squared_diameter(decisions: ConvexSet) -> Fraction:
    if isinstance(decisions, Ball):
        return 4 * decisions.radius**2
    if isinstance(decisions, Box):
        return decisions.dimension * (decisions.high - decisions.low) ** 2
    return Fraction(2 if decisions.dimension > 1 else 0)


def rounding_allowance(statement: TrialStatement, game: Game) -> Fraction:
    """More than floating point can move a regret: by summing T terms, and by actions a hair outside a convex set."""
    reach = max(map(abs, statement.gains)) + abs(game.offset)
    return reach * game.horizon * (Fraction(game.horizon, 2**50) + Fraction(1, 2**26))
