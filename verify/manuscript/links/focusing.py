"""Which few premises a step most likely uses. Under those alone it is quicker to sample and to prove."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from verify.checker.deductions.keys import key
from verify.manuscript.links.matching import match
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.terms import is_parameter, name_of, occurrences, quantities, unknowns
from verify.maths.terms import Binder, Expression
from verify.maths.walking import children
from verify.syntax.arithmetic import operands

_FEW, _MAX_JOINED = 6, 4


def is_crowded(problem: Problem) -> bool:
    """Otherwise its premises can as well be tried together."""
    return sum(x.kind != "range" for x in problem.facts) > _FEW


def knows_a_mean(goal: Expression, facts: Sequence[Fact]) -> bool:
    """Does a premise speak of one of its expectations? Then that is best left on."""
    means = {x for x, _ in unknowns(goal) if operands(x, "E")}
    return any(x.near and x.premises and _covered(x, means) for x in facts)


def likeliest(problem: Problem) -> Iterator[tuple[Fact, ...]]:
    """The ranges with the premise that has most of what is on one side only, and then with those that have the rest."""
    sides = [_parts(*terms) for terms in (problem.supposed, *([x] for x in children(remainder(problem.goal))))]
    known = sides[0] | sides[1] | sides[2]
    wanted = {x for name, x in known.items() if is_parameter(x) or sum(name in side for side in sides) == 1}
    near = [x for x in problem.facts if x.near and x.kind != "range"]
    chosen, present = list[Fact](), [*known.values()]
    while len(chosen) < _MAX_JOINED and (useful := {x: found for x in near if (found := _covered(x, wanted))}):
        best = max(useful, key=lambda x: sum(2 - is_parameter(y) for y in useful[x]) - len(_strangers(x, present)))
        chosen.append(near.pop(near.index(best)))
        brought = _strangers(best, present)
        wanted, present = wanted - useful[best] | {*brought}, [*present, *brought]
    for count in sorted({min(len(chosen), 1), len(chosen)}):
        # One formula may be a fact both about this x and about every x.
        sources = {x.premises for x in chosen[:count]} - {()}
        yield tuple(
            x
            for x in problem.facts
            if (x.kind == "range" and not x.borrowed) or x in chosen[:count] or (x.near and x.premises in sources)
        )


def _parts(*terms: Expression) -> dict[str, Expression]:
    sums = (x for term in terms for x, _ in occurrences(term) if isinstance(x, Binder))
    return {key(x): x for x in (*sums, *(x for term in terms for x, _ in unknowns(term)))}


@lru_cache(maxsize=5_000)
def _outermost(term: Expression) -> tuple[Expression, ...]:
    """Its quantities, with those of the terms of its sums and of its events."""
    found = list(quantities(term))
    inner = (y for x in found for y in ((x.body,) if isinstance(x, Binder) else operands(x, "ind")))
    return tuple(dict.fromkeys([*found, *(y for x in inner for y in _outermost(x))]))


def _stands_for(pattern: Expression, term: Expression, fact: Fact) -> bool:
    if pattern == term:
        return True
    is_alike = type(pattern) is type(term) and name_of(pattern) == name_of(term) and bool(children(pattern))
    return is_alike and match(pattern, term, fact.generic) is not None


def _covered(fact: Fact, wanted: set[Expression]) -> set[Expression]:
    """A parameter counts only for the fact that gives its value."""
    subject = children(fact.term)[0] if fact.is_about_one else None
    own = [x for x in _outermost(fact.term) if x == subject or not is_parameter(x)]
    return {x for x in wanted if any(_stands_for(y, x, fact) for y in own)}


def _strangers(fact: Fact, present: Sequence[Expression]) -> list[Expression]:
    own = (x for x in _outermost(fact.term) if children(x) or name_of(x) not in fact.generic)
    return [x for x in own if not any(_stands_for(x, y, fact) for y in present)]
