"""Games in plain words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from verify.certificates.exhibits import Exhibit, Listing
from verify.claims.adversary import Curve, Phase
from verify.claims.games import Arms, Ball, Box, Contexts, DecisionSet, Game, Points, Space, dimension_of
from verify.claims.trials import Subject, TrialStatement
from verify.support.estimates import rounded

_SHOWN = 6
_LONGEST_VECTOR = 12


def number(value: float | Fraction) -> str:
    return rounded(float(value)) if -1e300 <= value <= 1e300 else "an absurd number"


def joined_by_and(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def game_listing(statement: TrialStatement, game: Game) -> Exhibit:
    return Listing(f"The game: {game.adversary.name}".removesuffix(": "), game_text(game, statement.subject))


def witness_of(game: Game, seed: int, **more: Any) -> dict[str, Any]:
    return {"witness": {"adversary": game.adversary.name, "horizon": game.horizon, "seed": seed, **more}}


def vector_text(vector: Sequence[Fraction]) -> str:
    if len(vector) <= _LONGEST_VECTOR:
        return f"({', '.join(map(number, vector))})"
    runs = [(number(value), len(list(run))) for value, run in groupby(vector)]
    return f"({_some([text if count == 1 else f'{text} ×{count}' for text, count in runs])})"


def decisions_text(decisions: DecisionSet) -> str:
    size = dimension_of(decisions)
    match decisions:
        case Arms(count):
            return f"{count:,} arms"
        case Points(points, copies) if copies:
            return f"{sum(copies):,} points in {len(points):,} tight clusters, in dimension {size}"
        case Points(points):
            return f"{len(points):,} points in dimension {size}"
        case Ball():
            return f"the ball of radius {number(decisions.radius)} in dimension {size}"
        case Box():
            return f"the box [{number(decisions.low)}, {number(decisions.high)}]^{size}"
        case Space():
            return f"all of space in dimension {size}"
        case Contexts(count):
            return f"{count:,} arms that show contexts of {size} feature{'s' * (size > 1)} and length at most 1"
    return f"the simplex in dimension {size}"


def game_text(game: Game, subject: Subject | None) -> str:
    """Several lines. Arms are numbered, and payoffs signed, as the subject sees them."""
    actions = decisions_text(game.decisions)
    lines = [f"{actions}{'' if game.name in actions else f' ({game.name})'}, {game.horizon:,} rounds"]
    if isinstance(game.decisions, Points):
        lines.append(f"points: {_some([vector_text(point) for point in game.decisions.points[: _SHOWN + 1]])}")
    lines += _phases_text(game, subject or Subject(""))
    if game.against is not None:
        action = game.against + (subject.first_arm if subject else 0)
        lines.append(f"Regret is against action {action}, in mean gains; in expectation that is at most the regret.")
    if game.comparators:
        points = _some([vector_text(point) for point in game.comparators[: _SHOWN + 1]])
        lines.append(f"Regret is against {points}{', one for each phase' * game.dynamic}; that is at most the regret.")
    elif game.dynamic:
        lines.append("Regret is against the best action of each round, in mean gains.")
    if game.noise:
        lines.append(f"Feedback has Gaussian noise of standard deviation {number(game.noise)}.")
    if game.delay:
        lines.append(f"Feedback on round t comes after round t + {game.delay:,}.")
    return "\n".join(lines)


def _phases_text(game: Game, subject: Subject) -> Iterator[str]:
    sign, word = (-1, "losses") if subject.losses else (1, "gains")
    phases = game.adversary.phases
    for phase in phases[: 2 * _SHOWN]:
        rows = [vector_text([sign * gain for gain in row]) for row in phase.gains[: _SHOWN + 1]]
        for at, curve in enumerate(phase.curves[: _SHOWN + 1]):
            linear = f"{rows[at]}·x " if any(phase.gains[at]) else ""
            rows[at] = f"{linear}{'+ ' * bool(linear) if subject.losses else '− '}[{_curve_text(curve)}]"
        length = f"for {phase.rounds:,} rounds" if phase.rounds else "to the end" if phases[1:] else "throughout"
        rule = _rule(phase, rows, subject.first_arm) + "·context" * bool(phase.contexts)
        yield f"{length}: {'Bernoulli ' if phase.bernoulli else ''}{word} {rule}"
        for at, pool in enumerate(phase.contexts[:_SHOWN]):
            arms = f"arm {at + subject.first_arm} (mod {len(phase.contexts)})" if phase.contexts[1:] else "each arm"
            segments = [f"{vector_text(start)} to {vector_text(end)}" for start, end in pool[:2]]
            more = f" or {len(pool) - 2} more segments" * (len(pool) > 2)
            yield f"  the context of {arms} is uniform on {' or '.join(segments)}{more}"
    if phases[2 * _SHOWN :] or all(phase.rounds for phase in phases):
        yield "and so on"
    if game.offset:
        yield f"plus {number(sign * game.offset)} for every action"


def _curve_text(curve: Curve) -> str:
    pieces = [
        f"{vector_text(slope)}·x {'−' if height < 0 else '+'} {number(abs(height))}" if any(slope) else number(height)
        for *slope, height in curve.pieces[: _SHOWN + 1]
    ]
    text = f"max({_some(pieces)})" if pieces[1:] else "".join(pieces)
    return text + f" + {vector_text(curve.weights)}·(x − {vector_text(curve.centre)})²" * bool(curve.weights)


def _rule(phase: Phase, rows: list[str], first_arm: int) -> str:
    if len(rows) < 2:
        return "".join(rows)
    if phase.pick in ("frequency", "probability"):
        measure = "share of plays" if phase.pick == "frequency" else "probability"
        condition = f"action {phase.watch + first_arm}'s {measure} is below {number(phase.level)}"
        return f"{rows[0]} while {condition}, else {rows[1]}"
    rule = {"cycle": "in turn", "random": "drawn at random from", "last action": "chosen by the last action from"}
    return f"{rule[phase.pick]} {_some(rows)}"


def _some(items: Sequence[str]) -> str:
    return ", ".join(items[:_SHOWN]) + (", …" if len(items) > _SHOWN else "")
