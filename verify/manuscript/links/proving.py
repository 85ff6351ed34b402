"""Proves a link from as few of the givens as it needs, and with as few guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.claims.certificate import Evidence
from verify.claims.deductions import Countermodel
from verify.claims.inequalities import Counterexample
from verify.manuscript.links.attempts import Attempt, is_proof
from verify.manuscript.links.instances import Given
from verify.support.effort import Effort

_FIRST, _SECOND, _RECHECK = 0.25, 0.2, 0.06
"""Shares of the budget."""


class Proved(NamedTuple):
    attempt: Attempt
    evidence: Evidence


class Prover:
    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self._tried: dict[object, Evidence | None] = {}

    def prove(self, attempt: Attempt) -> Proved | None:
        """For an attempt that holds in its samples."""
        least = self._fewest(attempt)
        if found := self._decided(least, _FIRST):
            return found
        # Samples miss rare failures, so a sign that seemed idle may be needed after all.
        signs = [x for x in attempt.givens if x in least.givens or not x.fact or x.fact.kind == "range"]
        refuted = isinstance(self._tried.get(least.statement), Counterexample | Countermodel)
        for givens in (signs, attempt.givens)[: 1 + refuted]:
            if found := self._decided(attempt.under(givens), _SECOND):
                return self._without_idle(found, [x for x in _by_doubt(givens) if x not in least.givens])
        return None

    def _decided(self, attempt: Attempt, share: float) -> Proved | None:
        if attempt.statement not in self._tried:
            self._tried[attempt.statement] = attempt.decide(share * self.effort.budget, self.effort)
        evidence = self._tried[attempt.statement]
        return Proved(attempt, evidence) if evidence is not None and is_proof(evidence) else None

    def _fewest(self, attempt: Attempt) -> Attempt:
        """By the samples. Halves are left out at once where they can be."""
        waiting = [_by_doubt(attempt.givens)]
        while waiting and self.effort.seconds_left() > 0:
            group = waiting.pop()
            fewer = attempt.under([x for x in attempt.givens if x not in group])
            if group and fewer.look == "holds":
                attempt = fewer
            elif len(group) > 1:
                waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
        return attempt

    def _without_idle(self, found: Proved, doubtful: Sequence[Given]) -> Proved:
        for given in doubtful:
            if self.effort.seconds_left() < 0.5 * self.effort.budget:
                break
            fewer = found.attempt.under([x for x in found.attempt.givens if x is not given])
            found = (fewer.look == "holds" and self._decided(fewer, _RECHECK)) or found
        return found


def _by_doubt(givens: Sequence[Given]) -> list[Given]:
    """Those that it is best to do without come first: guesses, and then the facts that are furthest off."""
    stated = [x for x in reversed(givens) if x.is_stated]
    return [
        *(x for x in givens if not x.is_stated),
        *sorted(stated, key=lambda x: bool(x.fact and x.fact.kind == "range")),
    ]
