"""Declaring a claim about cases."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from verify.cases.definition import CaseClaim, Family, Plan, Score, SideNames
from verify.cases.pickling import allow_pickling_strategies
from verify.certificates.exhibits import Exhibit
from verify.certificates.writing import to_plain
from verify.claims.cases import CaseStatement
from verify.claims.errors import BadInput
from verify.maths.comparison import Comparisons
from verify.support.claim import AboutOptions, Finding
from verify.support.effort import Effort

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


class _SearchedClaim(CaseClaim):
    def search(self, effort: Effort) -> Finding:
        from verify.cases.search import search

        _ = self.case_type  # Without it no search is of any use.
        return search(self, effort)


def claim(
    id: str,
    *,
    over: "SearchStrategy[Any] | None" = None,
    every: Callable[[], Iterable[Any]] | Collection[Any] | None = None,
    family: Family | None = None,
    examples: Sequence[Any] = (),
    faults: Mapping[str, Mapping[str, Any]] | None = None,
    improve: Callable[[Any, Score, Effort], object] | None = None,
    exhibits: Callable[[Any, Effort], Sequence[Exhibit]] | None = None,
    weight: float = 1.0,
    latex: str = "",
    sides: SideNames | None = None,
    exists: str = "",
    version: int = 1,
    inputs: Any = None,
    **about: Unpack[AboutOptions],
) -> Callable[[Callable[..., Comparisons]], CaseClaim]:
    """Declare that the decorated function's comparisons hold for every case. Its docstring is the statement.

    The function takes a case (a dataclass of Fractions, integers and tuples, with its type annotated), states every
    hypothesis with `require`, and returns one comparison or several named ones. Give one of:

    - `over`: a Hypothesis strategy to search. The verdict is `refuted` or `supported`.
    - `every`: all cases, if finitely many, or a function that yields them. The verdict is `refuted` or `proved`.
    - `family`: a witness for each value of an unspecified constant. Some are tried, and the verdict is `undecided`.

    `examples` are tried after the search, and marked as explicit. `faults` names planted faults, each as keyword
    arguments for the function; the same search must catch them. `improve(case, score, effort)` continues from the
    tightest case, by calling `score` on further ones. `exhibits(case, effort)` illustrates the witness or the
    tightest case. `weight` scales the number of generated cases. `exists` names what the statement only says to
    exist, such as "a constant c", so that no single case refutes it. Raising `version` withdraws older certificates.

    `sides` names the left and the right side for a reader: one pair, or a pair for each relation, under the first
    words of its name. A case is told by its method `in_words`, if it has one, in which `{field}` stands for a field.
    """
    if sum(source is not None for source in (over, every, family)) != 1:
        raise BadInput(f"claim {id}: give exactly one of over=, every= and family=")
    pairs = sides.values() if isinstance(sides, Mapping) else [sides] if sides else []
    if not all(isinstance(pair, tuple | list) and list(map(type, pair)) == [str, str] for pair in pairs):
        raise BadInput(f"claim {id}: sides= takes two names, or two for each relation, not {sides!r:.80}")
    if over is not None:
        allow_pickling_strategies()
    plan = Plan(
        over=over,
        every=None if every is None else partial(_afresh, id, every),
        family=family,
        examples=tuple(examples),
        faults=faults or {},
        improve=improve,
        exhibits=exhibits,
        weight=weight,
        sides=sides or {},
    )

    def declare(predicate: Callable[..., Comparisons]) -> CaseClaim:
        text = " ".join((predicate.__doc__ or predicate.__name__).split())
        statement = CaseStatement(text, version, latex, exists, tuple(plan.faults), to_plain(inputs))
        return _SearchedClaim(id, statement, about, predicate, plan)

    return declare


def _afresh(id: str, every: Callable[[], Iterable[Any]] | Collection[Any]) -> Iterable[Any]:
    """An iterator that was used before would pass for fewer cases, or for none."""
    first, second = (every(), every()) if callable(every) else (every, every)
    if isinstance(first, Iterator) and first is second:
        raise BadInput(f"claim {id}: every= can be gone through only once; give a list, or a function that starts anew")
    return first
