"""An adversary as arrays, and the rules by which it watches the learner, for both compiled games."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_algorithms.decision_sets import Floats, Integers
from bandit_algorithms.learners.learner import Learner
from bandit_algorithms.learners.weights import ExponentialWeights
from verify.checker.rules import OBLIVIOUS_PICKS, mean_row
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput

PICKS = ("cycle", "random", "last action", "frequency", "probability")
CYCLE, RANDOM, LAST_ACTION, FREQUENCY, PROBABILITY = range(len(PICKS))
FOREVER = 2**62

_WHOLE_FIELDS = ("pick", "first_row", "rows", "rounds", "bernoulli", "watch", "place")
_PHASE = np.dtype([(name, np.int64) for name in _WHOLE_FIELDS] + [("numerator", float), ("denominator", float)])


class PhaseTable(NamedTuple):
    phases: NDArray[Any]
    vectors: Floats
    """The rows of each phase in turn. A random phase's mean follows its rows."""
    draws_a_round: int


def adaptive_choice(phase: Any, last_action: int, plays: Integers, t: int, probability: float) -> int:
    """Which of the phase's rows comes after t rounds. The probability is that of the action which it watches."""
    if phase["pick"] == LAST_ACTION:
        return int(last_action % phase["rows"])
    if phase["pick"] == FREQUENCY:
        return int(plays[phase["watch"]] * phase["denominator"] >= phase["numerator"] * t)
    return int(probability >= phase["numerator"] / phase["denominator"])


def kahan_sum(total: Any, lost_to_rounding: Any, gain: Any) -> tuple[Any, Any]:
    """Both after one more gain, as floats or as lanes."""
    owed = gain + lost_to_rounding
    after = total + owed
    return after, owed - (after - total)


def repeating(vectors: Floats) -> PhaseTable:
    """The rows in a cycle."""
    phase = (CYCLE, 0, len(vectors), FOREVER, False, 0, 0, 0, 1)
    return PhaseTable(np.array([phase], _PHASE), np.ascontiguousarray(vectors, dtype=float), 0)


def tabulated(adversary: Adversary, dimension: int, actions: int, place_of: Callable[[int], int] = int) -> PhaseTable:
    """Compiled code checks no index, so whatever could lead it out of an array is refused here."""
    if not adversary.phases:
        raise BadInput("the adversary has no phases")
    phases, vectors = [], list[Sequence[Any]]()
    for number, phase in enumerate(adversary.phases, 1):
        if fault := _fault_in(phase, dimension, actions):
            raise BadInput(f"phase {number} of the adversary {fault}")
        rule = (phase.bernoulli, phase.watch, place_of(phase.watch), *phase.level.as_integer_ratio())
        phases.append((PICKS.index(phase.pick), len(vectors), len(phase.gains), phase.rounds or FOREVER, *rule))
        vectors += phase.gains
        if phase.pick == "random":
            vectors.append(mean_row(phase.gains))
    draws = max(1 + dimension if phase.bernoulli else int(phase.pick == "random") for phase in adversary.phases)
    return PhaseTable(np.array(phases, _PHASE), np.array(vectors, dtype=float), draws)


def tabulated_for(adversary: Adversary, learner: Learner) -> PhaseTable:
    """For a learner that plays several games at once."""
    for number, phase in enumerate(adversary.phases, 1):
        if phase.bernoulli and (learner.points is not None or not learner.actions):
            raise BadInput(f"phase {number} of the adversary has Bernoulli gains, which only arms can have")
        if phase.pick == "probability" and not isinstance(learner, ExponentialWeights):
            raise BadInput(f"phase {number} of the adversary watches probabilities, which this learner does not show")
    return tabulated(adversary, learner.dimension, learner.actions, getattr(learner, "place_of", int))


def _fault_in(phase: Phase, dimension: int, actions: int) -> str:
    if not phase.gains or any(len(row) != dimension for row in phase.gains):
        return f"needs gain vectors of {dimension} numbers"
    if phase.rounds is not None and not 1 <= phase.rounds <= FOREVER:
        return f"cannot last {phase.rounds} rounds"
    if len(phase.curves) not in (0, len(phase.gains)) or not all(curve.pieces for curve in phase.curves):
        return "needs one curve for each row"
    if phase.pick in OBLIVIOUS_PICKS:
        return ""
    if not 0 <= phase.watch < actions:
        return f"watches action {phase.watch}, which the learner does not have"
    return "needs two rows of gains" if phase.pick != "last action" and len(phase.gains) != 2 else ""
