"""What the attempts at scalar claims and at all others have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import structs

from verify.certificates.exhibits import Note
from verify.claims.certificate import Evidence, Inconclusive
from verify.claims.deductions import Countermodel, Disproof
from verify.claims.inequalities import Counterexample
from verify.maths.printing import to_text
from verify.maths.terms import Expression, Problem, Sequent
from verify.prover.steps import abbreviate
from verify.support.claim import Finding
from verify.support.effort import Effort

Step = TypeVar("Step", bound=Expression)
Proved = TypeVar("Proved")

UNDECIDED = "neither a proof nor a counterexample was found"
ADVICE = "try a larger budget, or give steps"
STEP_SEARCH = 1.0
"""Seconds for finding out why the author's steps were not proved."""


class Attempt(ABC, Generic[Step, Proved]):
    """It takes turns at looking for a proof and for a counterexample."""

    def __init__(self, claim: Problem | Sequent, steps: Sequence[Step], effort: Effort) -> None:
        self._claim, self.steps, self.effort = claim, steps, effort
        self._proved_steps: set[Expression] = set()
        self._fault: Exception | None = None

    @property
    @abstractmethod
    def _is_undefined(self) -> bool:
        """Whether a place is known where the claim is undefined, so that it has no proof."""

    @abstractmethod
    def _prove(self, seconds: float) -> Proved | None: ...

    @abstractmethod
    def _what_became_of(self, step: Step, seconds: float) -> str:
        """Of a step that the search for a proof did not get past. Empty if it holds after all."""

    def prove(self, seconds: float) -> Proved | None:
        if self._is_undefined:
            return None
        try:
            return self._prove(seconds)
        except Exception as error:
            # A fault in the search for a proof must not hide a counterexample. It is raised if none is found.
            self._fault = error
            return None

    def finding(self, evidence: Evidence) -> Finding:
        """With what became of the author's steps that were not proved."""
        if isinstance(evidence, Counterexample | Countermodel | Disproof):
            return Finding(evidence)
        unproved = [step for step in self.steps if step not in self._proved_steps]
        outcomes = [(step, self._what_became_of(step, STEP_SEARCH / len(self.steps))) for step in unproved]
        remarks = [f"the step {self._named(step)} {outcome}" for step, outcome in outcomes if outcome]
        if isinstance(evidence, Inconclusive):
            return Finding(structs.replace(evidence, reason="; ".join([evidence.reason, *self._obstacles(), *remarks])))
        note = Note("Not all of the steps hold up", f"The verdict stands, but {'; '.join(remarks)}.")
        return Finding(evidence, [note] if remarks else [])

    def _obstacles(self) -> list[str]:
        return []

    def _named(self, term: Expression) -> str:
        return to_text(abbreviate(term, self._claim))
