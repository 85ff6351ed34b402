"""An adversary as arrays, for the compiled game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_algorithms.learners.learner import Floats, Learner
from bandit_algorithms.learners.weights import ExponentialWeights
from verify.checker.rules import OBLIVIOUS_PICKS, mean_row
from verify.claims.adversary import Adversary, Phase
from verify.claims.errors import BadInput

PICKS = ("cycle", "random", "last action", "frequency", "probability")
CYCLE, RANDOM, LAST_ACTION, FREQUENCY, PROBABILITY = range(len(PICKS))
FOREVER = 2**62

_WHOLE_FIELDS = ("pick", "first_row", "rows", "rounds", "bernoulli", "watch", "place")
_PHASE = np.dtype([(name, np.int64) for name in _WHOLE_FIELDS] + [("numerator", float), ("denominator", float)])


class Script(NamedTuple):
    phases: NDArray[Any]
    vectors: Floats
    """The rows of each phase in turn. A random phase's mean follows its rows."""
    draws_a_round: int


def repeating(vectors: Floats) -> Script:
    """The rows in a cycle."""
    phase = (CYCLE, 0, len(vectors), FOREVER, False, 0, 0, 0, 1)
    return Script(np.array([phase], _PHASE), np.ascontiguousarray(vectors, dtype=float), 0)


def script_for(adversary: Adversary, learner: Learner) -> Script:
    """Compiled code checks no index, so whatever could lead it out of an array is refused here."""
    if not adversary.phases:
        raise BadInput("the adversary has no phases")
    phases, vectors = [], list[Sequence[Any]]()
    for number, phase in enumerate(adversary.phases, 1):
        if fault := _fault_in(phase, learner):
            raise BadInput(f"phase {number} of the adversary {fault}")
        place = learner.place_of(phase.watch) if isinstance(learner, ExponentialWeights) else 0
        rule = (phase.bernoulli, phase.watch, place, *phase.level.as_integer_ratio())
        phases.append((PICKS.index(phase.pick), len(vectors), len(phase.gains), phase.rounds or FOREVER, *rule))
        vectors += phase.gains
        if phase.pick == "random":
            vectors.append(mean_row(phase.gains))
    draws = max(1 + learner.dimension if phase.bernoulli else int(phase.pick == "random") for phase in adversary.phases)
    return Script(np.array(phases, _PHASE), np.array(vectors, dtype=float), draws)


def _fault_in(phase: Phase, learner: Learner) -> str:
    if not phase.gains or any(len(row) != learner.dimension for row in phase.gains):
        return f"needs gain vectors of {learner.dimension} numbers"
    if phase.rounds is not None and not 1 <= phase.rounds <= FOREVER:
        return f"cannot last {phase.rounds} rounds"
    if phase.bernoulli and (learner.points is not None or not learner.actions):
        return "has Bernoulli gains, which only arms can have"
    if phase.pick in OBLIVIOUS_PICKS:
        return ""
    if not 0 <= phase.watch < learner.actions:
        return f"watches action {phase.watch}, which the learner does not have"
    if phase.pick == "probability" and not isinstance(learner, ExponentialWeights):
        return "watches probabilities, which this learner does not show"
    return "needs two rows of gains" if phase.pick != "last action" and len(phase.gains) != 2 else ""
