"""What one search has seen so far."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.certificates.sides import Weighing, margin_of, recall, record, weigh
from verify.certificates.writing import encode, to_plain
from verify.claims.cases import Outcome
from verify.maths.comparison import HypothesisUnresolved, OutsideHypotheses
from verify.support.effort import Effort

if TYPE_CHECKING:
    from verify.cases.definition import CaseClaim


class Enough(BaseException):
    """Ends a search. It is no `Exception`, so neither Hypothesis nor a claim's code takes it for a failure."""


@dataclass(frozen=True)
class Seen:
    case: Any
    weighing: Weighing
    explicit: bool

    def outcome(self) -> Outcome:
        sides = record(self.weighing.comparison)
        return Outcome(to_plain(self.case), sides, margin_of(recall(sides)), self.explicit)


class Tally:
    def __init__(self, claim: "CaseClaim", effort: Effort, fault: str | None = None) -> None:
        self._claim = claim
        self._effort = effort
        self._overrides = None if fault is None else claim.plan.faults[fault]
        self._shortest = math.inf
        self.tried = 0
        self.unresolved = 0
        self.any_consistent = False
        self.out_of_time = False
        self.tightest: Seen | None = None
        self.records: list[Any] = []
        """Each case that the search found to be tighter than all before it."""
        self.suspect: Seen | None = None
        self.worst: Seen | None = None
        self.simplest: Seen | None = None

    def evaluate(self, case: Any, *, explicit: bool = False) -> Weighing | None:
        """Try a case. None if it is outside the hypotheses."""
        if self._effort.seconds_left() <= 0:
            self.out_of_time = True
            raise Enough
        try:
            weighing = weigh(lambda: self._claim(case, **(self._overrides or {})))
        except HypothesisUnresolved:
            self.tried += 1
            self.unresolved += 1
            return None
        except OutsideHypotheses:
            return None
        except ArithmeticError:
            # A planted fault may well divide by zero. That is no evidence either way.
            if self._overrides is None:
                raise
            return None
        self._note(Seen(case, weighing, explicit))
        if self.worst and self._overrides is not None:
            raise Enough
        return weighing

    def score(self, case: Any) -> float:
        weighing = self.evaluate(case)
        return math.inf if weighing is None else weighing.margin

    def _note(self, seen: Seen) -> None:
        weighing = seen.weighing
        self.tried += 1
        if weighing.holds is False:
            if self.worst is None or weighing.margin < self.worst.weighing.margin:
                self.worst = seen
            if (length := len(encode(seen.case))) <= self._shortest:
                self.simplest, self._shortest = seen, length
            return
        self.unresolved += weighing.holds is None
        # Balls can never confirm an equality, so there an overlap is the most to be had.
        self.any_consistent |= weighing.comparison.sign == "==" or bool(weighing.comparison.appears_to_hold())
        if weighing.suspect:
            self.suspect = seen
        if self.tightest is None or weighing.margin < self.tightest.weighing.margin:
            self.tightest = seen
            self.records += [] if seen.explicit else [seen.case]
