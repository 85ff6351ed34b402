"""Would the learner agree with one of our references if one parameter of that had another value?

Then the fault is in a constant, or the two mean different things by one name.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from verify.claims.errors import BadInput
from verify.claims.games import Game
from verify.trials.auditing.comparing.round_by_round import RoundByRound
from verify.trials.auditing.references import Reference, defaults_of


def fitting_value(comparison: RoundByRound, plays: Sequence[tuple[Game, int, int]]) -> str:
    """As `name = value`, or empty. Each play is a game, a seed and a number of rounds."""
    reference, calls = comparison.reference, comparison.reference.calls
    histories = [(game, seed, comparison.players.play(game, [seed], rounds)[0]) for game, seed, rounds in plays]
    learner = comparison.players.learner
    own = [*defaults_of(learner).values(), *(v for v in learner.calls.options.values() if type(v) in (int, float))]
    for name, value in list(_other_values(reference, plays[0][0], own)):
        reference.calls = replace(calls, options=calls.options | {name: value})
        try:
            with suppress(BadInput):
                if all(comparison.agrees(*history) for history in histories):
                    return f"{name} = {value if isinstance(value, bool) else f'{value:.6g}'}"
        finally:
            reference.calls = calls
    return ""


def _other_values(reference: Reference, game: Game, own: Sequence[float]) -> Iterator[tuple[str, Any]]:
    """The learner's `own` numbers, which it may have under other names, and those that a slip would give."""
    given = dict(reference.setup(game)["calls"]["options"])
    for parameter in reference.factory["parameters"]:
        name, value = parameter["name"], given.get(parameter["name"], parameter["default"])
        if parameter["kind"] != "KEYWORD_ONLY" or name in reference.readings[0]:
            continue
        if isinstance(value, bool):
            yield name, not value
            continue
        yield from ((name, other) for other in own if other != value)
        if isinstance(value, int | float) and value > 0:
            others = [value * factor for factor in (2, 1 / 2, 4, 1 / 4, value, 2 * value)]
            others += [value**0.5, value + 1, value - 1]
            yield from ((name, other) for other in dict.fromkeys(others) if other != value)
