"""Proves a link from as few of the givens as it needs, and with as few guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.claims.certificate import Evidence
from verify.claims.deductions import Countermodel
from verify.claims.inequalities import Counterexample
from verify.manuscript.links.attempts import Attempt, is_proof
from verify.manuscript.links.givens import Given
from verify.manuscript.links.terms import SIZES, names_in, occurrences
from verify.maths.terms import ONE, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, variables_of
from verify.support.effort import Effort
from verify.support.terms import innermost

_FIRST, _SECOND, _RECHECK, _BRIEF, _IN_VAIN = 0.2, 0.2, 0.04, 0.3, 0.4
"""Shares of the budget. The last is for all the proofs that fail."""
_LONGER = 2


class Proved(NamedTuple):
    attempt: Attempt
    evidence: Evidence


class Prover:
    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self._tried: dict[object, Evidence | None] = {}
        self._scale = 1
        self.start_again()

    def lengthen(self) -> bool:
        """Gives longer turns from now on. False if no proof was cut short, or if there is no time for one."""
        unfinished = None in self._tried.values()
        self._tried = {statement: found for statement, found in self._tried.items() if found is not None}
        self._scale = _LONGER
        return unfinished and self.effort.seconds_left() > _FIRST * self.effort.budget

    def start_again(self, briefly: bool = False) -> None:
        """If `briefly`, it leaves time for a search for a slip."""
        self._patience = self._scale * _IN_VAIN * self.effort.budget
        self._reserve = max(self.effort.seconds_left() - self._scale * _BRIEF * self.effort.budget, 0) * briefly

    @property
    def _has_time(self) -> bool:
        return self.effort.seconds_left() > self._reserve

    @property
    def is_spent(self) -> bool:
        """Then it is no use to draw samples for it."""
        return self._patience <= 0 or not self._has_time

    def prove(self, attempt: Attempt) -> Proved | None:
        """With sums, norms and expectations opaque if that is enough, since it is quicker."""
        for each in (*attempt.coarser(), attempt):
            began = self.effort.seconds_left()
            if not self.is_spent and each.look == "holds":
                if found := self._from_fewest(each):
                    return found
                self._patience -= began - self.effort.seconds_left()
        return None

    def _from_fewest(self, attempt: Attempt) -> Proved | None:
        least = self._fewest(attempt)
        if not self._has_time:
            return None
        if self._scale == 1 and (found := self._decided(least, _FIRST)):
            return self._without_idle(found, [x for x in least.givens if not x.fact and _is_beyond_samples(x)])
        if not self._has_time:
            return None
        # A sign that the other givens imply, or that samples cannot show to be needed, may be what the proof lacks.
        kept = self._fewest(attempt, keeping_signs=True).givens
        others = attempt.under([x for x in kept if not _is_range(x)])
        known = {x for term in (*others.terms, *(x.term for x in others.givens), attempt.goal) for x in _names(term)}
        signs = [x for x in kept if not _is_range(x) or _names(x.term) <= known]
        refuted = isinstance(self._tried.get(least.statement), Counterexample | Countermodel)
        for givens in (signs, attempt.givens)[: 1 + refuted]:
            if found := self._decided(attempt.under(givens), _SECOND):
                return self._without_idle(found, [x for x in givens if not x.is_stated])
        return None

    def _decided(self, attempt: Attempt, share: float) -> Proved | None:
        if attempt.statement not in self._tried:
            self._tried[attempt.statement] = attempt.decide(self._scale * share * self.effort.budget, self.effort)
        evidence = self._tried[attempt.statement]
        return Proved(attempt, evidence) if evidence is not None and is_proof(evidence) else None

    def _fewest(self, attempt: Attempt, keeping_signs: bool = False) -> Attempt:
        """By the samples. Halves are left out at once where they can be."""
        kept = [x for x in attempt.givens if _is_beyond_samples(x)]
        waiting = [[x for x in _by_doubt(attempt.givens) if x not in kept and not (keeping_signs and _is_range(x))]]
        while waiting and self._has_time:
            group = waiting.pop()
            fewer = attempt.under([x for x in attempt.givens if x not in group])
            if group and fewer.look == "holds":
                attempt = fewer
            elif len(group) > 1:
                waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
        others = attempt.under([x for x in attempt.givens if x not in kept]).terms
        used = {part for term in others for part, _ in occurrences(term)}
        return attempt.under([x for x in attempt.givens if x not in kept or _subject(x) in used])

    def _without_idle(self, found: Proved, doubtful: Sequence[Given]) -> Proved:
        """Samples cannot tell which of these the proof needs. The signs of families are the least likely."""
        end = max(self.effort.seconds_left() - _SECOND * self.effort.budget, 0)
        signs = [
            x for x in doubtful if getattr(innermost(x.term), "sign", "") == ">=" and isinstance(_subject(x), Entry)
        ]
        for group in (doubtful, signs, *([x] for x in doubtful)):
            fewer = found.attempt.under([x for x in found.attempt.givens if x not in group])
            if len(fewer.givens) < len(found.attempt.givens) and self.effort.seconds_left() > end:
                found = (fewer.look == "holds" and self._decided(fewer, _RECHECK)) or found
        return found


def _by_doubt(givens: Sequence[Given]) -> list[Given]:
    """Those that it is best to do without come first: guesses, single steps of chains, and what is furthest off."""
    stated = [x for x in reversed(givens) if x.is_stated]
    return [
        *(x for x in givens if not x.is_stated),
        *sorted(stated, key=lambda x: {"step": 0, "range": 2}.get(x.fact.kind if x.fact else "", 1)),
    ]


def _is_range(given: Given) -> bool:
    return not given.fact or given.fact.kind == "range"


def _names(term: Expression) -> frozenset[str]:
    return names_in(term) | {*variables_of(term)}


def _subject(given: Given) -> Expression:
    return children(innermost(given.term))[0]


def _is_beyond_samples(given: Given) -> bool:
    """Samples have no empty range and no sum that is exactly zero, so they cannot show that this is idle."""
    subject = _subject(given)
    if isinstance(subject, Variable) and isinstance(given.term, Relation) and given.term.sign == ">=":
        least = given.term.right
        return subject.name in SIZES and (least == ONE or (given.is_stated and isinstance(least, Number)))
    return not given.fact and isinstance(subject, Binder)
