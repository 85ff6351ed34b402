"""What the checker is handed, and what it hands back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from verify.claims.certificate import Statement, Trust, Verdict
from verify.claims.errors import Rejected
from verify.claims.inequalities import InequalityStatement
from verify.maths.comparison import Comparisons

AskZ3 = Callable[[str], bool]
"""Is this SMT-LIB problem, which the checker wrote, unsatisfiable?"""
Workings = list[tuple[Any, Any]]
"""Each stored case or test, with what the checker worked out for it. Figures for readers are compared with that."""


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    trusts: frozenset[Trust] = frozenset()
    workings: Workings = field(default_factory=list, compare=False)


class Predicate(Protocol):
    """A claim's own exact code. Cases cross this boundary as plain JSON."""

    def compare(self, case: Any, fault: str | None = None) -> tuple[Comparisons, int]:
        """With the precision that it chose for them. It may raise `OutsideHypotheses`."""

    def all_cases(self) -> Iterable[Any] | None:
        """Every case, if the claim is about finitely many."""

    def reduction(self) -> tuple[str, InequalityStatement] | None:
        """The argument that gives a witness for every constant, and the inequality that it needs."""

    def member(self, constant: Any) -> Any:
        """That argument's witness for one constant."""


@dataclass(frozen=True)
class Oracles:
    """Ways to ask what a certificate trusts. The caller chooses them; a certificate never does."""

    z3: AskZ3
    predicate: Callable[[str, Statement], Predicate]
    """The code of the claim with this id and exactly this statement. Raises `Rejected` if there is none."""
    rerun: Callable[[str, Any, Any], None] | None = None
    """Given an id, its statement and its evidence, play the trials again; raise `Rejected` if they differ."""


def insist(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)
