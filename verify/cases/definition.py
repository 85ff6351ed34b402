"""What a claim about cases consists of."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args, get_type_hints

from verify.certificates.adaptive_precision import at_enough_precision
from verify.certificates.exhibits import Exhibit
from verify.certificates.writing import to_plain
from verify.claims.cases import CaseStatement
from verify.claims.codec import from_plain
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.maths.comparison import Comparisons
from verify.support.claim import AboutOptions, Claim
from verify.support.effort import Effort
from verify.syntax.typed import Typed

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

SideNames = tuple[str, str] | Mapping[str, tuple[str, str]]
Score = Callable[[Any], float]
"""Tries a case and returns its margin: negative if broken, infinite if outside the hypotheses."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """Against "there is a constant c": a witness for each c. Released certificates hold its argument and inequality."""

    member: Callable[[Fraction], Any]
    argument: str
    claim: str
    given: Sequence[str] = ()
    integers: Sequence[str] = ()
    steps: Sequence[str] = ()
    constants: Sequence[Fraction] = (Fraction(1), Fraction(1, 10), Fraction(1, 1000))
    """The members at these constants are also put to the predicate."""

    @property
    def inequality(self) -> InequalityStatement:
        from verify.syntax.statements import read_typed

        return read_typed(Typed(self.claim, tuple(self.given), tuple(self.integers), steps=tuple(self.steps))).statement


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Where the cases of a claim come from, and what else its search does. See `claim`."""

    over: "SearchStrategy[Any] | None"
    every: Callable[[], Iterable[Any]] | None
    family: Family | None
    examples: Sequence[Any]
    faults: Mapping[str, Mapping[str, Any]]
    improve: Callable[[Any, Score, Effort], object] | None
    exhibits: Callable[[Any, Effort], Sequence[Exhibit]] | None
    weight: float
    sides: SideNames


class CaseClaim(Claim):
    statement: CaseStatement

    def __init__(
        self, id: str, statement: CaseStatement, about: AboutOptions, predicate: Callable[..., Comparisons], plan: Plan
    ) -> None:
        super().__init__(id, statement, about)
        self.predicate = predicate
        self.plan = plan

    def __call__(self, case: Any, **overrides: Any) -> Comparisons:
        return self.predicate(case, **overrides)

    @property
    def case_name(self) -> str:
        return next(iter(inspect.signature(self.predicate).parameters), "")

    @cached_property
    def case_type(self) -> Any:
        hints = get_type_hints(self.predicate)
        if self.case_name not in hints:
            raise BadInput(f"claim {self.id}: annotate the type of the function's first parameter, the case")
        return hints[self.case_name]

    def __getstate__(self) -> dict[str, Any]:
        """A worker lacks a script's globals, in which annotations that are kept as text must be looked up."""
        with suppress(BadInput, NameError):
            _resolve_annotations(self.case_type)
        return vars(self)

    @property
    def sides(self) -> SideNames:
        return self.plan.sides

    def read_case(self, plain: Any) -> Any:
        return from_plain(plain, self.case_type)

    def compare(self, case: Any, fault: str | None = None) -> tuple[Comparisons, int]:
        overrides = {} if fault is None else self.plan.faults[fault]
        return at_enough_precision(lambda: self.predicate(self.read_case(case), **overrides))

    def all_cases(self) -> Iterable[Any] | None:
        return map(to_plain, self.plan.every()) if self.plan.every else None

    def reduction(self) -> tuple[str, InequalityStatement] | None:
        family = self.plan.family
        return (family.argument, family.inequality) if family else None

    def member(self, constant: Fraction) -> Any:
        return to_plain(self.plan.family.member(constant)) if self.plan.family else None

    def code_files(self) -> Sequence[Path]:
        module_file = getattr(inspect.unwrap(self.predicate), "__globals__", {}).get("__file__")
        return [Path(module_file)] if module_file else ()


def _resolve_annotations(kind: Any, within: tuple[Any, ...] = ()) -> None:
    parts = get_args(kind)
    if isinstance(kind, type) and kind.__module__ == "__main__" and kind not in within:
        hints = get_type_hints(kind)
        kind.__annotations__ = {name: hints[name] for name in kind.__annotations__}
        parts = (*hints.values(), *kind.__bases__)
    for part in parts:
        _resolve_annotations(part, (*within, kind))
