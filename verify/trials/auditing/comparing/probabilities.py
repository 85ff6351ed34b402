"""Comparing a learner's probabilities with its reference's, along the learner's own history."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from verify.checker.discrepancies import DRIFT_FACTOR, TOLERANCE
from verify.claims.errors import BadInput
from verify.claims.games import Game
from verify.claims.trials import Discrepancy
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.references import Reference
from verify.trials.search import stored

_NUDGE = 1e-7
_COARSENESS = {"tsallis-inf": 100}
"""Of the nudge and the tolerance, where probabilities come from a solver that may stop early."""
_SINGLE_PRECISION = 1e-6
"""What a learner that works in single precision may add to its error in each round."""
_MOST_DRIFT = 1e-2
"""Once a nudge has moved the reference this far, nothing more can be learnt from comparing."""


def compare_probabilities(
    learner: Harness, reference: Reference, game: Game, seed: int, rounds: int
) -> int | Discrepancy:
    """The first round that differs, or else how many agreed."""
    log = [entry for trial in learner.trials(game, [seed], rounds=rounds, record=True) for entry in trial["log"]]
    coarseness = _COARSENESS.get(reference.subject.name, 1)
    # Rounding errors grow along a history, quickly so under losses. A twin with nudged gains shows how much.
    nudges = (0, coarseness * _NUDGE)
    histories = ([(action, _nudged(reference, gain, nudge)) for action, gain, _, _ in log] for nudge in nudges)
    exact, nudged = (reference.answer(game, seed, "follow", history=history)["shown"] for history in histories)
    drift, agreed = 0.0, 0
    error_a_round = _SINGLE_PRECISION * _is_single([shown for *_, shown in log if shown])
    for round, ((_, _, before, shown), expected, twin) in enumerate(zip(log, exact, nudged, strict=True), 1):
        if shown is None or expected is None or twin is None:
            continue
        if len(expected) != len(shown) or not abs(sum(expected) - 1) < 1e-3:
            raise BadInput(f"at round {round:,} the reference's probabilities are no distribution: {expected!r:.120}")
        drift = max(drift, _distance(expected, twin))
        if not drift < _MOST_DRIFT:
            break
        allowed = 1.01 * (coarseness * float(TOLERANCE) + DRIFT_FACTOR * drift) + error_a_round * round
        # Some learners move on to the next round's probabilities within `select`.
        if _distance(shown, expected) > allowed and _distance(before or (), expected) > allowed:
            found = (tuple(map(stored, shown)), tuple(map(stored, expected)), stored(drift))
            return Discrepancy(game, seed, round, *found)
        agreed += 1
    return agreed


def _nudged(reference: Reference, gain: Any, nudge: float) -> Any:
    if isinstance(gain, list):
        return [_nudged(reference, entry, nudge) for entry in gain]
    low, high = reference.told_range
    return gain + nudge * (0.37 * low + 0.63 * high - gain)


def _is_single(shown: list[list[float]]) -> bool:
    """Numbers as round as 1/2 fit any precision, and say nothing."""
    values = np.array(shown)
    return bool((values.astype(np.float32) == values).all() and (values.astype(np.float16) != values).any())


def _distance(first: Sequence[float], second: Sequence[float]) -> float:
    return max(abs(a - b) for a, b in zip(first, second, strict=True)) if len(first) == len(second) else float("inf")
