"""Comparing a learner's probabilities, round by round, with a reference that is given the same history."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace

from verify.checker.trials import DRIFT_FACTOR, TOLERANCE
from verify.claims.errors import BadInput
from verify.claims.games import Game
from verify.claims.trials import Crash, Discrepancy, TrialStatement
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.introduction import introduce
from verify.trials.auditing.subjects import Loader
from verify.trials.search import Failure, stored

OURS = {
    "exp3": "bandit_algorithms.reference.arms:Exp3",
    "exp3p": "bandit_algorithms.reference.arms:Exp3P",
    "hedge": "bandit_algorithms.reference.arms:Hedge",
    "ghp": "bandit_algorithms.reference.linear:GHP",
    "geometric-hedge": "bandit_algorithms.reference.linear:GeometricHedge",
}

_NUDGE = 1e-7
_SINGLE_PRECISION = 1e-6
"""What a learner that works in single precision may add to its error in each round."""
_CHAOS = 1e-2
"""Once a nudge has moved the reference this far, nothing more can be learnt from comparing."""


class Reference(Harness):
    """The user's reference is spoken to as the learner is. Ours get gains in [0, 1], and arms from 0."""

    def __init__(self, statement: TrialStatement, loader: Loader, *, timeout: float) -> None:
        assert statement.subject
        subject = replace(statement.subject, name=statement.subject.reference, probabilities="probabilities")
        self._ours = subject.name in OURS
        if self._ours:
            statement = replace(statement, gains=(Fraction(0), Fraction(1)))
            subject = replace(subject, losses=False, first_arm=0)
        super().__init__(replace(statement, subject=replace(subject, owns_loop=False)), loader, timeout=timeout)

    def compare(self, learner: Harness, game: Game, seed: int, rounds: int) -> int:
        """How many rounds agreed. Raises `Failure` at the first that does not."""
        log = [entry for trial in learner.trials(game, [seed], rounds=rounds, record=True) for entry in trial["log"]]
        try:
            if not self.calls.update:
                introduce(self, game, seed, as_reference=True)
            # Rounding errors grow along a history, quickly so under losses. A twin with nudged gains shows how much.
            exact, nudged = (
                self.ask(game, seed, "follow", history=[(a, self._retold(learner, g, nudge)) for a, g, _, _ in log])[
                    "shown"
                ]
                for nudge in (0, _NUDGE)
            )
        except Failure as failure:
            crash = failure.evidence
            assert isinstance(crash, Crash)
            raise BadInput(
                f"the reference {self.subject.name} failed at round {crash.round:,}: {crash.message}"
            ) from None
        if log and self.calls.shown_by == "later attribute" and not any(exact):
            raise BadInput(f"the reference {self.subject.name} has no probabilities to compare with")
        drift, agreed = 0.0, 0
        creep = _SINGLE_PRECISION * _is_single([shown for *_, shown in log if shown])
        for round, ((_, _, before, shown), expected, twin) in enumerate(zip(log, exact, nudged, strict=True), 1):
            if shown is None or expected is None or twin is None:
                continue
            if len(expected) != len(shown) or not abs(sum(expected) - 1) < 1e-3:
                raise BadInput(
                    f"at round {round:,} the reference's probabilities are no distribution: {expected!r:.120}"
                )
            drift = max(drift, _distance(expected, twin))
            if not drift < _CHAOS:
                break
            allowed = 1.01 * (float(TOLERANCE) + DRIFT_FACTOR * drift) + creep * round
            # Some learners move on to the next round's probabilities within `select`.
            if _distance(shown, expected) > allowed and _distance(before or (), expected) > allowed:
                found = (tuple(map(stored, shown)), tuple(map(stored, expected)), stored(drift))
                raise Failure(Discrepancy(game, seed, round, *found))
            agreed += 1
        return agreed

    def _retold(self, learner: Harness, gain: Any, nudge: float) -> Any:
        if isinstance(gain, list):
            return [self._retold(learner, entry, nudge) for entry in gain]
        low, high = learner.told_range
        gain += nudge * (0.37 * low + 0.63 * high - gain)
        if not self._ours:
            return gain
        return (high - gain if learner.subject.losses else gain - low) / (high - low)


def _is_single(shown: list[list[float]]) -> bool:
    """Numbers as round as 1/2 fit any precision, and say nothing."""
    values = np.array(shown)
    return bool((values.astype(np.float32) == values).all() and (values.astype(np.float16) != values).any())


def _distance(first: Sequence[float], second: Sequence[float]) -> float:
    return max(abs(a - b) for a, b in zip(first, second, strict=True)) if len(first) == len(second) else float("inf")
